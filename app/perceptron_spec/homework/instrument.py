"""Put hooks on a program's assignments, tests and loops. Each costs one list lookup while it is switched off."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from perceptron_spec.homework.names import WEIGHTS_NAME

Function = ast.FunctionDef | ast.AsyncFunctionDef
DRAWING = re.compile(r"plot|draw|show|visuali|display|animat|graph", re.IGNORECASE)
_COPIES = {"copy", "deepcopy", "array", "asarray", "list", "tuple", "reshape", "flatten", "ravel", "astype"}


class Cut(BaseException):
    """Ends a run from within. It passes through `except Exception`."""


class Skip(BaseException):
    """Leaves the loops of one function, which then goes on."""


@dataclass(frozen=True)
class Loop:
    file: str
    first: int
    last: int
    scope: str
    counters: frozenset[str]  # the names that a `for` binds
    weight: int  # rough microseconds a turn
    open_ended: bool  # a `while` that counts towards no cap


@dataclass(frozen=True)
class Site:
    """A place where a variable gets a value. Its hook is switch `id`, and the one before it `id + 1`."""

    id: int
    file: str
    line: int
    variable: str  # `function:name`, or `.name` for an attribute
    scope: str
    index: str  # the subscript, as written
    loops: tuple[int, ...]  # those around it, outermost first
    guard: int | None = None  # the switch of the hook before the innermost `if` around it
    guard_line: int | None = None
    branch: int = 0  # the same for sites in one arm of that `if`
    entry: bool = False  # it is a parameter's first value
    recurs: bool = False  # its new value is made from its old one
    adds: bool = False  # it has a + or a -
    moves: bool = False  # it adds more than a constant, so it might be an update
    writes: bool = False  # it adds, or has a function work on the old value
    selects: bool = False  # it picks one of several values, as `min` does
    steers: tuple[bool, ...] = ()  # for each of its loops, whether something else there may read it
    elementwise: frozenset[str] = frozenset()  # the names in the subscript


@dataclass
class Hooks:
    """All that has been instrumented, over one or more files."""

    sites: dict[int, Site] = field(default_factory=dict)
    loops: list[Loop] = field(default_factory=list)
    on: list[bool] = field(default_factory=list)
    calls: dict[str, set[str]] = field(default_factory=dict)  # the names that each function mentions
    trains: set[str] = field(default_factory=set)  # the functions that might move weights themselves

    outer: dict[str, set[str]] = field(default_factory=dict)  # the names that each reads from outside itself
    comparing: set[int] = field(default_factory=set)  # the tests that ask which of two things is more

    def switch(self) -> int:
        self.on.append(False)
        return len(self.on) - 1

    def instrument(self, tree: ast.Module, file: str, mute_drawing: bool = True) -> ast.Module:
        tree.body = _Block(self, file, mute_drawing).statements(tree.body)
        return tree

    def reach(self, function: str) -> set[str]:
        """Every name that a function mentions, itself or through the others."""
        seen, pending = set(), [function]
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                pending += self.calls.get(name, ())
        return seen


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

    def inside(self, **changes: object) -> "_Block":
        return _Block(**{**vars(self), **changes})  # type: ignore[arg-type]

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
        else:
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for name in ("body", "orelse", "finalbody"):
                    if isinstance(getattr(part, name, None), list):
                        setattr(part, name, self.statements(getattr(part, name)))
        return [node]

    def function(self, node: Function) -> None:
        scope, nodes = f"{self.scope}{node.name}", list(ast.walk(node))
        mentioned = {_last_name(each) for each in nodes if isinstance(each, ast.Name | ast.Attribute)}
        self.hooks.calls.setdefault(node.name, set()).update(mentioned)
        answers = any(isinstance(each, ast.Return | ast.Yield) and each.value for each in nodes)
        if (
            self.mute_drawing
            and DRAWING.search(node.name)
            and not answers
            and not mentioned & self.hooks.trains
        ):
            # Drawing is slow, and divides by weights that may be 0.
            if not any(isinstance(each, ast.While | ast.AugAssign) for each in nodes):
                node.body = [ast.copy_location(ast.Pass(), node)]
        parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        bound = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        outer = {name for each in nodes if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names}
        names = {each.id for each in nodes if isinstance(each, ast.Name)}
        self.hooks.outer.setdefault(node.name, set()).update(names - ({*parameters, *bound} - outer))
        owners = self.owners | dict.fromkeys({*parameters, *bound} - outer, scope)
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
                node.body.insert(0, _hook(node, block.site(node, root, [], entry=True).id, "assigned", root))

    def loop(self, node: ast.For | ast.While) -> ast.stmt:
        number = len(self.hooks.loops)
        counters = frozenset(_names(node.target) if isinstance(node, ast.For) else ())
        open_ended = isinstance(node, ast.While) and not _counts_to_a_cap(node)
        self.hooks.loops.append(
            Loop(
                self.file, node.lineno, node.end_lineno or 0, self.scope, counters, _weight(node), open_ended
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
        for target in _targets(node.targets if isinstance(node, ast.Assign) else [node.target]):
            root, subscripts = _root(target)
            if root is None:
                continue
            name, parts = _last_name(root), list(ast.walk(value))
            shadows = {
                bound
                for each in parts
                if isinstance(each, ast.comprehension)
                for bound in _names(each.target)
            }
            recurs = isinstance(node, ast.AugAssign) or (
                name in map(_last_name, parts) and name not in shadows
            )
            operators = [
                getattr(each, "op", None) for each in (node, *parts) if not isinstance(each, ast.UnaryOp)
            ]
            adds = any(isinstance(each, ast.Add | ast.Sub) for each in operators)
            counts = isinstance(getattr(value, "right", value), ast.Constant | ast.List | ast.JoinedStr)
            named = bool(WEIGHTS_NAME.fullmatch(name))
            moves = not counts and ((adds and named) or ((adds or named) and (recurs or bool(self.loops))))
            steers = self.steers(node, root) if moves or recurs else ()
            selects = any(isinstance(each, ast.IfExp) or _last_name(each) in ("min", "max") for each in parts)
            facts = {"recurs": recurs, "adds": adds, "moves": moves, "steers": steers, "selects": selects}
            called = isinstance(value, ast.Call) and _last_name(value.func) not in _COPIES
            site = self.site(node, root, subscripts, writes=adds or (recurs and called), **facts)
            index = [ast.Name(each, ast.Load(), **_place(node)) for each in sorted(site.elementwise)]
            after.append(_hook(node, site.id, "assigned", root, *index))
            # Reading it early is safe only where the statement is sure to read it too.
            certain = isinstance(node, ast.AugAssign) or ast.dump(root) in map(
                ast.dump, _surely_read(value, name)
            )
            if recurs and certain:
                before.append(_hook(node, site.id + 1, "about_to", root))
        return [*before, node, *after]

    def site(self, node: ast.stmt, root: ast.expr, subscripts: list[ast.expr], **facts: Any) -> Site:
        name = _last_name(root)
        local = isinstance(root, ast.Name) and not self.in_class
        site = Site(
            self.hooks.switch(),
            self.file,
            node.lineno,
            f"{self.owners.get(name, '')}:{name}" if local else f".{name}",
            self.scope,
            ", ".join(map(ast.unparse, subscripts)),
            tuple(number for number, _ in self.loops),
            *(self.guard or (None, None, 0)),
            elementwise=frozenset(name for part in subscripts or self.beside(node) for name in _names(part)),
            **facts,
        )
        self.hooks.switch()
        self.hooks.sites[site.id] = site
        return site

    def beside(self, node: ast.stmt) -> list[ast.expr]:
        """A number that is stepped next to `w[j]`, in the loop over j, is part of the same update."""
        loop = self.loops[-1][1] if self.loops else None
        if not isinstance(loop, ast.For) or node not in loop.body or not isinstance(node, ast.AugAssign):
            return []
        others = [each.target for each in loop.body if isinstance(each, ast.AugAssign)]
        counter = ast.unparse(loop.target)
        return [loop.target] if any(counter in map(ast.unparse, _root(each)[1]) for each in others) else []

    def steers(self, node: ast.stmt, root: ast.expr) -> tuple[bool, ...]:
        """For each loop around a statement, whether anything else in it may read the variable."""
        name, own = _last_name(root), set(ast.walk(node))
        shared = not isinstance(root, ast.Name) or not self.owners.get(name)  # then any call may read it
        # A function of its own, or a score within the update, reads it too.
        itself = sum(_last_name(each) == name for each in own) > 1 + isinstance(node, ast.Assign)
        itself |= any(isinstance(each, ast.Call) and self.is_own(each) for each in own)

        def reads(loop: ast.stmt) -> bool:
            nodes = [each for each in ast.walk(loop) if each not in own]
            calls = [each for each in nodes if isinstance(each, ast.Call)]
            measured = {each.args[0] for each in calls if _last_name(each.func) == "len" and each.args}
            loads = (e for e in nodes if e not in measured and isinstance(getattr(e, "ctx", None), ast.Load))
            return name in map(_last_name, loads) or (shared and any(map(self.is_own, calls)))

        return tuple(itself or reads(loop) for _, loop in self.loops)

    def is_own(self, call: ast.Call) -> bool:
        return (
            _last_name(call.func) in self.hooks.calls
            or _last_name(getattr(call.func, "value", call)) == "self"
        )


def _weight(loop: ast.For | ast.While) -> int:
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
    slow = sum(
        _last_name(each) in ("iloc", "loc", "insert", "append", "concatenate", "hstack") for each in nodes
    )
    return 1 + len(calls) + sum(isinstance(each, ast.Attribute) for each in calls) + 3 * slow


def _place(node: ast.stmt) -> dict[str, int]:
    return {"lineno": node.lineno, "end_lineno": node.lineno, "col_offset": 0, "end_col_offset": 0}


def _hook(node: ast.stmt, switch: int, method: str, *values: ast.expr) -> ast.stmt:
    """`if __on__[switch]: __watch__.method(switch, *values)`"""
    where = _place(node)
    number = ast.Constant(switch, **where)
    called = ast.Attribute(ast.Name("__watch__", ast.Load(), **where), method, ast.Load(), **where)
    test = ast.Subscript(ast.Name("__on__", ast.Load(), **where), number, ast.Load(), **where)
    return ast.If(test, [ast.Expr(ast.Call(called, [number, *values], [], **where), **where)], [], **where)


def _targets(targets: list[ast.expr]) -> Iterator[ast.expr]:
    for target in targets:
        yield from _targets(target.elts) if isinstance(target, ast.Tuple | ast.List) else [target]


def _is_key(node: ast.AST) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(getattr(node.slice, "value", None), str)


def _root(target: ast.expr) -> tuple[ast.expr | None, list[ast.expr]]:
    """What holds the whole value, as an expression that reads it, and the subscripts into that."""
    subscripts = []
    while isinstance(target, ast.Subscript) and not _is_key(target):
        subscripts.append(target.slice)
        target = target.value
    base = target
    while isinstance(base, ast.Attribute) or _is_key(base):
        base = base.value  # type: ignore[attr-defined]
    if not isinstance(base, ast.Name):
        return None, []
    root = type(target)(**{**vars(target), "ctx": ast.Load()})
    return root, subscripts


def _last_name(node: ast.AST) -> str:
    if _is_key(node):
        return str(node.slice.value)  # type: ignore[attr-defined]
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _names(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]


def _surely_read(node: ast.AST, name: str) -> Iterator[ast.AST]:
    if _last_name(node) == name:
        yield node
    if not isinstance(node, ast.IfExp | ast.BoolOp | ast.Lambda):
        parts = [node.generators[0].iter] if hasattr(node, "generators") else ast.iter_child_nodes(node)
        for part in parts:
            yield from _surely_read(part, name)


def _counts_to_a_cap(loop: ast.While) -> bool:
    """Whether it tests a variable that it only adds to, against one that it does not set."""
    counted, reset, tests = set[str](), set[str](), []
    for node in ast.walk(loop):
        if isinstance(node, ast.AugAssign):
            counted |= {_last_name(node.target)} if isinstance(node.value, ast.Constant) else set()
        elif isinstance(node, ast.Assign):
            for name in map(_last_name, _targets(node.targets)):
                recurs = name in map(_last_name, ast.walk(node.value))
                (
                    counted
                    if recurs and isinstance(getattr(node.value, "right", None), ast.Constant)
                    else reset
                ).add(name)
        elif isinstance(node, ast.If | ast.While):
            parts = [each for each in ast.walk(node.test) if isinstance(each, ast.Compare)] or [node.test]
            tests += [set(map(_last_name, ast.walk(part))) - {""} for part in parts]
    return any(names & counted and not names & reset for names in tests)
