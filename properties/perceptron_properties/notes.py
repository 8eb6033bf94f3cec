"""Habits that are worth a word, but fail a learner only where an assignment says so."""

from collections.abc import Iterator, Sequence

from perceptron_properties.trial import Trial


def notes(trials: Sequence[Trial]) -> Iterator[str]:
    """Each is "id: words"."""
    if not trials:
        return
    conventions = trials[0].conventions
    if any(trial.run.changed_inputs for trial in trials):
        yield "changes-arrays: it changes the arrays that it is given; work on copies"
    if conventions.budget_counts == "updates" and any((t.updates or 0) > t.case.budget for t in trials):
        yield "overruns-budget: it can make more updates than its budget"
    counted = [t.run.updates - t.updates for t in trials if t.run.updates is not None and t.updates]
    if counted and sum(abs(gap) == 1 for gap in counted) > len(counted) / 2:
        yield "count-off-by-one: its count of updates is off by one"
    endless = (t.run.open_ended for t in trials if t.case.overlap is not None)
    if not conventions.heeds_budget and any(endless):
        yield "no-budget: it has no budget, so it never ends on data that no line separates"
    mishaps = (
        t.run.ended == "raised" or (t.run.ended == "stuck" and t.run.open_ended)
        for t in trials
        if t.case.separator is not None
    )
    if conventions.rule.algorithm == "pocket" and any(mishaps):
        yield "fails-when-done: it hangs or raises once no mistake is left"
