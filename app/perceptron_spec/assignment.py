"""An assignment: what is due, under which conventions and limits, and for how many points."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field

from perceptron_properties.verdict import Algorithm
from perceptron_spec.containment import Limits
from perceptron_spec.errors import UsageError
lazy from perceptron_properties.laws import LAWS

FORMAT = 1
OWN_LAW = "assignment"  # The id under which its own rules are reported, beside the laws.
LARGEST_SEED = 2**63 - 1
BUNDLED = Path(__file__).with_name("assignments")

# `rate` is a convention too, and takes any positive number.
CONVENTIONS = {
    "order": ("cyclic", "restart", "shuffled", "reshuffled", "random"),
    "ties": ("mistake", "negative", "positive"),
    "start": ("zero", "constant", "random", "given"),
    "bias": ("first", "last", "apart", "threshold", "absent"),
    "labels": ("±1", "0/1"),
}
NOTES = ("changes-arrays", "overruns-budget", "count-off-by-one", "no-budget", "fails-when-done")
_SPELLINGS = {"+-1": "±1", "+/-1": "±1", "-1/+1": "±1", "-1/1": "±1"}


class Show(Struct, frozen=True, forbid_unknown_fields=True):
    """What a student's feedback holds, beside the verdict and each law's status."""

    score: bool = True
    diagnosis: bool = True  # the fault in words, and its line
    counterexample: bool = True
    seed: bool = False  # with it, anyone can replay the very cases that were graded


class Assignment(Struct, frozen=True, forbid_unknown_fields=True):
    """The keys of an assignment file. docs/grading.md says what each does."""

    format: Literal[1] = 1
    title: str = "Perceptron"
    algorithms: Annotated[list[Algorithm], Meta(min_length=1)] = field(default_factory=lambda: ["pla"])
    entry: Annotated[str, Meta(min_length=1)] | None = None
    conventions: dict[str, list[str]] = {}
    features: Annotated[int, Meta(ge=2, le=1000)] | None = None
    rows: Annotated[int, Meta(ge=2, le=10_000)] | None = None
    limits: Limits = field(default_factory=Limits)
    forbidden_imports: list[str] = []
    strict_notes: list[str] = []
    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)] = 0
    points: dict[str, Annotated[float, Meta(ge=0, le=1e6)]] = {}
    total: Annotated[float, Meta(gt=0, le=1e6)] | None = None
    show: Show = Show()


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.toml"))


def assignment_path(name_or_path: str | Path) -> Path:
    """A bundled name wins, so that a folder called `pla` does not hide it. `./pla` means a file."""
    if isinstance(name_or_path, str) and name_or_path.lower() in bundled_names():
        return BUNDLED / f"{name_or_path.lower()}.toml"
    if not Path(name_or_path).is_file():
        raise UsageError(f"{name_or_path} is no assignment file, nor one of {', '.join(bundled_names())}")
    return Path(name_or_path)


def load_assignment(name_or_path: str | Path) -> Assignment:
    """Read a bundled assignment or a TOML file. A wrong key or value is a UsageError that names it."""
    path = assignment_path(name_or_path)
    try:
        return _convert(msgspec.toml.decode(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text, as TOML must be") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply") from None
    except (msgspec.MsgspecError, UsageError, ValueError) as error:
        message = str(error).replace("`$.", "`").replace("Object contains unknown field", "unknown key")
        raise UsageError(f"{path}: {message}") from None


def law_points(assignment: Assignment, algorithm: Algorithm) -> dict[str, float]:
    """What each law of an algorithm is worth: 1 each, unless the assignment lists those that count."""
    own = [law.id for law in LAWS.values() if algorithm in law.algorithms] + [OWN_LAW]
    return {law: assignment.points.get(law, 0) if assignment.points else 1 for law in own}


def _convert(table: dict[str, Any]) -> Assignment:
    if "format" not in table:
        raise UsageError(f"the line `format = {FORMAT}` is missing from the top")
    if isinstance(table["format"], int) and table["format"] > FORMAT:
        raise UsageError(f"format {table['format']} needs a later release of perceptron-spec")
    for key in ("algorithms", "forbidden_imports", "strict_notes"):
        if key in table:
            table[key] = _listed(table[key])
    if "algorithms" in table:
        due = [_choice("algorithm", name, get_args(Algorithm)) for name in table["algorithms"]]
        table["algorithms"] = list(dict.fromkeys(due))
    if "strict_notes" in table:
        table["strict_notes"] = [_choice("strict note", note, NOTES) for note in table["strict_notes"]]
    if isinstance(table.get("conventions"), dict):
        table["conventions"] = {key: _allowed(key, value) for key, value in table["conventions"].items()}
    if isinstance(table.get("limits"), dict):
        for key in table["limits"]:
            _choice("limit", key, Limits.__struct_fields__)
    assignment = msgspec.convert(table, Assignment)
    if assignment.points:
        laws = tuple(
            dict.fromkeys(law for name in assignment.algorithms for law in law_points(assignment, name))
        )
        points = {_choice("law under [points]", law, laws): worth for law, worth in assignment.points.items()}
        if not any(points.values()):
            raise UsageError("no law under [points] is worth anything")
        assignment = msgspec.structs.replace(assignment, points=points)
    return assignment


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _allowed(key: str, given: Any) -> list[str]:
    _choice("convention", key, (*CONVENTIONS, "rate"))
    if given == []:
        raise UsageError(f"conventions.{key} allows nothing; leave it out to allow anything")
    if key == "rate":
        return [_rate(rate) for rate in _listed(given)]
    return [_choice(key, _SPELLINGS.get(str(value), value), CONVENTIONS[key]) for value in _listed(given)]


def _choice(what: str, value: Any, choices: tuple[str, ...]) -> str:
    if str(value).lower() not in choices:
        raise UsageError(f"unknown {what} `{value}`; choose from {', '.join(choices)}")
    return str(value).lower()


def _rate(value: Any) -> str:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise UsageError(f"conventions.rate must be a number above 0, not `{value}`")
    return f"{number:g}"
