"""How a recipe chose its inputs and trained."""

from collections.abc import Iterator

import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.labels import phrase
from stackhouse.report.page import Figure
from stackhouse.report.source import Source
from stackhouse.report.study import Study

MOST_CORRELATED = 14
OWN_ROWS = "study = $study and entity in ($entity, '(pooled)')"
STAGES = f"""
select stage, count(*) as offered, count(*) filter (is_kept) as kept
from feature_selection where {OWN_ROWS} group by stage_number, stage order by stage_number
"""
CORRELATIONS = f"""
select feature, other_feature, pearson from feature_correlations where {OWN_ROWS} order by feature, other_feature
"""
CURVES = f"""
select model, curve, iteration, rmse, mae from training_curves
where {OWN_ROWS} and rmse > 0 order by model, curve, iteration
"""


def blocks(study: Study, entity: str) -> Iterator[Figure]:
    source = study.source.where(entity=entity)
    yield from _funnel(source)
    yield from _correlations(source, study)
    curves = source.frame(CURVES)
    if len(rounds := curves[curves.curve == "elimination"]):
        yield _elimination(study, rounds)
    if len(epochs := curves[curves.curve != "elimination"]):
        yield _curves(study, epochs)


def _funnel(source: Source) -> Iterator[Figure]:
    stages = source.frame(STAGES)
    if stages.empty:
        return
    frame = pd.DataFrame(
        {
            "stage": ["Offered", *("After " + stages.stage.map(phrase))],
            "inputs": [stages.offered[0], *stages.kept],
        }
    )
    figure = (
        style.plot(
            frame.assign(
                stage=style.in_order(frame.stage, frame.stage[::-1]), label=style.GAP + frame.inputs.astype(str)
            ),
            "stage",
            "inputs",
        )
        + p9.geom_col(fill=style.BLUE, width=0.65)
        + p9.geom_text(p9.aes(label="label"), ha="left", size=8.3, color=style.INK)
        + p9.coord_flip()
        + p9.scale_y_continuous(expand=(0, 0, 0.1, 0))
        + p9.labs(x="", y="Number of inputs")
    )
    yield Figure(
        "Selection funnel", figure, "Each stage sees what the one before it kept.", height=0.9 + 0.28 * len(frame)
    )


def _correlations(source: Source, study: Study) -> Iterator[Figure]:
    def labels(names: list[str]) -> list[str]:
        return style.shortened(map(study.label, names), most=36)

    pairs = source.frame(CORRELATIONS).dropna()
    names = list(
        pairs[pairs.other_feature == study.row.target]
        .sort_values("pearson", key=abs, ascending=False, kind="stable")
        .feature
    )
    if not (names := names[:MOST_CORRELATED]):
        return
    pairs = pairs[pairs.feature.isin(names) & pairs.other_feature.isin(names)]
    frame = pairs.assign(
        feature=style.in_order(pairs.feature, names), other_feature=style.in_order(pairs.other_feature, names[::-1])
    )
    figure = (
        style.plot(frame.assign(label=frame.pearson.map("{:z.2f}".format)), "feature", "other_feature", fill="pearson")
        + p9.geom_tile(color="white")
        + p9.geom_text(p9.aes(label="label"), size=8.3, color=style.INK)
        + p9.scale_fill_gradient2(low=style.SKY, mid="white", high=style.ORANGE, limits=(-1.001, 1.001))
        + p9.scale_x_discrete(labels=labels)
        + p9.scale_y_discrete(labels=labels)
        + p9.labs(x="", y="", fill="Pearson's r")
        + style.HEAT_MAP
        + style.colour_bar("fill")
    )
    note = "The target and the inputs most correlated with it, in the training rows."
    yield Figure("Correlation map", figure, note, height=2 + 0.25 * len(names))


def _elimination(study: Study, rounds: pd.DataFrame) -> Figure:
    divisor, label = study.axis(rounds.mae, "Mean error")
    figure = (
        style.plot(rounds.assign(mae=rounds.mae / divisor), "iteration", "mae", group="model")
        + p9.geom_line(color=style.BLUE, size=0.7)
        + p9.geom_point(color=style.BLUE)
        + style.whole_axis()
        + p9.labs(x="Number of inputs left", y=label)
    )
    return Figure("Elimination curve", figure, "The validation error as the weakest inputs are dropped.", height=2.6)


def _curves(study: Study, curves: pd.DataFrame) -> Figure:
    divisor, label = study.axis(curves.rmse, "RMSE")
    figure = (
        style.plot(curves.assign(rmse=curves.rmse / divisor), "iteration", "rmse", color="curve")
        + p9.geom_line(size=0.7)
        + p9.facet_wrap("model", ncol=3, scales="free")
        + p9.scale_color_manual(style.colours(curves.curve))
        + p9.scale_y_log10(labels=style.plain_numbers)
        + p9.labs(x="Training step", y=label)
    )
    rows = -(-curves.model.nunique() // 3)
    return Figure("Training curves", figure, "On a log scale, from before the test period.", height=1 + 2 * rows)
