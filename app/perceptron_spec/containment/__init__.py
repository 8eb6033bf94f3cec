"""Run other people's code where it can do no harm. See docs/containment.md."""

from .child import Child, Stalled
from .launch import program_child, python_child, warm
from .limits import Limits
from .process import Died

__all__ = ["Child", "Died", "Limits", "Stalled", "program_child", "python_child", "warm"]
