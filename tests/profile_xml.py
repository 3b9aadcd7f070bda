"""Builds format-1 profiles from a compact description.

    write_profile(tmp_path / "a.ipm.xml", [
        Task({"step": 10.0, "step/halo": 2.0}, [Row("MPI_Send", 1.5, count=10, size=800, peer=1, region="step/halo")]),
        Task({"step": 10.0}, wall=12.0),
    ])

Parts, <func> totals, traffic and files follow from the rows, as they do in the library.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree
from lxml.builder import E

# What each call does, stated here so that no right answer comes from the reporter. Add a call before using it.
CALLS_BY_ROLE = {
    "sent": "MPI_Send MPI_Ssend MPI_Isend MPI_Sendrecv MPI_Sendrecv_replace MPI_Put",
    "received": "MPI_Recv MPI_Irecv",
    "barrier": "MPI_Barrier",
    "collective": "MPI_Allreduce MPI_Reduce MPI_Bcast MPI_Scan MPI_Alltoall MPI_Alltoallv MPI_Ialltoall MPI_Ialltoallw",
    "other MPI": "MPI_Init MPI_Finalize MPI_Wait MPI_Waitall MPI_Test MPI_Comm_rank MPI_Comm_split MPI_Type_vector "
    "MPI_Alltoall_init MPI_Alltoallv_init",
    "read": "read fread",
    "write": "write pwrite fwrite fprintf MPI_File_write MPI_File_write_at MPI_File_write_at_all",
    "meta": "open close fsync",
}
ROLE = {call: role for role, calls in CALLS_BY_ROLE.items() for call in calls.split()}
PART_OF_ROLE = {"barrier": "lbst_s", "read": "io_s", "write": "io_s", "meta": "io_s"}  # The others are "mpi_s".


@dataclass
class Row:
    call: str
    seconds: float = 0.0  # of all its calls
    count: int = 1
    size: int = 0
    peer: int = -1
    region: str = ""  # a path of labels joined by "/", or a tuple of them; "" is ipm_noregion
    least: float | None = None  # the mean unless given
    greatest: float | None = None
    site: str = ""  # frames, such as "0+1271"; binary 0 is the program, and 1 a library
    file: str = ""
    thread: int = 0
    comm_size: int | None = None  # for a collective, the world's unless given
    extra: dict = field(default_factory=dict)  # more attributes, such as {"folded": 1}


@dataclass
class Task:
    regions: dict = field(default_factory=dict)  # wall seconds by path, nested regions included
    rows: list = field(default_factory=list)
    wall: float | None = None  # unless given, the outermost regions and the rows outside them
    flops: dict = field(default_factory=dict)  # by path, nested regions included
    host: str = "node00"
    cpu_share: float = 1.0
    rank: int | None = None  # its position unless given
    state: str = "finished"
    perf: dict = field(default_factory=dict)  # attributes of <perf> to add or replace
    binaries: list = field(default_factory=list)  # the attributes of real ones, in place of the two made-up ones
    extra: str = ""  # more XML: <timeline>, <calling>, <idle>, <lost>


def write_profile(path, tasks, **job):
    Path(path).write_bytes(profile_xml(tasks, **job))
    return Path(path)


def profile_xml(tasks, ranks=None, terse=False, partial=False, absent=None, **job):
    """`absent` maps lists of ranks to reasons. `job` may set program, arguments, user, start, cookie and job_id,
    and as `slurm` further attributes of <job>.
    """
    job = {"program": "/apps/solver", "arguments": "", "user": "user", "start": 1700000000, "job_id": "4242"} | job
    job.setdefault("cookie", f"{job['start']}-5f3a91c2")
    job |= {"ranks": ranks or len(tasks), "hosts": len({task.host for task in tasks})}
    root = element("ipm_job_profile", element("calltable", nsections=0), format=1, partial=1 if partial else None)
    root.extend(element("absent", ranks=listed, why=why) for listed, why in (absent or {}).items())
    root.extend(task_element(task, at if task.rank is None else task.rank, job, terse) for at, task in enumerate(tasks))
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def element(tag, *children, **attributes):
    return E(tag, *children, {name: str(value) for name, value in attributes.items() if value is not None})


def path_of(region):
    return region if isinstance(region, tuple) else tuple(filter(None, region.split("/")))


def task_element(task, rank, job, terse):
    walls = {path_of(region): wall for region, wall in task.regions.items()}
    outer = sum(wall for path, wall in walls.items() if len(path) == 1)
    outside = sum(row.seconds for row in task.rows if not row.region and row.thread == 0)
    wall = outer + outside if task.wall is None else task.wall
    walls[()] = wall - outer
    ids = {path: number + 1 if path else 0 for number, path in enumerate(walls)}
    sites = {site: number for number, site in enumerate(dict.fromkeys(r.site for r in task.rows if r.site), 1)}
    files = {file: number for number, file in enumerate(dict.fromkeys(r.file for r in task.rows if r.file), 1)}
    start, cookie = job["start"], job["cookie"]
    perf = {"gflop": 0, "gbyte": 0.25, "omp_num_threads": 1, "threads": 1, "init_s": 0.1, "paused_s": 0}
    perf |= {"call_cost_s": 2e-8} | times(task, wall, task.rows) | task.perf
    rows = [hent(row, key, ids, sites, files, job["ranks"]) for key, row in enumerate(task.rows, 1)]
    detail = [
        element("hash", *rows, nlog=sum(row.count for row in task.rows), nkey=len(rows)),
        traffic(task, ids),
        element("files", *(file_element(task, path, number) for path, number in files.items())),
        element("binaries", *(element("binary", **facts) for facts in task.binaries or made_up_binaries(job))),
        element("sites", *(element("site", id=number, frames=frames) for frames, number in sites.items())),
    ]
    return element(
        "task",
        element(
            "job",
            job["job_id"],
            nhosts=job["hosts"],
            ntasks=job["ranks"],
            start=int(start),
            cookie=cookie,
            **job.get("slurm", {}),
        ),
        element("host", task.host, mach_name="x86_64", mach_info="x86_64_Linux"),
        element("perf", **perf),
        element("cmdline", f"{job['program']} {job['arguments']}".strip(), realpath=job["program"], md5sum=""),
        regions_element(task, (), walls, ids),
        *(part for part in detail if not terse or part.tag in ("traffic", "files")),
        *etree.fromstring(f"<extra>{task.extra}</extra>"),
        element("internal", rank=rank, logrank=0),
        ipm_version="3.0.0",
        cookie=cookie,
        mpi_rank=rank,
        mpi_size=job["ranks"],
        stamp_init=start,
        stamp_final=start + wall,
        username=job["user"],
        pid=1000 + rank,
        state=task.state,
    )


def times(task, wall, rows):
    parts = {"mpi_s": 0.0, "io_s": 0.0, "lbst_s": 0.0}
    for row in (row for row in rows if row.thread == 0):
        parts[PART_OF_ROLE.get(ROLE[row.call], "mpi_s")] += row.seconds
    mtime = sum(row.seconds for row in rows if row.thread == 0 and row.call.startswith("MPI_"))
    calc = wall - sum(parts.values())
    assert calc > -1e-9, "the rows take longer than their region"
    return {"wtime": wall, "utime": wall * task.cpu_share, "stime": 0, "mtime": mtime, "calc_s": max(calc, 0), **parts}


def regions_element(task, parent, walls, ids):
    regions = element("regions")
    flops = {path_of(region): count for region, count in task.flops.items()}
    for path in (path for path in walls if path[:-1] == parent):
        rows = [row for row in task.rows if path_of(row.region)[: len(path) or None] == path]
        label = path[-1] if path else "ipm_noregion"
        region = element("region", label=label, id=ids[path], nexits=1, **times(task, walls[path], rows))
        if path in flops:
            region.append(element("hpm", element("counter", str(int(flops[path])), name="flops")))
        for call in dict.fromkeys(row.call for row in rows):
            same = [row for row in rows if row.call == call]
            seconds, moved = sum(row.seconds for row in same), sum(row.count * row.size for row in same)
            region.append(element("func", str(seconds), name=call, count=sum(row.count for row in same), bytes=moved))
        if path and len(nested := regions_element(task, path, walls, ids)):
            region.append(nested)
        regions.append(region)
    regions.set("n", str(len(regions)))
    return regions


def hent(row, key, ids, sites, files, ranks):
    mean = row.seconds / row.count
    collective = ROLE[row.call] in ("barrier", "collective")
    return element(
        "hent",
        f"{row.seconds} {mean if row.least is None else row.least} {mean if row.greatest is None else row.greatest}",
        key=key,
        call=row.call,
        bytes=row.size,
        orank=row.peer,
        region=ids[path_of(row.region)],
        callsite=sites.get(row.site, 0),
        comm_size=row.comm_size or (ranks if collective else None),
        file=files.get(row.file),
        count=row.count,
        tid=row.thread,
        **row.extra,
    )


def traffic(task, ids):
    sums = defaultdict(lambda: [0, 0])
    for row in task.rows:
        if ROLE[row.call] in ("sent", "received") and row.peer >= 0 and "pending" not in row.extra:
            total = sums[ROLE[row.call], ids[path_of(row.region)], row.peer]
            total[0] += row.count
            total[1] += row.count * row.size
    entries = sorted(sums.items(), key=lambda item: item[0][0] != "sent")
    return element(
        "traffic",
        *(element(tag, region=at, orank=peer, count=n, total_bytes=moved) for (tag, at, peer), (n, moved) in entries),
    )


def file_element(task, path, number):
    facts = {}
    for name, moved in (("read", "read"), ("write", "written"), ("meta", None)):
        rows = [row for row in task.rows if row.file == path and ROLE[row.call] == name]
        facts |= {f"{name}s": sum(row.count for row in rows), f"{name}_s": sum(row.seconds for row in rows)}
        facts |= {f"bytes_{moved}": sum(row.count * row.size for row in rows)} if moved else {}
    return element("file", id=number, path=path, **facts)


def made_up_binaries(job):
    stamp = {"build_id": "", "size": 1, "mtime_ns": 1}
    return [
        {"id": 0, "kind": "program", "path": job["program"], **stamp},
        {"id": 1, "kind": "library", "path": "/usr/lib/libsolve.so", **stamp},
    ]
