"""Has stepper.c go through calls, returns, a generator and an exception.

The further arguments are that library, and how far the reader of frames lies past ipm_add_flops."""

import ctypes
import sys

from job import finish

stepper = ctypes.PyDLL(sys.argv[2])
reader = ctypes.cast(ctypes.CDLL(None).ipm_add_flops, ctypes.c_void_p).value + int(sys.argv[3])
# A frame so large that Python maps a block for it, and unmaps that as it returns.
exec("def large():\n return 1\n " + "=".join(f"v{number}" for number in range(2100)) + "=0", names := {})


def numbers():
    yield from (1, 2)


class Mortal:
    def __init__(self):
        self.sum = sum(numbers())

    def __del__(self):
        max(map(lambda number: number, (1, 2)))  # noqa: C417


def fail():
    raise KeyError


def everything():
    Mortal()
    names["large"]()
    eval((lambda: 1).__code__.replace(co_name="brief"))
    try:  # noqa: SIM105
        fail()
    except KeyError:
        pass


for _ in range(100):
    everything()
stepper.step_through(ctypes.pythonapi.PyObject_CallNoArgs, ctypes.py_object(everything), ctypes.c_void_p(reader))
finish(**{name: ctypes.c_long.in_dll(stepper, name).value for name in ("steps", "steps_with_frames")})
