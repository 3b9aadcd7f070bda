"""IPM, a lightweight MPI profiler: regions for Python programs, and profiles as tables."""

from ipm.api import load
from ipm.api.regions import add_flops, region
from ipm.base.errors import InputError

__all__ = ["InputError", "add_flops", "load", "region"]
