"""Laws from the proofs of convergence. Any separator serves in them, so they use the case's own."""

import numpy as np
from numpy.typing import NDArray

from perceptron_properties import words
from perceptron_properties.cases import Array
from perceptron_properties.laws.outcome import NO_WALK, NOT_SEPARABLE, Broken, Outcome, Unseen
from perceptron_properties.trial import TOLERANCE, Trial

_NO_COUNT = Unseen("its updates could not be counted")


def mistake_bound(trial: Trial) -> Outcome:
    case = trial.case
    if trial.updates is None or trial.start is None:
        return _NO_COUNT
    if case.separator is not None:
        bound = trial.bound
    elif case.teacher is not None and trial.conventions.sweeps and case.budget == 1 and not trial.start.any():
        bound = _freund_schapire(trial, case.teacher)
    else:
        return NOT_SEPARABLE
    if trial.updates <= bound:
        return None
    return Broken(f"at most {words.counted(int(bound), 'update')}", f"it made {trial.updates} or more")


def _freund_schapire(trial: Trial, teacher: Array) -> float:
    """((R + D)/γ)², where D is the length of the points' shortfalls from the margin γ."""
    frame = trial.frame
    direction = teacher * frame.to_textbook
    scores = frame.z @ direction / np.linalg.norm(direction)
    margin = float(np.abs(scores).mean())
    shortfall = float(np.linalg.norm(np.maximum(margin - scores, 0)))
    return float((frame.radius2**0.5 + shortfall) / margin * frame.most / frame.least) ** 2


def distance_shrinks(trial: Trial) -> Outcome:
    if trial.case.separator is None or trial.walk is None:
        return NOT_SEPARABLE if trial.case.separator is None else NO_WALK
    generous, walk = trial.frame.generous, trial.walk
    moves = walk[1:] - walk[:-1]
    # |w - w*|² falls by 2·move·w* less the growth of |w|², and for half of w* by half of the first term.
    gain, growth = moves @ generous, (moves * (walk[1:] + walk[:-1])).sum(axis=1)
    owed = 0.0 if trial.steps is None else (moves * moves).sum(axis=1)
    room = _room(walk, generous)
    step = _first((2 * gain - growth >= owed - room) & (gain - growth >= -room))
    if step is None:
        return None
    away = ((walk[step : step + 2] - generous) ** 2).sum(axis=1)
    expected = f"each update nears the generously feasible {words.vector(generous)} by its own squared length"
    return Broken(expected, f"the squared distance went from {away[0]:.6g} to {away[1]:.6g}", step=step)


def progress(trial: Trial) -> Outcome:
    frame, walk = trial.frame, trial.walk
    if trial.case.separator is None or walk is None or trial.updates is None:
        return NOT_SEPARABLE if trial.case.separator is None else _NO_COUNT
    updates = trial.updates if trial.steps is None else 1
    along, lengths = walk @ frame.unit_separator, (walk * walk).sum(axis=1)
    gain, growth = along[1:] - along[:-1], lengths[1:] - lengths[:-1]
    least, most = updates * frame.least * frame.margin, updates * frame.most**2 * frame.radius2
    room = 10 * TOLERANCE * (float(lengths.max()) + most)
    step = _first((gain >= least - 3 * (TOLERANCE * room) ** 0.5) & (growth <= most + room))
    if step is None:
        return None
    expected = f"u·w rises by {least:.6g} or more for u = {words.vector(frame.unit_separator)}"
    got = f"u·w rose by {gain[step]:.6g} and |w|² by {growth[step]:.6g}"
    return Broken(f"{expected}, and |w|² by {most:.6g} at most", got, step=step)


def delta_nears(trial: Trial) -> Outcome:
    frame, walk = trial.frame, trial.walk
    if trial.case.separator is None or walk is None:
        return NOT_SEPARABLE if trial.case.separator is None else NO_WALK
    if frame.most * frame.radius2 > 2:
        return Unseen("it needs points with η|x|² ≤ 2")
    target = frame.unit_separator / frame.margin
    away = ((walk - target) ** 2).sum(axis=1)
    step = _first(away[1:] <= away[:-1] + _room(walk, target))
    if step is None:
        return None
    got = f"the squared distance went from {away[step]:.6g} to {away[step + 1]:.6g}"
    return Broken(f"no update moves away from {words.vector(target)}", got, step=step)


def _room(walk: Array, target: Array) -> float:
    size = float(np.abs(walk).max())
    return 10 * TOLERANCE * size * (size + float(np.abs(target).max()))


def _first(fine: NDArray[np.bool_]) -> int | None:
    return None if fine.all() else int(fine.argmin())
