"""The settings for events: what was done to a unit, or will be."""

import datetime
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, NaiveDatetime, model_validator

from stackhouse.settings.base import Block, Text

KINDS_WITH_AN_END = ("control_season", "outage", "note")


def _after_its_day(end: Any) -> Any:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", str(end)):
        return end
    day = datetime.datetime.fromisoformat(str(end))
    return datetime.datetime.max if day.date() == datetime.date.max else day + datetime.timedelta(days=1)


# The first moment after a span of time. A date with no time of day includes that day.
End = Annotated[NaiveDatetime, BeforeValidator(_after_its_day)]


class EventBlock(Block):
    unit: Text
    date: NaiveDatetime | datetime.date
    end: End | None = None
    kind: Literal["retrofit", "maintenance", "control_season", "outage", "retirement", "note"]
    name: Text | None = None

    @property
    def start_ts(self) -> datetime.datetime:
        if isinstance(self.date, datetime.datetime):
            return self.date
        return datetime.datetime.combine(self.date, datetime.time())

    @model_validator(mode="after")
    def _end_makes_sense(self) -> Self:
        if self.end is not None and self.kind not in KINDS_WITH_AN_END:
            raise ValueError(f"a {self.kind} has a date and no end. Give the time that the unit is down as an outage")
        if self.end == datetime.datetime.max:
            raise ValueError("leave out the end of an event that has none")
        if self.end is not None and self.end <= self.start_ts:
            raise ValueError(f"the end is not after the date, {self.date}")
        return self


class EventSettings(Block):
    events: list[EventBlock] = []
