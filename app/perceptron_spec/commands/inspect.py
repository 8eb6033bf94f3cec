"""`perceptron-spec inspect`: is the data separable, and why?"""

import argparse
from typing import Any

lazy from perceptron_spec.course.inspection import inspect


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "inspect",
        help="say whether a dataset is separable, with the proof",
        description="Show the best separator with its margin and bound, or the points whose hulls meet.",
    )
    add_dataset_arguments(parser)
    parser.set_defaults(run=run)


def add_dataset_arguments(parser: argparse.ArgumentParser) -> None:
    """What `inspect` and `train` share."""
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a .csv, .tsv, .dat or .mat file, or a bundled dataset: "
        "easy, narrow, inseparable, sine, separable-5d, noisy-train, noisy-test",
    )
    parser.add_argument(
        "--label",
        metavar="COLUMN",
        help="the labels' column, by name or from 1 (default: so named, or the last)",
    )
    parser.add_argument("--plot", metavar="FILE", help="save a picture: .png, .svg, .pdf or .gif")
    parser.add_argument("--show", action="store_true", help="draw the picture in a window")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(arguments: argparse.Namespace) -> int:
    return inspect(arguments)
