"""Find the learners in a file, or in one function or class."""

from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from perceptron_spec.homework.calling.calls import Call
from perceptron_spec.homework.calling.roles import MADE_UP
from perceptron_spec.homework.calling.ways import Way, World
from perceptron_spec.homework.finding import callables
from perceptron_spec.homework.finding.abilities import abilities_of
from perceptron_spec.homework.finding.arguments import search_call
from perceptron_spec.homework.finding.attempts import Attempt
from perceptron_spec.homework.finding.callables import PERCEPTRON, may_train, reads_files, says_it_trains
from perceptron_spec.homework.finding.choosing import OTHER_MODEL, choose
from perceptron_spec.homework.finding.doomed import can_never_run, in_plainest_shape
from perceptron_spec.homework.finding.refine import Found, refine
from perceptron_spec.homework.finding.scripts import own_data, run_script, search_script
from perceptron_spec.homework.finding.search import MOST_EFFORT
from perceptron_spec.homework.finding.sizes import Sizes
from perceptron_spec.homework.job import Job
from perceptron_spec.homework.watching.names import LISTS_FILES, OTHER_KIND, SPLITS, own_name
from perceptron_spec.homework.world.failures import Failure
from perceptron_spec.homework.world.files import Serving


def _is_other_kind(call: Call) -> bool:
    return bool(OTHER_KIND.search(call.title))


def _needs_no_example(attempt: Attempt) -> bool:
    """Whether the file's own call of its function could show nothing more."""
    call = attempt.way.call
    return attempt.perfect and not call.roles & MADE_UP if call else attempt.lawful


@dataclass
class Discovery:
    world: World
    text: str
    job: Job
    tried: list[Attempt] = field(default_factory=list)
    # What came of loading the file.
    namespace: dict[str, Any] = field(default_factory=dict)
    errors: list[Failure] = field(default_factory=list)
    needed: list[str] = field(default_factory=list)
    as_it_is: bool = False  # its top level ran with nothing of ours in place of its own
    trainings: frozenset[int] = frozenset()  # the update sites that its top level ran

    def __post_init__(self) -> None:
        self.sizes = Sizes.of(self.text, self.job.features, self.job.rows)
        self.hooks = self.world.current.hooks

    def in_target(self, name: str, target: Any, serving: Serving | None = None) -> list[Found]:
        """The learners of a function or class that was asked for by name."""
        calls = self._calls_of(name, target)
        likely = [call for call in calls if may_train(call, self.hooks) or says_it_trains(call)]
        fits = [call for call in calls if call.method == "fit"]
        for group in fits, [call for call in likely or calls[-1:] if call not in fits]:
            for call in [] if any(attempt.found for attempt in self.tried) else group:
                if self._reads_data(call) and self.world.program:
                    self._search_on_top_level(call, serving)
                else:
                    self._search(call, None)
        return self._chosen(asked_for=True)

    def in_program(self) -> list[Found]:
        program = self.world.program
        assert program
        script = run_script(self.world, Serving(self.sizes.features[0]))
        self.namespace, self.errors, self.needed = dict(program.namespace), program.errors, program.needed[:]
        serving = script[0].way.serving if program.server.opened else None
        lacking = program.needed or LISTS_FILES.search(program.text)
        self.as_it_is = not (serving or lacking or self.world.current.watch.prompts)
        self.text = program.text
        shown = any(self.hooks.sites[site].moves for site in script[0].lengths)
        self.sizes = replace(Sizes.of(self.text, self.job.features, self.job.rows), shown=shown)
        self.trainings = script[0].way.others
        if self.job.entry:
            target = self.namespace.get(self.job.entry)
            return self.in_target(self.job.entry, target, serving) if callable(target) else []
        own = {name: value for name, value in self.namespace.items() if program.owns(name, value)}
        calls = [call for name in own for call in self._calls_of(name, own[name])]
        calls = [call for call in calls if may_train(call, self.hooks) or says_it_trains(call)]
        classes = [value for value in own.values() if isinstance(value, type)]
        calls = [replace(call, holder=callables.holder_for(call, classes, self.hooks)) for call in calls]
        calls.sort(
            key=lambda call: (_is_other_kind(call), not may_train(call, self.hooks), not says_it_trains(call))
        )
        for call in filter(self._is_given, calls):
            if not self._found() or (
                may_train(call, self.hooks)
                and not _is_other_kind(call)
                and (says_it_trains(call) or self._untried(call) or self._calls_an_odd_walk(call))
            ):
                self._search(call, None)
        if serving and (self._untried() or self._drives_a_sweep(script)):
            if not self._found():  # calls that came to nothing must not use up the script's turn
                self.world.current.spent = min(self.world.current.spent, MOST_EFFORT)
            self.tried += search_script(self.world, script, self.sizes.with_widths(script[0].widths))
        if serving and SPLITS.search(self.text):
            self._search_unsplit()
        furthest = (self.tried[-1] if serving and self.tried else script[0]).way.serving
        if not self._found() or (not serving and script[0].quality.progress and self._wants_the_script()):
            self._search_own_data(furthest, handed=False)
        if not any(map(_needs_no_example, self.tried)):
            self._search_own_data(furthest, handed=True)
        for call in calls:
            # What a pocket function returns counts too, and only a call shows that.
            wanted = (
                self._untried(call) and (PERCEPTRON.search(call.title) or not self._found())
            ) or self._answers_for_a_pocket(call)
            if wanted and not self._is_given(call):
                self._search_on_top_level(call, serving)
        for call in calls:
            if self._found():
                break
            if may_train(call, self.hooks) and (filled := callables.with_slots(call, self.hooks)):
                self.world.current.spent = 0
                self._search(filled, (serving or Serving()) if self._reads_data(filled) else None)
        return self._chosen(asked_for=False)

    def _calls_of(self, name: str, target: Any) -> list[Call]:
        return list(callables.calls_of(name, target, self.job.settings, self.hooks))

    def _is_given(self, call: Call) -> bool:
        return bool(call.roles & {"X", "negatives"}) and not self._reads_data(call)

    def _wants_the_script(self) -> bool:
        return self._untried() or not all(attempt.perfect for attempt in self.tried)

    def _search_own_data(self, serving: Serving, handed: bool) -> None:
        """Run the top level with the case in place of each of its own datasets, until all is well.

        More may have been made from what is `handed` to a function, so odd steps there prove nothing.
        """
        best: dict[object, Attempt] = {}
        known, self.world.current.spent = len(self.tried), 0
        for swapped in own_data(Way(self.world, serving=serving), handed)[: 2 if self._found() else None]:
            for attempt in search_script(self.world, run_script(self.world, swapped), self._sizes(swapped)):
                key = attempt.way.walk and attempt.way.walk.updates
                best[key] = max(best.get(key, attempt), attempt, key=lambda each: each.quality)
            self.tried[known:] = found = [
                each for each in best.values() if (each.lawful if handed else each.found)
            ]
            if found and all(attempt.perfect for attempt in found) and not self._untried():
                break

    def _search_unsplit(self) -> None:
        """Where it trains on a share of its file, the whole case takes the place of that share."""
        for at, attempt in enumerate(self.tried):
            if (walk := attempt.way.walk) and not attempt.way.call:
                rows, features = attempt.way.serving.rows, attempt.way.serving.features
                shares = (
                    each for each in own_data(attempt.way) if each.own and each.own.is_split(rows, features)
                )
                others = (other for serving in shares for other in run_script(self.world, serving))
                same = (o for o in others if o.perfect and o.way.walk and o.way.walk.updates == walk.updates)
                self.tried[at] = next(same, attempt)

    def _search_on_top_level(self, call: Call, serving: Serving | None) -> None:
        """For a call that is not handed its data: it reads a file, or data that it or the top level makes."""
        made = [] if serving or reads_files(call, self.hooks) else own_data(Way(self.world, call))[:1]
        if made or self._reads_data(call) or reads_files(call, self.hooks):
            self._search(call, serving or next(iter(made), Serving()))

    def _sizes(self, serving: Serving) -> Sizes:
        return self.sizes.with_rows(serving.own.rows) if serving.own else self.sizes

    def unrun(self) -> list[Attempt]:
        """Functions that are named as perceptrons, and raised however they were called."""
        ran = {site for attempt in self.tried if attempt.found for site in attempt.fired}
        ran_in = {self.hooks.sites[site].scope for site in ran}
        trained = {*map(own_name, ran_in)} & self.hooks.trains
        looped = {site.scope for site in self.hooks.sites.values() if site.loops and site.adds and site.moves}
        return [
            attempt
            for attempt in self.tried
            if (call := attempt.way.call)
            and attempt.error
            and call.title in looped - ran_in
            and self._untried(call)
            and trained.isdisjoint(callables.reach(call, self.hooks) - {call.method})
            if says_it_trains(call)
            and PERCEPTRON.search(call.method or call.name)
            and not OTHER_MODEL.search(call.title)
        ]

    def _search(self, call: Call, serving: Serving | None) -> None:
        tries = 400 if says_it_trains(call) else 0 if self._found() else 100
        base = Way(self.world, None, serving or Serving(), serving is not None, others=self.trainings)
        self.tried.append(search_call(base, call, self._sizes(base.serving), self.text, tries))

    def _found(self) -> bool:
        return any(attempt.way.walk or attempt.perfect for attempt in self.tried)

    def _calls_an_odd_walk(self, call: Call) -> bool:
        """That may be of a helper, which we called as it was never meant to be."""
        odd = (each.way.call for each in self.tried if each.found and not each.perfect)
        return any(each and (each.method or each.name) in callables.reach(call, self.hooks) for each in odd)

    def _reads_data(self, call: Call) -> bool:
        """Whether it reads arrays from the top level, which must then be made again for each case."""
        outer = {
            name for each in callables.reach(call, self.hooks) for name in self.hooks.outer.get(each, ())
        }
        values = [self.namespace.get(name) for name in outer]
        if call.method:  # all its objects share a list that the class holds
            values += map(vars(call.target).get, self.hooks.emptied)
        return any(
            isinstance(each, np.ndarray | list) or type(each).__name__ == "DataFrame" for each in values
        )

    def _untried(self, call: Call | None = None) -> bool:
        """Whether something that might move weights, within its reach, has not run in any walk so far."""
        covered = {
            site for attempt in self.tried if attempt.way.walk or attempt.perfect for site in attempt.fired
        }
        # A lone number is no second set of weights.
        covered |= {site for each in self.tried if each.sure for site, n in each.lengths.items() if n == 1}
        within = callables.reach(call, self.hooks) if call else None
        return any(
            site.moves
            and site.id not in covered
            and (within is None or site.scope.rpartition(".")[2] in within)
            for site in self.hooks.sites.values()
        )

    def _answers_for_a_pocket(self, call: Call) -> bool:
        walks = [attempt.way.walk for attempt in self.tried if attempt.way.walk and not attempt.way.call]
        scopes = {self.hooks.sites[site].scope for walk in walks for site in walk.updates}
        return call.title in scopes and (self.job.algorithm == "pocket" or "pocket" in call.title.lower())

    def _drives_a_sweep(self, script: list[Attempt]) -> bool:
        """The top level may hold the rule for stopping, or know how to call what we could not."""
        return any(attempt.found for attempt in script) or not all(attempt.perfect for attempt in self.tried)

    def _chosen(self, asked_for: bool) -> list[Found]:
        def refined(way: Way) -> Found:
            return refine(way, self.job, self._sizes(way.serving))

        if (found := choose(self.tried, refined, asked_for, self.sizes)) or self.needed:
            return found
        own = self.errors if self.as_it_is else []
        tried = chain(self.tried, map(in_plainest_shape, self.tried if own else ()))
        doomed = next((attempt.way for attempt in tried if can_never_run(attempt, self.text, own)), None)
        return [Found(doomed, abilities_of(doomed, None, None, self.job.importing))] if doomed else []
