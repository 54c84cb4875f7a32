"""What a page is about, and a link to such a page."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Kind = Literal["everything", "facility", "unit", "region", "day"]


@dataclass(frozen=True, order=True)
class Subject:
    """`id` is a facility's ID, a unit's ID or a region's name. A day belongs to a unit."""

    kind: Kind
    id: str = ""
    day: date | None = None


EVERYTHING = Subject("everything")


@dataclass(frozen=True, order=True)
class Link:
    """A link in the explorer, and plain text in the report."""

    text: str
    subject: Subject

    def __str__(self) -> str:
        return self.text
