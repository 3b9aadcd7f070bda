"""What all commands share: their help, and how they fail."""

import os
import shutil
import signal
import subprocess

import pytest
from click.testing import CliRunner
from ipm.cli import main
from mpi_jobs import IPM, ROOT, run
from profile_xml import Task, write_profile


@pytest.fixture
def folder(tmp_path):
    write_profile(tmp_path / "job.xml", [Task({"→": 1.0})] * 2)
    write_profile(tmp_path / "slow.xml", [Task({"→": 2.0})] * 2)
    (tmp_path / "loop").symlink_to("loop")
    return tmp_path


def shell(line, folder):
    return run(["sh", "-c", line], folder, {**os.environ, "PATH": f"{IPM.parent}:{os.environ['PATH']}"})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ipm --nonsense", "--nonsense"),
        ("ipm nonsense", "No such command"),
        ("ipm place job.xml", "--ranks-per-node"),
        ("ipm export job.xml", "breakdown, calls"),
        ("ipm workload sql store", "QUERY"),
        ("ipm diff job.xml 'a\n\x1b[2J'", r"a\n\x1b[2J"),
        ("ipm --help > /dev/full", "cannot write the output: No space left"),
        ("ipm diff job.xml job.xml > /dev/full", "cannot write the output: No space left"),
        ("ipm export job.xml --table breakdown > /dev/full", "cannot write the output: No space left"),
        ("ipm place job.xml --ranks-per-node 1 -o loop/x", "cannot write loop/x"),
        ("mkdir gone; cd gone; rmdir ../gone; ipm run true", "the current folder no longer exists"),
        ("ipm calibrate --mpicc false", "false ended with status 1"),
        ("ipm_parse -full", "PROFILE"),
        ("ipm diff job.xml slow.xml --fail-above 1 > /dev/full", "cannot write the output: No space left"),
        ("ulimit -f 1; ipm report job.xml -o page.html", "cannot write page.html: File too large"),
        ("ulimit -f 1; ipm workload add store job.xml", "File too large"),
    ],
)
def test_a_failure_is_one_line_and_status_2(line, cause, folder):
    done = shell(line, folder)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert message.startswith(("ipm: ", "ipm_parse: ")) and cause in message


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "ipm: there is not enough memory"),
        (ImportError("advice\n\nlibm.so: failed to map segment"), "ipm: cannot load a library: libm.so: failed to map"),
        (KeyError("two\nlines"), "ipm: unexpected KeyError at test_cli.py:"),
    ],
)
def test_no_failure_is_taken_for_a_regression(error, cause, folder, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr("ipm.commands.diff.changes", fail)
    result = CliRunner().invoke(main, ["diff", str(folder / "job.xml"), str(folder / "job.xml")])
    (message,) = result.stderr.splitlines()
    assert result.exit_code == 2 and message.startswith(cause)


@pytest.mark.parametrize(
    ("line", "status"),
    [("ipm diff job.xml job.xml 2>&-", 0), ("ipm diff job.xml none 2>/dev/full", 2), ("ipm 2>/dev/full", 2)],
)
def test_a_closed_or_full_standard_error_leaves_the_status_alone(line, status, folder):
    assert shell(line, folder).returncode == status


@pytest.mark.parametrize("limit_mb", range(60, 140, 10))
def test_no_limit_on_memory_is_taken_for_a_regression(limit_mb, folder):
    done = shell(f"ulimit -v {limit_mb}000; ipm diff job.xml job.xml --fail-above 1", folder)
    assert (done.returncode, len(done.stderr.splitlines())) in ((0, 0), (2, 1))


def test_a_closed_pipe_is_quiet_and_is_not_taken_for_a_regression(folder):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([IPM, "diff", "job.xml", "job.xml"], cwd=folder, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, b"")


def test_a_closed_or_narrow_output_does_no_harm(folder):
    assert shell("ipm export job.xml --table breakdown >&-", folder).returncode == 0
    assert r"\u2192" in shell("PYTHONIOENCODING=latin-1 ipm diff job.xml job.xml", folder).stdout


def test_help_cuts_no_commands_summary_short(folder):
    listed = shell("ipm --help; ipm workload --help", folder).stdout.splitlines()
    assert any("recover" in line for line in listed)
    assert not [line for line in listed if line.endswith("...") and not line.startswith("Usage")]


def test_version(folder):
    assert shell("ipm --version", folder).stdout.startswith("ipm 3.")


def test_gather_names_a_missing_folder_but_lets_the_other_nodes_go_on(folder):
    done = shell("ipm gather typo all", folder)
    assert done.returncode == 0 and "no folder typo" in done.stderr


@pytest.fixture
def spools(folder):
    return shutil.copytree(ROOT / "tests/robustness/format-1", folder / "spools")


def test_recover_takes_a_trailing_slash_for_a_folder(folder, spools):
    assert shell("ipm recover spools -o new/", folder).returncode == 0
    assert len(list(folder.glob("new/*.ipm.xml"))) == 1


def test_a_failed_gather_names_its_cause_once_and_keeps_the_spools(folder, spools):
    done = shell("ipm gather spools job.xml", folder)
    assert (done.returncode, done.stderr.count("Not a directory")) == (2, 1)
    assert len(list(spools.glob("*.spool"))) == 3
