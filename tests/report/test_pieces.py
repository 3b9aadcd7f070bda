"""A large file is parsed in pieces. Where it is cut makes no difference."""

import locale
import os
import subprocess

import ipm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.readers import read_profile
from ipm.readers.xml import source, stream, to_columns
from ipm.tables import TABLE_NAMES
from profile_xml import Row, Task, profile_xml


def rows_of(rank):
    halo = [Row("MPI_Send", 0.5, 10, 8 << rank, (rank + 1) % 6, "a", site="0+10"), Row("MPI_Barrier", rank / 4)]
    return [*halo, Row("write", 1, file=f"/f{rank % 2}"), Row("MPI_Recv", 0.25, 10, 8, (rank - 1) % 6, "b")]


JOB = profile_xml([Task(dict.fromkeys("ab" if rank % 2 else "ba", 2), rows_of(rank)) for rank in range(6)])
OLD = JOB.replace(b' format="1"', b"").replace(b"calc_s", b"c")
SAVED = {
    "plain": (JOB, JOB),
    "comments": (JOB, JOB.replace(b"</hent>", b"</hent><!-- </task> -->") + b"<!-- </task> -->\n" * 40),
    "raw text": (JOB, JOB.replace(b"<hash", b"<later><![CDATA[</task>]]><task></task></later><hash")),
    "UTF-16": (JOB, JOB.decode().encode("utf-16")),
    "unescaped": (OLD.replace(b">/apps/solver<", b">a &lt;b&amp; c<"), OLD.replace(b">/apps/solver<", b">a <b& c<")),
}


def all_tables(path):
    tables = ipm.load(path)
    return {name: sorted(map(repr, tables.table(name))) for name in TABLE_NAMES}


def cut_every(patch, piece_bytes):
    patch.setattr(stream, "PIECE_BYTES", piece_bytes)
    patch.setattr(source, "CHUNK_BYTES", 300)
    patch.setattr(source, "_lacks_its_end", lambda *_: False)
    patch.setattr(to_columns, "BATCH", 2)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.sampled_from(list(SAVED)), st.integers(100, 9000))
def test_any_size_of_piece_gives_the_same_tables(tmp_path_factory, case, piece_bytes):
    path = tmp_path_factory.getbasetemp() / "pieces.xml"
    clean, saved = SAVED[case]
    path.write_bytes(clean)
    expected = all_tables(path)
    path.write_bytes(saved)
    with pytest.MonkeyPatch.context() as patch:
        cut_every(patch, piece_bytes)
        assert all_tables(path) == expected


@pytest.mark.parametrize("piece_bytes", [100, 2000, 1 << 20])
@pytest.mark.parametrize(("good", "bad"), [(b"</hent>", b"</hen>"), (b' count="10" tid', b' count="x" tid')])
def test_a_fault_names_its_line_in_the_whole_file(tmp_path, monkeypatch, piece_bytes, good, bad):
    before, _, after = JOB.rpartition(good)
    (tmp_path / "p.xml").write_bytes(before + bad + after)
    cut_every(monkeypatch, piece_bytes)
    with pytest.raises(ipm.InputError, match=rf"on line {len(before.splitlines())}$"):
        read_profile(tmp_path / "p.xml")


@pytest.mark.parametrize("name", ["windows-1252", "ISO-8859-15", "latin1", "utf8", "Shift_JIS"])
def test_any_declared_encoding_is_read(tmp_path, monkeypatch, name):
    (tmp_path / "p.xml").write_bytes(JOB.decode().replace("UTF-8", name).replace(">/apps/solver<", ">§°<").encode(name))
    cut_every(monkeypatch, 1000)
    assert read_profile(tmp_path / "p.xml").job.command == "§°"


def test_a_second_job_after_a_cut_is_refused(tmp_path, monkeypatch):
    (tmp_path / "p.xml").write_bytes(JOB + JOB[JOB.index(b"<task ") :])
    cut_every(monkeypatch, 100)
    with pytest.raises(ipm.InputError, match="damaged"):
        read_profile(tmp_path / "p.xml")


def test_a_decimal_comma_in_the_callers_locale_changes_nothing(tmp_path, monkeypatch):
    (tmp_path / "p.xml").write_bytes(JOB)
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    monkeypatch.setitem(os.environ, "LOCPATH", str(tmp_path))
    locale.setlocale(locale.LC_NUMERIC, "de_DE")
    try:
        assert read_profile(tmp_path / "p.xml").rows.seconds.sum() == 14.25
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
