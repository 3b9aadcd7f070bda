"""`ipm place`."""

import json
import re
import shlex
from pathlib import Path

import click

from ipm.analyses.resources.threads import thread_counts
from ipm.base.errors import InputError
from ipm.base.output import write_file
from ipm.base.text import counted, format_bytes, format_percent, format_ranks, printable
from ipm.commands._options import PATH, format_option, profile_argument
from ipm.model.profile import Profile
from ipm.placement.plan import Plan, host_file, plan, rank_file
from ipm.readers import read_with_progress

LAUNCH = {
    "hydra": "mpiexec -machinefile {file} -n {ranks} ./app",
    "openmpi": "mpiexec --rankfile {file} -n {ranks} ./app",
    "slurm": "SLURM_HOSTFILE={file} srun --distribution=arbitrary -n {ranks} ./app",
}
OPEN_MPI_5 = "mpiexec --hostfile {file} --map-by rankfile:file={file} -n {ranks} ./app"
NODES_SHOWN = 8


@click.command()
@profile_argument
@click.option("--ranks-per-node", type=click.IntRange(1, 2**24), required=True, metavar="N", help="Ranks on each node.")
@format_option("text", "json", *LAUNCH, help="A summary (the default), JSON, or the file that a launcher takes.")
@click.option("--hosts", metavar="A,B,...", help="The hosts of the next run. Default: the profile's.")
@click.option("-o", "--output", metavar="FILE", type=PATH, help="Write to this file, not to standard output.")
def command(path: Path, ranks_per_node: int, form: str, hosts: str | None, output: Path | None) -> None:
    """Place ranks so that fewer bytes cross the network.

    \b
    ipm place job.ipm.xml --ranks-per-node 16
    ipm place job.ipm.xml --ranks-per-node 16 --format hydra -o hosts.txt
    """
    profile = read_with_progress(path)
    found = plan(profile, ranks_per_node)
    if profile.job.absent:
        click.echo(f"ipm: the traffic of {counted(len(profile.job.absent), 'absent rank')} is unknown", err=True)
    if form in LAUNCH:
        text = launcher_file(profile, found, form, hosts)
    else:
        text = as_json(found) if form == "json" else summary(found, ranks_per_node)
    if output:
        write_file(output, text, [path])
    else:
        click.echo(text, nl=False)
    if form in LAUNCH:
        file = printable(shlex.quote(str(output or "FILE")))
        advice = launch_advice(form, profile.job.mpi_library).format(file=file, ranks=profile.job.ranks)
        click.echo(f"{gain(found)}\n{advice}", err=True)


def launch_advice(launcher: str, mpi_library: str) -> str:
    """Open MPI 4 and 5 have no spelling in common, so the profile says which it is, if it can."""
    version = re.search(r"Open MPI v(\d{1,3})", mpi_library)
    if launcher == "openmpi" and not version:
        return f"Launch with: {LAUNCH[launcher]}\nOr, from Open MPI 5 on: {OPEN_MPI_5}"
    is_open_mpi_5 = launcher == "openmpi" and version and int(version[1]) >= 5
    return f"Launch with: {OPEN_MPI_5 if is_open_mpi_5 else LAUNCH[launcher]}"


def launcher_file(profile: Profile, found: Plan, launcher: str, hosts: str | None) -> str:
    ran_on = [profile.hosts[host] for host in profile.tasks.host]
    names = list(dict.fromkeys(ran_on if hosts is None else hosts.replace(",", " ").split()))
    if len(names) < found.nodes:
        source = "the profile" if hosts is None else "--hosts"
        raise InputError(
            f"the placement needs {counted(found.nodes, 'host')} and {source} names {len(names)}; "
            "list them as --hosts A,B,..."
        )
    for name in names:
        if not re.fullmatch(r"\w[\w.@-]*", name, re.ASCII):
            raise InputError(f"{name!r} is no host name; list each host in full, as --hosts A,B,...")
    host_of_rank = [names[node] for node in found.proposed]
    if launcher == "openmpi":
        return rank_file(host_of_rank, int(thread_counts(profile, open_binaries=False).max()))
    return host_file(host_of_rank)


def as_json(found: Plan) -> str:
    facts = {
        "node_of_rank": found.proposed.tolist(),
        "off_node_bytes_before": found.off_node_bytes_before,
        "off_node_bytes_after": found.off_node_bytes_after,
        "total_bytes": found.total_bytes,
    }
    return json.dumps(facts) + "\n"


def gain(found: Plan) -> str:
    before, after = found.off_node_bytes_before, found.off_node_bytes_after
    if not found.total_bytes:
        return "The job sent no point-to-point bytes, so there is nothing to gain: keep the present placement."
    if after == before:
        return "No better placement was found: keep the present one."
    saved = before - after
    return f"This placement keeps {format_bytes(saved)} off the network, {format_percent(saved / before)} of its load."


def summary(found: Plan, per_node: int) -> str:
    ranks = counted(len(found.proposed), "rank")
    lines = [
        f"{ranks} on {counted(found.nodes, 'node')} of {per_node:,} sent {format_bytes(found.total_bytes)}.",
        f"Between nodes now:      {format_bytes(found.off_node_bytes_before)} "
        f"({'as the job ran' if found.as_run else 'with consecutive ranks on each node'})",
        f"Between nodes proposed: {format_bytes(found.off_node_bytes_after)}",
        gain(found),
    ]
    if found.off_node_bytes_after < found.off_node_bytes_before:
        lines.append("")
        for node in range(min(found.nodes, NODES_SHOWN)):
            lines.append(f"node {node}: ranks {format_ranks((found.proposed == node).nonzero()[0].tolist())}")
        if found.nodes > NODES_SHOWN:
            lines.append(f"and {counted(found.nodes - NODES_SHOWN, 'more node')}")
        lines += ["", "To use it, add --format hydra, openmpi or slurm, and -o FILE."]
    return "\n".join(lines) + "\n"
