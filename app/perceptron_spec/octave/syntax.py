"""Split MATLAB or Octave text into statements. Octave itself says whether they parse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LOOPS = {"for", "parfor", "while", "do"}
OPENERS = {*LOOPS, "if", "switch", "try", "unwind_protect", "function", "arguments"}
CLOSERS = {"end", "until", "end_try_catch", "end_unwind_protect"}
CLOSERS |= {f"end{word}" for word in ("for", "parfor", "while", "if", "switch", "function")}
BRANCHES = {"else", "elseif", "case", "otherwise", "catch", "unwind_protect_cleanup"}
_KEYWORDS = OPENERS | CLOSERS | BRANCHES
# These take an expression, and the next statement may follow it with no comma.
_HEADERS = {"for", "parfor", "while", "if", "elseif", "switch", "case", "until"}
_ALONE = _KEYWORDS - _HEADERS - {"function", "catch", "arguments"}
_TOKEN = re.compile(
    r"""(?P<space>[ \t]+|\.\.\..*\n?|[%#].*)
    |(?P<name>[A-Za-z_]\w*)
    |(?P<value>(\d+(\.(?!\.\.)\d*)?|\.\d+)([eE][-+]?\d+)?\w*|\.[A-Za-z_]\w*|\.?'|"([^"\\\n]|\\.|"")*"|[])}])
    |(?P<sign>[-+*/^<>=~!]=|\+\+|--|[\s\S])""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"(?P<value>'([^'\n]|'')*')")


@dataclass(frozen=True)
class Statement:
    tokens: tuple[str, ...]
    start: int
    end: int
    line: int

    @property
    def word(self) -> str:
        return self.tokens[0]

    @property
    def text(self) -> str:
        return "".join(self.tokens)

    @property
    def names(self) -> set[str]:
        return {token for token in self.tokens if token.isidentifier()}


def statements(text: str) -> Iterator[Statement]:
    text = _without_block_comments(text) + "\n"
    tokens: list[str] = []
    brackets: list[str] = []
    at = start = end = counted = 0
    line, after_value = 1, False
    while at < len(text):
        # A quote transposes the value before it, except across a space in a matrix or after a command.
        listed = brackets[-1] != "(" if brackets else len(tokens) == 1
        transposes = after_value and not (listed and at > end)
        match = (not transposes and _QUOTED.match(text, at)) or _TOKEN.match(text, at)
        assert match
        token, kind, at = match.group(), match.lastgroup, match.end()
        if kind == "space":
            continue
        if tokens and not brackets:
            unannounced = tokens[0] in _HEADERS and after_value and (kind == "name" or token == "[")
            if token in ",;\n" or token in _KEYWORDS or tokens[0] in _ALONE or unannounced:
                line, counted = line + text.count("\n", counted, start), start
                yield Statement(tuple(tokens), start, end, line)
                tokens = []
        after_value = kind != "sign" and (token not in _KEYWORDS or bool(brackets))
        if not brackets and token in ",;\n":
            continue
        if token in "([{":
            brackets.append(token)
        elif token in ")]}" and brackets:
            brackets.pop()
        start, end = start if tokens else match.start(), at
        tokens.append(token)


def _without_block_comments(text: str) -> str:
    lines, depth = text.split("\n"), 0
    for at, line in enumerate(lines):
        depth += line.strip() in ("%{", "#{")
        if depth:
            lines[at] = " " * len(line)
            depth -= line.strip() in ("%}", "#}")
    return "\n".join(lines)


def targets(statement: Statement) -> list[tuple[str, set[str]]]:
    """Each variable or field that it assigns, with the tokens of its index."""
    tokens = statement.tokens
    if statement.word in _KEYWORDS | {"global", "persistent"}:
        return []
    found: list[tuple[str, set[str]]] = []
    several, depth = statement.word == "[", 0
    for token in tokens[several:]:
        depth += (token in "({") - (token in ")}")
        if depth and found:
            found[-1][1].add(token)
        elif token in ("=", "+=", "-=", "*=", "/=", "++", "--"):
            return found
        elif token.isidentifier() and (several or not found):
            found.append((token, set()))
        elif re.match(r"\.[A-Za-z]", token) and found and not found[-1][1]:
            found[-1] = found[-1][0] + token, set()
        elif token not in (")", "}", "]", ",", "~") and token[0] != ".":
            break
    return []
