"""The script behind `make study`, on a small problem."""

import os
import re

from mpi_jobs import BUILD, ROOT, run
from playwright.sync_api import expect


def test_the_study_ends_with_a_page_of_every_run(tmp_path, open_page):
    size = {"MPIEXEC": "mpiexec.mpich", "RANKS": "1 2", "NPIX": "150", "NBIN": "2"}
    job = run([ROOT / "examples" / "study.sh", BUILD / "bin", "a study"], tmp_path, env=os.environ | size)
    assert job.returncode == 0, job.stderr
    assert job.stdout.endswith(f"Wrote {tmp_path}/a study/study.html\n")
    page = open_page(tmp_path / "a study" / "study.html")
    runs = [f"{grid}-{remap}" for grid in ("P1-G1", "P2-G1", "P2-G2") for remap in ("pdgemr2d", "custom")]
    assert page.locator("#runs td.label").all_inner_texts() == runs
    assert {"dSdC", "invD", "W", "W/remap"} <= set(page.locator(".region h2").all_inner_texts())
    expect(page.locator("p.variation").first).to_contain_text(
        re.compile("--remap custom (is|takes) .*--remap pdgemr2d")
    )
    page.locator("#runs a", has_text="P2-G1-custom").click()
    expect(page.locator("header")).to_contain_text("2 ranks on 1 host")
    page.go_back()
    assert page.get_by_text("Percent of peak, as overheads are left out in turn").count() == 4
