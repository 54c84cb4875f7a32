"""The questions that Stackhouse and its peers answer: which files, which study, and which rows are scored."""

from dataclasses import dataclass

import answers
import datasets
import pandas as pd
from answers import GENERATION, HOURS, LOAD

# The hours that `stackhouse fetch campd` must get: years, and states.
CAMPD = {
    "utah_montana_2020": ([2020], ["mt", "ut"]),
    "idaho_2018": ([2017, 2018], ["id"]),
    "west_2017": ([2017], datasets.WEST),
    "missouri_2017": ([2017], ["mo"]),
    "fleet_2017": ([2017], datasets.FLEET),
}
# An entity is scored if it has this many measured running periods before the test, and this many in it.
LEAST_PERIODS = {"unit_hours": (500, 100), "unit_days": (90, 10), "region_years": (10, 1)}
REGION_YEARS = {"owid": (1990, 2016), "us_states": (1997, 2020)}


@dataclass(frozen=True)
class Case:
    title: str
    dataset: str
    target: str
    known: list
    test_from: str
    horizon: int | str = 24
    table: str = "unit_hours"

    def files(self, data):
        if self.dataset not in CAMPD:
            return datasets.find(data, self.dataset)
        years, states = CAMPD[self.dataset]
        return [file for year in years for file in datasets.campd(data, year, states)]

    def study(self, name):
        keys = ["table", "target", "known", "horizon", "test_from"]
        return {"name": name} | {key: getattr(self, key) for key in keys}

    def sources(self):
        """The settings that describe a file whose layout Stackhouse does not know."""
        if self.dataset != "us_states":
            return []
        columns = {name: name for name in self.known} | {"co2": {"name": self.target, "unit": "Mt"}}
        return [{"files": "us_states.csv", "table": self.table, "entity": "region", "time": "year", "columns": columns}]

    def read(self, data):
        """The columns entity, ts, y and the known inputs, in order of entity and time."""
        files = self.files(data)
        if self.dataset in CAMPD:
            rows = (answers.epa_days if self.table == "unit_days" else answers.epa_hours)(files, self.target)
        elif self.dataset == "turbine":
            rows = answers.turbine_hours(files)
        else:
            first, last = REGION_YEARS[self.dataset]
            rows = answers.region_years(files).query(f"{first} <= year <= {last} and co2 > 0").dropna(subset=self.known)
            rows = rows[rows.groupby("entity").year.transform("size") == last - first + 1]
        rows = rows.rename(columns={self.target: "y"}).astype({"ts": "datetime64[us]"})
        return rows[["entity", "ts", "y", *self.known]].sort_values(["entity", "ts"], ignore_index=True)

    def scored(self, rows):
        """The measured rows of the test. Where the plan says that a unit is off, its zero earns no credit."""
        rows = rows.dropna()
        is_running = rows[HOURS] > 0 if HOURS in self.known else rows.y > 0
        is_test = rows.ts >= pd.Timestamp(self.test_from)
        has_output = rows[[name for name in self.known if name in (LOAD, GENERATION)]].gt(0).all(axis=1)
        before, after = (
            (is_running & has_output & side).groupby(rows.entity).transform("sum") for side in (~is_test, is_test)
        )
        least_before, least_after = LEAST_PERIODS[self.table]
        has_enough = (before >= least_before) & (after >= least_after)
        return rows[is_test & has_enough & (is_running | (HOURS not in self.known))]

    def error(self, actual, predicted):
        """MAE for a concentration, and WAPE in percent for a mass."""
        mae = (predicted - actual).abs().mean()
        return mae if self.target.endswith("_per_m3") else 100 * mae / actual.mean()


def plant_cases(place, dataset, test_from):
    return [
        Case(f"{place}: hourly CO2", dataset, "co2_tonnes", [LOAD, HOURS], test_from),
        Case(f"{place}: hourly NOx", dataset, "nox_kg", [LOAD, HOURS], test_from),
        Case(f"{place}: hourly CO2, no plan", dataset, "co2_tonnes", [], test_from),
        Case(f"{place}: daily CO2", dataset, "co2_tonnes", [GENERATION, HOURS], test_from, 1, "unit_days"),
    ]


def turbine_case(title, gas, horizon):
    sensors = list(answers.TURBINE_SENSORS.values())
    return Case(f"Turbine: {title}", "turbine", f"{gas}_mg_per_m3", sensors, "2014-01-01", horizon)


def region_case(title, dataset, drivers, test_from):
    return Case(title, dataset, "co2_tonnes", ["gdp", "population", *drivers], test_from, "all", "region_years")


def named(names, cases):
    return dict(zip(names.split(), cases, strict=True))


# No constant of the default models may be chosen with these scores in view. If one is, move the case to SEEN.
UNSEEN = {
    **named(
        "co2_2020 nox_2020 no_plan_2020 daily_2020",
        plant_cases("Utah and Montana 2020", "utah_montana_2020", "2020-10-01"),
    ),
    **named("co2_2018 nox_2018", plant_cases("Idaho 2018", "idaho_2018", "2018-01-01")[:2]),
}
SEEN = {
    **named("co2_hourly nox_hourly co2_no_plan co2_daily", plant_cases("West 2017", "west_2017", "2017-10-01")),
    "nox_seasonal": Case("Missouri 2017: hourly NOx", "missouri_2017", "nox_kg", [LOAD, HOURS], "2017-04-01"),
    "turbine_nox": turbine_case("NOx", "nox", 24),
    "turbine_co": turbine_case("CO", "co", 24),
    "turbine_nox_frozen": turbine_case("NOx, no reading for two years", "nox", "all"),
    "turbine_co_frozen": turbine_case("CO, no reading for two years", "co", "all"),
    "countries": region_case("Countries 2009-16: CO2", "owid", ["primary_energy_consumption"], "2009-01-01"),
    "us_states": region_case(
        "US states 2013-20: CO2", "us_states", ["energy", "electricity", "coal_share", "hdd", "cdd"], "2013-01-01"
    ),
}
FLEET = {"co2_fleet": Case("Fleet 2017: hourly CO2", "fleet_2017", "co2_tonnes", [LOAD, HOURS], "2017-10-01")}
CASES = UNSEEN | SEEN | FLEET
