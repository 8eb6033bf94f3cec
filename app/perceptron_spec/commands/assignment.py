"""`perceptron-spec assignment`: write an assignment file to start from."""

import argparse
import sys
from pathlib import Path
from typing import Any

from perceptron_spec.errors import UsageError
lazy from perceptron_spec.assignment import bundled_names, load_assignment
lazy from perceptron_spec.grading.starter import assignment_text


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "assignment",
        help="write an assignment file to start from",
        description="Write an assignment with every key explained, for `grade`, `check` and `gradescope`.",
    )
    add = parser.add_argument
    add("file", type=Path, nargs="?", metavar="FILE", help="a new file, such as hw1.toml (default: print it)")
    add(
        "--from",
        dest="base",
        default="pla",
        metavar="NAME|FILE",
        help="pla (the default), pocket, hinton or ntu",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    if str(arguments.file).lower() in bundled_names():
        raise UsageError(
            f"`{arguments.file}` is a bundled assignment; try: assignment hw1.toml --from {arguments.file}"
        )
    text = assignment_text(load_assignment(arguments.base))
    if arguments.file is None:
        sys.stdout.buffer.write(text.encode())  # TOML is UTF-8, whatever the terminal is.
    elif arguments.file.exists():
        raise UsageError(f"{arguments.file} exists; name a new file")
    else:
        arguments.file.write_text(text, encoding="utf-8")
        print(f"Wrote {arguments.file}. Edit it, and give it to --assignment.")
    return 0
