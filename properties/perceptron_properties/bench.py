"""Put cases to a learner, in the shape that it takes them, and read its runs as trials."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_properties import bank
from perceptron_properties.cases import Case
from perceptron_properties.laws import Broken, ending, steps
from perceptron_properties.runs import Abilities, Gone, Learner, Request, Run
from perceptron_properties.trial import Conventions, Trial

LARGEST_BUDGET = 50_000
HAUL_BUDGET = 1000
# The updates after which a watched run is cut short. An illegal step comes early.
ERRATIC_STEPS, PROBING_STEPS, STEPS, PATIENT_STEPS = 12, 24, 64, 400
UNCOUNTED_STEPS = 5000  # where its steps are not believed, only its answer tells anything
SPARE = 60_000  # visits to points, for all the runs whose budgets grow


def fitted(case: Case, abilities: Abilities) -> Case:
    """The case with as many rows as the learner needs, by repeating the inner ones, and in its order."""
    if not abilities.rows and not abilities.by_class:
        return case
    key = abilities.rows, abilities.by_class
    if key not in case.memo:
        size = len(case.y)
        inner = list(range(1, size - 1)) or [0]
        extra = [inner[row % len(inner)] for row in range((abilities.rows or size) - size)]
        rows = [*range(size - 1), *extra, size - 1]
        case.memo[key] = case.take(sorted(rows, key=lambda row: case.y[row]) if abilities.by_class else rows)
    found: Case = case.memo[key]
    return found


class Bench:
    def __init__(self, learner: Learner, seed: int) -> None:
        self.learner, self.abilities, self.seed = learner, learner.abilities, seed
        self.widths = (self.abilities.features,) if self.abilities.features else (2, 4)
        self.conventions = Conventions(self.abilities)
        self.gone: Gone | None = None
        self.stalled: tuple[Case, Run] | None = None
        self.work, self.steps = 0, PROBING_STEPS
        self.erratic = False  # no legitimate rule explains its steps, so short runs are enough
        self.spare: float = SPARE
        self._reach: dict[tuple[int, int], int | None] = {}

    def runs(self, cases: Sequence[Case], patient: bool = False) -> list[tuple[Case, Run]]:
        """The runs of as many cases as it answers. If it stalls, that is the last run."""
        cases, runs = [fitted(case, self.abilities) for case in cases], []
        try:
            if cases and not self.gone:
                for run in self.learner.run([self._request(case, patient) for case in cases]):
                    runs.append(run)
                    self.work += run.work
        except Gone as gone:
            self.gone = gone
            if gone.stalled and not self.abilities.lines:  # where its turns are counted, it was only slow
                self.stalled = cases[len(runs)], Run("stuck", open_ended=True, error=str(gone))
                runs.append(self.stalled[1])
        return list(zip(cases, runs, strict=False))

    def seed_for(self, case: Case) -> int:
        """A random start that cannot be seen is known for one seed only."""
        return self.seed if self.conventions.start == "random" and self.conventions.starts else case.seed

    def _request(self, case: Case, patient: bool) -> Request:
        takes, start = self.abilities.takes, None
        if "start" in takes:
            start = [0.0] * (case.X.shape[1] + 1) if case.start is None else case.start.tolist()
        most = PATIENT_STEPS if patient else self.steps
        if case.overlap is not None:
            allowed = ending.allowance(case.budget, len(case.y))
            most = allowed if "budget" in takes and allowed < 200 else 110 if patient else PROBING_STEPS
        elif not self.conventions.watched:
            most = UNCOUNTED_STEPS
        if "lists" not in case.memo:
            case.memo["lists"] = case.X.tolist(), case.y.astype(int).tolist(), case.queries.tolist()
        X, y, queries = case.memo["lists"]
        return Request(
            X,
            y,
            seed=self.seed_for(case),
            max_steps=ERRATIC_STEPS if self.erratic and self.abilities.lines and not patient else most,
            start=start,
            rate=case.rate if "rate" in takes else None,
            budget=case.budget if "budget" in takes else None,
            queries=queries if "queries" in takes else None,
            patient=patient,
        )

    def trials(self, cases: Sequence[Case], patient: bool = False, persist: bool = False) -> list[Trial]:
        """Run the cases with their twins. With `persist`, a budget that runs out grows until it is enough."""
        trials = [Trial(case, run, self.conventions, self.reach) for case, run in self.runs(cases, patient)]
        compared = "budget" if self.conventions.rule.algorithm == "pocket" else "rate"
        paired = [t for t in trials if t.case.twin == compared and compared in self.abilities.takes]
        for trial, twin in zip(paired, self.runs([_twin(t.case) for t in paired], patient), strict=False):
            trial.twin = Trial(*twin, self.conventions)
        short = [at for at, trial in enumerate(trials) if persist and self._needs_more(trial)]
        for at in sorted(short, key=lambda at: trials[at].enough):
            while self.spare > 0 and not self.gone and self._needs_more(trials[at]):
                trials[at] = self._longer(trials[at], patient)
        return trials

    def _longer(self, trial: Trial, patient: bool) -> Trial:
        budget, rows = min(trial.case.budget * 8, LARGEST_BUDGET), len(trial.case.y)
        self.spare -= budget * rows
        for longer in self.trials([replace(trial.case, budget=budget, twin=None)], patient):
            walked = trial.rule.algorithm in ("pla", "batch") and trial.answer is not None
            same = walked and self.conventions.repeatable and longer.run.weights == trial.run.weights
            longer.rested = same and budget - trial.case.budget > 30 * rows
            return longer
        return trial

    def _needs_more(self, trial: Trial) -> bool:
        return (
            self.conventions.heeds_budget
            and self.conventions.rule.algorithm != "delta"
            and trial.run.ended == "returned"
            and 2 < trial.case.budget < LARGEST_BUDGET
            and ending.converges(trial) is ending.BUDGET_SPENT
            and not trial.had_budget_enough
            and not isinstance(steps.legal_steps(trial), Broken)
        )

    def reach(self, trial: Trial) -> int | None:
        """At least how many passes it makes when it needs hundreds. None where that says nothing of a cap."""
        rows, width = trial.case.X.shape
        if (rows, width) not in self._reach:
            reach = self.passes(bank.long_haul(width, rows), HAUL_BUDGET)
            if reach == 1:  # where a tie is positive, its first pass lacks the first update
                reach = self.passes(bank.long_haul(width, rows, first=-1), HAUL_BUDGET) or 1
            for turn in range(1, 8 if self.conventions.draws and self.conventions.watched else 0):
                if reach in (0, 1):  # random draws may miss a point by bad luck
                    reach = self.passes(bank.long_haul(width, rows), HAUL_BUDGET, self.seed + turn)
            self._reach[rows, width] = 2 if reach in (0, 1) and self._caps_its_visits(rows, width) else reach
        return self._reach[rows, width]

    def _caps_its_visits(self, rows: int, width: int) -> bool:
        """Such a cap is several passes over a few rows, and half as many over twice as many."""
        if self.abilities.rows or rows <= 4:
            return False
        few, more = (self.passes(bank.long_haul(width, size), HAUL_BUDGET) or 0 for size in (2, 4))
        return more >= 2 and 1.7 * more <= few <= 2.3 * more + 1

    def passes(self, haul: Case, budget: int, seed: int | None = None) -> int | None:
        """A pass adds each row once at most, so the counts of a long haul's two points bound its passes."""
        for trial in self.trials([replace(haul, budget=budget, seed=seed or self.seed)], patient=True):
            if (trial.updates or 0) < 4 and trial.last is not None and trial.separates(trial.last):
                return None  # a lucky start left it little to do
            if trial.rule.algorithm == "batch":
                return trial.updates
            if trial.counts is not None and np.isfinite(trial.counts).all():
                copies = [(trial.case.y == trial.case.y[row]).sum() for row in trial.frame.distinct]
                return int(np.ceil((trial.counts / copies).max() - 0.01))
        return None


def _twin(case: Case) -> Case:
    if case.twin == "rate":
        return replace(case, rate=case.rate * 4, twin=None)
    return replace(case, budget=case.budget + 3, twin=None)
