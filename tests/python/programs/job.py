"""MPI for the scripts here: through mpi4py, or through ctypes where the first argument names a library."""

import collections
import ctypes
import json
import os
import sys
import threading

if sys.argv[1] == "mpi4py":
    from mpi4py import MPI

    barrier, finalize, _SELF = MPI.Intracomm.Barrier, MPI.Finalize, MPI.COMM_SELF
else:
    _mpi = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
    _mpi.MPI_Init_thread(None, None, 3, ctypes.byref(ctypes.c_int()))
    barrier, finalize = _mpi.MPI_Barrier, _mpi.MPI_Finalize
    _SELF = 0x44000001 if "mpich" in sys.argv[1] else ctypes.byref(ctypes.c_int.in_dll(_mpi, "ompi_mpi_comm_self"))

_noted = collections.Counter()
_lock = threading.Lock()


def here(value=_SELF, call="MPI_Barrier"):
    """Notes the caller's place as Python itself has it, for a call that is about to be made there."""
    frame = sys._getframe(1)
    code = frame.f_code
    path = code.co_filename if code.co_filename.startswith("<") else os.path.join(os.getcwd(), code.co_filename)  # noqa: PTH109, PTH118
    with _lock:
        _noted[call, getattr(code, "co_qualname", code.co_name), path, frame.f_lineno] += 1
    return value


def finish(**facts):
    finalize()
    print(json.dumps({"sites": [[*place, count] for place, count in _noted.items()], **facts}))
