"""Make a failing case small enough to work by hand."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from perceptron_properties.cases import Array, Case
from perceptron_reference import pla


def size(case: Case) -> tuple[float, ...]:
    start = 0 if case.start is None else 1
    odd = not case.X.any(axis=1).all() or case.separator is None  # a point at 0 hides what was done with it
    return (
        max(len(case.y), 4),
        odd,
        len(case.y),
        case.X.shape[1],
        start,
        float((case.X % 1 != 0).sum()),
        float(np.abs(case.X).sum()),
    )


def shrink(case: Case, fails: Callable[[Case], bool], narrowest: int, bias: bool, tries: int) -> Case:
    """Take the first simpler case that still fails, again and again, for so many tries."""
    tried: set[tuple[bytes, bytes, bool, int]] = set()
    while True:
        for simpler in _simpler(case, narrowest):
            key = simpler.X.tobytes(), simpler.y.tobytes(), simpler.start is None, simpler.budget
            if key in tried or len(set(simpler.y)) < 2:
                continue
            tried.add(key)
            if len(tried) > tries:
                return case
            proved = _with_proof(simpler, bias)
            if size(proved) <= size(case) and fails(proved):
                case = proved
                break
        else:
            return case


def _simpler(case: Case, narrowest: int) -> Iterator[Case]:
    rows, width = case.X.shape
    block = rows // 2
    while block:
        for first in range(0, rows, block):
            yield case.take([row for row in range(rows) if not first <= row < first + block])
        block //= 2
    if case.start is not None:
        yield replace(case, start=None)
    for first in range(width - narrowest + 1 if width > narrowest else 0):
        kept = [*range(first, first + narrowest), width]
        start = None if case.start is None else case.start[kept]
        yield replace(case, X=case.X[:, kept[:-1]], start=start, separator=None, teacher=None)
    for budget in range(1, min(case.budget, 4)):
        yield replace(case, budget=budget)
    for values in np.round(case.X), np.round(case.X * 2), np.trunc(case.X / 2):
        if size(smaller := replace(case, X=values + 0.0)) < size(case):
            yield smaller
    for at in zip(*np.nonzero(case.X), strict=True):
        for value in {0.0, float(np.trunc(case.X[at] / 2))}:
            values = case.X.copy()
            values[at] = value + 0.0
            yield replace(case, X=values)


def _with_proof(case: Case, bias: bool) -> Case:
    """The case with those of its proofs that still hold, or a new separator."""
    Z = case.signed()
    if case.overlap is not None and not (case.overlap @ Z).any():
        return case
    separator: Array | None = case.separator
    if separator is None or (Z @ separator).min() <= 0:
        # Mirrored through the origin, the points need no bias, and a separator of them works without its own.
        X, y = (case.X, case.y) if bias else (np.vstack([case.X, -case.X]), np.append(case.y, -case.y))
        found = pla(X, y, max_updates=30)
        separator = found.weights * np.append(np.ones(case.X.shape[1]), bias) if found.converged else None
    return replace(case, separator=separator, overlap=None, teacher=None)
