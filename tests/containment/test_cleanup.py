"""Nothing is left running or on disk, whatever ends first."""

import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from perceptron_spec.containment import Died

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
# It leaves an orphan, which tries to become a daemon.
FAMILY = """
import contextlib, signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = os.getpid()
if not os.fork():
    if os.fork():
        os._exit(0)
    with contextlib.suppress(OSError):
        os.setsid()
    print(os.getcwd(), child, os.getpid(), sep="\\n")
    time.sleep(60)
input()
"""


@pytest.mark.parametrize("machine", ["current", "no_filter"])
def test_leaving_the_block_ends_everything(start):
    with start(FAMILY) as child:
        folder, *pids = child.exchange([], 3, 10)
        assert all(psutil.pid_exists(int(pid)) for pid in pids)
    assert not any(psutil.pid_exists(int(pid)) for pid in pids)
    assert not os.path.exists(folder)


def test_the_childs_own_end_ends_everything(start, gone):
    with start(FAMILY) as child:
        left = list(child.exchange([], 3, 10))
        with pytest.raises(Died, match="status 0"):
            next(child.exchange([b"end"], 1, 10))
        assert gone(*left)


@pytest.mark.parametrize("number", [signal.SIGINT, 9], ids=["Ctrl-C", "kill"])
def test_the_callers_end_ends_everything(module, entries, gone, number):
    code = f"""
import signal, time
from perceptron_spec.containment import Limits, python_child
signal.signal(signal.SIGINT, signal.default_int_handler)
with python_child("{module}:script", {{"main.py": {FAMILY.encode()}}}, Limits()) as child:
    print(b" ".join(child.exchange([], 3, 10)).decode(), flush=True)
    for _ in range(600):  # a signal that comes just before one long sleep does not wake it
        time.sleep(0.1)
"""
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, cwd=entries, stdout=subprocess.PIPE, start_new_session=True) as caller:
        folder, *pids = caller.stdout.readline().split()
        ours = [process.pid for process in psutil.Process(caller.pid).children(recursive=True)]
        os.killpg(caller.pid, number)
    assert caller.returncode == -number
    assert len(ours) in (4, 5)  # Server, warden, child, orphan, and perhaps the orphan's parent.
    assert gone(folder, *pids, *ours)


def test_the_wardens_end_ends_everything(start, gone):
    with start(FAMILY) as child:
        folder, *pids = child.exchange([], 3, 10)
        psutil.Process(int(pids[0])).parent().kill()
        with pytest.raises(Died, match="SIGKILL"):
            next(child.exchange([], 1, 10))
    assert gone(folder, *pids)


def test_a_killed_server_is_replaced_and_its_children_go_on(start, output, gone):
    with start("print(os.getppid()); print(input())") as child:
        server = psutil.Process(int(next(child.exchange([], 1, 10)))).parent()
        server.kill()
        assert gone("", server.pid)
        assert output(start("print('new')")) == ["new"]
        assert list(child.exchange([b"old"], 1, 10)) == [b"old"]


@pytest.mark.parametrize(
    "code",
    [
        "os.mkdir('locked', 0o300); open('locked/a', 'w')",
        "for n in range(1100): os.mkdir('a'); os.chdir('a')",
    ],
)
def test_an_awkward_folder_is_removed(start, code):
    with start(f"print(os.getcwd())\n{code}") as child:
        folder = next(child.exchange([], 1, 10))
        with pytest.raises(Died):
            next(child.exchange([], 1, 10))
    assert not os.path.exists(folder)


def test_no_descriptor_or_thread_is_left(start, output):
    output(start(""))
    before = psutil.Process().num_fds(), threading.active_count()
    for _ in range(5):
        output(start(""))
    assert (psutil.Process().num_fds(), threading.active_count()) == before
