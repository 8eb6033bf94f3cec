"""What the name of a file or folder in a course system's download says."""

import re
from typing import NamedTuple

from .archives import ARCHIVE

# A mail program or a browser may have added the last extension.
CODE = re.compile(r"\.(py|ipynb|m)(\.txt|\.json)?$", re.IGNORECASE)

_CANVAS = re.compile(
    r"(?:(?P<late_anonymous>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<student>.*?)_(?P<late>LATE_|late_)?(?P<id>[0-9]+))"
    r"_(?:(?P<upload>[0-9]{1,30})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<student>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
_REPEAT = re.compile(r"(-[1-7]|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


class Name(NamedTuple):
    student: str
    id: str = ""
    file: str = ""  # the name that the student gave it
    late: bool = False
    upload: int = 0  # Canvas numbers its files in the order of upload


def canvas_name(text: str) -> Name | None:
    """`lastfirst[_LATE]_<user>_<upload>_<file>`, or `[LATE_]anon_<id>_<upload>_<file>`."""
    if not (match := _CANVAS.fullmatch(text)):
        return None
    student = match["anonymous"] or match["student"] or match["id"]
    late = bool(match["late"] or match["late_anonymous"])
    return Name(student, match["id"] or "", match["file"] or match["typed"], late, int(match["upload"] or 0))


def moodle_name(text: str) -> Name | None:
    """`<name>_<id>_assignsubmission_<plugin>[_<file>]`. The default group has no id."""
    if not (match := _MOODLE.fullmatch(text)) or not (match["student"] or match["id"]):
        return None
    return Name(match["student"] or match["id"], match["id"] or "", match["file"] or "")


def loose_name(text: str) -> Name | None:
    """Code or an archive that is named after its student."""
    match = CODE.search(text) or ARCHIVE.search(text)
    return Name(text[: match.start()], file=text) if match and match.start() else None


def first_name_of(file: str) -> str:
    """Canvas calls a second `pla.py` of the same student `pla-1.py`."""
    return _REPEAT.sub("", file)


def runnable_name(file: str) -> str:
    return CODE.sub(lambda match: f".{match[1].lower()}", file)
