import functools
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

from perceptron_properties.faults import FAULTS, Fault
from perceptron_spec import check, law_tests
from perceptron_spec.errors import UsageError

SAMPLES = Path(__file__).parents[1] / "samples" / "callable"
pytest_plugins = ["pytester"]


class Neuron:
    def __init__(self, rate=1.0, epochs=100, leak=1.0):
        self.rate, self.epochs, self.leak = rate, epochs, leak

    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.epochs):
            for i in random.sample(range(len(y)), len(y)):
                if y[i] * (self.w @ X[i] + self.b) <= 0:
                    self.w = self.leak * self.w + self.rate * y[i] * X[i]
                    self.b += self.rate * y[i]

    def predict(self, X):
        return np.where(X @ self.w + self.b > 0, 1, -1)


test_the_one_line = law_tests(Neuron, algorithm="pla")


def test_it_leaves_the_process_as_it_was():
    before = Neuron.fit.__code__, set(globals()), random.getstate(), np.random.seed, np.random.default_rng
    verdict = check(Neuron, settings={"leak": 0.5})
    assert "self.leak * self.w" in verdict.source.splitlines()[verdict.laws[0].line - 1]
    assert before == (
        Neuron.fit.__code__,
        set(globals()),
        random.getstate(),
        np.random.seed,
        np.random.default_rng,
    )


def test_the_same_seed_gives_the_same_verdict():
    first, second = (check(Neuron, settings={"leak": 0.5}, seed=3) for _ in range(2))
    assert first == second


def test_a_partial_is_watched_too():
    pocket = runpy.run_path(str(SAMPLES / "pocket_aliased.py"))["pocket"]
    assert check(functools.partial(pocket), algorithm="pocket").verdict == "fail"


@pytest.mark.slow
def test_a_function_with_no_source_gets_a_verdict_even_if_it_never_ends():
    assert check(Fault("none", "", {}).function()).verdict == "pass"
    endless = Fault("endless", "", {**FAULTS["wrong-sign"].edits, "for epoch in range(epochs)": "while True"})
    assert check(endless.function()).verdict != "pass"


def test_an_instance_is_refused():
    with pytest.raises(UsageError, match="not an instance of Neuron"):
        check(Neuron())


@pytest.mark.slow
def test_pytest_fails_the_broken_laws_and_skips_the_waived(pytester):
    path = str(SAMPLES / "stops_one_short.py")
    line = f"from perceptron_spec import law_tests\ntest_laws = law_tests({path!r}"
    pytester.makepyfile(test_broken=f"{line})", test_waived=f"{line}, waive=['converges'])")
    broken = pytester.runpytest("test_broken.py")
    broken.stdout.fnmatch_lines(["*without looking again*", "FAILED*converges*"])
    assert broken.parseoutcomes()["failed"] == 1
    waived = pytester.runpytest("test_waived.py", "-rs")
    waived.stdout.fnmatch_lines(["SKIPPED*waived"])
    assert waived.ret == 0
