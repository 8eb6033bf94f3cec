"""The ways to call a function. Each is Octave source, so a snippet shows what was run."""

import inspect
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from perceptron_spec.homework.calling import roles
from perceptron_spec.homework.watching.hooks import Hooks
from perceptron_spec.homework.watching.layouts import Layout
from perceptron_spec.homework.watching.names import BIAS_NAME
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.octave.program import Function
from perceptron_spec.octave.session import literal

# How `X` and `y` are passed. A form with no labels has them in its points.
FORMS: dict[str, tuple[str, str | None]] = {
    "rows": ("{X}", "{y}"),
    "columns": ("{X}'", "{y}'"),
    "rows, with the labels in a row": ("{X}", "{y}'"),
    "columns, with the labels in a column": ("{X}'", "{y}"),
    "one table": ("[{X}, {y}]", None),
    "one table, with the label first": ("[{y}, {X}]", None),
    "one table of columns": ("[{X}, {y}]'", None),
}
TURNED = {"rows": "rows, with the labels in a row", "columns": "columns, with the labels in a column"}
ONES = {"": "{X}", "first": "[ones(rows(X), 1), {X}]", "last": "[{X}, ones(rows(X), 1)]"}
LABELS = {"±1": "y", "0/1": "((y + 1) / 2)", "1/2": "((y + 3) / 2)", "2/1": "((3 - y) / 2)"}
UNKNOWN = ("50", "rows(X)", "{columns}", "1", "0")
UNSERVED = {"path", "test path"}


@dataclass(frozen=True)
class Call:
    function: Function
    roles: tuple[str, ...]
    settings: tuple[str, ...]  # the source of each argument that is fixed
    form: str = "rows"
    ones: str = ""  # where the caller adds the bias input
    labels: str = "±1"
    start_as_row: bool = False
    extra: int = 0  # how many more weights, or features, it is told of than the points have columns
    layout: Layout | None = None  # of the start that it takes; with none, any start that it needs is zeros
    nudged: bool = False  # or a little off zero, where the delta rule would stall
    outputs: int = 0  # how many to ask for
    feedback: str = ""  # a call is one sweep, and this makes its result the start of the next
    file: int = 0  # it reads the points itself, from the first file that it opens, or the second or third

    @property
    def _columns(self) -> str:
        return f"columns(X) + {bool(self.ones) + self.extra}".removesuffix(" + 0").replace("+ -", "- ")

    def _argument(self, role: str) -> str:
        points, labels = FORMS[self.form]
        y = LABELS[self.labels]
        X = ONES[self.ones].format(X="-circshift(X, 1, 2)" if role == "test X" else "X")
        if role in ("negatives", "positives"):
            return points.format(X=f"{X}(y {'<' if role == 'negatives' else '>'} 0, :)")
        return {
            **dict.fromkeys(("X", "test X"), points.format(X=X, y=y)),
            **dict.fromkeys(("y", "test y"), (labels or "{y}").format(y=y)),
            "start": "w",
            "other start": "ones(size(w))",
            "bias start": "b",
            "rate": "rate",
            "budget": "budget",
            "options": "struct('T', budget)",
            **dict.fromkeys(("repeats", "seed", "one"), "1"),
            "features": self._columns,
            "rows": "rows(X)",
        }.get(role, "false")

    def source(self, data: Data) -> list[str]:
        """Statements that leave its outputs in `result`."""
        lines = [f"X = {literal(data.X)};", f"y = {literal(data.y)}';"]
        if {"start", "other start", "bias start"} & set(self.roles):
            w, b = ("0.125 * ones" if self.nudged else "zeros") + f"(1, {self._columns})", "0"
            if self.layout and data.start is not None:
                w, b = map(literal, self.layout.write(data.start))
            lines.append(
                f"w = {w}"
                + (";" if self.start_as_row else "';")
                + f" b = {b};" * ("bias start" in self.roles)
            )
        lines += [f"rate = {literal(data.rate)};"] * ("rate" in self.roles)
        lines += [f"budget = {data.budget};"] * bool(self.feedback or {"budget", "options"} & set(self.roles))
        arguments = [
            fixed.replace("{columns}", self._columns) or self._argument(role)
            for role, fixed in zip(self.roles, self.settings, strict=True)
        ]
        call = (
            f"[result{{1:{self.outputs}}}] = " * bool(self.outputs)
            + f"{self.function.name}({', '.join(arguments)});"
        )
        return [*lines, f"for sweep = 1:budget, {call} {self.feedback} end" if self.feedback else call]

    @property
    def conventions(self) -> dict[str, str]:
        if "negatives" in self.roles:
            return {"points": f"two arrays by class, as {self.form}"}
        return {"labels": self.labels, "points": self.form}


def plainest(function: Function, settings: Mapping[str, Any]) -> Call:
    """Roles come from the parameters' names, as in Python."""
    names: list[str] = []
    for name in function.inputs:
        name = "debug" if name == "~" else name.lower() if len(name) == 1 else name
        while keyword.iskeyword(name) or name in names:
            name += "_"
        names.append(name)

    def stand_in() -> None: ...

    kind = inspect.Parameter.POSITIONAL_ONLY
    stand_in.__signature__ = inspect.Signature([inspect.Parameter(name, kind) for name in names])  # type: ignore[attr-defined]
    fixed = {name: settings[own] for name, own in zip(names, function.inputs, strict=True) if own in settings}
    (found,) = roles.parameters([stand_in], fixed, [False], Hooks())
    sources = tuple(literal(fixed[name]) if name in fixed else "" for name in names)
    return Call(function, tuple(each.role for each in found), sources, outputs=len(function.outputs))


def bias_output(function: Function) -> str | None:
    """The name of a bias that it returns beside its weights."""
    named = [
        name for name in function.outputs if BIAS_NAME.fullmatch(name) and name.lower() not in ("w0", "w_0")
    ]
    return named[0] if len(named) == 1 < len(function.outputs) else None


def ways(call: Call, widths: Sequence[int]) -> list[tuple[Call, int]]:
    """Every way to call it, each with a number of features, from the plainest."""
    has = set(call.roles)
    numbered = any(re.search(r"[=~!]=2\b|^case2$", each.text) for each in call.function.body)
    ranked = []
    for cast, forms in _casts(call):
        unknown = [at for at, role in enumerate(cast.roles) if role == "unknown"]
        choices: list[Sequence[Any]] = [
            widths,
            forms,
            [""] if bias_output(call.function) or "bias start" in has else list(ONES),
            list(LABELS)[: 1 if "negatives" in has else 4 if numbered else 2],
            [False, True] if "start" in has else [False],
            [0, 1] if has & {"features", "start"} else [0],
            *[UNKNOWN if turn < 2 else UNKNOWN[:1] for turn in range(len(unknown))],
        ]
        for picks in product(*(enumerate(choice) for choice in choices)):
            width, form, ones, labels, as_row, extra, *values = (value for _, value in picks)
            fixed = dict(zip(unknown, values, strict=True))
            settings = tuple(fixed.get(at, source) for at, source in enumerate(cast.settings))
            way = replace(
                cast, settings=settings, form=form, ones=ones, labels=labels, start_as_row=as_row, extra=extra
            )
            ranked.append((sum(bool(place) + place / 4 for place, _ in picks), way, width))
    return [(way, width) for _, way, width in sorted(ranked, key=lambda each: each[0])]


def _casts(call: Call) -> Iterator[tuple[Call, list[str]]]:
    tables = [form for form, (_, labels) in FORMS.items() if not labels]
    if "negatives" in call.roles:
        yield call, ["rows", "columns"]
    elif "y" not in call.roles:
        yield call, tables
    else:
        yield call, [form for form in FORMS if form not in tables]
        # Labels that were known only by their place may be something else, after a table.
        if not re.fullmatch(roles.PATTERNS["y"], call.function.inputs[call.roles.index("y")].lower()):
            yield (
                replace(call, roles=tuple("unknown" if role == "y" else role for role in call.roles)),
                tables,
            )
