"""Whether data is separable, by how much, and the proof.

With z = y·x and the bias input included, everything follows from the point of the hull of the z that is
nearest the origin. If that is the origin, the classes' hulls meet. Otherwise it points along the best
separator, and its length is the largest margin. Floats find it; fractions check it, and finish the search
where floats cannot.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.optimize import nnls

from perceptron_reference import exact
from perceptron_reference.exact import TooLarge as TooLarge
from perceptron_reference.rule import Floats, prepare, with_bias

# A margin found with floats is this close to the largest, relative to its size.
TOLERANCE = 1e-9
WORKING_SET = 256
# The search takes about features × min(points, features)² steps.
MOST_STEPS = 10**10


@dataclass(frozen=True, eq=False)
class Separable:
    """`separator` gives every point its label's sign, exactly. `weights` is it in floats, at length 1."""

    separable: ClassVar[bool] = True
    radius: float
    margin: float
    weights: Floats
    separator: tuple[Fraction, ...]
    support: tuple[int, ...]  # rows at the margin that hold the separator in place

    def proves(self, X: ArrayLike, y: ArrayLike, *, decimal: bool = False) -> bool:
        return exact.row_below(signed(X, y), self.separator, Fraction(0), decimal, or_equal=True) is None

    def mistake_bound(self, start: ArrayLike | None = None, rate: float = 1.0) -> float:
        """The most updates that PLA can make: R²/γ² from zero, else |start - w*|²/(rate·R)²."""
        with np.errstate(all="ignore"):
            # In units of rate·R, every w* = length·weights with length ≥ R/γ will do: take the nearest.
            origin = np.zeros_like(self.weights) if start is None else np.ravel(start) / (rate * self.radius)
            length = max(np.divide(self.radius, self.margin), origin @ self.weights)
            bound = float(np.sum((origin - length * self.weights) ** 2))
        # Rounding must not take a bound that is attained below its whole number.
        return math.inf if math.isnan(bound) else bound * (1 + 1e-14)

    def generously_feasible(self, X: ArrayLike, y: ArrayLike, rate: float = 1.0) -> Floats:
        """The shortest w* along the best separator with every w*·z ≥ rate·|z|²."""
        Z = signed(X, y)
        stretch = np.max(rate * np.sum(Z * Z, axis=1) / np.maximum(Z @ self.weights, self.margin))
        return self.weights * float(stretch * (1 + TOLERANCE))


@dataclass(frozen=True, eq=False)
class Inseparable:
    """Shares of a few rows, summing to 1 in each class, whose two weighted means are the same `point`."""

    separable: ClassVar[bool] = False
    radius: float
    shares: dict[int, Fraction]
    point: Floats

    def proves(self, X: ArrayLike, y: ArrayLike, *, decimal: bool = False) -> bool:
        positive = min(self.shares.values(), default=0) > 0
        return positive and not any(exact.combine(signed(X, y), self.shares, decimal))


def signed(X: ArrayLike, y: ArrayLike) -> Floats:
    """The rows z = y·x, with the bias input."""
    points, labels, _ = prepare(X, y)
    points *= labels[:, None]
    return points


def radius(X: ArrayLike) -> float:
    """R: the length of the longest point, with its bias input."""
    return float(np.linalg.norm(with_bias(X), axis=1).max())


def separability(X: ArrayLike, y: ArrayLike, *, decimal: bool = False) -> Separable | Inseparable:
    """Decide whether some weights get every point strictly right, with a certificate that is exactly true.

    With `decimal`, 0.1 means a tenth and not the float nearest to it. Use that for numbers that were typed.
    """
    Z, R = signed(X, y), radius(X)
    count, features = len(Z), Z.shape[1] - 1
    if features * min(count, features) ** 2 > MOST_STEPS:
        raise TooLarge(f"{count} points of {features} features would take too long to decide")
    guess, w = _estimate(Z / R)
    if w is not None:
        unit = w / np.linalg.norm(w)
        margin = float(np.min(Z @ unit))
        ceiling = math.hypot(*np.average(Z[list(guess)], axis=0, weights=list(guess.values())))
        found = Separable(R, margin, unit, tuple(map(Fraction, unit)), tuple(sorted(guess)))
        if ceiling <= margin * (1 + TOLERANCE) and found.proves(X, y, decimal=decimal):
            return found
    nearest, shares = exact.nearest_point(Z, guess, decimal)
    if size := max(map(abs, nearest)):
        separator = tuple(value / size for value in nearest)
        length = math.hypot(*separator)
        unit = np.array(separator, dtype=float) / length
        return Separable(R, float(size) * length, unit, separator, tuple(sorted(shares)))
    shares = {row: 2 * shares[row] for row in sorted(shares)}
    meeting = exact.combine(Z, {row: share for row, share in shares.items() if Z[row, -1] > 0}, decimal)
    return Inseparable(R, shares, np.array(meeting[:-1], dtype=float))


def largest_margin(X: ArrayLike, y: ArrayLike) -> float:
    """γ: the most that unit weights, bias included, can make the least y·w·x. Needs separable data."""
    return _separable(X, y).margin


def mistake_bound(X: ArrayLike, y: ArrayLike, *, start: ArrayLike | None = None, rate: float = 1.0) -> float:
    """The most updates that PLA can make, in any order and with any tie rule. Needs separable data."""
    return _separable(X, y).mistake_bound(start, rate)


def generously_feasible(X: ArrayLike, y: ArrayLike, *, rate: float = 1.0) -> Floats:
    """Weights w* with every w*·z ≥ rate·|z|², which each update comes nearer to. Needs separable data."""
    return _separable(X, y).generously_feasible(X, y, rate)


def _separable(X: ArrayLike, y: ArrayLike) -> Separable:
    found = separability(X, y)
    if isinstance(found, Inseparable):
        raise ValueError(f"the data is not separable: see the rows {list(found.shares)}, counted from 0")
    return found


def _estimate(Z: Floats) -> tuple[dict[int, float], Floats | None]:
    """In floats: the rows' shares in the nearest point, and the shortest w with Z w ≥ 1 if one shows.

    Least distance programming (Lawson and Hanson, 1974), on a set of rows that grows by the worst outside it.
    """
    rows = np.arange(0, len(Z), math.ceil(len(Z) / WORKING_SET))
    target = np.append(np.zeros(Z.shape[1]), 1.0)
    while True:
        try:
            shares, distance = nnls(with_bias(Z[rows]).T, target, maxiter=50 * len(rows))
        except RuntimeError, np.linalg.LinAlgError:  # the exact search needs no guess
            return {0: 1.0}, None
        support = rows[shares > 0]
        guess = dict(zip(support.tolist(), shares[shares > 0].tolist(), strict=True))
        if distance < 1e-13:
            return guess, None
        w = np.linalg.lstsq(Z[support], np.ones(len(support)), rcond=None)[0].astype(float)
        scores = Z @ w
        outside = np.setdiff1d(np.flatnonzero(scores < 1 - TOLERANCE / 2), rows, assume_unique=True)
        if not len(outside):
            return guess, w if scores.min() > 0 else None
        rows = np.append(rows, outside[np.argsort(scores[outside])[:WORKING_SET]])
