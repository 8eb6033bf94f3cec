"""Find the learners in a file, or in one function or class."""

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron_properties.verdict import Algorithm
from perceptron_spec.homework import roles
from perceptron_spec.homework.calls import Call
from perceptron_spec.homework.files import SEPARATORS, Serving
from perceptron_spec.homework.probes import ROWS
from perceptron_spec.homework.refine import Found, named_as, refine, title
from perceptron_spec.homework.search import Attempt, attempts, search
from perceptron_spec.homework.shapes import FORMS, ONES, STARTS, Shape
from perceptron_spec.homework.ways import Way, World

PERCEPTRON = re.compile(r"percep|pocket|pla($|[^a-z])|update_weights", re.IGNORECASE)
TRAINS = re.compile(r"fit|train|learn|update|run|" + PERCEPTRON.pattern, re.IGNORECASE)
OTHER_MODEL = re.compile(
    r"adaline|logistic|regress|pegasos|svm|gradient|mlp|kernel|voted|multi", re.IGNORECASE
)


@dataclass
class Discovery:
    world: World
    text: str
    settings: dict[str, Any] = field(default_factory=dict)
    asked: Algorithm | None = None
    features: int | None = None  # the assignment's, which are tried first
    rows: int | None = None
    importing: str = ""  # Python that brings `{name}` into scope
    tried: list[Attempt] = field(default_factory=list)
    # What came of loading the file.
    namespace: dict[str, Any] = field(default_factory=dict)
    loading_errors: list[BaseException] = field(default_factory=list)
    needed: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        numbers = dict.fromkeys(
            int(number) for number in re.findall(r"(?<![\w.])\d{1,4}(?![\w.])", self.text)
        )
        self.numbers = list(numbers)
        widths = [width for number in numbers if 3 <= number <= 30 for width in (number, number - 1)]
        widths.sort(key=lambda width: width not in (3, 10))
        self.widths = list(dict.fromkeys(filter(None, (self.features, 4, 2, *widths))))[:8]
        sizes = sorted(
            (n for n in numbers if 24 <= n <= 1000), key=lambda size: (size not in (400, 500, 100), size)
        )
        self.sizes = list(dict.fromkeys(filter(None, (ROWS, self.rows, *sizes))))[:6]

    def in_target(self, name: str, target: Any) -> list[Found]:
        """The learners of a function or class that was asked for by name."""
        for call in self._calls(name, target, asked_for=True):
            self.tried.append(self._search_call(call))
        return self._chosen()

    def in_program(self, entry: str | None) -> list[Found]:
        program = self.world.program
        assert program
        scripts = attempts(Way(self.world, serving=Serving(self.widths[0]), reruns=True))
        namespace, read = dict(program.namespace), bool(program.server.opened)
        self.namespace, self.loading_errors, self.needed = (
            namespace,
            list(program.errors),
            list(program.needed),
        )
        own = {name: value for name, value in namespace.items() if callable(value) and program.owns(value)}
        if entry:
            return self.in_target(entry, namespace[entry]) if callable(namespace.get(entry)) else []
        data = {name for name, value in namespace.items() if hasattr(value, "__len__") and _is_data(value)}
        calls = [call for name, value in own.items() for call in self._calls(name, value)]
        calls.sort(key=lambda call: (not self._trains(call), not TRAINS.search(call.title)))
        later, hooks = [], self.world.current.hooks
        for call in calls:
            reads = {
                name for each in hooks.reach(call.method or call.name) for name in hooks.outer.get(each, ())
            }
            if not call.roles & {"X", "negatives"} or reads & data:
                later.append(call)
            elif self._trains(call) or not self._any_found():
                self.tried.append(self._search_call(call))
        if read and (self._untried_sites() or any(attempt.found for attempt in scripts)):
            self.tried += self._search_script(scripts)
        for call in later:
            if self._trains(call) and self._untried_sites(
                self.world.current.hooks.reach(call.method or call.name)
            ):
                self.tried.append(self._search_call(call, reruns=True))
        return self._chosen()

    def _any_found(self) -> bool:
        return any(attempt.found for attempt in self.tried)

    def _trains(self, call: Call) -> bool:
        hooks = self.world.current.hooks
        return bool(
            hooks.reach(call.method or ("__init__" if call.method == "" else call.name)) & hooks.trains
        )

    def _untried_sites(self, within: set[str] | None = None) -> bool:
        """Whether some loop that might move weights has been part of no walk so far."""
        covered = {site for attempt in self.tried if attempt.found for site in attempt.fired}
        sites = self.world.current.hooks.sites.values()
        return any(
            site.moves
            and site.id not in covered
            and (within is None or site.scope.rpartition(".")[2] in within)
            for site in sites
        )

    def _calls(self, name: str, target: Any, asked_for: bool = False) -> Iterator[Call]:
        if not isinstance(target, type):
            call = Call(name, target, None, roles.parameters([target], self.settings, False), self.settings)
            if asked_for or self._trains(call) or TRAINS.search(name):
                yield call
            return
        methods = [
            each for each, value in inspect.getmembers(target, inspect.isroutine) if not each.startswith("__")
        ]
        if asked_for and "fit" in methods:
            methods = ["fit"]
        for method in [*methods, ""]:
            function = getattr(target, method, None)
            bound = isinstance(inspect.getattr_static(target, method, None), staticmethod | classmethod)
            groups = roles.parameters([target, function], self.settings, skip_self=not bound)
            call = Call(name, target, method, groups, self.settings)
            if (self._trains(call) and (method or self.world.program)) or (
                method and TRAINS.fullmatch(method)
            ):
                yield call

    def _search_call(self, call: Call, reruns: bool = False) -> Attempt:
        has = {parameter.role for group in call.parameters for parameter in group}
        labelled = bool(has & {"y", "negatives"})
        forms = [form for form, (_, labels) in FORMS.items() if bool(labels) == labelled]
        forms = [form for form in forms if "frame" not in form or "pandas" in self.text]
        prepare = [
            name for name in dir(call.target) if call.method and re.match("_?(init|reset|build)", name)
        ]
        given = bool(has & {"X", "negatives"})
        choices: dict[str, Sequence[Any]] = {
            "ones": list(ONES)[:3] if given else [""],
            "low": [-1, 0] if "negatives" not in has else [-1],
            "form": forms if given else ["rows"],
            "extra": [0, 1, -1] if has & {"features", "start"} else [0],
            "start": list(STARTS) if "start" in call.roles else [None],
            "features": self.widths,
            "unknown": ["50", "len(y)", "columns", "1", "None"] if "unknown" in has else ["50"],
            "prepare": ["", *prepare],
            "rows": self.sizes,
            "separators": SEPARATORS if reruns or not given else SEPARATORS[:1],
        }
        functions = [call.target, getattr(call.target, call.method or "", None)]
        bias_off = roles.turns_bias_off(functions, self.settings)

        def attempt(features: int, rows: int, separators: tuple[str, str], **shape: Any) -> Attempt:
            serving = Serving(features, rows, separators, shape["low"])
            found = attempts(Way(self.world, replace(call, shape=Shape(**shape)), serving, reruns), bias_off)[
                0
            ]
            reading = found.way.walk or found.way.reader
            if (
                given
                and not shape["ones"]
                and reading
                and reading.layout.position == "absent"
                and not bias_off
            ):
                # With no bias of its own, it can be given a column of ones, and so tried on more.
                ones = attempt(features, rows, separators, **{**shape, "ones": "first"})
                return ones if ones.quality >= found.quality else found
            return found

        return search(choices, attempt)

    def _search_script(self, first: list[Attempt]) -> list[Attempt]:
        """Each walk may need its data laid out in a way of its own, so keep the best for each."""
        best: dict[frozenset[int], Attempt] = {}
        choices: dict[str, Sequence[Any]] = {
            "separators": SEPARATORS,
            "rows": self.sizes,
            "features": self.widths,
            "low": [-1, 0],
            "header": [False, True],
            "label_first": [False, True],
        }

        def attempt(**serving: Any) -> Attempt:
            laid_out = Serving(**serving)
            found = (
                first
                if laid_out == first[0].way.serving
                else attempts(Way(self.world, serving=laid_out, reruns=True))
            )
            for each in found:
                if each.way.walk and (
                    each.way.walk.updates not in best or each.quality > best[each.way.walk.updates].quality
                ):
                    best[each.way.walk.updates] = each
            fresh = [each for each in found if not each.way.walk or each.way.walk.updates not in settled]
            return (
                min(fresh, key=lambda each: each.quality)
                if fresh
                else replace(found[0], quality=(0,), found=False, perfect=False)
            )

        settled: set[frozenset[int]] = set()
        last = search(choices, attempt)
        self.tried.append(replace(last, found=False))
        if (
            best and last.error and len(self.sizes) > 1
        ):  # a second algorithm may be due on a file of another size
            settled |= best.keys()
            search(
                {
                    key: values if key == "rows" else [getattr(last.way.serving, key)]
                    for key, values in choices.items()
                },
                attempt,
            )
        return [self._with_header(each) for each in best.values()]

    def _with_header(self, attempt: Attempt) -> Attempt:
        """A program that drops its file's first line must be given one to drop."""
        way = attempt.way
        titled = attempts(Way(self.world, serving=replace(way.serving, header=True), reruns=True))
        same = [
            each
            for each in titled
            if each.way.walk and way.walk and each.way.walk.updates == way.walk.updates
        ]
        return same[0] if same and same[0].quality[:5] >= attempt.quality[:5] else attempt

    def _chosen(self) -> list[Found]:
        found = [attempt for attempt in self.tried if attempt.found]
        sound = [attempt for attempt in found if attempt.perfect]
        chosen: dict[object, Found] = {}
        for attempt in sorted(found, key=_preference, reverse=True):
            way, name = attempt.way, title(attempt.way)
            covered = any(way.walk.updates & other.fired if way.walk else True for other in sound)
            like_one = (
                way.walk
                and way.walk.fit[1] > 0.97
                and (PERCEPTRON.search(name) or way.walk.fit[0] > 0.5 or not way.call)
            )
            if not attempt.perfect and (covered or (chosen and (not like_one or OTHER_MODEL.search(name)))):
                continue
            key = way.walk.updates if way.walk else None, named_as(way)
            if key in chosen and not chosen[key].abilities.sweeps:
                continue
            learner = refine(
                way,
                self.asked,
                self.numbers,
                self.importing.replace("{name}", way.call.name if way.call else ""),
            )
            # A sweep, and the loop that calls it, can each be wrong.
            chosen.setdefault((*key, learner.abilities.sweeps) if key in chosen else key, learner)
        return list(chosen.values())


def _preference(attempt: Attempt) -> tuple[Any, ...]:
    way = attempt.way
    scopes = {way.world.current.hooks.sites[site].scope for site in way.walk.updates} if way.walk else set()
    own = way.call is not None and any(scope.endswith(way.call.method or way.call.name) for scope in scopes)
    return (
        attempt.perfect,
        bool(way.walk),
        not way.reruns,
        attempt.quality[:4],
        own,
        bool(TRAINS.search(title(way))),
    )


def _is_data(value: Any) -> bool:
    return (hasattr(value, "shape") and bool(value.shape)) or isinstance(value, list)
