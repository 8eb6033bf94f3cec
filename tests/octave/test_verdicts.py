"""Whole checks of MATLAB files. Each starts Octave."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest

from perceptron_properties import tally
from perceptron_spec import check
from perceptron_spec.cli import main
from perceptron_spec.errors import UsageError

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("octave-cli"), reason="GNU Octave is not installed"),
]
SAMPLES = Path(__file__).parents[1] / "samples" / "octave"

PLAIN = """\
function [w, b] = perceptron(X, y, eta, epochs)
  w = zeros(size(X, 2), 1); b = 0;
  for epoch = 1:epochs
    slips = 0;
    for i = 1:numel(y)
      if y(i) * (X(i, :) * w + b) <= 0
        w = w + eta * y(i) * X(i, :)';
        b = b + eta * y(i);
        slips = slips + 1;
      end
    end
    if slips == 0, break; end
  end
end
"""
ENDLESS = (
    PLAIN.replace(", eta, epochs", "").replace("eta * ", "").replace("for epoch = 1:epochs", "while true")
)
POCKET = """\
function best = pocket(X, y, max_updates)
  X = [ones(size(X, 1), 1) X];
  w = zeros(size(X, 2), 1); best = w; fewest = numel(y);
  for t = 1:max_updates
    wrong = find(y .* (X * w) <= 0);
    if isempty(wrong), break; end
    k = wrong(randi(numel(wrong)));
    w = w + y(k) * X(k, :)';
    count = sum(y .* (X * w) <= 0);
    if count < fewest, best = w; fewest = count; end
  end
"""
SWEEP = """\
function w = update_weights(neg, pos, w)
  for x = neg', if x' * w >= 0, w -= x; end, end
  for x = pos', if x' * w < 0, w += x; end, end
"""
RIGHT = {
    "bias apart": (PLAIN, {"bias": "apart", "rate": "given", "budget": "passes"}),
    "no budget": (ENDLESS, {"budget": "none"}),
    "pocket": (POCKET, {"bias": "first", "budget": "updates"}),
    "labels in a row": (
        POCKET.replace("find(y .*", "find(y(:) .*").replace("sum(y .*", "sum(y' .*"),
        {"points": "rows, with the labels in a row"},
    ),
    "classes 1 and 2": (
        PLAIN.replace("b = 0;", "b = 0; y = 1 - 2 * (y == 2);"),
        {"labels": "2/1"},
    ),
    "four rows, and a rate that it asks for": (
        ENDLESS.replace("numel(y)", "4").replace("b = 0;", "b = 0; y = y * input('Rate? ');"),
        {"rows": "4"},
    ),
    "a history that grows through the sizes of weights": (
        PLAIN.replace("slips + 1;", "slips + 1; seen = 1; seen(2) = i; seen(3:4) = i;").replace(
            "end\nend", "end\n  seen = 0;\nend"
        ),
        {"bias": "apart"},
    ),
    "one sweep": (SWEEP, {"bias input": "supplied by the caller", "budget": "passes"}),
    "columns, 0/1, one weight at a time, plots": (
        """function [W, passes] = train(P, T, W, lr)
        clc; clear figures; close all
        [R, Q] = size(P);
        for passes = 1:200
          for q = 1:Q
            e = T(q) - (W * [P(:, q); -1] >= 0)
            for j = 1:R W(j) = W(j) + lr * e * P(j, q); end
            W(end) = W(end) - lr * e;
          end
          h = figure; plot(P(1, :), P(2, :), 'o'); hold on; set(h, 'Name', 'it''s 50% done'); pause
          if all((W * [P; -ones(1, Q)] >= 0) == T), return, end
        end""",
        {"labels": "0/1", "points": "columns", "bias": "threshold", "start": "given"},
    ),
    "a table of two features, a random start, a struct": (
        """function model = fit(data)
        rng('shuffle');
        model.w = rand(1, 3) - 0.5;
        do
          moved = false;
          for row = data(randperm(rows(data)), :)'
            x = [row(1) row(2) 1];
            if row(3) * (model.w * x') <= 0, model.w += 0.1 * row(3) * x; moved = true; endif
          endfor
        until ~moved
        endfunction""",
        {"points": "one table", "features": "2", "start": "random", "rate": "0.1"},
    ),
    "dual form": (
        """function w = perceptron(X, y, epochs)
        X(:, end + 1) = 1; a = zeros(size(y)); w = zeros(1, size(X, 2));
        for epoch = 1:epochs, for i = 1:numel(y)
          if y(i) * (X(i, :) * X') * (a .* y) <= 0, a(i) = a(i) + 1; end
        end, end
        for i = 1:numel(y), w = w + a(i) * y(i) * X(i, :); end""",
        {"bias": "last"},
    ),
    "random draws, a streak and length(X)": (
        """function w = pla(X, y)
        n = length(X); w = zeros(1, size(X, 2) + 1); streak = 0;
        while streak < 300
          i = randi(n); x = [1 X(i, :)];
          if y(i) * dot(w, x) <= 0, w = w + y(i) * x; streak = 0; else streak = streak + 1; end
        end""",
        {"rows": "11"},
    ),
    "a script's function, batch": (
        """data = load('train.dat');
        w = learn(data(:, 1:end - 1), data(:, end), 100)
        function w = learn(X, y, iterations)
          Z = [X, ones(size(y))] .* y; w = zeros(1, size(Z, 2));
          for k = 1:iterations
            w = w + sum(Z(Z * w' <= 0, :), 1);
          end
        end""",
        {"bias": "last"},
    ),
}
# The program, an edit, and the line that is blamed.
FAULTY = {
    "wrong-sign": (PLAIN, "+ eta", "- eta", 7),
    "frozen-bias": (PLAIN, "b = b + eta * y(i);", "", 7),
    "strict-tie": (PLAIN, "<= 0", "< 0", 6),
    "skips-last": (PLAIN, "1:numel(y)", "1:numel(y) - 1", 5),
    "never-ends": (ENDLESS, "slips == 0", "slips < 0", 3),
    "one-pass": (ENDLESS, "slips == 0", "true", 5),
    "returns-last": (POCKET, "if count < fewest", "if true", None),
}


@pytest.fixture(autouse=True)
def fewer_cases(monkeypatch):
    monkeypatch.setattr(tally, "WORK", 400_000)
    monkeypatch.setattr(tally, "FIXED_SIZE_WORK", 400_000)


@pytest.fixture
def checked(tmp_path):
    def run(text, name="handed in (1).m", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return check(tmp_path / name, **options)

    return run


@pytest.mark.parametrize("shape", RIGHT)
def test_a_right_one_passes(checked, shape):
    text, conventions = RIGHT[shape]
    verdict = checked(text)
    assert verdict.verdict == "pass", verdict.reason
    assert conventions.items() <= verdict.conventions.items()


@pytest.mark.parametrize("fault", FAULTY)
def test_a_fault_is_named_with_its_line(checked, fault):
    text, old, new, line = FAULTY[fault]
    verdict = checked(text.replace(old, new))
    assert verdict.verdict == "fail", verdict.reason
    broken = next(law for law in verdict.laws if law.status == "broken")
    assert (broken.fault, broken.line) == (fault, line)


@pytest.mark.parametrize(
    "edits",
    [
        {
            "w = w +": "tried = w +",
            "sum(y .* (X * w)": "sum(y .* (X * tried)",
            "fewest, best": "fewest, w = tried; best",
        },
        {"count; end": "count; end; w = best;"},
    ],
)
def test_a_pocket_that_drops_the_updates_that_do_not_help_fails(checked, edits):
    text = POCKET
    for old, new in edits.items():
        text = text.replace(old, new)
    assert checked(text).verdict == "fail"


def test_the_delta_rule_passes_only_when_asked_for(checked):
    text = (SAMPLES / "right/learn_perceptron.m").read_text()
    text = text.replace("w - x", "w - (x' * w) * x").replace("w + x", "w + (1 - x' * w) * x")
    assert [checked(text, algorithm=name).verdict for name in ("delta", None)] == ["pass", "fail"]


def test_the_snippet_gives_the_weights_that_were_reported(checked, tmp_path):
    verdict = checked(PLAIN.replace("1:numel(y)", "randperm(numel(y) - 1)"), "perceptron.m")
    example = next(law.counterexample for law in verdict.laws if law.counterexample)
    code = f"{example.snippet}\nprintf('%g ', result{{:}})"
    command = ["octave-cli", "--norc", "--no-history", "--eval", code]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert list(map(float, printed.splitlines()[-1].split())) == example.weights


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("slips = 0;", "slips = = 0;", "parse error near line 4"),
        ("slips = 0;", "slips = toolbox_call(0);", "toolbox_call on line 4, which Octave does not have"),
        ("b = 0;", "b = X(0);", "raised an error at line 2"),
        ("b = 0;", "b = 0; exit(3)", "exited with status 3"),
        ("w = w + eta * y(i) * X(i, :)';", "", "moved no weights"),
    ],
)
def test_what_cannot_be_run_is_undecided(checked, old, new, words):
    verdict = checked(PLAIN.replace(old, new))
    assert verdict.verdict == "undecided"
    assert words in verdict.reason


def test_a_parameter_can_be_set(checked):
    text = PLAIN.replace("epochs)", "epochs, mode)").replace("b = 0;", "b = 0; assert(mode, 'on');")
    assert checked(text, settings={"mode": "on"}).verdict == "pass"
    with pytest.raises(UsageError, match="no parameter other"):
        checked(text, settings={"other": 1})


def test_a_class_is_graded(tmp_path):
    uses_helper = PLAIN.replace("w + eta * y(i) * X(i, :)'", "moved(w, eta * y(i), X(i, :)')")
    files = {
        "ann/learn_perceptron.m": (SAMPLES / "right/learn_perceptron.m").read_text(),
        "ann/plot_perceptron.m": "function plot_perceptron(varargin)\nerror('no screen')",
        "ann/main.m": "load dataset1\nlearn_perceptron(neg, pos, w, [])",
        "ann/eval_perceptron.m": "function wrong = eval_perceptron(neg, pos, w)\nwrong = [];\n"
        "for i = 1:rows(neg), if neg(i, :) * w >= 0, wrong = [wrong; i]; end, end",
        "bob/learn_perceptron.m": (SAMPLES / "wrong/learn_perceptron.m").read_text(),
        "cat/perceptron.m": uses_helper,
        "cat/lib/moved.m": "function w = moved(w, y, x)\nw = w + y * x;",
    }
    for name, text in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(text)
    main(
        [
            "grade",
            str(tmp_path / "class"),
            "--assignment",
            "hinton",
            "--out",
            str(tmp_path / "out"),
            "--jobs",
            "1",
        ]
    )
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as table:
        verdicts = {row["student"]: row["verdict"] for row in csv.DictReader(table)}
    assert verdicts == {"ann": "pass", "bob": "fail", "cat": "pass"}
