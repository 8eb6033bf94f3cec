"""Hypothesis strategies for datasets that carry their proof.

Each gives a `Case`: `X`, `y` (±1, both present), and either `separator` or `overlap`. Nothing is filtered, so no
health check needs suppressing, and failures shrink towards two points with small whole coordinates.

`features` is a number or a strategy for one. The default is 2 or 4: the plane, and the five dimensions of four
features with the bias input.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, get_args

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from perceptron_properties import cases
from perceptron_properties.cases import Case, Pick

SeparableKind = Literal["plain", "ties", "narrow", "far", "duplicates", "large", "small"]
InseparableKind = Literal["contradiction", "xor", "noise"]
Features = int | st.SearchStrategy[int]

_USUAL = st.sampled_from([2, 4])
_FEWEST = {"duplicates": 3, "noise": 3, "xor": 4}


def separable(
    *,
    features: Features = _USUAL,
    min_size: int = 2,
    max_size: int = 12,
    margin: float = 0.0,
    kind: SeparableKind = "plain",
) -> st.SearchStrategy[Case]:
    """Datasets with a `separator` whose boundary is at least `margin` from every point.

    | kind | what is hard about it |
    |---|---|
    | `ties` | the second point scores exactly 0 after an update on the first (at any `margin` up to 1) |
    | `narrow` | every point hugs the boundary, on a grid of 1/16 |
    | `far` | the points and their boundary lie 16 to 64 from the origin on every axis |
    | `duplicates` | some points repeat |
    | `large`, `small` | the whole picture, `margin` too, is scaled by 2^10 to 2^40, or by the inverse |
    """
    if not 0 <= margin <= (1 if kind == "ties" else 2**20):
        raise InvalidArgument(f"margin={margin!r} is out of range for kind={kind!r}")

    def build(pick: Pick, width: int, size: int) -> Case:
        if kind == "ties":
            return cases.with_ties(pick, width, size)
        if kind == "narrow":
            return cases.separable(pick, width, size, margin=margin, reach=32, unit=1 / 16, tight=True)
        copies = pick(1, size - 2) if kind == "duplicates" else 0
        case = cases.with_duplicates(pick, cases.separable(pick, width, size - copies, margin=margin), copies)
        if kind == "far":
            return cases.shifted(
                case, np.array([pick(16, 64) * (1.0 - 2 * pick(0, 1)) for _ in range(width)])
            )
        if kind in ("large", "small"):
            return cases.scaled(case, (2.0 if kind == "large" else 0.5) ** pick(10, 40))
        return case

    return _built(build, features, min_size, max_size, kind, get_args(SeparableKind))


def inseparable(
    *,
    features: Features = _USUAL,
    min_size: int = 2,
    max_size: int = 12,
    kind: InseparableKind = "contradiction",
) -> st.SearchStrategy[Case]:
    """Datasets with an `overlap`: one point under both labels, an XOR parallelogram, or label noise."""
    builders: dict[str, Callable[[Pick, int, int], Case]] = {
        "contradiction": cases.contradiction,
        "xor": cases.xor,
        "noise": cases.noisy,
    }
    return _built(lambda *sizes: builders[kind](*sizes), features, min_size, max_size, kind, tuple(builders))


def datasets(*, features: Features = _USUAL, max_size: int = 12) -> st.SearchStrategy[Case]:
    """Every kind of both. `max_size` is at least 4, for XOR."""
    return st.one_of(
        *(separable(features=features, max_size=max_size, kind=kind) for kind in get_args(SeparableKind)),
        *(inseparable(features=features, max_size=max_size, kind=kind) for kind in get_args(InseparableKind)),
    )


@st.composite
def with_settings(draw: st.DrawFn, data: st.SearchStrategy[Case]) -> Case:
    """Those datasets with a start (zero or on the grid), a rate that is a power of two, a budget and a seed."""
    case = draw(data)
    width = case.X.shape[1] + 1
    start = draw(st.none() | st.lists(st.integers(-8, 8), min_size=width, max_size=width))
    return replace(
        case,
        start=None if start is None else np.array(start) / 2,
        rate=2.0 ** draw(st.integers(-2, 2)),
        budget=draw(st.integers(1, 8)),
        seed=draw(st.integers(0, 2**16)),
    )


def _built(
    build: Callable[[Pick, int, int], Case],
    features: Features,
    min_size: int,
    max_size: int,
    kind: str,
    kinds: tuple[str, ...],
) -> st.SearchStrategy[Case]:
    if kind not in kinds:
        raise InvalidArgument(f"kind={kind!r} must be one of {', '.join(kinds)}")
    if isinstance(features, int) and features < 1:
        raise InvalidArgument(f"features={features} must be at least 1")
    fewest = max(min_size, _FEWEST.get(kind, 2))
    if fewest > max_size:
        raise InvalidArgument(f"max_size={max_size} must be at least {fewest} here")

    @st.composite
    def case(draw: st.DrawFn) -> Case:
        width = features if isinstance(features, int) else draw(features)
        return build(
            lambda low, high: draw(st.integers(low, high)), width, draw(st.integers(fewest, max_size))
        )

    return case()
