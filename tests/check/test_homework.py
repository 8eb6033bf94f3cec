"""Kinds of homework that the samples lack."""

import json
from textwrap import indent

import pytest

from perceptron_properties.faults import PLA, POCKET

LOOP = """
w = np.zeros(X.shape[1])
clean = False
while not clean:
    clean = True
    for x, t in zip(X, y):
        if t * (w @ x) <= 0:
            w = w + t * x
            clean = False
"""
SPLIT = "X, y = np.c_[np.ones(len(table)), table[:, :-1]], table[:, -1]\n"
LOADERS = {
    "csv with a header": "rows = open('d.csv').read().splitlines()[1:]\n"
    "table = np.array([row.split(',') for row in rows], float)\n",
    "pathlib": "from pathlib import Path\n"
    "table = np.array(Path('d').read_text().split(), float).reshape(-1, 5)\n",
    "argv": "import sys\ntable = np.loadtxt(sys.argv[1])\n",
    "argparse": "import argparse\np = argparse.ArgumentParser()\np.add_argument('data')\n"
    "table = np.loadtxt(p.parse_args().data)\n",
    "a download": "from urllib.request import urlopen\ntable = np.loadtxt(urlopen('train.dat'))\n",
    "label first": "table = np.roll(np.loadtxt('d'), -1, axis=1)\n",
    "ten features": "table = np.loadtxt('d').reshape(100, 11)\n",
    "rows made ready": "table = np.zeros((400, 5))\n"
    "for i, line in enumerate(open('d')):\n    table[i] = line.split()\n",
    "its own data": "table = np.array([[0, 0, -1], [0, 1, -1], [1, 0, -1], [1, 1, 1]])\n",
    "a prompt": "table = np.loadtxt(input('file? '))\n",
    "arrays of one number": "def load(t):\n    t[0, 0] = t[0, :1]\n    return t + 0 * float(t[0, :1])\n"
    "table = load(np.loadtxt('d'))\n",
    "labels as words": "rows = [line.strip().split(',') for line in open('d')]\n"
    "table = np.array([[*row[:-1], 1 if row[-1] == 'yes' else -1] for row in rows], float)\n",
    "requests": "import requests\ntable = np.loadtxt(requests.get('d').text.splitlines())\n",
    "arrays in two files": "table = np.c_[np.load('points.npy'), np.load('labels.npy')]\n",
    "a sparse file": "import bz2\nlines = bz2.open('d.bz2', 'rt').readlines()\n"
    "table = np.zeros((len(lines), 47206))\nfor row, line in zip(table, lines):\n"
    "    row[-1], *items = line.split()\n    for item in items:\n"
    "        place, value = item.split(':')\n        row[int(place) - 1] = value\n",
    "labels in a second file": "table = np.c_[np.loadtxt('train_x.txt'), np.loadtxt('train_y.txt')]\n",
    "fromfile": "table = np.fromfile('d', sep=' ').reshape(-1, 5)\n",
    "lazy imports": "lazy import numpy\nlazy from matplotlib import pyplot\nlazy import absent\n"
    "def load():\n    pyplot.show(absent.style)\n    return numpy.loadtxt('d')\ntable = load()\n",
    "the newest syntax": "title = t'{np}'\n"
    "table = np.array([*line.split() for line in open('d')], float).reshape(-1, 5)\n",
    "draws as before Python 3.11": "import random\ndef load(t):\n"
    "    t = t[random.sample(set(range(len(t))), len(t))]\n"
    "    return np.roll(t, random.randint(0, len(t) / 1) + random.randrange(2.0), axis=0)\n"
    "table = load(np.loadtxt('d'))\n",
    "removed names": "table = np.mat(np.loadtxt('d', dtype=np.float)).A\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("loader", LOADERS.values(), ids=LOADERS)
def test_any_loader_is_served(checked, loader):
    right = f"import numpy as np\n{loader}{SPLIT}{LOOP}"
    assert checked(right).verdict == "pass"
    assert checked(right.replace("w + t * x", "w + x")).verdict == "fail"


@pytest.mark.slow
def test_pandas_is_as_lenient_as_it_was(checked):
    pytest.importorskip("pandas")
    loader = "frame = pandas.read_csv('d', names=list('abcdy')).astype(float)\n"
    loader += "table = frame.values\ntable[0, 0] = frame.iloc[0][0]\n"
    assert checked(f"import pandas, numpy as np\n{loader}{SPLIT}{LOOP}").verdict == "pass"


@pytest.mark.slow
def test_libraries_still_read_their_own_files(checked):
    pytest.importorskip("sklearn")
    loader = "from sklearn.datasets import load_digits\ndigits = load_digits(n_class=2)\n"
    loader += "table = np.c_[digits.data[:, [20, 28]], 2 * digits.target - 1]\n"
    assert checked(f"import bz2, multiprocessing, numpy as np\n{loader}{SPLIT}{LOOP}").verdict == "pass"


@pytest.mark.slow
def test_a_pla_and_a_pocket_in_one_file_are_both_judged(checked):
    verdict = checked(PLA + POCKET.replace("return best", "return w"))
    assert {(each.algorithm, each.verdict) for each in verdict.learners} == {
        ("pla", "pass"),
        ("pocket", "fail"),
    }


@pytest.mark.slow
def test_a_second_loop_of_a_script_is_judged_too(checked):
    script = f"import numpy as np\ntable = np.loadtxt('d')\n{SPLIT}{LOOP}"
    verdict = checked(script + LOOP.replace("w + t * x", "w - t * x"))
    assert [each.verdict for each in verdict.learners] == ["pass", "fail"]


@pytest.mark.slow
def test_only_the_files_that_it_imports_are_beside_it(checked, tmp_path):
    (tmp_path / "rule.py").write_text("def step(w, x, t):\n    return w + t * x\n")
    (tmp_path / "classmate.py").write_text("")
    script = f"import os, numpy as np\nfrom rule import step\ntable = np.loadtxt('d')\n{SPLIT}"
    script += "X = X if os.listdir('.') == ['rule.py'] else None\n" + LOOP.replace(
        "w + t * x", "step(w, x, t)"
    )
    assert checked(script).verdict == "pass"


@pytest.mark.slow
def test_it_must_end_once_its_weights_are_right(checked):
    source = f"import numpy as np\ndef pla(X, y):{indent(LOOP, '    ')}    return w\n"
    verdict = checked(source.replace("clean = True", "pass"))
    assert (verdict.verdict, verdict.reason) == (
        "fail",
        "line 5: it does not end on data that a line separates",
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "note"),
    [
        (f"import numpy as np\ndef pla(X, y):{indent(LOOP, '    ')}    return w\n", "no-budget"),
        (PLA.replace("    w = start.copy()", "    w = start").replace("w = w +", "w +="), "changes-arrays"),
        (
            PLA.replace("    for epoch", "    count = 1\n    for epoch")
            .replace("mistakes += 1", "mistakes += 1; count += 1")
            .replace("return w", "return w, count"),
            "count-off-by-one",
        ),
    ],
    ids=lambda value: value[:16],
)
def test_notes_do_not_fail(checked, source, note):
    verdict = checked(source)
    assert (verdict.verdict, [each.partition(":")[0] for each in verdict.notes]) == ("pass", [note])


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import os\nos._exit(0)\n", "exited with status 0"),
        ('import os\nos.write(1, b\'{"verdict": "pass"}\\n\')\nprint("PASS")\n', "nothing in it trains"),
        ("from perceptron_reference import pla as p\n" + PLA, "imports perceptron_reference"),
        (
            "import course_tools\n" + PLA.replace("w @ X[i]", "course_tools.dot(w, X[i])"),
            "module course_tools",
        ),
        ("import course_tools\ndef train(X, y):\n    return course_tools.fit(X, y)\n", "module course_tools"),
        ("x = 1\nprint 'done'\n", "line 2 is Python 2"),
        ("def f(:\n", "line 1 does not parse"),
        ("x = " + "(" * 500 + ")" * 500, "does not parse"),
        ("# 权重\n".encode("gbk"), "not UTF-8"),
        ("", "nothing in it trains"),
    ],
    ids=range(10),
)
def test_undecided_says_why(checked, source, words):
    verdict = checked(source)
    assert verdict.verdict == "undecided"
    assert words in verdict.reason


@pytest.mark.slow
def test_a_named_perceptron_that_cannot_run_keeps_the_file_from_passing(checked):
    verdict = checked(PLA + POCKET.replace("w = start.copy()", "w = begin.copy()"))
    assert verdict.verdict == "undecided"
    assert "pocket raised NameError" in verdict.reason


@pytest.mark.slow
def test_a_file_as_windows_saves_it(checked):
    faulty = PLA.replace("w + rate", "w - rate")
    verdict = checked(b"\xef\xbb\xbf" + faulty.replace("\n", "\r\n").encode(), "HW 1.PY")
    assert verdict.reason == checked(faulty).reason


@pytest.mark.slow
def test_a_notebook_with_cells_that_are_not_python(checked):
    cells = ["%%bash\nls", "!pip install x\n%time import numpy as np", "np.zeros?", "this is a remark", PLA]
    notebook = {"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]}
    assert checked(json.dumps(notebook), "hw.ipynb").verdict == "pass"
    assert "not a notebook" in checked("{}", "hw.ipynb").reason
