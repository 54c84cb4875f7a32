"""A stack with concentrations alone, and a unit with a fuel log alone, beside a unit with stack data."""

from datetime import date

import pandas as pd
import pytest

from builds import built, connect
from report_blocks import page
from stackhouse.explorer.pages import Pages, Request
from stackhouse.report.sections import quality, totals
from stackhouse.report.source import Source
from stackhouse.report.subject import Subject
from stackhouse.workspace import Workspace

SHORT_TON, LIGNITE = 0.90718474, 11.9 * 0.101
SENSORS = [f"ambient_{letter}_pct" for letter in "abcdef"]
SETTINGS = f"""
studies: []
sources:
  - {{files: log.csv, table: fuel_use, entity: {{value: "<b>#1"}}, time: Day, fuel: {{value: lignite}},
     columns: {{t: fuel_tonnes}}}}
  - files: stack.csv
    table: unit_hours
    entity: {{value: GT}}
    time: Time
    running: {{column: Load, above: 5}}
    columns: {{Load: gross_load_mw, NOx: nox_ppm, {", ".join(f"{name}: {name}" for name in SENSORS)}}}
"""
HOURS = pd.DatetimeIndex([*pd.date_range("2023-01-01", periods=48, freq="h"), "2023-12-31 23:00"])
# In January the turbine is off for a day, and then its NOx alternates between 30 and 50 ppm.
STACK = pd.DataFrame(
    {"Time": HOURS, "Load": [0] * 24 + [90] * 25, "NOx": [1] * 24 + [30, 50] * 12 + [70]}
    | dict.fromkeys(SENSORS, range(49))
)
FILES = {
    "stack.csv": STACK.to_csv(index=False),
    "log.csv": pd.DataFrame({"Day": pd.date_range("2023-03-01", "2023-04-30"), "t": 100}).to_csv(index=False),
    "daily.csv": "Facility ID,Unit ID,Date,Gross Load (MWh),CO2 Mass (short tons),NOx Mass (short tons)\n"
    + "".join(f"1,A,2023-02-{day:02},100,100,0.1\n" for day in range(1, 29)),
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return built(tmp_path_factory.mktemp("without_mass"), FILES, SETTINGS)


@pytest.fixture(scope="module")
def database(workspace):
    with connect(workspace.root) as connection:
        yield connection


def test_a_year_is_named_with_the_months_that_each_total_covers(database):
    with database.cursor() as cursor:
        tiles = dict(totals.tiles(Source.about(cursor, None)))

    assert tiles["CO₂ in 2023 (Feb to Apr)"] == f"{2800 * SHORT_TON + 6100 * LIGNITE:,.0f} t"
    assert tiles["NOx in 2023 (Feb)"] == f"{2.8 * SHORT_TON:.2f} t"


def test_logged_fuel_is_not_called_a_filled_gap(database):
    row = page(database, section=quality)["From the stack data to the totals"].frame.iloc[0]

    assert row["Gaps filled (t)"] == 0
    assert row["Added from the fuel log (t)"] == pytest.approx(6100 * LIGNITE)
    assert row.iloc[2:-1].sum() == pytest.approx(row["Total to report (t)"])


def test_a_stack_with_no_mass_shows_its_concentrations_while_running(database):
    drawn = page(database, "GT")["Monthly concentrations"].plot.data

    assert list(zip(drawn.panel, drawn.ts.dt.month, drawn.value, strict=True)) == [
        ("NOx (ppm)", 1, 40),
        ("NOx (ppm)", 12, 70),
    ]


def test_a_day_draws_the_concentration_before_the_other_sensors(workspace):
    (figure,) = Pages(Workspace(workspace.root)).page(Request(Subject("day", "GT", date(2023, 1, 2)))).figures

    assert list(figure.plot.data.panel.cat.categories[:2]) == ["Gross load (MW)", "NOx (ppm)"]
