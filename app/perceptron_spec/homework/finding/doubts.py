"""Say which faults may be our misreading of a program, and so must not fail it."""

from collections.abc import Iterable, Iterator
from itertools import permutations

from perceptron_properties.faults import FAULTS, OTHER_WORDS
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.watching.names import OTHER_KIND, SPLITS
from perceptron_spec.homework.watching.views import is_history
from perceptron_spec.homework.watching.walks import LUCKY

UNNAMED = ""
ANY = (UNNAMED, *FAULTS, *OTHER_WORDS)
OF_ENDING = ("one-pass", "stops-early", "stops-one-short")
SMOOTH = {"exp", "expit", "tanh"}


def doubts(way: Way, title: str) -> dict[str, str]:
    return {fault: why for faults, why in _doubts(way, title) for fault in faults}


def _doubts(way: Way, title: str) -> Iterator[tuple[Iterable[str], str]]:
    """The weightiest last."""
    text, walk = way.world.program.text if way.world.program else "", way.walk
    if ".unique()" in text:
        yield ["shuffled-labels"], "it may take whichever class comes first for the positive one"
    if text and not walk:
        yield [UNNAMED, "frozen-bias"], "no variable of it was seen to move like weights"
    if way.reruns and SPLITS.search(text):
        yield [UNNAMED], "it may train on only a share of the rows"
    if way.serving.own:
        # Both its file and what it makes of that are ours, and a few steps do not show that they fit.
        lucky = (
            walk and 1 < len(walk.states) < LUCKY and way.world.program and way.world.program.server.opened
        )
        mixed = ["wrong-sign"] if walk and walk.fit[0] > 0.1 else []  # a wrong sign makes no legal step
        faults = ANY if lucky else (UNNAMED, "shuffled-labels", "raises", *mixed)
        yield faults, f"the case was put in place of its {way.serving.own.names}"
    sites = [way.world.current.hooks.sites[site] for site in walk.updates] if walk else []
    if way.reruns and not any(site.index for site in sites):
        yield ["frozen-bias"], "its bias input may be 0 on purpose, as some questions ask"
    loops = [way.world.current.hooks.loops[loop] for loop in walk.drivers] if walk and walk.restarts else []
    if any(inner.bounds & outer.counters for inner, outer in permutations(loops, 2)):
        yield OF_ENDING, "it trains many times, with budgets that differ"
    if way.call and walk and not (walk.drivers or way.call.shape.singly):
        yield ["skips-first", "skips-last"], "it makes one step, and something else may pick the point"
    if way.call and "unknown" in way.call.roles:
        yield ["updates-on-right"], "a parameter whose value was guessed may be a margin"
        if way.call.shape.unknown not in ("50", "len(y)"):
            yield (*OF_ENDING, "skips-last"), "a parameter whose value was guessed may have cut it short"
    if walk and is_history(walk.variables[0]):
        yield ["wrong-predictions"], "it keeps all its weights, and may let them vote"
    if SMOOTH & _names_in_training(way):
        faults = UNNAMED, "updates-on-right", "delta-step", "raises"
        yield faults, "it computes a smooth activation, as a gradient unit does"
    if OTHER_KIND.search(title):
        yield ANY, "it is named as another kind of learner"


def _names_in_training(way: Way) -> set[str]:
    hooks = way.world.current.hooks
    if way.call:
        return hooks.reach(way.call.method or way.call.name)
    loops = [hooks.loops[loop] for loop in way.walk.drivers] if way.walk else []
    return {name for loop in loops for each in loop.mentions for name in hooks.reach(each)}
