"""What holds for the account of any profile, and a check of it on every profile that the tests leave behind."""

import math

import pytest
from ipm.analyses.account.books import Books
from ipm.analyses.account.causes import USEFUL
from ipm.analyses.account.run import Run
from ipm.analyses.findings import findings
from ipm.base.errors import InputError
from ipm.readers import read_profile

LARGEST_FILE = 1_000_000  # larger ones test the readers' limits, and take long to read again


def account_faults(profile, open_binaries=True):
    seconds, wall_s = Books(Run(profile, open_binaries)).by_cause, profile.job.wall_s
    faults = [f"{cause} is {mean_s} s" for cause, mean_s in seconds.items() if not mean_s >= 0]
    if not math.isclose(total_s := sum(seconds.values()), wall_s, rel_tol=0.01, abs_tol=1e-9):
        faults.append(f"the causes add up to {total_s} s of {wall_s} s")
    useful_s = sum(mean_s for cause, mean_s in seconds.items() if cause.startswith(USEFUL))
    if useful_s < wall_s / 2 and not findings(profile, open_binaries):
        faults.append(f"no finding, though only {useful_s} s of {wall_s} s are useful")
    return faults


@pytest.fixture(scope="session")
def checked_folders():
    return set()


@pytest.fixture(scope="module", autouse=True)
def accounts_hold(tmp_path_factory, checked_folders):
    """A fault shows as an error of the module's last test, and names the file."""
    yield
    folders = {folder for folder in tmp_path_factory.getbasetemp().iterdir() if not folder.is_symlink()}
    paths = [path for folder in folders - checked_folders for path in folder.glob("**/*.xml*")]
    checked_folders |= folders
    faults = []
    for path in (path for path in paths if path.is_file() and path.stat().st_size <= LARGEST_FILE):
        try:
            profile = read_profile(path)
        except InputError:
            continue  # Many tests make bad files on purpose.
        faults += [f"{path}: {fault}" for fault in account_faults(profile, open_binaries=False)]
    assert not faults, "\n".join(faults)
