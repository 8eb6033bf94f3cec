"""The JSON lines that a learner in another process speaks: a greeting, then a run for each request."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Literal

import msgspec

from perceptron_properties.runs import Abilities, Gone, Learner, Request, Run, Weights
from perceptron_properties.verdict import Counterexample, LawResult, Verdict
from perceptron_spec.containment import Child, Died, Stalled

GREETING_SECONDS = 20.0  # of CPU time, with its imports
REPLY_SECONDS = 3.0
LARGEST = 1e100
QUOTED = 200  # characters of a bad line


class Hello(msgspec.Struct, frozen=True, omit_defaults=True):
    """A program's first line."""

    protocol: Literal[1]
    learners: list[Abilities] = []
    reason: str = ""  # why there is none
    adapter: str = ""
    source: str = ""  # the text that its line numbers count in
    imports: list[str] = []
    misuse: bool = False  # the reason lies in the command line, not in the program


def greet(
    child: Child, first: Sequence[bytes] = (), patience: float = GREETING_SECONDS
) -> tuple[Hello, list[Learner]]:
    """Read its greeting, after sending `first`. Raises Gone."""
    (line,) = replies(child, first, 1, patience)
    hello = _decode(line, Hello)
    return hello, [Learner(each, partial(_runs, child, at)) for at, each in enumerate(hello.learners)]


def _runs(child: Child, learner: int, requests: Sequence[Request]) -> Iterator[Run]:
    addressed = (
        (msgspec.structs.replace(request, learner=learner) for request in requests) if learner else requests
    )
    lines = replies(
        child, [msgspec.json.encode(request) for request in addressed], len(requests), REPLY_SECONDS
    )
    for request, line in zip(requests, lines, strict=True):
        run = _decode(line, Run)
        if problem := _misfit(run, request):
            raise _rubbish(line, problem)
        yield _tamed(run)


def replies(child: Child, requests: Sequence[bytes], count: int, patience: float) -> Iterator[bytes]:
    """Send the lines, and yield the next `count` that come. Raises Gone."""
    try:
        yield from child.exchange(requests, count, patience)
    except Stalled as stalled:
        raise Gone(str(stalled), stalled=True) from None
    except Died as died:
        said = "".join(
            f"; its last words were {line[:QUOTED]!r}" for line in child.errors().strip().splitlines()[-1:]
        )
        raise Gone(f"{died}{said}") from None


def _decode[T](line: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(line, type=kind)
    except (ValueError, RecursionError) as error:
        raise _rubbish(line, str(error)) from None


def _misfit(run: Run, request: Request) -> str:
    """What the judge could not read in a run that is well-formed JSON."""
    width = len(request.X[0]) + 1
    if not {*map(len, _vectors(run))} <= {width}:
        return f"weights must be {width} numbers: one for each feature, then the bias"
    if run.predictions is not None and (
        len(run.predictions) != len(request.queries or []) or not set(run.predictions) <= {-1, 1}
    ):
        return "predictions must be -1 or 1, one for each query"
    counts = [
        abs(run.updates or 0),
        run.draws,
        run.work,
        run.line,
        run.pocket_line,
        *run.lines,
        *(run.looks or []),
    ]
    if min(given := [0, *filter(None, counts)]) < 0 or max(given) >= 2**62:
        return "counts and line numbers must be 0 or more, and below 2^62"
    return ""


def _tamed(run: Run) -> Run:
    """Weights this large are wrong at any size, and their products must not overflow."""

    def clipped(vector: Weights) -> Weights:
        return [min(max(weight, -LARGEST), LARGEST) for weight in vector]

    if max(map(abs, chain.from_iterable(_vectors(run))), default=0) <= LARGEST:
        return run
    steps, pockets = (walk and list(map(clipped, walk)) for walk in (run.steps, run.pockets))
    return msgspec.structs.replace(
        run, weights=run.weights and clipped(run.weights), steps=steps, pockets=pockets
    )


def _vectors(run: Run) -> list[Weights]:
    return [*(run.steps or []), *(run.pockets or []), *([] if run.weights is None else [run.weights])]


def _rubbish(line: bytes, problem: str) -> Gone:
    return Gone(
        f"it answered {line[:QUOTED].decode(errors='replace')!r}, which is not the protocol: {problem}"
    )


def with_snippets(verdict: Verdict, write: Mapping[str, Callable[[Counterexample], str]]) -> Verdict:
    """The judge's snippets are Python. `write` has, for each learner, what makes one in another language."""

    def rewritten(law: LawResult) -> LawResult:
        if not (example := law.counterexample):
            return law
        example = msgspec.structs.replace(example, snippet=write[law.learner](example))
        return msgspec.structs.replace(law, counterexample=example)

    return msgspec.structs.replace(verdict, laws=[rewritten(law) for law in verdict.laws])
