import ipm
import pytest
from click.testing import CliRunner
from ipm.cli import main
from profile_xml import write_profile


@pytest.fixture
def tables_of(tmp_path):
    """The tables of a profile given as a list of tasks, or as XML."""

    def load(profile, peak_gflops=None, **job):
        path = tmp_path / "job.ipm.xml"
        if isinstance(profile, list):
            write_profile(path, profile, **job)
        else:
            path.write_bytes(profile if isinstance(profile, bytes) else profile.encode())
        return ipm.load(path, peak_gflops)

    return load


@pytest.fixture
def command():
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
