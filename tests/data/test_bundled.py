import pytest

from perceptron_data import BUNDLED, load, make
from perceptron_reference.geometry import separability

PROMISED = {
    "easy": ((12, 2), True),
    "inseparable": ((12, 2), False),
    "narrow": ((30, 2), True),
    "sine": ((60, 2), False),
    "separable-5d": ((400, 5), True),
    "noisy-train": ((500, 5), False),
    "noisy-test": ((500, 5), False),
}


@pytest.mark.parametrize("name", BUNDLED)
def test_each_is_what_its_name_says(name):
    data = load(name)
    assert (data.X.shape, separability(data.X, data.y).separable) == PROMISED[name]


def test_the_script_makes_these_very_files():
    assert dict(make.tables()) == {name: path.read_text() for name, path in BUNDLED.items()}
