"""The effort of finding a learner, counted in turns. Near the CPU limit, a slow machine changes a verdict."""

from contextlib import ExitStack

import numpy as np

from perceptron_spec.homework.child import examine
from perceptron_spec.homework.job import Job


def fifty_updates(X, y):
    w = np.zeros(X.shape[1])
    for _ in range(50):
        while True:
            k = np.random.randint(len(y))
            if y[k] * (X[k] @ w) <= 0:
                break
        w = w + y[k] * X[k]
    return w


def test_a_search_for_a_mistake_that_is_not_there_is_soon_given_up():
    with ExitStack() as stack, np.errstate(all="ignore"):
        (learner,) = examine(fifty_updates, "fifty_updates", Job(), stack)[1]
        assert learner.way.world.current.spent < 4_000_000


def test_calls_that_come_to_nothing_leave_the_script_its_turn(checked):
    verdict = checked(
        """
        import csv
        import numpy as np
        class Unit:
            def __init__(self, target_class, epochs=100):
                self.wanted, self.epochs = target_class, epochs
            def train(self, rows):
                self.weights = np.full(len(rows[0]), 0.1)
                for _ in range(self.epochs):
                    for *cells, kind in rows:
                        x = np.array([1, *map(float, cells)])
                        self.weights += (int(kind == self.wanted) - int(self.weights @ x > 0)) * x
        rows = list(csv.reader(open("birds")))
        Unit("wren").train(rows)
        print(sum(row[-1] == "wren" for row in rows))
        """
    )
    assert verdict.verdict == "pass", verdict.reason
