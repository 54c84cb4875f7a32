"""`stackhouse explain`: why a unit's emissions per MWh differ between two periods."""

from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection

from stackhouse.errors import UserError
from stackhouse.intensity import compare
from stackhouse.names import listed
from stackhouse.report.search import Directory
from stackhouse.report.words import capital, number, percent, split_name
from stackhouse_ml.tables import Columns

ALERTS = """
select start_ts::date, variable, size_pct, likely_cause, status from alerts
where entity = ? and kind != 'suspect' and start_ts::date <= ?::date and end_ts::date >= ?::date order by all
"""


def explain(database: DuckDBPyConnection, name: str, periods: Sequence[str], variables: Sequence[str]) -> str:
    unit_id = _unit_called(Directory(database), name)
    earlier, later, changes = compare(database, unit_id, periods, variables)
    lines = [f"{unit_id}: from {earlier.name} to {later.name}"]
    for variable, parts in changes.items():
        lines += ["", *_lines(variable, parts)]
    spans = [[unit_id, str(period.last), str(period.first)] for period in (earlier, later)]
    if alerts := sorted({row for span in spans for row in database.execute(ALERTS, span).fetchall()}, key=str):
        lines += ["", "Alerts in these periods, which count as performance or control state:"]
    for start, variable, size, cause, status in sorted(alerts, key=lambda alert: alert[0]):
        moved = "" if size is None else f" {size:+.1f}%"
        lines.append(f"  from {start}, {split_name(variable)[0]}{moved}: {cause.replace('_', ' ')}? ({status})")
    return "\n".join(lines)


def _unit_called(directory: Directory, name: str) -> str:
    subject = directory.find(name)
    members = [unit for unit, facility in directory.facility_of.items() if facility == subject.id]
    if subject.kind == "unit" or len(members) == 1:
        return subject.id if subject.kind == "unit" else members[0]
    raise UserError(f"'{name}' is a {subject.kind}. Name one unit: {listed(members or directory.facility_of)}.")


def _lines(variable: str, parts: Columns) -> Iterator[str]:
    name, unit = split_name(variable)
    if not len(parts["cause"]):
        yield f"{capital(name)}: one of the periods has no measured hour with generation."
        return
    before, after = parts["earlier_intensity"][0], parts["intensity"][0]
    yield f"{capital(name)}: {number(before, 4)} to {number(after, 4)} {unit}/MWh"
    # One more digit than the intensities have, so that the small parts show.
    digits = len(number(max(before, after), 5).partition(".")[2])
    for cause, change in [*zip(parts["cause"], parts["change"], strict=True), ("in all", after - before)]:
        share = f"{change / before:+z10.1%}" if before > 0 else ""
        mass = f"{change * parts['generation_mwh'][0]:+z16,.1f} {unit}"
        yield f"  {capital(cause.replace('_', ' ')):<18}{change:+z12.{digits}f}{share}{mass}"
    yield f"  {percent(parts['matched_share'][0])} of steady generation was at loads that both periods share."
