"""The stretch of time that each row stands for. Times are in seconds, sorted and distinct."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from stackhouse.ingest.mapping.measures import Measure
from stackhouse.settings.sources import DAY, MONTH, MONTHS, WEEK, Source, to_seconds

HOUR = 3600
# A logger's clock wanders, so a gap this much longer than the interval is not yet a missing row.
SLACK = 1.1
# People read a weekly meter a day late, and close a month's books on a working day.
LONG_SLACK = 1.25
ROUND_STEPS = np.array([5, 10, 15, 30, 60, 120, 300, 360, 600, 900, 1200, 1800, HOUR])
LONG_STEPS = np.array([WEEK, 2 * WEEK, MONTH, 2 * MONTH, 3 * MONTH, 6 * MONTH, 12 * MONTH])
# An interval holds where STEADY of WINDOW consecutive gaps equal it, and the others are multiples of it.
STEADY, WINDOW = 4, 6

Spans = tuple[np.ndarray, np.ndarray]  # starts and ends


class UnevenError(ValueError):
    """The times are too unevenly spaced to show an interval."""


def snap(seconds: np.ndarray, period: int, marks_end: bool) -> np.ndarray:
    """Put daily rows on their day, and times that wander by a little, such as 10:00:03, on their grid."""
    gap = np.median(np.diff(seconds)) if len(seconds) > 1 else period
    if period == DAY and gap * SLACK >= DAY:
        snapped = (seconds + marks_end * DAY // 2) // DAY * DAY
    else:
        step = ROUND_STEPS[np.abs(ROUND_STEPS - gap).argmin()]
        snapped = (seconds + step // 2) // step * step
        if np.abs(snapped - seconds).max() > step * (SLACK - 1):
            return seconds
    return snapped if np.diff(snapped).all() else seconds


def row_spans(seconds: np.ndarray, source: Source, period: int, usual: int = 0) -> Spans:
    """A lone row lasts the `usual` time, or else one period."""
    marks_end, months, gaps = source.stamp == "end", MONTHS.get(source.interval or ""), np.diff(seconds)
    if source.interval:
        intervals = np.full(len(seconds), months * MONTH if months else to_seconds(source.interval))
    else:
        steps = _intervals(seconds, period) if len(gaps) else np.array([usual or period])
        intervals = np.concatenate([steps[:1], steps] if marks_end else [steps, steps[-1:]])[: len(seconds)]
    # A month's total may be dated on its last day, or on its last working day.
    month_ends = _month_start(seconds + 4 * DAY)
    if period == DAY and (intervals % MONTH == 0).all() and (month_ends > seconds).all():
        seconds, marks_end = month_ends, True
    elif months == 1:
        seconds, marks_end = shifted(_month_start(seconds - marks_end), intervals), True

    sign, gaps = -1 if marks_end else 1, np.diff(seconds)
    lengths = np.abs(shifted(seconds, sign * intervals) - seconds)
    inner, edge = (slice(1, None), 0) if marks_end else (slice(None, -1), -1)
    longest = lengths[inner] * np.where(lengths[inner] >= WEEK, LONG_SLACK, SLACK)
    lengths[inner] = np.where((gaps > 0) & (gaps <= longest), gaps, lengths[inner])
    if source.interval and not months and len(gaps) and np.median(gaps) * SLACK < lengths[edge]:
        # The interval is only the longest hold, so the last reading does not outlast its period.
        lengths[edge] = min(lengths[edge], (-sign * seconds[edge]) % period or period)
    return (seconds - lengths, seconds) if marks_end else (seconds, seconds + lengths)


def lone_spans(seconds: np.ndarray, source: Source, period: int, timed: list[Spans]) -> Spans:
    """Spans for rows whose own files show no interval.

    Each is as long as the nearest of `timed`. If there are none, the interval is found from all the rows together.
    """
    if timed:
        starts, ends = np.concatenate(timed, axis=1)
        is_months = (starts == _month_start(starts)) & (ends == _month_start(ends))
        lengths = np.where(is_months, ((ends - starts) / MONTH).round().astype(int) * MONTH, ends - starts)
        usual = {second: lengths[np.abs(starts + ends - 2 * second).argmin()] for second in seconds}
        return tuple(np.hstack([row_spans(np.array([each]), source, period, usual[each]) for each in seconds]))
    try:
        return row_spans(seconds, source, period)
    except UnevenError:
        return seconds, seconds + np.minimum(np.diff(seconds, append=seconds[-1] + period), period)


def shifted(seconds: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Adds `lengths` to `seconds`. A multiple of MONTH is that many calendar months."""
    moved = seconds + lengths
    for length in np.unique(lengths[(lengths != 0) & (lengths % MONTH == 0)]):
        times = pd.to_datetime(seconds[lengths == length], unit="s") + pd.DateOffset(months=int(length // MONTH))
        moved[lengths == length] = times.as_unit("s").asi8
    return moved


def amounts_over(values: np.ndarray, hours: np.ndarray, measure: Measure) -> np.ndarray:
    """A rate's amount in so many hours. Tonnes a month are those of the row's own month, long or short."""
    per_hours = measure.convert.per_hours
    times = hours / per_hours if per_hours else np.ones(len(hours))
    if per_hours and per_hours * HOUR >= MONTH:
        times = np.where(np.abs(times / np.maximum(times.round(), 1) - 1) < SLACK - 1, times.round(), times)
    return values * times


def _intervals(seconds: np.ndarray, period: int) -> np.ndarray:
    """The interval in force over each gap, which an export may change."""
    gaps = np.diff(seconds)
    if gaps.min() == gaps.max() <= period:
        return gaps
    is_four_weekly = len(gaps) > 1 and not (gaps % (4 * WEEK)).any()
    long_steps = np.where(is_four_weekly & (LONG_STEPS == MONTH), 4 * WEEK, LONG_STEPS)
    if period == DAY:
        nearest = long_steps[np.abs(gaps[:, None] - long_steps).argmin(axis=1)]
        gaps = np.where(np.abs(gaps - nearest) <= np.minimum(nearest * (LONG_SLACK - 1), WEEK), nearest, gaps)
    steady, (distinct, counts) = _steady_intervals(gaps), np.unique(gaps, return_counts=True)
    # With many rows missing, the commonest gap can be a multiple of the true one.
    is_grid = not (gaps % distinct[0]).any() and (distinct[0] == period or counts[0] >= 0.2 * len(gaps))
    usual = distinct[0 if is_grid else counts.argmax()]
    # Three consecutive rows that each start a month or an hour have that interval, and are not a file with gaps.
    whole, starts = (MONTH, _month_start(seconds)) if period == DAY else (HOUR, seconds // HOUR * HOUR)
    is_whole = (gaps == whole) & (seconds == starts)[1:] & (seconds == starts)[:-1]
    local = np.where(is_whole & (np.append(is_whole[1:], False) | np.append(False, is_whole[:-1])), whole, steady)

    on_grid, unbroken = _is_multiple(gaps, usual) | (local > 0), (gaps <= usual * SLACK) | (local > 0)
    is_even = on_grid.mean() >= 0.8 and unbroken.mean() >= 0.2
    if not is_even and usual != period and (gaps.min() < DAY if period == DAY else gaps.min() <= HOUR):
        raise UnevenError
    steps = pd.Series(np.where(steady > 0, steady, np.nan)).ffill().bfill().fillna(usual).to_numpy(np.int64)
    steps = np.where(local > 0, local, steps)
    if period == HOUR:
        return np.where((steps <= HOUR * SLACK) | ((local > 0) & (local <= 12 * HOUR)), steps, HOUR)
    # Two deliveries a week apart do not make a weekly log.
    has_enough = len(gaps) > 1 or (seconds == starts).all() or (seconds + DAY == _month_start(seconds + DAY)).all()
    return np.where(np.isin(steps, long_steps) & (is_even | (local > 0)) & has_enough, steps, np.minimum(steps, DAY))


def _steady_intervals(gaps: np.ndarray) -> np.ndarray:
    """For each gap, the longest interval that holds in a window around it, or 0."""
    if len(gaps) < WINDOW:
        return np.zeros_like(gaps)
    windows = sliding_window_view(gaps, WINDOW)
    least = windows.min(axis=1, keepdims=True)
    holds = _is_multiple(windows, least).all(axis=1) & ((windows <= least * SLACK).sum(axis=1) >= STEADY)
    return sliding_window_view(np.pad(least[:, 0] * holds, WINDOW - 1), WINDOW).max(axis=1)


def _is_multiple(gaps: np.ndarray, interval: np.ndarray | int) -> np.ndarray:
    steps = gaps / interval
    return np.abs(steps - np.maximum(steps.round(), 1)) <= SLACK - 1


def _month_start(seconds: np.ndarray) -> np.ndarray:
    return seconds.astype("datetime64[s]").astype("datetime64[M]").astype("datetime64[s]").astype(np.int64)
