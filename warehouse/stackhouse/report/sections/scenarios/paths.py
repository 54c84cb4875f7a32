"""Where each scenario leads: the paths, their values in chosen years, and their peaks."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.page import Block, Figure, Section, Table
from stackhouse.report.sections.scenarios.simulated import Simulated, chosen_years, place, title_of
from stackhouse.report.words import number, percent

HISTORY_YEARS = 40
HIGHEST_BAND = 2.5  # times the top of the path and its history. A band is cut there, so that the path stays readable
FAR_APART = 4  # scenarios whose tops differ by more than this ratio get a scale each
MOST_OPEN = 12
STATUSES = {"already_peaked": "Already peaked", "peaks": "Peaks", "still_rising": "Still rising"}
PEAKS = "from scenario_peaks where study = $study and entity = $entity"
ENDS = """
select entity, scenario, year(ts) as year, p50, peak_status, peak_year
from scenario_paths join scenario_peaks using (study, scenario, entity)
where study = $study and ts = (select max(ts) from scenario_paths where study = $study)
"""


def blocks(simulated: Simulated) -> Iterator[Block]:
    entity = simulated.ranked[0]
    paths, history = simulated.paths(entity), simulated.history(entity).iloc[:, 0].dropna()
    yield _fan(simulated, entity, paths, history.tail(HISTORY_YEARS))
    yield _values(simulated, entity, paths, history)
    yield _peaks(simulated, entity)


def every_region(simulated: Simulated) -> Iterator[Block]:
    def outcome(row: Any) -> str:
        peak = {"already_peaked": "peaked", "peaks": "peaks"}.get(row.peak_status)
        return f"{simulated.amount(row.p50)}, " + (f"{peak} {row.peak_year}" if peak else "rising")

    if len(simulated.regions) < 2:
        return
    source = simulated.study.source
    ends = source.frame(ENDS)
    cells = ends.assign(cell=list(map(outcome, ends.itertuples()))).pivot(
        index="entity", columns="scenario", values="cell"
    )
    table = cells.loc[simulated.regions, simulated.scenarios].rename(columns=title_of)
    table.insert(0, "Region", table.index.map(source.region), allow_duplicates=True)
    title = f"The median path's {simulated.name(simulated.variables[0])} in {ends.year.max()}, and its peak"
    shown = Table(title, table, "scenario_paths", "Today's largest regions come first.")
    yield Section.of("Every region", [shown], is_folded=len(table) > MOST_OPEN)


def _fan(simulated: Simulated, entity: str, paths: pd.DataFrame, measured: pd.Series) -> Figure:
    divisor, label = simulated.study.axis(paths.p50, simulated.name(simulated.variables[0]))
    history, marks = style.clip((measured / divisor).rename("p50").reset_index(), "year", "p50")
    titles = list(map(title_of, simulated.scenarios))
    paths = paths.assign(
        scenario=style.in_order(paths.scenario.map(title_of), titles),
        **{column: paths[column] / divisor for column in ("p05", "p50", "p95")},
    )
    tops = paths.groupby("scenario", observed=True).p50.transform("max").clip(lower=history.p50.max())
    has_own_scales = tops.max() > FAR_APART * tops.min()
    ceiling = HIGHEST_BAND * (tops if has_own_scales else tops.max())
    panels = paths.scenario.nunique()
    columns = 4 if panels in (4, 7, 8) else min(3, panels)
    figure = (
        style.plot(paths.assign(p95=paths.p95.clip(upper=ceiling)), "year", "p50")
        + p9.geom_ribbon(p9.aes(ymin="p05", ymax="p95", fill="scenario"), alpha=0.22, show_legend=False)
        + p9.geom_line(p9.aes(color="scenario"), size=0.9, show_legend=False)
        + p9.geom_line(data=history, color=style.INK, size=0.7)
        + marks
        + p9.facet_wrap("scenario", ncol=columns, scales="free_y" if has_own_scales else "fixed")
        + p9.expand_limits(y=0)
        + p9.scale_color_manual(style.colours(titles))
        + p9.scale_fill_manual(style.colours(titles))
        + style.whole_axis()
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x="Year", y=label)
    )
    note = "History in black, then the median path, in a band that holds 90% of the simulated futures."
    note += " The band is cut at the top, and the table has its full range." * bool((paths.p95 > ceiling).any())
    note += " Each panel has its own scale." * bool(has_own_scales) + style.CLIPPED * bool(marks)
    if paths.is_extrapolated.any():
        note += f" From {paths.year[paths.is_extrapolated].min()}, a driver is beyond anything in its region's history."
    return Figure(f"Paths for {place(entity)}", figure, note, height=0.8 + 2.4 * -(-panels // columns))


def _values(simulated: Simulated, entity: str, paths: pd.DataFrame, history: pd.Series) -> Table:
    divisor, label = simulated.study.axis(paths.p50, simulated.name(simulated.variables[0]))
    shown = paths[paths.year.isin(chosen_years(paths.year.min(), paths.year.max()))]
    measured = history[history.index < paths.year.min()].tail(1)
    rows = {
        name: {"Scenario": title_of(name)} | {f"{year}, measured": value / divisor for year, value in measured.items()}
        for name in simulated.scenarios
    }
    for row in shown.itertuples():
        low, middle, high = (number(value / divisor) for value in (row.p05, row.p50, row.p95))
        rows[row.scenario][str(row.year)] = middle + f" ({low}{style.GAP}to{style.GAP}{high})" * (low != high)
    note = "The median path, with the 90% range in brackets."
    return Table(f"{label} for {place(entity)}", pd.DataFrame(rows.values()), "scenario_paths", note)


def _peaks(simulated: Simulated, entity: str) -> Table:
    def year(value: float, otherwise: str | None = None) -> str | None:
        return otherwise if pd.isna(value) else f"{value:.0f}"

    def between(first: str | None, last: str | None) -> str | None:
        return first if first in (None, last) else f"{first} to {last}"

    peaks = simulated.study.source.where(entity=entity).frame(PEAKS).set_index("scenario")
    table = pd.DataFrame(
        {
            "Scenario": title_of(row.Index),
            "Median path": STATUSES[row.peak_status],
            "Peak year": year(row.peak_year),
            "90% range": between(year(row.peak_year_p05), year(row.peak_year_p95, "after the end")),
            "Peak level": simulated.amount(row.peak_level),
            f"Chance of a peak by {row.target_year}": percent(row.chance_of_peak_by_target),
        }
        for row in peaks.loc[simulated.scenarios].itertuples()
    )
    return Table(f"The peak for {place(entity)}", table, "scenario_peaks", "History counts towards a peak.")
