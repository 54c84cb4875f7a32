"""The explorer's pages, without a browser."""

import html
import re
import socket
from datetime import date

import duckdb
import pytest

from stackhouse.cli.explain import explain
from stackhouse.errors import UserError
from stackhouse.explorer import serve
from stackhouse.explorer.app import create_app
from stackhouse.explorer.pages import Pages, Request
from stackhouse.report import CONTENTS, words
from stackhouse.report.page import Section, Table
from stackhouse.report.subject import Subject
from stackhouse.workspace import Workspace

UNIT = "99001/1"


@pytest.fixture(scope="module")
def pages(changed_demo):
    return Pages(changed_demo(lambda database: None))


@pytest.fixture(scope="module")
def client(pages):
    return create_app(pages).test_client()


def tables(blocks):
    found = {block.title: block.frame.set_index(block.frame.columns[0]) for block in blocks if isinstance(block, Table)}
    for block in blocks:
        found |= tables(block.blocks) if isinstance(block, Section) else {}
    return found


def day_page(pages, day):
    return pages.page(Request(Subject("day", UNIT, date.fromisoformat(day))))


def value(text):
    return float(text.split()[0].replace(",", "").rstrip("%"))


@pytest.mark.parametrize(
    ("day", "reason"), [("2024-03-12", "suspect"), ("2024-02-06", "substituted"), ("2024-05-21", "blank")]
)
def test_a_days_total_is_its_sound_hours_and_its_fills(pages, demo, day, reason):
    hours, fills = (
        demo.execute(f"from {table} where unit_id = ? and ts::date = ?", [UNIT, day]).df()
        for table in ("unit_hours", "gap_fills")
    )
    fills = fills[fills.variable == "co2_tonnes"]
    row = tables(day_page(pages, day).blocks)["The day's totals"].loc["CO₂"]

    assert value(row["Reported"]) == round(hours.co2_tonnes.sum())
    assert value(row["With gaps filled"]) == round(
        hours.co2_tonnes[hours.co2_basis == "measured"].sum() + fills.value.sum()
    )
    assert f"{len(fills)} {reason}" in row["Running hours"]


def test_a_days_causes_are_those_of_the_explain_command(pages, demo):
    row = tables(day_page(pages, "2024-08-25").blocks)["Change per MWh, by cause"].loc["CO₂ (t/MWh)"]
    printed = explain(demo, UNIT, ["2024-08-25"], ["co2_tonnes"])

    assert f"{row['Before']} to {row['This day']} t/MWh" in printed
    assert row["Performance"] in re.search("Performance.*", printed)[0]
    assert value(row["Performance"]) > 4  # the demo's flow monitor reads high from 21 August


def test_a_days_shap_values_end_at_its_mean_prediction(pages, demo):
    page = day_page(pages, "2024-09-28")
    query = "select avg(predicted) from predictions where study = ? and entity = ? and ts::date = '2024-09-28'"
    (mean,) = demo.execute(query, [page.chosen.title, UNIT]).fetchone()

    assert page.figures[-1].plot.data.end.iloc[-1] == pytest.approx(mean)


@pytest.mark.parametrize("study", ["co2_from_dispatch", "co2_no_plan", "co2_daily_unit"])
def test_a_day_that_the_build_did_not_explain_is_explained_on_demand(demo_workspace, demo, study):
    on_the_day = f"where study = '{study}' and entity = '{UNIT}' and ts::date = '2024-08-14' and kind = 'backtest'"
    page = Pages(Workspace(demo_workspace)).page(Request(Subject("day", UNIT, date(2024, 8, 14)), choice=study))
    (mean,) = demo.sql(f"select avg(predicted) from predictions {on_the_day}").fetchone()

    assert not demo.sql(f"from shap_values {on_the_day}").fetchall()
    assert page.figures[-1].plot.data.end.iloc[-1] == pytest.approx(mean)


def test_without_the_models_a_day_says_why_it_is_not_explained(client):
    assert "they cannot be computed now" in client.get(f"/day?id={UNIT}&date=2024-08-14").text


def test_a_study_that_is_set_not_to_explain_is_not_explained(changed_demo):
    workspace = changed_demo(lambda database: database.sql("update studies set explain = 'none'"))

    assert "explain: none" in day_page(Pages(workspace), "2024-08-14").chosen.blocks[-1].text


def test_a_days_predicted_totals_are_the_published_ones(pages, demo):
    query = "select study, predicted from prediction_totals where entity = ? and period = 'day' and ts = '2024-10-01'"
    published = dict(demo.execute(query, [UNIT]).fetchall())
    shown = tables(day_page(pages, "2024-10-01").blocks)["The day's predicted totals"].Predicted

    assert any("daily" in study for study in published)
    assert {study: shown[study].split()[0] for study in published} == {
        study: words.number(total) for study, total in published.items()
    }


def test_a_day_shows_its_alerts_its_limits_and_why_it_has_no_prediction(client):
    assert "The limit “NOx over 3 hours” was exceeded 2 times." in client.get(f"/day?id={UNIT}&date=2024-08-16").text
    assert "Likely cause: flow monitor" in client.get(f"/day?id={UNIT}&date=2024-09-01").text
    assert "Its predictions start on 1 Jul 2024." in client.get(f"/day?id={UNIT}&date=2023-10-01").text


def test_a_day_that_has_only_a_forecast_has_a_page(pages):
    assert "(forecast)" in tables(day_page(pages, "2024-10-02").blocks)["The day's predicted totals"].Covers.iloc[0]


def test_a_day_with_no_data_leads_to_the_nearest(client):
    answer = client.get(f"/day?id={UNIT}&date=2019-01-01")

    assert answer.status_code == 404
    assert "There is no data for this day" in answer.text
    assert re.search(r'rel="next" href="[^"]*date=2023-10-01', answer.text)


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("/unit?id=99001/GT7", "Harrow Creek (99001/GT1)"),
        ("/region?id=<b>Avalon", "“&lt;b&gt;Avalon”"),
        ("/facility", "See all names"),
        (f"/day?id={UNIT}&date=2024-02-30", "Write the date as"),
        ("/units", "There is no such page"),
    ],
)
def test_a_wrong_address_gets_help(client, address, advice):
    answer = client.get(address)

    assert answer.status_code == 404
    assert advice in answer.text


def test_a_facility_has_its_units_and_no_regional_part(client, pages):
    text = client.get("/facility?id=99001").text
    parts = pages.page(Request(Subject("facility", "99001"))).parts

    assert all(f'href="/unit?id=99001/{unit}"' in text for unit in ("1", "CC1", "GT1"))
    assert {"Emissions", "Predictions"} <= set(parts) <= set(CONTENTS) - {"Regions", "Sectors"}


@pytest.mark.parametrize(("host", "status"), [("127.0.0.1:8050", 200), ("localhost", 200), ("example.test", 400)])
def test_only_loopback_names_are_served(client, host, status):
    assert client.get("/search", headers={"Host": host}).status_code == status


def test_it_holds_no_lock_and_shows_a_new_run_at_once(changed_demo):
    workspace = changed_demo(lambda database: None)
    client, address = create_app(Pages(workspace)).test_client(), f"/day?id={UNIT}&date=2024-03-12"
    figure = html.unescape(re.search(r'<img [^>]*src="([^"]*)"', client.get(address).text)[1])

    with duckdb.connect(workspace.database) as database:
        database.sql("update runs set run_id = 'later'; update units set facility_name = 'Renamed'")

    assert "Renamed (99001/1)" in client.get(address).text
    assert client.get(figure).status_code == 404


def test_it_follows_the_link_that_a_build_swaps(changed_demo, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.output.mkdir()
    client = create_app(Pages(workspace)).test_client()
    for name in ("Before", "After"):
        change = f"update runs set run_id = '{name}'; update units set facility_name = '{name}'"
        workspace.database.unlink(missing_ok=True)
        workspace.database.symlink_to(changed_demo(lambda database, change=change: database.sql(change)).database)

        assert f"{name} (99001/1)" in client.get("/search").text


def test_output_of_an_earlier_version_asks_for_a_build(changed_demo):
    workspace = changed_demo(lambda database: database.sql("drop table gap_fills"))
    answer = create_app(Pages(workspace)).test_client().get(f"/day?id={UNIT}&date=2024-03-12")

    assert answer.status_code == 503
    assert "stackhouse build" in answer.text


def test_it_does_not_start_without_output_or_on_a_busy_port(tmp_path):
    with pytest.raises(UserError, match="no output"):
        serve(Workspace(tmp_path), 0)
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(UserError, match="--port"):
        serve(Workspace(tmp_path), busy.getsockname()[1])
