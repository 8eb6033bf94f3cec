"""The docs' Python examples run, and print what they show.

A page is one session in an empty folder. A fenced block with `>>>` is a doctest. Any other `python` block is
run whole, unless the line above it is `<!-- not run -->`.
"""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^(<!-- not run -->\n)?```(\w*)[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(text):
    for block in BLOCK.finditer(text):
        skipped, language, code = block.groups()
        line = text.count("\n", 0, block.start(3))
        if skipped:
            continue
        found = doctest.DocTestParser().get_examples(code)
        if language == "python" and not found:
            found = [doctest.Example(f"exec({code!r}); print('ran')", "...ran")]
        for example in found:
            example.lineno += line
            yield example


def failures(text, name):
    page = doctest.DocTest(list(examples(text)), {"__name__": "__main__"}, name, name, 0, None)
    return doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(page).failed


PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if any(examples(page.read_text("utf-8")))
]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    import matplotlib

    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    assert failures(page.read_text("utf-8"), str(page)) == 0


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("```python\na = 1\n```\n```pycon\n>>> a + 1\n2\n```", 0),
        ("```python\nprint(1)\n```", 0),
        ("```python\n>>> 1 + 1\n3\n```", 1),
        ("```python\nimport no_such_module\n```", 1),
        ("<!-- not run -->\n```python\nimport no_such_module\n```", 0),
    ],
)
def test_a_wrong_example_is_noticed(text, count):
    assert failures(text, "sample") == count
