import json
from fractions import Fraction
from pathlib import Path

import jsonschema
import numpy as np
import pytest

import perceptron_data
from perceptron_properties.faults import FAULTS, Fault
from perceptron_spec.cli import main

FOLDER = Path(perceptron_data.__file__).parent
STORED = json.loads((FOLDER / "vectors.json").read_text("utf-8"))
VECTORS = STORED["vectors"]
each_vector = pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])


def test_the_stored_files_are_what_the_command_makes(tmp_path, capsys):
    assert main(["vectors"]) == 0
    assert json.loads(capsys.readouterr().out) == STORED
    assert main(["vectors", "--out", str(tmp_path / "new")]) == 0
    for name in ("vectors.json", "vectors.schema.json"):
        made, stored = (
            json.loads((folder / name).read_text("utf-8")) for folder in (tmp_path / "new", FOLDER)
        )
        assert made == stored, "run: perceptron-spec vectors --out data/perceptron_data"


def test_the_schema_takes_them_and_refuses_a_wrong_one():
    schema = json.loads((FOLDER / "vectors.schema.json").read_text("utf-8"))
    jsonschema.validate(STORED, schema)
    assert len({vector["id"] for vector in VECTORS}) == len(VECTORS)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(STORED | {"vectors": [VECTORS[0] | {"algorithm": "svm"}]}, schema)


def answer(fault, inputs):
    arrays = (np.array(inputs[name], float) for name in ("X", "y", "start"))
    return fault.function()(*arrays, inputs["rate"], inputs["max_passes"]).tolist()


@pytest.mark.parametrize("fault", FAULTS.values(), ids=list(FAULTS))
def test_each_fault_fails_a_vector_that_the_program_passes_without_it(fault):
    exposing = [vector for vector in VECTORS if fault.id in vector["exposes"]]
    assert exposing
    for vector in exposing:
        assert answer(fault, vector["inputs"]) != vector["result"]["weights"]
        assert answer(Fault("", "", {}, fault.algorithm), vector["inputs"]) == vector["result"]["weights"]


@each_vector
@pytest.mark.parametrize("number", [Fraction, np.float32])
def test_the_documented_rules_give_it_exactly(vector, number):
    """The rules of docs/vectors.md, written apart from the reference."""
    inputs, algorithm, ties = vector["inputs"], vector["algorithm"], vector["conventions"]["ties"]
    X = np.array([[number(value) for value in (*x, 1)] for x in inputs["X"]])
    y, rate, w = inputs["y"], number(inputs["rate"]), np.array([number(value) for value in inputs["start"]])

    def wrong(w):
        tie = {"mistake": 0, "negative": -1, "positive": 1}[ties]
        return [i for i, label in enumerate(y) if label * (X[i] @ w or tie) <= 0]

    steps, visits, pocket = [], [], w
    for _ in range(inputs["max_passes"]):
        before = len(steps)
        for i in range(len(y)):
            if i in wrong(w):
                rows = wrong(w) if algorithm == "batch" else [i]
                for row in rows:
                    w = w + rate * (int(y[row] > 0) - X[row] @ w if algorithm == "delta" else y[row]) * X[row]
                pocket = w if len(wrong(w)) < len(wrong(pocket)) else pocket
                steps.append(
                    {"rows": rows, "weights": w.tolist()}
                    | ({"pocket": pocket.tolist()} if algorithm == "pocket" else {})
                )
                if algorithm == "batch" or vector["conventions"]["order"] == "restart":
                    break
            visits.append(w)
        if len(steps) == before:
            break
    weights = sum(visits) / len(visits) if algorithm == "averaged" else pocket if algorithm == "pocket" else w
    assert steps == vector["steps"]
    assert {"weights": weights.tolist(), "updates": len(steps), "converged": not wrong(w)} == vector["result"]
