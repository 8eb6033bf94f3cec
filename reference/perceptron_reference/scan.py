"""Which mistake comes next, and when to stop."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from perceptron_reference.records import Result
from perceptron_reference.rule import Floats, Ties, is_mistake, require_one_of, score

Order = Literal["cyclic", "restart", "shuffled", "reshuffled", "random"]
Seed = int | np.random.Generator

# The budget of a run that is given none.
DEFAULT_MAX_UPDATES = 100_000
DEFAULT_MAX_PASSES = 10_000


def budget(max_updates: int | None, max_passes: int | None) -> tuple[float, float]:
    """The most updates and passes that a run may make."""
    if max_updates is None and max_passes is None:
        return DEFAULT_MAX_UPDATES, DEFAULT_MAX_PASSES
    updates, passes = (np.inf if limit is None else limit for limit in (max_updates, max_passes))
    if not (updates >= 0 and passes >= 0):
        raise ValueError("max_updates and max_passes must be 0 or more")
    return updates, passes


def passes(order: Order, count: int, seed: Seed) -> Iterator[NDArray[np.intp]]:
    """The rows of each pass, in the order of their visits, without end."""
    rows = np.arange(count)
    if order in ("shuffled", "reshuffled", "random"):
        generator = np.random.default_rng(seed)
        rows = generator.permutation(count)
    while True:
        yield rows
        if order in ("reshuffled", "random"):
            rows = generator.permutation(count)


class Scan:
    """Visits the points pass after pass, and hands out the mistakes that it meets until the budget is spent.

    In the orders `restart` and `random`, a pass ends at its first mistake. The first mistake of a fresh
    shuffle is equally likely to be any of them.
    """

    def __init__(
        self,
        X: Floats,
        y: Floats,
        order: Order,
        ties: Ties,
        max_updates: int | None,
        max_passes: int | None,
        seed: Seed,
    ) -> None:
        require_one_of("order", order, Order)
        self.X, self.y, self.ties = X, y, ties
        self.max_updates, self.max_passes = budget(max_updates, max_passes)
        self.ends_at_a_mistake = order in ("restart", "random")
        self.passes = passes(order, len(y), seed)
        self.ahead: NDArray[np.intp] = np.arange(0)  # the rows left in this pass
        self.updates = self.pass_number = self.visits = 0

    def next_mistake(self, w: Floats) -> int | None:
        """The next row that `w` gets wrong. None after a whole pass with no mistake, or with no budget."""
        if self.updates >= self.max_updates:
            return None
        row = self._look_ahead(w)
        if row is None and self.pass_number < self.max_passes:
            self.pass_number += 1
            self.ahead = next(self.passes)
            row = self._look_ahead(w)
        if row is not None:
            self.updates += 1
            if self.ends_at_a_mistake:
                self.ahead = self.ahead[:0]
        return row

    def _look_ahead(self, w: Floats) -> int | None:
        # The weights rest between mistakes, so a block of points can be scored at once.
        block = 64
        while len(self.ahead):
            rows = self.ahead[:block]
            wrong = is_mistake(score(self.X.take(rows, axis=0), w), self.y[rows], self.ties)
            first = int(wrong.argmax())
            visited = first + 1 if wrong[first] else len(rows)
            self.visits += visited
            self.ahead = self.ahead[visited:]
            if wrong[first]:
                return int(rows[first])
            block *= 2
        return None

    def errors(self, w: Floats) -> int:
        return int(np.count_nonzero(is_mistake(score(self.X, w), self.y, self.ties)))

    def result(self, answer: Floats, last: Floats) -> Result:
        return Result(answer.copy(), last.copy(), self.updates, converged=self.errors(last) == 0)
