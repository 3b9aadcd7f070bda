import os
import shutil
import sys

import pytest
from mpi_jobs import ROOT
from variant_builds import check


class Checkout:
    """A copy of the library's sources, for tests that change them."""

    def __init__(self, folder):
        self.folder = folder
        self.library = folder / "build/lib/libipm.so"
        for name in ("libipm", "wrappers-gen", "bench", "scripts"):
            shutil.copytree(ROOT / name, folder / name)
        for name in ("Makefile", "pyproject.toml"):
            shutil.copy(ROOT / name, folder)

    def replace(self, name, old, new):
        text = (self.folder / name).read_text()
        assert text.count(old) == 1
        (self.folder / name).write_text(text.replace(old, new))

    def make(self, *words):
        settings = [f"PYTHON={sys.executable}", "VENV_READY=", "CFLAGS=-O0"]
        check(["make", "-C", self.folder, f"-j{os.cpu_count()}", *settings, *words])


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return Checkout(tmp_path_factory.mktemp("checkout"))
