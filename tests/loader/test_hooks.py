"""The loader answers a program as it would without IPM, though IPM stands in front of it."""

import shutil

import pytest
from mpi_jobs import LIBRARY, run
from variant_builds import FIXED_ADDRESSES


@pytest.mark.parametrize("flags", [[], ["-no-pie"]], ids=["movable", "fixed"])
def test_the_caller_keeps_its_scope_its_search_path_and_its_errors(flags, build, tmp_path):
    asker = build("asker", "asker.so", None, "-Wl,--enable-new-dtags,-rpath,$ORIGIN/inner")
    (asker.parent / "inner").mkdir(exist_ok=True)
    shutil.copy(build("asker", "on_path.so", None, "-DAS_NEIGHBOUR"), asker.parent / "inner")
    behind = build("asker", "behind.so", None, "-DAS_NEIGHBOUR")
    program = build("host", "host", None, *flags, "-Wl,--no-as-needed", asker, behind)
    bare, preloaded = (run(["env", f"LD_PRELOAD={preload}", program], tmp_path) for preload in ("", LIBRARY))
    assert bare.returncode == 0 and bare.stdout.count("found") == 7, bare.stdout + bare.stderr
    assert (preloaded.returncode, preloaded.stdout, preloaded.stderr) == (0, bare.stdout, "")


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_a_sanitizer_may_call_dlsym_before_anything_is_set_up(sanitizer, build, tmp_path):
    program = build("opener", "opener", None, f"-fsanitize={sanitizer}")
    job = run([*FIXED_ADDRESSES, "env", f"LD_PRELOAD={LIBRARY}", program, "libm.so.6", "close"], tmp_path)
    assert (job.returncode, job.stdout, job.stderr) == (0, "done\n", "")
