"""Let us see, and replace, each variable once a program has made or filled it."""

import ast
import itertools
from collections.abc import Iterable, Iterator

from perceptron_spec.homework.watching.syntax import flat_targets, root_of

_FILLS = ("append", "extend", "insert")
_places = itertools.count()


class Handover(ast.NodeTransformer):
    """After such a statement comes `name = __made__(place, "name", name)`.

    So too for each parameter at the start of a function, as `function:name`.
    """

    def __init__(self) -> None:
        self.own: set[str] | None = None  # the names that the function around it binds
        self.in_loop = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        inner, nodes = Handover(), list(ast.walk(node))
        inner.own = {each.arg for each in nodes if isinstance(each, ast.arg)}
        inner.own |= {
            each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        }
        inner.generic_visit(node)
        given = [ast.Name(each.arg) for each in node.args.args if each.arg != "self"]
        node.body[:0] = inner._followed(node, given, f"{node.name}:")[1:]
        return node

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        filled, outer, self.in_loop = list(_filled(node)), self.in_loop, True
        self.generic_visit(node)
        self.in_loop = outer
        return self._followed(node, filled)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return self._followed(node, [node.target] if node.value else [])

    def visit_Assign(self, node: ast.Assign | ast.AugAssign | ast.Expr | ast.Delete) -> list[ast.stmt]:
        roots = map(root_of, flat_targets(node.targets)) if isinstance(node, ast.Assign) else ()
        bound = [
            root
            for root, subscripts in roots
            if root and not subscripts and not isinstance(root, ast.Subscript)
        ]
        return self._followed(node, [*bound, *(() if self.in_loop else _filled(node))])

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        aliases = node.names if node.module != "__future__" else []
        names = (each.asname or each.name for each in aliases if each.name != "*")
        return self._followed(node, [ast.Name(name) for name in names])

    visit_While = visit_For
    visit_AugAssign = visit_Expr = visit_Delete = visit_Assign

    def _followed(self, node: ast.stmt, variables: Iterable[ast.expr], entry: str = "") -> list[ast.stmt]:
        statements = [node]
        for name in dict.fromkeys(map(ast.unparse, variables)):
            # To bind a global here would make it local. A list can still be replaced in place.
            binding = f"{name} = " if self.own is None or name in self.own or not name.isidentifier() else ""
            source = (
                f"try: {binding}__made__({next(_places)}, {entry + name!r}, {name})\nexcept Exception: pass"
            )
            (statement,) = ast.parse(source).body
            for part in ast.walk(statement):
                ast.copy_location(part, node)
            statements.append(statement)
        return statements


def _filled(statement: ast.stmt) -> Iterator[ast.expr]:
    """The variables that it appends or adds to, or of which it sets or drops a part."""
    for node in ast.walk(statement):
        target: ast.expr | None = node.target if isinstance(node, ast.AugAssign) else None
        if isinstance(node, ast.Subscript | ast.Attribute):
            stored = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)
            target = node.value if stored or getattr(node, "attr", "") in _FILLS else None
        if target and (root := root_of(target)[0]):
            yield root
