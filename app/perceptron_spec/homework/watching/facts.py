"""Note what a whole file or function says of its names, before it runs."""

import ast
import re
from collections.abc import Iterator

from perceptron_spec.homework.watching.hooks import Hooks
from perceptron_spec.homework.watching.syntax import additions, is_key, last_name, root_of, settings
from perceptron_spec.homework.watching.uses import fields, keys, parts, uses
from perceptron_spec.homework.watching.views import views

_CENTRE = re.compile(r"(?<![a-z])(mean|min|minimum|average)s?(?![a-z])", re.IGNORECASE)


def note_file(hooks: Hooks, whole: ast.Module) -> None:
    hooks.largest = max([hooks.largest, *counts(whole)])
    hooks.views |= views(whole)
    hooks.levels = list(dict.fromkeys([*hooks.levels, *levels(whole)]))
    hooks.padding = max(hooks.padding, longest_array(whole))
    hooks.zeroed.update(zeroed(whole))
    hooks.setters |= setters(whole)
    hooks.stepped |= stepped(whole)
    hooks.indexed |= indexed(whole)
    hooks.copies |= copies(whole)
    for name, value in settings(whole):
        match value:
            case ast.Name(other) | ast.BinOp(ast.Name(other), ast.Add(), ast.Constant(1)):
                hooks.kept_as.setdefault(other, name)
            case ast.List(elts=[]) | ast.Constant() if ast.unparse(value) in ("[]", "None", "0", "0.0"):
                hooks.emptied.add(name)
    for name, function in aliases(whole):
        hooks.calls.setdefault(name, set()).add(function)


def note_function(hooks: Hooks, node: ast.FunctionDef | ast.AsyncFunctionDef, nodes: list[ast.AST]) -> None:
    hooks.uses.setdefault(node.name, {}).update(uses(nodes, hooks.stepped))
    hooks.fields[node.name], hooks.keys[node.name] = fields(nodes), keys(nodes)
    hooks.parts.setdefault(node.name, {}).update(parts(nodes))
    hooks.centres.update([node.name] * centres(node))


def stepped(tree: ast.AST) -> set[str]:
    """The names that gain a product, as in `w[j] += error * x[j]`, or are rebuilt from their own items."""
    statements = [each for each in ast.walk(tree) if isinstance(each, ast.stmt)]
    products = (pair for pair in additions(statements) if isinstance(getattr(pair[1], "op", None), ast.Mult))
    # The dual form steps a count by the label of the same row.
    targets = (root_of(t)[0] for t, step in products if not re.search(r"\by\[\w+\]$", ast.unparse(step)))
    rebuilt = (
        name
        for name, value in settings(tree)
        if isinstance(value, ast.ListComp) and name in map(last_name, ast.walk(value.generators[0].iter))
    )
    return {*map(last_name, filter(None, targets)), *rebuilt} - {""}


def indexed(tree: ast.AST) -> set[str]:
    """The names of which it sets a part that no fixed word picks."""
    parts = (each for each in ast.walk(tree) if isinstance(each, ast.Subscript) and not is_key(each))
    return {last_name(each.value) for each in parts if isinstance(each.ctx, ast.Store)}


def centres(function: ast.AST) -> bool:
    """Whether it subtracts a mean or a minimum, or clips its points."""

    def name_of(amount: ast.AST) -> str:
        amount = getattr(amount, "func", amount)
        return last_name(amount) or last_name(getattr(amount, "value", amount))

    made = [(name, name_of(value)) for name, value in settings(function)]
    named = {name for name, maker in made if _CENTRE.search(maker)}
    sums = (each for each in ast.walk(function) if isinstance(each, ast.BinOp | ast.AugAssign))
    amounts = (e.right if isinstance(e, ast.BinOp) else e.value for e in sums if isinstance(e.op, ast.Sub))
    clips = any(name.upper() == "X" and maker == "clip" for name, maker in made)
    return clips or any(name in named or _CENTRE.search(name) for name in map(name_of, amounts))


def copies(tree: ast.AST) -> set[tuple[str, str]]:
    """Each name that is given a copy, with the name of the original."""
    made = ((name, value) for name, value in settings(tree) if isinstance(value, ast.Call))
    calls = (
        (name, call) for name, call in made if last_name(call.func) in ("copy", "deepcopy", "list", "array")
    )
    return {
        (name, last_name(next(iter(call.args), getattr(call.func, "value", call)))) for name, call in calls
    }


def counts(node: ast.AST) -> Iterator[int]:
    """The numbers that it spells out, but for those that it hands to a library."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield int(min(node.value, 1e9))
    elif not (isinstance(node, ast.Call) and last_name(getattr(node.func, "value", node)) in ("np", "plt")):
        for part in ast.iter_child_nodes(node):
            yield from counts(part)


def aliases(tree: ast.AST) -> set[tuple[str, str]]:
    """The other names of its functions, as in `self.activation = self.sigmoid`, each with the function's."""
    functions = {each.name for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)}
    pairs = {(name, last_name(value)) for name, value in settings(tree) if name}
    direct = {(name, value) for name, value in pairs if value in functions and name not in functions}
    return direct | {(name, function) for name, value in pairs for each, function in direct if each == value}


def zeroed(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each function that it calls with a keyword of 0, and that keyword."""
    for call in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
        zeros = (each.arg for each in call.keywords if ast.unparse(each.value) in ("0", "0.0"))
        yield from ((last_name(call.func), name) for name in zeros if name)


def setters(tree: ast.AST) -> set[str]:
    """The functions that set something, and whose last argument is a sum or a difference in every call."""
    calls = [each for each in ast.walk(tree) if isinstance(each, ast.Call) and each.args]
    sums = {call for call in calls if isinstance(getattr(call.args[-1], "op", None), ast.Add | ast.Sub)}
    names = {last_name(call.func) for call in sums} - {last_name(c.func) for c in calls if c not in sums}
    return {name for name in names if name.lstrip("_").startswith("set")}


def levels(tree: ast.AST) -> Iterator[float]:
    """The small numbers that something is compared with, directly or by name, or that are named so."""
    tests = (each for each in ast.walk(tree) if isinstance(each, ast.Compare))
    ordering = (test for test in tests if not isinstance(test.ops[0], ast.Eq | ast.NotEq))
    compared = [side for test in ordering for side in (test.left, *test.comparators)]
    names, values = set(map(last_name, compared)), compared[:]
    values += [v for name, v in settings(tree) if name in names or re.search("thresh|theta", name, re.I)]
    numbers = (each.value for each in values if isinstance(each, ast.Constant))
    return (
        float(n) for n in numbers if isinstance(n, int | float) and not isinstance(n, bool) and 0 < n <= 5
    )


def longest_array(tree: ast.AST) -> int:
    """The most rows that it sets aside in advance."""
    made = (each for each in ast.walk(tree) if isinstance(each, ast.Call) and last_name(each.func) == "zeros")
    shapes = (getattr(each.args[0], "elts", []) for each in made if each.args)
    return max((min(count, 1000) for shape in shapes for size in shape for count in counts(size)), default=0)
