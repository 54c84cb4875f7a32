"""What the units emitted: the totals to report, and their course by month."""

from collections.abc import Iterator

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.labels import label
from stackhouse.report.page import Block, Figure
from stackhouse.report.sections import totals
from stackhouse.report.source import Source
from stackhouse.report.words import listing, split_name, unit_for, with_unit
from stackhouse.variables import describe, is_emission, names_of

POLLUTANTS = names_of("pollutant")
UNITS = "select unit_id, fuel, state, facility_name from units where chosen(unit_id)"
MASSES = """
select unit_id, ts, pollutant, best_estimate_tonnes as tonnes from emission_ledger
where chosen(unit_id) and tonnes is not null and list_contains($pollutants, pollutant)
"""
RATES = "select unit_id, ts, generation_mwh, columns('_per_mwh$') from unit_months where chosen(unit_id)"
CONCENTRATIONS = """
with running as (
    select unit_id, 'hour' as grain, ts from unit_hours where chosen(unit_id) and is_running
    union all select unit_id, 'day', ts from unit_days where chosen(unit_id) and is_running
)
select unit_id, variable, date_trunc('month', ts)::timestamp as ts, avg(value) as value
from unit_readings semi join running using (unit_id, grain, ts)
where basis = 'measured' and list_contains($variables, variable) group by all order by all
"""
READ = "select variable from unit_readings where chosen(unit_id) group by all order by count(value) desc, variable"
MOST_PANELS = 3
NOTICEABLE_SHARE = 1e-6


def blocks(source: Source) -> Iterator[Block]:
    own = totals.read(source)
    yield from totals.own_blocks(source, own)
    masses = source.where(pollutants=totals.POLLUTANTS).frame(MASSES)
    if gases := [gas for gas in totals.POLLUTANTS if masses.tonnes[masses.pollutant == gas].sum() > 0]:
        groups = _groups(source, masses[masses.pollutant == gases[0]].groupby("unit_id").tonnes.sum())
        yield _masses(masses.join(groups, on="unit_id"), gases, own[own.period == "year"].groupby("gas").tonnes.sum())
        yield from _intensity(source.frame(RATES).join(groups, on="unit_id"))
    else:
        yield from _concentrations(source)
    yield from totals.other_tables(source, own)


def _groups(source: Source, sizes: pd.Series) -> pd.Series:
    """Each unit's colour: its own, if there are enough. Otherwise that of the first label that tells units apart."""
    units = source.frame(UNITS).set_index("unit_id")
    telling = [name for name in units if len(units) > len(style.PALETTE) and units[name].nunique() > 1]
    names = units.index.to_series()
    if telling:
        names = units[telling[0]].fillna(f"{label(telling[0])} not stated")
    elif units.facility_name.nunique() > 1:
        names = names.map(source.unit).map(str)
    return pd.Series(style.largest(names, sizes.reindex(units.index, fill_value=0)), units.index, name="group")


def _masses(masses: pd.DataFrame, gases: list[str], to_report: pd.Series) -> Figure:
    months = masses.groupby(["pollutant", "group", "ts"], observed=True).tonnes.sum()
    panels = {}
    for gas in gases:
        divisor, unit = unit_for(months[gas].groupby("ts").sum(), "t")
        panels[f"{totals.GASES[gas]} ({unit})"] = months[gas] / divisor
    figure = (
        _by_month(_long(panels), fill="group")
        + p9.geom_col(width=24, position=p9.position_stack(reverse=True))
        + p9.scale_fill_manual(style.colours(masses.group.cat.categories), labels=style.shortened)
        + p9.labs(y="Mass per month")
    )
    note = "Best estimates, which add up to the totals above."
    if apart := [gas for gas in gases if abs(to_report.get(gas, 0) / months[gas].sum() - 1) > NOTICEABLE_SHARE]:
        names = listing(totals.GASES[gas] for gas in apart)
        note = f"The stacks' best estimates. For {names} they differ from the total to report, which is by fuel."
    return Figure("Monthly totals", figure, note)


def _intensity(months: pd.DataFrame) -> Iterator[Figure]:
    panels = {}
    for pollutant in POLLUTANTS:
        name, unit = split_name(pollutant)
        rate = months[f"{pollutant}_per_mwh"] * (1000 if unit == "t" else 1)
        weight = months.generation_mwh.where(rate.notna() & (months.generation_mwh > 0))
        if (rate * weight).sum() > 0:
            sums = months.assign(mass=rate * weight, weight=weight).groupby(["group", "ts"], observed=True)
            panels[f"{name} (kg/MWh)"] = sums.mass.sum() / sums.weight.sum()
    if panels:
        note = "Reported mass per MWh of gross generation, over the hours that have both and are not suspect."
        yield _lines("Monthly intensity", panels, "Mass per MWh", note)


def _concentrations(source: Source) -> Iterator[Figure]:
    """For a page with no mass, they are all that is known of its emissions."""
    names = [name for name in source.frame(READ).variable if is_emission(name) and not describe(name).adds_up]
    if not names or (months := source.where(variables=names[:MOST_PANELS]).frame(CONCENTRATIONS)).empty:
        return
    months = months.join(_groups(source, months.groupby("unit_id").size()), on="unit_id")
    panels = {
        with_unit(*split_name(str(name))): rows.groupby(["group", "ts"], observed=True).value.mean()
        for name, rows in months.groupby("variable")
    }
    note = "The mean of the measured readings while running. A group of units has the mean of their means."
    yield _lines("Monthly concentrations", panels, "Monthly mean", note)


def _lines(title: str, panels: dict[str, pd.Series], axis: str, note: str) -> Figure:
    frame = _long(panels)
    colours = style.colours(frame.group.cat.categories)
    frame = frame[frame.groupby("group", observed=True).value.transform("count") > 0]
    frame, marks = style.clip(frame.assign(group=frame.group.cat.remove_unused_categories()), "ts", "value", by="panel")
    figure = (
        _by_month(frame, color="group")
        + p9.geom_line(size=0.7)
        + p9.geom_point(size=1.2)
        + marks
        + p9.expand_limits(y=0)
        + p9.scale_color_manual(colours, labels=style.shortened)
        + p9.labs(y=axis)
    )
    return Figure(title, figure, note + style.CLIPPED * bool(marks))


def _long(panels: dict[str, pd.Series]) -> pd.DataFrame:
    frame = pd.concat(panels, names=["panel"]).rename("value").reset_index()
    return frame.assign(panel=style.in_order(frame.panel))


def _by_month(frame: pd.DataFrame, **aesthetics: str) -> p9.ggplot:
    return (
        style.plot(frame, "ts", "value", **aesthetics)
        + p9.facet_wrap("panel", nrow=1, scales="free_y")
        + style.month_axis(frame.ts)
        + p9.scale_y_continuous(labels=style.plain_numbers, expand=(0.03, 0, 0.1, 0))
        + p9.labs(x="Month")
    )
