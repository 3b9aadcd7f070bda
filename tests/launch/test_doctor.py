"""`ipm doctor` passes a sound installation, and names each fault with its cure."""

import os
import re
import shutil

import pytest
from mpi_jobs import BUILD, IPM, LIBRARY, MPIS, launcher, run

JOB_CHECKS = ["launcher", "backend", "profile", "sampling", "roll call"]


def doctor(folder, *words, ipm=IPM, **settings):
    """The subjects that are well, and the text of each failure."""
    done = run([ipm, "doctor", *words], folder, os.environ | settings)
    failures = dict(re.findall(r"(?m)^FAILED  (.{12})(.*\n .*)", done.stdout))
    assert done.returncode == (2 if failures else 0) and not done.stderr, done.stderr
    assert not list(folder.glob(".ipm*"))
    well = [subject.strip() for subject in re.findall(r"(?m)^ok {6}(.{12})", done.stdout)]
    return well, {subject.strip(): text for subject, text in failures.items()}


@pytest.mark.parametrize("mpi", MPIS)
def test_a_sound_installation(mpi, tmp_path):
    settings = {"IPM_LOGDIR": "logs", "LD_PRELOAD": str(LIBRARY)}
    assert doctor(tmp_path, "--", *launcher(2, mpi), **settings) == (["IPM_LOGDIR", *JOB_CHECKS], {})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "subject", "cause"),
    [
        (["--mpicc", "no-such-compiler"], "compiler", "cannot be run"),
        (["--mpicc", "mpicc.openmpi", "--", *launcher(2)], "launcher", "every rank ran alone"),
        (["--", *launcher(1)], "launcher", "started 1 rank"),
        (["--mpicc", "mpicc.mpich", "--", "false"], "launcher", "false ended with status 1"),
    ],
)
def test_a_job_that_fails_without_ipm(words, subject, cause, tmp_path):
    well, failures = doctor(tmp_path, *words)
    assert (well, list(failures)) == ([], [subject]) and cause in failures[subject]


def test_a_missing_backend(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "bin").mkdir()
    shutil.copy(LIBRARY, tmp_path / "lib")
    for command in (IPM, BUILD / "bin" / "ipm-recover"):
        shutil.copy(command, tmp_path / "bin")
    well, failures = doctor(tmp_path, ipm=tmp_path / "bin" / "ipm")
    assert (well, list(failures)) == (["launcher"], ["backend"]) and "make backend" in failures["backend"]


@pytest.mark.slow
def test_a_launcher_that_cannot_tell_which_ranks_have_the_library(tmp_path):
    options = ["--mca", "pmix_base_async_modex", "1", "--mca", "pmix_base_collect_data", "0"]
    well, failures = doctor(tmp_path, "--", *launcher(2, "openmpi"), *options)
    assert (well, list(failures)) == (JOB_CHECKS[:-1], ["roll call"]) and "IPM_MERGE=files" in failures["roll call"]


def test_folders_and_settings(tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs").chmod(0o777)
    (tmp_path / "file").touch()
    _, failures = doctor(tmp_path, "--mpicc", "false", IPM_LOGDIR="logs", IPM_SPOOL="file/spool", IPM_DISABLE="yes")
    assert "chmod +t" in failures["IPM_LOGDIR"] and "is not a folder" in failures["IPM_SPOOL"]
    assert "IPM_DISABLE" in failures["settings"]


def test_a_centres_library_in_a_closed_folder(tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs").chmod(0o1777)
    for folder, file in (("bin", IPM), ("lib", LIBRARY)):
        (tmp_path / "closed" / folder).mkdir(parents=True)
        shutil.copy(file, tmp_path / "closed" / folder)
    (tmp_path / "closed").chmod(0o700)
    well, failures = doctor(tmp_path, "--mpicc", "false", ipm=tmp_path / "closed/bin/ipm", IPM_LOGDIR="logs")
    assert "IPM_LOGDIR" in well and "is closed to them" in failures["library"]
