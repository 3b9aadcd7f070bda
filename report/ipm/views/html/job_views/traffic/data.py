import numpy as np
from ipm.analyses.traffic import Links
from ipm.model.columns import Ints, largest
from ipm.model.profile import Profile
from ipm.tables.traffic import in_region
from ipm.views.html.shared.encoding import Json, Limits, table

HEAVIEST_LINKS = 10


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    found = in_region(profile, region)
    links, pattern, hosts = found.ranks, found.pattern, len(profile.hosts)
    return {
        "pattern": str(pattern),
        "shuffled": pattern.name.endswith("grid") and not pattern.sides,
        "alltoall": found.alltoall_bytes,
        "bytes": found.bytes,
        "count": found.messages,
        "within": found.split.within_bytes,
        "between": found.split.between_bytes,
        "heaviest": table(vars(links.where(largest(links.bytes, HEAVIEST_LINKS)))),
        "ranks": _map(links, profile.job.ranks, limits.cells),
        "nodes": _map(found.nodes, hosts, limits.cells // 4 + 1) if hosts > 1 else None,
    }


def _map(links: Links, size: int, most_cells: int) -> Json:
    """The cells that have traffic, row by row, each as its distance from the last. Too many are joined into blocks."""
    block = 1
    while len(links) > most_cells:
        links, block = links.between(links.source // 2, links.dest // 2), 2 * block
    side = -(-size // block)
    gaps = np.diff(links.source.astype(np.int64) * side + links.dest, prepend=0)
    return {
        "size": size,
        "block": block,
        "gap": gaps,
        "bytes": _three_digits(links.bytes),
        "count": _three_digits(links.count),
    }


def _three_digits(values: Ints) -> Ints:
    unit = 10 ** (np.log10(values.clip(1)).astype(np.int64) - 2).clip(0)
    rounded: Ints = (values + unit // 2) // unit * unit
    return rounded
