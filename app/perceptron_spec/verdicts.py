"""Judge each of a target's learners, and take the worst."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from msgspec.structs import replace as changed

from perceptron_properties.judge import Judgement, judge
from perceptron_properties.runs import Gone, Learner
from perceptron_properties.verdict import Verdict
from perceptron_spec.containment import Child, Died
from perceptron_spec.errors import UsageError
from perceptron_spec.options import Options
from perceptron_spec.protocol import Hello, greet
lazy from perceptron_spec.homework.finding.report import to_install

_WORST_FIRST = ("fail", "undecided", "pass")


def in_child(
    starting: AbstractContextManager[Child], first: list[bytes], options: Options, **about: Any
) -> Verdict:
    try:
        with starting as child:
            about["protections"] = child.protections
            hello, learners = greet(child, first)
            return judged(hello, learners, options, **{"source": hello.source, **about})
    except (Gone, Died) as gone:
        return Verdict("undecided", f"before the first case, {gone}", seed=options.seed, **about)


def judged(hello: Hello, learners: Sequence[Learner], options: Options, **about: Any) -> Verdict:
    assignment = options.assignment
    if hello.misuse and not (assignment and assignment.entry):
        raise UsageError(f"{about['target']}: {hello.reason}")
    forbidden = ("perceptron_reference", *(assignment.forbidden_imports if assignment else ()))
    for name in forbidden:
        if any(f"{imported}.".startswith(f"{name}.") for imported in hello.imports):
            whose = "our reference" if name == forbidden[0] else "which the assignment forbids"
            return Verdict(
                "undecided", f"it imports {name}, {whose}; read it by hand", seed=options.seed, **about
            )
    if not learners:
        reason = hello.reason or "it has no learner"
        return Verdict("undecided", reason, seed=options.seed, adapter=hello.adapter, **about)
    judgements = [_judge(learner, learners, options) for learner in learners]
    worst = min((each.learner for each in judgements), key=lambda each: _WORST_FIRST.index(each.verdict))
    reason = worst.reason
    if len(learners) > 1:
        names = ", ".join(each.learner.name for each in judgements)
        reason = (
            f"every law that applies held for {names}"
            if worst.verdict == "pass"
            else f"{worst.name}: {reason}"
        )
    verdict = worst.verdict
    if verdict == "pass" and hello.reason:
        verdict, reason = "undecided", f"{hello.reason}; for the rest, {reason}"
    return Verdict(
        verdict,
        reason,
        seed=options.seed,
        conventions=worst.conventions,
        learners=[each.learner for each in judgements],
        laws=[law for each in judgements for law in each.laws],
        notes=list(dict.fromkeys(note for each in judgements for note in each.notes)),
        **about,
    )


def _judge(learner: Learner, learners: Sequence[Learner], options: Options) -> Judgement:
    """What was asked for applies to the learners that say so, or to all where none does."""
    abilities, wanted, assignment = learner.abilities, options.wanted, options.assignment
    says = {each.abilities.algorithm for each in learners}
    if wanted in says or (abilities.algorithm and None in says):
        wanted = None
    if assignment and not abilities.features and (assignment.features or 0) > 1:
        learner = replace(learner, abilities=changed(abilities, features=assignment.features))
    required = assignment.conventions if assignment else None
    judgement = judge(learner, algorithm=wanted, seed=options.seed, required=required, waive=options.waive)
    if judgement.learner.verdict == "fail" and abilities.needs:
        return Judgement(
            changed(judgement.learner, verdict="undecided", reason=to_install(abilities.needs)), [], []
        )
    return judgement
