"""What a legitimate perceptron could have done on a trial, worked out apart from the reference."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, permutations, product, repeat
from math import factorial

import numpy as np
from numpy.typing import NDArray

from perceptron_properties.cases import Array
from perceptron_properties.trial import TOLERANCE, Trial, on_grid

# The share of a step that a negative point and a positive point get when they score exactly 0.
TIES = {"mistake": (1.0, 1.0), "negative": (0.0, 1.0), "positive": (1.0, 0.0), "half a mistake": (0.5, 0.5)}
MOST_ORDERS = 36
LONGEST = 300  # passes


def tie_rules(trial: Trial) -> list[str]:
    """Those that the learner's rule allows, with the likeliest first."""
    rules = ["half a mistake"] if trial.rule.half else ["mistake", "negative", "positive"]
    return sorted(rules, key=lambda rule: rule not in trial.conventions.ties)


def pushes(trial: Trial, weights: Array, ties: str) -> Array | None:
    """The multiple of its move that each point calls for. None where rounding would decide."""
    scores = trial.frame.Z @ weights
    shares: Array = (scores < 0).astype(float)
    near = np.abs(scores) <= trial.frame.slack(weights)
    if near.any():
        if weights.any() and (scores[near].any() or not (on_grid(weights) and on_grid(trial.frame.moves))):
            return None
        shares[near] = np.take(TIES[ties], trial.case.y[near] > 0)
    return shares * delta_sizes(trial, scores) if trial.rule.algorithm == "delta" else shares


def delta_sizes(trial: Trial, scores: Array) -> Array:
    """(target - score)·x as a multiple of y·x."""
    return np.where(trial.case.y > 0, 1.0, -trial.rule.low_target) - scores


def batch_move(trial: Trial, shares: Array) -> Array:
    divisor = max(int(np.count_nonzero(shares)), 1) if trial.rule.divisor == "mistakes" else 1
    return np.asarray(shares @ trial.frame.moves / divisor)


def visits(trial: Trial, passes: Iterable[Sequence[int]], ties: str, restart: bool = False) -> Array | None:
    """The start, then the weights after each visit until a clean pass. None where rounding decides."""
    assert trial.start is not None
    states = [w := trial.start]
    shares = pushes(trial, w, ties)
    for rows in passes:
        if shares is None or not shares.any():
            break
        for row in [0] if trial.rule.algorithm == "batch" else rows:
            if shares is None:
                return None
            moved = trial.rule.algorithm == "batch" or shares[row]
            if moved:
                batch = trial.rule.algorithm == "batch"
                w = w + (batch_move(trial, shares) if batch else shares[row] * trial.frame.moves[row])
                shares = pushes(trial, w, ties)
            states.append(w)
            if moved and restart:
                break
    else:
        return np.array(states)
    return None if shares is None else np.array(states)


def changes(states: Array) -> Array:
    """The states without repeats in a row."""
    return np.asarray(states[np.append(True, (states[1:] != states[:-1]).any(axis=1))])


def reproduces(trial: Trial, states: Array, whole: bool) -> bool:
    """Whether these are its steps, or lead to its answer. Unless `whole`, it may stop on the way."""
    walk = changes(states)
    if trial.steps is None:
        return trial.answer is not None and bool(trial.same(walk[-1:] if whole else walk, trial.answer).any())
    walk = walk if whole else walk[: len(trial.steps)]
    return len(walk) == len(trial.steps) and bool(trial.same(walk, trial.steps).all())


def follows(trial: Trial, rows: Sequence[int], ties: str, restart: bool = False) -> bool | None:
    """Whether the run is that of one fixed order. None where that cannot be told."""
    most = (
        LONGEST
        if trial.updates is None
        else min(max(trial.updates, 0), 10 * LONGEST) + 1 + 8 * (trial.rule.algorithm == "delta")
    )
    states = None if trial.start is None else visits(trial, repeat(rows, most), ties, restart)
    return None if states is None else reproduces(trial, states, whole=False)


def every_order(rows: int, passes: int) -> Iterator[Sequence[Sequence[int]]] | None:
    """Every way to make so many passes, the given order first. None where they are too many to try."""
    if rows > 4 or passes > 5 or factorial(rows) ** passes > MOST_ORDERS:
        return None
    return product(permutations(range(rows)), repeat=passes)


def legal_rows(trial: Trial) -> NDArray[np.bool_]:
    """For each step that was seen, which points account for it: wrong just then, and added in full."""
    assert trial.steps is not None
    frame, before, after = trial.frame, trial.steps[:-1], trial.steps[1:, None]
    scores, slack = before @ frame.Z.T, frame.slack(before)
    sizes = delta_sizes(trial, scores)[..., None] if trial.rule.algorithm == "delta" else 1.0
    moves, room = sizes * frame.moves, TOLERANCE * (np.abs(after) + np.abs(before[:, None])) + frame.grain
    moved = after - before[:, None]
    fits: NDArray[np.bool_] = (np.abs(moved - moves) <= room).all(axis=2)
    if trial.rule.half:
        fits |= (np.abs(moved - moves / 2) <= room).all(axis=2) & (scores >= -slack)
    overflowed = np.abs(before).max(axis=1, keepdims=True) > 1e50  # as the delta rule may, by right
    return np.asarray(fits & (scores <= slack) | overflowed)


def illegal_steps(trial: Trial) -> Iterator[int]:
    """Which of the steps that were seen are not legal, from the first."""
    assert trial.steps is not None
    if trial.rule.algorithm != "batch":
        return iter(np.flatnonzero(~legal_rows(trial).any(axis=1)).tolist())

    def legal(before: Array, after: Array) -> bool:
        options = (pushes(trial, before, ties) for ties in tie_rules(trial))
        return any(
            shares is None or trial.same(after, before + batch_move(trial, shares)) for shares in options
        )

    return (step for step, pair in enumerate(pairwise(trial.steps)) if not legal(*pair))


def reachable(trial: Trial, counts: Array) -> bool:
    """Whether the distinct points can be added so many times each, every one while it is wrong."""
    assert trial.start is not None
    frame, unit = trial.frame, 0.5 if trial.rule.half else 1.0
    moves, goal = frame.moves[frame.distinct] * unit, tuple(round(count / unit) for count in counts)
    effects = (moves @ frame.Z[frame.distinct].T).tolist()
    slack = frame.slack(np.abs(trial.start) + np.abs(moves).T @ goal)[frame.distinct].tolist()
    pending, seen = (
        [((0,) * len(goal), (frame.Z[frame.distinct] @ trial.start).tolist())],
        set[tuple[int, ...]](),
    )
    while pending and len(seen) < 2000:
        made, scores = pending.pop()
        if made == goal:
            return True
        for row, score in enumerate(scores):
            for times in (1,) if not trial.rule.half else (2, 1) if score >= -slack[row] else (2,):
                step = (*made[:row], made[row] + times, *made[row + 1 :])
                if score <= slack[row] and step[row] <= goal[row] and step not in seen:
                    seen.add(step)
                    pending.append((step, [s + times * e for s, e in zip(scores, effects[row], strict=True)]))
    return bool(pending)  # too many ways to rule out
