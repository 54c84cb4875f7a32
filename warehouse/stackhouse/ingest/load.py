"""Loads `data/` into the store: each file once, and then the series that run through several files."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa

from stackhouse import store
from stackhouse.errors import UserError
from stackhouse.ingest.agreement import agreed_variables, jumps_of_scale
from stackhouse.ingest.files import blaming, find_files, find_parts, matches
from stackhouse.ingest.mapping.merging import merge_series, sharing_units
from stackhouse.ingest.raw import COLUMNS, FILES, FINDINGS, SIZES, VARIABLES, RawTable
from stackhouse.ingest.reading import read_part
from stackhouse.progress import track
from stackhouse.settings.sources import SourceSettings
from stackhouse.workspace import Workspace, dbt_project

LIBRARIES = ("pyarrow", "pandas", "pint", "python-calamine", "tzdata")
# Each reader holds a few blocks in memory, and more than this gain little.
MAX_READERS = 8


@dataclass(frozen=True)
class Loaded:
    entries: list[Path]
    problems: list[str]

    def __getitem__(self, table: RawTable) -> pa.Table:
        return store.read(table.name, table.schema, self.entries)


def load(workspace: Workspace, settings: SourceSettings) -> Loaded:
    """A file that cannot be read is listed in `problems`, and the other files are still read."""
    stored, files = store.Store(workspace.store / "files"), find_files(workspace.data)
    pool = ThreadPoolExecutor(min(pa.cpu_count(), MAX_READERS))
    try:
        jobs = pool.map(partial(_read_file, stored, settings), files, files.values())
        reads = list(track(jobs, len(files), "reading"))
    finally:
        pool.shutdown(cancel_futures=True)
    problems = [line for read in reads if isinstance(read, str) for line in read.splitlines()]
    loaded = Loaded([read for read in reads if isinstance(read, Path)], problems)
    for group in sharing_units(loaded.entries):
        loaded.entries.append(stored.get(store.key_of([entry.name for entry in group]), partial(merge_series, group)))

    names = [*loaded[FILES]["file"].to_pylist(), *files]
    patterns = sorted({pattern for source in settings.sources for pattern in source.files})
    unmatched = [pattern for pattern in patterns if not any(matches(name, pattern) for name in names)]
    try:
        key = store.key_of([entry.name for entry in loaded.entries], unmatched, _code_key())
        loaded.entries.append(stored.get(key, partial(_across_files, loaded, unmatched)))
    except UserError as error:
        loaded.problems.extend(str(error).splitlines())
    pa.default_memory_pool().release_unused()  # this process lives until the build ends
    return loaded


def _read_file(stored: store.Store, settings: SourceSettings, name: str, path: Path) -> Path | str:
    try:
        parts = find_parts(name, path, settings.ignore)
        job = [(part, [each for each in settings.sources if matches(part.name, *each.files)]) for part in parts]
        with blaming(name):
            content = None if all(part.skipped_as for part, _ in job) else store.file_digest(path)
        key = store.key_of(_code_key(), content, [(part.name, part.skipped_as, own) for part, own in job])
        return stored.get(key, lambda: _hashed((table for part, own in job for table in read_part(part, own)), content))
    except UserError as error:
        return str(error)


def _hashed(tables: store.Tables, digest: str | None) -> store.Tables:
    for name, rows in tables:
        yield name, FILES.arrow(rows.to_pydict() | {"sha256": digest}) if name == FILES.name else rows


def _across_files(loaded: Loaded, unmatched: list[str]) -> store.Tables:
    yield VARIABLES.name, VARIABLES.arrow(agreed_variables(loaded[COLUMNS]))
    yield FINDINGS.name, FINDINGS.arrow(jumps_of_scale(loaded[SIZES].to_pandas()))
    problem = "no file in data/ matches this pattern under `sources:`"
    yield FINDINGS.name, FINDINGS.arrow({"file": unmatched}, kind="no_files", problem=problem, action="nothing loaded")


@cache
def _code_key() -> str:
    package = Path(__file__).parents[1]
    code = [file for folder in ("ingest", "settings", "variables") for file in (package / folder).rglob("*.*")]
    files = sorted(file for file in [*code, *(dbt_project() / "seeds").glob("*.csv")] if file.suffix != ".pyc")
    return store.key_of(list(map(version, LIBRARIES)), list(map(store.file_digest, files)))
