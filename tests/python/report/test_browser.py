"""The report, with every kind of figure and awkward names, and the explorer, both in Chromium."""

import base64
import html
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from stackhouse.report import write_report

NAME = "<script>一号$x_$ {{1}}'\"&"
PHONE, DESKTOP, A4_TEXT_WIDTH = 390, 1280, 703
# A number is cut if it is broken over two lines, or reaches past its cell, its table's box or the page.
CUT_NUMBERS = """() => [...document.querySelectorAll("td, dd")].flatMap(cell => {
    const text = cell.firstChild, box = (cell.closest(".rows") || document.body).getBoundingClientRect();
    return [...(text?.data || "").matchAll(/(?<![\\w/.-])\\d[\\d,.]*\\d/g)].filter(found => {
        const range = new Range();
        range.setStart(text, found.index);
        range.setEnd(text, found.index + found[0].length);
        const right = Math.min(box.right, cell.getBoundingClientRect().right, innerWidth);
        return range.getClientRects().length > 1 || range.getBoundingClientRect().right > right + 0.5;
    }).map(found => found[0]);
})"""


@pytest.fixture(scope="module")
def report(changed_demo):
    def change(database):
        database.sql("delete from studies where study not in ('co2_from_dispatch', 'co2_daily_unit', 'regions')")
        database.sql("""insert into training_curves by name select 'co2_daily_unit' as study, '99001/1' as entity,
            'lstm' as model, 'training' as curve, range as iteration, 100 / range as rmse from range(1, 20)""")
        texts = "select table_name, column_name from duckdb_columns() where data_type = 'VARCHAR' and not internal"
        for table, column in database.sql(texts).fetchall():
            for name in ("99001/1", "Harrow Creek", "Northmoor", "Coal", "baseline", "El Dorado"):
                database.execute(f'update {table} set "{column}" = $1 || $2 where "{column}" = $2', [NAME, name])

    return write_report(changed_demo(change))


@pytest.fixture(scope="module")
def page(report):
    return report.read_text("utf-8")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)

        def opened(address, width=DESKTOP):
            tab = context.new_page()
            tab.set_viewport_size({"width": width, "height": 800})
            tab.goto(address)
            return tab

        yield opened


@pytest.fixture(scope="module")
def explorer(browser, demo_workspace):
    command = [sys.executable, "-c", "from stackhouse.cli import main; main()", "explore", "--port", "0"]
    environment = os.environ | {"STACKHOUSE_HOME": str(demo_workspace)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


def smallest_chart_text(tab):
    """In pixels on the screen, for each figure."""
    sizes = {}
    for title, address, width in tab.evaluate("[...document.images].map(i => [i.alt, i.currentSrc, i.clientWidth])"):
        is_inline = address.startswith("data:")
        svg = base64.b64decode(address.partition(",")[2]).decode() if is_inline else tab.request.get(address).text()
        scale = width / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
        sizes[title] = scale * min(map(float, re.findall(r"font(?:-size)?:[^;]*?([\d.]+)px", svg)))
    return sizes


def overflows(tab):
    return tab.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_every_kind_of_figure_is_drawn_and_marked_as_simulated(page):
    figures = re.findall(r'<img alt="([^"]*)" src="data:image/svg\+xml;base64,([^"]*)"', page)
    texts = {title: "".join(ElementTree.fromstring(base64.b64decode(svg)).itertext()) for title, svg in figures}

    assert set(texts) >= {
        *("Open drifts", "Monthly totals", "Monthly intensity", "Actual against predicted"),
        *("Candidates against baselines", "Residuals over the test period", "What moves the predictions (SHAP)"),
        *("The effect of gross load", "One prediction explained", "Selection funnel", "Correlation map"),
        *("Training curves", "Paths for all regions together"),
        *("Sectors and their fuels", "The largest clusters", "Coefficient paths"),
    }
    assert all("Simulated data" in text for text in texts.values())
    assert NAME in texts["Monthly totals"]


def test_the_page_is_self_contained_and_names_stay_text(page):
    assert "<script" not in page
    assert f"<h1>{NAME}Harrow Creek</h1>" in html.unescape(page)
    assert not re.search(r'(src|srcset|href)="(?!data:|#)', page)


def test_the_report_shows_its_figures_and_has_no_dead_link(visit, report):
    tab = visit(report.as_uri())

    assert tab.evaluate("Math.min(...[...document.images].map(image => image.naturalWidth))") > 300
    assert tab.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    assert not overflows(tab)


@pytest.mark.parametrize("path", [None, "/day?id=99001/1&date=2024-09-28"], ids=["report", "day"])
def test_on_a_phone_charts_are_legible_and_nothing_is_cut(visit, request, path):
    address = request.getfixturevalue("explorer") + path if path else request.getfixturevalue("report").as_uri()
    tab = visit(address, PHONE)
    tab.evaluate("document.querySelectorAll('details').forEach(folded => folded.open = true)")
    sizes = smallest_chart_text(tab)

    assert len(sizes) >= 3
    assert {title: size for title, size in sizes.items() if size < 10} == {}
    assert not overflows(tab)
    assert tab.evaluate(CUT_NUMBERS) == []


def test_printing_keeps_the_folded_studies_and_every_row(visit, report):
    tab = visit(report.as_uri(), A4_TEXT_WIDTH)
    hidden = "[...document.querySelectorAll('img, td')].filter(each => !each.checkVisibility()).length"
    assert tab.evaluate(hidden) > 0

    tab.emulate_media(media="print")

    assert tab.evaluate(hidden) == 0
    assert tab.evaluate("[...document.querySelectorAll('.rows')].every(box => box.scrollHeight <= box.clientHeight)")
    assert not overflows(tab)
    assert tab.evaluate(CUT_NUMBERS) == []


def test_search_lists_the_matches_and_goes_straight_to_a_single_one(visit, explorer):
    tab = visit(explorer + "/search")

    def search(words):
        tab.get_by_label("Name or ID").fill(words)
        tab.keyboard.press("Enter")

    search("harrow")
    expect(tab.locator(".names a")).to_have_count(4)
    tab.get_by_role("link", name="Harrow Creek (99001/GT1)").click()
    expect(tab.locator("h1")).to_have_text("Harrow Creek (99001/GT1)")
    search("AVALON")
    expect(tab.locator("h1")).to_have_text("Avalon")


def test_a_units_day_is_reached_by_the_date_picker_and_leads_to_the_next(visit, explorer):
    tab = visit(explorer + "/unit?id=99001/1")
    tab.get_by_label("Day", exact=True).fill("2024-03-12")
    tab.get_by_role("button", name="Explain this day").click()

    expect(tab.locator("h1")).to_have_text("Tuesday 12 Mar 2024")
    expect(tab.get_by_role("cell", name="Suspect: it is zero while the unit burns fuel")).to_be_visible()
    expect(tab.get_by_alt_text("Hour by hour")).not_to_have_js_property("naturalWidth", 0)
    tab.get_by_role("link", name="13 Mar 2024").first.click()
    expect(tab.locator("h1")).to_have_text("Wednesday 13 Mar 2024")
