"""What to type at a program's prompts and on its command line, from what it does with each answer."""

import ast
import re
from collections.abc import Iterator

from perceptron_spec.homework.watching.syntax import last_name

ANSWER = "50"  # to any other prompt: it is no `q`, and will do for a count, a rate or a file's name
_NUMBERS = {"int": ANSWER, "float": "0.5"}
_GO_ON = re.compile(r"[ynsq]|yes|no|quit|exit|", re.IGNORECASE)


def menu_answers(tree: ast.AST) -> dict[int, str]:
    """The first item of each menu, by the line of its prompt."""
    return {
        part.lineno: item
        for part, item in _first_items(tree)
        if isinstance(part, ast.Call) and last_name(part.func) in ("input", "raw_input")
    }


def command_line(tree: ast.AST) -> list[str]:
    """A file for each argument, unless it is read as a number or is one of a few words."""
    places = {each: place for each in ast.walk(tree) if (place := _place(each))}
    typed = {places[part]: item for part, item in _first_items(tree) if part in places}
    for call in (each for each in ast.walk(tree) if isinstance(each, ast.Call) and each.args):
        if call.args[0] in places and last_name(call.func) in _NUMBERS:
            typed.setdefault(places[call.args[0]], _NUMBERS[last_name(call.func)])
    files = iter(["train.dat"])
    sliced = "argv[" in ast.unparse(tree)
    count = min(max(places.values(), default=2 * sliced), 20)
    return [typed.get(place) or next(files, "test.dat") for place in range(1, count + 1)]


def _place(node: ast.AST) -> int:
    is_argument = isinstance(node, ast.Subscript) and last_name(node.value) == "argv"
    place = getattr(node.slice, "value", 0) if is_argument else 0  # type: ignore[attr-defined]
    return place if isinstance(place, int) else 0


def _first_items(tree: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """Each part of a value that is later compared with several constants, and the first of those."""
    items: dict[str, dict[str, None]] = {}
    tests = (each for each in ast.walk(tree) if isinstance(each, ast.Compare))
    for test in sorted(tests, key=lambda each: each.lineno):
        item = str(getattr(test.comparators[0], "value", ""))
        if isinstance(test.ops[0], ast.Eq | ast.NotEq) and isinstance(test.comparators[0], ast.Constant):
            items.setdefault(last_name(test.left), {}).update({} if _GO_ON.fullmatch(item) else {item: None})
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and len(menu := items.get(last_name(node.targets[0]) or "-", {})) > 1:
            yield from ((part, next(iter(menu))) for part in ast.walk(node.value))
