"""The figures to report, from `emission_totals` alone, so that they are those of the export."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from stackhouse.report.labels import label
from stackhouse.report.page import Block, Section, Table, Text
from stackhouse.report.source import Source
from stackhouse.report.style import GAP
from stackhouse.report.words import amount, count, listing, number
from stackhouse.variables import names_of

POLLUTANTS = [name.split("_")[0] for name in names_of("pollutant")]
GASES = {"co2": "CO₂", "co2_biogenic": "CO₂, biogenic part", "co2e": "CO₂e", "ch4": "CH₄", "n2o": "N₂O"}
GASES |= {gas: label(gas) for gas in POLLUTANTS} | {"co2_purchased_electricity": "CO₂ of power bought"}
METHODS = {"stack": "Stack", "fuel": "Fuel log", "factor": "Factor", "mixed": "Mixed"}
LEVELS = {"everything": "all", "facility": "facility", "unit": "unit"}
NO_DATA = "No data on mass emitted"  # it may still have concentrations

TOTALS = """
select *, year(ts) as year from emission_totals
where level = $level and entity = coalesce(getvariable('entity'), 'all') and (tonnes is not null or gas = 'co2')
order by ts desc, list_position($gases, gas)
"""
MONTHS_WITH_DATA = """
with months as (
    select unit_id as entity, pollutant as gas, ts from emission_ledger where best_estimate_tonnes is not null
    union all select unit_id, 'co2', ts from fuel_emissions where co2_tonnes is not null
),
counted as (
    select entity, gas, year(ts) as year from emission_totals
    where level = 'unit' and period = 'year' and tonnes is not null and chosen(entity)
)
select gas, year, min(ts) as first, max(ts) as last
from (select *, year(ts) as year from months) semi join counted using (entity, gas, year) group by all
"""
# The overview has the last two years, and the last year of whatever stopped reporting before them.
MEMBERS = """
with own as (
    select unit_id, if($level = 'unit', unit_id, coalesce(facility_id, unit_id)) as entity, fuel, last_ts
    from units where chosen(unit_id)
),
operation as (
    select entity, year(ts) as year, sum(operating_time_hours) as hours_run,
        bool_or(coalesce(operating_time_hours, generation_mwh, heat_input_gj) > 0) as has_run
    from unit_months join own using (unit_id) group by all
),
totals as (
    select *, year(ts) as year from emission_totals semi join own using (entity)
    where level = $level and period = 'year'
),
masses as (
    select entity, year, map(list(gas), list(tonnes)) as masses, count(tonnes) > 0 as has_mass,
        bool_or(gas = 'co2') as is_counted
    from totals where list_contains($pollutants, gas) group by all
),
labels as (
    select entity, min(fuel) as fuel, max(year(last_ts)) as last_year,
        greatest(count(*) filter (unit_id not like '%/all'), 1) as units
    from own group by all
)
select entity, coalesce(year, last_year) as year, fuel, units, hours_run, has_run,
    coalesce(has_mass, false) as has_mass, coalesce(is_counted, false) as is_counted,
    {masses}, lead.* exclude (entity, year)
from operation full join masses using (entity, year)
left join (from totals where gas = $gas) as lead using (entity, year)
right join labels using (entity)
qualify getvariable('entity') is not null or year is null
    or year >= least(max(year) over () - 1, max(year) over (partition by entity))
order by 2 desc, tonnes desc nulls last, hours_run desc nulls last, entity
""".format(masses=", ".join(f"masses['{gas}'] as {gas}" for gas in POLLUTANTS))
WITHOUT_CO2 = """
with years as (
    select entity, ts, tonnes from emission_totals
    where level = 'unit' and period = 'year' and gas = 'co2' and chosen(entity)
),
latest as (from years qualify ts = max(ts) filter (tonnes is not null) over ())
select entity, year(latest.ts) as year, sum(operating_time_hours) as hours_run
from latest join unit_months on entity = unit_id and year(unit_months.ts) = year(latest.ts)
where tonnes is null group by all
having bool_or(coalesce(operating_time_hours, generation_mwh, heat_input_gj) > 0)
order by hours_run desc nulls last, entity
"""
INTERVAL = (
    "The interval covers filled gaps and emission factors, and is blank where there are none. It does not cover the"
    " meters' own error, or the unknown hours, which are the calendar hours that the total leaves out"
)


def read(source: Source) -> pd.DataFrame:
    """The page's own totals, the latest first. A region has none."""
    return source.where(level=LEVELS.get(source.kind, ""), gases=list(GASES)).frame(TOTALS)


def year_names(source: Source, years: pd.DataFrame) -> list[str]:
    """A year that a gas's total covers only in part is named with its months. Other greenhouse gases follow CO2."""
    names = {}
    for gas, year, first, last in source.rows(MONTHS_WITH_DATA):
        months = " to ".join(dict.fromkeys([f"{first:%b}", f"{last:%b}"]))
        if (first.month, last.month) != (1, 12):
            names[gas, year] = f"{year} ({months})"
    return [
        names.get((row.gas if row.gas in POLLUTANTS else "co2", row.year), str(row.year)) for row in years.itertuples()
    ]


def tiles(source: Source) -> Iterator[tuple[str, str]]:
    """The latest year's headline figures, for the cover."""
    years = read(source).query("period == 'year'")
    if years.empty:
        return
    latest = years[years.year == years.year.max()]
    pollutants = latest[latest.gas.isin(POLLUTANTS)]
    for year, row in zip(year_names(source, pollutants), pollutants.itertuples(), strict=True):
        yield f"{GASES[row.gas]} in {year}", "No data" if pd.isna(row.tonnes) else amount(row.tonnes, "t")
    if (generation := latest.generation_mwh.max()) > 0:
        yield "Gross generation", amount(generation, "MWh")
    for row in latest[latest.gas == "co2"].itertuples():
        if row.tonnes_per_mwh > 0:
            yield "CO₂ intensity", f"{number(1000 * row.tonnes_per_mwh)} kg/MWh"
        if row.measured_share > 0 and row.method == "stack":
            yield "CO₂ measured", _share(row.measured_share)


def headlines(source: Source) -> Iterator[Text]:
    left_out = source.frame(WITHOUT_CO2)
    if len(left_out):
        units = [source.unit(unit_id) for unit_id in left_out.entity]
        hours = f" for {count(round(left_out.hours_run.sum()), 'hour')}" * int(left_out.hours_run.notna().all())
        text = f"The CO₂ total for {left_out.year[0]} leaves out {count(len(units), 'unit')} that ran{hours}"
        yield Text(f"{text} with no CO₂ data: {listing(units)}.", "warning", units[:4])


def own_blocks(source: Source, totals: pd.DataFrame) -> Iterator[Block]:
    facility_id = source.directory.facility_of.get(source.entity or "") if source.kind == "unit" else None
    if facility_id and "co2" not in set(totals.gas):
        facility = source.facility(facility_id)
        yield Text(f"This CO₂ is counted elsewhere in {facility}, so it has no total to report here.", links=[facility])
    years = totals[totals.period == "year"]
    table = _figures(years, "Year", year_names(source, years))
    note = (
        "Best estimates, in which gaps are filled and substitute and suspect values are replaced. They are not the"
        f" substitute data of 40 CFR Part 75. {INTERVAL}{', summed over the units' * (source.kind != 'unit')}."
    )
    if years.method[years.gas == "co2"].isin(["fuel", "mixed"]).any():
        note += " Logged fuel counts as measured."
    for potentials in years.warming_potentials.dropna().unique():
        note += f" CO₂e is fossil CO₂ with CH₄ and N₂O, where the fuel is known ({potentials})."
    yield Table("Totals to report", table, "emission_totals", note)


def other_tables(source: Source, totals: pd.DataFrame) -> Iterator[Block]:
    known = set(totals.gas[totals.tonnes.notna()])
    gas = next((gas for gas in POLLUTANTS if gas in known), "co2")
    units = _members(source, "unit", gas)
    if source.kind == "everything":
        facilities = _members(source, "facility", gas)
        if 1 < facilities.entity.nunique() < units.entity.nunique():
            names = {"Facility": facilities.entity.map(source.facility), "Units": facilities.units}
            yield _member_table("Facilities", names, facilities, gas)
    names = {"Unit": units.entity.map(source.unit), "Fuel": units.fuel, "Hours run": _whole(units.hours_run)}
    yield _member_table("Units", names, units, gas)
    quarters = totals[totals.period == "quarter"]
    table = _figures(quarters, "Quarter", quarters.ts.map(lambda ts: f"{ts.year} Q{ts.quarter}"))
    yield Section.of("Totals by quarter", [Table("Quarterly totals", table, "emission_totals", f"{INTERVAL}.")], True)


def _figures(totals: pd.DataFrame, period: str, names: Iterable[str]) -> pd.DataFrame:
    # The unknown hours of CO2e include those that it has the CO2 of, and lacks only the other gases.
    of_co2 = totals.ts.map(totals[totals.gas == "co2"].set_index("ts").unknown_hours)
    co2_only = (totals.unknown_hours - of_co2).where(totals.gas == "co2e").fillna(0).clip(0).astype(int)
    return pd.DataFrame(
        {
            "Gas": GASES[row.gas],
            period: name,
            "Total (t)": row.tonnes,
            "Interval (t)": _interval(row),
            "Method": ("No data" if pd.isna(row.tonnes) else METHODS[row.method])
            + f". No CH₄ or N₂O for {count(hours, 'hour')}" * (hours > 0),
            "Measured": _measured(row),
            "Unknown hours": row.unknown_hours - hours,
            "kg/MWh": 1000 * row.tonnes_per_mwh if row.gas in POLLUTANTS else None,
        }
        for name, hours, row in zip(names, co2_only, totals.itertuples(), strict=True)
    )


def _members(source: Source, level: str, gas: str) -> pd.DataFrame:
    return source.where(level=level, gas=gas, pollutants=POLLUTANTS).frame(MEMBERS)


def _member_table(title: str, names: dict[str, pd.Series], rows: pd.DataFrame, gas: str) -> Table:
    """`gas` has its method and interval, and the other pollutants only their totals."""
    years, name = sorted(set(rows.year.dropna())), GASES[gas]
    table = pd.DataFrame(names)
    if len(years) > 1:
        table.insert(1, "Year", rows.year.astype("Int64").astype("string"))
    table[f"{name} (t)"] = rows.tonnes
    table["Interval (t)"] = [_margins(row) for row in rows.itertuples()]
    table["Method"] = [_missing(row, name) or METHODS[row.method] for row in rows.itertuples()]
    table["Measured"] = [_measured(row) for row in rows.itertuples()]
    table["Unknown hours"] = rows.unknown_hours.astype("Int64")
    table["kg/MWh"] = 1000 * rows.tonnes_per_mwh
    for other in POLLUTANTS:
        if other != gas:
            table[f"{GASES[other]} (t)"] = rows[other]
    note = (
        f"The totals to report{f' for {years[0]}' if len(years) == 1 else ''}, largest first. The columns from"
        f" the interval to kg/MWh are about {name}. A dash in place of a total means unknown, and not zero."
    )
    return Table(title, table.dropna(axis=1, how="all"), "emission_totals", note)


def _missing(row: Any, gas: str) -> str | None:
    """Why a unit or facility has no total, or a total of zero."""
    has_run = None if pd.isna(row.has_run) else bool(row.has_run)
    if has_run is False and not row.tonnes > 0:
        return "Did not run"
    if pd.notna(row.tonnes):
        return None
    if row.is_counted or "/" not in row.entity:
        return f"No {gas} data" if row.has_mass else NO_DATA
    return "Counted elsewhere in its facility"


def _measured(row: Any) -> str | None:
    if pd.isna(row.measured_share) or row.method == "factor" or row.gas in ("ch4", "n2o"):
        return None
    return _share(row.measured_share) if row.measured_share else "All estimates"


def _share(share: float) -> str:
    """Rounding never turns nearly all into all, or a little into none."""
    share = round(share, 9)
    return "100%" if share == 1 else ">99.9%" if share > 0.999 else "<0.1%" if share < 0.001 else f"{share:.1%}"


def _interval(row: Any) -> str | None:
    """None where nothing was filled, since an interval of no width would claim that the figure is exact."""
    if not row.upper_bound_tonnes > row.lower_bound_tonnes:
        return None
    low, high = row.lower_bound_tonnes, row.upper_bound_tonnes
    digits = next((digits for digits in range(3, 7) if number(low, digits) != number(high, digits)), 3)
    return f"{number(low, digits)} to {number(high, digits)}"


def _margins(row: Any) -> str | None:
    """The interval in short, for a long table."""
    below, above = row.tonnes - row.lower_bound_tonnes, row.upper_bound_tonnes - row.tonnes
    return _interval(row) and f"-{number(below, 2)}{GAP}/{GAP}+{number(above, 2)}"


def _whole(hours: pd.Series) -> pd.Series:
    """A unit that ran at all never shows as 0."""
    return hours.where(~hours.between(0, 1, "neither"), 1).round().astype("Int64")
