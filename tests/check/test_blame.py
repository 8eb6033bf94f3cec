"""Programs that cannot be run as they are. Only a fault of their own fails them."""

import pytest

pytestmark = pytest.mark.slow


def test_a_bias_input_that_is_added_twice_always_raises(checked):
    verdict = checked(
        """
        import numpy as np
        class Perceptron:
            def __init__(self, n_features):
                self.w = np.zeros(n_features + 1)
            def predict(self, x):
                return np.sign(self.w @ np.append(x, 1))
            def train(self, X, y):
                for x, t in zip(np.c_[X, np.ones(len(X))], y):
                    error = t - self.predict(x)
                    self.w += error * x
        Perceptron(2).train([[0, 1], [1, 0]], [1, -1])
        """
    )
    assert verdict.verdict == "fail"
    assert verdict.reason.startswith("line 7: it raised ValueError")


def test_a_file_that_only_reads_data_has_no_learner(checked):
    verdict = checked("import numpy as np\nD = np.loadtxt('d')\nprint(D.mean())")
    assert verdict.reason == "nothing in it trains on data that it reads"


def test_a_folder_that_was_not_handed_in_fails_nobody(checked):
    verdict = checked(
        """
        import glob
        import numpy as np
        def train(X, y):
            w = np.zeros(2)
            largest = np.array([len(name) for name in glob.glob("images/*")]).max()
            for x, t in zip(X, y):
                w = w + t * x / largest
        train([], [])
        """
    )
    assert verdict.verdict == "undecided", verdict.reason


def test_a_prediction_that_it_is_handed_is_not_the_label(checked):
    verdict = checked(
        """
        import numpy as np
        class Unit:
            def __init__(self, w=[], b=0):
                self.w, self.b = w, b
            def learn(self, real_output, desired_output, inputs):
                self.w = np.add(self.w, np.array(inputs) * (desired_output - real_output))
                self.b = self.b + desired_output - real_output
        """
    )
    assert verdict.verdict == "undecided"
    assert "labels twice" in verdict.reason


def test_a_regression_beside_the_perceptron_fails_nobody(checked):
    source = """
        import numpy as np
        def stochastic_descent(X, y, rate):
            w = np.zeros(X.shape[1])
            for _ in range(20):
                for x, t in zip(X, y):
                    w = w + rate * (t - w @ x) * x
            return w
        """
    assert checked(source).verdict == "fail"
    assert checked(source + "from mine import perceptron").verdict == "undecided"


def test_odd_errors_and_numbers_of_its_own_do_not_end_the_check(checked):
    odd = """
class Odd(Exception):
    def __str__(self):
        return self.args[0]
    def __float__(self):
        raise Odd(1)
def fit(X, y):
    seen = [1.0, Odd(), 2.0]
    for x in X:
        w = w + x if Odd().args else None
    raise Odd(2)
"""
    assert checked(odd).reason.endswith("fit raised Odd at line 11")
