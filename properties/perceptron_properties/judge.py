"""Run the laws on a learner, and give its verdict."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from perceptron_properties import diagnosis
from perceptron_properties.bank import bank
from perceptron_properties.bench import SPARE, Bench
from perceptron_properties.cases import Case
from perceptron_properties.counterexample import counterexample
from perceptron_properties.faults import words_for
from perceptron_properties.laws import LAWS, Broken, Law, Unseen
from perceptron_properties.notes import notes
from perceptron_properties.other_kinds import other_kind
from perceptron_properties.probing import probe
from perceptron_properties.required import assignment_law, describe
from perceptron_properties.runs import Learner
from perceptron_properties.shrink import shrink, size
from perceptron_properties.trial import Trial
from perceptron_properties.verdict import Algorithm, LawResult, LearnerResult

# A pass needs evidence: from each group, one law that held on this many cases.
ENOUGH = 8
EVIDENCE: dict[Algorithm, list[tuple[str, ...]]] = {
    "pla": [("legal-steps",), ("converges",)],
    "batch": [("legal-steps",), ("converges",)],
    "delta": [("legal-steps", "sweep")],
    "averaged": [("averages",)],
    "pocket": [("pocket-walks",), ("pocket-best", "pocket-monotone")],
}
# Where to stop, in `Run.work`. A learner with a fixed size is costly, as every case is filled to that size.
WORK, FIXED_SIZE_WORK = 6_000_000, 1_200_000
# The part of a program that a fault lies in, where no one step is wrong.
PLACES = {
    **dict.fromkeys(("strict-tie", "one-class", "zero-one-labels"), "test"),
    **dict.fromkeys(("skips-first", "skips-last", "one-pass"), "scan"),
    **dict.fromkeys(("stops-early", "stops-one-short", "never-ends", "ignores-budget"), "loop"),
}
SAID_BY_A_STEP = ("wrong-sign", "label-left-out", "shuffled-labels", "updates-on-right")
BATCHES = (8, 8, 8, 8, 16, 16, 32, 32, 64, 128, 200)


@dataclass(frozen=True)
class Judgement:
    learner: LearnerResult
    laws: list[LawResult]
    notes: list[str]


@dataclass
class Tally:
    """How one law has fared so far."""

    law: Law
    held: int = 0
    breaks: list[tuple[Case, Trial, Broken]] = field(default_factory=list)
    unseen: Counter[Unseen] = field(default_factory=Counter)

    def add(self, case: Case, trial: Trial) -> None:
        outcome = self.law.check(trial)
        if outcome is None:
            self.held += 1
        elif isinstance(outcome, Broken):
            self.breaks.append((case, trial, outcome))
        else:
            self.unseen[outcome] += 1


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
        rule = bench.conventions.rule
        laws = [law for law in LAWS.values() if rule.algorithm in law.algorithms]
        laws += [assignment_law(required)] if required else []
        tallies = {law.id: Tally(law) for law in laws if law.id not in waive}
        trials = _try_the_bank(bench, list(tallies.values()))
        broken = [tally for tally in tallies.values() if tally.breaks]
        kind = other_kind(bench, trials) if broken and broken[0].law.id != "assignment" else None
        results = [_result(bench, law, tallies.get(law.id), trials, broken, kind) for law in laws]
        moved = any(trial.moved for trial in trials)
        verdict, reason = _verdict(bench, results, tallies, kind, len(trials))
        # Illegal steps say nothing of an order, a tie rule or a budget.
        erratic = any(why.step is not None or why.fault is None for t in broken[:1] for _, _, why in t.breaks)
        found = describe(replace(bench.conventions, orders=(), ties=()) if erratic else bench.conventions)
        summary = LearnerResult(
            learner.abilities.name, rule.algorithm, verdict, reason, found, len(trials), moved
        )
        return Judgement(summary, results, [] if verdict == "fail" else list(notes(trials)))


def _try_the_bank(bench: Bench, tallies: list[Tally]) -> list[Trial]:
    abilities, algorithm = bench.abilities, bench.conventions.rule.algorithm
    cases = bank(bench.seed, bench.widths, abilities.bias, algorithm == "pocket", abilities.rows)
    if "budget" not in abilities.takes and not abilities.lines:
        # Unwatched, it may never come back from inseparable data, so that comes last.
        cases = sorted(cases, key=lambda case: case.overlap is not None)
    trials: list[Trial] = []

    def record(case: Case, trial: Trial) -> None:
        trials.append(trial)
        for tally in tallies:
            tally.add(case, trial)

    if bench.stalled:
        record(bench.stalled[0], Trial(*bench.stalled, bench.conventions))
    bench.work = done = 0
    for turn, count in enumerate(BATCHES):
        batch, done = cases[done : done + count], done + count
        patient = turn in (0, 2) or algorithm == "averaged"
        for case, trial in zip(batch, bench.trials(batch, patient, persist=done <= 128), strict=False):
            record(case, trial)
        smallest = min((len(case.y) for tally in tallies for case, _, _ in tally.breaks), default=None)
        costly = bench.work > (FIXED_SIZE_WORK if abilities.rows else WORK)
        if done >= 32 and (costly or (smallest is not None and done >= (48 if smallest <= 4 else 256))):
            break
    return trials


def _result(
    bench: Bench, law: Law, tally: Tally | None, trials: list[Trial], broken: list[Tally], kind: str | None
) -> LawResult:
    about = law.id, bench.abilities.name, bench.conventions.rule.algorithm, law.statement

    def result(status: Literal["holds", "broken", "not-applicable", "waived"], **more: object) -> LawResult:
        cases = tally.held + len(tally.breaks) if tally and status != "not-applicable" else 0
        return LawResult(about[0], status, cases, *about[1:], **more)  # type: ignore[arg-type]

    if tally is None:
        return result("waived")
    if kind:
        return result("not-applicable", reason=kind)
    if not tally.breaks:
        reasons = [unseen.reason for unseen, _ in tally.unseen.most_common()]
        telling = [reason for reason in reasons if not reason.startswith("it needs")] or reasons
        return (
            result("holds") if tally.held else result("not-applicable", reason=[*telling, "no case ran"][0])
        )
    # One fault breaks many laws. It is named by the first, and only that one is worth shrinking.
    first = broken[0]
    fault = diagnosis.name_fault(first.law.id, [(trial, why) for _, trial, why in first.breaks], trials)
    case, trial, why = min(tally.breaks, key=lambda found: size(found[0]))
    if tally is first and law.id != "assignment":
        case, trial, why = _shrunk(bench, law, case, trial, why)
    if law.id == "assignment":
        fault, words = "convention", f"the assignment asks for {why.expected}, and it has {why.got}"
    else:
        words = words_for(fault) if fault else f"{why.got}; expected: {why.expected}"
    line = _line(trial, why, law, fault)
    if tally is first and fault in SAID_BY_A_STEP and (did := diagnosis.what_it_did(trial, why)):
        words = f"{f'line {line}' if line else 'it'} {did}" + (
            f": {words}" if fault == "shuffled-labels" else ""
        )
    elif fault == "raises":
        words = f"it raised {trial.run.error}"
    example = counterexample(case, trial, why, bench.seed_for(case))
    return result("broken", fault=fault, diagnosis=words, line=line, counterexample=example)


def _shrunk(bench: Bench, law: Law, case: Case, trial: Trial, why: Broken) -> tuple[Case, Trial, Broken]:
    best = case, trial, why
    patient = trial.run.ended != "cut"

    def fails(simpler: Case) -> bool:
        nonlocal best
        for again in bench.trials([simpler], patient, persist=why.fault == "stops-early"):
            outcome = law.check(again)
            if isinstance(outcome, Broken) and outcome.fault == why.fault:
                best = simpler, again, outcome
                return True
        return False

    tries = min(40 if len(case.y) <= 4 else 150, 8 + 600_000 // (trial.run.work + 1))
    bench.spare = SPARE
    shrink(replace(case, budget=trial.case.budget), fails, bench.widths[0], bench.abilities.bias, tries)
    return best


def _line(trial: Trial, why: Broken, law: Law, fault: str | None) -> int | None:
    run, lines = trial.run, trial.conventions.abilities.lines
    if fault in PLACES:
        return lines.get(PLACES[fault])
    if why.step is not None and why.step < len(run.lines):
        return run.lines[why.step]
    if law.id in ("pocket-best", "pocket-monotone"):
        return run.pocket_line
    return run.line or (lines.get("update") if law.id in ("legal-steps", "sweep") and not fault else None)


def _verdict(
    bench: Bench, results: list[LawResult], tallies: dict[str, Tally], kind: str | None, cases: int
) -> tuple[Literal["pass", "fail", "undecided"], str]:
    if kind:
        return "undecided", f"{kind}. The laws are for the plain perceptron, so read this one by hand"
    for result in results:
        if result.status == "broken":
            words = result.diagnosis or ""
            return "fail", f"line {result.line}: {words}" if result.line and not words.startswith(
                "line"
            ) else words
    if bench.gone and not (bench.stalled and bench.stalled[0].overlap is not None):
        return "undecided", f"after {cases} cases {bench.gone}"
    for tally in tallies.values():
        for unseen in tally.unseen:
            if unseen.doubt:
                return "undecided", f"{unseen.reason}; let it show its steps, or read it by hand"
    for group in EVIDENCE[bench.conventions.rule.algorithm]:
        live = [tallies[law] for law in group if law in tallies]
        if live and max(tally.held for tally in live) < ENOUGH:
            why = "".join(f" ({unseen.reason})" for unseen, _ in live[0].unseen.most_common(1))
            advice = "have it return its weights, and take a start and a budget"
            return "undecided", f"too little could be seen to try {live[0].law.id}{why}; {advice}"
    return "pass", f"every law that applies held, on {cases} cases"
