import numpy as np
import pandas as pd
import pytest

from perceptron_data import load
from perceptron_reference import ntu


@pytest.fixture
def path(course_data):
    return course_data / "ntu" / "hw1_15_train.dat"


def test_question_15(path):
    run = ntu.cyclic(np.loadtxt(path))
    assert (run.updates, run.rows[-1], run.converged) == (45, 136, True)
    assert run.weights == pytest.approx([-3, 3.0841436, -1.583081, 2.391305, 4.5287635])


@pytest.mark.parametrize(
    ("options", "updates"),
    [([], 45), (["--ties", "negative"], 45), (["--ties", "positive"], 41), (["--order", "restart"], 60)],
)
def test_question_15_by_each_convention(facts, path, options, updates):
    assert facts("train", path, *options)["updates"] == updates


def test_its_geometry(facts, path):
    found = facts("inspect", path)
    assert [found["radius"], found["margin"]] == pytest.approx([2.05053, 0.066458], rel=1e-5)
    assert int(found["mistake_bound"]) == 952
    assert facts("inspect", path.with_name("hw1_18_train.dat"))["separable"] is False


def test_questions_16_and_17(path):
    whole, half = (ntu.random_order(np.loadtxt(path), rate=rate).updates for rate in (1, 0.5))
    assert whole.mean == pytest.approx(40.0, abs=0.8)
    assert whole.values.std() == pytest.approx(11.7, abs=0.6)
    assert whole.values.tolist() == half.values.tolist()


@pytest.mark.slow
def test_questions_18_to_20(path):
    train, test = (np.loadtxt(path.with_name(f"hw1_18_{part}.dat")) for part in ("train", "test"))
    short, long = (ntu.pocket(train, test, updates=updates, runs=500) for updates in (50, 100))
    assert short.test_error.mean == pytest.approx(0.133, abs=0.004)
    assert short.last_test_error.mean == pytest.approx(0.35, abs=0.03)
    assert long.test_error.mean == pytest.approx(0.116, abs=0.003)


@pytest.mark.parametrize("name", ["hw1_15_train", "hw1_18_train", "hw1_18_test", "hw1_train"])
def test_we_read_the_files_as_numpy_does(path, name):
    file = path.with_name(f"{name}.dat")
    data = load(file)
    assert np.column_stack([data.X, data.y]).tolist() == np.loadtxt(file).tolist()


def test_arrays_pairs_and_data_frames_give_the_same():
    data = load("separable-5d")
    frame = pd.DataFrame(data.X).assign(label=data.y > 0)
    forms = [(data.X, data.y), np.column_stack([data.X, data.y]), frame, (frame.iloc[:, :-1], frame["label"])]
    assert len({tuple(ntu.cyclic(form).weights) for form in forms}) == 1
    assert len({ntu.pocket(form, form, runs=3).test_error.mean for form in forms}) == 1
