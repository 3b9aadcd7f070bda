"""Launch an MPI job on several "hosts" of one machine.

A stand-in for rsh runs its command here, in a UTS namespace that bears the host's name. Processor names and
MPI_COMM_TYPE_SHARED follow the names, and no network is set up.
"""

import functools
import subprocess
from pathlib import Path

import pytest
import skips
from mpi_jobs import LIBRARY, run

HOSTS = {"node-a": 2, "node-b": 2}
RSH = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
host=$1
shift
exec unshare -u sh -c 'hostname "$0" && exec sh -c "$*"' "$host" "$@"
"""
OPEN_MPI_SETTINGS = {
    "pml": "ob1",
    "btl": "self,vader,tcp",
    "oob_tcp_if_include": "lo",
    "btl_tcp_if_include": "lo",
    "rtc": "^hwloc",  # The hosts share /tmp and the cores, so neither the topology file nor binding can work.
}


@functools.cache
def can_name_hosts():
    return subprocess.run(["unshare", "-u", "true"], capture_output=True).returncode == 0


def remote_launcher(folder, mpi="mpich"):
    """The launcher's words up to the choice of hosts. Skips the test where namespaces are not allowed."""
    if not can_name_hosts():
        pytest.skip(skips.NO_NAMESPACES)
    rsh = Path(folder) / "rsh-stand-in"
    rsh.write_text(RSH)
    rsh.chmod(0o755)
    if mpi == "mpich":
        return ["mpiexec.mpich", "-launcher", "rsh", "-launcher-exec", str(rsh), "-localhost", "127.0.0.1"]
    settings = {"plm_rsh_agent": str(rsh), **OPEN_MPI_SETTINGS}
    words = [word for setting in settings.items() for word in ("--mca", *setting)]
    return ["mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", *words]


def two_host_launcher(folder, mpi="mpich", hosts=HOSTS):
    """Fills each of `hosts` (name: slots) with consecutive ranks."""
    slots = ",".join(f"{name}:{count}" for name, count in hosts.items())
    option = "-hosts" if mpi == "mpich" else "--host"
    return [*remote_launcher(folder, mpi), option, slots, "-n", str(sum(hosts.values()))]


def run_on_two_hosts(program, folder, mpi="mpich", hosts=HOSTS, env=None, preload=LIBRARY):
    """Like mpi_jobs.run_job."""
    settings = {**({"LD_PRELOAD": preload} if preload else {}), **(env or {})}
    words = program if isinstance(program, list) else [program]
    assignments = [f"{name}={value}" for name, value in settings.items()]
    return run([*two_host_launcher(folder, mpi, hosts), "env", *assignments, *words], folder)
