"""Given a way that works, find what else can be seen of it: its pocket, answer, start and sizes."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_properties.runs import Abilities
from perceptron_spec.homework.calling.calls import Call
from perceptron_spec.homework.calling.shapes import STARTS
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.finding.abilities import abilities_of, layout_of, named_as
from perceptron_spec.homework.finding.attempts import call_attempt, data_for, survey
from perceptron_spec.homework.finding.returns import DISCOVERY_PATIENCE, with_answer, with_predictions
from perceptron_spec.homework.finding.sizes import Sizes
from perceptron_spec.homework.job import Job
from perceptron_spec.homework.watching.pockets import may_have_a_pocket, with_pocket
from perceptron_spec.homework.watching.probes import ROWS, Kind, probe
from perceptron_spec.homework.watching.walks import grows, read_again


@dataclass(frozen=True)
class Found:
    way: Way
    abilities: Abilities


def refine(way: Way, job: Job, sizes: Sizes) -> Found:
    features = _fixed_features(way)
    way = _with_one_training_file(way)
    if way.walk:
        noisy = data_for(way, "noisy", budget=40)
        seen = survey(way, noisy)[0]
        walk = with_pocket(read_again(way.walk, seen, noisy), seen)
        if not walk.pocket and way.serving.rows > ROWS and may_have_a_pocket(walk, seen):
            walk = with_pocket(walk, survey(way, noisy, length=6)[0])  # it may look only once a pass
        if walk.restarts and not way.call and len(_steps(way, "noisy")) < 30:
            walk = replace(walk, grows=grows(walk, survey(way, noisy, length=3)[0]))
        way = replace(way, walk=walk)
    way = with_answer(_without_repeats(_with_passes(_with_cap(way))), job.algorithm)
    way = with_predictions(_with_start(_as_sweeper(way)))
    return Found(way, abilities_of(way, features, _fixed_rows(way, sizes), job.importing))


def _steps(way: Way, kind: Kind = "through", budget: int = 60) -> list[list[float]]:
    return way.follow(data_for(way, kind, budget), 60, 0)[0].steps or []


def _with_one_training_file(way: Way) -> Way:
    """The training file is the one that moves the weights. Any other gets other points."""
    program = way.world.program
    if not program or not way.walk or (way.call and "X" in way.call.roles and not way.reruns):
        return way
    steps = _steps(way)
    for path in list(program.server.opened):
        single = replace(way, serving=replace(way.serving, train=path))
        if _steps(single) == steps:
            return single
    return way


def _with_cap(way: Way) -> Way:
    """A loop that seeks a mistake, inside one that counts them, is meant for data with no end of them."""
    if not way.walk or way.walk.pocket:
        return way
    loops = way.world.current.hooks.loops
    if all(loops[loop].open_ended for loop in way.walk.drivers) or not any(
        each.open_ended and not any(each.first < loops[loop].first <= each.last for loop in way.walk.drivers)
        for each in loops
    ):
        return way
    run = way.follow(data_for(way, "noisy"), 130, 0)[0]
    return replace(way, walk=replace(way.walk, capped=run.ended == "returned" and len(run.steps or []) > 9))


def _with_passes(way: Way) -> Way:
    """A count such as `repeats` is a budget after all, if the first walk goes on for longer with more."""
    call = way.call
    for count in call.having("repeats") if call and not call.stepwise else ():
        more = replace(way, call=call and call.recast({count: "budget"}))
        once, again = (each.follow(data_for(way, "noisy", budget=3), 200, 0)[0] for each in (way, more))
        # Where no walk is seen, a longer one shows only in its answer.
        longer = len(again.steps or ()) > len(once.steps or ()) if way.walk else again.weights != once.weights
        if once.ended == "returned" and longer:
            return more
    return way


def _without_repeats(way: Way) -> Way:
    """A count such as `times` may be of whole experiments, or of steps on one point, and no budget."""
    call = way.call
    if call and call.stepwise:
        counts = [each for each in call.passed[-1] if each.role == "budget"]
        return replace(way, call=call.recast(dict.fromkeys(counts, "repeats")))
    if not call or not way.walk or not way.walk.restarts:
        return way
    for count in call.having("budget"):
        once = replace(way, call=call.recast({count: "repeats"}))
        if not once.follow(data_for(way), 400, DISCOVERY_PATIENCE)[1].error and _steps(once) == _steps(way):
            return once
    return way


def _reads_a_budget(way: Way, call: Call) -> bool:
    """One that is given to a constructor may be for another method, or for none."""
    mentioned = way.world.current.hooks.mentions(call.method or call.name)
    budgets = [p for group in call.passed for p in group if p.role in ("budget", "options")]
    return any(
        not way.walk or not call.method or p in call.passed[-1] or p.name in mentioned for p in budgets
    )


def _as_sweeper(way: Way) -> Way:
    """A call that makes one pass, and takes or keeps its weights, is made again for each unit of budget."""
    call = way.call
    keeps = bool(call and call.method) or bool(way.walk and way.walk.variables[0].startswith(":"))
    if not call or _reads_a_budget(way, call) or (way.reruns and not keeps) or call.method == "":
        return way
    has_start = bool(call.having("start"))
    if not way.walk and call.method:
        again = replace(way, call=replace(call, repeat=True))
        noisy = data_for(way, "noisy", budget=1)
        tries = noisy, replace(noisy, seed=1), replace(noisy, budget=2)
        once, reseeded, twice = (again.follow(data, 60, 0)[0].weights for data in tries)
        return again if once and twice and once == reseeded != twice else way
    if not way.walk:
        sweeps = "start" in call.roles and "negatives" in call.roles and way.reader
        return replace(way, call=replace(call, repeat=way.reader or False)) if sweeps else way
    watch, _ = survey(way, data_for(way, "noisy"))
    laps = max((watch.laps[loop] for loop in way.walk.drivers), default=0)
    if (laps > way.serving.rows + 2 and not call.stepwise) or way.walk.pocket:
        return way
    starts = [call.shape.start] if "start" in call.roles else [*STARTS] if has_start else []
    extra = way.walk.layout.size(way.serving.features) - way.serving.features - bool(call.shape.ones)
    calls = [
        replace(call, repeat=way.reader or True, shape=replace(call.shape, start=s, extra=extra))
        for s in starts
    ]
    alone = way.follow(data_for(way, "noisy"), 200, 0)[0]
    single = len(alone.steps or [])
    for each in [*calls, *([replace(call, repeat=True)] if keeps else [])]:
        repeated = replace(way, call=each)
        run, outcome = repeated.follow(data_for(way, "noisy", budget=3), 200, 0)
        if not outcome.raised and (
            (alone.ended == "returned" and len(run.steps or []) > single)
            or ("start" in each.roles and (single == 1 or "negatives" in each.roles))
        ):
            return repeated
    return way


def _with_start(way: Way) -> Way:
    """It takes a start only if it really begins there."""
    if not way.call or "start" not in way.call.roles:
        return way
    layout = layout_of(way)
    if layout.position == "apart" and "bias start" not in way.call.roles:
        return way
    started = replace(way, call=replace(way.call, layout=layout))
    start = np.arange(1.0, way.serving.features + 2) / 4 * [*[1] * way.serving.features, layout.biased]
    run, outcome = started.follow(replace(data_for(way, budget=1), start=start), 60, 0)
    if way.walk:
        # It may lengthen the start itself, by a bias that it takes apart.
        fits = len(run.steps or []) > 1 or not outcome.raised
        return started if fits and run.steps and np.allclose(run.steps[0], start) else way
    return (
        started
        if not outcome.error and run.weights != way.follow(data_for(way, budget=1), 60, 0)[0].weights
        else way
    )


def _works(way: Way, rows: int) -> bool:
    kinds: tuple[Kind, ...] = ("plain", "noisy")
    for kind in kinds[: 1 + bool(way.walk and (way.walk.pocket or named_as(way)))]:
        data = replace(probe(way.serving.features, rows, kind), budget=3)
        if kind == "noisy" and rows == 2:
            data = replace(data, X=data.X[[0, 0]])
        run, outcome = way.follow(data, 12, 0)
        if run.ended != "raised" and (run.steps if way.walk else run.weights or not outcome.kept):
            return True
    return False


def _fixed_features(way: Way) -> int | None:
    """It takes any number only if it walks as well with another."""
    features = way.serving.features
    if features not in (2, 4) or way.reruns:
        return features
    other = call_attempt(
        replace(way, walk=None, serving=replace(way.serving, features=6 - features)),
        layout_of(way).position == "absent",
    )
    if (
        not other.found
        or bool(way.walk and way.walk.fit[0] == 1 and other.quality.legal < 0.5)
        or bool(other.way.walk) != bool(way.walk)
        or layout_of(other.way).position != layout_of(way).position
        or abs(layout_of(way).scale) == features
    ):
        return features
    # A bias that is stepped once for each weight has another step for each number of them.
    sites = [way.world.current.hooks.sites[site] for site in way.walk.updates] if way.walk else []
    return features if any(site.elementwise and not site.index for site in sites) else None


def _fixed_rows(way: Way, sizes: Sizes) -> int | None:
    rows = way.serving.rows
    if rows == ROWS and not _works(way, 2):
        return next((size for size in (*sizes.small, *sizes.rows) if _works(way, size)), ROWS)
    return None if rows == ROWS else rows
