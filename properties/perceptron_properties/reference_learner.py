"""The reference as a learner, with every step in view."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from perceptron_properties.runs import Abilities, Learner, Request, Run
from perceptron_properties.verdict import Algorithm
from perceptron_reference import PocketStep, with_bias
from perceptron_reference.algorithms import STEPS


def reference_learner(algorithm: Algorithm, **options: Any) -> Learner:
    """`options` are the reference's own, such as `order` and `ties`."""
    order = options.get("order", "random" if algorithm == "pocket" else "cyclic")
    sweeps = algorithm != "batch" and order not in ("restart", "random")

    def run_one(request: Request) -> Run:
        seed = {} if algorithm == "batch" else {"seed": request.seed}
        walk = STEPS[algorithm](
            request.X,
            request.y,
            start=request.start,
            rate=request.rate,
            max_passes=request.budget,
            **seed,
            **options,
        )
        assert request.start is not None
        steps, pockets = [request.start], [request.start]
        try:
            while len(steps) <= request.max_steps:
                step = next(walk)
                if step.weights.tolist() != steps[-1]:
                    steps.append(step.weights.tolist())
                if isinstance(step, PocketStep) and step.pocket.tolist() != pockets[-1]:
                    pockets.append(step.pocket.tolist())
                if algorithm == "delta" and step.pass_number > request.max_steps:
                    break  # it can stall, with updates that move nothing
        except StopIteration as end:
            result = end.value
            return Run(
                weights=result.weights.tolist(),
                updates=None if algorithm == "delta" else result.updates,
                converged=result.converged,
                predictions=np.where(with_bias(request.queries or []) @ result.weights > 0, 1, -1).tolist(),
                steps=steps,
                pockets=pockets if algorithm == "pocket" else None,
            )
        return Run("cut", steps=steps, pockets=pockets if algorithm == "pocket" else None)

    def run(requests: Sequence[Request]) -> Iterator[Run]:
        return map(run_one, requests)

    arguments = "".join(f", {name}={value!r}" for name, value in options.items())
    call = f"print({algorithm}(X, y, start=start, rate=rate, max_passes=budget{arguments}))"
    abilities = Abilities(
        algorithm,
        ["start", "rate", "budget", "queries"],
        sweeps,
        algorithm=algorithm,
        conventions={"labels": "±1"},
        call=f"from perceptron_reference import {algorithm}\n{call}",
    )
    return Learner(abilities, run)
