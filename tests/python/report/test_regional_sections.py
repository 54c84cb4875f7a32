"""What the report says of regions, scenarios, targets, what-ifs and sectors."""

import json
import re

import duckdb
import numpy as np
import pandas as pd
import pytest

from pathways import KAYA, kaya_panel, outside_data, simulated
from stackhouse.report.drawing import draw
from stackhouse.report.page import Choice, Figure, Section, Table, Text
from stackhouse.report.sections import regions, scenarios, sectors
from stackhouse.report.source import Source
from stackhouse_ml.scenarios.results import NOTES, SCHEMAS
from stackhouse_ml.scenarios.spec import Scenarios

ALL_DRIVERS = [*KAYA, "coal_share"]
READ = re.compile(
    "region_|scenario_|target_|decoupling_|emission_decomposition|sector_fuel_years|units|runs|studies|fits"
)


def flatten(blocks):
    for block in blocks:
        block = block.section() if isinstance(block, Choice) else block
        yield block
        if isinstance(block, Section):
            yield from flatten(block.blocks)


def content(database, section, name=None):
    with database.cursor() as cursor:
        return list(flatten(section.blocks(Source.about(cursor, name))))


def table(blocks, title):
    found = next(block for block in blocks if isinstance(block, Table) and block.title.startswith(title))
    return pd.DataFrame(found.rows, columns=found.frame.columns).set_index(found.frame.columns[0])


def figure(blocks, title):
    return next(block for block in blocks if isinstance(block, Figure) and block.title.startswith(title))


def text(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Text))


def tonnes(cell):
    value, unit = cell.replace(",", "").split()[:2]
    return float(value) * {"kg": 1e-3, "t": 1, "kt": 1e3, "Mt": 1e6, "Gt": 1e9}[unit]


@pytest.fixture(scope="module")
def published(demo):
    """Makes the published tables of one simulation, with no build."""
    names = [name for (name,) in demo.sql("show tables").fetchall() if READ.match(name)]
    empty = {name: demo.table(name).limit(0).to_arrow_table() for name in names}

    def make(panel=None, known=ALL_DRIVERS, outside=None, **settings):
        panel, database = kaya_panel() if panel is None else panel, duckdb.connect()
        frames = {name: rows.reset_index() for name, rows in simulated(panel, known, None, outside, **settings).items()}
        schemas = SCHEMAS | {"scenario_notes": NOTES}
        frames = {name: rows.reindex(columns=schemas[name].names) for name, rows in frames.items()}
        if (checks := frames.get("target_checks")) is not None:
            checks["gap_tonnes"] = checks.projected_tonnes - checks.allowed_tonnes
        years = panel.assign(dataset="d", year=panel.ts.dt.year, is_aggregate=False)
        block = Scenarios(**settings).model_dump(mode="json", by_alias=True)
        study = {"study": "s", "table_name": "region_years", "dataset": "d", "target": "co2_tonnes", "split": "time"}
        frames |= {
            "scenario_paths": frames.pop("region_paths", None),
            "region_years": years[["dataset", "region", "year", "co2_tonnes", "is_aggregate"]],
            "region_drivers": years.melt(["dataset", "region", "year"], known),
            "studies": pd.DataFrame([study | {"known": json.dumps(known)}]),
            "runs": pd.DataFrame([{"is_current": True, "settings": json.dumps({"scenarios": block})}]),
        }
        for name, columns in empty.items():
            database.from_arrow(columns).create(name)
            if frames.get(name) is not None and len(frames[name]):
                database.append(name, frames[name], by_name=True)
        return database

    return make


def pathway(*rates, **keys):
    return [{"name": "my_plan", "rates": list(rates), **keys}]


@pytest.mark.parametrize("known", [ALL_DRIVERS, []])
def test_a_rise_and_then_a_fall_are_shown_period_by_period(published, known):
    rates = {"driver": "co2_tonnes", "percent": 2, "to": 2030}, {"driver": "co2_tonnes", "percent": -1.5, "from": 2031}
    blocks = content(published(known=known, pathways=pathway(*rates)), scenarios, "r1")
    start = kaya_panel().query("region == 'r1'").co2_tonnes.iloc[-1]
    row = table(blocks, "The median path of r1").iloc[0]

    assert "CO₂ rises by 2% a year from 2021 to 2030. CO₂ falls by 1.5% a year from 2031 to 2060." in text(blocks)
    assert row["Change a year"] == "2021 to 2030: +2.0%; 2031 to 2060: -1.5%"
    expected = {"2020": 1, "2025": 1.02**5, "2030": 1.02**10, "2060": 1.02**10 * 0.985**30}
    found = {year: tonnes(f"{row[year]} {row.name[5:-1]}") / start for year in expected}
    assert found == pytest.approx(expected, rel=0.005)
    assert table(blocks, "CO₂ (").loc["My plan", "2030"].startswith(f"{row['2030']} (")


@pytest.mark.parametrize(
    ("rates", "lever", "sentence", "periods"),
    [
        (
            [{"driver": "gdp", "percent": 9, "to": 2021}, {"driver": "gdp", "percent": 0, "from": 2022}],
            "GDP",
            "GDP rises by 9% a year in 2021. GDP stays as it is from 2022 to 2060.",
            "2021: +9.0%; 2022 to 2060: none",
        ),
        (
            [{"driver": "income", "percent": 1}, {"driver": "income", "percent": 3, "from": 2031, "to": 2040}],
            "GDP per person",
            "and otherwise the later one",
            "2021 to 2030: +1.0%; 2031 to 2040: +3.0%; 2041 to 2060: +1.0%",
        ),
        (
            [{"driver": "carbon_intensity", "cut_percent": 50, "by": 2060}],
            "CO₂ per unit of energy",
            "CO₂ per unit of energy moves steadily to 50% below its last measured level by 2060.",
            f"2021 to 2060: {0.5 ** (1 / 40) - 1:+.1%}",
        ),
        (
            [{"driver": "coal_share", "points": -0.005, "spread": 0.001, "min": 0.1}],
            "Coal share",
            "Coal share falls by 0.005 a year (give or take 0.001) from 2021 to 2060, but does not go below 0.100.",
            "2021 to 2060: -0.005",
        ),
    ],
)
def test_each_kind_of_rate_is_put_into_words(published, rates, lever, sentence, periods):
    blocks = content(published(pathways=pathway(*rates)), scenarios, "r0")

    assert sentence in text(blocks)
    assert table(blocks, "The median path of r0").loc[lever, "Change a year"] == periods


def test_a_path_that_turns_every_year_is_given_by_decade(published):
    rows = [("un", "r0", year, "population", (year - 2020) / 10) for year in range(2021, 2061)]
    rate = {"driver": "population", "path": {"dataset": "un", "use": "percent"}}
    blocks = content(published(outside=outside_data(rows), pathways=pathway(rate)), scenarios, "r0")

    periods = table(blocks, "The median path of r0").loc["Population", "Change a year"].split("; ")
    assert periods[:2] == [
        "2021 to 2030: +0.1% at first, +1.0% by the end",
        "2031 to 2040: +1.1% at first, +2.0% by the end",
    ]
    assert "Population follows the dataset “un”" in text(blocks)


def test_a_description_has_inherited_rates_and_none_that_do_not_apply(published):
    rates = {"driver": "gdp", "percent": 1, "regions": ["R1"]}, {"driver": "population", "percent": 7, "to": 2010}
    database = published(pathways=pathway(*rates, based_on="aggressive_decoal"))

    for name, has_own_rate in ((None, True), ("r1", True), ("r0", False)):
        said = text(content(database, scenarios, name))
        assert ("In R1, GDP rises by 1% a year" in said) == has_own_rate
        assert "Coal share loses 2.0% a year against its trend." in said
        assert "7%" not in said


def test_held_levers_are_not_said_to_follow_a_trend(published):
    blocks = content(published(pathways=pathway({"driver": "gdp", "percent": 1}), other_drivers="hold"), scenarios)

    assert "Everything else stays as it is." in text(blocks)
    assert table(blocks, "The median path of").loc["Population", "Change a year"] == "2021 to 2060: none"


def test_a_target_has_its_chance_its_gap_and_the_rate_that_closes_it(published):
    target = {"name": "half", "cut_percent": 50, "against": 2020, "by": 2040, "lever": "co2_tonnes"}
    database = published(pathways=pathway({"driver": "co2_tonnes", "percent": -1}), targets=[target])
    blocks, starts = content(database, scenarios), kaya_panel().groupby("region").co2_tonnes.last()
    row, by_region = table(blocks, "Targets").loc["Half"], table(blocks, "The chance, the gap")["My plan"]
    over, rate = 0.99**20 - 0.5, f"{0.5 ** (1 / 20) - 1:+.1%} a year"

    assert "“Half” asks for CO₂ in 2040 to be at least 50% below the level of 2020." in text(blocks)
    assert (row["Chance"], row["For an even chance"]) == ("0%", f"CO₂: {rate}")
    assert row["Gap"].endswith("over") and tonnes(row["Gap"]) == pytest.approx(over * starts.sum(), rel=0.01)
    gaps = {region: tonnes(cell.split("; ")[1]) for region, cell in by_region.items()}
    assert gaps == pytest.approx((over * starts).to_dict(), rel=0.005)
    assert by_region.str.endswith(rate).all()


def test_every_region_has_a_path_or_a_reason(published):
    panel = kaya_panel(regions=15)
    database = published(panel[(panel.region != "r3") | (panel.ts.dt.year > 2018)], draws=2)
    blocks = content(database, scenarios)
    with_path, without = table(blocks, "The median path's CO₂ in 2060"), table(blocks, "The reason for each")

    assert sorted([*with_path.index, *without.index]) == sorted(set(panel.region))
    assert without.Why["r3"].startswith("Too few years") and "co2_tonnes" not in without.Why["r3"]
    assert "The total covers 14 of 15 regions" in text(blocks)
    assert "r3 has no path" in text(content(database, scenarios, "r3"))


def test_a_study_whose_regions_were_all_skipped_says_why(published):
    blocks = content(published(kaya_panel().query("ts >= '2019'")), scenarios)

    assert table(blocks, "The reason for each").Why.str.startswith("Too few years").sum() == 4


def test_a_small_region_is_drawn_in_its_own_unit_and_an_outlier_does_not_flatten_it(published):
    panel = kaya_panel(regions=2)
    panel["co2_tonnes"] *= np.where(panel.region == "r0", 1e-2, 1e4) * np.where(panel.ts.dt.year == 2005, 1000, 1)
    database = published(panel, draws=20)
    history, fan = (
        figure(content(database, *where), title) for *where, title in [(regions, "Y"), (scenarios, "r0", "P")]
    )

    tops = history.plot.data.groupby("panel", observed=True).value.agg(["max", "median"])
    assert list(tops.index) == ["r1 (Gt)", "r0 (kt)"]
    assert (tops["max"] < 3 * tops["median"]).all()
    assert fan.plot.labels.y == "CO₂ (kt per year)"
    assert "triangle" in history.note and "triangle" in fan.note


def test_an_extreme_scenario_does_not_flatten_the_others(published):
    pathways = [{"name": "baseline"}, *pathway({"driver": "co2_tonnes", "percent": 12})]

    assert "its own scale" in figure(content(published(pathways=pathways), scenarios), "Paths").note


def test_every_region_and_aggregate_has_its_latest_year(demo):
    years = demo.sql("from region_years where dataset = 'regions' and co2_tonnes is not null order by year").df()
    blocks = content(demo, regions)
    rows = pd.concat([table(blocks, "Every region"), table(blocks, "Aggregates")])
    co2 = years.pivot(index="year", columns="region", values="co2_tonnes")

    assert rows["CO₂"].map(tonnes).to_dict() == pytest.approx(co2.ffill().iloc[-1].to_dict(), rel=0.005)
    assert rows["In ten years"]["Avalon"] == f"{co2.Avalon.iloc[-1] / co2.Avalon.iloc[-11] - 1:+.1%}"
    assert rows["Highest in"].astype(int).to_dict() == co2.idxmax().to_dict()
    aggregate = years.region[years.is_aggregate].iloc[0]
    assert f"no prediction or scenario for {aggregate}, because an aggregate" in text(content(demo, regions, aggregate))


def test_a_dataset_with_no_study_says_so(demo):
    assert "because no study covers this dataset" in text(content(demo, regions))


def test_a_what_if_is_described_and_totalled(demo):
    blocks = content(demo, scenarios)
    row = table(blocks, "Total CO₂").loc["All units"]
    totals = dict(
        demo.sql("select scenario, sum(p50) from scenario_paths where study like 'co2%' group by 1").fetchall()
    )

    assert "While a unit runs, gross load is 10% lower." in text(blocks)
    assert tonnes(row["Unchanged"]) == pytest.approx(totals["unchanged"], rel=0.005)
    assert row["Change"] == f"{totals['load_down_10_pct'] / totals['unchanged'] - 1:+.1%}"


def test_every_sector_and_every_region_of_an_inventory_has_a_row(demo):
    cells = demo.sql("from sector_fuel_years qualify year = max(year) over (partition by region)").df()
    blocks, totals = content(demo, sectors), cells.groupby("region").co2_tonnes.sum()
    own = cells[cells.region == totals.idxmax()].groupby("sector").co2_tonnes.sum()
    by_region = table(blocks, "Every region")

    assert by_region["CO₂"].map(tonnes).to_dict() == pytest.approx(totals.to_dict(), rel=0.005)
    assert by_region["Largest sector"].iloc[0] == f"{own.idxmax()}, {own.max() / own.sum():.0%}"
    assert table(blocks, "Sectors of")["CO₂"].map(tonnes).to_dict() == pytest.approx(own.to_dict(), rel=0.005)


@pytest.mark.parametrize(("dataset", "gas"), [("eurostat_ch4", "Methane"), ("uk_ghg", "CO₂")])
def test_a_dataset_whose_co2_is_another_gas_says_so(published, dataset, gas):
    database = published(draws=2)
    for name in ("region_years", "region_drivers", "studies"):
        database.execute(f"update {name} set dataset = ?", [dataset])

    assert figure(content(database, regions), "Yearly").note.startswith("CO₂ here is methane") == (gas != "CO₂")
    assert figure(content(database, scenarios), "Paths").plot.labels.y.startswith(f"{gas} (")


def test_sectors_with_long_names_can_be_drawn_on_a_phone(changed_demo):
    def lengthen(database):
        for name in ("sector_clusters", "sector_decomposition"):
            database.sql(f"update {name} set sector = sector || repeat(', Production and Supply', 4)")

    with duckdb.connect(changed_demo(lengthen).database) as database:
        blocks = content(database, sectors)

    for title in ("What changed each sector", "The largest clusters"):
        assert "Supply" in draw(figure(blocks, title), is_demo=False, for_phone=True)
