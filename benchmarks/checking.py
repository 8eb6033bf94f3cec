"""Time `check` through each interface, beside a bare pytest process that tries five examples.

python benchmarks/checking.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grading import EXAMPLES, LABELS, SQUARE, submission

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "samples"
COMMAND = Path(sys.executable).with_name("perceptron-spec")
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
FILES = {
    "a right function": "callable/plain.py",
    "a faulty function": "callable/leaks.py",
    "a 400-row script": "homework/q16_script.py",
    "the same, never ending": "homework/q16_script_short_loop.py",
    "a 500-row pocket script": "homework/q18_pocket.py",
    "Hinton's file, in Octave": "octave/right/learn_perceptron.m",
}


def seconds(command: list[str | Path], folder: str) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        if subprocess.run(command, cwd=folder, capture_output=True).returncode not in (0, 1):
            sys.exit(f"{command} gave no verdict")
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        five = f"def test_five():\n    assert all(separates(globals(), {SQUARE}, y) for y in {LABELS})\n"
        Path(folder, "test_bare.py").write_text(submission(0) + EXAMPLES + five)
        line = "from perceptron_spec import law_tests\ntest_laws = law_tests(perceptron)\n"
        Path(folder, "test_line.py").write_text(submission(0) + line)
        jobs: dict[str, list[str | Path]] = {
            "`--help`": [COMMAND, "--help"],
            "`check`: the reference": [COMMAND, "check"],
            **{f"`check`: {name}": [COMMAND, "check", SAMPLES / file] for name, file in FILES.items()},
            "the pytest line": [*PYTEST, "test_line.py"],
        }
        bare = seconds([*PYTEST, "test_bare.py"], folder)
        print(f"| job | seconds | times bare pytest, which takes {bare:.2f} s |\n|---|---|---|")
        for name, command in jobs.items():
            own = seconds(command, folder)
            print(f"| {name} | {own:.2f} | {own / bare:.1f} |", flush=True)


if __name__ == "__main__":
    main()
