"""The dataset that goes in, and the picture and JSON that come out."""

import json
import math
from argparse import Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from perceptron_data import DataError, Dataset, load
from perceptron_data.dataset import spell
from perceptron_reference import plots
from perceptron_spec.errors import UsageError


def read(source: str, label: str | None, like: Dataset | None = None) -> Dataset:
    try:
        return load(source, label=label, like=like)
    except DataError as error:
        raise UsageError(str(error)) from None


def describe(source: str, data: Dataset) -> str:
    """How the file was understood, so that a misreading shows."""
    count, features = data.X.shape
    positives = int((data.y > 0).sum())
    names = f" ({', '.join(map(spell, data.names))})" if 0 < len(data.names) <= 8 else ""
    negative, positive = map(spell, data.classes)
    return (
        f"{source}: {counted(count, 'point')}, {counted(features, 'feature')}{names}; "
        f"{positives:,} positive (label {positive}), {count - positives:,} negative (label {negative})"
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def listed(values: Iterable[float]) -> str:
    return ", ".join(f"{value + 0.0:.8g}" for value in values)


def print_json(facts: Mapping[str, Any]) -> None:
    """JSON has no infinity or NaN, so a figure that is one becomes null."""
    unknown = [key for key, value in facts.items() if isinstance(value, float) and not math.isfinite(value)]
    print(json.dumps({**facts, **dict.fromkeys(unknown)}, allow_nan=False))


def check_picture(arguments: Namespace) -> None:
    """Refuse a picture that cannot be made before the work, not after it."""
    if arguments.plot:
        path = Path(arguments.plot)
        if path.suffix[1:].lower() not in plots.FORMATS:
            raise UsageError(f"--plot {path}: the name must end in one of .{', .'.join(plots.FORMATS)}")
        if not path.parent.is_dir():
            raise UsageError(f"--plot {path}: there is no folder {path.parent}")
    if arguments.show and not plots.has_window():
        raise UsageError("--show needs a screen and Tk or Qt; use --plot FILE to save the picture")


def put_picture(picture: plots.Picture, arguments: Namespace) -> None:
    if arguments.plot:
        picture.save(arguments.plot)
    if arguments.show:
        picture.show()
