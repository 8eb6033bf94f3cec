"""Hypothesis strategies for datasets that carry their proof.

Each gives a `Case`: `X`, `y` (±1, both present), and either `separator` or `overlap`. Nothing is filtered,
so no health check needs suppressing, and failures shrink towards two points with small whole coordinates.

`features` is a number or a strategy for one. The default is 2 or 4: the plane, and the five dimensions of
four features with the bias input.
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
    | `far` | moved by 16 to 64 on every axis, so that the boundary is at least 13 from the origin |
    | `duplicates` | some points repeat |
    | `large`, `small` | the whole picture, `margin` too, is scaled by 2^10 to 2^40, or by the inverse |
    """
    widest = 1 if kind == "ties" else 2**20
    if not isinstance(margin, int | float | np.number) or not 0 <= margin <= widest:
        raise InvalidArgument(f"margin={margin!r} must be from 0 to {widest} for kind={kind!r}")

    def build(draw: st.DrawFn, width: int, fewest: int) -> Case:
        pick = _picker(draw)
        if kind == "ties":
            return cases.with_ties(pick, width, pick(fewest, max_size))
        narrow, spare = kind == "narrow", int(kind == "duplicates")
        reach, unit = (32, 1 / 16) if narrow else (3, 1.0)
        # As a list, so that shrinking can drop any point.
        point = st.lists(st.integers(-reach, reach), min_size=width, max_size=width)
        grid = draw(st.lists(point, min_size=fewest - spare, max_size=int(max_size) - spare))
        case = cases.separated(
            pick, width, grid, margin=margin, reach=reach, unit=unit, bias=True, tight=narrow
        )
        if kind == "duplicates":
            return cases.with_duplicates(pick, case, pick(1, max_size - len(grid)))
        if kind == "far":
            return _far(pick, case)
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

    def build(draw: st.DrawFn, width: int, fewest: int) -> Case:
        return builders[kind](_picker(draw), width, draw(st.integers(fewest, max_size)))

    return _built(build, features, min_size, max_size, kind, tuple(builders))


def datasets(*, features: Features = _USUAL, max_size: int = 12) -> st.SearchStrategy[Case]:
    """Every kind of both. `max_size` is at least 4, for XOR."""
    return st.one_of(
        *(separable(features=features, max_size=max_size, kind=kind) for kind in get_args(SeparableKind)),
        *(inseparable(features=features, max_size=max_size, kind=kind) for kind in get_args(InseparableKind)),
    )


@st.composite
def with_settings(draw: st.DrawFn, data: st.SearchStrategy[Case]) -> Case:
    """Those datasets with a start (zero or on the grid), a rate (a power of two), a budget and a seed."""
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


def _picker(draw: st.DrawFn) -> Pick:
    return lambda low, high: draw(st.integers(low, int(high)))


def _far(pick: Pick, case: Case) -> Case:
    assert case.separator is not None
    # A move along the boundary would leave it near the origin, so every axis moves across it the same way.
    across = np.where(case.separator[:-1] < 0, -1.0, 1.0) * (1 - 2 * pick(0, 1))
    return cases.shifted(case, across * [pick(16, 64) for _ in across])


def _whole(name: str, value: object, least: int) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise InvalidArgument(f"{name}={value!r} must be a whole number, at least {least}")
    return int(value)


def _built(
    build: Callable[[st.DrawFn, int, int], Case],
    features: Features,
    min_size: int,
    max_size: int,
    kind: str,
    kinds: tuple[str, ...],
) -> st.SearchStrategy[Case]:
    if kind not in kinds:
        raise InvalidArgument(f"kind={kind!r} must be one of {', '.join(kinds)}")
    widths = features if isinstance(features, st.SearchStrategy) else st.just(_whole("features", features, 1))
    fewest = max(_whole("min_size", min_size, 0), _FEWEST.get(kind, 2))
    _whole("max_size", max_size, fewest)

    @st.composite
    def case(draw: st.DrawFn) -> Case:
        return build(draw, _whole("features", draw(widths), 1), fewest)

    return case()
