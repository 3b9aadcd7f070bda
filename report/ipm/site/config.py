"""The site file, and where a centre's files lie."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.scratch import MEMORY_FOLDER
from ipm.launch.installation import installed

KEYS = ("folder", "spool_folder", "keep_days", "group", "exclude_users", "exclude_programs")
# The task prolog sets these from the keys above.
DERIVED = ("IPM_LOGDIR", "IPM_LOG_BY_DATE", "IPM_OUTFILE", "IPM_SPOOL", "IPM_GROUP_READS", "IPM_EXCLUDE")
USUAL_KEEP_DAYS = 90
MOST_KEEP_DAYS = 36_500


@dataclass(frozen=True)
class Site:
    folder: Path
    spool_folder: Path = Path(MEMORY_FOLDER)
    keep_days: int = USUAL_KEEP_DAYS
    group: str | None = None
    exclude_users: tuple[str, ...] = ()
    exclude_programs: tuple[str, ...] = ()
    settings: dict[str, str] = field(default_factory=dict)  # IPM_NAME and its value, for every job

    @property
    def profiles(self) -> Path:
        return self.folder / "profiles"

    @property
    def gathered(self) -> Path:
        """Dead jobs' spools, in a folder for each job and node."""
        return self.folder / "spools"

    @property
    def store(self) -> Path:
        return self.folder / "store"

    @property
    def page(self) -> Path:
        return self.folder / "pages" / "workload.html"

    def spools_of(self, job_id: str = "") -> str:
        """A running job's folder of spools, on each of its nodes."""
        return f"{self.spool_folder}/ipm-job-{job_id}"


def prefix() -> Path:
    return installed("lib/libipm.so").parent.parent


def site_file() -> Path:
    return Path(os.environ.get("IPM_SITE", "").strip() or prefix() / "etc" / "ipm-site.conf")


def site_if_any() -> Site | None:
    return load_site() if os.environ.get("IPM_SITE", "").strip() or site_file().exists() else None


def load_site() -> Site:
    path = site_file()
    try:
        return _site(_entries(path.read_text("utf-8-sig")))
    except FileNotFoundError:
        raise InputError(f"there is no site file {path}; it needs one line, such as: folder = /data/ipm") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _entries(text: str) -> dict[str, str]:
    entries: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not (line := re.sub(r"(^|\s)#.*", "", line).strip()):
            continue
        name, equals, value = (it.strip() for it in line.partition("="))
        name = name.upper() if re.fullmatch(r"ipm_\w+", name, re.IGNORECASE | re.ASCII) else name.lower()
        if not equals or not (name in KEYS or name.startswith("IPM_")):
            raise ValueError(f"line {number} must be NAME = VALUE, with an IPM_ setting or one of {', '.join(KEYS)}")
        if name in DERIVED:
            raise ValueError(f"line {number}: {name} follows from {', '.join(KEYS[:2])} and the others; remove it")
        if name in entries:
            raise ValueError(f"line {number} sets {name} a second time")
        entries[name] = re.sub(r"""^(["'])(.*)\1$""", r"\2", value)
    return entries


def _site(entries: dict[str, str]) -> Site:
    def folder(name: str, usual: str = "") -> Path:
        if not (path := Path(entries.get(name) or usual)).is_absolute():
            raise ValueError(f"{name} must be a whole path, from /")
        return path

    def names(name: str) -> tuple[str, ...]:
        return tuple(entries.get(name, "").replace(",", " ").split())

    days = entries.get("keep_days") or str(USUAL_KEEP_DAYS)
    if not (days.isdecimal() and 0 < int(days) <= MOST_KEEP_DAYS):
        raise ValueError(f"keep_days must be a whole number from 1 to {MOST_KEEP_DAYS}")
    return Site(
        folder("folder"),
        folder("spool_folder", MEMORY_FOLDER),
        int(days),
        entries.get("group") or None,
        names("exclude_users"),
        names("exclude_programs"),
        {name: value for name, value in entries.items() if name.startswith("IPM_")},
    )
