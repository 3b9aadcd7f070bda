"""Whether all users can reach the installation, and whether the folders of the settings will do."""

import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from ipm.doctor.check import Check
from ipm.launch.settings import Settings


def check_files(library: Path, settings: Settings) -> Iterator[Check]:
    if settings.off:
        yield Check("settings", f"there will be no profile: {settings.off}", "Unset that variable.")
    folders = {name: Path(path) for name in ("IPM_LOGDIR", "IPM_SPOOL") if (path := settings.variables.get(name))}
    for name, folder in folders.items():
        yield _folder(name, folder)
    # Only a folder that users share says that the installation is meant for others too.
    if "IPM_LOGDIR" in folders and _is_open_to_all(folders["IPM_LOGDIR"]):
        yield from check_reach(library)


def check_reach(library: Path, *others: Path) -> Iterator[Check]:
    yield _reach("library", library, "Install under a folder that all users can enter.")
    yield _reach("Python", Path(sys.executable), "Install again with SYSTEM_PYTHON=/usr/bin/python3.")
    yield from (_reach("site", path, "Open it with chmod.") for path in others)


def _is_open_to_all(folder: Path) -> bool:
    return os.access(folder, os.F_OK) and bool(folder.stat().st_mode & stat.S_IWOTH)


def _folder(name: str, folder: Path) -> Check:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not nearest.is_dir():
        return Check(name, f"{nearest} is not a folder", f"Set {name} to a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        return Check(name, f"you cannot write to {nearest}", f"Choose another folder, or make {folder} with mode 1777.")
    if _is_open_to_all(folder) and not folder.stat().st_mode & stat.S_ISVTX:
        return Check(name, f"any user can remove others' files from {folder}", "Give it the sticky bit: chmod +t.")
    return Check(name, f"{folder} can be {'written to' if nearest == folder else 'made'}")


def _reach(subject: str, file: Path, cure: str) -> Check:
    needs = {folder: stat.S_IXOTH for path in (file, file.resolve()) for folder in reversed(path.parents)}
    for path, bit in (needs | {file: stat.S_IROTH}).items():
        if not path.stat().st_mode & bit:
            return Check(subject, f"other users cannot reach {file}, since {path} is closed to them", cure)
    return Check(subject, f"all users can reach {file}")
