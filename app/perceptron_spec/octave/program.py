"""A submission's functions, loops and assignments, and its text with hooks put in on the same lines."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from perceptron_spec.octave.syntax import BRANCHES, CLOSERS, LOOPS, OPENERS, Statement, statements, targets

SCRIPT = "__script"
_GLOBALS = ", global __turns __most __turned __watched __draws __skipped __run;"
_DRAWS = re.compile(r"\b(rand|randi|unidrnd|randsample|datasample)\b|\brandperm\(.*,1\)")
_SEEDS = re.compile(r"""rng\b(?!=)|(\w+=)?RandStream\b|randn?\(['"](seed|state|twister)""")
_AFRESH = re.compile(r"[^=]*=([^A-Za-z]*$|.*\b(zeros|randn?)\b)")


@dataclass(eq=False)
class Function:
    name: str
    inputs: list[str]
    outputs: list[str]
    main: bool  # it is in the file that is checked, and not inside another function
    body: list[Statement] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        return {name for statement in self.body for name in statement.names}


@dataclass(eq=False)
class Block:
    """A loop, a function, or one branch of an `if` or the like."""

    header: Statement
    number: int = 0  # of a loop, from 1
    body: list[Statement] = field(default_factory=list)
    after: str = ""  # hooks that wait for its end
    looks: int = 0  # of a comparison that guards a copy: the variable that logs when it is made


@dataclass(frozen=True)
class Site:
    """A place that gives a variable its value."""

    variable: int  # from 1
    statement: Statement
    blocks: tuple[Block, ...]  # those around it, from the outermost
    line: int | None  # None in a helper file

    @property
    def loops(self) -> list[Block]:
        return [block for block in self.blocks if block.number]

    @property
    def copies(self) -> bool:
        """Whether it is like `w = best`."""
        return self.statement.tokens[1:-1] == ("=",)

    @property
    def guard(self) -> Block | None:
        """The comparison in a loop under which it copies, as a pocket does."""
        inside = self.blocks[self.blocks.index(self.loops[0]) :] if self.loops and self.copies else ()
        tests = [block for block in inside if block.header.word == "if"]
        return next((each for each in tests[::-1] if {"<", ">", "<=", ">="} & set(each.header.tokens)), None)

    @cached_property
    def afresh(self) -> bool:
        """Whether it sets a start, and so is no update."""
        name, text = self.statement.word, self.statement.text
        uses = self.statement.tokens.count(name) - len(
            re.findall(rf"(size|length|numel)\({re.escape(name)}\b", text)
        )
        if not self.loops or "+=" in text or "-=" in text or uses > 1:
            return not self.loops
        if _AFRESH.match(text):
            return True
        # Or it stands before the loops of one experiment, and owes nothing to the last: `w = w0`.
        body, others = self.blocks[-1].body, [each for each in self.loops[0].body if each != self.statement]
        fed = {target for each in others if name in each.names for target, _ in targets(each)} - {name}
        first = any(each.word in LOOPS and each.start > self.statement.start for each in body)
        return bool(self.blocks[-1].number) and first and not fed & self.statement.names


class Program:
    def __init__(self, lines: int = 0) -> None:
        self.lines = lines  # of the file, where it is to be run as it stands, with its data served
        self.loose: list[Statement] = []  # those in no function
        self.functions: list[Function] = []
        self.loops: list[Block] = []
        self.sites: list[Site] = []
        self.variables: dict[tuple[Function, str], int] = {}
        self.draws = False  # it may draw single points at random

    def add(self, text: str, main: bool) -> tuple[str, str]:
        """Its functions with hooks in them and nothing between them, and the word that ends each, if any."""
        found = list(statements(text))
        words = [statement.word for statement in found]
        ended = sum(word in CLOSERS for word in words) > sum(word in OPENERS - {"function"} for word in words)
        edits: list[tuple[int, int, str]] = []
        blocks: list[Block] = []
        functions: list[Function] = []
        for statement in found:
            if statement.word == "function":
                if not ended:
                    blocks, functions = [], []
                functions.append(_function(statement, main and not functions))
                self.functions.append(functions[-1])
            self.loose += [statement] * (not functions)
            dropped = not functions or bool(_SEEDS.match(statement.text))
            dropped |= "arguments" in (statement.word, *(block.header.word for block in blocks))
            if dropped:
                edits.append(
                    (statement.start, statement.end, "\n" * text.count("\n", statement.start, statement.end))
                )
            for body in [each.body for each in functions[-1:]] + [each.body for each in blocks]:
                body.append(statement)
            hook = ""
            if statement.word in OPENERS:
                blocks.append(Block(statement))
            elif statement.word in BRANCHES and blocks:
                blocks[-1] = (
                    Block(statement) if blocks[-1].header.word not in LOOPS | {"function"} else blocks[-1]
                )
            elif statement.word in CLOSERS and blocks:
                closed = blocks.pop()
                hook = closed.after
                if closed.header.word == "function":
                    functions.pop()
            if functions and not dropped:
                hook += self._hooks(statement, functions[-1], blocks, main)
                edits.append((statement.end, statement.end, hook))
                edits += self._look(statement, functions[-1])
        pieces, at = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[0]):
            pieces += [text[at:start], new]
            at = end
        return "".join([*pieces, text[at:], "\n"]), "end" * ended

    def script(self, text: str, end: str) -> str:
        """What `add` found in no function, as a function with hooks. It goes after the others."""
        pieces, at = [f"function {SCRIPT}();"], 0
        for each in self.loose:
            pieces += ["\n" * text.count("\n", at, each.start), text[each.start : each.end], ";"]
            at = each.end
        return self.add("".join([*pieces, end]), main=True)[0]

    def own_line(self, line: int) -> int:
        return line - self.lines * (line > self.lines)

    def _look(self, statement: Statement, function: Function) -> list[tuple[int, int, str]]:
        """A hook before the comparison that this statement stands under, if it may fill a pocket."""
        guard = self.lines and self.sites and self.sites[-1].statement is statement and self.sites[-1].guard
        if not guard or guard.looks:
            return []
        guard.looks = self.variables[function, f"if {guard.header.start}"] = len(self.variables) + 1
        self.sites.append(Site(guard.looks, guard.header, (), None))
        see = f"__see({guard.looks}, {len(self.sites) - 1}, __turns, __run.moves)"
        return [(guard.header.start, guard.header.start, f"if __watched({guard.looks}), {see}; end; ")]

    def _hooks(self, statement: Statement, function: Function, blocks: list[Block], main: bool) -> str:
        def seen(name: str, around: list[Block]) -> str:
            variable = self.variables.setdefault((function, name), len(self.variables) + 1)
            site = Site(variable, statement, tuple(around), statement.line if main else None)
            self.sites.append(site)
            turn = f"__turned({site.loops[-1].number})" if site.loops else "__turns"
            see = f"__see({variable}, {len(self.sites) - 1}, {turn}, {name})"
            return f"; if __watched({variable}), try, {see}; end; end;"

        if statement.word == "function":
            return _GLOBALS + "".join(seen(name, []) for name in function.inputs if name != "~")
        if statement.word in LOOPS:
            self.loops.append(blocks[-1])
            blocks[-1].number = len(self.loops)
            skip = f" if __skipped({len(self.loops)}), break; end;" * bool(self.lines)
            return f",{skip} __turned({len(self.loops)}) = ++__turns; if __turns > __most, __cut(); end;"
        hooks = ""
        for name, index in targets(statement):
            loop = next((block for block in reversed(blocks) if block.number), None)
            if loop and _steps_through(loop, index):
                # One weight at a time passes through half-made states, so look when the loop is done.
                loop.after += seen(name, blocks[: blocks.index(loop)])
            else:
                hooks += seen(name, blocks)
        if hooks and _DRAWS.search(statement.text):
            self.draws = True
            hooks += "; __draws++; __turns += 3;"  # randi takes as long as that many turns
        return hooks

    def reach(self, function: Function) -> list[Function]:
        """It, and the functions that it may call."""
        found = [function]
        for caller in found:
            names = caller.names
            found += [each for each in self.functions if each.name in names and each not in found]
        return found


def has_cap(loop: Block, updates: list[Site]) -> bool:
    """Whether it may end by a count that goes on while the weights rest."""
    if loop.header.word in ("for", "parfor"):
        return True
    with_updates = {
        statement for site in updates if site.blocks[-1] is not loop for statement in site.blocks[-1].body
    }
    assigned = [(name, each) for each in loop.body if each not in with_updates for name, _ in targets(each)]
    counts = {
        name
        for name, each in assigned
        if re.match(rf"{re.escape(name)}(\+\+|--|[-+]=|=.*\b{name}\b)", each.text)
    }
    resets = {name for name, each in assigned if re.fullmatch(r"[\w.]+=(\d+|mod\(.*)", each.text)}
    tests = [each for each in (loop.header, *loop.body) if each.word in ("while", "until", "if", "elseif")]
    return any(test.names & {*(counts - resets), "toc"} for test in tests)


def _steps_through(loop: Block, index: set[str]) -> bool:
    if loop.header.word == "while":
        return ":" not in index and bool(index & loop.header.names)
    return bool(index & set([token for token in loop.header.tokens if token.isidentifier()][1:2]))


def _function(header: Statement, main: bool) -> Function:
    tokens = [token for token in header.tokens[1:] if token.isidentifier() or token in ("=", "(", "~")]
    opening = tokens.index("(") if "(" in tokens else len(tokens)
    *outputs, name = [token for token in tokens[:opening] if token != "="] or [""]
    inputs = [token for token in tokens[opening:] if token not in ("(", "=", "varargin")]
    return Function(name, inputs, outputs, main)
