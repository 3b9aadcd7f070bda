"""Joins the ranks' records of communicators, by the rules in docs/profile-format.md."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

import numpy as np

from ipm.model.columns import Ints
from ipm.model.profile import NONE, Communicator
from ipm.readers.absent import rank_runs


@dataclass
class _Claim:
    """What the ranks that state one family and identity say."""

    number: int
    size: int
    members: str
    name: str = ""
    site: int = NONE
    made: dict[int, int] = field(default_factory=dict)  # by rank


class CommunicatorReader:
    def __init__(self) -> None:
        self.claims: dict[tuple[str, str], _Claim] = {}

    def read(self, rank: int, listing: Element, site_of: Callable[[str], int]) -> dict[str, int]:
        """A number for each of the rank's ids, which `finish` translates."""
        ids = {}
        for record in listing.findall("communicator"):
            get = record.get
            if missing := [name for name in ("id", "size", "family") if get(name) is None]:
                raise ValueError(f"a <communicator> has no {missing[0]}")
            key = (get("family", ""), get("identity", ""))
            if not (claim := self.claims.get(key)):
                claim = self.claims[key] = _Claim(len(self.claims), int(get("size", "")), get("members", ""))
            claim.name = claim.name or get("name", "")
            claim.site = site_of(get("frames", "")) if claim.site == NONE else claim.site
            claim.made[rank] = claim.made.get(rank, 0) + int(get("made", 1))
            ids[get("id", "")] = claim.number
        return ids

    def finish(self) -> tuple[list[Communicator], Ints]:
        """The communicators, and the position among them for each number of `read`. The last is for NONE."""
        families: defaultdict[str, list[_Claim]] = defaultdict(list)
        for (family, _), claim in self.claims.items():
            families[family].append(claim)
        groups = sorted(
            (group for claims in families.values() for group in _joined(claims)), key=lambda it: it[0].number
        )
        positions = np.full(len(self.claims) + 1, NONE, np.int32)
        for position, group in enumerate(groups):
            positions[[claim.number for claim in group]] = position
        return [_communicator(position, group) for position, group in enumerate(groups)], positions


def of_all_ranks(ranks: int) -> Communicator:
    """A profile that lists no communicators still tells the members of those as large as the world."""
    return Communicator("(all ranks)", ranks, (range(ranks),), NONE, 1)


def _joined(family: list[_Claim]) -> list[list[_Claim]]:
    """Each rank decides which communicators share a record. Where ranks differ, only the sum is the same on all."""
    present = len({rank for claim in family for rank in claim.made})
    groups: list[list[_Claim]] = [[]]
    for claim in family:
        if len(claim.made) >= min(present, claim.size):
            groups.append([claim])
        else:
            groups[0].append(claim)
    return [group for group in groups if group]


def _communicator(position: int, group: list[_Claim]) -> Communicator:
    made: defaultdict[int, int] = defaultdict(int)
    for claim in group:
        for rank, count in claim.made.items():
            made[rank] += count
    return Communicator(
        name=next((claim.name for claim in group if claim.name), f"comm {position}"),
        size=group[0].size,
        members=rank_runs(group[0].members) or _as_runs(sorted(made)),
        site=next((claim.site for claim in group if claim.site != NONE), NONE),
        made=max(made.values()),
    )


def _as_runs(ranks: Iterable[int]) -> tuple[range, ...]:
    runs: list[range] = []
    for rank in ranks:
        if runs and (len(runs[-1]) == 1 or rank - runs[-1][-1] == runs[-1].step):
            runs[-1] = range(runs[-1].start, rank + 1, rank - runs[-1][-1])
        else:
            runs.append(range(rank, rank + 1))
    return tuple(runs)
