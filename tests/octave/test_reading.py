"""What is done to a .m file before Octave starts."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_spec import check
from perceptron_spec.errors import UsageError
from perceptron_spec.octave import folder
from perceptron_spec.octave.program import Program
from perceptron_spec.octave.syntax import statements, targets

SAMPLE = Path(__file__).parents[1] / "samples" / "octave" / "perceptron.m"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = b'; c = 'x; % y' % z; d", ["a=b'", "c='x; % y'"]),
        ("a = [b' 'end;'; c(end) 1]", ["a=[b''end;';c(end)1]"]),
        ("a = b.' + c ' ; disp 'x, y'", ["a=b.'+c'", "disp'x, y'"]),
        ('a = "x\\"; #" # y', ['a="x\\"; #"']),
        ("a = 1 + ... it's\n 2.\nb", ["a=1+2.", "b"]),
        ("if (a) b = 1 else c.end = 2 end", ["if(a)", "b=1", "else", "c.end=2", "end"]),
        ("for i = 1:n [a, b] = f(i); end", ["fori=1:n", "[a,b]=f(i)", "end"]),
        ("%{\nfor\n%{\n%}\nif\n%}\na", ["a"]),
    ],
)
def test_statements(text, expected):
    assert [statement.text for statement in statements(text)] == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("w(i == 1) += x", ["w"]),
        ("[net.w, ~, b(1)] = f(x)", ["net.w", "b"]),
        ("f(a == 1)", []),
        ("a == b", []),
    ],
)
def test_targets(text, names):
    assert [name for name, _ in targets(next(statements(text)))] == names


KEYWORDS = ["function", "for", "while", "do", "until", "if", "else", "end", "arguments"]
WORDS = [*KEYWORDS, "rng", "...", "%{", *"wi=()[]'\";,%1é"]


@given(st.lists(st.sampled_from([*WORDS, "\n", "\nfunction w = f(w)\n"]), max_size=40).map(" ".join))
def test_any_text_keeps_its_lines(text):
    assert Program().add(text, main=True)[0].count("\n") == text.count("\n") + 1


def test_a_loose_file_gets_only_the_helpers_that_it_names(tmp_path):
    texts = {"main": "first(1) % other", "first": "second(1)", "second": "", "other": ""}
    for name, body in texts.items():
        (tmp_path / f"{name}.m").write_text(f"function {name}(x)\n{body}\n")
    _, files, helpers = folder.lay_out(tmp_path / "main.m", folder.read(tmp_path / "main.m"), None)
    assert helpers == ["first", "second"]
    assert "other.m" not in files


def test_without_octave_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    verdict = check(SAMPLE)
    assert verdict.verdict == "undecided"
    assert "apt install octave" in verdict.reason


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("for i = 1:3, w = i; end", "reads no data file"),
        ("", "reads no data file"),
        ("%" * 300_000, "larger than 200 KB"),
    ],
    ids=["script", "empty", "large"],
)
def test_no_function_to_call_is_undecided(tmp_path, text, words):
    (tmp_path / "hw.m").write_text(text)
    verdict = check(tmp_path / "hw.m")
    assert verdict.verdict == "undecided"
    assert words in verdict.reason


def test_a_name_that_it_does_not_define_is_a_usage_error():
    with pytest.raises(UsageError, match="defines no other"):
        check(f"{SAMPLE}:other")
