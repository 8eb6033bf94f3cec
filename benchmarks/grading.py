"""Time `grade` beside bare pytest, nbgrader and otter-grader, and at ten times the size.

    python benchmarks/grading.py [--peers FOLDER] [--students 200] [--no-scale]

Each peer gets a virtual environment of its own in FOLDER, on the first run. The comparison is wall time on
one core, since the CPU time of contained children is not reported to their ancestors; so use a quiet machine.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

PEERS = ("pytest", "nbgrader", "otter-grader")
COMPARED = 100  # Students in the comparison; the start of the command is shared among them.

FUNCTION = """\
import numpy as np


def perceptron(X, y):
    X = np.column_stack([X, np.ones(len(X))])
    w = np.zeros(X.shape[1])
    {loop}:
        clean = True
        for x, label in zip(X, y):
            if label * (w @ x) {tie} 0:
                w = {keep}w + {step}x
                clean = False
        if clean{early}:
            break
    return w
"""
CLASS = """\
import numpy as np


class Perceptron:
    def __init__(self, rate=1.0, epochs=1000):
        self.rate, self.epochs = rate, epochs

    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.epochs):
            clean = True
            for x, label in zip(X, y):
                if label * (self.w @ x + self.b) {tie} 0:
                    self.w = {keep}self.w + self.rate * {step}x
                    self.b += self.rate * label
                    clean = False
            if clean{early}:
                break
        return self

    def predict(self, X):
        return np.where(X @ self.w + self.b > 0, 1, -1)
"""
RIGHT = {"loop": "while True", "tie": "<=", "keep": "", "step": "label * ", "early": ""}
FAULTS = [{"tie": "<"}, {"keep": "0.9 * "}, {"early": " or True"}, {"step": ""}, {"step": "-label * "}]

# What an instructor writes for the peers: five examples.
EXAMPLES = """\
import numpy as np

def separates(scope, X, y):
    X, y = np.array(X, float), np.array(y)
    if "Perceptron" in scope:
        return bool((scope["Perceptron"]().fit(X, y).predict(X) == y).all())
    w = scope["perceptron"](X, y)
    return bool((y * (X @ w[:-1] + w[-1]) > 0).all())
"""
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
LABELS = [[-1, -1, -1, 1], [-1, 1, 1, 1], [1, 1, 1, -1], [1, -1, -1, -1], [-1, -1, 1, 1]]


def submission(number: int, may_hang: bool = True) -> str:
    """Odd numbers are faulty, and some of those never end. No two have the same text."""
    fault = FAULTS[number // 4 % len(FAULTS)] if number % 2 else {}
    parts = RIGHT | fault | ({} if may_hang else {"loop": "for _ in range(1000)"})
    return f"# student {number}\n" + (CLASS if number % 4 > 1 else FUNCTION).format(**parts)


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def ours(folder: Path, students: int, jobs: int) -> tuple[float, float]:
    """Seconds, and the peak memory of the command and its workers in MB."""
    for number in range(students):
        write(folder / "class" / f"{number}.py", submission(number))
    program = Path(sys.executable).with_name("perceptron-spec")
    command = [program, "grade", "class", "--assignment", "pla", "--out", "graded", "--jobs", str(jobs)]
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children()]))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
                break
    seconds = time.perf_counter() - started
    with (folder / "graded" / "grades.csv").open(encoding="utf-8-sig") as file:
        verdicts = {int(row["student"]): row["verdict"] for row in csv.DictReader(file)}
    if verdicts != {number: "fail" if number % 2 else "pass" for number in range(students)}:
        sys.exit("grade gave a wrong verdict, so its time means nothing")
    return seconds, peak / 2**20


def timed(command: list[str | Path], folder: Path) -> tuple[float, subprocess.CompletedProcess[str]]:
    path = os.pathsep.join([str(Path(command[0]).parent), os.environ["PATH"]])
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    return time.perf_counter() - started, done


def with_pytest(programs: Path, folder: Path, source: str) -> tuple[float, bool]:
    write(folder / "work.py", source)
    tests = [f"def test_{at}(): assert separates(vars(work), {SQUARE}, {y})" for at, y in enumerate(LABELS)]
    write(folder / "test_work.py", "\n".join(["import work", EXAMPLES, *tests]))
    seconds, done = timed([programs / "pytest", "-q", "-p", "no:cacheprovider"], folder)
    return seconds, done.returncode == 0


def with_otter(programs: Path, folder: Path, source: str) -> tuple[float, bool]:
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for at, y in enumerate(LABELS):
            head = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q{at}'\npoints = 1\n"
            test = f"@test_case()\ndef test(env):\n    assert separates(env, {SQUARE}, {y})\n"
            archive.writestr(f"tests/q{at}.py", head + EXAMPLES + test)
    write(folder / "work.ipynb", notebook([(source, None)]))
    seconds, _ = timed([programs / "otter", "run", "-a", "autograder.zip", "work.ipynb"], folder)
    results = json.loads((folder / "results.json").read_text())
    return seconds, sum(test.get("score", 0) for test in results["tests"]) == len(LABELS)


def with_nbgrader(programs: Path, folder: Path, source: str) -> tuple[float, bool]:
    """One command grades a class, so its start is shared among four copies."""
    common = {"schema_version": 3, "locked": False, "grade": False, "solution": False}
    tests = [
        (
            f"assert separates(globals(), {SQUARE}, {y})",
            common | {"grade_id": f"q{at}", "grade": True, "points": 1},
        )
        for at, y in enumerate(LABELS)
    ]
    text = notebook([(source, common | {"grade_id": "work", "solution": True}), (EXAMPLES, None), *tests])
    write(folder / "nbgrader_config.py", "get_config().CourseDirectory.course_id = 'course'")
    for place in "source", *(f"submitted/s{number}" for number in range(4)):
        write(folder / place / "hw" / "work.ipynb", text)
    timed([programs / "nbgrader", "generate_assignment", "hw"], folder)
    seconds, done = timed([programs / "nbgrader", "autograde", "hw"], folder)
    done.check_returncode()
    return seconds / 4, "AssertionError" not in (folder / "autograded/s0/hw/work.ipynb").read_text()


def notebook(cells: list[tuple[str, dict[str, object] | None]]) -> str:
    empty = {"cell_type": "code", "outputs": [], "execution_count": None}
    listed = [
        empty | {"source": text, "metadata": {"nbgrader": mark} if mark else {}} for text, mark in cells
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": listed}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", type=Path, default=Path.home() / ".cache" / "perceptron-spec-peers")
    parser.add_argument("--students", type=int, default=200, help="in the smaller class on all cores")
    parser.add_argument("--no-scale", action="store_true", help="leave out the class of ten times the size")
    arguments = parser.parse_args()
    peers, students = arguments.peers.resolve(), arguments.students
    for name in PEERS:
        if not (peers / name / "bin" / name.partition("-")[0]).exists():
            subprocess.run([sys.executable, "-m", "venv", peers / name], check=True)
            kernel = [] if name == "pytest" else ["ipykernel"]
            subprocess.run(
                [peers / name / "bin" / "pip", "install", "-q", name, "numpy", *kernel], check=True
            )

    cores = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as scratch:
        os.sched_setaffinity(0, [max(cores)])
        own = ours(Path(scratch, "one-core"), COMPARED, jobs=1)[0] / COMPARED
        print(
            f"| grader | seconds a submission | times `grade` |\n|---|---|---|\n| `grade` | {own:.3f} | 1 |"
        )
        for name, grader, sample in zip(
            PEERS, (with_pytest, with_nbgrader, with_otter), (20, 2, 4), strict=True
        ):
            # The peers are spared the endless loops, which would cost them a whole timeout each.
            times = []
            for number in [0, *range(sample)]:  # The first warms the caches.
                folder = Path(tempfile.mkdtemp(dir=scratch))
                seconds, passed = grader(peers / name / "bin", folder, submission(number, may_hang=False))
                if number < 4 and passed != (number % 2 == 0):
                    sys.exit(f"{name} gave a wrong verdict, so its time means nothing")
                times.append(seconds)
            theirs = statistics.fmean(times[1:])
            print(f"| {name} | {theirs:.3f} | {theirs / own:.1f} |", flush=True)
        os.sched_setaffinity(0, cores)
        if not arguments.no_scale:
            print(f"\n| students, on {len(cores)} cores | seconds | peak MB |\n|---|---|---|")
            for size in students, 10 * students:
                seconds, memory = ours(Path(scratch, str(size)), size, len(cores))
                print(f"| {size} | {seconds:.1f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
