"""Fills a template."""

import jinja2

from wrappers_gen import calls


def render(template: str, mpi_header: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    functions = calls.functions()
    return environment.get_template(f"{template}.j2").render(
        functions=functions, wrappers=calls.wrappers(functions, mpi_header), io_calls=calls.io_calls()
    )
