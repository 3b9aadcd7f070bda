"""Counts from a profile's XML, read without the reporter."""

import xml.etree.ElementTree as ET
from collections import Counter


def tasks(profile):
    return {int(task.get("mpi_rank")): task for task in ET.parse(profile).iter("task")}


def mpi_calls(task, region=None):
    """{call: (count, bytes)}, over all regions or in the one with that label."""
    ids = {entry.get("id") for entry in task.iter("region") if region in (None, entry.get("label"))}
    counts, sizes = Counter(), Counter()
    for row in task.iter("hent"):
        if row.get("call").startswith("MPI_") and row.get("region") in ids:
            count = int(row.get("count"))
            counts[row.get("call")] += count
            sizes[row.get("call")] += int(row.get("total_bytes") or count * int(row.get("bytes")))
    return {call: (counts[call], sizes[call]) for call in counts}


def flops(task, region):
    return float(task.findtext(f".//region[@label='{region}']/hpm/counter[@name='flops']"))


def traffic(profile, side):
    """{(source, dest): (messages, bytes)} as the senders ("sent") or the receivers ("received") recorded it."""
    counts, sizes = Counter(), Counter()
    for rank, task in tasks(profile).items():
        for entry in task.iter(side):
            peer = int(entry.get("orank"))
            pair = (rank, peer) if side == "sent" else (peer, rank)
            counts[pair] += int(entry.get("count"))
            sizes[pair] += int(entry.get("total_bytes"))
    return {pair: (counts[pair], sizes[pair]) for pair in counts}
