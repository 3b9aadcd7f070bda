import fcntl
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.dataset
import pytest
from centre_samples import write_small_jobs
from click.testing import CliRunner
from ipm.cli import main
from ipm2_logs import LOGS, wall_s
from mpi_jobs import HANG_S, IPM, ROOT
from playwright.sync_api import expect
from profile_xml import Row, Task, profile_xml, write_profile

HOSTILE = "x'); DROP TABLE jobs;--\"><img src=x onerror=alert(1)>{{7*7}}"
# With small batches, a short run makes many commits.
SMALL_BATCHES = "from ipm.workload import ingest; ingest.BATCH_JOBS = 7"
DYING_WORKERS = (
    "import os; from ipm.workload import workers; workers.read_profile = lambda _, samples: os.kill(os.getpid(), 9)"
)
# The writer dies with its third batch written, and not yet renamed into the store.
DYING_WRITER = (
    f"{SMALL_BATCHES}; import itertools, os, sys; renames = itertools.count(1); "
    "sys.addaudithook(lambda event, paths: event == 'os.rename' and str(paths[1]).endswith('.parquet') "
    "and next(renames) == 3 and os.kill(os.getpid(), 9))"
)


def add(store, *words):
    return subprocess.run([IPM, "workload", "add", store, *words], capture_output=True, text=True, timeout=HANG_S)


def workload(*words):
    return CliRunner().invoke(main, ["workload", *map(str, words)])


def sql(store, query):
    result = workload("sql", store, query, "--format", "json")
    assert result.exit_code == 0, result.output
    return [tuple(row.values()) for row in json.loads(result.stdout)]


def contents(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


def known_job(path, label="step", **job):
    """Two ranks for an hour. Rank 1 waits half of it for rank 0."""
    rows = [Row("MPI_Send", 360.0, 10, 1000, 0, label), Row("write", 180.0, 2, 1 << 20, region=label, file=label)]
    tasks = [Task({label: 3600.0}, [*rows, Row("MPI_Barrier", wait, region=label)]) for wait in (0.0, 1800.0)]
    return write_profile(path, tasks, **job)


@pytest.fixture(scope="module")
def centre(tmp_path_factory):
    """120 small jobs, and a store of them. Tests must change neither."""
    folder = tmp_path_factory.mktemp("centre")
    write_small_jobs(folder / "logs", 120)
    assert add(folder / "store", folder / "logs").returncode == 0
    return folder


def test_a_job_has_its_known_figures(tmp_path):
    add(tmp_path / "store", known_job(tmp_path / "a.xml", user="ada"))
    check_known_job(tmp_path / "store")
    assert sql(tmp_path / "store", "SELECT finding, finding_s FROM jobs") == [("Late rank", pytest.approx(900))]


def test_a_store_of_format_1_still_reads_and_grows(tmp_path):
    store = shutil.copytree(Path(__file__).with_name("store-format-1"), tmp_path / "store")
    check_known_job(store)
    assert "holds 2 jobs" in add(store, known_job(tmp_path / "a.xml", user="bob")).stdout
    assert sql(store, "SELECT sum(core_hours) FROM jobs") == [(4,)]
    assert workload("report", store, "-o", tmp_path / "page.html").exit_code == 0


def check_known_job(store):
    facts = "application, username, job_id, month, start, ranks, cores, wall_s"
    assert sql(store, f"SELECT {facts} FROM jobs") == [
        ("solver", "ada", "4242", "2023-11", "2023-11-14 22:13:20", 2, 2, 3600)
    ]
    hours = "core_hours, calc_hours, mpi_hours, io_hours, lbst_hours, waste_hours"
    assert sql(store, f"SELECT {hours} FROM jobs") == [pytest.approx((2, 1.2, 0.2, 0.1, 0.5, 0.8))]
    assert sql(store, "SELECT call, size, count, bytes, seconds FROM sizes ORDER BY call") == [
        ("MPI_Barrier", 0, 2, 0, 1800),
        ("MPI_Send", 512, 20, 20_000, 720),
        ("write", 1 << 20, 4, 4 << 20, 360),
    ]


def test_threads_count_as_cores_and_terse_sizes_are_unknown(tmp_path):
    task = Task(rows=[Row("MPI_Send", 900.0, 3, 8)], wall=3600.0, perf={"omp_num_threads": 4})
    add(tmp_path / "store", write_profile(tmp_path / "a.xml", [task], terse=True))
    assert sql(tmp_path / "store", "SELECT cores, core_hours, mpi_hours FROM jobs") == [(4, 4, 1)]
    assert sql(tmp_path / "store", "SELECT size, count, bytes, core_hours FROM sizes") == [(None, 3, 24, 1)]


def test_logs_of_ipm_2(tmp_path):
    (logs := tmp_path / "logs").mkdir()
    for log in LOGS:
        log.write(logs)
    assert f"Added {len(LOGS)} jobs; 0 already in; 0 bad files" in add(tmp_path / "store", logs).stdout
    stored = sql(tmp_path / "store", "SELECT parse_filename(path), ranks, core_hours * 3600 FROM jobs")
    assert {name: (ranks, core_s) for name, ranks, core_s in stored} == {
        log.name: (log.ranks, pytest.approx(sum(map(wall_s, range(log.ranks))))) for log in LOGS
    }


def test_adding_again_changes_nothing(centre):
    before = contents(centre / "store")
    assert "Added 0 jobs; 120 already in" in add(centre / "store", centre / "logs").stdout
    assert contents(centre / "store") == before


def test_copies_count_once_and_jobs_that_share_a_cookie_do_not(tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    text = known_job(logs / "a.ipm.xml", cookie="nocookie").read_bytes()
    (logs / "B.IPM.XML").write_bytes(text.replace(b"\n", b"\r\n"))
    (logs / "c.ipm.xml.gz").write_bytes(gzip.compress(text))
    known_job(logs / "ada.1700000000.0", "other", cookie="nocookie")
    assert "Added 2 jobs; 2 already in" in add(tmp_path / "store", logs).stdout
    logs = logs.rename(tmp_path / "moved")
    assert "Added 0 jobs; 4 already in" in add(tmp_path / "store", logs).stdout
    known_job(logs / "a.ipm.xml", "next", cookie="nocookie")
    assert "Added 1 job; 3 already in" in add(tmp_path / "store", logs).stdout


def test_bad_files_are_named_and_skipped(tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    text = known_job(logs / "good.xml").read_bytes()
    bad = {
        "empty.xml": b"",
        "cut.xml": text[:-200],
        "other.xml": b"<svg/>",
        "cut.xml.gz": gzip.compress(text)[:-50],
        "nan.xml": text.replace(b'io_s="180.0"', b'io_s="inf"'),
        "running.xml": profile_xml([Task(wall=1.0, state="running")], partial=True),
    }
    for name, content in {**bad, "page.html": b"<html>"}.items():
        (logs / name).write_bytes(content)
    os.mkfifo(logs / "pipe.xml")
    (logs / "dangling.xml").symlink_to("nowhere")
    result = add(tmp_path / "store", logs)
    assert (result.returncode, sql(tmp_path / "store", "SELECT count(*) FROM jobs")) == (0, [(1,)])
    assert all(f"skipped {logs / name}: " in result.stderr for name in [*bad, "pipe.xml", "dangling.xml"])
    assert "8 bad files" in result.stdout
    assert add(tmp_path / "store", logs / "cut.xml").returncode == 2
    (logs / "cut.xml").write_bytes(text.replace(b"4242", b"4243"))
    assert "Added 1 job;" in add(tmp_path / "store", logs).stdout


def test_a_second_engine_gets_the_same_totals(centre):
    table = pyarrow.dataset.dataset(centre / "store" / "jobs").to_table()
    counts = pc.struct_field(pc.list_flatten(table["calls"]), "count")
    totals = (len(table), pc.sum(table["core_hours"]).as_py(), pc.sum(counts).as_py())
    query = "SELECT count(*), sum(core_hours), (SELECT sum(count) FROM calls) FROM jobs"
    assert sql(centre / "store", query) == [pytest.approx(totals)]
    assert totals[0] == 120


def start_add(store, logs, change=SMALL_BATCHES):
    command = [sys.executable, "-c", f"{change}; from ipm.cli import main; main()", "workload", "add", store, logs]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "report")}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_same_jobs(store, reference):
    query = "SELECT job, jobs.core_hours, sum(count) FROM jobs JOIN calls USING (job) GROUP BY ALL ORDER BY job"
    assert sql(store, query) == sql(reference, query)
    assert sql(store, "SELECT count(*) FROM jobs") == [(120,)]


def test_kills_neither_lose_nor_double_a_job(centre, tmp_path):
    store, moments, counts = tmp_path / "store", random.Random(1), []
    start_add(store, centre / "logs", DYING_WRITER).communicate(timeout=HANG_S)
    counts += sql(store, "SELECT count(*) FROM jobs")[0]
    assert 0 < counts[0] < 120
    for _ in range(5):
        files = set(store.glob("jobs/*"))
        adding = start_add(store, centre / "logs")
        while adding.poll() is None and set(store.glob("jobs/*")) == files:
            time.sleep(0.001)
        time.sleep(moments.choice((0, moments.uniform(0, 0.1))))
        adding.kill()
        adding.communicate(timeout=HANG_S)  # The pipes close only once the workers have ended too.
        ((count, distinct),) = sql(store, "SELECT count(*), count(DISTINCT job) FROM jobs")
        assert counts[-1] <= count == distinct == pyarrow.dataset.dataset(store / "jobs").count_rows()
        counts.append(count)
    assert add(store, centre / "logs").returncode == 0
    assert_same_jobs(store, centre / "store")


def test_a_killed_worker_gets_a_plain_message(centre, tmp_path):
    adding = start_add(tmp_path / "store", centre / "logs", DYING_WORKERS)
    assert "a worker was killed" in adding.communicate(timeout=HANG_S)[1]
    assert adding.returncode == 2


def test_two_writers_take_turns(centre, tmp_path):
    with (tmp_path / ".lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        writers = [start_add(tmp_path, centre / "logs") for _ in range(2)]
        assert all("waiting for another writer" in writer.stderr.readline() for writer in writers)
    assert sorted(writer.communicate(timeout=HANG_S)[0].split()[1] for writer in writers) == ["0", "120"]
    assert_same_jobs(tmp_path, centre / "store")


def test_every_job_on_the_page_is_diagnosed_and_others_on_request(centre, tmp_path, open_page):
    workload("report", centre / "store", "-o", tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    expect(page.locator("#jobs summary")).to_have_count(15)
    assert "Late rank" in page.locator("#jobs summary").first.inner_text()
    assert "Not diagnosed" not in page.inner_text("main")
    ((hours, worst),) = sql(centre / "store", "SELECT sum(core_hours), arg_max(job_id, waste_hours) FROM jobs")
    assert page.locator("#total dd").first.inner_text() == f"{hours:,.0f}"
    assert page.locator("#jobs td").first.inner_text() == worst
    page.locator("#explored button.more").evaluate_all("all => all.forEach((it) => it.click())")
    for card in ("applications", "users", "months", "job-sizes"):
        assert sum(map(int, page.locator(f"#{card} td:nth-child(2)").all_inner_texts())) == 120
    add(tmp_path / "all", centre / "logs", "--all-findings")
    assert sql(tmp_path / "all", "SELECT count(*) FROM jobs WHERE diagnosed") == [(120,)]


def test_hostile_text_stays_text(tmp_path, open_page):
    store = tmp_path / "a=b [1]*'?"
    profile = known_job(tmp_path / f"{HOSTILE}\x1b[2J\udcff.xml", HOSTILE, user=HOSTILE, program=f"/bin/={HOSTILE}")
    assert add(store, profile).returncode == 0
    assert sql(store, "SELECT username, application FROM jobs") == [(HOSTILE, f"={HOSTILE}")]
    assert "\\x1b[2J\\xff.xml" in workload("sql", store, "SELECT path FROM jobs").stdout
    assert "\"'=x')" in workload("sql", store, "SELECT application FROM jobs", "--format", "csv").stdout
    workload("report", store, "-o", tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    assert page.locator("#users td").first.inner_text() == HOSTILE
    assert HOSTILE in page.locator(".finding").first.inner_text()
    page.locator("#wasteful-applications a").click()
    expect(page.locator("#filtered")).to_contain_text(f"application ={HOSTILE}.")
    expect(page.locator("#jobs")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0


def test_an_empty_store_and_a_job_of_no_time(tmp_path, open_page):
    (tmp_path / "logs").mkdir()
    for jobs in (0, 1):
        add(tmp_path / "store", tmp_path / "logs")
        assert sql(tmp_path / "store", "SELECT count(*) FROM jobs") == [(jobs,)]
        assert workload("report", tmp_path / "store", "-o", tmp_path / "page.html").exit_code == 0
        assert f"{jobs} job" in open_page(tmp_path / "page.html").inner_text("header")
        write_profile(tmp_path / "logs" / "a.xml", [Task()], start=0)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sql", "store", "SELECT nothing FROM jobs"], '"nothing" not found'),
        (["sql", "store", "DROP VIEW jobs"], "must be one SELECT"),
        (["sql", "store", ""], "must be one SELECT"),
        (["sql", "logs", "SELECT 1"], "not a workload store"),
        (["report", "missing", "-o", "page.html"], "not a workload store"),
        (["add", "logs", "store"], "name the store first"),
        (["add", "logs/0/0.ipm.xml", "store"], "name the store first"),
        (["add", "store", "missing"], "no such file"),
    ],
)
def test_mistakes_get_one_plain_message(centre, monkeypatch, words, message):
    monkeypatch.chdir(centre)
    result = workload(*words)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr


def test_a_newer_or_damaged_store_is_refused(centre, tmp_path):
    store = shutil.copytree(centre / "store", tmp_path / "store")
    (store / "jobs" / "cut.parquet").write_bytes(b"PAR1")
    for command in (["sql", store, "FROM jobs"], ["add", store, centre / "logs"]):
        result = workload(*command)
        assert (result.exit_code, "cut.parquet" in result.stderr) == (2, True)
    (store / "_format.json").write_text('{"format": 3}')
    assert "has format 3" in workload("add", store, centre / "logs").stderr


def test_the_page_never_replaces_a_part_of_the_store(tmp_path):
    add(store := tmp_path / "store", known_job(tmp_path / "job.xml"))
    before = contents(store)
    for part in (store / "_format.json", *store.glob("jobs/*.parquet")):
        assert workload("report", store, "-o", part).exit_code == 2
    assert contents(store) == before


def test_odd_queries(tmp_path):
    add(store := tmp_path / "store", known_job(tmp_path / "job.xml"))
    assert sql(store, "SELECT [1.5], {'a': 'nan'::DOUBLE}") == [([1.5], {"a": None})]
    assert workload("sql", store, "SELECT '\udcff'").stderr == "ipm: the query is not UTF-8 text\n"
