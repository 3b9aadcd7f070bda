"""What Python programs and notebooks use, under the names `ipm.load`, `ipm.region` and `ipm.add_flops`."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ipm.api.notebook import Tables


def load(
    path: str | PathLike[str], peak_gflops: float | None = None, machine: str | PathLike[str] | None = None
) -> "Tables":
    """A profile's tables, as `ipm export` gives them. A bad file raises InputError.

    Percent of peak needs one rank's `peak_gflops`, or the `machine` file that `ipm calibrate` wrote.
    """
    # Imported here: every rank of a Python job imports this package, and needs no numpy for regions.
    from ipm.api.notebook import Tables

    return Tables(path, peak_gflops, machine)
