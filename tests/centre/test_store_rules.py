"""The store takes what `ipm report` takes, takes each job once, and reads each file once."""

import codecs
import gzip
import hashlib
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from centre.test_workload import known_job, sql, start_add, workload
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.cli import main
from ipm.workload.sources import _link_fault, source_at
from ipm.workload.store import SCHEMA
from ipm.workload.workers import read_jobs
from mpi_jobs import HANG_S
from profile_xml import Row, Task, write_profile
from report.test_bad_files import BAD, GOOD

NO_READING = "from ipm.workload import workers; workers.digests = None"


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


def assert_same_verdict(path):
    report = CliRunner().invoke(main, ["report", str(path)])
    (outcome,) = read_jobs([source_at(str(path))], diagnose=True)
    assert report.stderr == (f"ipm: {outcome.fault}\n" if outcome.fault else "")
    assert "unexpected" not in report.stderr
    if outcome.record:
        pa.Table.from_pylist([outcome.record], SCHEMA)


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_gets_the_reports_message(case, logs):
    (logs / "a.xml").write_bytes(BAD[case][0])
    assert_same_verdict(logs / "a.xml")


@settings(max_examples=300)
@given(
    st.data(),
    st.sampled_from(["", "-1", "0", "7", "-1800000", "1e13", "1e30", "nan", "inf", "x", "99999999999", "9" * 18]),
    st.booleans(),
)
def test_the_store_skips_exactly_what_the_report_refuses(tmp_path_factory, data, value, old):
    pieces = (GOOD.replace(b' format="1"', b"").replace(b"calc_s", b"c") if old else GOOD).split(b'"')
    for at in data.draw(st.lists(st.integers(0, len(pieces) // 2 - 1), min_size=1, max_size=2)):
        pieces[2 * at + 1] = value.encode()
    path = tmp_path_factory.getbasetemp() / "changed.xml"
    path.write_bytes(b'"'.join(pieces))
    assert_same_verdict(path)


def test_damaged_times_stay_out_of_the_sums(logs, store):
    good = known_job(logs / "good.xml").read_bytes()
    (logs / "negative.xml").write_bytes(good.replace(b'mpi_s="360.0"', b'mpi_s="-1800000"'))
    (logs / "long.xml").write_bytes(good.replace(b'wtime="3600.0"', b'wtime="1e13"'))
    assert "Added 1 job; 0 already in; 2 bad files" in workload("add", store, logs).stdout
    assert sql(store, "SELECT sum(core_hours), sum(waste_hours) FROM jobs") == [pytest.approx((2, 0.8))]


def test_a_sum_beyond_64_bits_is_unknown(logs, store):
    workload("add", store, write_profile(logs / "a.xml", [Task(rows=[Row("MPI_Bcast", size=2**62)])] * 2))
    assert sql(store, "SELECT size, count, bytes FROM sizes") == [(2**62, 2, None)]


def test_a_copy_that_an_editor_saved_counts_once(logs, store):
    text = known_job(logs / "a.xml").read_bytes()
    copies = [
        codecs.BOM_UTF8 + text,
        b"\n" + text.replace(b"\n", b" \r") + b"\n\n",
        text.replace(b"  ", b"\t"),
        text.partition(b"\n")[2],
        text.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
    ]
    for number, copy in enumerate(copies):
        (logs / f"{number}.xml").write_bytes(copy)
    assert "Added 1 job; 5 already in; 0 bad" in workload("add", store, logs).stdout


@pytest.mark.parametrize("stored", [b"", codecs.BOM_UTF8])
def test_a_store_of_the_first_release_knows_its_jobs(stored, logs, store):
    text = known_job(logs / "plain.xml", user="bob").read_bytes()
    (logs / "marked.xml.gz").write_bytes(gzip.compress(codecs.BOM_UTF8 + text))
    (file,) = shutil.copytree(Path(__file__).with_name("store-format-1"), store).glob("jobs/*")
    table, key = pq.ParquetFile(file).read(), hashlib.sha256(stored + text).hexdigest()[:32]
    pq.write_table(table.set_column(0, "job", [[key]]), file)
    assert "Added 0 jobs; 2 already in" in workload("add", store, logs).stdout
    assert sql(store, "SELECT job, recorded_ranks, absent FROM jobs") == [(key, None, None)]


def test_a_copy_is_read_once_and_again_only_if_its_job_is_lost(logs, store):
    workload("add", store, profile := known_job(logs / "a.xml"))
    (logs / "a.xml.gz").write_bytes(gzip.compress(profile.read_bytes()))
    profile.unlink()
    workload("add", store, logs)
    assert "Added 0 jobs; 1 already in; 0 bad" in start_add(store, logs, NO_READING).communicate(timeout=HANG_S)[0]
    shutil.rmtree(store / "jobs")
    assert "Added 1 job;" in workload("add", store, logs).stdout


def test_links_to_folders_are_followed_once_or_named(logs, store, tmp_path):
    (tmp_path / "archive").mkdir()
    known_job(tmp_path / "archive/a.xml")
    for name, target in {"2025": "../archive", "again": "2025", "up": ".", "2024": "unmounted"}.items():
        (logs / name).symlink_to(target)
    result = workload("add", store, logs)
    assert "Added 1 job; 0 already in; 1 bad" in result.stdout
    assert result.stderr == f"ipm: skipped {logs}/2024: cannot follow the link: No such file or directory\n"
    assert "another user" in _link_fault(logs / "2025", trusted={os.geteuid() + 1})


def recording(path, held, **job):
    """Some of four ranks of two threads, for an hour."""
    tasks = [Task(rows=[Row("MPI_Barrier", 900.0)], wall=3600.0, perf={"omp_num_threads": 2})] * held
    return write_profile(path, tasks, ranks=4, partial=held < 4, **job)


def test_absent_ranks_are_named_and_cost_nothing(logs, store, tmp_path, open_page):
    workload("add", store, recording(logs / "a.xml", 3, absent={"3": "unprofiled"}))
    ((*figures, absent),) = sql(store, "SELECT ranks, recorded_ranks, core_hours, waste_hours, absent FROM jobs")
    assert figures == pytest.approx([4, 3, 6, 1.5]) and absent.startswith("Rank 3 of 4: unprofiled")
    assert sql(store, "SELECT core_hours FROM calls") == [(1.5,)]
    workload("report", store, "-o", tmp_path / "page.html")
    assert absent in open_page(tmp_path / "page.html").text_content("#jobs")


@pytest.mark.parametrize("is_one_add", [True, False])
@pytest.mark.parametrize("order", [(1, 3, 4), (4, 3, 1), (3, 1, 4), (1, 3, 2)], ids=str)
def test_the_fullest_profile_of_a_job_is_the_one_that_counts(order, is_one_add, logs, store):
    known_job(logs / "0.xml", cookie="another")
    for number, held in enumerate(order, 1):
        recording(logs / f"{number}.xml", held)
        if not is_one_add:
            workload("add", store, logs)
    assert "holds 2 jobs" in workload("add", store, logs).stdout
    assert sql(store, "SELECT core_hours FROM jobs ORDER BY ranks") == [(2,), (2 * max(order),)]
    assert "Added 0 jobs; 4 already in; 0 bad" in start_add(store, logs, NO_READING).communicate(timeout=HANG_S)[0]


def test_a_cookie_that_comes_again_much_later_is_another_job(logs, store):
    recording(logs / "a.xml", 3, cookie="5f3a")
    recording(logs / "b.xml", 4, cookie="5f3a", start=1_700_100_000)
    assert "Added 2 jobs" in workload("add", store, logs).stdout
