"""Where a table's points begin, and what its columns are, told from its first rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from perceptron_data.cells import Row, is_value, number
from perceptron_data.dataset import DataError, spell

LABEL_NAMES = ("label", "labels", "target", "class", "y")
# Columns so named are no features. The first may also have no name, as pandas and R write it.
OTHER_NAMES = (
    "#",
    "id",
    "index",
    "unnamed: 0",
    "name",
    "note",
    "notes",
    "remark",
    "remarks",
    "comment",
    "comments",
)


@dataclass(frozen=True)
class Layout:
    """Columns count from 0. `header` is empty, or has a name for each."""

    first_line: int
    width: int
    header: list[str]
    label: int
    features: list[int]
    blank: list[int]

    @cached_property
    def least_width(self) -> int:
        """Remarks at the end of a row may be left out."""
        return max(self.label, *self.features) + 1

    def column(self, index: int) -> str:
        name = f" ({spell(self.header[index])})" if self.header and self.header[index] else ""
        return f"column {index + 1}{name}"


def find_layout(sample: Sequence[Row], separator: str, label: str | None) -> Layout:
    """`label` is the name of the labels' column, or its number from 1."""
    numeric = [row for row in sample if not row.is_comment and any(map(is_value, row.cells))]
    # Rows vote with their numbers, so that titles cannot outvote a few points.
    widths: Counter[int] = Counter()
    for row in numeric:
        widths[len(row.cells)] += sum(map(is_value, row.cells))
    width = max(widths, key=widths.__getitem__, default=0)
    labels = {row.cells[-1].casefold() for row in numeric}
    points = [row for row in sample if not row.is_comment and _is_point(row.cells, width, separator, labels)]
    if not points:
        raise DataError("no row of numbers found; each row needs a point's features and then its label")
    header = _header([row for row in sample if row.line < points[0].line], points, width, separator)
    names = [name.casefold() for name in header]

    filled = {i for row in points for i, cell in enumerate(row.cells) if cell}
    blank = [i for i in range(width) if i not in filled and not (header and header[i])]
    width = max(width, len(header))
    columns = [i for i in range(width) if i not in blank]
    used = [i for i in columns if not header or names[i] not in OTHER_NAMES] or columns
    chosen = _label_column(names, columns, used[-1], label)
    features = [i for i in used if i != chosen and not (header and i == columns[0] and not header[i])]
    if not features:
        raise DataError(
            f"line {points[0].line}: only one column; "
            "put commas, semicolons, tabs or spaces between the features and the label"
        )
    return Layout(points[0].line, width, header, chosen, features, blank)


def _is_point(cells: list[str], width: int, separator: str, labels: set[str]) -> bool:
    """Whether a row is a point, even a broken one, and not a title or a header."""
    if cells[-1].casefold() in labels and not any(cell[:1].isalpha() for cell in cells[:-1]):
        return True
    values = sum(map(is_value, cells))
    return values > 0 and (
        is_value(cells[0]) or 2 * values >= width or (len(cells) == width and separator != " ")
    )


def _header(above: Sequence[Row], points: Sequence[Row], width: int, separator: str) -> list[str]:
    last = next((row for row in reversed(above) if not row.is_comment), None)
    if last and len(last.cells) == width - 1:
        # R leaves out the name of its column of row numbers.
        if width > 2 and [row.cells[0] for row in points] == [str(i + 1) for i in range(len(points))]:
            return ["", *last.cells]
    elif last and len(last.cells) > width and separator != " ":
        if all(name.casefold() in OTHER_NAMES for name in last.cells[width:]):
            return last.cells
        raise DataError(
            f"line {points[0].line}: {width} values, but the header on line {last.line} has {len(last.cells)}"
        )
    fitting = [row for row in above if len(row.cells) == width and not any(map(is_value, row.cells))]
    # Of a title, names and units, the names are the row that calls a column the label.
    named = [row for row in fitting if any(cell.casefold() in LABEL_NAMES for cell in row.cells)]
    likely = named or [row for row in fitting if not row.is_comment]
    return likely[-1].cells if likely else []


def _label_column(names: list[str], columns: list[int], last: int, label: str | None) -> int:
    if label is not None:
        if label.casefold() in names:
            return names.index(label.casefold())
        if (position := number(label)) is not None and position - 1 in columns:
            return int(position) - 1
        raise DataError(f"no column is called {spell(label)}; give a name in the header, or a number from 1")
    for name in LABEL_NAMES:
        # Beside x, y is a coordinate. Beside a last column called y, "class" is a feature.
        if name in names and not (name == "y" and "x" in names) and names[-1] != "y":
            return names.index(name)
    return last
