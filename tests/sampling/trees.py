"""Reads the trees of samples with no help from the reporter."""

import re
import subprocess
from pathlib import Path

import pytest
import skips

PROGRAMS = Path(__file__).with_name("programs")
OFTEN = {"IPM_SAMPLE_HZ": 2500, "IPM_REPORT": "none"}


def trouble(profile):
    return profile.find(".//table[@name='sampling']/row").get("trouble")


def stacks(profile):
    """The thread, the frames from the root down, and the seconds of each node that has any."""
    if "TASK_WORK" in trouble(profile):
        pytest.skip(skips.NO_SAFE_TIMERS)
    for tree in profile.iter("samples"):
        paths = [()]
        for parent, frame, micros in map(str.split, tree.text.strip().splitlines()):
            paths.append((*paths[int(parent)], frame))
            if int(micros):
                yield int(tree.get("thread")), paths[-1], int(micros) / 1e6


def seconds(profile, wanted=lambda frames: True):
    return sum(time for _, frames, time in stacks(profile) if wanted(frames))


def passes_through(program, function):
    """A test of whether a stack has a frame in that function of the program."""
    symbols = subprocess.check_output(["nm", "--print-size", program], text=True)
    start, size = (int(word, 16) for word in re.search(rf"(\w+) (\w+) \w {function}\n", symbols).groups())
    return lambda frames: any(
        re.match("0[+@]", frame) and start <= int(frame[2:], 16) < start + size for frame in frames
    )
