"""Put the bank to a learner, and count how each law fares."""

from collections import Counter
from dataclasses import dataclass, field, replace

from msgspec.structs import replace as changed

from perceptron_properties.bank import bank, tied_at
from perceptron_properties.bench import Bench
from perceptron_properties.cases import Case
from perceptron_properties.laws import Broken, Law, Outcome, Unseen, ending
from perceptron_properties.runs import Run
from perceptron_properties.trial import Trial

# Where to stop, in `Run.work`. A learner with a fixed size is costly, as every case is filled to that size.
WORK, FIXED_SIZE_WORK = 4_000_000, 800_000
ENOUGH = 8  # cases on which a law must hold, to count as evidence
BATCHES = (8, 8, 8, 8, 16, 16, 32, 32, 64, 128, 200)


@dataclass
class Tally:
    """How one law has fared so far."""

    law: Law
    held: int = 0
    breaks: list[tuple[Case, Trial, Broken]] = field(default_factory=list)
    unseen: Counter[Unseen] = field(default_factory=Counter)

    def add(self, case: Case, trial: Trial, outcome: Outcome) -> None:
        if outcome is None:
            self.held += 1
        elif isinstance(outcome, Broken):
            self.breaks.append((case, trial, outcome))
        else:
            self.unseen[outcome] += 1


def try_the_bank(bench: Bench, tallies: list[Tally]) -> list[Trial]:
    """All of it, unless the learner is costly or a small counterexample is in hand."""
    abilities, algorithm = bench.abilities, bench.conventions.rule.algorithm
    cases = tied_at(bench.conventions.constant) + bank(
        bench.seed, bench.widths, abilities.bias, algorithm == "pocket", abilities.rows
    )
    if "budget" not in abilities.takes and not abilities.lines:
        # Unwatched, it may never come back from inseparable data, so that comes last.
        cases = sorted(cases, key=lambda case: case.overlap is not None)
    trials: list[Trial] = []
    laws = [tally.law for tally in tallies]
    kind = (
        repr(
            replace(
                bench.conventions,
                abilities=changed(abilities, name="", conventions={}, lines={}, call=""),
                starts={},
            )
        ),
        laws,
    )

    def record(case: Case, trial: Trial) -> None:
        trials.append(trial)
        for tally, outcome in zip(tallies, _outcomes(trial, laws, kind), strict=True):
            tally.add(case, trial, outcome)

    if bench.stalled:
        record(bench.stalled[0], Trial(*bench.stalled, bench.conventions))
    bench.work = done = 0
    for turn, count in enumerate(BATCHES):
        batch, done = cases[done : done + count], done + count
        patient = (turn in (0, 2) and not bench.erratic) or algorithm == "averaged"
        for case, trial in zip(batch, bench.trials(batch, patient, persist=done <= 128), strict=False):
            record(case, trial)
        smallest = min((len(case.y) for tally in tallies for case, _, _ in tally.breaks), default=None)
        wanting = done < 96 and any(tally.law.id == "converges" and tally.held < ENOUGH for tally in tallies)
        costly = bench.work > (FIXED_SIZE_WORK if abilities.rows else WORK) and not wanting
        if done >= 32 and (costly or (smallest is not None and (smallest <= 4 or done >= 256))):
            break
    return trials


def _outcomes(trial: Trial, laws: list[Law], kind: object) -> list[Outcome]:
    """Most of a class makes the very same run on a case, so the last few such runs are remembered."""
    if trial.steps is None or trial.rule.algorithm == "pocket":
        return [law.check(trial) for law in laws]
    seen = _seen(trial.run), trial.twin and _seen(trial.twin.run), kind
    known: list[tuple[object, list[Outcome]]] = trial.case.memo.setdefault("runs", [])
    for earlier, outcomes in known:
        if earlier == seen:
            # Whether a run that stopped short is excused depends on the learner's other runs too.
            return [
                law.check(trial) if outcome and law.check is ending.converges else outcome
                for law, outcome in zip(laws, outcomes, strict=True)
            ]
    known[:] = [*known[-7:], (seen, [law.check(trial) for law in laws])]
    return known[-1][1]


def _seen(run: Run) -> object:
    """All that a law may read of it."""
    return run.steps, run.weights, run.ended, run.error, run.predictions, run.converged, run.open_ended
