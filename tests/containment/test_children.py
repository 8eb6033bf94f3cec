"""Starting a child, talking to it, and what it finds around it."""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from perceptron_spec.containment import Died, Limits, program_child, python_child, warm

every_system = pytest.mark.parametrize("machine", ["current", "macos", "windows"])
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


@every_system
def test_lines_come_back_in_order_however_many_or_long(module):
    lines = [b"%d" % number for number in range(50_000)] + [b"", "é".encode() * 500_000]
    with python_child(f"{module}:echo", {}, Limits()) as child:
        assert list(child.exchange(lines, len(lines), 10)) == lines
        assert list(child.exchange([b"ended\n", b"as on Windows\r"], 2, 10)) == [b"ended", b"as on Windows"]


def test_replies_left_unread_are_not_taken_for_later_ones(module):
    with python_child(f"{module}:echo", {}, Limits()) as child:
        assert next(child.exchange([b"1", b"2", b"3"], 3, 10)) == b"1"
        assert list(child.exchange([b"4"], 1, 10)) == [b"4"]


@every_system
def test_a_child_has_its_own_files_and_a_clean_environment(start, output, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADEBOOK_TOKEN", "secret")
    (original := tmp_path / "original").write_text("kept")
    code = """
        import getpass, json, pathlib, tempfile
        print(sorted(path.as_posix() for path in pathlib.Path().rglob("*")))
        print(open("data/é.txt").read(), open("copy").read())
        open("copy", "w").write("changed")
        print(os.path.samefile(".", tempfile.gettempdir()), os.path.samefile(".", pathlib.Path.home()))
        print(sys.flags.hash_randomization, getpass.getuser())
        print(json.dumps(dict(os.environ)))
        print(os.getcwd())
    """
    *lines, variables, folder = output(start(code, {"data/é.txt": "ü".encode(), "copy": original}))
    assert lines == ["['copy', 'data', 'data/é.txt', 'main.py']", "ü kept", "True True", "0 nobody"]
    variables = json.loads(variables)
    assert (variables["OPENBLAS_NUM_THREADS"], variables["MPLBACKEND"]) == ("1", "Agg")
    assert "GRADEBOOK_TOKEN" not in variables
    assert "PYTEST_CURRENT_TEST" not in variables
    assert original.read_text() == "kept"
    assert not os.path.exists(folder)


@pytest.mark.parametrize("name", ["../out", "a/../../out", "."])
def test_a_file_cannot_be_named_outside_the_folder(start, name):
    with pytest.raises(ValueError, match="inside the scratch folder"), start("", {name: b""}):
        pass


def test_a_child_finds_nothing_of_the_one_before(start, output):
    code = (
        "import numpy; print(hasattr(numpy, 'mark'), os.path.exists('mark')); numpy.mark = open('mark', 'w')"
    )
    assert output(start(code)) == output(start(code)) == ["False False"]


@pytest.mark.parametrize(
    ("code", "fate", "errors"),
    [
        ("sys.exit(3)", "status 3", ""),
        ("sys.exit('why')", "status 1", "why"),
        ("1 / 0", "status 1", "ZeroDivisionError"),
        ("os.write(1, b'half a line'); os._exit(0)", "status 0", ""),
        ("sys.stderr.write('x' * 10**6 + 'the end')", "status 0", "the end"),
        pytest.param("os.abort()", "SIGABRT", "", marks=posix),
    ],
)
def test_an_early_end_is_described(start, code, fate, errors):
    with start(f"print('last words'); {code}") as child:
        replies = child.exchange([b"unread" * 100_000], 2, 10)
        assert next(replies) == b"last words"
        with pytest.raises(Died, match=fate):
            next(replies)
        assert errors in child.errors()
        assert len(child.errors()) <= 8192
        with pytest.raises(Died, match=fate):
            next(child.exchange([b"again"], 1, 10))


def test_a_missing_entry_is_reported(module):
    with python_child(f"{module}:absent", {}, Limits()) as child:
        with pytest.raises(Died):
            next(child.exchange([], 1, 10))
        assert "absent" in child.errors()


def test_threads_get_their_own_children(start, output):
    with ThreadPoolExecutor(8) as pool:
        printed = list(pool.map(lambda number: output(start(f"print({number})")), range(32)))
    assert printed == [[str(number)] for number in range(32)]


@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_pool_workers_get_their_own_children(module, method):
    warm(entry := f"{module}:echo")
    # Workers cannot import this file, so their task is given as text.
    task = """
from perceptron_spec.containment import Limits, python_child
with python_child({!r}, {{}}, Limits()) as child:
    assert list(child.exchange([b"{number}"], 1, 10)) == [b"{number}"]
"""
    tasks = [task.format(entry, number=number) for number in range(16)]
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert len(list(pool.map(exec, tasks, [{}] * 16))) == 16


@pytest.mark.slow
def test_the_usual_libraries_work_within_gradescopes_memory(start, output):
    pytest.importorskip("sklearn")
    pytest.importorskip("pandas")
    code = """
        import asyncio, shutil
        import joblib, matplotlib.pyplot as plt, numpy as np, pandas as pd, scipy.optimize
        from sklearn.linear_model import Perceptron
        from sklearn.model_selection import cross_val_score
        pd.DataFrame({"x": [-2, -1, 1, 2], "y": [0, 0, 1, 1]}).to_csv("a.csv")
        table = pd.read_csv(shutil.copy2("a.csv", "b.csv"))
        print(Perceptron().fit(table[["x"]], table.y).score(table[["x"]], table.y))
        print(len(cross_val_score(Perceptron(), table[["x"]], table.y, cv=2, n_jobs=-1)))
        print(joblib.Parallel(n_jobs=2)(joblib.delayed(abs)(n) for n in (-1, -2)))
        print(scipy.optimize.linprog([1], bounds=[(3, 4)]).fun)
        print((np.ones((500, 500)) @ np.ones((500, 500))).max())
        print(asyncio.run(asyncio.sleep(0, "awake")), pd.Timestamp(0, tz="Asia/Taipei").hour)
        plt.plot([1, 2]); plt.savefig("plot.png")
    """
    assert output(start(code, memory_mb=512)) == ["1.0", "2", "[1, 2]", "3.0", "500.0", "awake 8"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "argv",
    [
        ["octave", "--no-history", "--quiet", "--eval", "disp(2 * input(''))"],
        ["node", "-e", "process.stdin.once('data', n => { console.log(2 * n); process.exit() })"],
        ["sh", "-c", "read n; expr 2 '*' $n | cat"],
        [sys.executable, "-c", "import numpy, perceptron_reference; print(2 * int(input()))"],
    ],
    ids=lambda argv: os.path.basename(argv[0]),
)
def test_installed_programs_run(argv):
    if not shutil.which(argv[0]):
        pytest.skip(f"{argv[0]} is not installed")
    with program_child(argv, {}, Limits()) as child:
        assert list(child.exchange([b"21"], 1, 10)) == [b"42"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
@every_system
def test_a_compiled_program_runs_from_its_place_or_from_the_folder(module, tmp_path):
    source = (
        "#include <iostream>\nint main() { for (int n; std::cin >> n;) std::cout << 2 * n << std::endl; }"
    )
    program = tmp_path / "twice"
    subprocess.run(["g++", "-xc++", "-", "-o", program], input=source, text=True, check=True)
    for name, files in (str(program), {}), ("./twice", {"twice": program}), ("twice", {"twice": program}):
        with program_child([name], files, Limits()) as child:
            assert list(child.exchange([b"1", b"21"], 2, 10)) == [b"2", b"42"]


@every_system
def test_a_program_that_cannot_start_is_named(module):
    missing = pytest.raises(Died, match="no-such-program was not found")
    with missing, program_child(["no-such-program"], {}, Limits()):
        pass
    errors = ""
    with pytest.raises(Died) as end, program_child(["notes"], {"notes": b"text"}, Limits()) as child:
        try:
            next(child.exchange([], 1, 10))
        finally:
            errors = child.errors()
    assert "could not be started" in f"{end.value} {errors}"
