"""Run the laws on a learner, and give its verdict."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from perceptron_properties.bench import Bench
from perceptron_properties.laws import LAWS
from perceptron_properties.notes import notes
from perceptron_properties.other_kinds import other_kind
from perceptron_properties.probing import probe
from perceptron_properties.required import assignment_law, describe
from perceptron_properties.results import results
from perceptron_properties.runs import LAWFUL, Learner
from perceptron_properties.tally import ENOUGH, Tally, try_the_bank
from perceptron_properties.verdict import Algorithm, LawResult, LearnerResult

# A pass needs evidence from one law in each group.
EVIDENCE: dict[Algorithm, list[tuple[str, ...]]] = {
    "pla": [("legal-steps",), ("converges",)],
    "batch": [("legal-steps",), ("converges",)],
    "delta": [("legal-steps", "sweep")],
    "averaged": [("averages",)],
    "pocket": [("pocket-walks",), ("pocket-best", "pocket-monotone")],
}


@dataclass(frozen=True)
class Judgement:
    learner: LearnerResult
    laws: list[LawResult]
    notes: list[str]


def judge(
    learner: Learner,
    *,
    algorithm: Algorithm | None = None,
    seed: int = 0,
    required: Mapping[str, Sequence[str]] | None = None,
    waive: Collection[str] = (),
) -> Judgement:
    """Judge it as `algorithm`, else as what it says that it is, else as what it behaves like."""
    with np.errstate(all="ignore"):  # faulty weights overflow
        bench = Bench(learner, seed)
        probe(bench, algorithm or learner.abilities.algorithm)
        algorithm = bench.conventions.rule.algorithm
        laws = [law for law in LAWS.values() if algorithm in law.algorithms]
        laws += [assignment_law(required)] if required else []
        tallies = {law.id: Tally(law) for law in laws if law.id not in waive}
        trials = try_the_bank(bench, list(tallies.values()))
        broken = any(tally.breaks for tally in tallies.values() if tally.law.id in LAWS)
        kind = other_kind(bench, trials) if broken else None
        found = results(bench, laws, tallies, trials, kind)
        moved = any(trial.moved for trial in trials)
        verdict, reason = _verdict(bench, found, tallies, kind, len(trials), moved)
        conventions = describe(bench.conventions)
        summary = LearnerResult(
            learner.abilities.name, algorithm, verdict, reason, conventions, len(trials), moved
        )
        return Judgement(summary, found, [] if verdict == "fail" else list(notes(trials)))


def _verdict(
    bench: Bench, found: list[LawResult], tallies: dict[str, Tally], kind: str | None, cases: int, moved: bool
) -> tuple[Literal["pass", "fail", "undecided"], str]:
    if kind:
        return "undecided", f"{kind}. The laws are for the plain perceptron, so read this one by hand"
    # A watched learner goes only at a limit, and then what would excuse it could not be tried.
    untried = f"then {bench.gone}" if bench.gone and bench.abilities.lines else None
    for result in found:
        if result.diagnosis and (why := bench.abilities.doubts.get(result.fault or "", untried)):
            return "undecided", f"{result.diagnosis}. But {why}, so read this one by hand"
        if result.diagnosis:
            placed = not result.line or result.diagnosis.startswith("line")
            return "fail", result.diagnosis if placed else f"line {result.line}: {result.diagnosis}"
    if bench.gone and not (bench.stalled and bench.stalled[0].overlap is not None):
        return "undecided", f"after {cases} cases {bench.gone}"
    for doubt in (unseen for tally in tallies.values() for unseen in tally.unseen if unseen.doubt):
        return "undecided", f"{doubt.reason}; let it show its steps, or read it by hand"
    for group in EVIDENCE[bench.conventions.rule.algorithm]:
        live = [tallies[law] for law in group if law in tallies]
        if live and (not moved or max(tally.held for tally in live) < ENOUGH):
            why = "".join(f" ({unseen.reason})" for unseen, _ in live[0].unseen.most_common(1))
            advice = "have it return its weights, and take a start and a budget"
            return "undecided", f"too little could be seen to try {live[0].law.id}{why}; {advice}"
    if why := bench.abilities.doubts.get(LAWFUL):
        return "undecided", f"every law that applies held. But {why}, so read this one by hand"
    return "pass", f"every law that applies held, on {cases} cases"
