"""What all views share: grouping, number formats, output files and progress."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm import InputError
from ipm.base import progress, text
from ipm.base.output import write_file
from ipm.model.columns import Groups

KEYS = st.sampled_from([-3, 0, 1, 2, 2**30, 2**40, 2**62])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(KEYS, KEYS, KEYS, st.integers(0, 2**55))))
def test_groups_agree_with_a_dictionary(entries):
    expected = defaultdict(list)
    for *key, value in entries:
        expected[tuple(key)].append(value)
    *keys, values = np.array(entries, np.int64).reshape(-1, 4).T
    groups = Groups(*keys)
    found_keys = zip(*(key[groups.member].tolist() for key in keys), strict=True)
    found = zip(found_keys, groups.sum(values), groups.min(values), values[groups.argmax(values)], strict=True)
    assert list(found) == [(key, sum(own), min(own), max(own)) for key, own in sorted(expected.items())]


def test_numbers_keep_three_digits():
    seconds = [0, 0.00099996, 0.5, 12345.6, float("nan")]
    assert list(map(text.format_seconds, seconds)) == ["0 s", "1.00 ms", "500 ms", "12,346 s", "-"]
    assert list(map(text.format_bytes, [0, 999, 1000, 999_999])) == ["0 B", "999 B", "1.00 kB", "1.00 MB"]
    assert text.format_ranks([0, 1, 2, 5, 7, 9], most_runs=3) == "0-2, 5, 7, ..."


def test_an_output_file_is_written_whole_or_refused(tmp_path):
    write_file(tmp_path / "new" / "page.html", "é")
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == ["é".encode()]
    for path, cause in ((tmp_path, "Is a directory"), (tmp_path / "new/page.html/below", "Not a directory")):
        with pytest.raises(InputError, match=cause):
            write_file(path, "")


def test_only_long_work_shows_progress(capsys, monkeypatch):
    for interval_s, shown in ((3600, ""), (0, "ipm: reading: 25%\n")):
        monkeypatch.setattr(progress, "LINE_EVERY_S", interval_s)
        with progress.progress("reading") as update:
            update(1, 4)
        assert capsys.readouterr() == ("", shown)
