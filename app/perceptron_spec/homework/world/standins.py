"""Stand-ins for plots, progress bars and missing modules."""

import dis
import re
import sys
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

# These only show results, so they get stand-ins even where they are installed.
SCENERY = {
    *("matplotlib", "pylab", "mpl_toolkits", "seaborn", "plotly", "tqdm"),
    *("IPython", "google", "tkinter", "turtle", "pygame"),
    *("imageio", "cufflinks", "prettytable", "tabulate", "celluloid", "termcolor", "colorama", "bokeh"),
}
HARMLESS = re.compile(
    r"plt|plot|draw|show|visuali|display|print|log|progress|bar|jit|profile|color", re.IGNORECASE
)
_PYLAB = "plot scatter show figure hist title xlabel ylabel xlim ylim legend axis grid savefig subplot plt"


class Missing(Exception):
    """A result depends on a module that is not there."""


class StandIn:
    """Takes any call, attribute or unpacking. Where a real value is needed, it raises `Missing`."""

    def __init__(self, name: str, used: Callable[[str], None]) -> None:
        vars(self).update(_name=name, _used=used)

    def __getattr__(self, name: str) -> Any:
        if self._name == "pylab":  # it holds most of numpy too
            numeric = {
                each: getattr(part, each) for part in (np.linalg, np.random, np) for each in part.__all__
            }
            if name == "__all__" or name in numeric:
                return numeric.get(name, [*numeric, *_PYLAB.split()])
        if name == "__all__" and self._name == "matplotlib.pyplot":
            return ["np", *_PYLAB.split()]
        if name.startswith("__"):  # a missing helper most likely held the usual imports
            return (
                ["np", "plt", "tqdm"] * (self._name.partition(".")[0] not in SCENERY)
                if name == "__all__"
                else object.__getattribute__(self, name)
            )
        if name == "np":
            return np
        return StandIn(f"{self._name}.{name}", self._used)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1 and isinstance(arguments[0], FunctionType | type):
            return arguments[0]  # a decorator
        module, last = self._name.partition(".")[0], self._name.rpartition(".")[2]
        if last in ("trange", "prange", "tnrange"):
            return Progress(range(*arguments))
        if (
            re.search("tqdm|progress|track", last, re.IGNORECASE)
            and arguments
            and hasattr(arguments[0], "__iter__")
        ):
            return Progress(arguments[0])
        if module not in SCENERY and not HARMLESS.search(self._name):
            self._used(module)
        return StandIn(f"{self._name}.()", self._used)

    def __iter__(self) -> Iterator[StandIn]:
        frame = sys._getframe(1)  # `figure, axes = ...` says how many it wants
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        if dis.opname[operation] != "UNPACK_SEQUENCE":
            self._needed()
            count = 0
        return iter([self] * count)

    def __getitem__(self, key: Any) -> StandIn:
        return self

    def __enter__(self) -> StandIn:
        return self

    def __exit__(self, *error: object) -> None: ...
    def __setitem__(self, key: Any, value: Any) -> None: ...

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        if (module := self._name.partition(".")[0]) in SCENERY:
            window = {"__init__": lambda *_, **__: None, "__getattr__": lambda _, name: getattr(self, name)}
            return (type("Window", (), window),)
        self._used(module)
        return ()

    def _needed(self, *arguments: Any, **options: Any) -> bool:
        if (module := self._name.partition(".")[0]) not in SCENERY:
            raise Missing(module)
        return False

    def __float__(self) -> float:
        return float(self._needed())

    def __array__(self, *arguments: Any, **options: Any) -> Any:
        return np.asarray(float(self))

    __bool__ = __len__ = __index__ = __lt__ = __le__ = __gt__ = __ge__ = _needed
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __matmul__ = __rmatmul__ = _needed


class Progress:
    """A progress bar that shows nothing."""

    def __init__(self, items: Any) -> None:
        self.items = items

    def __iter__(self) -> Any:
        return iter(self.items)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *error: object) -> None: ...

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **options: None
