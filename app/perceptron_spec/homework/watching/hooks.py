"""The places in a program that can be watched."""

from dataclasses import dataclass, field

from perceptron_spec.homework.watching.uses import Use, weightiest


class Cut(BaseException):
    """Ends a run from within. It passes through `except Exception`."""


class Skip(BaseException):
    """Leaves the loops of one function, which then goes on."""


@dataclass(frozen=True)
class Loop:
    file: str
    first: int
    last: int
    scope: str
    counters: frozenset[str]  # the names that a `for` binds
    mentions: frozenset[str]
    weight: int  # rough microseconds a turn
    open_ended: bool  # a `while` that counts towards no cap
    tests_a_number: bool  # a `while` on a number that no prompt sets, such as a count of mistakes


@dataclass(frozen=True)
class Site:
    """A place where a variable gets a value. Its hook is switch `id`, and the one before it `id + 1`."""

    id: int
    file: str
    line: int
    variable: str  # `function:name`, or `.name` for an attribute
    scope: str
    index: str  # the subscript, as written
    loops: tuple[int, ...]  # those around it, outermost first
    guard: int | None = None  # the switch of the hook before the innermost `if` around it
    guard_line: int | None = None
    branch: int = 0  # the same for sites in one arm of that `if`
    entry: bool = False  # it is a parameter's first value
    recurs: bool = False  # its new value is made from its old one
    adds: bool = False  # it has a + or a -
    moves: bool = False  # it adds more than a constant, so it might be an update
    writes: bool = False  # it adds, or has a function work on the old value
    selects: bool = False  # it picks one of several values, as `min` does
    rounds: bool = False  # to some number of decimal places
    steers: tuple[bool, ...] = ()  # for each of its loops, whether something else there may read it
    elementwise: frozenset[str] = frozenset()  # the names in the subscript


@dataclass
class Hooks:
    """All that has been instrumented, over one or more files."""

    sites: dict[int, Site] = field(default_factory=dict)
    loops: list[Loop] = field(default_factory=list)
    on: list[bool] = field(default_factory=list)
    calls: dict[str, set[str]] = field(
        default_factory=dict
    )  # the attributes and outer names in each function
    trains: set[str] = field(default_factory=set)  # the functions that might move weights themselves

    centres: set[str] = field(default_factory=set)  # those that shift or clip their points
    read: dict[str, set[str]] = field(default_factory=dict)  # all the names in each, its own too
    outer: dict[str, set[str]] = field(default_factory=dict)  # the names that each reads from outside itself
    uses: dict[str, dict[str, Use]] = field(default_factory=dict)  # of the names in each
    fields: dict[str, list[str]] = field(default_factory=dict)  # that each reads from the items of its loops
    keys: dict[str, list[str]] = field(default_factory=dict)  # that each looks up in those items
    parts: dict[str, dict[str, bool]] = field(default_factory=dict)  # that each reads from what it is given
    views: dict[str, list[tuple[str, int]]] = field(default_factory=dict)  # see views.py
    levels: list[float] = field(default_factory=list)  # the numbers that a score may be compared with
    zeroed: set[tuple[str, str]] = field(default_factory=set)  # each function that it calls with `keyword=0`
    setters: set[str] = field(default_factory=set)  # such as `set_weight`, if each call hands it a sum
    stepped: set[str] = field(default_factory=set)  # the names that have products added to them
    indexed: set[str] = field(default_factory=set)  # the names that are set part by part
    emptied: set[str] = field(default_factory=set)  # the names that are set to None, 0 or an empty list
    kept_as: dict[str, str] = field(default_factory=dict)  # the name under which each other one is stored
    copies: set[tuple[str, str]] = field(default_factory=set)  # the names of each copy and its original
    zero_input: bool = False  # it names a bias input of 0, as some questions ask
    padding: int = 0  # the empty rows that a pass may go through beside the points
    largest: int = 10  # of the numbers that it spells out
    comparing: set[int] = field(default_factory=set)  # the tests that ask which of two things is more
    returns: set[tuple[str, int]] = field(default_factory=set)  # the file and line of each `return`

    def switch(self) -> int:
        self.on.append(False)
        return len(self.on) - 1

    def moved(self) -> set[str]:
        """The variables that it adds to, as it would to weights."""
        return {site.variable for site in self.sites.values() if site.moves and site.recurs}

    def reach(self, function: str) -> set[str]:
        """Every attribute and outer name that a function mentions, itself or through the others."""
        seen, pending = set(), [function]
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                pending += self.calls.get(name, ())
        return seen

    def uses_in(self, function: str) -> dict[str, Use]:
        """Of its own names, and of the attributes in any function, as a parameter may be kept in one."""
        kept = weightiest(
            (n[1:], use) for each in self.uses.values() for n, use in each.items() if n[0] == "."
        )
        return kept | self.uses.get(function, {})

    def mentions(self, function: str) -> set[str]:
        """Those, and the local names in all the functions among them."""
        return {local for name in self.reach(function) for local in (name, *self.read.get(name, ()))}
