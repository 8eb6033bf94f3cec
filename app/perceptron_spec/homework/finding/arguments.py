"""Find the shape in which a function or method takes its arguments."""

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from perceptron_spec.homework.calling import roles
from perceptron_spec.homework.calling.calls import ATTRIBUTES, Call
from perceptron_spec.homework.calling.shapes import BY_FEATURE, FORMS, NUMBERED, SIGNED, SINGLY, STARTS, Shape
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.finding.attempts import Attempt, Quality, call_attempt, data_for
from perceptron_spec.homework.finding.bias_input import SPELT_OUT, settle
from perceptron_spec.homework.finding.callables import reach, reads_files, with_own_predictions
from perceptron_spec.homework.finding.search import search
from perceptron_spec.homework.finding.sizes import Sizes
from perceptron_spec.homework.watching.hooks import Hooks
from perceptron_spec.homework.watching.names import BIAS_NAME, own_name
from perceptron_spec.homework.watching.uses import NUMBER
from perceptron_spec.homework.world.files import SEPARATORS

JOINS_LISTS = re.compile(r"\[-?1\.?0?\] *\+ *\w|[^\]] *\+=? *\[-?1\.?0?\]")  # `[1] + x` spoils an array
SHUFFLES_LISTS = re.compile(r"(?<!\.)\brandom\.shuffle|from random import .*shuffle")  # and so does this
MAKES_ARRAYS = re.compile(r"loadtxt|genfromtxt|array\(|\.values\b|to_numpy")
INNER_INDEX = re.compile(r"\]\[([-\d:]+)\]")  # as in `data[i][0]`
READS_DICTS = re.compile(r"\.(items|keys)\(\)|defaultdict|Counter")
ONE_POINT = re.compile(
    r"(partial_?)?(fit|train|learn|step|teach)_?(one|once|step|single|online)?", re.IGNORECASE
)


def search_call(base: Way, call: Call, sizes: Sizes, text: str, tries: int) -> Attempt:
    """Where `base` reruns the file's top level, the call reads what that sets up."""
    call = _with_start_found(call, base.world.current.hooks)
    if call.holder:
        sizes = sizes.with_widths([call.holder.width])
    if call.columns:
        sizes = replace(sizes, features=[call.columns])
        whole = _search_shapes(base, call, sizes, text, tries, [BY_FEATURE])
        return (
            whole if whole.way.walk or not call.method else _point_by_point(base, call, sizes, text) or whole
        )
    if call.looks:
        return _point_by_point(base, call, sizes, text) or Attempt(replace(base, call=call), Quality())
    for fed in with_own_predictions(call, base.world.current.hooks):
        if (found := _point_by_point(base, fed, sizes, text)) and found.sure:
            return found
    best = _search_shapes(base, call, sizes, text, tries)
    # What was taken for the labels by its place alone may be something else, after a table.
    tabled = call.recast(
        {p: "one" if p.use == "factor" else "unknown" for p in call.having("y") if p.guessed}
    )
    if not (best.way.walk or best.perfect) and tabled.roles != call.roles:
        other = _search_shapes(base, tabled, sizes, text, tries // 4)
        best = other if other.found and other.quality > best.quality else best
    if best.way.walk and best.way.call and not best.lawful and SPELT_OUT.search(text):
        narrower = (replace(sizes, features=[width]) for width in (2, 3))
        others = (_search_shapes(base, call, each, text, 0, [best.way.call.shape.form]) for each in narrower)
        best = next((other for other in others if other.sure and other.lawful), best)
    if best.quality.legal < 1 and "X" in tabled.roles and "y" not in tabled.roles:
        # Such rows fit any function of one table, so they count only where every step is then legal.
        signed = _search_shapes(base, tabled, sizes, text, 0, [SIGNED])
        best = signed if signed.quality.legal == 1 else best
    if not best.way.walk and call.method and {"X", "y"} <= call.roles:
        best = _point_by_point(base, call, sizes, text) or best
    return best


def _point_by_point(base: Way, call: Call, sizes: Sizes, text: str) -> Attempt | None:
    """A method that updates alike on every point may be meant for mistakes only, so it is no learner."""
    forms = [form for form in FORMS if SINGLY in form and "objects" not in form]
    forms = [form for form in forms if "dicts" not in form or READS_DICTS.search(text)]
    found = _search_shapes(base, call, sizes, text, 0, forms)
    named = call.columns or not any(each.guessed for each in call.having("y"))
    return found if found.sure or (named and _decides(found)) else None


def _decides(attempt: Attempt) -> bool:
    """Whether, under labels of ±1, it leaves some points alone or suits its step to them."""
    way, call = attempt.way, attempt.way.call
    if not (way.walk and call) or attempt.error:
        return False
    signed = replace(way, call=replace(call, shape=replace(call.shape, classes=(-1, 1))))
    data = data_for(way)
    moves = np.diff(signed.follow(data, 60, 0)[0].steps or [[0.0]], axis=0)[:, :-1]
    if len(moves) != len(data.y):
        return len(moves) not in (0, (data.y > 0).sum(), (data.y < 0).sum())
    sizes = np.linalg.norm(moves, axis=1) / np.linalg.norm(data.X, axis=1)
    return not np.allclose(sizes, sizes[0], rtol=1e-3, atol=0)


def _search_shapes(
    base: Way, call: Call, sizes: Sizes, text: str, tries: int, forms: Sequence[str] = ()
) -> Attempt:
    world, serving = base.world, base.serving if base.reruns else None
    has = {parameter.role for group in call.parameters for parameter in group}
    given, labelled = bool(has & {"X", "negatives"}), call.labelled
    reads = reads_files(call, world.current.hooks)
    counts = any(each.use in NUMBER for each in call.having("unknown"))
    preparations = list(_preparations(call, world.current.hooks))
    choices: dict[str, Sequence[Any]] = {
        "ones": ["", "last", "first"] if "negatives" in has else ["", "first", "last"] if given else [""],
        "classes": sizes.classes[: 1 if "negatives" in has else None],
        "start": list(STARTS) if "start" in call.roles else [None, *["flat"] * ("start" in has)],
        "form": forms or (_forms(call, labelled, text, reads) if given else ["rows"]),
        "extra": [0, 1, -1] if has & {"features", "start"} or preparations or counts else [0],
        "features": [serving.features] if serving and serving.own else sizes.features,
        "unknown": _guesses(call, text) if "unknown" in has else ["50"],
        "prepare": ["", *preparations],
        "rows": sizes.rows,
        "separators": sizes.separators
        if (serving or not given or (reads and not labelled)) and not base.serving.own
        else SEPARATORS[:1],
        # Given its data, it may still look for a file that it can do without.
        "absent": [False, True]
        if given and not serving and "open" in reach(call, world.current.hooks)
        else [False],
    }
    bias_off = roles.turns_bias_off(
        [call.target, getattr(call.target, call.method or "", None)], call.settings
    )

    walked, label = False, world.program.server.label_name if world.program else "y"

    def once(
        features: int, ones: str, rows: int, separators: tuple[str, str], absent: bool, **shape: Any
    ) -> Attempt:
        nonlocal walked
        sized = replace(base.serving, features=features, rows=rows)
        low, high = map(str, shape["classes"])
        laid_out = replace(sized, separators=separators, labels=(low, high), absent=absent)
        way = replace(
            base, call=replace(call, shape=Shape(**shape, ones=ones, label=label)), serving=laid_out
        )
        found = call_attempt(way, bias_off, walks_only=walked)
        walked |= bool(found.way.walk and len(found.way.walk.states) > 2)
        return found

    def attempt(features: int, ones: str, **rest: Any) -> Attempt:
        place = "" if bias_off or not given else "last" if "negatives" in has else "first"
        return settle(partial(once, **rest), features, ones, place, sizes, text)

    return search(world.current, choices, attempt, tries)


def _forms(call: Call, labelled: bool, text: str, reads: bool) -> list[str]:
    names = [each.name for each in call.having("X", "y")]
    apt = {
        "frame": bool(re.search(r"pandas|\.(i?loc|columns|iterrows|values(?!\())\b", text)),
        "path": reads,
        SIGNED: False,
        BY_FEATURE: False,
        "one pair": bool(re.search(r"\w\[1\]|, *\w+ *= *\w+$", text, re.MULTILINE)),
        NUMBERED: bool(re.search(r", *1: *\]", text)),
        "object": bool(call.holder),
        "dicts": bool(READS_DICTS.search(text)),
        "by class": len({re.sub(r"_?(\d|[abAB])$", "", name) for name in names}) < len(names)
        or all(each.guessed for each in call.having("X", "y")),
        SINGLY: bool(ONE_POINT.fullmatch(call.method or "")),
    }
    forms = (form for form, (_, labels) in FORMS.items() if bool(labels) == labelled)
    fitting = [form for form in forms if all(fits for word, fits in apt.items() if word in form)]
    if JOINS_LISTS.search(text) or (SHUFFLES_LISTS.search(text) and not MAKES_ARRAYS.search(text)):
        fitting.sort(key=lambda form: "lists" not in form)
    if {*INNER_INDEX.findall(text)} == {"0", "1"}:
        fitting.sort(key=lambda form: "pairs" not in form)
    return fitting


def _with_start_found(call: Call, hooks: Hooks) -> Call:
    """Whatever its name, a parameter that the function adds to is its start."""
    if not all(BIAS_NAME.fullmatch(each.name) for each in call.having("start")):
        return call
    moved = {site.variable.rpartition(".")[2] for site in hooks.sites.values() if site.moves and site.loops}
    starts = [p for p in call.having("unknown", "y") if f"{call.method or call.name}:{p.name}" in moved]
    biases = call.having("start") if starts else []  # beside it, `w0` is the bias
    return call.recast(dict.fromkeys(starts, "start") | dict.fromkeys(biases, "bias start"))


def _guesses(call: Call, text: str) -> list[str]:
    """Values for a parameter of unknown use. The words that it is compared with come first."""
    names = [each.name for each in call.having("unknown")]
    found = (mode for name in names for mode in re.findall(rf"\b{name} *== *['\"](\w+)['\"]", text))
    rows = any(each.name in ("n", "N", "m") and each.use != "factor" for each in call.having("unknown"))
    counts = ["len(y)", "50"] if rows else ["50", "len(y)"]
    sized = call.method and any(
        each.use in ("size", "width") and each in call.parameters[0] for each in call.having("unknown")
    )
    numbers = ["columns", *counts] if sized else [*counts, "columns"]
    if not rows and all(each.use == "factor" for each in call.having("unknown")):
        numbers = ["50"]  # one that changed with the case would change its steps
    return [*map(repr, [*dict.fromkeys(found)][:3]), *numbers, "1", "0", "None"]


def _preparations(call: Call, hooks: Hooks) -> Iterator[str]:
    """Methods that set the weights up, and may take their number. Weights left empty may be the caller's."""
    for name in dir(call.target) if call.method else ():
        if re.match("_?(init|reset|build)", name) and inspect.isfunction(
            method := getattr(call.target, name)
        ):
            required = method.__code__.co_argcount - len(method.__defaults__ or ())
            yield f"{name}({'columns' * (required > 1)})"
    moved = hooks.moved()
    within = reach(call, hooks) - {"__init__"} if call.method else set()
    starts = (site for site in hooks.sites.values() if not (site.recurs or site.index))
    empty = sorted(hooks.emptied & within - {s.variable[1:] for s in starts if own_name(s.scope) in within})
    lone = {name for name, views in hooks.views.items() if views[0][1] >= 0}
    vectors = [
        name
        for name in empty
        if f".{name}" in moved and name not in lone and roles.role_named(name) == "start"
    ]
    for vector in vectors[:1]:
        biases = "".join(
            f", {name}=0.0" for name in sorted(hooks.emptied & within) if BIAS_NAME.fullmatch(name)
        )
        yield f"{ATTRIBUTES}({vector}=np.zeros(columns){biases})"
