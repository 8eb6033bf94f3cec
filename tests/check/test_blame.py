"""Programs that cannot be run as they are. Only a fault of their own fails them."""

import pytest

pytestmark = pytest.mark.slow


def test_a_bias_input_that_is_added_twice_always_raises(checked):
    verdict = checked(
        """
        import numpy as np
        class Perceptron:
            def __init__(self, n_features):
                self.w = np.zeros(n_features + 1)
            def predict(self, x):
                return np.sign(self.w @ np.append(x, 1))
            def train(self, X, y):
                for x, t in zip(np.c_[X, np.ones(len(X))], y):
                    error = t - self.predict(x)
                    self.w += error * x
        Perceptron(2).train([[0, 1], [1, 0]], [1, -1])
        """
    )
    assert verdict.verdict == "fail"
    assert verdict.reason.startswith("line 7: it raised ValueError")


def test_a_file_that_only_reads_data_has_no_learner(checked):
    verdict = checked("import numpy as np\nD = np.loadtxt('d')\nprint(D.mean())")
    assert verdict.reason == "nothing in it trains on data that it reads"


def test_a_folder_that_was_not_handed_in_fails_nobody(checked):
    verdict = checked(
        """
        import glob
        import numpy as np
        def train(X, y):
            w = np.zeros(2)
            largest = np.array([len(name) for name in glob.glob("images/*")]).max()
            for x, t in zip(X, y):
                w = w + t * x / largest
        train([], [])
        """
    )
    assert verdict.verdict == "undecided", verdict.reason


def test_a_prediction_that_it_is_handed_is_not_the_label(checked):
    verdict = checked(
        """
        import numpy as np
        class Unit:
            def __init__(self, w=[], b=0):
                self.w, self.b = w, b
            def learn(self, real_output, desired_output, inputs):
                self.w = np.add(self.w, np.array(inputs) * (desired_output - real_output))
                self.b = self.b + desired_output - real_output
        """
    )
    assert verdict.verdict == "undecided"
    assert "labels twice" in verdict.reason


def test_a_regression_beside_the_perceptron_fails_nobody(checked):
    source = """
        import numpy as np
        def stochastic_descent(X, y, rate):
            w = np.zeros(X.shape[1])
            for _ in range(20):
                for x, t in zip(X, y):
                    w = w + rate * (t - w @ x) * x
            return w
        """
    assert checked(source).verdict == "fail"
    assert checked(source + "from mine import perceptron").verdict == "undecided"


def test_odd_errors_and_numbers_of_its_own_do_not_end_the_check(checked):
    odd = """
class Odd(Exception):
    def __str__(self):
        return self.args[0]
    def __float__(self):
        raise Odd(1)
def fit(X, y):
    seen = [1.0, Odd(), 2.0]
    for x in X:
        w = w + x if Odd().args else None
    raise Odd(2)
"""
    assert checked(odd).reason.endswith("fit raised Odd at line 11")


UNIT = """
import numpy as np
class Unit:
    def fit(self, X, y):
        self.w = np.random.normal(scale=0.5, size=X.shape[1])
        for _ in range(100):
            for x, t in zip(X, y):
                if t * self.score(np.hstack([x])) <= 0:
                    self.w += t * x
    def predict(self, X):
        return np.sign(X @ self.w)
    def score(self, x):
        return self.w @ x
"""


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("scale=", "scael=", 5),
        ("hstack([x])", "hstack(x, 1)", 8),
        ("score(self, x)", "score(x)", 8),
        ("    def score(self, x):\n    ", "def score(self, x):\n", 8),
        ("X @ self.w", "X @ self.weights", 11),
    ],
)
def test_a_slip_that_raises_on_any_data_fails(checked, right, wrong, line):
    verdict = checked(UNIT.replace(right, wrong))
    assert verdict.verdict == "fail"
    assert verdict.reason.startswith(f"line {line}: it raised")


@pytest.mark.parametrize(
    ("right", "other"),
    [
        ("predict(self, X)", "predict(self, X, y)"),
        ("np.hstack([x])", "np.reshape(x, newshape=-1)"),
        (
            "np.sign(X @ self.w)",
            "np.sign(X @ self.w) * self.side\n    def turn(self):\n        self.side = 1",
        ),
    ],
)
def test_an_error_that_its_author_would_not_meet_fails_nobody(checked, right, other):
    assert checked(UNIT.replace(right, other)).verdict != "fail"


def test_a_misspelt_constructor_sets_nothing(checked):
    source = UNIT.replace("range(100)", "range(self.passes)") + "    def __init__(self): self.passes = 100"
    assert checked(source).verdict == "pass"
    assert "no attribute 'passes'" in checked(source.replace("__init__", "__int__")).reason
    assert checked(source.replace("__init__", "__int__")).verdict == "fail"


@pytest.mark.parametrize("scaled", ["X - X.mean(axis=0)", "(X - X.min(axis=0)) / (np.ptp(X, axis=0) + 1e-9)"])
def test_a_learner_that_shifts_its_points_is_left_to_a_reader(checked, scaled):
    source = UNIT.replace(
        "fit(self, X, y):", f"fit(self, X, y):\n        X = np.c_[{scaled}, np.ones(len(X))]"
    )
    assert checked(source).verdict == "undecided"


BATCHES = """
import numpy as np
def train(X, y, epochs, batch_size=4):
    w = best = np.zeros(X.shape[1])
    for _ in range(epochs):
        for at in range(0, len(y), batch_size):
            rows, labels = X[at : at + batch_size], y[at : at + batch_size]
            w = w + (labels * (labels * (rows @ w) <= 0)) @ rows
    return w
"""


def test_small_batches_are_left_to_a_reader(checked):
    assert checked(BATCHES).verdict == "undecided"


def test_a_pocket_on_a_batch_walk_is_left_to_a_reader(checked):
    keep = "        if sum(y * (X @ w) <= 0) < sum(y * (X @ best) <= 0): best = w\n    return best"
    source = (
        BATCHES.replace(", batch_size=4", "").replace("batch_size", "len(y)").replace("    return w", keep)
    )
    assert checked(source).reason.startswith("it keeps a pocket on the walk of a batch")
    assert checked(source.replace("w = w + (", "w = w - (")).verdict != "pass"


SWAPPED = """
import numpy as np
class Unit:
    def fit(self, X, y):
        self.up, self.w = POSITIVE, np.zeros(X.shape[1])
        for _ in range(3):
            for x, t in zip(X, np.where(y == self.up, 1, -1)):
                if t * (self.w @ x) <= 0:
                    self.w += t * x
        self.down = min(set(y) - {self.up})
    def predict(self, X):
        return np.where(X @ self.w > 0, self.up, self.down)
"""


@pytest.mark.parametrize("positive", ["min(y)", "y[0]"])
def test_either_class_may_be_the_positive_one_if_it_predicts_so(checked, positive):
    source = SWAPPED.replace("POSITIVE", positive)
    assert checked(source).verdict == "undecided"
    assert checked(source.replace("self.up, self.down)", "1, -1)")).verdict == "fail"


@pytest.mark.parametrize(
    ("right", "other"),
    [
        ("    def predict", "        self.w = self.w.round(1)\n    def predict"),
        ("self.w += t * x", "class_weight = 2 + t\n                    self.w += class_weight * t * x"),
        ("fit(self, X, y):", "fit(self, X, y):\n        middle = X.mean(axis=0)\n        X = X - middle"),
    ],
)
def test_a_step_or_an_answer_that_it_means_to_change_fails_nobody(checked, right, other):
    assert checked(UNIT.replace(right, other)).verdict != "fail"
