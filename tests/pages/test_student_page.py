import math
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from perceptron_properties.verdict import Counterexample, LawResult, LearnerResult, Step, Verdict
from perceptron_spec.pages import student_page
from perceptron_spec.pages.drawing import SIZE, draw

STEPS = [
    Step([0, 0, 0], [1, 2, 1], 0, [1, 2, 1], True, 3),
    Step([1, 2, 1], [3, 1, 2], 1, [-1, 3, 0], False, 3),
]
EXAMPLE = Counterexample(
    [[1, 2], [2, -1], [-2, 0.5]], [1, -1, 1], "w - x", "w + x", steps=STEPS, snippet="go()"
)
LAW = LawResult(
    "legal-steps", "broken", 7, "pla", "pla", "Each update adds y·x.", diagnosis="it adds x", line=3
)
VERDICT = Verdict(
    "fail",
    "it adds x",
    "hw.py",
    seed=4711,
    learners=[LearnerResult("pla", "pla", "fail", "it adds x", {"bias": "first"}, 7, True)],
    laws=[replace(LAW, counterexample=EXAMPLE)],
    source="def pla(X, y):\r\n\f    for x in X:\r\n        w += x\r\n",
)


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


def marked(page):
    return re.findall(r'class="marked" data-line="(\d+)">\s*(.*?)\s*<', page)


def test_it_tells_the_whole_story_and_needs_nothing_else():
    page = student_page(VERDICT)
    parsed = Parsed(page)
    for words in "Fail", "bias: first", "Each update adds y·x.", "(3, 1, 2)", "(−1, 3, 0)", "go()", "4711":
        assert words in parsed.text
    assert marked(page) == [("3", "w += x")] * 2
    assert "svg" in parsed.tags
    assert not {"src", "href"} & parsed.attributes
    assert "4711" not in student_page(VERDICT, show_seed=False)


def test_the_students_text_stays_text():
    text = '"><script>alert(1)</script>{{ 7 * 7 }}'
    example = replace(EXAMPLE, expected=text, got=text, snippet=text)
    law = replace(LAW, learner=text, reason=text, diagnosis=text, line=1, counterexample=example)
    learner = LearnerResult(text, "pla", "undecided", text + ".", {text: text}, 1, True)
    verdict = Verdict("fail", text, text, 0, {}, [learner], [law], [text], {}, text, text)
    parsed = Parsed(student_page(verdict))
    assert "script" not in parsed.tags
    assert text in parsed.text


def test_a_line_is_marked_in_its_own_file():
    verdict = replace(VERDICT, learners=[], laws=[replace(LAW, learner="b.py: pla", line=2)])
    page = student_page(verdict, files={"a.py": "a1\na2", "b.py": "b1\nb2"})
    assert marked(page) == [("2", "b2")] * 2


def test_a_bare_verdict_has_a_page():
    assert "nothing trains" in student_page(Verdict("undecided", "nothing trains"))


def test_points_on_one_spot_share_a_caption():
    plot = draw(Counterexample([[0, 1, 0], [0, 1, 0], [2, 1, 0]], [1, -1, 1], "", ""))
    assert ([dot.rows for dot in plot.dots], plot.axes[1]) == (["0, 1", "", "2"], "second feature")


def test_one_fault_is_told_once():
    laws = [replace(LAW, id=name, counterexample=EXAMPLE) for name in ("converges", "progress")]
    assert Parsed(student_page(replace(VERDICT, laws=laws))).tags.count("svg") == 1


@pytest.mark.parametrize("weights", [[math.nan, 1, 1], [math.inf, 1, 1], [1e308, 1e308, 0], [0, 0, 0], [1]])
def test_weights_without_a_boundary_leave_only_the_points(weights):
    plot = draw(replace(EXAMPLE, steps=[], weights=weights))
    assert (len(plot.dots), plot.boundary) == (3, [])


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.data(), st.integers(1, 5))
def test_points_are_drawn_in_the_frame_on_their_side_of_the_boundary(data, features):
    def numbers(count):
        return st.lists(st.integers(-8, 8).map(lambda value: value / 4), min_size=count, max_size=count)

    X = data.draw(st.lists(numbers(features), min_size=1, max_size=6))
    weights, right = data.draw(numbers(features + 1)), data.draw(st.none() | numbers(features + 1))
    plot = draw(Counterexample(X, [1] * len(X), "", "", weights=weights, right_weights=right))
    corners = plot.positive_side
    for x, dot in zip(X, plot.dots, strict=True):
        score = sum(a * b for a, b in zip([*x, 1], weights, strict=True))
        edges = zip(corners, corners[1:] + corners[:1], strict=True)
        turns = [(b[0] - a[0]) * (dot.y - a[1]) - (b[1] - a[1]) * (dot.x - a[0]) for a, b in edges]
        assert 0 < dot.x < SIZE and 0 < dot.y < SIZE
        assert dot.wrong == (score < 0)
        assert score == 0 or (bool(turns) and max(turns) <= 0) == (score > 0)
