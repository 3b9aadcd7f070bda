"""A bad file gets one message that names the cause, and status 2."""

import gzip

import ipm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.readers import read_profile
from ipm.readers.xml import source, stream
from ipm.tables import TABLE_NAMES
from ipm.views.text.summary import summary
from profile_xml import Row, Task, profile_xml

ROWS = [Row("MPI_Send", 1, 10, 8, 1, "a", site="0+10"), Row("write", 1, file="/f"), Row("MPI_Barrier", 1)]
GOOD = profile_xml([Task({"a": 2}, ROWS, flops={"a": 5}), Task({"a": 4})])
BAD = {
    "empty": (b"", "is empty"),
    "blank": (b"\xef\xbb\xbf \r\n", "is empty"),
    "empty gzip": (gzip.compress(b""), "is empty"),
    "cut in a tag": (GOOD[:1000], "cut off"),
    "cut after a task": (GOOD[: GOOD.index(b"</task>") + 8], "cut off"),
    "cut in the root": (GOOD[:60], "cut off"),
    "cut old log": (GOOD.replace(b' format="1"', b"")[:1000], "cut off"),
    "cut gzip": (gzip.compress(GOOD)[:-20], "cut off"),
    "damaged gzip": (gzip.compress(GOOD)[:30] + bytes(900), "damaged"),
    "text": (b"rank,seconds\n0,1\n", "not an IPM profile"),
    "binary": (b"\x7fELF" + bytes(range(256)), "not an IPM profile"),
    "a page": (b"<!doctype html><html><body></body></html>", "not an IPM profile"),
    "other XML": (b"<project><task/></project>", "starts with <project>"),
    "newer": (GOOD.replace(b'format="1"', b'format="2"'), "format 2"),
    "encoding": (GOOD.replace(b"UTF-8", b"rot13"), "unknown encoding rot13"),
    "no ranks": (b"<ipm_job_profile/>", "no ranks"),
    "two jobs": (GOOD + GOOD, "damaged"),
    "a rank twice": (GOOD.replace(b'mpi_rank="1"', b'mpi_rank="0"'), "rank 0 appears twice"),
    "vast world": (GOOD.replace(b'mpi_size="2"', b'mpi_size="2000000000"'), "too large"),
    "vast member": (GOOD.replace(b"<internal", b'<calling members="0-99999999999"/><internal'), "99,999,999,999"),
    "vast time": (GOOD.replace(b'wtime="2"', b'wtime="1e300"'), "wtime"),
    "negative time": (GOOD.replace(b'io_s="1.0"', b'io_s="-1"'), "negative"),
    "endless bin": (GOOD.replace(b"<internal", b'<timeline step_s="inf"/><internal'), "step_s"),
    "no number": (GOOD.replace(b'count="10" tid', b'count="ten" tid'), "count is 'ten'"),
    "vast number": (GOOD.replace(b'count="10" tid', b'count="' + b"9" * 30 + b'" tid'), "too large"),
    "vast product": (GOOD.replace(b'bytes="8" ', b'bytes="' + b"9" * 18 + b'" '), "too many"),
    "no call": (GOOD.replace(b'call="write"', b""), "<hent> has no call"),
    "two times": (GOOD.replace(b"1 0.1 0.1", b"1 0.1"), "three times"),
    "no time": (GOOD.replace(b"1 0.1 0.1", b"nan 0.1 0.1"), "no number"),
    "no wall time": (GOOD.replace(b'wtime="2"', b""), "wtime"),
    "unknown binary": (GOOD.replace(b'"0+10"', b'"7+10"'), "names no <binary>"),
    "markup in a row": (GOOD.replace(b"</hent>", b"</hen>", 1), "line"),
    "markup": (GOOD.replace(b"<traffic>", b"<traffic><"), "line"),
}


@pytest.mark.parametrize("case", BAD)
def test_the_message_names_the_cause(tmp_path, command, case):
    content, cause = BAD[case]
    (tmp_path / "p.xml").write_bytes(content)
    result = command("report", tmp_path / "p.xml")
    assert (result.exit_code, result.stdout) == (2, "")
    (message,) = result.stderr.splitlines()
    assert cause in message.partition("p.xml: ")[2]


def test_many_calls_in_no_time_are_no_finding(tables_of):
    assert tables_of([Task(rows=[Row("MPI_Comm_rank", 0, 10**6)], wall=0)]).findings == []


def test_a_missing_file_and_a_folder(tmp_path, command):
    assert "No such file" in command("export", tmp_path / "none", "--table", "calls").stderr
    assert "is a folder" in command("report", tmp_path).stderr


def test_a_large_file_is_refused_without_reading_it(tmp_path):
    path, progress = tmp_path / "p.xml", []
    path.write_bytes(profile_xml([Task(rows=[Row("MPI_Send", size=size) for size in range(2000)])])[:-5000])
    with pytest.raises(ipm.InputError, match="cut off"):
        read_profile(path, lambda *done: progress.append(done))
    with path.open("r+b") as file:
        file.truncate(source.MOST_BYTES + 1)
    with pytest.raises(ipm.InputError, match="too large"):
        read_profile(path, lambda *done: progress.append(done))
    assert not progress


def test_a_small_gzip_file_cannot_fill_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "MOST_TASK_BYTES", 1 << 20)
    (tmp_path / "p.gz").write_bytes(gzip.compress(b"<ipm_job_profile><task>" + b"<a/>" * 500_000))
    with pytest.raises(ipm.InputError, match="too large"):
        read_profile(tmp_path / "p.gz")


def test_entities_do_not_read_other_files(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    entity = f'<!DOCTYPE ipm_job_profile [<!ENTITY e SYSTEM "{tmp_path}/secret">]>\n<ipm_job_profile'
    xml = GOOD.replace(b"<ipm_job_profile", entity.encode()).replace(b">/apps/solver<", b">solver&e;<")
    (tmp_path / "p.xml").write_bytes(xml)
    assert read_profile(tmp_path / "p.xml").job.command == "solver"


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=250, deadline=None, database=None)
@given(st.data(), st.sampled_from(["", "-1", "0", "7", "1e30", "nan", "inf", "x", "99999999999"]), st.booleans())
def test_any_wrong_value_is_read_or_refused(tmp_path_factory, data, value, old):
    pieces = (GOOD.replace(b' format="1"', b"").replace(b"calc_s", b"c") if old else GOOD).split(b'"')
    pieces[2 * data.draw(st.integers(0, len(pieces) // 2 - 1)) + 1] = value.encode()
    path = tmp_path_factory.getbasetemp() / "wrong.xml"
    path.write_bytes(b'"'.join(pieces))
    try:
        tables = ipm.load(path)
    except ipm.InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert "Time per rank" in summary(read_profile(path))
        assert sum(len(tables.table(name)) for name in TABLE_NAMES)
