"""For each law and each of its clauses, a made-up run just on either side of the limit."""

from dataclasses import replace

import numpy as np

from perceptron_properties.cases import Case
from perceptron_properties.laws import LAWS, Broken
from perceptron_properties.runs import Abilities, Run
from perceptron_properties.trial import Conventions, Rule, Trial


def case_of(X, y, **proofs):
    return Case(np.array(X, float), np.array(y, float), **{k: np.array(v, float) for k, v in proofs.items()})


# z is (2, 2, 1) and (2, -2, -1), so R = 3 and γ = 2. At the rate 1/2, the generous vector is (2.25, 0, 0).
PAIR = case_of([[2, 2], [-2, 2]], [1, -1], separator=[1, 0, 0])
ZERO, FIRST, SECOND, BOTH = [0, 0, 0], [1, 1, 0.5], [1, -1, -0.5], [2, 0, 0]
WALK = [ZERO, FIRST, BOTH]
MANY = case_of([[2, 2], [-2, 2], [2, 1], [-2, 1], [2, 0]], [1, -1, 1, -1, 1], separator=[1, 0, 0])
# The pair, and its first point again under the other label: D = 4.
FLIPPED = case_of([[2, 2], [-2, 2], [2, 2]], [1, -1, -1], overlap=[1, 0, 1], teacher=[1, 0, 0])
# Weights on a line of five points, by their number of errors.
LINE = case_of([[1, 0], [2, 0], [-1, 0], [-2, 0], [3, 0]], [1, 1, -1, -1, -1], overlap=[1, 2, 0, 0, 1])
ONE, ALSO_ONE, TWO, THREE, FOUR = [1, 0, 0], [1, 0, 0.5], [0, 0, -1], [0, 0, 1], [-1, 0, 0]


def trial(case=PAIR, algorithm="pla", *, takes=("start", "rate", "budget"), reach=None, twin=None, **fields):
    """Each field goes to whichever of the run, the case, the rule and the conventions has it."""

    def take(names):
        return {name: fields.pop(name) for name in list(fields) if name in names}

    random_draws = fields.pop("random_draws", False)
    run = Run(**take(Run.__struct_fields__))
    if "start" in fields:
        fields["start"] = np.array(fields["start"], float)
    case = replace(case, **take(("start", "rate", "budget")))
    rule = Rule(algorithm, **take(Rule.__dataclass_fields__))
    abilities = Abilities(takes=list(takes), means_budget=fields.pop("means_budget", False))
    conventions = Conventions(abilities, rule, draws=random_draws, **fields)
    return Trial(case, run, conventions, lambda _: reach, twin)


def says(law):
    def outcome(*arguments, **fields):
        found = LAWS[law].check(trial(*arguments, **fields))
        if found is None:
            return "holds"
        if not isinstance(found, Broken):
            return "doubt" if found.doubt else "unseen"
        assert found.expected and found.got
        return found.fault or ("broken" if found.step is None else f"broken at {found.step}")

    return outcome


def updates(count, start=ZERO):
    return [start] + [FIRST] * count


def test_every_law_has_its_limits_here():
    assert {f"test_{law.replace('-', '_')}" for law in LAWS} <= set(globals())


def test_legal_steps():
    law = says("legal-steps")
    assert law(steps=WALK) == law(steps=[ZERO, SECOND, BOTH]) == "holds"
    assert law(steps=[ZERO, FIRST, [2.000001, 0, 0]]) == "holds"
    assert law(steps=[ZERO, FIRST, [2.001, 0, 0]]) == "broken at 1"
    assert law(steps=[ZERO, [1, 1, 0]]) == law(steps=[ZERO, [-1, -1, -0.5]]) == "broken at 0"
    # The point must be wrong or tied just then.
    assert law(steps=[[1, -1, 0], [2, 0, 0.5]]) == "holds"
    assert law(steps=[[1, -1, 0.01], [2, 0, 0.51]]) == "broken at 0"
    # Half a step is for a tie, under a rule that takes them.
    assert law(steps=[ZERO, [0.5, 0.5, 0.25]], half=True) == "holds"
    assert law(steps=[ZERO, [0.5, 0.5, 0.25]]) == "broken at 0"
    assert law(steps=[ZERO, FIRST, [1.5, 0.5, 0.25]], half=True) == "broken at 1"
    assert law(steps=[ZERO, [1, 1, 2]], bias_step=4) == "holds"


def test_legal_steps_of_the_other_rules():
    law = says("legal-steps")
    assert law(PAIR, "batch", steps=[ZERO, BOTH]) == "holds"
    assert law(PAIR, "batch", steps=[FOUR, [1, 0, 0]]) == "holds"
    assert law(PAIR, "batch", steps=[FOUR, [0, 1, 0.5]]) == "broken at 0"
    assert law(PAIR, "delta", steps=[FOUR, [2, 3, 1.5]]) == "holds"
    assert law(PAIR, "delta", steps=[FOUR, [0, 1, 0.5]]) == "broken at 0"


def test_the_answer_is_where_the_steps_led():
    law = says("legal-steps")
    assert law(steps=WALK, weights=BOTH) == law(steps=WALK, weights=[1, 0, 0]) == "holds"
    assert law(steps=WALK, weights=[2, 0, 0.01]) == law(steps=WALK, weights=[-2, 0, 0]) == "wrong-answer"
    assert law(PAIR, "averaged", steps=WALK, weights=FIRST) == "holds"


def test_an_answer_alone_is_a_sum_of_legal_steps():
    law = says("legal-steps")
    assert (
        law(weights=BOTH)
        == law(weights=FIRST)
        == law(weights=ZERO)
        == law(weights=[2.000001, 0, 0])
        == "holds"
    )
    assert law(weights=[2.001, 0, 0]) == law(weights=[2, 0, 0.001]) == "broken"
    assert law(weights=[0, 2, 1]) == "broken"  # the first point less the second
    assert law(weights=[2, 2, 1]) == "updates-on-right"
    assert law(start=[-3, 0, 0], weights=[1, 0, 0]) == "holds"
    assert law(start=[-3, 0, 0], weights=[3, 0, 0]) == "updates-on-right"
    assert law(weights=[0.5, 0.5, 0.25], half=True) == "holds"
    assert law(weights=[0.5, 0.5, 0.25]) == law(weights=[0.25, 0.25, 0.125], half=True) == "broken"
    assert law(MANY, weights=BOTH) == law() == law(weights=BOTH, takes=()) == "unseen"
    assert law(PAIR, "averaged", weights=BOTH) == "unseen"
    assert law(PAIR, "batch", weights=BOTH) == "holds"
    assert law(PAIR, "batch", weights=[2, 0, 0.01]) == "broken"
    assert law(FLIPPED, "batch", weights=[9, 9, 9], heeds_budget=True) == "broken"
    assert law(FLIPPED, "batch", weights=[9, 9, 9]) == "unseen"
    assert law(PAIR, "delta", weights=FIRST) == "holds"
    assert law(PAIR, "delta", weights=[9, 9, 9]) == "unseen"


def test_converges():
    law = says("converges")
    assert law(weights=BOTH, converged=True) == law(weights=[1, 1, -0.01], converged=True) == "holds"
    assert law(weights=[1, 1, 0], converged=True) == "holds"  # a tie, which one rule counts as right
    assert law(weights=[1, 1, 0.01], converged=True) == law(weights=ZERO, converged=True) == "stops-early"
    assert law(FLIPPED, weights=FIRST, converged=True) == law() == "unseen"
    assert law(ended="raised", error="IndexError") == law(ended="raised", steps=WALK) == "raises"
    assert law(ended="cut", steps=updates(2)) == law(MANY, ended="cut", weights=FIRST) == "unseen"
    assert law(ended="cut", steps=updates(3)) == "never-ends"


def test_a_run_that_is_stuck():
    law = says("converges")
    assert law(ended="stuck", steps=[ZERO, FIRST]) == law(ended="stuck") == "never-ends"
    assert law(ended="stuck", steps=WALK, open_ended=True) == "never-ends"
    assert law(ended="stuck", steps=WALK) == "holds"  # its loop has a cap
    # Unwatched, it may only be slow: the bounds from these starts are 1951 and 2010.
    assert law(ended="stuck", start=[-64, 0, 0]) == "never-ends"
    assert law(ended="stuck", start=[-65, 0, 0]) == "unseen"
    assert law(ended="stuck", steps=[[-65, 0, 0]]) == "never-ends"


def test_stopping_with_mistakes_left():
    law = says("converges")
    passes = {"weights": FIRST, "heeds_budget": True, "budget_counts": "passes"}
    # Enough is two passes more than its updates or, where they cannot be counted, than the bound.
    assert law(**passes, budget=2) == law(MANY, **passes, budget=4) == "unseen"
    assert law(**passes, budget=3) == law(MANY, **passes, budget=5) == "stops-early"
    assert law(**passes, budget=5, draws=1) == "stops-early"
    assert law(**passes, budget=5, draws=2) == law(**passes, budget=5, random_draws=True) == "unseen"
    # With no budget, what counts is how many passes it makes on other data.
    assert law(weights=FIRST, reach=1) == law(weights=FIRST, reach=0) == "one-pass"
    assert law(weights=FIRST, reach=2) == law(MANY, weights=FIRST, reach=3) == "unseen"
    assert law(weights=FIRST, reach=3) == law(MANY, weights=FIRST, reach=4) == "stops-early"
    assert law(weights=FIRST, reach=3, orders=("random",)) == law(weights=FIRST) == "doubt"
    assert law(steps=updates(1), reach=3, orders=("random",)) == "stops-early"
    assert law(steps=updates(1)) == law(weights=FIRST, start=[-9, 0, 0]) == "unseen"


def test_stopping_before_any_cap():
    law = says("converges")
    assert law(steps=[ZERO], heeds_budget=True) == law(steps=updates(1), moves=False) == "unseen"
    assert law(steps=[ZERO], heeds_budget=True, moves=False) == "stops-early"
    # The second point is wrong throughout. It was passed over, unless the walk is long or has added it.
    walk = [[-9 + k, k, k / 2] for k in range(5)]
    assert law(steps=walk[:2]) == law(steps=walk[:4]) == "stops-early"
    assert law(steps=walk) == law(steps=[*walk[:2], [-7, 0, 0]]) == "unseen"


def test_sweep():
    law, one = says("sweep"), {"sweeps": True, "budget": 1}
    assert law(weights=BOTH, **one) == law(weights=[2.000001, 0, 0], **one) == "holds"
    assert law(weights=[2.001, 0, 0], **one) == law(weights=ZERO, **one) == "broken"
    # From (-1, 0, 0), the second point is still wrong after the first update.
    assert law(start=FOUR, weights=[1, 0, 0], **one) == "holds"
    assert (
        law(start=FOUR, weights=[0, 1, 0.5], **one)
        == law(start=FOUR, weights=[0, -1, -0.5], **one)
        == "broken"
    )
    # From (-3, 0, 0), a second sweep would move again.
    assert law(start=[-3, 0, 0], weights=FOUR, **one) == "holds"
    assert law(start=[-3, 0, 0], weights=[1, 0, 0], **one) == "broken"
    assert law(FLIPPED, weights=[1, -1, -0.5], **one) == law(FLIPPED, weights=[1, 1, 0.5], **one) == "holds"
    assert law(weights=ZERO, sweeps=True, budget=2) == law(weights=ZERO, budget=1) == "unseen"
    assert law(weights=ZERO, ended="cut", **one) == law(**one) == law(MANY, weights=ZERO, **one) == "unseen"
    assert law(start=[0.1, -0.1, 0], weights=ZERO, **one) == "unseen"  # rounding decides a tie


def test_rests():
    law = says("rests")
    assert law(steps=WALK) == law(steps=[BOTH]) == law(start=BOTH, weights=BOTH) == "holds"
    assert law(steps=[*WALK, [2.001, 0, 0]]) == "broken at 2"
    assert law(start=BOTH, weights=[2.001, 0, 0]) == law(steps=[[1, 1, -0.01], FIRST]) == "broken at 0"
    assert law(steps=[[1, 1, 0], FIRST]) == "unseen"  # a tie may be a mistake
    assert law(steps=[ZERO, FIRST]) == law(weights=BOTH) == law() == law(weights=BOTH, takes=()) == "unseen"


def test_mistake_bound():
    law = says("mistake-bound")
    assert law(steps=updates(2)) == law(weights=BOTH) == "holds"  # R²/γ² = 2.25
    assert law(steps=updates(3)) == law(weights=[3, 1, 0.5]) == "broken"
    assert law(steps=updates(12, [-3, 0, 0])) == "holds"  # 5.25²/1.5² = 12.25
    assert law(steps=updates(13, [-3, 0, 0])) == "broken"
    assert law(PAIR, "batch", steps=updates(4)) == "holds"  # n times as many
    assert law(PAIR, "batch", steps=updates(5)) == "broken"
    assert law(MANY, weights=BOTH) == law(LINE, steps=updates(99), sweeps=True, budget=1) == "unseen"


def test_the_freund_schapire_bound():
    law, one = says("mistake-bound"), {"sweeps": True, "budget": 1}
    assert law(FLIPPED, steps=updates(12), **one) == "holds"  # ((3 + 4)/2)² = 12.25
    assert law(FLIPPED, steps=updates(13), **one) == "broken"
    assert law(FLIPPED, steps=updates(49), half=True, **one) == "holds"
    assert law(FLIPPED, steps=updates(50), half=True, **one) == "broken"
    assert law(FLIPPED, steps=updates(13), sweeps=True, budget=2) == "unseen"
    assert (
        law(FLIPPED, steps=updates(13), budget=1) == law(FLIPPED, steps=updates(13, FOUR), **one) == "unseen"
    )


def test_distance_shrinks():
    law = says("distance-shrinks")
    assert law(steps=WALK) == "holds"
    # The squared distance to (2.25, 0, 0) falls by the square of the move.
    assert law(steps=[[-1, 0, 0], [2.25, 0, 0]]) == "holds"
    assert law(steps=[[-1, 0, 0], [2.251, 0, 0]]) == "broken at 0"
    # The distance to half of that vector does not rise.
    assert law(steps=[ZERO, [1, 0, 0], [1.25, 0, 0]]) == "holds"
    assert law(steps=[ZERO, [1, 0, 0], [1.26, 0, 0]]) == "broken at 1"
    assert law(weights=[2.25, 0, 0]) == law(start=FOUR, weights=[3.25, 0, 0]) == "holds"
    assert law(weights=[2.251, 0, 0]) == law(start=FOUR, weights=[3.251, 0, 0]) == "broken at 0"
    assert law(FLIPPED, steps=WALK) == law() == "unseen"


def test_progress():
    law = says("progress")
    assert law(steps=WALK) == law(steps=[ZERO, [1, 0, 0]]) == "holds"  # ηγ = 1
    assert law(steps=[ZERO, [0.999, 0, 0]]) == "broken at 0"
    assert law(steps=[ZERO, FIRST, [1.999, 0, 0]]) == "broken at 1"
    assert law(steps=[ZERO, [1.5, 0, 0]]) == law(steps=[ZERO, FIRST, [2, 0.5, 0.5]]) == "holds"  # η²R² = 2.25
    assert law(steps=[ZERO, [1.501, 0, 0]]) == "broken at 0"
    assert law(steps=[ZERO, FIRST, [2, 0.5, 0.51]]) == "broken at 1"
    assert law(weights=BOTH) == "holds"
    assert law(weights=[1.9, 0, 0]) == law(weights=[2, 2, 1]) == "broken at 0"
    assert law(FLIPPED, steps=WALK) == law(MANY, weights=BOTH) == law() == "unseen"


def test_delta_nears():
    law = says("delta-nears")
    # It must not move away from (0.5, 0, 0).
    assert law(PAIR, "delta", rate=0.22, steps=[ZERO, [1, 0, 0], [0.5, 0.5, 0]]) == "holds"
    assert law(PAIR, "delta", rate=0.22, steps=[ZERO, [1.001, 0, 0]]) == "broken at 0"
    assert law(PAIR, "delta", rate=0.22, steps=[ZERO, [0.25, 0, 0], [0.751, 0, 0]]) == "broken at 1"
    assert law(PAIR, "delta", rate=0.23, steps=[ZERO, [9, 0, 0]]) == "unseen"  # ηR² = 2.07
    assert law(FLIPPED, "delta", rate=0.22, steps=WALK) == law(PAIR, "delta", rate=0.22) == "unseen"


def test_inseparable():
    law = says("inseparable")
    assert law(FLIPPED, weights=FIRST, converged=False) == "holds"
    assert law(FLIPPED, weights=FIRST, converged=True) == law(FLIPPED, converged=True) == "claims-convergence"
    # A budget of 2, on 3 points, allows 12 updates even if it is overrun by two passes.
    assert law(FLIPPED, ended="cut", budget=2, steps=updates(12), heeds_budget=True) == "holds"
    assert law(FLIPPED, ended="cut", budget=2, steps=updates(13), heeds_budget=True) == "ignores-budget"
    assert law(FLIPPED, ended="cut", budget=2, steps=updates(14), heeds_budget=True) == "ignores-budget"
    assert law(FLIPPED, ended="cut", budget=2, steps=updates(13)) == "holds"  # it may be no budget
    assert law(FLIPPED, ended="cut", budget=2, steps=updates(13), means_budget=True) == "ignores-budget"
    assert law(FLIPPED, ended="cut", budget=2, steps=updates(13), heeds_budget=True, takes=()) == "holds"
    assert (
        law(FLIPPED, ended="cut", budget=2, steps=updates(13), heeds_budget=True, random_draws=True)
        == "holds"
    )
    assert law(FLIPPED, ended="stuck") == "never-ends"
    assert law(FLIPPED, ended="stuck", steps=WALK) == "holds"
    assert law(FLIPPED, "pocket", ended="raised") == "raises"
    assert law(FLIPPED, ended="stuck", takes=()) == law(FLIPPED, ended="raised") == "unseen"
    assert law(weights=FIRST, converged=True) == "unseen"


def test_weights_stay_bounded():
    law = says("inseparable")
    assert law(FLIPPED, steps=[*updates(3), [3, 0, 0]]) == "holds"  # 4·η²R² = 9
    assert law(FLIPPED, steps=[*updates(3), [3.001, 0, 0]]) == "broken"
    assert law(FLIPPED, steps=[*updates(3, [4, 0, 0]), [5, 0, 0]]) == "holds"
    assert law(FLIPPED, steps=[*updates(3, [4, 0, 0]), [5.001, 0, 0]]) == "broken"
    assert law(FLIPPED, weights=[1e300, 0, 0]) == "holds"
    assert law(FLIPPED, weights=[np.inf, 0, 0]) == law(FLIPPED, weights=[np.nan, 0, 0]) == "broken"


def test_rate_invariant():
    law = says("rate-invariant")
    same, other = (trial(rate=2, weights=weights) for weights in ([4, 4, 2], [4, 4, 2.01]))
    assert law(weights=FIRST, twin=same) == law(steps=[ZERO, FIRST], twin=same) == "holds"
    assert law(weights=FIRST, twin=other) == law(weights=[-1, -1, -0.5], twin=same) == "broken"
    assert law(weights=FIRST, twin=other, rate=4) == "broken"
    assert law(weights=FIRST, twin=other, scales=(True, False), bias_step=0) == "broken"
    for excuse in (
        {"takes": ["start"]},
        {"takes": ["rate"]},
        {"scales": (True, False)},
        {"scales": (False, True)},
        {"rate": 2},
        {"start": FOUR},
        {"repeatable": False},
        {"ended": "cut"},
    ):
        assert law(weights=FIRST, twin=other, **excuse) == "unseen", excuse
    assert law(weights=FIRST) == law(twin=other) == law(weights=FIRST, twin=trial(rate=2)) == "unseen"


def test_predicts():
    law = says("predicts")
    # It is asked about (2, 2), (-2, 2), (-2, -2) and (-2, 2).
    assert law(weights=BOTH, predictions=[1, -1, -1, -1]) == "holds"
    assert law(weights=BOTH, predictions=[1, -1, 1, -1]) == "wrong-predictions"
    assert law(steps=WALK, predictions=[-1, -1, -1, -1]) == "wrong-predictions"
    assert law(PAIR, "pocket", steps=WALK, weights=THREE, predictions=[1, 1, 1, 1]) == "holds"
    assert law(PAIR, "pocket", steps=WALK, weights=THREE, predictions=[1, -1, -1, -1]) == "holds"
    assert law(PAIR, "pocket", steps=WALK, weights=THREE, predictions=[1, 1, -1, -1]) == "wrong-predictions"
    assert (
        law(PAIR, "averaged", steps=WALK, weights=THREE, predictions=[1, -1, -1, -1]) == "wrong-predictions"
    )
    for guess in (1, -1):  # a score of 0, give or take rounding, may go either way
        assert law(weights=[1, 0, -2], predictions=[guess, -1, -1, -1]) == "holds"
        assert law(weights=[1, 0, -2.00001], predictions=[guess, -1, -1, -1]) == "holds"
    assert law(weights=[1, 0, -2.001], predictions=[1, -1, -1, -1]) == "wrong-predictions"
    assert law(weights=[1, 0, -1.999], predictions=[-1, -1, -1, -1]) == "wrong-predictions"
    assert law(weights=BOTH) == law(predictions=[1, 1, 1, 1]) == "unseen"


def test_averages():
    def law(weights, case=PAIR, **fields):
        fields = {"heeds_budget": True, "budget": 2, "orders": ("cyclic",), "steps": WALK, **fields}
        return says("averages")(case, "averaged", weights=weights, **fields)

    mean = [1.75, 0.25, 0.125]  # of FIRST, then BOTH three times
    assert law(mean) == law([7, 1, 0.5]) == law(mean, steps=None) == law(mean, heeds_budget=False) == "holds"
    assert law([1.5, 0.5, 0.25]) == law([1.9, 0.1, 0.05]) == "holds"  # it may rest for any time at the end
    assert law([1.75, 0.25, 0.13]) == law([-7, -1, -0.5]) == law([np.nan, 0, 0]) == "wrong-mean"
    assert law(BOTH) == "holds"  # the mean of the weights after each pass
    assert law([0.9, 1.1, 0.55]) == "wrong-mean"
    assert law([1.75, -0.25, -0.125]) == "wrong-mean"  # the mean of the other order, which it did not take
    assert law([1.75, -0.25, -0.125], steps=None) == "holds"
    # With the start or without.
    walk = {"steps": [FOUR, [0, 1, 0.5], [1, 0, 0]]}
    assert law([1, 1, 0.5], **walk) == law([0, 1, 0.5], **walk) == "holds"
    assert law([-1.1, 1, 0.5], **walk) == "wrong-mean"
    assert law(BOTH, steps=[BOTH]) == "holds"
    assert law([2, 0, 0.01], steps=[BOTH]) == "wrong-mean"
    assert law([9, 9, 1], budget=9) == law([9, 9, 1], orders=("restart",)) == "wrong-mean"
    # After a restart it visits the first point again, so FIRST counts twice.
    assert law([4, 2, 1], orders=("restart",)) == "holds"
    assert law([9, 9, 1], budget=9, orders=("random",)) == law(None) == "unseen"
    assert law([9, 9, 1], FLIPPED, heeds_budget=False) == law([9, 9, 1], steps=[[0.1, -0.1, 0]]) == "unseen"


def test_a_mean_rests_until_a_pass_ends():
    def law(visits):
        mean = (np.multiply(2, FIRST) + np.multiply(visits - 2, BOTH)) / visits
        fields = {"heeds_budget": True, "budget": 33, "orders": ("cyclic",), "steps": WALK}
        return says("averages")(MANY.take([0, 2, 1, 3, 4]), "averaged", weights=mean.tolist(), **fields)

    assert [law(visits) for visits in (7, 19, 20, 21, 33)] == ["holds"] * 5
    assert [law(visits) for visits in (17, 23, 27)] == ["wrong-mean"] * 3


def test_it_may_raise_only_where_a_point_is_repeated():
    assert says("converges")(PAIR.take([0, 1, 1]), ended="raised") == "unseen"
    assert says("converges")(PAIR, ended="raised") == "raises"


def test_pocket_monotone():
    def law(**fields):
        return says("pocket-monotone")(LINE, "pocket", **fields)

    assert law(pockets=[ZERO, FOUR, TWO, ONE, ALSO_ONE]) == "holds"
    assert law(pockets=[ZERO, ONE, TWO]) == law(pockets=[ZERO, FOUR, TWO, THREE, ONE]) == "broken"
    # The start need not have been examined.
    assert law(pockets=[ONE, TWO], start=ONE) == law(pockets=[ONE, TWO], takes=()) == "holds"
    assert law(pockets=[ONE, TWO], start=FOUR) == "broken"
    assert law(pockets=[ZERO, FOUR, ONE], start=TWO) == "holds"
    # Each of these has one error under a tie rule of its own, but one rule must serve for the whole run.
    assert law(pockets=[ZERO, ONE, [1, 0, -1]]) == law(pockets=[ZERO, ONE, [1, 0, 1]]) == "holds"
    assert law(pockets=[ZERO, ONE, [1, 0, -1], [1, 0, 1]]) == "broken"

    def longer(weights, budget=9, **fields):
        return trial(LINE, "pocket", weights=weights, budget=budget, **fields)

    assert law(weights=TWO, twin=longer(ONE)) == law(weights=ONE, twin=longer(ALSO_ONE)) == "holds"
    assert law(weights=ONE, twin=longer(TWO)) == "broken"
    assert law(weights=ONE, twin=longer(TWO), orders=("random",)) == "doubt"
    assert law(weights=ONE, steps=[ZERO, ONE], twin=longer(TWO, steps=[ZERO, ONE, TWO])) == "broken"
    assert law(weights=ONE, steps=[ZERO, ONE], twin=longer(TWO, steps=[ZERO, FOUR, TWO])) == "unseen"
    assert law(weights=ONE, twin=longer(TWO), repeatable=False) == law(weights=ONE) == "unseen"
    assert law(weights=ONE, twin=longer(TWO, 6)) == law(weights=ONE, twin=longer(TWO, 5)) == "unseen"
    assert law(twin=longer(TWO)) == law(weights=ONE, twin=longer(None)) == "unseen"


def test_pocket_best():
    def law(steps, weights=None, **fields):
        return says("pocket-best")(LINE, "pocket", steps=steps, weights=weights, **fields)

    walk = [ZERO, TWO, ONE, THREE]
    assert law(walk, ONE) == law(walk, [3, 0, 0]) == law(walk, pockets=[ZERO, TWO, ONE]) == "holds"
    assert law(walk, TWO) == law(walk, THREE) == law(walk, pockets=[ONE, TWO]) == "broken"
    assert law(walk, TWO, pockets=[TWO, ONE]) == law([ZERO, ONE, TWO, THREE], TWO) == "broken"
    assert law(walk, ALSO_ONE) == "broken"  # as good, but it never had them
    assert law([ZERO, ALSO_ONE, ONE, TWO], ONE) == law([ZERO, ALSO_ONE, ONE, TWO], ALSO_ONE) == "holds"
    # It need not look at its start, or at its last weights; nor at the two last, if it was cut short.
    assert law([ONE, TWO, THREE, FOUR], TWO) == law([ZERO, TWO, ONE], TWO) == "holds"
    assert law(walk, TWO, ended="cut") == "holds"
    assert law([*walk, FOUR], TWO, ended="cut") == "broken"
    # Where its looks were seen, they count, give or take a step.
    long = [ZERO, THREE, TWO, ONE, ALSO_ONE, ONE, FOUR]
    assert law(long, TWO, looks=[2]) == law(long, TWO, looks=[3]) == law(long, TWO, looks=[5]) == "holds"
    assert law(long, TWO, looks=[4]) == "broken"
    assert law(None, ONE) == law(walk) == "unseen"


def test_zero_is_no_multiple_of_other_weights():
    assert says("legal-steps")(steps=WALK, weights=ZERO) == "wrong-answer"
    assert says("rate-invariant")(weights=ZERO, twin=trial(rate=2, weights=BOTH)) == "broken"
    assert says("pocket-best")(LINE, "pocket", steps=[FOUR, TWO], weights=ZERO) == "holds"  # it examined none
    assert says("pocket-best")(LINE, "pocket", steps=[FOUR, ONE, TWO], weights=ZERO) == "broken"


def test_a_pocket_may_look_once_a_pass():
    # Two passes and a step over the line. The passes end at (-1, 0, -1) and at FOUR.
    steps = [ZERO, [1, 0, 1], [2, 0, 0], [-1, 0, -1], ZERO, [2, 0, 1], FOUR, THREE]
    law = says("pocket-best")
    assert law(LINE, "pocket", rate=1, steps=steps, weights=[-1, 0, -1], orders=("cyclic",)) == "holds"
    assert law(LINE, "pocket", rate=1, steps=steps, weights=[-1, 0, -1], orders=("random",)) == "broken"


def test_pocket_walks():
    def law(case=PAIR, **fields):
        return says("pocket-walks")(case, "pocket", **fields)

    assert law(steps=WALK, weights=FIRST) == law(FLIPPED, steps=[*WALK, SECOND]) == "holds"
    assert (
        law(FLIPPED, steps=[*WALK, FIRST]) == law(steps=[*WALK, FIRST]) == "broken at 2"
    )  # back to its pocket
    assert law(weights=BOTH) == "holds"
    assert law(weights=[2, 0, 0.01]) == law(weights=[1, 1, 0.51], converged=True) == "broken"
    assert law(steps=WALK, ended="raised") == "holds"  # no mistake was left to pick
    assert law(steps=[ZERO, FIRST], ended="raised") == "raises"
    short = {"steps": [ZERO, FIRST], "reach": 1, "heeds_budget": True, "budget_counts": "passes"}
    assert law(**short, budget=2) == "holds"
    assert law(**short, budget=3) == "one-pass"
    assert law(MANY, weights=BOTH) == "unseen"


def test_a_break_quotes_the_step_that_broke_it():
    def got(law, *arguments, **fields):
        return LAWS[law].check(trial(*arguments, **fields)).got

    steps = [ZERO, [1, 0, 0], [4, 0, 0]]
    assert got("distance-shrinks", steps=steps).endswith("from 1.5625 to 3.0625")
    assert got("delta-nears", PAIR, "delta", rate=0.22, steps=steps).endswith("from 0.25 to 12.25")
    assert got("progress", steps=steps) == "u·w rose by 3 and |w|² by 15"
    assert (
        got("legal-steps", steps=[*WALK, FIRST])
        == "update 3 went from w = (2, 0), b = 0 to w = (1, 1), b = 0.5"
    )
    assert got("rests", steps=[*WALK, FIRST]) == "it moved to w = (1, 1), b = 0.5"
    held = [ZERO, FOUR, TWO, THREE, ONE]
    assert (
        got("pocket-monotone", LINE, "pocket", pockets=held)
        == "next it held w = (0, 0), b = 1, with 3 errors"
    )


def test_a_mistake_cannot_outlast_any_number_of_draws():
    law, wrong = says("converges"), {"steps": [ZERO, FIRST], "random_draws": True}
    assert law(draws=59, **wrong) == "unseen"
    assert law(draws=60, **wrong) == "stops-early"  # 30 for each of the two points
    assert law(draws=8, reach=1, **wrong) == "stops-early"
    assert law(draws=7, reach=1, **wrong) == law(draws=8, reach=2, **wrong) == "unseen"


def test_the_same_answer_on_far_more_budget_shows_budget_left():
    stopped = trial(steps=[ZERO, FIRST], heeds_budget=True, budget=3)
    assert not isinstance(LAWS["converges"].check(stopped), Broken)
    stopped.rested = True
    assert LAWS["converges"].check(stopped).fault == "stops-early"


def test_a_tie_is_wrong_if_its_own_rule_and_its_prediction_both_say_so():
    def law(weights, predictions):
        return says("converges")(weights=weights, predictions=predictions, ties=("mistake",), converged=True)

    assert law([1, 0, -2], [1, -1, -1, -1]) == law([1, 0, 2], [1, -1, -1, -1]) == "holds"
    assert law([1, 0, -2], [-1, -1, -1, -1]) == law([1, 0, 2], [1, 1, 1, 1]) == "stops-early"
    assert law(BOTH, [-1, -1, -1, -1]) == "holds"  # no tie, so that is for `predicts`


def test_a_pocket_that_counts_shuffled_passes_may_look_once_a_pass():
    def law(counts):
        fields = {"steps": [ZERO, TWO, ONE, THREE], "weights": TWO, "orders": ("reshuffled",)}
        return says("pocket-best")(LINE, "pocket", budget_counts=counts, **fields)

    assert (law("passes"), law("updates")) == ("doubt", "broken")
