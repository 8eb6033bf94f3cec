"""What passes between the judge and a learner: plain data, the same in this process and over a pipe.

Weights are always one list with the bias last, and labels are always -1 or +1.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct

from perceptron_properties.verdict import Algorithm

Weights = list[float]
LAWFUL = "lawful"  # among its doubts: why it must not pass, even if every law holds


class Abilities(Struct, frozen=True, omit_defaults=True):
    """What a learner says of itself before the first case."""

    name: str = "learner"
    takes: list[Literal["start", "rate", "budget", "queries"]] = []
    sweeps: bool = False  # each unit of budget is meant to be one sweep over the data
    means_budget: bool = False  # its budget is plainly one, so it is a fault if that ends nothing
    bias: bool = True  # without one, it gets data that is separable through the origin
    features: Annotated[int, Meta(ge=2, le=1000)] | None = None  # where it works with only one number of them
    rows: Annotated[int, Meta(ge=2, le=10_000)] | None = None
    by_class: bool = False  # it takes the negative points first, then the positive ones
    algorithm: Algorithm | None = None  # what its name or its variables say that it is
    conventions: dict[str, str] = {}  # how it is called, in words
    lines: dict[
        str, int
    ] = {}  # of its `update`, `bias` step and `test`, its `scan` of the points and its `loop`
    needs: str = ""  # a missing module that it calls, so that a fail may not be its own
    doubts: dict[str, str] = {}  # by fault, or "" for one with no name: why that may be our misreading
    call: str = ""  # Python that calls it on X, y, start, rate and budget


class Request(Struct, frozen=True, omit_defaults=True):
    """One case, as much of it as the learner takes."""

    X: list[list[float]]
    y: list[int]
    seed: int
    max_steps: int  # a learner that is watched may be cut short after this many updates
    start: Weights | None = None
    rate: float | None = None
    budget: int | None = None
    queries: list[list[float]] | None = None  # points to predict
    learner: int = 0  # which of a file's learners
    patient: bool = False  # let it end by itself, even after its weights are right


class Run(Struct, frozen=True, omit_defaults=True):
    """How a run ended, and whatever could be seen of it."""

    ended: Literal["returned", "raised", "stuck", "cut"] = "returned"  # stuck: it ran on without moving
    weights: Weights | None = None  # its answer
    updates: int | None = None  # its own count
    converged: bool | None = None  # its own claim
    predictions: list[int] | None = None
    prediction_error: str = ""  # what it raised in their place, by its own mistake
    steps: list[Weights] | None = None  # the start, then the live weights after each update
    lines: list[int | None] = []  # the line that made each update
    pockets: list[Weights] | None = None  # each thing that the pocket held, in order
    looks: list[int] | None = None  # the steps at which it thought about its pocket; None: at each
    pocket_line: int | None = None
    draws: int = 0  # random draws since the last update
    laps: list[int] = []  # in a patient run, the turns of each loop around its updates
    open_ended: bool = False  # it was cut short inside a loop that has no cap
    changed_inputs: bool = False
    error: str = ""
    line: int | None = None  # where it raised
    work: int = 0  # its cost in rough microseconds, counted and not timed, so that it repeats


class Gone(Exception):
    """The learner's process stalled, died or answered rubbish, so no more cases can be put to it."""

    def __init__(self, what: str, stalled: bool = False) -> None:
        super().__init__(what)
        self.stalled = stalled


@dataclass(frozen=True)
class Learner:
    """Anything that takes cases. `run` yields a run for each request in turn, and may raise `Gone`."""

    abilities: Abilities
    run: Callable[[Sequence[Request]], Iterator[Run]]
