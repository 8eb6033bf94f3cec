"""What `train` prints."""

from collections.abc import Iterator, Mapping
from typing import Any

from perceptron_reference.experiments import Sample, Summary
from perceptron_reference.geometry import Inseparable, Separable
from perceptron_reference.history import History
from perceptron_spec.course.files import counted, listed
from perceptron_spec.course.inspection import bound_text
from perceptron_spec.course.plan import Plan

FIRST_PASSES, LAST_PASSES = 21, 10
MOST_WEIGHTS = 6
BAR = 40
# The algorithms whose answer is not their last weights.
ANSWERS = {"pocket": "pocket", "averaged": "mean"}


def settings(plan: Plan) -> str:
    options = plan.options
    parts = [plan.algorithm, *(f"{key} {options[key]}" for key in ("order", "ties") if key in options)]
    parts += [
        f"rate {options['rate']:g}",
        f"start {listed(options['start']) if options['start'].any() else 'zero'}",
    ]
    if options.get("order") in ("shuffled", "reshuffled", "random"):
        parts.append(f"seed {options['seed']}")
    return "; ".join(parts)


def heading(history: History) -> str:
    pocket = "" if history.passes[0].pocket is None else "  pocket"
    return f"  pass  updates  errors{pocket}  weights, bias last"


def row(history: History, number: int) -> str:
    state = history.passes[number]
    pocket = "" if state.pocket is None else f" {state.pocket_errors:>7}"
    weights = [f"{weight + 0.0:>10.5g}" for weight in state.weights]
    if len(weights) > MOST_WEIGHTS:
        weights[MOST_WEIGHTS - 2 : -1] = ["..."]
    return f"{number:>6} {state.updates:>8} {state.errors:>7}{pocket} {' '.join(weights)}"


def table(history: History, every_pass: bool) -> Iterator[str]:
    yield heading(history)
    count = len(history.passes)
    hidden = range(FIRST_PASSES, count - LAST_PASSES)
    for number in range(count):
        if every_pass or len(hidden) < 5 or number not in hidden:
            yield row(history, number)
        elif number == hidden[0]:
            yield f"   ... {len(hidden):,} more passes; --every-pass prints them"


def outcome(plan: Plan, history: History, facts: Mapping[str, Any]) -> Iterator[str]:
    result, passes = history.result, len(history.passes) - 1
    work = f"{counted(result.updates, 'update')} in {counted(passes, 'pass')}"
    yield f"{'Converged' if result.converged else 'Stopped without converging'} after {work}.{_bound(plan)}"
    if not result.converged:
        yield _why_not(plan)
    answer = ANSWERS.get(plan.algorithm)
    yield f"{f'The {answer}' if answer else 'The result'}:"
    yield f"  weights          {listed(facts['weights'])}"
    yield f"  bias             {listed([facts['bias']])}"
    yield f"  training errors  {facts['training_errors']:,} of {len(history.y):,}"
    if "test_error" in facts:
        last = f" (the last weights: {facts['last_test_error']:.4g})" if answer else ""
        yield f"  test error       {facts['test_error']:.4g}{last}"


def samples(plan: Plan, summary: Summary) -> dict[str, Sample]:
    """What the runs measured, by name."""
    found = {"Updates": summary.updates}
    if summary.test_error and summary.last_test_error:
        if answer := ANSWERS.get(plan.algorithm):
            found[f"Test error of the {answer}"] = summary.test_error
        found["Test error of the last weights"] = summary.last_test_error
    return found


def experiment(plan: Plan, summary: Summary) -> Iterator[str]:
    yield f"{summary.converged:,} of {counted(summary.runs, 'run')} converged.{_bound(plan)}"
    if summary.converged < summary.runs:
        yield _why_not(plan)
    for name, sample in samples(plan, summary).items():
        if sample.values.min() == sample.values.max():
            yield f"\n{name}: {sample.values[0]:.6g} in every run"
            continue
        yield f"\n{name}: mean {sample.mean:.5g}, standard error {sample.standard_error:.2g}"
        counts, edges = sample.histogram()
        for count, low, high in zip(counts, edges, edges[1:], strict=False):
            bar = "#" * -(-BAR * count // counts.max())
            yield f"  {low:>8.6g} to under {high:<8.6g} {count:>6} {bar}".rstrip()


def _bound(plan: Plan) -> str:
    return "" if plan.bound is None else f" The mistake bound is {bound_text(plan.bound)}."


def _why_not(plan: Plan) -> str:
    if isinstance(plan.found, Separable):
        if plan.algorithm == "delta":
            return (
                "The data is separable, but the delta rule can stall or diverge. --algorithm pla converges."
            )
        return "The data is separable, so it converges if it goes on. --max-updates N sets how long it may."
    cause = "The data is too large to prove separable or not."
    if isinstance(plan.found, Inseparable):
        cause = "The data is not separable, so no run converges; `perceptron-spec inspect` shows why."
    return (
        cause if plan.algorithm == "pocket" else f"{cause}\n--algorithm pocket keeps the best weights seen."
    )
