"""Make a file of a training loop: a function, a class, a script or a notebook."""

import json
import re
from pathlib import Path

from correct.body import Body, Lines, under
from correct.plan import Plan

DATA_FILES = ["hw1_15_train.dat", "data/train.txt", "../hw1_train.dat", "C:/Users/me/ml/train.dat"]


def write(plan: Plan, folder: Path) -> Path:
    body = Body(plan, "self." if plan.shape == "class" else "")
    parts = {"function": _function, "class": _class}.get(plan.shape, _script)(body)
    blocks = ["\n".join(lines) for lines in (body.helper(), *parts) if lines]
    imports = ["import random"] * any(re.search(r"(?<![\w.])random\.", block) for block in blocks)
    imports += ["import numpy as np"] * (not plan.lists)
    blocks = ["\n".join(imports), *blocks] if imports else blocks
    path = folder / f"hw{plan.seed}.{'ipynb' if plan.shape == 'notebook' else 'py'}"
    path.write_text(_notebook(blocks) if plan.shape == "notebook" else "\n\n\n".join(blocks) + "\n", "utf-8")
    return path


def _defaults(body: Body) -> list[str]:
    return [f"{name}={value}" for name, value in body.settings.items()]


def _about(plan: Plan) -> Lines:
    return ['"""Each point already has a 1 for the bias."""'] * (plan.bias == "supplied")


def _function(body: Body) -> list[Lines]:
    plan, n = body.plan, body.names
    data = f"{n.neg}, {n.pos}" if plan.layout == "classes" else body.data
    parameters = ", ".join([data, *[body.weights] * (plan.kind == "sweep"), *_defaults(body)])
    counts = plan.kind in ("pla", "batch") and body.pick([True, False])
    answer = f"return {body.answer}" + f", {n.count}" * counts
    return [under(f"def {plan.title}({parameters}):", *_about(plan), *body.lines(), answer)]


def _class(body: Body) -> list[Lines]:
    plan = body.plan
    kind = {"pocket": "Pocket", "averaged": "Averaged"}.get(plan.kind, body.pick(["", "My", "Linear"]))
    settings = [f"self.{name} = {name}" for name in body.settings]
    unset = [f"{name} = None" for name in body.weights.split(", ")]
    keep = [f"{body.weights} = {body.answer}"] * (body.answer != body.weights)
    fit = [*_about(plan), *body.lines(), *keep, *body.pick([[], ["return self"]])]
    return [
        under(
            f"class {kind}Perceptron:",
            *under(f"def __init__({', '.join(['self', *_defaults(body)])}):", *settings, *unset),
            *under(f"def {body.pick(['fit', 'train'])}(self, {body.data}):", *fit),
            *under(f"def predict(self, {body.names.x}):", *body.predict()),
        )
    ]


def _script(body: Body) -> list[Lines]:
    """The loop stands bare or in a function, and runs once or many times."""
    plan = body.plan
    if body.pick([True, False]):
        before, run = _function(body), [f"result = {plan.title}({body.data})", "print(result)"]
    else:
        before = [[f"{name} = {value}" for name, value in body.settings.items()]]
        shown = body.names.count if plan.kind == "pla" and body.pick([True, False]) else body.answer
        run = [*body.lines(), f"print({shown})"]
    if plan.order not in ("cyclic", "restart") and body.pick([True, False]):
        run = under("for experiment in range(2000):", *run)
    if plan.shape == "script" and body.pick([True, False, False]):
        return [*before, under('if __name__ == "__main__":', *_load(body), *run)]
    return [*before, _load(body), run]


def _load(body: Body) -> Lines:
    plan, n, name = body.plan, body.names, body.pick(DATA_FILES)
    if plan.lists:
        lines = under(f'with open("{name}") as f:', "raw = [[float(s) for s in line.split()] for line in f]")
        lines += ["raw = [r[:-1] + [1 if r[-1] > 0 else 0] for r in raw]"] * (plan.low == 0)
        X, y = "[r[:-1] for r in raw]", "[r[-1] for r in raw]"
    else:
        lines = [f'raw = np.{body.pick(["loadtxt", "genfromtxt"])}("{name}")']
        lines += ["raw[:, -1] = raw[:, -1] > 0"] * (plan.low == 0)
        X, y = "raw[:, :-1]" + ".T" * (plan.layout == "columns"), "raw[:, -1]"
    whole = {"table": [f"{n.table} = raw"], "pairs": [f"{n.table} = [(r[:-1], r[-1]) for r in raw]"]}
    return lines + whole.get(plan.layout, [f"{n.X} = {X}", f"{n.y} = {y}"])


def _notebook(blocks: list[str]) -> str:
    title = {"cell_type": "markdown", "metadata": {}, "source": ["# Homework 1"]}
    cells = [
        {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": source}
        for source in (block.splitlines(keepends=True) for block in ["%matplotlib inline", *blocks])
    ]
    return json.dumps(
        {"cells": [title, *cells], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    )
