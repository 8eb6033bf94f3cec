"""Join assignments into whole updates, whatever half-made states they pass through."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np

Numbers = tuple[float, ...]
State = tuple[Numbers, Numbers]  # the vector, and the bias where it is kept apart
VECTOR, BIAS = 0, 1
WIDEST = 66
FEATURE_KEY = re.compile(r"x\d+_of_(\d\d?)")  # in the dicts that are served as points


def numbers(value: Any) -> Numbers | None:
    """A copy of a number or of a short vector, in any wrapping."""
    kind = type(value)
    if kind is np.ndarray:
        return (
            tuple(value.ravel().tolist())
            if value.size <= WIDEST and value.dtype.kind in "fiu" and value.itemsize <= 8
            else _cast(value)
        )
    if kind is float or kind is int or kind is np.float64:
        return (float(value),) if abs(value) < 1e300 else (1e300,)
    if kind is list or kind is tuple:
        return _cast(value) if 0 < len(value) <= WIDEST and not isinstance(value[0], str) else None
    if isinstance(value, dict):
        return _of_dict(value) if len(value) <= WIDEST else None
    if isinstance(value, np.number | np.ndarray) or kind.__name__ in ("Series", "Tensor", "Parameter"):
        return _cast(value.detach() if hasattr(value, "detach") else value)
    return None


def _of_dict(value: dict[Any, Any]) -> Numbers | None:
    """A feature that it does not hold yet has a weight of 0."""
    if not all(isinstance(each, float | int | np.number) for each in value.values()):
        return None
    served = (found for key in value if isinstance(key, str) and (found := FEATURE_KEY.fullmatch(key)))
    width = next((int(found[1]) for found in served), 0)
    if not width and not all(isinstance(key, int) or str(key).isidentifier() for key in value):
        return None  # it has taken the numbers that it was served for words
    if not width and any(re.search(r"\d", str(key)) for key in value):  # they may have come in any order
        value = {key: value[key] for key in sorted(value, key=lambda key: str(key).zfill(20))}
    zeros = {f"x{at + 1}_of_{width}": 0.0 for at in range(width)}
    return _cast(list((zeros | value).values()) or [0.0])


def _cast(value: Any) -> Numbers | None:
    if type(value) is list and type(value[0]) is float and type(value[-1]) is float:
        try:
            return tuple(map(float, value))
        except Exception:
            return None
    try:
        if getattr(value, "dtype", np.dtype(float)).kind in "bUS" or len(getattr(value, "flat", ())) > WIDEST:
            return None
    except AttributeError, TypeError:
        pass
    try:
        array = np.asarray(value, float)
    except Exception:  # an object of the program's own, or a stand-in, may raise anything
        # Some weights become arrays of one number, and some stay numbers.
        parts = [numbers(part) for part in value] if isinstance(value, list | tuple) else [None]
        return (
            tuple(part[0] for part in parts if part)
            if all(part and len(part) == 1 for part in parts)
            else None
        )
    return tuple(array.ravel().tolist()) if 0 < array.size <= WIDEST else None


class Steps:
    """An update is over when some part of the weights is written for a second time."""

    def __init__(self) -> None:
        self.now: list[Numbers] = [(), (0.0,)]
        self.states: list[State] = [((), (0.0,))]
        self.lines: list[int] = []
        self.over = False  # the variable has gone on to something else
        self.ended_at = 0
        self._written: set[Hashable] = set()
        self._line = 0

    @property
    def count(self) -> int:
        return len(self.states) - 1 + bool(self._line)

    def begin(self, part: int, value: Numbers) -> None:
        """A value that is no update: the start, or once it has moved, the end of the walk."""
        self._rebase()
        if value == self.now[part]:
            self.over &= part != VECTOR or not any(value)  # what it had set aside has been put back
        elif self.over:
            return
        elif self.count:
            self.finish()
            self.over = True
        else:
            self.found_at(part, value)

    def _rebase(self) -> None:
        """Until the vector has been seen, only the last step of the bias can belong to an update."""
        if not self.now[VECTOR]:
            self.states[0] = (), self.now[BIAS]
            self._written.clear()

    def found_at(self, part: int, value: Numbers) -> None:
        """The value just before this part's first update, however it was built."""
        if len(self.states) == 1 and not self.over and self.now[part] == self.states[0][part]:
            self.now[part] = value
            self.states[0] = (value, self.states[0][1]) if part == VECTOR else (self.states[0][0], value)

    def update(self, part: int, value: Numbers, index: Hashable, line: int) -> bool:
        """Whether it changed anything. It takes part in an update even if it adds 0."""
        if (
            part == VECTOR and len(self.now[part]) == 1 and not self.count
        ):  # w = 0, spread by the first update
            self.found_at(part, self.now[part] * len(value))
        if (
            part == VECTOR
            and self._line
            and len(self.states) == 1
            and len(value) - 1 == len(self.now[part]) > 1
        ):
            # A dict gets its bias with its first update.
            self.now[part], self.states[0] = (*self.now[part], 0.0), ((*self.states[0][0], 0.0), (0.0,))
        if len(value) != len(self.now[part]):
            self.begin(part, value)
            return False
        if not self.now[VECTOR]:
            self._rebase()
            self.now[part], self._written = value, {(part, index)}
            return False
        changed = value != self.now[part]
        if self.over:
            return False
        if (part, index) in self._written:
            self.finish()
        self._written.add((part, index))
        if changed:
            self.now[part] = value
            self._line = line if part == VECTOR or not self._line else self._line
        return changed

    def forget(self) -> None:
        """Drop an update that may be half made."""
        self.now, self._line = list(self.states[-1]), 0

    def finish(self) -> None:
        state = self.now[0], self.now[1]
        if state != self.states[-1]:
            self.states.append(state)
            self.lines.append(self._line)
        self._written.clear()
        self._line = 0
