"""`check` as one call, and as one line in pytest."""

import os
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

lazy import pytest

from perceptron_properties.laws import LAWS
from perceptron_properties.verdict import Algorithm, Verdict
from perceptron_spec.assignment import load_assignment
from perceptron_spec.checking import check_object, check_target
from perceptron_spec.errors import UsageError
from perceptron_spec.grading.requirements import apply_assignment
from perceptron_spec.options import Options
from perceptron_spec.terminal import explain

Target = Callable[..., Any] | str | os.PathLike[str] | None


def check(
    target: Target = None,
    *,
    algorithm: Algorithm | None = None,
    assignment: str | os.PathLike[str] | None = None,
    settings: dict[str, Any] | None = None,
    seed: int = 0,
    waive: Collection[str] = (),
) -> Verdict:
    """Judge a perceptron against the laws.

    A function or class runs in this process. A path or a `"module:Name"` runs in a contained child, as on the
    command line. `settings` fixes its parameters by name, and `waive` lists the ids of laws to leave out.
    """
    due = None if assignment is None else load_assignment(os.fspath(assignment))
    options = Options(algorithm, due, settings or {}, seed, [waive] if isinstance(waive, str) else waive)
    if callable(target):
        verdict = check_object(target, options)
    elif target is None or isinstance(target, str | os.PathLike):
        verdict = check_target(None if target is None else os.fspath(target), options)
    else:
        raise UsageError(f"give a function, a class or a path, not an instance of {type(target).__name__}")
    return apply_assignment(verdict, due) if due else verdict


def law_tests(target: Target, **options: Any) -> Callable[[str], None]:
    """`test_laws = law_tests(MyPerceptron)` gives pytest one test for each law. The options are `check`'s.

    A law that is waived or does not apply is skipped, with the reason. An undecided verdict fails every test.
    """
    verdict_once = cache(lambda: check(target, **options))
    algorithm = options.get("algorithm")
    laws = [law.id for law in LAWS.values() if not algorithm or algorithm in law.algorithms]

    @pytest.mark.parametrize("law", laws + ["assignment"] * bool(options.get("assignment")))
    def test_law(law: str) -> None:
        verdict = verdict_once()
        results = [result for result in verdict.laws if result.id == law]
        for result in results:
            if result.status == "broken":
                pytest.fail(explain(result, verdict.source), pytrace=False)
        if verdict.verdict == "undecided":
            pytest.fail(f"undecided: {verdict.reason}", pytrace=False)
        if not any(result.status == "holds" for result in results):
            kinds = " or ".join(dict.fromkeys(learner.algorithm for learner in verdict.learners))
            pytest.skip((results[0].reason or "waived") if results else f"it is no law of {kinds}")

    return test_law
