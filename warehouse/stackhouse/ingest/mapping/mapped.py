"""Finds the table that an entry under `sources:` describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Self

from stackhouse.errors import UserError
from stackhouse.ingest.mapping.measures import Measure, measure
from stackhouse.ingest.numbers import NOTATION_KEYS, are_numbers, to_year
from stackhouse.ingest.sheets import Sheet, header_key
from stackhouse.ingest.tables import Table
from stackhouse.settings.sources import POSITION, Column, Condition, Source
from stackhouse.variables import describe
from stackhouse.variables.stated import unit_in_file
from stackhouse.variables.units import resembles_a_unit, to_unit

LABEL_KEYS = ("entity", "plan", "fuel", "sector")
UNIT_HEADER = re.compile(r".*(units?|uom|einheit|单位)|unit(of)?measure(ment)?")
UNIT_COLUMN = "{unit}"


@dataclass(frozen=True)
class MappedTable:
    """A table and the entry that describes it. Its columns are named by their headers as the entry spells them."""

    table: Table
    source: Source

    @classmethod
    def find(cls, sheet: Sheet, source: Source) -> Self | None:
        """None if the sheet lacks the entry's headers."""
        keys = key_headers(source)
        headers = [*keys, *_value_headers(source), *(each.column for each in conditions(source))]
        table = Table.find(sheet, {header: header for header in headers}, keys, lambda row: _is_header(row, source))
        if table is None:
            return None
        table.has_notation_keys = source.is_yearly
        for at, header in enumerate(table.header):
            if source.has_years_across and to_year(header) and at not in table.positions.values():
                table.positions[header] = at
            elif UNIT_HEADER.fullmatch(header_key(header)):
                cells = _cells_at(sheet.head[table.header_row :], at)
                is_free = at not in table.positions.values() or any(c.column == header for c in source.where)
                if is_free and 2 * sum(map(resembles_a_unit, cells)) > len(cells):
                    table.positions[UNIT_COLUMN] = at
        return cls(table, source)

    @property
    def sheet(self) -> Sheet:
        return self.table.sheet

    def problems(self) -> Iterator[str]:
        """All that is wrong with the entry for this table, as far as its header shows."""
        source = self.source
        needed = [header for header in _value_headers(source) if not source.columns[header].optional]
        needed += [condition.column for condition in conditions(source) if not source.tag or condition in source.where]
        yield from (
            str(_missing_column(self.sheet, header)) for header in dict.fromkeys(needed) if header not in self.table
        )
        years = [year for year in map(to_year, self.table.header) if year and source.has_years_across]
        if twice := [year for year in years if years.count(year) > 1]:
            yield str(self.sheet.error(f"has several columns for the year {twice[0]}. Remove all but one."))
        for header in source.columns if UNIT_COLUMN not in self.table else ():
            try:
                self.measure(header)
            except UserError as error:
                yield str(error)

    @cached_property
    def first_row(self) -> int:
        """The first row with a time or a number. Those between it and the header hold units and descriptions."""
        times = [self.table.positions[header] for header in self.source.time if header in self.table]
        for number, row in enumerate(self.sheet.head[self.table.header_row :], start=self.table.header_row + 1):
            has_time = any(re.search(r"\d", cell) for at, cell in enumerate(row) if at in times)
            has_key = self.source.has_years_across and any(re.match(NOTATION_KEYS, cell) for cell in row)
            if has_time or has_key or are_numbers(row).any():
                return number
        return self.table.header_row + 1

    @cached_property
    def main_column(self) -> str | None:
        """The one column that a title or a column of units can be about."""
        amounts = [each for each, column in self.source.columns.items() if describe(column.name).adds_up]
        return next((headers[0] for headers in (amounts, list(self.source.columns)) if len(headers) == 1), None)

    @cached_property
    def file_units(self) -> dict[str, str | None]:
        return {header: self.measure(header).file_unit for header in self.source.columns if header in self.table}

    def measure(self, header: str, in_rows: str | None = None, overrule: bool = False) -> Measure:
        """What the column `header`, of a variable or of a condition, is measured in.

        `in_rows` is the unit that a column of units gives. With `overrule`, the file's unit wins over the settings'.
        """
        source, at = self.source, self.table.positions.get(header)
        column = source.columns.get(header) or Column(name="signal")
        titles, under = self.sheet.head[: self.table.header_row - 1], self.sheet.head[self.table.header_row :]
        below = [in_rows] if in_rows else _cells_at(under[: self.first_row - 1 - self.table.header_row], at)
        below += [cell for cell in _cells_at(titles[-1:], at) if at and len(cell) > 1 and to_unit(cell) is not None]
        below += re.findall(r"[(\[](.+)[)\]]", source.value or "")
        written, above = header if at is None else self.table.header[at], [cell for row in titles for cell in row]
        in_file = unit_in_file(column.name, written, below, self._titles_about(header, above))
        unit = in_file if overrule else column.unit or in_file
        if in_file and unit and unit != in_file and to_unit(in_file) is not None and to_unit(in_file) != to_unit(unit):
            problem = f"the file gives {header!r} in {in_file}, and the settings in {unit}"
            self.sheet.findings.add("unit_differs", problem, "the settings win")
        try:
            is_fuel = (source.table or "").startswith("fuel")
            found = measure(column, unit, " ".join([written, *below]), self._bases(above), is_fuel)
            if found.is_dry and all(each.name != "moisture_pct" for each in source.columns.values()):
                raise ValueError("it is on a dry basis. Add the column of `moisture_pct`")
            tests = [each for each in conditions(source) if each.column == header]
            for bound in [column.min, column.max, *(bound for each in tests for bound in (each.above, each.below))]:
                found.in_file_unit(bound, 0)
        except ValueError as error:
            raise self.sheet.error(f"has the column {header!r}, but {error} for it under `sources:`.") from None
        return found

    def _titles_about(self, header: str, titles: list[str]) -> list[str]:
        """A title that names only other columns, such as `Coal in kt`, says nothing of this one's unit."""
        words = {each: {each.lower(), column.name.split("_")[0]} for each, column in self.source.columns.items()}
        named = [{each for each in words if words[each] & {*re.findall(r"\w+", title.lower())}} for title in titles]
        own = [title for title, names in zip(titles, named, strict=True) if header in names or not names]
        return own if header == self.main_column else []

    def _bases(self, titles: list[str]) -> list[str]:
        """What the titles, or a column of its own, say about the basis of a lab's results."""
        at = next((at for at, header in enumerate(self.table.header) if header_key(header) == "basis"), None)
        chosen = [state for each in self.source.where if header_key(each.column) == "basis" for state in each.equals]
        in_rows = chosen or _cells_at(self.sheet.head[self.table.header_row :], at)
        return in_rows or [title for title in titles if "basis" in title.lower()]


def _cells_at(rows: list[list[str]], at: int | None) -> list[str]:
    return [row[at] for row in rows if at is not None and row[at:] and row[at]]


def conditions(source: Source) -> list[Condition]:
    own = [condition for column in source.columns.values() for condition in column.valid]
    return [*source.where, *source.valid, *own, *([source.running] if source.running else [])]


def key_headers(source: Source) -> list[str]:
    named = [getattr(source, key) for key in (*LABEL_KEYS, "tag", "value", "reported")]
    headers = [each for label in named for each in (label if isinstance(label, list) else [label])]
    return [*(() if source.has_years_across else source.time), *(each for each in headers if isinstance(each, str))]


def not_found(sheet: Sheet, source: Source) -> UserError:
    """Why `MappedTable.find` found nothing."""
    cells = set().union(*sheet.head_keys)
    expected = [header for header in [*key_headers(source), *_value_headers(source)] if not POSITION.fullmatch(header)]
    if missing := [header for header in expected if header_key(header) not in cells]:
        return UserError("\n".join(str(_missing_column(sheet, header)) for header in missing))
    years = " and years" if source.has_years_across else ""
    return sheet.error(f"has no row with the headers {', '.join(map(repr, expected))}{years}. Put them in one row.")


def _missing_column(sheet: Sheet, header: str) -> UserError:
    close = get_close_matches(header, list(dict.fromkeys(cell for row in sheet.head[:20] for cell in row)), n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    hint += " If its cells are not split as they should be, set `delimiter:`." * (len(sheet.widest_row) == 1)
    return sheet.error(
        f"has no column {header!r}, which its entry under `sources:` names.{hint} Correct the entry, or give a"
        " variable that only some files have `optional: true`."
    )


def _value_headers(source: Source) -> list[str]:
    return [] if source.tag or source.has_years_across else list(source.columns)


def _is_header(row: list[str], source: Source) -> bool:
    if source.has_years_across:
        return any(map(to_year, row))
    return bool(source.tag) or not set(map(header_key, row)).isdisjoint(map(header_key, source.columns))
