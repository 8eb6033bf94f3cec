"""The hull's point nearest the origin, and the sign of a score, with no rounding."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from operator import mul

import numpy as np

from perceptron_reference.rule import Floats

# Exact elimination takes about the fifth power of this many points.
MAX_SUPPORT = 128


class TooLarge(ValueError):
    """An exact proof would take too long."""


def fractions(values: Iterable[float], decimal: bool) -> list[Fraction]:
    """The floats' own binary values or, with `decimal`, the shortest decimals that round to them."""
    return [Fraction(repr(float(value))) if decimal else Fraction(value) for value in values]


def dot(a: Iterable[Fraction], b: Iterable[Fraction]) -> Fraction:
    return sum(map(mul, a, b, strict=True), Fraction(0))


def combine(Z: Floats, shares: dict[int, Fraction], decimal: bool) -> list[Fraction]:
    """The sum of the given rows, each times its share."""
    rows = [fractions(Z[row], decimal) for row in shares]
    return [dot(column, shares.values()) for column in zip(*rows, strict=True)]


def row_below(
    Z: Floats, w: Sequence[Fraction], level: Fraction, decimal: bool, *, or_equal: bool = False
) -> int | None:
    """A row whose exact score is below `level`, about the lowest, or None if there is none."""
    size = max(map(abs, w)) or Fraction(1)
    rounded = np.array([float(weight / size) for weight in w])
    scores, magnitudes = Z @ rounded, np.abs(Z)
    # Twice the most that rounding and underflow can move a score. Rows clear of it need no fractions.
    error = (len(w) + 4) * np.finfo(float).eps * (magnitudes @ np.abs(rounded))
    error += np.finfo(float).tiny * len(w) * max(1.0, magnitudes.max())
    doubtful = np.flatnonzero(scores - error <= np.nextafter(float(level / size), np.inf))
    for row in doubtful[np.argsort(scores[doubtful])]:
        exact = dot(fractions(Z[row], decimal), w)
        if exact < level or (or_equal and exact == level):
            return int(row)
    return None


def nearest_point(
    Z: Floats, guess: dict[int, float], decimal: bool
) -> tuple[list[Fraction], dict[int, Fraction]]:
    """The point of the rows' convex hull nearest the origin, and the share of each row in it.

    Wolfe's algorithm (1976). From a good guess at the shares it takes one round.
    """
    total = sum(map(Fraction, guess.values()))
    shares = {row: Fraction(share) / total for row, share in guess.items()}
    while True:
        aim = dict(zip(shares, _nearest_in_flat(Z[list(shares)], decimal), strict=True))
        # Move towards the aim as far as every share stays at 0 or above.
        step = min((shares[row] / (shares[row] - aim[row]) for row in shares if aim[row] < 0), default=1)
        moved = {row: share + step * (aim[row] - share) for row, share in shares.items()}
        shares = {row: share for row, share in moved.items() if share}
        if step == 1:
            point = combine(Z, shares, decimal)
            nearer = row_below(Z, point, dot(point, point), decimal) if any(point) else None
            if nearer is None:
                return point, shares
            shares[nearer] = Fraction(0)


def _nearest_in_flat(Z: Floats, decimal: bool) -> list[Fraction]:
    """Shares of any sign that sum to 1 and bring the rows' sum nearest the origin."""
    count = len(Z)
    if count > MAX_SUPPORT:
        raise TooLarge(f"an exact proof would rest on {count} points, and the limit is {MAX_SUPPORT}")
    rows = [fractions(z, decimal) for z in Z]
    scale = lcm(*(value.denominator for row in rows for value in row))
    whole = np.array([[int(value * scale) for value in row] for row in rows], dtype=object)
    # The shares are a multiple of the u with (Z Zᵀ + 1) u = 1. Bareiss's elimination keeps to integers.
    system = np.column_stack([whole @ whole.T + 1, np.ones(count, dtype=object)])
    pivot, independent = 1, []
    for k in range(count):
        if system[k, k]:  # else this row lies in the flat of the earlier ones, and gets no share
            for i in range(k + 1, count):  # the matrix is symmetric, so its upper half is enough
                system[i, i:] = (system[k, k] * system[i, i:] - system[k, i] * system[k, i:]) // pivot
            pivot = system[k, k]
            independent.append(k)
    u = np.zeros(count, dtype=object)
    for k in reversed(independent):
        u[k] = (pivot * system[k, count] - system[k, :count] @ u) // system[k, k]
    return [Fraction(value, u.sum()) for value in u]
