"""Regions and flops for Python programs. Both do nothing where the library is not loaded."""

import contextlib
import ctypes
from collections.abc import Callable, Iterator
from typing import Any


def _library_function(name: str, argument: Any) -> Callable[[Any], None]:
    # PyDLL keeps the interpreter's lock: these calls are shorter than handing it over.
    function = getattr(ctypes.PyDLL(None), name, None)
    if function is None:
        return lambda _: None
    function.argtypes, function.restype = [argument], None
    return function  # type: ignore[no-any-return]


_begin = _library_function("ipm_region_begin", ctypes.c_char_p)
_end = _library_function("ipm_region_end", ctypes.c_char_p)
_add_flops = _library_function("ipm_add_flops", ctypes.c_double)


def region(name: str) -> "contextlib._GeneratorContextManager[None]":
    """Counts a `with` block, or each call of a decorated function, in the region `name` of the calling thread."""
    if not isinstance(name, str):
        raise TypeError(f'a region needs a name, as in ipm.region("solve"), not {name!r}')
    return _inside(name.encode(errors="backslashreplace"))


@contextlib.contextmanager
def _inside(label: bytes) -> Iterator[None]:
    _begin(label)
    try:
        yield
    finally:
        _end(label)


def add_flops(flops: float) -> None:
    """Declares floating-point operations that this rank performed in the current region."""
    _add_flops(float(flops))
