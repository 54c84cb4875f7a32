"""`stackhouse tables`: what was published, to find the table for a question."""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from stackhouse.cli.summary import aligned
from stackhouse.publish.catalogue import check_table, list_tables

ABOUT = "select comment from duckdb_tables() where table_name = ? and comment is not null"
COLUMNS = """
select column_name, lower(data_type), coalesce(comment, '') from duckdb_columns()
where table_name = ? and not internal order by column_index
"""


def all_tables(database: DuckDBPyConnection, with_empty: bool) -> Iterator[str]:
    tables = list_tables(database)
    shown = tables if with_empty else tables[tables.rows > 0]
    names, digits = shown.name.str.len().max(), len(f"{shown.rows.max():,}")
    for subject, own in shown.groupby("subject", sort=False):
        yield f"{subject:<{names}}{'rows':>{digits + 4}}"
        yield from (f"  {each.name:<{names}}  {each.rows:>{digits},}  {each.summary}" for each in own.itertuples())
        yield ""
    if empty := len(tables) - len(shown):
        yield f"{empty} more have no rows, and --all lists them."
    yield "For a table's columns: stackhouse tables NAME"


def one_table(database: DuckDBPyConnection, name: str) -> Iterator[str]:
    check_table(database, name)
    yield from (" ".join(about.split()) + "\n" for (about,) in database.execute(ABOUT, [name]).fetchall())
    columns = database.execute(COLUMNS, [name]).fetchall()
    yield from aligned([(column, kind, " ".join(about.split())) for column, kind, about in columns])
