"""Check a program in any language that speaks the protocol. See docs/protocol.md."""

import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from perceptron_properties.cases import Case
from perceptron_properties.runs import Gone, Learner, Request, Run
from perceptron_properties.verdict import Counterexample, Verdict
from perceptron_spec.containment import Died, program_child
from perceptron_spec.errors import UsageError
from perceptron_spec.options import Options
from perceptron_spec.protocol import QUOTED, greet, with_snippets
from perceptron_spec.verdicts import judged

GREETING_SECONDS = 5.0
MOST_FILES, MOST_MB = 5000, 500
FLUSH = "flush standard output after each line"


def check_command(command: str, options: Options) -> Verdict:
    argv, files = _lay_out(command)
    about: dict[str, Any] = {"target": command}
    try:
        with program_child(argv, files, options.limits) as child:
            about["protections"] = child.protections
            hello, learners = greet(child, patience=GREETING_SECONDS)
            quoting = [Learner(each.abilities, partial(_quoting, each)) for each in learners]
            verdict = judged(hello, quoting, options, **about)
    except (Gone, Died) as gone:
        advice = f"; it must send its greeting first, and {FLUSH}" * _waited(gone)
        return Verdict("undecided", f"before the first case, {gone}{advice}", seed=options.seed, **about)
    snippets = {each.abilities.name: partial(_snippet, command, at, each) for at, each in enumerate(learners)}
    return with_snippets(verdict, snippets)


def _waited(gone: Exception) -> bool:
    return str(gone).startswith("it slept")


def _quoting(learner: Learner, requests: Sequence[Request]) -> Iterator[Run]:
    """Say which request it did not answer. One that only waits has not been shown to run for ever."""
    answered = 0
    try:
        for run in learner.run(requests):
            answered += 1
            yield run
    except Gone as gone:
        line = msgspec.json.encode(requests[answered]).decode()[:QUOTED]
        advice = f" ({FLUSH})" * _waited(gone)
        raise Gone(f"{gone}{advice}; the request was {line}", gone.stalled and not advice) from None


def _snippet(command: str, at: int, learner: Learner, example: Counterexample) -> str:
    X, y = example.X, example.y
    if example.rows:
        inner = range(1, len(y) - 1) or [0]
        rows = [*range(len(y) - 1), *(inner[row % len(inner)] for row in range(example.rows - len(y))), -1]
        rows.sort(key=lambda row: y[row] * learner.abilities.by_class)
        X, y = [X[row] for row in rows], [y[row] for row in rows]
    start = example.start if "start" in learner.abilities.takes else None
    request = Request(X, y, example.seed, 400, start, example.rate, example.budget, learner=at)
    if "queries" in learner.abilities.takes:
        request = msgspec.structs.replace(
            request, queries=Case(np.array(X), np.array(y, float)).queries.tolist()
        )
    return f"echo '{msgspec.json.encode(request).decode()}' | {command}"


def _lay_out(command: str) -> tuple[list[str], dict[str, Path]]:
    """The command as it runs in its scratch folder, and the files to copy there."""
    try:
        program, *arguments = shlex.split(command.replace("\\", "/") if sys.platform == "win32" else command)
    except ValueError as error:
        raise UsageError(
            f"--command cannot be read: {error}" if command.strip() else "--command is empty"
        ) from None
    files: dict[str, Path] = {}
    folders: dict[Path, str] = {}

    def copied(word: str) -> str:
        path = Path(word)
        try:
            is_file, is_folder = path.is_file(), bool(word) and path.is_dir()
        except OSError:  # too long for a name, as code after -e may be
            return word
        if not (is_file or is_folder):
            return word
        folder = path.parent if is_file else path
        copy = folders.setdefault(folder.resolve(), f"given{len(folders) + 1}")
        # A script's modules, or a jar's libraries, are most often beside it and of its own kind.
        kin = (
            [path, *(folder.glob(f"*{path.suffix}") if path.suffix else ())] if is_file else folder.rglob("*")
        )
        for file in filter(Path.is_file, kin):
            if file == path or not any(part.startswith(".") for part in file.relative_to(folder).parts):
                files[f"{copy}/{file.relative_to(folder).as_posix()}"] = file
            if len(files) > MOST_FILES:
                raise UsageError(
                    f"--command names more than {MOST_FILES} files to copy, with those of {folder}"
                )
        return f"./{copy}/{path.name}" if is_file else f"./{copy}"

    argv = [_installed(program) or copied(program), *map(copied, arguments)]
    if sum(file.stat().st_size for file in files.values()) > MOST_MB << 20:
        raise UsageError(f"--command names more than {MOST_MB} MB of files to copy")
    return argv, files


def _installed(program: str) -> str | None:
    """The program to run where it lies, if it needs what was installed beside it."""
    found, path = shutil.which(program), Path(program)
    if program in ("python", "python3") and (not found or Path(found).parent.name == "shims"):
        return sys.executable  # a version manager's shim cannot run contained
    if "/" in program and path.is_file():
        return found if path.parent.name in ("bin", "Scripts") and (path.parent / "../lib").is_dir() else None
    if not found:
        hint = f"; for the file here, write ./{program}" * path.is_file()
        raise UsageError(f"--command: {program} was not found{hint}")
    return found
