"""Ways in which people keep their data and their weights. Each is right, and fails after one edit."""

from textwrap import dedent

import pytest

pytestmark = pytest.mark.slow

STYLES = {
    "targets named T": (
        """
        import numpy as np
        def learn(X, T, epochs):
            W = np.zeros(X.shape[1])
            for _ in range(epochs):
                W = W + (T - np.where(X @ W >= 0, 1, -1)) @ X
            return W
        """,
        ("W + (T", "W - (T"),
    ),
    "points in named tuples, the label first": (
        """
        from collections import namedtuple
        import numpy as np
        Case = namedtuple("Case", "label serial vec")
        def perceptron(examples, epochs):
            w, b = np.zeros(len(examples[0].vec)), 0
            for _ in range(epochs):
                for each in examples:
                    if each.label * (w @ each.vec + b) <= 0:
                        w, b = w + each.label * np.array(each.vec), b + each.label
            return w, b
        """,
        ("b + each.label", "b"),
    ),
    "rows and labels with their numbers": (
        """
        import numpy as np
        def train(X, y, epochs):
            w, b = np.zeros(X.shape[1] - 1), 0
            for _ in range(epochs):
                for i in range(len(X)):
                    if y[i, 1] * (w @ X[i, 1:] + b) <= 0:
                        w, b = w + y[i, 1] * X[i, 1:], b + y[i, 1]
            return w, b
        """,
        ("w + y[i, 1] * X[i, 1:]", "w + X[i, 1:]"),
    ),
    "an option that keeps it through the origin": (
        """
        import numpy as np
        def perceptron(X, y, epochs, through_origin=True):
            w, b = np.zeros(X.shape[1]), 0
            for _ in range(epochs):
                for x, t in zip(X, y):
                    if t * (w @ x + b) <= 0:
                        w = w + t * x
                        if not through_origin:
                            b += t
            return w, b
        """,
        ("w + t * x", "w + x"),
    ),
    "a start that it lengthens by the bias": (
        """
        class Perceptron:
            def __init__(self, w, b):
                self.w = w
                self.w.append(b)
            def train(self, data, epochs):
                for _ in range(epochs):
                    for *x, t in data:
                        x.append(1)
                        if t * sum(self.w[i] * x[i] for i in range(len(self.w))) <= 0:
                            self.w = [self.w[i] + t * x[i] for i in range(len(self.w))]
        """,
        ("+ t * x[i]", "+ x[i]"),
    ),
    "numbers of inputs and outputs": (
        """
        import numpy as np
        class Perceptron:
            def __init__(self, n, m):
                self.w = np.zeros((n + 1, m))
            def train(self, X, y, epochs):
                for _ in range(epochs):
                    for x, t in zip(np.c_[X, np.ones(len(X))], y):
                        self.w = self.w + np.outer(x, t - (x @ self.w > 0))
        """,
        ("self.w + np.outer", "self.w - np.outer"),
    ),
    "a number for each weight, and a branch for each class": (
        """
        rows = [[float(cell) for cell in line.split(",")] for line in open("d.csv")]
        w_1, w_2, b = 0, 0, 0
        for epoch in range(500):
            for row in rows:
                p, q, t = row[0], row[1], row[2]
                score = w_1 * p + w_2 * q + b
                if t > 0 and score <= 0:
                    w_1 = w_1 + p
                    w_2 = w_2 + q
                    b = b + 1
                elif t <= 0 and score > 0:
                    w_1 = w_1 - p
                    w_2 = w_2 - q
                    b = b - 1
        """,
        ("b = b - 1", "b = b + 1"),
    ),
    "a table with 0/1 labels first": (
        """
        import numpy as np
        def train(table, epochs):
            w = np.zeros(len(table[0]))
            for _ in range(epochs):
                for t, *x in table:
                    said = int(w @ [1, *x] > 0)
                    if t == 0 and said == 1:
                        w = w - [1, *x]
                    if t == 1 and said == 0:
                        w = w + [1, *x]
            return w
        """,
        ("w - [1, *x]", "w - [-1, *x]"),
    ),
    "a search for the best budget beside it": (
        """
        import numpy as np
        class Perceptron:
            def train(self, X, y, epochs):
                self.w, slips = np.zeros(X.shape[1]), 0
                for _ in range(epochs):
                    for x, t in zip(X, y):
                        if t * (self.w @ x) <= 0:
                            self.w, slips = self.w + t * x, slips + 1
                return {"slips": slips}
        def tune_perceptron(X, y, budgets):
            total = 0
            for budget in budgets.values():
                total += Perceptron().train(X, y, budget)["slips"] * len(X)
            return total
        """,
        ("self.w + t * x", "self.w + x"),
    ),
    "data made in a function": (
        """
        import numpy as np
        def experiment(n):
            X = np.zeros((n, 3))
            for i in range(n):
                X[i] = [1, *np.random.uniform(-1, 1, 2)]
            y = np.sign(X @ np.random.randn(3))
            w = np.zeros(3)
            while (wrong := np.flatnonzero(np.sign(X @ w) != y)).size:
                k = np.random.choice(wrong)
                w = w + y[k] * X[k]
            return w
        runs = [experiment(30) for _ in range(1000)]
        """,
        ("w + y[k]", "w - y[k]"),
    ),
    "a list for each coordinate, and a number for each weight": (
        """
        sign = [1, 1, 1, -1, -1]
        across = [5, 3, 4, 9, 8]
        up = [6, 4, 2, 7, 10]
        a = c = offset = 0
        done = False
        while not done:
            done = True
            for i in range(5):
                if sign[i] * (a * across[i] + c * up[i] + offset) <= 0:
                    a += sign[i] * across[i]
                    c += sign[i] * up[i]
                    offset += sign[i]
                    done = False
        """,
        ("range(5)", "range(1, 5)"),
    ),
    "rows as objects, with words for labels": (
        """
        import random
        class Flower:
            def __init__(self, kind):
                self.sizes = (1, random.gauss(3 * len(kind), 1), random.gauss(0, 1))
                self.kind = kind
        def main():
            flowers = [Flower(kind) for kind in ["iris", "daisy"] * 20]
            w = [0, 0, 0]
            for epoch in range(100):
                for flower in flowers:
                    t = 1 if flower.kind == "daisy" else -1
                    if t * sum(p * q for p, q in zip(w, flower.sizes)) <= 0:
                        w = [p + t * q for p, q in zip(w, flower.sizes)]
        main()
        """,
        ("p + t * q", "p + q"),
    ),
    "a list of all its weights": (
        """
        import numpy as np
        def perceptron(X, y):
            w = [np.zeros(X.shape[1])]
            while any(np.sign(X @ w[-1]) != y):
                for x, t in zip(X, y):
                    if np.sign(x @ w[-1]) != t:
                        w.append(w[-1] + t * x)
            return w
        """,
        ("w[-1] + t * x", "w[-1] + x"),
    ),
    "a score that must reach a half": (
        """
        import numpy as np
        class Perceptron:
            def predict(self, X):
                return np.where(X @ self.w + self.bais >= 0.5, 1, 0)
            def fit(self, X, y, rate=0.1, epochs=50):
                self.rate, self.w, self.bais = rate, np.zeros(X.shape[1]), 0
                for _ in range(epochs):
                    for x, t in zip(X, y):
                        step = self.rate * (t - self.predict(x))
                        self.w += step * x
                        self.bais += step
        """,
        ("zip(X, y)", "zip(X[1:], y[1:])"),
    ),
    "one point a call": (
        """
        import numpy as np
        class Perceptron:
            def __init__(self, n_inputs):
                self.w = np.random.rand(n_inputs)
            def train(self, inputs, target):
                guess = 1 if float(self.w @ inputs) > 0 else -1
                self.w = self.w + (target - guess) * inputs
        """,
        ("target - guess", "guess - target"),
    ),
    "data given to another method, and labels 1 and 2": (
        """
        import numpy as np
        class Perceptron:
            def set_data(self, X, y):
                self.X, self.y = np.c_[X, np.ones(len(X))], y
            def train(self, epochs):
                self.w = np.zeros(self.X.shape[1])
                for _ in range(epochs):
                    for x, t in zip(self.X, self.y):
                        self.w += (t - (2 if x @ self.w > 0 else 1)) * x
        """,
        ("self.w +=", "self.w -="),
    ),
    "lists that get their bias input by +, and a helper that works in place": (
        """
        def add(w, x, t):
            for j in range(len(x)):
                w[j] += t * x[j]
        def train(D, labels, tol):
            w = [0] * (len(D[0]) + 1)
            while True:
                slips = 0
                for x, t in zip(D, labels):
                    if t * sum(p * q for p, q in zip(w, [1] + x)) <= 0:
                        add(w, [1] + x, t)
                        slips += 1
                if slips <= tol:
                    return w
        """,
        ("slips <= tol", "slips <= tol + 1"),
    ),
    "a pool of processes": (
        """
        import multiprocessing, time
        import numpy as np
        table = np.loadtxt("d")
        def once(seed):
            w, began = np.empty(5), time.clock()
            for epoch in range(100):
                for *x, t in table:
                    if t * (w @ [1, *x]) <= 0:
                        w += t * np.array([1, *x])
        if __name__ == "__main__":
            with multiprocessing.Pool(8) as pool:
                pool.map(once, range(2000))
        """,
        ("<= 0", "< 0"),
    ),
    "a pocket behind an option": (
        """
        import numpy as np
        def train(X, y, updates, pocket=False):
            w = best = np.zeros(X.shape[1])
            for _ in range(updates):
                while True:
                    k = np.random.randint(len(y))
                    if y[k] * (X[k] @ w) <= 0:
                        break
                w = w + y[k] * X[k]
                if pocket and sum(y * (X @ w) <= 0) < sum(y * (X @ best) <= 0):
                    best = w
            return best if pocket else w
        """,
        ("<= 0) < sum", "<= 0) > sum"),
    ),
    "a pocket that goes on after its first pass": (
        """
        import numpy as np
        def pocket(X, y, updates):
            w = best = np.zeros(X.shape[1])
            made = 0
            for epoch in range(updates):
                for x, t in zip(X, y):
                    if t * (x @ w) <= 0 and made < updates:
                        w, made = w + t * x, made + 1
                        if sum(y * (X @ w) <= 0) < sum(y * (X @ best) <= 0):
                            best = w
            return best
        """,
        ("range(updates)", "range(1)"),
    ),
    "a pass a call, with a budget that is for something else": (
        """
        import numpy as np
        class Perceptron:
            def __init__(self, X, y, epochs=100):
                self.X, self.y, self.frames, self.w = X, y, epochs, np.zeros(X.shape[1])
            def train(self):
                for x, t in zip(self.X, self.y):
                    if t * (x @ self.w) <= 0:
                        self.w = self.w + t * x
        """,
        ("self.w + t * x", "t * x"),
    ),
    "a batch that is added a point at a time": (
        """
        import numpy as np
        table = np.loadtxt("d")
        X, y = np.c_[table[:, :-1], np.ones(len(table))], table[:, -1]
        w = np.zeros(5)
        while (wrong := y * (X @ w) <= 0).any():
            for i in np.flatnonzero(wrong):
                w += y[i] * X[i]
        """,
        ("in np.flatnonzero(wrong)", "in range(len(y))"),
    ),
    "every name defined": (
        """
        import numpy as np
        def train(X, y, epochs):
            w = np.zeros(X.shape[1])
            for x, t in list(zip(X, y)) * epochs:
                if t * (x @ w) <= 0:
                    w = w + t * x
            return w
        """,
        ("X.shape[1]", "dimension"),
    ),
}


@pytest.mark.parametrize(("source", "edit"), STYLES.values(), ids=STYLES)
def test_it_passes_and_its_faulty_twin_fails(checked, source, edit):
    right, faulty = checked(source), checked(source.replace(*edit))
    assert (right.verdict, faulty.verdict) == ("pass", "fail"), (right.reason, faulty.reason)


def test_a_script_in_the_dual_form_is_watched(checked):
    verdict = checked(
        """
        import numpy as np
        X, y = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
        gram, counts, b, i = X @ X.T, np.zeros(len(X)), 0, 0
        while i < len(X):
            if y[i] * ((counts * y) @ gram[i] + b) <= 0:
                counts[i] += 1
                b, i = b + y[i], 0
            else:
                i += 1
        """
    )
    assert (verdict.verdict, verdict.conventions["order"]) == ("pass", "restart")


def test_a_fixed_number_of_updates_may_wait_for_a_mistake_for_ever(checked):
    lines = STYLES["a pocket behind an option"][0].replace(", updates, pocket=False", "").splitlines()
    source = "\n".join(line for line in lines if "best" not in line or "zeros" in line)
    assert checked(source.replace("updates", "50")).verdict == "pass"


OWN_TARGET = """
import numpy as np
X, line = np.random.randn(40, 2), np.array([1, -2])
colours = np.sign(X @ line)
w = np.zeros(2)
while wrong := [(x, np.sign(x @ line)) for x in X if np.sign(x @ w) != np.sign(x @ line)]:
    w = w + wrong[0][1] * wrong[0][0]
"""
A_RANDOM_HALF = """
import numpy as np
def train(X, y, epochs):
    w, half = np.zeros(X.shape[1]), np.random.permutation(len(y))[: len(y) // 2]
    for i in list(half) * epochs:
        if y[i] * (X[i] @ w) <= 0:
            w = w + y[i] * X[i]
    return w
"""


@pytest.mark.parametrize("source", [OWN_TARGET, A_RANDOM_HALF], ids=["its own target", "a random half"])
def test_what_does_not_train_on_the_whole_case_is_not_failed(checked, source):
    assert checked(source).verdict == "undecided"


def test_it_may_raise_where_a_point_is_repeated(checked):
    source = dedent(STYLES["every name defined"][0])
    assert checked(source.replace("w + t * x", "w + y[(X == x).all(axis=1)].item() * x")).verdict == "pass"


def test_a_pla_that_is_only_seen_to_end_on_separable_data_is_no_pocket(checked):
    source = STYLES["every name defined"][0].replace(", epochs):", "):").replace("* epochs", "* 500")
    assert checked(source, algorithm="pocket").verdict != "pass"


SCRIPT = """
import numpy as np
table, w = np.loadtxt("d"), np.zeros(5)
x0 = 1
for run in range(1000):
    w.fill(0)
    for epoch in range(30):
        for *x, t in np.random.permutation(table):
            if t * (w @ [x0, *x]) <= 0:
                w = w + t * np.array([x0, *x])
"""


def test_a_bias_input_of_0_may_be_what_was_asked_for(checked):
    assert checked(SCRIPT).verdict == "pass"
    verdict = checked(SCRIPT.replace("x0 = 1", "x0 = 0"))
    assert (verdict.verdict, verdict.conventions["bias input"]) == ("pass", "0")
    verdict = checked(SCRIPT.replace("[x0, *x]", "[0, *x]"))
    assert (verdict.verdict, "may be 0 on purpose" in verdict.reason) == ("undecided", True)


def test_one_mistake_in_a_hundred_is_too_many(checked):
    source = STYLES["lists that get their bias input by +, and a helper that works in place"][0]
    source = source.replace("slips <= tol", "slips <= len(D) / 50")
    assert checked(source).verdict == "fail"


def test_labels_that_it_takes_for_one_class_are_not_its_own(checked):
    source = STYLES["a score that must reach a half"][0].replace(">= 0.5", ">= 0")
    source = source.replace("zip(X, y)", "zip(X, y != 0)").replace("np.zeros(", "0.01 * np.random.randn(")
    verdict = checked(source)
    assert (verdict.verdict, verdict.conventions["labels"]) == ("pass", "0/1")


def test_a_script_that_holds_a_share_out_by_a_named_ratio_is_not_failed(checked):
    source = """
        import numpy as np
        def share(table, train_ratio=9):
            return np.random.permutation(table)[: int(len(table) / 10 * train_ratio)]
        w = np.zeros(5)
        rows = share(np.loadtxt("d"))
        for epoch in range(1000):
            for *x, t in rows:
                if t * (w @ [1, *x]) <= 0:
                    w = w + t * np.array([1, *x])
                    break
            else:
                break
        """
    assert checked(source).verdict != "fail"


def test_predict_takes_the_bias_input_where_training_does(checked):
    source = """
        import numpy as np
        class Perceptron:
            def fit(self, X, y, epochs):
                self.w = np.zeros(X.shape[1])
                for _ in range(epochs):
                    for x, t in zip(X, y):
                        if t * (x[:-1] @ self.w[1:] + self.w[0]) <= 0:
                            self.w = self.w + t * np.r_[1, x[:-1]]
            def predict(self, X):
                return np.sign(X[:, :-1] @ self.w[1:] + self.w[0])
        """
    assert checked(source).verdict == "pass"
    assert checked(source.replace("X[:, :-1] @ self.w[1:] + self.w[0]", "X @ self.w")).verdict == "fail"


def test_checking_shows_no_warning_about_the_file(checked, recwarn):
    assert checked(SCRIPT + "pattern = '\\s+'").verdict == "pass"
    assert not recwarn
