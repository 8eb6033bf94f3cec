"""Every fault in the catalogue is caught and named, and the right programs that they are edits of pass."""

import runpy

import numpy as np
import pytest

from perceptron_properties.faults import FAULTS, PLA, POCKET, Fault
from perceptron_properties.judge import judge
from perceptron_properties.runs import Abilities, Learner, Run
from perceptron_spec import check


def checked(tmp_path, source, **options):
    path = tmp_path / "learner.py"
    path.write_text(source)
    names = runpy.run_path(str(path))
    return check(names.get("train") or names["pocket"], **options)


def first_broken(verdict):
    return next(law for law in verdict.laws if law.status == "broken")


@pytest.mark.parametrize("source", [PLA, POCKET], ids=["pla", "pocket"])
def test_the_right_programs_pass_on_500_cases(tmp_path, source):
    verdict = checked(tmp_path, source)
    assert (verdict.verdict, verdict.notes) == ("pass", [])
    assert verdict.learners[0].cases >= 500


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_each_fault_is_named_with_a_line_and_four_points_at_most(tmp_path, fault):
    verdict = checked(tmp_path, fault.source)
    law = first_broken(verdict)
    assert (verdict.verdict, law.fault) == ("fail", fault.id)
    assert len(law.counterexample.y) <= 4
    assert 4 < law.line < len(fault.source.splitlines()) + 1


def asked_only(fault):
    function = fault.function()

    def run(request):
        arrays = (np.array(values) for values in (request.X, request.y, request.start))
        return Run(weights=function(*arrays, request.rate, request.budget).astype(float).tolist())

    abilities = Abilities(takes=["start", "rate", "budget"], algorithm=fault.algorithm)
    return judge(Learner(abilities, lambda requests: map(run, requests))).learner.verdict


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_no_fault_passes_on_its_answers_alone(fault):
    assert asked_only(fault) in (("fail",) if fault.algorithm == "pla" else ("fail", "undecided"))


@pytest.mark.parametrize("algorithm", ["pla", "pocket"])
def test_right_answers_alone_pass(algorithm):
    assert asked_only(Fault("none", "", {}, algorithm)) == "pass"


@pytest.mark.parametrize("comparison", ["<", "<="])
def test_a_pocket_that_only_takes_steps_that_help_is_greedy(tmp_path, comparison):
    source = POCKET[: POCKET.index("                w +=")] + (
        "                tried = w + rate * y[i] * X[i]\n"
        f"                if errors(tried, X, y) {comparison} errors(w, X, y):\n"
        "                    w = tried\n"
        "    return w\n"
    )
    assert first_broken(checked(tmp_path, source)).fault == "greedy-pocket"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("    return w", "    return w * 0", "wrong-answer"),
        ("for epoch in range(epochs):", "for epoch in []:", "never-moves"),
        ("    return w", "    return w if len(y) != 3 else w[9]", "raises"),
    ],
)
def test_faults_that_a_law_names(tmp_path, old, new, fault):
    assert first_broken(checked(tmp_path, PLA.replace(old, new))).fault == fault


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("<= 0", "<= 1", "margin perceptron"),
        ("rate * y[i]", "rate / (1 + epoch) * y[i]", "rate is not always the same"),
        ("    w = start", "    X = X / np.linalg.norm(X, axis=1)[:, None]\n    w = start", "rescales"),
        ("range(len(y))", "range(len(y) - len(y) // 5)", "only some of the rows"),
    ],
)
def test_other_kinds_are_undecided(tmp_path, old, new, kind):
    verdict = checked(tmp_path, PLA.replace(old, new))
    assert verdict.verdict == "undecided"
    assert kind in verdict.reason
