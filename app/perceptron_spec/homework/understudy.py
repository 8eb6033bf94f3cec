"""A learner on which the fork server rehearses, so that each child begins with warm caches."""

import numpy as np

from perceptron_properties.cases import Array
from perceptron_properties.runs import Request

REQUEST = Request([[1.0, 0.0], [0.0, 1.0]], [1, -1], seed=0, max_steps=20, queries=[[1.0, 1.0]])


class Understudy:
    def __init__(self, rate: float, epochs: int, nameless: int = 0) -> None:
        self.rate, self.epochs = rate, epochs

    def fit(self, X: Array, y: Array) -> None:
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.epochs):
            for x, label in zip(X, y, strict=True):
                if label * (self.w @ x + self.b) <= 0:
                    self.w = self.w + self.rate * label * x
                    self.b += self.rate * label

    def predict(self, X: Array) -> Array:
        return np.array(np.where(X @ self.w + self.b > 0, 1, -1), float)
