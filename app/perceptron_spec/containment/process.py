"""A running child, as its caller holds it: forked under a warden, or spawned where fork is missing."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from . import environment
from .limits import Limits
from .usage import disk_use

PREFIX = "perceptron-spec-"

Files = Mapping[str, Path | bytes]

_servers: dict[str, socket.socket] = {}
_starting = threading.Lock()


class Job(NamedTuple):
    entry: str
    argv: list[str]  # Empty to call the entry in a fork of the server.
    readable: list[str]
    limits: Limits


class Died(Exception):
    """The child ended, or went past a limit. The message says how."""


class Forked:
    """Started through the fork server, under a warden that clears up even if we are killed."""

    def __init__(self, job: Job, files: Files, stack: ExitStack) -> None:
        self._warden, theirs = Pipe()
        stack.callback(self._release)
        with theirs, ExitStack() as sent:
            self.stdin, stdin = _pipe("wb", stack, sent)
            self.stdout, stdout = _pipe("rb", stack, sent)
            self.stderr, stderr = _pipe("rb", stack, sent)
            _send("" if job.argv else job.entry, [theirs.fileno(), stdin, stdout, stderr])
        try:
            self.folder: str = self._warden.recv()
            _copy(files, self.folder)
            self.given = disk_use(self.folder)
            self._warden.send(job)
            started = self._warden.recv()
        except EOFError, ConnectionError:
            raise Died("it could not be started, as the process that starts it has ended") from None
        if isinstance(started, int):
            cause = self.stderr.read(4096).decode(errors="replace").strip().rpartition("\n")[2]
            raise Died(f"it could not be contained, so it was not run: {cause}")
        self.pid: int = started[0]
        self.protections: dict[str, bool] = started[1]

    def members(self) -> list[int]:
        """The child and all that it started."""
        found = []
        for pid in psutil.pids():
            with suppress(OSError):
                if os.getpgid(pid) == self.pid:
                    found.append(pid)
        return found

    def wait(self, seconds: float) -> int | None:
        """Its exit status, if it ends in that time."""
        try:
            return int(self._warden.recv()) if self._warden.poll(seconds) else None
        except EOFError, ConnectionError:
            # The warden was killed, so its work falls to us.
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
            shutil.rmtree(self.folder, ignore_errors=True)
            return -signal.SIGKILL

    def kill(self) -> None:
        with suppress(OSError):
            self._warden.send(None)

    def _release(self) -> None:
        self.kill()
        with self._warden, suppress(EOFError, ConnectionError):
            while True:  # The warden hangs up once nothing is left.
                self._warden.recv()


class Spawned:
    """Started directly, with nothing but our watch to hold it."""

    def __init__(self, job: Job, files: Files, stack: ExitStack) -> None:
        scratch = tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True)
        self.folder = stack.enter_context(scratch)
        _copy(files, self.folder)
        self.given = disk_use(self.folder)
        self.protections: dict[str, bool] = {}
        # Windows does not look for a program in the folder that it starts in.
        argv = [os.path.join(self.folder, job.argv[0]), *job.argv[1:]]
        variables = environment.variables() | environment.home_variables(self.folder)
        with ExitStack() as sent:
            self.stdin, stdin = _pipe("wb", stack, sent)
            self.stdout, stdout = _pipe("rb", stack, sent)
            self.stderr, stderr = _pipe("rb", stack, sent)
            try:
                self._popen = subprocess.Popen(
                    argv, stdin=stdin, stdout=stdout, stderr=stderr, cwd=self.folder, env=variables
                )
            except OSError as error:
                raise Died(f"it could not be started: {job.argv[0]}: {error.strerror}") from None
        stack.enter_context(self._popen)
        stack.callback(self.kill)
        self.pid = self._popen.pid

    def members(self) -> list[int]:
        with suppress(psutil.Error):
            if self._popen.poll() is None:
                return [self.pid, *(child.pid for child in psutil.Process(self.pid).children(recursive=True))]
        return []

    def wait(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._popen.wait(seconds)
        return None

    def kill(self) -> None:
        for pid in self.members():
            with suppress(psutil.Error):
                psutil.Process(pid).kill()


Process = Forked | Spawned


def server(entry: str) -> socket.socket:
    """The socket of the fork server for `entry`, which is started if need be."""
    with _starting:
        if entry not in _servers:
            ours, theirs = socket.socketpair()
            serve = f"{__package__}.server:serve"
            with theirs:
                process = subprocess.Popen(
                    environment.python_command(entry, serve, entry, tempfile.gettempdir()),
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    cwd="/",
                    env=environment.variables(),
                    start_new_session=True,  # Out of reach of Ctrl-C, so that wardens live to clear up.
                )
            for step in process.wait, process.kill, ours.close:
                atexit.register(step)
            _servers[entry] = ours
        return _servers[entry]


def _send(entry: str, descriptors: list[int]) -> None:
    try:
        socket.send_fds(server(entry), [b"."], descriptors)
    except ConnectionError:  # Something killed the server.
        _servers.pop(entry, None)
        socket.send_fds(server(entry), [b"."], descriptors)


def _pipe(mode: str, kept: ExitStack, sent: ExitStack) -> tuple[IO[bytes], int]:
    """Our end of a new pipe, and the child's."""
    reading, writing = os.pipe()
    ours, theirs = (reading, writing) if mode == "rb" else (writing, reading)
    sent.callback(os.close, theirs)
    return kept.enter_context(open(ours, mode, buffering=0)), theirs


def _copy(files: Files, folder: str) -> None:
    for name, content in files.items():
        target = Path(os.path.normpath(os.path.join(folder, name)))
        if Path(folder) not in target.parents:
            raise ValueError(f"{name!r} is not a name inside the scratch folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            target.write_bytes(content)
        else:
            shutil.copyfile(content, target)
        target.chmod(0o700)  # It may be the program, and the child cannot change modes.
