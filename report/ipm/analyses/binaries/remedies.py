"""Why a binary gives no names or lines, and the cure."""

from ipm.analyses.binaries.files import files_of
from ipm.model.profile import Binary


def remedy(binary: Binary, for_own: str) -> str:
    if binary.path.startswith(("/usr/bin/", "/usr/lib", "/lib")):
        return "Install its debug package: PACKAGE-dbgsym on Debian and Ubuntu, or by `dnf debuginfo-install`."
    return f"{for_own}, which costs no speed."


def why_no_lines(binary: Binary) -> str:
    files, name = files_of(binary), binary.path.rpartition("/")[2]
    if not any(files):
        return (
            f"Sites in {name} have no lines, since it has changed since the run or is not on this machine. "
            f"Make the report where that build lies at {binary.path}."
        )
    if files.with_lines:
        return f"Some sites in {name} have no lines. Compile all of its files with -g."
    if files.having(".symtab"):
        return (
            f"Sites in {name} have no lines, since it has no debug information. {remedy(binary, 'Compile it with -g')}"
        )
    cure = remedy(binary, "Compile it with -g and do not strip it")
    return f"Sites in {name} are bare offsets, since it is stripped. {cure}"
