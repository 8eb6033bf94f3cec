import json
from pathlib import Path

import pytest

from perceptron_spec.cli import main


@pytest.fixture
def course_data():
    folder = Path(__file__).parents[3] / "shared" / "course-data"
    if not folder.is_dir():
        pytest.skip("the courses' own files are not ours to ship, and ../shared/course-data is absent")
    return folder


@pytest.fixture
def printed(capsys):
    """Runs the command, and gives what it printed."""

    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        output = capsys.readouterr()
        return output.err if status == 2 else output.out

    return run


@pytest.fixture
def facts(printed):
    """Runs the command with --json."""
    return lambda *arguments, **options: json.loads(printed(*arguments, "--json", **options))
