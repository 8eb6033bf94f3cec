"""The files that Octave is given: the submission with its hooks, the helpers that it names, and stand-ins."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from perceptron_spec.octave.program import Program
from perceptron_spec.octave.syntax import statements

LARGEST_KB = 200
DRIVER = Path(__file__).parent / "driver"
# Each of these does nothing. `clear` would take the hooks' own variables.
IDLE = re.compile(
    r"""\w*plot\w*|figure|clf|cla|close|clc|clear|clearvars|hold|grid|box|axis|axes|[xyz](label|lim|ticks)|title
    |sgtitle|legend|text|line|[xy]line|refline|g?scatter3?|hist|histogram|bar|stem|stairs|area|fill|patch|quiver
    |contourf?|surf|mesh|image|imagesc|imshow|colormap|colorbar|view|gca|gcf|get|set|delete|drawnow|shg|print
    |saveas|getframe|waitbar|semilog[xy]|loglog|pause|keyboard|kbhit|ginput|gtext|waitforbuttonpress|more|addpath|pkg
    |cd|save|diary|findobj|dlmwrite|csvwrite|xlswrite""",
    re.VERBOSE,
)
# These give the table that is served, whatever rows and columns they are told to pass over.
_TABLE_READERS = ("importdata", "dlmread", "csvread", "xlsread", "readmatrix")
READERS = {*_TABLE_READERS, "load", "fopen", "textread"}
_TABLE_READER = "function table = {}(name, varargin)\n  table = __table(name);\nend\n"
_IDLE_FUNCTION = "function varargout = {}(varargin)\n  varargout(1:nargout) = {{[0 1 0 1]}};\nend\n"


class Unreadable(Exception):
    """A file is too large, or of a kind that cannot be checked."""


def read(path: Path) -> str:
    if path.stat().st_size > LARGEST_KB << 10:
        raise Unreadable(f"{path.name} is larger than {LARGEST_KB} KB")
    # Only comments and messages can hold other than ASCII.
    return path.read_text(encoding="utf-8-sig", errors="replace")


def lay_out(
    path: Path, text: str, others: Sequence[Path] | None, served: bool = False
) -> tuple[Program, dict[str, bytes], list[str]]:
    """Its program, the files, and its helpers' names. `__main` gives a handle to each of its functions.

    If its data is to be `served`, its script is one more function, and the readers of files are stood in for.
    """
    if any(first.word == "classdef" for first in islice(statements(text), 1)):
        raise Unreadable("it is a class; check a function that makes one and trains it")
    program = Program(lines=(text.count("\n") + 1) * served)
    hooked, end = program.add(text, main=True)
    if served and program.loose:
        hooked += program.script(text, end)
    own = [function.name for function in program.functions if function.main]
    handles = ", ".join(f"@{name}" for name in own)
    files = {"__main": f"function all = __main(), all = {{{handles}}}; {end}; {hooked}"}
    near = sorted(
        path.parent.glob("*.m") if others is None else others, key=lambda p: p.parent == path.parent
    )
    beside = {
        each.stem: each for each in near if each.suffix == ".m" and each.is_file() and not each.is_symlink()
    }
    beside.pop(path.stem, None)  # a variable may have the name of its file
    pending = sorted(names(text) - set(own))
    for name in pending:
        if name in own:  # a helper calls back
            files[name] = hooked if name == own[0] else ""
        elif name in beside:
            helper = read(beside[name])
            header = next(statements(helper), None)
            if IDLE.fullmatch(name) and header and "=" not in header.tokens:
                files[name] = _IDLE_FUNCTION.format(name)
                continue
            files[name] = (
                program.add(helper, main=False)[0] if header and header.word == "function" else helper
            )
            pending += sorted(names(helper).difference(pending))
        elif IDLE.fullmatch(name):
            files[name] = _IDLE_FUNCTION.format(name)
    if served:
        readers = {each.stem: each.read_text() for each in DRIVER.glob("readers/*.m")}
        files = readers | {name: _TABLE_READER.format(name) for name in _TABLE_READERS} | files
    laid_out = {f"{name}.m": code.encode() for name, code in files.items() if code}
    helpers = [
        function.name for function in program.functions if not function.main and files.get(function.name)
    ]
    return program, laid_out | {each.name: each.read_bytes() for each in DRIVER.glob("*.m")}, helpers


def names(text: str) -> set[str]:
    return {name for statement in statements(text) for name in statement.names}
