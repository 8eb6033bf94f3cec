"""Mutate the correct samples and the reference, and count the mutants that `check` does not pass.

python benchmarks/mutants.py --jobs 2
python benchmarks/mutants.py --laws      mutate the laws, and count the mutants that tests/laws notices

It needs the `mutation` dependency group. A survivor that is equivalent, or another legitimate convention,
goes in survivors.tsv with its reason.
"""

import argparse
import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mutation import Mutant, mutants

from perceptron_spec import check
from perceptron_spec.homework.source import read_source

ROOT = Path(__file__).resolve().parents[1]
SURVIVORS = Path(__file__).with_name("survivors.tsv")
GOAL = 0.99

# Each algorithm is checked as itself. What they share is checked in enough ways to reach all of it.
SHARED = [
    ("pla", {}),
    ("pla", {"order": "reshuffled", "ties": "negative"}),
    ("pla", {"order": "restart", "ties": "positive"}),
    ("pocket", {}),
    ("averaged", {}),
]
REFERENCE = {
    **{f"{name}_steps": [(name, {})] for name in ("pla", "pocket", "delta", "averaged", "batch")},
    **dict.fromkeys(("is_mistake", "update", "passes", "Scan"), SHARED),
}
ENTRY = """

def learn(X, y, start, rate, max_passes):
    result = {algorithm}(X, y, start=start, rate=rate, max_passes=max_passes, **{options})
    return {{"weights": result.weights, "updates": result.updates, "converged": result.converged}}
"""


@dataclass(frozen=True)
class Subject:
    name: str
    source: str
    judge: Callable[[str], str]  # says "pass" of a source, or how it was caught
    within: Collection[str] = ()


def samples() -> Iterator[Subject]:
    for labels in sorted(ROOT.glob("tests/samples/*/labels.tsv")):
        for row in _rows(labels):
            path = labels.parent / row["file"]
            if row["expected"] == "pass" and path.suffix in (".py", ".ipynb"):
                judge = partial(judge_sample, path.name, row["algorithm"])
                yield Subject(f"{labels.parent.name}/{path.name}", read_source(path), judge)


def judge_sample(name: str, algorithm: str, source: str, entry: str = "") -> str:
    if name.endswith(".ipynb"):
        # A new cell after each blank line at the top level, so that one that raises stops no other.
        cells = [{"cell_type": "code", "source": cell} for cell in re.split(r"\n\n(?=\S)", source)]
        source = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(source, "utf-8")
        return check(f"{path}{entry}", algorithm=algorithm).verdict


def reference() -> Iterator[Subject]:
    """As one file, since a check does not judge code that imports the reference."""
    folder = ROOT / "reference" / "perceptron_reference"
    parts = [(folder / f"{name}.py").read_text("utf-8") for name in ("rule", "records", "scan", "algorithms")]
    source = re.sub(
        r"^from perceptron_reference\S* import (\([^)]*\)|.*)\n", "", "\n".join(parts), flags=re.M
    )
    for name, ways in REFERENCE.items():
        yield Subject(f"reference/{name}", source, partial(judge_reference, ways), [name])


def judge_reference(ways: list[tuple[str, dict[str, str]]], source: str) -> str:
    for algorithm, options in ways:
        entry = ENTRY.format(algorithm=algorithm, options=options)
        if (verdict := judge_sample("learner.py", algorithm, source + entry, ":learn")) != "pass":
            return verdict
    return "pass"


def laws() -> Iterator[Subject]:
    for path in sorted(ROOT.glob("properties/perceptron_properties/laws/*.py")):
        yield Subject(f"laws/{path.name}", path.read_text("utf-8"), partial(judge_laws, path.name))


def judge_laws(name: str, source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "perceptron_properties")
        shutil.copytree(ROOT / "properties" / package.name, package)
        (package / "laws" / name).write_text(source, "utf-8")
        command = [sys.executable, "-m", "pytest", "-xq", "-p", "no:cacheprovider", ROOT / "tests" / "laws"]
        try:  # in the copy's folder, which `-m` puts first on the path
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=180)
        except subprocess.TimeoutExpired:
            return "hang"
        return "fail" if done.returncode else "pass"


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def judged(subjects: list[Subject], most: int | None, jobs: int) -> Iterator[tuple[Mutant, str]]:
    with ProcessPoolExecutor(jobs) as pool:
        for subject in subjects:
            if (verdict := subject.judge(subject.source)) != "pass":
                sys.exit(f"{subject.name} must pass before it is mutated, and got: {verdict}")
            found = list(mutants(subject.name, subject.source, subject.within))
            found = random.Random(0).sample(found, most) if most and most < len(found) else found
            print(f"{subject.name}: {len(found)} mutants", flush=True)
            yield from zip(found, pool.map(subject.judge, [mutant.source for mutant in found]), strict=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="*", help="only the files whose names contain one of these")
    parser.add_argument("--laws", action="store_true")
    parser.add_argument("--most", type=int, metavar="N", help="a seeded sample of N mutants of each file")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    subjects = [*laws()] if arguments.laws else [*samples(), *reference()]
    subjects = [each for each in subjects if any(part in each.name for part in arguments.only or [""])]
    if not subjects:
        parser.error("no file has such a name")
    reasons = {(row["file"], row["was"], row["now"]): row["reason"] for row in _rows(SURVIVORS)}
    rest, listed = Counter[str](), Counter[str]()
    for mutant, verdict in judged(subjects, arguments.most, arguments.jobs):
        reason = reasons.get(mutant[:3])
        (listed if reason else rest)[verdict] += 1
        if verdict == ("fail" if reason else "pass"):
            heading = f"failed, though listed as legitimate ({reason})" if reason else "survived"
            print(f"{heading}: {mutant.file}\n  - {mutant.was}\n  + {mutant.now}", flush=True)
    caught = 1 - rest["pass"] / rest.total() if rest else 1.0
    print(f"{listed.total()} listed as equivalent or legitimate: {dict(listed)}")
    print(f"{rest.total()} others: {dict(rest)}; {caught:.1%} caught")
    return int(caught < GOAL or listed["fail"] > 0)


if __name__ == "__main__":
    sys.exit(main())
