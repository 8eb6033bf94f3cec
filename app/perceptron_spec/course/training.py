"""Runs the reference on a dataset, once or many times."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from typing import Any

lazy from tqdm import tqdm

from perceptron_data import Dataset
from perceptron_reference import hinton, plots
from perceptron_reference.experiments import Summary, repeat, summarise
from perceptron_reference.history import History, record
from perceptron_reference.rule import Floats, is_mistake, score, with_bias
from perceptron_spec.course import text
from perceptron_spec.course.files import check_picture, describe, print_json, put_picture, read
from perceptron_spec.course.plan import Plan, make_plan


def train(arguments: Namespace) -> int:
    check_picture(arguments)
    data = read(arguments.file, arguments.label)
    test = read(arguments.test, arguments.label, like=data) if arguments.test else None
    plan = make_plan(arguments, data)
    if not arguments.json:
        print(describe(arguments.file, data), text.settings(plan), "", sep="\n", flush=True)

    history = record(plan.algorithm, data.X, data.y, **plan.options)
    if arguments.step:
        with redirect_stdout(sys.stderr if arguments.json else sys.stdout):
            history = _step_through(plan, history, arguments.show)
    facts = _facts(plan, history, test)
    summary = _repeat(plan, arguments.runs, test) if arguments.runs else None

    if arguments.json:
        print_json(facts | (_means(summary) if summary else {}))
    elif summary:
        print(*text.experiment(plan, summary), sep="\n")
    else:
        if not arguments.step:
            print(*text.table(history, arguments.every_pass), sep="\n")
        print("", *text.outcome(plan, history, facts), sep="\n")

    if arguments.plot or arguments.show:
        if summary:
            put_picture(plots.histograms(text.samples(plan, summary)), arguments)
        else:
            put_picture(plots.learning(history, plan.generous, data.names), arguments)
    return 0


def _step_through(plan: Plan, history: History, show: bool) -> History:
    """Print the run a pass at a time, and give as much of it as was asked for."""
    print(text.heading(history))
    for number in range(len(history.passes)):
        if number and not hinton.wants_more():
            options: dict[str, Any] = plan.options | {"max_passes": number - 1}
            return record(plan.algorithm, history.X, history.y, **options)
        print(text.row(history, number))
        if show:
            plots.show(
                plots.learning_frame(history, number, plan.generous, plan.data.names).draw, block=False
            )
    return history


def _repeat(plan: Plan, runs: int, test: Dataset | None) -> Summary:
    results = repeat(plan.algorithm, plan.data.X, plan.data.y, runs, **plan.options)
    # The bar shows only on a terminal, and only once the wait is felt.
    with tqdm(results, total=runs, unit="run", delay=1, leave=False, disable=None) as progress:
        return summarise(progress, (test.X, test.y) if test else None, plan.options["ties"])


def _facts(plan: Plan, history: History, test: Dataset | None) -> dict[str, Any]:
    def errors(data: Dataset, weights: Floats) -> int:
        return int(is_mistake(score(with_bias(data.X), weights), data.y, history.ties).sum())

    result = history.result
    facts = {
        "algorithm": plan.algorithm,
        **{key: plan.options.get(key) for key in ("order", "ties", "rate", "seed")},
        "weights": result.weights[:-1].tolist(),
        "bias": float(result.weights[-1]),
        "updates": result.updates,
        "converged": result.converged,
        "errors": [state.errors for state in history.passes],
        "training_errors": errors(plan.data, result.weights),
        "separable": plan.found and plan.found.separable,
        "mistake_bound": plan.bound,
    }
    if plan.algorithm == "pocket":
        facts["pocket_errors"] = [state.pocket_errors for state in history.passes]
    if test:
        for key, weights in (("test_error", result.weights), ("last_test_error", result.last)):
            facts[key] = errors(test, weights) / len(test.y)
    return facts


def _means(summary: Summary) -> dict[str, Any]:
    facts: dict[str, Any] = {"runs": summary.runs, "converged_runs": summary.converged}
    for key in ("updates", "test_error", "last_test_error"):
        sample = getattr(summary, key)
        facts[f"mean_{key}"] = sample and sample.mean
        facts[f"{key}_standard_error"] = sample and sample.standard_error
    return facts
