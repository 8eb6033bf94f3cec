"""CSV as spreadsheets open and save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from perceptron_spec.errors import UsageError

# Where a spreadsheet could start a cell, under any separator, and take it for a formula.
_FORMULA = r"(?=[\s']*(?:[=@]|[+\-]\s*\S))"
_CELL_START = r"(^|[;\t\r\n])"
_NUMBER = re.compile(r"(?![1-9]\d{0,2},(?!000)\d{3}$)(\d{1,9}([.,]\d*)?|[.,]\d+)(E[+-]0?\d)?", re.IGNORECASE)


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    """Text that looks like a formula gets an apostrophe, which `read_csv` takes off again."""
    text = io.StringIO()
    csv.writer(text).writerows([re.sub(_CELL_START + _FORMULA, r"\1'", cell) for cell in row] for row in rows)
    return text.getvalue()


def read_csv(path: Path, find_header: Callable[[list[list[str]]], int | None], kind: str) -> list[list[str]]:
    """The header and the rows under it, all of one length, under the first separator that shows a header."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as “CSV UTF-8”") from None
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    for separator in ",;\t":
        try:
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
            rows = [
                [re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", cell).strip() for cell in row] for row in reader
            ]
        except csv.Error:
            continue
        rows = [row for row in rows if any(row)]
        if (start := find_header(rows)) is not None:
            columns = range(max(map(len, rows[start:])))
            used = [at for at in columns if any(at < len(row) and row[at] for row in rows[start:])]
            return [[row[at] if at < len(row) else "" for at in used] for row in rows[start:]]
    raise UsageError(f"{path} is not {kind}")


def number(cell: str) -> float | None:
    """A score with a decimal point or comma. 1,250 could mean two things, and is refused."""
    text = unicodedata.normalize("NFKC", cell)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
