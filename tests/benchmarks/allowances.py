"""Backtests the allowance outlook on real units, beside the mean rate so far.

    python tests/benchmarks/allowances.py DATA

The data is EPA's 2017 hours, and the days of some waste-coal plants if DATA has them. Each outlook
is made from the days before a month's start, with no plan and no events, and is scored against the finished ledger.
"""

import datasets
import harness
import numpy as np
import pandas as pd

from stackhouse.jobs.monitoring.allowances import Inputs, project_allowances
from stackhouse.settings.allowances import AllowanceBlock

# Constants were chosen on these states, and the others confirm them.
DEVELOPMENT = ["AZ", "CO", "MN", "ND", "NH", "OR", "VT"]
ALLOWANCES = [{"name": "all", "units": ["*"], "value": 0}]
CAP = 1.25  # times the true total: a cap that is met with room to spare


def load(files, workspace):
    harness.build(harness.prepare(workspace, files, studies=[], allowances=ALLOWANCES))
    database = harness.intermediate(workspace)
    database.execute("create temp table days as from allowance_days where pollutant in ('co2', 'nox')")
    return database


def outlooks(database, variable, start, level="unit_id", months=(1, 12), unknown_days=0):
    """For units or facilities that emitted something, and have no unknown hour in the period."""
    year, pollutant, per_tonne = int(start[:4]), *{"co2_tonnes": ("co2", 1), "nox_kg": ("nox", 1000)}[variable]
    truth = database.sql(f"""
        select {level} as name, any_value(state) as state, list(distinct unit_id) as units,
            {per_tonne} * sum(best_estimate_tonnes) as total
        from emission_ledger join units using (unit_id)
        where pollutant = '{pollutant}' and year(ts) = {year} and month(ts) between {months[0]} and {months[1]}
        group by 1 having total > 0 and sum(unknown_hours) <= {24 * unknown_days}
            and count(*) = len(units) * {months[1] - months[0] + 1}
    """).df()
    period = {"variable": variable, "year": year, "first_month": months[0], "last_month": months[1]}
    blocks = [
        AllowanceBlock(name=row.name, units=list(row.units), value=CAP * row.total, **period)
        for row in truth.itertuples()
    ]
    before = (database.table(name).filter(f"ts < '{start}'") for name in ("days", "emission_ledger"))
    inputs = Inputs(*before, database.table("planned_values"), database.table("unit_events"))
    rows = project_allowances(blocks, list(truth.units.explode()), inputs).to_pandas()
    rows = rows.join(truth[["state", "total"]]).dropna(subset="projected")
    days = (rows.end_ts - rows.start_ts).dt.days + 1
    return rows.assign(mean_rate=rows.to_date * days / (days - rows.days_left))


def scores(rows):
    inside = rows.total.between(rows.lower_bound * (1 - 1e-9), rows.upper_bound * (1 + 1e-9))
    errors = rows[["projected", "mean_rate"]].sub(rows.total, axis=0).abs().sum(min_count=1) / rows.total.sum()
    shares = {"inside": inside.mean(), "above": (~inside & (rows.total > rows.upper_bound)).mean(), **errors}
    return pd.Series({"n": len(rows)} | {name: 100 * share for name, share in shares.items()})


def main():
    arguments = harness.parser(__doc__).parse_args()
    hours = datasets.campd(arguments.data, 2017, [*datasets.FLEET, "mo"])
    waste_coal = datasets.available(arguments.data, "waste_coal_days")
    database, found = load(hours + waste_coal, arguments.work / "allowances"), {}
    cases = [(variable, month, "unit_id", (1, 12)) for variable in ("co2_tonnes", "nox_kg") for month in (4, 7, 10)]
    cases += [("co2_tonnes", month, "facility_id", (1, 12)) for month in (4, 7, 10)]
    cases += [("nox_kg", month, "unit_id", (5, 9)) for month in (6, 8)]
    for variable, month, level, months in cases:
        rows = outlooks(database, variable, f"2017-{month:02}-01", level, months).query("state != 'PA'")
        part = np.where(rows.state.isin(DEVELOPMENT), "development", "confirmation")
        found[f"{variable} by {level}, months {months} from {month}"] = rows.groupby(part).apply(scores)
    print("Errors are WAPE, and all are in percent", pd.concat(found).round(1).to_string(), sep="\n")

    print("\nWaste-coal plants with a year or more behind them, in years with at most 15 days missing")
    for month in (4, 7, 10) if waste_coal else ():
        starts = (f"{year}-{month:02}-01" for year in range(2014, 2023) if year != 2017)
        rows = pd.concat(outlooks(database, "co2_tonnes", start, unknown_days=15) for start in starts)
        print(month, scores(rows).round(1).to_dict())

    print(f"\nOzone-season caps at {CAP} times the outcome, at Missouri's two plants with seasonal controls")
    for month in (5, 6, 7):
        rows = outlooks(database, "nox_kg", f"2017-{month:02}-01", "facility_id", (5, 9))
        shown = ["allowance_name", "total", "lower_bound", "projected", "upper_bound", "overrun_chance"]
        print(month, rows.query("allowance_name in ['2167', '2168']")[shown].round(2).to_string(index=False), sep="\n")


if __name__ == "__main__":
    harness.run(main)
