"""Each folder of the library uses only those above it, and no files include each other."""

import graphlib
import re
from collections import defaultdict

from mpi_jobs import ROOT

LAYERS = [
    "include",
    "base",
    "elf",
    "store",
    "stacks",
    "runtime",
    "profile",
    "collect",
    "collect/recover",
    "loader",
    "launcher",
    "tracer",
]
SOURCES = ROOT / "libipm"


def uses():
    """A source and its header are one unit, such as `store/spool`."""
    found = defaultdict(set)
    for source in SOURCES.rglob("*.[ch]"):
        unit = str(source.relative_to(SOURCES).with_suffix(""))
        found[unit] |= set(re.findall(r'#include "(.*/.*)\.h"', source.read_text())) - {unit}
    return found


def may_use(user, used):
    """A module may use every layer, but no other module."""
    if user.startswith("modules/"):
        return used in LAYERS or f"{user}/".startswith(f"{used}/")
    return used in LAYERS[: LAYERS.index(user) + 1]


def test_folders_use_only_those_above_them():
    pairs = [(user, used) for user, all_used in uses().items() for used in all_used]
    assert len(pairs) > 100
    assert [pair for pair in pairs if not may_use(*(unit.rpartition("/")[0] for unit in pair))] == []


def test_no_files_use_each_other():
    assert len(list(graphlib.TopologicalSorter(uses()).static_order())) > 50
