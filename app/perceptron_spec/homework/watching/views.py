"""Weights that no one variable holds: separate numbers, the dual form's counts, or the last of a list."""

import ast
from typing import Any

import numpy as np

from perceptron_spec.homework.watching.names import WEIGHTS_NAME
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.steps import Numbers, numbers
from perceptron_spec.homework.watching.syntax import additions, last_name

View = tuple[str, int]  # the name of the vector that a variable is watched as, and its place in that
DUAL, DUAL_WITH_BIAS, LAST = -1, -2, -3  # in place of a place


def views(tree: ast.AST) -> dict[str, list[View]]:
    """By name. Numbers belong together if they are stepped side by side, in the same way."""
    found: dict[str, list[View]] = {}
    for node in ast.walk(tree):
        name = last_name(node.value) if isinstance(node, ast.Subscript) else ""
        if name and WEIGHTS_NAME.fullmatch(name) and ast.unparse(node).endswith("[-1]"):
            found.setdefault(name, [(f"{name}_last", LAST)])
        for block in (getattr(node, part, None) for part in ("body", "orelse")):
            alike: dict[tuple[type, ...], dict[str, None]] = {}
            for target, step in additions(block if isinstance(block, list) else []):
                name = last_name(target)
                plain = isinstance(step, ast.Name | ast.Call) and WEIGHTS_NAME.fullmatch(name)
                if name and (plain or isinstance(step, ast.BinOp | ast.Subscript)):
                    alike.setdefault(tuple(map(type, ast.walk(step))), {})[name] = None
                elif isinstance(target, ast.Subscript) and not isinstance(step, ast.BinOp | ast.Call):
                    name = last_name(target.value)
                    found[name] = [(f"{name}*", DUAL), (f"{name}**", DUAL_WITH_BIAS)]
            names = list(max(alike.values(), key=len, default=()))
            if len(names) > 1 and found.keys().isdisjoint(names):
                found |= {name: [(f"w_{names[0]}", place)] for place, name in enumerate(names)}
    return found


def is_dual(variable: str) -> bool:
    return variable.endswith("*")


def is_history(variable: str) -> bool:
    return variable.endswith("_last")


class Viewer:
    """Called with a variable's value, it gives the vector that this is watched as."""

    data: Data | None = None

    def __init__(self) -> None:
        self.latest: dict[str, dict[int, float]] = {}

    def __call__(self, vector: str, place: int, value: Any) -> Numbers | None:
        if place == LAST:
            return numbers(value[-1]) if isinstance(value, list) and value else None
        if place < 0:
            return self._summed(value, place == DUAL_WITH_BIAS)
        if not (seen := numbers(value)) or len(seen) > 1:
            return None
        known = self.latest.setdefault(vector, {})
        known[place] = seen[0]
        return tuple(known[each] for each in sorted(known))

    def _summed(self, counts: Any, bias: bool) -> Numbers | None:
        try:
            assert self.data
            amounts = np.abs(np.asarray(counts, float)).reshape(self.data.y.shape) * self.data.y
        except AssertionError, TypeError, ValueError:
            return None
        return (*(amounts @ self.data.X).tolist(), *[float(amounts.sum())] * bias)
