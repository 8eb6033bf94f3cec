"""Name the fault behind broken trials."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from perceptron_properties import replay
from perceptron_properties.cases import Array, held_out
from perceptron_properties.faults import FAULTS, OTHER_WORDS, Fault
from perceptron_properties.laws import Broken, pocket
from perceptron_properties.missteps import first_slips, readings
from perceptron_properties.trial import Trial

Breaks = Sequence[tuple[Trial, Broken]]


def name_fault(law: str, breaks: Breaks, trials: Sequence[Trial]) -> str | None:
    """An id in the catalogue, or one that the law gave."""
    trial, broken = breaks[0]
    idle = broken.fault == "never-ends" and trial.steps is not None and not trial.separates(trial.steps[-1])
    if broken.fault not in (None, "stops-early", "one-pass", "updates-on-right") and not idle:
        return broken.fault
    if not any(each.moved for each in trials) and (trial.steps is None or any(_off_zero(t) for t in trials)):
        return "never-moves" if any(_off_zero(t) for t in trials) else "strict-tie"
    if law == "pocket-walks" and broken.step is None and never_worsens(trials):
        return "greedy-pocket"
    if law in ("pocket-best", "pocket-monotone"):
        return _pocket_fault([trial for trial, _ in breaks], trials)
    if trial.steps is None:
        return _same_answers(trials) or broken.fault
    if broken.step is not None:
        return _step_fault(breaks, trials)
    return _ending_fault([trial for trial, _ in breaks], trials) or broken.fault


def _off_zero(trial: Trial) -> bool:
    return trial.start is not None and bool((trial.frame.Z @ trial.start < 0).any())


def never_worsens(trials: Sequence[Trial]) -> bool:
    walks = [trial.errors(trial.steps[1:])[0] for trial in trials if trial.steps is not None and trial.moved]
    return bool(walks) and all((np.diff(errors, axis=0) <= 0).all(axis=0).any() for errors in walks)


def _step_fault(breaks: Breaks, trials: Sequence[Trial]) -> str | None:
    """The reading that fits the most illegal steps."""
    small = [trial for trial, _ in breaks if len(trial.case.y) < 10] or [trial for trial, _ in breaks]
    slips = list(first_slips(small[-10:], 2))
    votes: Counter[str] = Counter()
    reversed_on: Counter[float] = Counter()
    for trial, step in slips:
        fits = {name: rows for name, rows in reversed(list(readings(trial, step))) if rows.any()}
        votes.update(reversed(fits))
        reversed_on.update(set(trial.case.y[fits["reversed"]]) if "reversed" in fits else ())
    del votes["another-size"]
    if votes["reversed"] >= len(slips) / 4 > 0 and votes["reversed"] > max(
        votes["overwrites"], votes["greedy-pocket"]
    ):
        if reversed_on[1] <= reversed_on[-1] / 8:
            return "label-left-out"
        begins_right = any(
            t.steps is not None and t.moved and 0 not in replay.illegal_steps(t) for t in trials[:12]
        )
        return "shuffled-labels" if begins_right else "wrong-sign"
    name, count = max(votes.items(), key=lambda vote: vote[1], default=(None, 0))
    return name if name in (*FAULTS, *OTHER_WORDS) and count >= len(slips) / 3 else None


def _ending_fault(stopped: Sequence[Trial], trials: Sequence[Trial]) -> str | None:
    """Why legal steps ended with mistakes left."""
    ends = [(t, t.frame.Z @ t.steps[-1], replay.legal_rows(t)) for t in stopped if t.steps is not None]
    if all((scores >= 0).all() for _, scores, _ in ends):
        return "strict-tie"
    walks = [t for t in trials if t.steps is not None and t.rule.algorithm != "batch"]
    classes = {
        label
        for t in walks
        for rows in replay.legal_rows(t)
        if rows.any()
        for label in [t.case.y[rows.argmax()]]
    }
    if len(classes) == 1:
        return "zero-one-labels" if classes == {1} else "one-class"
    for name, row in ("skips-first", 0), ("skips-last", -1):
        used = any((rows[:, row] & (rows.sum(axis=1) == 1)).any() for rows in map(replay.legal_rows, walks))
        if not used and any(scores[row] <= 0 for _, scores, _ in ends):
            return name
    one_pass = stopped[0].reach(stopped[0]) in (0, 1)
    if stopped[0].conventions.gives_up or (one_pass and any((t.updates or 0) > len(t.case.y) for t in walks)):
        return "stops-early"  # it has gone round again on other data
    if not one_pass and all(len(rows) and rows[-1][scores < 0].all() for _, scores, rows in ends):
        return "stops-one-short"
    return "one-pass" if one_pass and stopped[0].rule.algorithm != "pocket" else None


def _same_answers(trials: Sequence[Trial]) -> str | None:
    """With no step to read: the fault in the catalogue that gives nearly all the same answers."""
    sample = [t for t in trials if t.answer is not None and t.start is not None and t.case.budget <= 128]
    sample = [trial for trial in sample if len(trial.case.y) < 10][:40]

    def misses(function: object) -> int:
        missed = 0
        for trial in sample:
            case, epochs = trial.case, trial.case.budget if trial.conventions.heeds_budget else 50
            with np.errstate(all="ignore"):
                theirs = function(case.X, case.y, trial.start, trial.frame.most, epochs)  # type: ignore[operator]
            missed += not trial.same(theirs, trial.answer)  # type: ignore[arg-type]
            if missed > len(sample) / 4:
                return len(sample)
        return missed

    tally = {fault.id: misses(fault.function()) for fault in FAULTS.values() if fault.algorithm == "pla"}
    best = min(tally, key=tally.__getitem__)
    return best if tally[best] < min(len(sample), misses(Fault("none", "", {}).function())) else None


def _pocket_fault(broken: Sequence[Trial], trials: Sequence[Trial]) -> str | None:
    walks = [t for t in trials if t.steps is not None and len(t.steps) > 3 and pocket.kept(t) is not None]
    if not walks:
        return None
    held = [(t, np.array(t.run.pockets)) for t in walks if t.run.pockets and len(t.run.pockets) > 1]
    long = [(t, pockets[1:]) for t, pockets in held if len(pockets) > 2]
    if _mostly(_is_last(t, pockets[-1]) for t, pockets in held if t in broken):
        return "aliased-pocket"
    rises = (np.diff(t.errors(pockets)[0][:, 0]) >= 0 for t, pockets in long)
    answers = (_is_last(t, t.answer) for t in broken if t.answer is not None)
    if _mostly(answers) and not _mostly(each.all() for each in rises):
        return "returns-last"
    if _mostly((np.diff(_test_errors(t, pockets)) <= 0).all() for t, pockets in long):
        return "peeks-at-test"
    if _mostly((np.diff(t.errors(pockets)[1], axis=0) >= 0).all(axis=0).any() for t, pockets in long):
        return "inverted-pocket"
    if _mostly(_takes_all_below_a_score(t, pockets) for t, pockets in long if t in broken):
        return "fixed-best-score"
    if _mostly(_one_off_the_best(trial) for trial in broken if trial.steps is not None):
        return "stale-pocket"
    return None


def _mostly(facts: Iterable[object]) -> bool:
    true = list(map(bool, facts))
    return sum(true) >= 0.9 * len(true) > 0


def _is_last(trial: Trial, weights: Array) -> bool:
    """But for the bias, which may be a copy, and for an update that was cut short."""
    if trial.steps is None:
        return False
    moved = (weights - trial.steps[-1])[:-1]
    unseen = trial.frame.moves[:, :-1] * (trial.run.ended == "cut")
    return bool((np.isclose(moved, 0) | np.isclose(moved, unseen)).all(axis=1).any())


def _takes_all_below_a_score(trial: Trial, pockets: Array) -> bool:
    assert trial.steps is not None
    last = len(trial.steps) - 1
    seen = trial.steps[[look for look in trial.run.looks or range(1, last) if look < last]]
    passed_over = seen[~trial.same(seen[:, None], pockets).any(axis=1)]
    return bool((trial.errors(passed_over)[1] >= trial.errors(pockets)[0].max(axis=0)).all(axis=0).any())


def _test_errors(trial: Trial, pockets: Array) -> Array:
    scores = held_out(trial.case.X) @ pockets[:, :-1].T + pockets[:, -1]
    return (np.where(scores > 0, 1, -1) != trial.case.y[:, None]).sum(axis=0)  # type: ignore[no-any-return]


def _one_off_the_best(trial: Trial) -> bool:
    answer, steps = pocket.kept(trial), trial.steps
    if answer is None or steps is None:
        return False
    errors = trial.errors(steps)[1]
    best = (errors == errors[: max(len(errors) - 1, 1)].min(axis=0)).any(axis=1) | (
        errors == errors.min(axis=0)
    ).any(axis=1)
    kept = trial.same(steps, answer)
    return bool((kept[:-1] & best[1:]).any() or (kept[1:] & best[:-1]).any())
