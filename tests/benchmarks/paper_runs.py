"""Runs the papers' recipes on real data through `stackhouse build`, and prints their scores.

python tests/benchmarks/paper_runs.py DATA RUN...

Each run builds cold, in a workspace of its name in the work folder.
"""

from dataclasses import dataclass, field

import datasets
import harness
from cases import CASES

from stackhouse.jobs.studies.defaults import DISPATCH, TURBINE_SENSORS

# Minnesota: Allen S King (coal), High Bridge (combined cycle) and Solway, the peaker that ran the most.
UNITS = ["1915/1", "1912/7", "7947/1"]
WEATHER = {"temp": {"name": "ambient_temperature_c", "unit": "K"}, "rain_1h": "rain_mm", "clouds_all": "cloud_pct"}

METRICS = (
    "select study, entity, model, is_champion, n, mae, rmse, r2, mape_pct, coverage from metrics order by 1, 2, mae"
)
FEATURES = """
    select study, entity, string_agg(feature, ', ') filter (is_kept) as kept
    from feature_selection group by study, entity, stage_number
    qualify stage_number = max(stage_number) over (partition by study, entity) order by all"""
ABLATIONS = "select entity, ablation, variant, model, period, features, mae, rmse, mape_pct, study from ablations"
OVER_SEEDS = """
    select regexp_replace(study, '_[0-9]+$', '') as study, model, count(*) as seeds,
        avg(rmse) as rmse, stddev(rmse) as rmse_std, avg(mae) as mae, avg(r2) as r2
    from metrics group by all order by 1, 4"""
OVER_REGIONS = """
    select study, model, 100 * sum(mae * n) / sum(mean_actual * n) as wape_pct,
        1 - sum(mse * n) / sum(n) / (select var_pop(actual) from predictions where study = metrics.study) as r2
    from metrics group by study, model order by all"""


@dataclass(frozen=True)
class Run:
    studies: list[dict]
    queries: list[str]
    files: list[str] = field(default_factory=list)  # names in datasets.FILES
    states: list[str] = field(default_factory=list)  # of EPA's hours of 2017
    sources: list[dict] = field(default_factory=list)


def plant_study(name, known, recipe, table="unit_hours"):
    fixed = {"target": "co2_tonnes", "horizon": 1, "test_from": "2017-10-01", "entities": UNITS}
    return {"name": name, "table": table, "known": known, "recipe": recipe} | fixed


def turbine_study(name, pollutant, recipe, **changes):
    fixed = {"known": TURBINE_SENSORS, "horizon": "all", "test_from": "2014-01-01"}
    return {"name": name, "target": f"{pollutant}_mg_per_m3", "recipe": recipe} | fixed | changes


def plant_run(preset, known, table="unit_hours", **changes):
    studies = [plant_study(recipe, known, recipe, table) for recipe in (preset, "default")]
    return Run(**{"states": ["mn"], "studies": studies, "queries": [METRICS, FEATURES, ABLATIONS]} | changes)


ABLATED = {
    "preset": "three_stage",
    "candidates": ["xgboost"],
    "analyses": ["stage_ablation", "order_ablation", "lag_ablation", "constraint_ablation", "leakage_check"],
}
SWARM_OR_NOT = {
    "preset": "ipso_ffnn",
    "candidates": {"no_swarm": {"use": "ipso_ffnn", "particles": 0}, "lstm": None, "svr": None, "knn": None},
    "analyses": None,
}
RUNS = {
    "three_stage": plant_run("three_stage", [*DISPATCH, "heat_input_gj"]),
    "three_stage_no_heat": plant_run("three_stage", DISPATCH),
    "three_stage_ablations": Run(
        [plant_study("ablated", DISPATCH, ABLATED) | {"entities": UNITS[1:2]}], [ABLATIONS], states=["mn"]
    ),
    "daily_unit": plant_run(
        "daily_unit",
        ["generation_mwh", "operating_time_hours", "ambient_temperature_c", "rain_mm", "cloud_pct"],
        "unit_days",
        files=["weather"],
        sources=[
            {
                "files": "Metro*.csv",
                "table": "unit_hours",
                "entities": UNITS,
                "time": "date_time",
                "timezone": "America/Chicago",
                "columns": WEATHER,
            }
        ],
    ),
    "ipso_ffnn": Run(
        [turbine_study(f"{gas}_{recipe}", gas, recipe) for gas in ("co", "nox") for recipe in ("ipso_ffnn", "default")],
        [METRICS, FEATURES, ABLATIONS],
        files=["turbine"],
    ),
    "ipso_ffnn_seeds": Run(
        [
            turbine_study(f"{gas}_{split}_{seed}", gas, SWARM_OR_NOT, split=split, seed=seed, explain="none")
            for gas in ("co", "nox")
            for split in ("time", "random")
            for seed in range(5)
        ],
        [OVER_SEEDS],
        files=["turbine"],
    ),
    "stacking": Run(
        [CASES["us_states"].study(split) | {"recipe": "stacking", "split": split} for split in ("time", "random")],
        [OVER_REGIONS],
        files=["us_states"],
        sources=CASES["us_states"].sources(),
    ),
}


def build(run, data, workspace):
    """Builds cold, and returns a connection to what was published."""
    files = datasets.campd(data, 2017, run.states) + [file for name in run.files for file in datasets.find(data, name)]
    cost = harness.build(harness.prepare(workspace, files, cold=True, sources=run.sources, studies=run.studies))
    print(f"{workspace.name}: {cost['seconds']:.0f} s wall, {cost['cpu_seconds']:.0f} s CPU")
    return harness.published(workspace)


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("runs", nargs="+", choices=RUNS, metavar="RUN", help=", ".join(RUNS))
    arguments = parser.parse_args()
    for name in arguments.runs:
        with build(RUNS[name], arguments.data, arguments.work / name) as warehouse:
            for query in RUNS[name].queries:
                print(warehouse.sql(query).df().round(4).to_string(index=False), end="\n\n")


if __name__ == "__main__":
    harness.run(main)
