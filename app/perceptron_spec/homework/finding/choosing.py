"""Of the attempts that showed something, choose those that are learners, to be judged."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as changed

from perceptron_properties.trial import parallel
from perceptron_spec.homework.calling.calls import Call
from perceptron_spec.homework.calling.roles import role_named
from perceptron_spec.homework.calling.ways import Way
from perceptron_spec.homework.finding import callables
from perceptron_spec.homework.finding.abilities import named_as, title
from perceptron_spec.homework.finding.attempts import Attempt, data_for
from perceptron_spec.homework.finding.callables import PERCEPTRON, says_it_trains
from perceptron_spec.homework.finding.refine import Found
from perceptron_spec.homework.finding.sizes import Sizes
from perceptron_spec.homework.watching.names import OTHER_KIND

OTHER_MODEL = re.compile(f"adaline|logistic|regress|gradient|multi|{OTHER_KIND.pattern}", re.IGNORECASE)


def choose(
    tried: list[Attempt], refined: Callable[[Way], Found], asked_for: bool, sizes: Sizes
) -> list[Found]:
    sound = [attempt for attempt in tried if attempt.perfect]
    chosen: dict[object, Found] = {}
    for attempt in sorted((each for each in tried if each.found), key=_preference, reverse=True):
        way, walk = attempt.way, attempt.way.walk
        if not (walk or asked_for or _may_learn_unseen(way)):
            continue
        if not attempt.perfect and (
            any(_helps(attempt, other) for other in sound)
            or _may_be_misrun(attempt, sizes)
            or not (_says_it_learns(way, asked_for) or _walks_like_one(attempt))
            or (
                chosen and not (_is_a_second_perceptron(way) or any(_drives(attempt, each) for each in sound))
            )
            or any(_shares_its_loops(way, each.way) for each in chosen.values())
        ):
            continue
        key = walk and walk.updates, named_as(way)
        if (key in chosen and not chosen[key].abilities.sweeps) or _is_called(way, chosen.values()):
            continue
        if chosen and OTHER_KIND.search(title(way)):
            continue
        learner = refined(way)
        # A sweep, and the loop that calls it, can each be wrong.
        chosen.setdefault((*key, learner.abilities.sweeps) if key in chosen else key, learner)
    return _named_apart(list(chosen.values()))


def _may_be_misrun(attempt: Attempt, sizes: Sizes) -> bool:
    """Whether what is wrong may lie in the way in which it was run."""
    call, walk, calm = attempt.way.call, attempt.way.walk, attempt.quality.calm
    if calm < 0 and len(sizes.rows) > 1:
        return True  # it may want a number of rows that we did not guess
    if not walk:
        return bool(call and "unknown" in call.roles)  # it may not train under the value that we guessed
    if walk.fit[0] < 1 and attempt.error and call and any(each.guessed for each in call.having("y")):
        return True  # what follows its points may be no labels
    if walk.fit[0] < 1 and call and "unknown" in call.roles:
        return _turns_on_a_guess(attempt.way, call)
    return walk.fit[0] == 1 and calm < 1 and bool(attempt.error and attempt.error.may_be_ours)


def _turns_on_a_guess(way: Way, call: Call) -> bool:
    """Whether a number that we guessed changes its first steps, and not only their scale."""
    if call.shape.unknown.startswith("'"):  # a word of its own
        return False
    other = replace(call, shape=replace(call.shape, unknown="7"))
    walks = [each.follow(data_for(way), 4, 0)[0].steps or [] for each in (way, replace(way, call=other))]
    shared = min(*map(len, walks), 3)
    return shared > 1 and not parallel(*(np.diff(steps[:shared], axis=0) for steps in walks))


def _may_learn_unseen(way: Way) -> bool:
    """Least squares may part the probe too, and so may a mere sum of its rows."""
    return not OTHER_MODEL.search(title(way)) and (_is_labelled(way.call) or _says_it_learns(way, False))


def _is_labelled(call: Call | None) -> bool:
    if not call or call.labelled:
        return True
    return bool((holder := call.used_holder) and role_named(holder.fields[-1]) == "y")


def _says_it_learns(way: Way, asked_for: bool) -> bool:
    """By its name, and those of its parameters."""
    if not (call := way.call) or (call.method == "" and not way.walk):
        return False
    guessed = any(each.guessed for each in call.having("X"))
    return asked_for or (says_it_trains(call) and (_is_labelled(call) or not guessed))


def _walks_like_one(attempt: Attempt) -> bool:
    if not (walk := attempt.way.walk) or not (_is_labelled(attempt.way.call) or walk.fit[0] > 0.5):
        return False
    loops = attempt.way.world.current.hooks.loops
    idle = len(walk.states) == 1 and not attempt.error and not any(loops[n].open_ended for n in walk.drivers)
    return attempt.quality.calm > 0 or idle or len(walk.states) > (2 if walk.fit[0] == 1 else 3)


def _is_a_second_perceptron(way: Way) -> bool:
    """Beside a learner, a file may hold another model altogether."""
    like_one = way.walk and (PERCEPTRON.search(title(way)) or way.walk.fit[0] > 0.5 or not way.call)
    return bool(like_one) and not OTHER_MODEL.search(title(way))


def _shares_its_loops(way: Way, other: Way) -> bool:
    """A second vector there is a candidate or a copy."""
    if way.call or not (way.walk and other.walk):
        return False
    return way.walk.drivers == other.walk.drivers and way.walk.variables != other.walk.variables


def _drives(attempt: Attempt, sound: Attempt) -> bool:
    """Whether it is the loop around a sound step or sweep, and can be wrong on its own."""
    way, call, inner = attempt.way, attempt.way.call, sound.way.call
    if not (way.walk and call and inner and call.labelled and says_it_trains(call)) or attempt.error:
        return False
    return callables.calls_another(call, inner, way.world.current.hooks)


def _helps(attempt: Attempt, sound: Attempt) -> bool:
    """Whether it is a part of a sound learner, called wrongly."""
    walk, other, call = attempt.way.walk, sound.way.walk, attempt.way.call
    if walk and call and sound.way.call and named_as(attempt.way) and not named_as(sound.way):
        return False  # a pocket that shares its update with a PLA
    return not _drives(attempt, sound) and (
        not walk
        or bool(walk.updates & sound.fired)
        or bool(other and other.drivers and other.drivers <= walk.drivers)
    )


def _is_called(way: Way, chosen: Iterable[Found]) -> bool:
    """Whether it only calls a learner that is judged already, and that goes on to its own end."""
    hooks = way.world.current.hooks
    whole = [each.way.call for each in chosen if each.way.call and not each.abilities.sweeps]
    if way.call:
        return not named_as(way) and any(callables.calls_another(way.call, call, hooks) for call in whole)
    scopes = {hooks.sites[site].scope for site in way.walk.updates} if way.walk else set()
    sweeps = (each.way.walk for each in chosen if each.abilities.sweeps and way.serving.own)
    once = any(walk and way.walk and way.walk.drivers == walk.drivers for walk in sweeps)
    return once or any(call.title in scopes for call in whole)


def _named_apart(found: list[Found]) -> list[Found]:
    names = [each.abilities.name for each in found]
    numbered = (name if name not in names[:at] else f"{name} ({at + 1})" for at, name in enumerate(names))
    return [
        Found(each.way, changed(each.abilities, name=name))
        for each, name in zip(found, numbered, strict=True)
    ]


def _preference(attempt: Attempt) -> tuple[object, ...]:
    way, call = attempt.way, attempt.way.call
    scopes = {way.world.current.hooks.sites[site].scope for site in way.walk.updates} if way.walk else set()
    own = call is not None and any(scope.endswith(call.method or call.name) for scope in scopes)
    return (
        not OTHER_KIND.search(title(way)),
        attempt.perfect,
        not OTHER_MODEL.search(title(way)),
        attempt.quality.up_to("legal"),
        attempt.sure or bool(call and named_as(way)),  # only a call shows a pocket's or a mean's answer
        not (attempt.perfect and call and "unknown" in call.roles and not named_as(way)),
        not way.reruns,
        bool(call),
        own,
        bool(call and says_it_trains(call)),
    )
