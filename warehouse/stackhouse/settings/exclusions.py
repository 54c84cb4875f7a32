"""The settings for readings that the user knows to be wrong, or right."""

import re
from typing import Any, Self

from pydantic import Field, NaiveDatetime, field_validator, model_validator

from stackhouse.settings.base import Block, Text
from stackhouse.settings.events import End


class SpanBlock(Block):
    unit: Text
    variable: Text
    start: NaiveDatetime = Field(alias="from")
    end: End = Field(alias="to")
    reason: Text

    @field_validator("start", "end", mode="before")
    @classmethod
    def _is_a_date(cls, value: Any) -> Any:
        if not re.match(r"\d{4}-\d\d-\d\d", str(value)):
            raise ValueError("write it as 2024-03-05, or as 2024-03-05 14:00")
        return value

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.end <= self.start:
            raise ValueError("`to` must be after `from`")
        return self


class ExclusionSettings(Block):
    exclude: list[SpanBlock] = []
    keep: list[SpanBlock] = []
