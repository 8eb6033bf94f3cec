"""Find, in a survey's log, the variables that move like a perceptron's weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from perceptron_spec.homework.watching.layouts import Layout, Position, best_layout, positions
from perceptron_spec.homework.watching.names import BIAS_NAME, THRESHOLD, WEIGHTS_NAME, own_name
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.steps import BIAS, State, Steps
from perceptron_spec.homework.watching.updates import idle, steers, steps_along_points, update_sites
from perceptron_spec.homework.watching.views import is_dual
from perceptron_spec.homework.watching.watch import MOVES, Event, Survey

LUCKY = 7  # fewer states than this may be legal by luck


@dataclass(frozen=True)
class Walk:
    """Where a program keeps its weights, and how well they moved on the probe."""

    variables: tuple[str, ...]  # the vector, and the bias if it is apart
    layout: Layout
    updates: frozenset[int]  # the sites that update them; any other site starts or ends a walk
    drivers: frozenset[int]  # the loops that run the updates
    statement: int
    span: tuple[int, int]  # the times of its first and last update
    times: list[int]  # of every assignment that may have been an update, in later walks too
    states: list[State]
    fit: tuple[float, float]  # the share of its steps that were legal, and how like points they were
    restarts: bool = False  # another walk followed it
    grows: bool = False  # and each is longer than the last, as for a learning curve
    capped: bool = (
        False  # it makes a fixed number of updates, so it waits for ever if it runs out of mistakes
    )
    pocket: tuple[str, ...] = ()
    keeps: frozenset[int] = frozenset()  # the sites that fill the pocket

    def overlaps(self, other: Walk) -> bool:
        """Whether either moves during the other, or within all of the other's loops."""
        return self.statement == other.statement and any(
            (a.drivers and a.drivers < b.drivers) or any(a.span[0] <= time <= a.span[1] for time in b.times)
            for a, b in ((self, other), (other, self))
        )


def find_walks(
    survey: Survey, data: Data, bias_off: bool = False, statement: int | None = None
) -> list[Walk]:
    """The best reading of each stretch of training, the best first. Copies and sums move at the same time."""

    def rank(walk: Walk) -> tuple[float, ...]:
        # A survey stops watching each variable at about the same count, so a copy may seem a step longer.
        steps, (legal, likeness) = min(len(walk.states) - 1, MOVES - 5), walk.fit
        precise = all(survey.hooks.sites[site].adds for site in walk.updates)
        held = not is_dual(walk.variables[0])
        only_handed = all(survey.hooks.sites[site].entry for site in walk.updates)
        return (
            round(likeness, 2),
            not only_handed,
            min(legal * steps, 3),
            held,
            not walk.restarts,
            legal * steps,
            steps,
            precise,
        )

    found = [walk for variable in survey.log for walk in _walks_of(variable, survey, data, bias_off)]
    found = [walk for walk in found if statement in (None, walk.statement)]
    # Where weights were cut down to fit the points, their copies would read as a faulty walk.
    found = [
        walk for walk in found if walk.fit[0] == 1 or not any(map(WEIGHTS_NAME.fullmatch, survey.too_wide))
    ]
    # Counts of points that it has shuffled, or of anything else, would read as a faulty walk.
    found = [w for w in found if not is_dual(w.variables[0]) or (w.fit[0] == 1 and len(w.states) > 2)]
    chosen: list[Walk] = []
    for walk in sorted(found, key=rank, reverse=True):
        if not any(walk.overlaps(other) for other in chosen):
            chosen.append(walk)
    first = {walk.updates: walk for walk in sorted(chosen, key=lambda walk: walk.span, reverse=True)}
    return sorted(first.values(), key=rank, reverse=True)


def read_again(walk: Walk, survey: Survey, data: Data) -> Walk:
    """A longer walk may show a bias, or its input or level, that the first did not."""
    if not walk.layout.scale:
        return walk
    steps, _ = replay([survey.log.get(name, []) for name in walk.variables], walk.updates, walk.statement)
    if len(steps.states[0][0]) != len(walk.states[0][0]):
        return walk
    layout, fit = best_layout(walk.layout.position, steps.states, data, levels=survey.hooks.levels)
    readings = [replace(walk, layout=layout, states=steps.states, fit=fit)]
    if fit[0] < walk.fit[0] == 1 and walk.variables[0] in survey.log:
        readings = [w for w in _walks_of(walk.variables[0], survey, data, False) if w.updates >= walk.updates]
    for other in readings:
        if other.fit[0] == 1 and len(other.states) > min(len(walk.states), 20):
            return replace(walk, variables=other.variables, layout=other.layout, updates=other.updates)
    return walk


def grows(walk: Walk, survey: Survey) -> bool:
    """Whether its second and third walks are about two and three times as long as its first, or more."""
    logs, lengths = [survey.log.get(name, []) for name in walk.variables], list[int]()
    while len(lengths) < 3 and logs[0]:
        steps, _ = replay(logs, walk.updates, walk.statement)
        lengths.append(steps.count)
        logs = [[event for event in log if event.time >= steps.ended_at > 0] for log in logs]
    return len(lengths) == 3 and 0 < 1.5 * lengths[0] <= lengths[1] and 2.2 * lengths[0] <= lengths[2]


def _walks_of(variable: str, survey: Survey, data: Data, bias_off: bool) -> Iterator[Walk]:
    events, features = survey.log[variable], data.X.shape[1]
    sized = [event for event in events if event.value and positions(len(event.value), features)]
    if not sized or variable in survey.too_wide:
        return
    sites = [site for site in survey.hooks.sites.values() if site.variable == variable]
    if len(sites) < 2 and not sites[0].recurs:
        return
    updates = update_sites(sites, steps_along_points(sized, data))
    if not any(steers(site, sites, updates) for site in sites if site.id in updates):
        return
    if (
        not WEIGHTS_NAME.fullmatch(variable)
        and not any(s.writes or s.recurs for s in sites)
        and all(s.index for s in sites if s.id in updates)
    ):
        return  # a row that is being filled from a file
    statements = dict.fromkeys(event.statement for event in sized if event.site.id in updates)
    for statement in statements or idle(survey, sized, updates, len(data.y)):
        ran = [event.site for event in sized if event.statement == statement and event.site.id in updates]
        # At the top level one name may serve several algorithms, each in a loop of its own.
        own = {
            id
            for id in updates
            if (s := survey.hooks.sites[id]).scope or not ran or s.loops[:1] == ran[0].loops[:1]
        }
        walk = _best_reading(variable, frozenset(own), statement, survey, data, bias_off)
        if (
            walk
            and (walk.fit[0] == 1 or "bias" not in own_name(variable) or WEIGHTS_NAME.fullmatch(variable))
            and (len(walk.states) > 1 or not statements)
            and (walk.fit[0] > 0.5 or walk.fit[1] > 0.97 or not statements)
        ):
            yield walk


def _best_reading(
    variable: str, updates: frozenset[int], statement: int, survey: Survey, data: Data, bias_off: bool
) -> Walk | None:
    alone, span = replay([survey.log[variable]], updates, statement)
    drivers = _drivers(survey, updates)
    # A number that never moves is its bias only if it is read in training, and no option turns it off.
    mentioned = {name for loop in drivers for name in survey.hooks.loops[loop].mentions}
    scopes = {survey.hooks.sites[site].scope for site in updates}
    if not drivers:  # it is handed one point at a time
        mentioned = {
            name for name in survey.hooks.calls if {*map(own_name, scopes)} & survey.hooks.reach(name)
        }
    read = set() if bias_off else {each for name in mentioned for each in survey.hooks.mentions(name)}
    readings = []
    times = [e.time for e in survey.log[variable] if e.site.id in updates and e.statement == statement]
    for position in positions(len(alone.states[0][0]), data.X.shape[1]):
        options = _biases(variable, survey, span, alone.count, read) if position == "apart" else [("", set())]
        for bias, bias_updates in options:
            sites, variables = updates | bias_updates, (variable, bias) if bias else (variable,)
            steps = replay([survey.log[name] for name in variables], sites, statement)[0] if bias else alone
            if len(steps.states[0][0]) != len(alone.states[0][0]):
                continue
            layout, fit = best_layout(
                position, steps.states, data, bool(WEIGHTS_NAME.fullmatch(variable)), survey.hooks.levels
            )
            named = _is_named_as_its_bias(bias, variable)
            beside = (
                bool(bias_updates) and {survey.hooks.sites[each].scope for each in bias_updates} <= scopes
            )
            if named and beside and fit[0] < 1:  # its own odd moves must not hide the walk
                fit = fit[0], max(fit[1], best_layout("absent", alone.states, data)[1][1])
            if THRESHOLD.search(bias) and not bias_updates:
                layout = replace(layout, scale=-1.0)
            if _input_is_zero(survey, updates, steps.states, position):
                layout = Layout(position, 0.0)
                bare = [(tuple(layout.read(state)[:-1]), (0.0,)) for state in steps.states]
                fit = best_layout("absent", bare, data)[1]
            restarts = steps.over and max(times, default=0) > steps.ended_at
            walk = Walk(
                variables, layout, sites, drivers, statement, span, times, steps.states, fit, restarts
            )
            stepped = any((site := survey.hooks.sites[each]).recurs or site.adds for each in bias_updates)
            if bias and not (stepped or fit[0] > 0.9 or (named and (beside or not bias_updates))):
                continue
            # A number that keeps in step with every update is its bias, even if they are legal without it.
            plain = 2 if stepped and fit[0] == 1 and len(steps.states) > 2 else not bias
            in_step = stepped and _keeps_in_step(steps.states)
            rank = round(fit[1], 3), named, fit[0] == 1, in_step and fit[0] < 1, fit[0], plain
            readings.append((*rank, position == "first", walk))
    return max(readings, key=lambda reading: reading[:-1])[-1] if readings else None


def _keeps_in_step(states: Sequence[State]) -> bool:
    """Whether the number goes up or down by one amount at every update."""
    moves = np.diff([state[BIAS][0] for state in states])
    return len(moves) >= LUCKY and moves.min() < 0 < moves.max() and np.allclose(abs(moves), moves.max())


def _is_named_as_its_bias(name: str, vector: str) -> bool:
    """A `b` in another function may be anything."""
    home = vector.removesuffix(own_name(vector))
    return bool(BIAS_NAME.fullmatch(own_name(name))) and name.startswith((home, ":", "."))


def _input_is_zero(survey: Survey, updates: frozenset[int], states: list[State], position: Position) -> bool:
    """Whether it says so, and one weight stays put though each update is of them all."""
    hooks = survey.hooks
    if (
        not hooks.zero_input
        or position not in ("first", "last")
        or any(hooks.sites[s].index for s in updates)
    ):
        return False
    return len(states) > 1 and len({Layout(position).read(state)[-1] for state in states}) == 1


def _drivers(survey: Survey, updates: frozenset[int]) -> frozenset[int]:
    sites = [survey.hooks.sites[site] for site in updates]
    loops = {loop for site in sites for loop in (*site.loops, *survey.around.get(site.id, ()))}
    over_weights = {name for site in sites for name in site.elementwise}
    return frozenset(loop for loop in loops if not survey.hooks.loops[loop].counters & over_weights)


def _biases(
    variable: str, survey: Survey, span: tuple[int, int], count: int, read: set[str]
) -> Iterator[tuple[str, set[int]]]:
    """Numbers that go up and down while the weights move, or are stepped beside them, or named as a bias."""
    branches = {
        site.branch for site in survey.hooks.sites.values() if site.variable == variable and site.moves
    }
    for name, events in survey.log.items():
        values = [event.value[0] for event in events if event.value and len(event.value) == 1]
        a_weight = own_name(variable) in dict(survey.hooks.views.get(own_name(name), ()))
        if a_weight or len(values) < len(events) / 2:
            continue
        sites = [site for site in survey.hooks.sites.values() if site.variable == name]
        during = [e for e in events if span[0] - 8 <= e.time <= span[1] + 8 and e.value and len(e.value) == 1]
        changed = [b.site.id for a, b in pairwise(during) if a.value != b.value]
        updates = update_sites(sites, {id for id in changed if changed.count(id) >= max(count / 3, 2)})
        named = _is_named_as_its_bias(name, variable) and own_name(name) in read
        beside = any(site.moves and site.guard and site.branch in branches for site in sites)
        if named or (
            updates
            and count / 2 <= len(changed) <= count * 8 + 2
            and (len(set(np.sign(np.diff(values))) - {0}) > 1 or beside)
        ):
            yield name, updates


def replay(
    logs: Sequence[Sequence[Event]], updates: frozenset[int], statement: int
) -> tuple[Steps, tuple[int, int]]:
    """The first walk that a vector and its bias made in one statement, and the times of its ends."""
    steps, times = Steps(), []
    events = [(event, part) for part, log in enumerate(logs) for event in log if event.statement <= statement]
    for event, part in sorted(events, key=lambda pair: pair[0].time) if len(logs) > 1 else events:
        ours = event.statement == statement and event.site.id in updates
        if event.value is None:
            if ours:
                steps.forget()
                break
        elif event.before:
            if ours:
                steps.found_at(part, event.value)
        elif not ours:
            steps.begin(part, event.value)
        elif steps.update(part, event.value, event.part, event.site.line):
            times.append(event.time)
        if steps.over:
            steps.ended_at = event.time
            break
    steps.finish()
    times = times or [max((event.time for event, _ in events), default=0)]
    return steps, (times[0], times[-1])
