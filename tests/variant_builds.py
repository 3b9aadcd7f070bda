"""Other builds of the library, made on first use and kept inside the build folder."""

import functools
import os
import shutil
import subprocess
from dataclasses import dataclass

from locks import locked
from mpi_jobs import BUILD, ROOT

SANITIZE = "-O0 -g1 -fno-sanitize-recover=all -fsanitize="
# The sanitizers' older releases cannot live with the address randomisation of newer kernels.
FIXED_ADDRESSES = ("setarch", "-R")


@dataclass(frozen=True)
class Variant:
    name: str
    compiler: str
    flags: str
    runner: tuple[str, ...] = ()

    @property
    def folder(self):
        return BUILD / "variants" / self.name

    @functools.cache  # noqa: B019  The variants live as long as the tests.
    def make(self, target):
        """`target` is "library", or a path in the variant's folder."""
        goal = target if target == "library" else self.folder / target
        settings = [f"BUILD={self.folder}", f"CC={self.compiler}", f"CFLAGS={self.flags}", "MPICC=mpicc.mpich"]
        with locked(self.folder):
            check(["make", "-C", ROOT, f"-j{os.cpu_count()}", *settings, goal])
        return goal

    def library(self):
        """With the backend for MPICH."""
        self.make("library")
        return self.folder / "lib" / "libipm.so"

    def compile(self, output, *words):
        strict = ["-std=gnu11", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror"]
        check([self.compiler, *strict, *self.flags.split(), *words, "-o", output])
        return output

    def link_to_core(self, source, folder, *words):
        core = self.make("obj/libipm/libcore.a")
        includes = [f"-I{ROOT / 'libipm'}", f"-I{self.folder / 'generated'}"]
        return self.compile(folder / source.stem, *includes, source, *words, core, "-pthread", "-ldl")


def check(command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done


ASAN = Variant("asan", "gcc", SANITIZE + "address,undefined,float-cast-overflow", FIXED_ADDRESSES)
TSAN = Variant("tsan", "gcc", SANITIZE + "thread", FIXED_ADDRESSES)
FUZZ = Variant("fuzz", "clang", SANITIZE + "fuzzer-no-link,address,undefined -O1", FIXED_ADDRESSES)
AARCH64 = Variant(
    "aarch64",
    "aarch64-linux-gnu-gcc",
    "-O1 -mbranch-protection=standard",
    ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"),
)


def from_conda(name, *packages):
    prefix = BUILD / "variants" / "conda" / name
    with locked(prefix.parent):
        if not (prefix / "ready").exists():
            assert shutil.which("micromamba"), "This needs micromamba, to fetch packages from conda-forge."
            check(["micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", *packages])
            (prefix / "ready").touch()
    return prefix
