"""From the linker's name of a function to the programmer's."""

import re
from collections.abc import Iterable

from ipm.analyses.binaries.tools import output_of

# A compiler's copies and pieces of a function, and the bodies of its OpenMP loops, count as that function.
_PIECES = "constprop|isra|part|cold|lto_priv|localalias|llvm|specialized|_omp_fn|_omp_cpyfn|omp_outlined\\w*|extracted"
_SUFFIX = re.compile(rf"(?<=.)(\.({_PIECES}|\d*))+$|\.DIR\.OMP\..*| \[clone .*\]$")
_INTEL_REGION = re.compile(r"L_(\w+?)_\d+__par_(?:region|loop)\d.*")
_IN_MODULE = re.compile(r"__(\w+?)_MOD_(\w+)|([a-z]\w*?)_mp_(\w+)_|_QM([a-z0-9_]+)(?:F[a-z0-9_]+)?P([a-z0-9_]+)")


def plain_names(symbols: Iterable[str], parameters: bool) -> dict[str, str]:
    """Demangles them all at once."""
    whole = {symbol: _whole_function(symbol) for symbol in symbols}
    mangled = sorted({name for name in whole.values() if re.fullmatch(r"_Z\w+", name)})
    options = [] if parameters else ["--no-params"]
    lines = output_of("c++filt", *options, stdin="\n".join([*mangled, ""])).splitlines() if mangled else []
    demangled = dict(zip(mangled, lines, strict=False))
    return {symbol: demangled.get(name) or plain_name(name, None) for symbol, name in whole.items()}


def plain_name(symbol: str, file: str | None) -> str:
    """Undoes what compilers add to a name, other than C++'s mangling."""
    name = _whole_function(symbol)
    if in_module := _IN_MODULE.fullmatch(name):
        return "::".join(filter(None, in_module.groups()))
    if file is None or re.search(r"\.f(or|\d\d)?$", file, re.IGNORECASE):
        return re.sub(r"^([a-z]\w*[a-z0-9])_$|^(MAIN)__$|^_QF[a-z0-9_]*P([a-z0-9_]+)$", r"\1\2\3", name)
    return name


def _whole_function(symbol: str) -> str:
    region = _INTEL_REGION.fullmatch(symbol)
    return region[1] if region else _SUFFIX.sub("", symbol)
