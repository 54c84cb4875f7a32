"""What the regions emitted, and what changed it."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.page import Block, Choice, Figure, Section, Table, Text
from stackhouse.report.source import Source
from stackhouse.report.words import amount, capital, change, count, listing, unit_for

MOST_PANELS, HISTORY_YEARS = 6, 60
FACTORS = {
    "population": "Population",
    "income": "GDP per person",
    "gdp": "GDP",
    "energy_intensity": "Energy per GDP",
    "energy_per_person": "Energy per person",
    "energy": "Energy",
    "carbon_intensity": "CO₂ per energy",
    "co2_per_gdp": "CO₂ per GDP",
    "co2_per_person": "CO₂ per person",
}
# By the last word of a dataset that is named after its gas.
GASES = {"ghg": "total greenhouse gas", "ch4": "methane", "n2o": "nitrous oxide", "gases": "total F-gas"}
# The datasets with drivers come first, because they have the most to show.
DATASETS = """
select dataset from region_years where chosen(region) group by dataset having count(co2_tonnes) > 0
order by dataset in (select dataset from emission_decomposition where chosen(region)) desc, count(*) desc, dataset
"""
# Regions whose data ended long ago, such as former countries, come last.
LATEST = """
with years as (
    select *, max(year) filter (co2_tonnes is not null) over (partition by region) as last_year
    from region_years where dataset = $dataset and chosen(region)
),
latest as (
    select region, last_year as year, bool_and(is_aggregate) as is_aggregate,
        max(co2_tonnes) filter (years.year = last_year) as co2,
        max(co2_tonnes) filter (years.year = last_year - 1) as year_before,
        max(co2_tonnes) filter (years.year = last_year - 10) as decade_before,
        arg_max(years.year, (co2_tonnes, years.year)) filter (co2_tonnes is not null) as highest_year
    from years group by region, last_year
),
decoupling as (
    select region,
        arg_max(printf('%s, %d to %d', replace(state, '_', ' '), from_year, to_year), (to_year, period_years)) as state
    from decoupling_states where dataset = $dataset and chosen(region) and period_years > 1 and state is not null
    group by region
)
select *, exists(from studies where dataset = $dataset) as has_study,
    region in (select entity from fits join studies using (study) where dataset = $dataset) as is_studied
from latest left join decoupling using (region) order by year >= max(year) over () - 10 desc, co2 desc, region
"""
YEARS = f"""
select region, year, co2_tonnes from region_years
where dataset = $dataset and list_contains($regions, region) and co2_tonnes is not null
qualify year > max(year) over () - {HISTORY_YEARS} order by list_position($regions, region), year
"""
CHANGES = """
select year, factor, co2_change_tonnes as change
from emission_decomposition where dataset = $dataset and region = $region
qualify year > max(year) over () - 30 order by year, factor
"""
DECOUPLING_NOTE = (
    "In strong decoupling, emissions fell while GDP grew. In weak decoupling they grew more slowly than GDP, and in"
    " coupling about as fast."
)


def blocks(source: Source) -> Iterator[Block]:
    for position, dataset in enumerate(source.frame(DATASETS).dataset):
        yield Choice(f"The dataset “{dataset}”", partial(_dataset, source, dataset), is_folded=position > 0)


def gas_of(dataset: str) -> str:
    """What `co2_tonnes` holds in this dataset."""
    is_named_after_gas = dataset.startswith(("climate_watch_", "eurostat_"))
    return GASES.get(dataset.rpartition("_")[2], "CO₂") if is_named_after_gas else "CO₂"


def gas_note(dataset: str) -> str:
    return f"CO₂ here is {gas_of(dataset)}, as CO₂-equivalent." * (gas_of(dataset) != "CO₂")


def _dataset(source: Source, dataset: str) -> Iterator[Block]:
    source = source.where(dataset=dataset)
    latest = source.frame(LATEST)
    is_apart = latest.is_aggregate & (source.entity is None)
    members, aggregates = latest[~is_apart], latest[is_apart]
    largest = list(latest.dropna(subset="co2").sort_values("is_aggregate", kind="stable").region[:MOST_PANELS])
    yield _history(source.where(regions=largest).frame(YEARS), dataset, len(members))
    yield from _decomposition(source.where(region=largest[0]).frame(CHANGES), largest[0])
    note = DECOUPLING_NOTE * bool(members.state.notna().any())
    title = "Every region, largest first" if source.entity is None else "The latest year"
    yield Table(title, _latest(source, members, dataset), "region_years", note)
    yield from _why_unstudied(source, members)
    note = "Groups of regions and international transport have no prediction or scenario, and are in no total."
    table = Table("Aggregates", _latest(source, aggregates, dataset), "region_years", note)
    yield Section.of(count(len(aggregates), "aggregate"), [table], is_folded=True)


def _why_unstudied(source: Source, regions: pd.DataFrame) -> Iterator[Text]:
    """A region that a study has, but skips, gets its reason with that study's predictions and scenarios."""
    unstudied = regions[~regions.is_studied & regions.co2.notna()]
    if unstudied.empty:
        return
    links = list(map(source.region, unstudied.region))
    if unstudied.is_aggregate.all():
        reason = "an aggregate, such as a group of countries, is not modelled"
    elif not unstudied.has_study.any():
        reason = "no study covers this dataset. It needs eight years of data, or an entry under `studies`"
    else:
        reason = (
            "a study leaves out former countries whose successors report, and regions that its settings do not list"
        )
    yield Text(f"There is no prediction or scenario for {listing(links, most=12)}, because {reason}.", "notice", links)


def _history(years: pd.DataFrame, dataset: str, regions: int) -> Figure:
    """Each region has its own panel and unit, since the largest can be a thousand times the next."""
    panels = []
    for region, rows in years.groupby("region", sort=False):
        divisor, unit = unit_for([rows.co2_tonnes.abs().quantile(0.9)], "t")
        panels.append(rows.assign(panel=f"{style.shortened([region])[0]} ({unit})", value=rows.co2_tonnes / divisor))
    frame = pd.concat(panels)
    frame, marks = style.clip(frame.assign(panel=style.in_order(frame.panel)), "year", "value", by="panel")
    figure = (
        style.plot(frame, "year", "value")
        + p9.geom_line(size=0.8, color=style.BLUE)
        + p9.geom_point(data=frame.groupby("region").tail(1), size=1.5, color=style.BLUE)
        + marks
        + p9.facet_wrap("panel", ncol=min(3, len(panels)), scales="free_y")
        + p9.expand_limits(y=0)
        + style.whole_axis()
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x="Year", y=f"{capital(gas_of(dataset))} per year")
    )
    note = gas_note(dataset)
    note += f" The {len(panels)} largest of {regions:,} regions." * (regions > len(panels))
    note += " Each has its own scale." * (len(panels) > 1) + style.CLIPPED * bool(marks)
    return Figure(
        f"Yearly CO₂ in the dataset “{dataset}”", figure, note.strip(), height=3.8 if len(panels) > 3 else 2.8
    )


def _latest(source: Source, regions: pd.DataFrame, dataset: str) -> pd.DataFrame:
    def year(value: float) -> str | None:
        return None if pd.isna(value) else f"{value:.0f}"

    table = pd.DataFrame(
        {
            "Region": source.region(row.region),
            "Year": year(row.year),
            capital(gas_of(dataset)): amount(row.co2, "t"),
            "In a year": change(row.year_before, row.co2),
            "In ten years": change(row.decade_before, row.co2),
            "Highest in": year(row.highest_year),
            "Against GDP": row.state,
        }
        for row in regions.itertuples()
    )
    return table.dropna(axis=1, how="all")


def _decomposition(changes: pd.DataFrame, region: str) -> Iterator[Figure]:
    if changes.empty:
        return
    divisor, unit = unit_for(changes.change, "t")
    factors = [label for factor, label in FACTORS.items() if factor in set(changes.factor)]
    changes = changes.assign(
        change=changes.change / divisor, factor=style.in_order(changes.factor.map(FACTORS), factors)
    )
    # Stacked bars cannot be clipped one by one, so the axis ends where their stacks would be.
    stacks = changes.groupby(["year", changes.change.gt(0).rename("is_rise")], as_index=False).change.sum()
    stacks, marks = style.clip(stacks, "year", "change")
    figure = (
        style.plot(changes, "year", "change")
        + p9.geom_col(p9.aes(fill="factor"), width=0.8)
        + p9.geom_point(data=changes.groupby("year", as_index=False).change.sum(), color=style.INK)
        + marks
        + p9.coord_cartesian(ylim=(min(stacks.change.min(), 0), max(stacks.change.max(), 0)) if marks else None)
        + p9.scale_fill_manual(style.colours(factors))
        + style.whole_axis()
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x="Year", y=f"Change in CO₂ ({unit})")
    )
    note = "The parts add up to the year's change, which is the dot." + style.CLIPPED * bool(marks)
    yield Figure(f"What changed CO₂ in {region}", figure, note)
