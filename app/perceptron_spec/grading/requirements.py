"""Hold a verdict to what an assignment asks for, and to what it lets students see."""

from msgspec.structs import replace

from perceptron_properties.verdict import LawResult, LearnerResult, Verdict
from perceptron_spec.assignment import OWN_LAW, Assignment, Show

WORST_FIRST = ("fail", "undecided", "pass")


def apply_assignment(verdict: Verdict, assignment: Assignment) -> Verdict:
    """Count only the algorithms that are due, require each of them, and let strict notes fail.

    A missing algorithm is undecided and not a fail: it may be there in a form that was not recognised.
    """
    if not verdict.learners:
        return verdict
    due = [one for one in verdict.learners if one.algorithm in assignment.algorithms]
    extra = [one for one in verdict.learners if one not in due]
    ignored = {(one.name, one.algorithm) for one in extra}
    laws = [law for law in verdict.laws if (law.learner, law.algorithm) not in ignored]
    strict = [note for note in verdict.notes if note.partition(":")[0] in assignment.strict_notes]
    notes = [note for note in verdict.notes if not (due and note in strict)]
    notes += [f"{one.name} ({one.algorithm}) is not due, so it does not count" for one in extra]
    if due and strict:
        due[0], laws = _break(due[0], laws, f"the assignment does not allow this: {'; '.join(strict)}")
    narrowed = replace(verdict, learners=due, laws=laws, notes=notes)

    worst = min(due, key=lambda one: WORST_FIRST.index(one.verdict), default=None)
    missing = [name for name in assignment.algorithms if all(one.algorithm != name for one in due)]
    if _beyond_its_learners(verdict) and (verdict.verdict == "fail" or not worst or worst.verdict == "pass"):
        return narrowed
    if worst and (worst.verdict != "pass" or not missing):
        if worst.verdict == verdict.verdict and not extra and not strict:
            return narrowed
        return replace(narrowed, verdict=worst.verdict, reason=worst.reason, conventions=worst.conventions)
    found = ", ".join(f"{one.name} ({one.algorithm})" for one in verdict.learners)
    reason = f"the assignment asks for {' and '.join(missing)}, which was not found; it has only {found}"
    return replace(narrowed, verdict="undecided", reason=reason)


def disclosed(verdict: Verdict, show: Show) -> Verdict:
    """The verdict without what the assignment keeps from students."""
    if not show.counterexample:
        verdict = replace(verdict, laws=[replace(law, counterexample=None) for law in verdict.laws])
    if not show.seed:
        verdict = replace(verdict, seed=0, laws=[_unseeded(law, verdict.seed) for law in verdict.laws])
    if show.diagnosis:
        return verdict
    broken = ", ".join(dict.fromkeys(law.id for law in verdict.laws if law.status == "broken"))
    reason = f"it breaks {broken or 'the rules of the assignment'}"
    return replace(
        verdict,
        reason=reason if verdict.verdict == "fail" else verdict.reason,
        learners=[replace(one, reason=reason) if one.verdict == "fail" else one for one in verdict.learners],
        laws=[_unexplained(law) for law in verdict.laws],
    )


def _beyond_its_learners(verdict: Verdict) -> bool:
    """Whether the file as a whole did worse than any learner in it."""
    rank = WORST_FIRST.index
    return all(rank(verdict.verdict) < rank(one.verdict) for one in verdict.learners)


def _break(learner: LearnerResult, laws: list[LawResult], why: str) -> tuple[LearnerResult, list[LawResult]]:
    key = OWN_LAW, learner.name, learner.algorithm
    earlier = next((law for law in laws if (law.id, law.learner, law.algorithm) == key), None)
    if earlier and earlier.status == "broken":
        broken = replace(earlier, diagnosis=f"{earlier.diagnosis}; {why}")
    else:
        statement = "It keeps the rules of the assignment."
        broken = LawResult(OWN_LAW, "broken", learner.cases, *key[1:], statement, diagnosis=why)
    failed = learner if learner.verdict == "fail" else replace(learner, verdict="fail", reason=why)
    return failed, [*(law for law in laws if law is not earlier), broken]


def _unseeded(law: LawResult, seed: int) -> LawResult:
    """A learner with a random start is run with the class's own seed, which its snippet would give away."""
    example = law.counterexample
    if not example or not seed or example.seed != seed:
        return law
    snippet = "\n".join(line for line in example.snippet.splitlines() if f"seed({seed})" not in line)
    return replace(law, counterexample=replace(example, seed=0, snippet=snippet))


def _unexplained(law: LawResult) -> LawResult:
    example = law.counterexample
    if example:
        example = replace(example, steps=[replace(step, line=None) for step in example.steps])
    return replace(law, diagnosis=None, fault=None, line=None, counterexample=example)
