"""Runs every study, a batch of entities at a time, and keeps each batch's results for the next build."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyRelation

from stackhouse.errors import UserError
from stackhouse.jobs.sources import show_files
from stackhouse.jobs.studies.frames import FeatureViews, SeriesReader, where
from stackhouse.jobs.studies.plan import PlannedStudy
from stackhouse.jobs.workers import workers
from stackhouse.progress import track
from stackhouse.store import Store, files_of, key_of, read, store_of
from stackhouse.store.code import code_key
from stackhouse.store.fits import read_pickles, write_pickles
from stackhouse.workspace import Workspace
from stackhouse_ml.cache import Cache
from stackhouse_ml.engine import run_cached
from stackhouse_ml.engine.results import SCHEMAS
from stackhouse_ml.recipes.presets import DEFAULT, resolve

# Up to this many steps, the default recipes are done as soon in threads, which need not import everything again.
# Other recipes may keep global state, such as a random generator.
FEW_STEPS = 250_000


@dataclass
class _Batch:
    reader: SeriesReader
    groups: list[list[str]]
    key: str
    entry: Path | None
    tasks: list[Future] = field(default_factory=list)


def run_studies(
    views: FeatureViews, series_keys: DuckDBPyRelation, studies: Sequence[PlannedStudy], scheduler: str | None
) -> pa.Table:
    """Fills the source `studies`, and returns the fits. A batch whose keys are unchanged is not even loaded."""
    results, models, batches = store_of("results"), store_of("models"), []
    for planned in studies:
        reader, key_for = SeriesReader(views, planned), content_keys(planned, series_keys)
        for groups in reader.batches():
            key = key_for(groups)
            batches.append(_Batch(reader, groups, key, results.find(key)))

    new = [batch for batch in batches if not batch.entry]
    readers, tasks = {batch.reader for batch in new}, sum(len(batch.groups) for batch in new)
    is_quick = sum(reader.spans.length.sum() for reader in readers) < FEW_STEPS
    is_quick &= all(each.recipe == resolve(DEFAULT, each.study.grain, bool(each.study.known)) for each in studies)
    if is_quick:
        new.sort(key=lambda batch: not batch.reader.planned.recipe.pooled)  # the longest tasks go first
    quick = [reader.planned.recipe for reader in readers if is_quick]
    with workers(scheduler if new else None, tasks, quick) as (executor, width):
        started = (_start(batch, executor, models) for batch in new)
        finished = (group for batch in _running_ahead(started, width) for group in _finish(batch, results, models))
        deque(track(finished, tasks, "fitting"), maxlen=0)

    entries = [batch.entry for batch in batches if batch.entry]
    for name, schema in SCHEMAS.items():
        if name != "fits":
            show_files(views.session, f"studies.{name}", schema, files_of(name, entries))
    results.keep_only(entries)
    models.keep_only([models.folder / _models_key(planned, group) for planned in studies for group in planned.groups])
    _refuse_total_failure(fits := read("fits", SCHEMAS["fits"], entries))
    return fits


def group_cache(planned: PlannedStudy, group: Sequence[str], workspace: Workspace | None = None) -> Cache:
    """The models that were last fitted for one of `planned.groups`. Any that are missing are fitted again, alike."""
    with suppress(OSError):  # a build may be replacing them
        return Cache(read_pickles(store_of("models", workspace), _models_key(planned, group)))
    return Cache()


def content_keys(planned: PlannedStudy, series_keys: DuckDBPyRelation) -> Callable[[list[list[str]]], str]:
    """Gives a key of everything that some of `planned.groups` are made from, without loading them."""
    keys = dict(where(series_keys, "study", planned.study.name).select("entity, key").fetchall())
    how = key_of(code_key(), planned.study, planned.recipe, planned.variables, planned.foreign_code)
    return lambda groups: key_of(how, [[(name, keys[name]) for name in group] for group in groups])


def _models_key(planned: PlannedStudy, group: Sequence[str]) -> str:
    return key_of(planned.study.name, planned.foreign_code, group[0])


def _start(batch: _Batch, executor: Executor, models: Store) -> _Batch:
    planned, loaded = batch.reader.planned, batch.reader.load(batch.groups)
    for group in batch.groups:
        stored = read_pickles(models, _models_key(planned, group))
        batch.tasks.append(
            executor.submit(run_cached, [loaded[name] for name in group], planned.study, planned.recipe, stored)
        )
    return batch


def _running_ahead(batches: Iterable[_Batch], width: int) -> Iterator[_Batch]:
    """Starts just enough later batches to keep `width` workers busy, which bounds the memory."""
    waiting: deque[_Batch] = deque()
    for batch in batches:
        waiting.append(batch)
        while len(waiting) > 1 and sum(len(later.tasks) for later in waiting) - len(waiting[0].tasks) >= width:
            yield waiting.popleft()
    yield from waiting


def _finish(batch: _Batch, results: Store, models: Store) -> Iterator[list[str]]:
    """Yields each group as it is done."""
    done = []
    for group in batch.groups:
        tables, pickles = batch.tasks.pop(0).result()
        if pickles is not None:
            write_pickles(models, _models_key(batch.reader.planned, group), pickles)
        done.append(tables)
        yield group
    # A failure may pass, so the next build must not find it.
    has_failure = any("failed" in tables["fits"]["status"].to_pylist() for tables in done)
    batch.entry = results.put(batch.key + "-failed" * has_failure, (each for tables in done for each in tables.items()))
    pa.default_memory_pool().release_unused()


def _refuse_total_failure(fits: pa.Table) -> None:
    rows = [row for row in fits.select(["study", "status", "message"]).to_pylist() if row["status"] != "skipped"]
    working = {row["study"] for row in rows if row["status"] != "failed"}
    if failures := Counter((row["study"], row["message"]) for row in rows if row["study"] not in working):
        study, message = failures.most_common(1)[0][0]
        raise UserError(f"Study '{study}' failed for every entity, with {message}. Check its recipe and its columns.")
