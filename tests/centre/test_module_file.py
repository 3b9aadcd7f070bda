"""The module file that `make install` writes, loaded by Environment Modules."""

import os
import shlex
from pathlib import Path

import pytest
from ipm.readers import read_profile
from mpi_jobs import BUILD, MPIS, ROOT, compile_program, launcher, only_profile, run


def install(folder, logdir=""):
    prefix = folder / "prefix"
    assert run(["make", "install-module", f"PREFIX={prefix}", f"LOGDIR={logdir}"], ROOT).returncode == 0
    for part in ("bin", "lib"):
        (prefix / part).symlink_to(BUILD / part)
    return prefix


def with_module(prefix, script, folder):
    start = 'module() { eval "$(modulecmd sh "$@")"; }; set -e; module load ipm'
    shell = run(["sh", "-c", f"{start}; {script}"], folder, os.environ | {"MODULEPATH": f"{prefix}/share/modulefiles"})
    assert shell.returncode == 0, shell.stderr
    return shell


def job(folder, mpi="mpich"):
    program = compile_program(Path(__file__).with_name("across.c"), folder, mpi)
    return shlex.join([*launcher(4, mpi), str(program)])


@pytest.mark.parametrize("mpi", MPIS)
def test_every_job_lands_silently_in_the_folder_of_its_date(tmp_path, mpi):
    logs = tmp_path / "logs"
    logs.mkdir()
    logs.chmod(0o1777)
    day = "date +%Y/%m/%d"
    script = f"umask 077; {day}; {job(tmp_path, mpi)}; {day}; ipm workload add store logs"
    shell = with_module(install(tmp_path, logs), script, tmp_path)
    first_day, *output, last_day, added = shell.stdout.splitlines()
    assert ([line[:4] for line in output], shell.stderr) == (["rank"] * 4, "")
    assert added.startswith("Added 1 job;")
    profile = only_profile(tmp_path)
    assert profile.parent in (logs / first_day, logs / last_day)
    assert [path.stat().st_mode & 0o7777 for path in (profile, *profile.parents[:3])] == [0o600, *[0o1777] * 3]


@pytest.mark.parametrize("opt_out", ["module unload ipm", "export IPM_DISABLE=yes"])
def test_a_user_can_opt_out(tmp_path, opt_out):
    shell = with_module(install(tmp_path, tmp_path / "logs"), f"{opt_out}; {job(tmp_path)}", tmp_path)
    assert len(shell.stdout.splitlines()) == 4
    assert not list(tmp_path.rglob("*.ipm.xml"))


def test_without_a_log_folder_the_profile_stays_with_the_job(tmp_path):
    with_module(install(tmp_path), job(tmp_path), tmp_path)
    (profile,) = tmp_path.glob("*.ipm.xml")
    assert read_profile(profile).job.ranks == 4
