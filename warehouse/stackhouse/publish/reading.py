"""Opens the published tables for reading."""

import glob
from collections.abc import Iterable
from pathlib import Path

import duckdb

from stackhouse.errors import UserError
from stackhouse.workspace import Workspace


def open_published(workspace: Workspace) -> duckdb.DuckDBPyConnection:
    return _connect(workspace).execute("set autoinstall_known_extensions = false")


def _connect(workspace: Workspace) -> duckdb.DuckDBPyConnection:
    if not workspace.database.exists():
        raise UserError(f"There is no output in {workspace.root} yet. Run `stackhouse build` first.")
    # DuckDB shares a database among the connections to one path, so the link's path would keep them on an old run.
    file = workspace.database.resolve()
    try:
        return duckdb.connect(file, read_only=True)
    except (duckdb.IOException, duckdb.ConnectionException) as error:
        if file != workspace.database.resolve():  # a build has just published
            return _connect(workspace)
        if isinstance(error, duckdb.IOException) and "lock" not in str(error):
            raise UserError(f"{workspace.database} cannot be opened ({error}). Run `stackhouse build` again.") from None
    # Another connection holds the database for writing. The Parquet files have the same rows.
    database = duckdb.connect()
    for file in (workspace.output / "parquet").glob("*.parquet"):
        database.read_parquet(glob.escape(str(file)), hive_partitioning=False).create_view(file.stem)
    return database


def database_signature(workspace: Workspace) -> list[str]:
    """It changes when a program writes to the published database."""
    database = workspace.database.resolve()
    return _signature(database.parent.glob(f"{database.name}*"))


def output_signature(workspace: Workspace) -> list[str]:
    """It changes when a build publishes, and when anything else touches the output or its history."""
    others = [*workspace.output.glob("parquet/*"), *workspace.history.glob("*/*"), *workspace.databases.glob("*/*/*")]
    return database_signature(workspace) + _signature(others)


def _signature(files: Iterable[Path]) -> list[str]:
    return [
        f"{file.relative_to(file.parents[1])} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in sorted(files)
    ]
