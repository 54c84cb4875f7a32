"""The report's totals for awkward units, against figures worked by hand and against the export."""

import pandas as pd
import pytest

from builds import built, connect
from report_blocks import page
from stackhouse.export.sheets import read_sheets
from stackhouse.report.page import Figure, Table
from stackhouse.report.sections import attention, performance, quality, totals
from stackhouse.report.source import Source

SHORT_TON, LIGNITE = 0.90718474, 11.9 * 0.101
DAYS = pd.date_range("2023-01-01", "2023-12-31")
DASH = "\N{EN DASH}"
SETTINGS = """
studies: []
accounting: {units: {3/all: {method: fuel}}}
sources:
  - {files: log.csv, table: fuel_use, entity: Unit, time: Day, fuel: {value: lignite}, columns: {t: fuel_tonnes}}
"""


def each(template, days=DAYS):
    return "".join(template.format(day.date()) + "\n" for day in days)


FILES = {
    "daily.csv": "Facility Name,Facility ID,Unit ID,Date,Sum of the Operating Time,Gross Load (MWh),"
    "CO2 Mass (short tons),NOx Mass (short tons)\n"
    + each("One,1,coal,{},24,1000,1000,1")
    + each("One,1,nox,{},10,100,,0.1")
    + each("One,1,silent,{},22,100,,")
    + each("One,1,idle,{},0,,,")
    # In June this unit burns fuel for one day and generates next to nothing.
    + each("Two,2,A,{},24,100,100,0.1", DAYS[DAYS.month != 6])
    + each("Two,2,A,{},0,,,", DAYS[DAYS.month == 6][1:])
    + "Two,2,A,2023-06-01,9,0.5,20,0.01\n"
    + each("Three,3,A,{},24,100,100,0.1")
    + each("Four,4,A,{},24,100,,")
    + each("Closed,5,A,{},24,100,100,0.1", pd.date_range("2018-12-30", "2019-01-10")),
    "hourly.csv": "Facility Name,Facility ID,Unit ID,Date,Hour,Operating Time,Gross Load (MW),CO2 Mass (short tons),"
    "CO2 Mass Measure Indicator\n"
    + "".join(f"Peaker,6,GT,2023-07-01,{hour},1,{20 + hour},{12 + hour / 2},LME\n" for hour in range(8)),
    "log.csv": "Unit,Day,t\n" + "".join(each(f"{facility}/all,{{}},100") for facility in (2, 3, 4)),
}


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with connect(built(tmp_path_factory.mktemp("plants"), FILES, SETTINGS).root) as connection:
        yield connection


def cells(table: Table):
    """As printed, by the ID of the unit."""
    return pd.DataFrame(table.rows, [link.subject.id for link in table.frame.Unit], table.frame.columns)


@pytest.fixture(scope="module")
def overview(database):
    return page(database)


def test_every_unit_has_one_row_with_its_plants_name_and_its_latest_year(overview):
    units = cells(overview["Units"])

    assert " ".join(sorted(units.index)) == "1/coal 1/idle 1/nox 1/silent 2/A 2/all 3/A 3/all 4/A 4/all 5/A 6/GT"
    assert units.Unit["1/coal"] == "One (1/coal)"
    assert units.Unit["2/all"] == "Two (2/all)"
    assert units["Interval (t)"]["3/all"].split() == ["-2,193", "/", "+2,193"]  # 5% of a fuel log
    assert units.Year["5/A"] == "2019"
    assert units["CO₂ (t)"]["1/coal"] == f"{365_000 * SHORT_TON:,.0f}"


@pytest.mark.parametrize(
    ("unit", "co2", "method", "measured"),
    [
        ("1/silent", DASH, "No data on mass emitted", DASH),
        ("1/nox", DASH, "No CO₂ data", DASH),
        ("1/idle", "0", "Did not run", DASH),
        ("6/GT", f"{110 * SHORT_TON:.1f}", "Stack", "All estimates"),
        ("2/all", DASH, "Counted elsewhere in its facility", DASH),
        ("3/A", DASH, "Counted elsewhere in its facility", DASH),
        ("3/all", f"{36_500 * LIGNITE:,.0f}", "Fuel log", "100%"),
    ],
)
def test_a_unit_says_what_its_figure_is(overview, unit, co2, method, measured):
    assert tuple(cells(overview["Units"]).loc[unit, ["CO₂ (t)", "Method", "Measured"]]) == (co2, method, measured)


def test_a_unit_of_estimates_shows_no_zero_share(database):
    with database.cursor() as cursor:
        tiles = dict(totals.tiles(Source.about(cursor, "6/GT")))

    assert tiles["CO₂ in 2023 (Jul)"] == "99.8 t"
    assert "%" not in "".join([*tiles.values(), page(database, "6/GT")["Totals to report"].frame.to_csv()])


def test_only_a_unit_that_nothing_accounts_for_is_flagged(database):
    findings = database.sql("select entity, problem, row_count from data_issues where kind = 'no_emissions_data'")
    lines = list(page(database, section=attention))

    assert findings.fetchall() == [
        ("1/silent", "the unit ran for 8,030 hours in 2023 with no data on the mass emitted", 365)
    ]
    assert lines[0].startswith("One (1/silent): the unit ran for 8,030 hours")
    assert lines[1].startswith("The CO₂ total for 2023 leaves out 2 units that ran for 11,680 hours")


@pytest.mark.parametrize("facility", ["1", "2", "3", "4", "6"])
def test_a_facilitys_totals_are_those_of_its_export(database, overview, facility):
    sheet = read_sheets(database, facility, 2023)["Totals"].query("Level == 'facility'").dropna(subset="Total (t)")
    blocks = page(database, facility)
    shown = pd.concat([blocks["Totals to report"].frame, blocks["Quarterly totals"].frame]).dropna(subset="Total (t)")

    assert len(shown) == len(sheet) > 0
    for row, exported in zip(shown.to_dict("records"), _in_report_order(sheet), strict=True):
        assert row["Total (t)"] == exported["Total (t)"]
        assert row["Unknown hours"] == exported["Unknown hours"] or exported["Gas"] == "co2e"
        if exported["High (t)"] > exported["Low (t)"]:
            bounds = [float(text.replace(",", "")) for text in row["Interval (t)"].split(" to ")]
            assert bounds == pytest.approx([exported["Low (t)"], exported["High (t)"]], rel=0.005)
        assert exported["Method"] in row["Method"].lower()
        if exported["Measured (%)"] > 0:
            assert float(row["Measured"].strip("<>%")) == pytest.approx(exported["Measured (%)"], abs=0.1)
    listed = overview["Facilities"].frame
    (co2,) = listed["CO₂ (t)"][[link.subject.id == facility for link in listed.Facility]]
    assert co2 == sheet.query("Gas == 'co2' and Period == '2023'")["Total (t)"].item()


def _in_report_order(sheet):
    ranks = sheet.assign(is_year=sheet.Period == "2023", gas=sheet.Gas.map(list(totals.GASES).index))
    return ranks.sort_values(["is_year", "Period", "gas"], ascending=[False, False, True]).to_dict("records")


def test_the_months_add_up_to_the_total_or_say_why_not(database):
    by_stack, by_fuel = (page(database, name)["Monthly totals"] for name in ("Two", "Three"))

    assert by_stack.plot.data.query("panel == 'CO₂ (t)'").value.sum() == pytest.approx(33_520 * SHORT_TON)
    assert "add up to the totals" in by_stack.note
    assert "For CO₂ they differ" in by_fuel.note
    assert next(iter(page(database, "3/A"))).startswith("This CO₂ is counted elsewhere in Three (3)")


def test_the_stack_data_and_its_adjustments_add_up_to_the_total(database):
    row = page(database, "Three", quality)["From the stack data to the totals"].frame.iloc[0]

    assert row["As reported (t)"] == pytest.approx(36_500 * SHORT_TON)
    assert row.iloc[2:-1].sum() == pytest.approx(36_500 * LIGNITE) == row["Total to report (t)"]


def test_a_month_of_almost_no_generation_neither_flattens_the_chart_nor_is_compared(database):
    figure = page(database, "2/A")["Monthly intensity"]
    months = page(database, "2/A", performance)["Why intensity changed from the month before"].frame.Month

    assert isinstance(figure, Figure) and "triangle" in figure.note
    assert figure.plot.data.value.max() < 1.5 * 1000 * SHORT_TON
    assert "May 2023" in set(months) and not {"Jun 2023", "Jul 2023"} & set(months)


def test_co2e_says_when_it_lacks_the_other_gases(database):
    unknown_fuel, logged = (page(database, name)["Totals to report"].frame.iloc[1] for name in ("1/coal", "Three"))

    assert (unknown_fuel.Gas, unknown_fuel["Unknown hours"]) == ("CO₂e", 0)
    assert unknown_fuel.Method.endswith("No CH₄ or N₂O for 8,760 hours")
    assert logged.Gas == "CO₂e" and "CH₄" not in logged.Method


def test_a_facilitys_own_log_has_a_page_though_it_has_no_ledger(database):
    with database.cursor() as cursor:
        tiles = dict(totals.tiles(Source.about(cursor, "3/all")))

    assert tiles == {"CO₂ in 2023": "43.9 kt"}
    assert "Totals to report" in page(database, "3/all")
    assert "Totals to report" not in page(database, "2/all")
