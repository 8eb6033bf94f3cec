"""Questions about a piece of Python, answered from its syntax alone."""

import ast
from collections.abc import Collection, Iterator

_SLOW = {
    **dict.fromkeys(("drop", "concat", "accuracy_score"), 200),
    **dict.fromkeys(("iloc", "loc", "iterrows", "Series", "DataFrame"), 60),
    **dict.fromkeys(("insert", "linspace"), 8),
    **dict.fromkeys(("concatenate", "hstack"), 3),
    "append": 1,
}


def turn_weight(loop: ast.For | ast.While) -> int:
    """Rough microseconds for one turn, from the calls in it. Those of numpy and pandas cost most."""
    inner = {
        each
        for part in loop.body
        for child in ast.walk(part)
        if isinstance(child, ast.For | ast.While)
        for each in ast.walk(child)
    }
    nodes = [each for each in ast.walk(loop) if each not in inner]
    calls = [each.func for each in nodes if isinstance(each, ast.Call)]
    slow = sum(_SLOW.get(last_name(each), 10 * isinstance(each, ast.comprehension)) for each in nodes)
    return 1 + len(calls) + sum(isinstance(each, ast.Attribute) for each in calls) + slow


def flat_targets(targets: list[ast.expr]) -> Iterator[ast.expr]:
    for target in targets:
        yield from flat_targets(target.elts) if isinstance(target, ast.Tuple | ast.List) else [target]


def is_key(node: ast.AST) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(getattr(node.slice, "value", None), str)


def root_of(target: ast.expr, vectors: Collection[str] = ()) -> tuple[ast.expr | None, list[ast.expr]]:
    """What holds the whole value, as an expression that reads it, and the subscripts into that.

    A dict's item is a variable of its own, unless that dict is one of the `vectors`.
    """
    subscripts = []
    while isinstance(target, ast.Subscript) and (not is_key(target) or last_name(target.value) in vectors):
        subscripts.append(target.slice)
        target = target.value
    base = target
    while isinstance(base, ast.Attribute) or is_key(base):
        base = base.value  # type: ignore[attr-defined]
    if not isinstance(base, ast.Name):
        return None, []
    root = type(target)(**{**vars(target), "ctx": ast.Load()})
    return root, subscripts


def last_name(node: ast.AST) -> str:
    if is_key(node):
        return str(node.slice.value)  # type: ignore[attr-defined]
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def names_in(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]


def measured(nodes: list[ast.AST]) -> set[ast.AST]:
    """Those of which only the size is read."""
    found: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Attribute(value=value, attr="shape" | "size"):
                found.add(value)
            case ast.Call(func=function, args=[value]) if last_name(function) in ("len", "zeros_like"):
                found.add(value)
    return found


def additions(block: list[ast.stmt]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target that is added to, with what is added."""
    for statement in block:
        if isinstance(statement, ast.AugAssign) and isinstance(statement.op, ast.Add | ast.Sub):
            yield statement.target, statement.value
        elif isinstance(statement, ast.Assign):
            targets, values = (
                getattr(each, "elts", [each]) for each in (statement.targets[0], statement.value)
            )
            for target, value in zip(targets, values, strict=False):
                adds = isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add | ast.Sub)
                if adds and ast.unparse(value.left) == ast.unparse(target):
                    yield target, value.right


def changed_by(name: str, node: ast.stmt) -> ast.expr | None:
    """The variable whose method of that name the statement calls."""
    method = getattr(node.value, "func", None) if isinstance(node, ast.Expr) else None
    return root_of(method.value)[0] if isinstance(method, ast.Attribute) and method.attr == name else None


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(each.value for each in call.keywords)]


def rounds_to_places(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or last_name(node.func) not in ("round", "around"):
        return False
    places = arguments_of(node)[-1:]
    return any(isinstance(each, ast.Constant) and each.value for each in places)


def looked_up(tree: ast.AST) -> list[str]:
    """The words that it reads or drops from something by name, in order."""
    read = []
    for node in ast.walk(tree):
        dropped = isinstance(node, ast.Call) and last_name(node.func) in ("drop", "pop")
        loaded = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
        keys = [node.slice] if loaded else node.args if dropped else []  # type: ignore[attr-defined]
        for key in (part for each in keys for part in ast.walk(each)):
            if isinstance(key, ast.Constant) and isinstance(key.value, str) and key.value.isidentifier():
                read.append((key.lineno, key.col_offset, key.value))
    return list(dict.fromkeys(word for *_, word in sorted(read)))


def settings(tree: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Each name that is assigned or has a default, with the value."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            for target in node.targets:
                unpacks = isinstance(target, ast.Tuple | ast.List)
                values = getattr(node.value, "elts", [node.value]) if unpacks else [node.value]
                yield from zip(map(last_name, flat_targets([target])), values, strict=False)
        elif isinstance(node, ast.AnnAssign) and node.value:
            yield last_name(node.target), node.value
        elif isinstance(node, ast.arguments):
            yield from zip((each.arg for each in node.args[::-1]), node.defaults[::-1], strict=False)


def surely_read(node: ast.AST, name: str) -> Iterator[ast.AST]:
    if last_name(node) == name:
        yield node
    if not isinstance(node, ast.IfExp | ast.BoolOp | ast.Lambda):
        parts = [node.generators[0].iter] if hasattr(node, "generators") else ast.iter_child_nodes(node)
        for part in parts:
            yield from surely_read(part, name)


def counts_to_a_cap(loop: ast.While) -> bool:
    """Whether it tests a variable that it only adds to, against one that it does not set."""
    counted, reset, tests = set[str](), set[str](), []
    for node in ast.walk(loop):
        if isinstance(node, ast.AugAssign):
            counted |= {last_name(node.target)} if isinstance(node.value, ast.Constant | ast.Name) else set()
        elif isinstance(node, ast.Assign):
            for name in map(last_name, flat_targets(node.targets)):
                recurs = name in map(last_name, ast.walk(node.value))
                (
                    counted
                    if recurs and isinstance(getattr(node.value, "right", None), ast.Constant)
                    else reset
                ).add(name)
        elif isinstance(node, ast.If | ast.While) and not (node is loop and _either(loop.test)):
            parts: list[ast.AST] = [each for each in ast.walk(node.test) if isinstance(each, ast.Compare)]
            tests += [set(map(last_name, ast.walk(part))) - {""} for part in parts or [node.test]]
    return any(names & counted and not names & reset for names in tests)


def _either(test: ast.expr) -> bool:
    return isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or)


def tests_a_number(loop: ast.While) -> bool:
    """Whether its test compares with a number, and no prompt sets anything in that test."""
    parts = list(ast.walk(loop.test))
    asking = (
        each for each in ast.walk(loop) if isinstance(each, ast.Assign) and "input" in names_in(each.value)
    )
    answers = {"input", *(name for each in asking for name in names_in(each.targets[0]))}
    compared = (value for each in parts if isinstance(each, ast.Compare) for value in each.comparators)
    numbers = any(type(getattr(value, "value", None)) in (int, float) for value in compared)
    return numbers and answers.isdisjoint(map(last_name, parts))
