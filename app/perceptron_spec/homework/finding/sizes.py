"""The sizes and labels of data that a program may have been written for, from its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, permutations

from perceptron_spec.homework.watching.names import LABELS_FILE, NTU_FILE, READS_SPARSE
from perceptron_spec.homework.watching.probes import ROWS
from perceptron_spec.homework.world.constants import MOST_FEATURES, SPARSE_FEATURES
from perceptron_spec.homework.world.files import COLUMNS, LABELS, SEPARATORS, SPARSE

MOST_ROWS = 1000
MOST_SHAPED_ROWS = 2000  # in an array's shape; elsewhere that is a number of experiments
_WORD = r"""['"](?!__main__)([^'"\s.]+)['"]"""
LABEL_WORD = re.compile(
    rf"(?:[!=]|(?:class|label|positive)\w* *)= *{_WORD}"
    rf"|(?:[{{,]\s*|replace\(){_WORD} *[:,] *[-+]?[01](?= *[,}})])"
)
SLICES = {
    "yx": r"[\[, ]1: *\]",
    "nxy": r"\b1: *-1",
    "xyy": r": *-2\b|delete",
    "nyx": r"[\[, ]2: *\]",
}  # of a row's features
SECOND_CLASS = re.compile(r"[!=]= *2\b|\b2 if |else 2\b|[,(\[] *(1, *2|2, *1)\b")
CLASS_NUMBERS = re.compile(r"(?:= *|return )(\d)(?: if .* else |\s+else:\s+(?:\w+ *= *|return ))(\d)\b(?!\.)")


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    """Labels that the words in a program may be: the first two, or any one against the rest."""
    pairs = [words[:2], *([word, "other"] for word in words[:3])]
    return [order for pair in pairs for order in permutations(pair, 2)]


@dataclass(frozen=True)
class Sizes:
    """Each list has the likeliest first."""

    features: list[int]
    rows: list[int]
    small: list[int]  # numbers of rows below the probe's own
    labels: list[tuple[str, str]]
    separators: list[tuple[str, str]]
    apart: list[bool]  # whether the labels have a file of their own
    columns: list[str]
    endings: list[str]  # of a file's last line
    shown: bool = False  # its top level trains, and so shows whether its points have a bias input

    @staticmethod
    def of(text: str, features: int | None, rows: int | None) -> Sizes:
        """`features` and `rows` are an assignment's."""
        code = re.sub(r"(?<!\S)#.*", "", text)  # a number in a comment fixes nothing
        numbers = list(dict.fromkeys(map(int, re.findall(r"(?<![\w.])\d{1,4}(?![\w.])", code))))
        widths = [
            width for number in numbers if 3 <= number <= MOST_FEATURES for width in (number, number - 1)
        ]
        # `randint(0, 399)` draws from 400.
        rounded = (n + (n % 50 == 49 or n & (n + 1) == 0) for n in numbers)
        shaped = {int(n) for n in re.findall(r"(?:ones|zeros|reshape)\([(\[ ]*(\d{4}) *,", text)}
        fitting = (n for n in rounded if ROWS < n <= (MOST_SHAPED_ROWS if n in shaped else MOST_ROWS))
        counts = sorted(fitting, key=lambda n: (n not in (400, 500, 100), n))
        sparse = bool(READS_SPARSE.search(text))
        commas = re.search(r"""split\(['"],['"]|csv\.reader""", text)
        words = dict.fromkeys(filter(None, chain.from_iterable(LABEL_WORD.findall(text))))
        pairs, numbered = _pairs([*words]), LABELS[1 : 3 if SECOND_CLASS.search(text) else 2]
        numbered += tuple(dict.fromkeys((a, b) for a, b in CLASS_NUMBERS.findall(text) if max(a, b) > "2"))[
            :1
        ]
        others = () if NTU_FILE.search(text) else COLUMNS[1:]  # that file's columns are known
        return Sizes(
            list(
                dict.fromkeys(
                    n for n in (features, 4, SPARSE_FEATURES * sparse, 2, 10, 3, *widths) if n and n > 1
                )
            )[:8],
            # The fewest rows that it runs on are the number that it was written for.
            list(dict.fromkeys(n for n in (ROWS, rows, *sorted(counts[:6])) if n)),
            sorted(n for n in numbers if 4 <= n < ROWS),
            [LABELS[0], *pairs[:2], *numbered, *pairs[2:], *(each[::-1] for each in numbered)],
            [SPARSE] * sparse + sorted(SEPARATORS, key=lambda pair: not (commas and "," in pair)),
            [True, False] if LABELS_FILE.search(text) else [False],
            [COLUMNS[0], *sorted(others, key=lambda each: not re.search(SLICES[each], text))],
            ["\n", ""] if re.search(r"""split\(['"]\\n""", text) else ["\n"],
        )

    @property
    def classes(self) -> list[tuple[int, int]]:
        """Those of its labels that are numbers, the lower first."""
        numbers = (pair for pair in self.labels if all(re.fullmatch(r"-?\d", each) for each in pair))
        return sorted({(int(low), int(high)) for low, high in numbers if int(low) < int(high)})

    def with_widths(self, widths: Sequence[int]) -> Sizes:
        """Weights that do not fit the first guess say how many features they were made for."""
        if {self.features[0], self.features[0] + 1} & {*widths}:
            return self
        fitting = (
            n for width in widths for n in (width - 1, width) if 1 < n <= MOST_FEATURES and width != ROWS
        )
        return replace(self, features=list(dict.fromkeys([*fitting, *self.features]))[:8])

    def with_rows(self, count: int) -> Sizes:
        """With the size of its own data first among the others."""
        rows = dict.fromkeys([ROWS, *[count] * (count <= MOST_ROWS), *self.rows])
        return replace(self, rows=list(rows), small=sorted({*self.small, *[count] * (count < ROWS)}))
