"""Whether the published output still answers for the files and settings that are there now."""

from datetime import datetime
from pathlib import Path, PurePosixPath

from duckdb import DuckDBPyConnection

from stackhouse.ingest.files import find_files
from stackhouse.publish.features import read_manifest
from stackhouse.store import file_digest
from stackhouse.workspace import Workspace


def changed_inputs(workspace: Workspace, database: DuckDBPyConnection) -> list[str]:
    """The files that were added, changed or removed since the build began. Only those touched since then are read."""
    ((is_demo,),) = database.sql("select is_demo from runs where is_current").fetchall()
    if is_demo or workspace.is_demo or not (built := read_manifest(workspace, database)):
        return ["data/"] * (is_demo and not workspace.is_demo)
    files, started_at = find_files(workspace.data), datetime.fromisoformat(built["started_at"]).timestamp()
    rows = database.sql("select file, sha256 from source_files").fetchall()
    digests = {_holder(name, files): digest for name, digest in rows}
    changed = (files.keys() ^ digests.keys()) | {
        name
        for name, file in files.items()
        if digests.get(name) and _touched(file) >= started_at and file_digest(file) != digests[name]
    }
    settings = workspace.settings_file
    has_new_settings = built["settings"] != (file_digest(settings) if settings.exists() else "")
    return [settings.name] * has_new_settings + [f"data/{name}" for name in sorted(changed)]


def _holder(name: str, files: dict[str, Path]) -> str:
    """The file of data/ that holds an archive's member or a workbook's sheet."""
    path = PurePosixPath(name)
    return next((each for each in map(str, [path, *path.parents]) if each in files), name)


def _touched(file: Path) -> float:
    """A copy can keep its original's time of modification, but not its time of change."""
    status = file.stat()
    return max(status.st_mtime, status.st_ctime)
