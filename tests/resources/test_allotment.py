"""What the library reads of cgroups and of the host's cores, from files that the test mounts over the real ones."""

import shlex

import ipm
import pytest
from ipm.model.cpus import Topology, cpu_list, cpu_set
from mpi_jobs import job_command, only_profile
from rough_jobs import run_with_mounts

VERSION_2 = {
    "job/memory.max": "4000000000",
    "job/cpu.max": "max 100000",
    "job/cpuset.cpus.effective": "0-15",
    "job/step/memory.max": "max",
    "job/step/cpu.max": "150000 100000",
    "job/step/cpuset.cpus.effective": "0-3,8",
}
VERSION_1 = {
    "memory/memory.limit_in_bytes": "9223372036854771712",
    "memory/job/memory.limit_in_bytes": "4000000000",
    "memory/job/step/memory.limit_in_bytes": "5000000000",
    "cpu,cpuacct/cpu.cfs_quota_us": "-1",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
    "cpu,cpuacct/job/cpu.cfs_quota_us": "75000",
    "cpu,cpuacct/job/cpu.cfs_period_us": "50000",
    "cpuset/cpuset.cpus": "0-15",
    "cpuset/job/cpuset.cpus": "0-3,8",
}
OF_VERSION_1 = "4:memory:/job/step\n3:cpuset:/job\n2:cpu,cpuacct:/job\n1:name=systemd:/\n0::/"
LONG_LIST = ",".join(map(str, range(0, 400, 2)))
CASES = {
    "version 2": ("0::/job/step", VERSION_2, (4_000_000_000, 1500, "0-3,8")),
    "version 1": (OF_VERSION_1, VERSION_1, (4_000_000_000, 1500, "0-3,8")),
    "a container that sees only its own": (
        "4:memory:/docker/1f",
        {"memory/memory.limit_in_bytes": "900"},
        (900, 0, ""),
    ),
    "a list too long": (
        "0::/job/step",
        VERSION_2 | {"job/step/cpuset.cpus.effective": LONG_LIST},
        (4 * 10**9, 1500, ""),
    ),
    "none": ("0::/", {}, (0, 0, "")),
}


@pytest.mark.parametrize("case", CASES)
def test_the_tightest_limits_of_the_cgroups_are_read(usage, tmp_path, case):
    memberships, files, expected = CASES[case]
    for name, text in {"memberships": memberships, **{f"cgroups/{name}": it for name, it in files.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    (tmp_path / "cgroups").mkdir(exist_ok=True)
    rank = f"mount --bind memberships /proc/$$/cgroup && exec {shlex.quote(str(usage()))} nap"
    done = run_with_mounts("mount --bind cgroups /sys/fs/cgroup", job_command(["sh", "-c", rank], 1), tmp_path)
    assert done.returncode == 0, done.stderr
    (given,) = ipm.load(only_profile(tmp_path)).table("allotment")
    assert (given["limit_bytes"], given["limit_millicores"], given["given_cpus"]) == expected
    assert given["launcher"] == "hydra"


@pytest.mark.parametrize(
    ("first_core", "first_socket", "places"),
    [
        ("0,4", "0-1,4-5", "00 01 12 13 00 01 12 13"),
        ("0-1", "0-3", "00 00 01 01 12 12 13 13"),
        ("0,4", "0,2,4,6", "00 11 02 13 00 11 02 13"),
        ("0", "0-7", "00 01 02 03 04 05 06 07"),
    ],
)
def test_each_cpu_gets_its_socket_and_core(first_core, first_socket, places):
    topology = Topology(cpu_set("0-7"), cpu_set(first_core), cpu_set(first_socket))
    assert " ".join(f"{topology.socket_of(cpu)}{topology.core_of(cpu)}" for cpu in range(8)) == places


def test_lists_of_cpus():
    assert cpu_set("0-2,5") == 0b100111
    assert all(cpu_set(cpu_list(cpus)) == cpus for cpus in range(1024))
    assert {cpu_set(text) for text in ("", "3-1", "0-9999", "1,", "-1", "٣", "9" * 5000)} == {0}
