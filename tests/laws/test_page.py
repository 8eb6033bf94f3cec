"""docs/laws.md keeps up with the laws."""

import re
from pathlib import Path
from typing import get_args

import pytest

from perceptron_properties.laws import LAWS
from perceptron_properties.verdict import Algorithm

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "laws.md").read_text("utf-8")
SECTIONS = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])


def test_the_sections_are_the_laws():
    assert set(SECTIONS) == set(LAWS)


@pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)
def test_a_section_has_a_proof_and_names_its_code_and_test(law):
    assert "**Proof" in SECTIONS[law.id]
    links = re.findall(r"\[(?:Code|Test): `(\w+)`\]\((.*?)\)", SECTIONS[law.id])
    assert [name for name, _ in links] == [law.check.__name__, f"test_{law.check.__name__}"]
    for name, path in links:
        assert f"def {name}(" in (ROOT / "docs" / path).read_text("utf-8")


@pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)
def test_the_table_says_which_algorithms_a_law_is_for(law):
    def cells(start):
        return (
            re.search(rf"^\| {re.escape(start)}.*", PAGE, re.M)[0].lower().replace(" ", "").split("|")[2:-1]
        )

    assert set(cells("law |")) == set(get_args(Algorithm))
    ticked = {name for name, cell in zip(cells("law |"), cells(f"[{law.id}]"), strict=True) if cell}
    assert ticked == set(law.algorithms)
