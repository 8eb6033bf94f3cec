"""Bring back what homework of a few years ago relies on, and a library has since removed."""

import ast
import math
import random
from collections.abc import Callable, Set
from copy import deepcopy
from functools import wraps
from typing import Any

import numpy as np

MOVED = {
    "sklearn.cross_validation": "sklearn.model_selection",
    "sklearn.datasets.samples_generator": "sklearn.datasets",
}


def restore_names() -> None:
    strict = np.array

    def array(values: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return strict(values, *arguments, **options)
        except ValueError:  # ragged rows, such as (point, label) pairs, used to make an array of objects
            if arguments or options:
                raise
            return strict(values, dtype=object)

    removed = {
        **{kind.__name__: kind for kind in (float, int, bool, object, str, complex)},
        **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), np.inf),
        **dict.fromkeys(("NaN", "NAN"), np.nan),
        "NINF": -np.inf,
        "math": math,
        "round_": np.round,
        "in1d": lambda values, among: np.isin(values, among).ravel(),
        "float_": np.float64,
        "mat": np.asmatrix,
        "product": np.prod,
        "row_stack": np.vstack,
        "alltrue": np.all,
        "sometrue": np.any,
        "asscalar": lambda value: value.item(),
        "asfarray": lambda values, dtype=float: np.asarray(values, dtype),
    }
    for name in removed.keys() - vars(np).keys():
        setattr(np, name, removed[name])
    # `from numpy import *` brings `mat`, and used to leave Python's own `max` and the like alone.
    np.__all__[:] = {*np.__all__, *removed} - {
        "float",
        "int",
        "bool",
        "object",
        "str",
        "complex",
        "max",
        "min",
        "abs",
        "round",
    }
    np.array = array  # type: ignore[assignment]
    vars(np)["empty"] = np.zeros  # or its runs would not repeat


def restore_random() -> None:
    """Before Python 3.11, a draw could be from a set, or between floats that are whole."""

    def as_now(value: Any) -> Any:
        if isinstance(value, float) and value.is_integer():
            return int(value)
        return tuple(value) if isinstance(value, Set) else value

    def lenient(draw: Callable[..., Any]) -> Callable[..., Any]:
        return wraps(draw)(lambda *arguments, **options: draw(*map(as_now, arguments), **options))

    for name in "randint", "randrange", "sample":
        setattr(random, name, lenient(getattr(random, name)))


def restore_pandas(pandas: Any) -> None:
    by_label = pandas.Series.__getitem__

    def by_label_or_place(series: Any, key: Any) -> Any:
        by_place = isinstance(key, int | np.integer) and series.index.dtype.kind not in "iuf"
        return series.iloc[key] if by_place and key not in series.index else by_label(series, key)

    def append(table: Any, other: Any, ignore_index: bool = False) -> Any:
        row = isinstance(other, dict | pandas.Series) and table.ndim == 2
        return pandas.concat([table, pandas.DataFrame([other]) if row else other], ignore_index=ignore_index)

    def drop(table: Any, labels: Any = None, axis: Any = 0, **options: Any) -> Any:
        return by_keyword(table, labels, axis=axis, **options)

    by_keyword, pandas.DataFrame.drop = pandas.DataFrame.drop, drop
    pandas.np = np
    pandas.DataFrame.irow = lambda table, place: table.iloc[place]
    pandas.Series.__getitem__ = by_label_or_place
    pandas.options.future.infer_string = False  # a column of words used to take numbers in their place
    for kind in pandas.DataFrame, pandas.Series:
        kind.append, kind.iteritems = append, kind.items
        kind.as_matrix = kind.to_numpy = _writable(kind.to_numpy)
        kind.values = property(_writable(kind.values.fget))


def _writable(read: Callable[..., Any]) -> Callable[..., Any]:
    """Since pandas 3, the array behind a table is handed out read-only."""

    def unlocked(*arguments: Any, **options: Any) -> Any:
        array = read(*arguments, **options)
        return array.copy() if isinstance(array, np.ndarray) and not array.flags.writeable else array

    return unlocked


def as_number(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


class ArraysOfOne(ast.NodeTransformer):
    """An array of one number used to pass for that number, as in `float(s)`, `w[0] += y` or `'%f' % b`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "id", "") in ("int", "float") and len(node.args) == 1:
            node.args = [_as_number(node.args[0])]
        mapped = getattr(node.func, "id", "") == "map" and len(node.args) == 2
        converter = (
            node.args[0] if mapped else node.func if len(node.args) == 1 and not node.keywords else None
        )
        if isinstance(converter, ast.Name) and converter.id == "int":
            converter.id = "__int__"  # see `Server.whole`
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(getattr(node.left, "value", None), str):
            if isinstance(node.right, ast.Tuple):
                node.right.elts = list(map(_as_number, node.right.elts))
            else:
                node.right = _as_number(node.right)
        return node

    def visit_Assign(self, node: ast.Assign | ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.targets[0] if isinstance(node, ast.Assign) else node.target, ast.Subscript):
            return node
        again = deepcopy(node)
        again.value = _as_number(again.value)
        retry = ast.ExceptHandler(ast.Name("ValueError", ast.Load()), None, [again])
        return ast.fix_missing_locations(ast.copy_location(ast.Try([node], [retry], [], []), node))

    visit_AugAssign = visit_Assign


def _as_number(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Starred):
        return node
    call = ast.Call(ast.Name("__as_number__", ast.Load()), [node], [])
    return ast.fix_missing_locations(ast.copy_location(call, node))
