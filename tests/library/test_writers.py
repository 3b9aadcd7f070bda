"""Either writer, compressed or not, gives the same profile."""

import gzip

import ipm
import pytest
from mpi_jobs import IPM, compile_program, launcher, only_profile, run, run_job
from ring_job import RING, check_ring
from rough_jobs import parse, ranks_in

JOBS = [("mpich", 2), ("openmpi", 5), pytest.param("openmpi", 64, marks=pytest.mark.slow)]


@pytest.mark.parametrize("compress", ["no", "yes"])
@pytest.mark.parametrize("writer", ["serial", "parallel"])
@pytest.mark.parametrize(("mpi", "ranks"), JOBS)
def test_the_tables_are_the_same(built, tmp_path, mpi, ranks, writer, compress):
    settings = {"IPM_LOGWRITER": writer, "IPM_COMPRESS": compress}
    job = run_job(built("uneven_ring.c", mpi), tmp_path, ranks, mpi, settings)
    assert job.returncode == 0 and "IPM:" not in job.stderr, job.stderr
    (path,) = tmp_path.iterdir()
    assert path.name.endswith(".ipm.xml.gz" if compress == "yes" else ".ipm.xml")
    assert ranks_in(parse((gzip.decompress if compress == "yes" else bytes)(path.read_bytes()))) == list(range(ranks))
    tables = ipm.load(path)
    sent = [(rank, (rank + 1) % ranks, rank + 1, (rank + 1) * (rank + 2) // 2) for rank in range(ranks)]
    assert sorted((it["source"], it["dest"], it["count"], it["bytes"]) for it in tables.traffic) == sent
    calls = {(it["rank"], it["call"]): (it["count"], it["bytes"]) for it in tables.calls}
    for source, dest, *amounts in sent:
        assert calls[source, "MPI_Isend"] == calls[dest, "MPI_Recv"] == tuple(amounts)


def test_a_program_with_its_own_crc32_gets_a_plain_profile(tmp_path):
    (tmp_path / "crc.c").write_text("#include <stdlib.h>\nvoid crc32(void) { abort(); }\n")
    program = compile_program(RING, tmp_path, flags=["crc.c", "-rdynamic"])
    job = run_job(program, tmp_path, env={"IPM_COMPRESS": "yes"})
    assert job.returncode == 0 and "is not compressed" in job.stderr
    check_ring(only_profile(tmp_path))


def test_a_recovered_profile_named_gz_is_compressed(built, tmp_path):
    run_job(built("uneven_ring.c", "mpich"), tmp_path, env={"IPM_MERGE": "files"})
    assert run([IPM, "recover", tmp_path, "-o", "job.ipm.xml.gz"], tmp_path).returncode == 0
    assert ranks_in(parse(gzip.decompress((tmp_path / "job.ipm.xml.gz").read_bytes()))) == [0, 1]


def test_ipm_run_finds_a_compressed_profile(built, tmp_path, monkeypatch):
    monkeypatch.setenv("IPM_COMPRESS", " Yes ")
    job = run([IPM, "run", "--", *launcher(2), built("uneven_ring.c", "mpich")], tmp_path)
    assert job.returncode == 0, job.stderr
    (profile,), (page,) = tmp_path.glob("*.ipm.xml.gz"), tmp_path.glob("*.html")
    assert len(ipm.load(profile).traffic) == 2 and page.name == profile.name.replace(".xml.gz", ".html")
