"""Find where a call that works hands over its weights, its pocket, its count and its predictions."""

import re
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from perceptron_properties.runs import Run
from perceptron_properties.verdict import Algorithm
from perceptron_spec.homework.calling import answers
from perceptron_spec.homework.calling.shapes import FORMS, ONES
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.finding.abilities import named_as
from perceptron_spec.homework.finding.attempts import data_for
from perceptron_spec.homework.finding.doomed import is_in_the_source
from perceptron_spec.homework.watching.probes import ROWS
from perceptron_spec.homework.watching.watch import Watch

DISCOVERY_PATIENCE = 60_000
PREDICTS = re.compile(r"predict|classify|forward|output|evaluate|test")


def with_answer(way: Way, asked: Algorithm | None) -> Way:
    if not way.call:
        return way
    data = data_for(way, "easy", budget=60 if way.serving.rows <= ROWS else 10)
    features, walk = way.serving.features, way.walk
    most = 400 if not walk or walk.fit[0] == 1 else 60
    run, outcome = way.follow(data, most, DISCOVERY_PATIENCE)
    if outcome.error:  # perhaps it needs mistakes, or a smaller budget, to get to its end
        run, outcome = way.follow(data_for(way, "noisy", budget=2), most, DISCOVERY_PATIENCE)
    kept, reader, noisy = outcome.kept, way.reader, []
    if walk and way.call.method and "model" in kept:  # what its training never mentions is left from before
        mentioned = way.world.current.hooks.reach(way.call.method)
        attributes = getattr(kept["model"], "__dict__", {}).items()
        kept["model"] = SimpleNamespace(**{name: value for name, value in attributes if name in mentioned})
    if walk and (walk.pocket or answers.flags(kept)):
        budgets = (7, 12, 18, 25) if "budget" in way.call.roles else (1,)
        noisy = [way.follow(data_for(way, "noisy", budget), 400, DISCOVERY_PATIENCE) for budget in budgets]
    if walk and run.steps:
        live = answers.matching(kept, features, walk.layout, run.steps[-1], walk.variables)
        due = "averaged" in (asked, named_as(way))
        other = answers.resembling(kept, features, walk.layout, run.steps[-1], walk.variables[0], due)
        averaged = due or (other and other.vector[0] == "result" and live and live.vector[0] != "result")
        live = None if due and live and live.in_history else live
        reader = (other or live) if averaged else (live or other)
        if walk.pocket:
            reader = _pocket_reader(way, noisy, "pocket" in (asked, named_as(way)))
        elif "pocket" in (asked, named_as(way)):
            reader = _best_on_noise(way) or reader
    count = answers.count_path(kept, len(run.steps) - 1) if run.steps else None
    claim = answers.claim_path(kept, noisy[0][1].kept) if noisy else None
    return replace(way, reader=reader, count=count, claim=claim)


def _pocket_reader(way: Way, noisy: list[tuple[Run, Any]], due: bool) -> answers.Reader | None:
    """Where it hands its pocket over. If it must and only hands over its live weights, that is its answer."""
    assert way.walk
    ended = [(run, outcome.kept) for run, outcome in noisy if run.steps and run.pockets and outcome.kept]
    for run, kept in sorted(ended, key=lambda pair: pair[0].steps[-1] == pair[0].pockets[-1])[:1]:  # type: ignore[index]
        assert run.steps and run.pockets
        pocket, live = (
            answers.matching(kept, way.serving.features, way.walk.layout, w[-1])
            for w in (run.pockets, run.steps)
        )
        return pocket or (
            live if due and live and live.vector[0] == "result" and not live.in_history else None
        )
    return None


def _best_on_noise(way: Way) -> answers.Reader | None:
    """With no variable that is plainly its pocket: the best of its states that it hands over."""
    assert way.walk
    for budget in (12, 25):
        data = data_for(way, "noisy", budget)
        run, outcome = way.follow(data, 400, 0)
        for state in sorted(run.steps or [], key=lambda state: answers.errors(state, data))[:12]:
            reader = answers.matching(outcome.kept, way.serving.features, way.walk.layout, state)
            if (
                reader
                and any(state)
                and state != (run.steps or [])[-1]
                and reader.named
                and not reader.is_start
            ):
                return reader
    return None


def with_predictions(way: Way) -> Way:
    call = way.call
    if not call or call.method is None or not way.reader:
        return way
    data, methods = data_for(way, "easy"), [name for name in dir(call.target) if PREDICTS.fullmatch(name)]
    if not methods:
        return way
    run, outcome = way.follow(replace(data, budget=3), 400, DISCOVERY_PATIENCE)
    if not run.weights:
        return way
    sets = data.X, data.X / 256  # on small points, only the right bias input will do
    right = [np.where(X @ run.weights[:-1] + run.weights[-1] > 0, 1, -1).tolist() for X in sets]
    form, labels = FORMS[call.shape.form]
    if not labels or "class" in call.shape.form:
        form = "{X}.tolist()" if "lists" in call.shape.form else "{X}"
    result = outcome.names.get("result")
    model = "result" if type(result) is call.target and result is not outcome.names["model"] else "model"
    text = way.world.program.text if way.world.program else ""
    nearly, readable, raising = dict[str, Way](), list[Way](), list[Way]()
    way.world.current.use(Watch(way.world.current.hooks, 10**6))
    for method in sorted(methods, key=lambda name: name != "predict"):
        # A caller who adds the bias input adds it in one place.
        for ones in (call.shape.ones, "") if call.shape.ones else ONES:
            points = form.format(X=ONES[ones].format(X="X"))
            for source in f"{model}.{method}({points})", f"[{model}.{method}(x) for x in {points}]":
                each = replace(way, call=replace(call, predict=source))
                said, (failure, _) = zip(*(each.predictions(outcome.names, X) for X in sets), strict=True)
                if list(said) == right and nearly.keys() <= {method}:
                    return each
                if said[0] == right[0]:
                    nearly.setdefault(method, each)
                elif method == "predict" and ones == call.shape.ones:
                    readable += [each] * bool(said[0])
                    if text and failure and is_in_the_source(failure, text):
                        raising.append(replace(each, cannot_predict=True))
    return [*nearly.values(), *readable, *raising, way][0]
