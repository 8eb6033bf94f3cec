"""A run, pass by pass, as the courses print and draw it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_reference.algorithms import STEPS
from perceptron_reference.records import BatchStep, PocketStep, Result, Step
from perceptron_reference.rule import Floats, Ties, is_mistake, prepare, score


@dataclass(frozen=True, eq=False)
class Pass:
    """The state after a pass: the updates so far, the live weights, and the pocket if there is one."""

    updates: int
    weights: Floats
    errors: int
    pocket: Floats | None = None
    pocket_errors: int | None = None


@dataclass(frozen=True, eq=False)
class History:
    """`passes` holds the start, then each pass that made an update."""

    X: Floats
    y: Floats
    ties: Ties
    passes: list[Pass]
    result: Result


def record(
    algorithm: str,
    X: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    ties: Ties = "mistake",
    **options: Any,
) -> History:
    """Run the algorithm of that name, with its own options, and keep the state after each pass."""
    points, labels, w = prepare(X, y, start)

    def errors(weights: Floats) -> int:
        return int(np.count_nonzero(is_mistake(score(points, weights), labels, ties)))

    def after(step: Step | BatchStep) -> Pass:
        if isinstance(step, PocketStep):
            return Pass(updates, step.weights, step.errors, step.pocket, step.pocket_errors)
        return Pass(updates, step.weights, errors(step.weights))

    passes = [Pass(0, w, errors(w), w, errors(w)) if algorithm == "pocket" else Pass(0, w, errors(w))]
    steps = STEPS[algorithm](X, y, start=w, ties=ties, **options)
    updates, latest = 0, None
    try:
        while True:
            step = next(steps)
            if latest and step.pass_number > latest.pass_number:
                passes.append(after(latest))
            updates, latest = updates + 1, step
    except StopIteration as end:
        if latest:
            passes.append(after(latest))
        return History(points[:, :-1], labels, ties, passes, end.value)
