"""Every law on the reference, in every order and tie rule, in 2-D and 5-D (four features and the bias)."""

import random
from dataclasses import replace
from itertools import product
from typing import get_args

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.linalg import hadamard

from perceptron_properties import cases
from perceptron_properties.bench import Bench
from perceptron_properties.cases import Case
from perceptron_properties.laws import LAWS, Broken, Unseen
from perceptron_properties.reference_learner import reference_learner
from perceptron_properties.runs import Abilities, Run
from perceptron_properties.strategies import datasets, inseparable, separable, with_settings
from perceptron_properties.trial import Conventions, Rule, Trial
from perceptron_properties.verdict import Algorithm
from perceptron_reference import Order, Ties, count_mistakes, geometry, pla_steps

ORDERS, TIES = get_args(Order), get_args(Ties)
SWEEPING = ("cyclic", "shuffled", "reshuffled")
in_2d_and_5d = pytest.mark.parametrize("features", [2, 4], ids=["2-D", "5-D"])


def ways(algorithm):
    return list(product([None] if algorithm == "batch" else ORDERS, TIES))


def trial_of(case, algorithm, order, ties):
    """Under conventions that are stated, so that nothing rests on probing."""
    learner = reference_learner(algorithm, ties=ties, **({"order": order} if order else {}))
    bench = Bench(learner, seed=0)
    bench.conventions = Conventions(
        learner.abilities,
        Rule(algorithm),
        orders=(order,) if order else (),
        ties=(ties,),
        sweeps=order in SWEEPING,
        heeds_budget=True,
        budget_counts="passes",
    )
    return bench.trials([case], patient=True)[0]


def applies(law, algorithm, order):
    # `restart` and `random` end a pass at its first mistake, and a batch has no order, so they make no sweep.
    return algorithm in law.algorithms and (law.id != "sweep" or order in SWEEPING)


@in_2d_and_5d
@pytest.mark.parametrize("algorithm", get_args(Algorithm))
def test_every_law(algorithm, features):
    held = set()
    pair = cases.listed([[1, 0], [-1, 0]], [1, -1], [1, 0], features)

    # The examples meet the rarer conditions, whatever is drawn.
    @example(replace(pair, budget=1), "rate")
    @example(replace(pair, start=pair.separator), None)
    @example(
        replace(
            pair.take([0, 1, 0]), y=np.array([1.0, -1, -1]), separator=None, overlap=np.array([1.0, 0, 1])
        ),
        None,
    )
    @given(with_settings(datasets(features=features, max_size=8)), st.sampled_from([None, "rate", "budget"]))
    def run(case, twin):
        for order, ties in ways(algorithm):
            trial = trial_of(replace(case, twin=twin), algorithm, order, ties)
            for law in (law for law in LAWS.values() if algorithm in law.algorithms):
                outcome = law.check(trial)
                if outcome is None:
                    held.add((law.id, order, ties))
                else:
                    assert isinstance(outcome, Unseen) and not outcome.doubt, (law.id, order, ties, outcome)

    run()
    due = {
        (law.id, *way) for law in LAWS.values() for way in ways(algorithm) if applies(law, algorithm, way[0])
    }
    assert held == due


@in_2d_and_5d
@pytest.mark.parametrize("algorithm", ["pla", "batch"])
@given(data=st.data())
def test_the_bounds_hold_for_the_largest_margin(algorithm, features, data):
    case = data.draw(with_settings(separable(features=features, max_size=6, margin=1)))
    best = geometry.separability(case.X, case.y)
    case = replace(case, separator=best.weights, budget=10**9)
    for order, ties in ways(algorithm):
        trial = trial_of(case, algorithm, order, ties)
        for law in ("mistake-bound", "distance-shrinks", "progress"):
            assert LAWS[law].check(trial) is None, (law, order, ties)
        if trial.run.ended != "cut":
            assert trial.run.converged and LAWS["converges"].check(trial) is None
        if algorithm == "pla":
            assert trial.updates <= best.mistake_bound(case.start, case.rate)
    rows = len(case.y) if algorithm == "batch" else 1
    assert trial.frame.bound(None) == pytest.approx(rows * (best.radius / best.margin) ** 2, rel=1e-4)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("size", [2, 4, 8])
def test_orthonormal_points_attain_the_mistake_bound(size, order):
    # With the bias input, these rows are orthogonal and equally long: orthonormal but for their scale.
    X, y = hadamard(size)[:, 1:].astype(float), np.resize([1.0, -1.0, -1.0], size)
    case = Case(X, y, geometry.separability(X, y).weights, budget=100)
    trial = trial_of(case, "pla", order, "mistake")
    assert trial.updates == size == pytest.approx(trial.bound, rel=1e-4)
    assert LAWS["mistake-bound"].check(trial) is None


@in_2d_and_5d
@given(data=st.data())
def test_one_pass_over_noise_keeps_the_freund_schapire_bound(features, data):
    case = replace(data.draw(inseparable(features=features, kind="noise", max_size=30)), budget=1)
    for order, ties in product(SWEEPING, TIES):
        assert LAWS["mistake-bound"].check(trial_of(case, "pla", order, ties)) is None


@in_2d_and_5d
@given(data=st.data())
def test_the_delta_rule_on_small_points(features, data):
    case = data.draw(with_settings(separable(features=features, max_size=6)))
    case = replace(case, rate=1.99 / geometry.radius(case.X) ** 2)
    for order, ties in ways("delta"):
        assert LAWS["delta-nears"].check(trial_of(case, "delta", order, ties)) is None


def test_the_mean_of_a_random_walk():
    # In this order a pass ends at its first mistake, so the mean is over fewer visits than whole passes make.
    X, y = np.array([[1.1875, 0.3125], [1.0625, 0.3125]]), np.array([1.0, -1.0])
    case = Case(X, y, np.array([1, 2, -1.75]), rate=2, budget=5, seed=3460)
    assert not isinstance(LAWS["averages"].check(trial_of(case, "averaged", "random", "positive")), Broken)


def test_a_pocket_that_looks_once_a_pass_is_held_to_the_end_of_each_pass():
    conventions, broken = Conventions(Abilities(), Rule("pocket"), orders=("cyclic",)), 0
    for seed in range(8):
        case = cases.noisy(random.Random(seed).randint, 4, 9)
        walk = list(pla_steps(case.X, case.y, rate=case.rate, max_passes=5))
        steps = [[0.0] * 5] + [step.weights.tolist() for step in walk]
        errors = np.array([[count_mistakes(case.X, case.y, w, ties) for ties in TIES] for w in steps[1:]])
        ends = np.flatnonzero(np.diff([step.pass_number for step in walk[:-1]]))
        for answer, mistakes in zip(steps[1:], errors, strict=True):
            outcome = LAWS["pocket-best"].check(Trial(case, Run(weights=answer, steps=steps), conventions))
            assert isinstance(outcome, Broken) == (mistakes > errors[ends].min(axis=0)).all()
            broken += isinstance(outcome, Broken)
    assert broken > 10
