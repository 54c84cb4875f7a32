"""Times the selection of `three_stage` against scikit-learn's RFECV with a 100-tree forest, on the same frames.

python tests/benchmarks/selection_speed.py DATA [--rows N]

The frames are those of paper_runs.py's three units. Each selection is judged by the test error of the same
100-tree forest, fitted to the whole history. Plain RFECV takes minutes on each frame, hence `--rows`.
"""

import sys
import time
from pathlib import Path

import datasets
import harness
import pandas as pd
from paper_runs import DISPATCH, UNITS
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFECV
from sklearn.model_selection import TimeSeriesSplit

from stackhouse_ml.metrics import scores
from stackhouse_ml.recipes.choosing import run_stage
from stackhouse_ml.recipes.inputs import Inputs
from stackhouse_ml.recipes.presets import resolve
from stackhouse_ml.splits import split_at

sys.path.append(str(Path(__file__).parents[1] / "python"))
from support import make_series, make_study

RECIPE = resolve("three_stage", "hour", has_known=True)
# Plain RFECV takes longer with every feature.
FEATURES = RECIPE.features.model_copy(update={"efficiency": False, "accumulated_ramps": ()})
RECIPE = RECIPE.model_copy(update={"features": FEATURES})
HOURS = """
    select ts, gross_load_mw, operating_time_hours, heat_input_gj,
        case when co2_basis = 'measured' then co2_tonnes end as co2_tonnes
    from unit_hours where unit_id = ? order by ts"""


def forest():
    return RandomForestRegressor(n_estimators=100, random_state=0)


def three_stage(X, y):
    for stage in RECIPE.selection.values():
        X = X.loc[:, run_stage(stage, X, y, seed=0)[1]]
    return list(X)


def plain_rfecv(X, y):
    return list(RFECV(forest(), cv=TimeSeriesSplit(3)).fit(X, y).get_feature_names_out())


def compare(hours, known, rows):
    study = make_study(known=known, horizon=1, test_from="2017-10-01")
    series = make_series(hours, study, RECIPE.features)
    history, [test] = split_at([series], study.test_from, study)
    training = Inputs(RECIPE).prepare(history, study)
    X, y, later = training.offered, training.y, training.inputs.matrix(series, test)
    for method in (three_stage, plain_rfecv):
        start = time.process_time()
        kept = method(X[-rows:], y[-rows:])
        seconds = time.process_time() - start
        print(f"{method.__name__} kept, in {seconds:.1f} s: {kept}", flush=True)
        errors = scores(series.target[test.row], forest().fit(X[kept], y).predict(later[kept]))
        yield {"method": method.__name__, "seconds": seconds, "features": len(kept)} | errors


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--rows", type=int, default=800, help="the latest training rows that both select on")
    arguments = parser.parse_args()
    files = datasets.campd(arguments.data, 2017, ["mn"])
    harness.build(workspace := harness.prepare(arguments.work / "selection_speed", files, studies=[]))
    with harness.published(workspace) as warehouse:
        hours = {unit: warehouse.execute(HOURS, [unit]).df() for unit in UNITS}
    results = pd.DataFrame(
        {"unit": unit, "heat_input": "heat_input_gj" in known} | result
        for known in ([*DISPATCH, "heat_input_gj"], DISPATCH)
        for unit in UNITS
        for result in compare(hours[unit], known, arguments.rows)
    ).set_index(["method", "heat_input", "unit"])
    print(results.round(4).to_string())
    ours, plain = results.loc["three_stage"], results.loc["plain_rfecv"]
    change_pct = 100 * (ours[["mae", "rmse"]] / plain[["mae", "rmse"]] - 1)
    print(change_pct.add_suffix("_change_pct").assign(speed_up=plain.seconds / ours.seconds).round(1).to_string())


if __name__ == "__main__":
    harness.run(main)
