"""Check any perceptron against the laws: `check` in Python, `law_tests` in pytest."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from perceptron_spec.api import check, law_tests

__all__ = ["check", "law_tests"]


def __getattr__(name: str) -> Any:
    # The command imports this package first, and `--help` must not wait for numpy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from perceptron_spec import api

    return getattr(api, name)
