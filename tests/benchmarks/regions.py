"""The default regional model beside both baselines at several cutoffs.

python tests/benchmarks/regions.py DATA [--tuning]

A panel whose files are not in DATA and cannot be fetched is left out.
"""

import sys
from pathlib import Path

import answers
import datasets
import harness
import numpy as np
import pandas as pd

sys.path.append(str(Path(__file__).parents[1] / "python"))

from builds import Models
from panels import as_series, before_test, regional_study
from stackhouse_ml.forecasters.baselines import BASELINES
from stackhouse_ml.forecasters.regional.changes import years_of
from stackhouse_ml.recipes.fitting import fit_recipe
from stackhouse_ml.recipes.presets import resolve
from stackhouse_ml.series import Steps

NEAR, FAR = range(8), range(19, 30)  # years after the first one predicted
ECONOMY = ["gdp", "population"]
KAYA = [*ECONOMY, "energy"]
STATE_DRIVERS = [*KAYA, "electricity", "coal_share", "hdd", "cdd"]
PROVINCE_DRIVERS = [*KAYA, "coal_share_pct"]
# The files that are built together, so that one dataset can borrow the drivers of another.
CHINA = ["ceads_provinces", "ceads_national", "meic", "nbs"]
INVENTORIES = ["edgar", "wdi_population", "climate_watch", "gcb", "eurostat"]
CASES = [
    ("US states", STATE_DRIVERS, [2006, 2009, 2013]),
    ("US states", KAYA, [2008, 2013]),
    ("US states", ECONOMY, [2008, 2013]),
    ("countries", KAYA, [1997, 2003, 2009, 2012]),
    ("countries", ECONOMY, [2000, 2009]),
    ("Chinese provinces", PROVINCE_DRIVERS, [2012, 2015, 2018]),
    ("meic", ECONOMY, [2018]),
    ("ceads_provinces", ECONOMY, [2018]),
    ("edgar", ["population"], [1984, 1990, 1996, 2002, 2008, 2011, 2014, 2017]),
    ("climate_watch_ghg", ["population"], [2013]),
    ("countries", [], [1981, 1989, 1997, 2005, 2012]),
    ("US states", [], [2004, 2007, 2010, 2013]),
    ("ceads_national", [], range(2005, 2018)),
    ("ceads_provinces", [], range(2005, 2018)),
]
FAR_CASES = [
    ("countries", KAYA, [1980, 1987, 1997]),
    ("countries", ECONOMY, [1975, 1982, 1989, 1996]),
    ("World Bank", ["gdp"], [1988, 1995]),
]
# The model's form was chosen on these.
TUNING = [
    ("US states", STATE_DRIVERS, [2011, 2016]),
    ("US states", KAYA, [2005, 2011, 2016]),
    ("US states", ECONOMY, [2005, 2011, 2016]),
    ("countries", KAYA, [1985, 1992, 2000, 2006]),
    ("countries", ECONOMY, [1985, 1993, 2005]),
    ("Chinese provinces", PROVINCE_DRIVERS, [2005, 2009]),
    ("Chinese provinces", KAYA, [2007, 2011, 2014]),
    ("Chinese provinces", ECONOMY, [2007, 2013]),
    ("gcb", ["population"], [1973, 1977, 1981, 1987, 1993, 1999, 2005, 2009, 2012]),
    ("wdi", ["population"], [2001, 2006, 2010, 2013]),
    ("US states", ["population"], [2005, 2008, 2011, 2014]),
    ("Chinese provinces", ["population"], [2003, 2007, 2011, 2014]),
    ("eurostat_ghg", ["population"], [2000, 2004, 2008]),
]


def read_panels(data):
    """The panels that carry their own drivers."""
    names = {"US states": "us_states", "countries": "owid", "Chinese provinces": "chinese_provinces"}
    found = {panel: datasets.available(data, name) for panel, name in names.items()}
    return {
        panel: answers.region_years(files).rename(columns={"primary_energy_consumption": "energy"})
        for panel, files in found.items()
        if files
    }


def published(files, workspace):
    """The datasets that a build finds in these files, with the population and GDP that they have or borrow."""
    if not files:
        return {}
    harness.prepare(workspace, files, studies=[])
    harness.build(workspace, "--indirect-selection", "cautious", "--select", "+region_years", "+region_drivers")
    years, drivers = Models(workspace)["region_years"], Models(workspace)["region_drivers"]
    keys = ["dataset", "region", "year"]
    drivers = drivers.replace({"variable": {"gdp_current_usd": "gdp", "gdp_current_cny": "gdp"}})
    wide = drivers[drivers.variable.isin(ECONOMY)].pivot(index=keys, columns="variable", values="value")
    panels = years.query("not is_aggregate").join(wide, on=keys).sort_values(keys).groupby("dataset")
    return {name: panel for name, panel in panels if panel.co2_tonnes.notna().any()}


def backtest(panel, known, first_year, years):
    study, recipe = regional_study(known=known, test_from=f"{first_year}-01-01"), resolve("default", "year", True)
    group = as_series(panel[panel.year < first_year + years.stop], study)
    group = [series for series in group if series.usable[series.ts < study.test_from].sum() >= 3]
    history = before_test(group, study)
    fit = fit_recipe(recipe, history, study)
    intervals = recipe.intervals.build().fit(history, fit.validations, study)
    baselines = {name: baseline().fit(history, study) for name, baseline in BASELINES.items()}

    frames = []
    for series, past in zip(group, history, strict=True):
        scored = series.usable & (years_of(series) >= first_year + years.start)
        steps = Steps.rolling(np.flatnonzero(scored), len(past), study)
        forecast, actual = fit.candidates[fit.champion].predict(series, steps), series.target[steps.row]
        lower, upper = intervals.bounds(series, forecast, [])
        columns = {"actual": actual, "covered": (lower <= actual) & (actual <= upper), "default": forecast.predicted}
        frames.append(
            pd.DataFrame(columns | {name: b.predict(series, steps).predicted for name, b in baselines.items()})
        )
    rows = pd.concat(frames)
    wape = {name: 100 * (rows[name] - rows.actual).abs().sum() / rows.actual.sum() for name in ["default", *baselines]}
    return wape | {"coverage": 100 * rows.covered.mean()}


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--tuning", action="store_true", help="the cutoffs on which the model's form was chosen")
    arguments = parser.parse_args()

    def built(folder, names):
        return published(datasets.available(arguments.data, *names), arguments.work / folder)

    panels = read_panels(arguments.data) | built("china", CHINA) | built("inventories", INVENTORIES)
    panels["World Bank"] = built("wdi", ["wdi_co2", "wdi_gdp"])["wdi"]
    tables = [(NEAR, TUNING)] if arguments.tuning else [(NEAR, CASES), (FAR, FAR_CASES)]
    rows = pd.DataFrame(
        {"to_year": years.stop, "panel": name, "drivers": len(known), "test_from": year}
        | backtest(panels[name], known, year, years)
        for years, listed in tables
        for name, known, cutoffs in listed
        if name in panels
        for year in cutoffs
    )
    print(rows.round(2).to_string(index=False))
    print(rows.drop(columns="test_from").groupby(["to_year", "panel", "drivers"]).mean().round(2).to_string())


if __name__ == "__main__":
    harness.run(main)
