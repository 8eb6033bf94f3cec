"""One run of `grade`: check what has changed, then write everything out."""

import functools
import shutil
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
lazy from tqdm import tqdm

from perceptron_spec.assignment import Assignment, Show
from perceptron_spec.errors import UsageError

from . import moodle
from .archives import Tree, digest, file_hashes
from .intake import read_download
from .judging import Judged, judge, unjudged
from .outputs import Outcome, current_marks, write_outputs
from .store import Store, open_store
from .workers import Lost, run_all


class _Result(Struct, frozen=True):
    judged: Judged
    installed: str | None  # what was installed at the time, if installing more could change it


def grade_class(
    source: Path,
    assignment: Assignment,
    out: Path,
    *,
    jobs: int,
    seed: int | None = None,
    worksheet: Path | None = None,
    nbgrader_assignment: str | None = None,
    again: bool = False,
) -> tuple[Outcome, int]:
    """Also gives how many had to be checked. A seed or a worksheet stays in force for later runs."""
    if not source.exists():
        raise UsageError(f"{source} does not exist")
    inside, outside = source.resolve(), out.resolve()
    if outside in (inside, *inside.parents) or inside in outside.parents[1:]:
        raise UsageError(
            f"the results and the submissions must lie apart; give --out a folder beside {source}"
        )
    sheet = moodle.read_worksheet(worksheet) if worksheet else None
    with open_store(outside) as store:
        current_marks(store)  # A slip in grades.csv is told before the wait.
        download = read_download(source, store.work, nbgrader_assignment)
        if download.system != "Moodle" and sheet:
            raise UsageError(f"--worksheet is for Moodle, and {source} is not a Moodle download")
        if download.system == "Moodle" and (sheet := sheet or store.get("worksheet", moodle.Worksheet)):
            download.submissions = moodle.enrol(download.submissions, sheet)
            store.put("worksheet", sheet)
        if seed is not None:
            store.put("seed", seed)
        if (seed := store.get("seed", int)) is not None:
            assignment = replace(assignment, seed=seed)

        hashes = [file_hashes(one.files) for one in download.submissions]
        checking = replace(assignment, title="", points={}, total=None, show=Show(), strict_notes=[])
        rules = digest([version("perceptron-spec"), checking])
        keys = [digest([rules, files]) for files in hashes]
        installed = _installed()
        due = {
            key: one.files
            for key, one in zip(keys, download.submissions, strict=True)
            if again or not (done := store.get(key, _Result)) or done.installed not in (None, installed)
        }
        _check(store, due, assignment, [inside, outside], jobs, installed)
        results = (done.judged for key in keys if (done := store.get(key, _Result)))
        return write_outputs(store, download, hashes, results, assignment, sheet), len(due)


def _check(
    store: Store, due: dict[str, Tree], assignment: Assignment, hidden: list[Path], jobs: int, installed: str
) -> None:
    check = functools.partial(judge, assignment=assignment, work=store.work, hidden=hidden)
    pace = 0.1 if sys.stderr.isatty() else 10  # In a log, a word now and then is enough.
    with (
        tqdm(total=len(due), desc="checking", unit="", disable=not due, mininterval=pace) as progress,
        closing(run_all(check, due.items(), jobs)) as answers,
    ):
        for key, answer in answers:
            if isinstance(answer, Lost):  # It matches no installation, so the next run tries again.
                store.put(key, _Result(unjudged(f"the checker broke down on it ({answer})"), installed=""))
            else:
                undecided = any(one.verdict == "undecided" for one in answer.verdicts)
                store.put(key, _Result(answer, installed if undecided else None))
            progress.update()


def _installed() -> str:
    packages = sorted({found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")})
    return digest([packages, shutil.which("octave")])
