"""From the arguments of `train` to the options of an algorithm."""

import re
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_data import Dataset
from perceptron_reference import geometry, hinton
from perceptron_reference.geometry import Inseparable, Separable
from perceptron_reference.rule import Floats, prepare
from perceptron_spec.course.inspection import decide
from perceptron_spec.errors import UsageError

# A run that is given no budget ends within seconds: it has this many updates, and scores this many values.
MOST_UPDATES = 200_000
MOST_VALUES = 1_000_000_000
# Where it need not converge, it has this many passes of one update each, or Hinton's number of sweeps.
SHORT_RUN = 1000


@dataclass(frozen=True, eq=False)
class Plan:
    """`found` is None where the data is too large to decide."""

    algorithm: str
    data: Dataset
    found: Separable | Inseparable | None
    options: dict[str, Any]

    @property
    def bound(self) -> float | None:
        """The most updates that the run can need, where a theorem says."""
        start, rate = self.options["start"], self.options["rate"]
        if not isinstance(self.found, Separable) or self.algorithm == "delta":
            return None
        if self.algorithm == "batch":
            return None if start.any() else len(self.data.y) * self.found.mistake_bound()
        return self.found.mistake_bound(start, rate)

    @property
    def generous(self) -> Floats | None:
        """The file's generously feasible weights, or else ours."""
        if self.data.generous is None and isinstance(self.found, Separable):
            return self.found.generously_feasible(self.data.X, self.data.y, self.options["rate"])
        return self.data.generous


def make_plan(arguments: Namespace, data: Dataset) -> Plan:
    try:
        _, _, start = prepare(data.X[:1], data.y[:1], _start(arguments, data), arguments.rate)
    except ValueError as error:
        raise UsageError(str(error)) from None
    options = {"start": start, "rate": arguments.rate, "ties": arguments.ties or data.ties or "mistake"}
    if arguments.algorithm != "batch":
        options |= {"order": arguments.order or _usual_order(arguments, data), "seed": arguments.seed}
    elif arguments.order:
        raise UsageError(
            "--order does not apply to the batch perceptron, which sums all the mistakes at once"
        )
    try:
        found = decide(data)
    except geometry.TooLarge:
        found = None
    updates, passes = arguments.max_updates, arguments.max_passes
    if updates is None and passes is None:
        updates, passes = _budget(arguments.algorithm, options.get("order"), data, found)
    return Plan(arguments.algorithm, data, found, options | {"max_updates": updates, "max_passes": passes})


def _usual_order(arguments: Namespace, data: Dataset) -> str:
    is_course_file = data.ties is not None
    if arguments.algorithm == "pocket" and (arguments.runs or not is_course_file):
        return "random"
    return "shuffled" if arguments.runs else "cyclic"


def _start(arguments: Namespace, data: Dataset) -> Floats | None:
    text = (arguments.start or "").strip().lower()
    if text == "random" or (not text and data.start is not None and not data.start.size):
        return hinton.random_start(data.X.shape[1], arguments.seed)
    if text in ("", "zero"):
        return None if text else data.start
    try:
        return np.array(re.split(r"[,\s]+", text.strip("[]() ")), dtype=float)
    except ValueError:
        raise UsageError(f"--start must be zero, random or numbers such as 1,-2,0.5, not {text!r}") from None


def _budget(
    algorithm: str, order: str | None, data: Dataset, found: Separable | Inseparable | None
) -> tuple[int, int]:
    passes = max(
        hinton.SWEEPS_IF_INSEPARABLE, min(MOST_UPDATES, MOST_VALUES // (data.X.size + 10 * len(data.y)))
    )
    if algorithm == "delta" or not isinstance(found, Separable):
        passes = min(passes, SHORT_RUN)
    if algorithm == "pocket":  # it scores every point after each update
        return passes, passes
    if isinstance(found, Inseparable) and order in ("cyclic", "shuffled", "reshuffled"):
        passes = hinton.SWEEPS_IF_INSEPARABLE
    return MOST_UPDATES, passes
