from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from perceptron_data import load
from perceptron_reference import exact, geometry, pla, pla_steps
from perceptron_reference.geometry import Inseparable, Separable, separability


def assert_true_in_fractions(found, X, y):
    """Checks the certificate with none of the product's arithmetic."""
    Z = np.array([[int(label) * Fraction(value) for value in (*x, 1)] for x, label in zip(X, y, strict=True)])
    if found.separable:
        assert min(Z @ found.separator) > 0
    else:
        assert min(found.shares.values()) > 0 and len(found.shares) <= Z.shape[1] + 1
        assert not any(list(found.shares.values()) @ Z[list(found.shares)])


@pytest.mark.parametrize(("variables", "count"), [(1, 4), (2, 14), (3, 104), (4, 1882)])
def test_the_threshold_functions_number_as_published(variables, count):
    cube = np.array(list(product([0, 1], repeat=variables)))
    functions = np.array(list(product([-1, 1], repeat=len(cube))))
    if variables == 4:
        # Mirroring the cube or negating a function keeps it separable, so one of each family is enough.
        corners, bits = np.arange(16), 2 ** np.arange(15, -1, -1)
        images = [
            (sign * functions[:, corners ^ mirror] > 0) @ bits for mirror in corners for sign in (-1, 1)
        ]
        chosen, sizes = np.unique(np.min(images, axis=0), return_counts=True)
        functions = functions[chosen]
    else:
        sizes = np.ones(len(functions))
    assert sizes @ [separability(cube, y).separable for y in functions] == count


coordinates = st.one_of(st.integers(-2, 2).map(float), st.floats(-1e100, 1e100), st.floats(-1, 1))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.data(), st.integers(1, 3))
def test_any_floats_get_a_true_certificate(data, features):
    point = st.tuples(st.tuples(*[coordinates] * features), st.sampled_from([-1, 1]))
    X, y = zip(*data.draw(st.lists(point, min_size=1, max_size=8)), strict=True)
    found = separability(X, y)
    assert_true_in_fractions(found, X, y)
    assert found.proves(X, y)


@pytest.mark.parametrize("name", ["easy", "narrow", "separable-5d"])
def test_the_margin_is_that_of_a_quadratic_program(name):
    data = load(name)
    Z = geometry.signed(data.X, data.y)
    clear = {"type": "ineq", "fun": lambda w: Z @ w - 1, "jac": lambda w: Z}
    best = minimize(lambda w: w @ w, np.zeros(Z.shape[1]), jac=lambda w: 2 * w, constraints=clear)
    assert geometry.largest_margin(data.X, data.y) == pytest.approx(best.fun**-0.5, rel=1e-6)


def test_the_exact_search_needs_no_good_guess():
    data = load("narrow")
    nearest, _ = exact.nearest_point(geometry.signed(data.X, data.y), {0: 1.0}, decimal=False)
    assert float(sum(value**2 for value in nearest)) ** 0.5 == pytest.approx(
        geometry.largest_margin(data.X, data.y)
    )


def test_a_gap_of_one_float_is_found():
    X, y = [[1.0], [np.nextafter(1.0, 2)]], [-1, 1]
    found = separability(X, y)
    assert found.margin == pytest.approx(2**-53 / 2**0.5, rel=1e-9, abs=0)
    assert_true_in_fractions(found, X, y)


def test_typed_decimals_on_one_line_are_on_one_line():
    X, y = [[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], [1, -1, 1]
    assert separability(X, y).separable
    assert separability(X, y, decimal=True).shares == {0: Fraction(1, 2), 1: 1, 2: Fraction(1, 2)}


def test_false_certificates_prove_nothing():
    X, y = [[0], [1]], [-1, 1]
    assert not Separable(1, 1, np.array([1, 0]), (Fraction(1), Fraction(0)), ()).proves(X, y)
    assert not Inseparable(1, {0: Fraction(1), 1: Fraction(1)}, np.zeros(1)).proves(X, y)
    assert not Inseparable(1, {}, np.zeros(1)).proves(X, y)


def test_orthogonal_points_attain_the_bound():
    X, y = [[1], [-1]], [1, -1]
    assert pla(X, y).updates == int(geometry.mistake_bound(X, y)) == 2


@pytest.mark.parametrize("rate", [0.1, 3])
def test_the_bound_and_the_generous_vector_hold_from_any_start(rate):
    data, start = load("easy"), np.array([-30.0, 20, 9])
    goal = geometry.generously_feasible(data.X, data.y, rate=rate)
    Z = geometry.signed(data.X, data.y)
    assert min(Z @ goal / (Z * Z).sum(axis=1)) == pytest.approx(rate)
    walk = [start, *(step.weights for step in pla_steps(data.X, data.y, start=start, rate=rate))]
    assert 1 < len(walk) - 1 <= geometry.mistake_bound(data.X, data.y, start=start, rate=rate)
    assert (np.diff(np.linalg.norm(walk - goal, axis=1)) < 0).all()


def test_inseparable_data_has_no_margin():
    with pytest.raises(ValueError, match=r"not separable: see the rows \[0, 1\]"):
        geometry.largest_margin([[1], [1]], [-1, 1])


def test_data_past_the_limit_is_refused():
    with pytest.raises(geometry.TooLarge, match="2200 points of 2200 features"):
        separability(np.eye(2200), np.ones(2200))
