"""The findings on file I/O, and whether their advice fits the call. Jobs last 100 s."""

import pytest
from profile_xml import Row, Task

MB = 2**20


def on_two_ranks(*rows):
    return [Task(rows=list(rows), wall=100) for _ in range(2)]


@pytest.mark.parametrize(
    ("call", "said", "unsaid"),
    [
        ("write", "Buffer /out", "strided"),
        ("fwrite", "whole arrays", "Buffer"),
        ("MPI_File_write_at", "strided", "Buffer"),
    ],
)
def test_advice_on_small_pieces_fits_the_call(tables_of, call, said, unsaid):
    (finding,) = tables_of(on_two_ranks(Row(call, 40, 10**6, 100, file="/out"))).findings
    assert finding["kind"] == "small_io" and said in finding["text"] and unsaid not in finding["text"]


def test_collective_io_is_given_with_its_rate_and_site(tables_of):
    (finding,) = tables_of(
        on_two_ranks(Row("MPI_File_write_at_all", 96, 30, 8 * 10**6, file="/out", site="0+a"))
    ).findings
    assert (finding["kind"], finding["seconds"], finding["site"]) == ("io_bound", pytest.approx(96), "solver+0xa")
    assert "480 MB of /out, at 5.00 MB/s" in finding["text"]


def test_a_file_that_is_opened_once_is_not_to_be_kept_open(tables_of):
    tables = tables_of(on_two_ranks(Row("close", 30, file="/out"), Row("write", 20, 30, MB, file="/out")))
    assert [(row["kind"], row["seconds"]) for row in tables.findings] == [("io_bound", pytest.approx(50))]


@pytest.mark.parametrize(("files", "advice"), [(1, "Keep files open"), (200, "fewer files")])
def test_opens_are_of_one_file_or_of_many(tables_of, files, advice):
    rows = (Row("open", 20 / files, 200 // files, file=f"/run/step{number}.dat") for number in range(files))
    (finding,) = tables_of(on_two_ranks(*rows)).findings
    assert finding["kind"] == "metadata" and advice in finding["text"]
    assert ("/run/step*.dat" in finding["text"]) == (files > 1)


@pytest.mark.parametrize(
    ("row", "program", "advice", "seconds"),
    [
        (Row("write", 40, 10, 100 * MB, file="/out"), "solver", "from all ranks", 20),
        (Row("fprintf", 40, 10**7, 200, file="/log"), "solver", "less often", 40),
        (Row("fwrite", 40, 10**7, 4, file="/traj.trr"), "gmx_mpi", "nstxout", 40),
    ],
)
def test_one_ranks_output_is_priced_at_the_fix_that_is_advised(tables_of, row, program, advice, seconds):
    tasks = [Task(rows=[row, Row("MPI_Barrier", 0)], wall=100), Task(rows=[Row("MPI_Barrier", 40)], wall=100)]
    (finding,) = tables_of(tasks, program=f"/apps/{program}").findings
    assert (finding["kind"], finding["rank"], finding["seconds"]) == ("serial_io", 0, pytest.approx(seconds, rel=0.01))
    assert advice in finding["text"]


@pytest.mark.parametrize(
    ("library", "advice"), [("libfftw3_mpi.so.3", "TRANSPOSED_OUT"), ("libsolve.so", "from libsolve.so")]
)
def test_a_call_inside_a_library_gets_advice_on_that_library(tables_of, library, advice):
    binaries = [
        {"id": at, "kind": kind, "path": path, "build_id": "", "size": 1, "mtime_ns": 1}
        for at, (kind, path) in enumerate([("program", "/apps/solver"), ("library", f"/usr/lib/{library}")])
    ]
    rows = ([Row("MPI_Recv", 30, 100, 8, peer, site="1+a 0+b")] for peer in (1, 0))
    (finding,) = tables_of([Task(rows=own, wall=100, binaries=binaries) for own in rows]).findings
    assert finding["kind"] == "late_sender" and advice in finding["text"] and "Send earlier" not in finding["text"]
