"""Makes the bundled datasets: `python -m perceptron_data.make`."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from perceptron_reference.rule import Floats


def tables() -> Iterator[tuple[str, str]]:
    """The name and the CSV text of each dataset."""
    # Unlike Generator's, RandomState's stream is the same in every version of numpy.
    random = np.random.RandomState(1958)

    def table(
        count: int,
        features: int,
        side: Callable[[Floats], Floats],
        gap: float,
        reach: float = np.inf,
        flips: int = 0,
    ) -> str:
        """Half the points in each class, with `side` between `gap` and `reach` from 0."""
        X = random.uniform(-1, 1, (100 * count, features)).round(3)
        classes = [X[(gap <= sign * side(X)) & (sign * side(X) <= reach)][: count // 2] for sign in (-1, 1)]
        X = np.vstack(classes)[random.permutation(count)]
        y = np.where(side(X) > 0, 1, -1)
        y[random.permutation(count)[:flips]] *= -1
        header = [*(f"x{i + 1}" for i in range(features)), "label"]
        rows = ([*(f"{value:.3f}" for value in x), str(label)] for x, label in zip(X, y, strict=True))
        return "".join(",".join(row) + "\n" for row in (header, *rows))

    def plane(*weights: float) -> Callable[[Floats], Floats]:
        return lambda X: X @ weights[:-1] + weights[-1]

    yield "easy", table(12, 2, plane(0.8, -0.6, -0.25), gap=0.15)
    yield "inseparable", table(12, 2, lambda X: X[:, 0] * X[:, 1], gap=0.1)
    yield "narrow", table(30, 2, plane(0.4, 0.9, -0.3), gap=0.015, reach=0.25)
    yield "sine", table(60, 2, lambda X: X[:, 1] - 0.6 * np.sin(5 * X[:, 0]), gap=0.08)
    teacher = plane(0.6, -0.3, 0.5, 0.2, -0.5, 0.15)
    yield "separable-5d", table(400, 5, teacher, gap=0.05)
    yield "noisy-train", table(500, 5, teacher, gap=0.001, flips=50)
    yield "noisy-test", table(500, 5, teacher, gap=0.001, flips=50)


if __name__ == "__main__":
    for name, text in tables():
        (Path(__file__).parent / "bundled" / f"{name}.csv").write_text(text, newline="\n")
