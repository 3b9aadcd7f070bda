"""Short seeded fuzz runs under ASan and UBSan. FUZZ_SCALE=100 makes them that much longer."""

import os
import random
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from mpi_jobs import ROOT
from rough_jobs import SAMPLES_BY_FORMAT, ranks_in
from variant_builds import ASAN, FUZZ, check

PROGRAMS = Path(__file__).with_name("programs")
UPGRADE = ROOT / "libipm/collect/recover/spool_1.c"
SCALE = int(os.environ.get("FUZZ_SCALE", "1"))


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    return tmp_path / "corpus"


def fuzz(name, corpus, runs, *options):
    fuzzer = FUZZ.link_to_core(PROGRAMS / f"{name}.c", corpus.parent, UPGRADE, "-fsanitize=fuzzer", "-lexpat")
    command = [*FUZZ.runner, fuzzer, "-seed=1", f"-runs={runs * SCALE}", "-timeout=60", *options, corpus]
    log = check(command, cwd=corpus.parent).stderr
    assert re.search(r"\bNEW\b", log), "no input reached new code"


def test_spool_reader(corpus):
    for spool in (spool for samples in SAMPLES_BY_FORMAT.values() for spool in samples.glob("*.spool")):
        shutil.copy(spool, corpus)
    fuzz("fuzz_spool", corpus, 5000)


def test_settings_parser(corpus):
    words = b"IPM_LOG=full\0IPM_REPORT=none\0IPM_DISABLE=no\0IPM_LOG_BY_DATE=on\0IPM_TABLE_ROWS=99\0IPM_STACK_DEPTH=2"
    (corpus / "words").write_bytes(words)
    (corpus / "paths").write_bytes(b"IPM_HPM=a,b\0IPM_LOGDIR=/a\0IPM_OUTFILE=b\0IPM_SPOOL=/" + b"c" * 4090)
    fuzz("fuzz_settings", corpus, 20000, "-max_len=9000")


def damage(spool, chance):
    """Whole fields take extreme values, which random bytes would seldom give them."""
    data = bytearray(spool)
    used = [at for at in range(0, len(data), 4) if any(data[at : at + 4]) and not data[at : at + 4].isalpha()]
    for _ in range(chance.randint(1, 4)):
        at = chance.choice(used if chance.random() < 0.5 else range(12, 200, 4))
        value = chance.choice([0, 1, 3, 2**20, 2**31 - 1, 2**31, 2**32 - 1, chance.getrandbits(32)])
        data[at : at + 4] = value.to_bytes(4, "little")
    return data[: chance.randrange(len(data))] if chance.random() < 0.1 else data


@pytest.mark.parametrize("version", SAMPLES_BY_FORMAT)
def test_ipm_recover_keeps_the_sound_ranks(version, corpus):
    recover, chance, kept = ASAN.make("bin/ipm-recover"), random.Random(1), set()
    spools = sorted(SAMPLES_BY_FORMAT[version].glob("*.spool"))
    for _ in range(100 * SCALE):
        victim = chance.randrange(len(spools))
        for rank, spool in enumerate(spools):
            (corpus / spool.name).write_bytes(
                damage(spool.read_bytes(), chance) if rank == victim else spool.read_bytes()
            )
        done = subprocess.run([*ASAN.runner, recover, corpus], capture_output=True, timeout=60)
        assert done.returncode == 0, done.stderr
        ranks = ranks_in(ET.fromstring(done.stdout))
        assert sorted({*ranks, victim}) == list(range(len(spools))), done.stderr
        kept.add(victim in ranks)
    assert kept == {True, False}
