"""Find a learner's conventions from a few runs, so that none of them is taken for a fault."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, permutations

import numpy as np

from perceptron_properties import bank, replay
from perceptron_properties.bench import STEPS, Bench
from perceptron_properties.laws import LAWS, Broken
from perceptron_properties.runs import Run
from perceptron_properties.step_sizes import (
    Runs,
    candidates,
    explains,
    first_move,
    first_steps,
    hidden_starts,
    start_of,
    with_rates,
)
from perceptron_properties.trial import Conventions, Rule, Trial, parallel
from perceptron_properties.verdict import Algorithm

RANDOM_ORDERS = ("shuffled", "reshuffled", "random")
MARATHON_ROWS = 12


def probe(bench: Bench, algorithm: Algorithm | None) -> None:
    """Set `bench.conventions` to the first legitimate ones that explain its runs, or else the plainest."""
    abilities, patient = bench.abilities, algorithm == "averaged"
    firsts = bench.runs(first_steps(bench, bench.widths[0]), patient)
    samples = bench.runs(bank.probes(bench.seed, bench.widths, abilities.bias, abilities.rows), patient)
    if bench.gone:
        bench.conventions = replace(bench.conventions, rule=Rule(algorithm or "pla"))
        return
    base = _habits(bench, samples, firsts)
    options = candidates(bench, base, firsts, samples, algorithm)
    plainest = next(options, base)
    if "start" in abilities.takes and all(run.steps and len(run.steps) == 1 for _, run in firsts):
        firsts, samples = _off_zero(bench, firsts), _off_zero(bench, samples)
        options = candidates(bench, base, firsts, samples, algorithm)
    fitting = (each for each in chain([plainest], options) if explains(each, samples))
    found = next(fitting, None)
    if found and not explains(found, [*firsts, *samples]):  # at a small rate, only large points show a batch
        found = next(
            (each for each in fitting if each.piecemeal and explains(each, [*firsts, *samples])), found
        )
    bench.conventions = found or plainest
    if not found:
        trials = (Trial(case, run, plainest) for case, run in samples)
        bench.erratic = any(isinstance(LAWS["legal-steps"].check(trial), Broken) for trial in trials)
    bench.steps = STEPS
    if bench.erratic:  # illegal steps say nothing of an order or a tie rule
        bench.conventions = with_rates(bench, firsts)
        return
    if bench.conventions.rule.algorithm == "pla" and not algorithm and _keeps_a_pocket(bench):
        bench.conventions = replace(
            bench.conventions, rule=replace(bench.conventions.rule, algorithm="pocket")
        )
    bench.conventions = with_rates(bench, firsts)
    bench.conventions = _with_order(bench, samples)
    bench.conventions = _with_budget(bench, samples)
    bench.conventions = replace(bench.conventions, gives_up=_gives_up(bench))


def _off_zero(bench: Bench, runs: Runs) -> Runs:
    """For a learner that cannot leave zero, only another start shows its rule."""
    return bench.runs([replace(case, start=np.append(case.X[0] / 1024, 0)) for case, _ in runs]) or runs


def _seen(run: Run) -> object:
    return run.steps, run.weights, run.draws


def _habits(bench: Bench, samples: Runs, firsts: Runs) -> Conventions:
    """What can be told without knowing the size of its steps."""
    abilities = bench.abilities
    haul = replace(bank.long_haul(bench.widths[0], 2), seed=bench.seed, budget=8)
    some = [*bench.runs([haul]), *samples[:-5:-1]]
    again = bench.runs([case for case, _ in some])
    brief = bench.runs([replace(case, budget=1) for case, _ in some] if "budget" in abilities.takes else [])
    # A batch of many rows may be cut short within its first pass, so that no budget could show.
    cut = (run.ended == "cut" and len(run.steps or ()) > 9 for _, run in brief[1:])
    too_long = bool(abilities.rows and brief) and all(cut)
    differs = any(_seen(a) != _seen(b) for (_, a), (_, b) in zip(again, brief, strict=False))
    start, starts, own = "given", {}, None
    if "start" not in abilities.takes:
        if not any(run.steps for _, run in firsts):
            starts = hidden_starts(bench)
        reseeded = bench.runs([replace(case, seed=bench.seed + 1) for case, _ in firsts[:2]])
        own, other = start_of(firsts), start_of(reseeded)
        start = (
            "random"
            if own is None or other is None or not np.array_equal(own, other)
            else "constant"
            if own.any()
            else "zero"
        )
    return Conventions(
        abilities,
        start=start,
        starts=starts,
        constant=tuple(own.tolist()) if own is not None and start == "constant" else (),
        repeatable=all(_seen(a) == _seen(b) for (_, a), (_, b) in zip(some, again, strict=False)),
        heeds_budget=differs or too_long,
        moves=len({str(run.steps[-1] if run.steps else run.weights) for _, run in samples})
        > len(bench.widths),
        draws=any(run.draws > 1 for _, run in samples),
    )


def _keeps_a_pocket(bench: Bench) -> bool:
    """Whether it answers with weights from earlier in its walk, and never with worse ones than its last."""
    if not bench.conventions.watched or "budget" not in bench.abilities.takes:
        return False
    gains = [
        int(trial.errors(trial.steps[-1])[1].max() - trial.errors(trial.answer)[0].min())
        for trial in bench.trials(bank.noisy_probes(bench.widths[0], bench.abilities.rows))
        if trial.steps is not None
        and trial.answer is not None
        and not parallel(trial.answer, trial.steps[-1])
        if trial.same(trial.steps, trial.answer).any()
    ]
    return bool(gains) and min(gains) >= 0


def _with_order(bench: Bench, samples: Runs) -> Conventions:
    conventions = bench.conventions
    trials = [Trial(case, run, conventions) for case, run in samples]
    rules = replay.tie_rules(trials[0])
    if conventions.rule.algorithm == "averaged" and trials[0].steps is None:
        trials = [Trial(case, run, replace(conventions, orders=("cyclic",))) for case, run in samples]
        cyclic = not any(isinstance(LAWS["averages"].check(trial), Broken) for trial in trials)
        return replace(conventions, orders=("cyclic",) if cyclic else RANDOM_ORDERS)
    for order in () if _mean_varies(bench, samples) else ("cyclic", "restart"):
        ties = tuple(rule for rule in rules if _all_follow(trials, rule, restart=order == "restart"))
        if ties:
            return replace(conventions, orders=(order,) * (conventions.rule.algorithm != "batch"), ties=ties)
    ties = _ties_from_zero(bench) if len(rules) > 1 else tuple(rules)
    # Only a long walk over a few points shows whether one order serves for every pass.
    long = [] if bench.abilities.rows or trials[0].steps is None else bank.tangles(bench.widths[0])
    once = all(
        any(
            replay.follows(trial, rows, rule) is not False
            for rows in permutations(range(len(trial.case.y)))
            for rule in ties
        )
        for trial in bench.trials(long)
    )
    return replace(conventions, ties=ties, orders=RANDOM_ORDERS if once else RANDOM_ORDERS[1:])


def _mean_varies(bench: Bench, samples: Runs) -> bool:
    """Where few points are wrong, any order gives the same steps, but not the same mean."""
    if bench.conventions.rule.algorithm != "averaged" or bench.conventions.start == "random":
        return False
    again = bench.runs([replace(case, seed=bench.seed + 1) for case, _ in samples], patient=True)
    return any(a.weights != b.weights for (_, a), (_, b) in zip(samples, again, strict=False))


def _all_follow(trials: Sequence[Trial], ties: str, restart: bool) -> bool:
    told = 0
    for trial in trials:
        follows = replay.follows(trial, range(len(trial.case.y)), ties, restart)
        if follows is False:
            return False
        told += bool(follows)
    return told >= 3


def _ties_from_zero(bench: Bench) -> tuple[str, ...]:
    """At zero every point ties, and the bias shows which class the first update came from."""
    if bench.conventions.start not in ("zero", "given") or not bench.abilities.bias:
        return ("mistake", "negative", "positive")
    cases = [replace(bank.first_step(bench.widths[0], (-1) ** turn), seed=turn) for turn in range(20)]
    moves = [first_move(trial) for trial in bench.trials(cases)]
    classes = {np.sign(move[-1]) for move in moves if move is not None}
    return ("negative",) if classes == {1} else ("positive",) if classes == {-1} else ("mistake",)


def _with_budget(bench: Bench, samples: Runs) -> Conventions:
    conventions, abilities = bench.conventions, bench.abilities
    if not (conventions.heeds_budget or abilities.sweeps) or conventions.rule.algorithm == "batch":
        return conventions
    haul = bank.long_haul(bench.widths[0], 2)
    made = sum(trial.updates or 0 for trial in bench.trials([replace(haul, budget=20, seed=bench.seed)]))
    counts = "" if conventions.draws or made < 19 else "updates" if made <= 22 else "passes"
    conventions = replace(conventions, budget_counts=counts)
    trials = bench.trials([replace(case, budget=1) for case, _ in samples])
    several = sum((trial.updates or 0) > 1 for trial in trials) >= 2
    if abilities.sweeps and not conventions.draws:
        one_pass = conventions.rule.algorithm == "delta" or (bench.passes(haul, 1) or 0) <= 1
        return replace(conventions, sweeps=one_pass and (several or abilities.by_class))
    swept = replace(conventions, sweeps=True)
    broken = (isinstance(LAWS["sweep"].check(Trial(t.case, t.run, swept)), Broken) for t in trials)
    sweeps = several and counts == "passes" and conventions.orders == ("cyclic",) and not any(broken)
    return swept if sweeps else conventions


def _gives_up(bench: Bench) -> bool:
    """Whether it stops with mistakes left on one case, and goes on for longer on another of the same size.

    A cap would have bound its updates, or the turns of one of its loops.
    """
    conventions, abilities = bench.conventions, bench.abilities
    rows, width = abilities.rows or MARATHON_ROWS, bench.widths[0]
    plain = conventions.rule.algorithm in ("pla", "batch") and abilities.lines
    if not plain or conventions.heeds_budget or conventions.draws or rows > 10 * MARATHON_ROWS:
        return False

    def stopped(trial: Trial) -> bool:
        if trial.run.ended != "returned" or trial.last is None:
            return False
        return bool((trial.frame.Z @ trial.last < -trial.frame.slack(trial.last)).any())

    def outlasts(long: Trial, short: Trial) -> bool:
        laps = zip(long.run.laps, short.run.laps, strict=False)
        made = short.updates or 0
        overrun = rows if made >= rows else 0  # a cap on updates may be looked at only after each pass
        return (long.updates or 0) > made + overrun and all(a > b or b < 2 for a, b in laps)

    trials = bench.trials([bank.long_haul(width, rows)])
    if not any(map(stopped, trials)):
        return False
    trials = bench.trials([trials[0].case, *bank.marathons(width, abilities.bias, rows)], patient=True)
    trials = [trial for trial in trials if trial.run.laps]
    return any(outlasts(long, short) for short in filter(stopped, trials) for long in trials)
