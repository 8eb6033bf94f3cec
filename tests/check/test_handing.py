"""Ways in which a program takes its data. Each passes, and fails if its step ignores the label."""

import pytest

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
    "dicts": program(
        "def train(days):\n    X, y = [], []\n    for day in days:\n"
        "        X.append([1, day['wind'], day['heat']])\n        y.append(day['class'])"
    ),
    "a frame with named columns, of which it takes the first rows": program(
        "def train(frame, train_rows):\n    X, y = [], []\n    for _, day in frame[:train_rows].iterrows():\n"
        "        X.append([1, day['wind'], day['heat']])\n        y.append(day['class'])"
    ),
    "a frame with a column of arrays": program(
        "def train(frame):\n    X, y = [], []\n    for _, row in frame.iterrows():\n"
        "        X.append(row['pixels'].ravel())\n        y.append(row['label'])"
    ),
    "one object of its own class that holds them": program(
        "class Pile:\n    def __init__(self, X, y):\n        self.a, self.b = X, y\n"
        "    def both(self):\n        return self.a, self.b\ndef train(data):\n    X, y = data.both()"
    ),
    "one object of a class that it never defines": program(
        "def train(data):\n    X, y = data.input, data.label"
    ),
    "one dict that holds them": program("def train(data):\n    X, y = data['X_train'], data['y_train']"),
    "a set for tuning": program("def train(X, y, dev):\n    assert len(dev)"),
    "a generator": program("def train(X, y):", tail="                yield epoch, w"),
    "a width that only its use names": program("def train(X, y, k):", start="np.array([0.0] * k)"),
    "a frame and the name of its labels": program(
        "def train(df, target):\n    X, y = df.drop(columns=target).values, df[target].values"
    ),
    "a width that is a square": program("PIXELS = 28 * 28\ndef train(X, y):", start="np.zeros(PIXELS)"),
    "a width that is the size of a draw": program("def train(X, y, r):", start="np.random.normal(0, 1, r)"),
    "a start that only its use names": program("def train(X, y, guess):", start="np.array(guess)"),
    "data that only its constructor's use names": program(
        "class Unit:\n    def __init__(self, dots, tags):\n        self.dots, self.tags = dots, tags\n"
        "    def solve(self, k):",
        "zip(self.dots, self.tags)",
        "np.zeros(len(self.dots[0]))",
        indent=2,
    ),
    "a callback that is named like a budget": program(
        "def train(X, y, after_epoch=None):", tail="        if after_epoch: after_epoch(epoch)"
    ),
    "a width that is kept with one more": program(
        "class Unit:\n    def __init__(self, n):\n        self.k = n + 1\n    def train(self, X, y):\n"
        "        X = np.c_[X, np.ones(len(X))]",
        start="np.zeros(self.k)",
        indent=2,
    ),
    "points of its own that work their labels out": program(
        "class Dot:\n    def __init__(self):\n        self.x, self.y = np.random.rand(2)\n"
        "        self.label = np.sign(self.x - self.y)\n"
        "def row(dot):\n    return [1, dot.x, dot.y], dot.label\n"
        "def train(points):\n    X, y = zip(*map(row, points))"
    ),
    "an array of pairs": program("def train(data):\n    X, y = np.stack(data[:, 0]), data[:, 1]"),
    "optional parameters for its data": program("def train(inp=[], des=[]):\n    X, y = inp, des"),
    "a default width that no case has": program("def train(X, y, breadth=1):", start="np.zeros(breadth)"),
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


def test_a_regularised_learner_beside_a_plain_one_is_left_out(checked):
    shrinking = program("def train_l2(X, y):").replace("w + t", "0.9 * w + t")
    verdict = checked(program("def train(X, y):") + shrinking)
    assert (verdict.verdict, [each.name for each in verdict.learners]) == ("pass", ["train"])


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


def test_a_label_is_told_from_a_factor_by_its_use(checked):
    source = FORWARD_FIRST.replace("target", "wish").replace("self, wish", "self, pace, wish")
    verdict = checked(source.replace("np.outer", "pace * np.outer"))
    assert verdict.verdict == "pass", verdict.reason


ONE_STEP = """
import numpy as np
class Unit:
    def __init__(self, n_inputs):
        self.weights, self.bias = np.zeros(n_inputs), 0.0
    def side(self, x):
        return int(self.weights @ x + self.bias > 0)
    def adjust(self, x, label):
        error = label - self.side(x)
        self.weights += error * x
        self.bias += error
"""


@pytest.mark.parametrize(("given", "error"), [("error", "error"), ("guess, label", "label - guess")])
def test_a_step_may_be_handed_its_own_prediction(checked, given, error):
    source = ONE_STEP.replace("x, label)", f"x, {given})").replace("label - self.side(x)", error)
    verdict = checked(source)
    assert verdict.verdict == "pass", verdict.reason
    assert checked(source.replace("bias += error", "bias -= error")).verdict != "pass"


def test_a_step_that_decides_for_itself_fails_under_any_name(checked):
    assert checked(ONE_STEP.replace("weights += error", "weights -= error")).verdict == "fail"
    assert checked(ONE_STEP.replace("label - self.side(x)", "label")).verdict == "undecided"


def test_weights_that_it_leaves_empty_are_set_for_it(checked):
    source = ONE_STEP.replace("np.zeros(n_inputs), 0.0", "None, None")
    assert checked(source).verdict == "pass"
    assert checked(source.replace("bias += error", "bias += 0")).verdict == "fail"


@pytest.mark.parametrize("names", ["x1, x2, t", "x1, x2, target", "x, y, label"])
def test_a_step_may_take_each_feature_apart(checked, names):
    source = """
        class Unit:
            def __init__(self):
                self.u = self.v = self.b = 0
            def learn(self, {0}, {1}, {2}):
                error = {2} - (self.u * {0} + self.v * {1} + self.b > 0)
                self.u += error * {0}
                self.v += error * {1}
                self.b += error
        """
    assert checked(source.format(*names.split(", "))).verdict == "pass"
    assert checked(source.replace("error * {1}", "error * {0}").format(*names.split(", "))).verdict == "fail"


def test_an_object_may_predict_by_being_called(checked):
    source = ONE_STEP.replace("def side", "def __call__").replace("self.side(x)", "self(x)")
    source = source.replace("x, label):\n", "X, y):\n      for x, label in zip(X, y):\n")
    assert checked(source).verdict == "pass"


def test_a_helper_is_not_judged_in_place_of_its_caller(checked):
    verdict = checked(
        """
        class Unit:
            def __init__(self, n):
                self.v, self.p = [0] * n, 3
            def shift(self, item, by):
                self.v = [v + by * k for v, k in zip(self.v, item)]
                self.p -= by
            def teach(self, items, wishes):
                for _ in range(200):
                    for item, wish in zip(items, wishes):
                        if wish * (sum(v * k for v, k in zip(self.v, item)) - self.p) <= 0:
                            self.shift(item, wish)
        """
    )
    assert (verdict.verdict, [each.name for each in verdict.learners]) == ("pass", ["Unit.teach"])


def test_the_caller_may_make_up_for_a_fixed_threshold_unless_it_is_seen_not_to(checked):
    source = """
        import numpy as np
        def train(X, y):
            w, threshold = np.zeros(len(X[0])), 0.5
            for _ in range(100):
                for x, t in zip(X, y):
                    w += (t - (w @ x >= threshold)) * np.array(x)
        """
    assert checked(source).conventions["bias input"] == "supplied by the caller"
    assert checked(source).verdict == "pass"
    assert checked(source + "train([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])").verdict == "fail"


def test_a_sound_step_does_not_excuse_the_loop_that_calls_it(checked):
    source = ONE_STEP.replace("adjust", "train_one") + (
        "    def fit(self, X, y):\n        for _ in range(99):\n"
        "            for x, label in zip(X, y):\n                self.train_one(x, label)"
    )
    assert checked(source).verdict == "pass"
    assert checked(source.replace("zip(X, y)", "zip(np.random.permutation(X), y)")).verdict == "fail"


def test_words_are_not_taken_for_features(checked):
    verdict = checked(
        """
        from collections import Counter
        w = Counter()
        for _ in range(50):
            for line in open("titles"):
                label, *words = line.split()
                if int(label) * sum(w[word] for word in words) <= 0:
                    for word in words:
                        w[word] += int(label)
        """
    )
    assert verdict.verdict == "undecided", verdict.reason


@pytest.mark.parametrize("count", ["repeat", "n_trials", "runs"])
def test_a_count_of_repeats_may_be_of_passes_or_of_experiments(checked, count):
    passes = program(f"def train(X, y, {count}):").replace("range(100)", f"range({count})")
    verdict = checked(passes)
    assert (verdict.verdict, verdict.conventions["budget"]) == ("pass", "passes"), verdict.reason
    experiments = program(f"def train(X, y, {count}):\n    for _ in range({count}):", indent=2)
    assert checked(experiments).verdict == "pass"
    assert checked(experiments.replace("range(100)", "range(1)")).verdict == "fail"


def test_a_width_may_count_the_weights_that_it_appends(checked):
    start = (
        "self.weights, self.bias = [], 0.0\n        for _ in range(k):\n            self.weights.append(0.0)"
    )
    source = ONE_STEP.replace("self.weights, self.bias = np.zeros(n_inputs), 0.0", start)
    source = source.replace("n_inputs", "k").replace(
        "self.weights += error * x", "self.weights = self.weights + error * x"
    )
    assert "k=X.shape[1]" in checked(source.replace("+ error", "- error")).laws[0].counterexample.snippet


def test_a_step_may_try_its_point_several_times(checked):
    source = ONE_STEP.replace(
        "adjust(self, x, label):\n", "train(self, x, label):\n      for _ in range(3):\n"
    )
    assert checked(source).verdict != "fail"
    assert checked(source.replace("weights += error", "weights -= error")).verdict == "fail"
