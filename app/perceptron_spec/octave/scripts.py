"""Find the learners in a script, or in a function that reads its own file, by serving a case in its place."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from msgspec.structs import replace as changed

from perceptron_properties.runs import Abilities
from perceptron_spec.homework.finding.sizes import Sizes
from perceptron_spec.homework.watching.names import WEIGHTS_NAME, algorithm_named
from perceptron_spec.homework.watching.probes import probe
from perceptron_spec.octave.calls import LABELS, ONES, plainest
from perceptron_spec.octave.discover import Found, lines, with_reader
from perceptron_spec.octave.program import Function, Program, Site
from perceptron_spec.octave.search import ROWS, WORK, Attempt, attempt, with_dropped_steps
from perceptron_spec.octave.served import FORMS, Served, Serving, ntu_rows
from perceptron_spec.octave.session import Session

_ARGUMENTS = {"path": "'train.txt'", "test path": "'test.txt'", "rate": "1", "repeats": "1", "seed": "1"}
_ARGUMENTS |= {"budget": "50", "other": "false", "start": "", "features": "", "rows": ""}
_MOST_LAYOUTS = 60
_OF_STEPS = ("legal-steps", "pocket-walks", "pocket-best", "pocket-monotone")


@dataclass(frozen=True)
class Training(Found):
    way: Served
    legal: bool  # its steps on the probe were, which shows that the columns and labels were as it expects

    def is_sure_of(self, law: str, fault: str | None) -> bool:
        """Whether a fault cannot be put down to data that was laid out in another way than the file's own."""
        call, rows = self.way.call, ntu_rows(self.way.file)
        if call.function.inputs or fault in ("raises", "skips-first"):  # a first row may be a header
            return False
        if len({len(site.loops) for site in self.way.stage}) > 1:  # the outer one may be a start
            return False
        if not rows:
            return self.legal and fault == "one-pass"
        parses = any("fopen" in function.names for function in self.way.session.program.functions)
        # Nothing converges on the file of 500, so a run there may end where it likes.
        as_ntu = (call.form, call.labels, call.ones) == ("one table", "±1", "")
        return (
            as_ntu
            and (self.legal or not parses)
            and (
                rows == 400
                or (law in _OF_STEPS and fault not in ("stops-early", "one-pass", "greedy-pocket"))
            )
        )

    def at_full_size(self) -> Training:
        rows = ntu_rows(self.way.file) or self.abilities.rows
        return replace(self, abilities=changed(self.abilities, rows=rows))


def serving(function: Function, settings: Mapping[str, Any], text: str) -> Serving:
    call = plainest(function, settings)
    given = tuple(
        fixed or _ARGUMENTS.get(role, "1") for role, fixed in zip(call.roles, call.settings, strict=True)
    )
    commas = bool(re.search(r"%\w,%|delimiter\W+,['\"]|split\(.*['\"],['\"]", text, re.IGNORECASE))
    return Serving(function, call.roles, given, form="one table", file=1, commas=commas)


def trainings(session: Session, call: Serving, features: int | None) -> tuple[list[Training], str]:
    """Each stretch of training, with the others passed over; and why any more could not be followed."""
    program, found, done = session.program, list[Training](), list[Site]()
    while not found or _unfollowed(program, call.function, done):
        best = _search(session, replace(call, skipped=_loops(done)), features)
        stage = _stage(best)
        if not stage or _loops(stage) & _loops(done):
            break
        found.append(_training(best, stage))
        done += [site for site in (*stage, *found[-1].way.stage) if site not in done]
    found = [
        replace(
            each,
            way=replace(each.way, call=replace(each.way.call, skipped=_loops(done) - _loops(each.way.stage))),
        )
        for each in found
    ]
    left = _unfollowed(program, call.function, done)
    if found and not left:
        return found, ""
    seen = best.seen
    what = f"the update at line {left[0].statement.line} was not seen to" if left else "nothing was seen to"
    why = f"; it raised an error{f' at line {seen.line}' * bool(seen.line)}: {seen.error}" * bool(seen.error)
    file = " or ".join(seen.files) or "its file"
    return found, best.way.missing(seen) or f"{what} train on points served in place of {file}{why}"


def _loops(sites: list[Site] | tuple[Site, ...]) -> frozenset[int]:
    return frozenset(site.loops[0].number for site in sites)


def _search(session: Session, call: Serving, features: int | None) -> Attempt:
    """The plainest layout on which it walks legally, or else at all, or else the furthest failure."""
    tried: list[Attempt] = []
    enough = session.work + WORK
    first = attempt(session, call, probe(4, ROWS))
    for way, width, rows in _layouts(session.program, call, first.seen.files, features):
        if any((it.way.call, it.data.X.shape[1]) == (way, width) and _walks(it) for it in tried):
            continue  # more rows could only hide a wrong step
        tried.append(each := attempt(session, way, probe(width, rows)))
        if each.legal and _walks(each):
            return each
        lacking = each.way.missing(each.seen) and not each.way.walk
        if session.work > enough or len(tried) >= _MOST_LAYOUTS or lacking or not each.seen.files:
            break
    return next(filter(_walks, tried), None) or max(tried, key=lambda it: (not it.way.walk, it.quality))


def _walks(each: Attempt) -> bool:
    """Too few rows can go unnoticed until the end of a pass."""
    return bool(each.way.walk) and "bound" not in each.seen.error


def _layouts(
    program: Program, call: Serving, files: list[str], features: int | None
) -> Iterator[tuple[Serving, int, int]]:
    words = " ".join(token for each in program.functions for line in each.body for token in line.tokens)
    sizes = Sizes.of(words, features, None)
    ranked = []
    for file in (1, 2, 3):
        name = files[file - 1] if file <= len(files) else ""
        own = [rows for rows in (400, 500) if rows in sizes.rows or f" {rows + 1} " in words]
        widths, counts = sizes.features, [*own, ROWS, *sizes.rows[1:], *sizes.small]
        if known := ntu_rows(name):
            widths, counts = [4], [known] if known in own else [ROWS, known]
        choices: list[Any] = [widths, dict.fromkeys(counts), FORMS, list(LABELS), list(ONES)]
        for picks in product(*map(enumerate, choices)):
            width, rows, form, labels, ones = (value for _, value in picks)
            rank = sum(bool(place) + place / 4 for place, _ in picks) + file / 8 + 1.5 * (not name)
            way = replace(call, file=file, form=form, labels=labels, ones=ones)
            ranked.append((rank + ("test" in name.lower()), way, width, rows))
    return (each[1:] for each in sorted(ranked, key=lambda each: each[0]))


def _stage(best: Attempt) -> list[Site]:
    """The updates between one start and the next, around the first that ran."""
    walk, sites = best.way.walk, best.way.session.program.sites
    ran = (sites[number] for number, _, _ in best.seen.log)
    first = walk and next((s for s in ran if s.variable == walk.variables[0] and not s.afresh), None)
    if not first:
        return []
    stages: list[list[Site]] = [[]]
    for site in (site for site in sites if site.variable == first.variable):
        stages += [[]] * site.afresh
        stages[-1] += [site] * (not site.afresh)
    stage = next(stage for stage in stages if first in stage)
    biases = (site for site in sites if walk and site.variable in walk.variables[1:] and not site.afresh)
    return stage + [site for site in biases if _loops([site]) <= _loops(stage)]


def _unfollowed(program: Program, entry: Function, done: list[Site]) -> list[Site]:
    """What else looks like an update of weights. A pass would say nothing of it."""
    reached = {statement for function in program.reach(entry) for statement in function.body}
    names = {site.statement.word for site in done}
    feeds = {(site.loops[0], site.statement.tokens[-1]) for site in done if site.copies}
    return [
        site
        for site in program.sites
        if site.statement in reached and not site.afresh and site not in done
        for name, text in [(site.statement.word, site.statement.text)]
        if (site.loops[0], name) not in feeds
        and (name in names or (WEIGHTS_NAME.fullmatch(name) and "*" in text))
        and re.search(rf"[-+]=|=({'|'.join(map(re.escape, {name, *names}))})(\(.*\))?[-+]", text)
    ]


def _training(best: Attempt, stage: list[Site]) -> Training:
    plain, (rows, features), program = best.way, best.data.X.shape, best.way.session.program
    assert isinstance(plain.call, Serving)
    function, loops = plain.call.function, _loops(stage)
    keeps = [site for site in program.sites if site.guard and site.loops[0].number in loops]
    if keeps and (tried := with_dropped_steps(plain, features, rows)) != plain:
        plain, stage = tried, _stage(replace(best, way=tried)) or stage
    assert plain.walk and isinstance(plain.call, Serving)
    file = best.seen.files[plain.call.file - 1]
    way = Served(plain.session, plain.call, plain.walk, stage=tuple(stage), file=file).with_pocket(keeps)
    # With no weights in a pocket, it may still keep their least error. That is not a plain perceptron.
    words = {name.lower() for loop in loops for each in program.loops[loop - 1].body for name in each.names}
    least = any(site.statement.names <= site.guard.header.names for site in keeps if site.guard)
    pocket = way.pocket or least or "min" in words or any("pocket" in word for word in words)
    if algorithm_named(function.name) and function.outputs:
        asking = replace(way, call=replace(way.call, outputs=len(function.outputs)))
        answering = with_reader(asking, best.data, algorithm_named(function.name))
        way = replace(way, call=answering.call, reader=answering.reader) if answering.reader else way  # type: ignore[arg-type]
    layout, first = plain.walk.layout, stage[0]
    owner = next(scope for (scope, _), variable in program.variables.items() if variable == first.variable)
    abilities = Abilities(
        name=f"the loop at line {first.loops[0].header.line}" if first.line else owner.name,
        bias=layout.position != "absent",
        features=features,
        rows=rows,
        algorithm="pocket" if pocket else algorithm_named(owner.name),
        conventions={
            "points": f"read from {file}",
            "labels": way.call.labels,
            "bias": "threshold" if layout.scale < 0 else layout.position,
        },
        lines=lines(stage),
    )
    return Training(way, abilities, best.data, best.legal)
