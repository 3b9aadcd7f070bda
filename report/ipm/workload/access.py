"""Who may read a store, and whose a job is. Both matter since a store holds every user's command lines."""

import grp
import os
import pwd
import shutil
import stat
from functools import cache
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.output import Readers


def group_id(name: str) -> int:
    try:
        return int(name) if name.strip().isdecimal() else grp.getgrnam(name.strip()).gr_gid
    except KeyError:
        raise InputError(f"there is no group {name!r}") from None


def restrict(folder: Path, group: int | None) -> None:
    """Whatever lies in the folder is as closed as the folder, so a group may be given all of that."""
    folder.chmod(0o700)
    if group is not None:
        for path in (*folder.rglob("*"), folder):
            if not path.is_symlink():
                shutil.chown(path, group=group)
                path.chmod(0o2750 if path.is_dir() else 0o640)


def readers_of(folder: Path) -> Readers | None:
    """None for a store that is open to all."""
    status = folder.stat()
    if status.st_mode & stat.S_IXOTH:
        return None
    return Readers(status.st_gid if status.st_mode & stat.S_IXGRP else None)


def true_owner(status: os.stat_result) -> str | None:
    """A user can write any name into a profile. None for root's files and the reader's, which are believed."""
    return None if status.st_uid in (0, os.geteuid()) else _user_name(status.st_uid)


@cache
def _user_name(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)
