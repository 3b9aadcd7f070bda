"""MADbench: its answer, its profile and its refusals."""

import re
import subprocess
import sys
from collections import Counter
from statistics import fmean

import ipm
import pytest
from mpi_jobs import BUILD, IPM, ROOT, launcher, only_profile, run, run_job
from pytest import approx
from recordings.jobs import recorded_output, recording

MADBENCH = BUILD / "bin" / "madbench"
CHECK = ROOT / "examples" / "madbench" / "check.py"


def madbench(folder, ranks, words, **options):
    return run_job([MADBENCH, *words.split()], folder, ranks, **options)


def checked(output):
    return subprocess.run([sys.executable, CHECK], input=output, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("ranks", "words", "remap"),
    [
        *(
            (*case, remap)
            for case in [(1, "301 4 1"), (2, "203 6 2 17"), (4, "83 4 2 16 2 4")]
            for remap in ("pdgemr2d", "custom")
        ),
        (2, "64 16 1 1", "custom"),
        (2, "50 3 2 500", "custom"),  # one block, so that a rank has nothing
        (3, "101 5 3 24 3 2", "pdgemr2d"),
        (3, "101 5 3 24", "custom"),
        (4, "70 3 1 32", "custom"),
        (4, "90 4 4 13", "custom"),
        (6, "47 2 2 7", "custom"),  # from 2 x 3 ranks to 1 x 3
    ],
)
def test_the_step_agrees_with_numpy(tmp_path, ranks, words, remap):
    job = madbench(tmp_path, ranks, f"{words} --remap={remap}", preload=None)
    assert (job.returncode, job.stderr) == (0, "")
    check = checked(job.stdout)
    assert check.returncode == 0, check.stdout + check.stderr
    assert list(tmp_path.iterdir()) == []


def test_more_bins_than_the_map_can_tell_apart_get_one_warning(tmp_path):
    job = madbench(tmp_path, 2, "60 60 2", preload=None)
    assert (job.returncode, job.stderr.count("dC is unreliable")) == (0, 1)


def test_the_check_notices_one_wrong_digit(tmp_path):
    output = madbench(tmp_path, 1, "100 4 1", preload=None).stdout
    wrong = re.sub(r"(dC\[2\] = +)(\S+)", lambda found: f"{found[1]}{float(found[2]) * (1 + 3e-8)}", output)
    assert "more than 1e-08" in checked(wrong).stderr


def timers(output):
    found = re.findall(r"^(dSdC|invD|W|remap) +(\S+) s$", output, re.MULTILINE)
    assert len(found) == 4
    return {region: float(seconds) for region, seconds in found}


def mean_wall_s(breakdown, region):
    return fmean(row["wall_s"] for row in breakdown if row["region"] == region)


@pytest.mark.parametrize("name", ["applications/madbench-pdgemr2d", "applications/madbench-custom"])
def test_the_profile_agrees_with_the_programs_own_timers(name):
    breakdown = ipm.load(recording(name)).breakdown
    for region, seconds in timers(recorded_output(name).read_text()).items():
        assert mean_wall_s(breakdown, region) == approx(seconds, rel=0.02)


@pytest.mark.parametrize(("gangs", "remap"), [(1, "pdgemr2d"), (2, "custom")])
def test_the_profile_has_the_known_bytes_and_flops(tmp_path, gangs, remap):
    npix, nbin = 900, 4
    job = run([IPM, "run", "--", *launcher(2), MADBENCH, "--remap", remap, npix, nbin, gangs, 64, 2, 2], tmp_path)
    assert job.returncode == 0, job.stderr
    profile = ipm.load(only_profile(tmp_path))

    moved, tokens = Counter(), Counter()
    for row in profile.table("calls"):
        if not row["call"].startswith("MPI_") and row["region"] != "ipm_noregion":
            moved[row["region"], row["call"]] += row["bytes"]
        elif row["region"] == "dSdC" and row["call"] != "MPI_Pcontrol":
            tokens[row["call"]] += row["count"]
    assert moved == dict.fromkeys([("dSdC", "pwrite"), ("invD", "pread"), ("W", "pread")], nbin * npix**2 * 8)
    assert (tokens["MPI_Send"], tokens["MPI_Recv"], tokens["MPI_Barrier"]) == (nbin, nbin, 2)

    breakdown = profile.table("breakdown")
    for region, seconds in timers(job.stdout).items():
        assert mean_wall_s(breakdown, region) >= 0.98 * seconds, "each timer runs inside its region"
        parents = {row["parent"] for row in breakdown if row["region"] == region}
        assert parents == {"W" if region == "remap" else "ipm_main"}
    for region, flops in {"invD": npix**3, "W": 2 * nbin * npix**3}.items():
        assert sum(1e9 * row["gflops"] * row["wall_s"] for row in breakdown if row["region"] == region) == approx(flops)


def test_with_one_gang_the_custom_remap_sends_nothing(tmp_path):
    assert madbench(tmp_path, 2, "200 2 1 --remap custom").returncode == 0
    regions = {row["region"] for row in ipm.load(only_profile(tmp_path)).table("traffic")}
    assert "W" in regions
    assert "remap" not in regions


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("100 4", "NPIX, NBIN and NGANG are all needed"),
        ("100 4 3", "NGANG (3) must divide the number of ranks (2)"),
        ("100 1 2", "NGANG (2) must not exceed NBIN (1)"),
        ("3 4 1", "NBIN (4) must not exceed NPIX (3)"),
        ("-5 4 1", "NPIX must be a whole number"),
        ("100 4 1 1e2", "BSIZE must be a whole number"),
        ("100 4 1 8 0", "RMOD must be a whole number"),
        ("100 4 1 8 1 1 1", "one argument too many"),
        ("900000 4 1", "add ranks"),
        ("100 4 1 --remap fast", "'fast' is not a remap"),
        ("100 4 1 --remap", "needs a value"),
    ],
)
def test_impossible_parameters_get_one_message(tmp_path, words, cause):
    job = madbench(tmp_path, 2, words, preload=None)
    assert (job.returncode, job.stdout, job.stderr.count(cause)) == (2, "", 1)
