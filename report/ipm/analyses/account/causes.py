"""The causes that the account has a row for."""

from typing import NamedTuple

from ipm.analyses.binaries.categories import CATEGORIES

USEFUL = "useful_"  # the prefix of the causes that are no loss
USEFUL_WORK = "useful_work"
IDLE_THREADS, NO_CPU, SLEEP = "idle_threads", "no_cpu", "sleep"
WAITING, TRANSFER, LATENCY, POLLING = "waiting", "transfer", "latency", "polling"
FILE_IO, FORMATTING, PROFILER, UNEXPLAINED = "io", "formatting", "profiler", "unexplained"
# The samples' categories that are no useful work.
LOSS_OF_CATEGORY = {"formatting": FORMATTING, "io_library": FILE_IO, "thread_wait": IDLE_THREADS, "mpi": LATENCY}
_TITLES = {"fft": "FFT", "gpu": "GPU", "kernel": "System calls", "solver": "Solvers"}


class Cause(NamedTuple):
    title: str
    meaning: str


CAUSES = {
    USEFUL_WORK: Cause("Computation", "CALC with a CPU, which no samples split further"),
    **{
        USEFUL + name: Cause(_TITLES.get(name, name.capitalize()), meaning)
        for name, meaning in CATEGORIES.items()
        if name not in LOSS_OF_CATEGORY
    },
    IDLE_THREADS: Cause("Idle threads", "what even shares of the threads' work would save"),
    NO_CPU: Cause("No CPU", "ready to run without a CPU, or waiting for a rank that is"),
    SLEEP: Cause("Sleep", "asleep outside MPI and file I/O, as on a timer, a lock or a device"),
    WAITING: Cause("Waiting", "waiting for a late rank, in a call, at a barrier or at the end"),
    TRANSFER: Cause("Transfer", "moving messages of 8 KiB or more"),
    LATENCY: Cause("Latency", "smaller messages, and the fixed cost of MPI calls"),
    POLLING: Cause("Polling", "in Test and Iprobe calls, and in the loops around them"),
    FILE_IO: Cause("File I/O", "in file calls, I/O libraries, and the routines that write output"),
    FORMATTING: Cause("Formatting", CATEGORIES["formatting"]),
    PROFILER: Cause("Profiler", "the estimated cost of timing the calls"),
    UNEXPLAINED: Cause("Unexplained", "paused, after a rank's death, or in calls that the profile lacks"),
}
