"""Which sectors burn what, and what changed them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.labels import label
from stackhouse.report.page import Block, Choice, Figure, Section, Table, Text
from stackhouse.report.sections.regions import gas_note
from stackhouse.report.source import Source
from stackhouse.report.words import amount, change, count, percent, unit_for

MOST_SECTORS, MOST_FUELS, MOST_CLUSTERS = 25, 16, 10
PARTS = ["The region as a whole", "Share of the sector", "Its mix of fuels"]
OWN_ROWS = "dataset = $dataset and region = $region"
DATASETS = "select dataset from sector_analyses where chosen(region) group by all order by count(*) desc, dataset"
REGIONS = """
with cells as (
    from sector_fuel_years where dataset = $dataset and chosen(region) and co2_tonnes is not null
    qualify year = max(year) over (partition by region)
),
parts as (
    select region, year, sector, fuel, sum(co2_tonnes) as co2 from cells
    group by region, year, grouping sets (sector, fuel)
),
latest as (
    select region, year, sum(co2) filter (sector is not null) as total,
        arg_max(sector, (co2, sector)) as sector, max(co2) filter (sector is not null) as sector_co2,
        arg_max(fuel, (co2, fuel)) as fuel, max(co2) filter (fuel is not null) as fuel_co2
    from parts group by all
)
from sector_analyses left join latest using (region)
where dataset = $dataset and chosen(region) order by total desc, region
"""
LATEST = f"""
with years as (select sector, year, sum(co2_tonnes) as co2 from sector_fuel_years where {OWN_ROWS} group by all)
select sector, cluster, sum(co2) filter (year = $year) as co2, sum(co2) filter (year = $year - 10) as decade_before
from years left join (from sector_clusters where {OWN_ROWS}) using (sector) group by all order by 3 desc, sector
"""
SECTORS = f"from sector_clusters where {OWN_ROWS} and cluster is not null order by mean_co2_tonnes desc, sector"
CELLS = f"""
select sector, fuel, avg(scaled) as scaled, sum(co2_tonnes) as co2 from sector_fuel_profiles
where {OWN_ROWS} and not is_test group by all order by sector, fuel
"""
PROFILES = f"from sector_cluster_profiles where {OWN_ROWS} and cluster <= {MOST_CLUSTERS} order by cluster, fuel"
PATHS = f"""
from sector_coefficient_paths where {OWN_ROWS} and cluster <= {len(style.PALETTE)} order by model, cluster, penalty
"""
SCORES = f"""
select model || case when is_champion then ' (chosen)' when penalty is null then ' (baseline)' else '' end as "Model",
    round(mape_pct, 4) as "Mean error (%)", round(max_error_pct, 4) as "Largest error (%)"
from sector_metrics where {OWN_ROWS} order by is_champion desc, penalty is null, model
"""
CHANGES = f"""
with recent as (from sector_decomposition where {OWN_ROWS} qualify year > max(year) over () - 10)
select sector,
    case factor when 'sector_mix' then '{PARTS[1]}' when 'fuel_mix' then '{PARTS[2]}' else '{PARTS[0]}' end as part,
    sum(co2_change_tonnes) as change, min(min(year)) over () - 1 as first_year, max(max(year)) over () as last_year
from recent group by sector, part order by sum(abs(change)) over (partition by sector) desc, sector, part
"""


def blocks(source: Source) -> Iterator[Block]:
    for position, dataset in enumerate(source.frame(DATASETS).dataset):
        yield Choice(f"The dataset “{dataset}”", partial(_dataset, source, dataset), is_folded=position > 0)


def _dataset(source: Source, dataset: str) -> Iterator[Block]:
    source = source.where(dataset=dataset)
    regions = source.rows(REGIONS)
    largest = regions[0]
    if note := gas_note(dataset):
        yield Text(note, "notice")
    if len(regions) > 1:
        yield _every_region(source, regions)
        yield Text(
            f"The rest of this part is about {largest.region}, the largest.", links=[source.region(largest.region)]
        )
    if not pd.isna(largest.message):
        yield Text(largest.message, "notice")
    if pd.isna(largest.year):
        return
    own = source.where(region=largest.region, year=int(largest.year))
    yield from _changes(own.frame(CHANGES), largest.region)
    yield _every_sector(own.frame(LATEST), largest)
    if not pd.isna(largest.clusters):
        yield Section.of(f"Clusters of similar sectors in {largest.region}", _analysis(own, largest), is_folded=True)


def _every_region(source: Source, regions: list[Any]) -> Table:
    def largest(name: str, tonnes: float, total: float) -> str | None:
        return f"{name}, {percent(tonnes / total)}" if total > 0 else None

    table = pd.DataFrame(
        {
            "Region": source.region(row.region),
            "Year": None if pd.isna(row.year) else f"{row.year:.0f}",
            "CO₂": amount(row.total, "t"),
            "Largest sector": largest(row.sector, row.sector_co2, row.total),
            "Largest fuel": largest(row.fuel, row.fuel_co2, row.total) if row.fuels > 1 else None,
            "Note": row.message,
        }
        for row in regions
    )
    return Table("Every region, largest first", table.dropna(axis=1, how="all"), "sector_fuel_years")


def _every_sector(sectors: pd.DataFrame, region: Any) -> Table:
    table = pd.DataFrame(
        {
            "Sector": row.sector,
            "CO₂": amount(row.co2, "t"),
            "Share": percent(row.co2 / region.total) if region.total > 0 else None,
            "In ten years": None if pd.isna(row.co2) else change(row.decade_before, row.co2),
            "Cluster": row.cluster,
        }
        for row in sectors.itertuples()
    )
    return Table(
        f"Sectors of {region.region} in {region.year:.0f}", table.dropna(axis=1, how="all"), "sector_fuel_years"
    )


def _analysis(source: Source, region: Any) -> Iterator[Block]:
    sectors, profiles = source.frame(SECTORS), source.frame(PROFILES)
    has_mixes = profiles.scaled_mean.notna().any()
    basis = "the fuels that they burn" if has_mixes else "how they rise and fall"
    yield Text(
        f"{count(region.sectors, 'sector')} with emissions fall into {count(region.clusters, 'cluster')} by {basis}."
    )
    if has_mixes:
        yield _heat_map(source.frame(CELLS), sectors)
    yield _clusters(profiles, sectors)
    if len(paths := source.frame(PATHS)):
        yield _coefficient_paths(paths)
    scores = source.frame(SCORES)
    note = "This is no forecast: the inputs are each year's own clusters, and a total always fits its parts well."
    title = "The regressions on the last five years"
    yield Table(title, scores.assign(Model=scores.Model.map(label)), "sector_metrics", note)


def _changes(changes: pd.DataFrame, region: str) -> Iterator[Figure]:
    if changes.empty:
        return
    sectors = changes.sector.unique()[:MOST_CLUSTERS]
    divisor, unit = unit_for(changes.change, "t")
    frame = changes[changes.sector.isin(sectors)]
    frame = frame.assign(
        sector=style.in_order(frame.sector, sectors[::-1]),
        part=style.in_order(frame.part, PARTS),
        change=frame.change / divisor,
    )
    figure = (
        style.plot(frame, "sector", "change")
        + p9.geom_col(p9.aes(fill="part"), width=0.65)
        + p9.geom_point(data=frame.groupby("sector", observed=True, as_index=False).change.sum(), color=style.INK)
        + p9.coord_flip()
        + p9.scale_fill_manual(style.colours(PARTS))
        + p9.scale_x_discrete(labels=lambda names: style.shortened(names, 64))
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x="", y=f"Change in CO₂ ({unit})")
    )
    title = f"What changed each sector of {region} from {changes.first_year.iloc[0]} to {changes.last_year.iloc[0]}"
    note = "The sectors that moved most. The parts add up to the change, which is the dot."
    yield Figure(title, figure, note, height=1.3 + 0.28 * len(sectors))


def _heat_map(cells: pd.DataFrame, sectors: pd.DataFrame) -> Figure:
    shown = sectors.head(MOST_SECTORS).sort_values("cluster", kind="stable")
    fuels = cells.groupby("fuel").co2.sum().nlargest(MOST_FUELS).index
    frame = cells[cells.fuel.isin(fuels)].merge(shown[["sector", "cluster"]])
    labels = [
        f"{name}  [{cluster}]" for name, cluster in zip(style.shortened(shown.sector, 64), shown.cluster, strict=True)
    ]
    figure = (
        style.plot(
            frame.assign(
                sector=style.in_order(frame.sector, shown.sector[::-1]), fuel=style.in_order(frame.fuel, fuels)
            ),
            "fuel",
            "sector",
            fill="scaled",
        )
        + p9.geom_tile(color="white")
        + p9.scale_fill_gradient("#F5F7FA", style.BLUE, limits=(0, 1), na_value=style.FAINT)
        + p9.scale_x_discrete(labels=style.shortened)
        + p9.scale_y_discrete(labels=labels[::-1])
        + p9.labs(x="", y="Sector [cluster]", fill="Scaled CO₂")
        + style.HEAT_MAP
        + style.colour_bar("fill")
    )
    note = "In each sector, the fuel that emits most is 1 and the least is 0. Means over the training years."
    if len(sectors) > MOST_SECTORS:
        note += f" The {MOST_SECTORS} largest sectors."
    return Figure("Sectors and their fuels", figure, note, height=1.5 + 0.21 * len(shown))


def _clusters(profiles: pd.DataFrame, sectors: pd.DataFrame) -> Figure:
    names = {
        cluster: f"{cluster}: {style.shortened(members, 46)[0]}" + f" and {len(members) - 1} more" * (len(members) > 1)
        for cluster, members in sectors[sectors.cluster <= MOST_CLUSTERS].groupby("cluster").sector
    }
    divisor, unit = unit_for(profiles.groupby("cluster").mean_co2_tonnes.sum(), "t")
    frame = profiles.assign(
        cluster=style.in_order(profiles.cluster.map(names), reversed(names.values())),
        fuel=style.largest(profiles.fuel, profiles.mean_co2_tonnes),
        co2=profiles.mean_co2_tonnes / divisor,
    )
    frame = frame.groupby(["cluster", "fuel"], observed=True, as_index=False).co2.sum()
    figure = (
        style.plot(frame, "cluster", "co2", fill="fuel")
        + p9.geom_col(width=0.65, position=p9.position_stack(reverse=True))
        + p9.coord_flip()
        + p9.scale_fill_manual(style.colours(frame.fuel.cat.categories), labels=style.shortened)
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x="", y=f"CO₂ ({unit} per year)")
    )
    return Figure("The largest clusters", figure, "Means over the training years.", height=1.3 + 0.28 * len(names))


def _coefficient_paths(paths: pd.DataFrame) -> Figure:
    paths = paths.assign(model=paths.model.map(label))
    frame = paths.assign(cluster=style.in_order("Cluster " + paths.cluster.astype(str)))
    figure = (
        style.plot(frame, "penalty", "coefficient", color="cluster")
        + p9.geom_vline(
            p9.aes(xintercept="penalty"),
            paths[paths.is_chosen].drop_duplicates("model"),
            color=style.GREY,
            linetype="dashed",
        )
        + p9.geom_line(size=0.7)
        + p9.facet_wrap("model", nrow=1, scales="free_x")
        + p9.scale_color_manual(style.colours(frame.cluster))
        + p9.scale_x_log10(labels=lambda breaks: [f"{value:g}" for value in breaks])
        + p9.labs(x="Penalty (log scale)", y="% change in total CO₂\nper 1% in the cluster")
    )
    return Figure(
        "Coefficient paths", figure, "For the largest clusters. Validation chose the penalty at the dashed line."
    )
