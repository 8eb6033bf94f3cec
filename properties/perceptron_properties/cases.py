"""Datasets that carry their own proof, separable or inseparable by construction.

Each constructor takes `pick(low, high)`, which gives a whole number between the two, both included.
Hypothesis and a seeded generator both drive them that way. Coordinates are whole multiples of a power of two,
so float arithmetic on them is exact and ties really happen.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Pick = Callable[[int, int], int]


@dataclass(frozen=True, eq=False)
class Case:
    """A dataset, what is known of it, and how to run a learner on it. Weights have the bias last."""

    X: Array
    """One point a row, with no bias column."""
    y: Array
    """-1 or +1 for each point. Both occur."""
    separator: Array | None = None
    """The proof that it is separable: weights that score every point strictly on its own side."""
    overlap: Array | None = None
    """The proof that it is not: an amount ≥ 0 of each point, not all 0, with `overlap @ signed() == 0`."""
    teacher: Array | None = None
    """On noisy data, the weights that gave the labels before the noise."""
    start: Array | None = None
    rate: float = 0.5
    budget: int = 6
    seed: int = 0
    twin: Literal["rate", "budget"] | None = None
    """Run it a second time with more of this, for the laws that compare two runs."""
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    """What has been worked out from the rest, kept since a whole class replays the same cases."""

    def signed(self, bias_input: float = 1.0) -> Array:
        """The points `z = y·x`, with the bias input last."""
        z: Array = self.y[:, None] * np.column_stack([self.X, np.full(len(self.X), bias_input)])
        return z

    @cached_property
    def queries(self) -> Array:
        """Points to predict: its first few, and others."""
        return np.vstack([self.X[:4], held_out(self.X[-4:])])

    def take(self, rows: Sequence[int]) -> Case:
        """The same case on these rows, which may repeat. An overlap is kept only if all its rows are."""
        index = list(rows)
        overlap = None
        if self.overlap is not None and set(np.flatnonzero(self.overlap)) <= set(index):
            overlap = np.zeros(len(index))
            for row in np.flatnonzero(self.overlap).tolist():
                overlap[index.index(row)] = self.overlap[row]
        return replace(self, X=self.X[index], y=self.y[index], overlap=overlap)


def held_out(X: Array) -> Array:
    """Other points in the same number, for a test file and for predictions."""
    return 0.0 - np.roll(X, 1, axis=1)


def separable(
    pick: Pick,
    features: int,
    size: int,
    *,
    margin: float = 0.0,
    reach: int = 3,
    unit: float = 1.0,
    bias: bool = True,
    tight: bool = False,
) -> Case:
    """Points within about `reach` steps of `unit`, each at least `margin` from a boundary.

    Without `bias` the boundary passes through the origin. `tight` puts each point as near it as it can be.
    """
    grid = ([pick(-reach, reach) for _ in range(features)] for _ in range(size))
    return separated(pick, features, grid, margin=margin, reach=reach, unit=unit, bias=bias, tight=tight)


def separated(
    pick: Pick,
    features: int,
    grid: Iterable[list[int]],
    *,
    margin: float,
    reach: int,
    unit: float,
    bias: bool,
    tight: bool,
) -> Case:
    """As `separable`, from two or more given points: it picks a boundary, and moves them clear of it."""
    normal = [pick(-2, 2) for _ in range(features)]
    pivot = pick(0, features - 1)
    normal[pivot] = normal[pivot] or 1
    offset = pick(-reach, reach) if bias else 0
    clearance = max(1, math.ceil(margin * math.hypot(*normal) / unit))
    points, labels = [list(point) for point in grid], []
    for point in points:
        score = offset + sum(weight * value for weight, value in zip(normal, point, strict=True))
        label = 1 if score >= 0 else -1
        if point is points[-1] and -label not in labels:
            label = -label
        if tight or label * score < clearance:
            moves = math.ceil((clearance - label * score) / abs(normal[pivot]))
            point[pivot] += moves * label * (1 if normal[pivot] > 0 else -1)
        labels.append(label)
    return Case(
        np.array(points) * float(unit), np.array(labels, float), np.array([*normal, offset * unit], float)
    )


def with_ties(pick: Pick, features: int, size: int, *, bias: bool = True) -> Case:
    """Separable, with a second point that scores exactly 0 after an update on the first."""
    case = separable(pick, features, size, reach=1, bias=bias)
    axis, label = pick(0, features - 1), 1 - 2 * pick(0, 1)
    # (1, 1)·(-1, 1) is 0, as is the product of two axes where there is no bias input.
    pair = np.zeros((2, features))
    pair[0, axis] = 1
    pair[1, axis if bias else axis - 1] = -1
    normal = 4.0 * label * (pair[0] - pair[1])
    X = np.vstack([pair, case.X[2:]])
    X[X @ normal == 0] += pair[0]
    return Case(X, np.sign(X @ normal), np.append(normal, 0.0))


def shifted(case: Case, by: Array) -> Case:
    """A separable case moved off the origin, with its boundary."""
    assert case.separator is not None
    normal, offset = case.separator[:-1], case.separator[-1]
    return replace(case, X=case.X + by, separator=np.append(normal, offset - normal @ by))


def scaled(case: Case, factor: float) -> Case:
    """The same picture, larger or smaller. A power of two keeps it exact."""

    def follow(weights: Array | None) -> Array | None:
        return None if weights is None else np.append(weights[:-1], weights[-1] * factor)

    return replace(case, X=case.X * factor, separator=follow(case.separator), teacher=follow(case.teacher))


def with_duplicates(pick: Pick, case: Case, copies: int) -> Case:
    """The same points, some of them more than once."""
    rows = list(range(len(case.y)))
    for _ in range(copies):
        rows.insert(pick(0, len(rows)), pick(0, len(case.y) - 1))
    return case.take(rows)


def contradiction(pick: Pick, features: int, size: int) -> Case:
    """One point under both labels, among others."""
    point = np.array([pick(-3, 3) for _ in range(features)], float)
    return _planted(pick, size, [point, point], [1, -1], [1, 1])


def xor(pick: Pick, features: int, size: int) -> Case:
    """A parallelogram whose diagonals have opposite labels, among others."""
    corner, side, other = (np.array([pick(-2, 2) for _ in range(features)], float) for _ in range(3))
    side[0], other[-1] = side[0] or 1, other[-1] or 1
    corners = [corner, corner + side, corner + other, corner + side + other]
    return _planted(pick, size, corners, [-1, 1, 1, -1], [1, 1, 1, 1])


def noisy(
    pick: Pick, features: int, size: int, *, reach: int = 8, unit: float = 0.25, bias: bool = True
) -> Case:
    """A teacher's labels, about one in eight flipped, and a point midway between two of the other class."""
    clean = separable(pick, features, max(size - 1, 2), reach=reach, unit=unit, bias=bias)
    y = np.array([-label if pick(0, 7) == 7 else label for label in clean.y])
    y[-1] = y[0]
    overlap = np.zeros(len(y) + 1)
    overlap[[0, -2, -1]] = 1, 1, 2
    X = np.vstack([clean.X, (clean.X[0] + clean.X[-1]) / 2])
    return Case(X, np.append(y, -y[0]), overlap=overlap, teacher=clean.separator)


def _planted(pick: Pick, size: int, points: list[Array], labels: list[int], amounts: list[int]) -> Case:
    while len(points) < size:
        at = pick(0, len(points))
        points.insert(at, np.array([pick(-3, 3) for _ in points[0]], float))
        labels.insert(at, 1 - 2 * pick(0, 1))
        amounts.insert(at, 0)
    return Case(np.array(points), np.array(labels, float), overlap=np.array(amounts, float))


def listed(
    points: Sequence[Sequence[float]], labels: Sequence[int], normal: Sequence[float], features: int
) -> Case:
    """Points in the plane that `normal` separates through the origin, in as many features as are wanted."""
    padding = (0, features - 2)
    X = np.pad(np.array(points, float), ((0, 0), padding))
    return Case(X, np.array(labels, float), np.append(np.pad(np.array(normal, float), padding), 0.0))
