"""Right programs that want more than points and labels. Each passes until it is spoilt."""

import pytest

pytestmark = pytest.mark.slow

LOOP = """
    for epoch in range(PASSES):
        for x, t in zip(X, y):
            if t * (w @ x) <= 0:
                w = w + t * x
"""
FUNCTION = "import numpy as np\ndef train(X, y, MORE):\n    w = np.zeros(X.shape[1])" + LOOP
GATE = "X, y = np.array([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]), np.array([-1, -1, -1, 1])"
FILE = 'D = np.loadtxt("d")\n    X, y = np.c_[np.ones(len(D)), D[:, :-1]], D[:, -1]'


def script(*lines, after=""):
    start = "\n    ".join(["import sys, numpy as np\nif True:", *lines, "w = np.zeros(X.shape[1])"])
    return (start + LOOP + after).replace("if True:\n", "").replace("\n    ", "\n")


def with_parameter(name, statement):
    return FUNCTION.replace("MORE", name) + f"        {statement}\n    return w"


PROGRAMS = {
    "a file to write to": with_parameter("out", 'out.write("a pass")'),
    "a list to fill": with_parameter("history", "history.append(w)"),
    "a generator": with_parameter("chance", "chance.uniform()"),
    "a tally that is named like a budget": with_parameter("no_update", "no_update += 1"),
    "settings that only its own call shows": FUNCTION.replace("MORE", "how").replace(
        "t * x", 'how["size"] * t * x'
    )
    + f'{GATE}\ntrain(X, y, {{"size": 0.5}})',
    "a menu": script(
        "choice = int(input('1: AND, 2: leave'))",
        f"if choice == 1:\n        {GATE}",
        "elif choice == 2:\n        sys.exit()",
    ),
    "a rate on the command line": script(FILE, "rate = float(sys.argv[2])").replace("t * x", "rate * t * x"),
    "a file of whole numbers": script(
        'D = np.array([list(map(int, line.split(","))) for line in open("d.csv")])',
        "X, y = np.c_[np.ones(len(D)), D[:, :-1]], D[:, -1]",
    ),
    "a scaler": script(
        "from sklearn.preprocessing import StandardScaler",
        FILE.replace("D[:, :-1]", "StandardScaler().fit_transform(D[:, :-1])"),
    ),
    "a gate with a point in each column": script(GATE, "X = X.T.copy()")
    .replace("X.shape[1]", "len(X)")
    .replace("zip(X,", "zip(X.T,")
    .replace("]]), np", "]]).T, np")
    .replace("X = X.T.copy()\n", ""),
    "a huge comprehension before it": script("coins = [sum(np.random.rand(9)) for _ in range(10**9)]", GATE),
    "a picture of each pass": script(
        "import matplotlib.pyplot as plt", FILE, after="    np.frombuffer(plt.gcf().canvas.buffer_rgba())"
    ),
}


@pytest.mark.parametrize("kind", PROGRAMS)
def test_it_passes_until_it_makes_one_pass(checked, kind):
    verdict = checked(PROGRAMS[kind].replace("PASSES", "100"))
    assert verdict.verdict == "pass", verdict.reason
    assert checked(PROGRAMS[kind].replace("PASSES", "1")).verdict == "fail"


def test_a_made_up_activation_excuses_only_what_another_might_mend(checked):
    source = (
        FUNCTION.replace("MORE", "f").replace("t * (w @ x) <= 0", "f(w @ x) != t").replace("PASSES", "99")
    )
    assert checked(source).verdict == "pass"
    assert checked(source.replace("w + t", "w - t")).verdict == "fail"
    verdict = checked(source.replace("f(w @ x) != t", "f(w @ x) != 0"))
    assert (verdict.verdict, "made up" in verdict.reason) == ("undecided", True)


def test_a_method_of_any_name_may_take_one_point(checked):
    source = """
        class Unit:
            def __init__(self, weights):
                self.weights = weights
            def update(self, inputs, target):
                error = target - (sum(w * x for w, x in zip(self.weights, inputs)) > 0)
                self.weights = [w + error * x for w, x in zip(self.weights, inputs)]
        """
    assert checked(source).verdict == "pass"
    assert checked(source.replace("w + error", "w - error")).verdict != "pass"


def test_the_labels_may_come_after_a_rate_of_any_name(checked):
    source = """
        class Unit:
            def __init__(self, w):
                self.w = w
            def fit(self, x, taxa, d):
                out = 1 if x[0] * self.w[0] + x[1] * self.w[1] + x[2] * self.w[2] - self.w[3] > 0 else -1
                self.w = [w + taxa * v * (d - out) for w, v in zip(self.w, x)]
        """
    verdict = checked(source)
    assert (verdict.verdict, verdict.conventions["features"]) == ("pass", "3"), verdict.reason


def test_a_number_named_n_may_be_a_rate(checked):
    source = FUNCTION.replace("MORE", "n").replace("t * x", "n * t * x").replace("PASSES", "99")
    assert checked(source).conventions["rate"] == "50"


@pytest.mark.parametrize("classes", [(0, 1), (2, 4)])
def test_a_dict_may_hold_the_points_and_any_two_numbers_may_label_them(checked, classes):
    source = """
        def train(examples, epochs):
            w = [0] * len(next(iter(examples)))
            for _ in range(epochs):
                for x in examples:
                    guess = {} if sum(p * q for p, q in zip(w, x)) < 0 else {}
                    w = [p + (examples[x] - guess) * q for p, q in zip(w, x)]
            return w
        """.format(*classes)
    verdict = checked(source)
    assert (verdict.verdict, verdict.conventions["points"]) == ("pass", "a dict"), verdict.reason
    assert checked(source.replace("p + (", "p / 2 + (")).verdict == "fail"


def test_draws_from_secrets_follow_the_seed(checked):
    source = """
        import secrets, numpy as np
        def pla(X, y):
            w, calm = np.zeros(X.shape[1]), 0
            while (calm := calm + 1) < 5 * len(y):
                k = secrets.randbelow(len(y))
                if y[k] * (w @ X[k]) <= 0:
                    w, calm = w + y[k] * X[k], 0
            return w
        """
    first, second = checked(source), checked(source)
    assert (first.verdict, first.laws) == ("pass", second.laws)


def test_points_that_are_named_with_a_b_are_no_bias(checked):
    source = FUNCTION.replace(", MORE", "").replace("X", "X_b").replace("PASSES", "99")
    assert checked(source).verdict == "pass"


def test_letters_may_name_its_rate_and_its_passes(checked):
    source = """
        def estimate(data, l, n):
            w = [0.0] * len(data[0])
            for turn in range(n):
                for *x, t in data:
                    error = t - (sum(p * q for p, q in zip(w, [*x, 1])) >= 0)
                    w = [p + l * error * q for p, q in zip(w, [*x, 1])]
            return w
        """
    verdict = checked(source)
    assert (verdict.verdict, verdict.conventions["budget"]) == ("pass", "passes"), verdict.reason


@pytest.mark.parametrize(
    ("parameters", "right", "own"),
    [
        ("x_0", "    w =", "    X = np.insert(X, 0, x_0, axis=1)\n    w ="),
        ("n_outputs", "X.shape[1]", "X.shape[1] * n_outputs"),
        ("max_error", "w + t * x\n", "w + t * x\n        if sum(y * (X @ w) <= 0) <= max_error: break\n"),
        ("activation_function", "t * (w @ x) <= 0", "activation_function.g(w @ x) != t"),
    ],
)
def test_a_parameter_gets_the_value_that_leaves_a_plain_perceptron(checked, parameters, right, own):
    source = FUNCTION.replace("MORE", parameters).replace("PASSES", "99").replace(right, own, 1)
    verdict = checked(source)
    assert verdict.verdict == "pass", verdict.reason


def test_a_tolerance_that_its_own_call_turns_off_stays_off(checked):
    source = with_parameter("allowed=1", "if sum(y * (X @ w) <= 0) <= allowed: break").replace("PASSES", "99")
    assert checked(source).verdict == "fail"
    assert checked(f"{source}\n{GATE}\ntrain(X, y, allowed=0)").verdict == "pass"


@pytest.mark.parametrize(
    "names", [("entradas", "saidas", "taxa_aprendizado", "numero_epocas"), ("I", "T", "tasa", "iteraciones")]
)
def test_its_parameters_may_be_named_in_portuguese_or_spanish(checked, names):
    verdict = checked(
        """
        import numpy as np
        def treinar({0}, {1}, {2}, {3}):
            pesos = np.zeros({0}.shape[1])
            for _ in range({3}):
                for x, t in zip({0}, {1}):
                    pesos = pesos + {2} * t * x * (t * (pesos @ x) <= 0)
            return pesos
        """.format(*names)
    )
    assert (verdict.verdict, verdict.conventions["rate"]) == ("pass", "given"), verdict.reason
