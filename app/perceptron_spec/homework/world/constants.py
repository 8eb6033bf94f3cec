"""Change the numbers in a program that suit only its own data, and no small case."""

import ast
import math
from collections.abc import Iterator

from perceptron_spec.homework.watching.names import LABEL_COLUMN, READS_SPARSE, WEIGHTS_NAME
from perceptron_spec.homework.watching.syntax import arguments_of, last_name, rounds_to_places, settings

MOST_FEATURES = 30  # that are served as they are
DENSE_FEATURES, SPARSE_FEATURES = 4, 5
_MAKERS = ("zeros", "ones", "empty", "rand", "randn", "random", "uniform", "normal", "range")


class Unrounded(ast.NodeTransformer):
    """To round to many places is as harmless as float32, but would blur every step."""

    def visit_Module(self, node: ast.Module) -> ast.AST:
        values = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
        least = min([0.01, *(value for value in values if isinstance(value, float) and value > 0)])
        self.harmless = 1 - math.log10(least)  # fewer places may swallow a step at so small a rate
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not rounds_to_places(node) or _whole((given := arguments_of(node))[-1]) < self.harmless:
            return node
        owner = getattr(node.func, "value", None)
        if owner and len(given) > 1:  # numpy's also makes an array of a list
            times_one = ast.Call(ast.Attribute(owner, "multiply"), [given[0], ast.Constant(1)])
            return ast.fix_missing_locations(ast.copy_location(times_one, node))
        return owner or given[0]


class _Squares(ast.NodeTransformer):
    """`28 * 28` is a width too."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Mult) and (side := _whole(node.left)) and side == _whole(node.right):
            return ast.copy_location(ast.Constant(side * side), node)
        return self.generic_visit(node)


def narrow(tree: ast.Module, text: str) -> None:
    """Scale down a fixed number of features, with those that are one more or less, as for a bias."""
    _Squares().visit(tree)
    numbers = [each for each in ast.walk(tree) if isinstance(each, ast.Constant)]
    values = set(map(_whole, numbers))
    sparse = {n for n in values if n > 10_000 and n % 100} if READS_SPARSE.search(text) else set()
    # A round number is more likely to count rows or passes as well.
    widths = [n for n in _widths(tree) if n > MOST_FEATURES + 1 and (n + 1) % 50 > 2]
    wide = sparse or values & {width + more for width in widths[:1] for more in (-1, 0, 1)}
    for number in numbers:
        if _whole(number) in wide:
            number.value = _whole(number) - min(wide) + (SPARSE_FEATURES if sparse else DENSE_FEATURES)


def _whole(node: ast.AST) -> int:
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else 0


def _widths(tree: ast.Module) -> Iterator[int]:
    """The length of each vector of weights that it makes, and the column that it takes labels from."""
    assigned = [(name, value) for name, value in settings(tree) if name]
    named = dict(assigned)
    for name, value in assigned:
        if WEIGHTS_NAME.fullmatch(name):
            sizes = (getattr(size, "left", size) for size in _sizes(value))
            lengths = {_whole(named.get(last_name(size), size)) for size in sizes} - {0, 1}
            yield from lengths if len(lengths) == 1 else ()
        if LABEL_COLUMN.fullmatch(name) and isinstance(value, ast.Subscript):
            yield _whole(getattr(value.slice, "elts", [value.slice])[-1])


def _sizes(value: ast.expr) -> Iterator[ast.expr]:
    for node in ast.walk(value):
        if isinstance(node, ast.Call) and last_name(node.func) in _MAKERS:
            yield from (size for each in arguments_of(node) for size in getattr(each, "elts", [each]))
        elif (
            isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List)
        ):
            yield node.right
