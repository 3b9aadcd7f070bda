"""`ipm site nightly`. A stage that fails does not stop the later ones, but nothing is removed unless it is stored."""

import contextlib
import multiprocessing
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from ipm.base.errors import InputError, cause_of
from ipm.base.output import Readers
from ipm.base.text import counted
from ipm.launch import spool
from ipm.launch.recovery import recovered
from ipm.site import slurm
from ipm.site.config import Site
from ipm.site.dead_jobs import Gathered, dead_runs, gathered
from ipm.site.folders import day_folder, make_folders, remove, remove_old
from ipm.views.html.workload import write_workload_page
from ipm.workload import ingest
from ipm.workload.access import group_id
from ipm.workload.charges import SACCT_OPTIONS, add_charges
from ipm.workload.store import Store

USERS_PATIENCE_S = 1800
# The user can read the environment of what runs under their id, and root's may hold a token.
USERS_VARIABLES = {"PATH", "TZ", "LANG", "SLURM_CONF", "SLURM_CONF_SERVER"}
Say = Callable[[str], None]


class Night:
    def __init__(self, site: Site, say: Say, warn: Say) -> None:
        self.site, self.say, self.warn = site, say, warn
        self.group = group_id(site.group) if site.group else None
        self.failed: list[str] = []

    def run(self) -> None:
        with self.stage("making folders"):
            make_folders(self.site)
        # A child must be forked before Arrow and DuckDB start their threads.
        with self.stage("recovering dead jobs"):
            self.recover()
        with self.stage("storing profiles"):
            processes = len(os.sched_getaffinity(0))
            self.say(str(ingest.add(self.site.store, [self.site.profiles], processes, False, self.warn, self.group)))
            self.say(f"Removed {counted(remove_old(self.site), 'old day')} of profiles.")
        with self.stage("asking sacct"):
            self.note_charges()
        with self.stage("writing the page"):
            write_workload_page(self.site.store, self.site.page, self.site.folder.name)
            self.say(f"Wrote {self.site.page}.")

    @contextlib.contextmanager
    def stage(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failed.append(name)
            self.warn(f"{name}: {cause_of(error)}")

    def recover(self) -> None:
        by_owner = defaultdict(list)
        found = list(gathered(self.site))
        # While Slurm lists a job, another node's epilog may still be at work.
        unfinished = {id for job in slurm.queue() for id in (job.job_id, job.shown_id.partition("+")[0])}
        for it in found:
            if it.job_id not in unfinished:
                by_owner[it.owner].append(it)
        for folders in by_owner.values():
            child = multiprocessing.get_context("fork").Process(target=self.recover_as_owner, args=(folders,))
            child.start()
            child.join(USERS_PATIENCE_S)
            child.kill()
            child.join()
        jobs = {it.job_id for folders in by_owner.values() for it in folders}
        left = {it.job_id for it in gathered(self.site)} & jobs
        self.say(f"Recovered {counted(len(jobs - left), 'dead job')}.")
        if left:
            self.warn(f"the spools of {counted(len(left), 'job')} stay in {self.site.gathered}")

    def recover_as_owner(self, folders: list[Gathered]) -> None:
        """So root reads nothing that the user wrote, and the profile is the user's own."""
        try:
            if os.geteuid() != folders[0].owner:
                for name in os.environ.keys() - USERS_VARIABLES:
                    del os.environ[name]
                os.setgroups([])
                os.setgid(folders[0].group)
                os.setuid(folders[0].owner)
            kept = set()
            for run in dead_runs(folders):
                try:
                    with recovered(run.folders, run.cookie, run.ended) as found:
                        name = spool.profile_name(run.folders, run.cookie).removesuffix(".ipm.xml")
                        # `ipm run` may have left a profile of the usual name, and another user must not guess this one.
                        target = (
                            day_folder(self.site, date.today()) / f"{name}.{os.urandom(4).hex()}.recovered.ipm.xml.gz"
                        )
                        found.keep(target, Readers(self.group))
                except InputError as error:
                    kept.update(run.folders)
                    self.warn(f"cannot recover {run.folders[0]}: {error}")
            for folder in {it.folder for it in folders} - kept:
                remove(folder)
        except Exception as error:
            self.warn(f"cannot recover {folders[0].folder}: {cause_of(error)}")
            sys.exit(2)

    def note_charges(self) -> None:
        """From the last day that has any, since a job that ran then is listed again until it has ended."""
        files = Store(self.site.store).charge_files()
        since = date.fromisoformat(files[-1].stem) if files else date.today()
        lines = slurm.ask("sacct", *SACCT_OPTIONS, f"--starttime={since - timedelta(2)}")
        self.say(f"Noted the charges of {counted(add_charges(self.site.store, lines, self.group), 'job')}.")
