"""What every HTML page shares: templates, and inlined styles and scripts."""

from collections.abc import Callable

import jinja2
from markupsafe import Markup

from ipm.base.text import printable
from ipm.views.html import numbers
from ipm.views.html.modules import FOLDER, import_map


def asset(name: str) -> Markup:
    """One of our own style sheets, to be inlined as it is."""
    return Markup((FOLDER / name).read_text(encoding="utf-8"))


def render(template: str, filters: dict[str, Callable[..., object]], **context: object) -> str:
    """Fills a file of templates/, which extends base.html.j2. Everything in `context` is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(asset=asset, import_map=import_map, number_rule=numbers.RULE)
    environment.filters.update({**numbers.FILTERS, "printable": printable, **filters})
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template(template).render(context)
