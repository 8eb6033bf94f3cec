"""Write an assignment as a file that explains itself."""

from typing import get_args

import msgspec

from perceptron_properties.verdict import Algorithm
from perceptron_spec.assignment import CONVENTIONS, NOTES, Assignment, law_points


def assignment_text(assignment: Assignment) -> str:
    """TOML that reads back as the same assignment. A key that is not set is there as a comment."""
    laws = dict.fromkeys(law for name in assignment.algorithms for law in law_points(assignment, name))
    conventions = [
        _line(key, assignment.conventions.get(key), example=choices[0], remark=", ".join(choices))
        for key, choices in CONVENTIONS.items()
    ]
    lines = [
        "# Students can try this assignment: perceptron-spec check hw.py --assignment FILE",
        _line("format", assignment.format),
        _line("title", assignment.title, remark="Canvas files the grades under the assignment of this name"),
        _line("algorithms", assignment.algorithms, remark=f"each is due: {', '.join(get_args(Algorithm))}"),
        _line("total", assignment.total, example=100, remark="full marks; left out, the sum of the points"),
        _line("seed", assignment.seed, remark="of the cases; keep a private one for `grade --seed`"),
        "",
        _line("entry", assignment.entry, example="perceptron", remark="the one function or class to call"),
        _line("features", assignment.features, example=4, remark="of every case, without the bias input"),
        _line("rows", assignment.rows, example=400, remark="of every case"),
        _line("forbidden_imports", assignment.forbidden_imports or None, example=["sklearn"]),
        f"# Notes that fail: {', '.join(NOTES)}.",
        _line("strict_notes", assignment.strict_notes or None, example=[NOTES[0]]),
        "",
        "# Any convention passes unless it is fixed here, as one value or a list of those allowed.",
        "[conventions]",
        *conventions,
        _line("rate", assignment.conventions.get("rate"), example=1),
        "",
        "# A law is worth 1 for each algorithm that has it. Once any is listed, the rest are worth 0.",
        "[points]",
        *(_line(law, assignment.points.get(law), example=1) for law in laws),
        "",
        "# For each file of code.",
        "[limits]",
        *(_line(key, value) for key, value in msgspec.structs.asdict(assignment.limits).items()),
        "",
        "# What a student's feedback holds, beside the verdict and which laws held.",
        "[show]",
        _line("score", assignment.show.score),
        _line("diagnosis", assignment.show.diagnosis, remark="the fault in words, and its line"),
        _line("counterexample", assignment.show.counterexample),
        _line(
            "seed", assignment.show.seed, remark="with it, anyone can replay the very cases that were graded"
        ),
    ]
    return "\n".join(lines) + "\n"


def _line(key: str, value: object, example: object = None, remark: str = "") -> str:
    shown = example if value is None else value
    if isinstance(shown, float) and shown.is_integer():
        shown = int(shown)
    # JSON spells these strings, numbers and lists as TOML does.
    spelled = msgspec.json.format(msgspec.json.encode(shown), indent=0).decode()
    text = f"{'# ' * (value is None)}{key} = {spelled}"
    return f"{text:<34}  # {remark}" if remark else text
