"""Whether the published output still answers for the files and settings that are there now."""

from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from duckdb import DuckDBPyConnection

from stackhouse.ingest.files import find_files
from stackhouse.publish.features import settings_digest
from stackhouse.store import file_digest
from stackhouse.workspace import Workspace


def changed_inputs(workspace: Workspace, database: DuckDBPyConnection) -> list[str]:
    """The files that were added, changed or removed since the build. Only those touched since then are read."""
    run = "select run_id, built_at, is_demo from runs where is_current"
    ((run_id, built_at, is_demo),) = database.sql(run).fetchall()
    if is_demo or workspace.is_demo:
        return ["data/"] * (is_demo and not workspace.is_demo)
    files, digests = find_files(workspace.data), {}
    for name, digest in database.sql("select file, sha256 from source_files").fetchall():
        digests[_holder(name, files)] = digest
    changed = files.keys() ^ digests.keys() | {
        name
        for name, file in files.items()
        if digests.get(name) and _touched(file) >= built_at and file_digest(file) != digests[name]
    }
    settings = workspace.settings_file
    has_new_settings = settings_digest(workspace, run_id) not in (
        None,
        file_digest(settings) if settings.exists() else "",
    )
    return [settings.name] * has_new_settings + [f"data/{name}" for name in sorted(changed)]


def _holder(name: str, files: dict[str, Path]) -> str:
    """The file of data/ that holds an archive's member or a workbook's sheet."""
    path = PurePosixPath(name)
    return next((each for each in map(str, [path, *path.parents]) if each in files), name)


def _touched(file: Path) -> datetime:
    """A copy can keep its original's time of modification, but not its time of change."""
    status = file.stat()
    return datetime.fromtimestamp(max(status.st_mtime, status.st_ctime), UTC).replace(tzinfo=None)
