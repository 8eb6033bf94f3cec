"""List the calls that a function or class offers, and say which of them may train."""

import inspect
import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from types import FunctionType
from typing import Any

from perceptron_spec.homework.calling import roles
from perceptron_spec.homework.calling.calls import ATTRIBUTES, GLOBALS, Call
from perceptron_spec.homework.calling.holders import Holder
from perceptron_spec.homework.watching.hooks import Hooks

PERCEPTRON = re.compile(r"percep|pocket|pla($|[^a-z])|update_?weights", re.IGNORECASE)
TRAINS = re.compile(r"fit|train|learn|update|run|" + PERCEPTRON.pattern, re.IGNORECASE)
NOT_TRAINING = re.compile(
    r"plot|eval|test|predict|accura|loss|error|score|load|read|split|single", re.IGNORECASE
)
LOADS = re.compile("load|set|input|init|add|read|get_?data", re.IGNORECASE)
HANDED = {
    "error": re.compile(r"e|err(o|or|eur)?|delta|diff|loss", re.IGNORECASE),
    "prediction": re.compile(r".*(pred|hat|guess).*|(actual|real|calculated)_?out(put)?", re.IGNORECASE),
}


def reach(call: Call, hooks: Hooks) -> set[str]:
    return hooks.reach("__init__" if call.method == "" else call.method or call.name)


def calls_another(call: Call, inner: Call, hooks: Hooks) -> bool:
    return (inner.method or inner.name) in reach(call, hooks) - {call.method or call.name}


def may_train(call: Call, hooks: Hooks) -> bool:
    return bool(reach(call, hooks) & hooks.trains)


def reads_files(call: Call, hooks: Hooks) -> bool:
    mentioned = reach(call, hooks) | hooks.reach("__init__") | hooks.reach(call.loader)
    return bool(
        mentioned
        & {"open", "loadtxt", "genfromtxt", "fromfile", "read_csv", "read_table", "loadmat", "stdin"}
    )


def says_it_trains(call: Call) -> bool:
    name = call.method or call.name
    return bool(TRAINS.search(name)) and not NOT_TRAINING.search(name)


def calls_of(name: str, target: Any, settings: dict[str, Any], hooks: Hooks) -> Iterator[Call]:
    """A function, or each method of a class and its constructor alone."""
    if not isinstance(target, type):
        groups = roles.parameters([target], settings, [False], hooks)
        yield Call(name, target, None, groups, settings)
        return
    methods = [each for each, _ in inspect.getmembers(target, inspect.isroutine) if not each.startswith("_")]

    def calling(*chain: str) -> Call:
        functions = [target, *(getattr(target, each, None) for each in chain)]
        unbound = [isinstance(inspect.getattr_static(target, each, None), FunctionType) for each in chain]
        groups = roles.parameters(functions, settings, [False, *unbound], hooks)
        return Call(name, target, chain[-1], groups, settings, loader="".join(chain[:-1]))

    methods.sort(key=lambda each: "test" in each.lower())
    idle = (each for each in methods if LOADS.match(each) and not hooks.reach(each) & hooks.trains)
    loader = next((each for each in idle if calling(each).roles & {"X", "path"}), None)
    # To call again what its constructor has called would start a second walk.
    called = getattr(getattr(target.__init__, "__code__", None), "co_names", ())  # type: ignore[misc]
    for method in [*(each for each in methods if each not in called or "X" not in calling("").roles), ""]:
        call = calling(method)
        yield calling(loader, method) if loader and method and not call.roles & {"X", "path"} else call
        if method and any(p.role == "y" or p.guessed for p in call.passed[-1]) and may_train(call, hooks):
            earlier = (calling(each, method) for each in methods if _leaves_for(each, method, hooks))
            shown = (e for e in earlier if e.labelled and [p.role for p in e.parameters[1]] == ["X"])
            yield from (replace(each, looks=True) for each in islice(shown, 1))


def with_own_predictions(call: Call, hooks: Hooks) -> Iterator[Call]:
    """A step that is handed its prediction or its error gets that from another of its methods."""
    handed = {
        each: role for each in call.passed[-1] for role, name in HANDED.items() if name.fullmatch(each.name)
    }
    for name, method in inspect.getmembers(call.target, inspect.isfunction) if call.method and handed else ():
        if method.__code__.co_argcount == 2 and name[0] != "_" and not hooks.reach(name) & hooks.trains:
            yield replace(call.recast(handed), guess=name)


def _leaves_for(first: str, second: str, hooks: Hooks) -> bool:
    """Whether one method only sets an attribute that another reads without calling it, such as an output."""
    needed = hooks.reach(second)
    sites = (site for site in hooks.sites.values() if site.scope.endswith(f".{first}"))
    return first not in needed and any(site.variable[1:] in needed and not site.moves for site in sites)


def with_slots(call: Call, hooks: Hooks) -> Call | None:
    """The call with the data put straight into the empty lists that it trains on, as clicks would."""
    gone_through = [
        name
        for function in sorted(reach(call, hooks))
        for name, use in hooks.uses.get(function, {}).items()
        if use == "sequence" and (name[0] == "." if call.method else name in hooks.outer[function])
    ]
    lists = [name.lstrip(".") for name in gone_through if name.lstrip(".") in hooks.emptied]
    counted = {site.variable.lstrip(".:") for site in hooks.sites.values() if site.recurs}
    slots = roles.slots(lists, sorted(reach(call, hooks) & hooks.emptied - counted))
    if not slots or call.method == "" or (call.roles & {"X", "negatives", "path"} and not call.loader):
        return None
    if call.method:
        return replace(call, parameters=[call.parameters[0], slots, call.parameters[-1]], loader=ATTRIBUTES)
    return replace(call, parameters=[*call.parameters, slots], loader=GLOBALS)


def holder_for(call: Call, classes: Iterable[type], hooks: Hooks) -> Holder | None:
    """The class whose attributes its training reads most, other than its own; or else one that has them."""

    def read(kind: type) -> int:
        made = vars(kind).get("__init__")
        names = {*vars(kind), *(made.__code__.co_names if made else ())}
        return len({name for name in names if not name.startswith("__")} & reach(call, hooks))

    others = [kind for kind in classes if kind is not call.target and not hooks.trains & vars(kind).keys()]
    others = [
        kind for kind in others if inspect.isfunction(vars(kind).get("__init__")) or "_fields" in vars(kind)
    ]
    parts = ChainMap(*(hooks.parts.get(each, {}) for each in ("__init__", *sorted(reach(call, hooks)))))
    kind = max(filter(read, others), key=read, default=None)
    own = kind and Holder.own(kind)
    for label in (name for name in parts if name != "y" and roles.role_named(name) == "y"):
        if {"x", "y"} <= parts.keys() and not (own and len(own.fields) > 2):
            return Holder(("x", "y", label))  # its own points work their labels out
    if own:
        return own
    for function in call.method or call.name, *sorted(reach(call, hooks)):
        for keyed, names in (False, hooks.fields), (True, hooks.keys):
            if len(fields := names.get(function, [])) > 1:
                return Holder.made_up(fields, keyed)
    named = {roles.role_named(name): name for name in parts}
    return Holder((named["X"], named["y"]), keyed=parts[named["y"]]) if {"X", "y"} <= named.keys() else None
