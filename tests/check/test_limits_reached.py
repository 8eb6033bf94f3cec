from itertools import count

from msgspec.structs import replace

from perceptron_properties.judge import judge
from perceptron_properties.reference_learner import reference_learner
from perceptron_properties.runs import Gone, Learner


def delta_rule_that_lasts(cases):
    inner, asked = reference_learner("delta"), count()

    def run(requests):
        for request in requests:
            if next(asked) >= cases:
                raise Gone("it went past the limit of 30 s of CPU time")
            yield from inner.run([request])

    return Learner(replace(inner.abilities, algorithm="pla", lines={"update": 1}), run)


def test_a_limit_that_cuts_the_check_short_fails_nobody():
    assert judge(delta_rule_that_lasts(10**6)).learner.verdict == "fail"
    cut = judge(delta_rule_that_lasts(70)).learner
    assert cut.verdict == "undecided"
    assert "But then it went past the limit" in cut.reason
