import numpy as np
import pytest

from perceptron_data import load
from perceptron_reference import pla
from perceptron_reference.experiments import MIN_RUNS_IN_STEP, Sample, repeat
from perceptron_reference.history import record


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("easy", {}),
        ("easy", {"max_updates": 6, "ties": "negative"}),
        ("easy", {"max_passes": 2, "rate": 0.3, "start": [1, 1, 1]}),
        ("easy", {"max_passes": 0}),
        ("inseparable", {"max_passes": 3, "ties": "positive"}),
    ],
)
def test_runs_in_step_are_the_runs_one_by_one(name, options, monkeypatch):
    monkeypatch.setattr("perceptron_reference.experiments.MAX_ROWS_IN_STEP", 12 * MIN_RUNS_IN_STEP)
    data, generator = load(name), np.random.default_rng(4)
    together = list(repeat("pla", data.X, data.y, MIN_RUNS_IN_STEP + 5, seed=4, order="shuffled", **options))
    assert len(together) == MIN_RUNS_IN_STEP + 5
    for ours in together:
        alone = pla(data.X, data.y, order="shuffled", seed=generator, **options)
        assert (ours.updates, ours.converged) == (alone.updates, alone.converged)
        assert ours.weights.tolist() == alone.weights.tolist()


def test_mean_and_standard_error():
    sample = Sample(np.array([1.0, 3.0]))
    assert (sample.mean, sample.standard_error) == (2, 1)


@pytest.mark.parametrize(
    ("values", "counts", "edges"),
    [
        ([3, 3, 5], [2, 0, 1], [3, 4, 5, 6]),
        ([0.1, 0.3, 0.39], [1, 0, 2], [0.1, 0.2, 0.3, 0.4]),
        ([7], [1], [7, 8]),
    ],
)
def test_histograms_have_round_edges(values, counts, edges):
    found = Sample(np.array(values, dtype=float)).histogram(5)
    assert found[0].tolist() == counts and found[1] == pytest.approx(edges)


def test_history_holds_the_start_and_each_pass():
    data = load("narrow")
    history = record("pla", data.X, data.y)
    assert history.passes[-1].errors == 0
    for number, state in enumerate(history.passes):
        alone = pla(data.X, data.y, max_passes=number)
        assert (state.updates, state.weights.tolist()) == (alone.updates, alone.weights.tolist())
