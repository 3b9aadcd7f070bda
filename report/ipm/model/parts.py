"""The parts that wall time is split into. A part's label is its name in capitals, and its column is NAME_s."""

from collections.abc import Mapping
from typing import Any

CALC, MPI, IO, LBST = "calc", "mpi", "io", "lbst"
# Every profile has these, in this order, and may state more. CALC is the rest of the wall time.
USUAL_PARTS = {
    CALC: "the program's own work",
    MPI: "in MPI calls other than barriers",
    IO: "reading and writing files",
    LBST: "idle at barriers",
}


def useful_s(part_s: Mapping[str, Any]) -> Any:
    """The time outside MPI and LBST, of numbers or of columns."""
    return sum(seconds for part, seconds in part_s.items() if part not in (MPI, LBST))
