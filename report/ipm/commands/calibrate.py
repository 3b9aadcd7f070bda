"""`ipm calibrate`."""

from pathlib import Path

import click

from ipm.base.errors import InputError
from ipm.base.output import write_file
from ipm.base.text import format_number, format_seconds, printable
from ipm.calibration import calibrate, compiler_for, default_launcher
from ipm.commands._options import PATH, launcher_argument, mpicc_option
from ipm.model.machine import Machine

LEAST_CPU_SHARE = 0.8


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("-o", "--output", type=PATH, default="machine.json", metavar="FILE", help="Default: machine.json.")
@mpicc_option
@launcher_argument
def command(output: Path, mpicc: str | None, launcher: tuple[str, ...]) -> None:
    """Measure what this machine can do, for --machine.

    Measures latency, bandwidth, the STREAM triad and the DGEMM rate, in a few seconds. The default launcher starts
    two ranks here. On a cluster, fill two nodes as a job would, and write to a folder that both can read:

    \b
        ipm calibrate -o machine.json -- srun -N 2 --ntasks-per-node 64
    """
    if output.is_dir():
        raise InputError(f"cannot write {output}: it is a folder")
    words = list(launcher) or default_launcher()
    folder = output.parent if output.parent.is_dir() else Path()
    machine, cpu_share = calibrate(words, mpicc or compiler_for(words[0]), folder)
    click.echo(_summary(machine))
    if cpu_share < LEAST_CPU_SHARE:
        click.echo(
            f"ipm: the ranks had a core for only {cpu_share:.0%} of the time, so these figures understate the machine. "
            "Calibrate again when it is idle, with no more ranks than cores.",
            err=True,
        )
    write_file(output, machine.to_json())
    click.echo(f"Wrote {printable(str(output))}; give it to `ipm report` or `ipm compare` with --machine.")


def _summary(machine: Machine) -> str:
    lines = {
        "Latency within a node": format_seconds(machine.latency_s),
        "Bandwidth within a node": f"{format_number(machine.bandwidth_mb_per_s)} MB/s",
    }
    if machine.off_node_latency_s is not None:
        lines["Latency between nodes"] = format_seconds(machine.off_node_latency_s)
        lines["Bandwidth between nodes"] = f"{format_number(machine.off_node_bandwidth_mb_per_s)} MB/s"
    lines["STREAM triad per rank"] = f"{format_number(machine.triad_mb_per_s)} MB/s"
    lines["DGEMM per rank"] = f"{format_number(machine.dgemm_gflops)} Gflop/s"
    return "\n".join(f"{name:<25}{value}" for name, value in lines.items())
