"""The labelled samples, through a contained child."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_spec import check

SAMPLES = Path(__file__).parents[1] / "samples"


def labelled(folder):
    with (SAMPLES / folder / "labels.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [
        pytest.param(SAMPLES / folder / row["file"], row, id=f"{row['file']}-{row['algorithm']}")
        for row in rows
    ]


def first_broken(verdict):
    return next(law for law in verdict.laws if law.status == "broken")


@pytest.mark.slow
@pytest.mark.parametrize(("path", "row"), labelled("callable") + labelled("homework"))
def test_verdict(path, row):
    verdict = check(path, algorithm=row["algorithm"] if row["algorithm"] in ("pocket", "delta") else None)
    assert verdict.verdict == row["expected"], verdict.reason
    if verdict.verdict == "pass":
        assert verdict.learners[0].algorithm == row["algorithm"]
        assert verdict.learners[0].cases >= (500 if path.parent.name == "callable" else 32)
    if verdict.verdict == "fail":
        assert len(first_broken(verdict).counterexample.y) <= 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "fault", "line"),
    [
        ("callable/strict_tie.py", "strict-tie", 10),
        ("callable/leaks.py", "decay", 11),
        ("callable/stops_one_short.py", "stops-one-short", 7),
        ("callable/shuffles_points_only.py", "shuffled-labels", 12),
        ("callable/sweep_delta.py", "delta-step", None),
        ("callable/sweep_keeps_last.py", "keeps-last", None),
        ("callable/pocket_aliased.py", "aliased-pocket", 19),
        ("callable/pocket_greedy.py", "greedy-pocket", 13),
        ("homework/forgets_the_label.ipynb", "label-left-out", 16),
        ("homework/q16_script_short_loop.py", "ignored-feature", 20),
        ("homework/q18_pocket_peeks.py", "peeks-at-test", 23),
        ("homework/reads_stdin.py", "one-pass", 8),
    ],
)
def test_fault_and_line(file, fault, line):
    law = first_broken(check(SAMPLES / file))
    assert law.fault == fault
    assert law.line in ((line,) if line else (6, 10))  # a sweep has an update for each class


@pytest.mark.parametrize(
    ("file", "conventions"),
    [
        ("plain.py", {"bias": "first", "order": "cyclic", "ties": "mistake", "start": "zero", "rate": "1"}),
        ("one_table.py", {"points": "one table", "labels": "0/1", "ties": "positive", "budget": "passes"}),
        ("dual.py", {"bias": "apart", "order": "restart", "budget": "none"}),
    ],
)
def test_conventions(file, conventions):
    assert conventions.items() <= check(SAMPLES / "callable" / file).conventions.items()


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", ["leaks.py", "stops_one_short.py", "pocket_aliased.py", "sweep_keeps_last.py"]
)
def test_the_snippet_gives_the_answer_that_was_seen(file):
    example = first_broken(check(SAMPLES / "callable" / file)).counterexample
    answer = "np.ravel(result[0] if type(result) is tuple else result)"
    script = f"{example.snippet}\nprint(np.sort({answer}).tolist())"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True, timeout=60
    )
    assert eval(done.stdout.splitlines()[-1]) == pytest.approx(sorted(example.weights))


@pytest.mark.slow
def test_scikit_learn():
    default = check("sklearn.linear_model:Perceptron")
    assert (default.verdict, first_broken(default).fault) == ("fail", "stops-early")
    assert check("sklearn.linear_model:Perceptron", settings={"tol": None}).verdict == "pass"
    assert check("sklearn.linear_model:LogisticRegression").verdict != "pass"
