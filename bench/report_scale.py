"""Times `ipm report -o PAGE` on made-up jobs of many ranks, against `xmllint --stream` merely reading them.

The job is a periodic 2-D halo exchange with 100 rows per rank, in which rank 7 is late for a barrier.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import targets

RANKS, DENSE_RANKS = (4096, 65536), 2048
FORMATS = {True: "IPM 2", False: "format 1"}  # by whether the profile is old
LATE_RANK = 7
MOST_RATIO, MOST_MEMORY, MOST_PAGE, MOST_DENSE_S = 2, 1e9, 3e6, 5

Row = tuple[str, int, int, float]  # call, size, peer, and the seconds of its 1,000 calls


def rows_of(rank: int, ranks: int) -> list[Row]:
    width = math.isqrt(ranks)
    peers = [(rank + step) % ranks for step in (1, -1, width, -width)]
    calls = ("MPI_Isend", "MPI_Recv")
    halo = [(call, 64 << shift, peer, 0.1) for call in calls for shift in range(12) for peer in peers]
    sums = [("MPI_Allreduce", size, -1, 0.1) for size in (8, 16, 8192)]
    return [*halo, *sums, ("MPI_Barrier", 0, -1, 0.001 if rank == LATE_RANK else 10.0)]


def task_xml(rank: int, ranks: int, old: bool) -> str:
    """`old` gives a log of IPM 2, which lacks the four parts, traffic, sites and the timeline."""
    rows = rows_of(rank, ranks)
    calls = list(dict.fromkeys(row[0] for row in rows))
    mpi_s, lbst_s = sum(row[3] for row in rows[:-1]), rows[-1][3]
    times = f'wtime="100.0" utime="99.0" stime="1.0" mtime="{mpi_s + lbst_s:.4f}"'
    if not old:
        times += f' calc_s="{100 - mpi_s - lbst_s:.4f}" mpi_s="{mpi_s:.4f}" io_s="0" lbst_s="{lbst_s}"'
    lines = [
        f'<task mpi_rank="{rank}" mpi_size="{ranks}" stamp_init="1700000000.0" username="demo" pid="{1000 + rank}">',
        f'<host>node{rank // 64:04}</host><perf {times} gbyte="1.5"/><cmdline realpath="/demo/halo">./halo</cmdline>',
        f'<regions n="1"><region label="ipm_noregion" nexits="1" {times} id="0">',
    ]
    for call in calls:
        same = [row for row in rows if row[0] == call]
        moved, seconds = 1000 * sum(row[1] for row in same), sum(row[3] for row in same)
        lines.append(f'<func name="{call}" count="{1000 * len(same)}" bytes="{moved}">{seconds:.4e}</func>')
    lines.append("</region></regions><hash>")
    for key, (call, size, peer, seconds) in enumerate(rows):
        scope = f' comm_size="{ranks}"' if peer < 0 and not old else ""
        name, other, site = (f"{key:032X}", max(peer, 0), 0) if old else (str(key), peer, 1 + calls.index(call))
        lines.append(
            f'<hent key="{name}" call="{call}" bytes="{size}" orank="{other}" region="0" callsite="{site}"{scope} '
            f'count="1000" tid="0">{seconds:.4e} 1.0000e-06 {seconds / 250:.4e}</hent>'
        )
    return "\n".join([*lines, "</hash>", *(() if old else additions(rows)), "</task>\n"])


def additions(rows: list[Row]) -> list[str]:
    moved = 1000 * sum(row[1] for row in rows[:48:4])
    flows = [f'region="0" orank="{row[2]}" count="12000" total_bytes="{moved}"' for row in rows[:4]]
    parts = {"mpi": 202_000, "io": 0, "lbst": int(rows[-1][3] * 20_400)}
    bins = "".join(f"<{part}>{f'{microseconds} ' * 49}</{part}>" for part, microseconds in parts.items())
    return [
        "<traffic>",
        *(f"<{tag} {flow}/>" for tag in ("sent", "received") for flow in flows),
        '</traffic><binaries><binary id="0" kind="program" path="/demo/halo"/></binaries><sites>',
        *(f'<site id="{site}" frames="0+{4096 + 64 * site:x}"/>' for site in range(1, 5)),
        f'</sites><timeline step_s="2.048">{bins}</timeline>',
    ]


def write_profile(path: Path, tasks: Iterable[str], old: bool) -> None:
    with path.open("w") as file:
        file.write("<ipm_job_profile>\n" if old else '<ipm_job_profile format="1">\n')
        file.writelines(tasks)
        file.write("</ipm_job_profile>\n")


def measure(*command: str | Path) -> tuple[float, int]:
    """Seconds and peak bytes of memory."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def show(ipm: str, folder: Path, ranks: int, old: bool) -> None:
    profile, page = folder / "halo.ipm.xml", folder / "halo.html"
    write_profile(profile, (task_xml(rank, ranks, old) for rank in range(ranks)), old)
    commands = (("xmllint", "--stream", "--noout", profile), (ipm, "report", profile, "-o", page))
    runs = [[measure(*command) for command in commands] for _ in range(2)]
    (read_s, _), (page_s, memory) = (min(both) for both in zip(*runs, strict=True))
    ratio, size = page_s / read_s, page.stat().st_size
    is_named = f"Rank {LATE_RANK} is late" in page.read_text()

    def mark(what: str, is_met: bool) -> str:
        return targets.mark(f"{FORMATS[old]}, {ranks:,} ranks: {what}", is_met)

    print(
        f"{FORMATS[old]:8} {ranks:6} {profile.stat().st_size / 1e6:4.0f} MB {read_s:6.2f} s {page_s:5.2f} s "
        f"{ratio:4.1f} x{mark('the time', ratio <= MOST_RATIO or ranks < RANKS[-1])}"
        f"{memory / 1e6:4.0f} MB{mark('the memory', memory < MOST_MEMORY)}"
        f"{size / 1e6:5.2f} MB{mark('the size of the page', size < MOST_PAGE)} "
        f"{'names' if is_named else 'does not name'} rank {LATE_RANK}{mark('the finding', is_named)}"
    )


def dense_task_xml(rank: int, ranks: int) -> str:
    """Every rank sends to every other, as in MPI_Alltoallv."""
    times = 'wtime="100" utime="99" stime="1" mtime="10" calc_s="90" mpi_s="10" io_s="0" lbst_s="0"'
    flows = (f'<sent region="0" orank="{peer}" count="1000" total_bytes="8192000"/>\n' for peer in range(ranks))
    return (
        f'<task mpi_rank="{rank}" mpi_size="{ranks}"><host>node{rank // 64:04}</host><perf {times}/>\n'
        f'<regions><region label="ipm_noregion" id="0" {times}/></regions><hash>\n'
        f'<hent call="MPI_Alltoallv" bytes="{8192 * ranks}" comm_size="{ranks}" count="1000">10 0.01 0.01</hent>\n'
        f"</hash><traffic>\n{''.join(flows)}</traffic></task>\n"
    )


def show_dense(ipm: str, folder: Path) -> None:
    profile = folder / "dense.ipm.xml"
    write_profile(profile, (dense_task_xml(rank, DENSE_RANKS) for rank in range(DENSE_RANKS)), old=False)
    seconds, memory = min(measure(ipm, "report", profile, "-o", folder / "dense.html") for _ in range(2))
    mark = targets.mark("the time for a dense all-to-all", seconds < MOST_DENSE_S)
    size_mb = profile.stat().st_size / 1e6
    print(f"all-to-all of {DENSE_RANKS} ranks, {size_mb:.0f} MB: {seconds:.2f} s{mark}{memory / 1e6:.0f} MB")


def main(ipm: str, folder: Path) -> None:
    print(f"{'profile':8} {'ranks':>6} {'XML':>7} {'xmllint':>8} {'page':>7} {'ratio':>6} {'memory':>7} {'size':>8}")
    for old in FORMATS:
        for ranks in RANKS:
            show(ipm, folder, ranks, old)
    show_dense(ipm, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
    targets.exit_if_any_missed()
