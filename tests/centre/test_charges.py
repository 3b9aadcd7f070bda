"""Core-hours in the store: on the cores that were allocated, by cause and library, and as sacct charged them."""

import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from centre.test_workload import check_known_job, known_job, sql, workload
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.readers import read_profile
from ipm.workload.charges import FIELDS, add_charges, read_charges
from ipm.workload.hours import hours
from ipm.workload.libraries import libraries
from ipm.workload.sources import source_at
from ipm.workload.store import writing
from ipm.workload.workers import read_jobs
from profile_xml import Row, Task, write_profile

START, HOUR = 1_700_000_000, 3600
HEADER = "|".join(FIELDS)


def line(job="4242", raw=None, user="ada", state="COMPLETED", start=START, seconds=HOUR, cpus=2, more=""):
    end = "Unknown" if state == "RUNNING" else start + seconds
    return f"{job}|{raw or job}|{user}|bio|batch|{state}|{start}|{end}|{seconds}|cpu={cpus},node=1{more}"


@pytest.fixture
def fill(tmp_path):
    """Stores the jobs as files that users wrote, and then the lines."""

    def filled(jobs, *lines):
        paths = [known_job(tmp_path / f"{at}.xml", **{"user": "ada"} | job) for at, job in enumerate(jobs)]
        records = [it.record for it in read_jobs([source_at(str(path)) for path in paths], diagnose=False)]
        with writing(tmp_path / "store") as store:
            store.append([it | {"allocation": "claimed", "user_wrote_at": it["start"]} for it in records])
        add_charges(tmp_path / "store", [HEADER, *lines])
        return tmp_path / "store"

    return filled


def test_allocated_cores_that_idle_and_sleep_are_waste(tmp_path):
    sleeper = Task(wall=HOUR, perf={"utime": 900.0, "stime": 0, "queued_s": 0, "omp_num_threads": 64})
    slurm = {"cpus": 1, "gpus": 2, "partition": "gpu", "step": 3, "array_task": "4240_2"}
    workload("add", store := tmp_path / "store", write_profile(tmp_path / "a.xml", [sleeper], slurm=slurm))
    facts = "cores, gpus, partition, step, array_task, core_hours, useful_hours, waste_hours, memory_bytes"
    assert sql(store, f"SELECT {facts} FROM jobs") == [(1, 2, "gpu", "3", "4240_2", 1, 0.25, 0.75, 2**28)]
    workload("add", store, known_job(tmp_path / "b.xml", slurm={"cpus": 5}))
    assert sql(store, "SELECT core_hours, idle_hours, waste_hours FROM jobs WHERE cores = 5") == [
        pytest.approx((5, 3, 3.8))
    ]
    causes = dict(sql(store, "SELECT cause, sum(core_hours) FROM causes GROUP BY 1"))
    assert [causes[name] for name in ("sleep", "idle_cores", "io")] == pytest.approx([0.75, 3, 0.1])


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.floats(1, 1e5), st.floats(0, 1), st.integers(1, 8), st.sampled_from("ab")), min_size=1, max_size=5
    ),
    st.integers(0, 12),
    st.integers(0, 2),
)
def test_every_core_hour_is_in_one_place(tmp_path_factory, ranks, cpus, absent):
    tasks = [
        Task(rows=[Row("MPI_Barrier", wall * share)], wall=wall, host=host, perf={"omp_num_threads": threads})
        for wall, share, threads, host in ranks
    ]
    missing = {f"{len(tasks)}-{len(tasks) + absent - 1}": "unprofiled"} if absent else None
    path = tmp_path_factory.getbasetemp() / "hours.xml"
    it = hours(
        read_profile(write_profile(path, tasks, ranks=len(tasks) + absent, absent=missing, slurm={"cpus": cpus}))
    )
    parts = [it[f"{part}_hours"] for part in ("calc", "mpi", "io", "lbst", "idle", "unseen")]
    assert min(parts) >= 0 and sum(parts) == pytest.approx(it["core_hours"], rel=1e-6)
    assert it["useful_hours"] + it["waste_hours"] + it["unseen_hours"] <= it["core_hours"] * (1 + 1e-6)
    assert it["core_hours"] <= it["cores"] * max(wall for wall, *_ in ranks) / HOUR * (1 + 1e-6)


def test_time_by_library():
    profile = read_profile(Path(__file__).parents[1] / "corpus/recorded/lammps-over-tcp/sick.ipm.xml.gz")
    own, in_calls = ({row[0]: row[at] * HOUR for row in libraries(profile)} for at in (1, 2))
    assert max(own, key=own.get) == max(in_calls, key=in_calls.get) == "liblammps"
    assert sum(in_calls.values()) == pytest.approx(profile.rows.seconds[profile.rows.site >= 0].sum())


SETTLED = "SELECT core_hours, calc_hours, unseen_hours, allocation, state FROM jobs ORDER BY start"


@pytest.mark.parametrize(
    ("jobs", "lines", "expected", "profiled"),
    [
        pytest.param(
            [{}], [line(seconds=3 * HOUR, state="CANCELLED by 7")], [(6, 1.2, 4, "bio", "CANCELLED")], 2, id="longer"
        ),
        pytest.param([{}], [line(seconds=HOUR // 2)], [(1, 0.6, 0, "bio", "COMPLETED")], 1, id="claims too much"),
        pytest.param(
            [{}, {"start": START + HOUR}],
            [line(seconds=3 * HOUR)],
            [(3, 1.2, 1, "bio", "COMPLETED")] * 2,
            4,
            id="steps",
        ),
        pytest.param(
            [{}],
            [line("4242+0", "4242", cpus=1), line("4242+1", "4243", start=START + 1, cpus=3)],
            [(4, 1.2, 0, "bio", "COMPLETED")],
            4,
            id="heterogeneous",
        ),
        pytest.param([{}], [line(user="bob")], [(2, 1.2, 0, "unknown", None)], 0, id="another's job"),
        pytest.param(
            [{}], [line(start=START + 99 * HOUR)], [(2, 1.2, 0, "claimed", None)], 0, id="before the first charge"
        ),
        pytest.param([{}], [line(seconds=60, state="RUNNING")], [(2, 1.2, 0, "bio", "RUNNING")], 1 / 30, id="running"),
        pytest.param(
            [{}, {"start": START + HOUR + 70}],
            [line(state="REQUEUED"), line(start=START + HOUR + 60)],
            [(2, 1.2, 0, "bio", "REQUEUED"), (2, 1.2, 0, "bio", "COMPLETED")],
            4,
            id="queued again",
        ),
    ],
)
def test_runs_share_the_charge_of_their_owners_job(fill, jobs, lines, expected, profiled):
    store = fill(jobs, *lines)
    assert sql(store, SETTLED) == [pytest.approx(row) for row in expected]
    assert sql(store, "SELECT sum(profiled_hours) FROM charges") == [(pytest.approx(profiled),)]


@pytest.mark.parametrize(("runs", "cpus", "idle"), [(4, 8, 0), (1, 32, 30), (2, 8, 4)])
def test_the_cores_that_no_run_holds_are_idle(fill, runs, cpus, idle):
    """The runs go on at once, each with two ranks on a host of which the job has eight CPUs."""
    store = fill([{"slurm": {"cpus": 8}, "cookie": f"c{run}"} for run in range(runs)], line(cpus=cpus))
    sums = (
        "sum(useful_hours), sum(idle_hours), sum(waste_hours), sum(unseen_hours), (SELECT sum(core_hours) FROM causes)"
    )
    waste = idle + 0.8 * runs
    assert sql(store, f"SELECT {sums} FROM jobs") == [pytest.approx((1.2 * runs, idle, waste, 0, waste), abs=1e-4)]


@pytest.mark.parametrize(("given", "idle"), [("", 0), ("0-1,4-5", 0), ("0-7", 2)])
def test_a_busy_core_holds_its_other_hardware_thread(given, idle, tmp_path):
    row = f'<row first_core="0,4" given_cpus="{given}"/>'
    table = f'<table name="allotment" columns="first_core:text given_cpus:text">{row}</table>'
    path = write_profile(tmp_path / "a.xml", [Task(wall=HOUR, extra=table)] * 2, slurm={"cpus": 4})
    assert (it := hours(read_profile(path)))["core_hours"] == 4 and it["idle_hours"] == idle


def test_a_later_import_replaces_an_earlier_one_and_a_bad_one_changes_nothing(fill, tmp_path):
    store = fill([{}], line(state="RUNNING", seconds=5))
    good = [
        HEADER,
        line(more=",gres/gpu:a100=1,gres/gpu:h100=2,billing=6"),
        line("4242.0"),
        "9|9|ada|bio|batch|PENDING|None|None|0|",
    ]
    (tmp_path / "good").write_text("\n".join(good))
    (tmp_path / "bad").write_text("\n".join([HEADER, line(cpus=9), line("7", cpus="many")]))
    assert workload("charges", store, tmp_path / "good").stdout == "Noted the charges of 1 job.\n"
    assert "line 3 of sacct's output: 'many' is no whole number" in workload("charges", store, tmp_path / "bad").stderr
    assert "lacks JobID" in workload("charges", store, os.devnull).stderr
    assert sql(store, "SELECT state, cpus, gpus, charged_hours, billing_hours FROM charges") == [
        ("COMPLETED", 2, 3, 2, 6)
    ]


def test_sacct_as_people_save_it():
    local = line().replace(str(START), datetime.fromtimestamp(START).isoformat())
    loose = [f" {HEADER.lower().replace('|', ' | ')}|\r\n", "\r\n", f"{local.lower()}|\r\n"]
    assert list(read_charges(loose)) == list(read_charges([HEADER, line()]))


@pytest.mark.parametrize("version", [1, 2])
def test_a_store_of_each_format_opens_and_takes_charges(version, tmp_path):
    store = shutil.copytree(Path(__file__).with_name(f"store-format-{version}"), tmp_path / "store")
    before = {path: path.read_bytes() for path in store.glob("jobs/*")}
    check_known_job(store)
    assert sql(store, "SELECT count(*) FROM charges") == [(version - 1,)]
    assert f'"format": {version}' in (store / "_format.json").read_text()
    add_charges(store, [HEADER, line(seconds=2 * HOUR)])
    assert '"format": 2' in (store / "_format.json").read_text()
    assert sql(store, "SELECT core_hours, useful_hours, waste_hours, allocation FROM jobs") == [
        pytest.approx((4, 1.2, 0.8, "bio"))
    ]
    assert {path: path.read_bytes() for path in store.glob("jobs/*")} == before
