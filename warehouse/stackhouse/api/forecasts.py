"""Answers a plan with the last build's models."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd
from duckdb import DuckDBPyConnection
from pydantic import TypeAdapter, ValidationError

from stackhouse.api.plans import KEYS, check_plan
from stackhouse.api.series import feature_views
from stackhouse.errors import UserError
from stackhouse.jobs.studies.frames import SeriesReader
from stackhouse.jobs.studies.plan import PlannedStudy, read_plan
from stackhouse.jobs.studies.run import group_cache
from stackhouse.names import choices
from stackhouse.publish.features import read_features
from stackhouse.workspace import Workspace
from stackhouse_ml.scenarios.spec import Change

if TYPE_CHECKING:
    from stackhouse_ml.engine.question import Question


class Forecasts:
    """It answers once: `database` keeps the plan in temporary tables."""

    def __init__(self, workspace: Workspace, database: DuckDBPyConnection, study: str, plan: pd.DataFrame) -> None:
        self.workspace, self.database = workspace, database
        self._queries = read_features(workspace, database)
        if str(workspace.root) not in sys.path:
            sys.path.append(str(workspace.root))  # for a recipe's own classes, as in a build
        self.planned = _find_study(database, study)
        self.study = self.planned.study
        self.plan = check_plan(database, self.study, plan)
        self._reasons = self._entities_without_a_model()

    def predictions(self) -> pd.DataFrame:
        return self._reason_last(self._answers(lambda question: question.predictions()))

    def explanations(self) -> pd.DataFrame:
        rows = self._answers(lambda question: question.explanations())
        if unanswered := rows.pop("reason").dropna().tolist():
            raise UserError(f"Part of the plan has no prediction to explain. {unanswered[0]} `predict` lists them all.")
        return self._named(rows)

    def what_if(self, changes: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
        try:
            checked = TypeAdapter(list[Change]).validate_python(changes)
        except ValidationError as error:
            example = "[{'input': 'gross_load_mw', 'percent': -10}]"
            raise UserError(f"changes: {error.errors()[0]['msg']}. Write them as {example}.") from None
        for name in {change.input for change in checked} - {*self.study.known}:
            raise UserError(f"'{self.study.name}' has no input '{name}'. {choices(name, self.study.known)}")
        return self._reason_last(self._answers(lambda question: question.what_if(checked)))

    def _answers(self, ask: Callable[["Question"], pd.DataFrame]) -> pd.DataFrame:
        from stackhouse_ml.engine.group import one_thread

        with one_thread(self.planned.recipe):
            answers = [ask(question).assign(unit_id=entity) for entity, question in self._questions()]
        steps = self.plan.steps
        unmodelled = steps.assign(reason=steps.unit_id.astype(object).map(self._reasons)).dropna()
        rows = pd.concat([*answers, *[unmodelled] * (not unmodelled.empty)], ignore_index=True)
        if rows.reason.notna().all():
            raise UserError(f"'{self.study.name}' can predict nothing in this plan. {rows.reason.iloc[0]}")
        return rows

    def _questions(self) -> Iterator[tuple[str, "Question"]]:
        from stackhouse_ml.engine.models import GroupModels
        from stackhouse_ml.engine.question import questions

        asked = set(self.plan.steps.unit_id) - self._reasons.keys()
        planned = replace(self.planned, groups=[group for group in self.planned.groups if asked.intersection(group)])
        if not asked:
            return
        views = feature_views(self.database, self._queries, self.study, planned.entities, self.plan)
        given = self.database.execute("from completed_plans where grain = ?", [self.study.grain]).df()
        inputs = given.pivot(index=KEYS, columns="variable", values="value").reindex(
            pd.MultiIndex.from_frame(self.plan.steps), columns=self.plan.inputs
        )
        reader = SeriesReader(views, planned)
        for batch in reader.batches():
            loaded = reader.load(batch)
            for group in batch:
                cache = group_cache(planned, group, self.workspace)
                models = GroupModels([loaded[name] for name in group], self.study, planned.recipe, cache)
                for entity in filter(asked.__contains__, group):
                    yield from ((entity, each) for each in questions(loaded[entity], models, inputs.loc[entity]))

    def _entities_without_a_model(self) -> dict[str, str]:
        """Each with its reason. A name that the warehouse does not have at all is a mistake."""
        names = "select region from region_years" if self.study.grain == "year" else "select unit_id from units"
        existing, asked = {name for (name,) in self.database.sql(names).fetchall()}, set(self.plan.steps.unit_id)
        for name in sorted(asked - existing):
            raise UserError(f"The plan names '{name}', which is not in the data. {choices(name, existing)}")
        failed = "select entity, message from fits where study = ? and status = 'failed'"
        reasons = dict.fromkeys(asked - {*self.planned.entities}, "It is not among the study's entities.")
        reasons |= self.planned.skipped
        reasons |= dict(self.database.execute(failed, [self.study.name]).fetchall())
        return {name: f"'{name}' has no model. {reason}" for name, reason in reasons.items() if name in asked}

    def _reason_last(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self._named(rows[[*rows.columns.drop("reason"), "reason"]].astype({"reason": "str"}))

    def _named(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[[*KEYS, *rows.columns.drop(KEYS)]].sort_values(KEYS, kind="stable", ignore_index=True)
        if self.study.grain == "year":
            return rows.assign(ts=rows.ts.dt.year).rename(columns={"unit_id": "region", "ts": "year"})
        return rows


def _find_study(database: DuckDBPyConnection, name: str) -> PlannedStudy:
    studies = {planned.study.name: planned for planned in read_plan(database.sql("from built_study_plan"))}
    if name not in studies:
        fix = choices(name, studies) if studies else "It has no studies."
        raise UserError(f"The last build has no study '{name}'. {fix} A new study needs `stackhouse build`.")
    if studies[name].study.split == "random":
        raise UserError(f"'{name}' has a random split, which is only for comparing with papers, and forecasts nothing.")
    return studies[name]
