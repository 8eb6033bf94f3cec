"""Find each student, and their files, in a folder or a course system's download."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
lazy import yaml

from perceptron_spec.errors import UsageError

from .archives import ARCHIVE, Allowance, Tree, entries, read_folder, unpack
from .names import CODE, Name, canvas_name, first_name_of, loose_name, moodle_name

MOST_MEGABYTES, MOST_FILES, MOST_WRAPPERS = 8192, 200_000, 5
GRADESCOPE_INDEX = "submission_metadata.yml"


@dataclass
class Submission:
    """One student's work. The members of a group have the same files."""

    student: str
    id: str = ""
    files: Tree = field(default_factory=dict)
    late: bool = False
    handed_in: str = ""
    email: str = ""
    group: str = ""
    doubts: list[str] = field(default_factory=list)  # what the instructor should look at


@dataclass
class Download:
    system: str  # Canvas, Moodle, Gradescope, nbgrader, or "" for plain files and folders
    submissions: list[Submission]
    strays: list[str]  # files that belong to no student


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _GradescopeEntry(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] = []
    created_at: str = ""


def read_download(source: Path, work: Path, nbgrader_assignment: str | None = None) -> Download:
    """Archives are unpacked into `work`; those that a student handed in are left for later."""
    allowance = Allowance(MOST_MEGABYTES, MOST_FILES)
    try:
        tree = read_folder(source, allowance) if source.is_dir() else unpack(source, work, allowance)
        top, system = _unwrap(entries(tree), source, work, allowance)
        download = _read(top, system, nbgrader_assignment)
    except UsageError as error:
        raise UsageError(f"{source}: {error}") from None
    if not download.submissions:
        raise UsageError(
            f"{source} holds no submission: no .py, .ipynb or .m file, archive or student's folder"
        )
    return download


def _unwrap(
    top: dict[str, Tree], source: Path, work: Path, allowance: Allowance
) -> tuple[dict[str, Tree], str]:
    """The level that holds the students, and its course system.

    Zipping and unzipping add folders around a class, which must be told from a class of one.
    """
    chosen, name, zipped = top, source.resolve().name, source.is_file()
    for _ in range(MOST_WRAPPERS):
        inner = [entry for entry in top if entry.endswith("/") or loose_name(entry)]
        if "submitted/" in inner and not _system(top, name):
            inner = ["submitted/"]
        if len(inner) != 1 or _system(top, name):
            break
        if inner[0].endswith("/"):
            wraps = zipped or inner[0][:-1].lower() in (name.lower(), "submitted", "submissions")
            top, name, zipped = entries(top[inner[0]]), inner[0][:-1], False
        elif ARCHIVE.search(inner[0]) and (archive := top[inner[0]][inner[0]]):
            wraps = inner[0].lower().startswith("submissions.")
            try:
                top, name, zipped = entries(unpack(archive, work, allowance)), inner[0], wraps
            except UsageError:
                break  # It is taken for one student's, whose row says what is wrong with it.
        else:
            break
        if wraps or _system(top, name):
            chosen = top
    return chosen, _system(chosen, name if chosen is top else "")


def _system(top: dict[str, Tree], folder: str) -> str:
    if GRADESCOPE_INDEX in top:
        return "Gradescope"
    if any(moodle_name(entry.rstrip("/")) for entry in top):
        return "Moodle"
    if _is_canvas(top):
        return "Canvas"
    names = [name for inside in top.values() for name in inside]
    stamped = any(name.partition("/")[2] == "timestamp.txt" for name in names)
    code = [name for name in names if CODE.search(name)]
    notebooks = code and all(name.count("/") == 1 and name.endswith(".ipynb") for name in code)
    return "nbgrader" if stamped or (folder == "submitted" and notebooks) else ""


def _is_canvas(top: Iterable[str]) -> bool:
    """`ann_2027_01_pla.py` has the form too. But in Canvas a user has one name, and an upload one owner."""
    names = {entry: canvas_name(entry.rstrip("/")) for entry in top}
    found = [name for name in names.values() if name]
    others = [
        entry for entry, name in names.items() if not name and (entry.endswith("/") or loose_name(entry))
    ]
    users = {(name.id, name.student) for name in found if name.id}
    uploads = {(name.upload, name.id, name.student, name.file.split(".")[0]) for name in found if name.upload}
    return len(found) > len(others) and all(
        len(dict.fromkeys(row[0] for row in rows)) == len(rows) for rows in (users, uploads)
    )


def _read(top: dict[str, Tree], system: str, nbgrader_assignment: str | None) -> Download:
    parsers = {"Canvas": canvas_name, "Moodle": moodle_name}
    index = top.pop(GRADESCOPE_INDEX, {}).get(GRADESCOPE_INDEX)
    submissions = _gradescope(top, index) if index else []
    others, strays = _by_name(top, parsers.get(system, lambda _: None))
    if system == "nbgrader":
        _choose_assignment(others, nbgrader_assignment)
    elif nbgrader_assignment:
        raise UsageError("--nbgrader-assignment was given, but this is not nbgrader's `submitted` folder")
    submissions = sorted(
        [*submissions, *others], key=lambda one: (one.student.casefold(), one.student, one.id)
    )
    return Download(system, submissions, strays)


def _by_name(top: dict[str, Tree], parse: Callable[[str], Name | None]) -> tuple[list[Submission], list[str]]:
    """What is not in the system's own form, such as work that came by mail, is named after its student."""
    owned: dict[tuple[str, str], list[tuple[Name, str]]] = {}
    strays = []
    for entry in top:
        text = entry.rstrip("/")
        if name := parse(text) or (Name(text) if entry.endswith("/") else loose_name(text)):
            owned.setdefault((name.student, name.id), []).append((name, entry))
        else:
            strays.append(entry)
    submissions = []
    for (student, number), uploads in owned.items():
        submission = Submission(student, number, late=any(name.late for name, _ in uploads))
        for file, entry in _latest(uploads, submission.doubts).items():
            if entry.endswith("/"):
                submission.files |= top[entry]
            else:
                submission.files[file] = top[entry][entry]
        submissions.append(submission)
    return submissions, strays


def _latest(uploads: list[tuple[Name, str]], doubts: list[str]) -> dict[str, str]:
    """Each file's own name, and the entry that holds its last upload.

    A lone `helper-1.py` gets its name back, so that it can be imported. `q-1.py` and `q-2.py` without a
    `q.py` are two files.
    """
    given = {name.file for name, _ in uploads}
    versions = Counter(first_name_of(file) for file in given)
    kept: dict[str, tuple[Name, str]] = {}
    for name, entry in sorted(uploads, key=lambda upload: upload[0].upload):
        file = entry if entry.endswith("/") else name.file or entry
        if name.upload and (first_name_of(file) in given or versions[first_name_of(file)] == 1):
            file = first_name_of(file)
        if file in kept:
            doubts.append(f"{name.file} was graded in place of the earlier upload {kept[file][0].file}")
        kept[file] = name, entry
    return {file: entry for file, (_, entry) in kept.items()}


def _gradescope(top: dict[str, Tree], index: Path) -> list[Submission]:
    """Takes the entries that the index names out of `top`."""
    try:
        with index.open("rb") as file:
            # The base loader runs no tags and keeps every value as text, so an id of 007 keeps its zeros.
            loaded = yaml.load(file, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        listed = msgspec.convert(loaded, dict[str, _GradescopeEntry])
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(
            f"{GRADESCOPE_INDEX} is not as Gradescope writes it: {' '.join(str(error).split())}"
        ) from None
    latest: dict[tuple[str, ...], Submission] = {}
    for folder, entry in sorted(listed.items(), key=lambda item: (item[1].created_at, len(item[0]), item[0])):
        if not entry.submitters:
            continue
        files = top.pop(f"{folder}/", None) or top.pop(folder, {})
        for one in entry.submitters:
            latest[one.name, one.sid, one.email] = Submission(
                student=one.name or one.email or folder,
                id=one.sid,
                files=files,
                handed_in=entry.created_at,
                email=one.email,
                group=folder if len(entry.submitters) > 1 else "",
            )
    return list(latest.values())


def _choose_assignment(submissions: list[Submission], wanted: str | None) -> None:
    """nbgrader keeps all of a course's assignments in each student's folder."""
    folders = [entries(one.files) for one in submissions]
    names = sorted({entry[:-1] for inside in folders for entry in inside if entry.endswith("/")})
    if wanted not in names and (wanted or len(names) > 1):
        raise UsageError(
            f"name the assignment to grade with --nbgrader-assignment: one of {', '.join(names)}"
        )
    for submission, inside in zip(submissions, folders, strict=True):
        own = {name: path for name, path in submission.files.items() if "/" not in name}
        submission.files = inside.get(f"{wanted or names[0]}/", own)
        if stamp := submission.files.pop("timestamp.txt", None):
            submission.handed_in = stamp.read_text("utf-8", "replace").strip()[:40]
