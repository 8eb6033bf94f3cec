"""Each limit stops a child that goes past it, and says so."""

import sys
import tracemalloc
from contextlib import ExitStack

import psutil
import pytest

from perceptron_spec.containment import Died, Limits, Stalled, program_child
from perceptron_spec.containment.usage import Usage

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
WAIT = "\nsys.stdin.read()"
EXCESSES = {
    "0.2 s of CPU": ({"cpu_seconds": 0.2}, "while True: pass"),
    "0.2 s of wall": ({"wall_seconds": 0.2}, ""),
    "1 MB of output": ({"output_mb": 1}, "while True: sys.stderr.write('x' * 1000)"),
    "2 MB of output": ({"output_mb": 2}, "while True: sys.stdout.write('x' * 1000)"),
    "4 MB of files": ({"file_mb": 1}, "for n in range(9): open(str(n), 'wb').write(bytes(900_000))"),
    "4 processes": (
        {"processes": 4},
        "import threading as t\nfor n in range(4): t.Thread(target=t.Event().wait).start()",
    ),
}


@pytest.mark.parametrize(
    "machine", ["current", *(pytest.param(name, marks=pytest.mark.slow) for name in ("macos", "windows"))]
)
@pytest.mark.parametrize("words", EXCESSES)
def test_a_limit_is_named(start, words):
    limits, code = EXCESSES[words]
    with start(code + WAIT, **limits) as child, pytest.raises(Died, match=words):
        next(child.exchange([], 1, 10))


@linux
@pytest.mark.parametrize(
    ("code", "limits", "error"),
    [
        ("bytearray(400 << 20)", {"memory_mb": 300}, "MemoryError"),
        ("open('big', 'wb').write(bytes(2 << 20))", {"file_mb": 1}, "File too large"),
        ("import resource as r; r.setrlimit(r.RLIMIT_DATA, (-1, -1))", {}, "not allowed"),
    ],
)
def test_the_kernel_refuses_what_is_too_much_at_once(start, code, limits, error):
    with start(code, **limits) as child:
        with pytest.raises(Died, match="status 1"):
            next(child.exchange([], 1, 10))
        assert error in child.errors()


@linux
@pytest.mark.parametrize(
    ("words", "limits", "code"),
    [
        ("250 MB of memory", {"memory_mb": 250}, "os.fork(); os.fork(); held = b'x' * (70 << 20)"),
        ("8 processes", {"processes": 8}, "for n in range(8): os.fork() or sys.stdin.read()"),
        ("0.2 s of CPU", {"cpu_seconds": 0.2}, "if not os.fork():\n  while True: pass"),
    ],
)
def test_what_it_starts_counts_too(start, words, limits, code):
    with start(code + WAIT, **limits) as child, pytest.raises(Died, match=words):
        next(child.exchange([], 1, 10))


@linux
def test_the_limit_of_cpu_time_is_named_though_the_watch_is_late(start, monkeypatch):
    monkeypatch.setattr("perceptron_spec.containment.child.measure", lambda pids: Usage(runnable=True))
    with start("while True: pass", cpu_seconds=0.2) as child, pytest.raises(Died, match=r"0\.2 s of CPU"):
        next(child.exchange([], 1, 10))


@pytest.mark.parametrize("machine", ["windows"])
def test_memory_is_watched_where_the_kernel_does_not_limit_it(start):
    with (
        start("held = b'x' * (120 << 20)" + WAIT, memory_mb=100) as child,
        pytest.raises(Died, match="memory"),
    ):
        next(child.exchange([], 1, 10))


@linux
def test_a_program_that_writes_too_large_a_file_is_stopped():
    argv = ["dd", "if=/dev/zero", "of=big", "bs=1M", "count=2"]
    with program_child(argv, {}, Limits(file_mb=1)) as child, pytest.raises(Died, match="1 MB for one file"):
        next(child.exchange([], 1, 10))


def test_the_files_that_it_is_given_do_not_count(start, output):
    code = "import time; time.sleep(0.15); print(os.path.getsize('data') >> 20)"
    assert output(start(code, {"data": bytes(6 << 20)}, file_mb=1)) == ["6"]


def test_a_flood_of_short_lines_costs_the_parent_no_more_than_its_size(start, gone):
    with start("print(os.getcwd()); input()\nwhile True: print('\\n' * 10_000)", output_mb=4) as child:
        folder = next(child.exchange([], 1, 10))
        tracemalloc.start()
        child.exchange([b"go"], 0, 10)
        ended = gone(folder)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert ended
    assert peak < 8 << 20


@pytest.mark.parametrize(
    ("code", "words"), [("while True: pass", "0.1 s of CPU"), (WAIT, "waited for 0.3 s")]
)
def test_patience_ends_a_child_that_does_not_answer(start, code, words):
    with start(f"print(os.getpid())\n{code}") as child:
        pid = int(next(child.exchange([], 1, 10)))
        with pytest.raises(Stalled, match=words):
            next(child.exchange([], 1, 0.1))
        assert not psutil.pid_exists(pid)


WORK = """
import time
for line in sys.stdin:
    end = time.process_time() + float(line)
    while time.process_time() < end: pass
    print("done")
"""


def test_patience_is_for_each_reply(start):
    with start(WORK) as child:
        assert list(child.exchange([b"0"], 1, 10)) == [b"done"]
        assert list(child.exchange([b"0.08"] * 6, 6, 0.15)) == [b"done"] * 6


@linux
@pytest.mark.slow
def test_waiting_for_a_core_uses_no_patience(start):
    """With an eighth of a core, the reply takes longer than even its allowance for sleep."""
    pinned = f"os.sched_setaffinity(0, {psutil.Process().cpu_affinity()[:1]}); print()\n"
    with ExitStack() as stack:
        for code in ["while True: pass"] * 7 + [WORK]:
            child = stack.enter_context(start(pinned + code))
            next(child.exchange([], 1, 10))
        assert list(child.exchange([b"0.15"], 1, 0.2)) == [b"done"]


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
def test_a_senseless_limit_is_refused(value):
    with pytest.raises(ValueError, match="cpu_seconds must be above 0"):
        Limits(cpu_seconds=value)
