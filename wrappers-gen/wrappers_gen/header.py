"""The functions that one preprocessed mpi.h declares, with its own parameter types."""

import re
from dataclasses import dataclass

DECLARATION = re.compile(r"\bint\s+(MPI_[A-Z][a-z]\w*)\s*\(([^()]*)\)\s*(?=;|__attribute__)")
PARAMETER = re.compile(r"(?P<type>(const\s+)?\w+(\s+const\b)?(\s*\*(\s*const\b)?)*)\s*\w*\s*(?P<dimensions>(\[\w*\])*)")


@dataclass(frozen=True)
class Parameter:
    type: str
    dimensions: str

    def declaration(self, name: str) -> str:
        return f"{self.type} {name}{self.dimensions}"

    def points_to(self, handle_type: str) -> bool:
        return self.type == f"{handle_type} *" and not self.dimensions


def parse_parameter(text: str) -> Parameter:
    match = PARAMETER.fullmatch(text.strip())
    if match is None:
        raise ValueError(f"mpi.h has a parameter that cannot be read: {text.strip()}")
    words = re.findall(r"\w+|\*", match["type"])
    return Parameter(" ".join(words), match["dimensions"])


def declared_functions(header: str) -> dict[str, list[Parameter]]:
    return {
        name: [parse_parameter(text) for text in parameters.split(",") if text.strip() not in ("", "void", "...")]
        for name, parameters in DECLARATION.findall(header)
    }
