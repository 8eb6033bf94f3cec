"""Search the ways of handing data over for the one under which a program behaves most like a perceptron."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice, product, zip_longest
from typing import Any

from perceptron_spec.homework.finding.attempts import WALK, Attempt
from perceptron_spec.homework.watching.layouts import IDLE
from perceptron_spec.homework.watching.watch import Current

MOST_EFFORT = 1_500_000  # rough microseconds, for one search
LABEL_AXES = ("classes", "labels")


def search(
    current: Current, choices: Mapping[str, Sequence[Any]], attempt: Callable[..., Attempt], combinations: int
) -> Attempt:
    """Change one choice at a time while that helps. If no walk is found so, try so many combinations."""
    tried: dict[tuple[Any, ...], Attempt] = {}
    efforts = [0, 0]  # on attempts that found nothing, and on the others

    def at(picks: tuple[Any, ...]) -> Attempt:
        if picks not in tried:
            before = current.spent
            tried[picks] = attempt(**dict(zip(choices, picks, strict=True)))
            efforts[tried[picks].found] += current.spent - before
        return tried[picks]

    def done(best: tuple[Any, ...]) -> bool:
        # What went into finding a walk must not keep it from being read well.
        found = at(best).found
        # A value that we guessed may be why it stops short.
        ends = at(best).quality.ends_right or len(choices.get("unknown", ())) < 2 or not at(best).way.walk
        return (
            (at(best).sure and bool(ends))
            or efforts[found] > MOST_EFFORT
            or current.spent > (2 + found) * MOST_EFFORT
        )

    def climb(best: tuple[Any, ...]) -> tuple[Any, ...]:
        for _ in range(3):
            for place, (axis, values) in enumerate(choices.items()):
                for rank, value in enumerate(values):
                    if done(best) or _settled(axis, rank, at(best)):
                        break
                    other = (*best[:place], value, *best[place + 1 :])
                    best = other if _is_better(at(other), at(best), axis) else best
        return best

    best = climb(tuple(values[0] for values in choices.values()))
    if all(each.error and each.error.of_kind and not each.found for each in tried.values()):
        combinations //= 8  # it seems to take no data in any form
    near = {
        axis: [pick, *(v for v in choices[axis] if v != pick)]
        for axis, pick in zip(choices, best, strict=True)
    }
    if not (at(best).error or at(best).found):  # it has read the data, so that much of the layout is right
        near |= {axis: near[axis][:1] for axis in ("separators", "header", "rows") if axis in near}
    mixes = filter(None, chain.from_iterable(zip_longest(_likeliest(near), _likeliest(choices))))
    for picks in islice(mixes, combinations // 8 if at(best).way.walk else combinations):
        # Wrong steps under a far-fetched choice may only mean that a plainer one is not yet found.
        plain = sum(values.index(pick) for values, pick in zip(choices.values(), best, strict=True)) <= 3
        if done(best) or (_walks(at(best)) and (plain or at(best).quality.legal == 1)):
            break
        if at(picks).quality.up_to("reached") > at(best).quality:
            best = climb(picks)
    if not at(best).found or at(best).sure:
        return at(best)
    # However much effort is spent, nothing is blamed until the two likeliest kinds of label are tried.
    picked = zip(choices.items(), best, strict=True)
    relabelled = product(*(values[:2] if axis in LABEL_AXES else [pick] for (axis, values), pick in picked))
    better = (each for each in map(at, relabelled) if each.sure or each.perfect > at(best).perfect)
    return next(better, at(best))


def _walks(attempt: Attempt) -> bool:
    return attempt.quality.up_to("likeness") >= (WALK, IDLE)


def _is_better(other: Attempt, best: Attempt, axis: str) -> bool:
    """By those fields of its quality that say so, for a change on this axis."""
    last = "progress"
    if not other.found and axis != "classes":
        last = last if other.error else "reached"  # how long it ran says nothing, unless it raised
    elif (axis in LABEL_AXES or (axis == "form" and not best.error)) and not other.perfect:
        last = "legal"  # a faulty program is no better for hanging less under labels that are not its own
    return other.quality.up_to(last) > best.quality.up_to(last)


def _settled(axis: str, rank: int, best: Attempt) -> bool:
    """Steps that lie along the points show that the points themselves are handed over rightly."""
    if not (best.way.walk and _walks(best)):
        return False
    own_bias = best.way.call and not best.way.call.shape.ones and best.way.walk.layout.position != "absent"
    if best.lawful and best.quality.calm < 0 and axis != "rows":
        return True  # all that it lacks is more of them
    if best.perfect:
        return axis != "unknown" and (best.sure or axis not in ("ones", "start", "rows"))
    if axis == "form" and best.quality.likeness == IDLE:
        return False  # it may never move because it looks for its labels elsewhere
    if axis == "features" or (axis == "ones" and own_bias):
        return True
    # The second form differs from the first only in its labels.
    raised = best.error is not None and best.quality.calm < 1
    return not raised and (
        (axis == "form" and rank > 1) or axis == "separators" or (axis == "rows" and best.quality.calm > 0)
    )


def _likeliest(choices: Mapping[str, Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    def summing_to(total: int, axes: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
        if not axes:
            yield from [()] * (total == 0)
        for rank, value in enumerate(axes[0][: total + 1] if axes else ()):
            yield from ((value, *rest) for rest in summing_to(total - rank, axes[1:]))

    axes = list(choices.values())
    return (picks for total in range(sum(map(len, axes))) for picks in summing_to(total, axes))
