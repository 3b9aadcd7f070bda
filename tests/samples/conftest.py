import pytest
from click.testing import CliRunner
from ipm.cli import main


@pytest.fixture
def command():
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
