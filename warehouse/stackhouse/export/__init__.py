"""One workbook for a facility and year, from the published tables alone."""

import re
from pathlib import Path

import duckdb

from stackhouse.errors import UserError
from stackhouse.export.sheets import read_sheets
from stackhouse.export.us_units import in_us_units
from stackhouse.export.workbook import to_workbook
from stackhouse.publish.reading import open_published
from stackhouse.workspace import Workspace

YEARS = """
select entity, list(distinct year(ts) order by year(ts)) from emission_totals where level = 'facility' group by entity
"""


def write_export(
    workspace: Workspace,
    facility: str | None = None,
    year: int | None = None,
    is_us: bool = False,
    file: Path | None = None,
) -> Path:
    if file is not None and file.suffix.lower() != ".xlsx":
        raise UserError(f"The export is a workbook. Give --output a name that ends in .xlsx, in place of {file}.")
    with open_published(workspace) as database:
        try:
            facility, year = _choose(database, facility, year)
            sheets = read_sheets(database, facility, year)
        except (duckdb.CatalogException, duckdb.BinderException):
            raise UserError("The output lacks tables that the export needs. Run `stackhouse build` again.") from None
    content = to_workbook({title: in_us_units(rows) for title, rows in sheets.items()} if is_us else sheets)
    name = re.sub(r"\W+", "-", facility)[:60]
    file = file or workspace.output / f"emissions-{name}-{year}{'-us' * is_us}.xlsx"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


def _choose(database: duckdb.DuckDBPyConnection, facility: str | None, year: int | None) -> tuple[str, int]:
    """By default, the only facility and its last year."""
    years: dict[str, list[int]] = dict(database.sql(YEARS).fetchall())
    names = sorted(years)
    if not names:
        raise UserError("There is nothing to export, since no unit has stack data or a fuel log.")
    if facility is None and len(names) > 1:
        raise UserError(
            f"There are {len(names):,} facilities. Choose with --facility, such as: {', '.join(names[:5])}."
        )
    facility = names[0] if facility is None else facility
    if facility not in years:
        facility = _facility_named(database, facility)
    if facility not in years:
        raise UserError(f"{facility} has no emissions to export. Choose a facility, such as: {', '.join(names[:5])}.")
    if year is not None and year not in years[facility]:
        raise UserError(f"{facility} has nothing for {year}. Its years are: {', '.join(map(str, years[facility]))}.")
    return facility, year or years[facility][-1]


def _facility_named(database: duckdb.DuckDBPyConnection, name: str) -> str:
    """The ID that a plant's name means. A unit stands for its facility."""
    from stackhouse.report.search import Directory  # the report's package is slow to import

    directory = Directory(database)
    subject = directory.find(name)
    if subject.kind == "region":
        raise UserError(f"{subject.id} is a region, and the workbook is for a facility. Give --facility a plant.")
    return (subject.kind == "unit" and directory.facility_of[subject.id]) or subject.id
