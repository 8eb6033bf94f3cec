"""Settle whether the caller adds a bias input. A column of ones can pass for a feature, or for a bias."""

import re
from collections.abc import Callable

from perceptron_spec.homework.finding.attempts import Attempt
from perceptron_spec.homework.finding.sizes import Sizes
from perceptron_spec.homework.watching.names import THRESHOLD
from perceptron_spec.homework.watching.steps import BIAS

SPELT_OUT = re.compile(r"\[[2-9]\]|range\([2-9]\)")  # such code may take no notice of further features
Once = Callable[[int, str], Attempt]  # by the number of features, and where the ones are


def settle(once: Once, features: int, ones: str, place: str, sizes: Sizes, text: str) -> Attempt:
    """The attempt with these, or a better one. `place` is where ones would go, if it may be given them."""
    found = once(features, ones)
    if not ones:
        return _with_ones(once, found, features, place, sizes) if place else found
    if found.found:
        other = once(features, "")
        position = _position(other)
        # A column of ones must not make up for a faulty bias that it keeps apart.
        enough = "likeness" if position == "apart" and other.way.walk else "calm"
        if position not in (None, "absent") and _no_worse(other, found, enough):
            return other  # it has a bias of its own
    if not found.way.walk or found.quality.legal == 1:
        return found
    if SPELT_OUT.search(text) and (other := once(features, f"{ones}, as -1")).perfect:
        return other
    if features != sizes.features[0] and (other := once(features + 1, "")).quality > found.quality:
        return other
    return found


def _with_ones(once: Once, found: Attempt, features: int, place: str, sizes: Sizes) -> Attempt:
    if _position(found) == "absent":
        # With no bias of its own, it can be given that column, and so be tried on more.
        for width in range(features, max(features - 2, 1), -1):
            other = once(width, place)
            if _no_worse(other, found, "likeness") and other.perfect >= found.perfect:
                return other
    # Unless the file shows how it is called, its caller may make up for a threshold that is only an option.
    if _has_a_fixed_threshold(found) and not sizes.shown and (other := once(features, place)).perfect:
        return other
    return found


def _position(attempt: Attempt) -> str | None:
    reading = attempt.way.walk or attempt.way.reader
    return reading.layout.position if reading else None


def _has_a_fixed_threshold(attempt: Attempt) -> bool:
    walk = attempt.way.walk
    fixed = walk and len(walk.variables) > 1 and len({state[BIAS] for state in walk.states}) == 1
    return bool(walk and fixed and THRESHOLD.search(walk.variables[1]))


def _no_worse(attempt: Attempt, than: Attempt, up_to: str) -> bool:
    return attempt.quality.up_to(up_to) >= than.quality.up_to(up_to)
