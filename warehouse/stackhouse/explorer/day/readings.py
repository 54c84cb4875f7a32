"""A day's readings, and what was substituted, suspect or filled."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.labels import label
from stackhouse.report.page import Block, Figure, Section, Table, Text
from stackhouse.report.source import Source
from stackhouse.report.words import capital, listing, number, quantity, split_name, with_unit
from stackhouse.variables import GENERATION, LOAD, describe, is_emission, names_of

MOST_PANELS = 6
AMOUNTS = [GENERATION, *names_of("heat", "pollutant")]
BASES = {
    "Measured": style.BLUE,
    "Estimated": style.SKY,
    "Substituted": style.ORANGE,
    "Suspect": style.RED,
    "Filled": style.GREEN,
}
METHODS = {
    "from_co2": "From CO₂",
    "from_time": "From the readings on either side",
    "fuel_log": "From the fuel log",
    "given_factor": "From the given emission factor",
    "kept_substitute": "The substitute is kept",
    "none": "Nothing can fill it",
}
ON_THE_DAY = "chosen(unit_id) and ts >= $day and ts < $day + interval 1 day"
COLUMNS = " union all ".join(
    f"select grain, ts, is_running, '{name}' as variable, {name} as value, {basis} as basis from periods"
    for name, basis in {LOAD: "generation_basis", **{name: describe(name).basis_column for name in AMOUNTS}}.items()
)
# A variable is shown by the hour where it has hours, and otherwise for the day.
READINGS = f"""
with periods as (
    select *, 'hour' as grain from unit_hours where {ON_THE_DAY}
    union all by name select *, 'day' as grain from unit_days where {ON_THE_DAY}
),
reported as (
    {COLUMNS}
    union all by name select * exclude (unit_id), true as is_running from unit_readings where {ON_THE_DAY}
),
fills as (
    select if(hours = 1, 'hour', 'day') as grain, ts, variable, value as fill, lower_bound, upper_bound, reason, method
    from gap_fills where {ON_THE_DAY}
),
suspects as (select grain, ts, variable, explanation from suspect_readings where {ON_THE_DAY}),
joined as (
    from reported full join fills using (grain, ts, variable) left join suspects using (grain, ts, variable)
    qualify bool_or(method is not null or value is not null and (is_running or value != 0))
        over (partition by variable, grain)
)
from joined qualify grain = max(grain) over (partition by variable) order by variable, ts
"""
RUNNING = f"""
select is_running, operating_time_hours, (select count(*) from unit_hours where {ON_THE_DAY}) as rows
from unit_days where {ON_THE_DAY}
"""
STATES = f"select variable, state from control_states where {ON_THE_DAY} and state != 'single' order by variable"
FUELS = f"from fuel_emissions where {ON_THE_DAY} order by fuel"


def blocks(source: Source) -> Iterator[Block]:
    readings = source.frame(READINGS)
    found = set(readings.variable)
    yield from _operation(source, found)
    known_first = [LOAD, *AMOUNTS, *sorted(filter(is_emission, found)), *sorted(found)]
    order = [name for name in dict.fromkeys(known_first) if name in found]
    readings = readings.assign(variable=style.in_order(readings.variable, order)).sort_values(["variable", "ts"])
    hours = readings[(readings.grain == "hour") & (readings.variable != GENERATION)]
    yield _totals(readings)
    if len(hours):
        yield _figure(hours)
    yield _fills(readings)
    yield _fuels(source)
    if len(hours):
        yield Section.of("Every hour", [_hours(hours)], is_folded=True)


def _operation(source: Source, found: set[str]) -> Iterator[Text]:
    for row in source.rows(RUNNING):
        sentences = []
        if pd.isna(row.is_running):
            sentences.append("It is not known whether the unit ran.")
        elif not row.is_running:
            sentences.append("The unit did not run.")
        elif pd.notna(row.operating_time_hours):
            sentences.append(f"The unit ran for {round(row.operating_time_hours, 2):g} of 24 hours.")
        lacking = [split_name(name)[0] for name in AMOUNTS if describe(name).is_expected and name not in found]
        if lacking and pd.notna(row.is_running) and row.is_running:
            sentences.append(f"The stack data has no mass of {listing(lacking)}, which does not mean that it was zero.")
        if 0 < row.rows < 24:
            sentences.append(f"The files have only {row.rows} of the day's hours.")
        sentences += [f"Its {split_name(each.variable)[0]} controls were {each.state}." for each in source.rows(STATES)]
        if sentences:
            yield Text(" ".join(sentences))


def _totals(readings: pd.DataFrame) -> Table:
    table = []
    for variable, rows in readings[readings.variable != LOAD].groupby("variable", observed=True):
        name, unit = str(variable), split_name(str(variable))[1]
        if name not in AMOUNTS and rows.grain.iloc[0] == "hour":
            continue
        running = rows[rows.is_running.fillna(True) | rows.method.notna()]
        bases = running.basis.where(running.value.notna()).fillna("blank").value_counts()
        best = rows.fill.where(rows.method.notna(), rows.value)
        unknown = best[running.index].isna().sum()
        table.append(
            {
                "Quantity": label(name),
                "Reported": quantity(rows.value.sum(min_count=1), unit),
                "With gaps filled": quantity(best.sum(min_count=1), unit),
                "Running hours": listing((f"{hours} {basis}" for basis, hours in bases.items()), most=5)
                if rows.grain.iloc[0] == "hour"
                else f"One value for the day: {listing(bases.index) or 'not running'}",
                "Hours still unknown": int(unknown) * (1 if rows.grain.iloc[0] == "hour" else 24) or None,
            }
        )
    note = "Each fill stands in for its reading. Other readings count as reported, and unknown hours are left out."
    return Table(
        "The day's totals", pd.DataFrame(table).dropna(axis=1, how="all"), "unit_hours, unit_days, gap_fills", note
    )


def _figure(hours: pd.DataFrame) -> Figure:
    names = list(hours.variable.unique())
    main = set(hours.variable[hours.variable.isin([LOAD, *AMOUNTS]) | hours.method.notna()])
    # Sound sensors are drawn only for a unit that reports no mass, such as a stack with concentrations alone.
    has_mass = not main.isdisjoint(names_of("pollutant"))
    drawn = [name for name in names if name in main or not has_mass][:MOST_PANELS]
    hours = hours[hours.variable.isin(drawn)]
    hours = hours.assign(hour=hours.ts.dt.hour, panel=style.in_order(hours.variable.astype(str).map(_heading)))
    points = pd.concat(
        [
            hours.assign(basis=hours.basis.fillna("measured").str.capitalize(), lower_bound=None, upper_bound=None),
            hours[hours.method != "kept_substitute"].assign(value=hours.fill, basis="Filled"),
        ]
    ).dropna(subset="value")
    points, marks = style.clip(points, "hour", "value", by="panel", also=["lower_bound", "upper_bound"])
    bases = [basis for basis in BASES if basis in set(points.basis)]
    figure = style.plot(points, "hour", "value", color="basis")
    if len(bounded := points.dropna(subset=["lower_bound", "upper_bound"])):
        band = p9.aes(ymin="lower_bound", ymax="upper_bound")
        figure += p9.geom_linerange(band, bounded, size=2.5, alpha=0.3, show_legend=False)
    figure += [
        p9.geom_point(size=2.2, stroke=0),
        *marks,
        p9.facet_wrap("panel", ncol=3 if points.panel.nunique() > 4 else 2, scales="free_y"),
        p9.expand_limits(y=0),
        p9.scale_color_manual(BASES, breaks=bases),
        style.hour_axis(),
        p9.scale_y_continuous(labels=style.plain_numbers, expand=(0.05, 0, 0.12, 0)),
        p9.labs(x="", y=""),
    ]
    note = "A bar is a fill's 90% interval." * bool(len(bounded)) + style.CLIPPED * bool(marks)
    note += " The other sensors are under “Every hour”." * (len(names) > len(drawn))
    return Figure("Hour by hour", figure, note.strip(), height=4.4 if points.panel.nunique() > 2 else 2.6)


def _heading(variable: str) -> str:
    return with_unit(*split_name(variable))


def _fills(readings: pd.DataFrame) -> Table:
    doubted = readings[readings.method.notna() | readings.explanation.notna()]
    doubted = doubted.assign(why=doubted.explanation.fillna(doubted.reason), method=doubted.method.fillna("none"))
    table = []
    for (variable, why, method), rows in doubted.groupby(["variable", "why", "method"], observed=True):
        total = "sum" if describe(variable).adds_up else "mean"
        reported, filled = (
            quantity(values.agg(total), split_name(variable)[1]) if values.notna().any() else None
            for values in (rows.value, rows.fill)
        )
        table.append(
            {
                "Quantity": label(variable) + " (mean)" * (total == "mean"),
                "Hours": _spans(rows.ts) if rows.grain.iloc[0] == "hour" else "The whole day",
                "Why": capital(why) if rows.explanation.isna().all() else f"Suspect: {why}",
                "Reported": reported,
                "Fill": filled,
                "Method": METHODS.get(method) or capital(method.replace("_", " ")),
            }
        )
    return Table("What was filled or set aside", pd.DataFrame(table), "gap_fills, suspect_readings")


def _spans(hours: pd.Series) -> str:
    runs = hours.dt.hour.groupby((hours.dt.hour.diff() != 1).cumsum())
    return ", ".join(f"{run.min():02}:00\N{EN DASH}{run.max() + 1:02}:00" for _, run in runs)


def _fuels(source: Source) -> Table:
    table = pd.DataFrame(
        {
            "Fuel": capital(row.fuel.replace("_", " ")),
            "Tonnes": row.fuel_tonnes,
            "m³": row.fuel_m3,
            "MWh": row.electricity_mwh,
            "Fossil CO₂ (t)": row.co2_tonnes,
            "Biogenic CO₂ (t)": row.biogenic_co2_tonnes,
            "CO₂ of electricity (t)": row.electricity_co2_tonnes,
            "Method": None if pd.isna(row.method) else label(row.method),
        }
        for row in source.rows(FUELS)
    )
    note = "Where the stack is measured too, this is a second count of the same CO₂. Do not add the two."
    return Table("From the fuel log", table.dropna(axis=1, how="all"), "fuel_emissions", note)


def _hours(hours: pd.DataFrame) -> Table:
    def text(row: Any) -> str:
        basis = (
            f" ({row.basis})" if pd.notna(row.value) and row.basis in ("estimated", "substituted", "suspect") else ""
        )
        is_filled = pd.notna(row.fill) and row.method != "kept_substitute"
        return number(row.value) + basis + f", filled as {number(row.fill)}" * is_filled

    table: dict[pd.Timestamp, dict[str, str]] = {ts: {"Hour": f"{ts:%H:%M}"} for ts in sorted(set(hours.ts))}
    for row in hours.itertuples():
        table[row.ts][_heading(str(row.variable))] = text(row)
    return Table("Readings", pd.DataFrame(table.values()), "unit_hours, unit_readings", "Each hour by its start.")
