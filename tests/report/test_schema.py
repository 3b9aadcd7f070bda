"""What the library writes fits docs/profile.xsd, and a stored profile of format 1 stays readable."""

from pathlib import Path

import ipm
import pytest
from ipm.readers import read_profile
from lxml import etree
from mpi_jobs import BUILD, IPM, ROOT, compile_program, profile_job, run, run_job
from rough_jobs import await_deaths

HERE = Path(__file__).parent
STORED = HERE / "samples" / "format-1.xml"
SCHEMA = etree.XMLSchema(file=ROOT / "docs" / "profile.xsd")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    flags = [f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-lipm"]
    return compile_program(HERE / "programs" / "sample.c", tmp_path_factory.mktemp("sample"), flags=flags)


def check(path):
    SCHEMA.assertValid(etree.parse(path))
    tables = ipm.load(path)
    calls = {(row["rank"], row["region_path"], row["call"]): (row["count"], row["bytes"]) for row in tables.calls}
    assert calls[0, "step/halo <&>", "MPI_Send"] == calls[1, "step/halo <&>", "MPI_Recv"] == (3, 240)
    assert calls[0, "step", "fwrite"] == (1, 400)
    assert [(row["source"], row["dest"], row["count"], row["bytes"]) for row in tables.traffic] == [(0, 1, 3, 240)]
    assert [(Path(row["path"]).name, row["bytes_written"]) for row in tables.files] == [("out.dat", 400)]
    for row in tables.breakdown:
        assert row["calc_s"] + row["mpi_s"] + row["io_s"] + row["lbst_s"] == pytest.approx(row["wall_s"], abs=1e-8)
        if row["region"] in ("ipm_main", "step"):
            assert row["gflops"] * row["wall_s"] == pytest.approx(1e-3)


@pytest.mark.parametrize("log", ["full", "terse"])
def test_a_finished_job(sample, tmp_path, log):
    check(profile_job(sample, tmp_path, env={"IPM_LOG": log}))


def test_a_recovered_job(sample, tmp_path, command):
    assert run_job([sample, "die"], tmp_path, env={"IPM_SPOOL": tmp_path / "spool"}).returncode != 0
    await_deaths(tmp_path / "spool")
    assert run([IPM, "recover", "spool", "-o", "p.xml"], tmp_path).returncode == 0
    check(tmp_path / "p.xml")
    assert read_profile(tmp_path / "p.xml").job.partial
    assert "did not reach MPI_Finalize" in " ".join(command("report", tmp_path / "p.xml").stdout.split())


def test_the_stored_sample():
    check(STORED)


def test_the_schema_refuses_what_the_format_does_not_allow():
    for old, new in ((b' calc_s="', b' calc_s="-'), (b"<hent ", b'<hent other="1" '), (b'rank="1"', b'rank="0"')):
        assert not SCHEMA.validate(etree.fromstring(STORED.read_bytes().replace(old, new)))
