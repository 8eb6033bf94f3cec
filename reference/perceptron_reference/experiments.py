"""Many runs of one algorithm, and their means."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_reference.algorithms import STEPS
from perceptron_reference.records import Result, run_to_end
from perceptron_reference.rule import Floats, Ties, is_mistake, prepare, score, update
from perceptron_reference.scan import budget

# Runs that move in step hold a shuffle each. That pays only for many runs, and must fit in memory.
MAX_ROWS_IN_STEP = 4_000_000
MIN_RUNS_IN_STEP = 100


@dataclass(frozen=True, eq=False)
class Sample:
    """One figure from each run."""

    values: Floats

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def standard_error(self) -> float:
        """Of the mean. NaN for a single run."""
        count = len(self.values)
        return float(self.values.std(ddof=1) / count**0.5) if count > 1 else float("nan")

    def histogram(self, most_bins: int = 15) -> tuple[NDArray[np.intp], Floats]:
        """Counts and edges. A bin holds its lower edge, and is 1, 2 or 5 times a power of ten wide."""
        low, high = self.values.min(), self.values.max()
        least = (high - low) / (most_bins - 1) or 1e-3
        if (self.values % 1 == 0).all():
            least = max(least, 1)
        power = 10 ** np.floor(np.log10(least))
        width = next(step * power for step in (1, 2, 5, 10) if step * power >= least)
        # 0.3 / 0.1 is just under 3 in floats.
        bins = np.floor(self.values / width + 1e-9).astype(np.intp)
        return np.bincount(bins - bins.min()), np.arange(bins.min(), bins.max() + 2) * width

    def __repr__(self) -> str:
        return f"{self.mean:.4g} ± {self.standard_error:.2g}"


@dataclass(frozen=True, eq=False)
class Summary:
    """`converged` counts runs. Test errors are fractions: of the answer, and of the live weights."""

    runs: int
    converged: int
    updates: Sample
    test_error: Sample | None = None
    last_test_error: Sample | None = None


def repeat(
    algorithm: str, X: ArrayLike, y: ArrayLike, runs: int, *, seed: int = 0, **options: Any
) -> Iterator[Result]:
    """The results of running the algorithm of that name again and again, all drawing from one generator."""
    if runs < 1:
        raise ValueError(f"there must be one run or more, not {runs}")
    generator = np.random.default_rng(seed)
    together = min(runs, MAX_ROWS_IN_STEP // max(1, np.size(y)))
    if algorithm == "pla" and options.get("order") == "shuffled" and together >= MIN_RUNS_IN_STEP:
        del options["order"]
        for done in range(0, runs, together):
            yield from _in_step(X, y, min(together, runs - done), generator, **options)
    else:
        if algorithm != "batch":
            options["seed"] = generator
        run = run_to_end(STEPS[algorithm])
        yield from (run(X, y, **options) for _ in range(runs))


def summarise(
    results: Iterable[Result], test: tuple[ArrayLike, ArrayLike] | None = None, ties: Ties = "mistake"
) -> Summary:
    """The runs' updates and, given a test set (X, y), their errors on it."""
    held_out = None if test is None else prepare(*test)
    figures = []
    for result in results:
        figures.append([float(result.converged), result.updates])
        if held_out:
            X, y, _ = held_out
            figures[-1] += [is_mistake(score(X, w), y, ties).mean() for w in (result.weights, result.last)]
    converged, *samples = np.array(figures).T
    return Summary(len(converged), int(converged.sum()), *map(Sample, samples))


def _in_step(
    X: ArrayLike,
    y: ArrayLike,
    runs: int,
    generator: np.random.Generator,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    ties: Ties = "mistake",
    max_updates: int | None = None,
    max_passes: int | None = None,
) -> Iterator[Result]:
    """`pla(order="shuffled")` on a stack of weights: every run visits its k-th point at once."""
    X, y, first = prepare(X, y, start, rate)
    most_updates, passes_left = budget(max_updates, max_passes)
    shuffles = np.column_stack([generator.permutation(len(y)) for _ in range(runs)])
    weights, updates = np.tile(first, (runs, 1)), np.zeros(runs, dtype=int)
    going = np.arange(runs)
    while len(going) and passes_left > 0:
        w, count = weights[going], updates[going]
        for rows in shuffles.take(going, axis=1):
            x, labels = X.take(rows, axis=0), y[rows]
            (wrong,) = (is_mistake(score(x, w), labels, ties) & (count < most_updates)).nonzero()
            if len(wrong):
                w[wrong] = update(w[wrong], x[wrong], labels[wrong, None], rate)
                count[wrong] += 1
        moved = count > updates[going]
        weights[going], updates[going] = w, count
        going, passes_left = going[moved], passes_left - 1
    cut_short = updates >= most_updates
    cut_short[going] = True
    for w, made, cut in zip(weights, updates.tolist(), cut_short, strict=True):
        yield Result(w.copy(), w.copy(), made, not (cut and is_mistake(score(X, w), y, ties).any()))
