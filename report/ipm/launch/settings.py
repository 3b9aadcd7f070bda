"""The IPM_* settings as the library reads them. Its rules are not repeated here: ipm-recover applies them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ipm.launch.installation import run_recover


@dataclass(frozen=True)
class Settings:
    variables: dict[str, str]  # names in capitals, values trimmed, paths absolute
    off: str | None  # why there will be no profile
    outfile: Path | None  # the profile's path, where the settings name one
    folders: list[Path]  # where a profile may lie: the preferred one first, and the temporary folder last

    @property
    def spool(self) -> Path | None:
        return Path(self.variables["IPM_SPOOL"]) if self.variables.get("IPM_SPOOL") else None


def read_settings(environment: Mapping[str, str], since: float | None = None) -> Settings:
    """`since` is when the job began, if it has: IPM_LOG_BY_DATE adds a folder per day."""
    # The job's own preloads, such as another profiler, have no business in this process.
    plain = {name: value for name, value in environment.items() if name != "LD_PRELOAD"}
    listing, _ = run_recover(["--settings", *([] if since is None else ["--since", str(since)])], environment=plain)
    entries = [os.fsdecode(entry).partition("=")[::2] for entry in listing.split(b"\0")[:-1]]
    found = dict(entries)
    outfile = Path(found["file"]) if "file" in found else None
    folders = [Path(value) for key, value in entries if key == "folder"]
    variables = {key: value for key, value in found.items() if key.isupper()}
    return Settings(variables, found.get("off"), outfile, [outfile.parent, *folders] if outfile else folders)
