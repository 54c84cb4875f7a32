"""Scores alerts on real units, with faults planted after each one's 60th operating day.

python tests/benchmarks/alerts.py DATA
"""

import time
from dataclasses import replace

import datasets
import duckdb
import harness
import numpy as np
import pandas as pd

from stackhouse.jobs.monitoring.bands import read_bands
from stackhouse_ml.monitoring.alerts import amount_watches, shift_alerts
from stackhouse_ml.monitoring.bands import CO2, DAY, HEAT, NOX, SO2

# No constant was chosen on these states.
CONFIRMATION = ["ID", "MT", "UT", "WY"]
BUSY_HOURS, FIRST_DAY, DAYS_TO_DETECT = 2000, 60, 14
FAULTS = {
    "flow +5%": ([CO2, HEAT, NOX, SO2], 1.05, "flow_monitor"),
    "flow -5%": ([CO2, HEAT, NOX, SO2], 0.95, "flow_monitor"),
    "CO2 alone +5%": ([CO2], 1.05, "analyser"),
    "NOx doubled": ([NOX], 2, "controls_off"),
}


def alerts_of(bands):
    return list(shift_alerts(amount_watches(bands), [], has_ozone_season=True))


def outcome(bands, days, chance, variables, factor, cause):
    at = chance.integers(FIRST_DAY, len(days) - DAYS_TO_DETECT)
    scale = np.where(bands.day >= days[at], factor, 1)
    measured = {name: values * scale if name in variables else values for name, values in bands.measured.items()}
    for alert in alerts_of(replace(bands, measured=measured)):
        if alert["variable"] == variables[0] and days[at] <= alert["detected_ts"] < days[at + DAYS_TO_DETECT]:
            return {
                "found": 1,
                "start within a day": abs(alert["start_ts"].astype("datetime64[D]") - days[at]) <= DAY,
                "right cause": alert["likely_cause"] == cause,
            }
    return {"found": 0}


def main():
    arguments = harness.parser(__doc__).parse_args()
    files = datasets.campd(arguments.data, 2017, datasets.FLEET)
    harness.build(workspace := harness.prepare(arguments.work / "alerts", files, studies=[]))
    folder = workspace / "output" / "parquet"
    states = dict(duckdb.read_parquet(str(folder / "units.parquet")).select("unit_id, state").fetchall())
    chance, units, outcomes, seconds = np.random.default_rng(0), [], [], 0.0
    for unit_id, bands in read_bands(duckdb.read_parquet(str(folder / "unit_load_bands.parquet"))):
        group = "confirmation" if states[unit_id] in CONFIRMATION else "development"
        is_sound = bands.is_steady & (bands.generation > 0) & (bands.measured.get(CO2, 0) > 0)
        is_busy = bands.hours[is_sound].sum() >= BUSY_HOURS and NOX in bands.measured
        start = time.process_time()
        units.append({"group": group, "is_busy": is_busy, "alerts": len(alerts_of(bands))})
        seconds += time.process_time() - start
        for name, fault in FAULTS.items() if is_busy else ():
            outcomes.append(
                {"group": group, "fault": name} | outcome(bands, np.unique(bands.day[is_sound]), chance, *fault)
            )
    print(
        (100 * pd.DataFrame(outcomes).set_index(["group", "fault"]).astype(float).groupby(level=[0, 1]).mean()).round()
    )
    for keys in (["group"], ["group", "is_busy"]):
        print(pd.DataFrame(units).groupby(keys).alerts.agg(["size", "mean"]).round(2))
    print(f"{seconds / len(units):.3f} CPU seconds a unit")


if __name__ == "__main__":
    harness.run(main)
