"""Where the units stand against their limits and allowances."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from stackhouse.names import match_names, unit_ids
from stackhouse.report.labels import label
from stackhouse.report.page import Block, Table, Text
from stackhouse.report.source import Source
from stackhouse.report.words import amount, count, day, listing, number, percent, split_name
from stackhouse.variables import describe

WORRYING_CHANCE = 0.05
MOST_LINES = 4  # for limits, and as many for allowances
LIMITS = """
select limit_name, unit_id, variable, per, grain, window_steps, limit_value,
    max(highest_average) filter (kind = 'past') as highest,
    coalesce(sum(exceedances), 0)::bigint as exceedances,
    count(*) filter (exceedances > 0) as days,
    max(start_ts) filter (exceedances > 0) as latest,
    max(exceedance_chance) as chance
from limit_checks where chosen(unit_id) group by all order by exceedances desc, chance desc, limit_name, unit_id
"""
ALLOWANCES = "from allowance_outlook order by greatest(overrun_chance, shortfall_chance) desc, allowance_name"
OWN_UNITS = "from units where chosen(unit_id)"


def headlines(source: Source) -> Iterator[Text]:
    for noun, lines in (("limits", list(_limit_lines(source))), ("allowances", list(_allowance_lines(source)))):
        yield from lines[:MOST_LINES]
        if more := lines[MOST_LINES:]:
            yield Text(f"The table of {noun} shows {count(len(more), 'more warning')}.", "warning")


def blocks(source: Source) -> Iterator[Block]:
    table = pd.DataFrame(
        {
            "Unit": source.unit(row.unit_id),
            "Limit": row.limit_name,
            "Allowed": f"{number(row.limit_value, 4)} {limit_unit(row)}",
            "Average of": f"{label(row.variable)} over {count(row.window_steps, row.grain)}",
            "Highest average": f"{number(row.highest, 4)} {limit_unit(row)}" if pd.notna(row.highest) else None,
            "Times exceeded": row.exceedances,
            "On days": row.days,
            "Last exceeded": source.day(row.unit_id, row.latest),
            "Chance in the forecast": None if pd.isna(row.chance) else percent(row.chance),
        }
        for row in source.rows(LIMITS)
    )
    note = (
        "Each rolling average above the limit counts once. Substitute and suspect readings are left out. The chance is"
        " that of at least one exceedance during the forecast."
    )
    yield Table("Limits", table.dropna(axis=1, how="all"), "limit_checks", note)

    allowances = _allowances(source)
    note = (
        "Each is for all the units that share it, with gaps filled. A projection needs 14 days of data, and emissions"
        " data from every unit that ran."
    )
    yield Table("Allowances", pd.DataFrame(map(_position, allowances)), "allowance_outlook", note)
    shortfalls = [_shortfall(row) for row in allowances if row.holdings != row.allowed or pd.notna(row.cost)]
    note = "The shortfall is the projected total less the allowances held. Its cost is in the currency of the price."
    yield Table(
        "Holdings and shortfalls", pd.DataFrame(shortfalls).dropna(axis=1, how="all"), "allowance_outlook", note
    )


def _limit_lines(source: Source) -> Iterator[Text]:
    limits = source.frame(LIMITS)
    for name, over in limits[limits.exceedances > 0].groupby("limit_name", sort=False):
        units, times = [source.unit(unit_id) for unit_id in over.unit_id], count(over.exceedances.sum(), "time")
        text = f"The limit “{name}” was exceeded {times} at {listing(units)}, last on {day(over.latest.max())}."
        yield Text(text, "warning", units[:4])
    likely = limits[limits.chance >= WORRYING_CHANCE].sort_values("chance", ascending=False, kind="stable")
    for name, near in likely.groupby("limit_name", sort=False):
        units = [source.unit(unit_id) for unit_id in near.unit_id]
        chances = listing(f"{percent(chance)} at {unit}" for chance, unit in zip(near.chance, units, strict=True))
        yield Text(f"The chance of exceeding “{name}” during the forecast is {chances}.", "warning", units[:4])


def limit_unit(row: Any) -> str:
    unit = split_name(row.variable)[1]
    if pd.notna(row.per):
        return f"{unit}/{split_name(row.per)[1]}"
    return f"{unit}/{row.grain}" if describe(row.variable).adds_up else unit


def _allowances(source: Source) -> list[Any]:
    """Those in which any of the page's units has a share."""
    rows = source.rows(ALLOWANCES)
    if not rows or source.kind == "everything":
        return rows
    ((settings,),) = source.rows("select settings from runs where is_current")
    everyone, own = unit_ids(source.database.table("units")), set(unit_ids(source.database.sql(OWN_UNITS)))
    shared = {
        allowance["name"]
        for allowance in json.loads(settings)["allowances"]
        if own.intersection(match_names(allowance["units"], everyone, "allowances"))
    }
    return [row for row in rows if row.allowance_name in shared]


def _allowance_lines(source: Source) -> Iterator[Text]:
    for row in _allowances(source):
        name, unit, sentences = f"“{row.allowance_name}”", split_name(row.variable)[1], []
        if row.to_date > row.allowed:
            sentences.append(f"The allowance {name} is over by {amount(row.to_date - row.allowed, unit)}.")
        elif row.overrun_chance >= WORRYING_CHANCE:
            sentences.append(
                f"The chance of running over {name} by {day(row.end_ts)} is {percent(row.overrun_chance)}."
            )
        if row.holdings != row.allowed and row.shortfall_chance >= WORRYING_CHANCE:
            sentences.append(f"The chance that the holdings for {name} fall short is {percent(row.shortfall_chance)}.")
        if row.silent_unit_count:
            sentences.append(f"{name} leaves out {count(row.silent_unit_count, 'unit')} that ran with no data.")
        if sentences and row.cost > 0:
            sentences.append(f"The shortfall is projected to cost {row.cost:,.0f}.")
        elif sentences and row.cost_upper_bound > 0:
            sentences.append(f"A shortfall could cost up to {row.cost_upper_bound:,.0f}.")
        if sentences:
            yield Text(" ".join(sentences), "warning")


def _position(row: Any) -> dict[str, Any]:
    return {
        "Allowance": row.allowance_name,
        "Of": f"{label(row.variable)} from {count(row.unit_count, 'unit')}",
        "Period": f"{day(row.start_ts)} to {day(row.end_ts)}",
        "Allowed": _mass(row, row.allowed),
        "So far": _mass(row, row.to_date),
        "Data up to": row.as_of_ts,
        "Projected": _mass(row, row.projected),
        "90% interval": _mass(row, row.lower_bound, row.upper_bound) if row.upper_bound > row.lower_bound else None,
        "Chance of running over": percent(row.overrun_chance),
    }


def _shortfall(row: Any) -> dict[str, Any]:
    has_cost = pd.notna(row.cost)
    return {
        "Allowance": row.allowance_name,
        "Held": _mass(row, row.holdings),
        "Chance of a shortfall": percent(row.shortfall_chance),
        "Shortfall": _mass(row, row.shortfall),
        "90% interval": _mass(row, row.shortfall_lower_bound, row.shortfall_upper_bound),
        "Cost": f"{row.cost:,.0f}" if has_cost else None,
        "90% interval of the cost": f"{row.cost_lower_bound:,.0f} to {row.cost_upper_bound:,.0f}" if has_cost else None,
    }


def _mass(row: Any, *values: float) -> str | None:
    """One amount or a range, in tonnes like every total."""
    if pd.isna(values[0]):
        return None
    divisor = 1000 if split_name(row.variable)[1] == "kg" else 1
    return " to ".join(number(value / divisor) for value in values) + " t"
