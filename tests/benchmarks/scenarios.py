"""How the default baseline would have fared, whether required rates meet their targets, and what a simulation costs.

python tests/benchmarks/scenarios.py DATA
"""

import resource
import sys
import time
from pathlib import Path

import harness
import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "python"))

from pathways import simulated
from regions import ECONOMY, KAYA, STATE_DRIVERS, read_panels

YEARS, RECORD = 18, 10
TUNING_YEARS = [1975, 1980, 1985, 1994, 1996, 2004, 2007]  # of countries, on which `scenarios/trends.py` was fitted
CASES = [
    ("countries", KAYA, [1990, 2000]),
    ("countries", ECONOMY, [1990, 2000]),
    ("countries", ["gdp"], [1990, 2000]),
    ("countries", [], [1990, 2000]),
    ("US states", KAYA, [2007, 2012]),
    ("Chinese provinces", KAYA, [2006, 2012]),
    ("countries", KAYA, TUNING_YEARS),
]
# The constants for studies with no population were fitted this far ahead.
LONG_YEARS, LONG_CASES = 40, [("countries", [], TUNING_YEARS)]
TARGETS = [
    {"name": "cut", "cut_percent": 50, "against": 2005, "by": 2040},
    {"name": "peak", "peak_by": 2030},
    {"name": "budget", "budget": 80e9, "from": 2021, "by": 2050},
    {"name": "intensity", "cut_percent": 70, "against": 2005, "by": 2035, "per": "gdp"},
]


def hindcast(panel, known, base_year, years):
    """The mean absolute log error, with nothing known after the base year."""
    record = panel[panel.year.between(base_year - RECORD + 1, base_year)]
    is_whole = (record[["co2_tonnes", *known]] > 0).all(axis=1).groupby(record.region).sum() == RECORD
    panel = panel[panel.region.isin(is_whole.index[is_whole])]
    settings = {"pathways": [{"name": "baseline"}], "base_year": base_year, "end_year": base_year + years}
    paths = simulated(panel, known, **settings)["region_paths"].reset_index(names="region")
    rows = paths.assign(year=paths.ts.dt.year).merge(panel[panel.co2_tonnes > 0], on=["region", "year"])
    logs = np.log(panel[panel.co2_tonnes > 0].pivot(index="region", columns="year", values="co2_tonnes"))
    held = rows.region.map(logs[base_year])
    growth = (held - rows.region.map(logs[base_year - RECORD + 1])) / (RECORD - 1)
    guesses = {"baseline": np.log(rows.p50), "held": held, "trend": held + growth * (rows.year - base_year)}
    errors = {name: (guess - np.log(rows.co2_tonnes)).abs().mean() for name, guess in guesses.items()}
    return errors | {"coverage": rows.co2_tonnes.between(rows.p05, rows.p95).mean(), "regions": rows.region.nunique()}


def chances_at_required_rates(states, lever):
    """Each region's rate is run as a pathway for that region, and the total's for all of them."""
    for target in TARGETS:
        settings = {"targets": [target | {"lever": lever}], "draws": 3000}
        first = simulated(states, STATE_DRIVERS, pathways=[{"name": "baseline"}], **settings)["target_checks"]
        first = first.dropna(subset="required_rate_pct")
        rates = [{"driver": lever, "percent": row.required_rate_pct} for row in first.itertuples()]
        own = [rate | {"regions": [name]} for rate, name in zip(rates, first.index, strict=True) if name[0] != "("]
        pathways = [{"name": "own", "rates": own}, {"name": "total", "rates": rates[-1:]}]
        again = simulated(states, STATE_DRIVERS, pathways=pathways, **settings)["target_checks"]
        chances = again[again.is_total == (again.scenario == "total")].chance.reindex(first.index)
        yield {
            "lever": lever,
            "target": target["name"],
            "rows": len(chances),
            "low": chances.min(),
            "high": chances.max(),
        }


def time_scenarios(states):
    for targets in ([], TARGETS):
        start = time.process_time()
        simulated(states, STATE_DRIVERS, draws=3000, targets=targets)
        seconds, megabytes = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(f"51 regions, 3 scenarios, {len(targets)} targets: {seconds:.1f} CPU-s, {megabytes:.0f} MB at most")


def main():
    panels = read_panels(harness.parser(__doc__).parse_args().data)
    if "US states" in panels:
        time_scenarios(panels["US states"])  # first, while the peak of memory is its own
        levers = ["carbon_intensity", "energy_intensity", "coal_share"]
        harness.print_table([row for lever in levers for row in chances_at_required_rates(panels["US states"], lever)])
    rows = [
        {"panel": name, "drivers": " ".join(known), "base_year": year, "years": years}
        | hindcast(panels[name], known, year, years)
        for years, listed in [(YEARS, CASES), (LONG_YEARS, LONG_CASES)]
        for name, known, base_years in listed
        if name in panels
        for year in base_years
    ]
    harness.print_table(rows, decimals=3)


if __name__ == "__main__":
    harness.run(main)
