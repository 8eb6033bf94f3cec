"""Find a learner's start and the size of its steps, from its first move on very large points."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from perceptron_properties import bank, replay
from perceptron_properties.bench import Bench
from perceptron_properties.cases import Array, Case
from perceptron_properties.laws import LAWS, Broken
from perceptron_properties.runs import Run
from perceptron_properties.trial import Conventions, Rule, Trial, parallel
from perceptron_properties.verdict import Algorithm

Runs = list[tuple[Case, Run]]


def first_steps(bench: Bench, width: int) -> list[Case]:
    shapes = product((1, 2), (1, -1))
    return [replace(bank.first_step(width, sign, copies), seed=bench.seed) for copies, sign in shapes]


def start_of(firsts: Runs) -> Array | None:
    """Of two opposite labellings, a start other than zero gets one right, and then it is the answer."""
    if firsts and firsts[0][1].steps:
        return np.array(firsts[0][1].steps[0])
    answers = [np.array(run.weights) for _, run in firsts[:2] if run.weights is not None]
    if len(answers) < 2:
        return None
    small, large = sorted(answers, key=lambda answer: float(np.abs(answer[:-1]).max()))
    return small if np.abs(small[:-1]).max() < np.abs(large[:-1]).max() / 5 else np.zeros(len(small))


def hidden_starts(bench: Bench) -> dict[int, Array]:
    """Its start for each width, if the seed alone decides it."""
    starts = {}
    for width in bench.widths:
        runs = bench.runs(first_steps(bench, width))
        start = start_of(runs)
        again = start_of(runs[2:])
        if start is not None and again is not None and np.array_equal(start, again):
            starts[width] = start
    return starts


def candidates(
    bench: Bench, base: Conventions, firsts: Runs, samples: Runs, asked: Algorithm | None
) -> Iterator[Conventions]:
    watched = any(run.steps for _, run in firsts)
    answers = all(run.weights is not None for _, run in firsts)
    if not watched and not asked:
        # A batch's answers can pass for a PLA's, but a PLA's never replay as a batch.
        batches = (replace(base, rule=rule) for rule in _rules(base, firsts, "batch"))
        yield from (each for each in batches if explains(each, samples[-6:]))
    kinds: list[Algorithm] = [asked] if asked else ["pla", "batch", "averaged"]
    if not asked and all(run.steps and run.weights in (None, run.steps[-1]) for _, run in samples):
        kinds.remove("averaged")
    yield from _under(base, firsts, kinds)
    if watched and base.abilities.bias:
        radius2 = float((firsts[0][0].X[0] ** 2).sum())
        for each in _under(base, firsts, kinds[:1]):
            by_radius = replace(each.rule, bias_by_radius=True, bias_step=each.rule.bias_step / radius2)
            yield replace(each, rule=by_radius)
    if watched and asked in (None, "batch"):
        rules = _rules(base, firsts, "pla")
        yield from (replace(base, rule=replace(rule, algorithm="batch"), piecemeal=True) for rule in rules)
    if watched and answers and asked not in ("pocket", "averaged", "delta"):
        # Steps that were seen half made mislead. Its answers do not.
        starts = {} if base.start == "given" else hidden_starts(bench)
        yield from _under(replace(base, watched=False, starts=starts), firsts, kinds)
    elif base.start == "zero" and not watched:  # a bias that starts elsewhere looks the same in one step
        for bias in (1.0, -1.0):
            starts = {width: np.append(np.zeros(width), bias) for width in bench.widths}
            yield from _under(replace(base, starts=starts), firsts, kinds)


def _under(view: Conventions, firsts: Runs, kinds: list[Algorithm]) -> Iterator[Conventions]:
    return (replace(view, rule=rule) for name in kinds for rule in _rules(view, firsts, name))


def _rules(view: Conventions, firsts: Runs, algorithm: Algorithm) -> list[Rule]:
    """Every size of step that would account for its first, with the commonest first."""
    unit = Rule(algorithm, 1.0, float(view.abilities.bias), scales=(False, False))
    rules = []
    for half, (case, run) in product((False, True), firsts):
        trial = Trial(case, run, replace(view, rule=replace(unit, half=half)))
        for ties in replay.tie_rules(trial) if algorithm == "batch" else ["mistake"]:
            sizes = _step_sizes(trial, ties)
            if not sizes:
                continue
            divisors = {"1": 1, "rows": len(case.y)}
            if algorithm == "batch":
                divisors["mistakes"] = sizes[2]
            for divisor, factor in divisors.items():
                factor *= 2 if half and algorithm != "batch" else 1
                step, bias_step = (float(f"{size * factor:.7g}") for size in sizes[:2])
                rules.append(replace(trial.rule, step=step, bias_step=bias_step, divisor=divisor))  # type: ignore[arg-type]
    rate = firsts[0][0].rate if "rate" in view.abilities.takes else 1.0
    usual = replace(unit, step=rate, bias_step=rate * unit.bias_step)
    if algorithm == "delta":
        return [
            replace(rule, low_target=low) for rule in dict.fromkeys([usual, *rules]) for low in (0.0, -1.0)
        ]
    # Unseen, a faulty learner's first move may be many steps, so the given rate is the better guess.
    seen = view.watched and any(run.steps for _, run in firsts)
    return list(
        dict.fromkeys([*rules, usual] if seen or "rate" not in view.abilities.takes else [usual, *rules])
    )


def _step_sizes(trial: Trial, ties: str) -> tuple[float, float, int] | None:
    """η and c, and how many points were wrong, if its first move was one legal step."""
    moved = first_move(trial)
    if trial.start is None or moved is None or not np.isfinite(moved).all():
        return None
    called_for, wrong = trial.frame.Z[0], 1
    if trial.rule.algorithm == "batch":
        scores = trial.frame.Z @ trial.start  # nothing has been rounded yet, however small its start
        shares = np.where(scores == 0, np.take(replay.TIES[ties], trial.case.y > 0), scores < 0)
        if not (shares @ trial.frame.Z)[-1]:
            return None
        called_for, wrong = shares @ trial.frame.Z, int(np.count_nonzero(shares))
    ratios = np.abs(moved / called_for)
    step = float(ratios[:-1].max())
    usable = all(1e-50 < size < 1e50 for size in (step, ratios[-1] or step))
    # A bias that does not move is judged as if it should. In float32, a large start blurs its small step.
    blurred = abs(moved[-1] - step * called_for[-1]) <= 1e-7 * abs(trial.start[-1])
    bias_step = step if blurred or not ratios[-1] else float(ratios[-1])
    return (step, bias_step * trial.rule.bias_step, wrong) if usable else None


def explains(conventions: Conventions, samples: Runs) -> bool:
    if conventions.rule.algorithm != "averaged":
        return len(_shown(conventions, samples, "legal-steps")) >= 2
    cyclic = replace(conventions, orders=("cyclic",))
    if conventions.abilities.algorithm:
        return len(_shown(cyclic, samples, "legal-steps")) >= 2
    if len(_shown(cyclic, samples, "legal-steps", "averages")) >= 2:
        return True
    # In another order few means can be checked, so one of those must be no step of its walk.
    return any(
        trial.steps is not None and not any(parallel(trial.answer, step) for step in trial.steps)
        for trial in _shown(conventions, samples, "legal-steps", "averages")
        if trial.answer is not None
    )


def _shown(conventions: Conventions, samples: Runs, *laws: str) -> list[Trial]:
    """The trials in which it moved and the last law held, or none if any law is ever broken."""
    shown = []
    for case, run in samples:
        trial = Trial(case, run, conventions)
        outcomes = [LAWS[law].check(trial) for law in laws]
        if any(isinstance(outcome, Broken) for outcome in outcomes):
            return []
        shown += [trial] * (outcomes[-1] is None and trial.moved)
    return shown


def with_rates(bench: Bench, firsts: Runs) -> Conventions:
    """Which of its two steps follow the rate that it is given."""
    conventions, rule = bench.conventions, bench.conventions.rule
    if "rate" not in bench.abilities.takes:
        return conventions
    rate, grew = firsts[0][0].rate, [False, False]
    faster = bench.runs([replace(case, rate=4 * rate) for case, _ in firsts], rule.algorithm == "averaged")
    for slow, fast in zip(firsts, faster, strict=False):
        moves = [first_move(Trial(*run, conventions)) for run in (slow, fast)]
        if moves[0] is not None and moves[1] is not None:
            more = np.abs(moves[1]) > 2 * np.abs(moves[0])
            grew = [grew[0] or bool(more[:-1].any()), grew[1] or bool(more[-1])]
    step, bias_step = (
        size / rate if grows else size for size, grows in zip((rule.step, rule.bias_step), grew, strict=True)
    )
    return replace(conventions, rule=replace(rule, step=step, bias_step=bias_step, scales=(grew[0], grew[1])))


def first_move(trial: Trial) -> Array | None:
    end = trial.answer if trial.steps is None else trial.steps[min(1, len(trial.steps) - 1)]
    return None if end is None or trial.start is None else end - trial.start
