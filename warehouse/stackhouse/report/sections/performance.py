"""Why emissions per MWh changed, and how many tonnes could have been avoided."""

from collections.abc import Iterator

import pandas as pd

from stackhouse.report.labels import label
from stackhouse.report.page import Block, Table, Text
from stackhouse.report.sections.masses import LONGEST, ranked, tonnes
from stackhouse.report.source import Source
from stackhouse.report.words import listing, number, split_name

CHANGE_CAUSES = {
    "load_mix": "Load mix",
    "starts_and_stops": "Starts and stops",
    "control_state": "Controls",
    "performance": "Performance",
    "unmeasured_hours": "Unmeasured hours",
}
AVOIDABLE_CAUSES = {
    "controls_idle": "Controls idle",
    "heat_rate": "Heat rate",
    "part_load": "Part load",
    "starts": "Starts and stops",
}
COMPARISONS = {"month_before": "the month before", "year_before": "a year before"}
NOTABLE_SHARE = 0.1  # of a pollutant's measured tonnes, for the top of the report


def _by_cause(column: str, causes: dict[str, str]) -> str:
    return ", ".join(f"sum({column}) filter (cause = '{cause}') as {cause}" for cause in causes)


# A unit's page has 12 months. Others have the latest month that is at least half over. A month in which a unit barely
# generated has an intensity that means nothing.
CHANGES = ranked(
    f"""
    with months as (select unit_id, ts, generation_mwh from unit_months where chosen(unit_id) and generation_mwh > 0),
    changes as (
        select unit_id, ts, earlier_ts, variable, comparison, intensity, earlier_intensity,
            sum(change_tonnes) as tonnes, {_by_cause("change / earlier_intensity", CHANGE_CAUSES)}
        from intensity_changes
        where chosen(unit_id) and earlier_intensity > 0 and change_tonnes is not null
            and ts > $last - to_months($months) and ts <= $last
        group by all
    )
    select changes.* from changes
    join months using (unit_id, ts)
    join months as earlier on changes.unit_id = earlier.unit_id and earlier_ts = earlier.ts
    where months.generation_mwh / earlier.generation_mwh between 0.1 and 10
    """,
    "variable",
    "tonnes",
    within="comparison",
)
LAST_MONTH = """
select max(ts) as last from intensity_changes
where chosen(unit_id)
    and (getvariable('entity') = unit_id or ts <= (select max(last_ts) - interval 14 days from units))
having last is not null
"""
RECENT = """
from avoidable_emissions
where chosen(unit_id) and ts > (select max(ts) - interval 12 months from avoidable_emissions where chosen(unit_id))
"""
AVOIDABLE = ranked(
    f"""
    with months as (
        select unit_id, variable, ts, max(measured_tonnes) as measured, sum(avoidable_tonnes) as tonnes,
            sum(doubtful_tonnes) as doubtful, {_by_cause("avoidable_tonnes", AVOIDABLE_CAUSES)}
        from ({RECENT}) group by all
    )
    select unit_id, variable, min(ts) as first, max(ts) as last, sum(columns(* exclude (unit_id, variable, ts)))
    from months group by all
    """,
    "variable",
    "tonnes - doubtful",
)
AVOIDABLE += "order by place, variable, unit_id"


def headlines(source: Source) -> Iterator[Text]:
    """Idle controls are the one cause that is large, certain and in the operator's hands."""
    for variable, rows in source.frame(AVOIDABLE).groupby("variable"):
        if rows.controls_idle.sum() > NOTABLE_SHARE * rows.measured.sum():
            idle = rows[rows.controls_idle > 0].sort_values("controls_idle", ascending=False, kind="stable")
            units = [source.unit(unit_id) for unit_id in idle.unit_id]
            text = f"Idle controls let through {tonnes(idle.controls_idle.sum())} of avoidable {label(variable)}"
            yield Text(f"{text} from {_span(rows)}, at {listing(units)}.", "notice", units[:4])


def blocks(source: Source) -> Iterator[Block]:
    yield from _avoidable(source)
    for (last,) in source.rows(LAST_MONTH):
        changes = source.where(last=last, months=12 if source.kind == "unit" else 1).frame(CHANGES)
        for comparison, rows in changes.groupby("comparison"):
            yield _changes(source, rows, COMPARISONS[comparison])


def _avoidable(source: Source) -> Iterator[Table]:
    units = source.frame(AVOIDABLE)
    if units.empty:
        return
    whole = units.groupby("variable", as_index=False)[["measured", "tonnes", "doubtful", *AVOIDABLE_CAUSES]]
    note = (
        f"Measured tonnes from {_span(units)} above the best that each unit has itself done. This is a technical bound,"
        " which ignores cost, weather and the grid's need for part load. Doubtful tonnes fall within an alert on an"
        " instrument, so they may not be real."
    )
    yield Table("Avoidable emissions", _avoidable_columns(whole.sum(min_count=1)), "avoidable_emissions", note)
    if units.unit_id.nunique() > 1:
        units = units[units.tonnes > 0]
        shown = units if source.entity else units.head(LONGEST)
        table = _avoidable_columns(shown)
        table.insert(0, "Unit", shown.unit_id.map(source.unit))
        title = "Avoidable emissions by unit" if len(shown) == len(units) else "The largest avoidable amounts"
        note = "The largest of each pollutant come first, not counting the doubtful tonnes."
        yield Table(title, table, "avoidable_emissions", note)


def _avoidable_columns(rows: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Pollutant": rows.variable.map(label),
        "Avoidable (t)": rows.tonnes,
        "Share of measured": (rows.tonnes / rows.measured).map("{:.1%}".format),
        **{f"{name} (t)": rows[cause] for cause, name in AVOIDABLE_CAUSES.items()},
        "Of which doubtful (t)": rows.doubtful,
    }
    return pd.DataFrame(columns).dropna(axis=1, how="all")


def _span(rows: pd.DataFrame) -> str:
    return f"{rows['first'].min():%b %Y} to {rows['last'].max():%b %Y}"


def _changes(source: Source, changes: pd.DataFrame, earlier: str) -> Table:
    if source.kind == "unit":
        rows = changes.sort_values(["variable", "ts"], ascending=[True, False])
        title, table = f"Why intensity changed from {earlier}", pd.DataFrame({"Month": rows.ts.dt.strftime("%b %Y")})
    else:
        rows = changes.sort_values(["place", "variable", "unit_id"])
        rows = rows if source.entity else rows.head(LONGEST)
        title = f"Why intensity changed from {rows.earlier_ts.max():%B %Y} to {rows.ts.max():%B %Y}"
        title += f": the {LONGEST} largest changes" * (len(rows) < len(changes))
        table = pd.DataFrame({"Unit": rows.unit_id.map(source.unit)})
    to_kg = rows.variable.map(lambda name: 1000 if split_name(name)[1] == "t" else 1)
    table["Pollutant"] = rows.variable.map(label)
    table["kg/MWh"] = (rows.earlier_intensity * to_kg).map(number) + " to " + (rows.intensity * to_kg).map(number)
    table["Effect"] = [tonnes(value, is_signed=True) for value in rows.tonnes]
    table["Change"] = (rows.intensity / rows.earlier_intensity - 1).map("{:+z,.1%}".format)
    for cause, name in CHANGE_CAUSES.items():
        if (rows[cause].round(3) != 0).any():
            table[name] = rows[cause].map("{:+z,.1%}".format)
    note = (
        "The causes add up to the change, and the effect is the change times the month's generation. Performance is the"
        " rate at the same load: heat rate, fuel, weather or an instrument's bias. Two months are not compared if one"
        " generated under a tenth of the other."
    )
    return Table(title, table, "intensity_changes", note)
