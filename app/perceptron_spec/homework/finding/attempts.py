"""Run a program once, in one way, and say how like a perceptron it behaved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from perceptron_properties.cases import Array
from perceptron_properties.runs import Run
from perceptron_spec.homework.calling import answers
from perceptron_spec.homework.calling.ways import Outcome, Way
from perceptron_spec.homework.watching.layouts import EXACT, cosines
from perceptron_spec.homework.watching.probes import Data, Kind, probe
from perceptron_spec.homework.watching.views import is_dual
from perceptron_spec.homework.watching.walks import LUCKY, Walk, find_walks
from perceptron_spec.homework.watching.watch import Survey
from perceptron_spec.homework.world.failures import Failure, describe
from perceptron_spec.homework.world.files import COLUMNS

TURNS = 40_000  # rough microseconds, for each statement of a survey
ALONG = 0.985  # the likeness of steps that lie along the points
NOTHING, ANSWER, WALK = range(3)


class Quality(NamedTuple):
    """More is better, field by field."""

    seen: int = NOTHING
    likeness: float = 0  # of its steps to the points; for an answer, minus its errors
    both_classes: bool = False  # under the wrong labels, a right program may step for one class only
    legal: float = 0  # the share of its steps; where nothing was seen, the lower the sooner it raised
    calm: int = 0  # 1 if it neither raised nor hung; -1 if it ran off the end of the data
    clean: bool = False  # its walk is long enough to tell by, and nothing raised
    ends_right: bool = False
    # Where nothing was seen:
    reached: int = 0  # how many of its assignments and tests ran
    progress: float = 0  # its turns for each row

    def up_to(self, last: str) -> tuple[float, ...]:
        return self[: self._fields.index(last) + 1]


@dataclass(frozen=True)
class Attempt:
    way: Way
    quality: Quality
    error: Failure | None = None
    fired: frozenset[int] = frozenset()  # the sites that ran
    needs: tuple[str, ...] = ()  # the missing modules that it called
    lengths: Mapping[int, int] = field(default_factory=dict)  # of the first value at each site

    @property
    def widths(self) -> list[int]:
        """Of the vectors that may be its weights."""
        sites = self.way.world.current.hooks.sites
        moving = {s.variable for s in sites.values() if s.moves and (s.recurs or s.guard is not None)}
        return [
            length for site, length in self.lengths.items() if length > 1 and sites[site].variable in moving
        ]

    @property
    def found(self) -> bool:
        return self.quality.seen > NOTHING

    @property
    def lawful(self) -> bool:
        """Whether all its steps were legal, on both classes."""
        return self.quality.up_to("legal") == (WALK, 1, True, 1)

    @property
    def perfect(self) -> bool:
        return self.quality.up_to("likeness") == (ANSWER, 0) or (self.lawful and self.quality.calm == 1)

    @property
    def sure(self) -> bool:
        """Whether no other way of running it could show more."""
        return self.perfect and (not self.way.walk or self.quality.clean)


def data_for(way: Way, kind: Kind = "through", budget: int = 60) -> Data:
    return replace(probe(way.serving.features, way.serving.rows, kind), budget=budget)


def survey(way: Way, data: Data, length: int = 1) -> tuple[Survey, Outcome]:
    rows, features = data.X.shape
    # A call that needs the top level to have run needs nothing of the training there.
    first = len(way.world.program.statements) if way.world.program and way.call and way.reruns else 0
    watch = Survey(way.world.current.hooks, TURNS + 60 * rows * features, features + 1, first, length)
    return watch, way.execute(data, watch)


def script_attempts(way: Way) -> list[Attempt]:
    """One for each walk that its top level makes on the probe, or else one that says how far it got."""
    program = way.world.program
    assert program
    data, (watch, _) = data_for(way), survey(way, data_for(way))
    errors = program.errors
    base = _unfound(way, watch, errors, program.failures, program.progress if errors else watch.turns)
    # If the data would not load, odd steps are no surprise.
    unloaded = [error.line for error in errors if issubclass(error.kind, IndexError | ValueError)]
    walks = [w for w in _walks(base, watch, False) if w.fit[0] == 1 or not _before(unloaded, w, watch)]
    # So too if a column that it does not expect may have been taken for a feature.
    walks = [walk for walk in walks if walk.fit[0] > 0.5 or len(way.serving.columns) == 2]
    others = way.others.union(*(walk.updates for walk in walks))
    ways = [replace(way, walk=walk, others=others) for walk in walks]
    # A script runs much that is no part of one walk.
    short = [error.line for error in errors if error.out_of_range]
    qualities = (
        _quality(w, data, None, _before(short, walk, watch)) for w, walk in zip(ways, walks, strict=True)
    )
    found = [
        replace(base, way=w, quality=q, fired=_during(watch, w)) for w, q in zip(ways, qualities, strict=True)
    ]
    return [each for each in found if each.found] or [base]


def call_attempt(way: Way, bias_off: bool, walks_only: bool = False) -> Attempt:
    """Its best walk on the probe, or else its answer."""
    data = data_for(way)
    watch, outcome = survey(way, data)
    errors = [describe(outcome.error, way.world.file)] if outcome.error and outcome.raised else []
    base = _unfound(way, watch, errors, len(errors), watch.turns)
    walks = _walks(base, watch, bias_off)
    walked = (
        replace(way, walk=walks[0], others=way.others.union(*(w.updates for w in walks))) if walks else None
    )
    if walked and is_dual(walks[0].variables[0]) and _answers_otherwise(walked):
        walked = None
    if not (outcome.raised or watch.too_wide or walks_only or (walked and len(walks[0].states) > 1)):
        unseen = _unseen(way, data, outcome, bias_off)
        if unseen and (not walked or unseen[1] < len(data.y) / 4):
            return replace(base, way=replace(way, reader=unseen[0]), quality=Quality(ANSWER, -unseen[1]))
    found = replace(base, way=walked, quality=_quality(walked, data, base.error)) if walked else base
    return found if found.found else base


def _unfound(way: Way, watch: Survey, errors: list[Failure], failures: int, turns: int) -> Attempt:
    fired = frozenset(event.site.id for events in watch.log.values() for event in events[:40])
    program = way.world.program
    reached = len(watch.reached) + len(watch.tested)
    quality = Quality(legal=-failures, reached=reached, progress=min(turns / way.serving.rows, 100))
    needs = tuple(program.needed if program else ())
    return Attempt(way, quality, next(iter(errors), None), fired, needs, watch.reached)


def _walks(base: Attempt, watch: Survey, bias_off: bool) -> list[Walk]:
    way = base.way
    walks = find_walks(watch, data_for(way), bias_off, watch.statement if way.call else None)
    watch.turns += 2000 * len(walks) + way.serving.rows * watch.time // 100  # the cost of finding them
    return [walk for walk in walks if len(walk.states) > 3 or not (base.error and base.error.out_of_range)]


def _answers_otherwise(way: Way) -> bool:
    """The dual form makes its weights only at the end, and may get that wrong."""
    assert way.walk
    data = data_for(way, "easy")
    run, outcome = way.follow(data, 400, 10_000)
    same = answers.matching(outcome.kept, way.serving.features, way.walk.layout, (run.steps or [[0.0]])[-1])
    return outcome.raised or (not same and bool(answers.best_unseen([(outcome.kept, data)], False)))


def _before(lines: Sequence[int | None], walk: Walk, watch: Survey) -> bool:
    first = min(
        (watch.hooks.loops[loop].first for loop in walk.drivers if not watch.hooks.loops[loop].scope),
        default=0,
    )
    return any(line and line < first for line in lines)


def _during(watch: Survey, way: Way) -> frozenset[int]:
    assert way.walk
    first, last = way.walk.span
    events = (event for log in watch.log.values() for event in log if first <= event.time <= last)
    return way.walk.updates | {event.site.id for event in events}


def _quality(way: Way, data: Data, error: Failure | None, stumbled: bool = False) -> Quality:
    assert way.walk
    legal, likeness = way.walk.fit
    run, outcome = way.follow(data, 80 if legal == 1 else 8, 0)
    if way.serving.own and not run.steps:
        return Quality()  # it trains before it makes the data that was replaced
    unsure = legal < 1 or len(way.walk.states) < LUCKY
    if unsure and len(run.steps or []) > 1 and not _heeds(way, data, run):
        return Quality()
    levels = 0.0, *way.world.current.hooks.levels  # its own may not have shown yet
    ends = ([*last[:-1], last[-1] - level] for last in (run.steps or [])[-1:] for level in levels)
    right = any(not answers.errors(end, data) for end in ends)
    # Running out of mistakes may raise. Running off the end of the data means that it wants more rows.
    calm = run.ended not in ("raised", "stuck") or right
    late = describe(outcome.error, way.world.file) if outcome.error and run.error else None
    short = any(each.out_of_range for each in (error, late) if each)
    if calm and not short and right and run.ended == "cut" and not way.walk.pocket:
        # Sized for other data, it may wait for ever to count as many right points as that has.
        # A copy has a plan of its own, so what this run proves is not kept.
        calm = not replace(way).follow(data, 80, 1)[0].open_ended
    right_pocket = right and "size 0" in run.error + (error.words if error else "")
    both = _both_classes([way.walk.layout.read(state) for state in way.walk.states], legal, data)
    # With a feature in place of its label, any step may seem to be for either class.
    both &= legal > 0 or way.serving.columns == COLUMNS[0]
    if legal == 1 and not both:  # at a small rate, its start may keep one class right for long
        large = replace(data, X=256 * data.X)
        both = _both_classes(way.follow(large, 30, 0)[0].steps or [], legal, large)
    return Quality(
        WALK,
        1 if likeness > ALONG else round(likeness, 2),
        both,
        round(legal, 2) * both,
        -1 if short and not right_pocket else calm,
        not (error or stumbled) and len(way.walk.states) > 2,
        right,
    )


def _heeds(way: Way, data: Data, run: Run) -> bool:
    """Whether it walks otherwise on other labels and points; for data that it makes, on each column."""
    if way.serving.own and way.walk and way.walk.fit[1] < ALONG:
        return False
    turns = 1 - 3 * np.eye(way.serving.features) if way.serving.own else [-2]

    def differs(X: Array = data.X, y: Array = data.y) -> bool:
        return (way.follow(replace(data, X=X, y=y), 8, 0)[0].steps or [])[:8] != (run.steps or [])[:8]

    # It may name its classes in the order in which they come.
    relabelled = differs(y=-data.y) or differs(y=np.append(data.y[0], -data.y[1:]))
    return relabelled and all(differs(X=data.X * turn) for turn in turns)


def _both_classes(steps: list[list[float]], legal: float, data: Data) -> bool:
    """Whether it has stepped the right way for a point of each."""
    if len(steps) < 3:
        return False
    states = np.nan_to_num(steps[:60])[:, :-1].clip(-1e100, 1e100)
    angles = cosines(np.diff(states, axis=0), data.y[:, None] * data.X)
    batch = legal == 1 and angles.max(axis=1).min() < EXACT
    return bool(batch) or len(set(data.y[angles.argmax(axis=1)[angles.max(axis=1) > 0.99]])) == 2


def _unseen(way: Way, data: Data, surveyed: Outcome, bias_off: bool) -> tuple[answers.Reader, int] | None:
    if not surveyed.error and not answers.best_unseen([(surveyed.kept, data)], bias_off):
        return None
    runs = [(way.follow(data, 120, 0)[1].kept, data)]
    first = answers.best_unseen(runs, bias_off)
    biased = (each for each in answers.readers(runs[0][0], data.X.shape[1], [1.0]) if each.bias_fits)
    if first and any(reader.layout.position != "absent" for reader in biased):
        off = data_for(way, "off")
        runs.append((way.follow(off, 120, 0)[1].kept, off))
    return answers.best_unseen(runs, bias_off) if runs[-1][0] else first
