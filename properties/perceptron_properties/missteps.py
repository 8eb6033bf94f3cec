"""Read one illegal step: what it seems to have been, and on which point."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from perceptron_properties import replay, words
from perceptron_properties.trial import Trial, parallel


def first_slips(trials: Sequence[Trial], each: int) -> Iterator[tuple[Trial, int]]:
    """The first few illegal steps of each trial."""
    for trial in trials:
        if trial.steps is not None:
            yield from ((trial, step) for step in islice(replay.illegal_steps(trial), each))


def read_step(trial: Trial, step: int) -> tuple[str | None, int | None]:
    """The id of a fault, `reversed` or `another-size`; and the row."""
    return next(
        ((name, int(rows.argmax())) for name, rows in readings(trial, step) if rows.any()), (None, None)
    )


def readings(trial: Trial, step: int) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """For each way to go wrong, the rows on which it would give this step. The plainest come first."""
    assert trial.steps is not None
    (before, after), earlier, same = trial.steps[step : step + 2], trial.steps[:step, None], trial.same
    moves, moved, scores = trial.frame.moves, after - before, trial.frame.Z @ before
    wrong, anywhere = scores <= trial.frame.slack(before), np.ones(len(moves), bool)
    if trial.rule.algorithm == "pocket":
        yield "greedy-pocket", anywhere & same(earlier, after).any()
    yield "reversed", same(-moves, moved) & wrong
    yield "updates-on-right", same(moves, moved)
    yield "reversed", same(-moves, moved)
    yield "reversed", same(moves * np.append(-np.ones(len(before) - 1), 1), moved) & wrong  # but for the bias
    yield "reversed-bias", same(moves * np.append(np.ones(len(before) - 1), -1), moved) & wrong
    if before[-1]:
        unbiased = np.append(before[:-1], 0)
        yield "overwritten-bias", same(unbiased + moves, after)
        yield "overwritten-bias", ~wrong & same(unbiased, after)  # on a right point, its step is 0
    if before[:-1].any():
        yield "overwrites", np.isclose(moves[:, :-1], after[:-1]).all(axis=1) & wrong
        yield "overwrites", anywhere & (not after[:-1].any() and not moved[-1])
    kept = moved != 0
    partial = same(moves * kept, moved) & wrong
    yield "frozen-bias", partial & ~moves[:, :-1][:, ~kept[:-1]].any(axis=1)
    yield "ignored-feature", partial & kept[-1]
    yield "integer-weights", (same(np.trunc(before + moves), after) | same(np.trunc(moves), moved)) & wrong
    yield "keeps-last", same(earlier + moves, after).any(axis=0) & wrong
    for low, share in (0, 1), (0, 0.5), (1, 1), (1, 0.5):
        yield (
            "delta-step",
            same((np.where(trial.case.y > 0, 1, low) - scores)[:, None] * moves * share, moved),
        )
    if same(moves, moved).any():  # in few dimensions, a point that was added may pass for what follows
        return
    for part in (slice(None), slice(-1)) if len(before) > 2 else ():  # the bias may be spared
        factor = (after - moves)[:, part] @ before[part] / (before[part] @ before[part])
        decayed = before + moves
        decayed[:, part] = factor[:, None] * before[part] + moves[:, part]
        yield "decay", same(decayed, after) & (factor > 0) & wrong
    yield "decay", np.array([parallel(before + move, after) for move in moves]) & wrong & before.any()
    yield "decay", anywhere & parallel(before, after)
    yield "another-size", np.array([parallel(move, moved) for move in moves]) & wrong


def what_it_did(trial: Trial, step: int | None) -> str | None:
    """As in "added x for the point (1, 0) labelled -1; it should subtract it"."""
    if trial.steps is None or step is None or step not in replay.illegal_steps(trial):
        return None
    name, row = read_step(trial, step)
    if row is None or name not in ("reversed", "reversed-bias", "updates-on-right"):
        return None
    if name == "reversed-bias":
        did, should = ("raised", "lower") if trial.case.y[row] < 0 else ("lowered", "raise")
        return f"{did} the bias for {words.point(trial.case, row)}; it should {should} it"
    if name == "updates-on-right":
        return f"updated on {words.point(trial.case, row)}, which was already right"
    did, should = ("added", "subtract") if trial.case.y[row] < 0 else ("subtracted", "add")
    return f"{did} x for {words.point(trial.case, row)}; it should {should} it"
