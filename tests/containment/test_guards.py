"""What a child may not reach. Every target is a file, server or process that the test makes."""

import os
import platform
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from perceptron_spec.containment import Limits, environment, landlock, program_child, seccomp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these guards are Linux's")
every_linux = pytest.mark.parametrize(
    "machine", ["current", "few_users", "linux_5_13", "no_landlock", "no_filter"]
)
NOBODY = 65534
ATTEMPTS = {
    "files": [
        "open(secret).read()",
        "os.listdir(outside)",
        "open(secret, 'a').write('more')",
        "open(outside + '/new', 'w')",
        "os.link(secret, 'hard'); open('hard').read()",
        "os.symlink(secret, 'soft'); open('soft').read()",
        "open(f'/proc/{bystander}/cmdline').read()",
        "subprocess.run(['cat', secret], check=True, capture_output=True)",
        "os.chmod(secret, 0o600); assert os.stat(secret).st_mode & 0o777 == 0o600",
        "os.utime(secret, (1, 1)); assert os.stat(secret).st_mtime == 1",
        "os.open(secret, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(secret, 0)",
        "os.remove(secret)",
    ],
    "network": [
        "socket.socket().connect(tcp)",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', udp)",
        "socket.socket(socket.AF_UNIX).connect(unix)",
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix_datagrams)",
        "socket.create_server(('127.0.0.1', 0))",
    ],
    "signals": ["os.kill(os.getppid(), 0)", "os.kill(tests, 0)", "os.kill(bystander, signal.SIGTERM)"],
    "cleanup": ["subprocess.run('true', start_new_session=True)"],
}
TRY_EACH = """
import os, signal, socket, subprocess
for attempt in {attempts!r}:
    try:
        exec(attempt, globals() | {targets!r})
        print(attempt)
    except (OSError, AssertionError, subprocess.CalledProcessError):
        pass
"""


@pytest.fixture
def targets():
    """Open to every user, and owned by the one that a child may become, so only a guard can be in the way."""
    with ExitStack() as stack:
        outside = stack.enter_context(tempfile.TemporaryDirectory())
        found = {"outside": outside, "secret": f"{outside}/secret", "tests": os.getpid()}
        Path(found["secret"]).write_text("answers")
        for name, family, kind, address in [
            ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("unix", socket.AF_UNIX, socket.SOCK_STREAM, f"{outside}/stream"),
            ("unix_datagrams", socket.AF_UNIX, socket.SOCK_DGRAM, f"{outside}/datagrams"),
        ]:
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            found[name] = server.getsockname()
        owner = NOBODY if os.getuid() == 0 else os.getuid()
        for path in outside, *Path(outside).iterdir():
            os.chmod(path, 0o777)
            os.chown(path, owner, -1)
        bystander = stack.enter_context(subprocess.Popen(["sleep", "60"], user=owner))
        stack.callback(bystander.kill)
        yield found | {"bystander": bystander.pid}


@pytest.fixture
def fenced(protections):
    if not protections["files"]:
        pytest.skip("this kernel has no Landlock")


def test_every_attempt_succeeds_when_nothing_is_contained(targets, tmp_path):
    attempts = [attempt for kind in ATTEMPTS.values() for attempt in kind]
    code = TRY_EACH.format(attempts=attempts, targets=targets)
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.splitlines() == attempts


@every_linux
def test_each_protection_that_is_claimed_holds(start, output, protections, targets):
    attempts = [attempt for name in ATTEMPTS if protections[name] for attempt in ATTEMPTS[name]]
    assert output(start(TRY_EACH.format(attempts=attempts, targets=targets))) == []


def test_a_program_is_held_as_a_function_is(output, protections, targets):
    attempts = [attempt for name in ATTEMPTS if protections[name] for attempt in ATTEMPTS[name]]
    code = TRY_EACH.format(attempts=attempts, targets=targets)
    assert output(program_child([sys.executable, "-c", code], {}, Limits())) == []


@pytest.mark.parametrize(
    ("machine", "lost"),
    [
        ("current", set()),
        ("few_users", set()),
        ("linux_5_13", set()),
        ("no_landlock", {"files"}),
        ("no_filter", {"files", "network", "cleanup"}),
        ("macos", {"files", "network", "cleanup", "signals", "privileges"}),
        ("windows", {"files", "network", "cleanup", "signals", "privileges"}),
    ],
)
def test_what_a_machine_cannot_give_is_reported(protections, lost):
    if not landlock.version() or platform.machine() not in seccomp.MACHINES:
        pytest.skip("this machine is itself a lesser one")
    off = {name for name, on in protections.items() if not on}
    assert lost <= off <= (lost | {"signals", "privileges"} if lost else lost)


@every_linux
def test_root_is_given_up(start, output, protections):
    code = """
        print(*os.getresuid(), *os.getresgid(), *os.getgroups())
        status = dict(line.split(":", 1) for line in open("/proc/self/status"))
        print(status["CapPrm"].strip(), status["NoNewPrivs"].strip())
    """
    ids, status = output(start(code))
    capabilities, no_new_privileges = status.split()
    assert "0" not in ids.split()
    assert no_new_privileges == "1"
    assert int(capabilities, 16) in (0, 2, 4)  # At most one, to reach a Python in root's own folder.
    assert protections["privileges"] == (int(capabilities, 16) == 0 or protections["files"])


def test_a_program_may_be_reached_through_a_link_in_a_closed_folder(tmp_path, output):
    tmp_path.chmod(0o700)
    (tmp_path / "echo").symlink_to(shutil.which("echo"))
    assert output(program_child([str(tmp_path / "echo"), "here"], {}, Limits())) == ["here"]


def test_one_child_cannot_read_anothers_folder(fenced, start, output):
    with start("print(os.getcwd()); input()") as other:
        folder = next(other.exchange([], 1, 10)).decode()
        attempts = ["open(folder + '/main.py')", "os.listdir(folder)", "os.listdir(os.path.dirname(folder))"]
        assert output(start(TRY_EACH.format(attempts=attempts, targets={"folder": folder}))) == []


def test_a_hidden_path_is_cut_out_of_a_readable_one(fenced, output, tmp_path):
    for name in "tools/helper", "course/data", "course/class/ann", "course/grades":
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(name + "\n")
    (tmp_path / "link").symlink_to(tmp_path / "course/class")
    code = f"cd {tmp_path}; cat tools/helper course/data course/class/ann course/grades link/ann"
    code += "; echo more >> tools/helper; true"
    hidden = [tmp_path / "link", tmp_path / "course/grades"]
    child = program_child(["sh", "-c", code], {}, Limits(), readable=[tmp_path], hidden=hidden)
    assert output(child) == ["tools/helper", "course/data"]
    assert (tmp_path / "tools/helper").read_text() == "tools/helper\n"


@pytest.mark.slow
@pytest.mark.parametrize("working_in", ["project", "elsewhere"])
def test_editable_installs_can_be_imported_but_the_working_folder_is_not_read(fenced, tmp_path, working_in):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    site = next(tmp_path.glob("venv/lib/*/site-packages")).relative_to(tmp_path)
    ours = [*environment.libraries(), *(source.parent for source in environment.sources(""))]
    hook = f"""
import importlib.util, sys
class Finder:
    def find_spec(name, *_):
        if name == "hooked":
            return importlib.util.spec_from_file_location(name, "{tmp_path}/other/hooked.py")
sys.meta_path.append(Finder)
"""
    for name, text in {
        "project/listed/__init__.py": "",
        "other/hooked.py": "",
        f"{working_in}/diary": "private",
        f"{site}/a.pth": "\n".join(map(str, [*ours, tmp_path / "project", "import hook"])),
        f"{site}/hook.py": hook,
        f"{site}/hooked-1.dist-info/direct_url.json": '{"dir_info": {"editable": true}}',
        f"{site}/hooked-1.dist-info/top_level.txt": "hooked\n",
        "entry.py": f"def main():\n  import listed, hooked\n  open('{tmp_path}/{working_in}/diary')",
        "caller.py": "from perceptron_spec.containment import *\n"
        "with python_child('entry:main', {}, Limits()) as child:\n"
        "  try: next(child.exchange([], 1, 10))\n"
        "  except Died: print(child.errors())",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(text)
    command = [tmp_path / "venv/bin/python", tmp_path / "caller.py"]
    errors = subprocess.check_output(command, cwd=tmp_path / working_in, text=True)
    assert re.search(r"PermissionError: .*diary", errors), errors


@pytest.mark.parametrize(
    ("column", "header"), [(0, "x86_64-linux-gnu/asm/unistd_64.h"), (1, "asm-generic/unistd.h")]
)
def test_system_call_numbers_are_those_of_the_kernels_headers(column, header):
    if not (path := Path("/usr/include", header)).exists():
        pytest.skip(f"{path} is not installed")
    defined = {
        name: int(number) for name, number in re.findall(r"__NR(?:3264)?_(\w+)\s+(\d+)", path.read_text())
    }
    assert {name: both[column] for name, both in seccomp.NUMBERS.items()} == {
        name: defined.get(name) for name in seccomp.NUMBERS
    }
