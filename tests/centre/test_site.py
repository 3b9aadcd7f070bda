"""The site file, the two hooks and the nightly command, on real jobs. Slurm's commands are stand-ins here."""

import json
import os
import platform
import stat
import time
from datetime import date, timedelta
from pathlib import Path

import pytest
import skips
from centre.test_workload import sql
from click.testing import CliRunner
from foreign_programs import build_32_bit, build_musl
from ipm.cli import main
from ipm.site.config import load_site, prefix
from ipm.site.folders import day_folder
from ipm.workload.charges import FIELDS
from mpi_jobs import BUILD, IPM, ROOT, compile_program, launcher, run

PRELOAD = f"{prefix()}/lib/$PLATFORM/libipm.so"


class Centre:
    def __init__(self, folder, monkeypatch, text=""):
        self.folder = folder
        for name in ("bin", "shm", "home"):
            (folder / name).mkdir(exist_ok=True)
        (folder / "site.conf").write_text(f"folder = {folder}/it's $data\nspool_folder = {folder}/shm\n{text}")
        monkeypatch.setenv("IPM_SITE", str(folder / "site.conf"))
        monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")
        self.answers(squeue="", scontrol="", sacct="|".join(FIELDS))
        self.site = load_site()

    def answers(self, **texts):
        for command, text in texts.items():
            (self.folder / "bin" / command).write_text(f"#!/bin/sh\nprintf '{text}\\n' | grep . || true\n")
            (self.folder / "bin" / command).chmod(0o755)

    def ipm(self, *words):
        return CliRunner().invoke(main, list(map(str, words)))

    def set_up(self):
        done = self.ipm("site", "setup", self.folder)
        assert done.exit_code == 0, done.output
        return self

    def task_environment(self, job="7", **given):
        """As Slurm makes it from what the prolog prints."""
        environment = {"SLURM_JOB_ID": job, "SLURM_JOB_USER": "ada", "HOME": str(self.folder / "home"), **given}
        done = run([self.folder / "ipm-task-prolog"], self.folder, environment)
        assert done.returncode == 0
        for verb, _, rest in (line.partition(" ") for line in done.stdout.splitlines()):
            name, _, value = rest.partition("=")
            environment.pop(name) if verb == "unset" else environment.update({name: value})
        return environment

    def epilog(self, job, uid=None):
        ids = {"SLURM_JOB_ID": job, "SLURM_JOB_UID": str(os.getuid() if uid is None else uid)}
        assert run([self.folder / "ipm-epilog"], self.folder, ids).returncode == 0

    def job(self, job, program, *arguments, **given):
        environment = {name: value for name, value in os.environ.items() if name != "IPM_SITE"}
        return run([*launcher(2), program, *arguments], self.folder, environment | self.task_environment(job, **given))


@pytest.fixture
def centre(tmp_path, monkeypatch):
    text = "exclude_users = bob, eve\nexclude_programs = other, licen*\nipm_log = full\nkeep_days = 2"
    return Centre(tmp_path, monkeypatch, text).set_up()


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(ROOT / "tests/slurm/job.c", tmp_path_factory.mktemp("job"))


def test_the_prolog_sets_what_the_user_has_not(centre):
    environment = centre.task_environment(
        IPM_LOG="terse", LD_PRELOAD="libm.so.6", IPM_SPOOL=f"{centre.folder}/shm/ipm-job-6"
    )
    assert {name: value for name, value in environment.items() if name.startswith(("IPM", "LD"))} == {
        "LD_PRELOAD": f"libm.so.6:{PRELOAD}",
        "IPM_LOG": "terse",
        "IPM_REPORT": "none",
        "IPM_EXCLUDE": "other,licen*",
        "IPM_LOGDIR": str(centre.site.profiles),
        "IPM_LOG_BY_DATE": "yes",
        "IPM_SPOOL": f"{centre.folder}/shm/ipm-job-7",
    }
    assert centre.task_environment(**environment) == environment
    assert stat.S_IMODE(Path(environment["IPM_SPOOL"]).stat().st_mode) == 0o700
    own = centre.task_environment(IPM_LOGDIR="mine", IPM_SPOOL="")
    assert (own["IPM_LOGDIR"], own["IPM_SPOOL"], "IPM_LOG_BY_DATE" in own) == ("mine", "", False)


def test_the_prolog_stands_back(centre):
    assert "LD_PRELOAD" not in centre.task_environment(SLURM_JOB_USER="eve")
    assert "LD_PRELOAD" not in centre.task_environment(IPM_DISABLE="Yes", LD_PRELOAD=PRELOAD)
    (centre.folder / "shm/ipm-job-8").symlink_to(centre.folder)
    assert centre.task_environment("8")["IPM_SPOOL"] == ""
    (centre.folder / "home/.ipm-off").touch()
    inherited = centre.task_environment(LD_PRELOAD=PRELOAD, IPM_SPOOL=centre.site.spools_of("6"))
    assert not {"LD_PRELOAD", "IPM_SPOOL"} & inherited.keys()
    assert centre.task_environment(IPM_RUN_ID="1", LD_PRELOAD=PRELOAD)["LD_PRELOAD"] == PRELOAD
    centre.site.folder.rename(centre.folder / "unmounted")
    assert centre.task_environment(LD_PRELOAD=f"{PRELOAD} libm.so.6")["LD_PRELOAD"] == "libm.so.6"


def test_a_users_shell_options_do_not_fail_the_prolog(centre):
    environment = {"SLURM_JOB_ID": "7", "SHELLOPTS": "errexit:nounset:noclobber"}
    first, second = (
        run(["bash", "--posix", centre.folder / "ipm-task-prolog"], centre.folder, environment) for _ in "12"
    )
    assert (second.returncode, second.stdout) == (0, first.stdout) and "IPM_SPOOL" in first.stdout


def test_ipm_run_spools_where_the_epilog_looks(centre):
    done = run([IPM, "run", "--", "printenv", "IPM_SPOOL"], centre.folder, os.environ | {"SLURM_JOB_ID": "7"})
    assert done.stdout == f"{centre.site.spools_of('7')}\n"


def test_a_running_job_that_cannot_be_shown_says_why(centre):
    centre.answers(squeue="6|5_1|RUNNING|1|0|a\\n7|5_2|RUNNING|1|0|a")
    (srun := centre.folder / "bin/srun").write_text("#!/bin/sh\necho 'srun: too many steps' >&2; exit 1")
    srun.chmod(0o755)
    for command in ("top", "report"):
        assert "name one, such as 5_1" in centre.ipm(command, "--job", "5").stderr
        assert "srun: too many steps" in centre.ipm(command, "--job", "5_2").stderr


@pytest.mark.skipif(platform.machine() != "x86_64", reason=skips.NOT_X86_64)
@pytest.mark.parametrize("build", [build_musl, build_32_bit])
def test_a_program_of_another_kind_starts_in_silence(centre, build):
    program = build(centre.folder / "program")
    done = run([program], centre.folder, centre.task_environment())
    assert (done.returncode, done.stdout, done.stderr) == (0, "started\n", "")
    assert run([program], centre.folder, {"LD_PRELOAD": f"{BUILD}/lib/libipm.so"}).stderr


def test_from_jobs_to_the_store(centre, program):
    site, shm = centre.site, centre.folder / "shm"
    assert centre.job("7", program, "ok", "0", SLURM_ARRAY_JOB_ID="5", SLURM_ARRAY_TASK_ID="1").stderr == ""
    (licensed := centre.folder / "Licensed-2").symlink_to(program)
    assert centre.job("6", licensed, "ok", "0").returncode == 0
    for job in ("8", "9"):
        centre.job(job, program, "kill", "1")
    (shm / "ipm-job-8/ipm-1.0.spool").mkdir(0)
    centre.epilog("8", uid=os.getuid() + 1)
    assert len(list(shm.glob("ipm-job-8/*"))) == 3
    died = time.time()
    for job in ("6", "7", "8"):
        centre.epilog(job)
    assert [path.name for path in shm.iterdir()] == ["ipm-job-9"]
    assert len(list(site.profiles.glob("*/*/*/*.job.7.*.ipm.xml"))) == 1

    listed = json.loads(centre.ipm("jobs", "--format", "json").stdout)
    assert [(it["job"], it["state"], it["ranks"]) for it in listed] == [("5_1", "finished", 2), ("8", "dead", 2)]
    assert all(centre.ipm("report", "--job", it).exit_code == 0 for it in ("5", " 5_1 ", "7", "8"))
    assert "no profile of your job 5_2" in centre.ipm("report", "--job", "5_2").stderr

    centre.answers(sacct=f"8|COMPLETED|{died + 99:.0f}")
    assert json.loads(centre.ipm("jobs", "--format", "json").stdout)[1]["wall_s"] < listed[1]["wall_s"]
    centre.answers(sacct="|".join(FIELDS))
    centre.epilog("9")
    centre.answers(squeue="9|9|COMPLETING|1|0|a|b")
    (old := day_folder(site, date.today() - timedelta(4))).mkdir(parents=True)
    (old / "link").symlink_to(centre.folder)
    night = run([IPM, "site", "nightly"], centre.folder)
    assert (night.returncode, night.stdout.split("\n")[0]) == (0, "Recovered 1 dead job."), night.stderr
    assert [path.name.partition(".")[0] for path in site.gathered.iterdir()] == ["9"]
    stored = sql(site.store, f"SELECT job_id, partial, epoch(start) + wall_s > {died - 0.01} FROM jobs ORDER BY 1")
    assert stored == [("7", False, False), ("8", True, True)]
    assert site.page.exists() and not old.exists() and shm.exists()
    assert centre.ipm("report", "--job", "8").exit_code == 0


def test_the_epilog_frees_the_node_without_the_shared_folder(centre, program):
    centre.job("8", program, "kill", "1")
    centre.site.folder.rename(centre.folder / "unmounted")
    centre.epilog("8")
    assert list((centre.folder / "shm").iterdir()) == []
    assert run([centre.folder / "ipm-epilog"], centre.folder, {}).returncode == 0


def test_a_failed_stage_stops_no_other_and_removes_nothing(centre):
    (old := day_folder(centre.site, date(2001, 1, 1))).mkdir(parents=True)
    centre.site.store.write_text("in the way")
    night = run([IPM, "site", "nightly"], centre.folder)
    assert (night.returncode, night.stdout) == (2, "Recovered 0 dead jobs.\n")
    assert "storing profiles: " in night.stderr and "writing the page: " in night.stderr and old.exists()


def test_spools_that_the_epilog_could_not_see_are_refused(tmp_path, monkeypatch):
    centre = Centre(tmp_path, monkeypatch)
    centre.answers(scontrol="JobContainerType = job_container/tmpfs\\nEpilog = /etc/own")
    (tmp_path / "site.conf").write_text(f"folder = {tmp_path}/data")
    assert "set spool_folder" in centre.ipm("site", "setup", tmp_path).stderr
    (tmp_path / "site.conf").write_text(f"folder = {tmp_path}/data\nspool_folder = /run/ipm\ngroup = {os.getgid()}")
    assert "Epilog is now /etc/own" in centre.ipm("site", "setup", tmp_path).stdout
    assert stat.S_IMODE(day_folder(load_site(), date.today()).stat().st_mode) == 0o3777


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ('\ufeff# ours\r\n\r\n Folder\t= "/a b" # shared\r\nKEEP_DAYS=7\r\n', "/a b 7"),
        ("keep_days = 7", "folder must be a whole path"),
        ("folder = /a\nkeepdays = 7", "line 2 must be NAME = VALUE"),
        ("folder = /a\nfolder = /b", "a second time"),
        ("folder = /a\nkeep_days = -1", "keep_days must be a whole number"),
        ("folder = /a\nIPM_LOGDIR = /b", "IPM_LOGDIR follows from"),
    ],
)
def test_site_files(text, outcome, tmp_path, monkeypatch):
    (tmp_path / "site.conf").write_text(text, newline="")
    monkeypatch.setenv("IPM_SITE", str(tmp_path / "site.conf"))
    if outcome.startswith("/"):
        assert f"{load_site().folder} {load_site().keep_days}" == outcome
    else:
        assert outcome in CliRunner().invoke(main, ["site", "nightly"]).stderr
