"""Say which faults may be our misreading of a program, and so must not fail it."""

import re
from collections.abc import Iterable, Iterator

from perceptron_properties.faults import FAULTS, OTHER_WORDS
from perceptron_properties.runs import LAWFUL
from perceptron_spec.homework.calling.calls import ATTRIBUTES, GLOBALS
from perceptron_spec.homework.calling.roles import MADE_UP
from perceptron_spec.homework.calling.shapes import SIGNED
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.finding.callables import reach
from perceptron_spec.homework.watching.names import NTU_FILE, OTHER_KIND, SPLITS, VOTED, algorithm_named
from perceptron_spec.homework.watching.uses import NUMBER
from perceptron_spec.homework.watching.views import is_dual, is_history
from perceptron_spec.homework.watching.walks import LUCKY
from perceptron_spec.homework.world.files import LABELS

UNNAMED = ""
ODD = (UNNAMED, "reversed-bias", "overwritten-bias")  # steps that a misreading may give
ANY = (UNNAMED, *FAULTS, *OTHER_WORDS)
RARE = ("decay", "overwrites", "keeps-last", "ignored-feature")  # and nonsense may look like them
OF_ENDING = ("one-pass", "stops-early", "stops-one-short")
UNDER_ANY_ACTIVATION = ("wrong-sign", "label-left-out", "overwrites", "ignored-feature", "skips-last")
ACTIVATION = re.compile(r"f|(?!.*(deriv|grad|prime)).*(ac?tiv|step|sign|transfer).*", re.IGNORECASE)
RESCALES = {"std", "fit_transform", "log1p", "eig", "eigh", "svd"}
OTHER_STEPS = re.compile("batch_?size|mini_?batch|(class|sample)_weight", re.IGNORECASE)
SMOOTH = {"exp", "expit", "tanh"}


def doubts(way: Way, title: str) -> dict[str, str]:
    return {fault: why for faults, why in _doubts(way, title) for fault in faults}


def _doubts(way: Way, title: str) -> Iterator[tuple[Iterable[str], str]]:
    """The weightiest last."""
    text, walk = way.world.program.text if way.world.program else "", way.walk
    if re.search(r"\.unique\(\)|list\(set\(", text):
        yield ["shuffled-labels"], "it may take whichever class comes first for the positive one"
    if way.reruns and not way.serving.own and way.serving.labels == LABELS[0]:
        yield ["zero-one-labels"], "its file may have other labels than ±1"
    if way.reruns and way.world.program and way.world.program.server.feature_names and "csv" in text:
        yield [*ODD, "ignored-feature"], "a column that it looks up by name may be no feature"
    if way.world.program and way.world.program.server.wants_whole_numbers:
        yield (*ODD, "updates-on-right", "integer-weights", "raises"), "it reads whole numbers only"
    if walk and walk.fit[0] < 1 and (len(way.serving.columns) > 2 or abs(walk.layout.scale) != 1):
        yield (*ODD, "updates-on-right"), "its columns or its bias input had to be guessed"
    # Where only its bias is odd, its features show that the data was read rightly.
    if way.reruns and walk and walk.fit[0] < 0.1 and not NTU_FILE.search(text):
        yield (UNNAMED, *RARE), "its file may be laid out in a way that we did not try"
    if way.call and not way.call.labelled and walk and (walk.fit[0] < 0.1 or way.call.shape.form == SIGNED):
        yield [UNNAMED], "it may take its labels in a way that we did not try"
    if way.call and not way.call.labelled:
        yield ["shuffled-labels"], "it may work the labels out itself"
    if way.reruns and walk and is_dual(walk.variables[0]):
        yield ["updates-on-right"], "only its counts were seen, and not the points that it read"
    if text and not walk:
        yield (*ODD, "frozen-bias", "updates-on-right"), "no variable of it was seen to move like weights"
    if way.reruns and SPLITS.search(text):
        unmet = () if way.serving.own else (*OF_ENDING, "skips-last")  # the case may have replaced that share
        yield (*ODD, *unmet), "it may train on only a share of the rows"
    if way.serving.own:
        yield _of_own_data(way), f"the case was put in place of its {way.serving.own.names}"
    if way.serving.own and re.search(r"\[0?: *\d\d+[\],]", text):
        yield (*OF_ENDING, "skips-last"), "it may train on only the first of its rows"
    sites = [way.world.current.hooks.sites[site] for site in walk.updates] if walk else []
    if way.reruns and not any(site.index for site in sites):
        yield ["frozen-bias"], "its bias input may be 0 on purpose, as some questions ask"
    if any(site.rounds for site in sites):
        yield (*ODD, "decay", "updates-on-right", "frozen-bias"), "it rounds its weights"
    if walk and walk.grows:
        yield OF_ENDING, "it trains many times, with budgets that differ"
    if way.call and walk and not (walk.drivers or way.call.shape.singly):
        yield ["skips-first", "skips-last"], "it makes one step, and something else may pick the point"
    if way.call and way.call.stepwise and walk and walk.drivers and walk.fit[0] == 1:
        yield (UNNAMED, "ignores-budget"), "it may step several times on one point"
    if way.serving.own and not way.call and _keeps_its_weights(way):
        yield ["one-pass"], "it takes or keeps its weights, so that it can be called again"
    if way.call and way.call.loader in (ATTRIBUTES, GLOBALS):
        yield (*ODD, "raises", "skips-last"), "the case was put straight into its variables"
    if way.call and way.call.roles & MADE_UP:
        of_score = all(ACTIVATION.fullmatch(each.name) for each in way.call.having(*MADE_UP))
        plain = UNDER_ANY_ACTIVATION if of_score and "classifier" not in way.call.roles else ()
        yield {*ANY}.difference(plain), "it is handed a function, which we made up"
    if way.call and sum(each.role == "y" for each in way.call.passed[-1]) > 1:
        yield ANY, "it was handed the labels twice, and one of the two may be for its own prediction"
    if way.call and any(each.use not in (*NUMBER, "factor") for each in way.call.having("unknown")):
        yield ["raises"], "a parameter whose value was guessed may have made it raise"
    guess = way.call.shape.unknown if way.call and "unknown" in way.call.roles else "50"
    if guess == "len(y)":
        yield ODD, "a parameter that was taken for the number of rows may be a rate"
    elif guess != "50":
        yield (*OF_ENDING, "skips-last"), "a parameter whose value was guessed may have cut it short"
    if (walk and is_history(walk.variables[0])) or algorithm_named(title) == "averaged":
        yield ["wrong-predictions"], "it may predict from all the weights that it has had"
    hooks, in_training = way.world.current.hooks, _names_in_training(way)
    if SMOOTH & in_training:
        faults = *ODD, "updates-on-right", "delta-step", "raises"
        yield faults, "it computes a smooth activation, as a gradient unit does"
    if re.search("regress|descent", title, re.IGNORECASE) and "perceptron" in text.lower():
        yield ["delta-step"], "it is named as a regression, which may stand beside the perceptron"
    if way.call and (RESCALES | hooks.centres) & in_training:
        yield (*ODD, *RARE, "updates-on-right", "shuffled-labels"), "it may standardise the points"
    if {"round", "around"} & in_training:
        yield ["wrong-answer"], "it may round its answer"
    if any(OTHER_STEPS.search(name) for each in in_training for name in hooks.read.get(each, [each])):
        yield (UNNAMED, "updates-on-right"), "it may weigh its points, or sum a few at a time"
    if OTHER_KIND.search(title) or (sites and all(OTHER_KIND.search(site.scope) for site in sites)):
        yield ANY, "it is named as another kind of learner"
    if VOTED.search(title):
        yield [LAWFUL], "it is named as a voted perceptron, and no law covers its vote"


def _of_own_data(way: Way) -> Iterable[str]:
    walk, program = way.walk, way.world.program
    if not walk or not program:
        return *ODD, "shuffled-labels", "raises"
    if program.server.opened and (walk.fit[0] < 1 or len(walk.states) < LUCKY):
        return ANY  # both its file and what it makes of that are ours, and nothing shows that they fit
    # A wrong sign makes no legal step. Rows that are already times their label end in what looks like one.
    signs = ["wrong-sign"] * (walk.fit[0] > 0.1) + ["label-left-out"] * (walk.layout.scale < 0)
    return *ODD, "shuffled-labels", "raises", *signs


def _keeps_its_weights(way: Way) -> bool:
    """Whether a function updates weights that outlast the call."""
    hooks, variable = way.world.current.hooks, way.walk.variables[0] if way.walk else ""
    sites = [site for site in hooks.sites.values() if site.variable == variable]
    given = variable.startswith(".") or any(site.entry for site in sites)
    return given and all(site.scope for site in sites if site.moves)


def _names_in_training(way: Way) -> set[str]:
    hooks = way.world.current.hooks
    if way.call:
        return reach(way.call, hooks)
    loops = [hooks.loops[loop] for loop in way.walk.drivers] if way.walk else []
    return {name for loop in loops for each in loop.mentions for name in hooks.reach(each)}
