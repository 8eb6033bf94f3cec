import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_spec.grading.archives import tidy
from perceptron_spec.grading.names import Name, canvas_name, first_name_of, loose_name, moodle_name

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
ids = st.integers(1, 10**18)
words = st.text(st.characters(categories=["Ll", "Lo", "Mn", "Mc"]), min_size=1, max_size=12)
pieces = st.sampled_from(
    ["_", "1", "23", "LATE", "anon", "-", ".py", ".zip", "_assignsubmission_file", "..", "/", "\\"]
)
anything = st.lists(pieces | st.text(max_size=4), max_size=12).map("".join)
files = anything.map(lambda text: re.sub(r"[/\n]", "", text) + ".py")


@quick
@given(st.lists(words, min_size=1, max_size=3).map("_".join), st.booleans(), ids, ids, files)
def test_a_canvas_name_reads_back(student, late, user, upload, file):
    text = f"{student}{'_LATE' * late}_{user}_{upload}_{file}"
    assert canvas_name(text) == Name(student, str(user), file, late, upload)


@quick
@given(st.lists(words, min_size=1, max_size=3).map(" ".join), ids, files)
def test_a_moodle_name_reads_back(student, participant, file):
    folder = f"{student}_{participant}_assignsubmission_file"
    assert moodle_name(folder) == moodle_name(f"{folder}_") == Name(student, str(participant))
    assert moodle_name(f"{folder}_{file}") == Name(student, str(participant), file)


@quick
@given(anything)
def test_any_text_is_a_student_or_nobody(text):
    for parse in canvas_name, moodle_name, loose_name:
        name = parse(text)
        assert name is None or (name.student and name.student in text and text.endswith(name.file))


@quick
@given(anything)
def test_a_tidied_name_stays_inside(text):
    name = tidy(text)
    assert not name or not {"", ".", ".."} & set(re.split(r"[/\\]", name.removesuffix("/")))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("LATE_anon_x7Kp2_31_hw.py", Name("anon_x7Kp2", "", "hw.py", True, 31)),
        ("doejane_12_text.html", Name("doejane", "12", "text.html")),
        ("team7_12_31_2027_01_hw.py", Name("team7", "12", "2027_01_hw.py", False, 31)),
        ("_12_31_hw.py", Name("12", "12", "hw.py", False, 31)),
        ("hw1_15.py", None),
    ],
)
def test_canvas_forms(text, name):
    assert canvas_name(text) == name


def test_canvas_marks_of_a_repeat():
    repeats = "pla-7.py", "pla-0f8fad5b-d9cb-469f-a165-70867728950e.py", "pla-15.py"
    assert [first_name_of(name) for name in repeats] == ["pla.py", "pla.py", "pla-15.py"]
