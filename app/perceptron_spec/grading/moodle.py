"""Moodle's grading worksheet. Its headings are in the site's language, so columns are found by content."""

import html
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from perceptron_spec.errors import UsageError

from .gradebook import Row
from .intake import Submission
from .scoring import figure
from .sheets import as_csv, number, read_csv

_IDENTIFIER = re.compile(r"[^0-9,;\t]+([0-9]+)")  # "Participant 31"


class Worksheet(Struct, frozen=True):
    header: list[str]
    rows: list[list[str]]
    grade: int  # the column; the maximum grade is in the next
    comments: int | None


def read_worksheet(path: Path) -> Worksheet:
    kind = "a Moodle grading worksheet, whose rows start with an identifier such as “Participant 31”"
    header, *lines = read_csv(path, _find_header, kind)
    rows, english = [row for row in lines if _participant(row)], [name.lower() for name in header]
    likely = [at for at in range(1, len(header) - 1) if english[at : at + 2] == ["grade", "maximum grade"]]
    for grade in likely or reversed(range(1, len(header) - 1)):
        maxima = {number(row[grade + 1]) for row in rows}
        numeric = all(not row[grade] or number(row[grade]) is not None for row in rows)
        if len(maxima) == 1 and maxima.pop() and (likely or numeric):
            if likely:
                comments = english.index("feedback comments") if "feedback comments" in english else None
            else:  # Without comments the last column is the time of grading, which holds a date or "-".
                comments = (
                    len(header) - 1 if len(header) > grade + 3 and not all(row[-1] for row in rows) else None
                )
            return Worksheet(header, rows, grade, comments)
    raise UsageError(
        f"{path} needs a column of grades, then one with the same maximum grade in every row. "
        "Download it again, from an assignment that is graded in points and not on a scale"
    )


def enrol(submissions: list[Submission], sheet: Worksheet) -> list[Submission]:
    """One submission for each row of the sheet, and then those that it does not list.

    The folder of a group has the group's id, which may also be some participant's. So groups go by name.
    """
    by_name = {_letters(one.student): one for one in submissions}
    by_id = {one.id: one for one in submissions}
    columns = [{_letters(row[at]) for row in sheet.rows} for at in range(sheet.grade)]
    groups = next(
        (at for at in range(2, sheet.grade) if 2 * len(by_name.keys() & columns[at]) > len(by_name)), None
    )
    enrolled, used = {}, set()
    for row in sheet.rows:
        participant, name = _participant(row), _name(row, sheet)
        found = by_name.get(_letters(row[groups])) if groups else by_id.get(participant)
        if found and groups:
            enrolled[participant] = replace(found, student=name, id=participant, group=found.student)
        else:
            enrolled[participant] = found or Submission(name, participant)
        used.add(id(found))
    left = [one for one in submissions if id(one) not in used]
    if len(left) == len(submissions):
        raise UsageError("the worksheet lists none of these students; is it from another assignment?")
    doubt = "it is not in the worksheet"
    return [*enrolled.values(), *(replace(one, id="", doubts=[*one.doubts, doubt]) for one in left)]


def filled(sheet: Worksheet, rows: Sequence[Row], possible: float) -> str:
    """Scores are scaled to the sheet's maximum. Where we have no score or comment, its own stays."""
    ours = {row.submission.id: row for row in rows}
    lines = [sheet.header]
    for cells in map(list, sheet.rows):
        row, maximum = ours[_participant(cells)], cells[sheet.grade + 1]
        if row.score is not None:
            top = number(maximum) or possible
            grade = figure(min(row.score / possible, 1) * top)  # Moodle skips a grade above the maximum.
            cells[sheet.grade] = grade.replace(".", ",") if "," in maximum else grade
        if row.mark.comment and sheet.comments:
            text = html.escape(row.mark.comment, quote=False)  # Moodle reads a comment as HTML.
            cells[sheet.comments] = f"<p>{'<br>'.join(text.splitlines())}</p>"
        lines.append(cells)
    return "\ufeff" + as_csv(lines)


def _participant(row: list[str]) -> str:
    cells = [cell for cell in row if cell]
    return match[1] if len(cells) > 3 and (match := _IDENTIFIER.fullmatch(cells[0])) else ""


def _name(row: list[str], sheet: Worksheet) -> str:
    """With anonymous marking the second column is the status, which students share."""
    return row[1] if sheet.grade > 3 or len({one[1] for one in sheet.rows}) == len(sheet.rows) else row[0]


def _letters(name: str) -> str:
    """Moodle drops punctuation from the names of folders."""
    return "".join(
        char for char in unicodedata.normalize("NFC", name) if unicodedata.category(char)[0] in "LMNS"
    )


def _find_header(rows: list[list[str]]) -> int | None:
    """The first full row above the participants, which a title is not."""
    first = next((at for at, row in enumerate(rows) if _participant(row)), 0)
    return next((at for at in range(first) if sum(map(bool, rows[at])) > 4), None)
