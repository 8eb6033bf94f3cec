"""Tell training that raises whatever it is given from training that we do not know how to call."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from perceptron_spec.homework.calling.shapes import Shape
from perceptron_spec.homework.finding.attempts import Attempt, call_attempt
from perceptron_spec.homework.finding.callables import says_it_trains
from perceptron_spec.homework.watching.syntax import bindings
from perceptron_spec.homework.watching.uses import NUMBER
from perceptron_spec.homework.world.failures import Failure

PYTHON_2 = ("xrange", "reduce", "unicode", "basestring", "long", "cmp", "file", "execfile")


def in_plainest_shape(attempt: Attempt) -> Attempt:
    """An odd shape may have got further than the one in which the file calls it."""
    way, call = attempt.way, attempt.way.call
    if not call or not call.labelled:
        return attempt
    return call_attempt(replace(way, call=replace(call, shape=Shape(classes=call.shape.classes))), False)


def can_never_run(attempt: Attempt, text: str, own: Sequence[Failure]) -> bool:
    """`own` is what the file raised on its own data."""
    call, error = attempt.way.call, attempt.error
    if not (call and error and error.line and says_it_trains(call)) or error.name in PYTHON_2:
        return False
    if error.kind is not NameError and (error.kind, error.line) in [(each.kind, each.line) for each in own]:
        return True
    if not error.name or any(each.use not in NUMBER for each in call.having("unknown")):
        return False
    tree = ast.parse(text)
    if error.kind is not UnboundLocalError:
        return not any(bindings(error.name, tree))
    functions = (each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef))
    around = (each for each in functions if each.lineno <= error.line <= (each.end_lineno or 0))
    return min((line for each in around for line in bindings(error.name, each)), default=0) >= error.line
