"""Say what a way of running a program takes, and how it was called."""

import re

from perceptron_properties.runs import Abilities
from perceptron_properties.verdict import Algorithm
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.finding.attempts import data_for
from perceptron_spec.homework.finding.doubts import doubts
from perceptron_spec.homework.watching.layouts import Layout
from perceptron_spec.homework.watching.names import algorithm_named


def title(way: Way) -> str:
    if way.call:
        return way.call.title
    assert way.walk
    site = way.world.current.hooks.sites[min(way.walk.updates)]
    return (
        site.scope and f"the script's {site.scope}"
    ) or f"the loop at line {min((way.plan.hooks.loops[n].first for n in site.loops), default=site.line)}"


def named_as(way: Way) -> Algorithm | None:
    return algorithm_named(title(way))


def layout_of(way: Way) -> Layout:
    return way.walk.layout if way.walk else way.reader.layout if way.reader else Layout("last")


def abilities_of(way: Way, features: int | None, rows: int | None, importing: str) -> Abilities:
    call, walk, layout, program = way.call, way.walk, layout_of(way), way.world.program
    roles = call.roles if call else set()
    takes = {
        "start": call and call.layout,
        "rate": "rate" in roles,
        "budget": roles & {"budget", "options"} or (call and call.repeat),
        "queries": call and call.predict,
    }
    way.follow(data_for(way), 12, 0)
    opened = program.server.opened if program and not way.serving.absent else []
    served = way.serving.train or next(iter(opened), None)
    own = way.serving.own and way.serving.own.names
    conventions = {
        "points": f"in place of {own}"
        if own
        else f"read from {served}"
        if served
        else "two arrays, by class"
        if "negatives" in roles
        else call.shape.form
        if call
        else "",
        "labels": "/".join(way.serving.labels).replace("-1/1", "±1"),
        "bias": "threshold" if layout.scale < 0 else layout.position,
    }
    if call and call.shape.ones:
        conventions["bias input"] = "supplied by the caller"
    if abs(layout.scale) != 1:
        conventions["bias input"] = f"{layout.scale:g}"
    if "negatives" in roles or own:
        del conventions["labels"]
    return Abilities(
        name=title(way),
        takes=[name for name, taken in takes.items() if taken],  # type: ignore[misc]
        sweeps=bool(call and call.repeat),
        means_budget=_means_budget(way),
        bias=layout.biased,
        features=features,
        rows=rows,
        by_class="negatives" in roles or bool(program and program.server.by_class),
        algorithm="pocket" if walk and walk.pocket else named_as(way),
        conventions=conventions,
        lines=_lines(way),
        doubts=doubts(way, title(way)),
        needs=next(iter(program.needed), "") if program else "",
        call=_as_file(way, served)
        if served or own or not call
        else call.snippet(importing.replace("{name}", call.name)),
    )


def _means_budget(way: Way) -> bool:
    """A parameter that is named as a limit, and is read. One named `times` or `count` may be anything."""
    if not (call := way.call) or call.repeat:
        return False
    read = way.world.current.hooks.mentions(call.method or call.name)
    budgets = [each.name for each in call.having("budget")]
    return any(name in read and re.search("max|limit|budget", name, re.IGNORECASE) for name in budgets)


def _lines(way: Way) -> dict[str, int]:
    if not way.walk:
        return {}
    hooks = way.world.current.hooks
    sites = [
        hooks.sites[site] for site in sorted(way.walk.updates) if hooks.sites[site].file == way.world.file
    ]
    biases = [site for site in sites if site.variable != way.walk.variables[0]]
    sites = [site for site in sites if site not in biases]
    loops = [hooks.loops[loop] for loop in way.walk.drivers if hooks.loops[loop].file == way.world.file]
    own = [loop for loop in loops if sites and loop.scope == sites[0].scope] or loops
    nested = sorted(own, key=lambda loop: loop.last - loop.first)
    lines = {
        "update": sites and sites[0].line,
        "bias": biases[0].line if len(biases) == 1 else None,
        "test": sites and sites[0].guard_line,
        "scan": nested and nested[0].first,
        "loop": nested and nested[:2][-1].first,
    }
    return {name: line for name, line in lines.items() if isinstance(line, int)}


def _as_file(way: Way, path: str | None) -> str:
    if way.serving.own:
        return f"print(X, y)  # Now run your program with these in place of its {way.serving.own.names}."
    between, before = way.serving.separators
    label, point = f"{way.serving.labels}[int(label > 0)]", f"{between!r}.join(map(str, x))"
    fields = ", ".join({"n": "number", "x": point, "y": label}[column] for column in way.serving.columns)
    return (
        "with open('counterexample.txt', 'w') as file:\n"
        + ("    print('header', file=file)\n" if way.serving.header else "")
        + "    for number, (x, label) in enumerate(zip(X, y), 1):\n"
        + f"        print({fields}, sep={before!r}, file=file)\n"
        + f"# Now run your program on counterexample.txt in place of {path!r}."
    )
