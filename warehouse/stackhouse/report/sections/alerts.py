"""Every alert that is still going on, what to check, and the alerts that have ended."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.labels import label, phrase
from stackhouse.report.page import Block, Figure, Section, Table, Text
from stackhouse.report.sections.masses import LONGEST, ranked, tonnes
from stackhouse.report.source import Source
from stackhouse.report.words import capital, count, listing, split_name, with_unit
from stackhouse.variables import describe, is_emission, names_of

FAULTS = {"input_stuck": "stuck", "input_out_of_range": "out of range", "suspect": "readings suspect"}
NAMED, DRAWN = 3, 3
# Controls that were turned up are good news, and come after the other alerts of their status.
CLASSES = "is_open, status != 'open', likely_cause = 'controls_on'"
ALERTS = ranked("from alerts where chosen(entity)", "variable", "tonnes_at_stake", within=CLASSES)
ALERTS += f"order by {CLASSES}, place nulls last, variable, end_ts desc, entity, kind, start_ts"
# Like the alerts themselves, the chart leaves out loads under a quarter of the highest.
DRIFT_DAYS = """
with bands as (
    from unit_load_bands
    where unit_id = $entity and is_steady and ts > $start - interval 90 days and generation_basis = 'measured'
        and columns(lambda name: name = $basis) = 'measured'
    qualify generation_mwh / operating_time_hours > max(generation_mwh / operating_time_hours) over () / 4
)
select ts as day, if(ts < $start::date, 'Before the alert', 'During the alert') as period,
    sum(columns(lambda name: name = $variable)) / sum(generation_mwh) as intensity
from bands group by ts order by ts
"""
MEANING = (
    "An alert is a shift from the unit's own earlier days, allowing for load. The tonnes at stake are what it has"
    " reported above (+) or below (-) its earlier level. The likely cause is a first guess."
)


def headlines(source: Source) -> Iterator[Text]:
    still = source.frame(ALERTS).query("status == 'open'")
    if still.empty:
        return
    largest = list(still.head(NAMED).itertuples())
    units = [source.unit(row.entity) for row in largest]
    cases = [
        f"{what_changed(row)}{f' at {unit}' * (source.kind != 'unit')}, " + _stake_and_cause(row)
        for row, unit in zip(largest, units, strict=True)
    ]
    text = f"{count(len(still), 'alert')} {'is' if len(still) == 1 else 'are'} open"
    if len(still) > NAMED:
        text += f", at {count(still.entity.nunique(), 'unit')}" * (source.kind != "unit") + ". The largest"
    yield Text(f"{text}: {'; '.join(cases)}.", "warning", units)


def blocks(source: Source) -> Iterator[Block]:
    alerts = source.frame(ALERTS)
    going, ended = alerts[alerts.is_open], alerts[~alerts.is_open]
    order = "The largest of each pollutant come first."
    yield Table("Open alerts", _table(source, going, "Last seen"), "alerts", f"{MEANING} {order}")
    unexplained = going[going.status == "open"]
    advice = unexplained.groupby(["likely_cause", "what_to_check"]).size().sort_values(ascending=False, kind="stable")
    table = pd.DataFrame(
        {"Likely cause": label(cause), "Open alerts": number, "What to check": text}
        for (cause, text), number in advice.items()
    )
    yield Table("What to check", table, "alerts")
    masses = unexplained[unexplained.variable.isin(names_of("heat", "pollutant")) & ~unexplained.kind.isin(FAULTS)]
    yield from _drifts(source, masses.drop_duplicates(["entity", "variable"]).head(DRAWN))
    shown = ended if source.entity else ended.head(LONGEST)
    title = "Ended alerts" if len(shown) == len(ended) else f"The {LONGEST} largest of {len(ended):,} ended alerts"
    past = Table(title, _table(source, shown, "To"), "alerts", MEANING if going.empty else "")
    yield Section.of("Alerts that have ended", [past], is_folded=not going.empty)


def _table(source: Source, alerts: pd.DataFrame, end: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Unit": source.unit(row.entity),
            "Change": what_changed(row) + _also_moved(row),
            "At stake": tonnes(row.tonnes_at_stake, is_signed=True),
            "From": source.day(row.entity, row.start_ts),
            end: source.day(row.entity, row.end_ts),
            "Likely cause": label(row.likely_cause),
            "Accounted for": None if pd.isna(row.event) else f"{capital(row.status)} by “{row.event}”",
        }
        for row in alerts.itertuples()
    ).dropna(axis=1, how="all")


def what_changed(row: Any) -> str:
    """A concentration is named with its unit, to tell it from the mass of the same gas."""
    is_concentration = is_emission(row.variable) and not describe(row.variable).adds_up
    name = with_unit(*split_name(row.variable)) if is_concentration else label(row.variable)
    return f"{name} {FAULTS.get(row.kind) or f'{row.size_pct:+,.1f}%'}"


def _also_moved(row: Any) -> str:
    return "" if pd.isna(row.also_moved) else f", with {listing(map(label, row.also_moved.split(', ')))}"


def _stake_and_cause(row: Any) -> str:
    cause = f"likely cause {phrase(row.likely_cause)}"
    return cause if pd.isna(row.tonnes_at_stake) else f"{tonnes(abs(row.tonnes_at_stake))} at stake, {cause}"


def _drifts(source: Source, alerts: pd.DataFrame) -> Iterator[Figure]:
    panels = []
    for row in alerts.itertuples():
        name, unit = split_name(row.variable)
        basis = describe(row.variable).basis_column
        own = source.where(entity=row.entity, start=row.start_ts, variable=row.variable, basis=basis).frame(DRIFT_DAYS)
        if len(own):
            scale, unit = (1000, "kg") if unit == "t" else (1, unit)
            plant = str(source.unit(row.entity)).removesuffix(f" ({row.entity})")
            place = "\n".join(style.shortened(dict.fromkeys([plant, row.entity])))
            panels.append(own.assign(intensity=own.intensity * scale, panel=f"{place}: {capital(name)} ({unit}/MWh)"))
    if not panels:
        return
    days = pd.concat(panels)
    days, marks = style.clip(days.assign(panel=style.in_order(days.panel)), "day", "intensity", "panel", (), False)
    figure = (
        style.plot(days, "day", "intensity", color="period")
        + p9.geom_point(size=2, stroke=0)
        + marks
        + p9.facet_wrap("panel", nrow=1, scales="free")
        + p9.scale_color_manual({"Before the alert": style.BLUE, "During the alert": style.RED})
        + style.time_axis("%d %b\n%Y", most=5)
        + p9.labs(x="", y="")
    )
    note = "Each dot is one day's measured hours of steady running above a quarter load, not adjusted for load."
    yield Figure("Open drifts", figure, note + style.CLIPPED * bool(marks))
