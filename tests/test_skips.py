"""No test can drop out of the suite unseen."""

import os
import sys

import pytest
from mpi_jobs import ROOT, run


@pytest.mark.parametrize(
    ("source", "is_allowed"),
    [
        ("def test(): pytest.skip(skips.NO_NAMESPACES)", True),
        ("@pytest.mark.skipif(True, reason=skips.NOT_X86_64)\ndef test(): pass", True),
        ("def test(): pytest.skip('too busy')", False),
        ("@pytest.mark.skipif(True, reason='not installed')\ndef test(): pass", False),
        ("@pytest.mark.parametrize('file', [])\ndef test(file): pass", False),
        ("@pytest.mark.xfail\ndef test(): assert False", False),
        ("pytest.importorskip('no_such_module')", False),
    ],
)
def test_only_a_listed_skip_passes(source, is_allowed, tmp_path):
    (tmp_path / "test_one.py").write_text(f"import pytest, skips\n{source}\n")
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = run([sys.executable, "-m", "pytest", "-p", "skips"], tmp_path, environment)
    assert (done.returncode == 0) == is_allowed, done.stdout
    assert ("1 skipped" if is_allowed else "tests/skips.py does not list") in done.stdout
