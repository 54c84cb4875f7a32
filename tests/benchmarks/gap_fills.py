"""Hides real readings of EPA's 2017 units, fills them, and scores the fills beside a bridge by hand.

    python tests/benchmarks/gap_fills.py DATA [--states ST...]

The bridge is the mean of the rates on either side of a gap, times the activity that is left. After a lasting outage it
is the last week's rate. Also plants faults for the screening to find, and times both on the untouched readings.
"""

import time
from dataclasses import replace
from itertools import groupby

import datasets
import harness
import numpy as np
import pandas as pd

from stackhouse.jobs.readings.filling import fills
from stackhouse.jobs.readings.records import Periods
from stackhouse.jobs.readings.screening import verdicts
from stackhouse_ml.readings.record import CO2, HEAT, LOAD

# What each outage takes away, of which the first is scored, and the activity that is left.
OUTAGES = {"flow": ([CO2, HEAT, "nox_kg", "so2_kg"], LOAD), "nox": (["nox_kg"], HEAT), "so2": (["so2_kg"], HEAT)}
GAPS = [168] + [24] * 4 + [2] * 24
BUSY_HOURS = 2000


def gaps(record, chance):
    hidden = np.zeros(len(record), bool)
    for hours in GAPS:
        start = chance.choice(record.steps)
        hidden |= (record.steps >= start) & (record.steps < start + hours)
    return hidden


def last_weeks(record, _):
    return record.steps > record.steps[-1] - 11 * 168


def bridge(record, variable, activity, hidden, is_lasting):
    values, amount = pd.Series(record.get(variable)).mask(hidden), pd.Series(record.get(activity))
    if is_lasting:
        week = (values + amount).dropna().index[-168:]
        return (amount * values[week].sum() / amount[week].sum()).to_numpy()
    rate = (values / amount).where(amount > 0.2 * amount.max())
    return (pd.concat([rate.ffill(), rate.bfill()], axis=1).mean(axis=1) * amount).to_numpy()


def trial(facility, columns, activity, hide, chance):
    """One unit at a time, so that its sisters keep their readings."""
    for unit_id, record in facility.items():
        variable, actual = columns[0], record.get(columns[0])
        if np.isfinite(actual + record.get(activity)).sum() < BUSY_HOURS:
            continue
        hidden = hide(record, chance)
        blind = record.without({name: hidden for name in columns if name in record.values})
        others = {name: replace(sister, masses=()) for name, sister in facility.items()}
        found = fills(others | {unit_id: replace(blind, masses=(variable,))})
        rows = pd.concat(
            pd.DataFrame(each) for each in found if each["unit_id"] == unit_id and each["variable"] == variable
        )
        by_hand = bridge(record, variable, activity, hidden, hide is last_weeks)
        yield rows.merge(pd.DataFrame({"step": record.steps, "actual": actual, "bridge": by_hand})).dropna(
            subset=["actual", "bridge"]
        )


def scores(rows):
    ts = rows.step.to_numpy().astype("datetime64[h]")
    months = rows.groupby([rows.unit_id, ts.astype("datetime64[M]")]).sum(numeric_only=True)
    days = rows.groupby([rows.unit_id, ts.astype("datetime64[D]")]).sum(numeric_only=True)
    return {
        "hourly WAPE": (rows.value - rows.actual).abs().sum() / rows.actual.sum(),
        "by hand": (rows.bridge - rows.actual).abs().sum() / rows.actual.sum(),
        "monthly WAPE": (months.value - months.actual).abs().sum() / months.actual.sum(),
        "by hand, monthly": (months.bridge - months.actual).abs().sum() / months.actual.sum(),
        "bias": rows.value.sum() / rows.actual.sum() - 1,
        "hours covered": rows.actual.between(rows.lower_bound, rows.upper_bound).mean(),
        "days covered": (days.actual - days.value).between(-days.day_below, days.day_above).mean(),
        "months covered": (months.actual - months.value).between(-months.month_below, months.month_above).mean(),
    }


def caught(record, chance):
    """The share found of the wrong hours of each kind of fault in CO2."""
    loaded = np.flatnonzero((record.get(LOAD) > 0.3 * np.nanmax(record.get(LOAD), initial=0)) & (record.get(CO2) > 0))
    for kind, hours, factor in (
        (("zero", 48, 0), ("frozen", 72, 1), ("spike", 1, 20)) if len(loaded) > BUSY_HOURS else ()
    ):
        rows, planted = loaded[chance.integers(len(loaded) - hours) :][:hours], record.values[CO2].copy()
        planted[rows] = factor * planted[rows[0]]
        wrong = record.steps[np.abs(planted - record.values[CO2]) > 0.05 * record.values[CO2]]
        found = [
            each for each in verdicts(replace(record, values=record.values | {CO2: planted})) if each["variable"] == CO2
        ]
        steps = [step for each in found for step in each["step"][each["reason"].astype(bool)]]
        yield from ((kind, is_found) for is_found in np.isin(wrong, steps))


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--states", nargs="+", type=str.lower, default=datasets.WEST, metavar="ST")
    arguments = parser.parse_args()
    files = datasets.campd(arguments.data, 2017, arguments.states)
    harness.build(workspace := harness.prepare(arguments.work / "gap_fills", files, studies=[]))
    with harness.intermediate(workspace) as built:
        periods = Periods(built, {"hour": built.table("unit_hours")}, built.table("unit_readings"))
        units = [unit_id for (unit_id,) in built.sql("select unit_id from units order by 1").fetchall()]
        records = periods.records("hour", units, with_mean_load=False)
        (years,) = built.sql(
            "select count(*) / 8760 from unit_hours where unit_id in ?", params=[list(records)]
        ).fetchone()
    facilities = [dict(own) for _, own in groupby(records.items(), lambda item: item[0].partition("/")[0])]

    start = time.process_time()
    for facility in facilities:
        list(fills(facility))
        for record in facility.values():
            list(verdicts(record))
    print(f"{(time.process_time() - start) / years:.3f} CPU-seconds per unit-year to screen and fill")

    chance, table = np.random.default_rng(0), {}
    cases = {name: (*outage, gaps) for name, outage in OUTAGES.items()} | {
        "nox, 11 weeks": (*OUTAGES["nox"], last_weeks)
    }
    for name, case in cases.items():
        table[name] = scores(pd.concat(rows for facility in facilities for rows in trial(facility, *case, chance)))
    print((100 * pd.DataFrame(table)).round(2).to_string())
    found = pd.DataFrame([each for record in records.values() for each in caught(record, chance)])
    print((100 * found.groupby(0)[1].mean()).round(1).to_dict())


if __name__ == "__main__":
    harness.run(main)
