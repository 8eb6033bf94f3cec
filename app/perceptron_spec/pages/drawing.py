"""Lay out a counterexample as a picture. The template turns the numbers into SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from perceptron_properties.verdict import Counterexample

SIZE = 300  # The side of the plot, in pixels.
MOST_LABELLED = 16

Point = tuple[float, float]
Weights = Sequence[float]


class Dot(NamedTuple):
    x: float
    y: float
    label: int
    rows: str  # all that lie on this spot, on the first of them
    wrong: bool


@dataclass(frozen=True)
class Drawing:
    dots: list[Dot]
    boundary: list[Point]  # two ends, or none if it is out of sight
    positive_side: list[Point]
    right_boundary: list[Point]
    x_ticks: list[Point]  # each a value and its place
    y_ticks: list[Point]
    axes: tuple[str, str]
    numbered: bool
    after_step: bool  # the boundaries are those after the wrong step, not those at the end


def draw(example: Counterexample) -> Drawing:
    """Two features are drawn as they are. With more, a point is placed by its scores, so mistakes show."""
    wrong_step = next((step for step in example.steps if not step.legal), None)
    got, right = example.weights, example.right_weights
    if wrong_step:
        got, right = wrong_step.after, wrong_step.expected or wrong_step.before
    features = len(example.X[0])
    got, right = _usable(got, features), _usable(right, features)
    scores = [_score(got, x) for x in example.X] if got else None
    points, got, right, axes = _flatten(example.X, got, right)
    across, up = _span([x for x, _ in points], got, 0, points), _span([y for _, y in points], got, 1, points)
    corners = [(across[0], up[0]), (across[1], up[0]), (across[1], up[1]), (across[0], up[1])]

    def place(point: Point) -> Point:
        return _scale(point[0], across), round(SIZE - _scale(point[1], up), 1)

    side, boundary = _cut(corners, got)
    spots: dict[Point, list[int]] = {}
    for row, point in enumerate(points):
        spots.setdefault(place(point), []).append(row)
    captions = {rows[0]: ", ".join(map(str, rows)) for rows in spots.values()}
    return Drawing(
        dots=[
            Dot(*place(point), label, captions.get(row, ""), scores is not None and label * scores[row] < 0)
            for row, (point, label) in enumerate(zip(points, example.y, strict=True))
        ],
        boundary=[place(point) for point in boundary],
        positive_side=[place(point) for point in side],
        right_boundary=[place(point) for point in _cut(corners, right)[1]],
        x_ticks=[(tick, _scale(tick, across)) for tick in _ticks(*across)],
        y_ticks=[(tick, round(SIZE - _scale(tick, up), 1)) for tick in _ticks(*up)],
        axes=axes,
        numbered=len(points) <= MOST_LABELLED,
        after_step=wrong_step is not None,
    )


def _usable(weights: Weights | None, features: int) -> list[float] | None:
    """Weights that have run off to infinity, or are all zero, have no boundary to draw."""
    if not weights or len(weights) != features + 1 or not any(weights):
        return None
    return list(weights) if all(abs(weight) < 1e100 for weight in weights) else None


def _score(weights: Weights, point: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, [*point, 1], strict=True))


def _flatten(
    X: list[list[float]], got: list[float] | None, right: list[float] | None
) -> tuple[list[Point], list[float] | None, list[float] | None, tuple[str, str]]:
    """The points, and both boundaries, in the plane of the picture, and the names of its axes."""
    if len(X[0]) > 1 and not any(any(x[2:]) for x in X):  # Shrinking often leaves the other features at 0.
        got, right = (weights and [*weights[:2], weights[-1]] for weights in (got, right))
        return [(x[0], x[1]) for x in X], got, right, ("first feature", "second feature")
    across = [_score(got, x) if got else x[0] for x in X]
    up = [_score(right, x) if right else row for row, x in enumerate(X)]
    axes = (
        "score under your weights" if got else "first feature",
        "score under right weights" if right else "row",
    )
    return list(zip(across, up, strict=True)), got and [1, 0, 0], right and [0, 1, 0], axes


def _span(values: list[float], weights: Weights | None, axis: int, points: list[Point]) -> Point:
    """The range of one axis: the points, and the nearest bit of the boundary unless that is far off."""
    low, high = min(values), max(values)
    width = high - low if high - low > 1e-9 * max(abs(low), 1e-90) else 5 * max(abs(low), 1)
    if weights and (square := weights[0] ** 2 + weights[1] ** 2):
        nearest = min(points, key=lambda point: abs(_score(weights, point)))
        foot = nearest[axis] - _score(weights, nearest) * weights[axis] / square
        if low - 3 * width < foot < high + 3 * width:
            low, high = min(low, foot), max(high, foot)
    margin = 0.15 * max(width, high - low)
    return low - margin, high + margin


def _scale(value: float, span: Point) -> float:
    return round(SIZE * (value - span[0]) / (span[1] - span[0]), 1)


def _cut(corners: list[Point], weights: Weights | None) -> tuple[list[Point], list[Point]]:
    """The part of the frame that the weights call positive, and where their boundary crosses the frame."""
    side: list[Point] = []
    crossings: list[Point] = []
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        here, there = (_score(weights, a), _score(weights, b)) if weights else (0, 0)
        if here > 0:
            side.append(a)
        if (here > 0) != (there > 0):
            part = here / (here - there)
            crossings.append((a[0] + part * (b[0] - a[0]), a[1] + part * (b[1] - a[1])))
            side.append(crossings[-1])
    return side, crossings


def _ticks(low: float, high: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(factor * power for factor in (1, 2, 5, 10) if (high - low) / (factor * power) <= 6.5)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
