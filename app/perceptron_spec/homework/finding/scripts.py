"""Find how to lay data out for a file's top level."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_spec.homework.calling.ways import Way, World
from perceptron_spec.homework.finding.attempts import (
    TURNS,
    Attempt,
    Quality,
    data_for,
    script_attempts,
    survey,
)
from perceptron_spec.homework.finding.search import search
from perceptron_spec.homework.finding.sizes import Sizes
from perceptron_spec.homework.world.files import Serving
from perceptron_spec.homework.world.own_data import Notes


def run_script(world: World, serving: Serving) -> list[Attempt]:
    return script_attempts(Way(world, serving=serving, reruns=True))


def own_data(way: Way, handed: bool = False) -> list[Serving]:
    """Ways to put the case in place of data that it makes, or that is `handed` to what trains."""
    for seed in range(3):
        notes, data = Notes(), replace(data_for(way), seed=seed)
        watch, _ = survey(replace(way, serving=replace(way.serving, notes=notes), reruns=True), data)
        # By bad luck, all its points may be of one class.
        if notes.labelled or not notes.held or watch.turns > TURNS:
            break
    hooks = way.world.current.hooks
    loops = (hooks.loops[loop] for site in hooks.sites.values() if site.moves for loop in site.loops[-2:])
    trained_on = {name for loop in loops for name in loop.mentions}
    trainers = [name for name in hooks.calls if name == "__init__" or hooks.reach(name) & hooks.trains]
    datasets = notes.arguments(trainers) if handed else notes.datasets(trained_on)
    return [replace(way.serving, features=each.features, own=each) for each in datasets]


def search_script(world: World, first: list[Attempt], sizes: Sizes) -> list[Attempt]:
    """The best attempt for each walk, as each may need a layout of its own; or the furthest failure."""
    start = first[0].way.serving
    best: dict[frozenset[int], Attempt] = {}
    settled: set[frozenset[int]] = set()
    choices: dict[str, Sequence[Any]] = {"rows": sizes.rows}
    if start.own:
        choices["flipped"] = [False, True]
    else:
        choices = {
            "separators": sizes.separators,
            **choices,
            "features": sizes.features,
            "labels": sizes.labels,
        }
        choices |= {"apart": sizes.apart, "ending": sizes.endings}
        choices |= {"header": [False, True], "columns": sizes.columns}

    def attempt(**layout: Any) -> Attempt:
        serving = replace(start, **layout)
        found = first if serving == start else run_script(world, serving)
        for each in found:
            if (walk := each.way.walk) and each.quality >= best.get(walk.updates, each).quality:
                best[walk.updates] = max(best.get(walk.updates, each), each, key=lambda it: it.quality)
        fresh = [each for each in found if not each.way.walk or each.way.walk.updates not in settled]
        return min(fresh, key=lambda each: each.quality, default=replace(found[0], quality=Quality()))

    last = search(world.current, choices, attempt, 300)
    if best and last.error:  # a second algorithm may be due, on a file of another size
        settled.update(best)
        others = {axis: [getattr(last.way.serving, axis)] for axis in choices}
        search(world.current, {**others, "rows": sizes.rows}, attempt, 0)
    return [_with_header(world, each) for each in best.values()] or [last]


def _with_header(world: World, attempt: Attempt) -> Attempt:
    """A program gets a header only if it needs one, or would drop the first point in its place."""
    if attempt.way.serving.own:
        return attempt
    bare = _the_same_walk(world, attempt, header=False) if attempt.way.serving.header else attempt
    data = data_for(bare.way, "plain")
    flipped = replace(data, y=np.append(-data.y[0], data.y[1:]))
    pairs = ([replace(each, seed=seed) for each in (data, flipped)] for seed in range(6))
    walks = ([bare.way.follow(each, 60, 0)[0].steps for each in pair] for pair in pairs)
    return _the_same_walk(world, bare, header=True) if all(steps == other for steps, other in walks) else bare


def _the_same_walk(world: World, attempt: Attempt, header: bool) -> Attempt:
    """With a header or without, if it is as good that way."""
    for other in run_script(world, replace(attempt.way.serving, header=header)):
        same = attempt.way.walk and other.way.walk and other.way.walk.updates == attempt.way.walk.updates
        if same and other.quality.up_to("calm") >= attempt.quality.up_to("calm"):
            return other
    return attempt
