"""Ways to write a step, and variables that only look like weights."""

import ast

import pytest

from perceptron_spec.homework.watching.hooks import Hooks
from perceptron_spec.homework.watching.instrument import instrument
from perceptron_spec.homework.watching.walks import replay

pytestmark = pytest.mark.slow


EACH_WEIGHT = """
def train(X, y, epochs):
    w, b = [0.0] * len(X[0]), 0.0
    for _ in range(epochs):
        for x, t in zip(X, y):
            if t * (sum(p * q for p, q in zip(w, x)) + b) <= 0:
                STEP
    return w, b
"""


STEPS = {
    "the bias beside each weight": "for j, v in enumerate(x): w[j] += t * v; b += t",
    "written out": "for j in range(len(x)): w[j] = w[j] + t * x[j]; b = b + t",
    "a sum of pairs": "w = [sum(pair) for pair in zip(w, [t * v for v in x])]; b += t",
}


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_each_way_to_write_a_step_is_watched(checked, step):
    verdict = checked(EACH_WEIGHT.replace("STEP", step))
    assert (verdict.verdict, verdict.conventions["bias"]) == ("pass", "apart"), verdict.reason


def test_a_bias_that_only_rises_is_named(checked):
    verdict = checked(EACH_WEIGHT.replace("STEP", "w = [p + t * q for p, q in zip(w, x)]; b += 1"))
    assert verdict.verdict == "fail"
    assert "raised the bias for the point" in verdict.reason


def test_a_slow_batch_that_adds_its_points_one_by_one_is_a_batch(checked):
    verdict = checked(
        """
        import numpy as np
        def train(X, y):
            w = np.random.rand(X.shape[1])
            for _ in range(10000):
                for k in np.flatnonzero(y * (X @ w) <= 0):
                    w += 1e-4 * y[k] * X[k]
            return w
        """
    )
    assert (verdict.verdict, verdict.learners[0].algorithm) == ("pass", "batch"), verdict.reason


def test_a_mean_may_count_only_the_points_that_were_right(checked):
    source = """
        import numpy as np
        def averaged(X, y, epochs):
            w, total = np.zeros((2, X.shape[1]))
            for _ in range(epochs):
                for x, t in zip(X, y):
                    if t * (w @ x) <= 0:
                        w = w + t * x
                    else:
                        total = total + w
            return total
        """
    assert checked(source).verdict == "pass"
    assert checked(source.replace("total + w", "total + w + x")).verdict != "pass"


def test_a_bias_that_is_only_handed_on_is_seen_not_to_move(checked):
    verdict = checked(
        """
        import numpy as np
        def side(x, w=None, bias=None):
            if w is None:
                w = 0
            return 1 if np.dot(w, x) + bias > 0 else -1
        def train(X, y):
            w, bias = np.random.rand(X.shape[1]), np.random.rand()
            for _ in range(100):
                for x, t in zip(X, y):
                    w = w + (t - side(x, w, bias)) * x
            return w, bias
        """
    )
    assert (verdict.verdict, verdict.conventions["bias"]) == ("fail", "apart"), verdict.reason


def test_a_score_that_keeps_its_starting_bias_fails(checked):
    source = EACH_WEIGHT.replace("STEP", STEPS["a sum of pairs"]).replace("len(X[0]), 0.0", "len(X[0]), 1.0")
    assert checked(source).verdict == "pass"
    assert checked(source.replace(") + b)", ") + 1)")).verdict == "fail"


def test_a_walk_may_have_no_weights_that_fit_its_points():
    steps, span = replay([[]], frozenset(), 0)
    assert (steps.count, span) == (0, (0, 0))


def test_a_sum_of_steps_in_two_places_does_not_steer():
    source = "def sweep(rows):\n  for x, t in rows:\n    if t < 0: delta_w -= x\n    if t > 0: delta_w += x"
    instrument(ast.parse(source).body, hooks := Hooks(), "hw.py")
    assert [site.steers for site in hooks.sites.values()] == [(False,), (False,)]


def test_a_helper_may_work_out_the_step_of_each_weight(checked):
    source = """
        def step(t, x):
            return t * x
        def train(X, y):
            w1 = w2 = 0
            for _ in range(100):
                for (a, b), t in zip(X, y):
                    if t * (w1 * a + w2 * b) <= 0:
                        w1 += step(t, a)
                        w2 += step(t, b)
        """
    assert checked(source).verdict == "pass"
    assert checked(source.replace("return t * x", "return x")).verdict == "fail"


def test_a_single_step_that_never_moves_its_bias_fails(checked):
    verdict = checked(
        """
        import numpy as np
        class Unit:
            def __init__(self, weights, bias):
                self.weights, self.bias = np.array(weights), bias
            def side(self, inputs):
                return 1 if self.weights @ inputs + self.bias > 0 else 0
            def train(self, inputs, expected):
                self.weights += (expected - self.side(inputs)) * inputs
        """
    )
    assert (verdict.verdict, verdict.conventions["bias"]) == ("fail", "apart"), verdict.reason


def test_an_attribute_that_only_takes_the_last_weights_is_no_pocket(checked):
    verdict = checked(
        """
        import numpy as np
        def walk(X, y, weights, bias, act, epochs):
            for _ in range(epochs):
                for x, t in zip(X, y):
                    error = t - act(weights @ x + bias)
                    weights = weights + error * x
                    bias = bias + error
            return weights, bias
        class Unit:
            def __init__(self, X, y, weights=None):
                self.weights = weights if weights else np.random.rand(len(X[0]))
                self.X, self.y, self.bias = X, y, 0.5
            def fit(self, epochs=1):
                self.weights, self.bias = walk(self.X, self.y, self.weights, self.bias, np.sign, epochs)
        """
    )
    assert (verdict.verdict, {each.algorithm for each in verdict.learners}) == ("pass", {"pla"}), (
        verdict.reason
    )


def test_a_setter_may_store_each_weight(checked):
    source = """
        class Unit:
            def __init__(self, n_inputs):
                self.weights, self.bias = [0.0] * n_inputs, 0.0
            def set_weight(self, place, weight):
                self.weights[place] = weight
            def set_bias(self, bias):
                self.bias = bias
            def fit(self, X, y, epochs):
                for _ in range(epochs):
                    for x, t in zip(X, y):
                        if t * (sum(p * q for p, q in zip(self.weights, x)) + self.bias) <= 0:
                            for j in range(len(x)):
                                self.set_weight(j, self.weights[j] + t * x[j])
                            self.set_bias(self.bias + t)
        """
    verdict = checked(source)
    assert verdict.verdict == "pass", verdict.reason
    assert checked(source.replace("bias + t)", "bias + 0 * t)")).reason.startswith(
        "line 6: the bias never moves"
    )


def test_a_scale_that_is_named_after_the_data_is_one_number(checked):
    step = "w = [p + t * q / max_data_size for p, q in zip(w, x)]; b += t * max_data_size"
    verdict = checked(EACH_WEIGHT.replace("STEP", step).replace("epochs):", "epochs, max_data_size):", 1))
    assert verdict.verdict == "pass", verdict.reason


@pytest.mark.parametrize("start", [-9, 9])
def test_the_bias_may_step_first_beside_weights_that_were_appended(checked, start):
    verdict = checked(
        f"""
        class Unit:
            def __init__(self, n_inputs):
                self.bias, self.weights = {start}, []
                for _ in range(n_inputs):
                    self.weights.append(0.5)
            def train(self, x, label):
                error = label - (sum(p * q for p, q in zip(self.weights, x)) + self.bias > 0)
                self.bias += error
                for j in range(len(x)):
                    self.weights[j] += error * x[j]
        """
    )
    assert (verdict.verdict, verdict.conventions["bias"]) == ("pass", "apart"), verdict.reason


def test_a_walk_goes_on_once_its_weights_are_put_back(checked):
    source = """
        import numpy as np
        class Unit:
            def load(self, X):
                self.w = np.zeros(X.shape[1])
            def fit(self, X, y, epochs):
                self.load(X)
                for _ in range(epochs):
                    aside = self.w
                    self.load(X)
                    self.w = aside
                    for x, t in zip(X, y):
                        if t * (self.w @ x) <= 0:
                            self.w = self.w + t * x
        """
    assert checked(source).verdict == "pass"
    assert checked(source.replace("self.w = aside", "pass")).verdict == "fail"


ODD_STEPS = {
    "w = [p + t * q for p, q in zip(w, x)]; b = t": "it sets the bias to its step",
    "w = [p + t for p in w]; b += t": "update 1 went from",
    "w = [p + 1 + t * q for p, q in zip(w, x)]; b += t": "update 1 went from",
}


@pytest.mark.parametrize("step", ODD_STEPS)
def test_a_step_that_is_not_along_its_point_fails(checked, step):
    verdict = checked(EACH_WEIGHT.replace("STEP", step))
    assert verdict.verdict == "fail"
    assert verdict.reason.startswith(f"line 7: {ODD_STEPS[step]}")


def test_a_bias_that_is_added_to_the_point_is_no_margin(checked):
    source = EACH_WEIGHT.replace("STEP", STEPS["a sum of pairs"])
    assert (
        checked(
            source.replace("p * q for p, q in zip(w, x)) + b", "p * (q + b) for p, q in zip(w, x))")
        ).verdict
        == "fail"
    )


def test_a_label_that_is_left_among_the_features_fails(checked):
    source = EACH_WEIGHT.replace("STEP", STEPS["a sum of pairs"]).replace("X, y, epochs", "X, epochs")
    assert checked(source.replace("zip(X, y)", "((row, row[-1]) for row in X)")).verdict == "fail"


SPARSE = """
from collections import defaultdict
def train(examples, epochs):
    w = START
    for _ in range(epochs):
        for features, t in examples:
            if t * (sum(w.get(name, 0) * value for name, value in features.items()) + w.get("bias", 0)) <= 0:
                for name, value in features.items():
                    w[name] = w.get(name, 0) + t * value
                w["bias"] = w.get("bias", 0) + t
    return w
"""


@pytest.mark.parametrize("start", ["{}", "defaultdict(float)", "{'bias': 0.0}"])
def test_features_and_weights_may_be_dicts(checked, start):
    source = SPARSE.replace("START", start)
    verdict = checked(source)
    assert (verdict.verdict, verdict.conventions["bias"]) == ("pass", "last"), verdict.reason
    assert checked(source.replace("+ t * value", "- t * value")).verdict == "fail"


def test_a_new_model_is_the_one_that_predicts(checked):
    verdict = checked(
        """
        import numpy as np
        class Unit:
            def __init__(self, w):
                self.w = w
            def predict(self, X):
                return np.sign(X @ self.w)
            def trained(self, X, y, epochs):
                w = self.w
                for _ in range(epochs):
                    for x, t in zip(X, y):
                        if t * (w @ x) <= 0:
                            w = w + t * x
                return Unit(w)
        """
    )
    assert verdict.verdict == "pass", verdict.reason
    assert [law.status for law in verdict.laws if law.id == "predicts"] == ["holds"]


def test_a_threshold_that_moves_the_wrong_way_fails_under_any_name(checked):
    source = """
        class Unit:
            def __init__(self, weights, theta):
                self.w, self.theta = list(weights), theta
            def train(self, x, label):
                error = label - (sum(p * q for p, q in zip(self.w, x)) >= self.theta)
                self.w = [p + error * q for p, q in zip(self.w, x)]
                self.theta -= error
        """
    assert (checked(source).verdict, checked(source).conventions["bias"]) == ("pass", "threshold")
    assert checked(source.replace("theta -=", "theta +=")).verdict == "fail"


def test_a_copy_of_the_last_weights_is_not_the_walk(checked):
    lines = ["old = w.copy()", "for j in range(len(x)): w[j] = old[j] + t * x[j]", "b += t"]
    verdict = checked(EACH_WEIGHT.replace("STEP", ("\n" + " " * 16).join(lines)))
    assert verdict.verdict == "pass", verdict.reason


@pytest.mark.parametrize("step", ["b = t", "b += 1"])
def test_a_fault_in_the_bias_is_put_on_its_own_line(checked, step):
    lines = ["w = [p + t * q for p, q in zip(w, x)]", step]
    assert checked(EACH_WEIGHT.replace("STEP", ("\n" + " " * 16).join(lines))).reason.startswith("line 8")
