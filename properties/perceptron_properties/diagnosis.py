"""Name the fault behind broken trials, or tell that the learner is of a kind that we do not specify."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_properties import replay, words
from perceptron_properties.cases import Array, held_out
from perceptron_properties.faults import FAULTS, Fault
from perceptron_properties.laws import Broken, pocket
from perceptron_properties.trial import Trial, parallel

Breaks = Sequence[tuple[Trial, Broken]]


def name_fault(law: str, breaks: Breaks, trials: Sequence[Trial]) -> str | None:
    """An id in the catalogue, or one that the law gave."""
    trial, broken = breaks[0]
    idle = broken.fault == "never-ends" and trial.steps is not None and not trial.separates(trial.steps[-1])
    if broken.fault not in (None, "stops-early", "one-pass", "updates-on-right") and not idle:
        return broken.fault
    if not any(each.moved for each in trials) and (trial.steps is None or any(_off_zero(t) for t in trials)):
        return "never-moves" if any(_off_zero(t) for t in trials) else "strict-tie"
    if law == "pocket-walks" and broken.step is None and _never_worsens(trials):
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


def _never_worsens(trials: Sequence[Trial]) -> bool:
    walks = [trial.errors(trial.steps[1:])[0] for trial in trials if trial.steps is not None and trial.moved]
    return bool(walks) and all((np.diff(errors, axis=0) <= 0).all(axis=0).any() for errors in walks)


def read_step(trial: Trial, step: int) -> tuple[str | None, int | None]:
    """What an illegal step seems to be, and the row that it used."""
    assert trial.steps is not None
    (before, after), frame = trial.steps[step : step + 2], trial.frame
    moves, moved, scores = frame.moves, after - before, frame.Z @ before
    wrong, anywhere = scores <= frame.slack(before), np.ones(len(moves), bool)
    earlier = trial.steps[:step, None]
    kept = moved != 0
    partial = trial.same(moves * kept, moved) & kept.any()
    with np.errstate(all="ignore"):
        shrunk = (after - moves) @ before / (before @ before)
        shrunk_after = (before + moves) @ after / ((before + moves) ** 2).sum(axis=1)
    deltas = [(np.where(trial.case.y > 0, 1, low) - scores)[:, None] * moves for low in (0, 1)]
    readings = (
        ("reversed", trial.same(-moves, moved), wrong & (trial.rule.algorithm != "pocket" or step == 0)),
        ("updates-on-right", trial.same(moves, moved), anywhere),
        (
            "greedy-pocket",
            anywhere & trial.same(earlier, after).any() & (trial.rule.algorithm == "pocket"),
            anywhere,
        ),
        ("reversed", trial.same(-moves, moved), anywhere),
        ("overwrites", (np.isclose(moves[:, :-1], after[:-1]) & before[:-1].any()).all(axis=1), wrong),
        ("overwrites", anywhere & before[:-1].any() & ~after[:-1].any() & ~kept[-1], anywhere),
        ("frozen-bias", partial & ~moves[:, :-1][:, ~kept[:-1]].any(axis=1), wrong),
        ("ignored-feature", partial & kept[-1], wrong),
        (
            "integer-weights",
            trial.same(np.trunc(before + moves), after) | trial.same(np.trunc(moves), moved),
            wrong,
        ),
        ("keeps-last", trial.same(earlier + moves, after).any(axis=0), wrong),
        (
            "delta-step",
            np.any([trial.same(size * d, moved) for d in deltas for size in (1, 0.5)], axis=0),
            anywhere,
        ),
        ("decay", trial.same(shrunk[:, None] * before + moves, after) & (shrunk > 0), wrong),
        (
            "decay",
            trial.same(shrunk_after[:, None] * (before + moves), after) | parallel(before, after),
            wrong,
        ),
        ("another-size", np.array([parallel(move, moved) for move in moves]), wrong),
    )
    for name, fits, among in readings:
        if (fits & among).any():
            return name, int((fits & among).argmax())
    return None, None


def _step_fault(breaks: Breaks, trials: Sequence[Trial]) -> str | None:
    read = []
    for trial in [trial for trial, _ in breaks if trial.steps is not None][-24:]:
        for step in np.flatnonzero(~replay.legal_steps(trial))[:3]:
            name, row = read_step(trial, int(step))
            read.append((name, None if row is None else trial.case.y[row]))
    votes = Counter(name for name, _ in read)
    name, count = votes.most_common(1)[0] if read else (None, 0)
    if name == "overwrites" and votes["keeps-last"] >= 2:
        name = "keeps-last"  # from zero, the two look the same in the first sweep
    if votes["reversed"] >= len(read) / 3 > 0:
        labels = Counter(label for name, label in read if name == "reversed")
        if labels[1] <= labels[-1] / 8:
            return "label-left-out"
        begins_right = any(t.steps is not None and replay.legal_steps(t)[:1].any() for t in trials[:12])
        return "shuffled-labels" if begins_right else "wrong-sign"
    return name if name in FAULTS and count >= len(read) / 3 else None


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
        if len(ends) > 1 and all(
            scores[row] <= 0 and np.delete(scores, row).min() >= 0 for _, scores, _ in ends
        ):
            return name
    one_pass = stopped[0].reach(stopped[0]) in (0, 1)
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

    def mostly(facts: list[bool]) -> bool:
        return sum(facts) >= 0.9 * len(facts) > 0

    def is_last(trial: Trial, weights: Array) -> bool:
        return trial.steps is not None and bool(trial.same(trial.steps[-1], weights))

    held = [(t, np.array(t.run.pockets)) for t in walks if t.run.pockets and len(t.run.pockets) > 1]
    if mostly([is_last(t, pockets[-1]) for t, pockets in held if t in broken]):
        return "aliased-pocket"
    if mostly([is_last(t, t.answer) for t in broken if t.answer is not None]) and not mostly(
        [
            bool((np.diff(t.errors(pockets[1:])[0][:, 0]) >= 0).all())
            for t, pockets in held
            if len(pockets) > 2
        ]
    ):
        return "returns-last"
    long = [(t, pockets[1:]) for t, pockets in held if len(pockets) > 2]
    if mostly([bool((np.diff(_test_errors(t, pockets)) <= 0).all()) for t, pockets in long]):
        return "peeks-at-test"
    if mostly([bool((np.diff(t.errors(pockets)[1], axis=0) >= 0).all(axis=0).any()) for t, pockets in long]):
        return "inverted-pocket"
    if mostly([_one_off_the_best(trial) for trial in broken if trial.steps is not None]):
        return "stale-pocket"
    return "fixed-best-score" if any(t in broken for t, _ in long) else None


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


def what_it_did(trial: Trial, broken: Broken) -> str | None:
    """One illegal step, as in "added x for the point (1, 0) labelled -1; it should subtract it"."""
    if trial.steps is None or broken.step is None or replay.legal_steps(trial)[broken.step]:
        return None
    name, row = read_step(trial, broken.step)
    if row is None or name not in ("reversed", "updates-on-right"):
        return None
    if name == "updates-on-right":
        return f"updated on {words.point(trial.case, row)}, which was already right"
    did, should = ("added", "subtract") if trial.case.y[row] < 0 else ("subtracted", "add")
    return f"{did} x for {words.point(trial.case, row)}; it should {should} it"
