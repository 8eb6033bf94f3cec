"""The cases that `check` replays: the same for a seed, so the same for a whole class and for an appeal."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, islice
from typing import Literal

import numpy as np

from perceptron_properties import cases
from perceptron_properties.cases import Case, Pick
from perceptron_properties.trial import on_grid

SIZE = 520


@lru_cache(maxsize=16)
def bank(seed: int, widths: tuple[int, ...], bias: bool, noisy: bool, most_rows: int | None) -> list[Case]:
    """Crafted cases first, then every kind in turn. Most are tiny, so that a failure starts out small.

    Inseparable cases use a learner's whole budget, so they are few unless `noisy` asks for them.
    """
    pick = random.Random(seed).randint
    fitting = (c for c in _all(pick, widths, bias, noisy) if most_rows is None or len(c.y) <= most_rows)
    return [_with_settings(pick, case, number, bias) for number, case in enumerate(islice(fitting, SIZE))]


def _all(pick: Pick, widths: tuple[int, ...], bias: bool, noisy: bool) -> Iterator[Case]:
    yield from _crafted(widths[0], bias)
    separable, inseparable = _separable_kinds(pick, bias), _inseparable_kinds(pick, bias)
    for turn in count():
        width = widths[turn % len(widths)]
        yield separable[turn % len(separable)](width)
        if noisy or turn < 2 * len(inseparable):
            yield inseparable[turn % len(inseparable)](width)
        if turn % 60 == 30:
            easy = cases.separable(pick, width, 3, reach=2, margin=1, bias=bias)
            yield cases.scaled(easy, 2.0 ** pick(-3, 10))


def _crafted(width: int, bias: bool) -> Iterator[Case]:
    """What chance seldom finds."""
    for sign in (1, -1):

        def listed(
            points: Sequence[Sequence[float]], labels: list[int], normal: list[float], by: int = sign
        ) -> Case:
            return cases.listed(points, [by * label for label in labels], [by * v for v in normal], width)

        yield listed([[1, 0], [0, 1]], [1, -1], [1, -1])
        # A small point needs several updates in a row, so it must be looked at again: last, then first.
        yield listed([[2, 0], [1, 0.5]], [1, -1], [1, -4])
        yield listed([[1, 0.5], [2, 0], [3, 0]], [-1, 1, 1], [1, -4])
        yield listed([[4, 0], [-4, 0], [-1, 1]], [1, -1, 1], [1, 2])
        yield listed([[-1, 1], [4, 0], [-4, 0]], [1, 1, -1], [1, 2])
        # One mistake in 25 or in 99 is still a mistake.
        for pairs, far in (12, 4), (49, 12):
            yield listed([[far, 0], [-far, 0]] * pairs + [[-1, 1]], [1, -1] * pairs + [1], [1, 2])
    yield cases.listed([[4, 1], [5, 1]], [1, -1], [-2, 9], width)  # some twenty passes with no gain to show
    if bias:
        square = np.pad([[0.0, 0], [0, 1], [1, 0], [1, 1]], ((0, 0), (0, width - 2)))
        for labels, weights in ([1, 1, 1, -1], [-2, -2, 3]), ([-1, 1, 1, 1], [2, 2, -1]):  # NAND, OR
            separator = np.array([*weights[:2], *[0] * (width - 2), weights[2]], float)
            yield Case(square, np.array(labels, float), separator)


def _separable_kinds(pick: Pick, bias: bool) -> list[Callable[[int], Case]]:
    def plain(width: int, size: int, unit: float = 1.0) -> Case:
        return cases.separable(pick, width, size, reach=2, margin=unit, unit=unit, bias=bias)

    def off_origin(width: int) -> Case:
        return cases.shifted(plain(width, 3), np.full(width, float(pick(-2, 2) * bias)))

    return [
        lambda width: plain(width, 2),
        lambda width: plain(width, 3),
        lambda width: cases.with_ties(pick, width, pick(2, 4), bias=bias),
        lambda width: plain(width, 3, 0.5),
        lambda width: plain(width, 4),
        lambda width: cases.with_duplicates(pick, plain(width, 2), 1),
        lambda width: cases.separable(pick, width, 3, reach=2, bias=bias, tight=True),
        off_origin,
        lambda width: plain(width, 2, 0.5),
        lambda width: plain(width, pick(5, 9)),
        lambda width: plain(width, 3),
    ]


def _inseparable_kinds(pick: Pick, bias: bool) -> list[Callable[[int], Case]]:
    return [
        lambda width: cases.contradiction(pick, width, pick(3, 4)),
        lambda width: cases.noisy(pick, width, pick(8, 14), bias=bias),
        lambda width: cases.xor(pick, width, 4),
        lambda width: cases.noisy(pick, width, 4, reach=3, unit=1, bias=bias),
        lambda width: cases.noisy(pick, width, pick(5, 7), bias=bias),
    ]


def _with_settings(pick: Pick, case: Case, number: int, bias: bool) -> Case:
    """A start, budget and seed. A learner gets only those that it takes."""
    start = None
    if number > 16 and number % 7 == 0:
        start = case.separator
    elif number > 16 and number % 7 in (2, 5):
        start = np.array([pick(-4, 4) / 2 for _ in range(case.X.shape[1])] + [pick(-4, 4) / 2 * bias])
    budget = 8 if number < 16 else (8, 1, 8, 2, 1)[number % 5]
    twins: dict[int, Literal["rate", "budget"]] = {3: "rate", 9: "budget", 10: "budget"}
    return replace(case, start=start, budget=budget, seed=pick(0, 2**31 - 1), twin=twins.get(number % 12))


def first_step(width: int, sign: int, copies: int = 1, size: float = 1024) -> Case:
    """Opposite points so large that one update puts all right: its answer shows its start and its step."""
    point = size * np.resize([1.0, 2.0], width)
    labels = sign * np.array([1.0] * copies + [-1.0])
    return Case(np.array([point] * copies + [-point]), labels, np.append(sign * point, 0.0))


def tied_at(start: Sequence[float]) -> list[Case]:
    """A point of each class on the boundary of these weights, if such points can be written exactly."""
    for axis, weight in enumerate(start[:-1]):
        middle, along = np.zeros((2, len(start) - 1))
        middle[axis] = -start[-1] / (weight or 1)
        along[[axis, axis - 1]] = start[:-1][axis - 1], -weight
        if weight and on_grid(np.append(middle, start)):
            along /= 2 ** np.floor(np.log2(np.abs(along).max()))
            X, separator = np.array([middle + along, middle - along]), np.append(along, -along @ middle)
            return [Case(X, np.array([1.0, -1.0]), separator, budget=8)]
    return []


def long_haul(width: int, rows: int, first: int = 1) -> Case:
    """Two points that take hundreds of passes to part. One, labelled `first`, fills all but the last row."""
    pair = cases.listed([[12, 1], [13, 1]], [first, -first], [-2 * first, 25 * first], width)
    return pair.take([0] * (rows - 1) + [1])


@lru_cache(maxsize=16)
def marathons(width: int, bias: bool, rows: int) -> list[Case]:
    """Separable cases of one size that take many passes, over which the mistakes come and go."""
    pick = random.Random(0).randint
    tight = (cases.separable(pick, width, rows, reach=6, bias=bias, tight=True) for _ in range(12))
    return [replace(case, seed=seed) for seed, case in enumerate(tight)]


@lru_cache(maxsize=16)
def probes(seed: int, widths: tuple[int, ...], bias: bool, most_rows: int | None) -> list[Case]:
    """Separable cases on which conventions differ, from the shortest runs to the longest."""
    pick, width = random.Random(0).randint, widths[0]
    ties = [cases.with_ties(pick, width, size, bias=bias) for size in (2, 2, 3, 3)]
    sizes = enumerate((3, 3, 3, 4, 4, 4, 3, 7, 8))
    tight = [
        cases.separable(pick, widths[at % len(widths)], size, bias=bias, tight=True) for at, size in sizes
    ]
    found = [*islice(_crafted(width, bias), 3), *ties, *tight]
    return [
        replace(case, budget=8, seed=seed) for case in found if most_rows is None or len(case.y) <= most_rows
    ]


@lru_cache(maxsize=16)
def noisy_probes(width: int, most_rows: int | None) -> list[Case]:
    pick = random.Random(0).randint
    return [
        replace(cases.noisy(pick, width, min(size, most_rows or size)), budget=3) for size in range(7, 12)
    ]


def tangles(width: int) -> list[Case]:
    pick = random.Random(0).randint
    return [replace(cases.contradiction(pick, width, 3), budget=12, seed=seed) for seed in range(4)]
