"""Check all the code that one student handed in, and merge the verdicts."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from perceptron_properties.verdict import Verdict
from perceptron_spec.assignment import Assignment
from perceptron_spec.errors import UsageError
lazy from perceptron_spec.checking import check_files

from .archives import ARCHIVE, Allowance, Tree, unpack
from .names import CODE, runnable_name
from .requirements import WORST_FIRST, apply_assignment

MOST_MEGABYTES, MOST_FILES, MOST_NESTING, MOST_PROGRAMS = 512, 10_000, 4, 40
# How a reason says that a file stopped short or looks faulty, where no learner was found in it.
_TROUBLE = re.compile(r"^it needs the module| raised |read it by hand$")


class Judged(Struct, frozen=True):
    """All that checking a submission found. Points and what is shown can change without checking again."""

    verdicts: list[Verdict]  # one for each file of code
    doubts: list[str] = []


class Merged(Struct, frozen=True):
    verdict: Verdict
    files: dict[str, str]  # the text of each file that the verdict speaks of
    doubts: list[str]


def unjudged(reason: str) -> Judged:
    return Judged([Verdict("undecided", reason)])


def judge(files: Tree, assignment: Assignment, work: Path, hidden: Sequence[Path]) -> Judged:
    """Lay the files out in a folder of their own under `work`, and check each one that is code."""
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        root, doubts = Path(scratch, "files"), list[str]()
        opened = _open_archives(files, Path(scratch), Allowance(MOST_MEGABYTES, MOST_FILES), doubts)
        try:
            programs = _lay_out(opened, root)
        except UsageError as error:
            return unjudged("; ".join([str(error), *doubts]))
        if len(programs) > 1 and "pla" not in assignment.algorithms:
            # Where only a pocket is due, a lone learner is judged as one. The PLA of another question is not.
            wider = replace(assignment, algorithms=["pla", *assignment.algorithms])
            verdicts = _check_each(programs, root, wider, hidden)
            if {one.algorithm for each in verdicts for one in each.learners} >= set(assignment.algorithms):
                return Judged(verdicts, doubts)
        return Judged(_check_each(programs, root, assignment, hidden), doubts)


def merge(judged: Judged, assignment: Assignment) -> Merged:
    """One verdict, held to the assignment. Every learner that is due must pass, in whichever file it is."""
    telling = [one for one in judged.verdicts if one.learners or one.verdict == "fail"]
    doubts = list(judged.doubts)
    if len(judged.verdicts) == 1:
        whole = judged.verdicts[0]
    elif not telling:
        reason = "; ".join(f"{one.target}: {one.reason}" for one in judged.verdicts)
        whole = replace(max(judged.verdicts, key=lambda one: len(one.adapter)), reason=reason)
    else:
        parts = [_named(one) for one in telling]
        silent = [one for one in judged.verdicts if one not in telling]
        whole = replace(
            min(parts, key=lambda one: WORST_FIRST.index(one.verdict)),
            learners=[learner for one in parts for learner in one.learners],
            laws=[law for one in parts for law in one.laws],
            notes=list(dict.fromkeys(note for one in parts for note in one.notes))
            + [f"{one.target} was not judged: {one.reason}" for one in silent],
        )
        doubts += [
            f"{one.target} was not judged: {one.reason}" for one in silent if not _is_helper(one, assignment)
        ]
    verdict = apply_assignment(whole, assignment)
    for algorithm in assignment.algorithms:
        own = {one.verdict: one.name for one in verdict.learners if one.algorithm == algorithm}
        if "pass" in own and "fail" in own:
            doubts.append(f"{own['pass']} passes and {own['fail']} fails; the score is that of the worse")
    return Merged(
        verdict, {one.target: one.source for one in telling or judged.verdicts if one.source}, doubts
    )


def _check_each(programs: list[Path], root: Path, rules: Assignment, hidden: Sequence[Path]) -> list[Verdict]:
    verdicts = []
    for main in programs:
        paths = [main, *(path for path in programs if path != main)]
        verdict = check_files(paths, root=root, assignment=rules, seed=rules.seed, hidden=hidden)
        verdicts.append(replace(verdict, target=main.relative_to(root).as_posix()))
    return verdicts


def _is_helper(verdict: Verdict, assignment: Assignment) -> bool:
    """It ran, and has no learner. A file that could not be run may hide a fault."""
    if assignment.entry and verdict.reason.endswith(f"it defines no {assignment.entry}"):
        return True
    return bool(verdict.adapter) and not _TROUBLE.search(verdict.reason)


def _named(verdict: Verdict) -> Verdict:
    prefix = f"{verdict.target}: "
    return replace(
        verdict,
        reason=prefix + verdict.reason if verdict.verdict != "pass" else verdict.reason,
        learners=[
            replace(one, name=prefix + one.name, reason=prefix + one.reason) for one in verdict.learners
        ],
        laws=[replace(law, learner=prefix + law.learner) for law in verdict.laws],
    )


def _open_archives(files: Tree, work: Path, allowance: Allowance, doubts: list[str], depth: int = 1) -> Tree:
    """An archive becomes a folder of its own name."""
    opened: Tree = {}
    for name, path in files.items():
        if not (path and ARCHIVE.search(name)):
            opened[name] = path
            continue
        try:
            if depth > MOST_NESTING:
                raise UsageError(f"it lies inside {MOST_NESTING} other archives")
            inside = _open_archives(unpack(path, work, allowance), work, allowance, doubts, depth + 1)
            opened |= {f"{name}/{member}": stored for member, stored in inside.items()}
        except UsageError as error:
            doubts.append(f"{name} was not opened: {error}")
    return opened


def _lay_out(tree: Tree, root: Path) -> list[Path]:
    """Copy the code into `root`, without the folders that only wrap it. The checker serves its own data."""
    files = {name: path for name, path in sorted(tree.items()) if path}
    code = [name for name in files if CODE.search(name)]
    if not code:
        names = [name + " (a link)" * (path is None) for name, path in tree.items() if not name.endswith("/")]
        listed = ", ".join(names[:5]) + ", …" * (len(names) > 5)
        raise UsageError(
            f"there is no .py, .ipynb or .m file among {listed}" if names else "no file was handed in"
        )
    if len(code) > MOST_PROGRAMS:
        raise UsageError(f"it has {len(code)} files of code, and one student may have {MOST_PROGRAMS}")
    Allowance(MOST_MEGABYTES, MOST_FILES).spend(sum(files[name].stat().st_size for name in code), 0)
    first = code[0].split("/")[:-1]
    while not all(name.split("/")[: len(first)] == first for name in code):
        first.pop()

    def copy(name: str) -> Path:
        # Windows would take "C:" for a drive.
        target = root.joinpath(*re.sub(r'[:*?"<>|]', "_", runnable_name(name)).split("/")[len(first) :])
        while target.exists():
            target = target.with_stem(f"{target.stem}_")
        target.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copyfile(files[name], target))

    return [copy(name) for name in code]
