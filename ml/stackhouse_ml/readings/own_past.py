"""Judges a channel that has no witness against its own past, in the periods when the unit is known to have run."""

import numpy as np

from stackhouse_ml.readings.evidence import Evidence, Verdicts, spans
from stackhouse_ml.readings.record import CO2, HEAT, LOAD, LOADED, STEAM
from stackhouse_ml.series import Floats, Mask

# Burning always gives these. SO2, CO and dust can truly vanish with a change of fuel.
ALWAYS_EMITTED = (HEAT, "co2_", "nox_")
# Mistaken units are a thousand or two apart, and load moves a reading some way from its usual.
LEAST_FACTOR, MOST_FACTOR = 200, 10_000
LASTING_HOURS = 24


def against_own_past(evidence: Evidence) -> Verdicts:
    """For a concentration at load, and for a unit's only amount in the hours that it ran throughout."""
    record = evidence.record
    for name in (HEAT, *record.masses, *record.concentrations):
        if name not in evidence.values or not name.startswith(ALWAYS_EMITTED):
            continue
        if evidence.values.keys() & {HEAT, LOAD, CO2, STEAM} <= {name}:
            is_running = (record.operating >= 1) & record.has_operating_time
        elif name in record.concentrations:
            is_running = (evidence.level() > LOADED) & evidence.is_full
        else:
            continue
        values = np.where(is_running, evidence.values[name], np.nan)
        usual = evidence.usual(values, values > 0, 0.5)
        level = values / usual
        is_seldom_zero = (evidence.usual(values, values >= 0, 0.2) > 0) & (usual > 20 * evidence.resolution(name))
        yield name, "zero_while_burning", is_seldom_zero & _steps(evidence, level, level == 0)
        for factor in (level, 1 / np.where(level > 0, level, np.nan)):
            yield name, "jump_of_scale", _steps(evidence, level, (factor > LEAST_FACTOR) & (factor < MOST_FACTOR))


def _steps(evidence: Evidence, level: Floats, is_odd: Mask) -> Mask:
    """The runs of odd readings that come straight from load, and either last or go straight back to it.

    A start, a banked boiler and the hours after a trip can all truly read next to nothing.
    """
    record, found = evidence.record, np.zeros(len(level), bool)
    if not is_odd.any():
        return found
    rows, lasting = np.flatnonzero(~np.isnan(level)), record.periods(LASTING_HOURS, least=3)
    # The period beside a run may be part one thing and part the other.
    was_loaded, is_loaded_after = (record.at(level, record.steps + lag) > LOADED for lag in (-2, 2))
    for run in (rows[start:end] for start, end in spans(is_odd[rows])):
        if not was_loaded[run[0]] and level[run[0]] < 1:
            continue
        if evidence.has_hindsight:
            found[run] = len(run) >= lasting or is_loaded_after[run[-1]]
        else:
            found[run[lasting - 1 :]] = True
    return found
