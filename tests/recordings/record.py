"""Records the jobs of jobs.py again: all of them, or those named. A disturbed run is refused, and changes no file."""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lxml import etree
from mpi_jobs import compile_program, job_command, only_profile, run
from recordings.jobs import JOBS, recorded_output, recording

MOST_LOST_SHARE = 0.02
REAL_TIME = ["chrt", "--rr", "1"]
BINDING = {"HYDRA_BINDING": "core"}
ON_TWO_CPUS = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))]
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Disturbed(Exception):
    pass


def stolen_ticks():
    """The time that the hypervisor gave to other guests, over all CPUs."""
    return int(Path("/proc/stat").read_text().split()[8])


def run_in(folder, job, priority=()):
    """Returns the job's output and the root of its profile."""
    program = compile_program(job.program, folder, flags=job.flags) if job.program.suffix == ".c" else job.program
    for name, text in job.inputs.items():
        (folder / name).write_text(text)
    command = job_command([program, *job.arguments.split()], job.ranks, env=ONE_THREAD | job.env)
    command = command if job.is_bound else [*ON_TWO_CPUS, *command]
    done = run([*priority, *command], folder, os.environ | (BINDING if job.is_bound else {}))
    assert done.returncode == 0, done.stderr
    return done.stdout, etree.parse(only_profile(folder)).getroot()


def check_ranks_had_cpus(root, job):
    """Ranks that share a core on purpose must have had that core to themselves."""
    ranks = [{name: float(value) for name, value in perf.items()} for perf in root.iter("perf")]
    if not Path("/proc/self/schedstat").exists():
        raise Disturbed("the kernel does not say how long a rank waited for a CPU")
    if job.shares_a_core:
        cores = len({row.get("cpus") for row in root.iterfind(".//table[@name='thread_times']/row[@thread='0']")})
        lost = 1 - sum(rank["utime"] + rank["stime"] for rank in ranks) / max(rank["wtime"] for rank in ranks) / cores
    else:
        lost = max(rank.get("queued_s", 0) / rank["wtime"] for rank in ranks)
    if lost > MOST_LOST_SHARE:
        raise Disturbed(f"a rank lacked a CPU for {lost:.0%} of the run")


def run_undisturbed(folder, job, priority=()):
    start, stolen_before = time.monotonic(), stolen_ticks()
    output, root = run_in(folder, job, priority)
    stolen_s = (stolen_ticks() - stolen_before - 1) / os.sysconf("SC_CLK_TCK")  # One tick may be rounding.
    stolen = stolen_s / (time.monotonic() - start) / os.cpu_count()
    check_ranks_had_cpus(root, job)
    if stolen > MOST_LOST_SHARE:
        raise Disturbed(f"other guests took {stolen:.0%} of the CPUs")
    return output, root


def remove_host_and_user(root):
    for task in root.iter("task"):
        task.attrib.update({"username": "user", "allocationname": "unknown"})
        task.find("job").text = "unknown"
        task.find("host").text = "node00"


def remove_local_names(root, job):
    """No path, host or user of the recording machine stays, so no machine finds the programs either."""
    remove_host_and_user(root)
    for task in root.iter("task"):
        task.find("cmdline").text = f"./{job.program.stem} {job.arguments}".strip()
        task.find("cmdline").set("realpath", f"/apps/{job.program.stem}")
    for tag, folder in (("binary", "/apps"), ("file", "/scratch")):
        for element in root.iter(tag):
            element.set("path", f"{folder}/{Path(element.get('path')).name}")
    etree.strip_elements(root, "env")


def record(name, priority):
    job = JOBS[name]
    with tempfile.TemporaryDirectory() as folder:
        output, root = run_undisturbed(Path(folder), job, priority)
    remove_local_names(root, job)
    recording(name).parent.mkdir(exist_ok=True)
    recording(name).write_bytes(gzip.compress(etree.tostring(root, xml_declaration=True, encoding="UTF-8"), mtime=0))
    if job.keeps_output:
        recorded_output(name).write_text(output)


def main(names):
    if unknown := [name for name in names if name not in JOBS]:
        sys.exit(f"There is no job {unknown[0]}. The jobs are: {' '.join(JOBS)}")
    may_go_first = subprocess.run([*REAL_TIME, "true"], capture_output=True).returncode == 0
    refused = []
    for name in names or JOBS:
        try:
            record(name, REAL_TIME if may_go_first else ())
            print(f"{name}: recorded", flush=True)
        except Disturbed as reason:
            print(f"{name}: refused, as {reason}", flush=True)
            refused.append(name)
    if refused:
        sys.exit(f"Once the machine is quiet, run: make record JOBS='{' '.join(refused)}'")


if __name__ == "__main__":
    main(sys.argv[1:])
