"""From lines of text to rows of cells: the separator, quotes, comments and the spelling of numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from perceptron_data.dataset import DataError

# A spreadsheet's #N/A, #DIV/0! or ### is a broken value, not a comment.
COMMENT = re.compile(r"\s*(%|#(?!N/A|[A-Z/0]+[!?]|#+[,;\t]))")
SEVERAL_NUMBERS = re.compile(r"[-+.,\deE]+( +[-+.,\deE]+)+")
DECIMALS_IN_BLANKS = re.compile(r"([-+]?\d+(,\d+)?([eE][-+]?\d+)? )+[^,\s]\S*")
MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null"}


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool


def number(cell: str) -> float | None:
    """The cell's value, with a decimal point or a decimal comma."""
    try:
        return None if "_" in cell else float(cell.replace(",", "."))
    except ValueError:
        return None


def is_value(cell: str) -> bool:
    """Whether the cell is a number, or stands in for one."""
    return number(cell) is not None or (cell != "" and cell.casefold() in MISSING)


def rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that hold anything, without their last empty cells. A space stands for any run of blanks."""
    comments = set()

    def tidied() -> Iterator[str]:
        for count, line in enumerate(lines, 1):
            line = line.replace("\ufeff", "").replace("−", "-")
            if COMMENT.match(line):
                comments.add(count)
                line = line.replace('"', "").lstrip("#% ")
            yield line.replace("\t", " ").strip() if separator == " " else line

    reader = csv.reader(tidied(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            while cells and not cells[-1]:
                cells.pop()
            if reader.line_num > line and any(map(is_value, re.split(r'[\s",;|]+', "".join(cells[-1:])))):
                raise csv.Error  # a name may run over two lines, but this has swallowed points
            if cells:
                yield Row(line, cells, line in comments)
            line = reader.line_num + 1
    except csv.Error:
        raise DataError(f"line {line}: a quote is not closed, or a value is far too long") from None


def find_separator(sample: Sequence[str]) -> str:
    """The separator that the most lines use."""
    votes = Counter(_separator_of(line.replace('"', "")) for line in sample if not COMMENT.match(line))
    return max(";|\t, ", key=votes.__getitem__)


def _separator_of(line: str) -> str | None:
    words = line.split()
    for separator in ";|\t, ":
        cells = words if separator == " " else [cell.strip() for cell in line.split(separator)]
        if len(cells) < 2 or all(number(cell) is None for cell in cells):
            continue
        if separator == "\t" and any(map(SEVERAL_NUMBERS.fullmatch, cells)):
            continue  # blanks between the features, and a tab before the label
        if separator == "," and DECIMALS_IN_BLANKS.fullmatch(" ".join(words)):
            continue
        return separator
    return None
