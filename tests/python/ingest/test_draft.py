import pytest
import yaml

from stackhouse.cli.draft import draft_settings
from stackhouse.errors import UserError
from stackhouse.workspace import Workspace

HISTORIAN = """\
Stündlicher Bericht

Datum;Zeit;Load;CO2;Flue O2;NO
;;MW;t/h;%;ppm
13.{month}.2024;00:00;100;40,5;3,1;9
13.{month}.2024;00:30;100;39,5;3,3;9
"""


@pytest.fixture
def draft(tmp_path):
    def draft(files):
        (tmp_path / "data").mkdir()
        for name, text in files.items():
            (tmp_path / "data" / name).write_bytes(text.encode("cp1252"))
        return draft_settings(Workspace(tmp_path))

    return draft


def test_monthly_exports_share_an_entry_that_reads_them(draft, load, tmp_path):
    text = draft({f"GT1_2024-{month}.csv": HISTORIAN.format(month=month) for month in ("01", "02")})
    assert [entry["files"] for entry in yaml.safe_load(text)["sources"]] == ["GT1_*.csv"]
    loaded = load(tmp_path, text)
    assert set(loaded["readings"]["unit_id"]) == {"GT1"}
    assert loaded.series("co2_tonnes") == {"01-13 00": 40, "02-13 00": 40}
    assert loaded.series("flue_o2_pct")["01-13 00"] == pytest.approx(3.2)


def test_a_concentration_in_normal_cubic_metres_keeps_its_value(draft, load, tmp_path):
    text = draft({"stack.csv": "Time,NOx (mg/Nm3)\n2024-01-01 00:00,48\n2024-01-01 01:00,48\n"})
    assert list(load(tmp_path, text)["readings"]["value"]) == [48, 48]


def test_tags_take_their_units_from_the_file(draft, load, tmp_path):
    text = draft({"pi.csv": "Tag,Time,Value,Unit\nB1.NOx,2024-01-01 01:00,2,t/h\nB1.CO2,2024-01-01 01:00,12,%\n"})
    assert dict(load(tmp_path, text)["readings"][["variable", "value"]].to_numpy()) == {
        "nox_kg": 2000,
        "b1_co2_pct": 12,
    }


@pytest.mark.parametrize("panel", ["State,Year,CO2\nOhio,2020,5\n", "Title\nState,2019,2020,2021\nOhio,,5,\n"])
def test_a_mass_with_no_unit_must_be_confirmed(draft, load, tmp_path, panel):
    text = draft({"states.csv": panel})
    with pytest.raises(UserError, match="`unit:` is still"):
        load(tmp_path, text)
    rows = load(tmp_path, text.replace('unit: "?"', "unit: Mt"))["region_values"].dropna(subset="value")
    assert rows[["dataset", "region", "year", "value"]].to_numpy().tolist() == [["states", "Ohio", 2020, 5e6]]


@pytest.mark.parametrize(
    ("text", "units", "variable"),
    [
        ("Day,Flow\n20230101,5\n20230102,5\n", {"a"}, "flow"),
        (",Flow\n2023-01-01 01:00,5\n2023-01-01 02:00,5\n", {"a"}, "flow"),
        ("Time;2001;2002;2003\n2023-01-01 01:00;5;1;1\n2023-01-01 02:00;5;1;1\n", {"a"}, "2001"),
        (
            "Werk,Block,Tag,Flow\nA,I,2023-01-01,5\nA,II,2023-01-01,5\nB,I,2023-01-01,5\n",
            {"A/I", "A/II", "B/I"},
            "flow",
        ),
    ],
)
def test_time_series_of_other_shapes_are_drafted(draft, load, tmp_path, text, units, variable):
    rows = load(tmp_path, draft({"a.csv": text}))["readings"].query("variable == @variable")
    assert (set(rows["unit_id"]), set(rows["value"])) == (units, {5})


def test_a_concentration_with_no_mass_gets_a_block_to_fill_in(draft, load, tmp_path):
    text = draft({"a.csv": "Time,NOx (mg/Nm3),Flow (Nm3/h)\n2024-01-01 01:00,50,1e6\n2024-01-01 02:00,50,1e6\n"})
    text = text.replace("# flue_gas", "flue_gas").replace("#   ", "  ")
    text = text.replace('flow: "?"', "flow: Flow (Nm3/h)").replace('wet: "?"', "wet: []")
    assert load(tmp_path, text).series("nox_kg") == pytest.approx({"01-01 01": 50, "01-01 02": 50})


def test_known_layouts_need_nothing_and_other_files_get_a_note(draft):
    text = draft({"epa.csv": "Facility ID,Unit ID,Date,Hour\n77,1,2021-02-01,0\n", "list.csv": "a,b\nc,d\n"})
    assert yaml.safe_load(text) is None
    assert "data/list.csv" in text
    assert "epa.csv" not in text


def test_a_lab_sheet_is_drafted_as_fuel_samples(draft, load, tmp_path):
    rows = "2024-01-01,2024-01-06,49.2,18.4,25\n2024-01-08,2024-01-13,49.3,18.3,26\n"
    text = draft({"lab.csv": f"Sampled,Reported,Carbon (%),NCV (MJ/kg),Moisture (%)\n{rows}"})

    samples = load(tmp_path, text.replace('{value: "?"}', "{value: lignite}"))["fuel_samples"]

    assert yaml.safe_load(text)["sources"][0]["reported"] == "Reported"
    assert dict(samples[["variable", "value"]].to_numpy()) == pytest.approx(
        {"carbon_pct": 49.3, "net_gj_per_tonne": 18.3, "moisture_pct": 26}
    )
