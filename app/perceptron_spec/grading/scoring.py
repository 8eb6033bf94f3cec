"""Turn a verdict into points."""

from dataclasses import dataclass

from perceptron_properties.verdict import Algorithm, Verdict
from perceptron_spec.assignment import OWN_LAW, Assignment, law_points


@dataclass(frozen=True)
class Score:
    earned: float | None  # None where a part could not be judged
    possible: float
    points: dict[tuple[str, str], tuple[float, float]]  # earned and possible, by algorithm and law
    unseen: list[str]  # laws that carry points but could not be checked
    remarks: list[str]  # for the student
    doubts: list[str]  # for the instructor


def possible_points(assignment: Assignment) -> float:
    return assignment.total or sum(
        sum(law_points(assignment, name).values()) for name in assignment.algorithms
    )


def figure(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def score(verdict: Verdict, assignment: Assignment) -> Score:
    """Each algorithm has its laws' share of the points, and those that could be checked divide that share."""
    tables = {name: law_points(assignment, name) for name in assignment.algorithms}
    possible = possible_points(assignment)
    scale = possible / sum(sum(table.values()) for table in tables.values())
    points: dict[tuple[str, str], tuple[float, float]] = {}
    unseen, remarks, doubts = list[str](), list[str](), list[str]()
    earned = judged = 0.0
    complete = verdict.verdict != "undecided"
    for algorithm, table in tables.items():
        learners = [one for one in verdict.learners if one.algorithm == algorithm]
        outcomes = {one.verdict for one in learners}
        if "fail" not in outcomes and outcomes != {"pass"}:
            complete = False
            why = next((one.reason for one in learners if one.verdict == "undecided"), "none was found")
            if verdict.verdict == "fail":
                remarks.append(f"The {algorithm} part could not be judged: {why}.")
            continue
        share, held = scale * sum(table.values()), _held(verdict, algorithm)
        seen = sum(table.get(law, 0) for law in held)
        idle = [one.name for one in learners if one.verdict == "fail" and not one.moved]
        remarks += [
            f"The weights of {name} never move, so the {algorithm} part earns nothing." for name in idle
        ]
        for law, holds in held.items():
            worth = share * table.get(law, 0) / seen if seen else 0
            points[algorithm, law] = worth if holds and not idle else 0, worth
        part = share if outcomes == {"pass"} else sum(points[algorithm, law][0] for law in held)
        unseen += [f"{algorithm} {law}" for law in table if table[law] and law not in (*held, OWN_LAW)]
        if "fail" in outcomes and share and (not seen or part > share - 1e-9):
            doubts.append(f"the {algorithm} part fails, but no law that carries points shows it")
        earned, judged = earned + part, judged + share

    if verdict.verdict == "fail" and all(one.verdict != "fail" for one in verdict.learners):
        complete = False
    if not complete:
        so_far = (
            f" (the rest earns {figure(earned)} of {figure(judged)})" if 0 < judged < possible - 1e-9 else ""
        )
        doubts.insert(0, " ".join([verdict.reason + "." * bool(remarks), *remarks]) + so_far)
    elif unseen and verdict.verdict == "fail":
        remarks.append("A law that could not be checked passes its points on to those that could.")
    return Score(round(earned, 2) if complete else None, possible, points, unseen, remarks, doubts)


def _held(verdict: Verdict, algorithm: Algorithm) -> dict[str, bool]:
    """The laws that were checked, and whether each held for every learner of this algorithm."""
    held: dict[str, bool] = {}
    for law in verdict.laws:
        if law.algorithm == algorithm and law.status in ("holds", "broken"):
            held[law.id] = held.get(law.id, True) and law.status == "holds"
    return held
