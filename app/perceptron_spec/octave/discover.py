"""Find the learners among a file's functions, and what each can be asked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_properties.runs import Abilities, Run
from perceptron_properties.verdict import Algorithm
from perceptron_spec.homework.calling.answers import Reader, errors, readers
from perceptron_spec.homework.finding.callables import TRAINS
from perceptron_spec.homework.watching.names import WEIGHTS_NAME, algorithm_named
from perceptron_spec.homework.watching.probes import Data, probe
from perceptron_spec.octave.calls import TURNED, UNSERVED, Call, plainest
from perceptron_spec.octave.learner import LONGEST_RUN, PATIENCE, Way, kept
from perceptron_spec.octave.program import Function, Program, Site
from perceptron_spec.octave.search import ROWS, Attempt, attempt, search, with_dropped_steps, works
from perceptron_spec.octave.session import Seen, Session
from perceptron_spec.octave.syntax import LOOPS


@dataclass(frozen=True)
class Found:
    way: Way
    abilities: Abilities
    data: Data  # on which it was found


def callable_on_data(program: Program, entry: str | None, settings: Mapping[str, Any]) -> Iterator[Call]:
    """The file's functions that take points and run a loop."""
    for function in program.functions:
        if function.main and entry in (None, function.name):
            call = plainest(function, settings)
            loops = any(each.word in LOOPS for callee in program.reach(function) for each in callee.body)
            if loops and {"X", "negatives"} & set(call.roles) and not UNSERVED & set(call.roles):
                yield call


def discover(
    session: Session, calls: list[Call], asked: Algorithm | None, features: int | None
) -> tuple[list[Found], list[Attempt]]:
    """The learners, and the attempts on functions that should have been learners."""
    program, failed = session.program, []
    chosen: dict[object, Found] = {}
    covered: set[Function] = set()
    for call in calls:
        if call.function in covered and not algorithm_named(call.function.name):
            continue
        best = _best(session, call, features)
        # One that does not work is blamed only if it was meant as a learner.
        named = bool(TRAINS.search(call.function.name)) or (len(calls) == 1 and best.alike)
        if not best.perfect and not (best.found and named and "unknown" not in best.way.call.roles):
            failed += [best] * named
            continue
        found = _refined(best, asked)
        key = best.way.walk.variables if best.way.walk else call.function
        if key not in chosen or (found.way.reader and not chosen[key].way.reader):
            chosen[key] = found
        if found.way.reader:
            covered.update(program.reach(call.function))
    return list(chosen.values()), failed


def with_labels_turned(found: Found, asked: Algorithm | None) -> Found | None:
    """Labels in a row where a column was meant can spread into a matrix with no error, and spoil a count."""
    call = found.way.call
    if "y" not in call.roles or call.form not in TURNED:
        return None
    turned = replace(call, form=TURNED[call.form], feedback="", outputs=len(call.function.outputs))
    again = attempt(found.way.session, turned, found.data)
    return _refined(again, asked) if again.perfect else None


def _best(session: Session, call: Call, features: int | None) -> Attempt:
    """Numbers in its text may be the only width, or the only number of rows, that it works with."""
    body = [statement for function in session.program.reach(call.function) for statement in function.body]
    numbers = list(
        dict.fromkeys(
            int(token) for each in body for token in each.tokens if token.isdecimal() and len(token) < 4
        )
    )
    odd = [width for number in numbers if 3 <= number <= 12 for width in (number - 1, number)]
    widths = [width for width in dict.fromkeys((features or 4, 4, 2, *odd)) if 1 < width != ROWS][:5]
    best = search(session, call, widths)
    if best.perfect and works(best.way, best.data.X.shape[1], 2):
        return best
    sizes = [number for number in numbers if 4 <= number <= 500][:4]
    if best.found:
        fitting = (attempt(session, best.way.call, probe(best.data.X.shape[1], size)) for size in sizes)
    else:
        fitting = (
            search(session, call, widths, size)
            for size in sizes
            if size > ROWS and "bound" in best.seen.error
        )
    for each in fitting:
        rows, width = each.data.X.shape
        if each.found and not each.seen.error and not works(each.way, width, rows - 1):
            return each
    return best


def _refined(best: Attempt, asked: Algorithm | None) -> Found:
    way, (rows, features) = best.way, best.data.X.shape
    algorithm = algorithm_named(way.call.function.name)
    way = _with_budget(_with_start(with_reader(way, best.data, algorithm or asked), best.data), best.data)
    if "pocket" in (algorithm, asked):
        way = with_dropped_steps(way, features, rows)
    call, reading = way.call, way.walk or way.reader
    assert reading
    takes = {
        "start": call.layout,
        "rate": "rate" in call.roles,
        "budget": {"budget", "options"} & set(call.roles) or call.feedback or way.prompted,
    }
    conventions = call.conventions | {
        "bias": "threshold" if reading.layout.scale < 0 else reading.layout.position
    }
    if call.ones:
        conventions["bias input"] = "supplied by the caller"
    any_width = all(_learns_at(best, width) for width in {2, 4} - {features})
    # `length(X)`, for one, counts the points only where they outnumber the features.
    fixed = rows != ROWS or (works(way, features, rows) and not works(way, 4 if any_width else features, 2))
    abilities = Abilities(
        name=call.function.name,
        takes=[name for name, taken in takes.items() if taken],  # type: ignore[misc]
        sweeps=bool(call.feedback or way.prompted),
        bias=reading.layout.position != "absent",
        features=None if any_width else features,
        rows=rows if fixed else None,
        by_class="negatives" in call.roles,
        algorithm=algorithm,
        conventions=conventions,
        lines=lines(way.walk.updates(way.session.program) if way.walk else []),
    )
    return Found(way, abilities, best.data)


def _learns_at(best: Attempt, features: int) -> bool:
    data = replace(probe(features, len(best.data.y)), budget=best.data.budget)
    other = attempt(best.way.session, best.way.call, data)
    return (
        other.found
        and other.way.walk == best.way.walk
        and other.perfect >= best.perfect
        and not other.seen.error
    )


def with_reader(way: Way, data: Data, algorithm: Algorithm | None) -> Way:
    """Which of its outputs are its answer. No more are asked for, as a later one may not always be set."""
    if way.walk:
        noisy = replace(probe(data.X.shape[1], len(data.y), "noisy"), budget=5)
        runs = [(*_to_its_end(way, each), each) for each in (replace(data, budget=12), noisy)]
        runs = [each for each in runs if each[0].ended == "returned" and each[0].steps]
        ranked: list[tuple[bool, bool, int, int, Reader]] = []
        for reader in readers(kept(runs[0][1]), data.X.shape[1], [way.walk.layout.scale]) if runs else ():
            answers = [(reader.read(kept(seen), data.X.shape[1]), run, each) for run, seen, each in runs]
            walked = answers[0][0] in (answers[0][1].steps or [])
            alike = reader.layout == way.walk.layout and reader.bias_fits
            if (reader.layout.position == "absent") == (way.walk.layout.position == "absent") and (
                (walked and reader.bias_fits) or (alike and WEIGHTS_NAME.fullmatch(_name(way, reader)))
            ):
                wrong = sum(errors(answer, each) for answer, _, each in answers)
                ranked.append((walked == (algorithm == "averaged"), not alike, wrong, len(ranked), reader))
        way = replace(way, reader=min(ranked)[-1] if ranked else None)
    if not way.reader:
        return way
    claims = [at for at, name in enumerate(way.call.function.outputs, 1) if "converged" in name.lower()]
    outputs = max([way.reader.vector[1], *way.reader.bias[1:2], *claims])
    return replace(way, call=replace(way.call, outputs=outputs))


def _to_its_end(way: Way, data: Data) -> tuple[Run, Seen]:
    way = replace(way, prompted=True)
    run, seen = way.follow(data, 200, PATIENCE)
    return (
        way.follow(data, 200, LONGEST_RUN // 2)
        if seen.cut and seen.moves < 200 and not run.open_ended
        else (run, seen)
    )


def _name(way: Way, reader: Reader) -> str:
    _, place, *field = reader.vector
    return str(field[0] if field else way.call.function.outputs[place - 1])


def _with_start(way: Way, data: Data) -> Way:
    if not way.walk or "start" not in way.call.roles:
        return way
    if way.walk.layout.position == "apart" and "bias start" not in way.call.roles:
        return way
    started = replace(way, call=replace(way.call, layout=way.walk.layout))
    start = np.append(np.arange(1.0, data.X.shape[1] + 1), way.walk.layout.position != "absent") / 2
    steps = started.follow(replace(data, start=start))[0].steps
    return started if steps and steps[0] == start.tolist() else way


def _with_budget(way: Way, data: Data) -> Way:
    """One that takes none may still stop at a prompt, or make one sweep and so be called again."""
    if {"budget", "options"} & set(way.call.roles):
        return way
    noisy = replace(probe(data.X.shape[1], len(data.y), "noisy"), budget=1)
    run, seen = replace(way, prompted=True).follow(noisy, 2 * len(data.y))
    if run.ended != "returned" or len(run.steps or ()) > len(data.y) + 1:
        return way
    if seen.prompts > 1:
        return replace(way, prompted=True)
    reader = way.reader
    if not (reader and way.walk and way.call.layout and reader.layout == way.walk.layout):
        return way
    fed = {
        name: f"result{{{path[1]}}}" + "".join(f".{field}" for field in path[2:])
        for name, path in (("w", reader.vector), ("b", reader.bias))
        if path
    }
    rests = " && ".join(f"all({name}(:) == {source}(:))" for name, source in fed.items())
    again = "".join(f" {name}(:) = {source};" for name, source in fed.items())
    return replace(way, call=replace(way.call, feedback=f"if {rests}, break; end;{again}"))


def lines(updates: list[Site]) -> dict[str, int]:
    for site in updates:
        if site.line:
            tests = [block for block in site.blocks if block.header.word in ("if", "elseif")]
            places = {"test": tests[-1:], "scan": site.loops[-1:], "loop": site.loops[-2:][:1]}
            return {"update": site.line} | {name: at[0].header.line for name, at in places.items() if at}
    return {}
