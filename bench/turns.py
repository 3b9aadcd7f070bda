"""Times whole jobs that take turns on the same cores, so that all meet the same changes in a shared machine's speed.

A stopped job's sleeps and disk transfers go on, so turns hide part of any time spent waiting for those.
"""

import contextlib
import os
import select
import signal
import subprocess
import time
from pathlib import Path

LONGEST_SECONDS = 600


def stop_with_descendants(pid: int) -> list[int]:
    """Launchers move their ranks out of the process group, so they are found by parentage."""
    stopped = []
    with contextlib.suppress(ProcessLookupError, FileNotFoundError):
        os.kill(pid, signal.SIGSTOP)
        stopped.append(pid)
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                stopped += stop_with_descendants(int(child))
    return stopped


def send(number: signal.Signals, pids: list[int]) -> None:
    for pid in reversed(pids):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


class Run:
    """One job, from launch to exit. Only its own turns count towards `seconds`."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder = command, folder
        self.seconds = 0.0
        self.process: subprocess.Popen[bytes] | None = None
        self.stopped: list[int] = []

    def launch(self) -> subprocess.Popen[bytes]:
        with (self.folder / "errors").open("w") as errors:
            quiet = subprocess.DEVNULL
            return subprocess.Popen(self.command, cwd=self.folder, stdin=quiet, stdout=quiet, stderr=errors)

    def take_turn(self, seconds: float) -> bool:
        """Whether the job needs another."""
        start = time.perf_counter()
        self.process = self.process or self.launch()
        send(signal.SIGCONT, self.stopped)
        exit_notice = os.pidfd_open(self.process.pid)  # Popen.wait would poll, and notice the exit late
        has_exited = bool(select.select([exit_notice], [], [], min(seconds, LONGEST_SECONDS))[0])
        os.close(exit_notice)
        self.stopped = [] if has_exited else stop_with_descendants(self.process.pid)
        self.seconds += time.perf_counter() - start
        if self.seconds > LONGEST_SECONDS:
            raise SystemExit(f"{' '.join(self.command)} did not end in {LONGEST_SECONDS} s")
        if has_exited and self.process.wait():
            raise SystemExit(f"{' '.join(self.command)} failed: {(self.folder / 'errors').read_text().strip()[-300:]}")
        return not has_exited

    def kill(self) -> None:
        if self.process and self.process.poll() is None:
            send(signal.SIGKILL, stop_with_descendants(self.process.pid))
            self.process.wait()


def clean_up_when_signalled() -> None:
    """Or the stopped jobs would stay for ever."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)


def run_in_turns(runs: list[Run], turn_seconds: float) -> None:
    unfinished = runs
    try:
        while unfinished:
            unfinished = [run for run in unfinished if run.take_turn(turn_seconds)]
    finally:
        for run in runs:
            run.kill()
