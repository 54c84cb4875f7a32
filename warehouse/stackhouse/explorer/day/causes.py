"""A day's emissions per MWh beside those of the operating days before it."""

from collections.abc import Iterator

import pandas as pd

from stackhouse.errors import UserError
from stackhouse.intensity import compare
from stackhouse.report.labels import label
from stackhouse.report.page import Block, Table, Text
from stackhouse.report.source import Source
from stackhouse.report.words import day, listing, number, percent, split_name
from stackhouse_ml.tables import Columns

RAN = "from unit_days where chosen(unit_id) and ts = $day and generation_mwh > 0"
MEANINGS = (
    "The causes add up to the change. Load mix is running at other loads. Control state is running more or less with"
    " the controls idle. Performance is another rate at the same load and state, and may be an instrument's bias."
)
FEW_MATCHED = 0.5


def blocks(source: Source) -> Iterator[Block]:
    if not source.rows(RAN):
        return
    try:
        usual, _, changes = compare(source.database, source.subject.id, [str(source.subject.day)])
    except UserError:
        yield Text("There is nothing to compare: that needs measured emissions on this and an earlier operating day.")
        return
    span = f"the operating days from {day(pd.Timestamp(usual.first))} to {day(pd.Timestamp(usual.last))}"
    known = {variable: parts for variable, parts in changes.items() if len(parts["cause"])}
    rows = pd.DataFrame(_row(variable, parts) for variable, parts in known.items())
    note = f"Against {span}, without suspect hours. {MEANINGS}"
    if (matched := min((parts["matched_share"][0] for parts in known.values()), default=1)) < FEW_MATCHED:
        note += (
            f" The split between load mix and performance is rough: it rests on {percent(matched)} of steady output."
        )
    yield Table("Change per MWh, by cause", rows, "unit_load_bands", note)
    if others := [label(variable) for variable in changes if variable not in known]:
        yield Text(f"{listing(others)} cannot be compared: this day, or those before it, had no measured hour.")


def _row(variable: str, parts: Columns) -> dict[str, str | None]:
    before, after = parts["earlier_intensity"][0], parts["intensity"][0]
    changes = {"Change": after - before} | dict(zip(map(label, parts["cause"]), parts["change"], strict=True))
    return {
        "Quantity": f"{label(variable)} ({split_name(variable)[1]}/MWh)",
        "Before": number(before, 4),
        "This day": number(after, 4),
    } | {cause: f"{change / before:+z,.1%}" if before > 0 else None for cause, change in changes.items()}
