"""A quick slice of benchmarks/false_fails.py, and proof that what it generates is right."""

import importlib
import json
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

from perceptron_spec import check


@pytest.fixture
def correct(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("correct")


ONCE_MISJUDGED = """
129 226 362 383 518 818 959 3059 3081 3100 3246 5074 5307 6037 6456 6575 6649 6848 8014 8022 8026
8109 8357 8442 8616 10051 10450 10539 10554 10741 10794 12079 20177 20337 30315 30499 30631 40163
41153 50170 51053 51639 70625 91892 110831 111366 111672 130081 150488
"""


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(20), *map(int, ONCE_MISJUDGED.split())])
def test_a_correct_perceptron_passes(correct, seed, tmp_path):
    path = correct.write(correct.draw(seed), tmp_path)
    verdict = check(path, seed=seed)
    assert verdict.verdict == "pass", f"{verdict.reason}\n\n{verdict.source}"


def learned(plan, path, X, y, monkeypatch):
    """Run a generated file on the data, without the checker, and give the weights that it answers with."""
    body = importlib.import_module("correct.body").Body(plan)
    labels = np.where(y > 0, 1, plan.low)
    table = np.column_stack([X, labels])
    data = {
        "rows": [X, labels],
        "columns": [X.T, labels],
        "table": [table],
        "classes": [X[y < 0], X[y > 0]],
        "pairs": [np.array(list(zip(X.tolist(), labels.tolist(), strict=True)), object)],
    }[plan.layout]
    data = [part.tolist() for part in data] if plan.lists else data
    if plan.shape in ("script", "notebook"):
        source = path.read_text()
        if plan.shape == "notebook":
            source = "\n".join("".join(cell["source"]) for cell in json.loads(source)["cells"][2:])
        for name in importlib.import_module("correct.files").DATA_FILES:
            source = source.replace(f'"{name}"', '"served"')
        monkeypatch.chdir(path.parent)
        np.savetxt("served", np.column_stack([X, y]))
        names = {"__name__": "__main__"}
        exec(source.replace("range(2000)", "range(1)"), names)
        return names["result"] if "result" in names else eval(body.answer, names)
    names = runpy.run_path(str(path))
    if plan.shape == "class":
        model = next(value for name, value in names.items() if name.endswith("Perceptron"))()
        (getattr(model, "fit", None) or model.train)(*data)
        return eval(body.weights, vars(model))
    if plan.kind != "sweep":
        return names[plan.title](*data)
    w = np.zeros(X.shape[1] + (plan.bias in ("first", "last")))
    return names[plan.title](*data, w.tolist() if plan.lists else w, *[0.0] * plan.apart)


@pytest.mark.slow
def test_what_is_generated_learns(correct, tmp_path, monkeypatch):
    for seed in range(300):
        plan = correct.draw(seed)
        rows, features = plan.size or (40, 3)
        y = np.resize([1.0, -1.0], rows)
        X = np.random.default_rng(seed).uniform(-9, 9, (rows, features)) - 64 * y[:, None]
        random.seed(seed)
        np.random.seed(seed)
        answer = learned(plan, correct.write(plan, tmp_path), X, y, monkeypatch)
        w = np.array(answer[0] if isinstance(answer, tuple) else answer)
        b = {"first": w[0], "last": w[-1]}.get(plan.bias, answer[1] if plan.apart else 0)
        w = {"first": w[1:], "last": w[:-1]}.get(plan.bias, w)
        assert (y * (X @ w + (-b if plan.bias == "threshold" else b)) > 0).all(), f"{seed}: {plan}"
