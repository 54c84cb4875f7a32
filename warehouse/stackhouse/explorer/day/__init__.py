"""One day of one unit: what it emitted, how well that is known, and why it differs from the days before."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import pandas as pd

from stackhouse.explorer.day import causes, forecasts, readings
from stackhouse.report.labels import phrase
from stackhouse.report.page import Block, Section, Table, Text
from stackhouse.report.sections.alerts import what_changed
from stackhouse.report.sections.compliance import limit_unit
from stackhouse.report.source import Source
from stackhouse.report.words import count, number, percent
from stackhouse.workspace import Workspace

DAYS = """
select ts::date from unit_days where chosen(unit_id)
union select ts::date from unit_readings where chosen(unit_id)
union select ts::date from fuel_emissions where chosen(unit_id)
union select ts::date from predictions where chosen(entity) and kind = 'forecast'
order by 1
"""
LAST_RUNNING_DAY = "select max(ts)::date from unit_days where chosen(unit_id) and is_running"
ALERTS = "from alerts where chosen(entity) and $day between start_ts::date and end_ts::date order by start_ts, variable"
LIMITS = """
from limit_checks where chosen(unit_id) and $day between start_ts::date and end_ts::date order by limit_name, kind
"""


def days_with_data(source: Source) -> list[date]:
    return [each for (each,) in source.database.execute(DAYS).fetchall()]


def last_running_day(source: Source) -> date | None:
    return source.database.execute(LAST_RUNNING_DAY).fetchall()[0][0]


def blocks(source: Source, workspace: Workspace) -> Iterator[Block]:
    source = source.where(day=source.subject.day)
    yield from _alerts(source)
    limits = source.rows(LIMITS)
    for row in limits:
        if row.kind == "past" and row.exceedances > 0:
            yield Text(f"The limit “{row.limit_name}” was exceeded {count(int(row.exceedances), 'time')}.", "warning")
    yield from readings.blocks(source)
    yield Table("Limits", pd.DataFrame(map(_limit, limits)).dropna(axis=1, how="all"), "limit_checks")
    yield Section.of("Why intensity differs from before", causes.blocks(source))
    yield from forecasts.blocks(source, workspace)


def _alerts(source: Source) -> Iterator[Text]:
    for row in source.rows(ALERTS):
        first, last = (source.day(row.entity, ts) for ts in (row.start_ts, row.end_ts))
        span = f"on {first}" if first == last else f"from {first} to {last}"
        status = row.status if pd.isna(row.event) else f"{row.status} by “{row.event}”"
        cause = f"Likely cause: {phrase(row.likely_cause)}. What to check: {row.what_to_check}"
        text = f"Alert: {what_changed(row)}, {span} ({status}). {cause}"
        yield Text(text, "warning" if row.status == "open" else "notice", [first, last])


def _limit(row: Any) -> dict[str, Any]:
    unit = limit_unit(row)
    return {
        "Limit": row.limit_name + " (over the whole forecast)" * (row.kind == "forecast"),
        "Allowed": f"{number(row.limit_value, 4)} {unit}",
        "Highest average": None if pd.isna(row.highest_average) else f"{number(row.highest_average, 4)} {unit}",
        "Averages above the limit": None if pd.isna(row.exceedances) else f"{row.exceedances:.0f} of {row.windows:.0f}",
        "Chance of exceeding it": None if row.kind == "past" else percent(row.exceedance_chance),
    }
