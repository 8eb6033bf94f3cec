"""The laws, each one function of a `Trial`. docs/laws.md proves them."""

from perceptron_properties.laws import bounds, ending, pocket, steps
from perceptron_properties.laws.outcome import Broken, Law, Outcome, Unseen
from perceptron_properties.verdict import Algorithm

_PLAIN: tuple[Algorithm, ...] = ("pla", "batch")

# The first that is broken names the fault, so the most telling come first.
LAWS = {
    law.id: law
    for law in (
        Law(
            "legal-steps",
            "Each update adds the rate times y·x of a point that was wrong just then.",
            (*_PLAIN, "averaged", "delta"),
            steps.legal_steps,
        ),
        Law(
            "converges",
            "On separable data it ends with no training mistake.",
            (*_PLAIN, "averaged"),
            ending.converges,
        ),
        Law("sweep", "One sweep updates on every mistake that it meets.", (*_PLAIN, "delta"), steps.sweep),
        Law("rests", "Weights that make no mistake do not move.", (*_PLAIN, "delta"), steps.rests),
        Law("mistake-bound", "From zero it makes at most R²/γ² updates.", _PLAIN, bounds.mistake_bound),
        Law(
            "distance-shrinks",
            "Each update brings the weights nearer to every generously feasible vector.",
            _PLAIN,
            bounds.distance_shrinks,
        ),
        Law(
            "progress",
            "Each update gains at least ηγ along a separator, and adds at most η²R² to |w|².",
            _PLAIN,
            bounds.progress,
        ),
        Law("pocket-walks", "The live weights are an ordinary PLA run.", ("pocket",), pocket.pocket_walks),
        Law(
            "pocket-best",
            "The pocket is the best, on the training data, of the weights that it examined.",
            ("pocket",),
            pocket.pocket_best,
        ),
        Law(
            "pocket-monotone", "The pocket's training error never rises.", ("pocket",), pocket.pocket_monotone
        ),
        Law(
            "averages", "Its answer is the mean of the weights along its walk.", ("averaged",), steps.averages
        ),
        Law(
            "delta-nears",
            "On small points it never moves away from weights that meet every target.",
            ("delta",),
            bounds.delta_nears,
        ),
        Law(
            "inseparable",
            "On inseparable data the weights stay bounded, a budget ends the run, and it claims no success.",
            (*_PLAIN, "pocket", "averaged"),
            ending.inseparable,
        ),
        Law(
            "rate-invariant",
            "From zero, the rate only scales the weights.",
            (*_PLAIN, "averaged"),
            steps.rate_invariant,
        ),
        Law(
            "predicts",
            "Its predictions are those of its weights.",
            (*_PLAIN, "pocket", "averaged", "delta"),
            ending.predicts,
        ),
    )
}

__all__ = ["LAWS", "Broken", "Law", "Outcome", "Unseen"]
