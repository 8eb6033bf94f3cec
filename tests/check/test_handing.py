"""Ways in which a program takes its data. Each passes, and fails if its step ignores the label."""

import ast

import pytest

from perceptron_spec.homework.watching.hooks import Hooks
from perceptron_spec.homework.watching.instrument import instrument
from perceptron_spec.homework.watching.walks import replay

pytestmark = pytest.mark.slow


def program(head, rows="zip(X, y)", start="np.zeros(len(X[0]))", indent=1, tail=""):
    body = [
        f"w = {start}",
        "for epoch in range(100):",
        f"    for x, t in {rows}:",
        "        if t * np.dot(w, x) <= 0:",
        "            w = w + t * np.array(x)",
    ]
    return "\n".join(["import numpy as np", head, *("    " * indent + line for line in body), tail])


PROGRAMS = {
    "points and labels as one pair": program(
        "def train(data):\n    X, y = data[0].reshape(data[0].shape), data[1]"
    ),
    "a frame, though it never names pandas": program("def train(a, y):\n    X, y = a.values, y.values"),
    "a list for each feature": program("def train(x1, x2, y):\n    X = [[1, a, b] for a, b in zip(x1, x2)]"),
    "an empty list for its start": program(
        "def train(X, y, weights):\n    for _ in X[0]:\n        weights.append(0.0)",
        start="np.array(weights)",
    ),
    "one point at a time, before it trains": program(
        "class Unit:\n"
        "    def __init__(self):\n        self.seen = []\n"
        "    def add(self, x, label):\n        self.seen.append(([1, *x], int(label)))\n"
        "    def train(self):",
        "self.seen",
        "np.zeros(len(self.seen[0][0]))",
        indent=2,
    ),
    "an attribute that clicks fill": program(
        "class Window:\n    def __init__(self):\n        self.points = []\n    def on_train(self):",
        "self.points",
        "np.zeros(len(self.points[0][0]))",
        indent=2,
    ),
    "globals that clicks fill": program(
        "points, labels = [], []\ndef on_train():", "zip(points, labels)", "np.zeros(len(points[0]))"
    ),
    "the pixels of an image": program("PIXELS = 784\ndef train(X, y):", start="np.zeros(PIXELS + 1)"),
    "its labels in a far column": program(
        "D = np.loadtxt('d')\ny = D[:, 60]\nX = np.c_[np.ones(len(D)), D[:, :60]]", indent=0
    ),
    "a list that the class holds": program(
        "class Unit:\n    start = []\n"
        "    def __init__(self, n_inputs):\n        self.start += [0] * n_inputs\n    def train(self, X, y):",
        start="np.array(self.start)",
        indent=2,
    ),
    "parameters that only their attributes name": program(
        "class Unit:\n    def __init__(self, first, second):\n        self.x1, self.y1 = first, second\n"
        "    def train(self):",
        "zip(self.x1, self.y1)",
        "np.zeros(len(self.x1[0]))",
        indent=2,
    ),
    "weights that are rounded to four places": program(
        "def train(X, y):", start="np.random.rand(len(X[0]))", tail="                w = np.round(w, 4)"
    ),
    "numpy by way of pyplot": program("def train(X, y):").replace(
        "import numpy as np", "from matplotlib.pyplot import *"
    ),
    "annotated data": program(
        "X: list = [[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]\ny: list = [-1, -1, -1, 1]", indent=0
    ),
    "far more points than it has time to make": program(
        "def make(n):\n    X, y = [], []\n    for i in range(n):\n"
        "        X.append([1, np.random.rand() - 0.5, np.random.rand()])\n"
        "        y.append(1 if X[-1][1] > 0 else -1)\n    return X, y\n"
        "X, y = make(100_000)",
        indent=0,
    ),
    "a file with no last line break": program(
        "rows = [line.split(' ') for line in open('d').read().split('\\n')]\n"
        "X, y = [[1, *map(float, row[:-1])] for row in rows], [int(row[-1]) for row in rows]",
        indent=0,
    ),
    "a tolerance under a longer name": program(
        "def train(X, y, tolerance_errors):",
        tail="        if np.sum(y * (X @ w) <= 0) <= tolerance_errors:\n            break",
    ),
    "objects that start with an id": program(
        "class Dot:\n    def __init__(self, dot_id, a, b, label):\n"
        "        self.id, self.a, self.b, self.label = dot_id, a, b, label\n"
        "def train(points):\n    X, y = [[1, d.a, d.b] for d in points], [d.label for d in points]"
    ),
    "objects of a class that it never defines": program(
        "def train(points):\n    X, y = [], []\n    for dot in points:\n"
        "        y.append(dot.label)\n        X.append([1, dot.x, dot.y])"
    ),
    "a switch for its bias": program(
        "def train(X, y, with_bias):\n    if with_bias == True:\n        X = np.c_[X, np.ones(len(X))]"
    ),
    "a start that it cannot do without": program(
        "def train(x1s, x2s, y, w_initial=None):\n    X = [[1, a, b] for a, b in zip(x1s, x2s)]",
        start="w_initial.copy()",
    ),
    "a library's plots, which could not be drawn": program(
        "from pandas.plotting import scatter_matrix\ndef train(X, y):\n    scatter_matrix(None)"
    ),
    "a layer of one node": program(
        "def train(X, y, number_of_nodes=4):\n    (y,) = np.tile(y, (number_of_nodes, 1))"
    ),
    "a start that reads only the shape of its weights": program(
        "class Unit:\n    def __init__(self, n_inputs):\n        self.w = np.zeros(n_inputs)\n"
        "        self.reset()\n"
        "    def reset(self):\n        self.w[...] = np.random.uniform(-1, 1, self.w.shape)\n"
        "    def train(self, X, y):",
        start="None",
        indent=2,
    )
    .replace("dot(w,", "dot(self.w,")
    .replace("w = w +", "self.w = self.w +"),
    "a method that is named for its plot, and trains through two others": program(
        "class Lab:\n    def __init__(self, path):\n        self.D = np.loadtxt(path)\n"
        "    def _walk(self):\n        X, y = self.D[:, :-1], self.D[:, -1]",
        indent=2,
        tail="    def _once(self):\n        self._walk()\n    def run_and_show(self):\n        self._once()",
    ),
    "a share that is rounded down": program(
        "import math\nD = np.loadtxt('d')\npart = D[: math.floor(0.7 * len(D))]\n"
        "X, y = np.c_[np.ones(len(part)), part[:, :-1]], part[:, -1]",
        indent=0,
    ),
}


@pytest.mark.parametrize("kind", PROGRAMS)
def test_it_passes_until_its_step_ignores_the_label(checked, kind):
    verdict = checked(PROGRAMS[kind])
    assert verdict.verdict == "pass", verdict.reason
    assert checked(PROGRAMS[kind].replace("w + t * np", "w + 1 * np")).verdict == "fail"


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


def test_a_regularised_learner_beside_a_plain_one_is_left_out(checked):
    shrinking = program("def train_l2(X, y):").replace("w + t", "0.9 * w + t")
    verdict = checked(program("def train(X, y):") + shrinking)
    assert (verdict.verdict, [each.name for each in verdict.learners]) == ("pass", ["train"])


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


@pytest.mark.parametrize("cap", ["learning_loop=np.inf", "learning_epochs=5", "learning_cutoff=100"])
def test_a_cap_on_learning_is_no_learning_rate(checked, cap):
    name = cap.partition("=")[0]
    source = program(f"def train(X, y, eta=1, {cap}):").replace("range(100)", f"range(int(min({name}, 999)))")
    verdict = checked(source)
    assert verdict.verdict == "pass", verdict.reason


def test_rounding_that_swallows_the_step_does_not_pass(checked):
    source = PROGRAMS["weights that are rounded to four places"].replace("w + t *", "w + 0.00001 * t *")
    assert checked(source).verdict != "pass"


FORWARD_FIRST = """
import numpy as np
class Unit:
    def __init__(self, n, m):
        self.seen, self.said = np.ones(n + 1), np.ones(m)
        self.weights = np.zeros((m, n + 1))
    def forward(self, data):
        self.seen[1:] = data
        self.said[...] = self.weights @ self.seen > 0
    def backward(self, target):
        self.weights += np.outer(target - self.said, self.seen)
"""


def test_each_point_may_need_a_forward_pass_first(checked):
    verdict = checked(FORWARD_FIRST)
    assert (verdict.verdict, verdict.conventions["labels"]) == ("pass", "0/1"), verdict.reason
    assert checked(FORWARD_FIRST.replace("target - self.said", "target")).verdict != "pass"


def test_a_switch_turns_its_bias_on(checked):
    verdict = checked(PROGRAMS["a switch for its bias"])
    assert (verdict.conventions["bias"], verdict.conventions.get("bias input")) == ("last", None)


def test_the_rate_and_budget_of_a_window_are_filled_too(checked):
    source = program(
        "class Window:\n    def __init__(self):\n        self.points = []\n"
        "        self.rate = None\n        self.epochs = None\n    def on_train(self):",
        "self.points",
        "np.zeros(len(self.points[0][0]))",
        indent=2,
    )
    verdict = checked(source.replace("range(100)", "range(self.epochs)").replace("+ t", "+ self.rate * t"))
    assert (verdict.verdict, verdict.conventions["rate"]) == ("pass", "given"), verdict.reason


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


def test_a_count_of_steps_on_one_point_is_no_budget(checked):
    verdict = checked(
        """
        import numpy as np
        class Unit:
            def __init__(self):
                self.w, self.b = np.ones(2), 0.0
            def learn(self, target, inputs, times=1):
                while times != 0:
                    error = target - (1 if self.w @ inputs + self.b > 0 else 0)
                    self.w += error * inputs
                    self.b += error
                    times -= 1
        """
    )
    assert verdict.verdict == "pass", verdict.reason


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
