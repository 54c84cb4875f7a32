"""The title and the headline totals."""

import pandas as pd

from stackhouse.report.page import Cover, Text
from stackhouse.report.sections import totals
from stackhouse.report.source import Source
from stackhouse.report.subject import Link, Subject
from stackhouse.report.words import count, day, listing

REGIONS = """
with years as (
    select dataset, region, year from region_years
    where if(getvariable('entity') is null, not is_aggregate, chosen(region))
    union select dataset, region, year from sector_fuel_years where chosen(region)
)
select count(distinct region) as regions, count(distinct dataset) as datasets, min(year) as first, max(year) as last
from years having regions > 0
"""


def cover(source: Source) -> Cover:
    (run,) = source.rows("from runs where is_current")
    units = source.frame("from units where chosen(unit_id) order by unit_id")
    is_day = source.subject.day is not None
    return Cover(
        title=_title(source, units),
        subtitle=_subtitle(source, units),
        tiles=[] if is_day else list(totals.tiles(source)),
        footer=f"Stackhouse {run.version}, run {run.run_id}, built {run.built_at:%Y-%m-%d %H:%M} UTC."
        " Times are local standard time, and t is the metric tonne.",
        is_demo=run.is_demo,
    )


def _title(source: Source, units: pd.DataFrame) -> str:
    if when := source.subject.day:
        return f"{when:%A} {day(when)}"
    if source.entity is not None:
        return str(source.directory.link(source.subject))
    if units.empty:
        return "Regional emissions"
    names = units.facility_name.fillna(units.facility_id).fillna(units.unit_id).unique()
    return listing(names) if len(names) <= 3 else f"Fleet of {count(len(units), 'unit')}"


def _subtitle(source: Source, units: pd.DataFrame) -> Text:
    sentences, links = [], []
    if len(units):
        states = sorted(units.state.dropna().unique())
        where = f" in {listing(states, most=6)}" if states else ""
        span = f"{day(units.first_ts.min())} to {day(units.last_ts.max())}"
        unit = units.iloc[0]
        labels = ", ".join(unit[["fuel", "unit_type"]].dropna())
        if source.kind == "day":
            links = [source.unit(unit.unit_id)]
            sentences.append(f"{links[0]}{where}.")
        elif source.kind == "unit":
            links = [source.facility(unit.facility_id)] if pd.notna(unit.facility_id) else []
            sentences.append(f"A unit{''.join(f' of {link}' for link in links)}{where}, {span}.")
        else:
            sentences.append(f"{count(len(units), 'unit')}{where}, {span}.")
        if source.kind == "facility":
            links = [Link(name, Subject("unit", name)) for name in units.unit_id]
            sentences.append(f"Unit IDs: {listing(links, most=len(links))}.")
        elif source.entity is not None and labels:
            sentences.append(f"{labels}.")
    for years in source.rows(REGIONS):
        datasets = f" in {years.datasets} datasets" * (years.datasets > 1)
        what = "A region" if source.kind == "region" else count(years.regions, "region")
        sentences.append(f"{what}{datasets}, {years.first} to {years.last}.")
    return Text(" ".join(sentences), links=links)
