"""Finds facilities, units and regions by name or ID."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from duckdb import DuckDBPyConnection

from stackhouse.errors import UserError
from stackhouse.region_names import plain_name, region_keys
from stackhouse.report.subject import Link, Subject
from stackhouse.report.words import count

MOST_LISTED = 20
UNITS = """
select unit_id, facility_id,
    coalesce(facility_name, if(facility_id is null, null, max(facility_name) over (partition by facility_id))),
    concat_ws(', ', state, fuel, unit_type)
from units order by unit_id
"""
FACILITIES = """
select facility_id, max(facility_name), max(state), count(*) from units
where facility_id is not null group by facility_id order by 2, 1
"""
REGIONS = """
select region, string_agg(distinct dataset, ', ' order by dataset)
from (select dataset, region from region_years union select dataset, region from sector_fuel_years)
group by region order by region
"""


@dataclass(frozen=True)
class Entry:
    link: Link
    names: tuple[str, ...]
    description: str


class Directory:
    """Every facility, unit and region in one published run."""

    def __init__(self, database: DuckDBPyConnection) -> None:
        (settings,) = database.execute("select max(settings) from runs where is_current").fetchall()[0]
        self._aliases = json.loads(settings or "{}").get("aliases") or {}
        self.entries: dict[Subject, Entry] = {}
        self.facility_of: dict[str, str | None] = {}
        for facility, name, state, units in database.execute(FACILITIES).fetchall():
            description = count(units, "unit") + (f" in {state}" if state else "")
            self._add(Subject("facility", facility), name, [name], description)
        for unit, facility, name, description in database.execute(UNITS).fetchall():
            self.facility_of[unit] = facility
            own = unit.removeprefix(f"{facility}/")
            names = [f"{name} {own}", f"{name}/{own}", f"{name} unit {own}"] if name else []
            self._add(Subject("unit", unit), name, names if facility else [*names, name], description)
        for region, datasets in database.execute(REGIONS).fetchall():
            self._add(Subject("region", region), None, [], f"In {datasets}")

    def _add(self, subject: Subject, plant: str | None, names: Sequence[str | None], description: str) -> None:
        text = subject.id
        if plant and plant != subject.id:
            text = f"{plant.removesuffix(f' ({subject.id})')} ({subject.id})"
        self.entries[subject] = Entry(Link(text, subject), tuple(filter(None, [subject.id, text, *names])), description)

    def link(self, subject: Subject) -> Link | str:
        """A name that has no page, such as `(all regions)`, stays text."""
        return self.entries[subject].link if subject in self.entries else subject.id

    def named(self, name: str) -> list[Entry]:
        """Those that have exactly this ID, or else this name in any letter case, or else this region code or alias."""
        entries = self.entries.values()
        if found := [entry for entry in entries if entry.link.subject.id == name]:
            # A lone unit may share its ID with its facility, and has the fuller page.
            return [entry for entry in found if entry.link.subject.kind != "facility"][:1] or found
        plain = plain_name(name)
        return [entry for entry in entries if plain in self._plain_names[entry.link.subject]] or self._regions(name)

    def search(self, query: str) -> list[Entry]:
        """Exact matches first, then those whose names hold every word of the query."""
        words = [plain_name(word) for word in re.split(r"[\s,]+", query) if word]
        partial = [
            entry
            for subject, entry in self.entries.items()
            if words and all(any(word in name for name in self._plain_names[subject]) for word in words)
        ]
        return list(dict.fromkeys([*self.named(query.strip()), *partial]))

    def similar(self, query: str) -> list[Entry]:
        """For a misspelt name."""
        by_name = {name: subject for subject, names in self._plain_names.items() for name in names}
        close = get_close_matches(plain_name(query), by_name, n=5, cutoff=0.7)
        return list(dict.fromkeys(self.entries[by_name[name]] for name in close))

    def find(self, name: str) -> Subject:
        """The one subject that `name` means. Part of a name will do, if it fits one facility and its units alone."""
        found = self.named(name) or self._without_members(self.search(name))
        if len(found) == 1:
            return found[0].link.subject
        if found:
            raise UserError(f"{name!r} has {len(found):,} matches. Give the ID of one:{_listed(found)}")
        examples = self.similar(name) or list(self.entries.values())[:3]
        raise UserError(f"No facility, unit or region is called {name!r}. The names include:{_listed(examples)}")

    def _without_members(self, found: list[Entry]) -> list[Entry]:
        subjects = [entry.link.subject for entry in found]
        facilities = {subject.id for subject in subjects if subject.kind == "facility"}
        return [
            entry
            for entry, subject in zip(found, subjects, strict=True)
            if subject.kind != "unit" or self.facility_of[subject.id] not in facilities
        ]

    def _regions(self, name: str) -> list[Entry]:
        regions = [subject.id for subject in self.entries if subject.kind == "region"]
        if not regions or not name:
            return []
        keys = region_keys([name, *regions], self._aliases)
        return [self.entries[Subject("region", region)] for region in regions if keys[region] == keys[name]]

    @cached_property
    def _plain_names(self) -> dict[Subject, list[str]]:
        return {subject: list(map(plain_name, entry.names)) for subject, entry in self.entries.items()}


def _listed(entries: list[Entry]) -> str:
    lines = [f"\n  {entry.link}: {entry.link.subject.kind}. {entry.description}".rstrip() for entry in entries]
    return "".join(lines[:MOST_LISTED]) + f"\n  and {len(lines) - MOST_LISTED:,} more" * (len(lines) > MOST_LISTED)
