"""Check any perceptron against the laws: `check` in Python, `law_tests` in pytest."""

# The command imports this package first, and `--help` must not wait for numpy.
lazy from perceptron_spec.api import check, law_tests

__all__ = ["check", "law_tests"]
