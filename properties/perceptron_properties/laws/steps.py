"""Laws about what each update may be."""

from itertools import product, repeat

import numpy as np

from perceptron_properties import replay, words
from perceptron_properties.laws.ending import mishap
from perceptron_properties.laws.outcome import NO_ANSWER, NO_WALK, Broken, Outcome, Unseen
from perceptron_properties.trial import TOLERANCE, Trial, parallel

_RULE = "each update adds the rate times y·x of a point that is wrong just then"
_TOO_MANY_WAYS = Unseen("its steps could not be seen, and its answer could be reached in many ways")
_NO_SWEEP = Unseen("it cannot be asked for exactly one sweep")
_ROUNDING = Unseen("rounding decides a tie")


def legal_steps(trial: Trial) -> Outcome:
    if trial.rule.algorithm == "delta" and trial.run.ended == "raised" and "Overflow" not in trial.run.error:
        return mishap(trial, _RULE)  # no other law of the delta rule asks how a run ends
    if trial.steps is None:
        return _legal_sum(trial)
    for step in replay.illegal_steps(trial):
        before, after = (words.weights(trial.steps[step + i]) for i in (0, 1))
        return Broken(_RULE, f"update {step + 1} went from {before} to {after}", step=step)
    answer, last = trial.answer, trial.steps[-1]
    if answer is None or trial.rule.algorithm in ("pocket", "averaged"):
        return None
    if (answer == last).all() or parallel(answer, last) or trial.same(answer, last):
        return None
    expected = f"the weights that its updates led to, {words.weights(last)}"
    return Broken(expected, f"it answered {words.weights(answer)}", "wrong-answer", right_weights=last)


def _legal_sum(trial: Trial) -> Outcome:
    """With no step to look at, the answer must still be a sum of legal ones."""
    if trial.start is None or trial.answer is None or trial.rule.algorithm == "averaged":
        return NO_WALK
    got = f"from {words.weights(trial.start)} it answered {words.weights(trial.answer)}"
    if trial.rule.algorithm in ("batch", "delta"):
        rows = range(len(trial.case.y))
        fits = [replay.follows(trial, rows, ties) for ties in replay.tie_rules(trial)]
        ended = trial.case.separator is not None and trial.bound < replay.LONGEST
        ended |= trial.conventions.heeds_budget and trial.case.budget < replay.LONGEST
        if any(fits) or None in fits or not ended or trial.rule.algorithm == "delta":
            return None if any(fits) else _TOO_MANY_WAYS
        return Broken("each update adds the rate times the sum of y·x over the wrong points", got)
    counts = trial.counts
    if counts is None:
        return _TOO_MANY_WAYS
    whole = np.round(counts * 2) / 2 if trial.rule.half else np.round(counts)
    moves = trial.frame.moves[trial.frame.distinct]
    room = TOLERANCE * (np.abs(whole) @ np.abs(moves) + np.abs(trial.start)) + trial.frame.grain
    if not (np.abs(trial.start + whole @ moves - trial.answer) <= room).all() or whole.min() < 0:
        return Broken(_RULE, f"{got}, which is no sum of whole updates")
    if not replay.reachable(trial, whole):
        return Broken(_RULE, f"{got}, which takes an update on a point that was right", "updates-on-right")
    return None


def rests(trial: Trial) -> Outcome:
    frame = trial.frame
    if trial.start is None or trial.last is None:
        return NO_WALK
    states = np.array([trial.start, trial.last]) if trial.steps is None else trial.steps
    right = (states @ frame.Z.T - frame.slack(states)).min(axis=1) > 0
    step = int(right.argmax())
    if not right[step] or (trial.steps is None and step > 0):
        return Unseen("it was not seen with weights that make no mistake")
    if step == len(states) - 1 or (trial.steps is None and trial.same(*states)):
        return None
    expected = f"{words.weights(states[step])} makes no mistake, so it stays"
    return Broken(expected, f"it moved to {words.weights(states[step + 1])}", None, step, states[step])


def sweep(trial: Trial) -> Outcome:
    if not trial.conventions.sweeps or trial.case.budget != 1 or trial.run.ended != "returned":
        return _NO_SWEEP
    if trial.start is None or trial.last is None:
        return NO_WALK
    rows = len(trial.case.y)
    orders, first = replay.every_order(rows, 1), None
    for passes in orders or [[range(rows)]]:
        for ties in replay.tie_rules(trial):
            states = replay.visits(trial, passes, ties)
            if states is None:
                return _ROUNDING
            if trial.same(states[-1], trial.last):
                return None
            first = states[-1] if first is None else first
    if orders is None or first is None:
        return Unseen("there are too many orders to try")
    expected = (
        f"one sweep from {words.weights(trial.start)}, in the given order, ends at {words.weights(first)}"
    )
    return Broken(expected, f"{words.weights(trial.last)}, which no order gives", right_weights=first)


def rate_invariant(trial: Trial) -> Outcome:
    twin, conventions = trial.twin, trial.conventions
    if "rate" not in conventions.abilities.takes:
        return Unseen("it takes no rate")
    if trial.rule.bias_step and trial.rule.scales[0] != trial.rule.scales[1]:
        return Unseen("its bias has a step of its own, which does not scale with the rate")
    if twin is None or twin.case.rate == trial.case.rate or trial.start is None or trial.start.any():
        return Unseen("it does not start from zero")
    if not conventions.repeatable:
        return Unseen("it does not repeat a run when it is seeded")
    ours, theirs = (t.last if t.answer is None else t.answer for t in (trial, twin))
    if ours is None or theirs is None or trial.run.ended != twin.run.ended:
        return NO_ANSWER
    if trial.run.ended == "cut" and trial.updates != twin.updates:
        return Unseen("its two runs were cut short at different steps")
    if parallel(ours, theirs):
        return None
    rates = f"rates {trial.case.rate:g} and {twin.case.rate:g}"
    return Broken(f"{rates} give the same boundary", f"{words.weights(ours)}, then {words.weights(theirs)}")


def averages(trial: Trial) -> Outcome:
    if trial.answer is None or trial.start is None:
        return NO_ANSWER
    rows, conventions = len(trial.case.y), trial.conventions
    restart = conventions.orders == ("restart",)
    in_passes = restart or conventions.budget_counts != "updates"
    passes = trial.case.budget if conventions.heeds_budget and in_passes else None
    orders = replay.every_order(rows, passes) if passes and not restart else None
    if passes is None and trial.case.separator is None:
        return Unseen("its number of passes is not known")
    expected = None
    for order in orders or [list(repeat(range(rows), min(passes or 200, 200)))]:
        for ties, brief in product(
            replay.tie_rules(trial), {restart, restart or "random" in conventions.orders}
        ):
            states = replay.visits(trial, order, ties, brief)
            if states is None:
                return _ROUNDING
            if trial.steps is not None and not replay.reproduces(trial, states, whole=True):
                continue
            # Some courses count a weight only for the points that it gets right.
            survived = np.vstack([states[0], states[1:][~np.diff(states, axis=0).any(axis=1)], states[-1]])
            ways = (
                (states, 1 if brief else rows),
                (replay.changes(states), 1),
                (states[::rows], 1),
                (survived, 1),
            )
            if any(_is_mean(trial, counted, each_pass) for counted, each_pass in ways):
                return None
            if expected is None:
                rest = max((passes or 0) * rows - len(states) + 1, 0)
                expected = (states[1:].sum(axis=0) + rest * states[-1]) / max(len(states) - 1 + rest, 1)
    if expected is None or not (orders or restart or conventions.orders == ("cyclic",)):
        return Unseen("the order of its visits could not be seen")
    mean = f"the mean of the weights after each visit, {words.weights(expected)}"
    return Broken(mean, words.weights(trial.answer), "wrong-mean", right_weights=expected)


def _is_mean(trial: Trial, states: np.typing.NDArray[np.float64], each_pass: int) -> bool:
    """Whether the answer points along their sum, with or without the start, and a rest at the end."""
    assert trial.answer is not None
    for total in (states[1:-1].sum(axis=0), states[:-1].sum(axis=0)):
        basis = np.array([total, states[-1]]).T
        # Where the two are nearly parallel, rounding would decide how much of each the answer holds.
        if any(parallel(trial.answer, total + times * states[-1]) for times in (0, 1, 1e3)):
            return True
        if np.isfinite(basis).all() and np.isfinite(trial.answer).all():
            shares = np.linalg.lstsq(basis, trial.answer, rcond=None)[0]
            fair = max(-TOLERANCE, -1e6 * shares[0]) <= shares[1] < 1e6 * shares[0]
            if fair and parallel(trial.answer, basis @ shares):
                rests = _rests_near(shares[1] / shares[0], len(states) - 2, each_pass, trial.case.budget)
                if any(parallel(trial.answer, total + times * states[-1]) for times in rests):
                    return True
    return False


def _rests_near(rest: float, before: int, each_pass: int, budget: int) -> list[int]:
    """A rest is short, or ends with a pass, with the budget or at a round number, give or take a visit."""
    if each_pass == 1 or rest < 2 * each_pass + 2:
        return [round(rest)]
    ends = budget, *(unit * round((before + rest) / unit) for unit in (each_pass, 50))
    return [end - before + more for end in ends for more in (0, 1, -1)]
