"""Backtests the next day's chance of exceeding a NOx limit, on real units.

    python tests/benchmarks/limits.py DATA

The data is five states' hours of 2017. On every fifth day the warehouse's own SQL is
run on what was known at midnight, with that day's true dispatch as the plan.
"""

import sys
from pathlib import Path

import datasets
import harness
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

from builds import Models
from stackhouse_ml.monitoring.limits import forecast_chances

STATES = [*datasets.WEST, "mo"]
TEST_FROM, DAYS = "2017-07-01", pd.date_range("2017-08-01", "2017-12-31", freq="5D")
# Real permits are seldom exceeded, so each unit's limit is what it exceeded on a tenth of its days before the test.
LIMIT_QUANTILE, FEWEST_DAYS = 0.9, 60
KEY = ["limit_name", "unit_id"]
STUDY = {"name": "nox", "target": "nox_kg", "known": ["gross_load_mw", "operating_time_hours"], "explain": "none"}
LIMITS = {
    "kg in an hour": {},
    "kg/GJ over 3 hours": {"per": "heat_input_gj", "window": 3, "average": "mean_of_rates", "start_up_hours": 4},
    "kg/MWh in a day": {"table": "unit_days", "per": "generation_mwh"},
    "kg/GJ over 30 days": {"table": "unit_days", "per": "heat_input_gj", "window": 30},
}


def built(data, root):
    limits = [{"name": name, "units": ["*"], "variable": "nox_kg", "value": 0} | LIMITS[name] for name in LIMITS]
    studies = [STUDY | {"test_from": TEST_FROM}]
    harness.build(harness.prepare(root, datasets.campd(data, 2017, STATES), studies=studies, limits=limits))
    return Models(root)


def chances_on(models, limits, day):
    """The chance, and whether the day would exceed at the unit's mean NOx per MWh of the year so far."""
    today, lately = f"ts::date = '{day}'", f"ts < '{day}' and ts >= date '{day}' - 90"
    known = {
        "unit_limits": limits,
        "unit_hours": f"from unit_hours where {lately}",
        "unit_days": f"from unit_days where {lately}",
        "planned_values": f"""
            select 'main' as plan, 'hour' as grain, *
            from (select unit_id, ts, gross_load_mw, generation_mwh from unit_hours where {today})
            unpivot (value for variable in (gross_load_mw, generation_mwh))""",
    }
    predictions = f"""
        select study, entity, target, ts, predicted, lower_bound, upper_bound,
            if({today}, 'forecast', kind) as kind, if({today}, null, actual) as actual
        from predictions where kind = 'backtest' and ts::date <= '{day}'"""
    at_mean_rate = f"""
        select 'nox' as study, unit_id as entity, 'nox_kg' as target, 'forecast' as kind, ts,
            generation_mwh * rate as predicted, predicted as lower_bound, predicted as upper_bound
        from unit_hours join (
            select unit_id, sum(nox_kg) / nullif(sum(generation_mwh), 0) as rate
            from unit_hours where ts < '{day}' and nox_basis = 'measured' group by 1
        ) using (unit_id) where {today}"""
    model, naive = (
        forecast_chances(models.run("limit_forecasts", predictions=rows, **known)).set_index(KEY)
        for rows in (predictions, at_mean_rate)
    )
    return pd.DataFrame({"day": day, "chance": model.exceedance_chance, "at_mean_rate": naive.highest_average})


def main():
    arguments = harness.parser(__doc__).parse_args()
    models = built(arguments.data, arguments.work / "limits")
    past = models["limit_checks"].query("kind == 'past' and windows > 0").sort_values("start_ts")
    past = past.assign(day=past.start_ts.dt.date).dropna(subset="highest_average")
    before = past[past.start_ts < TEST_FROM].groupby(KEY).highest_average
    values = before.quantile(LIMIT_QUANTILE)[before.count() >= FEWEST_DAYS].rename("limit_value").reset_index()
    limits = models["unit_limits"].drop(columns="limit_value").merge(values)

    days = past[[*KEY, "day", "highest_average"]].merge(values).eval("exceeded = 1 * (highest_average > limit_value)")
    own = days.groupby(KEY).exceeded
    days["last day"] = own.shift()
    days["share of 30 days"] = own.transform(lambda flags: flags.shift().rolling(30).mean())
    rows = days.merge(pd.concat(chances_on(models, limits, day) for day in DAYS.date).reset_index()).dropna()
    rows["mean rate so far"] = 1 * (rows.at_mean_rate > rows.limit_value)

    rivals = ["chance", "share of 30 days", "last day", "mean rate so far"]
    brier = rows[rivals].sub(rows.exceeded, axis=0).pow(2).groupby(rows.limit_name).mean()
    counts = rows.groupby("limit_name").agg(
        units=("unit_id", "nunique"), days=("day", "size"), exceeded=("exceeded", "mean")
    )
    print(f"Brier scores\n{counts.join(brier).round(3).to_string()}")
    bins = pd.cut(rows.chance, [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1], include_lowest=True)
    reliability = rows.groupby(bins).agg(days=("day", "size"), said=("chance", "mean"), exceeded=("exceeded", "mean"))
    print(f"\nReliability\n{reliability.round(3).to_string()}")


if __name__ == "__main__":
    harness.run(main)
