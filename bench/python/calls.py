"""One rank that prints the instructions of each mpi4py call, as JSON."""

import ctypes
import json
import runpy
import sys
import threading
from collections.abc import Callable
from types import FunctionType

import numpy as np
from mpi4py import MPI

WARM_UP_ROUNDS, COUNTED_ROUNDS = 5000, 5
world = MPI.COMM_WORLD
sent, received = np.zeros(1), np.zeros(1)
steps_of = ctypes.PyDLL(sys.argv[1]).steps_of


def fewest_steps(function: Callable[[], object]) -> int:
    arguments = ctypes.pythonapi.PyObject_CallNoArgs, ctypes.py_object(function)
    counts = [steps_of(*arguments, turn >= 0) for turn in range(-WARM_UP_ROUNDS, COUNTED_ROUNDS)]
    return int(min(counts[WARM_UP_ROUNDS:]))


PATTERNS: dict[str, Callable[[], object]] = {
    "Allreduce": lambda: world.Allreduce(sent, received),
    "Sendrecv": lambda: world.Sendrecv(sent, 0, 0, received, 0),
    "Irecv, Isend, Waitall": lambda: MPI.Request.Waitall([world.Irecv(received, 0), world.Isend(sent, 0)]),
    "bcast of an object": lambda: world.bcast(1.0),
    "Send to no rank": lambda: world.Send(sent, MPI.PROC_NULL),
    "Barrier of one rank": lambda: world.Barrier(),
}


def through_package(function: Callable[[], object]) -> Callable[[], object]:
    installed = FunctionType(function.__code__.replace(co_filename="/site-packages/solver.py"), globals())
    return lambda: installed()


def measure(suffix: str = "", is_installed: bool = False) -> None:
    def steps(function: Callable[[], object]) -> int:
        return fewest_steps(through_package(function) if is_installed else function)

    empty = steps(lambda: None)
    print(json.dumps({name + suffix: steps(pattern) - empty for name, pattern in PATTERNS.items()}))


if __name__ == "__main__":
    measure_in_module = runpy.run_path(__file__)["measure"]
    measure()
    measure_in_module(", from a module")
    thread = threading.Thread(target=measure_in_module, args=(", from a second thread",))
    thread.start()
    thread.join()
    measure(", script to package", is_installed=True)
    measure_in_module(", module to package", is_installed=True)
