"""What a profile says, read without the reporter, and the rules that hold for every profile."""

import functools
from collections import Counter, defaultdict

import pytest
from lxml import etree
from mpi_jobs import ROOT

PARTS = ("calc_s", "mpi_s", "io_s", "lbst_s")
NANOSECONDS = 1e-8


@functools.cache
def schema():
    return etree.XMLSchema(file=str(ROOT / "docs" / "profile.xsd"))


def read(path):
    """The root of a profile that keeps every rule."""
    root = etree.parse(str(path)).getroot()
    schema().assertValid(root)
    for task in root.iter("task"):
        check_parts(task)
        if task.find("hash") is not None:
            check_rows(task)
    return root


def bytes_of(row):
    return int(row.get("total_bytes") or int(row.get("count")) * int(row.get("bytes")))


def part_of(call):
    if call == "MPI_Barrier":
        return "lbst_s"
    return "mpi_s" if call.startswith("MPI_") and not call.startswith("MPI_File_") else "io_s"


def check_parts(task):
    for element in [task.find("perf"), *task.iter("region")]:
        parts = [float(element.get(part)) for part in PARTS]
        assert min(parts) >= 0
        assert sum(parts) == pytest.approx(float(element.get("wtime")), abs=NANOSECONDS)
    outermost = sum(float(region.get("wtime")) for region in task.find("regions"))
    assert outermost == pytest.approx(float(task.find("perf").get("wtime")), abs=1e-5)


def check_rows(task):
    """A region's <func> totals and its parts are the sums of its rows and of those of the regions inside it."""
    by_region = defaultdict(list)
    for row in task.iter("hent"):
        total, least, most = map(float, row.text.split())
        assert least <= most <= total + NANOSECONDS
        by_region[row.get("region")].append((row, total))
    assert by_region.keys() <= {region.get("id") for region in task.iter("region")}
    for region in task.iter("region"):
        rows = [pair for inner in region.iter("region") for pair in by_region[inner.get("id")]]
        counts, sizes, seconds, parts = Counter(), Counter(), Counter(), Counter()
        for row, total in rows:
            call = row.get("call")
            counts[call] += int(row.get("count"))
            sizes[call] += bytes_of(row)
            seconds[call] += total
            parts[part_of(call)] += total if row.get("tid") == "0" else 0
        rounding = NANOSECONDS * (len(rows) + 1)
        funcs = {func.get("name"): func for func in region.findall("func")}
        assert {call: int(func.get("count")) for call, func in funcs.items()} == dict(counts)
        assert {call: int(func.get("bytes")) for call, func in funcs.items()} == dict(sizes)
        assert {call: float(func.text) for call, func in funcs.items()} == pytest.approx(dict(seconds), abs=rounding)
        for part in PARTS[1:]:
            assert float(region.get(part)) == pytest.approx(parts[part], abs=rounding)


def path_of(region):
    return "/".join(reversed([each.get("label") for each in [region, *region.iterancestors("region")]]))


def facts(root):
    """Rows, traffic, files, regions, counters and losses as flat dictionaries; `call` says which each is."""
    for task in root.iter("task"):
        rank = {"rank": task.get("mpi_rank")}
        places = {
            region.get("id"): {**rank, "region": region.get("label"), "path": path_of(region)}
            for region in task.iter("region")
        }
        for row in task.iter("hent", "sent", "received"):
            yield {
                **row.attrib,
                **places[row.get("region")],
                "call": row.get("call") or {"sent": "traffic", "received": "received"}[row.tag],
                "is_row": str(row.tag == "hent"),
                "peer": row.get("orank"),
                "bytes": bytes_of(row),
                "seconds": float((row.text or "0").split()[0]),
            }
        for file in task.iter("file"):
            yield {**file.attrib, **rank, "call": "file", "name": file.get("path").rpartition("/")[2], "count": 1}
        for region in task.iter("region"):
            yield {**region.attrib, **places[region.get("id")], "call": "region", "count": 1}
            for counter in region.iterfind("hpm/counter"):
                yield {**counter.attrib, **places[region.get("id")], "call": "counter", "count": counter.text}
        for lost in task.iter("lost"):
            yield {**lost.attrib, **rank, "call": "lost"}
        yield {**task.find("perf").attrib, **rank, "call": "task", "count": 1}


def select(found, **wanted):
    selectors = {key: str(value) for key, value in wanted.items()}.items()
    return [fact for fact in found if selectors <= fact.items()]


def total(found, key="count", **wanted):
    return sum(float(fact[key]) for fact in select(found, **wanted))


def facts_in(folder):
    """Of all the profiles under a folder."""
    return [fact for profile in folder.rglob("*.ipm.xml") for fact in facts(read(profile))]
