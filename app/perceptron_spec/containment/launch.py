"""The two ways to start a child: a function of ours, or any program."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import environment
from .child import Child
from .limits import Limits
from .process import Died, Files, Forked, Job, Spawned, server

CAN_FORK = hasattr(os, "fork")
# Apple's libraries, which numpy uses there, are not safe to use after a fork.
CAN_REUSE_IMPORTS = sys.platform == "linux"


def warm(entry: str) -> None:
    """Start the fork server for `entry` without waiting, so that its imports overlap the caller's."""
    if CAN_FORK:
        server(entry if CAN_REUSE_IMPORTS else "")


@contextmanager
def python_child(entry: str, files: Files, limits: Limits, *, hidden: Sequence[Path] = ()) -> Iterator[Child]:
    """Call `module:function` in a scratch folder that holds `files`. It talks on descriptors 0 and 1.

    Raises Died if it cannot be started, as `program_child` does.
    """
    argv = [] if CAN_REUSE_IMPORTS else environment.python_command(entry, entry)
    with _start(Job(entry, argv, _readable(environment.python_paths(entry), hidden), limits), files) as child:
        yield child


@contextmanager
def program_child(
    argv: Sequence[str],
    files: Files,
    limits: Limits,
    *,
    readable: Sequence[Path] = (),
    hidden: Sequence[Path] = (),
) -> Iterator[Child]:
    """Run a program, which is one of `files` or is found as a shell would, and may read `readable` too."""
    program, paths = argv[0], environment.python_paths("") + environment.real(readable)
    if Path(program) not in map(Path, files):
        if not (found := shutil.which(program)):
            raise Died(f"it could not be started: {program} was not found, or is not a program")
        program = os.path.abspath(found)
        paths += environment.program_paths(program)
    with _start(Job("", [program, *argv[1:]], _readable(paths, hidden), limits), files) as child:
        yield child


def _readable(paths: list[str], hidden: Sequence[Path]) -> list[str]:
    secrets = environment.real([*hidden, tempfile.gettempdir()])  # Other children's folders lie there.
    return list(environment.without({*environment.system_paths(), *paths}, secrets))


@contextmanager
def _start(job: Job, files: Files) -> Iterator[Child]:
    with ExitStack() as stack:
        child = Child((Forked if CAN_FORK else Spawned)(job, files, stack), job.limits)
        stack.callback(child.close)
        yield child
