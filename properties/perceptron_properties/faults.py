"""The catalogue of known faults: each in a student's words, and as an edit to a right program."""

from dataclasses import dataclass
from typing import Any

from perceptron_properties.verdict import Algorithm

PLA = """\
import numpy as np


def train(X, y, start, rate, epochs):
    X = np.column_stack([X, np.ones(len(X))])
    w = start.copy()
    for epoch in range(epochs):
        mistakes = 0
        for i in range(len(y)):
            if y[i] * (w @ X[i]) <= 0:
                w = w + rate * y[i] * X[i]
                mistakes += 1
        if mistakes == 0:
            break
    return w
"""

POCKET = """\
import numpy as np


def errors(w, X, y):
    return np.sum(y * (X @ w) <= 0)


def pocket(X, y, start, rate, epochs):
    X = np.column_stack([X, np.ones(len(X))])
    w = start.copy()
    best, fewest = w.copy(), errors(w, X, y)
    for epoch in range(epochs):
        for i in range(len(y)):
            if y[i] * (w @ X[i]) <= 0:
                w += rate * y[i] * X[i]
                if errors(w, X, y) < fewest:
                    best, fewest = w.copy(), errors(w, X, y)
    return best
"""

_UPDATE = "w = w + rate * y[i] * X[i]"
_TEST = "y[i] * (w @ X[i]) <= 0"
_KEEP = "best, fewest = w.copy(), errors(w, X, y)\n    return"


@dataclass(frozen=True)
class Fault:
    id: str
    words: str
    edits: dict[str, str]
    algorithm: Algorithm = "pla"

    @property
    def source(self) -> str:
        source = POCKET if self.algorithm == "pocket" else PLA
        for old, new in self.edits.items():
            source = source.replace(old, new)
        return source

    def function(self) -> Any:
        """`f(X, y, start, rate, epochs)`, which gives weights with the bias last."""
        names: dict[str, Any] = {}
        exec(self.source, names)
        return names["pocket" if self.algorithm == "pocket" else "train"]


FAULTS = {
    fault.id: fault
    for fault in (
        Fault(
            "strict-tie",
            "a score of exactly 0 counts as right for both classes, so it can stop there; test with <= 0",
            {"<= 0": "< 0"},
        ),
        Fault("wrong-sign", "it subtracts y·x where it should add it", {"w + rate": "w - rate"}),
        Fault(
            "label-left-out",
            "it adds x whatever the label; for a point labelled -1 it should subtract it",
            {_UPDATE: "w = w + rate * X[i]"},
        ),
        Fault(
            "zero-one-labels",
            "points of the lower class move nothing, as when 0/1 labels are used in the rule for ±1",
            {"    w = start": "    y = (y + 1) / 2\n    w = start"},
        ),
        Fault(
            "one-class",
            "it updates for one class only",
            {_TEST: "y[i] < 0 and w @ X[i] >= 0"},
        ),
        Fault("updates-on-right", "it updates on points that are already right", {_TEST: "w @ X[i] != y[i]"}),
        Fault(
            "overwrites",
            "it sets the weights to y·x where it should add y·x to them",
            {_UPDATE: "w = rate * y[i] * X[i]"},
        ),
        Fault(
            "frozen-bias",
            "the bias never moves, so the boundary cannot leave the origin",
            {_UPDATE: "w = w + rate * y[i] * np.append(X[i, :-1], 0)"},
        ),
        Fault(
            "ignored-feature",
            "one of the weights is left out of the update",
            {_UPDATE: "w = w + rate * y[i] * np.append(0, X[i, 1:])"},
        ),
        Fault(
            "integer-weights",
            "the weights are cut to whole numbers; make them floats",
            {_UPDATE: "w = (w + rate * y[i] * X[i]).astype(int)"},
        ),
        Fault(
            "decay",
            "the old weights are scaled at each update; they should only be added to",
            {"w = w +": "w = 0.875 * w +"},
        ),
        Fault(
            "one-pass",
            "it goes through the data once; it must go on until a whole pass has no mistake",
            {"range(epochs)": "range(1)"},
        ),
        Fault(
            "stops-early",
            "it stops while some point is still wrong",
            {"mistakes == 0": "mistakes <= 1"},
        ),
        Fault("skips-first", "it never looks at the first point", {"range(len(y))": "range(1, len(y))"}),
        Fault("skips-last", "it never looks at the last point", {"range(len(y))": "range(len(y) - 1)"}),
        Fault(
            "stops-one-short",
            "it stops without looking again at the point that it corrected last",
            {
                "    for epoch": "    streak = 0\n    for epoch",
                f"            if {_TEST}": f"            streak += 1\n            if {_TEST}",
                "mistakes += 1": "mistakes, streak = 1, 0\n"
                "            if streak == len(y) - 1:\n                return w",
            },
        ),
        Fault(
            "shuffled-labels",
            "points are used with other points' labels, as when only one of the two is shuffled",
            {"        mistakes = 0": "        mistakes, X = 0, X[::-1]"},
        ),
        Fault(
            "delta-step",
            "the step is scaled by the score: that is the delta rule, without the perceptron's guarantees",
            {_UPDATE: "w = w + rate * ((y[i] + 1) / 2 - w @ X[i]) * X[i]"},
        ),
        Fault(
            "keeps-last",
            "each update starts from the weights of the sweep's start, so only the last one is kept",
            {"        mistakes = 0": "        mistakes, old = 0, w", "w = w +": "w = old +"},
        ),
        Fault(
            "aliased-pocket",
            "the pocket is the live array, so it changes with every update; keep a copy",
            {_KEEP: "best, fewest = w, errors(w, X, y)\n    return"},
            "pocket",
        ),
        Fault(
            "greedy-pocket",
            "it trains on from the pocket; the live weights must walk on, even when they get worse",
            {"    return best": "                w = best.copy()\n    return best"},
            "pocket",
        ),
        Fault(
            "stale-pocket",
            "it scores one set of weights and keeps another, an update apart",
            {_KEEP: "best, fewest = w - rate * y[i] * X[i], errors(w, X, y)\n    return"},
            "pocket",
        ),
        Fault(
            "inverted-pocket",
            "it keeps the weights with more errors, not fewer",
            {"< fewest": "> fewest", "w.copy(), errors(w, X, y)\n    for": "w.copy(), 0\n    for"},
            "pocket",
        ),
        Fault(
            "fixed-best-score",
            "it never lowers the error to beat, so worse weights replace better ones",
            {_KEEP: "best = w.copy()\n    return"},
            "pocket",
        ),
        Fault(
            "returns-last",
            "it answers with the last weights, not the pocket's",
            {"return best": "return w"},
            "pocket",
        ),
        Fault(
            "peeks-at-test",
            "it chooses its pocket on the test data; it must choose on the training data",
            {"y * (X @ w)": "y * (np.column_stack([-np.roll(X[:, :-1], 1, axis=1), X[:, -1]]) @ w)"},
            "pocket",
        ),
    )
}

# Faults that a law or one step names by itself.
OTHER_WORDS = {
    "reversed-bias": "the bias moves against the label; it must rise for +1 and fall for -1",
    "overwritten-bias": "it sets the bias to its step where it should add the step to it",
    "never-moves": "its weights never move",
    "never-ends": "it does not end on data that a line separates",
    "raises": "it raises an error on valid data",
    "wrong-answer": "the weights that it answers with are not the ones that it learned",
    "wrong-mean": "its answer is not the mean of the weights along its walk",
    "wrong-predictions": "its predictions do not follow the sign of w·x + b",
    "claims-convergence": "it says that it converged on data that no line separates",
    "ignores-budget": "its budget does not end the run",
}


def words_for(fault: str) -> str:
    return FAULTS[fault].words if fault in FAULTS else OTHER_WORDS[fault]
