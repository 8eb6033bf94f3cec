"""What every reader gives, and how labels become ±1."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_reference.rule import Floats, Ties

Label = float | str


class DataError(ValueError):
    """A file that cannot be read as a dataset. The message is one line that names the place and the cause."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Points as rows, and labels of ±1. Weights have the bias last."""

    X: Floats
    y: Floats
    classes: tuple[Label, Label] = (-1.0, 1.0)
    """The file's own negative and positive labels."""
    names: tuple[str, ...] = ()
    """Of the features, where the file has a header."""
    lines: Sequence[int] = ()
    """Each point's line, where the file is text."""
    start: Floats | None = None
    """The first weights, where the file has them. Empty, they are to be drawn at random."""
    generous: Floats | None = None
    """Generously feasible weights, where the file has them."""
    ties: Ties | None = None
    """What a score of 0 is, where the file belongs to a course."""


SIGNS = ((-1.0, 1.0), (0.0, 1.0))


def signs(
    labels: Sequence[Label], place: Callable[[int], str], like: Dataset | None, hint: str = ""
) -> tuple[Floats, tuple[Label, Label]]:
    """±1 for each label, and the two classes. They are those of `like`, or else the later one is positive."""
    counts = Counter(labels)
    usual = [pair for pair in SIGNS if set(counts) <= set(pair)]
    classes: tuple[Label, Label]
    if usual and (like is None or like.classes in SIGNS):
        classes = usual[0]
    elif like is not None:
        classes = like.classes
    elif len(counts) == 1:
        raise DataError(f"every label is {spell(labels[0])}, and two classes are needed{hint}")
    else:
        (first, _), (second, _) = counts.most_common(2)
        if type(first) is not type(second):
            word = first if isinstance(first, str) else second
            raise DataError(
                f"{place(labels.index(word))}: the label {spell(word)} is no number, but others are"
            )
        negative, positive = sorted((first, second), key=lambda label: (label == "+", label))
        classes = negative, positive
    for label in counts:
        if label not in classes:
            raise DataError(
                f"{place(labels.index(label))}: a third label, {spell(label)}, "
                f"beside {spell(classes[0])} and {spell(classes[1])}{hint}"
            )
    return np.array([1.0 if label == classes[1] else -1.0 for label in labels]), classes


def spell(value: Label) -> str:
    """A value from a file, short and safe to print."""
    if isinstance(value, str):
        return repr(value if len(value) <= 40 else value[:40] + "…")
    return f"{value:.12g}"
