"""Fills the pages' templates, with styles, scripts and figures inlined."""

import json
from collections.abc import Callable
from functools import cache

import jinja2
from markupsafe import Markup

from ipm.base.text import printable
from ipm.views.html.shared import numbers
from ipm.views.html.shared.encoding import Json, plain, short
from ipm.views.html.shared.modules import FOLDER, import_map
from ipm.views.html.shared.terms import TERMS


def asset(name: str) -> Markup:
    """One of our own style sheets, to be inlined as it is."""
    return Markup((FOLDER / name).read_text(encoding="utf-8"))


def figure(name: str, *arguments: object, words: str = "") -> Markup:
    """A place where scripts/figures.js draws `name(...arguments)`. Without scripts, the page shows `words` there."""
    call = json.dumps(plain([name, *arguments]), separators=(",", ":"))
    return Markup('<div data-figure="{}">{}</div>').format(call, words)


def with_code(text: str) -> Markup:
    """What stands in backticks is set as code."""
    pieces = printable(text).split("`")
    return Markup().join(Markup("<code>{}</code>").format(it) if at % 2 else it for at, it in enumerate(pieces))


def render(template: str, context: Json, **filters: Callable[..., object]) -> str:
    """A page extends base.html.j2, which needs `parts` from `drawn_parts`. Everything in `context` is escaped."""
    _environment().filters.update(filters)
    return _environment().get_template(template).render(context)


@cache
def _environment() -> jinja2.Environment:
    """It keeps the compiled templates, which take longer to make than a small page."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([FOLDER / "templates", FOLDER]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(asset=asset, figure=figure, import_map=import_map, number_rule=numbers.RULE, terms=TERMS)
    environment.filters.update({**numbers.FILTERS, "printable": printable, "short": short, "with_code": with_code})
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
