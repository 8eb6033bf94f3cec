"""The ways to hand over points, labels and weights, as Python source: a snippet shows what was run."""

from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

SIGNED, SINGLY = "rows, each times its label", "one at a time"
BY_FEATURE = "a list for each feature"
NUMBERED = "rows and labels, each after its number"  # as pandas saves them
_KEY = "type('Key', (tuple,), dict(__hash__=object.__hash__))"  # a point that is repeated stays so
_SPARSE = "[{{f'x{{at}}_of_{{len(x)}}': v for at, v in enumerate(x, 1)}} for x in {X}.tolist()]"
# How `X` and `y` are passed. A form with no labels has them in its points.
FORMS: dict[str, tuple[str, str | None]] = {
    "rows": ("{X}.copy()", "{y}.copy()"),
    "rows, with the labels in a column": ("{X}.copy()", "{y}[:, None].copy()"),
    "columns": ("{X}.T.copy()", "{y}[None].copy()"),
    "columns, with flat labels": ("{X}.T.copy()", "{y}.copy()"),
    "lists": ("{X}.tolist()", "{y}.tolist()"),
    "rows, with the labels in a list": ("{X}.copy()", "{y}.tolist()"),
    "a list of rows": ("list({X}.copy())", "{y}.tolist()"),
    "a list of columns": ("[np.asmatrix(x).T for x in {X}]", "{y}.tolist()"),
    "matrices": ("np.asmatrix({X}.copy())", "np.asmatrix({y}.copy()).T"),
    "matrices, with points as columns": ("np.asmatrix({X}.copy()).T", "np.asmatrix({y}.copy()).T"),
    "a data frame": ("pd.DataFrame({X}.copy())", "pd.Series({y}.copy())"),
    "two data frames": ("pd.DataFrame({X}.copy())", "pd.DataFrame({y}.copy())"),
    NUMBERED: ("np.c_[range(len({X})), {X}]", "np.c_[range(len({X})), {y}]"),
    BY_FEATURE: ("{X}[:, 0].tolist()", "{y}.tolist()"),
    "two arrays, by class": ("{X}[y > 0]", "{X}[y < 0]"),
    "one at a time": ("{X}.copy()", "{y}.tolist()"),
    "one at a time, as lists": ("{X}.tolist()", "{y}.tolist()"),
    "one at a time, as columns": ("{X}[:, :, None].copy()", "{y}.tolist()"),
    "one at a time, as dicts of features": (_SPARSE, "{y}.tolist()"),
    "dicts of features": (_SPARSE, "{y}.tolist()"),
    "one at a time, as objects": ("[make(*x) for x in {X}.tolist()]", "{y}.tolist()"),
    "one table": ("np.c_[{X}, {y}]", None),
    "one table of lists": ("[[*x, t] for x, t in zip({X}.tolist(), {y}.tolist())]", None),
    "pairs": ("list(zip({X}.copy(), {y}.tolist()))", None),
    "pairs of lists": ("[[x, t] for x, t in zip({X}.tolist(), {y}.tolist())]", None),
    "an array of pairs": ("np.array(list(zip({X}.copy(), {y}.tolist())), object)", None),
    "the points and the labels, as one pair": ("[{X}.copy(), {y}.copy()]", None),
    "a dict": (f"dict(zip(map({_KEY}, {{X}}.tolist()), {{y}}.tolist()))", None),
    "pairs, with dicts of features": (f"list(zip({_SPARSE}, {{y}}.tolist()))", None),
    "one table, with the label first": ("np.c_[{y}, {X}]", None),
    SIGNED: ("{X} * y[:, None]", None),
    "objects": ("[make(*x, t) for x, t in zip({X}.tolist(), {y}.tolist())]", None),
    "objects, each with a list": ("[make(x, t) for x, t in zip({X}.tolist(), {y}.tolist())]", None),
    "objects, each with an array": ("[make(x, t) for x, t in zip({X}.copy(), {y}.tolist())]", None),
    "one object that holds them": ("make({X}.copy(), {y}.copy())", None),
    "a data frame of objects": ("pd.DataFrame([make(*x, t) for x, t in zip({X}.tolist(), {y})])", None),
    "a data frame of objects, each with an array": ("pd.DataFrame(map(make, {X}.copy(), {y}))", None),
    "the path of a file": ("'train.dat'", None),
    "one data frame": ("pd.DataFrame(np.c_[{X}, {y}])", None),
    "one data frame, with the label first": ("pd.DataFrame(np.c_[{y}, {X}])", None),
    "one data frame, with a column y": (
        "pd.DataFrame({X}.copy()).add_prefix('x').assign(**{{{label!r}: {y}}})",
        None,
    ),
}
ONES = {
    "": "{X}",
    "first": "np.c_[np.ones(len({X})), {X}]",
    "last": "np.c_[{X}, np.ones(len({X}))]",
    "last, as -1": "np.c_[{X}, -np.ones(len({X}))]",
    "first, as -1": "np.c_[-np.ones(len({X})), {X}]",
}
STARTS = {"flat": "{w}", "column": "{w}[:, None]", "list": "{w}.tolist()", "row": "{w}[None]", "empty": "[]"}


@dataclass(frozen=True)
class Shape:
    form: str = "rows"
    ones: str = ""  # where the caller adds the bias input
    classes: tuple[int, int] = (-1, 1)  # its labels, the negative one first
    start: str | None = None  # None: an optional start is left out
    extra: int = 0  # how many more weights it has, or is told of, than the points have columns
    unknown: str = "50"  # for a parameter that says nothing of itself
    prepare: str = ""  # a method call to make first
    label: str = "y"  # the name of the labels' column

    def points(self, X: str = "X") -> str:
        return ONES[self.ones].format(X=X)

    @property
    def singly(self) -> bool:
        return self.form.startswith(SINGLY)

    def labels(self) -> str:
        return "y" if self.classes == (-1, 1) else self._side("y")

    def _side(self, score: str) -> str:
        return f"np.where({score} > 0, {self.classes[1]}, {self.classes[0]})"

    def argument(self, role: str) -> str:
        """Source in terms of `X`, `y`, `X_test`, `w`, `b`, `rate` and `budget`."""
        points, labels = FORMS[self.form]
        columns = f"X.shape[1] + {bool(self.ones) + self.extra}".replace(" + 0", "").replace("+ -", "- ")
        if role in ("negatives", "positives"):
            members = f"{self.points()}[y {'<' if role == 'negatives' else '>'} 0]"
            return points.format(X=members, y="y", label=self.label)
        if role in ("X", "test X"):
            return points.format(
                X=self.points("X" if role == "X" else "X_test"), y=self.labels(), label=self.label
            )
        if role.startswith("column"):
            return f"{self.points()}[:, {role.removeprefix('column ')}].tolist()"
        if role in ("start", "other start"):
            return STARTS[self.start or "flat"].format(w="w" if role == "start" else "(w * 0 + 1)")
        activation = f"(lambda score: {self._side('score')})"
        return {
            **dict.fromkeys(("y", "test y"), (labels or "{y}").format(X=self.points(), y=self.labels())),
            "bias start": "b",
            "rate": "rate",
            "budget": "budget",
            "options": "{'T': budget}",
            **dict.fromkeys(("repeats", "seed", "one"), "1"),
            **dict.fromkeys(("tolerance", "tally", "zero"), "0"),
            "features": columns,
            "rows": "len(y)",
            "path": "'train.dat'",
            "test path": "'test.dat'",
            "other": "False",
            **dict.fromkeys(("pocket", "on"), "True"),
            "activation": activation,
            "activator": f"type('Step', (), dict(__getattr__=lambda *_: {activation}))()",
            "classifier": f"(lambda a, b: {self._side('np.dot(a, b)')})",
            "log": "__import__('io').StringIO()",
            "generator": "np.random",
            "label name": repr(self.label),
            "record": "[0] * (budget + len(y) + 1)",
            "unknown": self.unknown.replace("columns", columns),
        }[role]


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<call>", "eval")


def evaluate(source: str, names: dict[str, Any]) -> Any:
    return eval(_compiled(source), names)
