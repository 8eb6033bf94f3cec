"""From each kind of target to its verdict."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

import msgspec

from perceptron_properties.runs import Learner
from perceptron_properties.verdict import Algorithm, Verdict
from perceptron_spec.assignment import Assignment
from perceptron_spec.containment import python_child
from perceptron_spec.errors import UsageError
from perceptron_spec.homework import CHILD
from perceptron_spec.homework.source import Unreadable, read_source, siblings
from perceptron_spec.options import Options
from perceptron_spec.protocol import Hello
from perceptron_spec.verdicts import in_child, judged
lazy from perceptron_properties.reference_learner import reference_learner
lazy from perceptron_spec.homework.child import examine
lazy from perceptron_spec.octave import check_octave

SUFFIXES = (".py", ".ipynb", ".m")


def check_target(target: str | None, options: Options) -> Verdict:
    """A target as the command line has it."""
    if target is None:
        names = [options.algorithm] if options.algorithm else get_args(Algorithm)
        learners = [reference_learner(name) for name in names]
        return judged(Hello(1), learners, replace(options, assignment=None), target="the reference")
    name, colon, entry = target.rpartition(":")
    path = Path(target) if Path(target).exists() or not colon else Path(name)
    if path.suffix.lower() in SUFFIXES or not colon:
        if not path.is_file():
            raise UsageError(f"{path} is {'a folder; name a file in it' if path.is_dir() else 'no file'}")
        if path.suffix.lower() not in SUFFIXES:
            raise UsageError(f"{path} is no {', '.join(SUFFIXES)} file; for another language, use --command")
        return _check_file(path, None, path.parent, entry if path != Path(target) else None, options)
    local = Path(*name.split(".")).with_suffix(".py") if name else Path()
    if local.is_file():
        return _check_file(local, None, Path(), entry, options)
    job = options.job(module=name, entry=entry, importing=f"from {name} import {{name}}")
    return in_child(
        python_child(CHILD, {}, options.limits), [msgspec.json.encode(job)], options, target=target
    )


def check_files(
    paths: Sequence[Path], *, root: Path, assignment: Assignment, seed: int, hidden: Sequence[Path] = ()
) -> Verdict:
    """Judge the first of a submission's files, with the others beside it. Bad input is undecided."""
    try:
        return _check_file(
            paths[0], paths[1:], root, None, Options(assignment=assignment, seed=seed, hidden=hidden)
        )
    except (UsageError, OSError) as error:
        return Verdict("undecided", str(error), paths[0].name, seed)


def _check_file(
    path: Path, others: Sequence[Path] | None, root: Path, entry: str | None, options: Options
) -> Verdict:
    """With no `others`, it gets those files beside it that it needs."""
    entry = entry or (options.assignment.entry if options.assignment else None)
    shown = str(path) if others is None else path.relative_to(root).as_posix()
    if path.suffix.lower() == ".m":
        return check_octave(path, others, root, entry, options, shown)
    try:
        text = read_source(path)
    except Unreadable as unreadable:
        return Verdict("undecided", str(unreadable), shown, options.seed, source=unreadable.text)
    beside = siblings(path, text) if others is None else [each for each in others if each.suffix == ".py"]
    files = {each.relative_to(root).as_posix(): each for each in beside if not each.is_symlink()}
    importing = f"import runpy\n{{name}} = runpy.run_path({shown!r})['{{name}}']"
    if path.suffix.lower() == ".ipynb":
        importing = "# Run this in the notebook, after the cell that defines {name}."
    job = options.job(file=path.relative_to(root).as_posix(), text=text, entry=entry, importing=importing)
    child = python_child(CHILD, files, options.limits, hidden=options.hidden)
    return in_child(child, [msgspec.json.encode(job)], options, target=shown, source=text)


def check_object(target: Callable[..., Any], options: Options) -> Verdict:
    """A function or class of the caller's own, in the caller's process."""
    name = getattr(target, "__name__", "learner")
    name, module = name if name.isidentifier() else "learner", getattr(target, "__module__", "__main__")
    job = options.job(importing=f"from {module} import {{name}}" if module != "__main__" else "")
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        hello, found = examine(target, name, job, stack)
        learners = [Learner(each.abilities, partial(map, each.way.run)) for each in found]
        return judged(hello, learners, options, target=name, source=hello.source)
