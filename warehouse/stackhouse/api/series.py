"""Runs the build's feature views again for a few entities, with a plan laid over the build's own."""

from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from stackhouse.api.plans import MOST_YEARS, Plan
from stackhouse.jobs.studies.frames import FeatureViews
from stackhouse_ml.study import Study

OF_THE_STUDY = "study = $study and plan = 'main' and entity in $entities"
# The reader needs series that are numbered without gaps.
# With nothing known, a study forecasts only as far as its horizon.
SERIES = f"""
create temp table study_series as
select series.* replace (
    row_number() over (order by series_id)::integer as series_id,
    greatest(end_ts, if($has_known, asked.ts, null)) as end_ts
)
from (from built_study_series where {OF_THE_STUDY}) as series
left join lateral (
    select max(ts) as ts from asked_steps where unit_id = entity and ts <= last_ts + to_years($years::integer)
) as asked on true
"""
DERIVED = """
create temp table series_variables as
select series.*, variable_id, variable, role, lags, windows
from study_series as series inner join built_series_variables using (study, plan, entity);

create temp table planned_values as
from completed_plans
union all by name
from built_planned_values anti join completed_plans using (unit_id, grain, ts, variable)
where unit_id in (select entity from study_series);
"""


def feature_views(
    database: DuckDBPyConnection, queries: Mapping[str, str], study: Study, entities: Sequence[str], plan: Plan
) -> FeatureViews:
    """Temporary tables hide the published ones of their names, for this connection alone."""
    database.register("asked_steps", plan.steps)
    database.register("asked_values", plan.values)
    types = "unit_id::varchar as unit_id, grain::varchar as grain, variable::varchar as variable, ts, value"
    database.execute(f"create temp table plans as select 'main' as plan, {types} from asked_values")
    chosen = {"study": study.name, "entities": entities}
    database.execute(SERIES, chosen | {"has_known": bool(study.known), "years": MOST_YEARS[study.grain]})
    for name in ("study_bases", "entity_readings", "unit_events"):
        database.execute(f"create temp view {name} as from built_{name}")
    for name, query in queries.items():
        database.execute(f"create temp view {name} as {query}")
        if name == "completed_plans":
            database.execute(DERIVED)
    return FeatureViews(
        database,
        series=database.sql("from study_series"),
        values=database.sql("from series_values"),
        periods=database.sql("from series_periods"),
        lags=database.sql("from lag_features"),
        rolling=database.sql("from rolling_features"),
        calendar=database.sql("from calendar_features"),
        maintenance=database.sql("from maintenance_features"),
        scales=database.sql("from built_study_scales semi join study_series using (study, entity)"),
        events=database.sql("from unit_events"),
    )
