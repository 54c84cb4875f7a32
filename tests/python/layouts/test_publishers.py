"""PUDL, Elexon, eGRID and CEADs files in their publishers' layouts, simulated and real, through one build."""

import openpyxl
import pandas as pd
import pytest

from builds import Models, build, stackhouse, write_workspace
from support import REAL_DATA, needs_real_data

SHORT_TON = 0.90718474
OLD = [
    [None, "Raw Coal", "Cleaned Coal", "Coke", "Scope 2 Heat", "Process", "Scope 1 Total"],
    [None, *["Mt CO2"] * 6],
    [],
    ["Total Consumption", 3, 1, 4, 50, 2, 10],
    ["Food Processing    ", 1, 1, 0, 50, 0, 2],
    ["Cement", 2, 0, 4, 0, 2, 8],
]
NEW = [
    ["Emission_Inventory", "Raw_Coal", "CleanedCoal", "Coke", "Scope_2_Heat", "Process", "Scope_1_Total"],
    ["unit", *["Mt CO2"] * 6],
    [],
    ["TotalEmissions", 3, 1, 4, 50, 2, 99],
    *OLD[4:],
]
ELEXON_HEADER = "bmUnit,settlementDate,settlementPeriod,settlementRunType,quantity\n"
PLANT_CODES = {2011: "55100", 2012: "55100.0", 2013: '"55,100"', 2014: "55.100", 2015: "55 100"}
FILES = {
    "campd.csv": "Facility ID,Unit ID,Date,Hour,Operating Time,CO2 Mass (short tons),CO2 Mass Measure Indicator\n"
    "20,001,2020-07-01,0,0.5,10,Substitute\n",
    "elexon-a.csv": ELEXON_HEADER + "T_X,2023-10-29,1,R1,7\n",
    "elexon-b.csv": ELEXON_HEADER
    + "".join(f"T_X,{day},{n},II,1\n" for day in ("2023-03-26", "2023-10-29") for n in range(1, 51)),
    "units.csv": "YEAR,ORISPL,UNITID,CO2AN\n2022,3,1,10\n2022,3,2,20\n2022,4,1,40\n2022,4,2,2\n",
    "plants.csv": "Year,Code,Plant unadjusted annual CO2 emissions (metric tons),Adjusted\n"
    'YEAR,ORISPL,UNCO2,PLCO2AN\n2022,3,"1,000.5",7\n',
    "states.csv": "YEAR,PSTATABB,STCO2AN\n2022,GA,100\n",
} | {f"plants-{year}.csv": f"YEAR,ORISPL,UNCO2\n{year},{code},5\n" for year, code in PLANT_CODES.items()}


def save(file, sheets):
    book = openpyxl.Workbook()
    book.active.append(["A note about the data"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)


def pudl(plant, state, start_utc):
    return pd.DataFrame(
        {
            "plant_id_eia": 1,
            "plant_id_epa": plant,
            "emissions_unit_id_epa": "01",
            "operating_datetime_utc": pd.date_range(start_utc, periods=2, freq="h"),
            "state": state,
            "operating_time_hours": 0.5,
            "gross_load_mw": 100.0,
            "steam_load_lbs": 2000.0,
            "co2_mass_tons": 10.0,
            "co2_mass_measurement_code": pd.Categorical(["Measured", "Substitute"]),
        }
    )


def real_elexon_extract():
    return pd.read_parquet(REAL_DATA / "elexon" / "B1610.parquet").head(5000)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    root = write_workspace(tmp_path_factory.mktemp("publishers"), FILES, "studies: []")
    data = root / "data"
    starts = [(10, "NY", "2020-07-01 05:00"), (11, "TX", "2020-07-01 06:00"), (12, "TX", "2020-07-01 07:00")]
    rows = pd.concat([pudl(*start) for start in [*starts, (13, "TX", "2020-07-01 20:00"), (14, "??", "2020-07-01")]])
    rows.to_parquet(data / "cems.parquet", index=False)
    stripped = [pudl(20, "NY", "2020-07-01 05:00").assign(emissions_unit_id_epa=unit) for unit in ("1", "")]
    pd.concat(stripped).to_parquet(data / "stripped.parquet", index=False)
    save(data / "provinces.xlsx", {"Atlantis2016": OLD, "Atlantis2018": NEW})
    save(data / "China.xlsx", {"sum": OLD, "2016": OLD})
    if REAL_DATA.is_dir():
        real_elexon_extract().to_parquet(data / "B1610.parquet")
        (data / "2016.xlsx").symlink_to(REAL_DATA / "ceads" / "Emission_Inventories_for_30_Provinces_2016.xlsx")
    build(root)
    return Models(root)


def test_pudl_goes_back_to_local_standard_time_in_either_zone_of_a_state(tables):
    hours = tables["unit_hours"].query("unit_id.str.endswith('/01')")
    first = hours.groupby("unit_id").first()

    assert first["ts"].dt.hour.to_dict() == {"10/01": 0, "11/01": 0, "12/01": 0, "13/01": 14}
    assert list(first["ts_utc"].dt.hour) == [5, 6, 7, 20]
    assert list(first.loc["10/01", ["co2_tonnes", "generation_mwh"]]) == pytest.approx([10 * SHORT_TON, 50])
    assert list(hours["co2_basis"][:2]) == ["measured", "substituted"]
    steam = tables["unit_readings"].query("unit_id == '10/01'")["value"]
    assert steam.iloc[0] == pytest.approx(1000 * 0.45359237 / 1000)
    assert set(tables["data_issues"].query("file == 'cems.parquet'")["kind"]) == {"zone_assumed", "unreadable_key"}


def test_pudl_and_campd_are_one_unit_without_leading_zeros_and_campds_flag_wins(tables):
    hours = tables["unit_hours"].query("unit_id.str.startswith('20/')")

    assert hours.groupby("unit_id")["co2_tonnes"].sum().to_dict() == pytest.approx(
        {"20/0": 20 * SHORT_TON, "20/001": 20 * SHORT_TON}
    )
    assert list(hours.query("unit_id == '20/001'")["co2_basis"]) == ["substituted", "substituted"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cems.csv", pudl(10, "NY", "2020-07-01").drop(columns="state").to_csv(index=False), "no `state`"),
        (
            "Atlantis2016.csv",
            "Process,Raw_Coal,Coke,Emission_Inventory\nMt CO2,Mt CO2,Mt CO2,unit\n2,2,4,Cement\n",
            "no known layout",
        ),
    ],
    ids=["PUDL without its state", "CEADs whose sectors are not left of its fuels"],
)
def test_a_build_refuses(tmp_path, name, text, message):
    done = stackhouse(write_workspace(tmp_path, {name: text}), "build")

    assert done.returncode == 1
    assert message in done.stderr


def test_elexon_days_have_46_to_50_periods_and_later_runs_restate_earlier_ones(tables):
    hours = tables["unit_hours"].query("unit_id == 'T_X'").set_index("ts")["generation_mwh"]

    assert list(hours[:"2023-04"].index) == list(pd.date_range("2023-03-26", periods=23, freq="h"))
    assert list(hours["2023-10":].index) == list(pd.date_range("2023-10-28 23:00", periods=25, freq="h"))
    assert list(hours["2023-10":]) == [8] + [2] * 24


@needs_real_data
def test_the_real_elexon_extract_is_in_megawatts(tables):
    extract = real_elexon_extract()
    expected = extract.groupby(["bmUnitID", extract["local_datetime"].dt.floor("h")])["quantity"].sum() / 2

    hours = tables["unit_hours"].query("unit_id in @extract.bmUnitID")

    assert list(hours["generation_mwh"]) == pytest.approx(list(expected))
    assert list(hours["ts"]) == list(expected.index.get_level_values(1).tz_localize(None))


def test_egrid_prefers_the_plant_sheet_and_reads_the_metric_edition(tables):
    assert list(tables["egrid_plants"].query("year == 2022")["co2_tonnes"]) == pytest.approx([1000.5, 42 * SHORT_TON])
    assert tables["region_years"].query("year == 2022")["co2_tonnes"].item() == pytest.approx(100 * SHORT_TON)


@pytest.mark.parametrize("year", PLANT_CODES, ids=PLANT_CODES.get)
def test_an_egrid_plant_code_formatted_as_an_amount_is_the_same_plant(tables, year):
    assert tables["egrid_plants"].query("year == @year")["facility_id"].item() == "55100"


def test_provincial_and_national_ceads_books_fill_both_tables_without_totals(tables):
    cells, years = (
        tables[name].query("region in ['China', 'Atlantis']") for name in ("sector_fuel_years", "region_years")
    )
    expected = {("ceads_national", "China", 2016): 1e7} | {
        ("ceads_provinces", "Atlantis", y): 1e7 for y in (2016, 2018)
    }

    for rows in (cells, years):
        assert rows.groupby(["dataset", "region", "year"])["co2_tonnes"].sum().to_dict() == expected
    assert set(cells["fuel"]) == {"Raw Coal", "Cleaned Coal", "Coke", "Process"}
    assert set(cells["sector"]) == {"Food Processing", "Cement"}
    assert tables["data_issues"].query("kind == 'total_differs'")["file"].item() == "provinces.xlsx/Atlantis2018"


@needs_real_data
def test_sichuan_in_2016_has_its_published_total(tables):
    cells = tables["sector_fuel_years"].query("region == 'Sichuan'")
    megatonnes = cells.set_index(["sector", "fuel"])["co2_tonnes"] / 1e6

    assert megatonnes.sum() == pytest.approx(319.0975, abs=5e-5)
    assert megatonnes["Smelting and Pressing of Ferrous Metals", "Coke"] == pytest.approx(39.03, abs=5e-3)
