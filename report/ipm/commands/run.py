"""`ipm run`

Whatever reads profiles is imported after the job has ended: numpy would take the job's memory, and its threads
would take the job's signals.
"""

import contextlib
import os
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ipm.base.errors import InputError, cause_of
from ipm.base.numpy_loading import load_numpy
from ipm.base.text import printable
from ipm.commands._options import no_source_option
from ipm.launch import spool
from ipm.launch.diagnosis import why_no_profile
from ipm.launch.installation import installed
from ipm.launch.last_look import LastLook
from ipm.launch.preload import assignments, preloaded
from ipm.launch.process import callers_environment, end_on_signal, run_to_end
from ipm.launch.results import Results
from ipm.launch.settings import read_settings
from ipm.site.config import site_if_any


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option("-o", "--output", metavar="DIR", type=click.Path(path_type=Path), help="Where the profile and page go.")
@no_source_option
@click.argument("words", metavar="-- COMMAND...", nargs=-1, type=click.UNPROCESSED)
def command(output: Path | None, no_source: bool, words: tuple[str, ...]) -> None:
    """Profile a job, write its page and print its findings.

    \b
        ipm run -- mpiexec -n 4 ./app

    It exits as the job did. If the job crashes or is killed, the profile is recovered from its spools;
    while it runs, `ipm top` shows it.
    """
    if not words or not words[0]:
        raise InputError("name the job to run, as in: ipm run -- mpiexec -n 4 ./app")
    library = installed("lib/libipm.so")
    words_run, environment = preloaded(words, _with_settings(callers_environment(), output), library)
    results = Results({**environment, **assignments(words), "IPM_RUN_ID": environment["IPM_RUN_ID"]})

    look = LastLook(results)
    status = run_to_end(words_run, environment, look.take)
    ended = look.end_of_job()
    with _harmless("could not look for spools"):
        for cookie, folders in results.leftovers().items():
            with _harmless(f"could not make a profile from what the job left in {folders[0]}"):
                load_numpy()
                from ipm.launch.leftovers import collect

                collect(results, cookie, folders, ended, look.stacks.get(cookie, {}), _say)
    if look.failure:
        _say(f"could not take the ranks' stacks: {look.failure}")
    end_on_signal(status)
    with _harmless("could not look for the profile"):
        profiles = results.profiles()
        for profile in profiles:
            with _harmless(f"could not read {profile}"):
                _report(profile, with_source=not no_source)
        if not profiles:
            _say(*f"no profile: {results.settings.off or why_no_profile(words, status)}".splitlines())
    sys.exit(status)


def _with_settings(environment: dict[str, str], output: Path | None) -> dict[str, str]:
    """Each setting gets one spelling, and paths become absolute, since ranks may start in another folder."""
    given = read_settings(environment)
    settings = dict(given.variables)
    if output:
        _make_folder(output)
        settings["IPM_LOGDIR"] = str(output.absolute())
        settings.pop("IPM_LOG_BY_DATE", None)
        settings.pop("IPM_OUTFILE", None)
        if given.outfile:
            settings["IPM_OUTFILE"] = str(output.absolute() / given.outfile.name)
    settings["IPM_LOGDIR"] = settings.get("IPM_LOGDIR") or str(Path.cwd())
    if not given.off:
        settings.setdefault("IPM_SPOOL", _usual_spool_folder(environment))
    others = {name: value for name, value in environment.items() if name.upper() not in given.variables}
    return others | settings | {"IPM_RUN_ID": secrets.token_hex(8)}


def _usual_spool_folder(environment: dict[str, str]) -> str:
    """The shell of `salloc` has had no task prolog, but the centre's epilog must find the job's spools."""
    with contextlib.suppress(InputError):
        if (job_id := environment.get("SLURM_JOB_ID")) and (site := site_if_any()):
            return site.spools_of(job_id)
    return str(spool.default_folder())


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to {folder}: {cause}") from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"cannot write to {folder}: Permission denied")


def _report(path: Path, with_source: bool) -> None:
    load_numpy()
    from ipm.readers import read_with_progress

    profile = read_with_progress(path)
    with _harmless("could not work out the findings"):
        from ipm.views.text.summary import trust_line, verdict

        _write("", trust_line(profile), "", *verdict(profile), "")
    _say(f"profile: {path}")
    with _harmless("could not write the page"):
        from ipm.views.html import page_beside, write_page

        write_page(profile, page := page_beside(path), with_source=with_source)
        _say(f"page:    {page}")


def _say(message: str, *details: str) -> None:
    _write(f"ipm: {message}", *details)


def _write(*lines: str) -> None:
    """Standard output is the job's. The write is unbuffered, so a closed pipe cannot fail again at exit."""
    with contextlib.suppress(OSError):
        os.write(2, os.fsencode("".join(f"{printable(line)}\n" for line in lines)))


@contextlib.contextmanager
def _harmless(failure: str) -> Iterator[None]:
    """Nothing that goes wrong after the job may change its exit status."""
    try:
        yield
    except Exception as error:
        _say(f"{failure}: {cause_of(error)}")
