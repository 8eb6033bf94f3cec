"""From lines of text to rows of cells: the separator, quotes, comments and the spelling of numbers."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from perceptron_data.dataset import DataError

# A spreadsheet's #N/A, #DIV/0! or ### is a broken value, not a comment.
COMMENT = re.compile(r"\s*(%|#(?!N/A|[A-Z/0]+[!?]|#+[,;\t]))")
SEVERAL_NUMBERS = re.compile(r"[-+.,\deE]*\d\.?[ \t]+[-+]?\.?\d[-+.,\deE \t]*")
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
    """The separator that takes numbers out of the most lines. Blanks are the last choice."""

    def splits(line: str, separator: str) -> bool:
        cells = [cell.strip().strip('"') for cell in line.split(separator)]
        if separator == " ":
            cells = line.replace('"', "").split()
        # Blanks may stand between the numbers of a line that also has a tab, or decimal commas.
        elif separator in "\t," and any(map(SEVERAL_NUMBERS.fullmatch, cells)):
            return False
        return len(cells) > 1 and any(number(cell) is not None for cell in cells)

    lines = [line for line in sample if not COMMENT.match(line)]
    counts = {separator: sum(splits(line, separator) for line in lines) for separator in ";\t|, "}
    # A title may hold a number too, so blanks must win clearly.
    counts[" "] //= 2
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else " "
