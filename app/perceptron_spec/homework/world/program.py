"""A file's top level, run statement by statement, in a world where its data, prompts and plots are ours."""

import ast
import builtins
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from perceptron_spec.homework.watching.hooks import Cut, Hooks, Skip
from perceptron_spec.homework.watching.instrument import instrument
from perceptron_spec.homework.watching.names import ZERO_INPUT
from perceptron_spec.homework.watching.syntax import looked_up
from perceptron_spec.homework.watching.watch import Current
from perceptron_spec.homework.world import old_libraries, typed
from perceptron_spec.homework.world.constants import Unrounded, narrow
from perceptron_spec.homework.world.failures import MAIN, Failure, describe
from perceptron_spec.homework.world.files import Input, Server
from perceptron_spec.homework.world.handover import Handover
from perceptron_spec.homework.world.readers import READERS, REPLACED
from perceptron_spec.homework.world.siblings import Siblings
from perceptron_spec.homework.world.standins import SCENERY, StandIn


class Program:
    """Making one changes this process for good, so only a child does."""

    def __init__(self, text: str, name: str) -> None:
        tree = ast.parse(text)
        self.name, self.hooks, self.server = name, Hooks(), Server(looked_up(tree))
        self.text = text  # and that of the files beside it, once they are imported
        self.current = Current(self.hooks)
        self.progress = 0  # the turns before its first error
        self.failures = 0  # a bit for each statement that raised, the highest for the first
        self.running = False  # its top level, which may read its data from standard input
        self.imports: set[str] = set()
        self.needed: list[str] = []  # the missing modules that were called
        self.errors: list[Failure] = []
        self.namespace: dict[str, Any] = {}
        self._waiting, self._siblings = set(READERS), Siblings(Path(name).parent, self._run_sibling)
        sys.meta_path.insert(0, self._siblings)
        self._builtins = {
            **vars(builtins),
            **dict.fromkeys(("print", "display"), lambda *values, **options: None),
            **dict.fromkeys(("input", "raw_input"), self._prompt),
            **dict.fromkeys(("exit", "quit"), sys.exit),
            "open": self.server.open,
            "__made__": self._made,
            "__int__": self.server.whole,
            "__as_number__": old_libraries.as_number,
            "__import__": self._import,
            "get_ipython": StandIn("IPython", self.needed.append),
        }
        self.current.share_with(self._builtins)
        self.hooks.zero_input = bool(ZERO_INPUT.search(text))
        narrow(tree, text)
        Unrounded().visit(tree)
        self.arguments, self._menus = typed.command_line(tree), typed.menu_answers(tree)
        self._trees = self._instrumented(tree, name)
        self.statements = _compiled(self._trees, name)
        old_libraries.restore_names()
        old_libraries.restore_random()
        time.sleep = os.chdir = os.system = lambda *arguments: None  # type: ignore[assignment]
        vars(time)["clock"] = time.perf_counter
        os.path.isfile, os.path.exists = map(self._sees_every_file, (os.path.isfile, os.path.exists))
        self._take_over()

    def _sees_every_file(self, test: Callable[[Any], bool]) -> Any:
        return lambda path: sys._getframe(1).f_builtins is self._builtins or test(path)

    def _instrumented(self, tree: ast.Module, file: str) -> list[ast.Module]:
        nodes = [part for node in tree.body for part in (node.body if _is_main(node) else [node])]  # type: ignore[attr-defined]
        future = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
        blocks = instrument([node for node in nodes if node not in future], self.hooks, file)
        return [old_libraries.ArraysOfOne().visit(ast.Module([*future, *block], [])) for block in blocks]

    @cached_property
    def _handing_over(self) -> list[CodeType]:
        """The statements as they run where it makes its own data."""
        return _compiled([Handover().visit(tree) for tree in self._trees], self.name)

    def run(self, last: int | None = None) -> None:
        """Run it afresh. Only the `last` statement may raise, so a failed cell costs the others nothing."""
        serving = self.server.serving
        statements = self._handing_over if serving.own or serving.notes else self.statements
        module = sys.modules[MAIN] = ModuleType(MAIN)
        self.namespace, self.errors, self.progress, self.failures = vars(module), [], 0, 0
        self.namespace.update(__builtins__=self._builtins, __file__=self.name)
        sys.stdin, sys.argv = Input(self.server), [self.name, *self.arguments]
        for number, code in enumerate(statements[: None if last is None else last + 1]):
            self.current.watch.next_statement(number)
            try:
                exec(code, self.namespace)
            except (Exception, SystemExit, Cut, Skip) as error:
                if number == last:
                    raise
                self.progress = self.progress or self.current.watch.turns
                if not isinstance(error, Cut | Skip):
                    self.errors.append(describe(error, self.name))
                    self.failures += 1 << len(statements) - number

    def _made(self, place: int, name: str, value: Any) -> Any:
        before, value = self.server.work, self.server.made(place, name, value)
        self.current.watch.spend(self.server.work - before)
        return value

    def _prompt(self, *question: Any) -> str:
        item = self._menus.get(sys._getframe(1).f_lineno)
        if not (question or item) and self.running and (row := sys.stdin.readline()):
            return row.rstrip("\n")
        self.current.watch.prompts += 1
        return item or typed.ANSWER

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top, name = name.partition(".")[0], old_libraries.MOVED.get(name, name)
        self.imports.update([name, *(f"{name}.{part}" for part in fromlist or ())])
        if level and globals.get("__package__"):
            return builtins.__import__(name, globals, None, fromlist, level)
        if level and not name:  # from . import helper
            return type("package", (), {part: self._import(part) for part in fromlist})
        if name == Path(self.name).stem and name not in sys.modules:
            return sys.modules[MAIN]
        if self._siblings.has(top):
            with suppress(ModuleNotFoundError):
                return builtins.__import__(name, None, None, fromlist)
        if top in REPLACED:
            return REPLACED[top](self.server)
        if top not in SCENERY and "plotting" not in name.split("."):
            try:
                module = builtins.__import__(name, None, None, fromlist)
            except Exception:  # one that is there but will not load is as good as missing
                pass
            else:
                self._take_over()
                gone = {
                    part: StandIn(f"{name}.{part}", self.needed.append)
                    for part in fromlist or ()
                    if part != "*"
                }
                if all(hasattr(module, part) for part in gone):
                    return module
                return SimpleNamespace(**{part: getattr(module, part, gone[part]) for part in gone})
        return StandIn(name if fromlist else top, self.needed.append)

    def _take_over(self) -> None:
        for name in self._waiting & sys.modules.keys():
            self._waiting.remove(name)
            READERS[name](self.server, sys.modules[name])

    def _run_sibling(self, module: ModuleType, text: str, file: str) -> None:
        """A file beside it is instrumented too, since the weights may move there."""
        tree, self.text = ast.parse(text), f"{self.text}\n{text}"
        tree.body = [node for node in tree.body if not _is_main(node)]
        statements = _compiled(self._instrumented(tree, file), file)
        vars(module)["__builtins__"] = self._builtins
        self.current.watch.grow()
        for code in statements:
            try:
                exec(code, vars(module))
            except (Exception, SystemExit, Skip) as error:
                self.errors.append(describe(error, self.name))

    def owns(self, name: str, value: Any) -> bool:
        """Whether it is a function or class of the program's own, under a name that Python can call."""
        own = isinstance(value, FunctionType | type) and value.__module__ in (MAIN, *self._siblings.loaded)
        return own and name.isidentifier()


def _compiled(trees: list[ast.Module], file: str) -> list[CodeType]:
    return [compile(tree, file, "exec", dont_inherit=True) for tree in trees]


def _is_main(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.If) and "__name__" in ast.unparse(node.test) and MAIN in ast.unparse(node.test)
    )
