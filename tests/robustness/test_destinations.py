"""Where the profile goes, who may read it, and what it tells."""

import stat
import time

import pytest
from mpi_jobs import HANG_S, job_command, only_profile, run, run_job, start
from rough_jobs import ranks_in, read_profile, warnings


@pytest.fixture
def job(program, tmp_path):
    def run_with(scenario="plain", ranks=1, **settings):
        done = run_job([program("limits"), scenario], tmp_path, ranks=ranks, env=settings)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run_with


def left_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.name != "passings.txt")


def test_jobs_that_start_together_keep_apart(program, tmp_path):
    command = job_command([program("limits"), "plain"], ranks=1, env={"IPM_SPOOL": "spool", "SLURM_JOB_ID": "7"})
    jobs = [start(command, tmp_path) for _ in range(6)]
    assert ["IPM: " in job.communicate(timeout=HANG_S)[1] or job.returncode for job in jobs] == [0] * 6
    assert len({read_profile(path).find("task").get("cookie") for path in tmp_path.glob("*.ipm.xml")}) == 6


@pytest.mark.parametrize("settings", [{}, {"IPM_LOGDIR": "."}])
def test_paths_count_from_where_the_job_started(settings, job, tmp_path):
    job("moves_away", **settings)
    assert only_profile(tmp_path).parent == tmp_path


def test_outfile_wins_over_logdir_and_replaces_an_older_file(job, tmp_path):
    for ranks in (1, 2):
        assert not warnings(job(ranks=ranks, IPM_OUTFILE="new/my run.xml", IPM_LOGDIR="logs"))
        assert len(ranks_in(read_profile(tmp_path / "new" / "my run.xml"))) == ranks
    assert left_in(tmp_path) == ["new", "new/my run.xml"]


def test_outfile_may_name_a_folder(job, tmp_path):
    job(IPM_OUTFILE="runs/")
    job(IPM_OUTFILE="runs")
    assert len(list(tmp_path.glob("runs/*.ipm.xml"))) == 2


def test_outfile_never_replaces_what_is_no_plain_file(job, tmp_path):
    run(["mkfifo", "pipe"], tmp_path)
    assert len(warnings(job(IPM_OUTFILE="pipe"))) == 1
    assert (tmp_path / "pipe").is_fifo() and only_profile(tmp_path)


def test_folders_by_date_are_as_open_as_a_shared_logdir(job, tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs").chmod(0o1777)
    days = {time.strftime("logs/%Y/%m/%d")}
    job(IPM_LOGDIR="logs", IPM_LOG_BY_DATE="yes")
    day = only_profile(tmp_path).parent
    assert str(day.relative_to(tmp_path)) in {*days, time.strftime("logs/%Y/%m/%d")}
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in (day, *day.parents[:2])} == {0o1777}


@pytest.mark.parametrize("mask", [0o077, 0o002])
def test_a_spool_is_private_and_all_else_in_a_users_folder_follows_the_umask(mask, program, tmp_path):
    for scenario in ("plain", "killed"):
        command = ["sh", "-c", f'umask {mask:o}; exec "$@"', "sh", program("limits"), scenario]
        run_job(command, tmp_path, ranks=1, env={"IPM_LOGDIR": "made/logs", "IPM_SPOOL": "made/spool"})
    modes = sorted((path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (tmp_path / "made").rglob("*"))
    assert modes == [(False, 0o600), (False, 0o666 & ~mask)] + [(True, 0o777 & ~mask)] * 2


@pytest.mark.parametrize(("mask", "group_reads", "mode"), [(0o002, "no", 0o600), (0o077, " Yes", 0o640)])
@pytest.mark.parametrize("settings", [{}, {"IPM_LOG_BY_DATE": "yes"}, {"IPM_MERGE": "files"}])
def test_records_in_a_shared_folder_are_private(mask, group_reads, mode, settings, program, tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs").chmod(0o1777)
    settings = settings | {"IPM_LOGDIR": "logs", "IPM_SPOOL": "logs", "IPM_GROUP_READS": group_reads}
    for scenario in ("plain", "killed"):
        command = ["sh", "-c", f'umask {mask:o}; exec "$@"', "sh", program("limits"), scenario]
        run_job(command, tmp_path, ranks=1, env=settings)
    assert [stat.S_IMODE(it.stat().st_mode) for it in (tmp_path / "logs").rglob("*") if it.is_file()] == [mode] * 2


@pytest.mark.parametrize(("settings", "account"), [({}, "unknown"), ({"SLURM_JOB_ACCOUNT": "r&d"}, "r&d")])
def test_the_schedulers_account_is_recorded(settings, account, job, tmp_path):
    job(**settings)
    assert {task.get("allocationname") for task in read_profile(only_profile(tmp_path)).iter("task")} == {account}


def test_of_the_environment_only_settings_and_the_job_id_are_kept(program, tmp_path):
    settings = {"IPM_SPOOL": "spool", "SLURM_JOB_ID": "4242", "MY_TOKEN": "hush-hush", "NOT_IPM_X": "hush-hush"}
    for scenario in ("plain", "killed"):
        run_job([program("limits"), scenario], tmp_path, ranks=1, env=settings)
    for path in (only_profile(tmp_path), next(tmp_path.glob("spool/*"))):
        assert b"hush" not in path.read_bytes() and b"PATH=" not in path.read_bytes()
    task = read_profile(only_profile(tmp_path)).find("task")
    assert task.findtext("job") == "4242"
    kept = [variable.text for variable in task.iter("env")]
    assert "IPM_SPOOL=spool" in kept and all(variable.startswith("IPM_") for variable in kept)


@pytest.mark.parametrize("settings", [{"IPM_DISABLE": "1"}, {"IPM_LOG": "none", "IPM_REPORT": "none"}])
def test_switched_off_it_leaves_no_trace(settings, job, tmp_path):
    done = job(ranks=2, IPM_SPOOL="spool", IPM_LOGDIR="logs", **settings)
    assert done.stdout + done.stderr == "" and set(left_in(tmp_path)) <= {"spool"}


def test_a_bad_setting_gets_one_warning_for_the_whole_job(job, tmp_path):
    assert warnings(job(ranks=2, IPM_LOG="fulll")) == ["IPM: IPM_LOG=fulll is not none, terse or full; using full"]
    assert only_profile(tmp_path)
