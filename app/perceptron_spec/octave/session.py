"""One Octave process, which runs a line of code at a time and says what it saw."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from perceptron_properties.runs import Gone
from perceptron_spec.containment import Child
from perceptron_spec.octave.program import Program
from perceptron_spec.protocol import replies

ARGUMENTS = ("--norc", "--no-history", "--no-window-system", "--quiet", "--eval", "__serve")
REPLY_SECONDS = 10.0


@dataclass(frozen=True)
class Plan:
    """What to watch in a run, and when to cut it short. Time is counted in turns of loops."""

    turns: int
    idle_wrong: int  # with no update, while some point is wrong
    idle_right: int = 0
    steps: int = 0
    survey: bool = False  # watch every variable, each for `steps` changes
    walk: tuple[int, ...] = ()  # or the weights, and the bias if it is apart
    signed: Any = ()  # the matrix that takes those to y·score
    starts: Sequence[int] = ()  # sites that end the run, once there has been an update
    beside: Sequence[int] = ()  # other variables to log
    longest: int = 0  # of the vectors to log
    seed: int = 0
    enters: int = 0


@dataclass(frozen=True)
class Seen:
    cut: bool
    turns: int
    moved: int  # the turn of the last update
    moves: int
    draws: int
    prompts: int
    turned: list[int]  # the last turn of each loop
    log: list[tuple[int, int, tuple[float, ...]]]  # site, turn and value
    outputs: dict[tuple[int, str], tuple[float, ...]] = field(default_factory=dict)  # by place and field
    error: str = ""
    line: int | None = None
    undefined: bool = False
    files: list[str] = field(default_factory=list)  # that it has opened

    @property
    def work(self) -> int:
        return 2500 + 25 * self.turns + 150 * len(self.log) + 1000 * self.prompts


def literal(value: Any) -> str:
    """A Python value as Octave source."""
    if isinstance(value, str):
        return "'{}'".format(" ".join(value.replace("'", "''").splitlines()))
    if value is None or isinstance(value, bool):
        return "[]" if value is None else str(value).lower()
    rows = np.atleast_2d(np.asarray(value, float)).tolist()
    text = "; ".join(" ".join(repr(number).removesuffix(".0") for number in row) for row in rows)
    return f"[{text}]" if np.ndim(value) else text


class Session:
    def __init__(self, child: Child, program: Program) -> None:
        self.child, self.program, self.work = child, program, 0

    def load(self, names: Sequence[str]) -> Seen:
        """Parse the submission, and then each of these helpers."""
        code = "global __functions; __functions = __main();" + "".join(
            f" nargin('{name}');" for name in names
        )
        return next(self.run([(Plan(0, 0), code)]))

    def run(self, jobs: Sequence[tuple[Plan, str]]) -> Iterator[Seen]:
        for line in self._replies([self._request(*job) for job in jobs]):
            try:
                seen = self._read(line.decode(errors="replace"))
            except ValueError, TypeError, IndexError:
                raise Gone(f"it wrote {line[:200]!r} where only results may go") from None
            self.work += seen.work
            yield seen

    def _replies(self, requests: list[bytes]) -> Iterator[bytes]:
        try:
            yield from replies(self.child, requests, len(requests), REPLY_SECONDS)
        except Gone as gone:
            # The hooks end any loop, so a stall shows only that it is slow.
            raise Gone(str(gone)) from None

    def _request(self, plan: Plan, code: str) -> bytes:
        sizes = {"variables": len(self.program.variables), "loops": len(self.program.loops)}
        fields = ", ".join(f"'{name}', {literal(value)}" for name, value in (vars(plan) | sizes).items())
        request = f"__begin(struct({fields})); {code}".encode()
        return b"%09d%s" % (len(request), request)

    def _read(self, reply: str) -> Seen:
        counts, log, outputs, lines, kind, error, *files = reply.split("\t")
        cut, turns, moved, moves, draws, prompts, *turned = map(int, counts.split())
        events = [(int(site), int(turn), _numbers(rest)) for site, turn, *rest in _records(log)]
        if len(turned) != len(self.program.loops) or any(
            not 0 <= e[0] < len(self.program.sites) for e in events
        ):
            raise ValueError
        places = {
            (int(name.split(".")[0]), name.split(".")[1]): _numbers(rest) for name, *rest in _records(outputs)
        }
        error = re.sub(r" of file .*?([^/\\]+\.m) ", lambda file: f" of {file[1]}: ", error)
        error = re.sub(
            r"(?<=near line )\d+(?= of __main)", lambda n: str(self.program.own_line(int(n[0]))), error
        )
        error = " ".join(error.replace(" of __main.m", "").replace("__main>", "").split(">>>")[0].split())
        line = next((self.program.own_line(int(line)) for line in lines.split() if int(line) > 0), None)
        undefined = kind == "Octave:undefined-function"
        return Seen(
            bool(cut),
            turns,
            moved,
            moves,
            draws,
            prompts,
            turned,
            events,
            places,
            "" if cut else error[:300],
            line,
            undefined,
            files,
        )


def _records(text: str) -> list[list[str]]:
    return [record.split() for record in text.split(";")[:-1]]


def _numbers(words: Sequence[str]) -> tuple[float, ...]:
    return tuple(float("nan" if word == "NA" else word) for word in words)
