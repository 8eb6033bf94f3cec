"""Measure what a child's processes use, all together."""

import math
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import psutil

BLOCK = 4096  # What even an empty file is charged, so that their number is bounded too.


@dataclass
class Usage:
    cpu: float = 0
    memory: int = 0
    tasks: int = 0
    runnable: bool = False  # Whether any thread is at work or waiting for a core. Only Linux tells.


def measure(pids: Iterable[int]) -> Usage:
    usage = Usage()
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            with process.oneshot():
                usage.cpu += sum(process.cpu_times()[:4])  # Its own, and that of children it has reaped.
                usage.tasks += (count := process.num_threads())
                threads = [process]
                if sys.platform == "linux":
                    if count > 1:
                        threads = [psutil.Process(thread.id) for thread in process.threads()]
                    busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                    usage.runnable |= any(thread.status() in busy for thread in threads)
                # The first thread may have ended, or all of them.
                usage.memory += sum(thread.memory_info().rss for thread in threads[-1:])
    return usage


def disk_use(folder: str, enough: float = math.inf) -> float:
    """The bytes in `folder`, counted until there are `enough`. Infinite if it has hidden a part."""
    total, folders = 0, [folder]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        total += max(entry.stat(follow_symlinks=False).st_size, BLOCK)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    if total > enough:
                        return total
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError:
            return math.inf
    return total
