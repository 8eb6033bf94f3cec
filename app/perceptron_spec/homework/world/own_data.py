"""Find the data that a program makes or spells out itself, so that the case can take its place."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

from perceptron_spec.homework.watching.names import WEIGHTS_NAME
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.world.tables import Table, table_of

LOOKS = 5  # at what one statement makes
MOST_DATASETS = 5
Column = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Held:
    """A table that a variable held, just after one statement."""

    place: int
    name: str
    table: Table

    @property
    def function(self) -> str:
        """The one that it was handed to, if it is a parameter."""
        return "".join(re.findall(r"^(\w+):", self.name))

    @property
    def rows(self) -> int:
        return len(self.table.columns[0])

    @cached_property
    def varying(self) -> list[Column]:
        """Its different columns, without those that never change, such as a bias input."""
        return [column for column in dict.fromkeys(self.table.columns) if len(set(column)) > 1]

    @cached_property
    def labels(self) -> Column | None:
        ends = self.varying[-1:] + self.varying[:1]
        return next((column for column in ends if len(set(column)) == 2), None)

    def features(self, labels: Column | None) -> list[Column]:
        return [
            each for each in self.varying if each != labels and all(isinstance(v, Real) for v in set(each))
        ]


@dataclass(frozen=True, eq=False)
class Swap:
    """What takes a table's place. Its other columns keep the value that they had in its first row."""

    held: Held
    features: Sequence[Column]  # the column that each feature of the case stands in for
    labels: Column | None

    def value(self, data: Data, flipped: bool) -> Any:
        served = dict(zip(map(id, self.features), data.X.T.tolist(), strict=False))
        if self.labels:
            low, high = sorted(set(self.labels), key=lambda v: v if isinstance(v, Real) else str(v))
            served[id(self.labels)] = [high if (label > 0) != flipped else low for label in data.y.tolist()]
        columns = (served.get(key) or [first] * len(data.y) for key, first in self._columns)
        return self.held.table.rebuild(list(zip(*columns, strict=True)))

    @cached_property
    def _columns(self) -> list[tuple[int, Any]]:
        known = {column: id(column) for column in (*self.features, self.labels)}
        return [(known.get(column, 0), column[0]) for column in self.held.table.columns]


@dataclass(frozen=True, eq=False)
class Dataset:
    """The variables that must be replaced together."""

    features: int
    rows: int
    swaps: dict[int, Swap]  # by place
    needed: list[int]  # the places that a run must pass, or it has not trained on the case

    def is_split(self, rows: int, features: int) -> bool:
        return features == self.features and any(swap.held.rows < rows for swap in self.swaps.values())

    @property
    def names(self) -> str:
        tables = (swap.held for swap in self.swaps.values())
        return " and ".join(dict.fromkeys(each.name.removeprefix(f"{each.function}:") for each in tables))


def _dataset(swaps: list[Swap], needed: list[Swap]) -> Dataset:
    by_place = {swap.held.place: swap for swap in swaps}
    return Dataset(len(needed[0].features), needed[0].held.rows, by_place, [s.held.place for s in needed])


class Notes:
    """The tables that its variables held in one run on its own data, in order."""

    def __init__(self) -> None:
        self.held: dict[int, Held] = {}
        self.visits: Counter[int] = Counter()
        self.most: Counter[str] = Counter()  # the visits to a variable's busiest place

    def note(self, place: int, name: str, value: Any) -> None:
        self.visits[place] += 1
        self.most[name] = max(self.most[name], self.visits[place])
        if self.visits[place] > LOOKS or WEIGHTS_NAME.fullmatch(name):
            return
        if place in self.held and isinstance(value, list) and len(value) < self.held[place].rows:
            del self.held[place]  # it shrinks, as a list of mistakes does
            self.visits[place] += LOOKS
        elif (
            place not in self.held
            and (table := table_of(value))
            and (held := Held(place, name, table)).varying
        ):
            self.held[place] = held

    @property
    def labelled(self) -> bool:
        return any(each.labels for each in self.held.values())

    def arguments(self, trainers: Collection[str]) -> list[Dataset]:
        """The data as it is handed to each of these functions, whatever was done to it before."""
        given = ([each for each in self.held.values() if each.function == name] for name in trainers)
        found = [_dataset(swaps, swaps) for tables in given for swaps in self._labelled(tables)]
        return found[:MOST_DATASETS]

    def datasets(self, trained_on: Collection[str]) -> list[Dataset]:
        """The likeliest first. Each comes with what was split off or rescaled from it, and then alone."""

        def unused(swaps: list[Swap]) -> float:
            return sum(swap.held.name.rpartition(".")[2] not in trained_on for swap in swaps) / len(swaps)

        tables = [each for each in self.held.values() if not each.function]
        found: dict[frozenset[int], Dataset] = {}
        for swaps in sorted(self._labelled(tables), key=unused)[:MOST_DATASETS]:
            for group in [*self._derived(swaps, tables), *swaps], swaps:
                dataset = _dataset(group, swaps)
                found.setdefault(frozenset(dataset.swaps), dataset)
        return list(found.values())

    def _labelled(self, tables: list[Held]) -> Iterator[list[Swap]]:
        """Points with their labels: in one table, in two, or with each coordinate in a list of its own."""
        for held in tables:
            if not (labels := held.labels):
                continue
            alike = [each for each in tables if each.rows == held.rows and each is not held]
            # What is made far more often than the points is a prediction.
            alike = [each for each in alike if 2 * self.most[each.name] > self.visits[held.place]]
            if len(held.varying) > 1:
                choices = [[held]]
            else:
                wide = [[each] for each in alike if len(each.features(None)) > 1]
                narrow = [each for each in alike if not each.labels]
                before = [each for each in narrow if tables.index(each) < tables.index(held)]
                choices = wide[:1] or [before[-2:], narrow[:2], narrow]
            for holders in choices:
                features = list(dict.fromkeys(column for each in holders for column in each.features(labels)))
                if len(features) > 1:
                    yield [Swap(each, features, labels) for each in dict.fromkeys([*holders, held])]
                elif held not in holders and len(holders) == 1 and len(own := holders[0].features(None)) > 1:
                    yield [
                        Swap(holders[0], own, None),
                        Swap(held, [], labels),
                    ]  # one feature equals the labels

    def _derived(self, swaps: list[Swap], tables: list[Held]) -> list[Swap]:
        first, others = swaps[0], []
        for held in tables:
            # What is made more often than the data, such as a list of mistakes, is part of the training.
            if self.visits[held.place] <= self.visits[first.held.place] and held.rows <= first.held.rows:
                labels = None if len(held.varying) == len(first.features) else held.labels
                if len(held.features(labels)) == len(first.features) or held.varying == [labels]:
                    others.append(Swap(held, held.features(labels), labels))
        own = sorted(first.features[0])
        rescaled = any(
            s.features and s.held.rows == len(own) and sorted(s.features[0]) != own for s in others
        )
        whole = {s.held.rows for s in others if s.labels} & {s.held.rows for s in others if s.features}
        # A mere copy or shuffle is left to the program, which may get it wrong.
        return [s for s in others if s.held.rows in whole and (rescaled or s.held.rows != len(own))]
