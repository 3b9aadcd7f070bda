"""The findings on the recorded corpus. `make record-corpus` records it again."""

import gzip
import re

import pytest
from corpus.case import twins
from corpus.recording import FOLDER, SUFFIX, answers_path, replay
from corpus.scoring import HEADING, figures, score, targeted
from corpus.sets import SETS

RECORDINGS = [path for cases in SETS.values() for case in cases for path in twins(FOLDER, case, SUFFIX)]
FILES = [*RECORDINGS, *map(answers_path, RECORDINGS)]


@pytest.mark.parametrize("name", SETS)
def test_the_findings_meet_their_targets(name):
    scores = [score(case, FOLDER, SUFFIX, replay) for case in SETS[name]]
    results = targeted(name, figures(scores)).values()
    assert all(figure.is_met for figure in results), "\n".join(map(str, [HEADING, *scores, *results]))


def test_each_job_has_a_recording_and_each_recording_a_job():
    assert sorted(FOLDER.glob("*/*")) == sorted(FILES)


def test_no_recording_names_the_machine_that_made_it():
    general = {"apps", "scratch", "usr", "lib", "lib64", "etc", "proc", "sys", "dev"}
    for path in FILES:
        text = gzip.decompress(path.read_bytes()).decode()
        assert set(re.findall(r'(?<=[">\s])/(\w+)/', text)) <= general, path
        assert set(re.findall(r'username="(.*?)"', text)) <= {"user"}, path
        assert set(re.findall(r"<host\b[^>]*>(.*?)<", text)) <= {"node00"}, path
