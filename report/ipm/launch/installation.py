"""Where the compiled parts are."""

import sys
from pathlib import Path

from ipm.base.errors import InputError


def installed(name: str) -> Path:
    """Finds `lib/libipm.so`, say, under the prefix of the running command, of its Python, or of the checkout."""
    prefixes = [Path(sys.argv[0]).resolve().parent.parent, Path(sys.prefix), Path(__file__).parents[3] / "build"]
    for prefix in prefixes:
        if (prefix / name).is_file():
            return prefix / name
    raise InputError(f"{prefixes[0] / name} is missing: build it with `make`, or install IPM again")
