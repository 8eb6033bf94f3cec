"""Tell a learner of a kind that we do not specify from a faulty perceptron."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

import numpy as np
from msgspec.structs import replace as changed

from perceptron_properties import bank, replay
from perceptron_properties.bench import Bench
from perceptron_properties.cases import Array, Case, listed, scaled
from perceptron_properties.diagnosis import never_worsens
from perceptron_properties.laws import Broken, ending
from perceptron_properties.missteps import first_slips
from perceptron_properties.trial import Trial, parallel

# What is added to each point's w·x, given the weights at each step, and the bias as a column.
Bias = Callable[[Case, Array, Array], Array]
MISPLACED_BIAS: list[Bias] = [
    lambda case, w, b: 0 * b,  # w·x
    lambda case, w, b: -b,  # w·x - b
    lambda case, w, b: b * case.y,  # y * w·x + b
    lambda case, w, b: b * case.X.sum(axis=1),  # (w + b)·x
    lambda case, w, b: b * w.sum(axis=1, keepdims=True),  # w·(x + b)
    lambda case, w, b: b[:1],  # the bias as it started
]


def other_kind(bench: Bench, trials: Sequence[Trial]) -> str | None:
    """What it is, in words, given that it breaks the laws."""
    if bench.conventions.rule.algorithm == "delta":
        return None
    seen = replace(bench.conventions, watched=True)
    walks = [
        Trial(t.case, t.run, seen) for t in islice((t for t in trials if len(t.run.steps or ()) > 1), 40)
    ]
    slips = list(islice(first_slips(walks, 3), 30))
    if slips and all(_swaps_the_classes(trial) for trial in walks if any(first_slips([trial], 1))):
        return "it may take the lower label for the positive class, which negates its weights"
    if slips and all(_added_a_point(*slip) for slip in slips) and _errs_only_near_the_boundary(bench, walks):
        return "it also updates on right points, but only near the boundary, as a margin perceptron does"
    if slips and bench.conventions.rule.algorithm == "averaged" and all(map(_adds_batches, walks)):
        return "it averages the walk of a batch perceptron"
    if slips and bench.conventions.rule.algorithm == "pocket" and all(map(_sums_its_mistakes, walks)):
        return "it keeps a pocket on the walk of a batch perceptron"
    if slips and all(_slows_down(trial) for trial in walks) and not _added_a_point(*slips[0]):
        return "its rate is not always the same"
    may_be_greedy = bench.conventions.rule.algorithm == "pocket" and (
        bench.conventions.draws or never_worsens(walks)
    )
    if walks and not (slips or may_be_greedy) and _holds_rows_out(bench):
        return "it trains on only some of the rows that it is given"
    if _rescales(bench):
        return "it rescales the points or the weights, so its steps cannot be read"
    return None


def _swaps_the_classes(trial: Trial) -> bool:
    """Whether its walk is legal once it is negated, and so are any predictions that it makes."""
    assert trial.steps is not None
    negated = Trial(
        trial.case, changed(trial.run, steps=(-trial.steps).tolist(), weights=None), trial.conventions
    )
    return not any(first_slips([negated], 1)) and not isinstance(ending.predicts(negated), Broken)


def _added_a_point(trial: Trial, step: int) -> bool:
    assert trial.steps is not None
    return bool(trial.same(trial.frame.moves, trial.steps[step + 1] - trial.steps[step]).any())


def _errs_only_near_the_boundary(bench: Bench, walks: Sequence[Trial]) -> bool:
    """Large points swamp a margin, and any bias or threshold that we may have misread. A fault outlasts them.

    They also swamp a bias that is misplaced in the score, so the usual slips of that kind come first.
    """
    if bench.abilities.bias and any(all(_were_wrong(t, slip) for t in walks) for slip in MISPLACED_BIAS):
        return False
    cases = bank.probes(bench.seed, bench.widths, bench.abilities.bias, bench.abilities.rows)
    large = bench.trials([replace(scaled(case, 256), budget=100) for case in cases])
    return all(_were_wrong(t, MISPLACED_BIAS[0], leeway=1e-3) for t in large if t.steps is not None)


def _were_wrong(trial: Trial, bias: Bias, leeway: float = 0.0) -> bool:
    """Whether it only added points that are wrong, or nearly so, if their scores have this bias."""
    assert trial.steps is not None
    frame, before = trial.frame, trial.steps[:-1]
    scores = before[:, :-1] @ frame.Z[:, :-1].T + trial.case.y * bias(
        trial.case, before[:, :-1], before[:, -1:]
    )
    used = trial.same(np.diff(trial.steps, axis=0)[:, None], frame.moves)
    near = frame.slack(before) + leeway * np.abs(frame.moves).max() * np.abs(frame.Z).max()
    return bool((used & (scores <= near)).any(axis=1).all())


def _adds_batches(trial: Trial) -> bool:
    batch = replace(trial.conventions, rule=replace(trial.rule, algorithm="batch"), piecemeal=True)
    return not any(first_slips([Trial(trial.case, trial.run, batch)], 1))


def _sums_its_mistakes(trial: Trial) -> bool:
    assert trial.steps is not None
    return all(
        any(parallel(after - before, wrong @ trial.frame.moves) for wrong in trial.wrong_sets(before))
        for before, after in pairwise(trial.steps[:6])
    )


def _slows_down(trial: Trial) -> bool:
    assert trial.steps is not None
    sizes, frame = [], trial.frame
    first = max(next(replay.illegal_steps(trial), 0) - 2, 0)
    steps = trial.steps[first : first + 9]
    for before, moved in zip(steps, np.diff(steps, axis=0), strict=False):
        wrong = frame.moves[frame.Z @ before <= frame.slack(before)]
        wrong = np.vstack([wrong, wrong.sum(axis=0)])  # or all at once, as a batch
        sizes.append([np.abs(moved).max() / np.abs(move).max() for move in wrong if parallel(move, moved)])
    pairs = pairwise(sizes)
    return all(sizes) and all(min(later) <= max(earlier) * 1.001 for earlier, later in pairs)


def _holds_rows_out(bench: Bench) -> bool:
    """Whether a lone point is learned in most inner places and never met in others, or met only by chance."""
    rows = bench.abilities.rows or 40
    if rows < 4:
        return False
    three = listed([[4, 0], [-4, 0], [-1, 1]], [1, -1, 1], [1, 2], bench.widths[0])
    various = [rows - 3, rows - 4, rows // 2, *range(2, 11)] if rows >= 20 else []
    the_same = [] if "cyclic" in bench.conventions.orders else [rows // 2] * 16
    for places, most in (various, 6), (the_same, 1):
        orders = [[2 if row == place else row % 2 for row in range(rows)] for place in places]
        trials = bench.trials([replace(three.take(order), seed=seed) for seed, order in enumerate(orders)])
        ends = [
            (t.separates(t.steps[-1]), t.steps[-1, 1] != t.steps[0, 1]) for t in trials if t.steps is not None
        ]
        if sum(right for right, _ in ends) > most and (False, False) in ends:
            return True
    return False


def _rescales(bench: Bench) -> bool:
    """Whether it moves the same way on points four times as large, or by a quarter to make up for them.

    It must move otherwise on points that lie in another direction, or it takes no notice of them.
    """
    moves = []
    for sign in (1, -1):
        cases = [
            replace(bank.first_step(bench.widths[0], sign, size=size), seed=bench.seed)
            for size in (256, 1024)
        ]
        cases.append(replace(cases[0], X=cases[0].X * np.resize([1, -1], bench.widths[0])))
        ends = [
            (t.start, t.answer if t.last is None else t.last)
            for t in bench.trials(cases)
            if t.run.ended != "raised"
        ]
        moves.append(
            [end[:-1] - (0 if start is None else start[:-1]) for start, end in ends if end is not None]
        )
    moved = [three for three in moves if len(three) == 3 and three[0].all()]
    alike = partial(np.allclose, rtol=0.01, atol=0)
    return any(not alike(a, c) and not alike(c, c[0]) for a, _, c in moved) and all(
        alike(a, b) or alike(a, 4 * b) for a, b, _ in moved
    )
