"""The source of correct perceptrons, seeded, in every convention and calling shape that a check accepts.

`plan` draws the conventions, `body` writes the training loop, and `files` makes a function, class, script or
notebook of it.
"""

from correct.files import write
from correct.plan import Plan, draw

__all__ = ["Plan", "draw", "write"]
