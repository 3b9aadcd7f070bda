"""Each way to install gives an `ipm run` that works once the checkout is gone."""

import os
import shlex
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from mpi_jobs import MPIS, ROOT, compile_program, launcher, only_profile, profile_job, run
from ring_job import RING, check_ring

pytestmark = pytest.mark.slow


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A repository of the files as they are now, committed or not. It builds quickly, without optimisation."""
    monkeypatch.setenv("CFLAGS", "-O0 -g")
    folder = tmp_path / "checkout"
    ignored = [line.strip("/") for line in (ROOT / ".gitignore").read_text().splitlines()]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", *ignored))
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "All"]):
        subprocess.run(["git", *words], cwd=folder, check=True)
    return folder


def check_installation(prefix, folder):
    for mpi in MPIS:
        (job_folder := folder / mpi).mkdir()
        program = compile_program(RING, job_folder, mpi)
        job = run([prefix / "bin" / "ipm", "run", "--", *launcher(2, mpi), program], job_folder)
        assert job.returncode == 0, job.stderr
        check_ring(only_profile(job_folder))
        assert len(list(job_folder.glob("*.html"))) == 1, job.stderr
    assert run([prefix / "bin" / "ipm_parse", "-full", only_profile(job_folder)], folder).returncode == 0
    assert run([prefix / "bin" / "ipm-recover", "--list", folder], folder).stdout == ""
    assert "usage" in run([prefix / "bin" / "ipm-stacks"], folder).stderr

    python = ["/usr/bin/python3", "-S", "-c", "import ipm; print(ipm.region.__module__, ipm.__file__)"]
    job = run([prefix / "bin" / "ipm", "run", "--", *python], folder)
    assert job.stdout == f"ipm.regions {prefix}/lib/ipm-python/ipm/__init__.py\n", job.stderr

    script = f". /usr/share/modules/init/sh; module use {prefix}/share/modulefiles; module load ipm; echo $LD_PRELOAD"
    assert run(["sh", "-c", script], folder).stdout == f"{prefix}/lib/$PLATFORM/libipm.so\n"

    (relinked := folder / "relinked").mkdir()
    environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "ipm"], env=environment, text=True)
    compiler = ["mpicc.mpich", "-include", "ipm.h", RING, "-o", relinked / "ring"]
    subprocess.run([*compiler, "-lipmf", *shlex.split(flags)], check=True)
    check_ring(profile_job(relinked / "ring", relinked, preload=None))


def test_make_install_is_staged_open_to_all_and_can_be_moved(checkout, tmp_path):
    settings = [f"DESTDIR={tmp_path / 'stage'}", f"PREFIX={tmp_path / 'meant'}"]
    subprocess.run(["make", "install", *settings], cwd=checkout, umask=0o077, check=True)
    shutil.rmtree(checkout)
    assert not (tmp_path / "meant").exists()
    prefix = Path(f"{tmp_path / 'stage'}{tmp_path / 'meant'}").rename(tmp_path / "moved")
    assert [path for path in (prefix, *prefix.rglob("*")) if not path.lstat().st_mode & stat.S_IROTH] == []
    check_installation(prefix, tmp_path)


def test_wheel_from_a_git_url(checkout, tmp_path):
    """`pip install git+URL` is these same two steps."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "prefix"], check=True)
    pip = [tmp_path / "prefix" / "bin" / "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{checkout.as_uri()}"], check=True)
    shutil.rmtree(checkout)
    (wheel,) = tmp_path.glob("*.whl")
    assert "-linux_" in wheel.name
    tools = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(["auditwheel", "repair", "--wheel-dir", tmp_path / "repaired", wheel], env=tools, check=True)
    (wheel,) = tmp_path.glob("repaired/*-manylinux*.whl")
    subprocess.run([*pip, "install", "--no-compile", wheel], check=True)
    check_installation(tmp_path / "prefix", tmp_path)
