"""What a function does with a name, which says what kind of value the name must hold."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import permutations
from typing import Literal, get_args

import numpy as np

from perceptron_spec.homework.watching.names import BIAS_NAME, WEIGHTS_NAME
from perceptron_spec.homework.watching.syntax import (
    arguments_of,
    changed_by,
    last_name,
    looked_up,
    names_in,
    settings,
)

# Where a name has several, the later counts.
Use = Literal[
    "target",
    "switch",
    "factor",
    "tally",
    "record",
    "share",
    "laps",
    "count",
    "size",
    "width",
    "outputs",
    "column",
    "sequence",
    "log",
    "generator",
    "activation",
    "activator",
    "classifier",
]
_RANKS = {use: rank for rank, use in enumerate(get_args(Use))}
NUMBER: tuple[Use, ...] = ("laps", "count", "size", "width")
_SHOWS = ("print", "format", "str")
_MAKES_ARRAY = ("zeros", "ones", "rand", "randn", "random")
_DRAWS_ARRAY = ("uniform", "normal", "randint")  # whose third argument is the shape
_BY_METHOD: dict[str, Use] = {
    "write": "log",
    "append": "record",
    **dict.fromkeys(("uniform", "normal", "permutation", "shuffle", "choice", "randint"), "generator"),
}


def uses(nodes: Sequence[ast.AST], stepped: Collection[str]) -> dict[str, Use]:
    """An attribute's name has a dot before it. Those that are `stepped` may be weights."""
    laps = [
        node.iter for node in nodes if isinstance(node, ast.For) and _repeats(node, last_name(node.target))
    ]
    found: list[tuple[str, Use]] = [
        (name, "laps" if use == "count" and node in laps else use)
        for node in nodes
        for value, use in _used(node, stepped)
        if (name := _name(value))
    ]
    return weightiest(found)


def weightiest(found: Iterable[tuple[str, Use]]) -> dict[str, Use]:
    return dict(sorted(found, key=lambda pair: _RANKS[pair[1]]))


def fields(nodes: Sequence[ast.AST]) -> list[str]:
    """The attributes that it reads from the items of its loops, in order, but for those of an array."""
    items = {last_name(node.target) for node in nodes if isinstance(node, ast.For)} - {""}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    read = [
        (node.lineno, node.col_offset, node.attr)
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) and node not in called
        if last_name(node.value) in items and not (node.attr[0] == "_" or hasattr(np.ndarray, node.attr))
    ]
    return list(dict.fromkeys(name for *_, name in sorted(read)))


def parts(nodes: Sequence[ast.AST]) -> dict[str, bool]:
    """What it reads from its parameters and attributes by name, and whether each is a key."""
    given = {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self"}
    read = (node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript) and last_name(node))
    return {
        last_name(node): isinstance(node, ast.Subscript)
        for node in read
        if (_name(node.value).startswith(".") or _name(node.value) in given)
        and not hasattr(np.ndarray, last_name(node))
    }


def keys(nodes: Sequence[ast.AST]) -> list[str]:
    """The words that it looks up in the items of its loops, in order."""
    items = {name for node in nodes if isinstance(node, ast.For) for name in names_in(node.target)}
    lookups = [node for node in nodes if isinstance(node, ast.Subscript) and last_name(node.value) in items]
    return looked_up(ast.Tuple(list(lookups)))


def _repeats(loop: ast.For | ast.While, counter: str) -> bool:
    """Whether it runs another loop again and again, and looks nothing up by its own counter."""
    inner = [each for part in loop.body for each in ast.walk(part)]
    calls = (each for each in inner if isinstance(each, ast.Call) and last_name(each.func) not in _SHOWS)
    keys = [
        *(each.slice for each in inner if isinstance(each, ast.Subscript)),
        *(a for c in calls for a in c.args),
    ]
    looks_up = any(counter in names_in(key) for key in keys)
    return not looks_up and any(isinstance(each, ast.For | ast.While) for each in inner)


def _name(value: ast.AST) -> str:
    own = isinstance(value, ast.Attribute) and last_name(value.value) == "self"
    return "." * own + last_name(value) if own or isinstance(value, ast.Name) else ""


def _used(node: ast.AST, stepped: Collection[str]) -> Iterator[tuple[ast.AST, Use]]:
    if isinstance(node, ast.Subscript):
        yield node.value, "record" if isinstance(node.ctx, ast.Store) else "sequence"
    elif isinstance(node, ast.Slice) and node.upper:
        yield node.upper, "share"
    elif isinstance(node, ast.If | ast.IfExp):
        match node.test:
            case (
                ast.UnaryOp(operand=value)
                | ast.Compare(value, [ast.Eq() | ast.NotEq() | ast.Is()], [ast.Constant(0 | 1)])
                | value
            ):
                yield value, "switch"
    elif isinstance(node, ast.For | ast.comprehension):
        yield node.iter, "sequence"
        match node:
            case ast.For(iter=ast.Call(ast.Name("range"), [length]), body=[only]):
                grown = changed_by("append", only)
                if grown and last_name(grown) in stepped:
                    yield getattr(length, "left", length), "width"
    elif isinstance(node, ast.Attribute) and node.attr in _BY_METHOD:
        yield node.value, _BY_METHOD[node.attr]
    elif isinstance(node, ast.While):
        match node.test:
            case ast.Compare(ast.Name(counter), [ast.Lt() | ast.LtE()], [cap]) if _repeats(node, counter):
                yield cap, "laps"
    elif isinstance(node, ast.AugAssign | ast.Assign | ast.AnnAssign) and node.value:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        adds_one = getattr(getattr(node.value, "right", node.value), "value", None) == 1
        if adds_one and re.fullmatch(r"(\w+) (\+=|= \1 \+) 1", ast.unparse(node)):
            yield target, "tally"
        for name, value in settings(node):
            if (WEIGHTS_NAME.fullmatch(name) or name in stepped) and not BIAS_NAME.fullmatch(name):
                yield from _weight_sizes(value)
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        yield from ((node.left, "factor"), (node.right, "factor"))
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield node.left, "target"
    elif isinstance(node, ast.Call):
        if len(node.args) in (1, 2):
            yield node.func, "activation" if len(node.args) == 1 else "classifier"
        if isinstance(node.func, ast.Attribute) and "activ" in last_name(node.func.value).lower():
            yield node.func.value, "activator"  # an object whose method is the activation
        name = last_name(node.func)
        yield from ((argument, "column") for argument in arguments_of(node)[:1] if name == "drop")
        yield from ((argument, "sequence") for argument in node.args if name in ("zip", "enumerate"))
        sizes = node.args if name in ("range", "zeros", "ones", "rand", "randn") else []
        for size in sizes:
            parts = [size.left, size.right] if isinstance(size, ast.BinOp) else [size]
            yield from ((part, "count" if name == "range" else "size") for part in parts)


def _weight_sizes(weights: ast.expr) -> Iterator[tuple[ast.AST, Use]]:
    """In a matrix of weights, one side counts the inputs and the bias, so the other counts the outputs."""
    for made in ast.walk(weights):
        match made:
            case ast.Call(function, [first, *_]) if last_name(function) in _MAKES_ARRAY:
                sides = getattr(first, "elts", made.args)
            case ast.Call(function) if last_name(function) in _DRAWS_ARRAY:
                shapes = [*made.args[2:3], *(each.value for each in made.keywords if each.arg == "size")]
                sides = [side for shape in shapes for side in getattr(shape, "elts", [shape])]
            case ast.BinOp(ast.List([_]), ast.Mult(), length) | ast.BinOp(length, ast.Mult(), ast.List([_])):
                sides = [length]
            case ast.ListComp(item) if any(isinstance(e, ast.List | ast.ListComp) for e in ast.walk(item)):
                return  # rows of weights
            case ast.ListComp(_, [ast.comprehension(iter=ast.Call(ast.Name("range"), [*_, length]))]):
                sides = [length]
            case _:
                continue
        if len(long := [side for side in sides if ast.unparse(side) != "1"]) == 1:
            yield getattr(long[0], "left", long[0]), "width"
        for inputs, outputs in permutations(sides) if len(sides) == 2 else ():
            match inputs:
                case ast.BinOp(left=count, op=ast.Add(), right=ast.Constant(1)):
                    yield from ((count, "size"), (outputs, "outputs"))
