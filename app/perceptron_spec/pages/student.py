"""The student's page: the verdict, each law, the counterexamples and the source."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from perceptron_properties.verdict import LawResult, Verdict

from .drawing import SIZE, draw
from .render import render

MOST_LINES = 5000


@dataclass(frozen=True)
class Marking:
    """What grading adds to the page."""

    student: str = ""
    score: str = ""
    remarks: list[str] = field(default_factory=list)  # how the score came about
    comment: str = ""
    points: Mapping[tuple[str, str], str] = field(default_factory=dict)  # by algorithm and law
    record: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Listing:
    name: str
    lines: list[str]
    faults: dict[int, list[str]]  # the laws that each line breaks


def student_page(
    verdict: Verdict,
    *,
    title: str = "",
    files: Mapping[str, str] | None = None,
    marking: Marking | None = None,
    show_seed: bool = True,
) -> str:
    """One HTML page that needs nothing else.

    For a verdict merged from several, `files` holds each file's text, and a learner is called "file: name".
    """
    files = files or ({verdict.target: verdict.source} if verdict.source else {})
    listings = [Listing(name, re.split(r"\r\n|\r|\n", text.rstrip()), {}) for name, text in files.items()]

    def listing_of(law: LawResult) -> Listing | None:
        own = (item for item in listings if len(listings) == 1 or law.learner.startswith(f"{item.name}: "))
        return next((item for item in own if law.line and 0 < law.line <= len(item.lines)), None)

    # One fault often breaks several laws, and is told once.
    faults: dict[tuple[str, str], list[LawResult]] = {}
    for law in verdict.laws:
        if law.status == "broken":
            faults.setdefault((law.learner, law.diagnosis or law.id), []).append(law)
            if law.line and (listing := listing_of(law)):
                listing.faults.setdefault(law.line, []).append(law.id)
    tables: dict[tuple[str, str], list[LawResult]] = {
        (one.name, one.algorithm): [] for one in verdict.learners
    }
    for law in verdict.laws:
        tables.setdefault((law.learner, law.algorithm), []).append(law)
    return render(
        "student.html",
        verdict=verdict,
        title=title or verdict.target or "Perceptron check",
        marking=marking or Marking(),
        faults=[sorted(laws, key=_clearest) for laws in faults.values()],
        tables=tables,
        learners={(one.name, one.algorithm): one for one in verdict.learners},
        listings=listings,
        listing_of=listing_of,
        show_seed=show_seed,
        draw=draw,
        size=SIZE,
        most_lines=MOST_LINES,
    )


def _clearest(law: LawResult) -> tuple[bool, bool, int]:
    """A wrong step on few points says most."""
    example = law.counterexample
    if example is None:
        return True, True, 0
    return False, all(step.legal for step in example.steps), len(example.X)
