"""Ways to stop, and to change a step, that look alike but get different verdicts."""

import pytest

pytestmark = pytest.mark.slow

PLA = """
import numpy as np
def train(X, y):
    w, rate = np.zeros(X.shape[1]), 1.0
    for epoch in range(100):
        errors = 0
        for x, t in zip(X, y):
            if t * (w @ x) <= 0:
                w = w + rate * t * x
                errors += 1
        if errors == 0:
            break
    return w
"""
POCKET = """
import numpy as np
def pocket(X, y):
    w = np.zeros(X.shape[1])
    best, fewest = w.copy(), len(y)
    for epoch in range(1000):
        met = 0
        for x, t in zip(X, y):
            if t * (w @ x) <= 0:
                met += 1
                for j in range(len(w)):
                    w[j] += t * x[j]
        errors = sum(y * (X @ w) <= 0)
        if errors < fewest:
            best, fewest = w.copy(), errors
    return best
"""


def faults(verdict):
    return {law.fault for law in verdict.laws if law.status == "broken"}


def test_a_cap_may_count_visits(checked):
    verdict = checked("""
        import numpy as np
        def train(X, y):
            w = np.zeros(X.shape[1])
            for visit in range(60):
                k = visit % len(y)
                if y[k] * (w @ X[k]) <= 0:
                    w = w + y[k] * X[k]
            return w
        """)
    assert verdict.verdict == "pass", verdict.reason


@pytest.mark.parametrize("start", ["np.zeros(X.shape[1])", "np.random.uniform(-0.5, 0.5, X.shape[1])"])
def test_one_mistake_in_fifty_is_too_many(checked, start):
    source = PLA.replace("np.zeros(X.shape[1])", start)
    assert checked(source).verdict == "pass"
    assert checked(source.replace("errors == 0", "errors <= 0.02 * len(y)")).verdict == "fail"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (PLA.replace("w + rate * t * x", "np.round(w + t * x / 3, 2)"), "rounds its weights"),
        (
            """
            import numpy as np
            def train(X, y):
                w, rate = np.zeros(X.shape[1]), 1.0
                for k in range(1, 99):
                    w = w + rate * (y * (y * (X @ w) <= 0)) @ X
                    rate /= 10 if k % 12 == 0 else 1
                return w
            """,
            "rate is not always the same",
        ),
        (
            """
            import numpy as np
            class Perceptron:
                def __init__(self):
                    self.output = self.squash
                def fit(self, X, y):
                    self.w = np.zeros(X.shape[1])
                    for _ in range(99):
                        for x, t in zip(X, y):
                            self.w = self.w + (t - self.output(self.w @ x)) * x
                def squash(self, score):
                    return np.tanh(score)
            """,
            "smooth activation",
        ),
    ],
    ids=range(3),
)
def test_steps_of_another_kind_are_undecided(checked, source, words):
    verdict = checked(source)
    assert (verdict.verdict, words in verdict.reason) == ("undecided", True), verdict.reason


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("w.copy(), errors", "w, errors", "aliased-pocket"),
        ("best, fewest = w.copy(), errors", "best = w.copy()", "fixed-best-score"),
    ],
)
def test_a_pocket_that_looks_once_a_pass_has_its_fault_named(checked, right, wrong, fault):
    assert faults(checked(POCKET.replace(right, wrong))) == {fault}


def test_a_pocket_that_counts_the_mistakes_it_met_is_not_blamed_for_another_fault(checked):
    assert checked(POCKET).verdict == "pass"
    verdict = checked(POCKET.replace("errors = sum(y * (X @ w) <= 0)", "errors = met"))
    assert verdict.verdict == "fail"
    assert "fixed-best-score" not in faults(verdict)


def test_a_start_that_is_right_already_is_not_followed_to_the_next_file(checked):
    verdict = checked("""
        import numpy as np
        for name in "first.dat", "second.dat":
            D, w = np.loadtxt(name), np.full(4, 0.25)
            for epoch in range(100):
                for *x, t in D:
                    if t * (w @ x) <= 0:
                        w = w + t * np.array(x)
        """)
    assert verdict.verdict == "pass", verdict.reason


PATIENCE = {
    "no gain for five passes": "stale = 0 if errors < best else stale + 1; best = min(best, errors)",
    "five passes that are all alike": "stale = stale + 1 if errors == best else 0; best = errors",
}


@pytest.mark.parametrize("rule", PATIENCE.values(), ids=PATIENCE)
def test_a_patience_is_no_cap(checked, rule):
    source = PLA.replace("    for epoch", "    best, stale = len(y), 0\n    for epoch")
    verdict = checked(source.replace("if errors == 0:", f"{rule}\n        if errors == 0 or stale == 5:"))
    assert (verdict.verdict, faults(verdict)) == ("fail", {"stops-early"})


CAPS = {
    "passes": ("range(100)", "range(5)"),
    "passes, each of which puts every point right": (
        "range(100):\n        errors = 0\n        for x, t in zip(X, y):\n            if",
        "range(5):\n        errors = 0\n        for x, t in zip(X, y):\n            while",
    ),
    "updates, counted after each pass": (
        "if errors == 0:",
        "made = errors + (made if epoch else 0)\n        if errors == 0 or made > 30:",
    ),
}


@pytest.mark.parametrize("edit", CAPS.values(), ids=CAPS)
def test_a_small_cap_is_no_patience(checked, edit):
    assert edit[0] in PLA
    verdict = checked(PLA.replace(*edit))
    assert verdict.verdict == "pass", verdict.reason


def test_a_mean_that_never_reads_its_options_has_a_fixed_cap(checked):
    verdict = checked("""
        import numpy as np
        def averaged_perceptron(X, y, params={}):
            w, total = np.zeros((2, X.shape[1]))
            for _ in range(300):
                for x, t in zip(X, y):
                    if t * (w @ x) <= 0:
                        w = w + t * x
                    total = total + w
            return total / (300 * len(y))
        """)
    assert verdict.verdict == "pass", verdict.reason


@pytest.mark.parametrize("test", [">", ">="])
@pytest.mark.parametrize(("passes", "expected"), [(1, "fail"), (2, "pass")])
def test_two_passes_are_a_cap_under_either_tie_rule(checked, test, passes, expected):
    verdict = checked(
        f"""
        import numpy as np
        def train(X, y):
            w = np.zeros(X.shape[1])
            for _ in range({passes}):
                for x, t in zip(X, y):
                    w += (t - (w @ x {test} 0)) * x
            return w
        """
    )
    assert verdict.verdict == expected, verdict.reason
