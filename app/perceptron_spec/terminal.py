"""A verdict as text."""

import re
import textwrap

from perceptron_properties.verdict import LawResult, Verdict
from perceptron_properties.words import vector

SHOWN_POINTS = 12


def render(verdict: Verdict) -> str:
    lines = [f"{verdict.verdict.upper()}  {verdict.target}: {verdict.reason}"]
    for learner in verdict.learners:
        laws = [
            law for law in verdict.laws if (law.learner, law.algorithm) == (learner.name, learner.algorithm)
        ]
        found = "; ".join(f"{name}: {value}" for name, value in learner.conventions.items())
        lines += ["", f"{learner.name}, judged as {learner.algorithm}", *_wrapped(found), ""]
        for law in laws:
            said = {
                "holds": f"holds on {law.cases} cases",
                "broken": "BROKEN",
                "waived": "waived",
                "not-applicable": f"does not apply: {law.reason}",
            }
            lines.append(f"  {law.id:<17} {said[law.status]}")
        for law in [law for law in laws if law.status == "broken"][:1]:
            lines += ["", textwrap.indent(explain(law, verdict.source), "  ")]
    lines += ["", *(f"Note, {note}." for note in verdict.notes)] if verdict.notes else []
    if verdict.adapter:
        lines += [
            "",
            "Fill in this adapter, and check that file instead:",
            "",
            textwrap.indent(verdict.adapter, "    ").rstrip(),
        ]
    off = [name for name, on in verdict.protections.items() if not on]
    contained = (
        ""
        if not verdict.protections
        else f" Protections that are off: {', '.join(off)}."
        if off
        else " All protections on."
    )
    # The program's own words must not steer the terminal.
    return re.sub(
        r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", "\n".join([*lines, "", f"Seed {verdict.seed}.{contained}"])
    )


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="  ", subsequent_indent="  ")


def explain(law: LawResult, source: str) -> str:
    """A broken law: the fault, its line, the counterexample and how to reproduce it."""
    lines = [f"{law.id}: {law.statement}", f"Fault: {law.diagnosis}"]
    code = source.split("\n")
    if law.line and 0 < law.line <= len(code):
        lines.append(f"  {law.line} | {code[law.line - 1].strip()}")
    if example := law.counterexample:
        given = {
            "start": example.start and vector(example.start),
            "rate": example.rate,
            "budget": example.budget,
        }
        settings = ", ".join(f"{name} {value}" for name, value in given.items() if value is not None)
        filled = f", filled to {example.rows} rows by repeating" if example.rows else ""
        lines += ["", f"Counterexample ({settings or 'its own start'}{filled}):"]
        lines += [
            f"  {label:+d}  {vector(x)}"
            for x, label in zip(example.X[:SHOWN_POINTS], example.y, strict=False)
        ]
        lines += [f"  and {len(example.y) - SHOWN_POINTS} more"] if len(example.y) > SHOWN_POINTS else []
        lines += [f"Expected: {example.expected}", f"Got:      {example.got}"]
        for step in example.steps[-1:]:
            if not step.legal and step.expected:
                lines.append(f"Right:    w = {vector(step.expected[:-1])}, b = {step.expected[-1] + 0.0:.6g}")
        lines += ["", "To reproduce:", textwrap.indent(example.snippet, "  ")]
    return "\n".join(lines)
