"""Conventions in words, and the law that holds a learner to those that an assignment fixes."""

from collections.abc import Mapping, Sequence

from perceptron_properties import replay
from perceptron_properties.laws import Broken, Law, Outcome
from perceptron_properties.trial import Conventions, Trial


def _found(conventions: Conventions) -> dict[str, tuple[str, ...]]:
    """For each convention, the values that fit what was seen."""
    rule, abilities = conventions.rule, conventions.abilities
    found: dict[str, tuple[str, ...]] = {key: (value,) for key, value in abilities.conventions.items()}
    found.setdefault("bias", ("last" if abilities.bias else "absent",))
    found |= {"order": conventions.orders, "ties": conventions.ties, "start": (conventions.start,)}
    if not rule.scales[0]:
        found["rate"] = (f"{rule.step:g}",)
    return {key: values for key, values in found.items() if values}


def describe(conventions: Conventions) -> dict[str, str]:
    rule = conventions.rule
    said = {key: " or ".join(values) for key, values in _found(conventions).items()}
    said.setdefault("rate", "given" if rule.step == 1 else f"{rule.step:g} times the given one")
    if rule.divisor != "1":
        said["rate"] += f", divided by the number of {rule.divisor}"
    if rule.bias_by_radius or (
        rule.bias_step and (rule.bias_step, rule.scales[1]) != (rule.step, rule.scales[0])
    ):
        said["bias step"] = (
            f"{rule.bias_step:g}" + " R²" * rule.bias_by_radius + " times the given rate" * rule.scales[1]
        )
    said["budget"] = (conventions.budget_counts or "given") if conventions.heeds_budget else "none"
    for size in ("features", "rows"):
        if getattr(conventions.abilities, size):
            said[size] = str(getattr(conventions.abilities, size))
    return said


def assignment_law(required: Mapping[str, Sequence[str]]) -> Law:
    def check(trial: Trial) -> Outcome:
        conventions, wanted = trial.conventions, dict(required)
        if trial.rule.algorithm != "pla":
            wanted.pop("order", None)
        if conventions.start == "given":
            wanted.pop("start", None)  # it starts wherever it is told to
        for key, values in _found(conventions).items():
            if key in wanted and not set(values) & set(wanted[key]):
                return Broken(f"{key}: {' or '.join(wanted[key])}", f"{key}: {' or '.join(values)}")
        if "order" not in wanted or not set(wanted["order"]) <= {"cyclic", "restart"}:
            return None
        rows, restart = range(len(trial.case.y)), conventions.orders == ("restart",)
        rules = [rule for rule in replay.tie_rules(trial) if rule in wanted.get("ties", [rule])]
        if trial.run.ended == "raised" or any(
            replay.follows(trial, rows, r, restart) is not False for r in rules
        ):
            return None
        return Broken(f"the reference's updates, in the order {conventions.orders[0]}", "other updates")

    statement = "It follows the conventions that the assignment fixes."
    return Law("assignment", statement, ("pla", "pocket", "averaged", "batch", "delta"), check)
