"""The scorer itself, on made-up findings."""

import pytest
from corpus.case import Case, Job, fault
from corpus.scoring import Report, Score, figures
from corpus.sets import SETS


def finding(kind="late_rank", rank=1, seconds=2.0, text="Rank 1 is late in solve."):
    return {"kind": kind, "rank": rank, "seconds": seconds, "text": text}


def scored(*sick, fixed=(), **stated):
    """The fix saves 2 s of the wall time, and 4 s before it."""
    case = Case("case", fault("late_rank", 1), Job("sick"), Job("fixed"), **stated)
    return Score(case, Report(list(sick), 3, 4.5), Report(list(fixed), 1, 0.5))


def counts(*scores):
    return {name: (figure.count, figure.total) for name, figure in figures(list(scores)).items()}


def test_only_a_first_finding_of_the_right_kind_and_rank_counts():
    wrong = [scored(), scored(finding(rank=0)), scored(finding("polling"), finding())]
    assert counts(scored(finding()), *wrong)["causes"] == (1, 4)


@pytest.mark.parametrize(("seconds", "is_priced"), [(1.4, False), (1.5, True), (2.5, True), (2.6, False)])
def test_a_price_is_held_against_the_saving(seconds, is_priced):
    assert scored(finding(seconds=seconds)).is_priced == is_priced


def test_prices_count_for_named_faults_whose_fix_saves_time():
    slow_start = scored(finding(seconds=6), starts_slowly=True)
    assert counts(slow_start, scored(finding("polling")), scored(finding(), saves_time=False))["prices"] == (1, 1)


def test_a_twin_is_accused_by_any_finding_of_the_kind_whatever_its_rank():
    accused, clear = scored(fixed=[finding("polling"), finding(rank=0)]), scored(fixed=[finding("polling")])
    assert (accused.is_twin_accused, clear.is_twin_accused) == (True, False)
    assert not figures([accused, *[clear] * 99])["twins"].is_met


def test_words_and_second_faults():
    score = scored(finding(), finding("polling"), says=("solve", "halo"), never_says=("late",), second=fault("polling"))
    assert score.wrong_words == ["lacks /halo/", "says /late/"]
    assert score.is_second_named
    assert not scored(finding(), second=fault("polling")).is_second_named


def test_the_first_corpus_is_large_and_varied():
    cases = SETS["first"]
    assert len(cases) >= 30
    assert 3 * sum(case.second is not None for case in cases) >= len(cases)
    assert sum(case.sick.ranks >= 16 for case in cases) >= 8


def test_each_case_has_a_name_of_its_own():
    names = [case.name for cases in SETS.values() for case in cases]
    assert len(set(names)) == len(names)
