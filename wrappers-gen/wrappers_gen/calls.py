"""Joins the three sources: the standard's names, our rules, and what one mpi.h declares."""

from dataclasses import dataclass

from wrappers_gen import header, semantics, standard


@dataclass(frozen=True)
class Function:
    """A C function of MPI."""

    name: str
    rule: semantics.Rule
    parameter_names: list[str]

    @property
    def call(self) -> str:
        """The name that it counts under."""
        return self.name.removesuffix("_c")

    @property
    def kind(self) -> str:
        return self.rule.kind or ("META" if self.name.startswith("MPI_File_") else "MPI")


@dataclass(frozen=True)
class Wrapper:
    function: Function
    parameters: dict[str, header.Parameter]

    @property
    def declarations(self) -> list[str]:
        return [parameter.declaration(name) for name, parameter in self.parameters.items()]

    def outputs(self, handle_type: str) -> list[str]:
        """The parameters through which a new handle of that type comes back."""
        is_in_and_out = self.function.call.endswith(("_free", "_disconnect", "_commit"))
        return [
            name
            for name, parameter in self.parameters.items()
            if parameter.points_to(handle_type) and not is_in_and_out and not name.endswith(("types", "requests"))
        ]


def functions() -> list[Function]:
    names = standard.parameter_names()
    names.update((name, []) for name in semantics.read_data("other_calls.toml")["removed"])
    rules = semantics.rules()
    return [Function(name, rules.get(name.removesuffix("_c"), semantics.Rule()), names[name]) for name in sorted(names)]


def wrappers(known: list[Function], mpi_header: str) -> list[Wrapper]:
    declared = header.declared_functions(mpi_header)
    found = []
    for function in known:
        if function.name in declared:
            types = declared[function.name]
            names = function.parameter_names[: len(types)] or [f"argument{at}" for at in range(len(types))]
            found.append(Wrapper(function, dict(zip(names, types, strict=True))))
    return found


def io_calls() -> dict[str, str]:
    """The kind of each POSIX and stdio call."""
    return {name: kind for kind, names in semantics.read_data("other_calls.toml")["io"].items() for name in names}
