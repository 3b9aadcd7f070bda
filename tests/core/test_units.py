"""The core's C unit tests: under ASan and UBSan, and on AArch64."""

import functools
import os
import random
import re
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from mpi_jobs import ROOT
from variant_builds import AARCH64, ASAN, TSAN, check

PROGRAMS = Path(__file__).with_name("programs")
on_both_processors = pytest.mark.parametrize("variant", [ASAN, AARCH64], ids=lambda variant: variant.name)


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    @functools.cache
    def build(variant, name, *flags):
        return [*variant.runner, variant.link_to_core(PROGRAMS / f"{name}.c", tmp_path_factory.mktemp(name), *flags)]

    return build


@on_both_processors
@pytest.mark.parametrize(
    "name", ["handles", "map", "walk_cache", "damaged_rules", "store_start", "timeline", "settings", "communicators"]
)
def test_against_its_model(name, variant, command):
    check(command(variant, name))


@on_both_processors
def test_a_full_tree_of_samples_loses_detail_but_no_time(variant, command):
    check(command(variant, "sample_tree", ROOT / "libipm/modules/sampling/tree.c"))


@pytest.mark.parametrize("name", ["handles", "map"])
def test_shared_tables_have_no_race(name, command):
    check(command(TSAN, name))


@on_both_processors
@pytest.mark.parametrize(("rows", "worst_fold"), [(16, 3), (500, 3), (2000, 3), (9000, 3), (12000, 2), (16384, 0)])
def test_a_full_table_loses_detail_but_no_totals(rows, worst_fold, variant, command):
    assert int(check(command(variant, "table"), env={**os.environ, "IPM_TABLE_ROWS": str(rows)}).stdout) == worst_fold


@on_both_processors
@pytest.mark.parametrize("flags", ["-O0", "-O2 -fomit-frame-pointer", "-O2 -fno-omit-frame-pointer -no-pie", "-Os"])
def test_stacks_are_those_of_backtrace(flags, variant, command):
    check(command(variant, "unwind", *flags.split()))


def as_xml_shows(text):
    """Python's own decoder says which bytes are UTF-8."""
    unfit = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")
    decoded = text.decode(errors="backslashreplace")
    return unfit.sub(lambda match: "".join(f"\\x{byte:02x}" for byte in match[0].encode()), decoded)


@on_both_processors
def test_any_bytes_become_text_and_numbers_stay_exact(variant, command):
    chance = random.Random(1)
    pieces = [bytes([byte]) for byte in range(1, 256)] + [b"]]>", b"&amp;", b"\r\n", b"\xc0\xaf", b"\xf4\x90\x80\x80"]
    pieces += [letter.encode(errors="surrogatepass") for letter in "é€😀\ud800\ufffd\ufffe\uffff\U0010ffff"] * 10
    texts = [b"".join(chance.choices(pieces, k=length)) for length in [*range(12)] * 300 + [100000]]
    written = subprocess.run(command(variant, "escape"), input=b"\0".join(texts), capture_output=True, check=True)
    root = ET.fromstring(written.stdout)
    assert [(text.get("copy"), text.text or "") for text in root] == [(as_xml_shows(text),) * 2 for text in texts]
    assert root.attrib == {
        "largest": str(2**64 - 1),
        "least": str(-(2**31)),
        "none": "0",
        "tiny": "0.000000001",
        "round": "12.5",
        "quarter": "0.25",
        "whole": "4000000000000001",
        "huge": str(10**19),
    }
