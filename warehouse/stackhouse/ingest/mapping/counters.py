"""Cumulative meters: what was used between readings, through rollovers, resets and glitches."""

import numpy as np

# A step is plausible up to this many times the upper quartile of the meter's rates.
MAX_RATE_RATIO = 5
# A single step this many times as fast as any other is a new meter or a typing error, and is left unknown.
JUMP_RATIO = 50


def counted_steps(seconds: np.ndarray, readings: np.ndarray, dial_step: float) -> tuple[np.ndarray, np.ndarray]:
    """For each reading, the time of the next valid one and the amount until then, which is NaN across a reset.

    A spike or a dropout ends at its own time. `dial_step` is one count of the meter, in the readings' unit.
    """
    at, counts = np.flatnonzero(~np.isnan(readings)), readings / dial_step
    rates = np.diff(counts[at]) / np.diff(seconds[at])
    fastest = MAX_RATE_RATIO * np.quantile(rates[rates > 0], 0.75, method="lower") if (rates > 0).any() else 0
    at = at[_valid_readings(counts[at], rates > fastest)]

    steps, gaps, top = np.diff(counts[at]), np.diff(seconds[at]), np.maximum(counts[at[:-1]], 1)
    dials = [10 ** (np.floor(np.log10(top)) + 1), np.where(top < 2**16, 2**16, 2**32)]
    wrapped = np.min([np.where(dial > top, dial + steps, np.inf) for dial in dials], axis=0)
    # A meter that rolls over was near the end of its dial, and starts again near zero.
    has_rolled = (wrapped <= gaps * fastest) & (wrapped < (wrapped - steps) / 5)
    steps = np.where(steps >= 0, steps, np.where(has_rolled, wrapped, np.nan))
    if len(rising := np.sort((steps / gaps)[steps > 0])) > 3:
        steps[steps / gaps > JUMP_RATIO * rising[-2]] = np.nan
    ends, amounts = seconds.copy(), np.full(len(seconds), np.nan)
    ends[at[:-1]], amounts[at[:-1]] = seconds[at[1:]], steps * dial_step
    return ends, amounts


def _valid_readings(counts: np.ndarray, is_fast: np.ndarray) -> np.ndarray:
    """Which readings are neither a spike nor a dropout. `is_fast` says whether the step after each is implausible."""
    is_valid, steps = np.ones(len(counts), bool), np.diff(counts)
    for fall in np.flatnonzero(steps < 0):
        top, low, is_back = counts[fall], counts[fall + 1], counts[fall + 1 : fall + 1000] >= counts[fall]
        rise = fall + is_back.argmax()
        if fall and is_fast[fall - 1] and low >= counts[fall - 1]:
            is_valid[fall] = False
        elif is_back.any() and steps[rise] > (top - low) / 2 and (is_fast[rise] or low > top / 2):
            is_valid[fall + 1 : rise + 1] = False
    return is_valid
