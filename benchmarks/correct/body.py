"""Write the training loop of a plan, as lines of Python."""

import random
from types import SimpleNamespace

from correct.plan import Plan

Lines = list[str]


def under(head: str, *lines: str) -> Lines:
    return [head, *(f"    {line}" for line in lines)]


class Body:
    """`owner` is `self.` in a class, which keeps its weights and settings there."""

    def __init__(self, plan: Plan, owner: str = "") -> None:
        self.plan, self.owner = plan, owner
        self.pick = random.Random(f"body {plan.seed}").choice
        self.names = n = SimpleNamespace(**plan.names)
        self.bias_name = n.threshold if plan.bias == "threshold" else n.b
        self.w, self.b = owner + n.w, owner + self.bias_name
        self.settings: dict[str, float] = {}
        self.rate = self._setting(n.rate, plan.rate) if plan.takes_rate else str(plan.rate)
        self.limit = str(plan.limit)
        if plan.budget in ("passes", "updates"):
            self.limit = self._setting(plan.names[plan.budget], plan.limit)
        self.data = n.table if plan.layout in ("pairs", "table") else f"{n.X}, {n.y}"
        self.rows = str(plan.size[0]) if plan.size else f"len({self.data.split()[-1]})"
        self.weights = f"{self.w}, {self.b}" if plan.apart else self.w
        self.answer = self.weights
        if plan.kind in ("pocket", "averaged"):
            kept = n.best if plan.kind == "pocket" else "mean"
            self.answer = f"{kept}, {kept}_b" if plan.apart else kept

    def _setting(self, name: str, default: float) -> str:
        self.settings[name] = default
        return self.owner + name

    def lines(self) -> Lines:
        n, kind = self.names, self.plan.kind
        if kind == "sweep":
            return self._sweep()
        lines = []
        if self.plan.layout == "classes":
            lines += [f"{n.X} = np.vstack([{n.neg}, {n.pos}])"]
            lines += [f"{n.y} = np.array([-1] * len({n.neg}) + [1] * len({n.pos}))"]
        lines += [*self._start(), f"{n.count} = 0"]
        if kind == "batch":
            return lines + self._batch()
        before, after = self._around()
        return [*lines, *before, *self._walk(), *after]

    def helper(self) -> Lines:
        """The function that lists the mistakes, where the loop calls one."""
        plan, n = self.plan, self.names
        if plan.kind != "pocket" and plan.order != "random":
            return []
        plain = Body(plan)
        visit = [*plain._fetch(), *plain._if_wrong("found.append(i)")]
        return under(
            f"def {n.wrong}({self.data}, {plain.weights}):",
            "found = []",
            *under(f"for i in range({self.rows}):", *visit),
            "return found",
        )

    def predict(self) -> Lines:
        """The class of the point `x`, which has no bias input yet."""
        x = self.names.x
        widened = [f"{x} = {self._widened(x)}"] if self.plan.bias in ("first", "last") else []
        return [*widened, f"return {self._predicted(self._primal_score())}"]

    def _start(self) -> Lines:
        plan, n = self.plan, self.names
        features = {
            "columns": f"{n.X}.shape[0]",
            "pairs": f"len({n.table}[0][0])",
            "table": f"len({n.table}[0]) - 1",
        }.get(plan.layout, f"len({n.X}[0])" if plan.lists else f"{n.X}.shape[1]")
        extra = plan.bias in ("first", "last")
        width = str(plan.size[1] + extra) if plan.size else features + " + 1" * extra
        if plan.kind == "dual":
            lines = [f"gram = {n.X} @ {n.X}.T", f"a = np.zeros({self.rows})"]
            return lines + [f"{self.b} = 0.0"] * plan.apart
        spread = (0.01, 0.0001, 5)[plan.seed % 3]
        one, vector = {
            "zero": ("0.0", f"np.zeros({width})"),
            "constant": self.pick([("1.0", f"np.ones({width})"), ("0.5", f"np.full({width}, 0.5)")]),
            "random": self.pick(
                [
                    ("random.random()", f"np.random.rand({width})"),
                    ("random.uniform(-1, 1)", f"np.random.uniform(-1, 1, {width})"),
                    (f"random.gauss(0, {spread})", f"{spread} * np.random.randn({width})"),
                ]
            ),
        }[plan.start]
        vector = f"[{one} for _ in range({width})]" if plan.lists else vector
        vector = f"np.float32({vector})" if plan.float32 else vector
        return [f"{self.w} = {vector}"] + [f"{self.b} = {one}"] * plan.apart

    def _widened(self, x: str) -> str:
        if self.plan.bias == "first":
            return f"[1.0] + list({x})" if self.plan.lists else f"np.insert({x}, 0, 1)"
        if self.plan.bias == "last":
            return f"list({x}) + [1.0]" if self.plan.lists else f"np.append({x}, 1)"
        return f"np.array({x})" if self.plan.layout == "pairs" and not self.plan.lists else x

    def _fetch(self) -> Lines:
        n = self.names
        x, t = {
            "columns": (f"{n.X}[:, i]", f"{n.y}[i]"),
            "pairs": (f"{n.table}[i][0]", f"{n.table}[i][1]"),
            "table": (f"{n.table}[i][:-1]", f"{n.table}[i][-1]"),
        }.get(self.plan.layout, (f"{n.X}[i]", f"{n.y}[i]"))
        x = f"np.float32({self._widened(x)})" if self.plan.float32 else self._widened(x)
        t = f"1 if {t} == 1 else -1" if self.plan.low == 0 and not self.plan.by_error else t
        return [f"{n.x} = {x}", f"{n.t} = {t}"]

    def _primal_score(self) -> str:
        w, x = self.w, self.names.x
        with_lists = [
            f"sum(p * q for p, q in zip({w}, {x}))",
            f"sum({w}[j] * {x}[j] for j in range(len({x})))",
        ]
        with_numpy = [f"np.dot({w}, {x})", f"{x} @ {w}", f"{w}.dot({x})", f"np.sum({w} * {x})"]
        return self.pick(with_lists if self.plan.lists else with_numpy) + self._offset()

    def _offset(self) -> str:
        return {"apart": f" + {self.b}", "threshold": f" - {self.b}"}.get(self.plan.bias, "")

    def _predicted(self, score: str, low: int | None = None) -> str:
        sign = ">=" if self.plan.ties == "positive" else ">"
        return f"1 if {score} {sign} 0 else {self.plan.low if low is None else low}"

    def _if_wrong(self, *then: str) -> Lines:
        plan, t = self.plan, self.names.t
        dual = f"np.sum(a * {self.names.y} * gram[i]){self._offset()}"
        score = dual if plan.kind == "dual" else self._primal_score()
        if plan.by_error:
            return [f"guess = {self._predicted(score)}", *under(f"if guess != {t}:", *then)]
        if plan.ties != "mistake":
            return [f"guess = {self._predicted(score, -1)}", *under(f"if guess != {t}:", *then)]
        tests = [f"{t} * ({score}) <= 0"] * 2 + [f"np.sign({score}) != {t}"] * (not plan.lists)
        return under(f"if {self.pick(tests)}:", *then)

    def _add(self, w: str, scale: str, x: str) -> Lines:
        if self.plan.lists and self.plan.in_place:
            return under(f"for j in range(len({w})):", f"{w}[j] += {scale}{x}[j]")
        if self.plan.lists:
            return [f"{w} = [p + {scale}q for p, q in zip({w}, {x})]"]
        step = f"np.float32({scale}{x})" if self.plan.float32 else f"{scale}{x}"
        return [f"{w} += {step}" if self.plan.in_place else f"{w} = {w} + {step}"]

    def _update(self, w: str = "", b: str = "") -> Lines:
        plan, n = self.plan, self.names
        error = f"({n.t} - guess)" if plan.by_error else n.t
        scale = error if self.rate == "1" else f"{self.rate} * {error}"
        lines = (
            [f"a[i] += {self.rate}"] if plan.kind == "dual" else self._add(w or self.w, f"{scale} * ", n.x)
        )
        step = f"{plan.bias_step} * {error}" if plan.bias_step else scale
        return lines + [f"{b or self.b} {'-' if plan.bias == 'threshold' else '+'}= {step}"] * plan.apart

    def _zeros(self, name: str) -> Lines:
        zeros = f"[0.0] * len({self.w})" if self.plan.lists else f"np.zeros_like({self.w})"
        return [f"{name} = {zeros}"] + [f"{name}_b = 0.0"] * self.plan.apart

    def _mistakes(self) -> str:
        return f"{self.names.wrong}({self.data}, {self.weights})"

    def _keep(self) -> Lines:
        copy = self.pick([f"{self.w}.copy()", f"list({self.w})" if self.plan.lists else f"np.copy({self.w})"])
        return [f"{self.names.best} = {copy}"] + [f"{self.names.best}_b = {self.b}"] * self.plan.apart

    def _look(self) -> Lines:
        better = under(f"if err {self.plan.keeps_on} fewest:", "fewest = err", *self._keep())
        return [f"err = len({self._mistakes()})", *better]

    def _around(self) -> tuple[Lines, Lines]:
        """What comes before the walk, and after it."""
        plan, n = self.plan, self.names
        if plan.kind == "pocket":
            return [*self._keep(), f"fewest = len({self._mistakes()})"], []
        if plan.kind == "averaged":
            mean = "[p / seen for p in total]" if plan.lists else "total / seen"
            return [*self._zeros("total"), "seen = 0"], [f"mean = {mean}"] + [
                "mean_b = total_b / seen"
            ] * plan.apart
        return [], [f"{self.w} = (a * {n.y}) @ {n.X}"] * (plan.kind == "dual")

    def _loop(self) -> str:
        if self.plan.budget == "updates":
            return f"while {self.names.count} < {self.limit}:"
        return "while True:" if self.plan.budget == "none" else f"for epoch in range({self.limit}):"

    def _walk(self) -> Lines:
        plan, count = self.plan, self.names.count
        pocket = plan.kind == "pocket"
        update = [*self._update(), f"{count} += 1"]
        update += self._look() if pocket and not plan.looks_each_pass else []
        if plan.order == "random":
            choose = self.pick(["random.choice(bad)", "bad[random.randrange(len(bad))]"])
            guess = [f"guess = {self._predicted(self._primal_score())}"] * plan.by_error
            found = [f"bad = {self._mistakes()}", *under("if not bad:", "break"), f"i = {choose}"]
            return under(self._loop(), *found, *self._fetch(), *guess, *update)
        if plan.budget == "streak":
            draws = plan.order == "draws"
            move = f"i = random.randrange({self.rows})" if draws else f"i = (i + 1) % {self.rows}"
            visit = [move, *self._fetch(), "streak += 1", *self._if_wrong(*update, "streak = 0")]
            return ["i, streak = -1, 0", *under(f"while streak < {'20 * ' * draws}{self.rows}:", *visit)]
        shuffle = "random.shuffle(order)" if plan.lists else "np.random.shuffle(order)"
        shuffled = plan.order in ("shuffled", "reshuffled")
        before = [f"order = list(range({self.rows}))"] * shuffled + [shuffle] * (plan.order == "shuffled")
        stops = plan.kind != "averaged" and (
            plan.budget in ("none", "updates") or self.pick([True, True, False])
        )
        update += ["clean = False"] * stops
        if plan.order == "restart":
            update += ["break"]
        elif plan.budget == "updates":
            update += under(f"if {count} >= {self.limit}:", "break")
        visit = [*self._fetch(), *self._if_wrong(*update)]
        if plan.kind == "averaged":
            visit += [*self._add("total", "", self.w), *[f"total_b += {self.b}"] * plan.apart, "seen += 1"]
        return before + under(
            self._loop(),
            *[shuffle] * (plan.order == "reshuffled"),
            *["clean = True"] * stops,
            *under(f"for i in {'order' if shuffled else f'range({self.rows})'}:", *visit),
            *(self._look() if pocket and plan.looks_each_pass else []),
            *(under("if clean:", "break") if stops else []),
        )

    def _batch_by_points(self) -> Lines:
        return under(
            self._loop(),
            "bad = []",
            *under(f"for i in range({self.rows}):", *self._fetch(), *self._if_wrong("bad.append(i)")),
            *under("if not bad:", "break"),
            *under("for i in bad:", *self._fetch(), *self._update()),
            f"{self.names.count} += 1",
        )

    def _batch(self) -> Lines:
        if self.plan.seed % 2 and not self.plan.by_error:
            return self._batch_by_points()
        visit = [*self._fetch(), *self._if_wrong(*self._update("change", "change_b"), "clean = False")]
        return under(
            self._loop(),
            *self._zeros("change"),
            "clean = True",
            *under(f"for i in range({self.rows}):", *visit),
            *under("if clean:", "break"),
            *self._add(self.w, "", "change"),
            *[f"{self.b} += change_b"] * self.plan.apart,
            f"{self.names.count} += 1",
        )

    def _sweep(self) -> Lines:
        n = self.names
        if self.plan.layout != "classes":
            return under(f"for i in range({self.rows}):", *self._fetch(), *self._if_wrong(*self._update()))
        lines = []
        for group, label in ((n.neg, -1), (n.pos, 1)):
            fetch = [f"{n.x} = {self._widened(f'{group}[i]')}", f"{n.t} = {label}"]
            lines += under(f"for i in range(len({group})):", *fetch, *self._if_wrong(*self._update()))
        return lines
