"""Findings on cores, threads, memory and the start: on recorded jobs, as they ran and moved to other machines."""

import gzip
import re

import ipm
import pytest
from browser import visit
from ipm.readers import read_profile
from ipm.views.html import write_page
from ipm.views.text.summary import summary
from lxml import etree
from playwright.sync_api import expect
from profile_xml import Row, Task, write_profile
from pytest import approx
from recordings.jobs import recording

KINDS = ["shared_cores", "idle_cores", "idle_threads", "memory_growth", "slow_start"]
QUIET_HOST = {"host_idle_s": 0.8}  # whatever else ran during the recording
LARGE_HOST = {"online_cpus": "0-63", "given_cpus": "0-63", "first_socket": "0-63", "host_idle_s": 63 * 0.8}


@pytest.fixture
def changed(tmp_path):
    """changed(name, TABLE={COLUMN: value}) is the path of a recording with other values. None drops a table."""

    def write(name, job_id="unknown", state="finished", **tables):
        root = etree.fromstring(gzip.decompress(recording(name).read_bytes()))
        for task in root.iter("task"):
            task.find("job").text = job_id
            task.set("state", state)
            for table in [table for table in task.iter("table") if table.get("name") in tables]:
                if (values := tables[table.get("name")]) is None:
                    task.remove(table)
                for row in table if values else ():
                    row.attrib.update({column: str(value) for column, value in values.items()})
        (path := tmp_path / "changed.ipm.xml").write_bytes(etree.tostring(root))
        return path

    return write


def only_finding(path, kind):
    (finding,) = ipm.load(path).findings
    assert finding["kind"] == kind
    return finding


@pytest.mark.parametrize("kind", KINDS)
def test_the_healthy_twin_gets_no_finding(kind):
    assert ipm.load(recording(f"healthy/{kind}")).findings == []


def test_ranks_on_one_core_are_named_with_the_core_and_are_not_called_starved():
    job = ipm.load(recording("sick/starved"))
    finding = only_finding(recording("sick/starved"), "shared_cores")
    assert f"ranks 0-1 share core {job.threads[0]['cpus']}." in finding["text"]
    assert "(mpiexec -bind-to core)" in finding["text"]
    assert finding["seconds"] == approx(job.breakdown[0]["wall_s"] / 2, rel=0.25)


def test_more_threads_than_cores_cost_their_time_in_the_queue():
    finding = only_finding(recording("sick/shared_cores"), "shared_cores")
    assert re.search(r"3 busy threads of rank \d share core \d.* 6 busy threads there for 2 cores", finding["text"])
    assert finding["seconds"] == approx(0.6 - 0.2, rel=0.25)


@pytest.mark.parametrize(
    ("launcher", "option"),
    [
        ("open_mpi", " (mpiexec --map-by slot:PE=3)"),
        ("hydra", " (mpiexec -bind-to core:3)"),
        ("srun", " (srun --cpus-per-task=3 --cpu-bind=cores)"),
        ("", ""),
    ],
)
def test_threads_bound_together_get_the_option_of_their_launcher(changed, launcher, option):
    profile = changed("sick/shared_cores", allotment=LARGE_HOST | {"launcher": launcher})
    assert f"give each rank 3 cores of its own{option}, and" in only_finding(profile, "shared_cores")["text"]


def test_a_quota_is_named_where_it_is_what_the_threads_share(changed):
    profile = changed(
        "sick/shared_cores", allotment=LARGE_HOST | {"limit_millicores": 2000}, thread_times={"cpus": "0-63"}
    )
    assert "6 busy threads of ranks 0-1 share the time of 2.00 cores" in only_finding(profile, "shared_cores")["text"]


def test_ranks_that_queue_on_cores_of_their_own_are_starved_by_other_work(changed):
    only_finding(changed("sick/starved", allotment=LARGE_HOST, thread_times={"cpus": "0-63"}), "starved")


def test_workers_that_sleep_while_their_ranks_spin_in_mpi_still_crowd_the_cores(tmp_path):
    """The times are those of GROMACS with 2 ranks of 4 threads on 2 cores."""
    used = [(2.2, 4.6), *[(0.12, 0.85)] * 3]
    rows = "".join(
        f'<row thread="{at}" most_alive="4" alive_s="7.3" cpu_s="{cpu_s}" queued_s="{queued_s}" cpus="0-1"/>'
        for at, (cpu_s, queued_s) in enumerate(used)
    )
    columns = "thread:count most_alive:count alive_s:seconds cpu_s:seconds queued_s:seconds cpus:text"
    tables = f'<table name="thread_times" columns="{columns}">{rows}</table>'
    tables += '<table name="allotment" columns="online_cpus:text"><row online_cpus="0-1"/></table>'
    swaps = [Row("MPI_Sendrecv", 6.0, count=400, size=800, peer=peer, least=1e-5) for peer in (1, 0)]
    tasks = [Task(rows=[swap], wall=7.3, cpu_share=0.35, perf={"queued_s": 4.6}, extra=tables) for swap in swaps]
    finding = only_finding(write_profile(tmp_path / "a.xml", tasks), "shared_cores")
    assert "8 busy threads of ranks 0-1 share the 2 cores 0-1" in finding["text"] and 6 < finding["seconds"] < 7.3


def test_an_idle_core_costs_half_of_the_run(changed):
    finding = only_finding(changed("sick/idle_cores", allotment=QUIET_HOST), "idle_cores")
    assert "1 compute thread for 2 cores" in finding["text"] and "(mpiexec -ppn 2)" in finding["text"]
    assert finding["seconds"] == approx(0.4, rel=0.1)


@pytest.mark.parametrize(
    ("job_id", "allotment", "cpus", "idle"),
    [
        ("unknown", LARGE_HOST, "0-63", None),  # a small job on a large workstation
        ("unknown", {"host_idle_s": 0.05}, "0-1", None),  # the other core is busy with other work
        ("unknown", {"first_core": "0-1"}, "0-1", None),  # it is only a sibling
        ("unknown", {"limit_millicores": 1000}, "0-1", None),
        ("unknown", {}, "0", None),
        ("77", LARGE_HOST | {"given_cpus": "4"}, "4", None),
        ("77", LARGE_HOST | {"given_cpus": "4-7"}, "4", "3 cores"),
        ("77", LARGE_HOST | {"given_cpus": "4-7,36-39", "first_core": "0,32"}, "4,36", "3 cores"),
    ],
)
def test_only_whole_cores_that_the_job_was_given_are_idle(changed, job_id, allotment, cpus, idle):
    found = ipm.load(
        changed("sick/idle_cores", job_id, allotment=QUIET_HOST | allotment, thread_times={"cpus": cpus})
    ).findings
    assert [re.search(r"so (.*) stayed idle", row["text"])[1] for row in found] == ([idle] if idle else [])


def test_idle_threads_cost_half_of_the_serial_region():
    finding = only_finding(recording("sick/idle_threads"), "idle_threads")
    shares = {row["region"]: row["threads"] for row in ipm.load(recording("sick/idle_threads")).efficiency}
    assert shares == approx({"ipm_main": 0.75, "shared": 1, "serial": 0.5, "ipm_noregion": None}, abs=0.04)
    assert (finding["region"], finding["seconds"]) == ("serial", approx(0.2, rel=0.15))


def test_a_leak_is_found_with_its_rank_its_rate_and_the_time_left(changed):
    profile = changed("sick/memory_growth", allotment={"limit_bytes": 4 * 10**9})
    finding, job = only_finding(profile, "memory_growth"), ipm.load(profile)
    rate, left_s = map(
        float, re.search(r"by (\S+) MB/s.*limit of 4.00 GB after another (\S+) s", finding["text"]).groups()
    )
    held = sum({row["rank"]: row["resident_bytes"] for row in job.memory}.values())
    assert (finding["rank"], finding["seconds"]) == (1, 0)
    assert (rate, left_s) == approx((160, (4e9 - held) / 160e6), rel=0.05)


def test_a_leak_that_ended_the_job_costs_the_whole_run(changed):
    job = ipm.load(changed("sick/memory_growth", state="dead", allotment={"limit_bytes": 150 * 10**6}))
    assert "probably killed for its memory" in job.findings[0]["text"]
    assert job.findings[0]["seconds"] == approx(0.6, rel=0.1)


def test_a_slow_start_is_put_down_to_the_rank_that_the_others_wait_for(changed):
    finding = only_finding(recording("sick/slow_start"), "slow_start")
    assert (finding["rank"], finding["seconds"]) == (1, approx(2, abs=0.1))
    assert ipm.load(changed("sick/slow_start", allotment={"queued_before_s": 1.8})).findings == []


@pytest.mark.parametrize(
    "tables",
    [
        {"allotment": None},
        {"thread_times": None, "memory_points": None},
        {"thread_times": {"thread": 2**63, "alive_s": 0, "cpus": "<b>", "most_alive": 0}},
        {"thread_times": {"cpu_s": "inf", "serves_mpi": 1}, "memory_points": {"time_s": "nan"}},
        {"allotment": dict.fromkeys(("online_cpus", "first_core", "first_socket", "given_cpus"), "") | {"age_s": 0}},
        {
            "allotment": {"limit_millicores": 1, "limit_bytes": 1, "host_bytes": 0},
            "memory_points": {"resident_bytes": 0},
        },
    ],
)
@pytest.mark.filterwarnings("error")
def test_missing_and_senseless_values_break_no_report(changed, tmp_path, tables):
    for kind in KINDS:
        profile = read_profile(path := changed(f"sick/{kind}", state="dead", **tables))
        assert "Parallel efficiency" in summary(profile, full=True)
        write_page(profile, tmp_path / "page.html")
        assert all(0 <= row["seconds"] < 10 for row in ipm.load(path).findings)


def test_the_page_shows_who_may_run_where_and_the_memory_against_its_limit(changed, tmp_path, open_page):
    host = {
        "online_cpus": "0-7",
        "given_cpus": "0-7",
        "first_core": "0,4",
        "first_socket": "0-7",
        "limit_bytes": 5 * 10**8,
    }
    profile = changed("sick/memory_growth", allotment=host, thread_times={"cpus": "1,5"})
    write_page(read_profile(profile), tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    expect(page.locator("#verdict")).to_contain_text("Growing memory (rank 1)")
    page.get_by_role("link", name="See the evidence").click()
    expect(page.locator("svg g.growing")).to_have_count(1)
    expect(page.locator("svg .limit")).to_have_count(1)
    expect(page.get_by_text("of the job's limit, 500 MB")).to_be_visible()
    visit(page, "Cores")
    expect(page.get_by_label("CPUs 1,5").first.locator("span")).to_have_attribute("style", "left:25%;width:25%")
