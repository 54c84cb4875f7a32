"""Prints the result of a query on the published database."""

import csv
import json
import math
import sys
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

import duckdb

from stackhouse.errors import UserError
from stackhouse.publish.reading import open_published
from stackhouse.workspace import Workspace

TABLE_ROWS = 200
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def print_query(workspace: Workspace, query: str, form: str) -> None:
    with open_published(workspace) as database:
        try:
            if (result := database.sql(query)) is not None:
                print_rows(result, form)
        except duckdb.Error as error:
            raise UserError(str(error)) from None


def print_rows(rows: duckdb.DuckDBPyRelation, form: str) -> None:
    {"table": _print_table, "csv": _print_csv, "json": _print_json}[form](rows)


def _print_table(result: duckdb.DuckDBPyRelation) -> None:
    # In a pipe there is no screen to fit, and a hidden column would be lost.
    result.show(max_rows=TABLE_ROWS, max_width=None if sys.stdout.isatty() else 100_000)


def _print_csv(result: duckdb.DuckDBPyRelation) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_not_a_formula, result.columns))
    writer.writerows(map(_not_a_formula, row) for row in _rows(result))


def _print_json(result: duckdb.DuckDBPyRelation) -> None:
    result = result.select("*")  # renames repeated columns, which one object cannot hold
    columns = result.columns
    print("[", end="")
    for number, row in enumerate(_rows(result)):
        values = (None if isinstance(value, float) and not math.isfinite(value) else value for value in row)
        text = json.dumps(dict(zip(columns, values, strict=True)), default=_for_json, ensure_ascii=False)
        print(",\n" if number else "\n", text, sep="", end="")
    print("\n]")


def _rows(result: duckdb.DuckDBPyRelation) -> Iterator[tuple[Any, ...]]:
    while rows := result.fetchmany(10_000):
        yield from rows


def _not_a_formula(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def _for_json(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else float(value) if isinstance(value, Decimal) else str(value)
