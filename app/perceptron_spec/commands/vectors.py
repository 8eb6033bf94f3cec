"""`perceptron-spec vectors`: the conformance vectors, made afresh from the reference."""

import argparse
import sys
from pathlib import Path
from typing import Any

lazy from perceptron_data.vectors import files


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "vectors",
        help="print test cases with their right steps, as JSON",
        description="Print the conformance vectors, with which a perceptron can be tested in any language.",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help="write vectors.json and vectors.schema.json there"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    if arguments.out is None:
        sys.stdout.buffer.write(files()["vectors.json"].encode())  # JSON is UTF-8, whatever the terminal is.
        return 0
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, text in files().items():
        (arguments.out / name).write_bytes(text.encode())
        print(f"Wrote {arguments.out / name}.")
    return 0
