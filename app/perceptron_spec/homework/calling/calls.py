"""One way to call a function, or to make an object and call its method."""

import importlib
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import CodeType
from typing import Any

import numpy as np

from perceptron_properties.cases import Array, held_out
from perceptron_spec.homework.calling.answers import Path, Reader
from perceptron_spec.homework.calling.holders import Holder
from perceptron_spec.homework.calling.roles import Parameter
from perceptron_spec.homework.calling.shapes import Shape, evaluate
from perceptron_spec.homework.watching.layouts import Layout
from perceptron_spec.homework.watching.probes import OFF_ZERO, Data

# Arguments that get a name of their own, so that they can be looked at afterwards.
NAMED = {"X": "points", "y": "labels", "negatives": "negatives", "positives": "positives", "start": "weights"}
ATTRIBUTES, GLOBALS = "__dict__.update", "__globals__.update"  # loaders that set variables directly


@dataclass(frozen=True, eq=False)
class Call:
    name: str
    target: Any
    method: str | None  # "" where making the object trains it; None for a function
    parameters: list[list[Parameter]]
    settings: dict[str, Any] = field(default_factory=dict)
    shape: Shape = field(default_factory=Shape)
    layout: Layout | None = None  # of the start that it takes; with none, any start that it needs is OFF_ZERO
    repeat: Reader | bool = False  # a call is one sweep, so call again, feeding back the weights read thus
    predict: str = ""
    loader: str = ""  # the method that takes the data, where that is not the one that trains
    looks: bool = False  # the loader is shown each point just before the update, as a forward pass is
    guess: str = ""  # the method that gives the prediction that it is handed
    holder: Holder | None = None

    @property
    def title(self) -> str:
        return f"{self.name}.{self.method}" if self.method else self.name

    @cached_property
    def passed(self) -> list[list[Parameter]]:
        optional_start = ("start", "bias start") if self.shape.start is None else ()
        return [[p for p in group if p.required or p.role not in optional_start] for group in self.parameters]

    @cached_property
    def roles(self) -> set[str]:
        roles = {parameter.role for group in self.passed for parameter in group}
        return roles | {"y"} if "error" in roles else roles

    @property
    def labelled(self) -> bool:
        """Whether it is handed the labels apart from the points, or the points by class."""
        return bool(self.roles & {"y", "negatives"})

    def having(self, *roles: str) -> list[Parameter]:
        return [each for group in self.parameters for each in group if each.role in roles]

    def recast(self, roles: Mapping[Parameter, str]) -> Call:
        groups = [[replace(p, role=roles.get(p, p.role)) for p in group] for group in self.parameters]
        return replace(self, parameters=groups)

    @property
    def used_holder(self) -> Holder | None:
        """Only some forms put the points into objects."""
        return self.holder if "object" in self.shape.form else None

    @property
    def stepwise(self) -> bool:
        """Whether the method that trains is handed one point at a time, so that the pass is ours."""
        return self.shape.singly and any(each.role in ("X", "y") for each in self.passed[-1])

    @property
    def columns(self) -> int:
        """How many features have a parameter each."""
        more = sum(role.startswith("column") for role in self.roles)
        return more and more + 1

    def _arguments(self, group: list[Parameter]) -> str:
        singly = self.shape.singly and group is not self.passed[0]

        def value(parameter: Parameter) -> str:
            if parameter.role == "set":
                return f"settings[{parameter.name!r}]"
            if parameter.role in ("prediction", "error"):
                return "label - " * (parameter.role == "error") + f"model.{self.guess}(point)"
            if singly and (parameter.role in ("X", "y") or parameter.role.startswith("column")):
                place = parameter.role.removeprefix("column ").replace("X", "0")
                return "label" if place == "y" else f"point[{place}]" if self.columns else "point"
            return NAMED.get(parameter.role) or self.shape.argument(parameter.role)

        return ", ".join(f"{each.name}={value(each)}" if each.by_name else value(each) for each in group)

    def _handing(self, call: str) -> str:
        """The call as it is, or once for each point."""
        singly = self.shape.singly and re.search(r"=(point|label)\b", call)
        return f"for point, label in zip(points, labels): {call}" if singly else call

    def _result_of(self, call: str) -> str:
        """A generator is run to its end. What it yields on the way is no answer."""
        lazy = inspect.isgeneratorfunction(getattr(self.target, self.method) if self.method else self.target)
        return f"result = [*{call}][:0]" if lazy else f"result = {call}"

    @cached_property
    def _inputs(self) -> list[str]:
        """The lines that put the case into its shape."""
        holder = self.used_holder
        making = [holder.maker(" with " in self.shape.form or "holds" in self.shape.form)] if holder else []
        return making + [
            f"{name} = {self.shape.argument(role)}" for role, name in NAMED.items() if role in self.roles
        ]

    @cached_property
    def source(self) -> tuple[str, str]:
        """What sets the call up, and the call itself."""
        lines = self._inputs[:]
        first = f"{self.name}({self._arguments(self.passed[0])})"
        if self.loader == GLOBALS:
            lines.append(f"{self.name}.{GLOBALS}({self._arguments(self.passed[1])})")
        if self.method:
            lines.append(f"model = {first}")
            loading = self.loader and f"model.{self.loader}({self._arguments(self.passed[1])})"
            if loading and not self.looks:
                lines.append(self._handing(loading))
            if self.shape.prepare:
                lines.append(
                    f"model.{self.shape.prepare}".replace("columns", self.shape.argument("features"))
                )
            call = self._result_of(f"model.{self.method}({self._arguments(self.passed[-1])})")
            call = self._handing(f"{loading}; {call}" if self.looks else call)
        else:
            call = self._result_of(first) if self.method is None else f"model = {first}"
        if isinstance(self.repeat, Reader):
            fed = (("weights", self.repeat.vector), ("b", self.repeat.bias))
            call += "".join(f"; {name} = {_written(path)}" for name, path in fed if path and path != (name,))
        return "\n".join(lines), call

    @cached_property
    def _code(self) -> tuple[CodeType, ...]:
        return tuple(compile(part, "<call>", "exec") for part in self.source)

    def names(self, data: Data) -> dict[str, Any]:
        names = {"np": np, "settings": self.settings, "rate": data.rate, "budget": data.budget, "b": 0.0}
        names |= {"X": data.X, "y": data.y.astype(int), self.name: self.target}
        if self.holder and self.holder.kind:
            names[self.holder.kind.__name__] = self.holder.kind
        if "frame" in self.shape.form:
            names["pd"] = importlib.import_module("pandas")
        if "test X" in self.roles:
            names["X_test"] = held_out(data.X)
        if self.layout and data.start is not None:
            names["w"], names["b"] = self.layout.write(data.start)
        elif self.roles & {"start", "other start"}:
            names["w"] = np.full(data.X.shape[1] + bool(self.shape.ones) + self.shape.extra, OFF_ZERO)
        return names

    def run(self, names: dict[str, Any], moves: Any = None) -> None:
        """Leaves `result`, `model` and `weights` in `names`. `moves()` counts the updates so far."""
        exec(self._code[0], names)
        idle = 0
        for _ in range(names["budget"] if self.repeat else 1):
            before = moves and moves()
            exec(self._code[1], names)
            idle = idle + 1 if moves and moves() == before else 0
            if idle == 3:
                break

    def changed_inputs(self, names: dict[str, Any], data: Data) -> bool:
        exec("\n".join(self._inputs), fresh := self.names(data))
        given = [
            name
            for role, name in NAMED.items()
            if role in self.roles and not (role == "start" and self.repeat)
        ]
        return any(repr(names[name]) != repr(fresh[name]) for name in given)

    def predictions(self, names: dict[str, Any], queries: Array) -> list[int] | None:
        """Whatever its method raises is raised."""
        said = np.ravel(evaluate(self.predict, {**names, "X": queries})).astype(float)
        labels_or_scores = set(said.tolist()) <= {-1, 0, 1} or said.min() < 0
        readable = len(said) == len(queries) and labels_or_scores
        return [1 if label > 0 else -1 for label in said.tolist()] if readable else None

    def snippet(self, importing: str) -> str:
        lines = [importing, *(["import pandas as pd"] if "frame" in self.shape.form else [])]
        if (holder := self.used_holder) and holder.kind:
            lines.append(importing.replace(self.name, holder.kind.__name__))
        lines += [f"settings = {self.settings!r}"] if "set" in self.roles else []
        lines += ["X_test = -np.roll(X, 1, axis=1)"] if "test X" in self.roles else []
        if self.layout:
            bias = f"(start[-1] + {self.layout.level:g})" if self.layout.level else "start[-1]"
            bias += f" / {self.layout.scale:g}" * (self.layout.scale not in (0, 1))
            vector = {"first": f"np.r_[{bias}, start[:-1]]", "last": f"np.r_[start[:-1], {bias}]"}
            lines.append(f"w, b = {vector.get(self.layout.position, 'start[:-1]')}, {bias}")
        elif self.roles & {"start", "other start", "bias start"}:
            lines.append(f"w, b = np.full({self.shape.argument('features')}, {OFF_ZERO}), 0.0")
        setup, call = self.source
        lines += [setup, f"for _ in range(budget):\n    {call}" if self.repeat else call]
        shown = (
            "result" if self.method is None else "vars(model)" if not self.method else "result, vars(model)"
        )
        return "\n".join([*filter(None, lines), f"print({shown})"])


def _written(path: Path) -> str:
    root, *keys = path
    return str(root) + "".join(
        f".{key}" if root == "model" and not at else f"[{key!r}]" for at, key in enumerate(keys)
    )
