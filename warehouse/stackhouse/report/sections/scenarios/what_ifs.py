"""What each what-if changes, and what that does to each unit."""

import calendar
from collections.abc import Iterator

import pandas as pd

from stackhouse.report.page import Block, Section, Table, Text
from stackhouse.report.sections.scenarios.periods import points_of
from stackhouse.report.sections.scenarios.simulated import quantity, title_of
from stackhouse.report.study import Study
from stackhouse.report.words import capital, change, day, listing, percent, split_name
from stackhouse.variables import describe
from stackhouse_ml.scenarios.spec import UNCHANGED, Change, Scenarios, WhatIf

EFFECTS = f"""
with paths as (from scenario_paths where study = $study and chosen(entity))
select changed.scenario, entity, count(*) as steps, min(ts) as first_ts, max(ts) as last_ts,
    sum(same.p50) as unchanged, sum(changed.p50) as changed, count_if(changed.is_extrapolated) as extrapolated
from paths as changed join paths as same using (entity, ts)
where same.scenario = '{UNCHANGED}' and changed.scenario != '{UNCHANGED}' group by all order by 1, unchanged desc, 2
"""
NOTE = (
    "Both are predictions, so the difference is the effect of the what-if alone. Where inputs are beyond anything in"
    " the unit's history, the prediction is less sure."
)


def blocks(study: Study, spec: Scenarios) -> Iterator[Block]:
    cases = {case.name: case for case in spec.what_ifs if case.study in (None, study.row.study)}
    for name, rows in study.source.frame(EFFECTS).groupby("scenario"):
        text = [Text(_describe(cases[name]))] if name in cases else []
        yield Section.of(f"What if: {title_of(name)}", [*text, _effects(study, rows)])


def _describe(case: WhatIf) -> str:
    sentences = [f"The units follow the plan “{case.plan}” in place of the main plan."] * (case.plan is not None)
    if case.changes:
        sentences.append(capital(f"while a unit runs, {listing(map(_phrase, case.changes), len(case.changes))}."))
    return " ".join([*sentences, "All other inputs stay as they are."])


def _phrase(each: Change) -> str:
    name, unit = split_name(each.input)
    size, unit = (each.percent or 0, "%") if each.points is None else (each.points, points_of(unit))
    months = f" in {listing((calendar.month_name[month] for month in each.months), 12)}" if each.months else ""
    return f"{name} is {abs(size):g}{unit} {'lower' if size < 0 else 'higher'}{months}"


def _effects(study: Study, rows: pd.DataFrame) -> Table:
    target, adds_up = study.row.target, describe(study.row.target).adds_up
    title = f"{'Total' if adds_up else 'Mean'} {study.target}, {day(rows.first_ts.min())} to {day(rows.last_ts.max())}"
    rows = rows.assign(entity=rows.entity.map(study.source.unit))
    if adds_up and len(rows) > 1:
        total = rows[["steps", "unchanged", "changed", "extrapolated"]].sum().to_frame().T.assign(entity="All units")
        rows = pd.concat([total, rows])
    table = pd.DataFrame(
        {
            "Unit": row.entity,
            f"{study.grain.capitalize()}s": int(row.steps),
            "Unchanged": quantity(row.unchanged / (1 if adds_up else row.steps), target),
            "With the what-if": quantity(row.changed / (1 if adds_up else row.steps), target),
            "Change": change(row.unchanged, row.changed),
            "Inputs beyond history": percent(row.extrapolated / row.steps),
        }
        for row in rows.itertuples()
    )
    return Table(title, table, "scenario_paths", NOTE)
