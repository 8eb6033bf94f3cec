"""What the algorithms yield and return. Weights are one vector with the bias last."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_reference.rule import Floats


@dataclass(frozen=True, eq=False)
class Step:
    """One update: the live weights after it, the point's row, and the pass (from 1) that it was in."""

    weights: Floats
    index: int
    pass_number: int


@dataclass(frozen=True, eq=False)
class PocketStep(Step):
    """An update, with the training errors of the live weights, and the pocket and its errors."""

    errors: int
    pocket: Floats
    pocket_errors: int


@dataclass(frozen=True, eq=False)
class AveragedStep(Step):
    """An update, with the mean of the walk so far."""

    mean: Floats


@dataclass(frozen=True, eq=False)
class BatchStep:
    """One batch update: the weights after it, and the rows of all the points that it summed."""

    weights: Floats
    indices: NDArray[np.intp]
    pass_number: int


@dataclass(frozen=True, eq=False)
class Result:
    """How a run ended.

    `weights` is the answer and `last` the live weights; they differ only for the pocket and the average.
    `converged` says that the live weights make no training mistake.
    """

    weights: Floats
    last: Floats
    updates: int
    converged: bool


def run_to_end[**Arguments](
    steps: Callable[Arguments, Generator[Any, None, Result]],
) -> Callable[Arguments, Result]:
    """Turn an algorithm that yields its steps into one that only gives its result."""

    @wraps(steps)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        walk = steps(*arguments, **options)
        try:
            while True:
                next(walk)
        except StopIteration as end:
            result: Result = end.value
            return result

    run.__name__ = run.__qualname__ = steps.__name__.removesuffix("_steps")
    return run
