"""Where a program keeps its bias, and how well its steps fit a perceptron's when read that way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from perceptron_properties.cases import Array
from perceptron_spec.homework.watching.probes import ROWS, Data
from perceptron_spec.homework.watching.steps import State

IDLE = 0.98  # the likeness of weights that never move: any real walk beats it
EXACT = 1 - 1e-9  # the cosine of parallel vectors, in float32 too
Position = Literal["first", "last", "apart", "absent"]


@dataclass(frozen=True)
class Layout:
    """Where the bias is. `scale` is its input, such as -1 for a threshold."""

    position: Position
    scale: float = 1.0
    level: float = 0.0  # what it compares a score with, which is the same as a bias that starts lower

    @property
    def biased(self) -> bool:
        return self.position != "absent" and self.scale != 0

    def read(self, state: State) -> list[float]:
        vector, apart = state
        if self.position == "first":
            return [*vector[1:], vector[0] * self.scale - self.level]
        if self.position == "last":
            return [*vector[:-1], vector[-1] * self.scale - self.level]
        return [*vector, apart[0] * self.scale - self.level if self.position == "apart" else 0.0]

    def write(self, weights: Array) -> tuple[Array, float]:
        bias = (float(weights[-1]) + self.level) / (self.scale or 1)
        if self.position in ("first", "last"):
            return np.insert(weights[:-1], 0 if self.position == "first" else len(weights) - 1, bias), bias
        return weights[:-1].copy(), bias

    def size(self, features: int) -> int:
        return features + (self.position in ("first", "last"))


def positions(size: int, features: int) -> tuple[Position, ...]:
    return ("first", "last") if size == features + 1 else ("absent", "apart") if size == features else ()


def cosines(moves: Array, points: Array) -> Array:
    lengths = np.linalg.norm(moves, axis=-1)[..., None] * np.linalg.norm(points, axis=-1)
    return np.asarray(moves @ points.T / np.where(lengths > 0, lengths, 1))


def best_layout(
    position: Position, states: Sequence[State], data: Data, named: bool = False, levels: Sequence[float] = ()
) -> tuple[Layout, tuple[float, float]]:
    """The bias input under which most steps are legal; their share; and how like points the steps are."""
    if len(states) < 2 or not states[0][0]:
        return Layout(position), (0.0, IDLE)
    raw = np.nan_to_num([Layout(position).read(state) for state in states[:60]]).clip(-1e100, 1e100)
    moves, z = np.diff(raw, axis=0), data.y[:, None] * data.X
    angles = cosines(moves[:, :-1], z)
    moving = data.X * moves[:, :-1].any(axis=0)
    rows = np.abs(cosines(moves[:, :-1], moving)).argmax(axis=1)
    rates = (moves[:, :-1] * moving[rows]).sum(axis=1) / (moving[rows] ** 2).sum(axis=1).clip(1e-300)
    ratio = float(f"{np.median(moves[:, -1] / np.where(rates == 0, 1, rates)):.5g}")
    # In a crowd some points are parallel, so a step has a size for each.
    lengths = np.linalg.norm(moves[:, None, :-1], axis=2) / np.linalg.norm(z, axis=1).clip(1e-300)
    sizes = lengths / (np.median(np.abs(rates)) or 1)
    steady = (np.abs(sizes[..., None] - [0.5, 1, 2]) < 1e-4).any(axis=2)
    in_step = np.isclose(np.abs(moves[:, -1:]), abs(ratio) * lengths, rtol=0.01, atol=0)  # is its bias
    batch = (np.abs(angles).max(axis=1) < EXACT).any()

    def legal(scale: float, level: float = 0.0) -> float:
        scores = raw[:-1, :-1] @ z.T + (raw[:-1, -1:] * scale - level) * data.y
        wrong = scores <= 1e-6 * np.abs(scores).max(axis=1, keepdims=True)
        agrees = (moves[:, -1:] * scale * data.y > 0) | (position == "absent")
        added = (angles > EXACT) & agrees & steady & in_step
        fits = (added & wrong).any(axis=1)
        for ties in () if fits.all() else (True, data.y > 0, data.y < 0):
            among = wrong & ((scores < 0) | ties)
            if batch:
                summed = np.diag(cosines(moves[:, :-1], among @ z)) > EXACT
                fits |= summed & (moves[:, -1] * scale * (among @ data.y) >= 0)
            elif _adds_batches(added, among):
                return 1.0
        return float(fits.mean())

    sign = -1.0 if ratio < 0 else 1.0
    # Within the vector, a bias that steps by another size most likely has that as its input.
    likeliest = (sign, ratio or 1.0) if position == "apart" or batch else (ratio or 1.0, sign)
    each_feature = [sign * z.shape[1]] if position == "apart" else []  # as in `sum(w * x + b)`
    shares = {}
    for scale in dict.fromkeys((*likeliest, 1.0, -1.0, *each_feature)):
        shares[scale] = legal(scale)
        if shares[scale] == 1 or position == "absent":
            break
    scale = max(shares, key=shares.__getitem__)
    if shares[scale] < 1 and len(moves) > 7 and position != "absent" and not batch:
        for level in (level for level in levels if legal(scale, level) == 1):
            return Layout(position, scale, level), (1.0, 1.0)
    likeness = 1.0 if shares[scale] == 1 else _likeness(raw[:25, :-1], z, named)
    two_way = moves[:, -1].min() < 0 < moves[:, -1].max()  # or its steps say nothing of its input's sign
    chosen = scale if shares[scale] > 0.9 else sign if likeness > 0.999 and two_way else 1.0
    return Layout(position, chosen), (shares[scale], likeness)


def _adds_batches(added: NDArray[np.bool_], wrong: NDArray[np.bool_]) -> bool:
    """Whether it finds all its mistakes, then adds them one by one. Both have a row for each step."""
    first = np.flatnonzero(wrong[0])
    if len(first) >= len(added):  # from zero any step would do, so they must at least come in order
        return len(first) > len(added) > ROWS and bool(added[:, first].diagonal().all())
    at = 0
    while at < len(added):
        count = int(wrong[at].sum())
        if not count or not (added[at : at + count] & wrong[at]).any(axis=1).all():
            return False
        at += count
    return True


def _likeness(walk: Array, z: Array, named: bool) -> float:
    """Near 1 if it moves along points, rightly or not. If `named` as weights, it may do so less plainly."""
    moves = np.diff(walk, axis=0)
    moving = np.flatnonzero(moves.any(axis=0))  # one that never moves is a fault, and must not hide the walk
    if len(moving) < z.shape[1] / 2:
        return 0.0
    likeness = np.abs(cosines(moves[:, moving], z[:, moving])).max(axis=1)
    if len(moving) <= 3 or len(z) > 60:  # in few dimensions, or a crowd, any step lies near some point
        likeness = np.where(likeness > EXACT, 1, 0.9 * likeness)
    if not named or likeness.min() > EXACT:
        return float(likeness.mean())
    # Each step may start from zero, or from an earlier state.
    bases = np.vstack([0 * walk[0], walk])
    afresh = (np.abs(cosines(walk[1:, None] - bases, z)) > EXACT).any(axis=(1, 2)) | ~walk[1:].any(axis=1)
    if z.shape[1] > 2:  # or from a multiple of the last, which leaves what is at right angles to that
        units = walk[:-1] / np.linalg.norm(walk[:-1], axis=1, keepdims=True).clip(1e-300)
        across = moves - (moves * units).sum(axis=1, keepdims=True) * units
        lengths = np.sqrt(((z * z).sum(axis=1) - (units @ z.T) ** 2) * (across * across).sum(axis=1)[:, None])
        afresh |= (np.abs(across @ z.T) > EXACT * lengths).any(axis=1)
    # Or each weight may get the same number, beside its share of the point or in place of it.
    centred = [each - each.mean(axis=1, keepdims=True) for each in (moves, z)]
    afresh |= np.ptp(moves, axis=1) < 1e-9 * np.abs(moves).max(axis=1)
    afresh |= (z.shape[1] > 3) & (np.abs(cosines(*centred)) > EXACT).any(axis=1)
    if not (walk[1:] % 1).any():  # or be cut to whole numbers
        likeness = 0.9 + likeness / 10
    return float(np.maximum(likeness, 0.99 * afresh).mean())
