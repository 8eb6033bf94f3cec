"""A way to run someone's code on a case, and to read a `Run` from what happens."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace as changed

from perceptron_properties.cases import Array
from perceptron_properties.runs import Request, Run
from perceptron_spec.homework.calling.answers import FLAG, Path, Reader, fetch
from perceptron_spec.homework.calling.calls import Call
from perceptron_spec.homework.watching.hooks import Cut, Skip
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.recorder import Plan, Recorder, finite
from perceptron_spec.homework.watching.walks import Walk
from perceptron_spec.homework.watching.watch import Current, Watch
from perceptron_spec.homework.world.chance import reseed
from perceptron_spec.homework.world.failures import Failure, describe
from perceptron_spec.homework.world.files import Serving
from perceptron_spec.homework.world.program import Program

KEPT = ("result", "model", "weights")
PATIENCE = 6000  # turns
MOST_TURNS = 300_000  # that many rows may add to a run in which no walk is followed
TRACED_LINES = 1_000_000


@dataclass(frozen=True)
class World:
    """The code under test."""

    current: Current
    file: str
    program: Program | None = None
    traced: bool = False  # it has no source to instrument, so its lines are counted as it runs


class Outcome(NamedTuple):
    names: dict[str, Any]
    error: BaseException | None

    @property
    def kept(self) -> dict[str, Any]:
        """What it returned and what it keeps. A run that was cut short has no answer."""
        return {} if self.error else {name: self.names[name] for name in KEPT if name in self.names}

    @property
    def raised(self) -> bool:
        return self.error is not None and not isinstance(self.error, Cut | Skip)


@dataclass(frozen=True, eq=False)
class Way:
    world: World
    call: Call | None = None
    serving: Serving = field(default_factory=Serving)
    reruns: bool = False  # the file's top level runs for each case
    walk: Walk | None = None
    others: frozenset[int] = frozenset()  # the update sites of the file's other walks
    reader: Reader | None = None
    count: Path | None = None
    claim: Path | None = None
    cannot_predict: bool = False  # its `predict` raises by a mistake in its source

    @cached_property
    def plan(self) -> Plan:
        assert self.walk
        return Plan(self.world.current.hooks, self.walk, self.others if self.reruns else ())

    def execute(self, data: Data, watch: Watch) -> Outcome:
        program, call, names = self.world.program, self.call, {}
        self.world.current.use(watch)
        self.world.current.viewer.data = data
        reseed(data.seed)
        try:
            if program:
                program.server.serve(self.serving, data)
                watch.awaited = program.server.unswapped
                program.needed.clear()
                program.running = self.reruns
            if program and self.reruns:
                program.run(self.walk.statement if self.walk and not call else None)
                if call:
                    watch.next_statement(len(program.statements))
                    call = replace(call, target=program.namespace[call.name])
            if call:
                names = call.names(data)
                with _lines_counted(watch) if self.world.traced else nullcontext():
                    call.run(names, (lambda: watch.steps.count) if isinstance(watch, Recorder) else None)
        except (Exception, SystemExit, Cut, Skip) as error:
            return Outcome(names, Cut() if watch.cut or isinstance(error, RecursionError) else error)
        return Outcome(names, Cut() if watch.cut else None)

    def follow(self, data: Data, max_steps: int, patience: int) -> tuple[Run, Outcome]:
        """`patience` is the turns that it may take with every point right; with 0 it is cut short soon."""
        rows, features = data.X.shape
        if self.walk:
            watch: Watch = Recorder(self.plan, data, max_steps, patience, script=self.call is None)
        else:
            for_rows = min(80 * rows**2, MOST_TURNS * (10 if patience else 1))
            watch = Watch(self.world.current.hooks, 1000 * max_steps + for_rows + 5 * patience)
        outcome = self.execute(data, watch)
        kept = outcome.kept
        facts: dict[str, Any] = {}
        if isinstance(watch, Recorder):
            steps, pockets = watch.read()
            facts = {"steps": steps and list(map(finite, steps)), "lines": watch.lines(self.world.file)}
            facts["laps"] = [watch.laps[loop] for loop in watch.walk.drivers] if patience else []
            if pockets and self.walk:
                facts |= {
                    "pockets": list(map(finite, pockets)),
                    "looks": watch.looks if self.plan.guards else None,
                }
                facts["pocket_line"] = min(self.plan.hooks.sites[site].line for site in self.walk.keeps)
        if (
            outcome.raised
            and outcome.error
            and not (isinstance(watch, Recorder) and watch.had_finished(outcome.error))
        ):
            failure = describe(outcome.error, self.world.file)
            raised = {"ended": "raised", "error": failure.words, "line": failure.line}
            facts |= {"ended": "cut"} if "StandIn" in failure.words else raised
        elif watch.cut and isinstance(watch, Recorder):
            facts["ended"] = watch.ended
        elif isinstance(outcome.error, Cut):
            facts["ended"] = "stuck" if watch.open_ended else "cut"
        weights = self.reader.read(kept, features) if self.reader else None
        count, claim = self.count and fetch(kept, self.count), self.claim and fetch(kept, self.claim)
        server = self.world.program.server if self.world.program else None
        if server and server.unswapped:
            return Run("cut", work=watch.turns), outcome
        run = Run(
            weights=weights and finite(weights),
            updates=count if type(count) is int and abs(count) < 2**62 else None,
            converged=bool(claim) if isinstance(claim, FLAG) else None,
            draws=watch.draws or min(watch.drawn_ahead, 3 * rows),
            open_ended=watch.open_ended,
            work=50 + watch.turns + 15 * len(facts.get("steps") or ()) + (server.work if server else 0),
            **facts,
        )
        return run, outcome

    def predictions(self, names: dict[str, Any], queries: Array) -> tuple[list[int] | None, Failure | None]:
        assert self.call
        try:
            return self.call.predictions(names, queries), None
        except Exception as error:
            return None, describe(error, self.world.file)

    def run(self, request: Request) -> Run:
        data = Data.of(request)
        run, outcome = self.follow(data, request.max_steps, PATIENCE * request.patient)
        if self.call and not outcome.error and request.queries:
            self.world.current.use(Watch(self.world.current.hooks, 10**6))
            said, failure = self.predictions(outcome.names, np.asarray(request.queries))
            run = changed(run, predictions=said)
            if failure and self.cannot_predict:
                run = changed(run, prediction_error=failure.words, line=failure.line)
        if self.call and not outcome.error and request.patient and len(data.y) == 2:
            run = changed(run, changed_inputs=self.call.changed_inputs(outcome.names, data))
        return run


@contextmanager
def _lines_counted(watch: Watch) -> Iterator[None]:
    def count(*event: Any) -> Callable[..., Any]:
        watch.turns += 1
        if watch.turns > TRACED_LINES:
            watch.open_ended = True
            watch.stop()
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(previous)
