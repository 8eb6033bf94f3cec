"""What a check is asked to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from perceptron_properties.laws import LAWS
from perceptron_properties.verdict import Algorithm
from perceptron_spec.assignment import Assignment
from perceptron_spec.containment import Limits
from perceptron_spec.errors import UsageError
from perceptron_spec.homework.job import Job


@dataclass(frozen=True)
class Options:
    algorithm: Algorithm | None = None
    assignment: Assignment | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    waive: Collection[str] = ()
    hidden: Sequence[Path] = ()

    def __post_init__(self) -> None:
        if self.algorithm not in (None, *get_args(Algorithm)):
            raise UsageError(
                f"unknown algorithm {self.algorithm!r}; choose from {', '.join(get_args(Algorithm))}"
            )
        for law in set(self.waive) - LAWS.keys():
            raise UsageError(f"unknown law {law!r}; choose from {', '.join(LAWS)}")

    @property
    def limits(self) -> Limits:
        return self.assignment.limits if self.assignment else Limits()

    @property
    def wanted(self) -> Algorithm | None:
        """What was asked for, or an assignment's only algorithm where behaviour alone would not show it."""
        due = self.assignment.algorithms if self.assignment else []
        return self.algorithm or (due[0] if due in (["pocket"], ["delta"], ["averaged"]) else None)

    def job(self, **fields: Any) -> Job:
        sizes = (
            {"features": self.assignment.features, "rows": self.assignment.rows} if self.assignment else {}
        )
        return Job(settings=dict(self.settings), algorithm=self.wanted, **sizes, **fields)  # type: ignore[arg-type]
