"""A backend depends on one header, and is refused once anything behind that header has changed."""

import re
import subprocess

import pytest
from mpi_jobs import BUILD, ROOT, compile_program, only_profile, run_job
from ring_job import RING, check_ring
from rough_jobs import warnings

# An MPI that is not on PATH, and whose version is the highest.
MPICC = '#!/bin/sh\nmpicc.mpich "$@" | sed \'/^ipm_backend/s/".*"/"99.0"/\'\n'


@pytest.mark.slow
def test_a_stale_backend_is_refused_until_any_make_rebuilds_it(checkout, tmp_path):
    (tmp_path / "mpicc").write_text(MPICC)
    (tmp_path / "mpicc").chmod(0o755)
    checkout.make("backend", f"MPICC={tmp_path / 'mpicc'}")
    assert [path.name for path in checkout.library.parent.glob("libipm-*")] == ["libipm-mpich-99.0.so"]
    ring = compile_program(RING, tmp_path)

    checkout.replace("libipm/runtime/threads.h", "  ipm_number own_context;", "  ipm_number added, own_context;")
    checkout.make("front")
    job = run_job(ring, tmp_path, preload=checkout.library)
    assert (job.returncode, job.stdout) == (0, "sum 1\n") and not list(tmp_path.glob("*.xml"))
    assert ["has no backend of this build" in warning for warning in warnings(job)] == [True]

    checkout.make("library", "MPICC=false")
    run_job(ring, tmp_path, preload=checkout.library)
    check_ring(only_profile(tmp_path))


def test_a_backend_includes_the_interface_alone():
    sources = (ROOT / "libipm/modules/mpi/backend").iterdir()
    included = {name for source in sources for name in re.findall(r'#include "(.*)"', source.read_text())}
    outside = {name for name in included if not name.startswith("modules/mpi/backend/")}
    assert outside == {"modules/mpi/interface.h", "backend_stamp.h"}


@pytest.mark.parametrize("abi", ["mpich", "openmpi"])
def test_a_backend_imports_only_the_hot_path_and_the_events_of_mpi(abi):
    backend = next((BUILD / "lib").glob(f"libipm-{abi}-*.so"))
    imported = re.findall(r" U ipm_(\w+)", subprocess.check_output(["nm", "-D", backend], text=True))
    allowed = "call_|table_|handles_|mpi_|pcontrol_obey|communicator_|file_with_path|note_loss"
    allowed += "|this_thread|no_thread|current_state"
    assert imported and [name for name in imported if not re.match(allowed, name)] == []
