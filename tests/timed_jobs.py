"""Checks on a real job's times, which other work on the machine can spoil."""

import pytest
from ipm.readers import read_profile
from mpi_jobs import run_job


def holds(check, command, folder, ranks=2):
    """Runs a job and returns check(profile). Only a run whose ranks lacked CPUs may fail the check and be repeated."""
    folder.mkdir(parents=True, exist_ok=True)
    for attempt in range(4):
        path = folder / f"{attempt}.ipm.xml"
        job = run_job(command, folder, ranks, env={"IPM_OUTFILE": path, "IPM_REPORT": "none"})
        assert job.returncode == 0, job.stderr
        try:
            return check(path)
        except AssertionError:
            tasks = read_profile(path).tasks
            if not (tasks.queued_s > 0.03 * tasks.wall_s).any():
                raise
    return pytest.skip("the machine is too busy to give each rank a core")
