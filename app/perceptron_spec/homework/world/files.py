"""Serve the case in place of whatever data a program reads."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_properties.cases import Array, held_out
from perceptron_spec.homework.watching.names import LABEL_COLUMN, LABELS_FILE
from perceptron_spec.homework.watching.probes import ROWS, Data, probe
from perceptron_spec.homework.world.own_data import Dataset, Notes

# Between the features, and before the label.
SEPARATORS = ((" ", "\t"), ("\t", "\t"), (" ", " "), (",", ","))
SPARSE = ":", " "  # in their place, for LIBSVM's format
LABELS = (("-1", "1"), ("0", "1"), ("1", "2"))  # the negative one first
COLUMNS = ("xy", "yx", "nxy", "xyy", "nyx")  # the features, the label and the row's number, in order


@dataclass(frozen=True)
class Serving:
    """How the data is laid out."""

    features: int = 4
    rows: int = ROWS
    separators: tuple[str, str] = SEPARATORS[0]
    labels: tuple[str, str] = LABELS[0]
    columns: str = COLUMNS[0]
    header: bool = False
    ending: str = "\n"  # of its last line
    apart: bool = False  # the labels are in a file of their own
    absent: bool = False  # there are no files at all
    own: Dataset | None = None  # it makes its own data, which is replaced
    flipped: bool = False  # of its own two labels, the higher is the negative one
    notes: Notes | None = None  # it runs on its own data, so that this can be found
    train: str | None = None  # the one file that gets the case; the others get other points


class Server:
    def __init__(self, columns: Sequence[str] = ()) -> None:
        """`columns` are the names that a program looks up, for a header."""
        named = sorted(
            filter(LABEL_COLUMN.fullmatch, columns), key=lambda name: (name == "y", len(name) == 1)
        )
        self.label_name = next(iter(named), columns[0] if len(columns) == 1 else "y")
        self.feature_names = [name for name in columns if name != self.label_name]
        self.serve(Serving(), probe(4, ROWS))

    def serve(self, serving: Serving, data: Data) -> None:
        self.serving, self.data = serving, data
        self.opened: list[str] = []
        self.work = 0  # rough microseconds
        self.by_class = False
        self.wants_whole_numbers = False
        self.unswapped = set(serving.own.needed) if serving.own else set()

    def points(self, path: Any) -> Array:
        if isinstance(path, np.ndarray | list):
            raise TypeError("expected a path")
        name = str(path)
        if self.serving.absent:
            raise FileNotFoundError(name)
        self.opened += [name] * (name not in self.opened)
        self.work += 8 * len(self.data.y)
        return self.data.X if self.serving.train in (None, name) else held_out(self.data.X)

    def text(self, path: Any, header: int = 0, separator: Any = None, tabbed: bool = False) -> str:
        serving = self.serving
        between, before = (separator,) * 2 if separator in (",", ";", "|") or tabbed else serving.separators
        rows = [list(map(repr, row)) for row in self.points(path).tolist()]
        labels = [serving.labels[label > 0] for label in self.data.y.tolist()]
        if serving.apart:
            lines = labels if LABELS_FILE.search(str(path)) else map(between.join, rows)
            return "".join(f"{line}\n" for line in lines)
        if (between, before) == SPARSE:
            items = (" ".join(f"{at}:{value}" for at, value in enumerate(row, 1)) for row in rows)
            return "".join(f"{label} {row}\n" for label, row in zip(labels, items, strict=True))
        table = [*zip(map(str, range(1, len(rows) + 1)), map(between.join, rows), labels, strict=True)]
        features = [*dict.fromkeys([*self.feature_names, *(f"x{at + 1}" for at in range(serving.features))])]
        names = "id", between.join(features[: len(rows[0])]), self.label_name
        line = before.join(f"{{{'nxy'.index(column)}}}" for column in serving.columns)
        table[:0] = [names] * max(header, serving.header)
        return "\n".join(line.format(*row) for row in table) + serving.ending

    def open(self, path: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        text = self.text(path) if "r" in mode else ""
        file = io.BytesIO(text.encode()) if "b" in mode else io.StringIO(text)
        vars(file).update(mode=mode, name=path)
        return file

    def whole(self, value: Any) -> Any:
        """In place of `int`, for a program whose own file holds whole numbers."""
        if isinstance(value, str) and "." in value and self.opened:
            self.wants_whole_numbers = True
            return float(value)
        return int(value)

    def made(self, place: int, name: str, value: Any) -> Any:
        """What a variable is to hold, now that the program has made it."""
        if self.serving.notes:
            self.serving.notes.note(place, name, value)
        if not (swap := self.serving.own and self.serving.own.swaps.get(place)):
            return value
        self.work += 4 * len(self.data.y)
        self.unswapped.discard(place)
        served = swap.value(self.data, self.serving.flipped)
        if not (isinstance(value, list) and isinstance(served, list)):
            return served
        value[:] = served
        return value


class Input(io.TextIOBase):
    """Standard input, which holds the case too."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.stream: io.StringIO | None = None

    def read(self, size: int | None = -1) -> str:
        return self._opened().read(size)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self._opened().readline(size)

    def _opened(self) -> io.StringIO:
        self.stream = self.stream or io.StringIO(self.server.text("standard input"))
        return self.stream
