"""Fills a template."""

import jinja2

from wrappers_gen.spec import call_of, read_spec
from wrappers_gen.wrappers import wrappers


def render(template: str, mpi_header: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    spec = read_spec()
    return environment.get_template(f"{template}.j2").render(
        spec=spec, call_of=call_of, wrappers=wrappers(spec, mpi_header)
    )
