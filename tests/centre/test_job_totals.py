"""The workload store's quick reader must agree with the full one."""

import dataclasses
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.base.errors import InputError
from ipm.model.profile import MAIN
from ipm.readers import read_profile
from ipm.readers.job_totals import read_job_totals
from ipm2_logs import LOGS
from profile_xml import Row, Task, profile_xml

rows = st.builds(
    Row,
    call=st.sampled_from(["MPI_Send", "MPI_Barrier", "MPI_File_write", "read", "MPI_Allreduce"]),
    seconds=st.floats(0, 1),
    count=st.integers(1, 10**6),
    size=st.integers(0, 2**33),
    region=st.sampled_from(["", "a", "a/b"]),
    thread=st.integers(0, 1),
)
tasks = st.builds(
    Task,
    regions=st.just({"a": 20.0, "a/b": 10.0}),
    rows=st.lists(rows, max_size=6),
    wall=st.floats(30, 40),
    host=st.sampled_from("xy"),
    perf=st.fixed_dictionaries({"omp_num_threads": st.integers(1, 3)}),
)


def assert_readers_agree(path):
    totals, profile = read_job_totals(path), read_profile(path)
    assert totals.job == dataclasses.replace(profile.job, absent={})
    assert totals.hosts == len(profile.hosts)
    whole, threads = profile.times.where(profile.times.region == MAIN), profile.tasks.omp_threads.clip(1)
    parts = {"wall": whole.wall_s, **whole.part_s}
    assert totals.core_seconds == pytest.approx(
        {name: part @ threads for name, part in parts.items()}, rel=1e-4, abs=1e-9
    )
    assert {entry[0] for entry in totals.calls} == {profile.calls[call].name for call in profile.rows.call}
    for number, call in enumerate(profile.calls):
        full = profile.rows.where(profile.rows.call == number)
        count, moved, seconds = (sum(entry[at] for entry in totals.calls if entry[0] == call.name) for at in (2, 3, 4))
        assert (count, moved) == (full.count.sum(), full.bytes.sum())
        assert seconds == pytest.approx(full.seconds.sum(), rel=1e-4, abs=1e-9)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(tasks, min_size=1, max_size=3), st.booleans(), st.booleans(), st.integers(0, 1))
def test_made_up_profiles(tmp_path_factory, tasks, terse, as_ipm_2, absent):
    text = profile_xml(tasks, terse=terse, ranks=len(tasks) + absent)
    if as_ipm_2:
        text = re.sub(rb' (format|calc_s|mpi_s|io_s|lbst_s)="[^"]*"', b"", text)
    path = tmp_path_factory.mktemp("totals") / "a.xml"
    path.write_bytes(text)
    assert_readers_agree(path)


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.name)
def test_logs_of_ipm_2(log, tmp_path):
    assert_readers_agree(log.write(tmp_path))


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (b'mpi_rank="1"', b'mpi_rank="0"'),
        (b'mpi_size="2"', b'mpi_size="99999999999"'),
        (b'wtime="1.0"', b'wtime="-1"'),
        (b'wtime="1.0"', b'wtime="nan"'),
        (b'count="7"', b'count="-7"'),
        (b'count="7"', b'count="1e30"'),
        (b'count="7"', b""),
        (b'bytes="8"', b'bytes="many"'),
        (b">0.7 ", b">nan "),
        (b">0.7 ", b">"),
    ],
)
def test_both_refuse_damage(tmp_path, good, bad):
    path = tmp_path / "a.xml"
    path.write_bytes(profile_xml([Task(rows=[Row("MPI_Send", 0.7, 7, 8)], wall=1.0)] * 2).replace(good, bad))
    for reader in (read_job_totals, read_profile):
        with pytest.raises(InputError, match="damaged"):
            reader(path)
