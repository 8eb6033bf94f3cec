"""Find the data that a script makes or spells out itself, so that the case can take its place."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from perceptron_properties.cases import Array
from perceptron_spec.homework.shapes import FORMS, ONES


class Swap(NamedTuple):
    """After this statement, the name is bound to `source`, which is Python in terms of `X` and `y`."""

    statement: int
    name: str
    source: str


class Inline:
    """Notes what each name first held that could be points, labels or both."""

    def __init__(self) -> None:
        self.tables: dict[str, tuple[int, Array, str]] = {}
        self.labels: dict[str, tuple[int, Array, bool]] = {}

    def note(self, statement: int, namespace: Mapping[str, Any]) -> None:
        for name, value in namespace.items():
            known = name in self.tables or name in self.labels
            if known or not isinstance(value, list | tuple | np.ndarray) or np.ndim(value[:0]) < 1:
                continue
            plain, paired = not isinstance(value, np.ndarray), _is_pairs(value)
            try:
                table = np.array([[*x, label] for x, label in value] if paired else value, float)
            except (TypeError, ValueError):
                continue
            if len(table) >= 2 and table.size == len(table) and len(np.unique(table)) == 2:
                self.labels[name] = statement, table, plain
            elif len(table) >= 2 and table.ndim == 2 and 2 <= table.shape[1] <= 32:
                kind = "pairs of lists" if isinstance(value[0][0], list) else "pairs"
                self.tables[name] = statement, table, kind if paired else "lists" if plain else "rows"

    def swaps(self) -> tuple[int, tuple[Swap, ...]] | None:
        """The number of features, and the swaps, for the first points that have labels."""
        for name, (statement, table, form) in self.tables.items():
            apart = [(other, found) for other, found in self.labels.items() if len(found[1]) == len(table)]
            labels, swaps = table[:, -1], []
            derived = (
                bool(apart) and apart[0][1][0] > statement and np.array_equal(apart[0][1][1].ravel(), labels)
            )
            if apart and not derived and "pairs" not in form:
                other, (when, labels, plain) = apart[0]
                shaped = f"{_labels(labels)}{'[:, None]' * (labels.ndim == 2)}{'.tolist()' * plain}"
                swaps.append(Swap(when, other, shaped))
            elif len(np.unique(labels)) == 2:
                table, form = (
                    table[:, :-1],
                    {"rows": "one table", "lists": "one table of lists"}.get(form, form),
                )
            else:
                continue
            columns = {
                "first": table[:, 0],
                "last": table[:, -1],
                "first, as -1": -table[:, 0],
                "last, as -1": -table[:, -1],
            }
            ones = next((where for where, column in columns.items() if (column == 1).all()), "")
            source = FORMS[form][0].format(X=ONES[ones].format(X="X"), y=_labels(labels))
            if table.shape[1] - bool(ones) >= 2:
                return table.shape[1] - bool(ones), (*swaps, Swap(statement, name, source))
        return None


def _labels(labels: Array) -> str:
    return f"np.where(y > 0, {labels.max():g}, {labels.min():g})"


def _is_pairs(value: Any) -> bool:
    pair = value[0] if len(value) and isinstance(value[0], list | tuple) else ()
    return len(pair) == 2 and isinstance(pair[0], list | tuple | np.ndarray) and np.isscalar(pair[1])
