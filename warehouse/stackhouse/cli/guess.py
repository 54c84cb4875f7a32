"""Guesses what a table holds from its first rows. Only the draft of the settings uses it, never a build."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, islice, zip_longest
from typing import Any

import pandas as pd

from stackhouse.ingest.dates import STAMP, to_dates, to_period, to_time_of_day
from stackhouse.ingest.numbers import BLANKS, are_numbers, to_year
from stackhouse.ingest.sheets import Sheet
from stackhouse.ingest.tables import Table
from stackhouse.settings.sources import ACROSS, KEY_NAMES
from stackhouse.variables import CO2, GENERATION, LOAD, OPERATING_TIME, catalogue, describe, names_of
from stackhouse.variables.stated import unit_in_file
from stackhouse.variables.units import BRACKETS, conversion, name_for, resembles_a_unit, to_unit

ROWS, UNKNOWN = 1000, "?"
UNIT_NAMES = {name.partition("_")[0]: name for name in names_of("pollutant")} | {
    r"carbon dioxide": CO2,
    r"heat input": "heat_input_gj",
    r"generation|mwh": GENERATION,
    r"load|power|mw": LOAD,
    r"(operating|running|run) (time|hours)": OPERATING_TIME,
}
FUEL_NAME = r"coal|lignite|fuel|oil|diesel"
LAB_NAMES = {
    r"carbon(?! (di|mon)oxide)": "carbon_pct",
    r"ncv|lhv|net (calorific|heat|heating|cv)": "net_gj_per_tonne",
    r"gcv|hhv|gross (calorific|heat|heating|cv)": "gross_gj_per_tonne",
}
FIXED_NAMES = {
    "fuel_use": {FUEL_NAME: "fuel_tonnes"},
    "fuel_samples": LAB_NAMES | {"moisture": "moisture_pct", r"lot|tonnage": "lot_tonnes"},
    "region_years": {r"(\w?t)?co2": CO2},
}
CONCENTRATION = r"(?i)ppm|%|mg/"
ENTITY_NAME = r"unit|plant|boiler|asset|facility|region|state|country|province|city"
TAG_NAME = r"tag|tagname|point|variable|parameter|signal|series|indicator"


@dataclass
class Guess:
    table: str
    time: list[str]
    entity: list[str] = field(default_factory=list)
    tag: str | None = None
    value: str | None = None
    reported: str | None = None
    date_order_is_open: bool = False
    columns: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def concentrations(self) -> dict[str, str]:
        """The header of each pollutant that has a concentration and no mass."""
        names = {column.get("name") for column in self.columns.values()}
        gases = [name.partition("_")[0] for name in names_of("pollutant") if name not in names]
        headers = [header for header, column in self.columns.items() if re.match(CONCENTRATION, column.get("unit", ""))]
        return {gas: header for gas in gases if (header := _named(gas, headers))}


def guess(sheet: Sheet) -> Guess | None:
    grid = pd.DataFrame(zip_longest(*sheet.first_rows(ROWS), fillvalue=""), dtype=object).T
    if grid.empty:
        return None
    has_numbers = grid.apply(lambda cells: are_numbers(list(cells))).any(axis=1)
    years_across = (grid.map(to_year).count(axis=1) > 2) & (has_numbers.cumsum() <= 1)
    for table, is_time in {"unit_days": _is_date, "region_years": to_year}.items():
        if table == "region_years" and years_across.any():
            return _with_years_across(_under(grid, years_across.idxmax(), years_across.idxmax() + 1))
        for at in (at for at in grid if _mostly(is_time, grid[at][has_numbers].iloc[-60:])):
            is_data = grid[at].isin(list(filter(is_time, grid[at]))) & (grid.drop(columns=at) != "").any(axis=1)
            return _with_times(sheet, grid, table, at, is_data.idxmax()) if is_data.idxmax() else None
    return None


def _with_years_across(rows: pd.DataFrame) -> Guess | None:
    if not (texts := _text_columns(rows.drop(columns=list(filter(to_year, rows))))):
        return None
    found = Guess("region_years", [ACROSS], [_named(ENTITY_NAME, texts) or texts[0]], _named(TAG_NAME, texts))
    for name in filter(None, rows[found.tag].unique() if found.tag else ["CO2"]):
        found.columns[name] = _column(found, name, "")
    return found


def _with_times(sheet: Sheet, grid: pd.DataFrame, table: str, time_at: int, first: int) -> Guess | None:
    has_units = first > 1 and _mostly(
        lambda cell: cell.lower() in BLANKS or resembles_a_unit(cell), grid.iloc[first - 1]
    )
    header = (grid.iloc[: first - has_units] != "").sum(axis=1)[::-1].idxmax()
    rows = _under(grid, header, first)
    found, units = Guess(table, [rows.columns[time_at]]), dict(zip(rows, grid.iloc[first - 1] * has_units, strict=True))
    if table == "unit_days":
        days = rows[found.time[0]]
        clocks = [name for name in rows if _mostly(to_time_of_day, rows[name])]
        found.time += [name for name in clocks if ":" in rows[name].iloc[0] or name.lower() == "hour"][:1]
        if len(found.time) > 1 or days.str.contains(r"[1-9]\d?:\d\d|:[1-9]\d|:0[1-9]|^\d{10}").any():
            found.table = "unit_hours"
        readings = (to_dates(_day(cell), 2000) for cell in days)
        found.date_order_is_open = all(len(set(dates.values())) != 1 for dates in readings)

    others = rows.drop(columns=found.time)
    texts = _text_columns(others)
    unit_column = next((name for name in texts if _mostly(resembles_a_unit, others[name])), None)
    found.tag, found.value = _named(TAG_NAME, texts), _named("value|reading", others)
    if not (found.tag and found.value):
        found.tag = found.value = None
    named = [name for name in others if _named(ENTITY_NAME, [name]) and name != unit_column]
    labels = [name for name in dict.fromkeys([*named, *texts]) if name not in (unit_column, found.tag)]
    keys = [*found.time, *filter(None, [found.tag])]
    found.entity = _entity(Table(sheet, header + 1, {name: list(rows).index(name) for name in keys + labels[:8]}), keys)
    found.entity = found.entity or [name for name in named if name in texts][:1]

    if found.tag:
        stated = dict(zip(rows[found.tag], rows[unit_column] if unit_column else [""] * len(rows), strict=True))
    else:
        stated = {name: units[name] for name in others if name not in texts + found.entity and name[0] != "{"}
    if found.table == "unit_days" and _are_lab_results(stated):
        found.table, found.reported = "fuel_samples", _named("reported|report date", texts)
        found.entity = [name for name in found.entity if name in named]
    if found.table == "unit_days" and (fuel := _named(FUEL_NAME, stated)) and not _named("co2", stated):
        found.table, stated = "fuel_use", {fuel: stated[fuel]}
    for name in filter(None, stated):
        # A capacity, or a month's total that is repeated on each of its days, is neither a load nor to be added up.
        is_steady = not found.tag and _is_steady(rows, name, found.entity)
        found.columns[name] = _column(found, name, stated[name], is_steady)
    return found if found.columns else None


def _are_lab_results(headers: Iterable[str]) -> bool:
    """Carbon or a heating value, with no amount burned, generated or emitted beside it."""
    others = [header for header in headers if not _named("|".join(FIXED_NAMES["fuel_samples"]), [header])]
    return bool(_named("|".join(LAB_NAMES), headers)) and not _named("|".join([FUEL_NAME, *UNIT_NAMES]), others)


def _entity(table: Table, keys: list[str]) -> list[str]:
    """The fewest other columns that tell apart the rows of one time. A file may list one plant after another."""
    rows = pd.concat(
        pd.DataFrame({name: batch.text(name) for name in table.positions}) for batch in islice(table.batches(), 10)
    )
    rows, labels = rows.dropna(subset=keys), [name for name in table.positions if name not in keys]
    repeats = {
        choice: rows.duplicated([*keys, *choice]).mean() for count in range(4) for choice in combinations(labels, count)
    }
    return list(
        next((choice for choice, share in repeats.items() if share < min(min(repeats.values()) + 0.002, 0.2)), ())
    )


def _column(found: Guess, header: str, under: str, is_steady: bool = False) -> dict[str, str]:
    """A fixed variable if the header and its unit both fit one. A mass with no unit is left for the user to settle."""
    unit = next((text for text in [under.strip("()[]"), *BRACKETS.findall(header)] if to_unit(text) is not None), None)
    taken = {column.get("name") for column in found.columns.values()} | KEY_NAMES
    for pattern, name in FIXED_NAMES.get(found.table, UNIT_NAMES).items():
        if name not in taken and _named(pattern, [header]) and not (is_steady and found.table.startswith("unit")):
            if (unit := unit or unit_in_file(name, header, [], [])) is None or to_unit(unit) is None:
                # With no name, its unit decides whether a pollutant is a mass or a concentration.
                return {"unit": UNKNOWN} | ({} if name != CO2 and header.lower() == pattern else {"name": name})
            with suppress(ValueError):
                conversion(unit, describe(name))
                return {"name": name, "unit": unit}
    name = name_for(header, unit)
    column = {"name": f"column_{len(taken)}_{name}" if name in taken or name in catalogue() else name}
    return (
        column
        | ({"unit": unit} if unit else {})
        | ({"roll_up": "mean"} if is_steady and describe(name).adds_up else {})
    )


def _is_steady(rows: pd.DataFrame, name: str, entity: list[str]) -> bool:
    """Whether each unit's figure hardly ever changes, under a header that does not say what it is."""
    own = rows[~rows[name].isin(["", "0", "0.0"])]
    changes = own[name] != own.groupby(entity or (lambda _: 0))[name].shift()
    is_named = _named("|".join(UNIT_NAMES), [BRACKETS.sub("", name)]) and own[name].nunique() == 1
    return len(own) > 50 and changes.mean() < 0.05 and not is_named and not _named("load|power|time|hours", [name])


def _under(grid: pd.DataFrame, header: int, first: int) -> pd.DataFrame:
    """The rows from `first` on. A column with no header of its own goes by its position."""
    cells = list(grid.iloc[header])
    names = [cell if cell and cells.count(cell) == 1 else f"{{column: {at + 1}}}" for at, cell in enumerate(cells)]
    return grid.iloc[first:][(grid.iloc[first:] != "").any(axis=1)].set_axis(names, axis=1)


def _text_columns(rows: pd.DataFrame) -> list[str]:
    filled = {name: [cell for cell in rows[name] if cell.lower() not in BLANKS] for name in rows}
    return [name for name, cells in filled.items() if cells and are_numbers(cells).mean() <= 0.5]


def _named(pattern: str, headers: Iterable[str]) -> str | None:
    return next((name for name in headers if re.search(rf"\b({pattern})\b", name.lower().replace("_", " "))), None)


def _mostly(test: Callable[[str], Any], cells: pd.Series) -> bool:
    return 2 * sum(test(cell) not in (None, False) for cell in cells) > len(cells)


def _day(cell: str) -> str:
    return parts["day"] if (parts := re.match(STAMP, cell)) else ""


def _is_date(cell: str) -> bool:
    """A short number could be a serial date, but is far more often a reading."""
    if to_year(cell) or re.fullmatch(r"[-+]?(\d{1,7}|\d*[.,]\d*)", cell):
        return False
    return bool(to_dates(_day(cell), 2000) or to_period(cell)[0])
