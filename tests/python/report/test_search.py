"""Finding a facility, unit or region by what a user calls it."""

import duckdb
import pytest

from stackhouse.errors import UserError
from stackhouse.report.search import Directory
from stackhouse.report.source import Source
from stackhouse.report.subject import Subject

TABLES = """
create table runs as select true as is_current, '{"aliases": {"Upland": ["Hill Country"]}}' as settings;
create table units as select *, 'UT' as state, null::varchar as fuel, null::varchar as unit_type from (values
    ('7/1', '7', 'Hunter'), ('7/10', '7', 'Hunter'), ('7/all', '7', null), ('70/1', '70', 'Huntington'),
    ('8/1', '8', 'Lake Side'), ('9/1', '9', 'Lake Side'), ('kiln', null, null)
) as rows (unit_id, facility_id, facility_name);
create table region_years as select 'world' as dataset, unnest(['United States', 'China', 'Türkiye']) as region;
create table sector_fuel_years as select 'inventory' as dataset, 'Upland' as region;
"""


@pytest.fixture(scope="module")
def database():
    with duckdb.connect() as database:
        yield database.execute(TABLES)


@pytest.mark.parametrize(
    ("name", "kind", "found"),
    [
        *[(name, "facility", "7") for name in ("Hunter", "HUNTER", "7", "Hunter (7)")],
        *[(name, "unit", "7/1") for name in ("7/1", "hunter 1", "Hunter unit 1", "Hunter (7/1)")],
        ("hunting", "facility", "70"),
        ("Kiln", "unit", "kiln"),
        *[(name, "region", "United States") for name in ("USA", "us", "United States of America")],
        ("中国", "region", "China"),
        ("turkiye", "region", "Türkiye"),
        ("hill country", "region", "Upland"),
    ],
)
def test_a_name_finds_its_subject(database, name, kind, found):
    assert Directory(database).find(name) == Subject(kind, found)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Lake Side", r"2 matches.*\n  Lake Side \(8\).*\n  Lake Side \(9\)"),
        ("hunt", r"2 matches.*\n  Hunter \(7\).*\n  Huntington \(70\)"),
        ("Chyna", r"No facility, unit or region.*\n  China"),
        ("", "No facility, unit or region"),
    ],
)
def test_an_ambiguous_or_unknown_name_gets_a_list(database, name, message):
    with pytest.raises(UserError, match=message):
        Directory(database).find(name)


def test_a_facility_keeps_its_own_units_and_lends_them_its_name(database):
    source = Source.about(database, "Hunter")
    units = source.frame("from units where chosen(unit_id) order by all").unit_id

    assert [str(source.unit(unit)) for unit in units] == ["Hunter (7/1)", "Hunter (7/10)", "Hunter (7/all)"]
