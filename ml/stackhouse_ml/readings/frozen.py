"""Finds where a channel has stopped on one value."""

import numpy as np

from stackhouse_ml.readings.evidence import Evidence
from stackhouse_ml.readings.record import CO2, HEAT, LOAD, LOADED, MEASURED, STEAM
from stackhouse_ml.series import Floats, Mask, Rows

HOURS_WITH_A_WITNESS, HOURS_UNAIDED = 5, 24
LONGEST_STEP = 4  # between the readings of one run, which outlives a few others, as when an analyser is reset


def frozen(evidence: Evidence, name: str) -> Mask:
    """One value again and again while the unit's work changes, or for a whole day in every channel."""
    record, values, is_frozen = evidence.record, evidence.get(name), np.zeros(len(evidence.record), bool)
    is_working = ~(evidence.level() < LOADED) & evidence.is_full
    rows = np.flatnonzero(is_working & (values > 0) & (record.bases.get(name) == MEASURED))
    repeats = np.diff(values[rows], prepend=np.nan) == 0
    if not (repeats[1:] & repeats[:-1]).any():
        return is_frozen
    shortest, long = record.periods(HOURS_WITH_A_WITNESS, least=4), record.periods(HOURS_UNAIDED, least=7)
    places, lengths = _runs(values[rows], shortest)
    if not len(places):
        return is_frozen

    # A value that is held from a slower reading, or coarsely rounded, repeats as a rule.
    repeating = (
        np.full(len(places), repeats.mean()) if evidence.has_hindsight else repeats.cumsum()[places] / (places + 1)
    )
    rows, starts = rows[places], lengths.cumsum() - lengths

    def resolution(channel: str) -> Floats:
        return np.broadcast_to(evidence.resolution(channel), len(values))[rows]

    rounding = resolution(name) / values[rows]
    least_move = np.where(repeating < 0.6, np.maximum(5 * rounding, 0.3 if name == LOAD else 0.05), np.inf)
    others = [other for other in (LOAD, HEAT, CO2, STEAM) if other != name]
    witnesses = np.array([evidence.get(other)[rows] for other in others])
    # Most runs are short spells of steady load, which need no closer look.
    lows, highs = (extreme.reduceat(witnesses, starts, axis=1) for extreme in (np.fmin, np.fmax))
    may_move = ((highs - lows) / (np.abs(lows) + 1e-9) > np.fmin.reduceat(least_move, starts)).any(axis=0)
    if not (is_candidate := may_move | (lengths >= long)).any():
        return is_frozen

    slack = np.nan_to_num([resolution(other) for other in others])
    # Where there is heat input, it is the better witness: a change of fuel moves CO2 and not load, and a pollutant's
    # mass need not follow load.
    overruled = [CO2] if name == LOAD else [LOAD, STEAM] if name in record.masses and name != CO2 else []
    slack[np.isin(others, overruled)[:, None] & ~np.isnan(evidence.get(HEAT)[rows])] = np.inf
    for run in map(slice, starts[is_candidate], (starts + lengths)[is_candidate]):
        count, seen = np.arange(1, run.stop - run.start + 1), witnesses[:, run]
        is_long = count >= long
        if name in record.sensors and name not in record.concentrations:
            # A controlled temperature ignores load, and a percentage may rest at its top.
            found = is_long & (repeating[run] < 0.1) & (values[rows[run]] != 100)
        else:
            change = np.abs(seen - seen[:, :1])
            move = np.fmax.reduce((change - 2 * slack[:, run]) / (seen[:, :1] + 1e-9), initial=0)
            has_witness_moved = np.cumsum(move > least_move[run]) >= np.where(is_long, 1, 2) + 2 * (name == LOAD)
            has_all_stopped = (
                (np.cumsum((change > 0).any(axis=0)) == 0) & (repeating[run] < 0.3) & (rounding[run] < 0.01)
            )
            # A plan may hold one load for days, so load needs another channel to have stopped with it.
            found = has_witness_moved | (is_long & has_all_stopped & ((name != LOAD) | ~np.isnan(seen).all(axis=0)))
        found &= (count >= shortest) & (count > 0.7 * (places[run] - places[run.start] + 1))
        is_frozen[rows[run]] = found.any() if evidence.has_hindsight else found
    return is_frozen


def _runs(values: Floats, shortest: int) -> tuple[Rows, Rows]:
    """The places of the runs of one value, run after run, and their lengths."""
    is_repeated = np.zeros(len(values), bool)
    for lag in range(1, LONGEST_STEP + 1):
        is_same = values[lag:] == values[:-lag]
        is_repeated[lag:] |= is_same
        is_repeated[:-lag] |= is_same
    places = np.flatnonzero(is_repeated)
    places = places[np.argsort(values[places], kind="stable")]
    lengths = np.diff(
        np.flatnonzero(np.r_[True, (np.diff(values[places]) != 0) | (np.diff(places) > LONGEST_STEP), True])
    )
    return places[np.repeat(lengths >= shortest, lengths)], lengths[lengths >= shortest]
