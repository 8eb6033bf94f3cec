"""From a law's tally to what a reader is told: the fault, its line and a small counterexample."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from perceptron_properties import diagnosis, missteps
from perceptron_properties.bench import SPARE, Bench
from perceptron_properties.cases import Case
from perceptron_properties.counterexample import counterexample
from perceptron_properties.faults import FAULTS, words_for
from perceptron_properties.laws import Broken, Law
from perceptron_properties.shrink import shrink, size
from perceptron_properties.tally import Tally
from perceptron_properties.trial import Trial
from perceptron_properties.verdict import LawResult

# The part of a program that a fault lies in, where no one step is wrong.
PLACES = {
    **dict.fromkeys(("strict-tie", "one-class", "zero-one-labels"), "test"),
    **dict.fromkeys(("skips-first", "skips-last", "one-pass"), "scan"),
    **dict.fromkeys(("stops-early", "stops-one-short", "never-ends", "ignores-budget"), "loop"),
}
SAID_BY_A_STEP = ("wrong-sign", "reversed-bias", "label-left-out", "shuffled-labels", "updates-on-right")


def results(
    bench: Bench, laws: Sequence[Law], tallies: dict[str, Tally], trials: list[Trial], excuse: str | None
) -> list[LawResult]:
    """A law with no tally was waived. With an `excuse`, none applies."""
    # One fault breaks many laws. It is named by the first, and only that one is worth shrinking.
    first = next((tally for tally in tallies.values() if tally.breaks), None)
    fault = None
    if first and not excuse and first.law.id != "assignment":
        fault = diagnosis.name_fault(first.law.id, [(trial, why) for _, trial, why in first.breaks], trials)
    found = []
    for law in laws:
        result = LawResult(
            law.id, "waived", 0, bench.abilities.name, bench.conventions.rule.algorithm, law.statement
        )
        if (tally := tallies.get(law.id)) is None:
            found.append(result)
        elif excuse or not (tally.held or tally.breaks):
            found.append(changed(result, status="not-applicable", reason=excuse or _why_not(tally)))
        elif tally.breaks:
            found.append(_broken(bench, result, tally, fault, tally is first))
        else:
            found.append(changed(result, status="holds", cases=tally.held))
    return found


def _why_not(tally: Tally) -> str:
    reasons = [unseen.reason for unseen, _ in tally.unseen.most_common()]
    return [*(reason for reason in reasons if not reason.startswith("it needs")), *reasons, "no case ran"][0]


def _broken(bench: Bench, result: LawResult, tally: Tally, fault: str | None, first: bool) -> LawResult:
    case, trial, why = min(tally.breaks, key=lambda found: size(found[0]))
    if tally.law.id == "assignment":
        fault, line, words = (
            "convention",
            None,
            f"the assignment asks for {why.expected}, and it has {why.got}",
        )
    else:
        if first:
            case, trial, why = _shrunk(bench, tally.law, case, trial, why)
        line = _line(trial, why, tally.law, fault)
        words = (
            words_for(fault)
            if fault
            else f"{why.got}; but {why.expected}"
            if why.step is not None
            else f"{why.got}; expected: {why.expected}"
        )
        if fault == "raises":
            words = why.got
        elif first and fault in SAID_BY_A_STEP and (did := missteps.what_it_did(trial, why.step)):
            subject = f"line {line}" if line else "it"
            words = f"{subject} {did}: {words}" if fault == "shuffled-labels" else f"{subject} {did}"
    return changed(
        result,
        status="broken",
        cases=tally.held + len(tally.breaks),
        fault=fault,
        diagnosis=words,
        line=line,
        counterexample=counterexample(case, trial, why, bench.seed_for(case)),
    )


def _shrunk(bench: Bench, law: Law, case: Case, trial: Trial, why: Broken) -> tuple[Case, Trial, Broken]:
    best, patient = (case, trial, why), trial.run.ended != "cut" and not bench.erratic

    def fails(simpler: Case) -> bool:
        nonlocal best
        for again in bench.trials([simpler], patient, persist=why.fault == "stops-early"):
            outcome = law.check(again)
            if isinstance(outcome, Broken) and outcome.fault == why.fault:
                best = simpler, again, outcome
                return True
        return False

    tries = min(8 * len(case.y) if len(case.y) <= 4 else 150, 8 + 600_000 // (trial.run.work + 1))
    bench.spare = SPARE
    shrink(replace(case, budget=trial.case.budget), fails, bench.widths[0], bench.abilities.bias, tries)
    return best


def _line(trial: Trial, why: Broken, law: Law, fault: str | None) -> int | None:
    run, lines = trial.run, trial.conventions.abilities.lines
    if fault in PLACES:
        return lines.get(PLACES[fault])
    if fault in ("reversed-bias", "overwritten-bias") and "bias" in lines:
        return lines["bias"]
    if why.step is not None and why.step < len(run.lines):
        return run.lines[why.step]
    if law.id in ("pocket-best", "pocket-monotone"):
        return run.pocket_line
    return run.line or (lines.get("update") if fault is None or fault in FAULTS else None)
