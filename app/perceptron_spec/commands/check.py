"""`perceptron-spec check`"""

import argparse
import ast
import sys
from pathlib import Path
from typing import Any

lazy import msgspec

from perceptron_spec.errors import UsageError
lazy from perceptron_spec.assignment import LARGEST_SEED, load_assignment
lazy from perceptron_spec.checking import check_target
lazy from perceptron_spec.containment import warm
lazy from perceptron_spec.grading.requirements import apply_assignment
lazy from perceptron_spec.homework import CHILD
lazy from perceptron_spec.options import Options
lazy from perceptron_spec.pages import student_page
lazy from perceptron_spec.programs import check_command
lazy from perceptron_spec.terminal import render

STATUS = {"pass": 0, "fail": 1, "undecided": 3}


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "check",
        help="judge a perceptron against the laws",
        description="Judge a perceptron against the laws. Exits 0 for pass, 1 for fail and 3 for undecided.",
    )
    parser.add_argument(
        "target",
        nargs="?",
        metavar="TARGET",
        help="file.py, file.py:Name, file.ipynb, file.m or package.module:Name (default: the reference)",
    )
    parser.add_argument(
        "--algorithm",
        type=str.lower,
        choices=("pla", "pocket", "delta", "averaged", "batch"),
        help="what it must be (default: what its name says, else what it behaves like)",
    )
    parser.add_argument("--assignment", metavar="NAME|FILE", help="hold it to an assignment")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="fix one of its parameters, as in tol=None",
    )
    parser.add_argument("--waive", action="append", default=[], metavar="LAW", help="leave a law out")
    parser.add_argument("--command", metavar="CMD", help="judge a program that speaks the line protocol")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="choose other cases (default: the assignment's, or 0)"
    )
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="write a page for the student")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    if arguments.command is not None and (arguments.target or arguments.set):
        raise UsageError("--command takes the place of TARGET and --set")
    if arguments.report and arguments.report.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--report writes a web page, so {arguments.report} must end in .html")
    settings = dict(map(_setting, arguments.set))
    if settings and not arguments.target:
        raise UsageError("--set needs a TARGET")
    if arguments.target and not arguments.target.lower().endswith(".m"):
        warm(CHILD)  # its imports run beside ours

    assignment = load_assignment(arguments.assignment) if arguments.assignment else None
    seed = arguments.seed if arguments.seed is not None else assignment.seed if assignment else 0
    if not 0 <= seed <= LARGEST_SEED:
        raise UsageError("--seed must be 0 or more, and below 2^63")
    options = Options(arguments.algorithm, assignment, settings, seed, arguments.waive)
    if arguments.command is None:
        verdict = check_target(arguments.target, options)
    else:
        verdict = check_command(arguments.command, options)
    if assignment:
        verdict = apply_assignment(verdict, assignment)
    text = msgspec.json.format(msgspec.json.encode(verdict).decode()) if arguments.json else render(verdict)
    sys.stdout.buffer.write(f"{text}\n".encode("utf-8" if arguments.json else sys.stdout.encoding, "replace"))
    if arguments.report:
        arguments.report.write_text(student_page(verdict), encoding="utf-8")
    return STATUS[verdict.verdict]


def _setting(text: str) -> tuple[str, Any]:
    """A Python literal, or else the text itself."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not key.isidentifier():
        raise UsageError(f"--set takes KEY=VALUE, not {text!r}")
    try:
        return key, ast.literal_eval(
            {"none": "None", "true": "True", "false": "False"}.get(value.lower(), value)
        )
    except ValueError, SyntaxError:
        return key, value
