"""Reads MATLAB files: those of Hinton's course, and those with a matrix X and labels y."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
lazy from scipy.io import loadmat

from perceptron_data.dataset import DataError, Dataset, signs, spell
from perceptron_reference.hinton import stack
from perceptron_reference.rule import LARGEST, Floats

CLASSES = ("neg_examples_nobias", "pos_examples_nobias")


def read_mat(path: Path, like: Dataset | None = None) -> Dataset:
    """The dataset in this file. A course file gives its negatives first, with the course's start and ties."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # of an unreadable variable, loadmat only warns
            variables = loadmat(path, appendmat=False)
    except Exception as error:  # a broken file raises errors of many kinds
        raise DataError("broken, or not in MATLAB's format 4 to 7; save it again with save -v7") from error

    if all(name in variables for name in CLASSES):
        try:
            X, y = stack(*(_matrix(variables, name) for name in CLASSES))
        except ValueError as error:
            raise DataError(str(error)) from None
        start, generous = (_weights(variables, name, X.shape[1] + 1) for name in ("w_init", "w_gen_feas"))
        known = generous if generous.size else None
        return Dataset(X, y, classes=(0.0, 1.0), start=start, generous=known, ties="positive")

    # A saved workspace may hold an x beside X, or a Y beside y.
    names = "X" if "X" in variables else "x", "y" if "y" in variables else "Y"
    if all(name in variables for name in names):
        X, labels = (_matrix(variables, name) for name in names)
        if not X.size or 1 not in labels.shape or labels.size not in X.shape:
            raise DataError(
                f"y must have a label for each point of X, but X is {X.shape} and y {labels.shape}"
            )
        y, classes = signs(labels.ravel().tolist(), lambda point: f"y({point + 1})", like)
        # In a square X, the points lie as the labels do.
        as_columns = len(X) != len(y) or (X.shape[1] == len(y) and len(labels) == 1)
        return Dataset(X.T if as_columns else X, y, classes)

    found = ", ".join(spell(name) for name in list(variables)[:12] if not name.startswith("__"))
    raise DataError(f"it needs {' and '.join(CLASSES)}, or X and y, but has {found or 'no variables'}")


def _matrix(variables: Mapping[str, Any], name: str) -> Floats:
    value = variables[name]
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf" or value.ndim != 2:
        raise DataError(f"{name} must be a full matrix of real numbers")
    matrix = value.astype(float)
    for row, column in np.argwhere(~(np.abs(matrix) <= LARGEST))[:1]:
        raise DataError(
            f"{name}, row {row + 1}, column {column + 1}: "
            f"{matrix[row, column]} is not a finite number of size {LARGEST:g} or less"
        )
    return matrix


def _weights(variables: Mapping[str, Any], name: str, count: int) -> Floats:
    weights = _matrix(variables, name).ravel() if name in variables else np.empty(0)
    if len(weights) not in (0, count):
        raise DataError(
            f"{name} must be empty or have {count} weights, with the bias, but has {len(weights)}"
        )
    return weights
