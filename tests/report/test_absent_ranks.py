"""A profile that lacks ranks names them, blames none of them, and costs no memory for them."""

import json
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipm.readers import read_profile
from mpi_jobs import IPM, run
from profile_xml import Row, Task, write_profile

UNPROFILED = "Ranks 2-3 of 4: unprofiled, since the library was not loaded there, or was off."
DEATH = re.compile(r"dead|died|hung|killed|crash|recovered|did not (finish|reach)|fall short", re.IGNORECASE)
MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def half_profiled(path, *rows):
    tasks = [Task(rows=[Row("MPI_Send", 0.001, 5, 8, 2), *rows], wall=10.0) for _ in range(2)]
    return write_profile(path, tasks, ranks=4, partial=True, absent={"2-3": "unprofiled"})


def whole(path):
    return write_profile(path, [Task(rows=[Row("MPI_Send", 0.001, 5, 8, 2)], wall=10.0)] * 4)


def test_every_command_names_them_and_none_calls_the_job_dead(tmp_path, command):
    half, full = half_profiled(tmp_path / "half.xml"), whole(tmp_path / "full.xml")
    for words in (["report", half], ["compare", full, half], ["diff", full, half]):
        text = " ".join(command(*words).stdout.split())
        assert UNPROFILED in text
        assert not DEATH.search(text)
    gated = command("diff", full, half, "--fail-above", "10")
    assert gated.exit_code == 2 and UNPROFILED in gated.stderr
    rows = json.loads(command("compare", full, half, "--format", "json").stdout)
    assert {(row["relative_efficiency"], row["absent"]) for row in rows if row["region"] == "ipm_main"} == {
        (1, None),
        (1, UNPROFILED),
    }


def test_their_calls_are_no_change(tmp_path, command):
    half, full = half_profiled(tmp_path / "half.xml", Row("MPI_Barrier")), whole(tmp_path / "full.xml")
    found = json.loads(command("diff", full, half, "--format", "json").stdout)
    assert [(it["what"], it["old_count"], it["new_count"]) for it in found["counts"]] == [("MPI_Barrier", 0, 2)]
    assert found["absent"] == {"old": [], "new": [UNPROFILED]}


def test_the_page_names_them_beside_its_usual_verdict(tmp_path, command, open_page):
    command("report", half_profiled(tmp_path / "half.xml", Row("MPI_Recv", 6.0, peer=3)), "-o", tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    assert page.inner_text("#absent") == UNPROFILED
    assert page.inner_text("#verdict").startswith("Waiting, cause unseen: about 6.00 s")
    assert not DEATH.search(page.inner_text("body")) and not page.locator("#ending").count()


@pytest.mark.parametrize(
    "rows",
    [
        [Row("MPI_Recv", 6.0, peer=3)],
        [Row("MPI_Ssend", 6.0, peer=3)],
        [Row("MPI_Irecv", count=9, peer=3), Row("MPI_Wait", 6.0)],
        [Row("MPI_Allreduce", 6.0, count=10, size=8, least=1e-6)],
    ],
    ids=lambda rows: rows[-1].call,
)
def test_a_wait_for_them_is_nobodys_fault(rows, tmp_path, tables_of):
    found = tables_of(half_profiled(tmp_path / "half.xml", *rows).read_bytes()).findings
    assert [(it["kind"], it["rank"]) for it in found] == [("unseen_wait", None), ("distorted", None)]
    assert found[0]["seconds"] == pytest.approx(6, rel=1e-3)


@given(st.lists(st.sampled_from([None, "missing", "damaged", "unprofiled"]), max_size=12))
def test_each_has_its_stated_reason(tmp_path_factory, reasons):
    reasons = dict(enumerate([*reasons, None]))
    lists = {why: ",".join(str(rank) for rank in reasons if reasons[rank] == why) for why in ("damaged", "unprofiled")}
    tasks = [Task(rank=rank) for rank, why in reasons.items() if why is None]
    path = tmp_path_factory.getbasetemp() / "absent.xml"
    write_profile(path, tasks, ranks=len(reasons), absent={ranks: why for why, ranks in lists.items() if ranks})
    assert read_profile(path).job.absent == {rank: why for rank, why in reasons.items() if why}


def peak_kib(words, folder):
    status, peak = run([sys.executable, "-c", MEASURE, IPM, *words], folder).stdout.split()
    return int(status), int(peak)


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("report a.xml", 0),
        ("report a.xml -o a.html", 0),
        ("diff a.xml a.xml", 0),
        ("compare a.xml -o a.html", 0),
        ("place a.xml --ranks-per-node 2", 2),
        ("workload add store a.xml", 0),
    ],
)
def test_memory_follows_the_file(words, status, tmp_path):
    results = []
    for ranks in (4, 1 << 24):
        rows = [Row("MPI_Recv", 6.0, peer=1), Row("MPI_Isend", 0.1, 9, 1 << 20, ranks - 1), Row("MPI_Wait", 2.0)]
        stuck = f'<calling call="MPI_Barrier" comm_size="{ranks}" members="0-{ranks - 1}:1" seconds="1"/>'
        tasks = [Task(rows=rows, wall=10.0, rank=rank, state="dead", extra=stuck) for rank in (0, ranks - 1)]
        (folder := tmp_path / str(ranks)).mkdir()
        write_profile(folder / "a.xml", tasks, ranks=ranks, absent={f"1-{ranks - 2}": "damaged"})
        results.append(peak_kib(words.split(), folder))
    (_, small_kib), (large_status, large_kib) = results
    assert large_status == status
    assert large_kib < small_kib + 10_000
