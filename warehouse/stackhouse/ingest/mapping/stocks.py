"""The deliveries and stock surveys of a fuel log. Unlike fuel burnt, neither lasts until the next row."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from stackhouse.ingest.mapping.extract import Extract, set_aside
from stackhouse.ingest.mapping.mapped import MappedTable
from stackhouse.ingest.mapping.repeats import one_row_each
from stackhouse.ingest.mapping.spans import HOUR, Spans, UnevenError, row_spans, shifted
from stackhouse.ingest.raw import TOTALS, Rows, unit_rows
from stackhouse.settings.sources import DAY

MOVEMENT = re.compile(r"(delivered|opening_stock|closing_stock)_(tonnes|m3)")


def split_stocks(mapped: MappedTable, extracts: list[Extract]) -> tuple[list[Extract], list[Extract]]:
    """An extract for each column of deliveries or stock, and the extracts without those columns."""
    stocks, others = [], []
    for rows in extracts:
        own = [header for header in rows.measures if MOVEMENT.fullmatch(mapped.source.columns[header].name)]
        stocks += [_columns(rows, [header]) for header in own]
        if len(own) < len(rows.measures):
            others.append(_columns(rows, [header for header in rows.measures if header not in own]))
    return stocks, others


def read_stocks(mapped: MappedTable, extracts: list[Extract]) -> Rows:
    for extracted in extracts:
        ((header, measure),) = extracted.measures.items()
        if measure.kind in ("rate", "counter"):
            raise mapped.sheet.error(f"has {header!r} as a {measure.kind}. Give each delivery as an amount, such as t.")
        rows = one_row_each(mapped, extracted, ["entity", "fuel", "ts", "length"])
        starts, ends = np.empty((2, len(rows.keys)), np.int64)
        for at in rows.keys.groupby("entity", observed=True).indices.values():
            starts[at], ends[at] = _days(mapped, header, rows.keys.iloc[at])
        values = rows.values[header].to_numpy()
        is_implausible = measure.variable.is_implausible(values, (ends - starts) / HOUR)
        found = pd.DataFrame(
            {
                "source_row": rows.keys["source_row"].to_numpy(),
                "unit_id": rows.keys["entity"].to_numpy(str),
                "fuel": mapped.source.columns[header].fuel or rows.keys["fuel"].to_numpy(str),
                "ts": starts.astype("datetime64[s]"),
                "end_ts": ends.astype("datetime64[s]"),
                "value": set_aside(mapped, header, values, is_implausible, rows.keys, "impossible_value"),
            }
        ).dropna(subset="value")
        name = measure.variable.variable
        if not measure.variable.adds_up:
            # A day opens with its first survey, and closes with its last.
            found = found.drop_duplicates(["unit_id", "fuel", "ts"], keep="first" if "opening" in name else "last")
        # The stock at the end of a year is no part of the next one's record, nor the opening stock of the year before.
        first_day = found["end_ts"] if "closing" in name else found["ts"]
        last_day = (found["ts"] if "opening" in name else found["end_ts"]) - pd.Timedelta(days=1)
        constants = {"variable": name, "is_fuel": True, "has_operating_time": False}
        if len(found):
            yield from unit_rows("source", TOTALS, {**found, **constants, "first_ts": first_day, "last_ts": last_day})


def _columns(rows: Extract, headers: list[str]) -> Extract:
    return Extract(rows.keys, rows.values[headers], {header: rows.measures[header] for header in headers})


def _days(mapped: MappedTable, header: str, keys: pd.DataFrame) -> Spans:
    """A row stands for its day, unless it names a longer period or the rows are whole months."""
    source, seconds = mapped.source, keys["ts"].to_numpy("datetime64[s]").astype(np.int64)
    days = (seconds - (source.stamp == "end")) // DAY * DAY
    starts, ends = days, days + DAY
    lengths = keys["length"].to_numpy()
    if (seconds % DAY == 0).all() and not lengths.all():
        with suppress(UnevenError):
            times, place = np.unique(seconds, return_inverse=True)
            spans = np.array(row_spans(times, source, DAY))[:, place]
            dates = spans.astype("datetime64[s]")
            is_monthly = (dates == dates.astype("datetime64[M]")).all()
            if is_monthly and not source.interval:
                _refuse_unclear_surveys(mapped, header, is_dated_first=(spans[0] == seconds).all())
            if is_monthly or (source.interval and (spans % DAY == 0).all()):
                starts, ends = spans
    return np.where(lengths > 0, seconds, starts), np.where(lengths > 0, shifted(seconds, lengths), ends)


def _refuse_unclear_surveys(mapped: MappedTable, header: str, is_dated_first: bool) -> None:
    """In a file of stock surveys only, a closing stock dated 1 March may be that of the day or of the month."""
    names = {column.name for column in mapped.source.columns.values()}
    (name, *others), day = sorted(names), "first" if is_dated_first else "last"
    is_list = all(other.split("_")[0] == name.split("_")[0] for other in others)
    if is_list and name.startswith("closing" if is_dated_first else "opening"):
        raise mapped.sheet.error(
            f"has {header!r} as {name} on the {day} day of each period, so it may be that of the day or of the period."
            " Set `interval:` for it under `sources:`, to 1d or to month, quarter or year."
        )
