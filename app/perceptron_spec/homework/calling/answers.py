"""Find the weights, the count and the claim among what a call returns or keeps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_spec.homework.watching.layouts import Layout, cosines, positions
from perceptron_spec.homework.watching.names import BIAS_NAME, WEIGHTS_NAME
from perceptron_spec.homework.watching.probes import OFF_ZERO, Data
from perceptron_spec.homework.watching.steps import Numbers, numbers

FLAG = bool, np.bool_
Path = tuple[Any, ...]  # keys, from the names `result`, `model` and `start`
Leaves = dict[Path, Numbers]


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, tuple | list):
        # Of a history, only the last may be the answer.
        sizes = {len(numbers(each) or ()) for each in value[:9]}
        vectors = isinstance(value, list) and len(value) > 2 and len(sizes) == 1 and min(sizes) > 1
        return {-1: value[-1]} if len(value) > 8 or vectors else dict(enumerate(value))
    return vars(value) if hasattr(value, "__dict__") and not callable(value) else {}


def leaves(value: Any, path: Path = ()) -> Leaves:
    """Every number and short vector in it, a few levels down."""
    found = {path: seen} if path and (seen := numbers(value)) else {}
    flat_list = bool(found) and isinstance(value, list) and np.ndim(value[0]) == 0
    if len(path) < 3 and not isinstance(value, np.ndarray) and not (flat_list and len(value) > 3):
        for key, part in list(_parts(value).items())[:60]:
            found |= leaves(part, (*path, key))
    return found


def fetch(value: Any, path: Path) -> Any:
    try:
        for key in path:
            value = value[key] if isinstance(value, (dict, tuple, list)) else vars(value)[key]
    except LookupError, TypeError:
        return None
    return value


@dataclass(frozen=True)
class Reader:
    vector: Path
    layout: Layout
    bias: Path = ()

    def read(self, kept: Any, features: int) -> list[float] | None:
        vector = numbers(fetch(kept, self.vector))
        bias = numbers(fetch(kept, self.bias)) if self.bias else (0.0,)
        fits = vector and bias and len(vector) == self.layout.size(features) and len(bias) == 1
        return self.layout.read((vector, bias)) if fits and vector and bias else None

    @property
    def named(self) -> bool:
        return self.vector[0] == "result" or bool(WEIGHTS_NAME.fullmatch(str(self.vector[-1])))

    @property
    def in_history(self) -> bool:
        return -1 in self.vector

    @property
    def is_start(self) -> bool:
        """Whether it reads the start that was given, which a call need not change."""
        return self.vector == ("weights",)

    @property
    def bias_fits(self) -> bool:
        """Whether the number is named as a bias, or is returned next to the vector."""
        if not self.bias or self.bias[:-1] != self.vector[:-1]:
            return not self.bias
        if isinstance(self.bias[-1], int) and isinstance(self.vector[-1], int):
            return abs(self.bias[-1] - self.vector[-1]) == 1
        return bool(BIAS_NAME.fullmatch(str(self.bias[-1])))


def readers(kept: Any, features: int, scales: Sequence[float], level: float = 0.0) -> Iterator[Reader]:
    found = leaves(kept)
    scalars = [path for path, value in found.items() if len(value) == 1]
    for path, value in found.items():
        for position in positions(len(value), features):
            for scale in (1.0,) if position == "absent" else scales:
                for bias in scalars if position == "apart" else [()]:
                    yield Reader(path, Layout(position, scale, level), bias)


def matching(
    kept: Any, features: int, layout: Layout, target: Sequence[float], seen_in: Sequence[str] = ()
) -> Reader | None:
    """The reader that gives these weights, which were seen in those variables."""

    def own(reader: Reader) -> bool:
        return [f".{path[-1]}" for path in (reader.vector, reader.bias) if path] == list(seen_in)

    fitting = [
        reader
        for reader in readers(kept, features, [layout.scale], layout.level)
        if (reader.layout.position == "absent") == (layout.position == "absent")
        if np.allclose(reader.read(kept, features) or np.nan, target, rtol=1e-6, atol=1e-12)
        if reader.bias_fits or target[-1] != 0 or own(reader)
    ]
    # A history holds the same weights, but is empty when nothing moved.
    return min(
        fitting,
        key=lambda r: (
            r.in_history,
            r.vector[0] != "result",
            not own(r),
            not r.named,
            not r.bias_fits,
            r.layout != layout,
        ),
        default=None,
    )


def resembling(
    kept: Any, features: int, layout: Layout, live: Sequence[float], name: str, due: bool
) -> Reader | None:
    """A reader of other weights than the live ones, such as their mean. Those are in `name`.

    Where a mean is `due`, it may have any name.
    """
    alike: list[tuple[bool, bool, float, int, Reader]] = []
    for reader in readers(kept, features, [layout.scale], layout.level):
        weights = reader.read(kept, features)
        if (
            weights
            and (reader.layout.position == "absent") == (layout.position == "absent")
            and (due or reader.named or name == f".{reader.vector[-1]}")
            and reader.bias_fits
            and not reader.in_history
            and not reader.is_start
            and not np.allclose(weights, live)
            and not isinstance(fetch(kept, reader.vector), tuple)
        ):
            cosine = float(cosines(np.array([weights]), np.array([live]))[0, 0])
            own = reader.layout == layout
            if (cosine >= 0.3 or not any(weights)) if own else cosine >= 0.8 and reader.vector == ("result",):
                alike.append(
                    (not own, not reader.named, _words_apart(reader) if own else -cosine, len(alike), reader)
                )
    return min(alike)[-1] if alike else None


def _words_apart(reader: Reader) -> int:
    """`mean_weights` goes with `mean_bias`, and not with `bias`."""
    vector, bias = (set(str(path[-1]).split("_")) for path in (reader.vector, reader.bias or reader.vector))
    return len(vector ^ bias)


def errors(weights: Sequence[float] | None, data: Data) -> int:
    if weights is None:
        return len(data.y) + 1
    return int((~(data.y * (data.X @ weights[:-1] + weights[-1]) > 0)).sum())


def best_unseen(runs: Sequence[tuple[Any, Data]], bias_off: bool) -> tuple[Reader, int] | None:
    """With no walk to compare with: the reader whose weights make the fewest errors, and that number."""
    kept, features = runs[0][0], runs[0][1].X.shape[1]
    ranked: list[tuple[bool, int, bool, bool, int, Reader]] = []
    for reader in readers(kept, features, [1.0, -1.0]):
        slot = bool(reader.bias) and bool(BIAS_NAME.fullmatch(str(reader.bias[-1])))
        if (slot and bias_off) or not reader.bias_fits or reader.in_history:
            continue
        if reader.is_start and set(numbers(kept["weights"]) or ()) == {OFF_ZERO}:
            continue  # the start, as it was given
        wrong = sum(errors(reader.read(each, features), data) for each, data in runs)
        plausible = reader.named and not isinstance(fetch(kept, reader.vector), tuple)
        if plausible or not wrong:
            ranked.append((not slot, wrong, not reader.named, bool(reader.bias), len(ranked), reader))
    return (min(ranked)[-1], min(ranked)[1]) if ranked else None


def count_path(kept: Any, updates: int) -> Path | None:
    """Where it says how many updates it made, give or take one."""
    counts = [
        path for path in leaves(kept) if type(fetch(kept, path)) is int and isinstance(path[-1], int | str)
    ]
    near = [path for path in counts if abs(fetch(kept, path) - updates) <= 1 and len(path) <= 2]
    telling = [
        path for path in near if path[0] == "result" or re.search("updat|count|mistake", str(path[-1]))
    ]
    return (
        min(telling, key=lambda path: abs(fetch(kept, path) - updates), default=None) if updates > 4 else None
    )


def flags(kept: Any) -> list[Path]:
    """Where it returns or keeps True or False."""
    paths = [(root, key) for root in ("result", "model") for key in _parts(kept.get(root))]
    return [path for path in paths if isinstance(fetch(kept, path), FLAG)]


def claim_path(kept: Any, kept_on_noise: Any) -> Path | None:
    """Where it says whether it converged: a flag named so, or one that is True on separable data only."""
    for path in (path for path in flags(kept) if path in flags(kept_on_noise)):
        named = re.fullmatch(r"_*(is_|has_)?converged?_*", str(path[1]))
        if named or (fetch(kept, path) and not fetch(kept_on_noise, path)):
            return path
    return None
