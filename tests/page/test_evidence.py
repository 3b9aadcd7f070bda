"""From a finding to what it rests on: its ranks, its source lines, and the messages."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from browser import cells, tile, visit
from click.testing import CliRunner
from ipm.analyses.excerpts import excerpt
from ipm.analyses.message_sizes import ping_pong_latency_s
from ipm.analyses.sites import Place
from ipm.cli import main
from ipm.readers import read_profile
from lxml import etree
from mpi_jobs import compile_program, profile_job
from page_samples import halo_job, transfers
from playwright.sync_api import expect
from profile_xml import Row, Task, write_profile

SOURCE = Path(__file__).with_name("edges.c")


@pytest.fixture(scope="module")
def edges(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edges")
    source = shutil.copy(SOURCE, folder)
    return profile_job(compile_program(source, folder), folder)


def test_a_late_rank_leads_to_the_waiting_and_the_mean_that_it_names(page_of, profile_of):
    page = page_of(profile_of(halo_job()))
    expect(page.locator(".finding").first).to_contain_text("computes for 8.79 s against a mean of 5.88 s")
    page.click("text=See the evidence")
    evidence, ranks = page.locator(".evidence:visible"), page.locator("#drawn-ranks")
    assert [cells(evidence, it)[:3] for it in ("8.79 s", "mean")] == [
        ["7", "8.79 s", "0 s"],
        ["mean", "5.88 s", "2.92 s"],
    ]
    assert cells(ranks, "CALC")[-2] == "5.88 s"
    expect(ranks.locator(".chosen td").first).to_have_text("7")
    expect(ranks.get_by_role("columnheader", name="All waiting").first).to_be_visible()
    expect(evidence).to_be_focused()
    evidence.get_by_role("link", name="Back to the findings").press("Enter")
    expect(page.get_by_role("link", name="See the evidence").first).to_be_focused()
    visit(page, "Ranks")
    expect(evidence).to_have_count(0)


def test_waiting_that_only_the_account_sees_is_named_where_the_views_differ(page_of):
    page = page_of(read_profile(Path(__file__).parents[1] / "corpus/recorded/late-and-messages/sick.ipm.xml.gz"))
    expect(page.locator("#further-waiting")).to_contain_text("more waiting, by comparing the ranks")
    page.locator(".finding", has_text="Late rank").get_by_role("link").click()
    expect(page.locator(".evidence:visible").get_by_role("columnheader", name="Of which hidden")).to_be_visible()


def late_for_its_barrier(real):
    """With the program and the site of a real job, and times that no load on this machine changes."""
    task = etree.parse(real).find("task")
    (site,) = task.xpath("sites/site[@id = ../../hash/hent[@call = 'MPI_Barrier']/@callsite]/@frames")
    binaries = [dict(binary.attrib) for binary in task.find("binaries")]
    tasks = [Task(rows=[Row("MPI_Barrier", wait_s, site=site)], wall=9.0, binaries=binaries) for wait_s in (5.0, 1e-6)]
    return write_profile(real.with_name("late.xml"), tasks)


def test_a_finding_shows_its_source_unless_that_is_not_wanted(edges, page_of, tmp_path):
    page, lines = page_of(read_profile(late := late_for_its_barrier(edges))), SOURCE.read_text().splitlines()
    at = next(at for at, line in enumerate(lines) if "the others wait here" in line)
    assert page.locator(".source div code").all_text_contents() == lines[at - 2 : at + 3]
    expect(page.locator(".source .at span")).to_have_text(str(at + 1))
    words = ["report", str(late), "--no-source", "-o", str(tmp_path / "bare.html")]
    assert CliRunner().invoke(main, words).exit_code == 0
    assert "others wait here" not in (tmp_path / "bare.html").read_text()


def test_only_source_code_is_quoted_and_an_edited_file_says_so(profile_of, tmp_path):
    profile = profile_of([Task(wall=1.0)])
    for name in ("id_rsa", "solve.py"):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf\tone\r\n\t\ttwo \xff\r\n")
    os.mkfifo(tmp_path / "pipe.py")
    found = [
        excerpt(profile, Place(None, str(tmp_path / name), line, "", 0))
        for name, line in (("solve.py", 1), ("solve.py", 9), ("id_rsa", 1), ("pipe.py", 1))
    ]
    assert found == [({1: "one", 2: "    two \ufffd", 3: ""}, True), None, None, None]


def test_calls_to_no_rank_are_left_out_of_sizes(edges, page_of):
    page = page_of(read_profile(edges))
    assert cells(visit(page, "Calls"), "MPI_Send")[:4] == ["MPI_Send", "20", "10.0 kB", "1.00 kB"]
    messages = visit(page, "Messages")
    expect(messages).to_contain_text("Left out: 20 calls to MPI_PROC_NULL")
    expect(messages.locator("svg").first.locator("title")).to_have_text(
        ["512 B to under 1 KiB MPI_Recv: 10 MPI_Send: 10"]
    )
    expect(tile(messages, "Ping-pong latency")).to_have_text("\N{EN DASH}")


@pytest.mark.parametrize(
    ("option", "cause"), [("--strip-all", "it is stripped"), ("--strip-debug", "no debug information")]
)
def test_a_program_without_lines_gets_the_cause_and_the_cure(option, cause, page_of, tmp_path):
    program = compile_program(SOURCE, tmp_path)
    subprocess.run(["strip", option, program], check=True)
    page = page_of(read_profile(late_for_its_barrier(profile_job(program, tmp_path))))
    for place in (page.locator(".lack"), visit(page, "Calls")):
        expect(place).to_contain_text(f"{cause}. Compile it with -g")


def exchanging(send_s, receive_s, wall=None):
    """Two ranks that send each other messages, with each rank's quickest small send and receive."""
    calls = [{"MPI_Send": send_s, "MPI_Recv": own_s} for own_s in receive_s]
    rows = [
        [row for call, it in own.items() for row in transfers(1 - rank, it, 1e9, call=call)]
        for rank, own in enumerate(calls)
    ]
    return [Task(rows=own, wall=wall) for own in rows]


@pytest.mark.parametrize(
    ("tasks", "latency_s"),
    [
        pytest.param(exchanging(0.2e-6, [8.2e-6] * 2), 4.2e-6, id="ping-pong"),
        pytest.param(exchanging(72e-9, [72e-9] * 2), None, id="the messages are there early"),
        pytest.param(exchanging(72e-9, [72e-9, 50e-6]), None, id="one rank is late"),
        pytest.param(exchanging(0.2e-6, [1e-3] * 2, wall=100), None, id="they compute in turns"),
    ],
)
def test_latency_is_a_ping_pongs_or_unknown(tasks, latency_s, profile_of):
    assert ping_pong_latency_s(profile_of(tasks)) == (latency_s and pytest.approx(latency_s, rel=0.01))
