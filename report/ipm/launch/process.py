"""Runs the job as if nothing stood between it and its caller."""

import contextlib
import errno
import functools
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ipm.base.errors import InputError

FORWARDED = {
    signal.SIGHUP,
    signal.SIGINT,
    signal.SIGQUIT,
    signal.SIGTERM,
    signal.SIGUSR1,
    signal.SIGUSR2,
    signal.SIGALRM,
    signal.SIGXCPU,
}
ENDING = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGXCPU}
TYPED = {signal.SIGINT, signal.SIGQUIT}
SI_KERNEL = 0x80


def callers_environment() -> dict[str, str]:
    """Unlike os.environ, it lacks the LC_CTYPE that Python sets for itself."""
    entries = (os.fsdecode(entry).partition("=") for entry in Path("/proc/self/environ").read_bytes().split(b"\0"))
    return {name: value for name, _, value in entries if name}


def run_to_end(words: Sequence[str], environment: Mapping[str, str], before_ending: Callable[[], None]) -> int:
    """Returns the job's status as a shell gives it. Signals stay blocked until `end_on_signal`."""
    awaited = {*FORWARDED, signal.SIGCHLD}
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    job = _start(words, environment, functools.partial(signal.pthread_sigmask, signal.SIG_SETMASK, mask))
    while True:
        received = signal.sigwaitinfo(awaited)
        if received.si_signo in ENDING:
            with contextlib.suppress(Exception):  # Nothing may keep the signal from the job.
                before_ending()
        if received.si_signo == signal.SIGCHLD:
            if (code := job.poll()) is not None:
                return code if code >= 0 else 128 - code
        # The terminal has sent Ctrl-C to the job as well, and launchers take a second one as "kill at once".
        elif not (received.si_signo in TYPED and received.si_code == SI_KERNEL):
            with contextlib.suppress(PermissionError):  # A set-user-ID launcher may be out of reach.
                os.kill(job.pid, received.si_signo)


def _start(
    words: Sequence[str], environment: Mapping[str, str], prepare: Callable[[], object]
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(words, env=environment, close_fds=False, preexec_fn=prepare)
    except OSError as error:
        # As shells do, take a program of no known format for a script that lacks its #! line.
        if error.errno == errno.ENOEXEC and (script := shutil.which(words[0])):
            return _start(["/bin/sh", script, *words[1:]], environment, prepare)
        raise InputError(f"cannot run {words[0]!r}: {error.strerror}") from None


def end_on_signal(status: int) -> None:
    """Drops the signals that were meant for the job. A later one ends this process, with the job's status."""
    for number in FORWARDED:
        signal.signal(number, signal.SIG_IGN)
        signal.signal(number, lambda *_: sys.exit(status))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, FORWARDED)
