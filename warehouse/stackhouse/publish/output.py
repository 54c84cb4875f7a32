"""Copies the published tables to `output/`. All is written aside first, so a crash leaves the last output whole."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from stackhouse.errors import UserError
from stackhouse.publish import features, history
from stackhouse.publish.reading import database_signature
from stackhouse.store import Store
from stackhouse.store.code import code_key
from stackhouse.workspace import Workspace, installation_cache
from stackhouse_ml.tables import TEXT, schema

# The oldest format that ties a write-ahead log to its own database. BI drivers on DuckDB 1.4 open it.
STORAGE_VERSION = "v1.4.0"
COLUMNS = """
select table_name, string_agg('"' || column_name || '" ' || data_type, ', ' order by column_index)
from duckdb_columns() where database_name = current_database() and schema_name = 'main' group by table_name
"""
ONLY_IN = """
(unit_id, date_trunc('month', ts))
in (select (unit_id, month) from main.{} anti join main.{} using (unit_id, month, key))
"""
PUBLISHED = schema(run_id=TEXT, file_digest=TEXT)


def publish(
    session: DuckDBPyConnection, workspace: Workspace, publication: DuckDBPyRelation, invocation_id: str
) -> pa.Table:
    """Returns the published run's ID and the digest of its settings, or no rows if this build may not publish."""
    facts = publication.select("full_build_id, tables, file_digest, started_at")
    ((full_build_id, listing, file_digest, started_at),) = facts.fetchall()
    if full_build_id != invocation_id:
        return PUBLISHED.empty_table()
    models = json.loads(listing)
    tables = {table["name"]: table for table in models if table["is_public"]}
    staged = workspace.output / ".staged"
    shutil.rmtree(staged, ignore_errors=True)
    try:
        # dbt's own cursor is in a transaction, and that can write to only one database.
        with session.cursor() as cursor:
            run = cursor.sql(f"from {tables['runs']['relation']} where is_current").to_arrow_table().to_pylist()[0]
            (staged / "parquet").mkdir(parents=True)
            _write_tables(cursor, list(tables.values()), staged, _copy_last_database(cursor, workspace, staged))
            issued = f"from {tables['issued_forecasts']['relation']} where run_id = ? order by study, entity, ts"
            history.write_entry(staged / "history", run, cursor.execute(issued, [run["run_id"]]).to_arrow_table())
            figures = cursor.sql("from main.ledger_changes order by unit_id, ts, pollutant").to_arrow_table()
            history.write_ledger_record(staged / "history", figures, cursor.table("main.run_inputs").to_arrow_table())
            features.write_features(cursor, staged, {"settings": file_digest, "started_at": started_at})
            _flush(staged)
            _swap_in(staged, workspace, run["run_id"])
            cursor.execute(
                "create or replace table main.published_keys as select *, ? as database from main.unit_month_keys",
                [repr(database_signature(workspace))],
            )
            _keep_empty_tables(cursor, models)
    except PermissionError as error:
        raise UserError(
            f"Cannot replace {error.filename2 or error.filename}. Close what has it open, and build again."
        ) from None
    finally:
        shutil.rmtree(staged, ignore_errors=True)
    return pa.table([[run["run_id"]], [file_digest]], PUBLISHED)


def refuse_demo_over_real_output(workspace: Workspace) -> None:
    if not (workspace.is_demo and workspace.database.exists()):
        return
    # The Parquet copy can be read even while a program holds the database.
    runs = workspace.output / "parquet" / "runs.parquet"
    if not (runs.exists() and all(pq.read_table(runs)["is_demo"].to_pylist())):
        raise UserError(
            f"{workspace.root} has no data/ and no stackhouse.yml, so this would be a demo build, and output/ holds"
            " real results. Put your files back in data/, or run the demo in an empty folder."
        )


def empty_tables_file() -> Path:
    return installation_cache() / f"{code_key()}.json"


def _keep_empty_tables(cursor: DuckDBPyConnection, models: Sequence[dict[str, Any]]) -> None:
    """The columns of each domain's tables, from which a later build makes them empty without running their models."""
    columns = dict(cursor.sql(COLUMNS).fetchall())
    tables = [
        {key: model[key] for key in ("name", "tags")} | {"columns": columns[model["name"]]}
        for model in models
        if model["tags"]
    ]
    with suppress(OSError):
        (file := empty_tables_file()).parent.mkdir(parents=True, exist_ok=True)
        for old in set(file.parent.glob("*.json")) - {file}:
            old.unlink()
        file.write_text(json.dumps(tables))


def _copy_last_database(cursor: DuckDBPyConnection, workspace: Workspace, staged: Path) -> bool:
    """Patching a copy is quicker than writing every hour again. It must be as it was published, with months to keep."""
    kept = (
        "from main.published_keys semi join main.unit_month_keys using (unit_id, month, key) where database = ? limit 1"
    )
    with suppress(duckdb.CatalogException):
        return bool(
            cursor.execute(kept, [repr(database_signature(workspace))]).fetchall()
            and shutil.copyfile(workspace.database, staged / "database")
        )
    return False


def _write_tables(cursor: DuckDBPyConnection, tables: Sequence[dict[str, Any]], staged: Path, is_copy: bool) -> None:
    cursor.execute(f"attach {_text(str(staged / 'database'))} as published (storage_version '{STORAGE_VERSION}')")
    try:
        # Each export has stretches that use one core, so the two run side by side.
        with cursor.cursor() as second, ThreadPoolExecutor(1) as pool:
            parquet = pool.submit(second.execute, ";".join(_parquet_statements(tables, staged / "parquet")))
            cursor.execute(";".join(_database_statements(tables, is_copy)))
            parquet.result()
    finally:
        with suppress(duckdb.Error):  # after a full disk this fails too, and would hide the cause
            cursor.execute("detach published")


def _parquet_statements(tables: Sequence[dict[str, Any]], folder: Path) -> Iterator[str]:
    for table in tables:
        yield f"copy (from {table['relation']}) to {_text(str(folder / table['name']) + '.parquet')} (format parquet)"


def _database_statements(tables: Sequence[dict[str, Any]], is_copy: bool) -> Iterator[str]:
    """`create table as` drops comments, so they are made again."""
    for table in tables:
        name = f'published.main."{table["name"]}"'
        if is_copy and table["is_partitioned"]:
            yield f"delete from {name} where {ONLY_IN.format('published_keys', 'unit_month_keys')}"
            new = ONLY_IN.format("unit_month_keys", "published_keys")
            yield f"insert into {name} from {table['relation']} where {new}"
            continue
        yield f"begin; create or replace table {name} as from {table['relation']}"
        yield f"comment on table {name} is {_text(table['description'])}"
        yield from (f'comment on column {name}."{column}" is {_text(about)}' for column, about in table["columns"])
        yield "commit"
    yield "checkpoint published"


def _text(value: str) -> str:
    return str(duckdb.ConstantExpression(value))


def _flush(folder: Path) -> None:
    """A rename can reach the disk before the data does, and a power cut would then leave empty files."""
    for file in folder.rglob("*"):
        if file.is_file():
            with file.open("r+b") as opened:
                os.fsync(opened.fileno())


def _swap_in(staged: Path, workspace: Workspace, run_id: str) -> None:
    """Only renames, the database last."""
    # Each database has a folder of its own. Otherwise the log of a reader that opened the old one for writing would be
    # replayed onto the new one. The file's name stays, because BI tools store it as the catalog.
    versions, parquet = workspace.databases, workspace.output / "parquet"
    for folder in (versions, parquet, workspace.history):
        folder.mkdir(exist_ok=True)
    (versions / run_id).mkdir()
    database = (staged / "database").rename(versions / run_id / workspace.database.name)
    (staged / features.FOLDER).rename(versions / run_id / features.FOLDER)
    try:
        (link := staged / "link").symlink_to(database.relative_to(workspace.output))
    except OSError:  # the file system has no symbolic links
        link = database

    # Freeing a replaced file is most of a rename's time. A second link puts that off until all are in place.
    with suppress(OSError):
        shutil.copytree(parquet, staged / "replaced", copy_function=os.link)
    for file in (staged / "parquet").iterdir():
        file.replace(parquet / file.name)
    entry = (staged / "history").rename(workspace.history / run_id)
    try:
        Path(f"{workspace.database}.wal").unlink(missing_ok=True)
        link.replace(workspace.database)
    except OSError:
        entry.rename(staged / "history")
        raise
    with suppress(OSError):  # on Windows, an old one that is still open stays until a later build
        Store(versions).keep_only([versions / run_id])
