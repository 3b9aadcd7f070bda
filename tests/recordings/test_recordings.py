"""The kept profiles, and the command that records them."""

import dataclasses
import gzip
import xml.etree.ElementTree as ET
from pathlib import PurePosixPath

import pytest
from recordings.jobs import FOLDER, JOBS, recording
from recordings.record import Disturbed, run_undisturbed


def test_each_job_has_a_recording_and_each_recording_a_job():
    assert set(FOLDER.glob("*/*.gz")) == set(map(recording, JOBS))


def test_no_recording_names_the_machine_that_made_it():
    for name in JOBS:
        root = ET.fromstring(gzip.decompress(recording(name).read_bytes()))
        texts = [text for element in root.iter() for text in (element.text or "", *element.attrib.values())]
        folders = {
            str(PurePosixPath(word).parent) for text in texts for word in text.replace("I/O", "").split() if "/" in word
        }
        assert folders <= {".", "/apps", "/scratch"}, name
        assert {(task.get("username"), task.findtext("host")) for task in root.iter("task")} == {("user", "node00")}


def test_a_run_whose_ranks_waited_for_a_cpu_is_refused(tmp_path):
    """Its two ranks compute on one core, so one of them waits for at least half of the run, whatever the load."""
    job = dataclasses.replace(JOBS["sick/starved"], shares_a_core=False)
    with pytest.raises(Disturbed, match=r"a rank lacked a CPU for ([4-9]\d|100)% of the run"):
        run_undisturbed(tmp_path, job)
