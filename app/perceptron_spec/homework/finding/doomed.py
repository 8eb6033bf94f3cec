"""Tell training that raises whatever it is given from training that we do not know how to call."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from perceptron_spec.homework.calling.shapes import Shape
from perceptron_spec.homework.finding.attempts import Attempt, call_attempt
from perceptron_spec.homework.finding.callables import says_it_trains
from perceptron_spec.homework.watching.names import own_name
from perceptron_spec.homework.watching.syntax import last_name
from perceptron_spec.homework.watching.uses import NUMBER
from perceptron_spec.homework.world.failures import Failure

PYTHON_2 = ("xrange", "reduce", "unicode", "basestring", "long", "cmp", "file", "execfile")
MISSPELT_INIT = re.compile(r"__(?!init__)[int]{3,5}__")
MISCALLED = re.compile(r"([\w.]+)\(\) (got an unexpected keyword|missing \d+ required|takes .* positional)")


def in_plainest_shape(attempt: Attempt) -> Attempt:
    """An odd shape may have got further than the one in which the file calls it."""
    way, call = attempt.way, attempt.way.call
    if not call or not call.labelled:
        return attempt
    return call_attempt(replace(way, call=replace(call, shape=Shape(classes=call.shape.classes))), False)


def can_never_run(attempt: Attempt, text: str, own: Sequence[Failure]) -> bool:
    """`own` is what the file raised on its own data."""
    call, error = attempt.way.call, attempt.error
    if not (call and error and error.line and says_it_trains(call)):
        return False
    if error.kind is not NameError and (error.kind, error.line) in [(each.kind, each.line) for each in own]:
        return True
    return all(each.use in NUMBER for each in call.having("unknown")) and is_in_the_source(error, text)


def is_in_the_source(error: Failure, text: str) -> bool:
    """Whether that line raises this error on any data."""
    if not error.line or error.name in PYTHON_2:
        return False
    tree = ast.parse(text)
    functions = [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)]
    if error.kind is TypeError and (called := MISCALLED.search(error.words)):
        # Other libraries have changed their signatures, and most of numpy its keywords.
        stable = np.random.__all__ if "keyword" in called[2] else np.__all__
        known = called[1] in stable or [each.name for each in functions].count(own_name(called[1])) == 1
        return known and not any(isinstance(each, ast.Starred) for each in ast.walk(tree))
    if not error.name:
        return False
    if error.kind is AttributeError:
        return not _may_set(error.name, tree)
    if error.kind is not UnboundLocalError:
        return not any(_bindings(error.name, tree))
    around = (each for each in functions if each.lineno <= error.line <= (each.end_lineno or 0))
    return min((line for each in around for line in _bindings(error.name, each)), default=0) >= error.line


def _bindings(name: str, tree: ast.AST) -> Iterator[int]:
    """The lines that may give a variable or an attribute of that name its value."""
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            binds = (node.asname or node.name.partition(".")[0]) in (name, "*")
        else:
            stored = isinstance(getattr(node, "ctx", None), ast.Store)
            binds = name in (getattr(node, "name", None), last_name(node) if stored else None)
        if binds or last_name(node) in ("setattr", "__dict__"):
            yield getattr(node, "lineno", 1)


def _may_set(attribute: str, node: ast.AST, in_class: bool = False) -> bool:
    """A function or a variable is an attribute only in the body of a class."""
    if isinstance(node, ast.FunctionDef) and MISSPELT_INIT.fullmatch(node.name):
        return False
    stored = last_name(node) if isinstance(getattr(node, "ctx", None), ast.Store) else ""
    names = [stored, getattr(node, "name", "")] if in_class or isinstance(node, ast.Attribute) else []
    if attribute in names or last_name(node) in ("setattr", "__dict__"):
        return True
    in_class = isinstance(node, ast.ClassDef) or (in_class and not isinstance(node, ast.FunctionDef))
    return any(_may_set(attribute, part, in_class) for part in ast.iter_child_nodes(node))
