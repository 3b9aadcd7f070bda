"""The MPI Forum's list of C functions, with what the standard says of their parameters."""

import re
from typing import Any, NamedTuple

import pympistandard  # type: ignore[import-untyped]

UNWRAPPED = re.compile(r"MPI_(Wtime|Wtick|Aint_\w+|T_\w+|\w+_(c2f|f2c|c2f08|f082c|f082f|f2f08|toint|fromint))")


class Parameter(NamedTuple):
    name: str
    direction: str  # "IN", "OUT" or "INOUT"
    is_array: bool = False


def functions() -> dict[str, list[Parameter]]:
    """Each function that gets a wrapper, large-count forms included."""
    pympistandard.use_api_version(1)
    found = {}
    for procedure in pympistandard.PROCEDURES.values():
        plain = procedure.express.iso_c
        if plain is None or UNWRAPPED.fullmatch(plain.name):
            continue
        for form in [plain, procedure.express.embiggen.iso_c] if procedure.has_embiggenment() else [plain]:
            found[form.name] = [_parameter(parameter) for parameter in form.parameters]
    return found


def _parameter(parameter: Any) -> Parameter:
    return Parameter(parameter.name, parameter.direction.name, bool(parameter.array))


def unlisted_parameters(count: int) -> list[Parameter]:
    """For a function that the standard no longer lists. Each of those has its result last."""
    return [Parameter(f"argument{at}", "OUT" if at == count - 1 else "IN") for at in range(count)]
