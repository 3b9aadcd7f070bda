"""Fixtures for every folder of tests."""

import tempfile

import hypothesis
import pytest

pytest_plugins = ["accounts", "browser", "skips"]

# Property tests try the same examples on every run, and do not time them.
hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_cores():
    """Open MPI would bind every job to the same first cores, and its waiting ranks would keep them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMPI_MCA_hwloc_base_binding_policy", "none")
        patch.setenv("OMPI_MCA_mpi_yield_when_idle", "1")
        yield


@pytest.fixture(scope="session", autouse=True)
def outside_any_job():
    """A scheduler's id for the job that runs these tests would be part of each profile's name."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "JOB_ID"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def own_temporary_folder(monkeypatch):
    """Jobs share nothing through /tmp: `ipm run` looks there, and Open MPI's launchers race for a folder in it.

    The path is short, since sockets are made in it.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield
