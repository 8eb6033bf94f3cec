"""Right programs that are easy to misread. None may fail, and one edit makes each that passes fail."""

from textwrap import dedent

import pytest

from perceptron_spec import check

pytestmark = pytest.mark.slow

STREAK = """
import numpy as np, random
D = np.loadtxt("d")
X, y, N = np.c_[np.ones(len(D)), D[:, :-1]], D[:, -1], len(D)
w, calm = np.zeros(5), 0
ahead = np.random.randint(N, size=5 * N)
while calm < 5 * N:
    k = ahead[calm]
    calm += 1
    if y[k] * (w @ X[k]) <= 0:
        w = w + y[k] * X[k]
        calm, ahead = 0, np.random.randint(N, size=5 * N)
"""
CSV = """
w, b = [0.0, 0.0, 0.0], 0.0
rows = [line.strip().split(",") for line in open("d.csv")]
for epoch in range(100):
    for row in rows:
        x, t = [float(v) for v in row[FEATURES]], LABEL
        if t * (sum(p * q for p, q in zip(w, x, strict=True)) + b) <= 0:
            w = [p + t * q for p, q in zip(w, x)]
            b += t
"""
UPDATE, CSV_UPDATE = ("w + y[k]", "w - y[k]"), ("range(100)", "range(1)")
PASSING = {
    "points that are drawn ahead": (STREAK, UPDATE),
    "another loop between its draws": (
        STREAK.replace("ahead = np.random.randint(N, size=5 * N)\n", "")
        .replace("calm, ahead = 0, np.random.randint(N, size=5 * N)", "calm = 0")
        .replace("k = ahead[calm]", "for i in range(2):\n        pass\n    k = random.randrange(N)"),
        UPDATE,
    ),
    "a number and a word before the features": (
        CSV.replace("FEATURES", "2:").replace("LABEL", '{"M": 1, "B": -1}[row[1]]'),
        CSV_UPDATE,
    ),
    "its label in a column that is not the next": (
        CSV.replace("FEATURES", ":3").replace("LABEL", "int(row[4])"),
        CSV_UPDATE,
    ),
    "one class that is named against the rest": (
        'the_class = "setosa"'
        + CSV.replace("FEATURES", ":-1").replace("LABEL", "2 * (row[-1] == the_class) - 1"),
        CSV_UPDATE,
    ),
    "rows that are copied until the file runs out": (
        """
        import numpy as np
        D, X, y = np.loadtxt("d"), np.ones((100, 5)), np.zeros(100)
        for i in range(100):
            X[i, 1:], y[i] = D[i, :4], D[i, 4]
        w = np.zeros(5)
        while (wrong := np.flatnonzero(y * (X @ w) <= 0)).size:
            k = wrong[0]
            w = w + y[k] * X[k]
        """,
        UPDATE,
    ),
    "a random share of its file": (
        """
        import numpy as np
        D = np.random.permutation(np.loadtxt("d"))
        part = D[: int(0.7 * len(D))]
        w = np.zeros(5)
        for epoch in range(100):
            for *x, t in part:
                if t * (w @ [1, *x]) <= 0:
                    w = w + t * np.array([1, *x])
        """,
        CSV_UPDATE,
    ),
    "a start that must be a row": (
        """
        import numpy as np
        def pla(w, X, y):
            while (wrong := [k for k in range(len(y)) if y[k] * np.dot(w, X[k]) <= 0]):
                k = wrong[0]
                w = w + y[k] * X[k]
            return w[0, :]
        """,
        UPDATE,
    ),
    "a table, and then a number with no telling name": (
        """
        import numpy as np
        def pla(table, quota):
            w = np.zeros(table.shape[1] - 1)
            for _ in range(quota):
                for *x, t in table:
                    if t * (w @ x) <= 0:
                        w = w + t * np.array(x)
            return w
        """,
        ("w + t", "w - t"),
    ),
    "points as objects of its own": (
        """
        class Sample:
            def __init__(self, height, width, kind):
                self.height, self.width, self.kind = height, width, kind
        def train(samples, epochs):
            w = [0, 0, 0]
            for _ in range(epochs):
                for s in samples:
                    if s.kind * (w[0] + w[1] * s.height + w[2] * s.width) <= 0:
                        w = [p + s.kind * q for p, q in zip(w, (1, s.height, s.width))]
            return w
        """,
        ("p + s.kind", "p - s.kind"),
    ),
    "a method that loads a path, and a pocket that a call fills": (
        """
        import numpy as np
        class Pocket:
            def load(self, path):
                D = np.loadtxt(path)
                self.Z = np.c_[D[:, :-1], np.ones(len(D))] * D[:, -1:]
            def init_weights(self):
                self.w, self.best_w = np.zeros((2, self.Z.shape[1]))
            def train(self, max_updates):
                for _ in range(max_updates):
                    if not (wrong := np.flatnonzero(self.Z @ self.w <= 0)).size:
                        break
                    self.w = self.w + self.Z[np.random.choice(wrong)]
                    if (self.Z @ self.w <= 0).sum() < (self.Z @ self.best_w <= 0).sum():
                        np.copyto(self.best_w, self.w)
        """,
        (".sum() <", ".sum() >"),
    ),
    "a sum with no telling name, and a voted one beside it": (
        """
        import numpy as np
        class Averaged:
            def fit(self, X, y):
                self.w, self.a = np.zeros((2, X.shape[1]))
                for _ in range(10):
                    for x, t in zip(X, y):
                        if t * (self.w @ x) <= 0:
                            self.w = self.w + t * x
                        self.a = self.a + self.w
            def predict(self, X):
                return np.where(X @ self.a > 0, 1, -1)
        class Voting:
            def fit(self, X, y):
                self.w = [np.zeros(X.shape[1])]
                for _ in range(10):
                    for x, t in zip(X, y):
                        if t * (self.w[-1] @ x) <= 0:
                            self.w.append(self.w[-1] + t * x)
            def predict(self, X):
                return np.where(np.sign(X @ np.array(self.w).T).sum(axis=1) > 0, 1, -1)
        """,
        ("self.w + t", "self.w - t"),
    ),
    "a start far from any case, and a test that takes ties": (
        """
        import numpy as np
        def pla(X, y):
            w, b = np.array([96.0, 37.0]), -192.0
            for _ in range(5000):
                for x, t in zip(X, y):
                    if t * (w @ x + b) <= 0:
                        w, b = w + 64 * t * x, b + 64 * t
            return w, b
        """,
        ("<= 0", "< 0"),
    ),
    "a bias that steps by R²": (
        """
        import numpy as np
        def pla(X, y, eta):
            w, b, R = np.zeros(X.shape[1]), 0.0, np.linalg.norm(X, axis=1).max()
            while (wrong := np.flatnonzero(y * (X @ w + b) <= 0)).size:
                k = wrong[0]
                w, b = w + eta * y[k] * X[k], b + eta * y[k] * R**2
            return w, b
        """,
        ("w + eta", "w - eta"),
    ),
    "rows that are already times their label": (
        """
        import numpy as np
        def perceptron(samples, epochs):
            w = np.zeros(samples.shape[1])
            for _ in range(epochs):
                for z in samples:
                    if w @ z <= 0:
                        w = w + z
            return w
        """,
        ("range(epochs)", "range(1)"),
    ),
    "a shuffled sum that is not named as one, beside least squares": (
        """
        import numpy as np
        def learn(X, y, epochs):
            w, a = np.zeros((2, X.shape[1]))
            for _ in range(epochs):
                for k in np.random.permutation(len(y)):
                    if y[k] * (w @ X[k]) <= 0:
                        w = w + y[k] * X[k]
                    a = a + w
            return a
        def train_regression(X, y):
            return np.linalg.inv(X.T @ X + 0 * np.eye(X.shape[1])) @ X.T @ y
        """,
        ("a + w", "a + w * abs(w)"),
    ),
    "columns that it looks up by name": (
        """
        import csv
        w, b = [0, 0], 0
        rows = list(csv.DictReader(open("d.csv")))
        for epoch in range(100):
            for row in rows:
                x, t = (float(row["length"]), float(row["width"])), int(row["Class"])
                if t * (w[0] * x[0] + w[1] * x[1] + b) <= 0:
                    w = [p + t * q for p, q in zip(w, x)]
                    b += t
        """,
        CSV_UPDATE,
    ),
    "a threshold under any name": (
        """
        seuil, w = 0.5, [0, 0, 0]
        gate = [((1, 0, 0), 0), ((1, 0, 1), 1), ((1, 1, 0), 1), ((1, 1, 1), 1)]
        for epoch in range(100):
            for x, t in gate:
                if step := t - (sum(p * q for p, q in zip(w, x)) > seuil):
                    w = [p + step * q / 8 for p, q in zip(w, x)]
        """,
        ("p + step", "p - step"),
    ),
    "a file in which 0 is the positive class": (
        CSV.replace("FEATURES", ":-1").replace("LABEL", "1 - 2 * int(row[-1])"),
        ("p + t", "p - t"),
    ),
    "more rows set aside than the file has": (
        """
        import numpy as np
        X, y = np.zeros((500, 5)), np.zeros(500)
        for i, row in enumerate(np.loadtxt("d")):
            X[i], y[i] = [1, *row[:4]], row[4]
        w = np.zeros(5)
        for epoch in range(100):
            for k in range(len(X)):
                if (w @ X[k] > 0) != (y[k] > 0):
                    w = w + y[k] * X[k]
        """,
        UPDATE,
    ),
}
UNDECIDED = {
    "smooth activation": """
        import numpy as np
        def perceptron(X, y, epochs):
            w = np.zeros(X.shape[1])
            for _ in range(epochs):
                for x, t in zip(X, y):
                    w = w + (t - np.tanh(w @ x)) * x
            return w
        """,
    "budgets that differ": """
        import numpy as np
        D = np.loadtxt("d")
        for passes in range(1, 30):
            w = np.zeros(5)
            for _ in range(passes):
                for *x, t in D:
                    if t * (w @ [1, *x]) <= 0:
                        w = w + t * np.array([1, *x])
        """,
    "module course": """
        import numpy as np
        from course import Model
        class Perceptron(Model):
            def fit(self, X, y):
                for x, t in zip(X, y):
                    if t * self.score_of(x) <= 0:
                        self.w = self.w + t * x
        """,
}
PLA = """
import numpy as np
class Perceptron:
    def fit(self, X, y):
        self.w = np.zeros(X.shape[1])
        count = 0
        for _ in range(100):
            for x, t in zip(X, y):
                if t * (self.w @ x) <= 0:
                    self.w = self.w + t * x
"""


@pytest.mark.parametrize("kind", PASSING)
def test_it_passes_until_it_is_spoilt(checked, kind):
    source, (right, wrong) = PASSING[kind]
    verdict = checked(source)
    assert verdict.verdict == "pass", verdict.reason
    assert right in source
    assert checked(source.replace(right, wrong)).verdict == "fail"


@pytest.mark.parametrize("words", UNDECIDED)
def test_what_may_be_misread_is_undecided(checked, words):
    verdict = checked(UNDECIDED[words])
    assert (verdict.verdict, words in verdict.reason) == ("undecided", True), verdict.reason


@pytest.mark.parametrize(
    ("source", "error"),
    [
        (PLA.replace("range(100)", "range(self.epochs)"), "AttributeError"),
        (PLA.replace("count = 0", "count += 1"), "UnboundLocalError"),
        (PLA.replace("range(100)", "100") + "Perceptron().fit(np.eye(2), [1, -1])", "TypeError"),
    ],
    ids=range(3),
)
def test_training_that_can_never_run_fails(checked, source, error):
    verdict = checked(source)
    assert (verdict.verdict, error in verdict.reason) == ("fail", True), verdict.reason


def test_a_greedy_pocket_is_not_taken_for_one_that_holds_rows_out(checked):
    verdict = checked("""
        import numpy as np
        def pocket(X, y, epochs):
            w = np.zeros(X.shape[1])
            for _ in range(epochs):
                for k in np.random.permutation(len(y)):
                    if y[k] * (w @ X[k]) <= 0:
                        tried = w + y[k] * X[k]
                        w = tried if (y * (X @ tried) <= 0).sum() < (y * (X @ w) <= 0).sum() else w
            return w
        """)
    assert {law.fault for law in verdict.laws if law.status == "broken"} == {"greedy-pocket"}


def test_a_package_beside_it_is_imported_and_watched(tmp_path):
    files = {
        "hw.py": PLA.replace("self.w + t * x", "tools.rule.step(self.w, x, t)") + "import tools.rule",
        "tools/__init__.py": "from .signs import SIGN",
        "tools/signs.py": "SIGN = 1",
        "tools/rule.py": "from . import SIGN\ndef step(w, x, t):\n    return w + SIGN * t * x",
    }
    (tmp_path / "tools").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(dedent(text))
    assert check(tmp_path / "hw.py").verdict == "pass"
    (tmp_path / "tools/signs.py").write_text("SIGN = -1")
    assert check(tmp_path / "hw.py").verdict == "fail"


def test_no_column_is_made_up_for_a_file_that_is_known(checked):
    source = STREAK.replace("D[:, :-1]], D[:, -1]", "D[:, :4]], D[:, 5]")
    assert checked(source).verdict == "pass"
    assert checked(source.replace('"d"', '"hw1_15_train.dat"')).verdict == "undecided"


def test_a_returned_pair_is_no_history(checked):
    source = """
        import numpy as np
        def pocket(X, y, max_updates):
            w, least = np.zeros(X.shape[1]), len(y) + 1
            best = w
            for _ in range(max_updates):
                if len(wrong := np.flatnonzero(y * (X @ w) <= 0)):
                    w = w + y[wrong[0]] * X[wrong[0]]
                    if (y * (X @ w) <= 0).sum() < least:
                        best, least = w, (y * (X @ w) <= 0).sum()
            return [best, w]
        """
    assert checked(source).verdict == checked(source.replace("[best, w]", "[w, best]")).verdict == "pass"
    assert checked(source.replace("[best, w]", "[w, least]")).verdict == "fail"


@pytest.mark.parametrize(
    "update",
    [
        "w = w + (y - np.where(X @ w > 0, 1, -1)) @ X",
        "for k in np.flatnonzero(y * (X @ w) <= 0): w = w + 0.2 * y[k] * X[k]",
    ],
    ids=["whole", "point by point"],
)
@pytest.mark.parametrize("start", ["np.random.randn(3) * 1e-4", "np.zeros(3)"])
def test_a_batch_passes_from_a_tiny_start_and_at_rounded_ties(checked, update, start):
    verdict = checked(f"""
        import numpy as np
        D = np.loadtxt("d")
        X, y, w = np.c_[np.ones(len(D)), D[:, :2]], D[:, 2], {start}
        for epoch in range(100):
            {update}
        """)
    assert (verdict.verdict, verdict.learners[0].algorithm) == ("pass", "batch"), verdict.reason


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("w @ x + b - 0.3 * t", "undecided"),
        ("w @ x", "fail"),
        ("w @ x - b", "fail"),
        ("w @ x + t * b", "fail"),
        ("(w + b) @ x", "fail"),
        ("w @ x - 9 * t * w @ w", "fail"),
    ],
)
def test_a_step_on_a_right_point_fails_unless_a_margin_would_explain_it(checked, score, expected):
    verdict = checked(f"""
        import numpy as np
        def perceptron(X, y, epochs):
            w, b = np.zeros(X.shape[1]), 0.0
            for _ in range(epochs):
                for x, t in zip(X, y):
                    if t * ({score}) <= 0:
                        w, b = w + t * x, b + t
            return w, b
        """)
    assert verdict.verdict == expected, verdict.reason


def test_a_mean_is_not_confused_with_weights_from_before(checked):
    source = """
        import numpy as np
        class Model:
            def __init__(self, X, y, epochs):
                self.epochs, self.w = epochs, y @ X
            def averaged(self, X, y):
                v = total = np.zeros(X.shape[1])
                for _ in range(self.epochs):
                    for x, t in zip(X, y):
                        v = v + t * x * (t * (v @ x) <= 0)
                        total = total + v
                self.a = total
        """
    assert checked(source).verdict == "pass"
    assert checked(source.replace("total + v", "total / 2 + v")).verdict == "fail"


def test_scores_count_as_predictions(checked):
    source = PLA + "    def predict(self, X):\n        return X @ self.w\n"
    assert checked(source).verdict == "pass"
    assert "predictions" in checked(source.replace("X @ self.w", "X[:, 1:] @ self.w[1:]")).reason


def test_a_report_that_raises_after_no_update_is_no_fault(checked):
    source = PLA.replace("np.zeros", "np.ones").replace(
        "for _ in range(100):", "while (y * (X @ self.w)).min() <= 0:"
    )
    source = (
        source.replace("count = 0", "seen = []") + "                    seen.append(t)\n        max(seen)"
    )
    verdict = checked(source)
    assert verdict.verdict == "pass", verdict.reason


def test_a_voted_perceptron_does_not_pass_on_its_walk_alone(checked):
    verdict = checked(PLA.replace("Perceptron", "VotedPerceptron"))
    assert (verdict.verdict, "vote" in verdict.reason) == ("undecided", True)


def test_a_stop_at_row_zero_is_not_called_one_pass(checked):
    verdict = checked("""
        import numpy as np
        def pla(X, y, w):
            while (wrong := np.flatnonzero(y * (X @ w) <= 0)).any():
                w = w + y[wrong[0]] * X[wrong[0]]
            return w
        """)
    assert verdict.verdict == "fail"
    assert "once" not in verdict.reason
