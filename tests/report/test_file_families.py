"""Families of files: which paths belong together, and their table."""

import random
import re
import string
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipm.analyses.file_families import families_of
from profile_xml import Row, Task, write_profile


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("", ""),
        ("/r2/processor0/0/U /r2/processor1/0.0005/U /r2/processor10/1e-05/U", "/r2/processor*/*/U"),
        ("/p0/0.0005/U /p0/0.001/U /p0/-1.5E+02/U /p0/0.001/p", "/p0/*/U /p0/0.001/p"),
        ("dump.9.txt dump.0010.txt dump.0.5.txt", "dump.*.txt"),
        ("dump.100.0 dump.100.1", "dump.100.*"),
        ("dump.100.0 dump.200.1", "dump.*"),
        ("t0.25.vtk t0.5.vtk", "t*.vtk"),
        ("s1_r7.h5 s2_r7.h5 s1_r7.h4", "s*_r7.h5 s1_r7.h4"),
        ("out.h5.0 out.h5.1 out.h4.0", "out.h5.* out.h4.0"),
        ("out.p0 out.p1 case0.f00001 case0.f00002", "out.p* case0.f*"),
        ("a0000001 a0000002 b0000001", "a* b0000001"),
        ("U p U_0 out out1", "U p U_0 out out1"),
        ("f_energy f_stress f_forces f_Volume f_CHARGE f_dipole", None),
        ("x_RunA1b x_RunB1b x_RunC1b x_RunD1b x_RunE1b", None),
    ],
)
def test_known_families(paths, expected):
    assert families_of(paths.split()).names == (paths if expected is None else expected).split()


def test_random_names_are_one_family():
    draw = random.Random(1)

    def letters(alphabet, count):
        return "".join(draw.choices(alphabet + string.digits, k=count))

    makers = {
        "/tmp/part*": lambda: f"/tmp/part{draw.randrange(4)}.{letters(string.ascii_letters, 6)}",
        "/tmp/sort*.dat": lambda: f"/tmp/sort{letters(string.ascii_letters, 6)}.dat",
        "/tmp/tmp*/a.pickle": lambda: f"/tmp/tmp{letters(string.ascii_lowercase + '_', 8)}/a.pickle",
        "/cache/*.bin": lambda: f"/cache/{letters('abcdef', 32)}.bin",
        "/jobs/id-*": lambda: f"/jobs/id-{uuid.UUID(int=draw.getrandbits(128))}",
    }
    for count in (8, 500):
        assert families_of([make() for make in makers.values() for _ in range(count)]).names == list(makers)


NUMBERS = st.one_of(
    st.integers(0, 10**6).map(str), st.integers(0, 99).map("{:05}".format), st.floats(0, 1e9).map("{:g}".format)
)
TEMPLATES = ["/r7/processor{}/{}/U", "/r7/processor{}/{}/p", "dump.{}_{}.h5", "dump.{}_{}.h4", "/{}/x-{}", "log"]


@given(st.lists(st.tuples(st.sampled_from(TEMPLATES), NUMBERS, NUMBERS), max_size=40))
def test_the_paths_of_one_template_are_one_family(drawn):
    template_of = {template.format(*numbers): template for template, *numbers in drawn}
    found = families_of(list(template_of))
    pairs = set(zip(template_of.values(), found.of_file.tolist(), strict=True))
    assert len(pairs) == len(set(template_of.values())) == len(found.names)
    for template, family in pairs:
        assert re.fullmatch(re.escape(template).replace(r"\{\}", r"[-+e.*\d]+"), found.names[family])


@given(st.lists(st.text("01.e-/aB_h5\n", max_size=9), unique=True, max_size=30))
def test_a_name_fits_its_files_in_any_order(paths):
    found, backwards = families_of(paths), families_of(paths[::-1])
    names = [found.names[family] for family in found.of_file]
    assert names == [backwards.names[family] for family in backwards.of_file[::-1]]
    for path, name, family in zip(paths, names, found.of_file, strict=True):
        assert re.fullmatch(re.escape(name).replace(r"\*", "[^/]+"), path)
        assert (name == path) == ((found.of_file == family).sum() == 1)


def dumping_job():
    def rows(rank):
        for step in range(6):
            path = f"/run/processor{rank}/{step / 2000:g}/U"
            yield Row("write", 0.1 + step / 100, 9, 100, file=path)
            yield Row("write", 0.1, 1, 99_100, file=path)
            yield Row("open", 0.025, file=path)
        yield Row("read", 0.001, 1, 50, file="/run/controls")
        yield Row("read", 0.001, 2, 0, file="/run/controls")

    return [Task(rows=list(rows(rank))) for rank in range(2)]


@pytest.mark.parametrize(("terse", "usual"), [(False, [100, 50]), (True, [10_000, 50 / 3])])
def test_the_table_sums_each_family(tables_of, terse, usual):
    tables = tables_of(dumping_job(), terse=terse)
    names = ("family", "files", "ranks", "bytes_read", "bytes_written", "seconds", "mb_per_s")
    assert [[row[name] for name in names] for row in tables.file_families] == [
        ["/run/processor*/*/U", 12, 2, 0, 1_200_000, pytest.approx(3), pytest.approx(0.4)],
        ["/run/controls", 1, 2, 100, 0, pytest.approx(0.004), pytest.approx(0.025)],
    ]
    assert [row["usual_bytes"] for row in tables.file_families] == pytest.approx(usual)
    assert len(tables.files) == 14


def test_the_terminal_lists_members_only_in_full(command, tmp_path):
    path = write_profile(tmp_path / "job.ipm.xml", dumping_job())
    brief, full = (command("report", path, *flags).stdout.split("\n\n")[-1] for flags in ([], ["--full"]))
    assert [line.split()[-1] for line in brief.splitlines()] == ["path", "/run/processor*/*/U", "/run/controls"]
    assert len(re.findall(r"/processor\d/", full)) == 10
    assert "/0/U" not in full
    assert "2 more files" in full
