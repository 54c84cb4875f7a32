"""What the report says, without drawing it."""

import pytest

from stackhouse.errors import UserError
from stackhouse.publish.reading import open_published
from stackhouse.report import sections, words, write_report
from stackhouse.report.page import Figure, Section, Table, Text
from stackhouse.report.source import Source
from stackhouse.workspace import Workspace


def flatten(blocks):
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from flatten(block.blocks)


def content(database, entity=None):
    with database.cursor() as cursor:
        return list(flatten(sections(Source.about(cursor, entity))))


def titled(blocks, kind, title):
    return [block for block in blocks if isinstance(block, kind) and block.title == title]


@pytest.fixture(scope="module")
def overview(demo):
    return content(demo)


def test_every_score_is_that_of_the_scored_rows_and_has_a_baseline(demo, overview):
    (table,) = titled(overview, Table, "Test scores")
    query = "select study, 100 * sum(abs(predicted - actual)) / sum(actual) from predictions where is_scored group by 1"

    errors = table.frame.set_index("Study").Error.str.rstrip("%").astype(float)
    assert errors.to_dict() == pytest.approx(dict(demo.sql(query).fetchall()), rel=0.005)
    assert table.frame["Best baseline's error"].str.fullmatch(r"[\d.]+%").all()


def test_an_explained_prediction_ends_at_the_prediction(demo, overview):
    study = titled(overview, Section, "co2_from_dispatch")[0]
    (figure,) = titled(flatten(study.blocks), Figure, "One prediction explained")
    query = """select max(predicted) from predictions semi join shap_values using (study, entity, kind, ts)
        where study = 'co2_from_dispatch' and entity = '99001/1'"""

    assert figure.plot.data.end.iloc[-1] == pytest.approx(demo.sql(query).fetchone()[0])


def test_a_units_page_has_no_other_unit_and_no_region(demo):
    blocks = content(demo, "99001/GT1")
    frames = [
        block.frame if isinstance(block, Table) else block.plot.data
        for block in blocks
        if isinstance(block, Table | Figure)
    ]
    text = "".join(frame.to_csv() for frame in frames)

    assert "99001/GT1" in text
    assert "99001/CC1" not in text and "99001/1" not in text
    assert not titled(blocks, Section, "Regions")[0].blocks


def test_a_random_split_is_labelled(changed_demo):
    workspace = changed_demo(
        lambda database: database.sql("update studies set split = 'random' where study = 'regions'")
    )
    with open_published(workspace) as database:
        blocks = content(database, "Avalon")

    assert "regions (random split)" in set(titled(blocks, Table, "Test scores")[0].frame.Study)
    assert any(isinstance(block, Text) and "overstate accuracy" in block.text for block in blocks)


def test_sections_with_no_data_are_left_out(changed_demo):
    def empty(database):
        for name in set(database.sql("show tables").df().name) - {"runs"}:
            database.sql(f"delete from {name}")
        database.sql("update runs set is_demo = false")

    page = write_report(changed_demo(empty)).read_text("utf-8")

    assert page.count("<h2>") == 1
    assert "Nothing needs attention" in page
    assert "simulated" not in page


def test_an_unknown_entity_gets_a_suggestion(changed_demo):
    with pytest.raises(UserError, match="99001/GT1"):
        write_report(changed_demo(lambda database: None), "99001/gt7")


def test_the_report_cannot_overwrite_the_database(tmp_path):
    with pytest.raises(UserError, match=r"ends in \.html"):
        write_report(Workspace(tmp_path), file=Workspace(tmp_path).database)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (words.amount(12_345_678, "kg"), "12.3 kt"),
        (words.amount(-0.01234, "t"), "-0.0123 t"),
        (words.percent(0.004), "<1%"),
        (words.percent(0.996), ">99%"),
        (words.split_name("nox_mg_per_m3"), ("NOx", "mg/m³")),
        (words.split_name("nox_kg_per_mwh"), ("NOx", "kg/MWh")),
        (words.split_name("gdp_per_capita"), ("GDP per capita", "")),
        (words.listing("abcde"), "a, b, c and 2 more"),
    ],
)
def test_words(text, expected):
    assert text == expected


def test_no_target_is_cut_from_the_table_of_targets(changed_demo):
    copies = "select * exclude (range) replace (target || range as target) from target_checks, range(3)"
    workspace = changed_demo(lambda database: database.sql(f"insert into target_checks {copies}"))
    with open_published(workspace) as database:
        (table,) = titled(content(database), Table, "Targets")

    assert len({row[0] for row in table.rows}) == 8
