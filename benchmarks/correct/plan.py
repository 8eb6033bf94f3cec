"""Draw a mix of conventions that go together, and the names to write it with."""

import random
from dataclasses import dataclass

NAMES = {
    "X": ["X", "data", "features", "inputs", "x_train", "samples"],
    "y": ["y", "labels", "Y", "targets", "y_train", "d"],
    "table": ["data", "dataset", "train_set", "examples"],
    "neg": ["neg_examples", "negatives"],
    "pos": ["pos_examples", "positives"],
    "x": ["x", "xi", "point", "row"],
    "t": ["t", "yi", "label", "target"],
    "w": ["w", "weights", "W", "theta", "coef", "v"],
    "b": ["b", "bias", "w0", "intercept", "offset"],
    "threshold": ["threshold", "thresh"],
    "rate": ["eta", "lr", "learning_rate", "alpha", "rate"],
    "passes": ["epochs", "n_iter", "max_epochs", "T", "max_iter"],
    "updates": ["max_updates", "n_updates", "max_iter", "limit"],
    "count": ["count", "updates", "steps", "k"],
    "best": ["best_w", "w_pocket", "pocket_w", "w_hat", "kept"],
    "wrong": ["misclassified", "find_errors", "get_mistakes", "check"],
}
TITLES = {
    "pocket": ["pocket", "pocket_pla", "train_pocket", "pocket_algorithm"],
    "averaged": ["averaged_perceptron", "average_perceptron", "train_averaged"],
    "sweep": ["update_weights", "one_epoch", "train_epoch", "sweep"],
    "other": ["perceptron", "pla", "train", "fit", "learn", "train_perceptron", "run", "solve"],
}
PASS_ORDERS = ["cyclic", "cyclic", "shuffled", "reshuffled"]


@dataclass(frozen=True)
class Plan:
    kind: str  # pla, pocket, averaged, batch, dual or sweep
    shape: str  # function, class, script or notebook
    layout: str  # rows, columns, pairs, table or classes
    lists: bool  # plain lists and loops, without numpy
    low: int  # the label of the negative class
    ties: str
    by_error: bool  # it steps by label - prediction: with ±1 labels, twice the rate
    bias: str
    bias_step: float | None  # where it has one of its own
    order: str
    budget: str  # none, passes, updates, cap or streak
    limit: int
    rate: float
    takes_rate: bool
    start: str
    float32: bool
    in_place: bool
    keeps_on: str  # a pocket's comparison
    looks_each_pass: bool
    size: tuple[int, int] | None  # the rows and features, where it fixes them
    title: str
    names: dict[str, str]
    seed: int

    @property
    def algorithm(self) -> str:
        return "pla" if self.kind in ("dual", "sweep") else self.kind

    @property
    def apart(self) -> bool:
        return self.bias in ("apart", "threshold")

    def __str__(self) -> str:
        words = f"{self.kind} {self.shape}, {self.layout}, {self.order}, ties {self.ties}"
        return f"{words}, bias {self.bias}, start {self.start}, budget {self.budget}"


def draw(seed: int) -> Plan:
    chance = random.Random(seed)
    pick = chance.choice

    def sometimes(share: float) -> bool:
        return chance.random() < share

    kind = pick(["pla"] * 9 + ["pocket"] * 5 + ["averaged", "batch", "sweep"] * 2 + ["dual"])
    shape = "function" if kind == "sweep" else pick(["function"] * 4 + ["class", "script"] * 2 + ["notebook"])
    reads = shape in ("script", "notebook")
    layout = pick(["rows"] * 4 + ["columns", "pairs", "table"] + ["classes"] * (shape == "function"))
    layout = "rows" if kind == "dual" else pick([layout, "classes"]) if kind == "sweep" else layout
    lists = kind != "dual" and layout not in ("columns", "classes") and sometimes(0.3)
    ties = pick(["mistake", "mistake", "negative", "positive"])
    biases = ["first", "last", "apart"] * 2 + ["threshold", "absent"] + ["supplied"] * (not reads)
    bias = pick(["apart", "absent"] if kind == "dual" else biases)
    order, budget = {
        "pla": pick(
            [(pick([*PASS_ORDERS, "restart", "random"]), pick(["none", "passes", "updates", "cap"]))] * 8
            + [("cyclic", "streak"), ("draws", "streak")]
        ),
        "pocket": (pick([*PASS_ORDERS, "random", "random"]), pick(["passes", "updates", "cap"])),
        "averaged": (pick(PASS_ORDERS), "passes"),
        "batch": ("cyclic", pick(["none", "passes", "cap"])),
        "dual": (pick([*PASS_ORDERS, "restart"]), pick(["none", "passes", "cap"])),
        "sweep": ("cyclic", "none"),
    }[kind]
    if order in ("restart", "random") and budget == "passes":
        budget = "updates"
    counts_passes = budget != "updates" and order in PASS_ORDERS and kind != "batch"
    limits = [5, 10, 20, 50, 100] + [1000] * (kind == "pla") if counts_passes else [50, 100, 1000]
    fixed = kind != "dual" and layout != "classes" and sometimes(0.3 if reads else 0.05)
    return Plan(
        kind=kind,
        shape=shape,
        layout=layout,
        lists=lists,
        low=0 if kind != "dual" and layout != "classes" and sometimes(0.25) else -1,
        ties=ties,
        by_error=ties != "mistake" and kind != "dual" and sometimes(0.5),
        bias=bias,
        bias_step=pick([1.0, 0.5, 0.1, 2.0]) if bias == "apart" and sometimes(0.25) else None,
        order=order,
        budget=budget,
        limit=pick(limits),
        rate=pick([1, 1, 1, 0.5, 0.1, 0.01, 0.25, 2]),
        takes_rate=sometimes(0.5),
        start="given" if kind == "sweep" else pick(["zero"] * 4 + ["constant", "random"] * (kind != "dual")),
        float32=not lists and kind != "dual" and sometimes(0.1),
        in_place=sometimes(0.5),
        keeps_on=pick(["<", "<="]),
        looks_each_pass=order in PASS_ORDERS and budget != "updates" and sometimes(0.3),
        size=pick([(400, 4), (500, 4), (100, 10)]) if fixed else None,
        title=pick(TITLES.get(kind, TITLES["other"])),
        names={role: pick(choices) for role, choices in NAMES.items()},
        seed=seed,
    )
