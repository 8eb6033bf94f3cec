"""The algorithms against scikit-learn, a point-by-point loop, and cases worked out on paper."""

from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import Perceptron, SGDClassifier

import perceptron_reference as reference
from perceptron_data import load
from perceptron_reference import averaged, batch, count_mistakes, delta, pla, pla_steps, pocket, pocket_steps

NAMES = ("pla", "pocket", "delta", "averaged", "batch")
ORDERS = ("cyclic", "restart", "shuffled", "reshuffled", "random")
TIES = ("mistake", "negative", "positive")
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [-1, -1, -1, 1], [-1, 1, 1, -1]


def grid(seed, count):
    """Whole numbers, so that ties happen."""
    random = np.random.default_rng(seed)
    return random.integers(-2, 3, (count, 3)), random.choice([-1, 1], count)


def wrong(score, label, ties):
    return label != (np.sign(score) or {"mistake": 0, "negative": -1, "positive": 1}[ties])


@pytest.mark.parametrize(
    ("name", "passes"), [*product(["easy", "sine", "separable-5d", "noisy-train"], [1, 15])]
)
def test_cyclic_pla_gives_scikit_learns_weights(name, passes):
    data = load(name)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=passes, eta0=0.3).fit(data.X, data.y)
    ours = pla(data.X, data.y, rate=0.3, max_passes=passes)
    assert ours.weights == pytest.approx([*theirs.coef_[0], *theirs.intercept_])


def test_the_average_is_scikit_learns():
    data = load("noisy-train")
    options = {"penalty": None, "learning_rate": "constant", "eta0": 1, "shuffle": False, "tol": None}
    theirs = SGDClassifier("perceptron", average=True, max_iter=3, **options).fit(data.X, data.y)
    ours = averaged(data.X, data.y, max_passes=3)
    assert ours.weights == pytest.approx([*theirs.coef_[0], *theirs.intercept_])


@pytest.mark.parametrize(("order", "ties", "count"), [*product(ORDERS, TIES, [7, 200])])
def test_each_order_and_tie_rule_is_a_plain_loop(order, ties, count):
    X, y = grid(count, count)
    random, rows = np.random.default_rng(3), np.arange(count)
    w, expected = np.array([1.0, 0, -1, 0]), []
    for number in range(1, 7):
        if order in ("reshuffled", "random") or (order == "shuffled" and number == 1):
            rows = random.permutation(count)
        for i in rows:
            if wrong(w @ [*X[i], 1], y[i], ties):
                w = w + 0.5 * y[i] * np.append(X[i], 1)
                expected.append((i, number, w.tolist()))
                if order in ("restart", "random"):
                    break
    steps = pla_steps(X, y, start=[1, 0, -1, 0], rate=0.5, order=order, ties=ties, max_passes=6, seed=3)
    assert [(step.index, step.pass_number, step.weights.tolist()) for step in steps] == expected


def test_the_pocket_is_the_first_best_of_plas_walk():
    X, y = grid(1, 60)
    walk = [np.zeros(4), *(step.weights for step in pla_steps(X, y, order="random", max_updates=80))]
    errors = [count_mistakes(X, y, w) for w in walk]
    result = pocket(X, y, max_updates=80)
    assert result.weights.tolist() == walk[np.argmin(errors)].tolist() != result.last.tolist()
    assert result.last.tolist() == walk[-1].tolist()
    kept = [step.pocket_errors for step in pocket_steps(X, y, max_updates=80)]
    assert kept == np.minimum.accumulate(errors)[1:].tolist()


def test_a_batch_step_sums_the_mistakes():
    assert batch(SQUARE, AND, max_updates=1).weights.tolist() == [0, 0, -2]
    assert count_mistakes(SQUARE, AND, batch(SQUARE, AND).weights) == 0


def test_a_delta_step_is_the_error_times_the_point():
    assert delta([[2]], [1], start=[-1, 0], rate=0.5, max_updates=1).weights.tolist() == [2, 1.5]


def test_a_diverging_delta_rule_ends_with_finite_weights():
    result = delta([[10], [11]], [1, -1])
    assert not result.converged and 1e90 < np.abs(result.weights).max() <= 1e100


@pytest.mark.parametrize("name", NAMES)
def test_it_ends_on_xor_and_leaves_its_arguments_alone(name, monkeypatch):
    monkeypatch.setattr("perceptron_reference.scan.DEFAULT_MAX_PASSES", 50)
    arguments = [np.array(each, dtype=float) for each in (SQUARE, XOR, [0.5, 0.25, 0.125])]
    for array in arguments:
        array.flags.writeable = False
    X, y, start = arguments
    result = getattr(reference, name)(X, y, start=start)
    assert result.updates > 0 and not result.converged


@pytest.mark.parametrize(("name", "limit"), [*product(NAMES, [0, 1, 5])])
def test_the_budget_of_updates_is_kept_exactly(name, limit):
    steps = list(getattr(reference, f"{name}_steps")(SQUARE, XOR, max_updates=limit))
    assert len(steps) == getattr(reference, name)(SQUARE, XOR, max_updates=limit).updates == limit


def test_weights_that_separate_on_the_last_allowed_update_have_converged():
    needed = pla(SQUARE, AND).updates
    assert pla(SQUARE, AND, max_updates=needed).converged
    assert not pla(SQUARE, AND, max_updates=needed - 1).converged


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1, 2, 3, 4]}, "a row for each point"),
        ({"X": [[np.nan, 0]] * 4}, "finite"),
        ({"y": [0, 0, 0, 1]}, "2 \\* y - 1"),
        ({"y": [1, -1]}, "one label for each"),
        ({"start": [0, 0]}, "3 weights"),
        ({"rate": 0}, "above 0"),
        ({"order": "backwards"}, "order must be"),
        ({"ties": "zero"}, "ties must be"),
        ({"max_updates": -1}, "0 or more"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        pla(**{"X": SQUARE, "y": AND} | change)
