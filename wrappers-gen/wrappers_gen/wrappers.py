"""Joins the three sources of an MPI wrapper: the standard's names, our spec, and the types in one mpi.h."""

from dataclasses import dataclass

from wrappers_gen import header, standard
from wrappers_gen.spec import Call, Spec, call_of


@dataclass(frozen=True)
class Wrapper:
    function: str
    call: Call
    parameters: dict[standard.Parameter, header.Parameter]

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def declarations(self) -> list[str]:
        return [declared.declaration(parameter.name) for parameter, declared in self.parameters.items()]

    @property
    def group(self) -> str:
        """The parameter whose ranks the row needs, if any."""
        if not self.call.entry.peer and not self.call.entry.collective:
            return ""
        return next(iter(self.of_type("MPI_Comm")), "win")

    def of_type(self, handle_type: str) -> list[str]:
        return [parameter.name for parameter, declared in self.parameters.items() if declared.type == handle_type]

    def handles(self, direction: str, handle_type: str) -> list[str]:
        """The parameters that point to one handle of that type: "OUT" a new one, "INOUT" one that may be freed."""
        return [
            parameter.name
            for parameter, declared in self.parameters.items()
            if declared.points_to(handle_type) and parameter.direction == direction and not parameter.is_array
        ]


def wrappers(spec: Spec, mpi_header: str) -> list[Wrapper]:
    declared = header.declared_functions(mpi_header)
    found = []
    for function, listed in spec.functions.items():
        if function in declared:
            types = declared[function]
            parameters = listed[: len(types)] or standard.unlisted_parameters(len(types))
            found.append(Wrapper(function, spec.calls[call_of(function)], dict(zip(parameters, types, strict=True))))
    return found
