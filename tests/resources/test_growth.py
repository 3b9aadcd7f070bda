"""Which courses of memory count as growth, whenever the readings happen to fall."""

import random

import ipm
import pytest
from profile_xml import Task, write_profile

MB = 1e6
# Resident MB at each share of a run of 100 s, and the MB/s that must be found.
COURSES = {
    "leak": (lambda at, _: 200 + 500 * at, 5),
    "leak after a large start": (lambda at, _: min(20 + 20000 * at, 2000) + 500 * at, 5),
    "leak in steps": (lambda at, _: 200 + 25 * int(20 * at), 5),
    "leak in the second half": (lambda at, _: 200 + 500 * max(at - 0.5, 0), 5),
    "leak under buffers that come and go": (lambda at, chance: 200 + 500 * at + chance.choice((0, 40)), 5),
    "level after a long start": (lambda at, _: 200 + 500 * min(at, 0.5), None),
    "a cache that fills up": (lambda at, _: 700 - 500 * 0.001**at, None),
    "one buffer for the output": (lambda at, _: 200 + 500 * (at > 0.8), None),
    "three phases": (lambda at, _: 200 + 300 * (at > 0.4) + 300 * (at > 0.6), None),
    "buffers that come and go": (lambda _, chance: chance.uniform(200, 700), None),
    "a trickle": (lambda at, _: 2000 + 30 * at, None),
}


@pytest.mark.parametrize("name", COURSES)
def test_only_steady_growth_is_found(tmp_path, name):
    course, rate = COURSES[name]
    for chance in map(random.Random, range(20)):
        count = chance.randint(17, 32)
        moments = [0, *((at + chance.uniform(-0.3, 0.3)) / count for at in range(1, count)), 1]
        rows = "".join(f'<row time_s="{100 * at}" resident_bytes="{int(MB * course(at, chance))}"/>' for at in moments)
        table = f'<table name="memory_points" columns="time_s:seconds resident_bytes:count">{rows}</table>'
        found = ipm.load(write_profile(tmp_path / "a.xml", [Task(wall=100.0, extra=table)])).findings
        rates = [float(row["text"].partition(" MB/s")[0].split()[-1]) for row in found]
        assert rates == ([pytest.approx(rate, rel=0.25)] if rate else [])
