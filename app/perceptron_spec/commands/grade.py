"""`perceptron-spec grade`: grade a class."""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from perceptron_spec.errors import UsageError
lazy from perceptron_spec.assignment import LARGEST_SEED, load_assignment
lazy from perceptron_spec.grading.course import grade_class


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "grade",
        help="grade a class, from a folder or a course system's download",
        description="Write grades.csv, a page for each student, and one for you. Run it again to go on after "
        "a stop, to take in late work, or after typing scores and comments into grades.csv.",
    )
    add = parser.add_argument
    add(
        "source",
        type=Path,
        metavar="FOLDER|ZIP",
        help="files, students' folders, or a download from Canvas, Moodle, Gradescope or nbgrader",
    )
    add_assignment_arguments(parser)
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder, or that of an earlier run")
    add("--jobs", type=int, metavar="N", help="how many to check at once (default: one for each core)")
    add("--worksheet", type=Path, metavar="FILE", help="Moodle's grading worksheet, to be filled in")
    add("--nbgrader-assignment", metavar="NAME", help="which one to grade, if students' folders hold several")
    add("--again", action="store_true", help="check everything again, changed or not")
    parser.set_defaults(run=run)


def add_assignment_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--assignment", required=True, metavar="NAME|FILE", help="pla, pocket, hinton, ntu, or a TOML file")
    add("--seed", type=_seed, metavar="N", help="a private seed, for other cases than students can try")


def run(arguments: argparse.Namespace) -> int:
    if arguments.jobs is not None and arguments.jobs < 1:
        raise UsageError("--jobs must be 1 or more")
    try:
        outcome, checked = grade_class(
            arguments.source,
            load_assignment(arguments.assignment),
            arguments.out,
            jobs=arguments.jobs or os.process_cpu_count() or 1,
            seed=arguments.seed,
            worksheet=arguments.worksheet,
            nbgrader_assignment=arguments.nbgrader_assignment,
            again=arguments.again,
        )
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise
    counts = Counter(row.verdict for row in outcome.rows)
    students = f"{len(outcome.rows)} student{'s' * (len(outcome.rows) != 1)}"
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in ("pass", "fail", "undecided"))
    origin = f" from {outcome.system}" if outcome.system else ""
    print(f"{students}{origin}: {tally} ({checked} checked in this run)")
    files = {
        "index.html": f"start here: {sum(bool(row.doubts) for row in outcome.rows)} to look at by hand",
        "grades.csv": "type scores and comments into it, then run this again",
        "feedback": "a page for each student",
        **dict.fromkeys(outcome.uploads, f"to import into {outcome.system}"),
    }
    for name, purpose in files.items():
        print(f"  {arguments.out / name.ljust(10)}  {purpose}")
    for warning in outcome.warnings:
        print(f"{warning}.", file=sys.stderr)
    return 0


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) <= LARGEST_SEED):
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {LARGEST_SEED}")
    return int(text)
