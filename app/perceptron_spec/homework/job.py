"""What the child is asked to load. It is the first line that the child reads."""

from typing import Any

from msgspec import Struct

from perceptron_properties.verdict import Algorithm


class Job(Struct, frozen=True):
    file: str = ""  # its name in the scratch folder
    text: str = ""  # its source; for a notebook, its code cells
    module: str = ""  # in place of a file
    entry: str | None = None
    settings: dict[str, Any] = {}
    algorithm: Algorithm | None = None
    features: int | None = None
    rows: int | None = None
    importing: str = ""  # Python that brings `{name}` into scope, for a snippet
