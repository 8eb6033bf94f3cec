"""Objects that each hold one point: of the program's own class, or of one with the fields that it reads."""

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from perceptron_spec.homework.calling.roles import role_named

_SERIAL = re.compile(r"(.*_)?(id|index|idx|name)", re.IGNORECASE)


@dataclass(frozen=True)
class Holder:
    fields: tuple[str, ...]
    kind: type | None = None
    required: int | None = None  # how many of the fields have no default
    keyed: bool = False  # it is a dict

    @staticmethod
    def own(kind: type) -> Holder:
        fields = inspect.signature(kind).parameters
        return Holder(tuple(fields), kind, sum(each.default is each.empty for each in fields.values()))

    @staticmethod
    def made_up(read: Sequence[str], keyed: bool) -> Holder:
        """The label goes last. Beside `x`, the field `y` may be a coordinate."""
        fields = sorted(read, key=lambda name: role_named(name) == "y" and (name != "y" or len(read) == 2))
        return Holder(tuple(fields), keyed=keyed)

    @cached_property
    def serials(self) -> int:
        """How many of the first fields only tell one point from another."""
        return len([*takewhile(_SERIAL.fullmatch, self.fields)])

    @property
    def width(self) -> int:
        return len(self.fields) - self.serials

    def maker(self, whole: bool) -> str:
        """Source for what makes one from a point, `whole` or a number at a time, and then its label."""
        make = self.kind.__name__ if self.kind else "Point"
        made_up = (
            f"lambda *values: dict(zip({self.fields}, values, strict=True))"
            if self.keyed
            else f"__import__('collections').namedtuple('Point', {self.fields})"
        )
        lines = [] if self.kind else [f"Point = {made_up}"]
        values = [
            "t" if role_named(name) == "y" else "x" for name in self.fields[self.serials : self.required]
        ]
        by_name = whole and values.count("t") == 1
        given, passed = ("x, t", ", ".join(values)) if by_name else ("*values", "*values")
        return "\n".join([*lines, f"make = lambda {given}: {make}({'0, ' * self.serials}{passed})"])
