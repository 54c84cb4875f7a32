"""Replays week-long forecasts on real units, with the load that followed as the plan and with no events.

    python tests/benchmarks/forecasts.py DATA [CASE...]

A forecast is made on the 1st and the 16th of each month after test_from, from the readings before that day.
"""

import sys
from dataclasses import replace
from pathlib import Path

import harness
import numpy as np
import pandas as pd
from cases import CASES

sys.path.append(str(Path(__file__).parents[1] / "python"))

from stackhouse_ml.cache import Cache
from stackhouse_ml.engine.group import run_group
from stackhouse_ml.forecasters.baselines import RecentFactor
from stackhouse_ml.recipes.presets import resolve
from stackhouse_ml.series import Steps
from support import make_series, make_study

WEEK = 168


def weeks(series, study, recipe):
    cache, baseline = Cache(), RecentFactor().fit([series.before(series.row_at(study.test_from))], study)
    days = pd.date_range(study.test_from, series.ts[-WEEK])
    for cutoff in map(series.row_at, days[days.day.isin([1, 16])].to_numpy()):
        rows = np.flatnonzero(series.usable[cutoff : cutoff + WEEK]) + cutoff
        if len(rows):
            seen = replace(series.before(cutoff + WEEK).hiding(slice(cutoff, None)), planned_from=cutoff)
            made = run_group([seen], study, recipe, cache)["predictions"].to_pandas().query("kind == 'forecast'")
            factor = baseline.predict(series, Steps.at(rows, np.full_like(rows, cutoff), study)).predicted
            yield made.set_index("ts").loc[series.ts[rows]].assign(actual=series.target[rows], recent_factor=factor)


def summary(rows):
    errors = rows[["predicted", "recent_factor"]].sub(rows.actual, axis=0).abs().sum() / rows.actual.sum()
    inside = rows.actual.between(rows.lower_bound, rows.upper_bound)
    unreached = rows.actual.between(rows.lower_bound + rows.reach_below, rows.upper_bound - rows.reach_above)
    return pd.Series(
        {"rows": len(rows), **100 * errors, "inside": 100 * inside.mean(), "with no reach": 100 * unreached.mean()}
    )


def replay(name, data):
    case = CASES[name]
    study = make_study(target=case.target, known=case.known, test_from=case.test_from, explain="none")
    recipe = resolve("default", study.grain, has_known=True)
    hours = case.read(data)
    frames = hours[hours.entity.isin(case.scored(hours).entity)].rename(columns={"y": study.target}).groupby("entity")
    group = (make_series(rows, study, recipe.features, entity) for entity, rows in frames)
    rows = pd.concat(week for series in group for week in weeks(series, study, recipe)).reset_index()
    has_states = (rows.reach_below + rows.reach_above).groupby([rows.entity, rows.cutoff]).transform("max") > 0
    print(f"{name}: WAPE, and hours inside the 90% interval, in percent")
    parts = {
        "all": rows,
        "another state seen": rows[has_states.to_numpy()],
        "1 October": rows[rows.cutoff == "2017-10-01"],
    }
    print(pd.DataFrame({part: summary(own) for part, own in parts.items()}).T.round(1).to_string(), flush=True)


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("cases", nargs="*", default=["nox_seasonal"], metavar="CASE", help="hourly, with a plan")
    arguments = parser.parse_args()
    for name in arguments.cases:
        replay(name, arguments.data)


if __name__ == "__main__":
    harness.run(main)
