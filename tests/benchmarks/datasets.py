"""Finds the public files that a benchmark needs, anywhere under a data folder, and fetches those that it lacks."""

import sys

FLEET = ["az", "co", "dc", "id", "mn", "mt", "nd", "nh", "ny", "or", "ut", "vt", "wv", "wy"]
WEST = ["id", "mt", "ut", "wy"]

# For each file: the dataset of `stackhouse fetch` that brings it, the name that it then has, and other copies' names.
# Where the dataset is None, docs/benchmarks.md says where the file comes from.
FILES = {
    "turbine": ("turbine", ["gas-turbine-*.zip", "gt_20??.csv"]),
    "owid": ("owid", ["owid-co2-data.csv", "owid-co2-data.csv.zip"]),
    "edgar": ("edgar", ["EDGAR_2024_GHG_booklet_2024.xlsx"]),
    "wdi_co2": ("wdi", ["API_EN.GHG.CO2.MT.CE.AR5*"]),
    "wdi_gdp": ("wdi", ["API_NY.GDP.MKTP.CD*"]),
    "wdi_population": ("wdi", ["API_SP.POP.TOTL*", "API_19_*"]),
    "us_states": (None, ["us_states.csv"]),
    "chinese_provinces": (None, ["cn_official.csv"]),
    "ceads_provinces": (None, ["Emission_Inventories_for_30_Provinces_*.xlsx"]),
    "ceads_national": (None, ["China_CO2_Inventory_*.xlsx"]),
    "meic": (None, ["*MEIC*.xlsx"]),
    "nbs": (None, ["NBS_*.csv"]),
    "climate_watch": (None, ["*historical_emissions.csv"]),
    "gcb": (None, ["National_Carbon_Emissions_*.xlsx"]),
    "eurostat": (None, ["*env_air_gge*.tsv"]),
    "weather": (None, ["Metro_Interstate_Traffic_Volume.csv"]),
    "waste_coal_days": (None, ["daily-emissions-PA-waste.csv"]),
}


def campd(data, year, states):
    """EPA's hours, as one file for each state, or as the twelve monthly files that EPA used to publish."""
    files = []
    for state in states:
        patterns = [f"emissions-hourly-{year}-{state}.csv", f"*{year}{state}[01][0-9].*"]
        if not first_found(data, patterns):
            download("campd", data, [year], [state])
        files += first_found(data, patterns)
    return files


def find(data, name):
    dataset, patterns = FILES[name]
    if dataset and not first_found(data, patterns):
        download(dataset, data)
    if not (files := first_found(data, patterns)):
        raise FileNotFoundError(f"{data} has no {patterns[0]}. docs/benchmarks.md says where it comes from.")
    return files


def available(data, *names):
    """The files of those names that are there or can be fetched. It says which it goes without."""
    files = []
    for name in names:
        try:
            files += find(data, name)
        except FileNotFoundError as error:
            print(f"Going without {name}: {error}", file=sys.stderr)
    return files


def first_found(data, patterns):
    """The files of the first pattern that has any. Of several copies with one name, it takes one."""
    for pattern in patterns:
        if files := {file.name: file for file in sorted(data.rglob(pattern))}:
            return [files[name] for name in sorted(files)]
    return []


def download(dataset, data, *selection):
    # The peers import this module too, and their environment has no Stackhouse.
    from stackhouse.fetch import fetch

    for file in fetch(dataset, data, *selection):
        print(f"Fetched {file}", file=sys.stderr)
