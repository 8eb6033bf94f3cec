"""`check --command`, on the examples and on programs that misbehave."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from perceptron_spec import programs, protocol
from perceptron_spec.errors import UsageError
from perceptron_spec.options import Options

EXAMPLES = Path(__file__).parents[2] / "examples"
GREETING = """print('{"protocol": 1, "learners": [{"takes": ["budget"]}]}', flush=True)\n"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def check(command):
    return programs.check_command(command, Options())


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@needs("g++")
@pytest.mark.parametrize(("test", "verdict"), [("score <= 0", "pass"), ("score < 0", "fail")])
def test_the_cpp_example(test, verdict):
    Path("pla.cpp").write_text((EXAMPLES / "pla.cpp").read_text().replace("score <= 0", test))
    subprocess.run(["g++", "-Wall", "-Werror", "-o", "pla", "pla.cpp"], check=True)
    assert check("./pla").verdict == verdict


@pytest.mark.slow
@needs("node")
def test_the_javascript_example():
    verdict = check(f"node {shlex.quote(str(EXAMPLES / 'pla.js'))}")
    assert (verdict.verdict, verdict.conventions["order"]) == ("pass", "cyclic")


@pytest.mark.slow
@needs("node")
def test_a_fault_is_named_and_its_snippet_gives_the_same_steps():
    Path("pla.js").write_text((EXAMPLES / "pla.js").read_text().replace("weight + rate", "weight - rate"))
    law = next(law for law in check("node pla.js").laws if law.status == "broken")
    assert law.fault == "wrong-sign"
    printed = subprocess.run(law.counterexample.snippet, shell=True, capture_output=True, check=True).stdout
    assert law.counterexample.steps[-1].after in json.loads(printed.splitlines()[1])["steps"]


@pytest.mark.slow
@needs("javac")
@pytest.mark.parametrize("command", ["java -jar out/main.jar", "java -cp out Main"])
def test_java_starts(command):
    say = json.dumps('{"protocol": 1, "reason": "it was heard"}')
    Path("Main.java").write_text(
        f"class Main {{ public static void main(String[] a) {{ System.out.println({say}); }} }}"
    )
    subprocess.run(["javac", "-d", "out", "Main.java"], check=True)
    subprocess.run(["jar", "cfe", "main.jar", "Main", "Main.class"], cwd="out", check=True)
    assert check(command).reason == "it was heard"


def test_a_script_in_another_folder_gets_its_modules_and_no_other_file():
    folder = Path("my code")
    folder.mkdir()
    (folder / "words.py").write_text(
        "import os\nWORDS = ' '.join(sorted(os.listdir(os.path.dirname(__file__))))"
    )
    (folder / "my.py").write_text(
        "import json, words\nprint(json.dumps({'protocol': 1, 'reason': words.WORDS}))"
    )
    (folder / "grades.csv").touch()
    assert check("python -B 'my code/my.py'").reason == "my.py words.py"


@pytest.mark.parametrize(
    ("code", "verdict", "words"),
    [
        ("print('hello')", "undecided", ["'hello'", "not the protocol"]),
        ("""print('{"protocol": 2}')""", "undecided", ["$.protocol"]),
        ("input()", "undecided", ["greeting first"]),
        (GREETING + "input(); print('epoch 1')", "undecided", ["'epoch 1'", 'the request was {"X"']),
        (GREETING + """input(); print('{"weights": [1]}')""", "undecided", ["must be 3 numbers"]),
        (GREETING + "input(); 1 / 0", "undecided", ["ZeroDivisionError", 'the request was {"X"']),
        (GREETING + "import sys\nfor line in sys.stdin: print({})", "undecided", ["flush"]),
        (GREETING + "while True: pass", "fail", ["does not end"]),
    ],
)
@pytest.mark.slow
def test_a_program_that_misbehaves_is_quoted(monkeypatch, code, verdict, words):
    monkeypatch.setattr(protocol, "REPLY_SECONDS", 0.2)
    monkeypatch.setattr(programs, "GREETING_SECONDS", 0.5)
    Path("my.py").write_text(code)
    found = check("python -S my.py")
    assert found.verdict == verdict
    assert all(word in found.reason for word in words), found.reason


@pytest.mark.parametrize(
    ("command", "words"),
    [(" ", "is empty"), ("node 'a", "cannot be read"), ("./absent", "not found"), ("here", "write ./here")],
)
def test_a_wrong_command_is_a_usage_error(command, words):
    Path("here").touch()
    with pytest.raises(UsageError, match=words):
        check(command)


def test_too_many_files_are_refused(monkeypatch):
    monkeypatch.setattr(programs, "MOST_FILES", 2)
    for name in "abc":
        Path(f"{name}.py").touch()
    with pytest.raises(UsageError, match="more than 2 files"):
        check("python a.py")
