"""A case and its run, read under the learner's conventions. The laws are functions of this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from perceptron_properties.cases import Array, Case
from perceptron_properties.runs import Abilities, Run
from perceptron_properties.verdict import Algorithm

TOLERANCE = 1e-5  # relative, and wide enough for float32
GRID = 2.0**12  # arithmetic on whole multiples of 1/GRID is exact


@dataclass(frozen=True)
class Rule:
    """The size of a learner's steps. The defaults are the reference's."""

    algorithm: Algorithm = "pla"
    step: float = 1.0  # η
    bias_step: float = 1.0  # c, which is 0 where there is no bias
    scales: tuple[bool, bool] = (True, True)  # whether each of the two is multiplied by the case's rate
    bias_by_radius: bool = False  # c is multiplied by R²
    half: bool = False  # it takes half a step at a tie, as `y - sign(score)` does
    divisor: Literal["1", "rows", "mistakes"] = "1"
    low_target: float = 0.0  # the delta rule's target for a negative point


@dataclass(frozen=True)
class Conventions:
    """What probing found. Any of these is legitimate."""

    abilities: Abilities
    rule: Rule = Rule()
    watched: bool = True  # its steps are to be believed
    piecemeal: bool = False  # it is a batch, and adds its mistakes one by one
    starts: dict[int, Array] = field(
        default_factory=dict
    )  # its own start by width, where steps don't show it
    orders: tuple[str, ...] = ()  # those that fit what was seen
    ties: tuple[str, ...] = ()
    start: str = "given"
    constant: tuple[float, ...] = ()  # its start, where that is one
    sweeps: bool = False  # a budget of 1 is one sweep
    heeds_budget: bool = False
    budget_counts: str = ""  # passes or updates, where that could be seen
    gives_up: bool = False  # it stops with mistakes left, and no cap explains where
    moves: bool = True  # its weights have been seen to leave their start
    draws: bool = False  # it draws single points at random, right ones too
    repeatable: bool = True  # the same seed gives the same walk, whatever the budget and rate


class Frame:
    """A case under a rule: all that can be worked out before any run."""

    def __init__(self, case: Case, rule: Rule) -> None:
        self.case, self.rule, rows = case, rule, len(case.y)
        eta, c = (
            step * (case.rate if scales else 1) / (rows if rule.divisor == "rows" else 1)
            for step, scales in zip((rule.step, rule.bias_step), rule.scales, strict=True)
        )
        c *= float((case.X**2).sum(axis=1).max()) if rule.bias_by_radius else 1
        self.Z = case.signed()
        self.moves: Array = self.Z * np.append(np.full(case.X.shape[1], eta), c)
        """The update that each point calls for."""
        summed = rows if rule.algorithm == "batch" else 1
        self.grain = np.abs(self.moves).max(axis=0) * TOLERANCE * summed
        self.sizes = TOLERANCE * np.abs(self.Z.T)
        self.floor = self.grain / summed @ np.abs(self.Z.T) / 100
        # With a bias input of √(c/η), and the bias divided by that, it is the textbook's perceptron.
        bias_input = (c / eta) ** 0.5
        self.to_textbook: Array = np.append(np.ones(case.X.shape[1]), 1 / bias_input if c else 0.0)
        self.z = case.signed(bias_input)
        self.radius2 = float((self.z**2).sum(axis=1).max())
        # The least and the most that one update adds, in all, of the points z.
        self.least = eta / 2 if rule.half else eta
        self.most = eta * rows if rule.algorithm == "batch" and rule.divisor != "mistakes" else eta

    @cached_property
    def unit_separator(self) -> Array:
        assert self.case.separator is not None
        separator = self.case.separator * self.to_textbook
        return np.asarray(separator / np.linalg.norm(separator))

    @cached_property
    def margin(self) -> float:
        return float((self.z @ self.unit_separator).min())

    @cached_property
    def generous(self) -> Array:
        """The shortest multiple of the separator that is generously feasible."""
        lengths = self.radius2 if self.rule.algorithm == "batch" else (self.z**2).sum(axis=1)
        return self.unit_separator * float((self.most * lengths / (self.z @ self.unit_separator)).max())

    @cached_property
    def target(self) -> Array:
        """A multiple of the separator with every w*·z ≥ ηR²."""
        return self.unit_separator * (self.most * self.radius2 / self.margin)

    def bound(self, start: Array | None) -> float:
        """The most updates that a perceptron can make. From zero this is R²/γ²."""
        away = self.target if start is None else self.target - start * self.to_textbook
        return float(away @ away) / (self.least * self.most * self.radius2) * (1 + TOLERANCE)

    @cached_property
    def distinct(self) -> NDArray[np.intp]:
        """The first row of each different point."""
        first = {move.tobytes(): row for row, move in reversed(list(enumerate(self.moves + 0.0)))}
        return np.array(sorted(first.values()))

    @cached_property
    def solver(self) -> Array | None:
        """Gives the one way to write a vector as a sum of the distinct moves, where there is only one."""
        moves = self.moves[self.distinct]
        if len(moves) > moves.shape[1]:
            return None
        singular = np.linalg.svd(moves, compute_uv=False)
        return np.linalg.pinv(moves).astype(float) if singular[-1] > singular[0] / 4000 else None

    def slack(self, weights: Array) -> Array:
        """How near 0 each score must be for rounding to decide its sign."""
        slack: Array = np.abs(weights) @ self.sizes + self.floor
        return slack


def frame_of(case: Case, rule: Rule) -> Frame:
    frame: Frame | None = case.memo.get(rule)
    if frame is None:
        if len(case.memo) > 16:  # a class's rates are many, and memory must not grow with it
            case.memo.clear()
        frame = case.memo[rule] = Frame(case, rule)
    return frame


def on_grid(values: Array) -> bool:
    return not (values * GRID % 1).any()


@dataclass(eq=False)
class Trial:
    case: Case
    run: Run
    conventions: Conventions
    reach: Callable[[Trial], int | None] = lambda trial: None
    """How many passes the learner has been seen to make on as many rows. It costs a run, so ask seldom."""
    twin: Trial | None = None
    rested: bool = False
    """It gave the same answer with far less budget."""

    def __post_init__(self) -> None:
        run, conventions = self.run, self.conventions
        self.rule = conventions.rule
        self.frame = frame_of(self.case, self.rule)
        self.steps: Array | None = np.array(run.steps) if run.steps and conventions.watched else None
        if self.steps is not None and conventions.piecemeal:
            self.steps = self._whole_batches(self.steps)
        self.answer: Array | None = None if run.weights is None else np.array(run.weights)
        self.start: Array | None
        if self.steps is not None:
            self.start = self.steps[0]
        elif "start" in conventions.abilities.takes:
            self.start = np.zeros(self.case.X.shape[1] + 1) if self.case.start is None else self.case.start
        else:
            self.start = conventions.starts.get(self.case.X.shape[1])
        self.last = self.answer if self.rule.algorithm not in ("pocket", "averaged") else None
        """The live weights at the end."""
        if self.steps is not None:
            self.last = self.steps[-1]

    def _whole_batches(self, steps: Array) -> Array:
        """The states at which it has added all the points that were wrong, as far as any reading goes."""
        paths, unfinished = {0: [0]}, False
        for at in (at for at in range(len(steps) - 1) if at in paths):
            for wrong in self.wrong_sets(steps[at]):
                if (end := at + int(wrong.sum())) >= len(steps):
                    unfinished = self.run.ended == "cut"
                elif self.same(steps[end], steps[at] + wrong @ self.frame.moves):
                    paths.setdefault(end, [*paths[at], end])
        last = max(paths)
        return steps[[*paths[last], *range(last + 1, 0 if unfinished else len(steps))]]

    def wrong_sets(self, weights: Array) -> list[NDArray[np.bool_]]:
        """Under each tie rule. Rounding may decide a few ties one by one."""
        scores, positive = self.frame.Z @ weights, self.case.y > 0
        ties = np.abs(scores) <= self.frame.slack(weights)
        rounded = weights.any() and ties.sum() <= 4 and not on_grid(np.append(weights, self.frame.moves))
        few = product(*((False, True)[: 1 + tie] for tie in ties.tolist())) if rounded else ()
        return [(scores < 0) & ~ties | ties & rule for rule in (ties, positive, ~positive, scores <= 0, *few)]

    @cached_property
    def walk(self) -> Array | None:
        """Every step, or else the two ends, in the textbook's coordinates."""
        if self.start is None or self.last is None:
            return None
        return (
            np.array([self.start, self.last]) if self.steps is None else self.steps
        ) * self.frame.to_textbook

    @cached_property
    def counts(self) -> Array | None:
        """How many times it added each distinct point, as far as the two ends show. They may not be whole."""
        end = self.answer if self.rule.algorithm == "pocket" and self.steps is None else self.last
        if self.start is None or end is None or self.frame.solver is None:
            return None
        return np.asarray((end - self.start) @ self.frame.solver)

    @cached_property
    def updates(self) -> int | None:
        if self.steps is not None:
            return len(self.steps) - 1
        countable = (
            self.counts is not None and self.rule.algorithm == "pla" and np.isfinite(self.counts).all()
        )
        return int(np.ceil(self.counts.sum() - 0.01)) if self.counts is not None and countable else None

    @cached_property
    def bound(self) -> float:
        return self.frame.bound(self.start)

    @cached_property
    def enough(self) -> float:
        """A budget that its updates cannot have used up, even if it counts single points drawn at random."""
        counted = self.conventions.sweeps or self.conventions.budget_counts == "passes"
        return (min(self.bound, self.bound if self.updates is None else self.updates) + 2) * (
            1 if counted else len(self.case.y) * 30
        )

    @property
    def had_budget_enough(self) -> bool:
        return self.conventions.heeds_budget and (self.rested or self.case.budget >= self.enough)

    @property
    def moved(self) -> bool:
        if self.steps is not None:
            return len(self.steps) > 1
        return self.answer is not None and bool(
            (self.answer != (0 if self.start is None else self.start)).any()
        )

    def errors(self, weights: Array) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
        """The fewest and the most errors that rounding allows, under each tie rule along the last axis."""
        scores = weights @ self.frame.Z.T
        near = np.abs(scores) <= self.frame.slack(weights)
        exact = ~(weights * GRID % 1).any(axis=-1, keepdims=True) & (scores == 0)
        wrong = (~(scores > 0) & ~near).sum(axis=-1, keepdims=True)
        positive = self.case.y > 0
        fewest = wrong + exact.astype(int) @ np.array([positive | ~positive, positive, ~positive], int).T
        return fewest, fewest + (near & ~exact).sum(axis=-1, keepdims=True)

    def separates(self, weights: Array) -> bool:
        """Whether it makes no mistake, under some tie rule."""
        return bool((self.frame.Z @ weights).min() > 0 or self.errors(weights)[0].min() == 0)

    def same(self, these: Array, those: Array) -> NDArray[np.bool_]:
        """Whether weights are equal up to rounding, along the last axis."""
        close: NDArray[np.bool_] = np.abs(these - those) <= TOLERANCE * np.abs(these) + self.frame.grain
        return close.all(axis=-1)


def parallel(these: Array, those: Array) -> bool:
    """Whether one is a positive multiple of the other, so that both draw the same boundary."""
    size, other = np.abs(these).max(), np.abs(those).max()
    if not size or not other:
        return bool(size == other)
    return bool(np.abs(these / size - those / other).max() <= 10 * TOLERANCE)
