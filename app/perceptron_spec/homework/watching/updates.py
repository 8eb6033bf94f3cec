"""Tell the assignments that update a variable from those that start it, copy it or sum it."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from perceptron_spec.homework.watching.hooks import Site
from perceptron_spec.homework.watching.layouts import cosines
from perceptron_spec.homework.watching.names import WEIGHTS_NAME
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.watch import Event, Survey


def steers(update: Site, sites: Sequence[Site], updates: set[int]) -> bool:
    """Weights are read between one start and the next. A sum of steps is only added to."""
    starts = [site.loops for site in sites if site.id not in updates and not site.index]
    depth = max((len(loops) for loops in starts if update.loops[: len(loops)] == loops), default=0)
    return depth >= len(update.steers) or update.steers[depth]


def idle(survey: Survey, events: Sequence[Event], updates: set[int], rows: int) -> list[int]:
    """Weights that stay at zero, while the test before their update is made for every point."""
    sites = [survey.hooks.sites[site] for site in updates]
    tested = any(site.adds and site.guard and survey.tested[site.guard] >= rows - 1 for site in sites)
    return (
        [survey.tested_in[site.guard] for site in sites if site.guard in survey.tested_in][:1]
        if tested and not any(events[-1].value or [1])
        else []
    )


def steps_along_points(events: Sequence[Event], data: Data) -> set[int]:
    """The sites that have moved the variable along one of the points."""
    moving = {event.site.id for event in events if any(event.value or ())}  # a reset to zero is no step,
    for site in {event.site for event in events if not (event.site.guard or event.site.adds)}:
        values = [event.value for event in events[:400] if event.site is site]
        moving -= {site.id} if len(values) > 2 and len(set(values)) == 1 else set()  # nor one to any start
    pairs = [
        (later.site.id, np.subtract(later.value, earlier.value))  # type: ignore[arg-type]
        for earlier, later in pairwise(events[:120])
        if not later.before
        and (later.site.selects or not later.site.recurs)
        and later.value != earlier.value
        and later.site.id in moving
        if len(later.value or ()) == len(earlier.value or ())
    ]
    if named := WEIGHTS_NAME.fullmatch(
        events[0].site.variable
    ):  # then a step from the start, or from zero, will do
        guarded = [
            e for e in events[1:40] if e.site.guard and e.site.loops and not (e.before or e.site.recurs)
        ]
        sized = [
            (e.site.id, np.array(e.value))
            for e in guarded
            if len(e.value or ()) == len(events[0].value or ())
        ]
        pairs += [(site, value - base) for site, value in sized for base in (0, np.array(events[0].value))]
    features = data.X.shape[1]
    hits = Counter(
        site
        for site, move in pairs
        if any(
            np.abs(cosines(np.array([part], float), data.X)).max() > 1 - 1e-10
            for part in (move[:features], move[-features:])
        )
    )
    tries = Counter(site for site, _ in pairs)
    return {site for site in hits if named or hits[site] > tries[site] / 8}  # a few may be chance


def update_sites(sites: Sequence[Site], along: set[int]) -> set[int]:
    """Those that build on the old value, unless they stand beside the start or after the training loop."""
    starts = {
        (s.scope, s.loops)
        for s in sites
        if not s.recurs and s.id not in along and not s.index and not s.entry
    }
    # A loop over the weights, in a function that makes one update, is no training loop.
    looped = {s.scope for s in sites if len(s.loops) > bool(s.elementwise) and (s.recurs or s.id in along)}
    adding = any(site.adds for site in sites if site.recurs)
    # `w[0] = old + step`, in a loop over the points
    unrolled = {s.id for s in sites if s.moves and s.loops and s.index and not s.elementwise and s.adds}
    return (
        along
        | unrolled
        | {
            site.id
            for site in sites
            if site.recurs and site.writes and (site.loops or site.scope not in looped)
            if (site.scope, site.loops) not in starts
            or (site.adds and site.loops)
            or (site.loops and not adding)
        }
    )
