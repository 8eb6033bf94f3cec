"""`train` and `inspect`, as a user runs them."""

import io
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

import perceptron_reference as reference
from perceptron_data import BUNDLED, load

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
POCKET = ("train", "noisy-train", "--test", "noisy-test", "--algorithm", "pocket", "--max-updates", 50)


@pytest.mark.parametrize("algorithm", ["pla", "pocket", "delta", "averaged", "batch"])
def test_train_runs_the_reference(facts, printed, algorithm):
    data = load("narrow")
    expected = getattr(reference, algorithm)(data.X, data.y, start=[-1, 2, 0], rate=0.5, max_updates=40)
    command = (
        "train",
        "narrow",
        "--algorithm",
        algorithm,
        "--start=-1,2,0",
        "--rate",
        0.5,
        "--max-updates",
        40,
    )
    run = facts(*command)
    assert [*run["weights"], run["bias"]] == expected.weights.tolist()
    assert (run["updates"], run["converged"]) == (expected.updates, expected.converged)
    assert f"after {expected.updates} updates" in printed(*command)


def test_train_puts_the_updates_beside_the_bound(printed):
    assert "Converged after 11 updates in 4 passes. The mistake bound is 80." in printed("train", "easy")


def test_inseparable_data_ends_and_points_to_the_pocket(printed):
    output = printed("train", "sine")
    assert "not separable" in output and "--algorithm pocket" in output


def test_a_spent_budget_is_not_called_inseparable(printed):
    assert "The data is separable, so it converges" in printed("train", "narrow", "--max-updates", 3)


def test_a_long_table_leaves_out_its_middle_unless_asked(printed):
    command = ("train", "sine", "--max-passes", 100)
    short, whole = printed(*command), printed(*command, "--every-pass")
    assert "70 more passes" in short and whole.count("\n") == short.count("\n") + 69


def test_the_test_error_of_the_pocket_and_of_the_last_weights(facts, printed):
    train, test = load("noisy-train"), load("noisy-test")
    result = reference.pocket(train.X, train.y, max_updates=50)
    kept, last = (reference.count_mistakes(test.X, test.y, w) / 500 for w in (result.weights, result.last))
    run = facts(*POCKET)
    assert run["test_error"] == kept != last == run["last_test_error"]
    assert f"{kept} (the last weights: {last})" in printed(*POCKET)


def test_runs_differ_from_each_other_and_repeat_by_seed(facts):
    first, again, other = (facts("train", "easy", "--runs", 30, "--seed", seed) for seed in (1, 1, 2))
    assert first == again and first["mean_updates"] != other["mean_updates"]
    assert first["updates_standard_error"] > 0


def test_one_run_has_no_standard_error(facts):
    run = facts(*POCKET, "--runs", 1)
    assert (run["mean_test_error"], run["test_error_standard_error"]) == (run["test_error"], None)


def test_each_histogram_counts_every_run(printed):
    output = printed(*POCKET, "--runs", 20)
    assert "Updates: 50 in every run" in output
    assert sum(int(line.split()[4]) for line in output.splitlines() if "to under" in line) == 2 * 20


@pytest.mark.parametrize(("typed", "passes"), [("", 0), ("\n\nq\n", 2), ("\n" * 9, 4)])
def test_step_goes_as_far_as_it_is_asked(facts, monkeypatch, typed, passes):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert facts("train", "easy", "--step") == facts("train", "easy", "--max-passes", passes)


def test_an_empty_start_in_a_course_file_is_random_by_seed(facts, tmp_path):
    savemat(tmp_path / "a.mat", {"neg_examples_nobias": [[0]], "pos_examples_nobias": [[1]], "w_init": []})
    runs = [facts("train", tmp_path / "a.mat", "--max-updates", 0, "--seed", seed) for seed in (1, 1, 2)]
    assert runs[0]["bias"] == runs[1]["bias"] != runs[2]["bias"]


def test_inspect_shows_the_points_whose_hulls_meet(facts, printed, tmp_path):
    (tmp_path / "xor.csv").write_text("a,b,out\n0,0,no\n0,1,yes\n1,0,yes\n1,1,no\n9,9,no\n")
    proof = facts("inspect", tmp_path / "xor.csv")["certificate"]
    shares = np.array([Fraction(share) for share in proof["exact"]])
    assert not any(shares * proof["y"] @ np.array([[*map(int, x), 1] for x in proof["X"]]))
    assert "positive  line 3" in printed("inspect", tmp_path / "xor.csv")


def test_inspect_shows_a_separator_at_its_margin(facts):
    data, found = load("narrow"), facts("inspect", "narrow")
    scores = data.y * (data.X @ found["certificate"]["weights"] + found["certificate"]["bias"])
    assert scores.min() == pytest.approx(found["margin"])
    assert found["mistake_bound"] == pytest.approx((found["radius"] / found["margin"]) ** 2)


def test_what_cannot_be_proved_is_undecided_and_still_trains(facts, printed, monkeypatch):
    monkeypatch.setattr("perceptron_reference.exact.MAX_SUPPORT", 2)
    assert facts("inspect", "sine", status=3)["separable"] is None
    assert "too large to prove" in printed("train", "inseparable")


@pytest.mark.parametrize(
    "text", ["1e100,1\n-1e100,1\n1,0", "1e-320,1\n-1e-320,0", "5,1", "1e100,0,1\n1e100,1e-300,0"]
)
def test_extreme_data_gives_valid_json(facts, printed, tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)
    separable = facts("inspect", path)["separable"]
    assert facts("train", path, "--rate", 1e9, "--max-updates", 9)["separable"] is separable
    assert ("Separable" in printed("inspect", path)) is separable


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], ", ".join(BUNDLED)),
        (["."], "."),
        (["easy", "--rate", "0"], "rate must be above 0"),
        (["easy", "--start", "1,2"], "3 weights"),
        (["easy", "--start", "ones"], "zero, random or numbers"),
        (["easy", "--test", "noisy-test"], "5 features, but the training set has 2"),
        (["easy", "--label", "colour"], "no column is called 'colour'"),
        (["easy", "--plot", "a.jpg"], ".png"),
        (["easy", "--plot", "nowhere/a.png"], "no folder"),
        (["easy", "--algorithm", "batch", "--order", "random"], "does not apply"),
    ],
)
def test_wrong_usage_is_one_line(printed, arguments, message):
    error = printed("train", *arguments, status=2)
    assert message in error and error.count("\n") == 1


def test_help_names_every_bundled_dataset(printed, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    with pytest.raises(SystemExit):
        printed("train", "--help")
    assert set(BUNDLED) <= set(capsys.readouterr().out.replace(",", " ").split())


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        ("train", "easy", "--algorithm", "averaged"),
        (*POCKET, "--runs", 5),
        ("inspect", "sine"),
        ("inspect", "noisy-test"),
    ],
)
def test_plot_writes_a_picture(printed, tmp_path, command):
    printed(*command, "--plot", tmp_path / "A.PNG")
    assert len(Image.open(tmp_path / "A.PNG").convert("L").getcolors()) > 100
