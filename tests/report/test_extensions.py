"""A profile states its own parts, calls and tables, and they reach every view with no code written for them."""

import csv
import io
import json

import ipm
import pytest
from browser import visit
from ipm import tables
from ipm.model.calls import Kind, Trait
from ipm.readers import read_profile
from playwright.sync_api import expect

COLUMNS = "region:region launches:count bias:integer ratio:real waited_s:seconds note:text shape:polygon"
ROW = 'launches="3" bias="-1" ratio="0.5" waited_s="0.25" note="=x &amp; y" shape="?"'


def task(rank, halo_id, gpu_s):
    """Ten seconds, of which two in `swap` and one in a call that the table of calls does not list."""
    times = f'wtime="10" calc_s="{8 - gpu_s}" mpi_s="2" io_s="0" lbst_s="0" gpu_s="{gpu_s}"'
    return f"""
    <task mpi_rank="{rank}" mpi_size="2"><perf {times}/>
     <regions><region label="step" id="5" {times}>
      <regions><region label="halo" id="{halo_id}" {times}/></regions>
     </region></regions>
     <hash>
      <hent call="launch" region="{halo_id}" count="3">{gpu_s} 0.1 1</hent>
      <hent call="swap" region="{halo_id}" count="1" orank="{1 - rank}">2 2 2</hent>
      <hent call="shmem_put" region="{halo_id}" count="1">1 1 1</hent>
     </hash>
     <timeline step_s="5"><mpi>2000000</mpi><gpu>0 {gpu_s}000000</gpu></timeline>
     <table name="toy_events" columns="{COLUMNS}"><row region="{halo_id}" {ROW}/></table>
     <table name="unused" columns="n:count"/>
    </task>"""


def job(gpu_s=3):
    return f"""<ipm_job_profile format="1">
    <parts>
     <part name="calc">the rest</part><part name="mpi">a</part><part name="io">b</part><part name="lbst">c</part>
     <part name="gpu">waiting for the device</part>
    </parts>
    <calltable>
     <section module="TOY"><entry name="launch" kind="kernel" part="gpu" traits="glows"/></section>
     <section module="MPI"><entry name="swap" kind="receive" part="mpi" traits="glows blocks"/></section>
    </calltable>
    {task(1, 7, gpu_s)}{task(0, 8, gpu_s)}</ipm_job_profile>"""


@pytest.fixture
def write(tmp_path):
    def write(xml, name="job.xml"):
        (tmp_path / name).write_text(xml)
        return tmp_path / name

    return write


def test_calls_mean_what_the_profile_states(write):
    path = write(job())
    assert [(call.name, call.family, call.kind, call.part, call.traits) for call in read_profile(path).calls] == [
        ("launch", "TOY", Kind.OTHER, "gpu", set()),
        ("swap", "MPI", Kind.RECEIVE, "mpi", {Trait.BLOCKS}),
        ("shmem_put", "", Kind.OTHER, "calc", set()),
    ]
    assert [finding["kind"] for finding in ipm.load(path).findings] == ["late_sender"]


def test_a_stated_meaning_beats_the_name(write):
    (call, *_) = read_profile(write(job().replace("launch", "MPI_Barrier"))).calls
    assert (call.kind, call.part, call.traits) == (Kind.OTHER, "gpu", set())


def test_a_fifth_part_is_in_the_tables_and_the_terminal(write, command):
    path = write(job())
    loaded = ipm.load(path)
    assert list(loaded.breakdown[0].items())[3:9] == [
        *{"wall_s": 10, "calc_s": 5, "mpi_s": 2, "io_s": 0, "lbst_s": 0, "gpu_s": 3}.items()
    ]
    assert loaded.efficiency[0]["communication"] == 0.8
    lines = [line.split() for line in command("report", path).stdout.splitlines()]
    assert ["GPU", "3.00", "s", "30.0%"] in [line[:4] for line in lines]
    assert ["Region", "ranks", "time", "CALC", "MPI", "IO", "LBST", "GPU", "waiting", "balance"] in lines


def test_a_fifth_part_is_on_the_job_page_in_a_colour_of_its_own(write, command, open_page, tmp_path):
    command("report", write(job()), "-o", tmp_path / "job.html")
    page = open_page(tmp_path / "job.html")
    expect(page.locator(".parts dt")).to_have_text(["CALC", "IO", "GPU", "MPI", "of which waiting", "LBST"])
    expect(page.locator(".parts")).to_contain_text("GPU 30.0% 3.00 s waiting for the device")
    colours = page.locator(".parts i").evaluate_all("all => all.map((it) => getComputedStyle(it).fill)")
    assert len(set(colours)) == 6
    bar, piece = page.locator(".bar:has(+ .parts)"), page.get_by_title("GPU 30.0%", exact=True).first
    expect(piece).to_have_css("background-color", colours[2])
    assert piece.bounding_box()["width"] / bar.bounding_box()["width"] == pytest.approx(0.3, abs=0.005)

    visit(page, "Ranks")
    expect(page.locator("#view-ranks .bar").first).to_have_attribute(
        "title", "CALC 5.00 s, GPU 3.00 s, MPI 2.00 s, MPI waiting 2.00 s"
    )
    expect(page.locator("#view-ranks")).to_contain_text("GPU3.00 s rank 0")
    visit(page, "Calls")
    expect(page.locator("#view-calls tr", has_text="launch").locator("span")).to_have_css(
        "background-color", colours[2]
    )
    visit(page, "Timeline")
    last_bin = page.locator("#view-timeline svg").first.locator("g").last
    expect(last_bin).to_contain_text("GPU 60.0%")
    expect(last_bin.locator("rect").last).to_have_css("fill", colours[2])


def test_runs_with_different_parts_compare(write, command, open_page, tmp_path):
    old = write(
        job(0).replace('<part name="gpu">waiting for the device</part>', "").replace('"gpu"', '"calc"'), "a.xml"
    )
    new = write(job())
    rows = json.loads(command("compare", old, new, "--format", "json").stdout)
    assert [(row["gpu_s"], row["total_s"]) for row in rows[:2]] == [(0, 10), (3, 10)]
    changed = json.loads(command("diff", old, new, "--format", "json").stdout)["regions"][0]["parts"]
    assert changed == {"calc_s": -3, "mpi_s": 0, "io_s": 0, "lbst_s": 0, "gpu_s": 3}
    assert all("GPU" in command(name, old, new).stdout for name in ("compare", "diff"))
    command("compare", old, new, "-o", tmp_path / "page.html")
    region = open_page(tmp_path / "page.html").locator(".region").first
    column = region.locator(".numbers thead tr").last.locator("th").all_inner_texts().index("GPU") + 1
    assert [float(text) for text in region.locator(f".numbers td:nth-child({column})").all_inner_texts()] == [0, 3]
    expect(region.locator(".bar").last).to_have_attribute("title", "CALC 50.0%, GPU 30.0%, MPI 20.0%")


def test_the_workload_store_counts_a_fifth_part_in_calc(write, command, tmp_path):
    command("workload", "add", tmp_path / "store", write(job()), "-j", 1)
    query = "SELECT 3600 * core_hours AS whole, 3600 * calc_hours AS calc FROM jobs"
    found = json.loads(command("workload", "sql", tmp_path / "store", query, "--format", "json").stdout)
    assert found == [pytest.approx({"whole": 20, "calc": 16})]


def test_a_modules_table_is_exported(write, command):
    path = write(job())
    values = {"launches": 3, "bias": -1, "ratio": 0.5, "waited_s": 0.25, "note": "=x & y"}
    expected = [{"rank": rank, "region": "halo", **values, "region_path": "step/halo"} for rank in (0, 1)]
    loaded = ipm.load(path)
    assert [list(row.items()) for row in loaded.toy_events] == [list(row.items()) for row in expected]
    assert loaded.unused == [] and "toy_events" in dir(loaded)
    assert json.loads(command("export", path, "--table", " Toy_Events").stdout) == expected
    text = command("export", path, "--table", "toy_events", "--format", "csv").stdout
    assert [row["note"] for row in csv.DictReader(io.StringIO(text))] == ["'=x & y"] * 2
    refused = command("export", path, "--table", "toy")
    assert (refused.exit_code, "traffic, toy_events, unused" in refused.stderr) == (2, True)


def test_a_value_that_a_row_leaves_out_is_unknown(write):
    known, unknown = ipm.load(write(job().replace(f'<row region="7" {ROW}/>', "<row/>"))).toy_events
    assert None not in known.values()
    assert unknown == dict.fromkeys(known) | {"rank": 1}


def test_a_file_is_a_table_and_may_build_on_a_modules(write, tmp_path, monkeypatch):
    write(
        "from ipm.tables.records import module_table\n"
        "def export(profile, peak_gflops):\n"
        "    return {'doubled': 2 * module_table(profile, 'toy_events')['launches']}\n",
        "toy_events.py",
    )
    monkeypatch.setattr(tables, "__path__", [*tables.__path__, str(tmp_path)])
    assert ipm.load(write(job())).toy_events == [{"doubled": 6}] * 2


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ('launches="3"', 'launches="-3"', "of rank 1, launches is"),
        ('launches="3"', 'launches="1.5"', "of rank 1, launches is"),
        ('bias="-1"', f'bias="{2**63}"', "of rank 1, bias is"),
        ('ratio="0.5"', 'ratio="half"', "'half', which does not fit its type, real"),
        ('waited_s="0.25"', 'waited_s="-1"', "of rank 1, waited_s is"),
        ('<row region="7"', '<row region="8"', "of rank 1, region is"),
        ("bias:integer", "bias:real", "other columns on rank 0"),
        ("bias:integer", "bias", "bad list of columns"),
        ("bias:integer", "rank:integer", "bad list of columns"),
        ('<table name="unused"', "<table", "lacks its name"),
        ('<part name="gpu">', '<part name="wall">', "'wall' cannot be the name of a <part>"),
        ('<part name="gpu">', '<part name="a b">', "'a b' cannot be the name of a <part>"),
        ('part="gpu"', 'part="fpga"', "launch counts in the part 'fpga'"),
        ('gpu_s="3"', 'gpu_s="-3"', "negative"),
    ],
)
def test_damage_gets_one_clear_message(write, command, good, bad, cause):
    result = command("report", write(job().replace(good, bad, 1)))
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert "the profile is damaged" in result.stderr and cause in result.stderr
