"""Every dataset carries a proof that holds in fractions. No health check is suppressed here."""

from fractions import Fraction
from typing import get_args

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from perceptron_properties import cases
from perceptron_properties.strategies import (
    InseparableKind,
    SeparableKind,
    datasets,
    inseparable,
    separable,
    with_settings,
)

KINDS = {
    **dict.fromkeys(get_args(SeparableKind), separable),
    **dict.fromkeys(get_args(InseparableKind), inseparable),
}
exactly = np.vectorize(Fraction, otypes=[object])


def scores(case):
    return exactly(case.signed()) @ exactly(case.separator)


def assert_proved(case):
    assert set(case.y) == {-1, 1}
    assert (case.separator is None) != (case.overlap is None)
    if case.separator is not None:
        assert scores(case).min() > 0
    else:
        assert case.overlap.min() >= 0 < case.overlap.max()
        assert not (exactly(case.overlap) @ exactly(case.signed())).any()


@pytest.mark.parametrize("features", [1, 2, 4, 9])
@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_every_kind_carries_its_proof(kind, features, data):
    case = data.draw(KINDS[kind](features=features, kind=kind))
    assert_proved(case)
    assert (case.separator is not None) == (KINDS[kind] is separable)
    assert case.X.shape == (len(case.y), features)


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data(), least=st.integers(4, 20), more=st.integers(0, 2))
def test_sizes_are_kept(kind, data, least, more):
    case = data.draw(KINDS[kind](kind=kind, min_size=least, max_size=least + more))
    assert least <= len(case.y) <= least + more
    assert case.X.shape[1] in (2, 4)


@pytest.mark.slow
@given(separable(features=4, min_size=400, max_size=400))
def test_a_homework_sized_dataset(case):
    assert case.X.shape == (400, 4)
    assert_proved(case)


@pytest.mark.parametrize("kind", [kind for kind in get_args(SeparableKind) if kind != "small"])
@given(data=st.data())
def test_the_margin_is_kept(kind, data):
    margin = data.draw(st.sampled_from([0.25, 1] if kind == "ties" else [0.25, 1, 2.5, 100, 2**20]))
    case = data.draw(separable(kind=kind, margin=margin))
    assert scores(case).min() > 0
    assert scores(case).min() ** 2 >= Fraction(margin) ** 2 * (exactly(case.separator[:-1]) ** 2).sum()


def distances(case):
    return case.signed() @ case.separator / np.linalg.norm(case.separator[:-1])


def repeats(rows):
    return len(np.unique(rows, axis=0)) < len(rows)


HARDNESS = {
    "ties": lambda case: case.signed()[0] @ case.signed()[1] == 0,
    "narrow": lambda case: distances(case).max() <= 1 / 16,
    "far": lambda case: abs(case.separator[-1]) >= 13 * np.linalg.norm(case.separator[:-1]),
    "duplicates": lambda case: repeats(case.signed()),
    "large": lambda case: np.abs(case.X).max() >= 2**10,
    "small": lambda case: np.abs(case.X).max() <= 2**-5,
    "contradiction": lambda case: repeats(case.X[case.overlap > 0]),
    "xor": lambda case: case.y[case.overlap > 0].tolist() == [-1, 1, 1, -1],
    "noise": lambda case: (case.signed() @ case.teacher <= 0).any(),
}


@pytest.mark.parametrize("kind", HARDNESS)
@given(data=st.data())
def test_each_kind_is_hard_in_its_own_way(kind, data):
    assert HARDNESS[kind](data.draw(KINDS[kind](kind=kind)))


@given(with_settings(datasets(features=st.integers(1, 3))))
def test_settings_keep_the_arithmetic_exact(case):
    assert_proved(case)
    assert case.rate in (0.25, 0.5, 1, 2, 4) and 1 <= case.budget <= 8
    assert case.start is None or (len(case.start) == case.X.shape[1] + 1 and not (case.start * 2 % 1).any())


@given(data=st.data(), features=st.integers(2, 5), size=st.integers(2, 9))
def test_without_a_bias_the_boundary_passes_through_the_origin(data, features, size):
    def pick(low, high):
        return data.draw(st.integers(low, high))

    tied = cases.with_ties(pick, features, size, bias=False)
    assert tied.X[0] @ tied.X[1] == 0
    for case in (tied, cases.separable(pick, features, size, bias=False)):
        assert_proved(case)
        assert case.separator[-1] == 0


@given(inseparable(kind="xor"))
def test_an_overlap_is_kept_only_with_all_its_rows(case):
    rows = list(range(len(case.y)))
    assert_proved(case.take([*rows[::-1], *rows]))
    rows.remove(case.overlap.argmax())
    assert case.take(rows).overlap is None


SEARCH = settings(max_examples=300, database=None, derandomize=True, deadline=None)


@pytest.mark.parametrize("kind", KINDS)
def test_a_failure_shrinks_to_the_fewest_points(kind):
    # The first case drawn is the simplest, so this one is passed over to leave something to shrink.
    seen = []

    def fails(case):
        seen.append(len(case.y))
        return max(seen) > 6

    case = find(KINDS[kind](kind=kind), fails, settings=SEARCH)
    assert case.X.shape == ({"duplicates": 3, "noise": 3, "xor": 4}.get(kind, 2), 2)
    assert np.abs(case.X).max() <= {"far": 18, "large": 2**11}.get(kind, 2)


def test_a_real_fault_shrinks_to_a_tiny_case():
    def one_pass_is_not_enough(case):
        w = np.zeros(case.X.shape[1] + 1)
        for z in case.signed():
            w += z * (w @ z <= 0)
        return (case.signed() @ w).min() < 0

    case = find(separable(), one_pass_is_not_enough, settings=SEARCH)
    assert len(case.y) <= 3 and np.abs(case.X).max() <= 3


@pytest.mark.parametrize(
    ("strategy", "arguments", "named"),
    [
        (separable, {"kind": "xor"}, "kind"),
        (inseparable, {"kind": "plain"}, "kind"),
        (separable, {"features": 0}, "features"),
        (separable, {"features": 2.5}, "features"),
        (inseparable, {"features": [2, 4]}, "features"),
        (separable, {"min_size": -1}, "min_size"),
        (separable, {"min_size": "3"}, "min_size"),
        (separable, {"min_size": 13}, "max_size"),
        (separable, {"max_size": 1}, "max_size"),
        (separable, {"max_size": None}, "max_size"),
        (inseparable, {"kind": "xor", "max_size": 3}, "max_size"),
        (datasets, {"max_size": 3}, "max_size"),
        (separable, {"margin": -1}, "margin"),
        (separable, {"margin": float("nan")}, "margin"),
        (separable, {"margin": float("inf")}, "margin"),
        (separable, {"margin": "wide"}, "margin"),
        (separable, {"margin": 1.5, "kind": "ties"}, "margin"),
    ],
)
def test_a_bad_argument_is_named_at_once(strategy, arguments, named):
    with pytest.raises(InvalidArgument, match=f"^{named}="):
        strategy(**arguments)


def test_a_strategy_that_draws_no_features_is_refused():
    with pytest.raises(InvalidArgument, match="features=0"):
        find(separable(features=st.just(0)), lambda case: True, settings=SEARCH)


@given(separable(features=np.int64(3), max_size=np.int64(2), margin=np.float32(0.5)))
def test_numpy_numbers_are_numbers(case):
    assert case.X.shape == (2, 3)
