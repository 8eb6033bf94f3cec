"""What every algorithm shares: the score, what counts as a mistake, and the update."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ties = Literal["mistake", "negative", "positive"]

# No product of three numbers this large overflows a float.
LARGEST = 1e100


def with_bias(X: ArrayLike) -> Floats:
    """The points with a last column of ones: the input of the bias."""
    points = np.asarray(X, dtype=float)
    return np.ascontiguousarray(np.column_stack([points, np.ones(len(points))]))


def score(x: Floats, w: Floats) -> Floats:
    """w·x, for one point or for each row. The points include the bias input."""
    # Unlike `x @ w`, this rounds a row the same way alone as among others, so a tie is always a tie.
    scores: Floats = np.einsum("...j,...j->...", x, w)
    return scores


def is_mistake(scores: ArrayLike, y: ArrayLike, ties: Ties = "mistake") -> NDArray[np.bool_]:
    """Which scores are wrong for their ±1 labels. `ties` says what a score of 0 is. NaN is never right."""
    labels = np.asarray(y)
    agreement = np.asarray(scores) * labels
    right: NDArray[np.bool_] = agreement > 0
    if ties != "mistake":
        require_one_of("ties", ties, Ties)
        right = right | (agreement == 0) & (labels == (1 if ties == "positive" else -1))
    return ~right


def update(w: Floats, x: Floats, y: Floats | float, rate: float) -> Floats:
    """The perceptron rule: move the weights towards a positive point, or away from a negative one."""
    return w + rate * y * x


def count_mistakes(X: ArrayLike, y: ArrayLike, weights: ArrayLike, ties: Ties = "mistake") -> int:
    """How many of the points (with no bias column) the weights get wrong."""
    points, labels, w = prepare(X, y, weights)
    return int(is_mistake(score(points, w), labels, ties).sum())


def prepare(
    X: ArrayLike, y: ArrayLike, start: ArrayLike | None = None, rate: float = 1.0
) -> tuple[Floats, Floats, Floats]:
    """Checked copies of the arguments: the points with the bias input, the labels, and the first weights."""
    if np.ndim(X) != 2 or np.shape(X)[0] == 0:
        raise ValueError(f"X must have a row for each point, and one point or more, not shape {np.shape(X)}")
    points, labels = with_bias(X), np.array(y, dtype=float)
    count, width = points.shape
    if labels.shape != (count,):
        raise ValueError(f"y must have one label for each of the {count} points, not shape {labels.shape}")
    if not (np.abs(labels) == 1).all():
        raise ValueError("every label must be -1 or +1; for 0/1 labels, pass 2 * y - 1")
    w = np.zeros(width) if start is None else np.array(start, dtype=float).ravel()
    if len(w) != width:
        raise ValueError(f"there must be {width} weights, one for each feature and the bias, not {len(w)}")
    if not (np.abs(points).max() <= LARGEST and np.abs(w).max() <= LARGEST):
        raise ValueError(f"points and weights must be finite, and at most {LARGEST:g} in size")
    if not 0 < rate <= LARGEST:
        raise ValueError(f"the rate must be above 0 and at most {LARGEST:g}, not {rate}")
    return points, labels, w


def require_one_of(name: str, value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
