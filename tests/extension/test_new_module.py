"""A module and a family of calls are new files and one changed line, and the reporter needs no change at all."""

import json
import shutil
from pathlib import Path

import pytest
from lxml import etree
from mpi_jobs import IPM, compile_program, only_profile, run, run_job
from rough_jobs import await_deaths

pytestmark = pytest.mark.slow  # It builds the library again.

HERE = Path(__file__).parent
EVENTS = [
    ("thread", "ipm_noregion", 0),
    ("start", "ipm_noregion", 0),
    ("pause <&>", "kernel", 12),
    ("resume", "kernel", 13),
    ("stop", "ipm_noregion", 13),
]


@pytest.fixture(scope="module")
def library(checkout):
    (checkout.folder / "libipm/modules/toy").mkdir()
    shutil.copy(HERE / "toy/module.c", checkout.folder / "libipm/modules/toy")
    shutil.copy(HERE / "toy/toy.toml", checkout.folder / "wrappers-gen/wrappers_gen/spec/families")
    checkout.replace("libipm/build.mk", "\nMODULES = ", "\nMODULES = toy ")
    checkout.make("library", "MPICC=mpicc.mpich")
    return checkout.library


@pytest.fixture
def program(tmp_path):
    device = compile_program(HERE / "toy_user.c", tmp_path, flags=["-DAS_LIBRARY", "-shared", "-fPIC"])
    return compile_program(HERE / "toy_user.c", tmp_path, flags=[device.rename(tmp_path / "libtoy.so")])


def export(profile, table):
    done = run([IPM, "export", profile, "--table", table, "--format", "json"], profile.parent)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_is_exported(profile, ranks, events):
    assert [
        (row["rank"], row["name"], row["region"], row["blocks"], row["balance"], row["share"])
        for row in export(profile, "toy_events")
    ] == [(rank, name, region, blocks, -blocks, -0.25) for rank in range(ranks) for name, region, blocks in events]
    launches = [row for row in export(profile, "calls") if row["call"] == "toy_launch"]
    assert [(row["region"], row["count"], row["bytes"]) for row in launches] == [("kernel", 3, 12)] * ranks
    kernels = [row for row in export(profile, "breakdown") if row["region"] == "kernel"]
    for kernel, launch in zip(kernels, launches, strict=True):
        assert kernel["gpu_s"] == pytest.approx(launch["seconds"]) and kernel["gpu_s"] >= 0.0119
        assert kernel["io_s"] == 0 and kernel["calc_s"] + kernel["gpu_s"] == pytest.approx(kernel["wall_s"])


def test_its_table_calls_and_part_reach_the_export(library, program, tmp_path):
    job = run_job(program, tmp_path, preload=library)
    assert job.returncode == 0 and "# GPU " in job.stderr, job.stderr
    profile = only_profile(tmp_path)
    assert_is_exported(profile, 2, EVENTS)
    (entry,) = etree.parse(profile).iterfind("calltable/section[@module='TOY']/entry")
    assert entry.attrib == {"name": "toy_launch", "kind": "launch", "part": "gpu", "traits": "made_up"}
    assert "GPU" in run([IPM, "report", profile], tmp_path).stdout


def test_a_release_without_the_module_recovers_all_of_it(library, program, tmp_path):
    run_job([program, "die"], tmp_path, ranks=1, preload=library, env={"IPM_SPOOL": "spool"})
    await_deaths(tmp_path / "spool")
    assert run([IPM, "recover", "spool"], tmp_path).returncode == 0
    assert_is_exported(only_profile(tmp_path), 1, EVENTS[:-1])
