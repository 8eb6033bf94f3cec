"""What is kept of an error that a program raised."""

import re
import traceback
from contextlib import suppress
from typing import NamedTuple

from perceptron_spec.homework.world.standins import Missing

MAIN = "__main__"


class Failure(NamedTuple):
    """An error without its traceback, which would keep a whole run in memory."""

    kind: type[BaseException]
    words: str
    line: int | None  # the last that it passed through in the program's own file
    name: str  # the module, variable or attribute of its own that it lacked

    @property
    def may_be_ours(self) -> bool:
        """Whether data of another type or layout might not have raised it."""
        return issubclass(self.kind, ValueError | TypeError | KeyError | AttributeError)

    @property
    def of_kind(self) -> bool:
        """Whether it is about what a thing is, and not about its size or value."""
        return issubclass(self.kind, TypeError | AttributeError | NameError)

    @property
    def out_of_range(self) -> bool:
        return self.kind is IndexError and "out of" in self.words


def describe(error: BaseException, file: str) -> Failure:
    lines = [
        line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file
    ]
    words = ""
    with suppress(Exception):  # its `__str__` may be the program's own
        words = " ".join(str(error).split())[:200]
    named = f"{type(error).__name__}: {words}".removesuffix(": ")
    return Failure(type(error), named, lines[-1] if lines else None, _lacked(error))


def _lacked(error: BaseException) -> str:
    if isinstance(error, AttributeError):
        return (error.name or "") if getattr(type(error.obj), "__module__", "") == MAIN else ""
    if isinstance(error, NameError):  # an UnboundLocalError has no `name`
        return "".join(re.findall(r"'(\w+)'", str(error))[:1])
    return str(error) if isinstance(error, Missing) else ""
