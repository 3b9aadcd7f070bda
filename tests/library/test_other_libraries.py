"""Call sites in libraries that come and go, and another PMPI tool in the same process."""

import shutil
import subprocess
from pathlib import Path

import pytest
from library import recorded
from mpi_jobs import LIBRARY, MPIS, only_profile

SHARED = ("-O0", "-shared", "-fPIC")


def stacks(folder, call):
    """For each of rank 0's rows of that call, the file and function of each frame."""
    task = recorded.read(only_profile(folder)).find("task")
    paths = {binary.get("id"): binary.get("path") for binary in task.iter("binary")}
    frames = {site.get("id"): site.get("frames").split() for site in task.iter("site")}

    def place(frame):
        binary, offset = frame.split("+")
        lines = subprocess.check_output(["addr2line", "-fe", paths[binary], hex(int(offset, 16) - 1)], text=True)
        return f"{Path(paths[binary]).name}:{lines.split()[0]}"

    return [list(map(place, frames[row.get("callsite")])) for row in task.iterfind(f"hash/hent[@call='{call}']")]


@pytest.mark.parametrize(("depth", "frames"), [(1, ["steps:take"]), (2, ["steps:take", "steps:main"])])
def test_stack_depth_adds_callers(take_steps, tmp_path, depth, frames):
    take_steps(IPM_STACK_DEPTH=depth)
    assert stacks(tmp_path, "MPI_Bcast") == [frames]


def test_a_library_is_not_taken_for_the_one_that_lay_there(take_steps, built, tmp_path):
    for name in ("a.so", "b.so"):
        shutil.copy(built("plug_in.c", "mpich", *SHARED), tmp_path / name)
    take_steps("init ./a.so ./b.so finalize")
    assert sorted(stacks(tmp_path, "MPI_Barrier")) == [
        ["a.so:synchronise", "steps:visit_library"],
        ["b.so:synchronise", "steps:visit_library"],
    ]


@pytest.mark.parametrize("mpi", MPIS)
@pytest.mark.parametrize("order", ["{ipm}:{tool}", "{tool}:{ipm}"])
def test_both_tools_see_each_call_once(take_steps, built, tmp_path, mpi, order):
    job = take_steps(mpi=mpi, preload=order.format(ipm=LIBRARY, tool=built("plug_in.c", mpi, *SHARED)))
    assert job.stdout.count("the tool saw 2") == 2
    found = recorded.facts_in(tmp_path)
    assert recorded.total(found, call="MPI_Bcast") == 4
    assert recorded.total(found, call="MPI_Finalize") == 2


@pytest.mark.parametrize("mpi", MPIS)
def test_the_calls_of_a_layer_beneath_are_not_the_programs(take_steps, built, tmp_path, mpi):
    job = take_steps(mpi=mpi, preload=f"{LIBRARY}:{built('layer.c', mpi, *SHARED)}")
    assert job.stdout.count("the layer ended") == 2
    found = recorded.facts_in(tmp_path)
    assert (recorded.total(found, call="MPI_Bcast"), recorded.total(found, call="MPI_Barrier")) == (4, 0)
    assert stacks(tmp_path, "MPI_Bcast") == [["steps:take"]]
    assert "unprofiled" not in job.stderr


@pytest.mark.parametrize("mpi", MPIS)
def test_a_layer_ahead_passes_the_start_on(take_steps, built, tmp_path, mpi):
    """What the layer calls for itself counts too, as the program's own PMPI_ calls would."""
    job = take_steps(mpi=mpi, preload=f"{built('layer.c', mpi, *SHARED)}:{LIBRARY}")
    found = recorded.facts_in(tmp_path)
    assert [recorded.total(found, call=call) for call in ("MPI_Init", "MPI_Bcast", "MPI_Barrier")] == [2, 6, 2]
    assert job.stdout.count("the layer ended") == 2 and "unprofiled" not in job.stderr
