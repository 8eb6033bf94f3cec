"""Scale down a number of features that a program fixes, where no small case could have that many."""

import ast
from collections.abc import Iterator

from perceptron_spec.homework.watching.names import READS_SPARSE, WEIGHTS_NAME
from perceptron_spec.homework.watching.syntax import last_name, settings

MOST_FEATURES = 30  # that are served as they are
DENSE_FEATURES, SPARSE_FEATURES = 4, 5
_MAKERS = ("zeros", "ones", "empty", "rand", "randn", "random", "uniform", "normal", "range")


def narrow(tree: ast.Module, text: str) -> None:
    """Numbers that differ by one, for the bias or the label, still do so afterwards."""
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
    """The length of each vector of weights that it makes, where the text gives that."""
    named = {name: value for name, value in settings(tree) if name}
    for name, value in settings(tree):
        sizes = (getattr(size, "left", size) for size in _sizes(value) if WEIGHTS_NAME.fullmatch(name))
        lengths = {_whole(named.get(last_name(size), size)) for size in sizes} - {0, 1}
        yield from lengths if len(lengths) == 1 else ()


def _sizes(value: ast.expr) -> Iterator[ast.expr]:
    for node in ast.walk(value):
        if isinstance(node, ast.Call) and last_name(node.func) in _MAKERS:
            given = [*node.args, *(each.value for each in node.keywords)]
            yield from (size for each in given for size in getattr(each, "elts", [each]))
        elif (
            isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List)
        ):
            yield node.right
