"""The published tables by subject."""

from functools import cache
from pathlib import Path

import pandas as pd
import yaml
from duckdb import DuckDBPyConnection

from stackhouse.errors import UserError
from stackhouse.names import choices


@cache
def subjects() -> dict[str, dict[str, str]]:
    """By subject and then by table, a line on what the table is for."""
    return yaml.safe_load(Path(__file__).with_suffix(".yml").read_bytes())


def list_tables(database: DuckDBPyConnection) -> pd.DataFrame:
    """`subject`, `name`, `rows` and `summary`, for those that the database has."""
    published = _names(database)
    rows = [
        (subject, name, database.table(name).shape[0], summary)
        for subject, tables in subjects().items()
        for name, summary in tables.items()
        if name in published
    ]
    return pd.DataFrame(rows, columns=["subject", "name", "rows", "summary"])


def check_table(database: DuckDBPyConnection, name: str) -> None:
    if name not in (names := _names(database)):
        raise UserError(f"There is no table '{name}'. {choices(name, names)}")


def _names(database: DuckDBPyConnection) -> set[str]:
    return {name for (name,) in database.sql("show tables").fetchall()}
