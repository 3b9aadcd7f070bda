"""The MPI Forum's list of C functions, with the names that the standard gives their parameters."""

import re

import pympistandard  # type: ignore[import-untyped]

UNWRAPPED = re.compile(r"MPI_(Wtime|Wtick|Aint_\w+|T_\w+|\w+_(c2f|f2c|c2f08|f082c|f082f|f2f08|toint|fromint))")


def parameter_names() -> dict[str, list[str]]:
    """Each function that gets a wrapper; its large-count form, if it has one, follows it."""
    pympistandard.use_api_version(1)
    functions = {}
    for procedure in pympistandard.PROCEDURES.values():
        plain = procedure.express.iso_c
        if plain is None or UNWRAPPED.fullmatch(plain.name):
            continue
        functions[plain.name] = [parameter.name for parameter in plain.parameters]
        if procedure.has_embiggenment():
            large = procedure.express.embiggen.iso_c
            functions[large.name] = [parameter.name for parameter in large.parameters]
    return functions
