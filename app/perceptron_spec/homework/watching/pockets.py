"""Find the pocket beside a walk: a variable that takes some of its states, and passes others over."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from perceptron_spec.homework.watching.hooks import Site
from perceptron_spec.homework.watching.names import POCKET_NAME
from perceptron_spec.homework.watching.steps import BIAS, VECTOR, State
from perceptron_spec.homework.watching.walks import Walk, replay
from perceptron_spec.homework.watching.watch import Event, Survey


def with_pocket(walk: Walk, survey: Survey) -> Walk:
    """The walk with its pocket, if a survey on noisy data shows one."""
    steps, span = replay([survey.log.get(name, []) for name in walk.variables], walk.updates, walk.statement)
    end = steps.ended_at or span[1] + 50
    sites, vectors = survey.hooks.sites.values(), {state[VECTOR] for state in steps.states}
    for name in [name for name in survey.log if name not in walk.variables]:
        keeps = [site for site in sites if site.variable == name and _may_keep(site, walk, survey)]
        taken = [
            event
            for event in survey.log[name]
            if event.site in keeps and event.value and not event.before and span[0] <= event.time <= end
        ]
        # A copy that is made weight by weight is whole only at its last.
        last = {
            event.site.id: event.part for event in sorted(taken, key=lambda event: str(event.part).zfill(9))
        }
        taken = [event for event in taken if not event.site.elementwise or event.part == last[event.site.id]]
        ours = [event for event in taken if event.value in vectors]
        named = POCKET_NAME.search(name)
        if not taken and keeps and named:
            # Nothing on the probe beat its start, so that is all that it has held.
            ours = taken = [event for event in survey.log[name][:1] if event.value in vectors]
        passes_over = len({event.value for event in ours}) < max(len(vectors) - 2, 3)
        if not ours or len(ours) < 0.8 * len(taken) or not (passes_over or (named and len(vectors) < 12)):
            continue
        choosing = keeps if named else [event.site for event in ours]
        chooses = any(_after_a_comparison(site, survey) or site.selects for site in choosing)
        if not (chooses or _lags(ours, walk, survey)):
            continue
        bias = _pocket_bias(survey, ours, keeps, steps.states) if walk.layout.position == "apart" else []
        if 1 + len(bias) == len(walk.variables):
            lines = {(site.branch, site.guard or site.line) for site in keeps}
            kept = {
                s.id for s in sites if s.variable in (name, *bias) and (s.branch, s.guard or s.line) in lines
            }
            return replace(walk, pocket=(name, *bias), keeps=frozenset(kept))
    return walk


def may_have_a_pocket(walk: Walk, survey: Survey) -> bool:
    """Whether another vector is set under a comparison, in the loops of the walk."""
    vectors = {name for name, events in survey.log.items() if len(events[0].value or ()) > 1}
    return any(
        site.guard in survey.hooks.comparing
        and _may_keep(site, walk, survey)
        and walk.drivers & {*site.loops}
        for site in survey.hooks.sites.values()
        if site.variable in vectors.difference(walk.variables)
    )


def _may_keep(site: Site, walk: Walk, survey: Survey) -> bool:
    """It stands under a test of its own, or chooses between its old value and another."""
    updates = (survey.hooks.sites[each] for each in walk.updates)
    tested = site.guard is not None and site.branch not in {each.branch for each in updates if each.adds}
    return tested or (site.recurs and (site.selects or site.writes) and not site.adds)


def _after_a_comparison(site: Site, survey: Survey) -> bool:
    return site.guard is not None and site.guard in survey.hooks.comparing and survey.tested[site.guard] > 2


def _lags(taken: Sequence[Event], walk: Walk, survey: Survey) -> bool:
    """Whether it ever takes an old value again, after the weights have moved on. A mere copy does not."""
    live = [event for event in survey.log[walk.variables[0]] if event.value]
    pairs = pairwise(taken[:40])
    again = (b for a, b in pairs if a.value == b.value and b.site.recurs and b.time < live[-1].time)
    return any(b.value != next(e.value for e in reversed(live) if e.time < b.time) for b in again)


def _pocket_bias(
    survey: Survey, taken: Sequence[Event], keeps: Sequence[Site], states: Sequence[State]
) -> list[str]:
    """The number that is kept beside the vector, and has held the bias of each state that this has."""
    biases = {state[VECTOR]: state[BIAS] for state in states}
    wanted, first = [biases[event.value] for event in taken if event.value], taken[0]
    branches = {site.branch for site in keeps}
    for name in dict.fromkeys(s.variable for s in survey.hooks.sites.values() if s.branch in branches):
        events = survey.log.get(name, [])
        held = [e.value for e in events if e.site.branch == first.site.branch and e.time > first.time - 4]
        if held[: len(wanted)] == wanted:
            return [name]
    return []
