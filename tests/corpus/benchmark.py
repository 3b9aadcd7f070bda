"""Runs planted mistakes and their fixed twins, and scores the findings."""

import argparse
import sys
import tempfile
from pathlib import Path

from corpus.case import Case, twins
from corpus.recording import record
from corpus.running import Failed, Runner
from corpus.scoring import HEADING, Score, figures, score, targeted
from corpus.sets import SETS

MOST_DISTURBANCE = 0.1


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="cases, or sets of them; all if none is named")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where the profiles and programs stay")
    parser.add_argument("--no-run", action="store_true", help="takes the profiles that are kept there")
    parser.add_argument("--record", action="store_true", help="also records the undisturbed ones for the tests")
    parser.add_argument("--texts", action="store_true", help="prints every finding")
    given = parser.parse_args()
    known = [*SETS, *(case.name for cases in SETS.values() for case in cases)]
    if unknown := [name for name in given.names if name not in known]:
        parser.error(f"there is no case or set {unknown[0]}. There are: {' '.join(known)}")
    if given.no_run and not given.keep:
        parser.error("name the folder of kept profiles, with KEEP=DIR or --keep DIR")
    return given


def run_case(case: Case, runner: Runner, folder: Path) -> float:
    """Returns the larger disturbance of its two jobs."""
    runs = [runner.run(case.sick), runner.run(case.fixed)]
    for path, run in zip(twins(folder, case), runs, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(run.profile)
    return max(run.disturbance for run in runs)


def print_texts(scored: Score) -> None:
    for job, report in (("sick", scored.sick), ("fixed", scored.fixed)):
        for finding in report.findings:
            print(f"    {job}: {finding['kind']}, {finding['seconds']:.2f} s: {finding['text']}")


def score_set(corpus: str, cases: list[Case], given: argparse.Namespace, folder: Path, runner: Runner) -> list[str]:
    """Returns what went wrong."""
    scores, disturbed, problems = [], [], []
    for case in cases:
        try:
            disturbance = 0 if given.no_run else run_case(case, runner, folder)
            if not all(path.exists() for path in twins(folder, case)):
                raise Failed(f"{folder} lacks its profiles")
            if given.record and disturbance <= MOST_DISTURBANCE:
                record(case, folder)
        except (Failed, OSError) as error:
            print(f"{case.name} failed: {error}", flush=True)
            problems.append(f"{case.name} failed")
            continue
        scores.append(score(case, folder))
        if is_disturbed := disturbance > MOST_DISTURBANCE:
            disturbed.append(case.name)
        print(f"{scores[-1]}{f' (other work took {disturbance:.0%})' if is_disturbed else ''}", flush=True)
        if given.texts:
            print_texts(scores[-1])
    results = targeted(corpus, figures(scores))
    print("", *results.values(), sep="\n")
    if disturbed:
        problems.append(f"disturbed; once the machine is quiet, run again with CASES='{' '.join(disturbed)}'")
    return problems + [f"missed the target for {name}" for name, figure in results.items() if not figure.is_met]


def main() -> None:
    given, problems = arguments(), []
    with tempfile.TemporaryDirectory(prefix="ipm-corpus-") as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        runner = Runner(folder, Path(scratch))
        for name, cases in SETS.items():
            if chosen := [case for case in cases if not given.names or {name, case.name} & set(given.names)]:
                print(f"The {name} corpus; ! marks a miss.\n{HEADING}", flush=True)
                problems += [f"The {name} corpus: {it}" for it in score_set(name, chosen, given, folder, runner)]
    sys.stdout.flush()
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
