"""A study, in the terms that the report uses for it."""

import json
import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from stackhouse.report.labels import label
from stackhouse.report.source import Source
from stackhouse.report.subject import Link
from stackhouse.report.words import count, day, listing, split_name, unit_for, with_unit
from stackhouse.variables import describe

GRAINS = {"unit_hours": "hour", "unit_days": "day", "region_years": "year"}


@dataclass(frozen=True)
class Study:
    """`source` has `$study` set, and `row` is from `studies`."""

    source: Source
    row: Any

    @property
    def grain(self) -> str:
        return GRAINS[self.row.table_name]

    @property
    def noun(self) -> str:
        return "region" if self.grain == "year" else "unit"

    @property
    def is_random(self) -> bool:
        return self.row.split == "random"

    @property
    def name(self) -> str:
        return self.row.study + " (random split)" * self.is_random

    @property
    def target(self) -> str:
        return split_name(self.row.target)[0]

    def link(self, entity: str) -> Link | str:
        return self.source.region(entity) if self.noun == "region" else self.source.unit(entity)

    def label(self, name: str) -> str:
        return label(name, self.grain)

    def in_words(self, message: str) -> str:
        """A message from `fits`, with labels in place of the study's variable names."""
        names = {self.row.target, *json.loads(self.row.known)}
        return re.sub(r"\w+", lambda word: split_name(word[0])[0] if word[0] in names else word[0], message)

    def axis(self, values: pd.Series, title: str | None = None) -> tuple[float, str]:
        """What to divide values of the target by, and the title of their axis."""
        unit = split_name(self.row.target)[1]
        divisor, larger = unit_for(values, unit)
        per = f" per {self.grain}" * describe(self.row.target).adds_up
        return divisor, with_unit(title or self.target, larger + per if unit else f"unit of {self.row.target}")

    def when(self, ts: pd.Timestamp) -> str:
        return {"hour": f"{day(ts)}, {ts:%H:%M}", "day": day(ts), "year": str(ts.year)}[self.grain]

    def describe(self) -> str:
        known = [split_name(name)[0] for name in json.loads(self.row.known)]
        ahead = (
            "from a single cutoff"
            if pd.isna(self.row.horizon)
            else f"{count(int(self.row.horizon), self.grain)} at a time"
        )
        given = f"given {listing(known, most=8)}" if known else "with nothing known in advance"
        text = f"Predicts {self.target} {ahead}, {given}. Recipe: {self.row.recipe}."
        if self.is_random or pd.isna(self.row.test_from):
            return text
        start = self.row.test_from.year if self.grain == "year" else day(self.row.test_from)
        return f"{text} Tested from {start}, on data that played no part in choosing the model."


def studies(source: Source) -> list[Study]:
    rows = source.rows(
        "from studies order by table_name = 'region_years', table_name = 'unit_days', split = 'random', study"
    )
    return [Study(source.where(study=row.study), row) for row in rows]
