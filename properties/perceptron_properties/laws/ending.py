"""Laws about how a run ends, and what it then says."""

import numpy as np

from perceptron_properties import replay, words
from perceptron_properties.cases import Array
from perceptron_properties.laws.outcome import NO_ANSWER, NO_WALK, NOT_SEPARABLE, Broken, Outcome, Unseen
from perceptron_properties.trial import TOLERANCE, Trial, on_grid

_ENDS_RIGHT = "it ends with every point right"
BUDGET_SPENT = Unseen("its budget or its cap ran out first")


def converges(trial: Trial) -> Outcome:
    run, separator = trial.run, trial.case.separator
    if separator is None:
        return NOT_SEPARABLE
    if trial.rule.algorithm == "averaged" and trial.steps is None and run.ended == "returned":
        return NO_WALK  # its mean need not separate
    end = trial.answer if trial.last is None else trial.last
    right = end is not None and trial.separates(end) and not _owns_a_tie(trial, end)
    excused = trial.rule.algorithm == "pocket" and (right or end is None)  # it may have run out of mistakes
    if run.ended == "stuck" and (not run.open_ended if right else trial.steps is None and trial.bound > 2000):
        return None if right else BUDGET_SPENT  # it may only be slow to end
    if run.ended == "raised" and _repeats_a_point(trial):
        return Unseen("it raises where a point is repeated")
    if run.ended in ("raised", "stuck") and not excused:
        return mishap(trial, _ENDS_RIGHT)
    if right:
        return None
    if end is None:
        return NO_ANSWER
    if run.ended == "cut":
        if trial.updates is None or trial.updates <= trial.bound:
            return BUDGET_SPENT
        got = f"it was still wrong after {trial.updates} updates, and {int(trial.bound)} are always enough"
        return Broken(_ENDS_RIGHT, got, "never-ends", right_weights=separator)
    return _stopped_with_mistakes(trial, end)


def _repeats_a_point(trial: Trial) -> bool:
    """Homework may look a point's label up by its value. A learner of fixed size always gets repeats."""
    return not trial.conventions.abilities.rows and len(np.unique(trial.case.X, axis=0)) < len(trial.case.X)


def _owns_a_tie(trial: Trial, end: Array) -> bool:
    """Whether a point on the boundary is wrong both by its own rule for updates and by its own prediction."""
    if (
        not trial.run.predictions
        or not on_grid(end)  # or rounding may have shown it no tie
        or trial.conventions.ties != ("mistake",)
        or trial.rule.algorithm in ("pocket", "averaged")
    ):
        return False
    labels = trial.case.y[:4]
    return bool(((trial.frame.Z[:4] @ end == 0) & (trial.run.predictions[: len(labels)] != labels)).any())


def _stopped_with_mistakes(trial: Trial, end: Array) -> Outcome:
    conventions, pocket = trial.conventions, trial.rule.algorithm == "pocket"

    def broken(because: str, fault: str) -> Broken:
        wrong = words.point(trial.case, int(np.argmin(trial.frame.Z @ end)))
        got = f"it ended at {words.weights(end)}, which gets {wrong} wrong, {because}"
        return Broken(_ENDS_RIGHT, got, fault, right_weights=trial.case.separator)

    if trial.run.converged:
        return broken("and said that it had converged", "stops-early")
    if not conventions.moves and not trial.moved:
        return broken("without a single update", "stops-early")
    if trial.run.draws > 1 or conventions.draws:
        if trial.run.draws >= 4 * len(trial.case.y) and not pocket and trial.reach(trial) in (0, 1):
            return broken("and in many long runs it never drew the last point", "stops-early")
        if trial.run.draws >= 30 * len(trial.case.y):
            return broken(f"after {trial.run.draws} draws with no update", "stops-early")
        more_to_give = conventions.heeds_budget and not trial.had_budget_enough
        return BUDGET_SPENT if more_to_give else Unseen("it stops after a streak of right draws")
    # A pocket's budget is often cut short by one pass over the data, and its steps show that.
    if conventions.heeds_budget and not (pocket and trial.steps is not None):
        return broken("with budget left", "stops-early") if trial.had_budget_enough else BUDGET_SPENT
    if conventions.heeds_budget and not trial.had_budget_enough:
        return BUDGET_SPENT
    if conventions.gives_up:
        return broken("though it has no fixed cap: it goes on for longer on other data", "stops-early")
    reach = trial.reach(trial)
    if reach is None and _passed_over(trial):
        return broken("though it never got that point right", "stops-early")
    if reach is None and trial.steps is None and trial.bound < 50:
        return Unseen("it stopped with mistakes left on easy data", doubt=True)
    if reach is None:
        return BUDGET_SPENT
    if reach <= 1:
        return broken("after one pass at most", "one-pass")
    # Every pass before the last has an update, so it made no more passes than this.
    if (trial.bound if trial.updates is None else trial.updates) + 1 >= reach:
        return BUDGET_SPENT
    if trial.steps is None and "random" in conventions.orders:
        return Unseen("it stopped with mistakes left, perhaps after a streak of right draws", doubt=True)
    return broken(f"though it ran for {reach} passes on other data", "stops-early")


def _passed_over(trial: Trial) -> bool:
    """Whether, in a walk too short for any cap, some point was wrong throughout and never added."""
    if trial.steps is None or len(trial.steps) > 4:
        return False
    always_wrong = (trial.steps[1:] @ trial.frame.Z.T < 0).all(axis=0) & (trial.frame.Z @ trial.steps[0] < 0)
    return bool((always_wrong & ~replay.legal_rows(trial).any(axis=0)).any())


def mishap(trial: Trial, expected: str) -> Broken:
    if trial.run.ended == "raised":
        return Broken(expected, f"it raised {trial.run.error}", "raises")
    return Broken(expected, trial.run.error or "it went round and round without an update", "never-ends")


def inseparable(trial: Trial) -> Outcome:
    run, frame, case, conventions = trial.run, trial.frame, trial.case, trial.conventions
    if case.overlap is None:
        return Unseen("it needs inseparable data")
    end = trial.answer if trial.last is None else trial.last
    if run.converged and (end is None or not trial.separates(end)):
        return Broken("no line parts these points", "it said that it had converged", "claims-convergence")
    abilities = conventions.abilities
    has_budget = "budget" in abilities.takes and not conventions.draws
    # What is called a budget may be none, if it never makes a difference, or may count longer calls.
    binding = abilities.means_budget or (conventions.heeds_budget and conventions.sweeps >= abilities.sweeps)
    overran = run.ended == "cut" and (trial.updates or 0) >= allowance(case.budget, len(case.y))
    if has_budget and binding and overran:
        got = f"it was still going after {trial.updates} updates"
        return Broken(f"a budget of {case.budget} ends the run", got, "ignores-budget")
    if has_budget and run.ended == "stuck" and trial.steps is None:
        return mishap(trial, f"a budget of {case.budget} ends the run")
    if run.ended == "raised" and trial.rule.algorithm == "pocket":
        return mishap(trial, "it answers with its pocket")
    if end is None:
        return NO_ANSWER
    # The cycling theorem gives no usable constant, so this is the bound on growth: η²R² an update.
    if trial.updates is None or trial.walk is None:
        bounded = bool(np.isfinite(end).all())
    else:
        first, last = (trial.walk[[0, -1]] ** 2).sum(axis=1)
        bounded = last <= (first + trial.updates * frame.most**2 * frame.radius2) * (1 + 10 * TOLERANCE)
    return (
        None
        if bounded
        else Broken("|w|² grows by at most η²R² an update", f"it reached {words.weights(end)}")
    )


def allowance(budget: int, rows: int) -> int:
    """More updates than a budget permits, even if it counts passes and is overrun."""
    return (budget + 2) * rows + 1


def predicts(trial: Trial) -> Outcome:
    weights = trial.last if trial.answer is None else trial.answer
    if error := trial.run.prediction_error:
        return Broken("it predicts a label for each point", f"it raised {error}", "raises")
    if trial.run.predictions is None or weights is None:
        return Unseen("it makes no predictions")
    points = trial.case.queries
    # A pocket may predict with either of its two weights.
    live = [trial.last] if trial.rule.algorithm == "pocket" and trial.last is not None else []
    for w in (*live, weights):
        scores = points @ w[:-1] + w[-1]
        slack = TOLERANCE * (np.abs(points) @ np.abs(w[:-1]) + abs(w[-1]))
        agree = np.multiply(trial.run.predictions, scores) >= -slack
        if agree.all():
            return None
    row = int(agree.argmin())
    expected = f"{words.weights(weights)} scores {words.vector(points[row])} at {scores[row]:.6g}"
    return Broken(expected, f"it predicted {trial.run.predictions[row]:+d}", "wrong-predictions")
