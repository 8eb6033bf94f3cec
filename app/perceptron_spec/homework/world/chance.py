"""Seed every source of chance, and count single draws."""

import random
import secrets
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from typing import Any

import numpy as np

from perceptron_spec.homework.watching.probes import Data
from perceptron_spec.homework.watching.watch import Current

_seed_python, _seed_numpy = random.seed, np.random.seed
CLOCK = 10**9  # a seed this large was read from a clock


def reseed(seed: int) -> None:
    _seed_python(seed)
    _seed_numpy(seed % 2**32)


def _chosen(seed: Any) -> bool:
    return isinstance(seed, int | np.integer) and int(seed) < CLOCK


def _picks_rows(name: str, arguments: tuple[Any, ...], options: dict[str, Any], data: Data | None) -> bool:
    """Whether it draws with replacement, from as many things as there are points."""
    given = [each for each in (*arguments, *options.values()) if not hasattr(each, "standard_normal")]
    if (
        not data
        or name not in ("randint", "integers", "choice", "choices")
        or any(each is False for each in given)
    ):
        return False
    return any((len(each) if isinstance(each, Sized) else each) == len(data.y) for each in given[:2])


@contextmanager
def tamed(current: Current) -> Iterator[None]:
    """Within this, a generator that is given no seed of the program's choice follows ours."""

    def counted(draw: Callable[..., Any]) -> Callable[..., Any]:
        def counting(*arguments: Any, **options: Any) -> Any:
            drawn = draw(*arguments, **options)
            count = len(drawn) if draw.__name__ in ("sample", "choices") else getattr(drawn, "size", 1)
            if count == 1:
                current.watch.drew()
            elif _picks_rows(draw.__name__, arguments, options, current.viewer.data):
                current.watch.drawn_ahead = count
            return drawn

        return counting

    def ours(seed: Any) -> Any:
        return seed if _chosen(seed) else random.getrandbits(32)

    class Generator(np.random.Generator):
        integers, choice = counted(np.random.Generator.integers), counted(np.random.Generator.choice)

    class Random(random.Random):
        def seed(self, a: Any = None, version: int = 2) -> None:
            super().seed(int(ours(a)))

    def default_rng(seed: Any = None) -> Any:
        return seed if isinstance(seed, np.random.Generator) else Generator(np.random.PCG64(ours(seed)))

    legacy = np.random.RandomState

    class Legacy(type):
        def __instancecheck__(cls, instance: Any) -> bool:
            return isinstance(instance, legacy)

    class RandomState(legacy, metaclass=Legacy):  # type: ignore[misc, valid-type]
        randint, choice = counted(legacy.randint), counted(legacy.choice)

        def __init__(self, seed: Any = None) -> None:
            super().__init__(ours(seed) if seed is None or isinstance(seed, int) else seed)

    changes: dict[tuple[Any, str], Any] = {
        (random, "seed"): lambda a=None, version=2: _seed_python(int(a)) if _chosen(a) else None,
        (np.random, "seed"): lambda seed=None: _seed_numpy(seed) if _chosen(seed) else None,
        (random, "Random"): Random,
        (random, "SystemRandom"): Random,
        (secrets, "SystemRandom"): Random,
        (secrets, "randbelow"): counted(random.randrange),
        (secrets, "choice"): counted(random.choice),
        (np.random, "default_rng"): default_rng,
        (np.random, "RandomState"): RandomState,
        **{
            (random, name): counted(getattr(random, name))
            for name in ("randint", "randrange", "choice", "choices", "sample", "random", "uniform")
        },
        **{
            (np.random, name): counted(getattr(np.random, name))
            for name in ("randint", "choice", "rand", "random", "uniform")
        },
    }
    originals = {place: getattr(*place) for place in changes}
    states = random.getstate(), np.random.get_state()
    try:
        for place, value in changes.items():
            setattr(*place, value)
        yield
    finally:
        for place, value in originals.items():
            setattr(*place, value)
        random.setstate(states[0])
        np.random.set_state(states[1])
