"""Runs one group, so that whatever goes wrong with it becomes a row and not a crash."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache

import pyarrow as pa
from threadpoolctl import ThreadpoolController

from stackhouse_ml.cache import Cache
from stackhouse_ml.engine.entity import EntityRun, NamedRows
from stackhouse_ml.engine.models import FALLBACK, GroupModels
from stackhouse_ml.engine.results import SCHEMAS
from stackhouse_ml.engine.schedule import end_of
from stackhouse_ml.forecaster import Forecaster
from stackhouse_ml.recipes import registry
from stackhouse_ml.recipes.analyses import analyse
from stackhouse_ml.recipes.spec import Recipe
from stackhouse_ml.series import Series
from stackhouse_ml.study import Study
from stackhouse_ml.tables import to_arrow

POOL = "(pooled)"
MOST_PIECES = 500  # a small Arrow table takes far more memory than its rows


def run_group(group: Sequence[Series], study: Study, recipe: Recipe, cache: Cache) -> dict[str, pa.Table]:
    """The group's rows of the tables in `SCHEMAS`. Tables with no rows are left out."""
    try:
        with one_thread(recipe):
            return _tables(_rows(GroupModels(group, study, recipe, cache), group), study)
    except Exception as error:
        return _tables(((series.entity, _failure(error)) for series in group), study)


def _tables(found: Iterable[tuple[str, NamedRows]], study: Study) -> dict[str, pa.Table]:
    tables = defaultdict(list)
    for entity, (name, rows) in found:
        labels = {"study": study.name} | ({} if "entity" in rows else {"entity": entity})
        tables[name].append(to_arrow(rows, SCHEMAS[name], **labels))
        if len(tables[name]) == MOST_PIECES:
            tables[name] = [_joined(tables[name])]
    return {name: _joined(parts) for name, parts in tables.items()}


def _joined(parts: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(parts).combine_chunks()


def one_thread(recipe: Recipe) -> AbstractContextManager:
    """Sums must not depend on the number of cores. A limit reaches only the libraries that are already loaded."""
    for candidate in recipe.candidates.values():
        registry.load(candidate.use)
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them takes longer than a small unit's whole run, so it is done again only after an import."""
    return ThreadpoolController()


def latest_model(group: Sequence[Series], study: Study, recipe: Recipe, cache: Cache) -> Forecaster:
    """The champion as fitted at the last month or year start, or the fallback if there is too little to fit."""
    with one_thread(recipe):
        models = GroupModels(group, study, recipe, cache)
        if not models.fits:
            return models.model(FALLBACK, None).forecaster
        return models.refitted(list(models.fits)[-1], max(end_of(series, study) for series in group))[1].forecaster


def _rows(models: GroupModels, group: Sequence[Series]) -> Iterator[tuple[str, NamedRows]]:
    runs = [EntityRun(series, models) for series in group]
    yield from ((POOL if models.recipe.pooled else group[0].entity, rows) for rows in _recipe_rows(models, runs))
    for run in runs:
        yield from ((run.series.entity, rows) for rows in _or_failure(run.rows()))


def _recipe_rows(models: GroupModels, runs: Sequence[EntityRun]) -> Iterator[NamedRows]:
    if not models.first:
        return
    fitted = models.first.recipe
    yield from fitted.tables.items()
    if models.recipe.analyses:
        group, explained = [run.series for run in runs], [run.explained_steps for run in runs]
        inputs = ((series.fingerprint(), series.retrofits, series.planned_from) for series in group)
        key = "analyses", models.study, models.recipe.model_dump_json(), *inputs
        yield from models.cache.get(key, lambda: analyse(models.recipe, fitted, group, models.study, explained)).items()


def _or_failure(rows: Iterable[NamedRows]) -> list[NamedRows]:
    try:
        return list(rows)
    except Exception as error:
        return [_failure(error)]


def _failure(error: Exception) -> NamedRows:
    return "fits", {"status": "failed", "message": f"{type(error).__name__}: {error}"}
