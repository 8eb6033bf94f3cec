"""What the hooks call. Effort is counted in turns of loops, so a busy machine changes nothing."""

import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from perceptron_spec.homework.watching.hooks import Cut, Hooks, Site, Skip
from perceptron_spec.homework.watching.names import WEIGHTS_NAME
from perceptron_spec.homework.watching.steps import Numbers, numbers
from perceptron_spec.homework.watching.views import Viewer

LOGGED = 1500  # values from one site
TURNS_SAVED = 35_000  # of a statement that only has to set things up
FEW, HUGE = 30, 30_000  # a comprehension's items that its loop's weight covers; and its most turns
MOVES = 60  # updates at one site, after which a survey has seen enough of it


class Watch:
    """Counts turns, and ends the run when they are spent."""

    def __init__(self, hooks: Hooks, turns: int) -> None:
        self.hooks, self.left = hooks, turns
        self.weights = [loop.weight for loop in hooks.loops]
        self.cost = self.weights[:]
        self.laps = [0] * len(self.cost)
        self.turns = self.draws = self.prompts = self.statement = 0
        self.turned: set[int] = set()  # the loops that have, since the last draw
        self.drawn_ahead = 0  # the points that it last drew at once, with replacement
        self.doomed: set[int] = set()
        self.awaited: Collection[int] = ()  # the places at which its own data has yet to be replaced
        self.cut = self.open_ended = False

    def switches(self) -> list[bool]:
        return [False] * len(self.hooks.on)

    def tick(self, loop: int) -> None:
        self.turns += self.weights[loop]
        self.laps[loop] += 1
        self.turned.add(loop)
        self.left -= self.cost[loop]
        if self.left < 0:
            if loop in self.doomed:
                self.left += self.cost[loop]
                raise Skip
            self.overdue(loop)

    def spend(self, turns: int) -> None:
        self.turns += turns
        self.left -= turns

    def counted(self, items: Iterable[Any], weight: int, at_top: bool) -> Iterator[Any]:
        """Those of a comprehension. A huge one that is in no function or loop is cut short."""
        rest = iter(items)
        yield from islice(rest, FEW)
        for item in islice(rest, HUGE // weight if at_top else None):
            self.spend(weight)
            if self.left < -10 * HUGE:
                self.stop()
            yield item

    def drew(self) -> None:
        """Count a single random draw, if it may be of the next point to visit."""
        if self.turned:  # a draw in a loop of its own is part of a shuffle
            self.draws = self.draws + 1 if any(map(self.picks_points, self.turned)) else 0
            self.turned.clear()

    def picks_points(self, loop: int) -> bool:
        return True

    def overdue(self, loop: int) -> None:
        self.open_ended = self.open_ended or any(
            self.hooks.loops[each].open_ended for each in self.active_loops()
        )
        self.stop()

    def stop(self) -> None:
        self.cut, self.left = True, -1  # if the program swallows this, its next turn raises again
        raise Cut

    def skip(self) -> None:
        """Leave every loop that is now running, such as a training run and the 2000 experiments around it."""
        self.doomed.update(self.active_loops())
        for loop in self.doomed:
            self.cost[loop] = 2**60
        raise Skip

    def next_statement(self, number: int) -> None:
        self.statement = number
        self.grow()

    def grow(self) -> None:
        """Make room for code that was instrumented since, by an import."""
        self.weights += [loop.weight for loop in self.hooks.loops[len(self.cost) :]]
        self.cost += self.weights[len(self.cost) :]
        self.laps += [0] * (len(self.cost) - len(self.laps))

    def pardon(self) -> None:
        for loop in self.doomed:
            self.cost[loop] = self.weights[loop]
        self.doomed.clear()

    def active_loops(self) -> list[int]:
        """The loops that are running, outermost first."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(sys._getframe())]
        files = {loop.file for loop in self.hooks.loops}
        return [
            number
            for file, line in reversed(places)
            if file in files
            for number, loop in enumerate(self.hooks.loops)
            if file == loop.file and loop.first <= line <= loop.last
        ]

    def assigned(self, switch: int, value: Any, *index: Any) -> None: ...

    def about_to(self, switch: int, value: Any) -> None: ...

    def tests(self, switch: int) -> None: ...


class Event(NamedTuple):
    time: int
    statement: int
    site: Site
    value: Numbers | None  # None: the site is logged no further
    part: object
    before: bool


def index_key(site: Site, values: tuple[Any, ...]) -> object:
    """Which part of a vector a site wrote. `w[i]` and `w[j]` are the same part when i is j."""
    return tuple(value for value in values if isinstance(value, int | str | np.integer)) or site.index


class Survey(Watch):
    """Logs every short vector and number that is assigned, to find the weights among them."""

    def __init__(self, hooks: Hooks, turns: int, widest: int, first: int = 0, length: int = 1) -> None:
        self.first = first  # the statement from which it looks
        self.most_moves, self.most_logged = MOVES * length, LOGGED * length
        super().__init__(hooks, turns * length)
        self.allowance, self.widest, self.time = turns * length, widest, 0
        self.log: dict[str, list[Event]] = {}
        self.around: dict[int, set[int]] = {}  # the loops that were running at each site
        self.tested: Counter[int] = Counter()
        self.tested_in: dict[int, int] = {}  # the first statement in which each test was made
        self.reached: dict[int, int] = {}  # for each site that ran, the length of its first value
        self._logged: Counter[int] = Counter()
        self._moves: defaultdict[int, float] = defaultdict(float)
        self._before: dict[int, Numbers | None] = {}
        self.too_wide: set[str] = set()  # variables that were made for more features than there are

    def switches(self) -> list[bool]:
        return [self.statement >= self.first] * len(self.hooks.on)

    def grow(self) -> None:
        super().grow()
        self.hooks.on[:] = self.switches()

    def next_statement(self, number: int) -> None:
        super().next_statement(number)
        self.pardon()
        self.left, self.cut = self.allowance - (TURNS_SAVED if number < self.first else 0), False
        self._logged.clear()
        self._moves.clear()

    def overdue(self, loop: int) -> None:
        """Give up on these loops, but let what follows them run."""
        if self.turns > 4 * self.allowance * (self.statement + 1):
            super().overdue(loop)
        self.left = self.allowance
        self.skip()

    def tests(self, switch: int) -> None:
        self.tested[switch] += 1
        self.tested_in.setdefault(switch, self.statement)
        self.hooks.on[switch] = self.tested[switch] < 500

    def about_to(self, switch: int, value: Any) -> None:
        self._before[switch - 1] = seen = numbers(value)
        if seen is not None and len(seen) <= self.widest:
            self._note(self.hooks.sites[switch - 1], seen, None, before=True)

    def assigned(self, switch: int, value: Any, *index: Any) -> None:
        site, seen = self.hooks.sites[switch], numbers(value)
        self._logged[switch] += 1
        count = self._logged[switch]
        if count == 1:
            self.reached.setdefault(switch, len(seen or ()))
        if seen is None or len(seen) > self.widest:
            self.hooks.on[switch] = self.hooks.on[switch + 1] = count < 20
            return
        vector = len(seen) > 1
        if count > self.most_logged * (4 if vector and site.recurs else 1):
            self.hooks.on[switch] = self.hooks.on[switch + 1] = False
            self._note(site, None, None)
            return
        if vector and count <= 2 and (site.adds or site.recurs or site.loops):
            self.around.setdefault(switch, set()).update(self.active_loops())
        before = self._before.get(switch)
        if vector and site.adds and before is not None and before != seen and len(before) == len(seen):
            self._moves[switch] += 1 / len(seen) if site.elementwise else 1
            if self._moves[switch] > self.most_moves:
                self._note(site, None, None)
                if WEIGHTS_NAME.fullmatch(site.variable):
                    self.skip()
                # It may only be a sum, which the weights are waiting for.
                self.hooks.on[switch] = self.hooks.on[switch + 1] = False
                self.left = min(self.left, self.allowance // 3)
                return
        if vector and site.adds and before and len(before) > len(seen):
            self.too_wide.add(site.variable)
        self._note(site, seen, index_key(site, index) if index else site.index)

    def _note(self, site: Site, value: Numbers | None, index: object, before: bool = False) -> None:
        self.time += 1
        self.turns += 3
        self.log.setdefault(site.variable, []).append(
            Event(self.time, self.statement, site, value, index, before)
        )


class Current:
    """The names that instrumented code uses. They stay the same while one watch follows another."""

    def __init__(self, hooks: Hooks) -> None:
        self.hooks = hooks
        self.viewer = Viewer()
        self.names: dict[str, Any] = {"__on__": hooks.on, "__Skip__": Skip, "__view__": self.viewer}
        self.homes: list[dict[str, Any]] = [self.names]  # the namespaces that hold them
        self.watch, self.spent = Watch(hooks, 10**6), 0  # turns, over all the runs so far
        self.use(self.watch)

    def use(self, watch: Watch) -> None:
        self.spent += self.watch.turns
        self.watch = watch
        self.hooks.on[:] = watch.switches()
        for home in self.homes:
            home["__watch__"], home["__tick__"] = watch, watch.tick

    def share_with(self, home: dict[str, Any]) -> None:
        home.update(self.names)
        self.homes.append(home)
