"""The five algorithms. `pla_steps` yields each update, `pla` gives only the result, and so on.

`X` is n×d with no bias column, `y` is ±1, and the weights are d+1 numbers with the bias last.
`prepare` copies the arguments and adds the bias input. A `Scan` finds the next mistake in the given order,
and stops when none is left or the budget is spent.
"""

from collections.abc import Callable, Generator

import numpy as np
from numpy.typing import ArrayLike

from perceptron_reference.records import AveragedStep, BatchStep, PocketStep, Result, Step, run_to_end
from perceptron_reference.rule import LARGEST, Ties, is_mistake, prepare, score, update
from perceptron_reference.scan import Order, Scan, Seed, budget


def pla_steps(
    X: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    order: Order = "cyclic",
    ties: Ties = "mistake",
    max_updates: int | None = None,
    max_passes: int | None = None,
    seed: Seed = 0,
) -> Generator[Step, None, Result]:
    """The perceptron learning algorithm: while some point is wrong, add its y·x to the weights.

    Rosenblatt (1958). On separable data it ends, from zero within R²/γ² updates: Novikoff (1962).
    """
    X, y, w = prepare(X, y, start, rate)
    scan = Scan(X, y, order, ties, max_updates, max_passes, seed)
    while (i := scan.next_mistake(w)) is not None:
        w = update(w, X[i], y[i], rate)
        yield Step(w.copy(), i, scan.pass_number)
    return scan.result(w, last=w)


def pocket_steps(
    X: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    order: Order = "random",
    ties: Ties = "mistake",
    max_updates: int | None = None,
    max_passes: int | None = None,
    seed: Seed = 0,
) -> Generator[PocketStep, None, Result]:
    """The pocket algorithm: run PLA, and keep the weights with the fewest training errors so far.

    Gallant (1990), in the form of Abu-Mostafa, Magdon-Ismail and Lin, Learning from Data, section 3.1.
    """
    X, y, w = prepare(X, y, start, rate)
    scan = Scan(X, y, order, ties, max_updates, max_passes, seed)
    best, fewest = w, scan.errors(w)
    while (i := scan.next_mistake(w)) is not None:
        w = update(w, X[i], y[i], rate)
        errors = scan.errors(w)
        if errors < fewest:
            best, fewest = w, errors
        yield PocketStep(w.copy(), i, scan.pass_number, errors, best.copy(), fewest)
    return scan.result(best, last=w)


def delta_steps(
    X: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    order: Order = "cyclic",
    ties: Ties = "mistake",
    max_updates: int | None = None,
    max_passes: int | None = None,
    seed: Seed = 0,
) -> Generator[Step, None, Result]:
    """The delta rule, on mistakes only: add (target - score)·x, where the target is 0 or 1.

    The step of Widrow and Hoff (1960). It can stall or diverge on separable data. A run that diverges ends
    before its weights overflow.
    """
    X, y, w = prepare(X, y, start, rate)
    scan = Scan(X, y, order, ties, max_updates, max_passes, seed)
    target = (y + 1) / 2
    while (i := scan.next_mistake(w)) is not None:
        with np.errstate(over="ignore", invalid="ignore"):
            moved = update(w, X[i], target[i] - score(X[i], w), rate)
        if not np.abs(moved).max() <= LARGEST:
            return Result(w, last=w.copy(), updates=scan.updates - 1, converged=False)
        w = moved
        yield Step(w.copy(), i, scan.pass_number)
    return scan.result(w, last=w)


def averaged_steps(
    X: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    order: Order = "cyclic",
    ties: Ties = "mistake",
    max_updates: int | None = None,
    max_passes: int | None = None,
    seed: Seed = 0,
) -> Generator[AveragedStep, None, Result]:
    """The averaged perceptron: run PLA, and answer with the mean of the weights after every visit to a point.

    Freund and Schapire (1999). The pass that finds no mistake counts too. The mean need not separate.
    """
    X, y, w = prepare(X, y, start, rate)
    scan = Scan(X, y, order, ties, max_updates, max_passes, seed)
    total, counted = np.zeros_like(w), 0
    while (i := scan.next_mistake(w)) is not None:
        total += (scan.visits - counted - 1) * w  # the right points since the last mistake
        w = update(w, X[i], y[i], rate)
        total, counted = total + w, scan.visits
        yield AveragedStep(w.copy(), i, scan.pass_number, total / counted)
    total += (scan.visits - counted) * w
    return scan.result(total / scan.visits if scan.visits else w, last=w)


def batch_steps(
    X: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    ties: Ties = "mistake",
    max_updates: int | None = None,
    max_passes: int | None = None,
) -> Generator[BatchStep, None, Result]:
    """The batch perceptron: add the sum of y·x over all the wrong points. A pass is one update.

    Duda, Hart and Stork, Pattern Classification, section 5.5. From zero it ends within n·R²/γ² updates.
    """
    X, y, w = prepare(X, y, start, rate)
    limit, updates = min(budget(max_updates, max_passes)), 0
    while (wrong := is_mistake(score(X, w), y, ties)).any() and updates < limit:
        w = update(w, y[wrong] @ X[wrong], 1.0, rate)
        updates += 1
        yield BatchStep(w.copy(), np.flatnonzero(wrong), updates)
    return Result(w, last=w.copy(), updates=updates, converged=not wrong.any())


pla = run_to_end(pla_steps)
pocket = run_to_end(pocket_steps)
delta = run_to_end(delta_steps)
averaged = run_to_end(averaged_steps)
batch = run_to_end(batch_steps)

# By name, for those who choose at run time.
STEPS: dict[str, Callable[..., Generator[Step | BatchStep, None, Result]]] = {
    "pla": pla_steps,
    "pocket": pocket_steps,
    "delta": delta_steps,
    "averaged": averaged_steps,
    "batch": batch_steps,
}
