"""Tests run in several processes, which take turns at whatever they make inside the build folder."""

import contextlib
import fcntl


@contextlib.contextmanager
def locked(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
