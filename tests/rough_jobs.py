"""Run the scenarios of tests/robustness/programs, and read what they leave."""

import gzip
import re
import struct
import subprocess
import xml.etree.ElementTree as ET
from collections import Counter
from pathlib import Path

import pytest
import skips
from lxml import etree
from mpi_jobs import BUILD, HANG_S, ROOT, run

RECOVER = BUILD / "bin" / "ipm-recover"
SAMPLES = Path(__file__).parent / "robustness" / "format-1"
SAMPLES_BY_FORMAT = {1: SAMPLES, 2: SAMPLES.with_name("format-2")}
SCHEMA = etree.XMLSchema(file=ROOT / "docs" / "profile.xsd")
# Open MPI would otherwise wait two seconds before it ends the other ranks.
NO_GRACE = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}
HEAD = struct.Struct("<BBHHH")  # of a spool's record: type, sealed words, cells, seal, id


def facts(profile):
    """All that its tasks hold, but the release that wrote them."""
    return [
        (part.tag, {**part.attrib, "ipm_version": ""}, (part.text or "").strip())
        for task in profile.iter("task")
        for part in task.iter()
    ]


def parse(xml):
    """The root of a profile, which must follow the schema."""
    SCHEMA.assertValid(etree.fromstring(xml))
    return ET.fromstring(xml)


def read_profile(path):
    content = Path(path).read_bytes()
    return parse(gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content)


def recover(*words):
    """The recovered profile's root, and the messages."""
    done = subprocess.run([RECOVER, *words], capture_output=True, timeout=HANG_S)
    assert done.returncode == 0, done.stderr
    return parse(done.stdout), done.stderr.decode()


def await_deaths(*spools):
    """A launcher may return before the ranks that it killed are gone."""
    for path in [path for spool in spools for path in spool.glob("*.spool")]:
        subprocess.run(["flock", "--shared", "--wait", str(HANG_S), path, "true"], check=True)


def ranks_in(profile):
    return [int(task.get("mpi_rank")) for task in profile.iter("task")]


def counts(task):
    found = Counter()
    for row in task.iter("hent"):
        found[row.get("call")] += int(row.get("count"))
    return found


def totals(task, region, call):
    entry = task.find(f".//region[@label='{region}']/func[@name='{call}']")
    return int(entry.get("count")), int(entry.get("bytes"))


def sent_to_self(sizes):
    """The count and bytes of send_to_self in scenario.h."""
    return sizes, sizes * (sizes + 1) // 2


def warnings(job):
    return [line for line in job.stderr.splitlines() if line.startswith("IPM: ")]


def assert_counts_as_told(job, profile):
    told = re.findall(r"made (\d+) (\w+) (\d+)", job.stdout)
    assert job.returncode == 0 and told, job.stdout + job.stderr
    tasks = profile.findall("task")
    assert [(rank, call, str(counts(tasks[int(rank)])[call])) for rank, call, _ in told] == told


def run_with_mounts(script, command, folder, after="true"):
    """Runs the command in a mount namespace that the script has prepared. `after` can still see the mounts."""
    if subprocess.run(["unshare", "-m", "true"], capture_output=True).returncode != 0:
        pytest.skip(skips.NO_NAMESPACES)
    shell = f'set -e; {script}; status=0; "$@" || status=$?; {after}; exit $status'
    return run(["unshare", "-m", "sh", "-c", shell, "sh", *command], folder)
