"""Keeps what a run's series were made from beside its database, so that they can be made again without dbt."""

import glob
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from stackhouse.errors import UserError
from stackhouse.workspace import Workspace
from stackhouse_ml.cache import digest

# With the published tables, these are all that the views read. Each has the clause that picks the rows to keep.
TABLES = {
    **dict.fromkeys(["study_plan", "study_series", "series_variables", "study_scales", "study_bases"], ""),
    "unit_events": "",
    "planned_values": "where plan = 'main'",
    "entity_readings": "semi join main.series_variables using (grain, dataset, entity, variable)",
}
# A view reads no view that comes after it.
VIEWS = [
    "completed_plans",
    "series_periods",
    "series_values",
    "lag_features",
    "rolling_features",
    "calendar_features",
    "maintenance_features",
]
FOLDER, MANIFEST = "features", "views.json"


def write_features(cursor: DuckDBPyConnection, staged: Path, inputs: Mapping[str, str]) -> None:
    """`inputs` has the digest of the `settings` file, and the time that the build `started_at`."""
    (folder := staged / FOLDER).mkdir()
    for name, rows in TABLES.items():
        cursor.sql(f"from main.{name} {rows}").write_parquet(str(folder / f"{name}.parquet"))
    own = "select view_name, sql from duckdb_views() where database_name = current_database() and schema_name = 'main'"
    statements = dict(cursor.sql(own).fetchall())
    queries = {name: re.sub(r'("[^"]+"|\w+)\.main\.', "", statements[name].partition(" AS ")[2]) for name in VIEWS}
    manifest = {"library": digest(), "views": queries, **inputs}
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def read_features(workspace: Workspace, database: DuckDBPyConnection) -> Mapping[str, str]:
    """Shows each of `TABLES` of the database's run as the view `built_<name>`, and returns the queries of `VIEWS`."""
    folder = _folder(workspace, database)
    if (manifest := read_manifest(workspace, database)).get("library") != digest():
        raise UserError(
            "The output has no models for this version of Stackhouse and its libraries. Run `stackhouse build`."
        )
    for name in TABLES:
        file = glob.escape(str(folder / f"{name}.parquet"))
        database.register(f"built_{name}", database.read_parquet(file, hive_partitioning=False))
    return manifest["views"]


def read_manifest(workspace: Workspace, database: DuckDBPyConnection) -> dict[str, Any]:
    """Empty for a database that was copied without its folder."""
    try:
        return json.loads((_folder(workspace, database) / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return {}


def _folder(workspace: Workspace, database: DuckDBPyConnection) -> Path:
    ((run_id,),) = database.sql("select run_id from runs where is_current").fetchall()
    return workspace.databases / run_id / FOLDER
