"""What must hold after a day of jobs on a cluster that was set up as docs/centre.md says."""

import json
import re
from datetime import datetime

import pytest
from slurm import workload
from slurm.cluster import NODES, USERS

pytestmark = pytest.mark.slurm
every_job = pytest.mark.parametrize("job", workload.ALL, ids=lambda job: job.name)


def only_run(day, name):
    (run,) = day.runs(name)
    return run


def said(done):
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def test_the_day_was_full_and_the_set_up_without_warning(day):
    assert len(day.sacct) >= 40
    assert len({(record["User"], record["Account"]) for record in day.sacct}) == 9
    assert "Warning" not in day.seen["setup"]
    assert "FAILED" not in said(day.seen["doctor"])


def test_no_node_is_drained_and_no_spool_stays(day):
    assert day.seen["node states"] == dict.fromkeys(NODES, "idle")
    assert day.seen["live spools"]
    # The one that stays is the folder that a job made by itself.
    assert "".join(day.seen["left on nodes"].values()) == "/dev/shm/ipm-1.0.spool\n"
    assert (
        day.cluster.output("find /srv/ipm/spools -name '*.spool'; find /home -name '*.ipm.xml*' -o -name '*.spool*'")
        == ""
    )


@every_job
def test_output_and_status_are_the_jobs_own(day, job):
    records, user = day.records(job.name), day.owners[job.name][1]
    for record in [it for it in records if not re.search(r"\+[1-9]", it["JobID"])]:
        assert record["State"].split()[0] in job.state.split()
        output, errors = (
            day.cluster.path(f"home/{user}/{record['JobIDRaw']}.{it}").read_text() for it in ("out", "err")
        )
        assert output == job.output
        if job.dies:
            assert not re.search("(?i)ipm:|ld.so|prolog", errors)
        else:
            assert (record["ExitCode"], errors) == (job.status, "")
    assert records


@every_job
def test_each_run_is_stored_once_under_its_owner_with_its_charge(day, job):
    records, runs = day.records(job.name), day.runs(job.name)
    assert len(runs) == job.runs * (len(records) if "--array" in job.options else 1)
    if not runs:
        return
    assert {(run["allocation"], run["username"]) for run in runs} == {day.owners[job.name]}
    assert {run["state"] for run in runs} <= {record["State"].split()[0] for record in records}
    charged_s, cpus = (sum(int(record[field]) for record in records) for field in ("CPUTimeRAW", "AllocCPUS"))
    assert 3600 * sum(run["core_hours"] for run in runs) == pytest.approx(charged_s)
    if job.is_all_mpi:
        ids = ", ".join(f"'{run['job']}'" for run in runs)
        (own,) = day.sql(f"SELECT 3600 * sum(core_hours) AS seconds FROM stored WHERE job IN ({ids})")
        assert own["seconds"] == pytest.approx(charged_s, rel=0.05, abs=2 * cpus), "as the profile alone has it"


def test_the_allocation_is_recorded(day):
    assert [only_run(day, name)["cores"] for name in ("idle-cores", "threads-unused", "heterogeneous")] == [4, 2, 3]
    assert [only_run(day, name)["gpus"] for name in ("gpus", "pmix")] == [4, 0]
    assert day.sql(f"SELECT gpus FROM charges WHERE job_id = '{day.ids['gpus']}'") == [{"gpus": 4}]
    assert day.sql(f"SELECT partition FROM stored WHERE job_id = '{day.ids['pmix-one-node']}'") == [
        {"partition": "debug"}
    ]
    assert sorted(run["step"] for run in day.runs("steps")) == ["0", "1", "2"]
    assert {run["array_task"] for run in day.runs("array")} == {f"{day.ids['array']}_{at}" for at in range(1, 7)}
    assert {only_run(day, name)["mpi"][:7] for name in ("pmix", "pmi2")} == {"Open MP", "MPICH 5"}
    assert only_run(day, "out-of-memory")["rank_memory_bytes"] > 100e6


def test_idle_cores_and_sleep_are_waste(day):
    run = only_run(day, "idle-cores")
    causes = {it["cause"]: it["core_hours"] for it in day.sql(f"FROM causes WHERE job = '{run['job']}'")}
    held = run["core_hours"] - run["unseen_hours"]
    assert causes["idle_cores"] == pytest.approx(held / 2, rel=0.1)
    assert causes["sleep"] > 0 and run["waste_hours"] > 0.9 * held


def test_a_dead_run_lasts_until_its_death_and_no_longer(day):
    (step_s,) = day.cluster.output(f"sacct -nP -j {day.ids['dies-and-goes-on']}.0 -o ElapsedRaw").split()
    assert only_run(day, "dies-and-goes-on")["wall_s"] <= int(step_s) + 1
    dead, again = sorted(day.runs("mpiexec-retries"), key=lambda run: run["start"])
    apart = datetime.fromisoformat(again["start"]) - datetime.fromisoformat(dead["start"])
    assert dead["wall_s"] <= apart.total_seconds() - 10
    hung = only_run(day, "out-of-time")
    assert hung["wall_s"] > 45 and hung["waste_hours"] > 0.9 * (hung["core_hours"] - hung["unseen_hours"])


def test_dead_runs_have_all_their_ranks_and_none_of_another_job(day):
    for job in (*workload.HUNG, *workload.USUAL):
        for run in day.runs(job.name):
            assert run["recorded_ranks"] == run["ranks"] - (job.name == "half-loaded"), job.name
    for name in ("unmounted-pmix", "unmounted-pmi2", "unmounted-dies", "crashed-node"):
        assert only_run(day, name)["absent"].startswith("Rank 1 of 2"), name


def test_the_share_of_core_hours_that_was_profiled(day):
    shares = {it["job_id"]: it for it in day.sql("FROM charges")}
    assert len(shares) == len(day.sacct)
    assert shares[day.ids["no-mpi"]]["profiled_hours"] == 0
    assert 0 < (script := shares[day.ids["mostly-script"]])["profiled_hours"] <= script["charged_hours"] - 2 * 5 / 3600


def test_no_user_reads_or_charges_another(day):
    assert (day.seen["readable spools"], day.seen["readable before the night"], day.readable_of_others("/srv/ipm")) == (
        "",
    ) * 3
    assert "hunter2" in only_run(day, "secret")["command"]
    assert day.sql("SELECT username, allocation FROM jobs WHERE application = 'forged'") == [
        {"username": "ben", "allocation": "unknown"}
    ]
    assert "you have no running job" in day.seen["a stranger's top"].stderr
    for user in set(USERS) - {day.owners["secret"][1]}:
        assert "no profile of your job" in day.cluster.run(f"ipm report --job {day.ids['secret']}", user).stderr


def test_the_sites_group_reads_the_profiles_the_store_and_the_page(day):
    find = "find /srv/ipm/profiles /srv/ipm/store /srv/ipm/pages -type f ! -readable -printf '%f\\n'"
    unread = day.cluster.output(f"setpriv --reuid nobody --regid staff --clear-groups {find}").split()
    assert sorted(unread) == ["forged.ipm.xml", "huge.ipm.xml"]


def test_the_night_passes_the_traps_and_can_be_run_again(day):
    assert all(name in day.seen["night"].stderr for name in ("fifo.", "key.", "huge.", "0-stolen.", "/root:"))
    assert "Removed 1 old day" in said(day.seen["night"])
    assert "Recovered 0 dead jobs. Added 0 jobs" in said(day.seen["second night"])
    assert day.cluster.output("ls /home; ls /srv/ipm/profiles | grep -c 2001 || true").split() == [*USERS, "0"]
    assert f"{len(day.stored)} jobs" in day.cluster.path("srv/ipm/pages/workload.html").read_text()


def test_a_running_job_is_seen_whole_from_the_login_host(day):
    top = said(day.seen["top while running"])
    assert "3 ranks (3 running)" in top and "Rank 2 has not reached MPI_Barrier" in top
    assert all(node in top for node in NODES)
    assert len(set(re.findall(r"\(3 running\), ([\d.]+) s", day.seen["live top"].stdout))) > 1
    assert "Rank 2 has not reached MPI_Barrier" in said(day.seen["report while running"])
    assert re.search(rf"{day.ids['cancelled']} \S+ \S+ cancelled .*? running", said(day.seen["jobs while running"]))
    assert "ipm top --job ID" in day.seen["top on the login host"].stderr


def test_users_find_their_jobs(day):
    assert "Rank 1 never reached MPI_Barrier" in said(day.seen["report before the night"])
    assert "Rank 2 never reached MPI_Barrier" in said(day.as_owner("cancelled", "ipm report --job ID"))
    assert "Rank 1 never reached MPI_Barrier" in said(day.as_owner("cancelled-ipm-run", "ipm report --job ID"))
    crashed = said(day.as_owner("crashed-node", "ipm report --job ID"))
    assert "Rank 1 of 2" in crashed and "never reached" not in crashed
    assert "the longest of 3 runs" in day.as_owner("steps", "ipm report --job ID").stderr
    for name, suffix in {"steps": ".1", "array": "_3", "heterogeneous": "+1"}.items():
        done = day.as_owner(name, f"ipm report --job ID{suffix} -o page.html")
        assert done.stderr == "Wrote page.html\n"
    for user in USERS:
        listed = json.loads(day.cluster.output("ipm jobs --format json", user))
        assert len(listed) == sum(run["username"] == user for run in day.stored)


def test_the_installed_library_lets_a_program_start_on_glibc_2_17(day):
    (root,) = day.cluster.root.glob("build/glibc-2.17/*/sysroot")
    loader = f"{root}/lib64/ld-2.17.so --library-path {root}/lib64"
    done = day.cluster.run(
        f"LD_PRELOAD='/opt/ipm/lib/$PLATFORM/libipm.so' {loader} {root}/usr/bin/getconf GNU_LIBC_VERSION"
    )
    assert (done.stdout, done.stderr) == ("glibc 2.17\n", "")


def test_installing_again_keeps_the_sites_files(day):
    day.cluster.output("echo 'setenv SITES_OWN yes' > /opt/ipm/etc/ipm-module.tcl")
    before = day.cluster.output("cat /opt/ipm/etc/*")
    day.install_ipm()
    assert day.cluster.output("cat /opt/ipm/etc/*") == before
    loading = ". /usr/share/modules/init/sh; module use /opt/ipm/share/modulefiles; module load ipm"
    assert day.cluster.output(f"{loading}; echo $SITES_OWN; ipm jobs > /dev/null", "ada") == "yes\n"
