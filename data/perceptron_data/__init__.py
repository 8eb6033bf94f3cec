"""Datasets: the readers of tables and MATLAB files, and a few of our own."""

from dataclasses import replace
from pathlib import Path

from perceptron_data.dataset import DataError, Dataset
from perceptron_data.matfiles import read_mat
from perceptron_data.tables import read_table

__all__ = ["BUNDLED", "DataError", "Dataset", "load"]

BUNDLED = {path.stem: path for path in sorted((Path(__file__).parent / "bundled").glob("*.csv"))}
MAX_BYTES = 500_000_000


def load(source: str | Path, *, label: str | None = None, like: Dataset | None = None) -> Dataset:
    """Read a file, or a bundled dataset by its name.

    `label` is the name of a table's column of labels, or its number from 1. For a test set, `like` is the
    training set, whose classes and order of features then hold.
    """
    path = Path(source)
    if not path.is_file():
        path = BUNDLED.get(str(source).lower(), path)
    try:
        if not path.exists():
            raise DataError(f"no such file, nor a bundled dataset ({', '.join(BUNDLED)})")
        if path.stat().st_size > MAX_BYTES:
            raise DataError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
        if path.suffix.lower() == ".mat":
            data = read_mat(path, like)
        else:
            with path.open(encoding="utf-8-sig", errors="backslashreplace") as text:
                data = read_table(text, label, like)
        return data if like is None else _aligned(data, like)
    except DataError as error:
        raise DataError(f"{source}: {error}") from None
    except OSError as error:
        raise DataError(f"{source}: {error.strerror}") from None


def _aligned(data: Dataset, like: Dataset) -> Dataset:
    if data.X.shape[1] != like.X.shape[1]:
        raise DataError(f"{data.X.shape[1]} features, but the training set has {like.X.shape[1]}")
    names, wanted = ([name.casefold() for name in each.names] for each in (data, like))
    if names != wanted and sorted(set(names)) == sorted(wanted):
        return replace(data, X=data.X[:, [names.index(name) for name in wanted]], names=like.names)
    return data
