"""However MPI is reached, each call counts once, or else the job gets one warning."""

import shutil
import sys

import pytest
from library import recorded
from mpi_jobs import BUILD, LIBRARY, MPIS, only_profile, run_job
from rough_jobs import warnings

LIBMPI = {"mpich": "libmpich.so.12", "openmpi": "libmpi.so.40"}
PLUG_INS = {"part.so": [], "whole.so": ["-DWHOLE_JOB"], "at_load.so": ["-DWHOLE_JOB", "-DAT_LOAD"]}
KEEP_ALL = "-Wl,--no-as-needed"
WHOLE_JOB = {"MPI_Init": 2, "MPI_Barrier": 10, "MPI_Finalize": 2}
on_both_mpis = pytest.mark.parametrize("mpi", MPIS)


@pytest.fixture
def take_steps(build, tmp_path):
    """Runs programs/opener.c on two ranks. If the first step is "linked", it is linked to the MPI."""

    def run(steps, mpi="mpich", preload=LIBRARY, **env):
        for name, flags in PLUG_INS.items():
            if name in steps:
                shutil.copy(build("plug_in", name, mpi, *flags), tmp_path)
        program = build("opener", "opener", mpi if steps.startswith("linked") else None, KEEP_ALL)
        job = run_job([program, *steps.format(libmpi=LIBMPI[mpi]).split()], tmp_path, mpi=mpi, env=env, preload=preload)
        assert (job.returncode, job.stdout.count("done")) == (0, 2), job.stdout + job.stderr
        return job

    return run


def assert_profiled(job, folder):
    found = list(recorded.facts(recorded.read(only_profile(folder))))
    assert {call: recorded.total(found, call=call) for call in WHOLE_JOB} == WHOLE_JOB
    assert warnings(job) == []


def assert_warned(job, cause):
    (warning,) = warnings(job)
    assert "unprofiled" in warning and cause in warning


@on_both_mpis
@pytest.mark.parametrize(
    "steps",
    [
        "global {libmpi} job",
        "global {libmpi} program pmpi job",
        "{libmpi} handle job",
        "lazy deep {libmpi} handle job",
        "{libmpi} handle pmpi init meet finalize",
        "linked next job",
        "linked init deep ./part.so work finalize",
        "linked lazy deep ./part.so init work finalize",
        "deep ./whole.so work",
        "lazy deep ./whole.so work",
        "deep ./part.so plain {libmpi} handle init ./part.so work finalize",
        "linked deep ./at_load.so",
    ],
)
def test_calls_that_pass_over_the_trampolines_count(steps, mpi, take_steps, tmp_path):
    assert_profiled(take_steps(steps, mpi), tmp_path)


def test_a_program_may_ask_for_the_bare_function(take_steps, tmp_path):
    assert_profiled(take_steps("linked init meet {libmpi} handle pmpi meet mpi finalize"), tmp_path)


def test_ctypes(tmp_path):
    script = f"""
import ctypes
mpi = ctypes.CDLL("{LIBMPI["mpich"]}")
mpi.MPI_Init(None, None)
for _ in range(5):
    mpi.MPI_Barrier(0x44000000)
mpi.MPI_Finalize()
assert not hasattr(mpi, "MPI_Abi_get_info")
"""
    job = run_job([sys.executable, "-c", script], tmp_path)
    assert job.returncode == 0, job.stderr
    assert_profiled(job, tmp_path)


@pytest.mark.parametrize("then", ["close", ""])
def test_a_program_may_ask_one_mpi_for_its_version_and_take_another(then, take_steps, tmp_path):
    assert_profiled(take_steps(f"{LIBMPI['openmpi']} handle version {then} ./whole.so work"), tmp_path)


@on_both_mpis
@pytest.mark.parametrize("order", ["{ipm}:{tool}", "{tool}:{ipm}"])
@pytest.mark.parametrize("style", ["", "WITH_START", "WITH_START TO_PMPI", "TO_PMPI AS_PMPI", "TO_PMPI BY_HANDLE"])
def test_a_tool_that_passes_calls_on_by_dlsym_sees_them_too(style, order, mpi, take_steps, build, tmp_path):
    tool = build("tool", "tool.so", mpi, *(f"-D{word}" for word in style.split()))
    job = take_steps("linked ./whole.so work", mpi, order.format(ipm=LIBRARY, tool=tool))
    assert job.stdout.count("seen") == 10
    assert_profiled(job, tmp_path)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("deep ./at_load.so", "started without passing through IPM"),
        ("+./part.so handle version", "dlmopen"),
        ("linked +./part.so job", "dlmopen"),
    ],
)
def test_what_cannot_be_profiled_gets_one_warning(steps, cause, take_steps):
    assert_warned(take_steps(steps), cause)
    assert warnings(take_steps(steps, IPM_DISABLE="yes")) == []


def test_an_unseen_start_is_noticed_at_the_next_call(take_steps, build, tmp_path):
    """Had the first five barriers been counted as calls before the start, IPM would still be waiting for one."""
    job = take_steps(
        "linked pmpi init ./part.so work finalize", preload=f"{LIBRARY}:{build('hardened', 'hardened.so')}"
    )
    assert_warned(job, "cannot be redirected")
    assert not list(tmp_path.glob("*.xml"))


def test_a_name_that_a_tool_behind_has_taken_gets_a_warning(take_steps, build):
    tool = build("tool", "tool.so", "mpich", "-DTO_PMPI", "-DAS_PMPI")
    assert_warned(take_steps("linked job", preload=f"{LIBRARY}:{tool}"), "PMPI_Barrier by dlsym")


def test_the_wrong_order_of_linking_gets_a_warning(build, tmp_path):
    flags = [KEEP_ALL, "-lmpich", f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-lipm"]
    plug_in = build("plug_in", "whole.so", "mpich", "-DWHOLE_JOB")
    job = run_job([build("opener", "opener", "mpich", *flags), plug_in, "work"], tmp_path, preload=None)
    assert_warned(job, "-lipm must come before")


def test_open_mpi_6_is_known_by_the_library_beneath(take_steps, build, tmp_path):
    thin = build("thin_mpi", "thin.so", "openmpi", KEEP_ALL)
    assert_profiled(take_steps(f"global {thin} job", "openmpi"), tmp_path)


def test_its_standard_abi_is_not_taken_for_its_own(take_steps, build):
    thin = build("thin_mpi", "thin.so", "openmpi", KEEP_ALL, "-DABI_VERSION=1")
    assert_warned(take_steps(f"global {thin} job", "openmpi"), "has no backend")


def test_sessions_that_the_backend_lacks_get_a_warning_and_leave_mpi_init_its_chance(take_steps, build, tmp_path):
    thin = build("thin_mpi", "thin.so", "openmpi", KEEP_ALL)
    assert_warned(take_steps(f"global {thin} session", "openmpi"), "without sessions")
    take_steps(f"global {thin} session job", "openmpi")
    assert recorded.total(recorded.facts_in(tmp_path), call="MPI_Barrier") == 10
