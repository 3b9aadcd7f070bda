"""What the pages' terms mean. Wherever a heading or label is one of them, scripts/terms.js lets it explain itself."""

from ipm.analyses.account.causes import CAUSES

_PARALLEL = "Load balance times communication: the share of the time that the ranks work."
_BALANCE = "The mean rank's work, over the busiest rank's. 100% is an even share."
_LIMIT = "the greatest loss against perfect scaling"

TERMS = {
    "CALC": "Time outside MPI and I/O calls: the program's own work, its libraries, and any sleep.",
    "MPI": "Time in MPI calls, other than barriers and file I/O.",
    "IO": "Time in file calls: POSIX, stdio and MPI-IO.",
    "LBST": "Load-balance and synchronisation time: time in barriers.",
    "MPI waiting": "The MPI time in which a rank waited, as far as each call's own times show it.",
    "Waiting": "Time spent waiting for another rank. In tables, as far as each call's own times show it.",
    "All waiting": "MPI waiting and LBST together.",
    "Rank": "One MPI process, by its number in MPI_COMM_WORLD.",
    "Region": "A phase that the program marks. ipm_main is the whole run, and ipm_noregion all that is in no region.",
    "Entries": "How often a rank entered the region; the most of any rank.",
    "Site": "The line of the program that made the call.",
    "Peer": "The other rank of a message, or the root of a collective.",
    "Communicator": "A group of ranks that make MPI calls together.",
    "Waits least": "The rank that waited least, and so most likely the one that the others waited for.",
    "Most": "The greatest value on any one rank, and that rank.",
    "Least": "The smallest value of any rank or call.",
    "Most / mean": "How many times the mean the greatest value is. 1 is an even share.",
    "Share": "Of the time in the chosen region; in Functions, of its CALC.",
    "Wall time": "Time by the clock, from the end of MPI_Init to MPI_Finalize.",
    "CPU time": "Time on a processor, of all threads.",
    "Useful work": "Time in which the program computes and has a CPU.",
    "Parallel efficiency": _PARALLEL,
    "Load balance": _BALANCE,
    "Balance": _BALANCE,
    "Communication": "The busiest rank's work, over the wall time. 100% means that it never waits or sends.",
    "Thread efficiency": "The share of CALC in which the compute threads work.",
    "Compute scaling": "Falls when the same work takes more CALC and IO time on more cores.",
    "Efficiency": "The baseline's cost over this run's. 100% is perfect scaling.",
    "Speed-up": "The time before, over the time after. Above 1 is faster.",
    "Limiting region": f"The region with {_LIMIT}.",
    "Limiting call": f"The call in that region with {_LIMIT}. CALC means that it is in no call.",
    "Time lost": "Seconds per rank beyond what perfect scaling would take.",
    "Category": "The kind of code, told by the names of its library and function.",
    "Pattern": "The shape that the messages between ranks form.",
    "Ping-pong latency": "The one-way time of a small message between two ranks that answer each other at once.",
    "Fitted bandwidth": "The rate that best fits the quickest blocking sends and receives of each size.",
    "Usual size": "The size of a typical read or write.",
    "Metadata": "Opens, closes, seeks and syncs.",
    "Quota": "The cgroup's limit on CPU time, in CPUs.",
    "Cores given": "The cores that the job may use on this host.",
    "Compute threads": "Threads that do the program's work, unlike MPI's helpers.",
    "Running": "The mean number of the job's threads that had a CPU.",
    "Queued": "Ready to run, but waiting for a CPU.",
    "Spinning": "On a CPU, but only waiting for another thread.",
    "Asleep": "Neither running nor ready to run.",
    "May run on": "The thread's affinity: the CPUs that it is allowed.",
    "Of peak": "Gflop/s as a share of one rank's peak rate.",
    "Core-hours": "Cores times hours. With Slurm's charges, what the jobs were charged.",
    "Wasted": "Core-hours lost to waiting, messages, I/O, sleep and idle cores: the most that tuning could win back.",
    "Idle cores": "Cores that were allocated, and that no rank used.",
    "Unseen": "Allocated but not profiled: start-up, ranks without the library, and the rest of the job's script.",
    "Profiled": "The share of the charged core-hours that profiles cover.",
    "Own code": "Sampled core-hours in the library's own code.",
    "In its calls": "Core-hours in the MPI and I/O calls that the library made.",
}
TERMS |= {
    cause.title: f"{cause.meaning[0].upper()}{cause.meaning[1:]}."
    for name, cause in CAUSES.items()
    if cause.title not in TERMS and not name.startswith("useful_")
}
