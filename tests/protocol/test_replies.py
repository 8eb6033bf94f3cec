"""Whatever comes back, the result is the run that was sent or a clear verdict."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_properties import tally
from perceptron_properties.runs import Abilities, Gone, Request, Run
from perceptron_spec.options import Options
from perceptron_spec.pages import student_page
from perceptron_spec.protocol import greet
from perceptron_spec.terminal import render
from perceptron_spec.verdicts import judged

ALGORITHMS = [None, "pla", "pocket", "delta", "averaged", "batch"]
whole = st.integers(-2, 5) | st.sampled_from([2**31, 2**63, -(2**63), 10**400])
number = (
    st.integers(-2, 2)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.sampled_from([1e308, 5e-324, 1e99])
)
junk = st.recursive(
    st.none() | st.booleans() | whole | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(Run.__struct_fields__), inner)
    ),
    max_leaves=6,
)
vector = st.lists(number, min_size=5, max_size=5)
walk = st.lists(vector, max_size=4)
runs = st.fixed_dictionaries(
    {},
    optional={
        "ended": st.sampled_from(["returned", "raised", "stuck", "cut"]),
        "weights": vector,
        "steps": walk,
        "pockets": walk,
        "error": st.text(max_size=3),
        **dict.fromkeys(("converged", "open_ended", "changed_inputs"), st.booleans()),
        **dict.fromkeys(("updates", "pocket_line", "draws", "line", "work"), whole),
        **dict.fromkeys(("lines", "looks"), st.lists(whole, max_size=3)),
    },
)
abilities = st.fixed_dictionaries(
    {"takes": st.lists(st.sampled_from(["start", "rate", "budget", "queries"]), unique=True)},
    optional={
        **dict.fromkeys(("sweeps", "bias", "by_class"), st.booleans()),
        "algorithm": st.sampled_from(ALGORITHMS),
        "features": st.integers(2, 4),
        "rows": st.integers(2, 12),
        "lines": st.dictionaries(st.sampled_from(["update", "test", "scan", "loop"]), whole),
    },
)


class Program:
    """Stands in for a child: `answer` gives the line for each request."""

    def __init__(self, greeting, answer):
        self.greeting, self.answer = greeting, answer

    def exchange(self, requests, replies, patience):
        return [self.answer(json.loads(line)) for line in requests] if requests else [self.greeting]


def line(value):
    return json.dumps(value).encode()


def fitted(run, request):
    width = len(request["X"][0]) + 1
    walks = {key: [each[:width] for each in run[key]] for key in ("steps", "pockets") if key in run}
    return run | walks | ({"weights": run["weights"][:width]} if "weights" in run else {})


def right(request):
    w = request.get("start") or [0] * (len(request["X"][0]) + 1)
    steps = [w]
    for _ in range(min(request.get("budget", 20), 20)):
        for x, y in zip(request["X"], request["y"], strict=True):
            if y * sum(a * b for a, b in zip([*x, 1], w, strict=True)) <= 0:
                w = [b + request.get("rate", 1) * y * a for a, b in zip([*x, 1], w, strict=True)]
                steps.append(w)
    return {"weights": w, "steps": steps}


@given(st.binary(max_size=20) | junk.map(line) | runs.map(line))
def test_a_reply_is_read_as_it_was_sent_or_is_quoted(reply):
    _, (learner,) = greet(Program(b'{"protocol": 1, "learners": [{}]}', lambda request: reply))
    try:
        (run,) = learner.run([Request([[0.0] * 4], [1], 0, 1)])
    except Gone as gone:
        assert repr(reply[:200].decode(errors="replace")) in str(gone)
    else:
        sent = json.loads(reply)
        assert (run.ended, run.updates) == (sent.get("ended", "returned"), sent.get("updates"))
        assert run.weights == (sent.get("weights") and [min(max(v, -1e100), 1e100) for v in sent["weights"]])


@given(
    st.binary(max_size=20) | junk.map(line) | junk.map(lambda each: line({"protocol": 1, "learners": [each]}))
)
def test_a_greeting_is_read_or_is_quoted(greeting):
    try:
        _, learners = greet(Program(greeting, None))
    except Gone as gone:
        assert "not the protocol" in str(gone)
    else:
        assert [type(each.abilities) for each in learners] == [Abilities]


@given(abilities, st.lists(runs, min_size=1, max_size=3), st.booleans(), st.sampled_from([0, 3, 40, 70]))
def test_the_judge_gives_a_verdict_on_any_runs(able, sent, mixed, honest):
    """It answers rightly for a while, so that odd runs reach the laws as well as the probes."""
    asked = []

    def answer(request):
        asked.append(request)
        odd = fitted(sent[len(asked) % len(sent)], request)
        return line(right(request) if len(asked) <= honest else right(request) | odd if mixed else odd)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "BATCHES", (8, 8, 16))
        hello, learners = greet(Program(line({"protocol": 1, "learners": [able]}), answer))
        verdict = judged(hello, learners, Options(), target="a program")
    assert verdict.reason
    assert verdict.verdict != "pass" or mixed or honest
    assert json.loads(msgspec.json.encode(verdict))["verdict"] == verdict.verdict
    assert verdict.verdict.upper() in render(verdict)
    assert "a program" in student_page(verdict)
