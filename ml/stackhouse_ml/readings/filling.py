"""Fills a variable's gaps from both sides, and from the channels and sister units that kept working."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from stackhouse_ml.cache import Cache
from stackhouse_ml.readings import features
from stackhouse_ml.readings.bridge import STATE_HOURS, Bridge
from stackhouse_ml.readings.features import DEVIATION_SCALE, READINGS_FOR_A_CURVE
from stackhouse_ml.readings.record import CO2, HEAT, LOAD, LOADED, STEAM, Record, quantile
from stackhouse_ml.series import Floats, Mask, Rows

METHODS = {HEAT: "from_heat_input", CO2: "from_co2", LOAD: "from_generation", STEAM: "from_steam", None: "from_time"}
HOURS_TO_FILL = 12
SILENT_HOURS = 48
MARGIN_READINGS = 1000  # before a year, and after its last gap; later data leaves the year's fills as they are
MOST_SENSORS = 20
MOST_ROWS = 256  # filled at once
RIDGE = 0.01
# tests/benchmarks/gap_fills.py shows the coverage that these give.
DEVIATIONS = 1.22
HOURS_TO_CHANGE_STATE = 480


@dataclass(frozen=True)
class Fills:
    rows: Rows
    method: str
    value: Floats
    lower: Floats
    upper: Floats
    persistence: Floats  # from 0 to 1: how far the error is one of state, and so shared by the whole gap


def fill(
    record: Record,
    variable: str,
    wanted: Mask,
    adds_up: bool,
    sisters: Sequence[Record] = (),
    cache: Cache | None = None,
) -> Iterator[Fills]:
    """Each calendar year is filled from the readings in and around it, so `cache` spares those that did not change."""
    readings, cache = np.flatnonzero(~np.isnan(record.get(variable))), cache or Cache()
    for year in np.unique(record.years[wanted]) if len(readings) else []:
        start, end = record.years.searchsorted([year, year + 1])
        is_wanted = wanted & (record.years == year)
        margins = readings.searchsorted([start, np.flatnonzero(is_wanted)[-1]]) + MARGIN_READINGS * np.array([-1, 1])
        first, last = readings.take(margins, mode="clip")
        start, end = min(start, first), max(end, last + 1)
        near, is_wanted = _between(record, start, end), is_wanted[start:end]
        spans = [sister.steps.searchsorted(near.steps[[0, -1]] + [0, 1]) for sister in sisters]
        others = [_between(sister, *span) for sister, span in zip(sisters, spans, strict=True) if span[1] > span[0]]
        inputs = (near.key, [other.key for other in others], variable, is_wanted, adds_up)
        for found in cache.get(inputs, partial(_fill_year, near, others, variable, is_wanted, adds_up)):
            yield replace(found, rows=found.rows + start)


# One outage often takes several variables, which then share their windows and what is worked out from them.
_between = lru_cache(maxsize=64)(Record.between)


def _fill_year(record: Record, sisters: list[Record], variable: str, wanted: Mask, adds_up: bool) -> list[Fills]:
    """Each period takes the first channel that it has, and that was measured beside the variable nearby."""
    channels = [channel for channel in METHODS if channel != variable and channel in (*record.values, None)]
    is_measured = {channel: ~np.isnan(record.values[channel]) for channel in channels if channel}
    # A channel that could not be used still shows that the period may be unlike the unit's readings.
    has_no_channel = (record.operating > 0) & ~np.any([*is_measured.values(), np.zeros(len(record))], axis=0)
    if adds_up and not record.has_operating_time:
        # Nothing says that the unit ran, so only a short silence is taken for a gap.
        stamps = np.r_[-np.inf, record.steps[~np.isnan(record.values[variable])], np.inf]
        has_no_channel &= np.diff(stamps)[stamps.searchsorted(record.steps) - 1] <= record.periods(SILENT_HOURS) + 1
    fills = []
    for channel in channels:
        is_fillable = wanted & (is_measured[channel] if channel else has_no_channel)
        if is_fillable.any() and (found := _fill_by(record, sisters, variable, channel, is_fillable, adds_up)):
            fills.append(found)
            wanted = wanted & ~is_fillable
    return fills


def _fill_by(
    record: Record, sisters: list[Record], variable: str, channel: str | None, wanted: Mask, adds_up: bool
) -> Fills | None:
    """The model is of the logarithm of the variable's rate per unit of activity."""
    activity, values, rows = features.activity_of(record, channel), record.values[variable], np.flatnonzero(wanted)
    amount = activity.amount if adds_up else np.ones(len(record))
    known = np.flatnonzero(~np.isnan(values + activity.amount) & (amount > 0) & (record.operating != 0))
    loaded = known[activity.load[known] > LOADED]
    has_curve = len(known) >= READINGS_FOR_A_CURVE and len(loaded) >= READINGS_FOR_A_CURVE / 4
    # Without a load curve, the rates of starts and of standing by say nothing of those at load.
    if not has_curve and (channel in (LOAD, STEAM) or len(loaded) >= record.periods(HOURS_TO_FILL)):
        known = loaded
    if len(known) < record.periods(HOURS_TO_FILL, least=1 if channel else 7):
        return None
    rates = values[known] / amount[known]
    least = min(rates.min(), 0)
    offset = 0.4 * np.average(rates - least, weights=amount[known]) - least + 1e-12  # rates near zero are mostly noise
    logs = np.log(rates + offset)

    covariates, sensors, expected = [], _sensors(record, variable, rows), np.zeros(len(record))
    if has_curve:
        covariates = features.covariates(record, sisters, variable, channel)
        columns = [
            *features.operation(record, channel),
            *features.sister_loads(record, sisters),
            *(DEVIATION_SCALE * values for values in covariates + sensors),
        ]
        expected = _regression(np.array(columns), logs, known, weights=np.minimum(amount[known], 1) + 0.02)
    residuals = np.full(len(record), np.nan)
    residuals[known] = logs - expected[known]

    bridge, places = Bridge(record, activity, covariates, residuals, known), known.searchsorted(rows)
    # Gaps within a few readings of one another share their neighbours.
    breaks = np.flatnonzero((np.diff(places // 16) > 0) | (np.arange(1, len(rows)) % MOST_ROWS == 0)) + 1
    pieces = [bridge.across(rows[at], places[at[0]], places[at[-1]]) for at in np.split(np.arange(len(rows)), breaks)]
    middle, variance = np.concatenate(pieces, axis=1)

    # A few readings show little of how a unit varies.
    margin = DEVIATIONS * np.sqrt(variance + (0.5 / (len(known) * record.hours)) ** 2)
    lowest, highest, reach = _other_states(bridge, rows, middle)
    low, high = (
        middle - np.hypot(margin, reach * (middle - lowest)),
        middle + np.hypot(margin, reach * (highest - middle)),
    )
    lower, value, upper = (
        (np.exp(np.minimum(expected[rows] + residual, most)) - offset).clip(least) * amount[rows]
        for residual, most in ((low, logs.max()), (middle, logs.max()), (high, logs.max() + 0.5))
    )
    if channel and adds_up and not record.has_operating_time:
        # A file that is mostly blank when the unit does no work is blank because the unit is off.
        is_idle = record.values[channel] <= 0.01 * quantile(record.values[channel][loaded], 0.5)
        if 2 * (is_idle & np.isnan(values)).sum() > is_idle.sum():
            lower, value, upper = (np.where(is_idle[rows], 0, each) for each in (lower, value, upper))
    has_sensors = not channel and sensors and has_curve
    return Fills(rows, "from_sensors" if has_sensors else METHODS[channel], value, lower, upper, reach)


def _sensors(record: Record, variable: str, rows: Rows) -> list[Floats]:
    """The unit's other readings, if they outlasted most of the gaps."""
    names = [name for name in record.sensors if name != variable and np.isnan(record.values[name][rows]).mean() < 0.2]
    return [features.sensor(record, name) for name in names[:MOST_SENSORS]]


def _regression(columns: Floats, logs: Floats, known: Rows, weights: Floats) -> Floats:
    """Robust, and fitted on changes over a few periods, so that drift and changes of state do not bend it."""
    later = np.arange(24, len(known))
    earlier = later - np.where(later % 2, 2, 24)
    root = np.sqrt(np.minimum(weights[later], weights[earlier]))
    periods = np.column_stack([columns.T[known], logs])
    changes = periods[24:] - periods[earlier]
    errors = np.abs(changes[:, -1])
    changes *= root[:, None]
    moments = changes.T @ changes + RIDGE * np.eye(len(columns) + 1)
    for _ in range(3):
        # Huber's weights. Most are 1, so it is quicker to take the rest out of the moments than to add all up again.
        outliers = np.flatnonzero(errors > (most := 2 * quantile(errors, 0.5) + 1e-6))
        excess = changes[outliers] * np.sqrt(1 - most / errors[outliers])[:, None]
        robust = moments - excess.T @ excess
        slopes = np.linalg.solve(robust[:-1, :-1], robust[:-1, -1])
        errors = np.abs(changes @ np.append(slopes, -1)) / root
    expected = slopes @ columns
    return expected.clip(expected[known].min(), expected[known].max())


def _other_states(bridge: Bridge, rows: Rows, middle: Floats) -> tuple[Floats, Floats, Floats]:
    """The lowest and highest levels held for days, and how far towards them each row's bounds reach."""
    record, residuals, known = bridge.record, bridge.residuals, bridge.known
    span = min(record.periods(STATE_HOURS), len(known))
    levels = np.median(residuals[known[len(known) % span :]].reshape(-1, span), axis=1)
    reach = np.minimum(bridge.distance(rows) * record.hours / HOURS_TO_CHANGE_STATE, 1)
    return np.minimum(quantile(levels, 0.05), middle), np.maximum(quantile(levels, 0.95), middle), reach
