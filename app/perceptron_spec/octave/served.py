"""Run a program with a case in place of its data file, as far as the end of its first walk."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from msgspec.structs import replace as changed

from perceptron_properties.runs import Run
from perceptron_spec.homework.calling.answers import errors
from perceptron_spec.homework.watching.names import NTU_FILE
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.recorder import finite
from perceptron_spec.octave.calls import LABELS, ONES, Call
from perceptron_spec.octave.learner import Way
from perceptron_spec.octave.program import Site
from perceptron_spec.octave.session import Plan, Seen, literal
from perceptron_spec.octave.walks import read_steps

# What its file holds, or its two files.
FORMS = {
    "one table": "[{X}, {y}]",
    "one table, with the label first": "[{y}, {X}]",
    "the points, then the labels": "{X}, {y}",
    "one table of columns": "[{X}, {y}]'",
}


def ntu_rows(file: str) -> int | None:
    """The training files of NTU's first homework have four features, and then a label of ±1."""
    known = NTU_FILE.search(file)
    return known and {"15": 400, "18": 500}[known[1]]


@dataclass(frozen=True)
class Serving(Call):
    commas: bool = False
    skipped: frozenset[int] = frozenset()  # the loops of its other walks

    def tables(self, X: str = "X") -> str:
        return FORMS[self.form].format(X=ONES[self.ones].format(X=X), y=LABELS[self.labels])

    def source(self, data: Data) -> list[str]:
        *given, call = super().source(data)
        # Any other file gets other points, so that a pocket chosen on test data shows.
        other = self.tables("-circshift(X, 1, 2)")
        return [
            *given,
            f"global __tables __skipped __commas; __commas = {literal(self.commas)}; other = {{{other}}};",
            f"__tables = [repmat(other, 1, 3)(1:{self.file - 1}), {{{self.tables()}}}, other];",
            f"__skipped({literal(sorted(self.skipped))}) = true;",
            call,
        ]


@dataclass(frozen=True)
class Served(Way):
    call: Serving
    stage: tuple[Site, ...] = ()  # the updates of its walk
    file: str = ""
    pocket: tuple[Site, ...] = ()  # where it keeps the vector, and the bias if that is apart

    def with_pocket(self, keeps: list[Site]) -> Served:
        """A pocket copies the weights, or what they are about to become, under a comparison."""
        assert self.walk
        names = {variable: name for (_, name), variable in self.session.program.variables.items()}
        pocket: list[Site] = []
        for variable in self.walk.variables:
            copied = (
                s for s in self.walk.updates(self.session.program) if s.variable == variable and s.copies
            )
            live = {names[variable], *(site.statement.tokens[-1] for site in copied)}
            pocket += [s for s in keeps if s.statement.tokens[-1] in live and s.variable != variable][:1]
        return replace(self, pocket=tuple(pocket)) if len(pocket) == len(self.walk.variables) else self

    def watch(self, data: Data, steps: int, patience: int) -> tuple[Plan, str]:
        plan, code = super().watch(data, steps, patience)
        program = self.session.program
        starts = [at for at, site in enumerate(program.sites) if site.variable in plan.walk and site.afresh]
        looks = [site.guard.looks for site in self.pocket[:1] if site.guard]
        return replace(plan, starts=starts, beside=[*(site.variable for site in self.pocket), *looks]), code

    def missing(self, seen: Seen) -> str:
        return "" if self._trained(seen) else super().missing(seen)

    def _trained(self, seen: Seen) -> bool:
        """Whether its error comes after the training, as it reports or plots."""
        last = self.stage[-1]
        later = last.line and last.blocks[0].body[last.blocks[0].body.index(last.loops[0].body[-1]) + 1 :]
        return any(each.line == seen.line for each in later or ())

    def _read(self, seen: Seen, data: Data, plan: Plan) -> Run:
        assert self.walk
        run, program = super()._read(seen, data, plan), self.session.program
        steps = read_steps(self.walk, seen, program, data, answers=False)
        if steps.over or (seen.error and self._trained(seen)):
            run = changed(run, ended="returned", error="", line=None, open_ended=False)
            run = changed(run, steps=[finite(state) for state in steps.states] or None, lines=steps.lines)
        elif run.ended != "returned" and run.steps and (len(run.steps) == 1 or ntu_rows(self.file) == 500):
            # Repeats from a start that is right look like a hang. The file of 500 always has a mistake left.
            run = run if errors(run.steps[-1], data) else changed(run, ended="cut", error="")
        return changed(run, **self._pockets(run, steps.beside)) if self.pocket and run.steps else run

    def _pockets(self, run: Run, beside: list[tuple[int, Site, tuple[float, ...]]]) -> dict[str, Any]:
        assert self.walk and run.steps
        variables = [site.variable for site in self.pocket]
        vector, bias = self.walk.layout.write(np.array(run.steps[0]))
        held = dict(zip(variables, (tuple(vector), (bias,)), strict=False))
        pockets, looks = {-1: run.steps[0]}, []
        for count, site, value in beside:
            if site.variable not in held:
                looks.append(count)
            elif not site.afresh and len(value) == len(held[site.variable]):
                held[site.variable] = value
                pockets[count] = finite(self.walk.layout.read((held[variables[0]], held[variables[-1]])))
        # A run that is cut short may have pocketed a step that is not shown.
        shown = [each for each in pockets.values() if run.ended == "returned" or each in run.steps]
        return {"pockets": shown, "looks": looks, "pocket_line": self.pocket[0].line}
