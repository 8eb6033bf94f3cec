"""`perceptron-spec train`: run the reference on a dataset."""

import argparse
from collections.abc import Callable
from typing import Any

from perceptron_spec.commands.inspect import add_dataset_arguments
lazy from perceptron_spec.course.training import train


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "train",
        help="run the reference perceptron on a dataset",
        description="Print the errors and weights by pass. A .mat file of Hinton's course brings "
        "its own start, order and tie rule.",
    )
    add_dataset_arguments(parser)
    add = parser.add_argument
    add("--algorithm", type=str.lower, choices=("pla", "pocket", "delta", "averaged", "batch"), default="pla")
    add(
        "--order",
        type=str.lower,
        choices=("cyclic", "restart", "shuffled", "reshuffled", "random"),
        help="of the visits (default: cyclic; random for the pocket; shuffled with --runs)",
    )
    add(
        "--ties",
        type=str.lower,
        choices=("mistake", "negative", "positive"),
        help="what a score of 0 is (default: mistake)",
    )
    add("--rate", type=float, default=1.0, metavar="R", help="the learning rate (default: 1)")
    add(
        "--start",
        metavar="W",
        help="zero (the default), random, or weights with the bias last: --start=-1,2,0",
    )
    add("--max-updates", type=_at_least(0), metavar="N", help="stop after this many updates")
    add("--max-passes", type=_at_least(0), metavar="N", help="stop after this many passes")
    add("--test", metavar="FILE", help="also measure the error on this dataset")
    add("--seed", type=_at_least(0), default=0, metavar="N", help="of all that is random (default: 0)")
    add("--every-pass", action="store_true", help="print the middle of a long run too")
    exclusive = parser.add_mutually_exclusive_group().add_argument
    exclusive("--runs", type=_at_least(1), metavar="N", help="repeat, and give means and histograms")
    exclusive("--step", action="store_true", help="ask before each pass")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    return train(arguments)


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"must be a whole number, {least} or more, not {text!r}")
        return int(text)

    return whole_number
