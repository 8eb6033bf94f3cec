"""What each parameter of a function is for, by its name and then by its place."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from perceptron_spec.homework.watching.hooks import Hooks
from perceptron_spec.homework.watching.names import BIAS_NAME, own_name
from perceptron_spec.homework.watching.uses import NUMBER, Use
from perceptron_spec.homework.world.constants import MOST_FEATURES

_COUNT = r"(n|num|number|no|nb|nr|max|maximum|total|n_max)?_?(of_)?"
_HOW_MANY = r"(n|num|number|numero|no|nb|count|size|len|total)_?(of_)?"
_UNITS = (
    r"(epoch|iter|itr|iteration|update|round|sweep|loop|cycle|correction)s?|pass(es)?|steps"
    r"|epocas?|iterac(ao|oes|ion|iones)"
)
_WORD = r"(.*_)?({})(_.*)?".format
# The first pattern that matches the whole name, in snake case, gives the role. Some words are Spanish,
# Portuguese or French.
PATTERNS = {
    "path": r".*(path|file|fname|url).*",
    "label name": r"(label|target|output|class|y)_?(col(umn)?_?)?(col(umn)?|name|key)",
    "negatives": _WORD("neg(ati[a-z]+)?s?"),
    "positives": _WORD("pos(iti[vf][a-z]*)?s?"),
    "other": r".*(sample_weight|class_weight|verbose|debug|plot|print|show|hook|callback|shuffle).*"
    r"|.*random|(is|use)_.*",
    "tolerance": _WORD("tol(erance)?")
    + r"|eps(ilon)?|margin|(min|max|target|desired)_?(err(or)?|loss|mse)(_.*)?",
    "one": rf"{_HOW_MANY}(outputs?|neurons|nodes)|outputs?_?(size|dim|count)",
    "seed": r".*seed|random_state",
    "options": r"params|options|config|hyper_?params",
    "repeats": _COUNT + r"(repeats?|trials?|runs?|experiments?|exps?|repetitions?)(_.*)?",
    "budget": rf"(.*_)?{_COUNT}({_UNITS})(_?(num|number|count|cnt|times?|limit|max|bound))?_?"
    r"|(.*_)?times|t|t_max|max_t|limit|budget|bound",
    "rate": r"(eta|eta0|l?r|[a-z]?_?rate|step(_?size)?|speed|gain|al(ph|f)a|mu|rho|[ey]?ita)_?"
    r"|.*learn.*(rate|speed|step|const|coef|factor|param).*|learning(_.*)?|(taxa|tasa|taux)(_.*)?",
    "features": rf"(.*_)?(n_?)?(dims?|dimensions?)|d|size"
    rf"|{_HOW_MANY}(features?|inputs?|attributes?|entradas|weights|cols?|columns?)"
    r"|(input|feature|weight|w|col|column)s?_?([a-z]+_)?(size|len|length|num|count)",
    "rows": rf"{_HOW_MANY}(samples?|rows?|points?|patterns?|instances?|data|examples?|train|test)(_.*)?"
    r"|(data|sample|row|train(ing)?|test)_?(size|num|len|length|count)",
    "bias start": BIAS_NAME.pattern.replace("w_?0|", ""),
    "start": _WORD("w|w0|ws|weights?|pesos|poids|theta|th|beta|coef|start") + "|init(ial)?",
    "y": _WORD("y[sn]?|labels?|targets?|outputs?|class(es)?|answers?|desired|signs?")
    + "|y(train|test|tr|te)|(train|test)y|"
    + _WORD("expected|sal?idas?|rotulos?|etiquetas?|desejad[ao]s?|desead[ao]s?"),
    "X": _WORD(
        "x[sn]?|datas?|dataset|feat(ure)?s?|inputs?|samples?|points?|examples?|rows|matrix|table|set|df"
    )
    + "|x(train|test|tr|te)|(train|test)x|"
    + _WORD(
        "train|test|(dev|valid|validation)$|entries|patterns|instances|entradas|amostras|muestras|da[dt]os|treino"
    ),
}
MADE_UP = {"activation", "activator", "classifier"}  # the roles for which it is handed a function of ours
_HELD_OUT = re.compile(r"test|valid|verif|(^|_)(val|te|dev)($|_)|^[xy]te$")
_COLUMN = re.compile(r"(x|feature|input)s?_?\ds?", re.IGNORECASE)
_NO_BIAS = re.compile(r"origin(?!al)|(?<!non)homogen|^(no|without)_?(bias|offset|intercept)", re.IGNORECASE)
_BIAS_OPTION = re.compile("bias|intercept|offset", re.IGNORECASE)
_NUMBERS = ("features", "rows", "budget", "rate", "repeats")
_OPTIONAL = (
    "rate",
    "budget",
    "repeats",
    "options",
    "start",
    "bias start",
    "X",
    "y",
    "negatives",
    "positives",
    "pocket",
    "zero",
    "one",
    "on",
)


@dataclass(frozen=True)
class Parameter:
    name: str
    role: str  # a key of PATTERNS or a `Use`; or "test X" and the like, "pocket", "unknown" or "set"
    required: bool
    by_name: bool
    value: Any = None
    use: Use | None = None

    @property
    def guessed(self) -> bool:
        """Whether its place gave it its role, and not its name."""
        return self.role != role_named(self.name)


def parameters(
    functions: Sequence[Callable[..., Any] | None],
    settings: dict[str, Any],
    skip_self: Sequence[bool],
    hooks: Hooks,
) -> list[list[Parameter]]:
    """Those that we fill, for a constructor and the methods that follow it, or for one function."""
    found = [
        _parameters(each, settings, skips, hooks) for each, skips in zip(functions, skip_self, strict=True)
    ]
    if not any(each.role in ("X", "negatives", "path") for group in found for each in group):
        found[-1] = [replace(p, required=p.required or _may_be_data(p)) for p in found[-1]]
    every = [parameter for group in found for parameter in group]
    roles = {parameter.role for parameter in every}
    points = {parameter.name.replace("_", ""): parameter for parameter in every if parameter.role == "X"}
    # Beside the points, `x0` is their bias input. Beside `x1`, it is one class of them.
    changes = {points["x0"]: "one"} if "x0" in points and len(points) > 1 and "x1" not in points else {}
    numbered = [each for each in every if each.required and _COLUMN.fullmatch(each.name)]
    after = every[every.index(numbered[-1]) + 1 :][:1] if numbered else []
    labels = [] if "y" in roles else [p for p in after if p.name in ("t", "d") or p.role == "unknown"]
    if ("y" in roles or labels) and "X" not in roles and len(numbered) > 1:
        changes = _as_columns(numbered) | dict.fromkeys(labels, "y")
    for x, y, label in zip(every, every[1:], every[2:], strict=False):
        if (x.name, y.name, label.role) == ("x", "y", "y"):
            changes |= _as_columns([x, y])
    vague = [
        parameter
        for parameter in next(filter(None, reversed(found)), [])
        if parameter.required and parameter.role == "unknown" and parameter.use not in NUMBER
    ]
    walked = [p for p in every if p.required and p.role == "unknown" and p.use == "sequence"]
    if walked and "X" not in roles and not any(each in vague for each in walked):
        vague = walked  # its constructor takes the data
    if not {*roles, *changes.values()} & {"X", "negatives", "path"} and vague:
        changes[vague.pop(0)] = "X"
    if "y" not in (*roles, *changes.values()) and ("X" in roles or changes):
        changes |= dict.fromkeys(_likely_labels(every, changes, vague)[:1], "y")
    # A nameless vector just before a bias is the weights.
    for a, b in pairwise(every):
        if a.role == "unknown" and a not in changes and b.required and BIAS_NAME.fullmatch(b.name):
            changes |= {a: "start", b: "bias start"}
    rates = [parameter for parameter in every if parameter.role == "rate"]
    if any(rate.name != "alpha" for rate in rates):
        changes |= {rate: "other" for rate in rates if rate.name == "alpha"}
    starts = [parameter for parameter in every if parameter.role == "start"]
    changes |= {
        each: "bias start" for each in starts[1:] if BIAS_NAME.fullmatch(each.name) or each.name == "theta"
    }
    changes |= {parameter: "other start" for parameter in starts[1:] if parameter not in changes}
    if "budget" not in roles:
        changes |= {p: "budget" for p in every if p.required and p.role == "unknown" and p.use == "laps"}
    # All unknown numbers get one guess, so a mere factor among them gets a value of its own.
    unknown = [p for p in every if p.required and changes.get(p, p.role) == "unknown"]
    if any(each.use != "factor" for each in unknown):
        changes |= {p: "one" for p in unknown if p.use == "factor" and p.name not in ("n", "N", "m")}
    recast = [[replace(p, role=changes.get(p, p.role)) for p in group] for group in found]
    return [
        [p for p in group if p.required or p.role in (*_OPTIONAL, "set") or _is_unset_path(p)]
        for group in recast
    ]


def slots(lists: Sequence[str], others: Sequence[str]) -> list[Parameter]:
    """Of the variables that training finds empty, those for its data, rate and budget."""
    data, numbers = ({role_named(name): name for name in reversed(names)} for names in (lists, others))
    chosen = {"X": data.get("X", data.get("unknown")), "y": data.get("y")}
    chosen |= {role: numbers.get(role) for role in ("rate", "budget")}
    return [Parameter(name, role, True, True) for role, name in chosen.items() if name and chosen["X"]]


def _as_columns(features: list[Parameter]) -> dict[Parameter, str]:
    return {each: f"column {at}" if at else "X" for at, each in enumerate(features)}


def _may_be_data(parameter: Parameter) -> bool:
    return parameter.role == "unknown" and not parameter.value and parameter.use not in (*NUMBER, "switch")


def _likely_labels(
    every: list[Parameter], changes: Mapping[Parameter, str], vague: list[Parameter]
) -> list[Parameter]:
    """They follow the points, under a name such as `t` or `d`."""
    after = [b for a, b in pairwise(every) if changes.get(a, a.role) == "X"]
    later = every[every.index(after[0]) :] if after else []
    likely = [p for p in later if p.name == "d" or (p.name.lower() == "t" and p in after)]
    likely += [p for p in vague if p.use == "target"]
    likely += [p for p in after if p.role in ("unknown", "X")]
    likely += [p for p in vague if p.use == "sequence"]
    return [p for p in likely if p.required and p.use not in NUMBER]


def _by_use(role: str, use: Use | None) -> str:
    """What is done with it counts for more than its name."""
    if use in (*MADE_UP, "log", "generator") or (
        use in ("record", "tally") and role in ("unknown", *_NUMBERS)
    ):
        return use
    if use == "outputs" and role == "unknown":
        return "one"
    if use == "column" and role in ("y", "unknown"):
        return "label name"
    if use == "share" and role.endswith("X"):
        return "rows"
    if (use in NUMBER and role == "X") or (use == "width" and role in ("unknown", "rate")):
        return "features"
    return "unknown" if use == "sequence" and role in _NUMBERS else role


def _is_unset_path(parameter: Parameter) -> bool:
    return parameter.role.endswith("path") and not parameter.value and "save" not in parameter.name


def _parameters(
    function: Callable[..., Any] | None, settings: dict[str, Any], skip_self: bool, hooks: Hooks
) -> list[Parameter]:
    try:
        declared = list(inspect.signature(function).parameters.values())[skip_self:] if function else []
    except TypeError, ValueError:  # compiled, with no signature
        return [Parameter(name, name, True, False) for name in ("X", "y")]
    name, found = getattr(function, "__name__", ""), []
    uses = hooks.uses_in("__init__" if isinstance(function, type) else name)
    moved = set(map(own_name, hooks.moved()))
    for each in declared:
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            required = each.default is each.empty
            role = "set" if each.name in settings else role_named(each.name, each.default)
            kept = hooks.kept_as.get(each.name, "") if isinstance(function, type) else ""
            use = uses.get(each.name) or uses.get(kept)
            if role == "unknown" and required and use in (None, "target", "switch", "sequence"):
                role = role_named(kept.rstrip("12"), each.default)
            if role == "unknown" and required and any((copy, each.name) in hooks.copies for copy in moved):
                role = "start"
            if role != "set":
                role = _by_use(role, use) if required else "other" if use in MADE_UP else role
            unset = required or (
                each.default is not False and isinstance(each.default, int | float) and not each.default
            )
            if unset and use == "switch" and role != "set" and _BIAS_OPTION.search(each.name):
                role = "other" if _NO_BIAS.search(each.name) else "on"
            unfilled = type(each.default) in (int, float) and role in ("unknown", "tolerance", "other")
            if unfilled and (name, each.name) in hooks.zeroed:
                role = "zero"  # as in its own call, which may turn an early stop off
            if _is_no_width(each.default) and (role == "features" or (role, use) == ("unknown", "width")):
                role, required = "features", True
            value = settings.get(each.name, None if required else each.default)
            found.append(
                Parameter(each.name, role, required, each.kind != each.POSITIONAL_ONLY, _hashable(value), use)
            )
    return found


def _is_no_width(default: Any) -> bool:
    """Whether no case has so many features."""
    return type(default) is int and not 2 <= default <= MOST_FEATURES


def _hashable(value: Any) -> Any:
    return value if isinstance(value, bool | int | float | str) else None


def role_named(name: str, default: Any = None) -> str:
    if default is False and "pocket" in name.lower():
        return "pocket"  # with it on, both the walk and the pocket are seen
    if isinstance(default, bool) or (
        isinstance(default, str) and not re.fullmatch(PATTERNS["path"], name.lower())
    ):
        return "other"
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    role = next((role for role, pattern in PATTERNS.items() if re.fullmatch(pattern, snake)), "unknown")
    if role in ("X", "y", "negatives", "positives", "start") and isinstance(default, int | float):
        return "other"
    if role in ("X", "y") and snake.endswith(("_size", "_count", "_length")):
        return "unknown"
    if role == "rate" and isinstance(default, int | float) and not 0 < default <= 10:
        return "other"  # it is no rate, or has a fault of its own that a rate of ours would hide
    return f"test {role}" if role in ("X", "y", "path") and _HELD_OUT.search(snake) else role


def turns_bias_off(functions: Sequence[Callable[..., Any] | None], settings: dict[str, Any]) -> bool:
    """Whether an option such as `fit_intercept` is False, or one such as `through_origin` True."""
    values: dict[str, Any] = {}
    for function in filter(None, functions):
        try:
            values |= {name: each.default for name, each in inspect.signature(function).parameters.items()}
        except TypeError, ValueError:
            continue
    return any(
        value is True if _NO_BIAS.search(name) else value is False and BIAS_NAME.fullmatch(name)
        for name, value in (values | settings).items()
    )
