"""Read a Python file or a notebook as text, and find the modules that lie beside it."""

import ast
import importlib.util
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

LARGEST_MB = 50  # a notebook holds its pictures
LONGEST = 1_000_000  # characters of code
_PYTHON_2 = re.compile(
    r"""^\s*(print\s+[^\s(=]|exec\s+["']|except\s+[\w.]+\s*,\s*\w+\s*:|raise\s+\w+\s*,)|<>|\bur["']"""
)
_KEEPS_ITS_CODE = re.compile(r"%%?(time|timeit|capture|prun)\b( -\w+ ?\d*)* ?")


class Unreadable(Exception):
    """The file is there, but is no Python 3. `text` is as much of it as could be read."""

    def __init__(self, reason: str, text: str = "") -> None:
        super().__init__(reason)
        self.text = text


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_source(path: Path) -> str:
    """Text that parses. Lines keep their numbers; a notebook's run on from cell to cell."""
    if path.stat().st_size > LARGEST_MB << 20:
        raise Unreadable(f"it is larger than {LARGEST_MB} MB")
    try:
        if path.suffix.lower() == ".ipynb":
            text = _code_cells(msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_Notebook))
        else:
            text = importlib.util.decode_source(path.read_bytes())
    except UnicodeError, SyntaxError, LookupError:
        raise Unreadable(
            "it is not UTF-8 and names no other encoding, so Python cannot read it; save it as UTF-8"
        ) from None
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Unreadable(f"it is not a notebook in format 4: {error}") from None
    if len(text) > LONGEST:
        raise Unreadable(f"it has more than {LONGEST:,} characters of code")
    if problem := _problem(text):
        raise Unreadable(problem, text)
    return text


def _parsed(text: str) -> ast.Module:
    """Some faults show only on compiling. Its warnings are not for our user."""
    with warnings.catch_warnings(action="ignore"):
        compile(text, "<source>", "exec", dont_inherit=True)
        return ast.parse(text)


def _problem(text: str) -> str:
    try:
        _parsed(text)
    except SyntaxError as error:
        if "Missing parentheses" in error.msg or _PYTHON_2.search(error.text or ""):
            shown = (error.text or "").strip()[:60]
            return f"line {error.lineno} is Python 2 ({shown}); only Python 3 can be run"
        return f"line {error.lineno or 1} does not parse: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        return f"it does not parse: {error or 'it is nested too deeply'}"
    return ""


def _code_cells(notebook: _Notebook) -> str:
    cells = [_as_python("".join(cell.source)) for cell in notebook.cells if cell.cell_type == "code"]
    # A cell that does not parse only raises when it is run, unless it is where the learning is.
    broken = [
        cell for cell in cells if _problem(cell) and not re.search(r"^\s*(def|class|for|while) ", cell, re.M)
    ]
    return "".join(
        (re.sub("^", "# ", cell, flags=re.M) if cell in broken else cell) + "\n\n" for cell in cells
    )


def _as_python(cell: str) -> str:
    cell = re.sub("^(?=from __future__ )", "# ", "\n".join(cell.splitlines()), flags=re.M)
    if cell.lstrip().startswith("%%") and not _KEEPS_ITS_CODE.match(cell.lstrip()):
        return re.sub("^", "# ", cell, flags=re.M)
    if not _problem(cell):
        return cell
    cell = re.sub(rf"^([ \t]*){_KEEPS_ITS_CODE.pattern}", r"\1", cell, flags=re.M)
    return re.sub(
        r"^([ \t]*)((\w+ *= *)?(![^=]|%[a-zA-Z]).*|\?.*|[\w.]+\?+|pip install .*)$",
        r"\1pass  # \2",
        cell,
        flags=re.M,
    )


def siblings(path: Path, text: str) -> list[Path]:
    """The files beside it that it imports, itself or through each other."""
    found: list[Path] = []
    pending = [(path, text)]
    while pending:
        for file in _imported(*pending.pop(), path.parent):
            unlinked = file.resolve() == path.parent.resolve() / file.relative_to(path.parent)
            if file.is_file() and unlinked and file not in (path, *found):
                found.append(file)
                with suppress(Unreadable):
                    pending.append((file, read_source(file)))
    return found


def _imported(path: Path, text: str, root: Path) -> Iterator[Path]:
    """Every file that its imports may mean, with the packages on the way."""
    for node in ast.walk(_parsed(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            within = path.relative_to(root).parts[: -node.level] if getattr(node, "level", 0) else ()  # type: ignore[union-attr]
            for alias in node.names:
                parts = [
                    *within,
                    *f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split("."),
                ]
                for stem in (root.joinpath(*parts[: count + 1]) for count in range(len(parts))):
                    yield from (stem.with_suffix(".py"), stem / "__init__.py")
