"""Long-lived worker processes. One that dies costs only its own task, and none outlives its parent.

In the standard pools a death breaks the whole pool, and workers wait for ever on a killed parent.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any


class Lost(Exception):
    """A task raised, or its worker died."""


def run_all[Task, Answer](
    function: Callable[[Task], Answer], tasks: Iterable[tuple[str, Task]], jobs: int
) -> Generator[tuple[str, Answer | Lost]]:
    """Yield each task's key with its answer, as they finish."""
    processes: dict[Connection, BaseProcess] = {}
    busy: dict[Connection, str] = {}
    idle: list[Connection] = []

    def collect() -> tuple[str, Answer | Lost]:
        pipe: Any = wait(busy)[0]
        key = busy.pop(pipe)
        try:
            answer = pipe.recv()
        except EOFError, OSError:
            pipe.close()
            processes.pop(pipe).join()
            return key, Lost("the process that was checking it was killed")
        idle.append(pipe)
        return key, answer

    try:
        for key, task in tasks:
            if len(busy) == jobs:
                yield collect()
            if not idle:
                ours, theirs = multiprocessing.Pipe()
                process = multiprocessing.get_context("spawn").Process(target=_serve, args=(function, theirs))
                with theirs:
                    process.start()
                processes[ours] = process
                idle.append(ours)
            pipe = idle.pop()
            busy[pipe] = key
            with suppress(OSError):  # It has died, which `collect` reports.
                pipe.send(task)
        while busy:
            yield collect()
    finally:
        for pipe, worker in processes.items():
            pipe.close()
            if pipe in busy:
                worker.kill()
        for worker in processes.values():
            worker.join()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(function: Callable[[Any], object], pipe: Connection) -> None:
    gc.set_threshold(50_000)  # or each collection walks the cached cases again
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and ends us.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each worker has one core.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            try:
                answer = function(task)
            except Exception as error:
                answer = Lost(f"{type(error).__name__}: {error}")
            pipe.send(answer)
