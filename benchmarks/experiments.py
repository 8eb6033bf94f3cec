"""Times the course experiments and commands beside a peer: `python benchmarks/experiments.py [NTU_FILE]`.

NTU_FILE is the course's hw1_15_train.dat. Without it, the bundled set of the same size stands in.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.linear_model import Perceptron

from perceptron_data import load
from perceptron_reference import ntu

RUNS, ROWS, FEATURES = 2000, 100_000, 20
OURS = "import sys; from perceptron_spec.cli import main; sys.exit(main())"
PEER = """import sys, pandas; from sklearn.linear_model import Perceptron
table = pandas.read_csv(sys.argv[1], header=None).to_numpy()
Perceptron(shuffle=False, tol=None, max_iter=5).fit(table[:, :-1], table[:, -1])"""


def seconds(work: Callable[[], object]) -> float:
    """CPU time, the least of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def question_16(source: str) -> None:
    data = load(source)

    def peer() -> None:
        generator = np.random.default_rng(0)
        for _ in range(RUNS):
            rows = generator.permutation(len(data.y))
            Perceptron(shuffle=False, tol=None, max_iter=10).fit(data.X[rows], data.y[rows])

    ours, theirs = seconds(lambda: ntu.random_order((data.X, data.y), runs=RUNS)), seconds(peer)
    print(f"{RUNS} shuffles: {ours:.2f} s; scikit-learn {theirs:.2f} s; {theirs / ours:.1f} times as fast")


def process(program: str, *arguments: str) -> float:
    """The CPU time of a new Python, from its start."""
    before = os.times()
    subprocess.run([sys.executable, "-c", program, *arguments], stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def commands(folder: Path) -> None:
    generator = np.random.default_rng(0)
    X = generator.standard_normal((ROWS, FEATURES))
    y = np.sign(X @ generator.standard_normal(FEATURES) + generator.standard_normal(ROWS))
    table = str(folder / "noisy.csv")
    np.savetxt(table, np.column_stack([X, y]), fmt="%.6f", delimiter=",")
    theirs = process(PEER, table)
    print(f"{ROWS:,} noisy rows of {FEATURES} features: pandas and 5 passes of scikit-learn {theirs:.2f} s")
    for name, *options in (["train", "--max-passes", "5"], ["inspect"]):
        ours = process(OURS, name, table, *options)
        print(f"  {' '.join([name, *options])}: {ours:.2f} s, {ours / theirs:.1f} times as long")


if __name__ == "__main__":
    question_16(sys.argv[1] if len(sys.argv) > 1 else "separable-5d")
    with tempfile.TemporaryDirectory() as temporary:
        commands(Path(temporary))
