"""Say which faults may be our misreading of a program, and so must not fail it."""

import re
from collections.abc import Iterable, Iterator

from perceptron_properties.faults import FAULTS, OTHER_WORDS
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.watching.names import OTHER_KIND, SPLITS
from perceptron_spec.homework.watching.views import is_history

UNNAMED = ""
ANY = (UNNAMED, *FAULTS, *OTHER_WORDS)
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
        yield [UNNAMED, "shuffled-labels"], f"the case was put in place of its {way.serving.own.names}"
    sites = [way.world.current.hooks.sites[site] for site in walk.updates] if walk else []
    if way.reruns and re.search(r"\b[xX]_?0 *=", text) and not any(site.index for site in sites):
        yield ["frozen-bias"], "it sets its own bias input, and some questions ask for an input of 0"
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
