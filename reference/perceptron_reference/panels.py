"""The single panels that the pictures are made of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import MaxNLocator

from perceptron_reference.rule import Floats, score, with_bias

GREEN, RED, BLUE, GREY = "#1a9850", "#d7301f", "#2166ac", "#777777"
MAX_POINTS = 2000


def positions(X: Floats, y: Floats, w: Floats) -> Floats:
    """Where each point is drawn: at its two features, or else at its score and beside its label."""
    if X.shape[1] == 2:
        return X
    spread = np.random.default_rng(0).uniform(-0.55, 0.55, len(y))
    return np.column_stack([score(with_bias(X), w), y + spread])


def points(
    axes: Axes, X: Floats, y: Floats, w: Floats, wrong: NDArray[np.bool_], names: Sequence[str]
) -> None:
    """Circles are negative and squares positive; right is hollow and green, wrong solid and red."""
    at = positions(X, y, w)
    shown = np.zeros(len(y), dtype=bool)
    shown[np.random.default_rng(0).permutation(len(y))[:MAX_POINTS]] = True
    size = float(np.clip(600 / np.sqrt(shown.sum()) - 5, 8, 55))
    for mistaken, edge, face in ((False, GREEN, "none"), (True, RED, RED)):
        for label, marker in ((-1, "o"), (1, "s")):
            across, up = at[shown & (y == label) & (wrong == mistaken)].T
            name = ("wrong " if mistaken else "") + ("positive" if label > 0 else "negative")
            style: dict[str, Any] = {"marker": marker, "edgecolors": edge, "facecolors": face}
            if len(across) or wrong.any() or not mistaken:
                axes.scatter(across, up, size, label=name, zorder=3, **style)
    if X.shape[1] == 2:
        axes.set(xlim=_limits(at[:, 0]), ylim=_limits(at[:, 1]))
        across_name, up_name = names or ("x1", "x2")
    else:
        axes.set(xlim=_limits(np.append(at[:, 0], 0)), ylim=(-1.8, 1.8))
        axes.set_yticks([-1, 1], ["−1", "+1"])
        across_name, up_name = "score w·x", "label"
    if not shown.all():
        across_name += f"  ({MAX_POINTS:,} of {len(y):,} points shown)"
    axes.set_xlabel(across_name, parse_math=False)
    axes.set_ylabel(up_name, parse_math=False)
    axes.locator_params(axis="x", nbins=5)


def boundary(axes: Axes, w: Floats, level: float = 0.0, *, shade: bool = False, **style: Any) -> bool:
    """Draw where the score is `level`, and say whether that is in view. `shade` tints the side above it."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    heights = (score(with_bias(corners), w) if len(w) == 3 else corners[:, 0]) - level
    # Walking round the frame for changes of sign divides by no weight, so any line can be drawn.
    crossings, above = [], []
    for here, there in ((0, 1), (1, 2), (2, 3), (3, 0)):
        if heights[here] > 0:
            above.append(corners[here])
        if (heights[here] > 0) != (heights[there] > 0):
            part = heights[here] / (heights[here] - heights[there])
            crossings.append(corners[here] + part * (corners[there] - corners[here]))
            above.append(crossings[-1])
    if shade and above:
        axes.fill(*np.transpose(above), color="#dae8f6", zorder=0)
    if crossings:
        axes.plot(*np.transpose(crossings), zorder=4, **style)
    return bool(crossings)


def curve(axes: Axes, values: Floats, upto: int, **style: Any) -> None:
    """A figure by pass, as far as pass `upto`, on axes that fit all of it."""
    marker = "o" if len(values) <= 40 else ""
    axes.plot(values[: upto + 1], marker=marker, markersize=4, clip_on=False, **style)
    axes.update_datalim([(0, values.min()), (max(1, len(values) - 1), values.max())])
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_xlabel("pass")


def _limits(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    pad = max(0.12 * (high - low), 1e-12 * abs(high)) if high > low else abs(high) or 1.0
    return low - pad, high + pad
