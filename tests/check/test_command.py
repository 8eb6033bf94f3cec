import json
from pathlib import Path

import pytest

from perceptron_spec.cli import main

SAMPLES = Path(__file__).parents[1] / "samples"
PLAIN, LEAKS = (str(SAMPLES / "callable" / name) for name in ("plain.py", "leaks.py"))


@pytest.mark.slow
def test_the_reference_keeps_every_law(capsys):
    assert main(["check", "--json"]) == 0
    verdict = json.loads(capsys.readouterr().out)
    assert [learner["algorithm"] for learner in verdict["learners"]] == [
        "pla",
        "pocket",
        "delta",
        "averaged",
        "batch",
    ]
    held = {law["id"] for law in verdict["laws"] if law["status"] == "holds"}
    assert held == {law["id"] for law in verdict["laws"]}


def test_a_fail_as_json(capsys):
    assert main(["check", LEAKS, "--json", "--seed", "7"]) == 1
    verdict = json.loads(capsys.readouterr().out)
    law = verdict["laws"][0]
    assert (verdict["verdict"], verdict["seed"], verdict["conventions"]["bias"]) == ("fail", 7, "first")
    assert (law["id"], law["status"], law["line"]) == ("legal-steps", "broken", 11)
    assert "scaled" in law["diagnosis"]
    assert len(law["counterexample"]["X"]) == len(law["counterexample"]["y"]) == 2


def test_a_fail_in_words_and_as_a_page(capsys, tmp_path):
    assert main(["check", f"{LEAKS}:pla", "--report", str(tmp_path / "page.html")]) == 1
    text = capsys.readouterr().out
    assert text.startswith("FAIL")
    assert all(
        part in text for part in ("11 | w = 0.99 * w + label * x", "Expected:", "Got:", "To reproduce:")
    )
    assert "w = 0.99 * w + label * x" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_undecided_prints_an_adapter_that_works_once_filled_in(capsys, tmp_path):
    path = tmp_path / "odd.py"
    path.write_text("def train(thing):\n    for part in thing.parts:\n        part.w += part.x\n")
    assert main(["check", str(path), "--json"]) == 3
    verdict = json.loads(capsys.readouterr().out)
    assert "train raised AttributeError" in verdict["reason"]
    body = (
        "weights, bias = np.zeros(X.shape[1]), 0\n"
        "    for x, t in list(zip(X, y)) * budget:\n"
        "        if t * (weights @ x + bias) <= 0:\n"
        "            weights, bias = weights + t * x, bias + t  "
    )
    path.write_text(verdict["adapter"].replace("weights, bias = ...", body))
    assert main(["check", str(path)]) == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.py"], "is no file"),
        ([str(SAMPLES)], "a folder"),
        ([str(SAMPLES / "callable" / "labels.tsv")], "use --command"),
        ([f"{PLAIN}:absent"], "defines no absent"),
        (["no_such_package.learners:Perceptron"], "could not be imported"),
        ([PLAIN, "--set", "tol"], "KEY=VALUE"),
        ([PLAIN, "--set", "tol=None"], "no parameter tol"),
        ([PLAIN, "--waive", "gravity"], "unknown law"),
        ([PLAIN, "--seed", "-1"], "--seed"),
        ([PLAIN, "--report", PLAIN], "must end in .html"),
        ([PLAIN, "--command", "true"], "takes the place"),
    ],
)
def test_wrong_usage(capsys, arguments, words):
    assert main(["check", *arguments]) == 2
    assert words in capsys.readouterr().err


def test_an_assignment_fixes_conventions(capsys, tmp_path):
    due = tmp_path / "due.toml"
    due.write_text('format = 1\n[conventions]\norder = "cyclic"\nties = "mistake"\n')
    assert main(["check", PLAIN, "--assignment", str(due)]) == 0
    due.write_text('format = 1\n[conventions]\nties = "positive"\n')
    assert main(["check", PLAIN, "--assignment", str(due)]) == 1
    assert "asks for ties: positive, and it has ties: mistake" in capsys.readouterr().out
