"""Assignment 1 of Geoffrey Hinton's Neural Networks for Machine Learning, with the course's signatures.

The course's conventions hold: weights are a column with the bias last, an activation of 0 is positive, and a
sweep visits the negatives and then the positives. Indices count from 0.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.figure import Figure

from perceptron_reference import geometry, plots
from perceptron_reference.algorithms import delta, pla
from perceptron_reference.rule import Floats, is_mistake, prepare, require_one_of, score, with_bias
from perceptron_reference.scan import DEFAULT_MAX_PASSES

Rule = Literal["classic", "delta"]
SWEEPS_IF_INSEPARABLE = 20


def learn_perceptron(
    neg_examples_nobias: ArrayLike,
    pos_examples_nobias: ArrayLike,
    w_init: ArrayLike | None,
    w_gen_feas: ArrayLike | None,
    pause: bool = False,
    *,
    rule: Rule = "classic",
    max_sweeps: int | None = None,
    plot: bool = False,
    seed: int = 0,
) -> Floats:
    """Sweep until no error is left, printing the errors and weights, and give the final weights.

    An empty `w_init` means a random start. `pause` asks before each sweep, and `plot` draws each one.
    """
    require_one_of("rule", rule, Rule)
    X, y = stack(neg_examples_nobias, pos_examples_nobias)
    neg, pos = with_bias(X[y < 0]), with_bias(X[y > 0])
    start = random_start(X.shape[1], seed) if w_init is None or not np.size(w_init) else w_init
    w = prepare(X, y, start)[2][:, None]
    goal = None if w_gen_feas is None or not np.size(w_gen_feas) else prepare(X, y, w_gen_feas)[2][:, None]
    errors: list[int] = []
    distances: list[float] = []
    for sweep in range((DEFAULT_MAX_PASSES if max_sweeps is None else max_sweeps) + 1):
        if sweep:
            before, w = w, update_weights(neg, pos, w, rule=rule)
            if np.array_equal(w, before):
                print("Stopped with errors left: a sweep no longer changes the weights.")
                break
        mistakes0, mistakes1 = eval_perceptron(neg, pos, w)
        errors.append(len(mistakes0) + len(mistakes1))
        if goal is not None:
            distances.append(float(np.linalg.norm(w - goal)))
        print(f"iteration {sweep}: errors {errors[-1]}, weights", *(f"{weight:.6g}" for weight in w.flat))
        if plot:
            plot_perceptron(neg, pos, mistakes0, mistakes1, errors, w, distances)
        if not errors[-1] or (pause and not wants_more()):
            break
        if max_sweeps is None and sweep == SWEEPS_IF_INSEPARABLE and _is_proved_inseparable(X, y):
            print("Stopped with errors left: the data is not separable.")
            break
    else:
        print("Stopped with errors left: no more sweeps are allowed.")
    return w


def eval_perceptron(
    neg_examples: ArrayLike, pos_examples: ArrayLike, w: ArrayLike
) -> tuple[list[int], list[int]]:
    """The indices of the negatives called positive, and of the positives called negative."""
    X, y, weights = prepare(*_stack_without_ones(neg_examples, pos_examples), w)
    wrong = is_mistake(score(X, weights), y, "positive")
    return np.flatnonzero(wrong[y < 0]).tolist(), np.flatnonzero(wrong[y > 0]).tolist()


def update_weights(
    neg_examples: ArrayLike, pos_examples: ArrayLike, w_current: ArrayLike, *, rule: Rule = "classic"
) -> Floats:
    """The weights after one sweep, in the shape of `w_current`."""
    require_one_of("rule", rule, Rule)
    X, y = _stack_without_ones(neg_examples, pos_examples)
    learn = pla if rule == "classic" else delta
    return learn(X, y, start=w_current, ties="positive", max_passes=1).weights.reshape(np.shape(w_current))


def plot_perceptron(
    neg_examples: ArrayLike,
    pos_examples: ArrayLike,
    mistakes0: Sequence[int],
    mistakes1: Sequence[int],
    num_err_history: ArrayLike,
    w: ArrayLike,
    w_dist_history: ArrayLike,
) -> Figure | None:
    """Draw the course's three panels inline in a notebook. Elsewhere use a window, and give the figure."""
    X, y = _stack_without_ones(neg_examples, pos_examples)
    wrong = np.zeros(len(y), dtype=bool)
    for label, mistakes in ((-1, mistakes0), (1, mistakes1)):
        wrong[np.flatnonzero(y == label)[np.asarray(mistakes, dtype=int)]] = True
    errors, distances = np.ravel(num_err_history), np.ravel(w_dist_history)
    frame = plots.Frame(X, y, prepare(X, y, w)[2], wrong, len(errors) - 1, errors, distances)
    return plots.show(frame.draw, block=False)


def random_start(features: int, seed: int) -> Floats:
    """The course's start where `w_init` is empty."""
    return np.random.default_rng(seed).standard_normal(features + 1)


def wants_more() -> bool:
    """Ask before a pass. The end of input stops, as q does."""
    try:
        return not input("Enter for the next pass, q to stop: ").strip().lower().startswith("q")
    except EOFError:
        print()
        return False


def stack(neg: ArrayLike, pos: ArrayLike) -> tuple[Floats, Floats]:
    """The two classes as one X and y, negatives first."""
    classes = [(np.asarray(rows, dtype=float), label) for rows, label in ((neg, -1.0), (pos, 1.0))]
    classes = [(rows, label) for rows, label in classes if rows.size]
    if len({rows.shape[1:] for rows, _ in classes}) != 1 or classes[0][0].ndim != 2:
        raise ValueError(f"the examples must be rows of one length, not {np.shape(neg)} and {np.shape(pos)}")
    labels = [np.full(len(rows), label) for rows, label in classes]
    return np.vstack([rows for rows, _ in classes]), np.concatenate(labels)


def _is_proved_inseparable(X: Floats, y: Floats) -> bool:
    try:
        return not geometry.separability(X, y).separable
    except geometry.TooLarge:
        return False


def _stack_without_ones(neg: ArrayLike, pos: ArrayLike) -> tuple[Floats, Floats]:
    X, y = stack(neg, pos)
    if not (X[:, -1] == 1).all():
        raise ValueError("the examples must end in a column of ones, the input of the bias")
    return X[:, :-1], y
