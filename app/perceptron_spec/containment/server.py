"""The fork server. For each child it forks a warden, which starts the child and clears up after it.

The server is sent nothing but file descriptors, so no child finds another's data in its memory.
"""

import gc
import importlib
import importlib.util
import os
import pkgutil
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from . import kernel
from .confine import confine
from .environment import home_variables
from .process import PREFIX, Job


def serve(entry: str, temporary: str) -> None:
    """Serve the socket on standard input until every caller has closed it."""
    module = entry.partition(":")[0]
    for name in ("numpy", module) if entry else ():
        with suppress(Exception):  # The child meets the same error, and reports it.
            importlib.import_module(name)
    gc.freeze()  # So that a child's collections do not copy the server's pages.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    callers = socket.socket(fileno=os.dup(0))
    rehearse = getattr(sys.modules.get(module), "rehearse", None)
    for served, descriptors in enumerate(iter(lambda: socket.recv_fds(callers, 1, 4)[1], [])):
        if served == 1 and rehearse:  # It would not repay a lone child.
            rehearse()
            gc.freeze()
        _fork(_ward, callers, descriptors, temporary)
        for descriptor in descriptors:
            os.close(descriptor)


def _fork(function: Callable[..., object], *arguments: object) -> int:
    """Call `function` in a new process, which then ends as Python would."""
    if pid := os.fork():
        return pid
    status = 1
    try:
        function(*arguments)
        status = 0
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            status = (stop.code or 0) & 0xFF
        else:
            print(stop.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        for stream in sys.stdout, sys.stderr:
            with suppress(BaseException):
                stream.flush()
        os._exit(status)


def _ward(callers: socket.socket, descriptors: Sequence[int], temporary: str) -> None:
    callers.close()
    os.dup2(1, 0)  # With no copy of the socket left here, callers can tell if the server is gone.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if sys.platform == "linux":
        kernel.prctl(kernel.SET_CHILD_SUBREAPER, 1)  # Orphans come to us.
    caller, streams = Connection(descriptors[0]), descriptors[1:]
    with suppress(EOFError, ConnectionError):
        folder = tempfile.mkdtemp(prefix=PREFIX, dir=temporary)
        try:
            caller.send(folder)
            if (job := caller.recv()) is None:
                return
            pid = _fork(_run, job, folder, caller, streams)
            try:
                _await_end(pid, caller, job.limits.wall_seconds + 1)
            finally:
                status = _kill_all(pid)
        finally:
            _remove(folder)
        caller.send(status)


def _await_end(pid: int, caller: Connection, seconds: float) -> None:
    """Return once the child ends, the caller says stop or is gone, time is up, or we are told to end."""
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for number in signal.SIGCHLD, signal.SIGTERM, signal.SIGALRM:
        signal.signal(number, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    # It is left unreaped, so that its group's number cannot pass to another before the kill.
    while not _ended(pid):
        ready = select.select([caller.fileno(), signals], [], [])[0]
        if ready != [signals] or os.read(signals, 1)[0] != signal.SIGCHLD:
            return


def _ended(pid: int) -> bool:
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _kill_all(pid: int) -> int:
    """Kill the child and all that it started. Returns its exit status."""
    for kill in os.kill, os.killpg:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies.
            kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for stray in psutil.Process().children(recursive=True):
                    with suppress(psutil.Error):
                        stray.kill()
    return status


def _remove(folder: str) -> None:
    try:
        shutil.rmtree(folder)
    except OSError, RecursionError:  # It holds folders that are locked, or nested very deep.
        subprocess.run(["chmod", "-R", "u+rwx", folder], check=False)
        subprocess.run(["rm", "-rf", folder], check=False)


def _run(job: Job, folder: str, caller: Connection, streams: Sequence[int]) -> None:
    os.setsid()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.update(home_variables(folder))
    # Python lists its import folders now, since one that holds a hidden path can't be listed later.
    importlib.util.find_spec("no such module")
    # The readable paths are resolved, and the way to one may lead through a link in a closed folder.
    routes = [sys.executable, *sys.path, *job.argv[:1]]
    caller.send((os.getpid(), confine(folder, job.readable, routes, job.limits)))
    caller.close()
    if not job.argv:
        tempfile.tempdir = None
        # The server's own were opened on other kinds of file.
        sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
        sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
        pkgutil.resolve_name(job.entry)()
        return
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execv(job.argv[0], job.argv)
    except OSError as error:
        sys.exit(f"{job.argv[0]} could not be started: {error.strerror}")
