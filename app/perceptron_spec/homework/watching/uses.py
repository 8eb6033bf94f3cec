"""What a function does with a name, which says what kind of value the name must hold."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from perceptron_spec.homework.watching.syntax import last_name

# Where a name has several, the later counts.
Use = Literal[
    "factor", "tally", "record", "count", "size", "sequence", "log", "generator", "activation", "classifier"
]
_RANKS = {use: rank for rank, use in enumerate(get_args(Use))}
NUMBER: tuple[Use, ...] = ("count", "size")
_BY_METHOD: dict[str, Use] = {
    "write": "log",
    "append": "record",
    **dict.fromkeys(("uniform", "normal", "permutation", "shuffle", "choice", "randint"), "generator"),
}


def uses(nodes: Iterable[ast.AST]) -> dict[str, Use]:
    """An attribute's name has a dot before it."""
    found = [(name, use) for node in nodes for value, use in _used(node) if (name := _name(value))]
    return dict(sorted(found, key=lambda pair: _RANKS[pair[1]]))


def _name(value: ast.AST) -> str:
    own = isinstance(value, ast.Attribute) and last_name(value.value) == "self"
    return "." * own + last_name(value) if own or isinstance(value, ast.Name) else ""


def _used(node: ast.AST) -> Iterator[tuple[ast.AST, Use]]:
    if isinstance(node, ast.Subscript):
        yield node.value, "record" if isinstance(node.ctx, ast.Store) else "sequence"
    elif isinstance(node, ast.For | ast.comprehension):
        yield node.iter, "sequence"
    elif isinstance(node, ast.Attribute) and node.attr in _BY_METHOD:
        yield node.value, _BY_METHOD[node.attr]
    elif isinstance(node, ast.AugAssign | ast.Assign):
        target = node.target if isinstance(node, ast.AugAssign) else node.targets[0]
        adds_one = getattr(getattr(node.value, "right", node.value), "value", None) == 1
        if adds_one and re.fullmatch(r"(\w+) (\+=|= \1 \+) 1", ast.unparse(node)):
            yield target, "tally"
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        yield from ((node.left, "factor"), (node.right, "factor"))
    elif isinstance(node, ast.Call):
        if len(node.args) in (1, 2):
            yield node.func, "activation" if len(node.args) == 1 else "classifier"
        name = last_name(node.func)
        for argument in node.args if name in ("range", "zeros", "ones", "rand", "randn") else ():
            parts = [argument.left, argument.right] if isinstance(argument, ast.BinOp) else [argument]
            yield from ((part, "count" if name == "range" else "size") for part in parts)
