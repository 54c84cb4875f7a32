"""How well each study predicts, always beside its baselines."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import chain

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.labels import label
from stackhouse.report.page import Block, Choice, Figure, Section, Table, Text
from stackhouse.report.sections import backtest, explanations, training
from stackhouse.report.source import Source
from stackhouse.report.study import Study, studies
from stackhouse.report.words import capital, count, number, percent

MOST_PANELS = 3
FEWEST_FOR_SCATTER = 10
MOST_UNFOLDED = 10
ROLES = {"Chosen model": style.BLUE, "Other candidate": style.SKY, "Baseline": style.GREY}
ENTITIES = """
with baselines as (
    select entity, min(wape_pct) as baseline_wape from metrics where study = $study and is_baseline group by entity
)
select entity, n, wape_pct, baseline_wape, skill, coverage,
    abs(mean_actual) * n as size
from metrics left join baselines using (entity)
where study = $study and is_champion and chosen(entity) and wape_pct is not null order by size desc, entity
"""
# A candidate that only some entities have cannot be compared with the others.
MODELS = """
with scores as (from metrics where study = $study and chosen(entity)),
named as (
    select *, if(is_baseline, 'Baseline', 'Other candidate') as role from scores
    window same_model as (partition by model)
    qualify count(*) over same_model = count(distinct entity) over () and not bool_and(is_champion) over same_model
    union all
    select * replace (if(count(distinct model) over () = 1, model, 'each one''s chosen model') as model), 'Chosen model'
    from scores where is_champion
)
select model, role, 100 * sum(mae * n) / nullif(sum(abs(mean_actual) * n), 0) as wape,
    weighted_avg(coverage, n) as coverage
from named group by all having wape is not null order by wape desc, model
"""
UNSCORED = """
from fits anti join (from metrics where study = $study and is_champion and wape_pct is not null) using (entity)
where study = $study and chosen(entity) order by status = 'failed' desc, entity
"""
HAS_PREDICTIONS = "from predictions where study = $study and chosen(entity) and kind != 'gap_fill' limit 1"
REMARKS = "select message from fits where study = $study and entity = $entity and message is not null"
SCORES_NOTE = (
    "Error is the total absolute error as a share of the total measured (WAPE). The baselines repeat the last reading,"
    " or apply a recent emission factor. A sound 90% interval holds about 90% of readings."
)
RANDOM_SPLIT = (
    "Random split: test rows lie among the training rows, so these scores overstate accuracy."
    " They are only for comparing with papers."
)


def blocks(source: Source) -> Iterator[Block]:
    found = [(study, study.source.frame(ENTITIES)) for study in studies(source)]
    scored = [(study, entities, study.source.frame(MODELS)) for study, entities in found if len(entities)]
    yield Table("Test scores", pd.DataFrame(_summary(*each) for each in scored), "metrics", SCORES_NOTE)
    yield _unscored([study for study, _ in found])
    # The first study of units and the first of regions are open. The others take a click.
    nouns = [study.noun for study, _, _ in scored]
    for position, (study, entities, models) in enumerate(scored):
        is_first = study.noun not in nouns[:position]
        yield Choice(study.name, partial(_study, study, entities, models, is_first), is_folded=not is_first)
    if source.kind in ("unit", "region"):
        for study, entities in found:
            if entities.empty and study.source.rows(HAS_PREDICTIONS):
                yield Choice(study.name, partial(_unscored_study, study), is_folded=bool(scored))


def _unscored(every: list[Study]) -> Block:
    """Those that a study has no predictions or no score for, with the reason."""
    table = pd.DataFrame(
        {
            "Unit or region": study.link(row.entity),
            "Study": study.name,
            "Reason": _reason(study, row.status, row.message),
        }
        for study in every
        for row in study.source.rows(UNSCORED)
    )
    title = "Not predicted, or not scored"
    is_long = len(table) > MOST_UNFOLDED
    shown = Table("The reason for each" if is_long else title, table, "fits")
    return Section.of(f"{title}: {count(len(table), 'case')}", [shown], is_folded=True) if is_long else shown


def _reason(study: Study, status: str, message: str) -> str:
    if pd.isna(message):
        return "No score: nothing above zero was measured in the test period."
    return f"The fit failed. {message}" if status == "failed" else study.in_words(message)


def _summary(study: Study, entities: pd.DataFrame, models: pd.DataFrame) -> dict[str, str]:
    champion = models[models.role == "Chosen model"].iloc[0]
    baselines = models[models.role == "Baseline"]
    return {
        "Study": study.name,
        "Predicts": capital(study.target),
        "Error": f"{number(champion.wape)}%",
        "Best baseline's error": f"{number(baselines.wape.min())}%",
        "Inside the interval": percent(champion.coverage),
        "Beats the baselines for": f"{(entities.skill > 0).sum():,} of {count(len(entities), study.noun)}",
    }


def _study(study: Study, entities: pd.DataFrame, models: pd.DataFrame, is_first: bool) -> Iterator[Block]:
    yield Text(study.describe())
    if study.is_random:
        yield Text(RANDOM_SPLIT, "warning")
    largest = entities.entity.iloc[0]
    if len(entities) == 1:
        for row in study.source.where(entity=largest).rows(REMARKS):
            yield Text(study.in_words(row.message), "notice")
    is_many, has_scatter = len(entities) > MOST_PANELS, len(entities) >= FEWEST_FOR_SCATTER
    # A fleet's later studies draw only their largest unit, which keeps the report small enough to mail.
    is_brief = has_scatter and not is_first and study.noun == "unit" and study.source.entity is None
    panels = _panels(study, entities) if is_many else {name: str(study.link(name)) for name in entities.entity}
    yield backtest.timeline(study, {largest: panels[largest]} if is_brief else panels)
    yield backtest.forecast_totals(study)
    yield _candidates(models, is_wide=not has_scatter)
    if has_scatter:
        yield _against_baseline(study, entities)
    if len(entities) > 1:
        yield _worst(study, entities) if has_scatter else Table(f"By {study.noun}", _scores(study, entities), "metrics")
    details = [] if is_brief else chain(backtest.residuals(study, largest), explanations.blocks(study, largest))
    yield Section.of(f"A closer look at {study.link(largest)}", details, is_folded=len(entities) > 1)
    yield Section.of("How the model was trained", training.blocks(study, largest), is_folded=True)


def _unscored_study(study: Study) -> Iterator[Block]:
    entity = study.source.subject.id
    yield Text(study.describe())
    yield Text("These predictions have no test score, so their accuracy here is not known.", "notice")
    yield backtest.timeline(study, {entity: str(study.link(entity))})
    yield backtest.forecast_totals(study)


def _ranked(entities: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The worst first, and the fewest steps that count. A unit that ran for a few hours has a wild score."""
    fewest = math.ceil(entities.n.median() / 10)
    return entities[entities.n >= fewest].sort_values("wape_pct", ascending=False, kind="stable"), fewest


def _panels(study: Study, entities: pd.DataFrame) -> dict[str, str]:
    largest = entities.entity.iloc[0]
    panels = {largest: f"Largest: {study.link(largest)}"}
    for name, place in zip(_ranked(entities)[0].entity, ("Worst", "Second worst"), strict=False):
        panels.setdefault(name, f"{place}: {study.link(name)}")
    return panels


def _worst(study: Study, entities: pd.DataFrame) -> Table:
    worst, fewest = _ranked(entities)
    note = f"Of those with at least {count(fewest, study.grain)} scored." * (len(worst) < len(entities))
    return Table(f"The worst predicted {study.noun}s", _scores(study, worst), "metrics", note, most=10)


def _candidates(models: pd.DataFrame, is_wide: bool) -> Figure:
    frame = models.assign(
        model=style.in_order(models.model),
        role=style.in_order(models.role, [role for role in ROLES if role in set(models.role)]),
        label=[f"{style.GAP}{number(wape)}%" for wape in models.wape],
    )
    figure = (
        style.plot(frame, "model", "wape", fill="role")
        + p9.geom_col(width=0.65)
        + p9.geom_text(p9.aes(label="label"), ha="left", size=8.3, color=style.INK)
        + p9.coord_flip()
        + p9.scale_fill_manual(ROLES)
        + p9.scale_x_discrete(labels=lambda names: style.shortened(map(label, names)))
        + p9.scale_y_continuous(expand=(0, 0, 0.2, 0), labels=style.plain_numbers)
        + p9.labs(x="", y="Error (WAPE, %)")
    )
    note = "The model was chosen before the test, so it need not score best."
    return Figure(
        "Candidates against baselines", figure, note, is_wide, max(1.2 + 0.26 * len(frame), 0 if is_wide else 3.2)
    )


def _against_baseline(study: Study, entities: pd.DataFrame) -> Figure:
    frame = entities[["baseline_wape", "wape_pct"]].clip(lower=0.01)  # a log scale has no zero
    limits = (frame.min(axis=None) / 1.1, frame.max(axis=None) * 1.1)
    figure = (
        style.plot(frame, "baseline_wape", "wape_pct")
        + p9.geom_abline(color=style.GREY)
        + p9.geom_point(color=style.BLUE, alpha=0.55, size=1.8, stroke=0)
        + p9.scale_x_log10(labels=style.plain_numbers, limits=limits)
        + p9.scale_y_log10(labels=style.plain_numbers, limits=limits)
        + p9.labs(x="Best baseline's error (%, log scale)", y="Model's error (%, log scale)")
    )
    return Figure(f"Every {study.noun}", figure, "Below the line, the model beats both baselines.", is_wide=False)


def _scores(study: Study, entities: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            capital(study.noun): study.link(row.entity),
            f"{capital(study.grain)}s scored": row.n,
            "Error": f"{number(row.wape_pct)}%",
            "Best baseline's error": f"{number(row.baseline_wape)}%",
            "Inside the interval": percent(row.coverage),
        }
        for row in entities.itertuples()
    )
