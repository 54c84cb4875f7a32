"""A year's totals and its workbook, against figures worked by hand. Each case is a facility of one workspace."""

import hashlib
import math

import numpy as np
import openpyxl
import pandas as pd
import pytest

from builds import built, stackhouse, write_workspace
from stackhouse.errors import UserError
from stackhouse.export import write_export
from stackhouse.export.workbook import to_workbook
from stackhouse.ingest.load import load
from stackhouse.settings.file import parse_settings, read_settings
from stackhouse.workspace import Workspace

SHORT_TON = 0.90718474
DAYS = pd.date_range("2023-01-01", "2023-12-31")
MONTHS = DAYS[DAYS.is_month_start]
FORMULA = "=cmd|' calc'!A0"
SETTINGS = f"""
studies: []
accounting:
  fuels:
    permitted: {{net_gj_per_tonne: 20, co2_kg_per_net_gj: {{2020: 100, 2023-07-01: 90}}, source: "{FORMULA}"}}
  units:
    "5/*": {{method: fuel}}
    6/all: {{method: fuel}}
    9/A: {{method: fuel}}
    converted: {{fuel: {{2020: lignite, 2023-07: gas}}}}
sources:
  - files: deliveries.csv
    table: fuel_use
    entity: Unit
    time: Day
    fuel: {{value: bituminous coal}}
    columns: {{t: delivered_tonnes}}
  - files: deliveries.csv
    table: fuel_samples
    entity: Unit
    time: Day
    fuel: {{value: bituminous coal}}
    columns: {{C: carbon_pct}}
  - files: surveys.csv
    table: fuel_use
    entity: Unit
    time: Day
    fuel: {{value: bituminous coal}}
    columns: {{t: closing_stock_tonnes}}
  - files: tank.csv
    table: fuel_use
    entity: {{value: tank}}
    time: Month
    fuel: {{value: diesel}}
    columns:
      Opening (gal): opening_stock_m3
      Received (gal): delivered_m3
      Closing (gal): closing_stock_m3
  - files: gas.csv
    table: fuel_use
    entity: {{value: gas}}
    time: Month
    fuel: {{value: natural gas}}
    columns: {{Gas (Nm3): fuel_m3}}
  - files: gas.csv
    table: fuel_samples
    entity: {{value: gas}}
    time: Month
    fuel: {{value: natural gas}}
    columns: {{NCV (MJ/Nm3): net_mj_per_m3}}
  - {{files: log.csv, table: fuel_use, entity: Unit, time: Day, interval: 1d, fuel: Fuel, columns: {{t: fuel_tonnes}}}}
  - files: lab.csv
    table: fuel_samples
    entity: Unit
    time: Day
    fuel: Fuel
    columns: {{C: carbon_pct, t: lot_tonnes}}
  - files: hours.csv
    table: fuel_use
    entity: {{value: meter}}
    time: Hour
    fuel: {{value: natural gas}}
    columns: {{Gas (GJ/h): net_heat_gj}}
  - {{files: hours.csv, table: unit_hours, entity: {{value: meter}}, time: Hour, columns: {{MW: gross_load_mw}}}}
  - files: days.csv
    table: unit_days
    entity: Unit
    time: Day
    columns: {{MWh: generation_mwh, CO2: co2_tonnes}}
"""


def lines(header, *groups):
    return "\n".join([header, *(line for group in groups for line in group)]) + "\n"


def each(template, days=DAYS):
    return [template.format(day.date()) for day in days]


def mwh(day):
    return 0 if day.month == 4 else 1000 + 100 * (day.day % 3)


LOGGED = [day for day in DAYS if day.month not in (4, 9)]
LOADS = pd.Series(np.random.default_rng(0).integers(50, 100, 480), pd.date_range("2023-01-01", periods=480, freq="h"))
FILES = {
    "hours.csv": lines(
        "Hour,MW,Gas (GJ/h)",
        [f"{ts},{mw},{'' if 110 <= at < 150 else 7 * mw}" for at, (ts, mw) in enumerate(LOADS.items())],
    ),
    "campd.csv": lines(
        "State,Facility Name,Facility ID,Unit ID,Primary Fuel Type,Date,Sum of the Operating Time,Gross Load (MWh),"
        "CO2 Mass (short tons),NOx Mass (short tons),Heat Input (mmBtu)",
        each("OH,One,1,A,Coal,{},24,10000,10260,5,100000", DAYS[:300]),
        each("OH,One,1,A,Coal,{},0,,,,", DAYS[300:]),
        each("OH,One,1,B,Pipeline Natural Gas,{},24,2800,1180,0.1,20000"),
        *(each(f"OH,Other,{facility},A,Coal,{{}},24,100,100,0.1,1000") for facility in (4, 5, 6)),
        each("OH,Other,7,A,Coal,{},24,100,100,0.1,1000"),
        each("OH,Other,7,B,Coal,{},24,100,100,0.1,1000", DAYS[120:273]),
    ),
    "egrid.csv": "YEAR,ORISPL,PNAME,UNCO2\n2023,4,Other,36500\n2023,7,Other,73000\n",
    "deliveries.csv": """\
Unit,Day,t,C
yard,2023-02-10,60000,66
yard,2023-05-03,5000,45
yard,2023-05-20,40000,60
yard,2023-11-28,95000,64
yard,2024-01-15,70000,50
typo,2023-01-10,1000,60
typo,2023-02-10,1000,60
""",
    "surveys.csv": """\
Unit,Day,t
yard,2022-12-31,30000
yard,2023-12-31,50000
typo,2022-12-31,500
typo,2023-01-31,7000
typo,2023-02-28,800
""",
    "tank.csv": """\
Month,Opening (gal),Received (gal),Closing (gal)
2023-01-01,9000,,8000
2023-02-01,8000,5000,10000
2023-03-01,9900,,9500
""",
    "gas.csv": lines(
        "Month,Gas (Nm3),NCV (MJ/Nm3)", each("{},10000000,36", MONTHS[:6]), each("{},5000000,38", MONTHS[6:])
    ),
    "log.csv": lines(
        "Unit,Day,Fuel,t",
        *(each(f"{unit},{{}},lignite,100") for unit in ("4/all", "5/A", "6/all", "8/A", "9/A", "stale")),
        each("vague,{},coal,100"),
        each("lots,{},lignite,100", DAYS[:31]),
        each("dated,{},permitted,100"),
        [f"gaps,{day.date()},lignite,{mwh(day)}" for day in LOGGED],
        each("trucks,{},lignite,7000", DAYS[::7]),
        each(f"{FORMULA},{{}},permitted,1", DAYS[:2]),
        each("wood,{},wood,100"),
    ),
    "lab.csv": """\
Unit,Day,Fuel,C,t
stale,2023-01-31,lignite,30,
vague,2023-01-31,coal,60,
lots,2023-01-10,lignite,36,9000
lots,2023-01-12,lignite,26,1000
""",
    "days.csv": lines(
        "Unit,Day,MWh,CO2",
        [f"{unit},{day.date()},{mwh(day)}," for unit in ("gaps", "trucks") for day in DAYS],
        *(each(f"{unit},{{}},100,100") for unit in ("converted", "8/all", "9/all")),
    ),
}
LIGNITE = 11.9 * 0.101  # tonnes of CO2 in a tonne


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    return built(tmp_path_factory.mktemp("annual"), FILES, SETTINGS)


@pytest.fixture(scope="module")
def year(plant):
    totals = plant["emission_totals"].query("period == 'year' and ts.dt.year == 2023")
    return lambda entity, level="facility": totals.query("level == @level and entity == @entity").set_index("gas")


def to_the_tonne(tonnes):
    return pytest.approx(tonnes, abs=0.5)


def findings(plant, entity):
    return set(plant["data_issues"].query("entity == @entity")[["kind", "action"]].itertuples(index=False, name=None))


def test_a_stack_plant(year):
    # 3,078,000 + 430,700 short tons of CO2, from 30 million mmBtu of coal and 7.3 million of gas.
    # CH4 is 30 x 11 + 7.3 x 1 tonnes, and N2O 30 x 1.6 + 7.3 x 0.1.
    totals = year("1")

    assert totals.tonnes["co2"] == to_the_tonne(3_183_039)
    assert list(totals.tonnes[["ch4", "n2o", "nox"]]) == pytest.approx([337.3, 48.73, 1536.5 * SHORT_TON])
    assert totals.tonnes["co2e"] == to_the_tonne(3_205_397)
    assert totals.tonnes_per_mwh["co2"] == pytest.approx(3_183_039 / 4_022_000)
    assert list(totals.loc["co2", ["method", "measured_share", "unknown_hours"]]) == ["stack", 1, 0]
    assert "so2" not in totals.index
    assert totals.warming_potentials["co2e"] == "AR5, 100 years: CH4 28, N2O 265"


def test_a_coal_plant_from_deliveries_and_stock(year, plant):
    # 30,000 + 200,000 - 50,000 t were burnt. The lots hold 126,650 t of carbon in 200,000 t, which is 63.325%.
    # 180,000 x 0.63325 x 44/12 is 417,945 t. At 25.8 GJ/t, CH4 is 4.644 t and N2O 6.966 t.
    totals = year("yard")

    assert totals.tonnes["co2"] == to_the_tonne(417_945)
    assert totals.tonnes["co2e"] == to_the_tonne(419_921)
    assert list(totals.loc["co2", ["method", "default_factor_share", "unknown_hours"]]) == ["fuel", 0, 0]
    assert {kind for kind, _ in findings(plant, "yard")} == {"unbalanced_delivery", "apportioned_fuel"}
    assert plant["emission_totals"].query("entity == 'yard' and ts.dt.year == 2022").empty


def test_a_gas_plant_in_normal_cubic_metres(year):
    # 60 million Nm3 at 36 MJ and 30 million at 38 are 3,300 TJ, each with 56.1 t of CO2, 1 kg of CH4 and 0.1 of N2O.
    totals = year("gas")

    assert totals.tonnes["co2"] == to_the_tonne(185_130)
    assert totals.tonnes["co2e"] == to_the_tonne(185_310)
    assert totals.unknown_hours["co2e"] == 0


def test_a_monthly_sheet_adds_up_even_if_a_month_does_not_open_as_the_last_closed(year, plant):
    assert year("tank").tonnes["co2"] == pytest.approx(4500 * 0.138 * 0.07396)
    assert year("tank").unknown_hours["co2"] == 275 * 24
    assert findings(plant, "tank") == {("unbalanced_stock", "survey set aside")}


def test_an_impossible_survey_does_not_change_the_total(year, plant):
    assert year("typo").tonnes["co2"] == pytest.approx(1700 * 2.2)
    assert findings(plant, "typo") == {("unbalanced_stock", "survey set aside")}


def test_a_closing_stock_on_the_first_of_each_month_is_refused(tmp_path):
    source = "{files: s.csv, table: fuel_use, entity: {value: A}, time: Day, fuel: {value: coal}, columns: {t: %s}}"
    files = {"s.csv": lines("Day,t", each("{},500", MONTHS))}
    for name, count in [("closing_stock_tonnes", 1), ("opening_stock_tonnes", 0)]:
        write_workspace(tmp_path, files, f"sources: [{source % name}]")
        problems = load(Workspace(tmp_path), read_settings(tmp_path / "stackhouse.yml")).problems
        assert ["`interval:`" in problem for problem in problems] == [True] * count


def test_a_months_lots_are_weighted_whatever_their_days(year):
    assert year("lots").tonnes["co2"] == pytest.approx(3100 * 0.35 * 44 / 12)


def test_an_old_lab_result_gives_way_to_a_default_if_there_is_one(year, plant):
    # The sample of 31 January lasts until 3 May, the 123rd day.
    assert year("stale").tonnes["co2"] == pytest.approx(100 * (123 * 1.1 + 242 * LIGNITE))
    assert year("vague").tonnes["co2"] == pytest.approx(36_500 * 2.2)
    assert findings(plant, "stale") == {("expired_lab_result", "default used in its place")}
    assert findings(plant, "vague") == {("expired_lab_result", "still used, since there is no default")}


def test_co2e_shows_when_it_lacks_the_other_gases(year):
    assert year("vague").tonnes["co2e"] == year("vague").tonnes["co2"]
    assert year("vague").unknown_hours.to_dict() == {"co2": 0, "ch4": 8760, "n2o": 8760, "co2e": 8760}


def test_factors_and_fuels_change_on_their_dates(year, plant):
    factors = plant["emission_factors"].query("unit_id == 'dated' and variable == 'co2_kg_per_net_gj'")

    assert year("dated").tonnes["co2"] == pytest.approx(181 * 200 + 184 * 180)
    assert list(zip(factors["last_ts"].dt.month, factors["value"], strict=True)) == [(6, 100), (12, 90)]
    assert year("converted").tonnes["n2o"] == pytest.approx(18_100 / 101 * 1.5e-3 + 18_400 / 56.1 * 0.1e-3)


@pytest.mark.parametrize("dates", ["{23: 1}", "{2023-13: 1}", "{2023: 1, 2023-01-01: 2}", "{2023: -1}"])
def test_a_wrong_dated_value_is_named(tmp_path, dates):
    write_workspace(tmp_path, {}, f"accounting: {{units: {{A: {{co2_kg_per_mwh: {dates}}}}}}}")
    (problem,) = parse_settings(tmp_path / "stackhouse.yml")[1]
    assert "accounting.units.A.co2_kg_per_mwh" in problem


def test_biogenic_co2_is_no_part_of_co2e(year):
    terajoules = 36.5 * 15.6
    assert list(year("wood").tonnes[["co2", "co2_biogenic"]]) == pytest.approx([112 * terajoules] * 2)
    assert year("wood").tonnes["co2e"] == pytest.approx(terajoules * (0.030 * 28 + 0.004 * 265))


def test_gaps_in_a_fuel_log_are_filled_from_generation(year, plant):
    co2, total = year("gaps").loc["co2"], sum(map(mwh, DAYS))
    ledger = plant["emission_ledger"].query("unit_id == 'gaps' and pollutant == 'co2'")

    assert (co2.tonnes, ledger["best_estimate_tonnes"].sum()) == pytest.approx([total * LIGNITE] * 2)
    assert (co2.measured_share, co2.tonnes_per_mwh) == pytest.approx((sum(map(mwh, LOGGED)) / total, LIGNITE))
    assert co2.unknown_hours == 0
    assert year("gaps").tonnes["ch4"] == pytest.approx(total * 11.9e-6)


def test_so_are_the_hours_that_a_gas_meter_missed(year, plant):
    co2 = year("meter").loc["co2"]

    assert list(plant["fuel_gaps"].query("unit_id == 'meter'")["hours"]) == [10, 24, 6]
    assert co2.tonnes == pytest.approx(LOADS.sum() * 7 * 0.0561)
    assert co2.measured_share == pytest.approx(1 - LOADS.iloc[110:150].sum() / LOADS.sum())
    assert co2.unknown_hours == 8760 - 480


def test_the_days_between_deliveries_are_not_filled(year):
    assert year("trucks").tonnes["co2"] == pytest.approx(53 * 7000 * LIGNITE)


@pytest.mark.parametrize(
    ("facility", "method", "tonnes"),
    [("4", "stack", 36_500 * SHORT_TON), ("5", "fuel", 36_500 * LIGNITE), ("6", "fuel", 36_500 * LIGNITE)],
)
def test_a_facility_counts_its_stacks_or_its_fuel_but_not_both(year, facility, method, tonnes):
    co2 = year(facility).loc["co2"]

    assert (co2.method, co2.unknown_hours) == (method, 0)
    assert (co2.tonnes, co2.tonnes_per_mwh) == pytest.approx((tonnes, tonnes / 36_500))
    assert year(facility).tonnes["nox"] == pytest.approx(36.5 * SHORT_TON)


def test_a_common_stack_and_its_units_fuel_logs_are_not_added_either(year):
    columns = ["tonnes", "method", "unknown_hours"]
    assert list(year("8").loc["co2", columns]) == [36_500, "stack", 0]
    assert list(year("9").loc["co2", columns]) == [pytest.approx(36_500 * LIGNITE), "fuel", 0]


def test_a_unit_that_reports_only_in_summer_leaves_unknown_hours_and_no_comparison(year, plant):
    against_egrid = plant["emission_reconciliation"].set_index("facility_id")["stack_vs_egrid_pct"]

    assert year("7").unknown_hours["co2"] == (365 - 153) * 24
    assert np.isnan(against_egrid["7"])
    assert against_egrid["4"] == pytest.approx(0, abs=1e-6)


def test_suspect_generation_is_refilled_before_it_divides_a_total(plant):
    fill = {"unit_id": "converted", "ts": DAYS[0], "hours": 24, "variable": "generation_mwh", "reported_value": 100}
    months = plant.run("greenhouse_months", gap_fills=pd.DataFrame([fill | {"value": 40}]))

    assert list(months.query("unit_id == 'converted'")["generation_mwh"][:2]) == [3040, 2800]


def test_every_level_and_period_adds_up_to_the_same(plant):
    sums = plant["emission_totals"].query("tonnes > 0").pivot_table("tonnes", "gas", ["level", "period"], "sum")

    assert sums.shape == (6, 6)
    assert np.allclose(sums, sums.iloc[:, :1])


def test_only_a_default_factors_error_adds_up_across_units(plant):
    months = "from main.greenhouse_months where unit_id in ('yard', 'lots', 'gas', 'wood')"
    totals = plant.run("emission_totals", greenhouse_months=months).query("period == 'year' and gas == 'co2'")
    co2 = totals.query("level != 'facility'").dropna(subset="tonnes").set_index("entity")
    tonnes = co2["tonnes"]

    margin = 0.05 * (math.hypot(tonnes["yard"], tonnes["lots"]) + tonnes["gas"] + tonnes["wood"])
    assert co2.upper_bound_tonnes["all"] - tonnes["all"] == pytest.approx(margin)
    assert co2.lower_bound_tonnes["yard"] == pytest.approx(0.95 * tonnes["yard"])


def sheets(file):
    return pd.read_excel(file, sheet_name=None, engine="openpyxl", dtype={"Name": str, "Period": str})


def test_the_workbook_in_us_units_gives_back_what_epa_published(plant, tmp_path):
    done = stackhouse(plant.root, "export", "--facility", "1", "--units", "us", "-o", str(tmp_path / "one.xlsx"))
    assert done.returncode == 0, done.stderr
    book = sheets(tmp_path / "one.xlsx")
    co2 = book["Totals"].set_index(["Name", "Period", "Gas"]).loc["1/A", "2023", "co2"]
    factors = book["Factors"].set_index(["Unit", "Variable"]).loc["1/A", "ch4_per_gross_heat"]

    assert (co2["Total (short tons)"], co2["Intensity (lb/MWh)"]) == pytest.approx((3_078_000, 2052))
    assert (factors["Value"], factors["Measured in"]) == (pytest.approx(11), "g/mmBtu")
    assert set(book["Totals"]["Name"]) == {"1", "1/A", "1/B"}


def test_the_workbook_has_gaps_stock_findings_and_the_hashes_of_the_build(plant, tmp_path):
    gaps = sheets(write_export(Workspace(plant.root), "gaps", file=tmp_path / "gaps.xlsx"))
    yard = sheets(write_export(Workspace(plant.root), "yard", 2023, file=tmp_path / "yard.xlsx"))
    (gap,) = gaps["Gaps"].query("Variable == 'fuel_co2_tonnes'").to_dict("records")

    assert (gap["From"], gap["Until"], gap["Filled from"]) == (MONTHS[8], MONTHS[9], "generation")
    assert gap["Filled"] == pytest.approx(33_000 * LIGNITE)
    assert list(yard["Stock"].loc[0, "Opening stock":"Burnt"]) == [30_000, 200_000, 50_000, 180_000]
    assert list(yard["Findings"].dropna(subset="Unit")["Kind"]) == ["apportioned_fuel"]
    assert dict(yard["Files"][["File", "SHA-256"]].to_numpy()) == {
        name: hashlib.sha256((plant.root / "data" / name).read_bytes()).hexdigest() for name in FILES
    }


def test_the_workbook_says_when_co2e_lacks_the_other_gases(plant, tmp_path):
    def notes(facility):
        totals = sheets(write_export(Workspace(plant.root), facility, 2023, file=tmp_path / "notes.xlsx"))["Totals"]
        return dict(totals.query("Level == 'facility' and Period == '2023'")[["Gas", "Note"]].dropna().to_numpy())

    assert list(notes("vague")) == ["co2e"]
    assert "CH4 or N2O is missing for 8,760 hours" in notes("vague")["co2e"]
    assert notes("1") == {}


def test_a_users_text_stays_text(plant, tmp_path):
    file = write_export(Workspace(plant.root), FORMULA, is_us=True)
    texts = [FORMULA, "{=1+1}", "+1", "https://example.com", "007", "<r><t>a</t></r>", "<r>&</r>"]
    (tmp_path / "texts.xlsx").write_bytes(to_workbook({"Texts": pd.DataFrame({"Text": texts})}))
    cells = [cell for sheet in openpyxl.load_workbook(file) for row in sheet for cell in row]
    written = openpyxl.load_workbook(tmp_path / "texts.xlsx")["Texts"]["A"][1:]

    assert file.parent == plant.root / "output"
    assert {cell.data_type for cell in cells if cell.value == FORMULA} == {"s"}
    assert [(cell.value.strip(), cell.data_type, cell.hyperlink) for cell in written] == [(t, "s", None) for t in texts]


@pytest.mark.parametrize(
    ("choice", "words"),
    [({}, "--facility"), ({"facility": "yrad"}, r"include:\s+yard"), ({"facility": "gas", "year": 1999}, "are: 2023")],
)
def test_a_wrong_choice_gets_the_right_ones(plant, choice, words):
    with pytest.raises(UserError, match=words):
        write_export(Workspace(plant.root), **choice)


@pytest.mark.parametrize("name", ["harrow creek", "Harrow", "99001/GT1"])
def test_a_facility_is_found_by_its_name_or_by_one_of_its_units(demo_workspace, name, tmp_path):
    about = sheets(write_export(Workspace(demo_workspace), name, file=tmp_path / "named.xlsx"))["About"]
    assert about.set_index("Item")["Detail"]["Facility"] == "99001 (Harrow Creek)"


def test_a_region_is_not_exported(demo_workspace, tmp_path):
    with pytest.raises(UserError, match="Atlantis is a region"):
        write_export(Workspace(demo_workspace), "Atlantis", file=tmp_path / "region.xlsx")
