"""One day of a centre: the manual's recipe, the jobs, and the night. The tests read what it left."""

import itertools
import json
import os
import re
import shlex
import tempfile
from pathlib import Path

import pytest
from foreign_programs import build_32_bit, build_musl
from mpi_jobs import ROOT
from slurm import workload
from slurm.cluster import ACCOUNTS, NODES, USERS, Cluster, wait_for
from variant_builds import check

HERE = Path(__file__).parent
SACCT_FIELDS = ("JobID", "JobIDRaw", "JobName", "User", "Account", "State", "ExitCode", "AllocCPUS", "CPUTimeRAW")


def recipe():
    section = (ROOT / "docs/centre.md").read_text().partition("## Set it up")[2].partition("\n## ")[0]
    return re.findall(r"```sh\n(.*?)```", section, re.DOTALL)


class Day:
    def __init__(self, cluster):
        self.cluster, self.ids, self.owners, self.seen = cluster, {}, {}, {}
        self._turns = itertools.cycle(itertools.product(ACCOUNTS, USERS))

    def build(self, script):
        """With the cluster's folders and this machine's network. A strict umask must not matter."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
        words = ["unshare", "--mount", "sh", "-ec", f"mount --bind {self.cluster.root}/opt /opt; {script}"]
        check(words, cwd=ROOT, env=environment)

    def install(self):
        self.build("micromamba create --quiet --yes --copy --prefix /opt/mpich --channel conda-forge mpich=5")
        self.build(
            f"mkdir /opt/jobs; cd /opt/jobs; mpicc.openmpi -g {HERE}/job.c -o job-openmpi; cp job-openmpi licensed; "
            f"MPICH_CC=gcc /opt/mpich/bin/mpicc -g {HERE}/job.c -o job-mpich -Wl,-rpath,/opt/mpich/lib"
        )
        build_musl(self.cluster.path("opt/jobs/musl"))
        build_32_bit(self.cluster.path("opt/jobs/32-bit"))
        self.install_ipm()
        self.seen["setup"] = "".join(self.cluster.output(f"umask 077; {script}") for script in recipe()[1:])
        self.cluster.output("printf 'exclude_programs = licensed\\ngroup = staff\\n' >> /opt/ipm/etc/ipm-site.conf")
        self.cluster.output("ipm site setup /etc/slurm")

    def install_ipm(self):
        make = f'umask 077; make() {{ command make BUILD={self.cluster.root}/build "$@"; }}'
        self.build(f"{make}; make backend; make backend MPICC=/opt/mpich/bin/mpicc; {recipe()[0]}")

    def submit(self, *jobs):
        for job in jobs:
            account, user = self.owners[job.name] = next(self._turns)
            options = " : ".join(f"-J {job.name} -A {account} {part}" for part in job.options.split(" : "))
            script = shlex.quote(f"#!/bin/sh\n{job.script}\n")
            submitting = f"{workload.WITH_SETTINGS} sbatch --parsable -o %j.out -e %j.err {options} {job.name}.sh"
            self.ids[job.name] = self.cluster.output(f"printf %s {script} > {job.name}.sh; {submitting}", user).strip()

    def as_owner(self, name, script):
        return self.cluster.run(script.replace("ID", self.ids[name]), self.owners[name][1])

    def wait_until_hung(self, *jobs):
        for job in jobs:
            wait_for(job.name, lambda job=job: self.as_owner(job.name, "grep -q sum ID.out").returncode == 0)

    def wait_until_ended(self, *jobs):
        names = ",".join(job.name for job in jobs)
        wait_for(names, lambda: not self.cluster.output(f"squeue -h -n {names}"))

    def run_jobs(self):
        self.submit(*workload.HUNG)
        self.wait_until_hung(*workload.HUNG)
        for name, script in {
            "top": "sleep 1; ipm top --job ID",
            "report": "ipm report --job ID",
            "jobs": "ipm jobs",
        }.items():
            self.seen[f"{name} while running"] = self.as_owner("cancelled", script)
        self.seen["live top"] = self.as_owner(
            "cancelled", "TERM=xterm script -qec 'timeout -s INT 20 ipm top --job ID' /dev/null || true"
        )
        self.seen["top on the login host"] = self.as_owner("cancelled", "ipm top")
        stranger = next(user for user in USERS if user != self.owners["cancelled"][1])
        self.seen["a stranger's top"] = self.cluster.run(f"ipm top --job {self.ids['cancelled']}", stranger)
        self.seen["readable spools"] = self.readable_of_others("/dev/shm", "node1")
        self.seen["live spools"] = self.cluster.output("find /dev/shm -name '*.spool'", host="node1")
        self.cluster.output(f"scancel {' '.join(self.ids[job.name] for job in workload.HUNG[1:])}")
        self.submit(*workload.USUAL)
        self.wait_until_ended(*workload.USUAL, *workload.HUNG)
        doctor = f"ipm doctor --mpicc mpicc.openmpi -- {workload.PMIX} -n2"
        self.seen["doctor"] = self.cluster.run(f"{workload.WITH_SETTINGS} salloc -Q -J doctor -N2 -n2 {doctor}", "ada")

        self.cluster.output("for home in /home/*; do touch $home/.ipm-off; done")
        self.submit(workload.OFF_AT_HOME)
        self.wait_until_ended(workload.OFF_AT_HOME)
        self.cluster.output("rm /home/*/.ipm-off; mount -t tmpfs empty /opt/ipm", host="node3")
        self.submit(*workload.UNMOUNTED)
        self.wait_until_ended(*workload.UNMOUNTED)
        self.cluster.output("umount /opt/ipm", host="node3")
        self.seen["node states"] = self.cluster.node_states()
        self.seen["left on nodes"] = {
            node: self.cluster.output("find /dev/shm -name 'ipm*'", host=node) for node in NODES
        }

        self.submit(workload.CRASHED)
        self.wait_until_hung(workload.CRASHED)
        self.cluster.crash("node3")
        self.wait_until_ended(workload.CRASHED)
        self.seen["report before the night"] = self.as_owner("out-of-time", "ipm report --job ID")
        self.seen["readable before the night"] = self.readable_of_others("/srv/ipm")

    def readable_of_others(self, folder, host="login"):
        find = f"find {folder} -type f -readable -path '*ipm*' ! -user $USER 2> /dev/null || true"
        return "".join(self.cluster.output(find, user, host) for user in USERS)

    def forge(self):
        """Ben copies a profile of his own as a job of Ada's, and lays traps for root."""
        theirs = next(name for name, (_, user) in self.owners.items() if user == "ada" and name.startswith("pmi"))
        self.cluster.output(
            f"""cd /srv/ipm/profiles/$(date +%Y/%m/%d)
            own=$(ls ../../../*/*/*/ben.job-openmpi.*.ipm.xml | head -1)
            sed -E 's/username="ben"/username="ada"/; s/cookie="[^"]*"/cookie="f0"/; s/job-openmpi/forged/g
                    s/(allocationname=)"[^"]*"/\\1"bio"/
                    s|>[0-9]+</job>|>{self.ids[theirs]}</job>|' $own > forged.ipm.xml
            chmod 600 forged.ipm.xml
            mkfifo fifo.ipm.xml; ln -s /etc/slurm/munge.key key.ipm.xml; ln -s / root; truncate -s 1T huge.ipm.xml
            chmod 600 huge.ipm.xml
            ln -s $(ls ../../../*/*/*/ada.*.ipm.xml | head -1) 0-stolen.ipm.xml
            cd /srv/ipm/spools; ln -s /home/ada 1.link; mkfifo 2.fifo""",
            "ben",
        )

    def night(self):
        wait_for("sacct", lambda: not self.cluster.output("sacct -anX -s RUNNING"))
        self.cluster.output("mkdir -p /srv/ipm/profiles/2001/01/01; ln -s /home /srv/ipm/profiles/2001/01/01/link")
        command = self.cluster.path("etc/cron.d/ipm").read_text().partition(" root ")[2]
        self.seen["night"] = self.cluster.run(command)
        self.seen["second night"] = self.cluster.run(command)
        listing = self.cluster.output(f"sacct -anXP -S 2020-01-01 -o {','.join(SACCT_FIELDS)}")
        self.sacct = [dict(zip(SACCT_FIELDS, line.split("|"), strict=True)) for line in listing.splitlines()]
        self.stored = self.sql("FROM jobs")

    def sql(self, query):
        return json.loads(self.cluster.output(f"ipm workload sql /srv/ipm/store {shlex.quote(query)} --format json"))

    def records(self, name):
        """sacct's: one for each task of an array, or component of a heterogeneous job."""
        return [record for record in self.sacct if record["JobName"] == name]

    def runs(self, name):
        ids = {record["JobIDRaw"] for record in self.records(name)}
        return [run for run in self.stored if run["job_id"] in ids and run["application"] != "forged"]


@pytest.fixture(scope="session")
def day():
    assert os.geteuid() == 0, "The cluster is made of namespaces, which needs root."
    with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="ipm-cluster-") as folder:
        Path(folder).chmod(0o755)
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            day = Day(cluster)
            for stage in (day.install, day.run_jobs, day.forge, day.night):
                stage()
            yield day
        finally:
            cluster.stop()
