"""What a unit would emit with other known inputs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from stackhouse_ml.engine.schedule import READINGS_TO_PREDICT, since
from stackhouse_ml.engine.state_changes import StateChanges
from stackhouse_ml.forecaster import Forecaster
from stackhouse_ml.scenarios.results import note
from stackhouse_ml.scenarios.spec import Change
from stackhouse_ml.series import Mask, Rows, Series, Steps
from stackhouse_ml.study import HOURS_PER_STEP, OPERATING_TIME, Study
from stackhouse_ml.tables import Results


def compare(
    model: Forecaster,
    variants: Mapping[str, tuple[Series, Sequence[Change]]],
    entity: str,
    start: np.datetime64 | None,
    study: Study,
    results: Results,
) -> None:
    """Add one unit's path under each variant's series and changes, from `start` or else from its last reading."""
    for scenario, (series, changes) in variants.items():
        key: dict[str, Any] = {"study": study.name, "scenario": scenario, "entity": entity}
        cutoff = series.reported if start is None else min(series.row_at(start), series.reported)
        if series.usable[: max(cutoff - study.delay, 0)].sum() < READINGS_TO_PREDICT[study.grain]:
            note(results, "The unit has too few readings before the period. Set a later `replay_from`.", **key)
            continue
        rows = path(model, changed(series, changes, cutoff, study), cutoff, study)
        rows = rows if start is None else rows[rows["ts"] >= start]
        if rows.empty:
            note(results, "No step of the period has all of the study's inputs. Add a plan, or `replay_from`.", **key)
        else:
            results.add("what_if_paths", rows, **key)


def on_plan(main: Series, other: Series | None) -> Series:
    """What another plan leaves out stays as in the main one, so that the two cases' totals cover the same steps."""
    if other is None:
        return main
    longer = other if len(other) >= len(main) else main
    return longer.with_known(other.known.reindex(longer.known.index).fillna(main.known))


def changed(series: Series, changes: Sequence[Change], cutoff: int, study: Study) -> Series:
    """Inputs change from `cutoff` on, and only while the unit runs.

    Earlier rows stay as they were, or a model that recalibrates would take the change for drift and undo it.
    """
    known = series.known.copy()
    running = (np.arange(len(series)) >= cutoff) & ~series.known_off
    months = pd.DatetimeIndex(series.ts).month
    for change in changes:
        values = known[change.input]
        moved = values + change.of(values)
        if change.input == OPERATING_TIME:
            moved = moved.clip(0, HOURS_PER_STEP[study.grain])
        elif values.min() >= 0 and not change.input.endswith("_c"):
            moved = moved.clip(lower=0)
        known[change.input] = values.mask(running & months.isin(change.months or range(1, 13)), moved)
    return series.with_known(known)


def path(model: Forecaster, series: Series, cutoff: int, study: Study) -> pd.DataFrame:
    """Every step from `cutoff` on that has its inputs, predicted from that one cutoff."""
    rows = cutoff + np.flatnonzero(series.predictable[cutoff:])
    on = ~series.known_off[rows]
    predicted = np.full(len(rows), 0.0 if study.target_is_amount else np.nan)
    if on.any():
        steps = Steps.at(rows[on], np.full(on.sum(), cutoff), study)
        newest = series.readings[series.readings < cutoff].max(initial=0)
        retrofit = max((row for row in series.retrofits if row <= newest), default=0)
        predicted[on] = model.predict(since(series, retrofit), steps).predicted.clip(min=0)
        if cutoff == series.reported:  # as a forecast does, it follows the control seasons
            predicted[on] = StateChanges.of(series, steps, predicted[on], study).predicted
    outside = is_extrapolated(series, rows, cutoff)
    return pd.DataFrame({"ts": series.ts[rows], "predicted": predicted, "is_extrapolated": outside}).dropna()


def is_extrapolated(series: Series, rows: Rows, cutoff: int) -> Mask:
    """Where the unit runs with an input outside the range that it had before `cutoff`."""
    seen, inputs = series.known[series.usable & (np.arange(len(series)) < cutoff)], series.known.iloc[rows]
    return (inputs.lt(seen.min()) | inputs.gt(seen.max())).any(axis=1).to_numpy() & ~series.known_off[rows]
