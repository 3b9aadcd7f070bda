"""Profiles from spools and parts, for `ipm recover`, `ipm top`, `ipm workload add` and the end of `ipm run`."""

import contextlib
import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ipm.base.output import Readers, write_file
from ipm.base.scratch import path_of, scratch_file
from ipm.launch import spool
from ipm.launch.stacks import Stacks, with_stacks
from ipm.model.profile import Profile
from ipm.readers import read_profile


class Recovered(NamedTuple):
    profile: Profile
    notes: list[str]  # on absent ranks and other jobs

    def keep(self, target: Path, readers: Readers | None = None) -> None:
        xml = self.profile.path.read_bytes()
        write_file(target, gzip.compress(xml) if target.suffix.lower() == ".gz" else xml, readers=readers)


@contextlib.contextmanager
def recovered(
    folders: Sequence[Path], cookie: str | None = None, ended: float | None = None, stacks: Stacks | None = None
) -> Iterator[Recovered]:
    """That job, or the newest. Its XML lies in memory until the block ends, so no full disk can lose it."""
    with scratch_file() as draft:
        notes = spool.recover(folders, draft, cookie, ended)
        if stacks:
            path = Path(path_of(draft))
            path.write_bytes(with_stacks(path.read_bytes(), stacks))
        yield Recovered(read_profile(path_of(draft)), notes)
