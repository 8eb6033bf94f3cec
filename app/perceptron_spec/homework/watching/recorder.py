"""Follow one walk through one run, and end the run once there is no more to learn from it."""

import traceback
from collections.abc import Collection
from itertools import takewhile
from typing import Any, Literal

import numpy as np

from perceptron_spec.homework.watching.hooks import Hooks, Skip
from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.steps import Numbers, State, Steps, numbers
from perceptron_spec.homework.watching.walks import Walk
from perceptron_spec.homework.watching.watch import Watch, index_key

Ending = Literal["returned", "raised", "stuck", "cut"]
# Turns of its own loops with no update, as (a number of passes, and some more).
RESTING, STUCK = (3, 20), (30, 200)
TURNS = 100_000  # in rough microseconds, after which a costly walk is cut short
PATIENT_TURNS = 200_000  # in rough microseconds, that are spent waiting for it to end
ENDLESS_TURNS = 30_000  # more than any streak of right draws that a program waits for


class Plan:
    """What each hook means for a walk. It is worked out once, for all its runs."""

    def __init__(self, hooks: Hooks, walk: Walk, others: Collection[int]) -> None:
        self.hooks, self.walk = hooks, walk
        self.live = {
            s.id: walk.variables.index(s.variable)
            for s in hooks.sites.values()
            if s.variable in walk.variables
        }
        self.kept = {
            s.id: walk.pocket.index(s.variable) for s in hooks.sites.values() if s.variable in walk.pocket
        }
        self.foreign = set(others) - walk.updates
        self.guards = {guard for site in walk.keeps if (guard := hooks.sites[site].guard) is not None}
        on = {*self.live, *self.kept, *self.foreign, *self.guards, *(site + 1 for site in walk.updates)}
        self.on = [switch in on for switch in range(len(hooks.on))]
        self.places = {(hooks.sites[site].file, hooks.sites[site].line) for site in walk.updates}
        self.most_patience = PATIENT_TURNS // max(
            (hooks.loops[loop].weight for loop in walk.drivers), default=1
        )
        self.idled: dict[int, int] = {}  # by budget, the fewest rows on which patience was of no use
        self.endless = False  # it has been seen to go on for ever with every point right


class Recorder(Watch):
    def __init__(self, plan: Plan, data: Data, max_steps: int, patience: int, script: bool) -> None:
        self.plan, self.walk, self.data = plan, plan.walk, data
        rows, features = data.X.shape
        useless = rows >= plan.idled.get(data.budget, rows + 1)
        self.max_steps, self.script = max_steps, script
        self.patience = min(patience, 1 if useless else plan.most_patience * (1 + patience // 20_000))
        self.most_turns = TURNS + 10 * patience
        self.size = self.walk.layout.size(features)
        # A turn of another loop, such as one that counts errors, is worth far less than a turn of its own.
        self.worth = 20 * (features + 2)
        self.rest = (RESTING[0] * rows + RESTING[1]) * self.worth
        super().__init__(plan.hooks, self.rest)
        self._price()
        self.steps, self.stage, self.busy_until = Steps(), 0, 0
        self.beyond: Collection[int] = ()
        self.ended: Ending = "cut"
        self.pocket: list[Any] = [None, 0.0]  # the objects themselves, since they may change in place
        self.pockets: list[State] = []
        self.looks: list[int] = []

    def _price(self) -> None:
        self.cost = [
            self.worth if loop in self.walk.drivers else cost for loop, cost in enumerate(self.weights)
        ]

    def switches(self) -> list[bool]:
        return self.plan.on + [False] * (len(self.hooks.on) - len(self.plan.on))

    def next_statement(self, number: int) -> None:
        super().next_statement(number)
        if not self.steps.count:
            self.left, self.stage, self.cut = self.rest, 0, False
        if self.doomed:
            self.pardon()
            self._price()

    def about_to(self, switch: int, value: Any) -> None:
        if len(self.steps.states) > 1:
            self.hooks.on[switch] = False
        elif seen := numbers(value):
            self.steps.found_at(self.plan.live[switch - 1], seen)

    def assigned(self, switch: int, value: Any, *index: Any) -> None:
        part, steps = self.plan.live.get(switch), self.steps
        if switch in self.plan.foreign or (
            self.statement < self.walk.statement and switch in self.walk.updates
        ):
            return None if steps.count else self.skip()
        if part is None:
            return self._pocketed(switch, value)
        seen = numbers(value)
        if seen is None:
            return None
        if switch not in self.walk.updates:
            if self.script and not steps.count and self._had_no_need_to_move():
                return self._end("returned")  # the next walk may be on another file
            steps.begin(part, seen)
            if steps.over:
                self._close_pocket()
            return self._end("returned") if steps.over and self.script else None
        if steps.over:
            return self._end("returned") if self.hooks.sites[switch].adds else None
        site = self.hooks.sites[switch]
        if steps.update(part, seen, index_key(site, index) if index else site.index, site.line):
            self.left, self.stage, self.draws = self.rest, 0, 0
            if len(steps.states) > self.max_steps or (self.turns > self.most_turns and len(steps.states) > 3):
                steps.forget()
                self.open_ended = self._in_open_loop(self.walk.drivers.intersection(self.active_loops()))
                self._end("cut")
        return None

    def _had_no_need_to_move(self) -> bool:
        return bool(self.walk.drivers) and self.walk.drivers <= self.turned and self.least_score() >= 0

    def _pocketed(self, switch: int, value: Any) -> None:
        if self.steps.over:
            return
        if switch not in self.walk.keeps and self.steps.count:
            self.steps.finish()
            self.steps.over = True
            return self._close_pocket()
        self.pocket[self.plan.kept[switch]] = value
        if not self.plan.guards:
            self._note_pocket()

    def tests(self, switch: int) -> None:
        if not self.steps.over and (count := self.steps.count) and self.looks[-1:] != [count]:
            self.looks.append(count)
            self._note_pocket()

    def _note_pocket(self) -> None:
        vector, bias = map(numbers, self.pocket)
        if vector and bias and len(vector) == self.size and self.pockets[-1:] != [(vector, bias)]:
            self.pockets.append((vector, bias))

    def _close_pocket(self) -> None:
        self._note_pocket()
        self.pocket = [None, None]

    def _in_open_loop(self, loops: Collection[int]) -> bool:
        """A loop that asks whether to go on can be ended by its user, unless it is meant to end by itself."""
        running = (self.hooks.loops[loop] for loop in loops)
        return any(loop.open_ended and (loop.tests_a_number or not self.prompts) for loop in running)

    def picks_points(self, loop: int) -> bool:
        return loop in self.walk.drivers or self.hooks.loops[loop].open_ended

    def least_score(self) -> float:
        if len(self.steps.now[0]) != self.size:
            return -1.0
        weights = np.array(self.walk.layout.read((self.steps.now[0], self.steps.now[1])))
        return (
            float((self.data.y * (self.data.X @ weights[:-1] + weights[-1])).min()) if weights.any() else -1.0
        )

    def overdue(self, loop: int) -> None:
        if self.cut:
            self.stop()
        rows, least, active = len(self.data.y), self.least_score(), self.active_loops()
        if self.awaited and not self.steps.count and self._only_prepares(loop, active):
            self.left = self.rest
            raise Skip  # what it is making is about to be replaced
        self.stage += 1
        if self.stage == 1:
            begun = self.steps.count or not self.walk.drivers.isdisjoint(active)
            if ((least > 0 and begun) or self.steps.over) and not self.patience:
                self._end("returned" if self.steps.over else "cut")
            stuck = STUCK[0] * rows + STUCK[1] + 2 * self.hooks.padding
            self.left = max(stuck, self.patience * (least > -1e-9)) * self.worth
            self.busy_until = self.turns + self.left // 2
            for own in self.walk.drivers:  # so that they alone cannot reach that
                self.weights[own] = min(self.weights[own], self.worth // 3)
            for seeking in filter(self.picks_points, active if least > -1e-9 else ()):
                self.cost[seeking] = max(self.cost[seeking], self.worth)  # it has no mistake to find
            return
        if self.steps.over or loop in self.beyond or self.walk.drivers.isdisjoint(active):
            self._end("returned" if self.steps.count or loop in self.beyond else "cut")
        if (
            self.stage == 2
            and self.turns > self.busy_until
            and not self._in_open_loop({loop} - self.walk.drivers)
        ):
            self._end("cut")  # its other loops took the time, so it has had few turns of its own
        endless = self._in_open_loop(active) and not self.walk.capped
        if least > 0 and self.patience > 1:
            self.plan.idled[self.data.budget] = rows
        if endless and least > -1e-9 and self.patience and not (self.plan.endless or self.walk.pocket):
            if self.stage == 2:
                # A turn of a loop around the open one shows that the open one has ended.
                self.beyond = set(takewhile(lambda each: not self.hooks.loops[each].open_ended, active))
                self.cost = [
                    2**60 if each in self.beyond else 20 if self.picks_points(each) else 1
                    for each in range(len(self.cost))
                ]
                self.left = 20 * (min(ENDLESS_TURNS, self.hooks.largest * max(rows, 20)) + 20 * rows)
                return
            self.plan.endless = True
        self.open_ended = endless and (self.plan.endless or bool(self.walk.pocket))
        self._end("stuck")

    def _only_prepares(self, loop: int, active: list[int]) -> bool:
        loops = self.hooks.loops
        around = {each for each in active if loops[each].scope == loops[loop].scope}
        return around.isdisjoint(self.walk.drivers) and self.turns < TURNS

    def _end(self, ending: Ending) -> None:
        if not self.cut:
            self.ended = ending
        self.stop()

    def had_finished(self, error: BaseException) -> bool:
        """Whether an error came after the training, as from a plot or a report."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if places[-1] in self.hooks.returns and not self.script:
            # It cannot hand its answer over, unless that only lacks what an update would have set.
            return isinstance(error, UnboundLocalError)
        loops = [self.hooks.loops[loop] for loop in self.walk.drivers]
        scopes = {self.hooks.sites[site].scope for site in self.walk.updates}
        own = [loop for loop in loops if loop.scope in scopes] or loops
        training = any(
            file == loop.file and loop.first <= line <= loop.last for file, line in places for loop in own
        )
        begun = self.steps.count > 0 or not self.walk.drivers.isdisjoint(self.turned)
        # Right from its start, it may have had no need to enter its loop.
        begun |= not self.steps.count and self.least_score() >= 0
        return self.steps.over or (not training and (begun or isinstance(error, UnboundLocalError)))

    def lines(self, file: str) -> list[int | None]:
        """The line of each update, where it lies in `file`."""
        return [line if (file, line) in self.plan.places else None for line in self.steps.lines]

    def read(self) -> tuple[list[list[float]] | None, list[list[float]] | None]:
        """Its steps and its pockets."""
        self.steps.finish()
        if self.walk.pocket:
            self._note_pocket()
        states, read = self.steps.states, self.walk.layout.read
        return [read(state) for state in states] if len(states[0][0]) == self.size else None, [
            read(state) for state in self.pockets
        ] or None


def finite(values: Numbers | list[float]) -> list[float]:
    """JSON has no infinity, and weights that have overflowed are wrong at any size."""
    return (
        list(values)
        if abs(sum(values)) < 1e100
        else np.nan_to_num(values, nan=1e100).clip(-1e100, 1e100).tolist()
    )
