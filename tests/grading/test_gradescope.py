import io
import zipfile

from perceptron_spec.assignment import Assignment, Show, load_assignment
from perceptron_spec.cli import main
from perceptron_spec.grading.autograder import results


def test_the_zip_holds_the_wheel_and_an_assignment_that_fits_the_memory(tmp_path):
    command = ["gradescope", "--assignment", "ntu", "--seed", "5", "--out", str(tmp_path / "a.zip")]
    assert (main(command), main(command)) == (0, 0)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assignment = load_assignment(archive.extract("assignment.toml", tmp_path))
        (wheel,) = (name for name in archive.namelist() if name.endswith(".whl"))
        assert wheel in archive.read("setup.sh").decode()
        names = zipfile.ZipFile(io.BytesIO(archive.read(wheel))).namelist()
    assert {"perceptron_reference/__init__.py", "perceptron_spec/pages/templates/base.html"} <= set(names)
    assert (assignment.seed, assignment.limits.memory_mb) == (5, 512)
    (tmp_path / "a.zip").write_text("mine")
    assert (main(command), (tmp_path / "a.zip").read_text()) == (2, "mine")


def test_a_hidden_score_is_in_no_visible_test(verdict_of):
    verdict = verdict_of(pla={"converges": "broken", "rests": "holds"})
    found = results(verdict, Assignment(total=10, show=Show(score=False)), [])
    assert found["score"] == 5
    assert [test.get("visibility") for test in found["tests"]] == [None, None, "after_published"]
    assert not any("score" in test for test in found["tests"])
