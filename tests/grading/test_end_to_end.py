"""`grade` and the Gradescope autograder on real submissions."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from perceptron_spec.cli import main

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parents[1] / "samples"


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def grade(folder, assignment="pla"):
    return ["grade", str(folder / "class"), "--assignment", str(assignment), "--out", str(folder / "graded")]


def test_a_class_as_it_is_handed_in(tmp_path, lay_out, zipped):
    right = sample("callable/plain.py")
    nested = zipped({"__MACOSX/._a.py": "\0", "hw/inner.zip": zipped({"PLA.PY.txt": right})})
    files = {
        "right.py": right,
        "nested.zip": nested,
        "helped/pla.py": "from helper import ones\n" + right.replace("np.ones", "ones"),
        "helped/helper.py": "from numpy import ones",
        "leaks.py": sample("callable/leaks.py"),
        "idle.py": sample("callable/strict_tie.py"),
        "hangs.py": "import time\nwhile True:\n    time.sleep(1)\n",
        "greedy.py": "held = []\nwhile True:\n    held.append(bytearray(1 << 24))\n",
        "crashes.py": "import os\nos.abort()\n",
        "broken.zip": nested[:50],
        "essay/hw.pdf": "%PDF",
    }
    lay_out(tmp_path / "class", files)
    (tmp_path / "hw.toml").write_text("format = 1\ntotal = 10\n[limits]\nwall_seconds = 8\nmemory_mb = 400")
    assert main(grade(tmp_path, tmp_path / "hw.toml")) == 0
    rows = grades(tmp_path / "graded")
    outcomes = {name: (row["verdict"], row["score"]) for name, row in rows.items()}
    assert outcomes.pop("leaks")[0] == "fail" and 0 < float(rows["leaks"]["score"]) < 10
    assert outcomes == {
        **dict.fromkeys(["right", "nested", "helped"], ("pass", "10")),
        "idle": ("fail", "0"),
        **dict.fromkeys(["hangs", "greedy", "crashes", "broken", "essay"], ("undecided", "")),
    }
    assert "damaged" in rows["broken"]["reason"] and "hw.pdf" in rows["essay"]["reason"]


def test_a_second_file_that_crashes_is_listed_and_a_helper_is_not(tmp_path, lay_out):
    right = sample("callable/plain.py")
    files = {
        "ann/q15.py": right,
        "ann/util.py": "def sign(x):\n    return 1 if x > 0 else -1\n",
        "bob/q15.py": right,
        "bob/q16.py": right.replace("np.ones", "np.wons"),
    }
    lay_out(tmp_path / "class", files)
    main(grade(tmp_path))
    ann, bob = (row["look_by_hand"] for row in grades(tmp_path / "graded").values())
    assert ann == "" and bob.startswith("q16.py was not judged") and "wons" in bob


def test_a_file_without_the_assignments_entry_is_a_helper(tmp_path, lay_out):
    right = sample("callable/plain.py")
    entry = re.findall(r"^def (\w+)", right, re.M)[-1]
    lay_out(tmp_path / "class", {"ann/q15.py": right, "ann/util.py": "LIMIT = 100\n"})
    (tmp_path / "hw.toml").write_text(f'format = 1\nentry = "{entry}"')
    main(grade(tmp_path, tmp_path / "hw.toml"))
    ann = grades(tmp_path / "graded")["ann"]
    assert (ann["verdict"], ann["look_by_hand"]) == ("pass", "")


def test_an_assignment_in_two_files(tmp_path, lay_out):
    pla, pocket = sample("homework/q16_script.py"), sample("homework/q18_pocket.py")
    lay_out(tmp_path / "class", {"both/q16.py": pla, "both/q18.py": pocket, "half/q16.py": pla})
    main(grade(tmp_path, "ntu"))
    assert [row["score"] for row in grades(tmp_path / "graded").values()] == ["100", ""]
    main(grade(tmp_path, "pocket"))
    assert grades(tmp_path / "graded")["both"]["score"] == "100"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
def test_it_goes_on_after_a_kill_and_leaves_nothing_running(tmp_path, lay_out, capsys):
    right = sample("callable/plain.py")
    slow = {"slow/hw.py": "import select\nselect.select([], [], [], 99)", "slow/marker.py": ""}
    lay_out(tmp_path / "class", {"a.py": right, "b.py": right, **slow})
    program = "import sys, perceptron_spec.cli as cli; cli.main(sys.argv[1:])"
    with psutil.Popen([sys.executable, "-c", program, *grade(tmp_path), "--jobs", "1"]) as process:
        while not running("marker.py", process):
            assert process.poll() is None
            time.sleep(0.05)
        started = process.children(recursive=True)
        process.send_signal(signal.SIGKILL)
    left = psutil.wait_procs(started, timeout=5)[1]
    assert [one for one in left if one.status() != psutil.STATUS_ZOMBIE] == []
    assert not (tmp_path / "graded" / "grades.csv").exists()
    lay_out(tmp_path / "class", {"slow/hw.py": right})
    assert main(grade(tmp_path)) == 0
    assert "3 pass, 0 fail, 0 undecided (1 checked" in capsys.readouterr().out


def running(name, process):
    with suppress(psutil.Error):
        return any(Path(one.cwd(), name).exists() for one in process.children(recursive=True))


@pytest.fixture
def autograder(tmp_path):
    """Gradescope's folders, with the zip unpacked as it does."""
    root = tmp_path / "autograder"
    assert (
        main(
            [
                "gradescope",
                "--assignment",
                "pla",
                "--seed",
                "918273",
                "--no-octave",
                "--out",
                str(tmp_path / "a.zip"),
            ]
        )
        == 0
    )
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission").mkdir()
    return root


def hand_in(root, name):
    (root / "submission" / "hw.py").write_text(sample(name), "utf-8")
    peak = 0
    with psutil.Popen(["bash", "run_autograder"], cwd=root) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in process.children(recursive=True)))
            time.sleep(0.05)
    assert (process.returncode, peak < 768 << 20) == (0, True)
    text = (root / "results" / "results.json").read_text()
    results = json.loads(text)
    assert "918273" not in text
    formats = {"output_format", "test_output_format", "test_name_format"}
    assert set(results) <= {"score", "output", "stdout_visibility", "extra_data", "tests", *formats}
    for test in results.get("tests", []):
        assert set(test) <= {"name", "score", "max_score", "status", "output", "visibility"}
        assert test.get("status", "passed") in ("passed", "failed")
    return results


def judges_three_submissions(root):
    right, wrong = hand_in(root, "callable/plain.py"), hand_in(root, "callable/leaks.py")
    assert right["score"] == 100 > wrong["score"] > 0
    assert sum(test.get("score", 0) for test in wrong["tests"]) == pytest.approx(wrong["score"], abs=0.1)
    assert "failed" in [test.get("status") for test in wrong["tests"]]
    undecided = hand_in(root, "homework/python2.py")["output"]
    assert "NOT GRADED" in undecided and "Python 2" in undecided


@pytest.mark.skipif(not shutil.which("timeout"), reason="it needs GNU timeout")
def test_run_autograder(autograder):
    assert "broke down" in hand_in(autograder, "callable/plain.py")["output"]  # Nothing is installed yet.
    python = autograder / "venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    judges_three_submissions(autograder)


@pytest.mark.skipif(
    "AUTOGRADER_PYTHON" not in os.environ,
    reason="it installs packages; set AUTOGRADER_PYTHON to a python3.10",
)
def test_setup_then_run_autograder(autograder):
    folders = os.path.dirname(os.environ["AUTOGRADER_PYTHON"]), os.path.join(sys.base_prefix, "bin")
    path = os.pathsep.join([*folders, os.defpath])
    subprocess.run(["bash", "source/setup.sh"], cwd=autograder, env=os.environ | {"PATH": path}, check=True)
    judges_three_submissions(autograder)
