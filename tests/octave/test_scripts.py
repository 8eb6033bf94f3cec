"""Scripts, and functions that read their own data file. Each check starts Octave."""

import shutil

import pytest

from perceptron_properties import tally
from perceptron_spec import check

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("octave-cli"), reason="GNU Octave is not installed"),
]

READ = "D = load('hw1_15_train.dat');"
PLA = f"""\
clear all; {READ}
n = size(D, 1); X = [ones(n, 1) D(:, 1:4)]; y = D(:, 5); origin = zeros(1, 5);
for trial = 1:2000
  w = origin; clean = false;
  while ~clean
    clean = true;
    for i = 1:n
      if y(i) * X(i, :) * w' <= 0, w = w + y(i) * X(i, :); clean = false; end
    end
  end
end
toolbox_histogram(w)
"""
POCKET = """\
function error_rate = q18()
  T = importdata('hw1_18_test.dat'); D = importdata('hw1_18_train.dat');
  w = zeros(4, 1); b = 0; least = Inf;
  for t = 1:50
    wrong = find(D(:, 5) .* (D(:, 1:4) * w + b) <= 0);
    k = wrong(randi(numel(wrong)));
    w = w + D(k, 5) * D(k, 1:4)'; b = b + D(k, 5);
    if slips(D, w, b) < least, least = slips(D, w, b); kept = w; kept_b = b; end
  end
  error_rate = slips(T, kept, kept_b) / size(T, 1);

function count = slips(D, w, b)
  count = sum(D(:, 5) .* (D(:, 1:4) * w + b) <= 0);
"""
WRONG_SIGN = PLA.replace("w + y", "w - y")
CASES = {
    "2000 repeats, and then a toolbox": (PLA, "pass", ""),
    "400 rows, scanned": (
        PLA.replace(READ, "D = fscanf(fopen('hw1_15_train.dat'), '%f', [5 400])';"),
        "pass",
        "",
    ),
    "a pocket with its bias apart": (POCKET, "pass", ""),
    "a pocket chosen on the test file": (
        POCKET.replace("slips(D, w, b) <", "slips(T, w, b) <"),
        "fail",
        "line 8",
    ),
    "the second of two walks": (PLA.replace("toolbox_histogram(w)\n", WRONG_SIGN), "fail", "line 19"),
    "a fault on an unknown file": (WRONG_SIGN.replace("hw1_15", "my"), "undecided", "laid out"),
    "a MAT-file": (PLA.replace(READ, "load points"), "undecided", "line 1: what points holds"),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(tmp_path, monkeypatch, name):
    monkeypatch.setattr(tally, "FIXED_SIZE_WORK", 0)
    text, expected, words = CASES[name]
    (tmp_path / "hw.m").write_text(text)
    verdict = check(tmp_path / "hw.m")
    assert verdict.verdict == expected, verdict.reason
    assert words in verdict.reason
