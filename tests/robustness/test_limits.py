"""Past a limit, totals stay exact, and the profile and its report say which limit it was."""

from mpi_jobs import IPM, job_command, only_profile, run, run_job
from rough_jobs import assert_counts_as_told, await_deaths, counts, read_profile, recover


def lost(profile):
    return {loss.get("what"): int(loss.get("count")) for loss in profile.find("task").iter("lost")}


def test_threads(program, tmp_path):
    run_job([program("crowds"), "many_threads"], tmp_path, ranks=1, env={"IPM_SPOOL": "spool"})
    await_deaths(tmp_path / "spool")
    profile, _ = recover(tmp_path / "spool")
    assert counts(profile)["MPI_Sendrecv"] == 2 * 1101 and lost(profile)["threads"] == 1101 - 1024
    assert lost(profile).keys() == {"threads", "census"}


def test_the_store(program, tmp_path):
    """A rank without the addresses for its table makes do with a store of a megabyte."""
    command = ["sh", "-c", 'ulimit -v 900000; exec "$@"', "sh", program("crowds"), "many_totals"]
    job = run(job_command(command, ranks=1, env={"IPM_TABLE_ROWS": 1 << 24, "MALLOC_ARENA_MAX": 1}), tmp_path)
    profile = read_profile(only_profile(tmp_path))
    assert_counts_as_told(job, profile)
    calls = counts(profile)["MPI_Sendrecv"]
    assert "store" in lost(profile) and "calls" not in lost(profile)
    for element, size in [("func[@name='MPI_Sendrecv']", "bytes"), ("sent", "total_bytes")]:
        assert sum(int(entry.get(size)) for entry in profile.iterfind(f".//{element}")) == calls // 2 * 3
    findings = run([IPM, "export", only_profile(tmp_path), "--table", "findings"], tmp_path).stdout
    assert "memory for the profile was full" in findings
