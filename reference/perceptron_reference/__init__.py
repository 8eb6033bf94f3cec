"""The reference perceptron. Importing it loads numpy only.

The submodules `geometry`, `experiments`, `hinton`, `ntu` and `plots` build on it.
"""

from perceptron_reference.algorithms import (
    averaged,
    averaged_steps,
    batch,
    batch_steps,
    delta,
    delta_steps,
    pla,
    pla_steps,
    pocket,
    pocket_steps,
)
from perceptron_reference.records import AveragedStep, BatchStep, PocketStep, Result, Step
from perceptron_reference.rule import Ties, count_mistakes, is_mistake, with_bias
from perceptron_reference.scan import Order

__all__ = [
    "AveragedStep",
    "BatchStep",
    "Order",
    "PocketStep",
    "Result",
    "Step",
    "Ties",
    "averaged",
    "averaged_steps",
    "batch",
    "batch_steps",
    "count_mistakes",
    "delta",
    "delta_steps",
    "is_mistake",
    "pla",
    "pla_steps",
    "pocket",
    "pocket_steps",
    "with_bias",
]
