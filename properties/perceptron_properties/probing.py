"""Find a learner's conventions from a few runs, so that none of them is taken for a fault."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from perceptron_properties import bank, replay
from perceptron_properties.bench import Bench
from perceptron_properties.cases import Array, Case
from perceptron_properties.laws import LAWS, Broken
from perceptron_properties.runs import Run
from perceptron_properties.trial import Conventions, Rule, Trial, parallel
from perceptron_properties.verdict import Algorithm

RANDOM_ORDERS = ("shuffled", "reshuffled", "random")
Runs = list[tuple[Case, Run]]


def probe(bench: Bench, algorithm: Algorithm | None) -> None:
    """Set `bench.conventions` to the first legitimate ones that explain its runs, or else the plainest."""
    abilities = bench.abilities
    firsts = bench.runs(_first_steps(bench, bench.widths[0]), patient=algorithm == "averaged")
    cases = bank.probes(bench.widths, abilities.bias, abilities.rows)
    samples = bench.runs([replace(case, seed=bench.seed) for case in cases], patient=algorithm == "averaged")
    if bench.gone:
        bench.conventions = replace(bench.conventions, rule=Rule(algorithm or "pla"))
        return
    base = _habits(bench, samples, firsts)
    plainest = None
    for candidate in _candidates(bench, base, firsts, algorithm):
        plainest = plainest or candidate
        if _explains(candidate, samples):
            plainest = candidate
            break
    bench.conventions = plainest or base
    if bench.conventions.rule.algorithm == "pla" and not algorithm and _keeps_a_pocket(bench):
        bench.conventions = replace(
            bench.conventions, rule=replace(bench.conventions.rule, algorithm="pocket")
        )
    bench.conventions = _with_rates(bench, firsts)
    bench.conventions = _with_order(bench, samples)
    bench.conventions = _with_budget(bench, samples)


def _first_steps(bench: Bench, width: int) -> list[Case]:
    shapes = product((1, 2), (1, -1))
    return [replace(bank.first_step(width, sign, copies), seed=bench.seed) for copies, sign in shapes]


def _seen(run: Run) -> object:
    return run.steps, run.weights


def _habits(bench: Bench, samples: Runs, firsts: Runs) -> Conventions:
    """What can be told without knowing the size of its steps."""
    abilities = bench.abilities
    haul = replace(bank.long_haul(bench.widths[0], 2), seed=bench.seed, budget=8)
    some = [*bench.runs([haul]), *samples[:-5:-1]]
    again = bench.runs([case for case, _ in some])
    brief = bench.runs([replace(case, budget=1) for case, _ in some] if "budget" in abilities.takes else [])
    start, starts = "given", {}
    if "start" not in abilities.takes:
        if not any(run.steps for _, run in firsts):
            starts = _hidden_starts(bench)
        reseeded = bench.runs([replace(case, seed=bench.seed + 1) for case, _ in firsts[:2]])
        own, other = _start_of(firsts), _start_of(reseeded)
        start = (
            "random" if own is None or not np.array_equal(own, other) else "constant" if own.any() else "zero"
        )
    return Conventions(
        abilities,
        start=start,
        starts=starts,
        repeatable=all(_seen(a) == _seen(b) for (_, a), (_, b) in zip(some, again, strict=False)),
        heeds_budget=any(_seen(a) != _seen(b) for (_, a), (_, b) in zip(some, brief, strict=False)),
        moves=len({str((run.steps or [run.weights])[-1]) for _, run in samples}) > len(bench.widths),
        draws=any(run.draws > 1 for _, run in samples),
    )


def _start_of(firsts: Runs) -> Array | None:
    """Of two opposite labellings, a start other than zero gets one right, and then it is the answer."""
    if firsts and firsts[0][1].steps:
        return np.array(firsts[0][1].steps[0])
    answers = [np.array(run.weights) for _, run in firsts[:2] if run.weights is not None]
    if len(answers) < 2:
        return None
    small, large = sorted(answers, key=lambda answer: float(np.abs(answer[:-1]).max()))
    return small if np.abs(small[:-1]).max() < np.abs(large[:-1]).max() / 5 else np.zeros(len(small))


def _hidden_starts(bench: Bench) -> dict[int, Array]:
    """Its start for each width, if the seed alone decides it."""
    starts = {}
    for width in bench.widths:
        runs = bench.runs(_first_steps(bench, width))
        start = _start_of(runs)
        if start is not None and np.array_equal(start, _start_of(runs[2:])):
            starts[width] = start
    return starts


def _candidates(
    bench: Bench, base: Conventions, firsts: Runs, asked: Algorithm | None
) -> Iterator[Conventions]:
    watched = any(run.steps for _, run in firsts)
    answers = all(run.weights is not None for _, run in firsts)
    views = [base]
    if watched and answers and asked not in ("pocket", "averaged", "delta"):
        # Steps that add a batch point by point, or that were seen half made, mislead. Its answers do not.
        views.append(replace(base, watched=False, starts=_hidden_starts(bench)))
    elif base.start == "zero" and not watched:  # a bias that starts elsewhere looks the same in one step
        for bias in (1.0, -1.0):
            views.append(
                replace(base, starts={width: np.append(np.zeros(width), bias) for width in bench.widths})
            )
    for view in views:
        algorithms: list[Algorithm] = [asked] if asked else ["pla", "batch", "averaged"]
        found = [replace(view, rule=rule) for name in algorithms for rule in _rules(view, firsts, name)]
        if not watched and not asked:
            # A batch's answers can pass for a PLA's, but a PLA's never replay as a batch.
            samples = bench.runs(bank.probes(bench.widths, bench.abilities.bias, bench.abilities.rows)[-6:])
            yield from (each for each in found if each.rule.algorithm == "batch" and _explains(each, samples))
        yield from found


def _rules(view: Conventions, firsts: Runs, algorithm: Algorithm) -> list[Rule]:
    """Every size of step that would account for its first, with the commonest first."""
    unit = Rule(algorithm, 1.0, float(view.abilities.bias), scales=(False, False))
    rules = []
    for half, (case, run) in product((False, True), firsts):
        trial = Trial(case, run, replace(view, rule=replace(unit, half=half)))
        for ties in replay.tie_rules(trial) if algorithm == "batch" else ["mistake"]:
            sizes = _step_sizes(trial, ties)
            divisors = {"1": 1, "rows": len(case.y)}
            if sizes and algorithm == "batch":
                divisors["mistakes"] = sizes[2]
            for divisor, factor in divisors.items() if sizes else ():
                assert sizes
                factor *= 2 if half and algorithm != "batch" else 1
                step, bias_step = (float(f"{size * factor:.7g}") for size in sizes[:2])
                rules.append(replace(trial.rule, step=step, bias_step=bias_step, divisor=divisor))  # type: ignore[arg-type]
    rate = firsts[0][0].rate if "rate" in view.abilities.takes else 1.0
    usual = replace(unit, step=rate, bias_step=rate * unit.bias_step)
    if algorithm == "delta":
        return [
            replace(rule, low_target=low) for rule in dict.fromkeys([usual, *rules]) for low in (0.0, -1.0)
        ]
    # Unseen, a faulty learner's first move may be many steps, so the rate that it was given is the better guess.
    seen = view.watched and any(run.steps for _, run in firsts)
    return list(
        dict.fromkeys([*rules, usual] if seen or "rate" not in view.abilities.takes else [usual, *rules])
    )


def _step_sizes(trial: Trial, ties: str) -> tuple[float, float, int] | None:
    """η and c, and how many points were wrong, if its first move was one legal step."""
    end = trial.answer if trial.steps is None else trial.steps[min(1, len(trial.steps) - 1)]
    if trial.start is None or end is None or not np.isfinite(end).all():
        return None
    moved, called_for, wrong = end - trial.start, trial.frame.Z[0], 1
    if trial.rule.algorithm == "batch":
        shares = replay.pushes(trial, trial.start, ties)
        if shares is None or not shares.any() or not (shares @ trial.frame.Z)[-1]:
            return None
        called_for, wrong = shares @ trial.frame.Z, int(np.count_nonzero(shares))
    ratios = np.abs(moved / called_for)
    step = float(ratios[:-1].max())
    # A bias that does not move is judged as if it should.
    return (step, (float(ratios[-1]) or step) * trial.rule.bias_step, wrong) if step > 0 else None


def _explains(conventions: Conventions, samples: Runs) -> bool:
    algorithm, held = conventions.rule.algorithm, 0
    unseen_mean = algorithm == "averaged" and not conventions.abilities.algorithm
    laws = [LAWS["legal-steps"], *([LAWS["averages"]] if unseen_mean else [])]
    if algorithm == "averaged":
        conventions = replace(conventions, orders=("cyclic",))
    for case, run in samples:
        trial = Trial(case, run, conventions)
        outcomes = [law.check(trial) for law in laws]
        if any(isinstance(outcome, Broken) for outcome in outcomes):
            return False
        held += outcomes[-1] is None and trial.moved
    return held >= 2


def _keeps_a_pocket(bench: Bench) -> bool:
    """Whether it answers with weights from earlier in its walk, and never with worse ones than its last."""
    if not bench.conventions.watched:
        return False
    noisy = [replace(case, budget=8) for case in bank.noisy_probes(bench.widths[0], bench.abilities.rows)]
    gains = [
        int(trial.errors(trial.steps[-1])[1].max() - trial.errors(trial.answer)[0].min())
        for trial in bench.trials(noisy if "budget" in bench.abilities.takes else [])
        if trial.steps is not None
        and trial.answer is not None
        and not parallel(trial.answer, trial.steps[-1])
        if trial.same(trial.steps, trial.answer).any()
    ]
    return bool(gains) and min(gains) >= 0


def _with_rates(bench: Bench, firsts: Runs) -> Conventions:
    """Which of its two steps follow the rate that it is given."""
    conventions, rule = bench.conventions, bench.conventions.rule
    if "rate" not in bench.abilities.takes:
        return conventions
    rate, grew = firsts[0][0].rate, [False, False]
    faster = bench.runs([replace(case, rate=4 * rate) for case, _ in firsts], rule.algorithm == "averaged")
    for slow, fast in zip(firsts, faster, strict=False):
        moves = [_first_move(Trial(*run, conventions)) for run in (slow, fast)]
        if moves[0] is not None and moves[1] is not None:
            more = np.abs(moves[1]) > 2 * np.abs(moves[0])
            grew = [grew[0] or bool(more[:-1].any()), grew[1] or bool(more[-1])]
    step, bias_step = (
        size / rate if grows else size for size, grows in zip((rule.step, rule.bias_step), grew, strict=True)
    )
    return replace(conventions, rule=replace(rule, step=step, bias_step=bias_step, scales=(grew[0], grew[1])))


def _first_move(trial: Trial) -> Array | None:
    end = trial.answer if trial.steps is None else trial.steps[min(1, len(trial.steps) - 1)]
    return None if end is None or trial.start is None else end - trial.start


def _with_order(bench: Bench, samples: Runs) -> Conventions:
    conventions = bench.conventions
    trials = [Trial(case, run, conventions) for case, run in samples]
    rules = replay.tie_rules(trials[0])
    if conventions.rule.algorithm == "averaged" and trials[0].steps is None:
        trials = [Trial(case, run, replace(conventions, orders=("cyclic",))) for case, run in samples]
        cyclic = not any(isinstance(LAWS["averages"].check(trial), Broken) for trial in trials)
        return replace(conventions, orders=("cyclic",) if cyclic else RANDOM_ORDERS)
    for order in ("cyclic", "restart"):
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
    moves = [_first_move(trial) for trial in bench.trials(cases)]
    classes = {np.sign(move[-1]) for move in moves if move is not None}
    return ("negative",) if classes == {1} else ("positive",) if classes == {-1} else ("mistake",)


def _with_budget(bench: Bench, samples: Runs) -> Conventions:
    conventions, abilities = bench.conventions, bench.abilities
    if not conventions.heeds_budget or conventions.rule.algorithm == "batch":
        return conventions
    haul = bank.long_haul(bench.widths[0], 2)
    updates = [trial.updates for trial in bench.trials([replace(haul, budget=8, seed=bench.seed)])]
    counts = (
        ""
        if not updates or not updates[0] or conventions.draws
        else "updates"
        if updates[0] <= 10
        else "passes"
    )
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
