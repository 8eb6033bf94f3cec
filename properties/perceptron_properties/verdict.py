"""What a check finds, as plain data. The terminal, JSON, the pages and the gradebook all read this."""

from typing import Literal

from msgspec import Struct

Algorithm = Literal["pla", "pocket", "delta", "averaged", "batch"]
Status = Literal["holds", "broken", "not-applicable", "waived"]


class Step(Struct, frozen=True):
    """One update beside the right one. Weights have the bias last."""

    before: list[float]
    after: list[float]
    point: int | None  # the row of X that it seems to have used
    expected: list[float] | None  # where a right update from `before` leads; None where it should rest
    legal: bool
    line: int | None


class Counterexample(Struct, frozen=True):
    """A case on which no legitimate perceptron gives the answer that came."""

    X: list[list[float]]  # no bias column
    y: list[int]  # -1 or +1
    expected: str
    got: str
    start: list[float] | None = None
    rate: float | None = None
    budget: int | None = None
    seed: int = 0
    rows: int | None = None  # where the learner fixes its size, the inner rows, or the first of two, fill it
    weights: list[float] | None = None  # what it ended with, bias last
    right_weights: list[float] | None = None  # weights that would have been right, bias last
    steps: list[Step] = []  # the last few, up to the first wrong one; empty if none was seen
    snippet: str = ""  # Python that reproduces it


class LawResult(Struct, frozen=True, omit_defaults=True):
    """How one learner fared under one law."""

    id: str
    status: Status
    cases: int
    learner: str
    algorithm: Algorithm
    statement: str  # the law in plain words
    reason: str = ""  # why it did not apply
    fault: str | None = None  # an id in the catalogue, where the fault is a known one
    diagnosis: str | None = None
    line: int | None = None  # in `Verdict.source`, from 1
    counterexample: Counterexample | None = None


class LearnerResult(Struct, frozen=True):
    """One of the learners in a target. A file may have several, such as a PLA and a pocket."""

    name: str
    algorithm: Algorithm
    verdict: Literal["pass", "fail", "undecided"]
    reason: str
    conventions: dict[str, str]
    cases: int
    moved: bool  # whether its weights ever left their start


class Verdict(Struct, frozen=True):
    """The answer for a whole target: the worst of its learners'."""

    verdict: Literal["pass", "fail", "undecided"]
    reason: str
    target: str = ""
    seed: int = 0
    conventions: dict[str, str] = {}  # of the learner that decided the verdict
    learners: list[LearnerResult] = []
    laws: list[LawResult] = []  # the laws of each learner's algorithm, learner by learner
    notes: list[str] = []
    protections: dict[str, bool] = {}  # empty where the code ran in the caller's own process
    source: str = ""  # the text that `line` counts in; for a notebook, its code cells in order
    adapter: str = ""  # a short file to fill in, where no way to call it was found
