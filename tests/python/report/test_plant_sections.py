"""The demo's alerts, limits, causes and findings as the report gives them, against sums of the hours."""

import re

import pandas as pd
import pytest

from report_blocks import page
from stackhouse.publish.reading import open_published
from stackhouse.report.page import Table, Text
from stackhouse.report.sections import alerts, attention, compliance, emissions, performance, quality

SECTIONS = (attention, emissions, compliance, alerts, performance, quality)
UNIT = "99001/1"


def tonnes(text):
    return float(text.removesuffix(" t").replace(",", ""))


@pytest.fixture(scope="module")
def hours(demo):
    return demo.table("unit_hours").df()


def test_the_steps_lead_from_the_sum_of_the_hours_to_the_total_and_the_chart(demo, hours):
    steps = page(demo, section=quality)["From the stack data to the totals"].frame.query("Gas == 'CO₂'")
    blocks = page(demo)
    to_report = blocks["Totals to report"].frame.query("Gas == 'CO₂'")["Total (t)"]
    substituted = hours.co2_tonnes[hours.co2_basis == "substituted"].sum()

    assert steps["As reported (t)"].sum() == pytest.approx(hours.co2_tonnes.sum())
    assert steps["Substitutes removed (t)"].sum() == pytest.approx(-substituted) and substituted > 0
    assert list(steps.iloc[:, 2:-1].sum(axis=1)) == pytest.approx(list(to_report))
    drawn = blocks["Monthly totals"].plot.data.groupby("panel").value.sum()
    assert drawn["CO₂ (kt)"] * 1000 == pytest.approx(to_report.sum())


def test_exceedances_are_the_rolling_means_above_the_limit_and_come_first(demo, hours):
    valid = hours[(hours.unit_id == UNIT) & hours.is_running & hours.nox_basis.isin(["measured", "estimated"])]
    means = valid.sort_values("ts").nox_kg.rolling(3).mean()
    row = page(demo, section=compliance)["Limits"].frame.iloc[0]

    assert (row["Times exceeded"], row["Highest average"]) == ((means > 515).sum(), f"{means.max():.1f} kg/hour")
    assert f"exceeded {(means > 515).sum()} times at Harrow Creek" in next(iter(page(demo, section=attention)))


def test_an_allowance_has_the_total_to_report_on_the_page_of_each_unit_that_shares_it(demo, changed_demo):
    this_year = page(demo)["Totals to report"].frame["Total (t)"][0]
    narrow = """update runs set settings = replace(settings, '"99001/*"', '"99001/CC*"')"""

    assert tonnes(page(demo, UNIT, compliance)["Allowances"].frame["So far"][0]) == round(this_year)
    with open_published(changed_demo(lambda database: database.sql(narrow))) as database:
        assert "Allowances" in page(database, "99001/CC1", compliance)
        assert "Allowances" not in page(database, UNIT, compliance)


def test_the_causes_add_up_to_the_change_in_the_hours_intensity(demo, hours):
    months = hours[hours.unit_id == UNIT].resample("MS", on="ts")[["co2_tonnes", "generation_mwh"]].sum()
    before, after = (months.co2_tonnes / months.generation_mwh).iloc[-2:]
    table = page(demo, section=performance)["Why intensity changed from August 2024 to September 2024"]
    row = table.frame.iloc[0]
    change, *causes = row["Change":].str.rstrip("%").astype(float)

    assert (row.Unit.subject.id, row["kg/MWh"]) == (UNIT, f"{1000 * before:,.0f} to {1000 * after:,.0f}")
    assert tonnes(row.Effect) == round((after - before) * months.generation_mwh.iloc[-1])
    assert change == round(100 * (after / before - 1), 1) == pytest.approx(sum(causes), abs=0.2)


def test_avoidable_tonnes_add_up_by_cause_and_by_unit(demo, hours):
    blocks = page(demo, section=performance)
    whole = blocks["Avoidable emissions"].frame.set_index("Pollutant")
    by_unit = blocks["Avoidable emissions by unit"].frame.groupby("Pollutant")["Avoidable (t)"].sum()
    co2 = demo.table("avoidable_emissions").df().query("variable == 'co2_tonnes'").avoidable_tonnes.sum()

    assert whole["Avoidable (t)"].to_dict() == pytest.approx(by_unit.to_dict())
    assert whole.iloc[0, 2:-1].sum() == pytest.approx(co2) == whole["Avoidable (t)"]["CO₂"]
    assert whole["Share of measured"]["CO₂"] == f"{co2 / hours.co2_tonnes[hours.co2_basis == 'measured'].sum():.1%}"


def test_every_open_alert_has_a_row_and_the_top_stays_short(changed_demo):
    def change(database):
        for table, name in (("alerts", "entity"), ("limit_checks", "limit_name")):
            copies = f"select * exclude (range) replace ({name} || range as {name}) from {table}, range(300)"
            database.sql(f"insert into {table} {copies}")
        database.sql("update alerts set variable = 'nox_kg', tonnes_at_stake = 30 where entity = '99001/17'")
        database.sql("update alerts set variable = 'so2_kg', tonnes_at_stake = 0.01 where entity = '99001/18'")
        database.sql("update alerts set tonnes_at_stake = -1e5 where entity = '99001/19'")

    with open_published(changed_demo(change)) as database:
        table, top = page(database, section=alerts)["Open alerts"], page(database, section=attention)

    assert len(table.rows) == 301
    assert [(row[0], row[2]) for row in table.rows[:2]] == [("99001/19", "-100,000 t"), ("99001/17", "+30.0 t")]
    assert table.rows[-1][0] == "99001/18"
    assert set(table.frame["Likely cause"]) == {"Flow monitor"}
    assert len(top) < 15 and len("".join(top)) < 2000


def test_a_dead_analyser_and_an_explained_shift_are_both_listed(changed_demo):
    def change(database):
        database.sql("update alerts set status = 'explained', event = 'New meter' where is_open")
        database.sql("update alerts set status = 'open', is_open = true where kind = 'suspect'")

    with open_published(changed_demo(change)) as database:
        blocks = page(database, UNIT, alerts)

    assert blocks["Open alerts"].frame.Change[0] == "CO₂ readings suspect"
    assert blocks["Open alerts"].frame["Accounted for"][1] == "Explained by “New meter”"
    assert "Open drifts" not in blocks


def test_a_restatement_gives_both_figures_and_the_file(demo, hours):
    (row,) = page(demo, section=quality)["Restatements"].frame.to_dict("records")
    january = hours[(hours.unit_id == UNIT) & (hours.ts.dt.to_period("M") == pd.Period("2024-01"))]

    assert row["Now (t)"] == pytest.approx(january.co2_tonnes.sum())
    assert tonnes(row["Change"]) == round(row["Now (t)"] - row["Was (t)"])
    assert row["What changed"] == "emissions-hourly.csv"


@pytest.mark.parametrize("name", [None, "Harrow Creek", UNIT, "Avalon"])
def test_no_internal_name_is_shown(demo, name):
    words = []
    for block in (block for section in SECTIONS for block in page(demo, name, section).values()):
        words += [block.text] if isinstance(block, Text) else [block.title, block.note]
        if isinstance(block, Table):
            words += [*block.frame.columns, *(cell for row in block.rows for cell in row)]

    assert words
    assert re.findall(r"\w+_\w+|\bnan\b|<NA>|\bNone\b", " ".join(words)) == []
