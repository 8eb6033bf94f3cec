"""Entries for children, on this machine and on lesser ones that are imitated here."""

import os
import sys
import textwrap
import time
from contextlib import suppress

import psutil
import pytest

from perceptron_spec.containment import Died, Limits, launch, process, python_child

ENTRY = """
import os, sys
from perceptron_spec.containment import landlock, seccomp

{change}

def echo():
    for line in sys.stdin:
        print(line, end="", flush=True)

def script():
    sys.stdout.reconfigure(line_buffering=True)
    with open("main.py") as file:
        code = file.read()
    exec(code, {{"__name__": "__main__", "os": os, "sys": sys}})
"""
# The fork server imports the entry, so a change made there holds for its children.
MACHINES = {
    "current": "",
    "linux_5_13": "oldest = min(landlock.version(), 1); landlock.version = lambda: oldest",
    "no_landlock": "landlock.version = lambda: 0",
    "no_filter": "seccomp.MACHINES.clear()",
    "few_users": """
def setresgid(group, *rest, real=os.setresgid):
    if group > 65535:
        raise OSError(22, "Invalid argument")
    real(group, *rest)
os.setresgid = setresgid
""",
    "macos": "sys.platform = 'darwin'",
    "windows": "",
}


@pytest.fixture(scope="session")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entries")
    for name, change in MACHINES.items():
        (folder / f"on_{name}.py").write_text(ENTRY.format(change=change))
    sys.path.append(str(folder))
    yield folder
    sys.path.remove(str(folder))


@pytest.fixture
def machine():
    return "current"


@pytest.fixture
def module(entries, machine, monkeypatch):
    if machine != "current" and sys.platform != "linux":
        pytest.skip("other machines are imitated on Linux")
    if machine in ("macos", "windows"):
        monkeypatch.setattr(launch, "CAN_REUSE_IMPORTS", False)
        monkeypatch.setattr(launch, "CAN_FORK", machine == "macos")
        monkeypatch.setattr(process, "server", lambda _, real=process.server: real("on_macos"))
    return f"on_{machine}"


@pytest.fixture
def start(module):
    """Start a child that runs some code."""

    def start(code, files=None, hidden=(), **limits):
        files = {"main.py": textwrap.dedent(code).encode(), **(files or {})}
        return python_child(f"{module}:script", files, Limits(**limits), hidden=hidden)

    return start


@pytest.fixture
def output():
    """The lines that a child prints, given that it ends well."""

    def output(starting):
        lines = []
        with starting as child:
            with pytest.raises(Died) as end:
                lines.extend(line.decode() for line in child.exchange([], 1000, 30))
            assert str(end.value) == "it exited with status 0", child.errors()
        return lines

    return output


@pytest.fixture
def protections(module):
    with python_child(f"{module}:echo", {}, Limits()) as child:
        return child.protections


@pytest.fixture
def gone():
    """Whether some processes and a folder vanish, given a moment."""

    def running(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE

    def gone(folder, *pids):
        deadline = time.monotonic() + 20
        while (left := os.path.exists(folder) or any(map(running, pids))) and time.monotonic() < deadline:
            time.sleep(0.01)
        return not left

    return gone
