"""Talk to a child in lines, and watch what it uses."""

import queue
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .limits import MB, Limits
from .process import Died, Process
from .usage import disk_use, measure

TICK = 0.05  # Seconds between measurements.
SLEEP_ALLOWANCE = 3  # A reply may sleep for this many times its patience.
TAIL = 8192  # Bytes of stderr that are kept.
CHUNK = 1 << 16


class Stalled(Exception):
    """The child took too long over one reply, and was stopped."""


class Child:
    """A contained process. Threads serve its three pipes, so neither side can block the other."""

    def __init__(self, process: Process, limits: Limits) -> None:
        self.protections = {
            **dict.fromkeys(("files", "network", "signals", "privileges", "cleanup"), False),
            **dict.fromkeys(("cpu", "wall", "memory", "output", "disk", "processes"), True),
            **process.protections,
        }
        self._process, self._limits = process, limits
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        # Whole lines, kept in blocks until they are wanted: a flood of short ones must not fill our memory.
        self._blocks: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lines: deque[bytes] = deque()
        self._asked = self._answered = self._output_size = self._errors_size = 0
        self._tail = b""
        self._cpu = self._asleep = 0.0
        self._fate = ""
        self._ended = False
        self._pumps = [
            threading.Thread(target=pump, daemon=True)
            for pump in (self._write, self._read_replies, self._read_errors)
        ]
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        for thread in *self._pumps, self._watcher:
            thread.start()

    def exchange(self, requests: Sequence[bytes], replies: int, patience: float) -> Iterator[bytes]:
        """Send the lines in `requests`, and yield the next `replies` lines as they come, without line ends.

        `patience` is the CPU time that one reply may take. Raises Stalled or Died, after which the child is
        gone. Replies that an earlier exchange left unread are dropped.
        """
        self._requests.put(b"".join(line.removesuffix(b"\n") + b"\n" for line in requests))
        first, self._asked = self._asked, self._asked + replies
        return self._receive(first, self._asked, patience)

    def errors(self) -> str:
        """The end of what it wrote to stderr."""
        return self._tail.decode(errors="replace")

    def close(self) -> None:
        self._stop("it was stopped")
        self._watcher.join()

    def _receive(self, first: int, end: int, patience: float) -> Iterator[bytes]:
        while self._answered < end:
            if not self._lines:
                self._lines.extend(self._next_block(patience).split(b"\n"))
            line = self._lines.popleft().removesuffix(b"\r")
            self._answered += 1
            if self._answered > first:
                yield line

    def _next_block(self, patience: float) -> bytes:
        since = None
        while not self._ended:
            try:
                block = self._blocks.get(timeout=TICK)
            except queue.Empty:
                # Readings lag by a tick, so counting starts now: no earlier work is charged to this reply.
                since = since or (self._cpu, self._asleep)
                if self._cpu - since[0] > patience:
                    raise self._stall(f"it used {patience:g} s of CPU time without answering") from None
                if self._asleep - since[1] > (allowed := SLEEP_ALLOWANCE * patience):
                    raise self._stall(f"it slept or waited for {allowed:g} s without answering") from None
            else:
                if block is not None:
                    return block
                self._ended = True
        raise Died(self._fate)

    def _stall(self, words: str) -> Stalled:
        self._stop(words)
        self._watcher.join()
        self._ended = True
        return Stalled(words)

    def _stop(self, fate: str) -> None:
        if not self._fate:
            self._fate = fate
            self._process.kill()

    def _write(self) -> None:
        with suppress(OSError, ValueError):  # It has ended, which the watch reports.
            while (data := self._requests.get()) is not None:
                left = memoryview(data)
                while left:
                    left = left[self._process.stdin.write(left) :]

    def _read_replies(self) -> None:
        partial = bytearray()
        while chunk := self._process.stdout.read(CHUNK):
            self._output_size += len(chunk)
            if self._flooded():
                return
            lines, line_end, rest = chunk.rpartition(b"\n")
            if line_end:
                self._blocks.put(bytes(partial + lines))
                partial.clear()
            partial += rest

    def _read_errors(self) -> None:
        while chunk := self._process.stderr.read(CHUNK):
            self._errors_size += len(chunk)
            self._tail = (self._tail + chunk)[-TAIL:]
            if self._flooded():
                return

    def _flooded(self) -> bool:
        if flooded := self._output_size + self._errors_size > self._limits.output_mb * MB:
            self._stop(self._limits.exceeded("output"))
        return flooded

    def _watch(self) -> None:
        started, status = time.monotonic(), None
        try:
            while status is None:
                status = self._process.wait(TICK)
                # Also once it has ended: if we were suspended, its warden has kept the time.
                if time.monotonic() - started > self._limits.wall_seconds:
                    self._stop(self._limits.exceeded("wall"))
                elif status is None and (limit := self._exceeded()):
                    self._stop(self._limits.exceeded(limit))
        finally:
            self._process.kill()
            self._requests.put(None)
            for pump in self._pumps:
                pump.join(timeout=5)  # Outside Linux, a stray process can hold a pipe open.
            self._stop("it could not be watched" if status is None else _describe(status, self._limits))
            self._blocks.put(None)

    def _exceeded(self) -> str | None:
        """Take the measurements, and name a limit that they are past."""
        process, limits = self._process, self._limits
        usage = measure(process.members())
        if usage.cpu <= self._cpu and not usage.runnable:
            self._asleep += TICK
        self._cpu = max(usage.cpu, self._cpu)
        room = process.given + limits.disk_mb * MB
        past = {
            "processes": usage.tasks > limits.processes,
            "memory": usage.memory > limits.memory_mb * MB,
            "disk": disk_use(process.folder, room) > room,
            "cpu": self._cpu > limits.cpu_seconds,
        }
        return next((limit for limit in past if past[limit]), None)


def _describe(status: int, limits: Limits) -> str:
    if status >= 0:
        return f"it exited with status {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    if limit := {"SIGXFSZ": "file", "SIGXCPU": "cpu"}.get(name):
        return limits.exceeded(limit)
    return f"it was ended by {name} ({signal.strsignal(-status)})"
