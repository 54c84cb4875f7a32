"""Why the model predicted what it did, from its SHAP values."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import plotnine as p9
from mizani.breaks import breaks_extended

from stackhouse.report import style
from stackhouse.report.labels import phrase
from stackhouse.report.page import Figure
from stackhouse.report.study import Study
from stackhouse.report.words import number, split_name, with_unit

MOST_FEATURES = 8
BASELINE = "(baseline)"
# A unit that is known to be off has nothing to explain.
SHAP = """
with steps as (
    select kind, ts from predictions
    semi join (from shap_values where study = $study and entity = $entity) using (kind, ts)
    where study = $study and entity = $entity and predicted != 0 order by hash(ts), kind limit 1000
)
select kind, ts, feature, feature_value, shap_value from shap_values join steps using (kind, ts)
where study = $study and entity = $entity order by ts, kind, feature
"""


def blocks(study: Study, entity: str) -> Iterator[Figure]:
    shap = study.source.where(entity=entity).frame(SHAP)
    inputs = shap[shap.feature != BASELINE]
    sizes = inputs.shap_value.abs().groupby(inputs.feature).mean().sort_values(ascending=False, kind="stable")
    if not (features := list(sizes[sizes > 0].index[:MOST_FEATURES])):
        return
    yield _summary(study, inputs[inputs.feature.isin(features)], features)
    varied = inputs.groupby("feature").feature_value.nunique()
    if feature := next((name for name in features if varied[name] > 1), None):
        yield _dependence(study, inputs[inputs.feature == feature], feature)
    yield _one_prediction(study, shap)


def _summary(study: Study, shap: pd.DataFrame, features: list[str]) -> Figure:
    divisor, label = study.axis(shap.shap_value, "Effect")
    frame = shap.assign(
        effect=shap.shap_value / divisor,
        level=shap.groupby("feature").feature_value.rank(pct=True),
        feature=style.in_order(shap.feature, reversed(features)),
    )
    figure = (
        style.plot(frame, "effect", "feature", color="level")
        + p9.geom_vline(xintercept=0, color=style.GREY)
        + p9.geom_jitter(
            width=0,
            height=0.25,
            size=style.dot_size(len(frame) // len(features)),
            stroke=0,
            alpha=0.8,
            random_state=0,
            raster=True,
        )
        + p9.scale_color_gradient(style.BLUE, style.ORANGE, limits=(0, 1), na_value=style.GREY)
        + p9.guides(color="none")
        + p9.scale_x_continuous(labels=style.plain_numbers)
        + p9.scale_y_discrete(labels=lambda names: style.shortened(map(study.label, names), most=40))
        + p9.labs(x=label, y="")
    )
    note = (
        "One dot per prediction and input: blue where the input was low, and orange where it was high."
        " It shows what the model uses, which need not be a cause."
    )
    return Figure("What moves the predictions (SHAP)", figure, note, height=max(2.2, 1 + 0.28 * len(features)))


def _dependence(study: Study, shap: pd.DataFrame, feature: str) -> Figure:
    divisor, label = study.axis(shap.shap_value, "Effect")
    name, unit = phrase(feature, study.grain), split_name(feature)[1]
    frame, marks = style.clip(shap.assign(effect=shap.shap_value / divisor), "feature_value", "effect")
    figure = (
        style.plot(frame, "feature_value", "effect")
        + p9.geom_point(color=style.BLUE, alpha=0.7, size=style.dot_size(len(shap)), stroke=0, raster=True)
        + marks
        + p9.scale_x_continuous(labels=style.plain_numbers, breaks=breaks_extended(4))
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x=with_unit(name, unit), y=label)
    )
    note = "The most important input that varies." + style.CLIPPED * bool(marks)
    return Figure(f"The effect of {name}", figure, note, is_wide=False)


def _one_prediction(study: Study, shap: pd.DataFrame) -> Figure:
    kind, ts = shap.groupby(["kind", "ts"]).shap_value.sum().idxmax()
    parts = shap[(shap.kind == kind) & (shap.ts == ts)].set_index("feature").shap_value
    note = f"The highest of those above: {study.when(ts)}."
    return Figure("One prediction explained", waterfall(study, parts), note, is_wide=False)


def waterfall(study: Study, parts: pd.Series) -> p9.ggplot:
    """From the starting level to the prediction. `parts` has a SHAP value for each input."""
    divisor, label = study.axis(parts.cumsum() / 10)  # a smaller unit, since the parts are small
    start, effects = parts.get(BASELINE, 0) / divisor, parts.drop(BASELINE, errors="ignore") / divisor
    effects = effects[effects != 0].sort_values(key=abs, ascending=False, kind="stable").rename(study.label)
    if len(effects) > 6:
        effects = pd.concat([effects.iloc[:5], pd.Series({f"{len(effects) - 5} other inputs": effects.iloc[5:].sum()})])
    ends = [start, *(start + effects.cumsum())]
    frame = pd.DataFrame(
        {
            "part": ["Starting level", *effects.index, "Prediction"],
            "begin": [0, *ends[:-1], 0],
            "end": [*ends, ends[-1]],
            "role": ["level", *np.where(effects > 0, "up", "down"), "level"],
            "label": [number(start), *("+" * (value > 0) + number(value) for value in effects), number(ends[-1])],
        }
    )
    frame = frame.assign(
        part=style.in_order(frame.part, frame.part[::-1]),
        edge=frame[["begin", "end"]].max(axis=1),
        label=style.GAP + frame.label,
    )
    return (
        style.plot(frame, "begin", "part")
        + p9.geom_segment(p9.aes(xend="end", yend="part", color="role"), size=7, show_legend=False)
        + p9.geom_text(p9.aes(x="edge", label="label"), ha="left", size=8.3, color=style.INK)
        + p9.scale_color_manual({"level": style.GREY, "up": style.ORANGE, "down": style.BLUE})
        + p9.scale_x_continuous(expand=(0.02, 0, 0.4, 0), labels=style.plain_numbers)
        + p9.labs(x=label, y="")
    )
