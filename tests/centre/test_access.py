"""A store is private unless it is opened to a group, and believes a file's owner rather than its content."""

import os
import pwd
import stat
import subprocess

import pytest
from ipm.base.errors import InputError
from ipm.base.output import write_file
from ipm.workload import access
from ipm.workload.holdings import is_same_run
from mpi_jobs import HANG_S, IPM
from profile_xml import Task, write_profile


def ipm(folder, mask, *words):
    done = subprocess.run([IPM, *words], cwd=folder, umask=mask, capture_output=True, text=True, timeout=HANG_S)
    assert done.returncode == 0, done.stderr
    return done.stdout


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def folder(tmp_path):
    for name, wall in (("a.xml", 1), ("b.xml", 2)):
        write_profile(tmp_path / name, [Task(wall=wall)])
    return tmp_path


def test_a_new_store_and_its_page_are_private_and_an_open_one_stays_open(folder):
    ipm(folder, 0o002, "workload", "add", "store", "a.xml")
    ipm(folder, 0o002, "workload", "report", "store", "-o", "page.html")
    assert (mode(folder / "store"), mode(folder / "page.html")) == (0o700, 0o600)
    (folder / "store").chmod(0o755)
    ipm(folder, 0o022, "workload", "add", "store", "b.xml")
    ipm(folder, 0o022, "workload", "report", "store", "-o", "page.html")
    assert (mode(folder / "store"), mode(folder / "page.html")) == (0o755, 0o644)


def test_a_group_reads_what_was_there_and_what_is_added_later(folder):
    ipm(folder, 0o077, "workload", "add", "store", "a.xml")
    ipm(folder, 0o077, "workload", "add", "store", "a.xml", "--group", str(os.getgid()))
    ipm(folder, 0o077, "workload", "add", "store", "b.xml")
    ipm(folder, 0o077, "workload", "report", "store", "-o", "page.html")
    assert len(list(folder.glob("store/jobs/*.parquet"))) == 2
    for path in (folder / "store", folder / "page.html", *folder.glob("store/**/*")):
        assert mode(path) == (0o2750 if path.is_dir() else 0o640), path


def test_an_unknown_group_makes_no_store(folder):
    done = subprocess.run(
        [IPM, "workload", "add", "store", "a.xml", "--group", "no such"], cwd=folder, capture_output=True
    )
    assert done.returncode == 2 and b"no group 'no such'" in done.stderr and not (folder / "store").exists()


@pytest.mark.parametrize(("of_folder", "of_page"), [(0o1777, 0o600), (0o755, 0o644)])
def test_a_page_is_private_in_a_shared_folder(folder, of_folder, of_page):
    (folder / "out").mkdir()
    (folder / "out").chmod(of_folder)
    ipm(folder, 0o022, "report", "a.xml", "-o", "out/page.html")
    assert mode(folder / "out/page.html") == of_page


def test_another_users_file_is_that_users_job(folder, monkeypatch):
    assert access.true_owner((folder / "a.xml").stat()) is None
    if os.geteuid() == 0:
        owner = pwd.getpwnam("nobody")
        os.chown(folder / "a.xml", owner.pw_uid, -1)
        ipm(folder, 0o022, "workload", "add", "store", "a.xml")
        assert owner.pw_name in ipm(folder, 0o022, "workload", "sql", "store", "SELECT username FROM jobs")
    else:
        owner = pwd.getpwuid(os.geteuid())
        monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert access.true_owner((folder / "a.xml").stat()) == owner.pw_name


def test_another_users_fifo_in_a_shared_folder_gets_nothing(tmp_path, monkeypatch):
    tmp_path.chmod(0o1777)
    os.mkfifo(trap := tmp_path / "page.html")
    if os.geteuid() == 0:
        os.chown(trap, pwd.getpwnam("nobody").pw_uid, -1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(InputError, match="another user"):
        write_file(trap, "private")


def test_a_profile_replaces_only_one_of_its_own_user():
    partial = {"run_key": "k", "partial": True, "start": None, "username": "one"}
    assert is_same_run(partial, partial | {"partial": False})
    assert not is_same_run(partial, partial | {"partial": False, "username": "other"})
