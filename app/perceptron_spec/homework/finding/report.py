"""Say why no learner was found, and what to do about it."""

from perceptron_spec.homework.finding.attempts import Attempt
from perceptron_spec.homework.finding.discover import Discovery
from perceptron_spec.homework.world.standins import Missing

ADAPTER = '''\
import numpy as np


def train(X, y, budget):
    """X has one point a row, y is -1 or +1, and budget is a number of passes."""
    weights, bias = ...  # call your code here
    return np.append(weights, bias)
'''
_USUAL = {"pandas", "sklearn"}
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "PIL": "pillow", "yaml": "pyyaml"}


def to_install(module: str) -> str:
    how = 'perceptron-spec with its "homework" extra' if module in _USUAL else _PACKAGES.get(module, module)
    return f"it needs the module {module}: install {how}, or put {module}.py beside it"


def why_none(discovery: Discovery) -> str:
    program = discovery.world.program
    errors = [*discovery.errors, *(attempt.error for attempt in discovery.tried if attempt.error)]
    needed = [error.name for error in errors if error.kind is Missing] + discovery.needed
    needed += [name for attempt in discovery.tried for name in attempt.needs]
    if needed:
        return to_install(needed[0])
    tries = list(dict.fromkeys(map(_what_came, discovery.tried)))
    if not tries:
        stopped = "".join(f"; line {error.line} raised {error.words}" for error in errors[:1] if error.line)
        read = program and program.server.opened
        return f"nothing in it trains on data that it {'reads' if read else 'is given or reads'}{stopped}"
    return (
        "no way to run it was found. Points were tried as rows, columns, lists, pairs and one table, "
        f"with and without a bias input, under both kinds of label: {'; '.join(tries[:4])}"
    )


def why_unrun(attempts: list[Attempt]) -> str:
    return "".join(f"{_what_came(attempt)}, however it was called" for attempt in attempts[:1])


def _what_came(attempt: Attempt) -> str:
    what = attempt.way.call.title if attempt.way.call else "running the file on data"
    if not attempt.error:
        return f"{what} moved no weights"
    words, line = attempt.error.words, attempt.error.line
    return f"{what} raised {words}" + (f" at line {line}" if line else "")
