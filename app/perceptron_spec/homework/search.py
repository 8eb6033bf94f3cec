"""Search the ways of handing data over for the one under which a program behaves most like a perceptron."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import numpy as np

from perceptron_properties.runs import Run
from perceptron_spec.homework import answers
from perceptron_spec.homework.probes import Data, probe
from perceptron_spec.homework.walks import Walk, find_walks
from perceptron_spec.homework.watch import Survey
from perceptron_spec.homework.ways import Outcome, Way

TURNS = 12_000
MOST_TRIES, MOST_EFFORT = 400, 600_000


@dataclass(frozen=True)
class Attempt:
    way: Way
    quality: tuple[float, ...]  # more is better
    found: bool = False
    perfect: bool = False
    error: BaseException | None = None
    fired: frozenset[int] = frozenset()  # the sites that ran
    effort: int = 0


def data_for(way: Way, kind: Any = "through", budget: int = 60) -> Data:
    return replace(probe(way.serving.features, way.serving.rows, kind), budget=budget)


def survey(way: Way, data: Data) -> tuple[Survey, Outcome]:
    rows, features = data.X.shape
    watch = Survey(way.world.current.hooks, TURNS + 12 * rows * features, features + 1)
    return watch, way.execute(data, watch)


def attempts(way: Way, bias_off: bool = False) -> list[Attempt]:
    """What comes of running it once on the probe: one attempt for each walk, or one for its answer."""
    data, program = data_for(way), way.world.program
    watch, outcome = survey(way, data)
    failures = [outcome.error] if outcome.raised else program.errors if program and not way.call else []
    error, effort = next(iter(failures), None), watch.turns + watch.time + 20 * len(data.y)
    fired = frozenset(event.site.id for events in watch.log.values() for event in events[:40])
    progress = -len(failures), min(watch.turns / len(data.y), 2)
    walks = [
        walk
        for walk in find_walks(watch, data, bias_off)
        if not way.call or walk.statement == watch.statement
    ]
    others = (
        frozenset(site for walk in find_walks(watch, data) for site in walk.updates)
        if way.reruns
        else frozenset()
    )
    found = []
    for walk in walks[:1] if way.call else walks:
        walked = replace(way, walk=walk, others=others)
        run, _ = walked.follow(data, 120, 0)
        right = bool(run.steps) and _least_score(run, data) >= 0
        whole = _both_classes(walk, data)
        calm = run.ended not in ("raised", "stuck") or (right and run.ended == "raised" and bool(way.call))
        calm = calm and (run.ended != "cut" or not right or not walked.follow(data, 120, 1)[0].open_ended)
        quality = 2, *walk.rank[:2], whole, calm, walk.layout.position != "absent", right
        found.append(Attempt(walked, quality, True, walk.legal and whole and calm, error, fired, effort))
    if (
        way.call
        and not outcome.raised
        and not any(attempt.way.walk and len(attempt.way.walk.states) > 1 for attempt in found)
    ):
        unseen = _unseen(way, data, bias_off)
        if unseen and (not found or unseen[1] < len(data.y) / 4):
            reader, wrong = unseen
            return [Attempt(replace(way, reader=reader), (1, -wrong), True, wrong == 0, None, fired, effort)]
    return found or [Attempt(way, (0, *progress), error=error, fired=fired, effort=effort)]


def _least_score(run: Run, data: Data) -> float:
    weights = np.array((run.steps or [])[-1])
    return float((data.y * (data.X @ weights[:-1] + weights[-1])).min()) if weights.any() else -1


def _both_classes(walk: Walk, data: Data) -> bool:
    """Under the wrong labels, a right program may take legal steps for one class only."""
    moves = np.diff(np.nan_to_num([walk.layout.read(state)[:-1] for state in walk.states[:60]]), axis=0)
    rows = np.abs(moves @ (data.X / np.linalg.norm(data.X, axis=1)[:, None]).T).argmax(axis=1)
    return len(set(data.y[rows])) == 2


def _unseen(way: Way, data: Data, bias_off: bool) -> tuple[answers.Reader, int] | None:
    runs = [(way.follow(data, 400, 0)[1].kept, data)]
    first = answers.best_unseen(runs, bias_off)
    if first and first[0].layout.position != "absent":
        off = data_for(way, "off")
        runs.append((way.follow(off, 400, 0)[1].kept, off))
    return answers.best_unseen(runs, bias_off) if runs[-1][0] else first


def search(choices: Mapping[str, Sequence[Any]], attempt: Callable[..., Attempt]) -> Attempt:
    """Change one choice at a time while that helps. If nothing is found so, go through their combinations."""
    tried: dict[tuple[Any, ...], Attempt] = {}

    def at(picks: tuple[Any, ...]) -> Attempt:
        if picks not in tried:
            tried[picks] = attempt(**dict(zip(choices, picks, strict=True)))
        return tried[picks]

    def spent() -> bool:
        return sum(each.effort for each in tried.values()) > MOST_EFFORT

    def climb(best: tuple[Any, ...]) -> tuple[Any, ...]:
        for _ in range(3):
            for axis, values in enumerate(choices.values()):
                for value in values:
                    if at(best).perfect or spent():
                        return best
                    other = (*best[:axis], value, *best[axis + 1 :])
                    best = other if at(other).quality > at(best).quality else best
        return best

    best = climb(tuple(values[0] for values in choices.values()))
    for picks in _combinations(choices) if at(best).quality < (2, 0.5) and not at(best).perfect else ():
        if spent() or (at(best).found and len(tried) > MOST_TRIES / 8):
            break
        if at(picks).found and at(picks).quality > at(best).quality:
            return at(climb(picks))
    return at(best)


def _combinations(choices: Mapping[str, Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    """The likeliest first."""
    ranks = sorted(product(*(range(len(values)) for values in choices.values())), key=sum)
    return (
        tuple(v[at] for v, at in zip(choices.values(), rank, strict=True))
        for rank in islice(ranks, MOST_TRIES)
    )
