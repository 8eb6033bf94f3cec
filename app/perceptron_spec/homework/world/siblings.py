"""Let Python import the modules and packages beside a program, and hand their source to us to run."""

import importlib.util
import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType


class Siblings(MetaPathFinder, Loader):
    def __init__(self, folder: Path, run: Callable[[ModuleType, str, str], None]) -> None:
        self.folders, self.run = [str(each.resolve()) for each in (folder, Path())], run
        self.loaded: list[str] = []
        self._wanted: dict[str, bool] = {}  # only what the program imports, since a library's names may clash

    def has(self, top: str) -> bool:
        if top not in self._wanted:
            spec = None if top in sys.stdlib_module_names else PathFinder.find_spec(top, self.folders)
            self._wanted[top] = bool(spec and (spec.origin or not importlib.util.find_spec(top)))
        return self._wanted[top]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = (
            PathFinder.find_spec(name, path or self.folders) if self._wanted.get(name.split(".")[0]) else None
        )
        if spec and spec.origin:
            spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        self.loaded.append(module.__name__)
        with open(file := str(module.__file__), "rb") as source:
            self.run(module, importlib.util.decode_source(source.read()), file)
