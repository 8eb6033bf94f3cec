"""Every mutant of a source that cosmic-ray's operators give."""

import ast
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names


class Mutant(NamedTuple):
    file: str
    was: str  # the line, followed by #2 or #3 where the same line comes earlier too
    now: str
    source: str


def mutants(file: str, source: str, within: Collection[str] = ()) -> Iterator[Mutant]:
    """`within` names the functions and classes to mutate, if not all. Annotations and raises are spared."""
    tree = ast.parse(source)
    scopes = [node for node in tree.body if not within or getattr(node, "name", None) in within]
    idle = [
        part
        for node in ast.walk(tree)
        for part in (getattr(node, field, None) for field in ("annotation", "returns", "exc"))
        if part
    ]
    nodes, seen = list(ast_nodes(get_ast(source))), {source}
    for kind in map(get_operator, sorted(operator_names())):
        if kind.arguments():  # these need to be told which variables to swap
            continue
        places = [start for node in nodes for start, _ in kind().mutation_positions(node)]
        for occurrence, place in enumerate(places):
            if _holds(scopes, place) and not _holds(idle, place):
                mutated = mutate_code(source, kind(), occurrence)
                if mutated not in seen and _parses(mutated):
                    seen.add(mutated)
                    yield Mutant(file, *_change(source, mutated), mutated)


def _holds(nodes: list[Any], place: tuple[int, int]) -> bool:
    return any((n.lineno, n.col_offset) <= place < (n.end_lineno, n.end_col_offset) for n in nodes)


def _parses(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def _change(source: str, mutated: str) -> tuple[str, str]:
    old, new = ([line.strip() for line in text.splitlines()] for text in (source, mutated))
    at = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    repeats = old[: at + 1].count(old[at])
    return old[at] + f" #{repeats}" * (repeats > 1), new[at]
