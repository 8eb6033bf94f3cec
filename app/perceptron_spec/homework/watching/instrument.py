"""Put hooks on a program's assignments, tests and loops. One that is off costs a list lookup."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron_spec.homework.watching.facts import note_file, note_function
from perceptron_spec.homework.watching.hooks import Hooks, Loop, Site
from perceptron_spec.homework.watching.names import POCKET_NAME, WEIGHTS_NAME, own_name
from perceptron_spec.homework.watching.syntax import (
    additions,
    changed_by,
    counts_to_a_cap,
    flat_targets,
    last_name,
    measured,
    names_in,
    root_of,
    rounds_to_places,
    surely_read,
    tests_a_number,
    turn_weight,
)
from perceptron_spec.homework.watching.views import LAST

Function = ast.FunctionDef | ast.AsyncFunctionDef
DRAWING = re.compile(r"plot|draw|show|visuali|display|animat|graph", re.IGNORECASE)
_COPIES = {
    "copy",
    "deepcopy",
    "array",
    "asarray",
    "list",
    "tuple",
    "reshape",
    "flatten",
    "ravel",
    "astype",
    "float",
    "int",
}


def instrument(
    body: list[ast.stmt], hooks: Hooks, file: str, mute_drawing: bool = True
) -> list[list[ast.stmt]]:
    """What each of a file's statements becomes."""
    whole = ast.Module(body, [])
    note_file(hooks, whole)
    blocks = list(map(_Block(hooks, file, mute_drawing).statement, body))
    _count_comprehensions(whole)
    return blocks


def _count_comprehensions(node: ast.AST, at_top: bool = True) -> None:
    """Those that call something are worth the count."""
    for part in ast.iter_child_nodes(node):
        _count_comprehensions(
            part, at_top and not isinstance(node, Function | ast.Lambda | ast.For | ast.While)
        )
    for each in getattr(node, "generators", ())[:1]:
        weight = sum(isinstance(part, ast.Call) for part in {*ast.walk(node)} - {*ast.walk(each.iter)})
        if weight and not each.is_async:
            counted = ast.Attribute(ast.Name("__watch__", ast.Load()), "counted", ast.Load())
            call = ast.Call(counted, [each.iter, ast.Constant(2 * weight), ast.Constant(at_top)], [])
            each.iter = ast.fix_missing_locations(ast.copy_location(call, each.iter))


@dataclass
class _Block:
    """A list of statements, and where it stands."""

    hooks: Hooks
    file: str
    mute_drawing: bool
    scope: str = ""
    owners: dict[str, str] = field(default_factory=dict)  # the scope of each local name
    in_class: bool = False
    loops: tuple[tuple[int, ast.stmt], ...] = ()
    guard: tuple[int, int, int] | None = None

    def inside(self, **changes: Any) -> _Block:
        return replace(self, **changes)

    def statements(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return [new for old in body for new in self.statement(old)]

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, Function):
            self.function(node)
        elif isinstance(node, ast.ClassDef):
            node.body = self.inside(scope=f"{self.scope}{node.name}.", in_class=True).statements(node.body)
        elif isinstance(node, ast.For | ast.While):
            return [self.loop(node)]
        elif isinstance(node, ast.If):
            switch = self.hooks.switch()
            if any(isinstance(each, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for each in ast.walk(node.test)):
                self.hooks.comparing.add(switch)
            node.body, node.orelse = (
                self.inside(guard=(switch, node.lineno, 2 * switch + side)).statements(arm)
                for side, arm in enumerate((node.body, node.orelse))
            )
            return [_hook(node, switch, "tests"), node]
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
            return self.assignment(node, node.value)
        elif (grown := changed_by("append", node)) and self.hooks.views.get(last_name(grown), [("", 0)])[0][
            1
        ] == LAST:
            facts = dict.fromkeys(("recurs", "adds", "moves", "writes"), True)
            _, (site, seen) = self.watched(node, grown, [], steers=self.steers(node, grown), **facts)
            return [node, _hook(node, site.id, "assigned", seen)]
        elif filled := changed_by("fill", node) or _pocket_handed_over(node):
            return [node, _hook(node, self.site(node, filled, []).id, "assigned", filled)]
        elif isinstance(node, ast.Return):
            self.hooks.returns.add((self.file, node.lineno))
        else:
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for name in ("body", "orelse", "finalbody"):
                    if isinstance(getattr(part, name, None), list):
                        setattr(part, name, self.statements(getattr(part, name)))
        return [node]

    def function(self, node: Function) -> None:
        scope, nodes = f"{self.scope}{node.name}", list(ast.walk(node))
        mentioned = {last_name(each) for each in nodes if isinstance(each, ast.Name | ast.Attribute)}
        if self.mute_drawing and DRAWING.search(node.name) and not self.does_more(nodes, mentioned):
            node.body = [ast.copy_location(ast.Pass(), node)]  # drawing is slow, and divides by weights of 0
        parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        bound = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        outer = {name for each in nodes if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names}
        names = {each.id for each in nodes if isinstance(each, ast.Name)}
        local = {*parameters, *bound} - outer
        attributes = {each.attr for each in nodes if isinstance(each, ast.Attribute)}
        attributes |= {"__call__" for each in nodes if last_name(getattr(each, "func", node)) == "self"}
        self.hooks.calls.setdefault(node.name, set()).update(mentioned - local, attributes)
        self.hooks.read.setdefault(node.name, set()).update(mentioned)
        self.hooks.outer.setdefault(node.name, set()).update(names - local)
        note_function(self.hooks, node, nodes)
        owners = self.owners | dict.fromkeys(local, scope)
        block = self.inside(scope=scope, owners=owners, in_class=False, loops=(), guard=None)
        known = len(self.hooks.sites)
        node.body = block.statements(node.body)
        sites = list(self.hooks.sites.values())[known:]
        if any(site.moves for site in sites):
            self.hooks.trains.add(node.name)
        # A parameter that is assigned to gets its first value on entry.
        for name in [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]:
            if any(site.variable == f"{scope}:{name.arg}" for site in sites):
                root = ast.copy_location(ast.Name(name.arg, ast.Load()), node)
                for site, seen in block.watched(node, root, [], entry=True):
                    node.body.insert(0, _hook(node, site.id, "assigned", seen))

    def does_more(self, nodes: list[ast.AST], mentioned: set[str]) -> bool:
        """Whether a function that is named for its drawing also answers, or may train."""
        answers = any(isinstance(each, ast.Return | ast.Yield) and each.value for each in nodes)
        works = any(
            isinstance(each, ast.While)
            or (isinstance(each, ast.AugAssign) and not isinstance(each.value, ast.Constant))
            for each in nodes
        )
        return answers or works or any(self.hooks.reach(name) & self.hooks.trains for name in mentioned)

    def loop(self, node: ast.For | ast.While) -> ast.stmt:
        number = len(self.hooks.loops)
        counters = frozenset(names_in(node.target) if isinstance(node, ast.For) else ())
        mentions = frozenset(map(last_name, ast.walk(node)))
        own_calls = len(mentions & self.hooks.calls.keys())
        open_ended = isinstance(node, ast.While) and not counts_to_a_cap(node)
        self.hooks.loops.append(
            Loop(
                self.file,
                node.lineno,
                node.end_lineno or 0,
                self.scope,
                counters,
                mentions,
                turn_weight(node) + 6 * own_calls,
                open_ended,
                isinstance(node, ast.While) and tests_a_number(node),
            )
        )
        where = _place(node)
        tick = ast.Call(
            ast.Name("__tick__", ast.Load(), **where), [ast.Constant(number, **where)], [], **where
        )
        body = self.inside(loops=(*self.loops, (number, node))).statements(list(node.body))
        node.body, node.orelse = [ast.Expr(tick, **where), *body], self.statements(node.orelse)
        if self.loops:
            return node
        skip = ast.ExceptHandler(
            ast.Name("__Skip__", ast.Load(), **where), None, [ast.Pass(**where)], **where
        )
        return ast.Try([node], [skip], [], [], **where)

    def assignment(self, node: ast.Assign | ast.AugAssign | ast.AnnAssign, value: ast.expr) -> list[ast.stmt]:
        before, after = [], []
        for target in flat_targets(node.targets if isinstance(node, ast.Assign) else [node.target]):
            root, subscripts = root_of(target, self.hooks.indexed)
            if root is None:
                continue
            name, parts = last_name(root), list(ast.walk(value))
            shadows = {
                bound
                for each in parts
                if isinstance(each, ast.comprehension)
                for bound in names_in(each.target)
            }
            recurs = isinstance(node, ast.AugAssign) or (
                name in map(last_name, {*parts} - measured(parts)) and name not in shadows
            )
            operators = [
                getattr(each, "op", None) for each in (node, *parts) if not isinstance(each, ast.UnaryOp)
            ]
            adds = any(isinstance(each, ast.Add | ast.Sub) for each in operators)
            if subscripts and isinstance(value, ast.BinOp) and isinstance(value.left, ast.Subscript):
                recurs |= (
                    adds and (last_name(value.left.value), name) in self.hooks.copies
                )  # w[j] = old[j] + …
            if isinstance(value, ast.Name) and own_name(self.scope) in self.hooks.setters:
                recurs = adds = True  # its callers do the sum
            tallies = isinstance(getattr(value, "right", value), ast.Constant | ast.List | ast.JoinedStr)
            tallies = tallies and not subscripts  # the dual form counts each point's updates
            named = bool(WEIGHTS_NAME.fullmatch(name))
            moves = not tallies and ((adds and named) or ((adds or named) and (recurs or bool(self.loops))))
            steers = self.steers(node, root) if moves or recurs else ()
            selects = any(isinstance(each, ast.IfExp) or last_name(each) in ("min", "max") for each in parts)
            facts = {"recurs": recurs, "adds": adds, "moves": moves, "steers": steers, "selects": selects}
            facts["rounds"] = any(map(rounds_to_places, parts))
            made = getattr(value, "elt", value)  # of a comprehension, each item
            called = isinstance(made, ast.Call) and last_name(made.func) not in _COPIES
            # Reading it early is safe only where the statement is sure to read it too.
            certain = isinstance(node, ast.AugAssign) or ast.dump(root) in map(
                ast.dump, surely_read(value, name)
            )
            for site, seen in self.watched(
                node, root, subscripts, writes=adds or (recurs and called), **facts
            ):
                index = [ast.Name(each, ast.Load(), **_place(node)) for each in sorted(site.elementwise)]
                after.append(_hook(node, site.id, "assigned", seen, *index))
                if recurs and certain:
                    before.append(_hook(node, site.id + 1, "about_to", seen))
        return [*before, node, *after]

    def watched(
        self, node: ast.stmt, root: ast.expr, subscripts: list[ast.expr], **facts: Any
    ) -> Iterator[tuple[Site, ast.expr]]:
        """A site for the variable, and one for each view of it, with the expression that reads that."""
        yield (own := self.site(node, root, subscripts, **facts)), root
        for vector, place in self.hooks.views.get(name := last_name(root), ()):
            variable, index = own.variable.removesuffix(name) + vector, name * (own.recurs and place >= 0)
            site = replace(
                own, id=self.hooks.switch(), variable=variable, index=index, elementwise=frozenset()
            )
            self.hooks.switch()
            self.hooks.sites[site.id] = site
            where = _place(node)
            arguments = [ast.Constant(variable, **where), ast.Constant(place, **where), root]
            yield site, ast.Call(ast.Name("__view__", ast.Load(), **where), arguments, [], **where)

    def site(self, node: ast.stmt, root: ast.expr, subscripts: list[ast.expr], **facts: Any) -> Site:
        name = last_name(root)
        local = isinstance(root, ast.Name) and not self.in_class
        if POCKET_NAME.search(holder := last_name(getattr(root, "value", node))):
            name = f"{holder}.{name}"  # a second model of the same class
        guard, guard_line, branch = self.guard or (None, None, 0)
        site = Site(
            self.hooks.switch(),
            self.file,
            node.lineno,
            f"{self.owners.get(name, '')}:{name}" if local else f".{name}",
            self.scope,
            ", ".join(map(ast.unparse, subscripts)),
            tuple(number for number, _ in self.loops),
            guard,
            guard_line,
            branch,
            elementwise=frozenset(
                name for part in subscripts or self.beside(node) for name in names_in(part)
            ),
            **facts,
        )
        self.hooks.switch()
        self.hooks.sites[site.id] = site
        return site

    def beside(self, node: ast.stmt) -> list[ast.expr]:
        """A number that is stepped next to `w[j]`, in the loop over j, is part of the same update."""
        loop = self.loops[-1][1] if self.loops else None
        if not isinstance(loop, ast.For) or node not in loop.body or not any(additions([node])):
            return []
        subscripts = (part for target, _ in additions(loop.body) for part in root_of(target)[1])
        return [part for part in subscripts if ast.unparse(part) in names_in(loop.target)][:1]

    def steers(self, node: ast.stmt, root: ast.expr) -> tuple[bool, ...]:
        """For each loop around a statement, whether anything else in it may read the variable."""
        name, own = last_name(root), set(ast.walk(node))
        closed_over = any(name in names for names in self.hooks.outer.values())
        shared = (
            closed_over or not isinstance(root, ast.Name) or not self.owners.get(name)
        )  # any call may read it
        # A function of its own, or a score within the update, reads it too.
        itself = sum(last_name(each) == name for each in own) > 1 + isinstance(node, ast.Assign)
        itself |= any(isinstance(each, ast.Call) and self.is_own(each) for each in own)

        def reads(loop: ast.stmt) -> bool:
            nodes = list(ast.walk(loop))
            ours = {part for each in nodes if _is_hook(each) for part in ast.walk(each)}
            nodes = [each for each in nodes if each not in own and each not in ours]
            calls = [each for each in nodes if isinstance(each, ast.Call)]
            sums = (each.target for each in nodes if isinstance(each, ast.AugAssign))
            # To add to it is not to read it.
            unread = measured(nodes) | {getattr(each, "value", each) for each in sums}
            loads = (e for e in nodes if e not in unread and isinstance(getattr(e, "ctx", None), ast.Load))
            return name in map(last_name, loads) or (shared and any(map(self.is_own, calls)))

        parts = {
            each
            for target in own
            if isinstance(getattr(target, "ctx", None), ast.Store)
            for each in names_in(target)
        }
        over_its_parts = [bool(self.hooks.loops[number].counters & parts) for number, _ in self.loops]
        return tuple(
            itself or over or reads(loop) for over, (_, loop) in zip(over_its_parts, self.loops, strict=True)
        )

    def is_own(self, call: ast.Call) -> bool:
        return (
            last_name(call.func) in self.hooks.calls
            or last_name(getattr(call.func, "value", call.func)) == "self"
        )


def _pocket_handed_over(node: ast.stmt) -> ast.expr | None:
    """A pocket that a call may fill, as in `np.copyto(best, w)`."""
    arguments = node.value.args if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else []
    pockets = (root_of(each)[0] for each in arguments if POCKET_NAME.search(last_name(each)))
    weights = sum(bool(WEIGHTS_NAME.fullmatch(last_name(each))) for each in arguments)
    return next(pockets, None) if weights > 1 and last_name(node.value.func) != "print" else None  # type: ignore[attr-defined]


def _place(node: ast.stmt) -> dict[str, Any]:
    return {"lineno": node.lineno, "end_lineno": node.lineno, "col_offset": 0, "end_col_offset": 0}


def _is_hook(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and last_name(getattr(node.test, "value", node)) == "__on__"


def _hook(node: ast.stmt, switch: int, method: str, *values: ast.expr) -> ast.stmt:
    """`if __on__[switch]: __watch__.method(switch, *values)`"""
    where = _place(node)
    number = ast.Constant(switch, **where)
    called = ast.Attribute(ast.Name("__watch__", ast.Load(), **where), method, ast.Load(), **where)
    test = ast.Subscript(ast.Name("__on__", ast.Load(), **where), number, ast.Load(), **where)
    return ast.If(test, [ast.Expr(ast.Call(called, [number, *values], [], **where), **where)], [], **where)
