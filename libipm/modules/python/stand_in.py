"""The package `ipm` of a Python that `ipm run` has started: regions alone, or the whole package if it is installed."""

import importlib.machinery
import importlib.util
import sys


def _installed() -> "importlib.machinery.ModuleSpec | None":
    """What `import ipm` would have found without this package. A bare folder of that name, as for profiles, is none."""
    elsewhere = [folder for folder in sys.path if not str(folder).endswith("/ipm-python")]
    for finder in sys.meta_path:
        if hasattr(finder, "find_spec"):
            spec = finder.find_spec(__name__, elsewhere if finder is importlib.machinery.PathFinder else None)
            if spec and spec.origin and spec.origin != __file__:
                return spec
    return None


if (_spec := _installed()) and _spec.loader:
    sys.modules[__name__] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[__name__])
else:
    from .regions import add_flops, region

    __all__ = ["add_flops", "region"]
