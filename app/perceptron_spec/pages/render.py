"""The templates. Everything that goes into them is escaped."""

import functools
from collections.abc import Sequence
from pathlib import Path

import jinja2


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def number(value: float) -> str:
    return f"{value + 0.0:.6g}".replace("-", "−")  # Adding 0.0 turns -0.0 into 0.0.


def vector(values: Sequence[float]) -> str:
    return f"({', '.join(map(number, values))})"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(number=number, vector=vector)
    return environment
