"""One made-up job, logged in each of the ways that IPM 0.98 and 2.0.x have, with their quirks.

The right values are those of `calls_of` and `wall_s`. The logs state them as those releases would.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

START = 1_400_000_000
REGION_WALLS = {"solve": 6.0, "solve/exchange": 2.5, "solve/residual": 1.5, "dump": 1.0, "ipm_noregion": 0.5}
START_UP_S = 0.25  # It is in <perf wtime> and in no region, while MPI_Init shows no time.


class Call(NamedTuple):
    name: str
    part: str
    region: str
    count: int
    seconds: float
    size: int = 0
    peer: int = 0  # These logs also write 0 for no peer.
    repeated_size: int = 0  # A wait carries the bytes of its receive once more.

    @property
    def logged_size(self):
        return self.size or self.repeated_size


@dataclass(frozen=True)
class Log:
    name: str
    version: str
    ranks: int = 2
    is_nested: bool = False  # Otherwise inner regions are left out, and their rows go to the outer one.
    has_io: bool = False
    ranks_with_rows: int = 99
    has_communicators: bool = False
    arguments: str = "-n 40"
    job_id: str = "unknown"
    ranks_per_host: int = 99

    @property
    def is_098(self):
        return self.version.startswith("0.")

    def write(self, folder):
        tasks = "".join(task_xml(self, rank) for rank in range(self.ranks))
        head = '<?xml version="1.0" encoding="iso-8859-1"?>\n<ipm_job_profile>\n'
        (folder / self.name).write_text(f"{head}{call_table(self)}{tasks}</ipm_job_profile>\n", encoding="latin-1")
        return folder / self.name


LOGS = [
    Log(f"ada.{START}.123456.0", "0.983"),
    Log("terse-2.0.0.ipm.xml", "2.0.0", ranks=4, ranks_with_rows=0),
    Log("many-hosts-2.0.5.ipm.xml", "2.0.5", ranks=8, ranks_with_rows=0, job_id="31337", ranks_per_host=1),
    Log("terse-nested-2.0.6.ipm.xml", "2.0.6", ranks=3, ranks_with_rows=0, is_nested=True, has_io=True),
    Log("nested-2.0.6.ipm.xml", "2.0.6", is_nested=True, has_io=True),
    Log("hidden-nesting-2.0.6.ipm.xml", "2.0.6", has_io=True),
    Log("unescaped-2.0.6.ipm.xml", "2.0.6", arguments="--if x<3&&größe"),
    Log("communicators-2.0.6.ipm.xml", "2.0.6", ranks=3, ranks_with_rows=1, has_communicators=True),
]


def wall_s(rank):
    return START_UP_S + rank / 8 + sum(wall for path, wall in REGION_WALLS.items() if "/" not in path)


def calls_of(log, rank):
    """IPM 2 rounds MPI's sizes down to three leading bits, so these have no more."""
    after, before = (rank + 1) % log.ranks, (rank - 1) % log.ranks
    calls = [
        Call("MPI_Init", "mpi_s", "ipm_noregion", 1, 0),
        Call("MPI_Comm_rank", "mpi_s", "ipm_noregion", 3, 0.001),
        Call("MPI_Bcast", "mpi_s", "solve", 12, 0.125, 1792),
        *(Call("MPI_Isend", "mpi_s", "solve/exchange", 50, 0.01, size, after) for size in (8, 640, 14336)),
        *(Call("MPI_Irecv", "mpi_s", "solve/exchange", 50, 0.02, size, before) for size in (8, 640, 14336)),
        *(Call("MPI_Wait", "mpi_s", "solve/exchange", 50, 0.25, 0, before, size) for size in (8, 640, 14336)),
        Call("MPI_Testall", "mpi_s", "solve/exchange", 70, 0.004),
        Call("MPI_Allreduce", "mpi_s", "solve/residual", 30, 1.25 if rank == 0 else 0.05, 16),
        Call("MPI_Barrier", "lbst_s", "dump", 1, 0.002 if rank == 0 else 0.75),
    ]
    if log.has_io and rank == 0:
        calls += [
            Call("fopen", "io_s", "dump", 1, 0.015),
            Call("write", "io_s", "dump", 300, 0.5, 333),
            Call("fsync", "io_s", "dump", 2, 0.2),
            Call("fflush", "io_s", "ipm_noregion", 9, 0.003),
        ]
    return calls


def seconds_in(calls, *parts):
    return sum(call.seconds for call in calls if call.part in parts)


def is_inside(path, outer):
    return f"{path}/".startswith(f"{outer}/")


def listed_regions(log, rank):
    """Each rank numbers the regions in its own order. IPM 0.98 lists ipm_noregion first, and IPM 2 last."""
    named = [path for path in REGION_WALLS if path != "ipm_noregion" and (log.is_nested or "/" not in path)]
    ordered = named[::-1] if rank % 2 else named
    return ["ipm_noregion", *ordered] if log.is_098 else [*ordered, "ipm_noregion"]


def region_id(log, rank, path):
    listed = listed_regions(log, rank)
    position = listed.index(path if path in listed else path.split("/")[0])
    return position if log.is_098 else (position + 1) % len(listed)


def call_table(log):
    if log.is_098:
        return ""
    names = dict.fromkeys(call.name for call in calls_of(log, 0))
    sections = {"MPI": [name for name in names if name.startswith("MPI_")] + ["MPI_Scatterv"]}
    if log.has_io:
        sections["POSIXIO"] = [name for name in names if not name.startswith("MPI_")] + ["__xstat64"]
    lines = [f'<calltable nsections="{len(sections)}" >']
    for module, entries in sections.items():
        lines.append(f'<section module="{module}" nentries="{len(entries)}" >')
        lines += [*(f'<entry name="{name}" />' for name in entries), "</section>"]
    return "\n".join([*lines, "</calltable>\n"])


def modules_xml(log):
    """Every rank repeats the time of rank 0."""
    times = {"MPI": seconds_in(calls_of(log, 0), "mpi_s", "lbst_s")}
    if log.has_io:
        times["POSIXIO"] = seconds_in(calls_of(log, 0), "io_s")
    modules = "".join(f'<module name="{name}" time="{time:.5e}" ></module>\n' for name, time in times.items())
    return f'<modules nmod="{len(times)}">\n{modules}</modules>'


def times_xml(wall, calls):
    mtime = seconds_in(calls, "mpi_s", "lbst_s")
    return f'wtime="{wall:.5e}" utime="{0.96 * wall:.5e}" stime="{0.03 * wall:.5e}" mtime="{mtime:.5e}"'


def func_xml(log, name, calls):
    same = [call for call in calls if call.name == name]
    moved = "" if log.is_098 else f' bytes="{sum(call.count * call.logged_size for call in same):.4e}"'
    count, seconds = sum(call.count for call in same), sum(call.seconds for call in same)
    return f'<func name="{name}" count="{count}"{moved} > {seconds:.4e} </func>'


def regions_xml(log, rank, parent=""):
    """A region's times and <func> totals include those of the regions inside it."""
    unused_counters = (
        ' <hpm api="DISABLED" ncounter="2" eventset="0" gflop="-1.0000e-09" >\n'
        '<counter name="NULL" > 0 </counter>\n<counter name="(null)" > 0 </counter>\n</hpm>'
    )
    paths = [path for path in listed_regions(log, rank) if path.rpartition("/")[0] == parent]
    lines = []
    for path in paths:
        calls = [call for call in calls_of(log, rank) if is_inside(call.region, path)]
        label, number = path.rpartition("/")[2], "" if log.is_098 else f'id="{region_id(log, rank, path)}"'
        lines.append(f'<region label="{label}" nexits="1" {times_xml(REGION_WALLS[path], calls)} {number}>')
        lines.append(unused_counters if log.is_098 else modules_xml(log))
        lines += [func_xml(log, name, calls) for name in dict.fromkeys(call.name for call in calls)]
        lines.append(f"{regions_xml(log, rank, path)}</region>")
    return "\n".join([f'<regions n="{len(paths)}" >', *lines, "</regions>\n"]) if paths else ""


def hash_xml(log, rank):
    """Rows come in no useful order, and `nlog` is wrong."""
    rows = sorted(calls_of(log, rank), key=lambda call: call.name[::-1])
    lines = [f'<hash nlog="7" nkey="{len(rows)}" >']
    for number, call in enumerate(rows, 1):
        key = number << 50 if log.is_098 else f"{number << 118:032X}"
        if log.is_098:
            rest = f'count="{call.count}"'
        elif log.has_communicators:
            rest = f'commid="0" count="{call.count}" tid="0" op="0" dtype="0"'
        else:
            rest = f'callsite="0" count="{call.count}" tid="0"'
        mean = call.seconds / call.count
        lines.append(
            f'<hent key="{key}" call="{call.name}" bytes="{call.logged_size}" orank="{call.peer}" '
            f'region="{region_id(log, rank, call.region)}" {rest} >{call.seconds:.4e} {mean:.4e} {mean:.4e}</hent>'
        )
    return "\n".join([*lines, "</hash>"])


def process_xml(log):
    """None of the user's text is escaped."""
    if not log.is_098:
        return f'<cmdline realpath="/apps/wave" md5sum="00c0ffee" >./wave {log.arguments} </cmdline>'
    return (
        f'<cmdline realpath="/apps/wave" >./wave {log.arguments} </cmdline>\n'
        "<exec><pre>\n-rwxr-x--- 1 ada ocean wave\n</pre></exec>\n<exec_bin><pre>\nunknown\n</pre></exec_bin>\n"
        "<env>IPM_LOG=full</env>\n<env>SHELL=/bin/csh</env>\n"
        "<ru_s_ti>1.0000e-02 2.0000e-02 9000 0 0 0 700 3 0 0 0 0 0 0 50 5</ru_s_ti>\n<call_mask >\n</call_mask >"
    )


def task_xml(log, rank):
    end, hosts = START + wall_s(rank), math.ceil(log.ranks / log.ranks_per_host)
    cookie, group, gflop = (f"{START}.123456", "groupname", -1) if log.is_098 else ("nocookie", "allocationname", 0)
    threads = 'omp_num_threads="1"' if log.version == "2.0.6" else ""
    lines = [
        f'<task ipm_version="{log.version}" cookie="{cookie}" mpi_rank="{rank}" mpi_size="{log.ranks}" '
        f'stamp_init="{START:.6f}" stamp_final="{end:.6f}" username="ada" {group}="ocean" flags="0" '
        f'pid="{70 + rank}" >',
        f'<job nhosts="{hosts}" ntasks="{log.ranks}" start="{START}" final="{end:.0f}" cookie="{cookie}" '
        f'code="unknown" >{log.job_id}</job>',
        f'<host mach_name="x86_64" mach_info="x86_64_Linux" >c{rank // log.ranks_per_host}</host>',
        f'<perf {times_xml(wall_s(rank), calls_of(log, rank))} gflop="{gflop:.5e}" '
        f'gbyte="1.25000e-01" {threads}></perf>',
        "" if log.is_098 else modules_xml(log),
        '<switch bytes_tx="0.00000e+00" bytes_rx="0.00000e+00" ></switch>',
        process_xml(log),
        f'<comms n="1" ><comm id="0" size="{log.ranks}" ></comm></comms>' if log.has_communicators else "",
        regions_xml(log, rank),
        hash_xml(log, rank) if rank < log.ranks_with_rows else "",
        f'<internal rank="{rank}" log_i="{end:.6f}" log_t="1.4000e+09" report_delta="-1.0000e+00" '
        f'fname="./{log.name}" logrank="0" ></internal>',
        "</task>",
    ]
    return "".join(f"{line}\n" for line in lines if line)
