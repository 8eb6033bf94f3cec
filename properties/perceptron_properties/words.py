"""Numbers as a student would write them."""

from collections.abc import Iterable

from perceptron_properties.cases import Array, Case


def vector(values: Iterable[float]) -> str:
    return "(" + ", ".join(f"{value + 0.0:.6g}" for value in values) + ")"


def weights(values: Array) -> str:
    return f"w = {vector(values[:-1])}, b = {values[-1] + 0.0:.6g}"


def point(case: Case, row: int) -> str:
    return f"the point {vector(case.X[row])} labelled {case.y[row]:+.0f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
