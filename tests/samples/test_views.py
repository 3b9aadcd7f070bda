"""Every view of the samples, on made-up times in a real binary, so that a busy machine changes nothing."""

import json
import subprocess
from pathlib import Path

import ipm
import pytest
from mpi_jobs import compile_program
from playwright.sync_api import expect
from profile_xml import Row, Task, write_profile
from sample_trees import binaries, sampling, script_functions, tree

SOURCE = Path(__file__).parent / "programs" / "known.c"
UNEVEN_LINE = next(at for at, line in enumerate(SOURCE.read_text().split("\n"), 1) if "at: uneven" in line)


class Jobs:
    """Three ranks of known.c. Rank 1 is late."""

    def __init__(self, folder):
        self.folder, self.program = folder, compile_program(SOURCE, folder)
        listing = subprocess.check_output(["nm", "--defined-only", self.program], text=True)
        self.start = {name: int(address, 16) for address, _, name in map(str.split, listing.splitlines())}
        self.binaries = binaries(str(self.program), "/usr/lib/none/libblas.so.3")
        self.binaries[0] |= {"size": self.program.stat().st_size, "mtime_ns": self.program.stat().st_mtime_ns}

    def stack(self, function, rest="0@{0:x} 0={0:x}"):
        return f"region:0 0+{self.start['main'] + 1:x} {rest.format(self.start[function], self.start[function] + 1)}"

    def write(self, name, extra_work, heavy_s=3):
        usual = {self.stack("light"): 1, self.stack("heavy"): heavy_s, self.stack("uneven"): 1}
        waiting = {self.stack("main", "call:MPI_Barrier unknown"): 6}
        late = {stack: usual.get(stack, 0) + extra_work.get(stack, 0) for stack in usual | extra_work}
        tasks = [
            Task(rows=[Row("MPI_Barrier", waited_s)], wall=8 + heavy_s, binaries=self.binaries, extra=tree(stacks))
            for waited_s, stacks in ((6, usual | waiting), (0, late), (6, usual | waiting))
        ]
        return write_profile(self.folder / f"{name}.ipm.xml", tasks)


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    return Jobs(tmp_path_factory.mktemp("views"))


@pytest.fixture(scope="module")
def late(jobs):
    return jobs.write("late", {jobs.stack("uneven"): 6})


def late_rank_text(profile):
    (finding,) = ipm.load(profile).findings
    assert (finding["kind"], finding["rank"]) == ("late_rank", 1)
    return finding["text"]


def test_a_late_rank_is_traced_to_the_function_that_differs_and_not_to_the_longest(jobs):
    text = late_rank_text(jobs.write("long", {jobs.stack("uneven"): 6}, heavy_s=20))
    assert f"Its extra time is in uneven (known.c:{UNEVEN_LINE}): about 7.00 s against 1.00 s on the others." in text


def test_extra_time_in_a_library_is_traced_to_its_caller(jobs):
    text = late_rank_text(jobs.write("library", {jobs.stack("uneven", "0+{1:x} 1@40"): 6}))
    assert f"in uneven (known.c:{UNEVEN_LINE}), mostly math in libblas.so.3: about 7.00 s against 1.00 s" in text


def test_two_functions_are_named_if_one_is_not_enough_and_none_for_a_rank_that_sleeps(jobs):
    text = late_rank_text(jobs.write("two", {jobs.stack("uneven"): 3.1, jobs.stack("light"): 2.9}))
    assert text.index("is in uneven") < text.index("; and in light")
    assert "extra time" not in late_rank_text(jobs.write("asleep", {jobs.stack("light"): 0.01}))


def test_the_summary_sets_the_late_rank_beside_a_usual_one(late, command):
    lines = [" ".join(line.split()) for line in command("report", late).stdout.splitlines()]
    at = lines.index("per rank share rank 1 rank 0 category function")
    assert set(lines[at + 1 : at + 4]) == {
        "3.00 s 42.9% 7.00 s 1.00 s program uneven (known)",
        "3.00 s 42.9% 3.00 s 3.00 s program heavy (known)",
        "1.00 s 14.3% 1.00 s 1.00 s program light (known)",
    }
    assert f"3.00 s 42.9% 7.00 s 1.00 s program known.c:{UNEVEN_LINE} (uneven)" in lines


@pytest.mark.parametrize(
    ("extra", "terse", "sentence"),
    [
        ("", False, "Sampling was off. To see inside CALC, use `ipm run`, or set IPM_SAMPLE_HZ"),
        (sampling([9], "the system forbids it"), False, "There are no samples on rank 0: the system forbids it."),
        (sampling([9]), True, "A terse profile has no samples."),
        (sampling([9]), False, "Not sampled: 9.00 s of CPU time"),
        (tree({"region:0 0@10": 1}) + sampling([9]), False, "Not sampled: 8.00 s of CPU time"),
    ],
)
def test_the_report_says_why_samples_are_missing(tmp_path, command, extra, terse, sentence):
    profile = write_profile(tmp_path / "a.xml", [Task(rows=[Row("MPI_Barrier", 1)], wall=9, extra=extra)], terse=terse)
    assert sentence in " ".join(command("report", profile).stdout.split())


def test_folded_stacks(late, command, tmp_path):
    assert sorted(command("export", late, "--format", "folded").stdout.splitlines()) == [
        "main;MPI_Barrier;(unknown) 12000000",
        "main;heavy 9000000",
        "main;light 3000000",
        "main;uneven 9000000",
    ]
    assert command("export", late, "--format", "folded", "--table", "calls").exit_code == 2
    odd = Task(wall=1, extra=script_functions(("a;b\nc", "run.py")) + tree({"region:0 0:1": 1}))
    assert (
        command("export", write_profile(tmp_path / "a.xml", [odd]), "--format", "folded").stdout == "a:b\\nc 1000000\n"
    )
    without = command("export", write_profile(tmp_path / "b.xml", [Task(wall=1)]), "--format", "folded")
    assert (without.exit_code, "Sampling was off" in without.stderr) == (2, True)


def test_diff_and_compare_list_functions(jobs, late, command, tmp_path):
    other = jobs.write("other", {jobs.stack("uneven"): 6}, heavy_s=5)
    (change,) = json.loads(command("diff", late, other, "--format", "json").stdout)["functions"]
    assert change == {"region": "ipm_main", "old_s": 3, "new_s": 5, "function": "heavy", "module": "known"}
    assert "heavy known 3.00 s 5.00 s +2.00 s +66.7%" in " ".join(command("diff", late, other).stdout.split())
    assert "3.00 5.00 heavy (known)" in " ".join(command("compare", late, other).stdout.split())
    command("compare", late, other, "-o", tmp_path / "page.html")
    assert "<code>heavy</code>" in (tmp_path / "page.html").read_text()


def test_a_rebuilt_program_makes_no_function_seem_new(jobs, late, command, tmp_path):
    old = Task(wall=9, binaries=binaries(str(jobs.program)), extra=tree({jobs.stack("heavy"): 9}))
    changes = json.loads(command("diff", write_profile(tmp_path / "a.xml", [old]), late, "--format", "json").stdout)
    assert [(it["function"][:4], it["old_s"], it["new_s"]) for it in changes["functions"]] == [("(all", 9, 7)]


def test_the_page_has_the_same_sums_and_a_flame_graph_for_the_keyboard(late, command, open_page, tmp_path):
    command("report", late, "-o", tmp_path / "page.html")
    page = open_page(tmp_path / "page.html")
    expect(page.get_by_role("row").filter(has_text="light")).to_have_text("light 1.00 s 14.3%")
    page.get_by_role("link", name="See the evidence").click()
    view = page.locator("#drawn-functions")
    expect(view.locator(".chosen code").first).to_have_text("uneven")
    for button, name in (("By function", "uneven"), ("By line", f"known.c:{UNEVEN_LINE} (uneven)")):
        view.get_by_role("button", name=button).click()
        row = view.get_by_role("row").filter(has=page.get_by_text(name, exact=True))
        expect(row.get_by_role("cell")).to_have_text([name, "program", "3.00 s", "42.9%", "7.00 s", "1.00 s", ""])
    view.locator(".controls").get_by_role("button", name="Rank 1").click()
    for key in ("Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    focused, boxes = page.locator(":focus"), view.locator(".flame button")
    expect(focused).to_have_attribute("aria-label", "uneven: 7.00 s, 63.6%, program")
    assert focused.bounding_box()["width"] / boxes.first.bounding_box()["width"] == pytest.approx(7 / 11, abs=0.01)
    page.keyboard.press("Enter")
    expect(boxes).to_have_text(["all", "main", "uneven"])
    page.keyboard.press("Escape")
    expect(boxes).to_have_text(["all", "main", "heavy", "uneven", "light"])
    expect(view.locator('.flame [tabindex="0"]')).to_have_count(1)
