"""`perceptron-spec gradescope`: build an autograder."""

import argparse
from pathlib import Path
from typing import Any

lazy from msgspec.structs import replace

from perceptron_spec.commands.grade import add_assignment_arguments
from perceptron_spec.errors import UsageError
lazy from perceptron_spec.assignment import load_assignment
lazy from perceptron_spec.grading.gradescope import autograder_zip, is_autograder
lazy from perceptron_spec.grading.scoring import figure, possible_points


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "gradescope",
        help="build a Gradescope autograder",
        description="Write a zip, with this release and the assignment in it, for Gradescope's Configure "
        "Autograder page.",
    )
    add_assignment_arguments(parser)
    add = parser.add_argument
    add("--out", type=Path, default=Path("autograder.zip"), metavar="FILE", help="default: autograder.zip")
    add("--no-octave", action="store_true", help="for a smaller image, which leaves .m files undecided")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    assignment = load_assignment(arguments.assignment)
    if arguments.seed is not None:
        assignment = replace(assignment, seed=arguments.seed)
    if arguments.out.exists() and not is_autograder(arguments.out):
        raise UsageError(f"{arguments.out} exists and was not made by this command; give --out another name")
    arguments.out.write_bytes(autograder_zip(assignment, octave=not arguments.no_octave))
    points = figure(possible_points(assignment))
    print(f"Wrote {arguments.out}. Upload it under Configure Autograder, and make it worth {points} points.")
    return 0
