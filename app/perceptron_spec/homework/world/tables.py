"""Read a value as a table, however its rows are nested, and make another of the same build."""

import copy
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

MOST_ROWS, MOST_COLUMNS, DEEPEST = 20_000, 32, 3
Rows = Sequence[Sequence[Any]]


class Table(NamedTuple):
    columns: list[tuple[Any, ...]]
    rebuild: Callable[[Rows], Any]


def table_of(value: Any) -> Table | None:
    """An array, a data frame, or a list of numbers, vectors, pairs, dicts or objects."""
    try:
        rows, rebuild = _rows(value)
        columns = list(zip(*rows, strict=True))
        return Table(columns, rebuild) if len(rows) > 1 and 0 < len(columns) <= MOST_COLUMNS else None
    except TypeError, ValueError, IndexError:
        return None


def _rows(value: Any) -> tuple[Rows, Callable[[Rows], Any]]:
    kind = type(value)
    if not (isinstance(value, list | tuple | np.ndarray) or hasattr(kind, "iloc")) or len(value) > MOST_ROWS:
        raise TypeError
    if kind.__name__ == "DataFrame":
        names = value.columns
        return value.to_numpy(object).tolist(), lambda rows: kind(rows, columns=names)
    if kind.__name__ == "Series":
        return [[each] for each in value.tolist()], lambda rows: kind([row[0] for row in rows])
    if isinstance(value, np.ndarray) and value.dtype != object:
        if value.ndim == 2 and _holds_columns(np.asarray(value)):
            return value.T.tolist(), lambda rows: np.asarray(rows).T.copy().view(kind)
        shape = -1, *value.shape[1:]
        return value.reshape(len(value), -1).tolist(), lambda rows: np.reshape(rows, shape).view(kind)
    rows, first = [list(_leaves(row)) for row in value], copy.deepcopy(value[0])
    return rows, lambda rows: _like(value, [_refilled(first, iter(row)) for row in rows])


def _holds_columns(array: Any) -> bool:
    """Whether a point is a column: the array is wide, or has a row of bias inputs, or only two rows."""
    rows, columns = array.shape
    return bool(columns > rows * (1 if rows == 2 or (array[[0, -1]] == 1).all(axis=1).any() else 2))


def _is_leaf(value: Any) -> bool:
    return value is None or np.isscalar(value)


def _parts(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    return (
        value
        if isinstance(value, list | tuple)
        else (value if isinstance(value, dict) else vars(value)).values()
    )


def _leaves(value: Any, depth: int = 0) -> Iterator[Any]:
    if _is_leaf(value):
        yield value
    elif depth == DEEPEST or len(parts := _parts(value)) > MOST_COLUMNS:
        raise ValueError
    else:
        for part in parts:
            yield from _leaves(part, depth + 1)


def _refilled(model: Any, leaves: Iterator[Any]) -> Any:
    if _is_leaf(model):
        return next(leaves)
    parts = [_refilled(part, leaves) for part in _parts(model)]
    if isinstance(model, np.ndarray) and model.dtype != object:
        return np.reshape(parts, model.shape).view(type(model))
    if isinstance(model, list | tuple | np.ndarray):
        return _like(model, parts)
    made = copy.copy(model)
    fields = made if isinstance(made, dict) else vars(made)
    fields.update(zip(list(fields), parts, strict=True))
    return made


def _like(model: Any, parts: list[Any]) -> Any:
    if isinstance(model, np.ndarray):
        return np.asarray(parts, object)
    return getattr(model, "_make", type(model))(parts)
