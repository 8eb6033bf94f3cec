"""Says whether a dataset is separable, and shows the certificate."""

from argparse import Namespace
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from perceptron_data import Dataset
from perceptron_reference import geometry, plots
from perceptron_reference.geometry import Inseparable, Separable
from perceptron_reference.rule import Floats
from perceptron_spec.course.files import check_picture, describe, listed, print_json, put_picture, read


def inspect(arguments: Namespace) -> int:
    check_picture(arguments)
    data = read(arguments.file, arguments.label)
    facts: dict[str, Any] = dict.fromkeys(("separable", "radius", "margin", "mistake_bound", "certificate"))
    facts["radius"] = geometry.radius(data.X)
    found = None
    try:
        found = decide(data)
    except geometry.TooLarge as error:
        facts["reason"] = str(error)
        lines = [f"Undecided: {error}."]
    else:
        facts["separable"] = found.separable
        if isinstance(found, Separable):
            facts |= _separator_facts(found)
            lines = list(_separator_lines(found, data))
        else:
            facts["certificate"] = _overlap_facts(found, data)
            lines = list(_overlap_lines(found, data))
    if arguments.json:
        print_json(facts)
    else:
        print(describe(arguments.file, data), *lines, sep="\n")
    if found is None:
        return 3
    put_picture(plots.certificate(data.X, data.y, found, data.names), arguments)
    return 0


def decide(data: Dataset) -> Separable | Inseparable:
    """In a text file, 0.1 means a tenth."""
    return geometry.separability(data.X, data.y, decimal=bool(data.lines))


def bound_text(bound: float) -> str:
    """Updates are whole, so a bound on them rounds down."""
    return f"{int(bound):,}" if bound < 1e15 else f"{bound:.3g}"


def _separator_facts(found: Separable) -> dict[str, Any]:
    certificate = {
        "weights": found.weights[:-1].tolist(),
        "bias": float(found.weights[-1]),
        "exact": [_exactly(weight) for weight in found.separator],
        "rows": list(found.support),
    }
    return {"margin": found.margin, "mistake_bound": found.mistake_bound(), "certificate": certificate}


def _overlap_facts(found: Inseparable, data: Dataset) -> dict[str, Any]:
    rows = list(found.shares)
    return {
        "rows": rows,
        "X": data.X[rows].tolist(),
        "y": data.y[rows].astype(int).tolist(),
        "shares": [float(share) for share in found.shares.values()],
        "exact": [_exactly(share) for share in found.shares.values()],
        "point": found.point.tolist(),
    }


def _exactly(value: Fraction) -> str:
    # Python refuses to print an int of over 4300 digits, but not a Decimal.
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"


def _separator_lines(found: Separable, data: Dataset) -> Iterator[str]:
    support = ", ".join(_place(data, row) for row in found.support)
    yield "Separable. The best separator, at length 1 with its bias:"
    yield f"  weights        {listed(found.weights[:-1])}"
    yield f"  bias           {listed(found.weights[-1:])}"
    yield f"  margin         {found.margin:.6g}, reached at {support}"
    yield f"  radius         {found.radius:.6g}, the longest point with its bias input"
    yield f"  mistake bound  {bound_text(found.mistake_bound())} updates from zero: (radius / margin)^2"


def _overlap_lines(found: Inseparable, data: Dataset) -> Iterator[str]:
    yield f"Not separable. The hulls of these {len(found.shares)} points meet:"
    for sign, name in ((-1, "negative"), (1, "positive")):
        for row, share in found.shares.items():
            if data.y[row] == sign:
                yield f"  {name}  {_place(data, row):<12} share {float(share):<10.4g} ({_point(data.X[row])})"
    yield f"By these shares, both classes average to ({_point(found.point)})."
    yield "A separator would have to score that point both below and above 0."


def _point(x: Floats) -> str:
    return listed(x[:10]) + (", ..." if len(x) > 10 else "")


def _place(data: Dataset, row: int) -> str:
    return f"line {data.lines[row]}" if data.lines else f"point {row + 1}"
