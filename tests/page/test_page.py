"""The job page, in a real browser."""

import dataclasses
import re

import numpy as np
import pytest
from browser import cells, printing, tile, visit
from ipm.base.errors import InputError
from ipm.model.machine import Machine
from ipm.model.profile import NO_REGION, Traffic
from ipm.readers import read_profile
from ipm.views.html import job_data, write_page
from ipm2_logs import LOGS
from mpi_jobs import LIBRARY, ROOT, compile_program, profile_job
from page_samples import crowded_job, deadlock, halo_job
from playwright.sync_api import expect
from profile_xml import Row, Task

VIEWS = [
    *("Overview", "Regions", "Timeline", "Run"),
    *("Functions", "Cores", "Flops"),
    *("Ranks", "Communicators"),
    *("Calls", "Messages", "Traffic"),
    "Files",
    "Memory",
]


def printed(page):
    """The text of every view."""
    with printing(page):
        text = page.inner_text("main")
    assert not re.search(r"\b(NaN|nan|undefined|null|None|Infinity|false)\b(?!:)|\[object|∞", text)
    assert not re.search(r"NaN|Infinity", page.inner_html("main"))
    return text


def test_the_first_screen_gives_the_verdict(page_of, profile_of):
    page = page_of(profile_of(halo_job()))
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"rank 7.*2\.\d\d s"))
    expect(page.locator(".trust")).to_contain_text("Complete profile · all 36 ranks")
    for part in ("#account", ".parts", ".finding"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    page.click("text=See the evidence")
    expect(page.locator("#view-ranks")).to_be_visible()
    expect(page.locator("#region option:checked")).to_have_text("step")


def test_every_view_shows_the_known_numbers(page_of, profile_of):
    page = page_of(profile_of(halo_job()), peak_gflops=4, machine=Machine("node00", 3e-7, 9000, 1, 4))
    assert cells(visit(page, "Regions"), "output")[:4] == ["output", "36", "1", "500 ms"]
    assert cells(visit(page, "Ranks"), "LBST1.00 ms")[1] == "1.00 ms rank 7"
    assert cells(visit(page, "Calls"), "MPI_Sendrecv")[1:3] == ["129,600", "10.1 GB"]
    messages = visit(page, "Messages")
    expect(tile(messages, "Ping-pong latency")).to_have_text(["\N{EN DASH}"] * 2)
    expect(tile(messages, "Fitted bandwidth")).to_have_text(["8.00 GB/s", "1.00 GB/s"])
    expect(messages).to_contain_text("9.00 GB/s")
    expect(visit(page, "Traffic")).to_contain_text(re.compile(r"2-D grid, 6 . 6.*Between: 2\.52 GB \(25\.0%\)"))
    assert cells(visit(page, "Files"), "out.dat")[4::6] == ["50.0 MB", "200"]
    assert cells(visit(page, "Flops"), "step")[3:5] == ["1.00", "25.0%"]
    expect(tile(visit(page, "Memory"), "Most (rank 3)")).to_have_text("2.15 GB")
    expect(visit(page, "Timeline").locator("svg")).to_have_count(2)
    expect(visit(page, "Run")).to_contain_text("/apps/solver")


def test_a_family_of_files_opens_to_its_members(page_of, profile_of):
    rows = [Row("write", 0.1 * step, 4, 1000, file=f"/run/dump.{step}.txt") for step in range(1, 13)]
    files = visit(page_of(profile_of([Task(rows=rows)])), "Files")
    assert cells(files, "/run/dump.*.txt")[1:7] == ["12", "only rank 0", "0 B", "48.0 kB", "1.00 kB", "7.80 s"]
    expect(files.get_by_text("/run/dump.12.txt")).to_be_hidden()
    files.get_by_text("The 10 of its 12 files that took longest").click()
    assert files.locator(".members code").all_inner_texts() == [f"/run/dump.{step}.txt" for step in range(12, 2, -1)]


def test_every_control_of_every_view_works(page_of, profile_of):
    page = page_of(profile_of(halo_job()))
    assert page.locator("#tabs a").all_text_contents() == VIEWS
    assert page.locator("#groups a").all_inner_texts() == ["Summary", "Compute", "Waiting", "Calls", "Files", "Memory"]
    for name in VIEWS:
        view = visit(page, name)
        view.locator("button").evaluate_all("buttons => buttons.forEach((button) => button.click())")
        for choice in view.locator("select").all():
            choice.select_option(index=1)
        expect(view.locator(".card").first).to_be_visible()
    assert all(f"\n{name}\n" in printed(page) for name in VIEWS[1:])


def test_the_region_filters_the_views_and_stays_in_the_address(page_of, profile_of):
    page = page_of(profile_of(halo_job()))
    calls = visit(page, "Calls")
    page.select_option("#region", label="output")
    expect(calls.locator(".card").first.locator("td.name")).to_have_text(["write"])
    expect(visit(page, "Traffic")).to_contain_text("No rank sent")
    expect(visit(page, "Files")).to_contain_text("/scratch/out.dat")
    page.select_option("#region", label="step/halo")
    page.reload()
    expect(page.locator(".view.current")).to_contain_text("No file I/O")


def test_tables_sort_by_keyboard(page_of, profile_of):
    page = page_of(profile_of(halo_job()))
    page.locator("#groups a", has_text="Calls").press("Enter")
    calls = page.locator("#view-calls .card").first
    for expected in (["MPI_Sendrecv", "MPI_Barrier", "write"], ["write", "MPI_Barrier", "MPI_Sendrecv"]):
        calls.get_by_role("button", name="Count").press("Enter")
        expect(calls.locator("td.name")).to_have_text(expected)


def test_the_map_zooms_and_reads_out(page_of, profile_of):
    view = visit(page_of(profile_of(halo_job())), "Traffic")
    canvas, readout = view.locator("canvas"), view.locator(".readout")
    canvas.hover(position={"x": 58 + 1.5 * 512 / 36, "y": 42 + 0.5 * 512 / 36})
    expect(readout).to_have_text("From rank 0 to rank 1: 69.9 MB in 900 messages")
    canvas.press("+")
    expect(readout).to_contain_text(re.compile("From ranks 9.26 to ranks 9.26"))
    for key in ("ArrowRight", "ArrowRight"):
        canvas.press(key)
    expect(readout).to_have_text("From rank 9 to rank 10: 69.9 MB in 900 messages")
    for key in ("ArrowUp", "+"):
        canvas.press(key)
    expect(readout).to_have_text("From rank 8 to rank 10: nothing")
    view.get_by_role("button", name="By node").click()
    canvas.hover(position={"x": 300, "y": 60})
    expect(readout).to_contain_text("From node00 to node01: 419 MB")


def test_a_partial_profile_says_who_waits_for_whom(page_of, profile_of):
    page = page_of(profile_of(deadlock(), ranks=3, partial=True))
    expect(page.locator("#verdict")).to_contain_text("Deadlock of ranks 0-1")
    expect(page.locator(".finding").first).to_contain_text("Rank 0 waits in MPI_Recv for rank 1")
    expect(page.locator(".trust")).to_contain_text("Partial profile · 2 of 3 ranks")
    assert cells(page.locator("#ending"), "MPI_Recv")[:6] == ["0", "node00", "dead", "MPI_Recv", "1", "12.5 s"]
    assert "Rank 2 of 3: missing" in printed(page)


def test_a_deadlock_is_the_one_finding_and_leads_to_its_call(page_of, profile_of):
    page = page_of(profile_of(deadlock(), partial=True))
    expect(page.locator(".finding h3")).to_have_text(["Deadlock"])
    page.click("text=See the evidence")
    assert cells(page.locator("#view-calls"), "MPI_Recv")[:2] == ["MPI_Recv", "2"]
    expect(page.locator("#view-calls .chosen td.name")).to_have_text(["MPI_Recv"])


def test_a_printed_page_states_its_region(page_of, profile_of):
    page = page_of(profile_of(halo_job()))
    visit(page, "Calls")
    page.select_option("#region", label="step/halo")
    expect(page.locator("#view-calls")).to_contain_text("Only in the region step/halo.")
    text = printed(page)
    assert "only the region step/halo" in text.partition("\n")[0] and text.count("Only in the region step/halo.") == 9


def test_a_term_explains_itself_to_the_pointer_and_the_keyboard(page_of, profile_of):
    page = page_of(profile_of(halo_job()))
    page.locator(".parts .term", has_text="LBST").hover()
    expect(page.locator("#tooltip")).to_contain_text("time in barriers")
    (heading := visit(page, "Calls").get_by_role("button", name="Most").first).focus()
    expect(page.locator("#tooltip")).to_contain_text("greatest value")
    expect(heading).to_have_accessible_description(re.compile("greatest value"))
    page.keyboard.press("Escape")
    expect(page.locator("#tooltip")).to_be_hidden()


@pytest.mark.parametrize(
    ("tasks", "job", "expected"),
    [
        ([Task(wall=2.0)], {}, "No problem found. Useful work takes 100%"),
        ([Task(wall=0.0)], {}, "No MPI or I/O call"),
        (halo_job(side=2), {"terse": True}, "A terse profile has no message sizes"),
        ([Task(rows=[Row("MPI_Barrier", 1)])], {"terse": True}, "No rank sent a message to a single peer"),
        ([Task(wall=2.0, extra='<lost what="site" count="12"/>')], {}, "12 calls lost the call site"),
    ],
    ids=["one rank", "no time", "terse", "terse without traffic", "lost detail"],
)
def test_sparse_profiles_explain_themselves(page_of, profile_of, tasks, job, expected):
    assert expected in printed(page_of(profile_of(tasks, **job)))


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.name)
def test_logs_of_ipm_2_open(page_of, log, tmp_path):
    assert "Logs of IPM 2 and earlier have no timeline" in printed(page_of(read_profile(log.write(tmp_path))))


def test_labels_and_paths_stay_text(page_of, profile_of):
    label = "</script><!--<img src=x onerror=alert(1)>\"'&amp; {{ 7*7 }} é"
    rows = [Row("write", 5.0, 10, 8, region=(label,), file=label), Row("MPI_Barrier", 0.001, region=(label,))]
    idle = Task({(label,): 6.0}, [Row("MPI_Barrier", 5.0, region=(label,))], host="__proto__")
    tasks = [Task({(label,): 6.0}, rows, host=label, flops={(label,): 5}), idle]
    page = page_of(profile_of(tasks, arguments=label, user=label, job_id=label))
    printed(page)
    for name in ("Overview", "Regions", "Ranks", "Files", "Flops", "Memory", "Run"):
        expect(page.locator(f"#view-{name.lower()}")).to_contain_text(label)
    assert page.locator("img").count() == 0


def test_a_crowded_page_says_what_it_left_out(page_of, profile_of):
    page = page_of(profile_of(crowded_job(regions=1000, sites=1500, files=1200, ranks=1)))
    text = printed(page)
    for expected in ("40 of 1,002 regions", "250 longest regions", "500 of 1,500 sites", "500 of 1,200 paths"):
        assert expected in text
    visit(page, "Regions").get_by_role("button", name="Show all").click()
    expect(page.locator("#view-regions tbody tr")).to_have_count(1002)


def test_a_page_that_is_too_large_is_cut_down(page_of, profile_of, monkeypatch):
    monkeypatch.setattr(job_data, "MOST_BYTES", 20_000)
    text = printed(page_of(profile_of(crowded_job(regions=100, sites=1, files=600, ranks=1))))
    assert int(re.search(r"top (\d+) of 600 paths", text)[1]) < 500


def test_many_ranks_keep_their_map_and_their_outlier(page_of, profile_of):
    ranks = 1100
    profile = profile_of(
        [Task(rows=[Row("MPI_Barrier", 0.0 if rank == 7 else 5.0)], wall=9.0) for rank in range(ranks)]
    )
    source, dest = np.divmod(np.arange(ranks * ranks), ranks)
    count, size = np.random.default_rng(1).integers(1, 10**6, (2, len(source)))
    dense = Traffic(np.full(len(source), NO_REGION), source, dest, count, 10**6 + size)
    page = page_of(dataclasses.replace(profile, sent=dense))
    expect(visit(page, "Traffic")).to_contain_text(re.compile("joins 4 ranks per side.*all-to-all"))
    expect(visit(page, "Ranks").locator("svg title", has_text="Rank 7 on")).to_contain_text("CALC 9.00 s")


def test_the_profile_is_never_overwritten(profile_of):
    profile = profile_of([Task(wall=1.0)])
    with pytest.raises(InputError, match="it is the input"):
        write_page(profile, profile.path)


def test_a_real_job_shows_its_traffic_and_source_line(page_of, tmp_path):
    source = ROOT / "examples" / "ring" / "ring.c"
    line = next(at for at, text in enumerate(source.read_text().splitlines(), 1) if "MPI_Sendrecv_replace" in text)
    page = page_of(read_profile(profile_job(compile_program(source, tmp_path, flags=[LIBRARY]), tmp_path)))
    assert cells(visit(page, "Calls"), f"ring.c:{line} ")[1:4] == ["MPI_Sendrecv_replace", "4", "8 B"]
    expect(tile(visit(page, "Traffic"), "Sent")).to_have_text("32 B")
    assert "Over time, by rank" in printed(page)
