"""Runs the job as if nothing stood between it and its caller."""

import os
import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ipm.errors import InputError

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
TYPED = {signal.SIGINT, signal.SIGQUIT}
IGNORED_BY_PYTHON = {signal.SIGPIPE, signal.SIGXFSZ}
SI_KERNEL = 0x80


def callers_environment() -> dict[str, str]:
    """Unlike os.environ, it lacks the LC_CTYPE that Python sets for itself."""
    entries = (os.fsdecode(entry).partition("=") for entry in Path("/proc/self/environ").read_bytes().split(b"\0"))
    return {name: value for name, _, value in entries if name}


def run_to_end(words: Sequence[str], environment: Mapping[str, str]) -> int:
    """Returns the job's status as a shell gives it. Signals stay blocked until `end_on_signal`."""
    awaited = {*FORWARDED, signal.SIGCHLD}
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    try:
        pid = os.posix_spawnp(words[0], list(words), environment, setsigmask=mask, setsigdef=IGNORED_BY_PYTHON)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot run {words[0]!r}: {getattr(error, 'strerror', 'no such command')}") from None
    while True:
        received = signal.sigwaitinfo(awaited)
        if received.si_signo == signal.SIGCHLD:
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                code = os.waitstatus_to_exitcode(status)
                return code if code >= 0 else 128 - code
        # The terminal has sent Ctrl-C to the job as well, and launchers take a second one as "kill at once".
        elif not (received.si_signo in TYPED and received.si_code == SI_KERNEL):
            os.kill(pid, received.si_signo)


def end_on_signal(status: int) -> None:
    """Drops the signals that were meant for the job. A later one ends this process, with the job's status."""
    for number in FORWARDED:
        signal.signal(number, signal.SIG_IGN)
        signal.signal(number, lambda *_: sys.exit(status))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, FORWARDED)
