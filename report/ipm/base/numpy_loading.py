"""Loading numpy, whose BLAS ends the process with status 1 if it lacks memory for its buffer or its threads."""

import importlib
import mmap
import os
import sys

NEEDED_BYTES = 96 << 20


def load_numpy() -> None:
    """Raises OSError where memory is short."""
    if "numpy" not in sys.modules:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Nothing here gains from more.
        mmap.mmap(-1, NEEDED_BYTES, mmap.MAP_PRIVATE).close()
        importlib.import_module("numpy")
