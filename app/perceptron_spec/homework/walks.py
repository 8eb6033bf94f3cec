"""Find, in a survey's log, the variables that move like a perceptron's weights, and the pocket beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from perceptron_properties.cases import Array
from perceptron_spec.homework.instrument import Site
from perceptron_spec.homework.names import BIAS_NAME, WEIGHTS_NAME
from perceptron_spec.homework.probes import Data
from perceptron_spec.homework.steps import BIAS, VECTOR, State, Steps
from perceptron_spec.homework.watch import Event, Survey

IDLE = 0.98  # the likeness of weights that never move: any real walk beats it
Position = Literal["first", "last", "apart", "absent"]


@dataclass(frozen=True)
class Layout:
    """Where the bias is. It counts `scale` times in a score: that is its input, such as -1 for a threshold."""

    position: Position
    scale: float = 1.0

    def read(self, state: State) -> list[float]:
        vector, apart = state
        if self.position == "first":
            return [*vector[1:], vector[0] * self.scale]
        if self.position == "last":
            return [*vector[:-1], vector[-1] * self.scale]
        return [*vector, apart[0] * self.scale if self.position == "apart" else 0.0]

    def write(self, weights: Array) -> tuple[Array, float]:
        bias = float(weights[-1]) / self.scale
        if self.position in ("first", "last"):
            return np.insert(weights[:-1], 0 if self.position == "first" else len(weights) - 1, bias), bias
        return weights[:-1].copy(), bias

    def size(self, features: int) -> int:
        return features + (self.position in ("first", "last"))


def positions(size: int, features: int) -> tuple[Position, ...]:
    return ("first", "last") if size == features + 1 else ("absent", "apart") if size == features else ()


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
    pocket: tuple[str, ...] = ()
    keeps: frozenset[int] = frozenset()  # the sites that fill the pocket

    def overlaps(self, other: "Walk") -> bool:
        """Whether either moves during the other, or within all of the other's loops."""
        return self.statement == other.statement and any(
            (a.drivers and a.drivers < b.drivers) or any(a.span[0] <= time <= a.span[1] for time in b.times)
            for a, b in ((self, other), (other, self))
        )


def find_walks(survey: Survey, data: Data, bias_off: bool = False) -> list[Walk]:
    """The best reading of each stretch of training, the best first. Copies and sums move at the same time."""

    def rank(walk: Walk) -> tuple[float, ...]:
        steps, (legal, likeness) = len(walk.states) - 1, walk.fit
        precise = all(survey.hooks.sites[site].adds for site in walk.updates)
        return round(likeness, 2), min(legal * steps, 3), not walk.restarts, legal * steps, steps, precise

    found = [walk for variable in survey.log for walk in _walks_of(variable, survey, data, bias_off)]
    chosen: list[Walk] = []
    for walk in sorted(found, key=rank, reverse=True):
        if not any(walk.overlaps(other) for other in chosen):
            chosen.append(walk)
    first = {walk.updates: walk for walk in sorted(chosen, key=lambda walk: walk.span, reverse=True)}
    return sorted(first.values(), key=rank, reverse=True)


def _walks_of(variable: str, survey: Survey, data: Data, bias_off: bool) -> Iterator[Walk]:
    events, features = survey.log[variable], data.X.shape[1]
    sized = [event for event in events if event.value and positions(len(event.value), features)]
    if not sized or variable in survey.too_wide:
        return
    sites = [site for site in survey.hooks.sites.values() if site.variable == variable]
    if len(sites) < 2 and not sites[0].recurs:
        return
    updates = _update_sites(sites, _steps_along_points(sized, data))
    if not any(_steers(site, sites, updates) for site in sites if site.id in updates):
        return
    statements = dict.fromkeys(event.statement for event in sized if event.site.id in updates)
    for statement in statements or _idle(survey, sized, updates, len(data.y)):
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
            and (len(walk.states) > 1 or not statements)
            and (
                walk.fit[0] > 0.5
                or walk.fit[1] > (0.97 if features > 2 else 0.998)
                or (walk.fit[1] >= 0.99 and WEIGHTS_NAME.fullmatch(variable))
                or not statements
            )
        ):
            yield walk


def _steers(update: Site, sites: Sequence[Site], updates: set[int]) -> bool:
    """Weights are read between one start and the next. A sum of steps is only added to."""
    starts = [site.loops for site in sites if site.id not in updates and not site.index]
    depth = max((len(loops) for loops in starts if update.loops[: len(loops)] == loops), default=0)
    return depth >= len(update.steers) or update.steers[depth]


def _idle(survey: Survey, events: Sequence[Event], updates: set[int], rows: int) -> list[int]:
    """Weights that stay at zero, while the test before their update is made for every point."""
    sites = [survey.hooks.sites[site] for site in updates]
    tested = any(site.adds and site.guard and survey.tested[site.guard] >= rows - 1 for site in sites)
    return (
        [survey.tested_in[site.guard] for site in sites if site.guard in survey.tested_in][:1]
        if tested and not any(events[-1].value or [1])
        else []
    )


def _steps_along_points(events: Sequence[Event], data: Data) -> set[int]:
    """The sites that have moved the variable along one of the points."""
    pairs = [
        (later.site.id, np.subtract(later.value, earlier.value))  # type: ignore[arg-type]
        for earlier, later in zip(events, events[1:120], strict=False)
        if not later.before and not later.site.recurs and later.value != earlier.value
        if len(later.value or ()) == len(earlier.value or ())
    ]
    if WEIGHTS_NAME.fullmatch(events[0].site.variable):  # then a step from the start, or from zero, will do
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
    return {
        site
        for site, move in pairs
        if any(
            np.abs(_cosines(part[None], data.X)).max() > 1 - 1e-10
            for part in (move[:features], move[-features:])
        )
    }


def _update_sites(sites: Sequence[Site], along: set[int]) -> set[int]:
    """Those that build on the old value, unless they stand beside the start or after the training loop."""
    starts = {
        (s.scope, s.loops)
        for s in sites
        if not s.recurs and s.id not in along and not s.index and not s.entry
    }
    looped = {site.scope for site in sites if site.loops and (site.recurs or site.id in along)}
    adding = any(site.adds for site in sites if site.recurs)
    return along | {
        site.id
        for site in sites
        if site.recurs and (site.loops or site.scope not in looped)
        if (site.scope, site.loops) not in starts or (site.adds and site.loops) or (site.loops and not adding)
    }


def _best_reading(
    variable: str, updates: frozenset[int], statement: int, survey: Survey, data: Data, bias_off: bool
) -> Walk | None:
    alone, span = replay([survey.log[variable]], updates, statement)
    drivers = _drivers(survey, updates)
    readings = []
    times = [e.time for e in survey.log[variable] if e.site.id in updates and e.statement == statement]
    for position in positions(len(alone.states[0][0]), data.X.shape[1]):
        options = (
            _biases(variable, survey, span, alone.count, bias_off) if position == "apart" else [("", set())]
        )
        for bias, bias_updates in options:
            sites, variables = updates | bias_updates, (variable, bias) if bias else (variable,)
            steps = replay([survey.log[name] for name in variables], sites, statement)[0] if bias else alone
            if len(steps.states[0][0]) != len(alone.states[0][0]):
                continue
            layout, fit = best_layout(position, steps.states, data, bool(WEIGHTS_NAME.fullmatch(variable)))
            restarts = steps.over and max(times, default=0) > steps.ended_at
            walk = Walk(
                variables, layout, sites, drivers, statement, span, times, steps.states, fit, restarts
            )
            named = bool(bias) and bool(BIAS_NAME.fullmatch(re.split("[.:]", bias)[-1]))
            recurs = any(survey.hooks.sites[site].recurs for site in bias_updates)
            if bias and not (named or recurs or fit[0] > 0.9):
                continue
            readings.append((round(fit[1], 2), named, fit[0], not bias, position == "first", walk))
    return max(readings, key=lambda reading: reading[:-1])[-1] if readings else None


def _drivers(survey: Survey, updates: frozenset[int]) -> frozenset[int]:
    sites = [survey.hooks.sites[site] for site in updates]
    loops = {loop for site in sites for loop in (*site.loops, *survey.around.get(site.id, ()))}
    over_weights = {name for site in sites for name in site.elementwise}
    return frozenset(loop for loop in loops if not survey.hooks.loops[loop].counters & over_weights)


def _biases(
    variable: str, survey: Survey, span: tuple[int, int], count: int, bias_off: bool
) -> Iterator[tuple[str, set[int]]]:
    """Numbers that go both up and down while the weights move, and any beside them that is named as a bias."""
    home = re.sub(r"[^.:]*$", "", variable)
    for name, events in survey.log.items():
        values = [event.value[0] for event in events if event.value and len(event.value) == 1]
        if len(values) < len(events) / 2:
            continue
        sites = [site for site in survey.hooks.sites.values() if site.variable == name]
        during = [e for e in events if span[0] - 8 <= e.time <= span[1] + 8 and e.value and len(e.value) == 1]
        changed = [b.site.id for a, b in zip(during, during[1:], strict=False) if a.value != b.value]
        updates = _update_sites(sites, {id for id in changed if changed.count(id) >= max(count / 3, 2)})
        named = BIAS_NAME.fullmatch(re.split("[.:]", name)[-1]) and name.startswith(home) and not bias_off
        if named or (
            updates
            and count / 2 <= len(changed) <= count * 8 + 2
            and len(set(np.sign(np.diff(values))) - {0}) > 1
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
        elif steps.update(part, event.value, event.index, event.site.writes, event.site.line):
            times.append(event.time)
        if steps.over:
            steps.ended_at = event.time
            break
    steps.finish()
    return steps, (times[0], times[-1]) if times else (events[-1][0].time,) * 2


def _cosines(moves: Array, points: Array) -> Array:
    lengths = np.linalg.norm(moves, axis=1)[:, None] * np.linalg.norm(points, axis=-1)
    return moves @ points.T / np.where(lengths > 0, lengths, 1)


def best_layout(
    position: Position, states: Sequence[State], data: Data, named: bool = False
) -> tuple[Layout, tuple[float, float]]:
    """The bias input under which most steps are legal, and how well they then fit."""
    if len(states) < 2 or not states[0][0]:
        return Layout(position), (0.0, IDLE)
    raw = np.nan_to_num(np.array([Layout(position).read(state) for state in states[:80]])).clip(-1e100, 1e100)
    moves, z = np.diff(raw, axis=0), data.y[:, None] * data.X
    cosines = _cosines(moves[:, :-1], z)
    # A feature that never moves is a fault, and must not hide the walk.
    moving = moves[:, :-1].any(axis=0)
    enough = moving.sum() >= max(len(moving) / 2, 1)
    likeness = np.abs(_cosines(moves[:, :-1][:, moving], z[:, moving])).max(axis=1) if enough else np.zeros(1)
    for base in (0, raw[0]) if named and enough else ():  # or each step throws the earlier ones away
        afresh = np.abs(_cosines((raw[1:] - base)[:, :-1], z)).max(axis=1) > 1 - 1e-9
        likeness = np.maximum(likeness, 0.99 * (afresh | ~raw[1:, :-1].any(axis=1)))
    if named and z.shape[1] > 2:  # or it scales them first, which leaves what is at right angles to them
        units = raw[:-1, :-1] / np.linalg.norm(raw[:-1, :-1], axis=1, keepdims=True).clip(1e-300)
        across = moves[:, :-1] - (moves[:, :-1] * units).sum(axis=1, keepdims=True) * units
        lengths = np.sqrt(((z * z).sum(axis=1) - (units @ z.T) ** 2) * (across * across).sum(axis=1)[:, None])
        likeness = np.maximum(likeness, 0.99 * (np.abs(across @ z.T) > (1 - 1e-9) * lengths).any(axis=1))
    rows = np.abs(cosines).argmax(axis=1)
    rates = (moves[:, :-1] * data.X[rows]).sum(axis=1) / (data.X[rows] ** 2).sum(axis=1)
    ratio = float(f"{np.median(moves[:, -1] / np.where(rates == 0, 1, rates)):.6g}")
    sizes = np.abs(rates) / (np.median(np.abs(rates)) or 1)
    steady = (np.abs(sizes[:, None] - [0.5, 1, 2]) < 1e-4).any(axis=1)
    fits = []
    batch = (np.abs(cosines).max(axis=1) < 1 - 1e-9).any()
    for scale in dict.fromkeys((-1.0 if ratio < 0 else 1.0, ratio or 1.0, 1.0, -1.0)):
        scores = raw[:-1, :-1] @ z.T + raw[:-1, -1:] * scale * data.y
        wrong = scores <= 1e-6 * np.abs(scores).max(axis=1, keepdims=True)
        agrees = (moves[:, -1:] * scale * data.y > 0) | (position == "absent")
        legal = ((cosines > 1 - 1e-9) & wrong & agrees).any(axis=1) & steady
        for among in (wrong, wrong & ((scores < 0) | (data.y > 0)), wrong & ((scores < 0) | (data.y < 0))):
            if not legal.all():  # or it adds all its mistakes at once
                summed = np.diag(_cosines(moves[:, :-1], among @ z)) > 1 - 1e-9
                legal |= summed & batch & (moves[:, -1] * scale * (among @ data.y) >= 0)
        fits.append((float(legal.mean()), -len(fits), scale))
    share, _, scale = max(fits)
    scale = scale if share > 0.9 else fits[0][2] if likeness.mean() > 0.999 else 1.0
    return Layout(position, scale), (share, 1.0 if share == 1 else float(likeness.mean()))


def with_pocket(walk: Walk, survey: Survey, data: Data) -> Walk:
    """The walk, read again on noisy data, with the variable that takes some of its states after a test."""
    steps, span = replay([survey.log.get(name, []) for name in walk.variables], walk.updates, walk.statement)
    layout, fit = best_layout(walk.layout.position, steps.states, data)
    if fit[0] == 1 and len(steps.states) > len(walk.states):
        walk = replace(walk, layout=layout)
    vectors = {state[VECTOR] for state in steps.states}
    live = {survey.hooks.sites[site].branch for site in walk.updates if survey.hooks.sites[site].adds}
    for name, events in survey.log.items():
        sites = [site for site in survey.hooks.sites.values() if site.variable == name]
        keeps = [
            site
            for site in sites
            if (site.guard and site.branch not in live) or (site.recurs and site.selects)
        ]
        taken = [
            e for e in events if e.site in keeps and not e.before and span[0] <= e.time <= span[1] + 10**4
        ]
        taken = [event for event in taken if event.statement == walk.statement and event.value in vectors]
        during = [
            site
            for site in keeps
            if site.guard is None or (site.guard in survey.hooks.comparing and survey.tested[site.guard] > 2)
        ]
        if name in walk.variables or not taken or not during:
            continue
        pocket = (
            (name, *_pocket_bias(survey, taken, steps.states)) if walk.layout.position == "apart" else (name,)
        )
        if len(pocket) == len(walk.variables):
            branches = {site.branch for site in keeps}
            kept = {
                s.id
                for s in survey.hooks.sites.values()
                if s.variable in pocket and s.branch in branches and s.guard
            }
            return replace(walk, pocket=pocket, keeps=frozenset(kept | {site.id for site in keeps}))
    return walk


def _pocket_bias(survey: Survey, taken: Sequence[Event], states: Sequence[State]) -> list[str]:
    biases = {state[VECTOR]: state[BIAS] for state in states}
    wanted = [biases[event.value] for event in taken if event.value]
    return [
        name
        for name, events in survey.log.items()
        if [e.value for e in events if e.site.branch == taken[0].site.branch and e.time > taken[0].time - 4][
            : len(wanted)
        ]
        == wanted
    ][:1]
