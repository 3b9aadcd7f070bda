"""Builds the library into the wheel, which installs it in the environment's own bin/, lib/ and include/."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHARED_FILES = (
    "lib/**/libipm*.so",
    "lib/ipm-python/ipm/*.py",
    "lib/pkgconfig/ipm.pc",
    "include/ipm.*",
    "share/*/ipm/*",
)


class LibraryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="ipm-wheel-")
        build = Path(self.scratch.name)
        make = ["make", f"-j{os.cpu_count()}", "native", "xml-parser", "install-module"]
        make += [f"BUILD={build}", f"PYTHON={sys.executable}", "VENV_READY="]
        # The module file finds no library in this prefix, and takes its own.
        make += [f"STAGE={build}", "PREFIX=/nonexistent"]
        # auditwheel must find the libipm.so that a backend needs. A DT_RUNPATH would hide the program's own paths.
        make += ["BACKEND_LDFLAGS=-Wl,--disable-new-dtags,-rpath,'$$ORIGIN'"]
        subprocess.run(make, cwd=self.root, check=True)
        # A wheel cannot hold links.
        for link in filter(Path.is_symlink, list(build.glob("lib/*/libipm.so"))):
            link.unlink()
            subprocess.run(["strip", "--strip-debug", "-o", link, build / "lib/libipm.so"], check=True)
        for pattern in SHARED_FILES:
            build_data["shared_data"] |= {str(path): str(path.relative_to(build)) for path in build.glob(pattern)}
        build_data["shared_scripts"] |= {str(path): path.name for path in build.glob("bin/ipm-*")}
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
