"""Property tests are seeded and quick. `pytest --hypothesis-profile=thorough` searches at length."""

from hypothesis import settings

settings.register_profile("quick", max_examples=20, deadline=None, derandomize=True, suppress_health_check=())
settings.register_profile("thorough", max_examples=1000, deadline=None, derandomize=False)


def pytest_configure(config):
    settings.load_profile(config.getoption("hypothesis_profile") or "quick")
