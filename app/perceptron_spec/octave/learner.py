"""Answer the judge's requests by calling one Octave function in one way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_properties.runs import Gone, Request, Run
from perceptron_spec.homework.calling.answers import Reader
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.recorder import finite
from perceptron_spec.octave.calls import Call
from perceptron_spec.octave.program import has_cap
from perceptron_spec.octave.session import Plan, Seen, Session
from perceptron_spec.octave.walks import Walk, read_steps

# In turns of its loops, of which Octave makes about 100,000 a second.
LONGEST_RUN, LONGEST_REST, PATIENCE, UNWATCHED = 80_000, 30_000, 4000, 12_000
_CLAIM = re.compile(r"(is_?|has_?)?converged", re.IGNORECASE)


@dataclass(frozen=True)
class Way:
    session: Session
    call: Call
    walk: Walk | None = None
    reader: Reader | None = None
    prompted: bool = False  # its budget is the number of prompts that are answered with Enter

    def job(self, data: Data, **plan: Any) -> tuple[Plan, str]:
        own = [function for function in self.session.program.functions if function.main]
        place = own.index(self.call.function) + 1
        handle = f"global __functions; {self.call.function.name} = __functions{{{place}}};"
        enters = data.budget if self.prompted else LONGEST_RUN
        shared = Plan(**plan, longest=data.X.shape[1] + 1, seed=data.seed % 2**32, enters=enters)
        return shared, " ".join([handle, *self.call.source(data)])

    def watch(self, data: Data, steps: int, patience: int) -> tuple[Plan, str]:
        """`patience` is the turns that it may take with every point right."""
        rows = len(data.y)
        if not self.walk:
            return self.job(data, turns=0, idle_wrong=max(UNWATCHED, patience))
        return self.job(
            data,
            turns=LONGEST_RUN,
            idle_wrong=min(self._rest(rows), LONGEST_REST),
            idle_right=patience + 12 * rows + 30,
            steps=steps + 3,  # its start may count, and the last step may be half made
            walk=self.walk.variables,
            signed=self.walk.signed(data),
        )

    def follow(self, data: Data, steps: int = 60, patience: int = 0) -> tuple[Run, Seen]:
        plan, code = self.watch(data, steps, patience)
        (seen,) = self.session.run([(plan, code)])
        return self._read(seen, data, plan), seen

    def runs(self, requests: Sequence[Request]) -> Iterator[Run]:
        cases = [Data.of(request) for request in requests]
        jobs = [
            self.watch(data, r.max_steps, PATIENCE * r.patient)
            for r, data in zip(requests, cases, strict=True)
        ]
        for data, (plan, _), seen in zip(cases, jobs, self.session.run(jobs), strict=True):
            if missing := self.missing(seen):
                raise Gone(missing)
            yield self._read(seen, data, plan)

    def missing(self, seen: Seen) -> str:
        """A function that Octave lacks may be MATLAB's or a toolbox's, so it is no fault."""
        name = re.search(r"'(\w+)'", seen.error)
        if seen.undefined and name and all(name[1] != own for _, own in self.session.program.variables):
            where = f" on line {seen.line}" * bool(seen.line)
            return f"it uses {name[1]}{where}, which Octave does not have; put {name[1]}.m beside it"
        return ""

    def _read(self, seen: Seen, data: Data, plan: Plan) -> Run:
        facts: dict[str, Any] = (
            {"ended": "raised", "error": seen.error, "line": seen.line} if seen.error else {}
        )
        if seen.cut:
            facts = self._why_cut(seen, data, plan)
        answer = self.reader.read(kept(seen), data.X.shape[1]) if self.reader else None
        if self.walk:
            steps = read_steps(self.walk, seen, self.session.program, data, answers=bool(self.reader))
            whole = max(len(steps.states) - (seen.cut and seen.moves > plan.steps), 1)
            if steps.restarted:
                facts, answer, whole = {}, None, len(steps.states)
            facts |= {
                "steps": [finite(state) for state in steps.states[:whole]] or None,
                "lines": steps.lines,
            }
        outputs = self.call.function.outputs
        claims = [
            value for (at, field), value in seen.outputs.items() if _CLAIM.fullmatch(field or outputs[at - 1])
        ]
        return Run(
            weights=answer and finite(answer),
            converged=claims[0] == (1,) if claims else None,
            draws=seen.draws if self.walk else 0,
            work=seen.work,
            **facts,
        )

    def _why_cut(self, seen: Seen, data: Data, plan: Plan) -> dict[str, Any]:
        """It is stuck only if it rested for long enough to prove it, in a loop that trains or has no cap."""
        program, rows = self.session.program, len(data.y)
        updates = self.walk.updates(program) if self.walk else []
        turning = [loop for loop in program.loops if seen.turned[loop.number - 1]]
        lately = [loop for loop in turning if 2 * seen.turned[loop.number - 1] > seen.turns + seen.moved]
        if not self.walk:
            endless = any(not has_cap(loop, []) for loop in lately)
            proven = endless and rows <= 4 and data.budget <= 16
            return {"ended": "stuck" if proven else "cut", "open_ended": endless}
        if seen.moves > plan.steps or seen.turns > LONGEST_RUN:
            return {"ended": "cut", "open_ended": any(not has_cap(loop, updates) for loop in turning)}
        endless = any(not has_cap(loop, updates) for loop in lately)
        training = endless or any(loop in site.loops for site in updates for loop in lately)
        scans = all(any(loop in site.loops for site in updates) for loop in lately)
        if training and seen.turns - seen.moved >= self._rest(rows, counts=not scans):
            return {"ended": "stuck", "open_ended": endless}
        return {"ended": "cut"}

    def _rest(self, rows: int, counts: bool = True) -> int:
        """Turns enough to find a wrong point, even if it `counts` errors after each visit or random draw."""
        visits = 20 * rows**2 if counts else min(20 * rows**2, 4000 + 10 * rows)
        return (300 + visits) * (6 if self.session.program.draws else 1)


def kept(seen: Seen) -> dict[str, Any]:
    """Its outputs, in the form that a `Reader` reads."""
    result: dict[int, Any] = {}
    for (place, field), value in seen.outputs.items():
        result[place] = {**result.get(place, {}), field: np.array(value)} if field else np.array(value)
    return {"result": result}
