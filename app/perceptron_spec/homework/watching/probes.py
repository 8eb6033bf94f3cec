"""The data on which a program is first tried. No two points are alike, so a step names its point."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from perceptron_properties.cases import Array
from perceptron_properties.runs import Request

Kind = Literal["through", "easy", "plain", "off", "noisy"]
OFF_ZERO = 0.0625  # a start: some learners, faulty or not, never leave zero
ROWS = 23  # unlike any number of features, or any size that a course uses


@dataclass(frozen=True, eq=False)
class Data:
    """What a program is run on. The start has the bias last."""

    X: Array
    y: Array
    start: Array | None = None
    rate: float = 1.0
    budget: int = 12
    seed: int = 0

    @staticmethod
    def of(request: Request) -> Data:
        start = None if request.start is None else np.array(request.start)
        X, y = np.array(request.X), np.array(request.y, float)
        return Data(X, y, start, request.rate or 0.5, request.budget or 12, request.seed)


@cache
def probe(features: int, rows: int, kind: Kind = "through") -> Data:
    """Points that a boundary `through` the origin separates, or one `off` it, or none.

    `easy` is `through` with a wider margin where there are many rows, so that a run to the end is short.
    `plain` is put right by one update, after which every row must be looked at.
    """
    generator = np.random.RandomState(features)
    teacher = np.resize([1.0, -0.75, 0.5, 1.25, -1.5], features)
    X = (2 * generator.randint(-32, 32, (40 * rows + 200, features)) + 1) / 32
    scores = X @ teacher / np.linalg.norm(teacher) + (0.75 if kind in ("off", "noisy") else 0)
    # Points near the boundary make the walk long enough to be told from other variables.
    widest = (
        np.resize([0.6, 0.6, 9 if features == 2 else 0.6], len(X))
        if kind == "through" or (kind == "easy" and rows <= ROWS)
        else 9
    )
    near = (np.abs(scores) > (0.4 if kind == "easy" and rows > ROWS else 0.12)) & (np.abs(scores) < widest)
    classes = [X[near & (sign * scores > 0)] for sign in (1, -1)]
    y = np.resize([1.0, -1, -1, 1, 1, -1, 1], rows)
    X = np.array([classes[int(label < 0)][row] for row, label in enumerate(y)])
    if kind == "plain":
        X = 64 * y[:, None] * teacher
    if kind == "noisy":
        y[2:ROWS:5] *= -1  # no more in many rows, so that a pass stays short
    return Data(X, y)
