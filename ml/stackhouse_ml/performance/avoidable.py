"""The emissions above what a unit has itself shown that it can do, by cause."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stackhouse_ml.monitoring.bands import CO2, HEAT, Bands, Times, carried, to_tonnes, trailing
from stackhouse_ml.performance.states import ControlStates, other_fuel_days
from stackhouse_ml.series import Floats, Mask, Rows
from stackhouse_ml.tables import Columns

BEST_DAYS, CONTROLLED_DAYS = 30, 60  # operating days for which a heat rate, and a controlled rate, must have been held
FEWEST_BAND_HOURS = 24
BEST_LOAD_SHARE = 0.05  # of the steady hours, that the best load must have
# Nothing in a plant gains more than these. An instrument can.
MOST_HEAT_RATE_GAIN, MOST_REMOVAL = 0.1, 0.99
INSTRUMENTS = ("flow_monitor", "analyser")


@dataclass(frozen=True)
class UnexplainedAlert:
    """An alert that no work on the unit explains."""

    variables: Collection[str]
    start_ts: np.datetime64
    end_ts: np.datetime64
    is_fall: bool
    likely_cause: str


@dataclass(frozen=True)
class Curve:
    """Fuel per MWh in steady hours: a shape in load, times a level for each day. Arrays are by band."""

    hours: Floats
    load: Floats
    typical: Floats
    best_band: int
    best_level: float
    best_days: tuple[np.datetime64, np.datetime64]
    days: Times
    levels: Floats


@dataclass(frozen=True)
class Year:
    """A calendar year, or its part between retrofits, and the rows that may set its benchmark."""

    bands: Bands
    band: Rows  # each row's band, counted from 0
    rows: Mask
    is_reference: Mask  # steady rows on the main fuel, of this year and the last, since any retrofit
    alerts: Sequence[UnexplainedAlert]

    @property
    def ts(self) -> np.datetime64:
        return self.bands.day[self.rows][0].astype("datetime64[us]")

    def rows_in_alerts(self, variables: set[str], falls_only: bool) -> Mask:
        """The rows of unexplained falls, or else of likely faults in an instrument."""
        found = np.zeros(len(self.rows), bool)
        for alert in self.alerts:
            if variables.intersection(alert.variables) and (
                alert.is_fall if falls_only else alert.likely_cause in INSTRUMENTS
            ):
                found |= (self.bands.last_ts >= alert.start_ts) & (self.bands.first_ts <= alert.end_ts)
        return found

    def by_band(self, rows: Mask, values: Floats) -> Floats:
        return np.bincount(self.band[rows], values[rows], self.band.max() + 1).astype(float)

    def rates(self, rows: Mask, amount: Floats, base: Floats) -> Floats:
        """By band. One that `rows` lack takes its rate from its neighbours."""
        bases = self.by_band(rows, base)
        known = np.flatnonzero(bases > 0)
        return np.interp(np.arange(len(bases)), known, self.by_band(rows, amount)[known] / bases[known])


def years(bands: Bands, retrofits: Sequence[np.datetime64], alerts: Sequence[UnexplainedAlert]) -> Iterator[Year]:
    year = bands.day.astype("datetime64[Y]").astype(int)
    regime = np.array(retrofits, bands.last_ts.dtype).searchsorted(bands.last_ts, side="right")
    band = np.unique(np.nan_to_num(bands.band, nan=np.inf), return_inverse=True)[1]
    is_usual = bands.is_steady & ~np.isin(bands.day, other_fuel_days(bands))
    for own_year, own_regime in np.unique([year, regime], axis=1).T:
        is_near = (regime == own_regime) & (year <= own_year) & (year >= own_year - 1)
        yield Year(bands, band, is_near & (year == own_year), is_near & is_usual, alerts)


def heat_rate_curve(year: Year) -> Curve | None:
    """None unless the unit has BEST_DAYS trusted days."""
    bands = year.bands
    if not bands.fuel:
        return None
    fuel = bands.measured[bands.fuel]
    rows = year.is_reference & (fuel > 0) & (bands.generation > 0)
    hours = year.by_band(rows, bands.hours)
    is_common = rows & (hours >= FEWEST_BAND_HOURS)[year.band]
    days, day = np.unique(bands.day[is_common], return_inverse=True)
    is_trusted = np.bincount(day, year.rows_in_alerts({CO2, HEAT}, falls_only=True)[is_common]) == 0
    if is_trusted.sum() < BEST_DAYS:
        return None

    level = np.ones(len(rows))
    for _ in range(5):  # The shape and the levels each settle given the other.
        typical = year.rates(rows, fuel, bands.generation * level)
        levels = np.bincount(day, fuel[is_common]) / np.bincount(
            day, (bands.generation * typical[year.band])[is_common]
        )
        levels /= np.median(levels)
        level = carried(days, levels, bands.day)
    stretches = np.median(trailing(levels[is_trusted], BEST_DAYS)[BEST_DAYS - 1 :], axis=1)
    if not len(plausible := np.flatnonzero(stretches >= 1 - MOST_HEAT_RATE_GAIN)):
        return None
    best, typical = plausible[stretches[plausible].argmin()], year.rates(rows, fuel, bands.generation * level)
    load = year.by_band(rows, bands.generation) / np.where(hours > 0, hours, np.nan)
    is_held = hours >= min(BEST_LOAD_SHARE * hours.sum(), hours.max())
    # More load never takes less fuel. Where it seems to, a meter is at fault.
    flow = np.where(is_held, typical * load, 0)
    is_held &= flow >= (1 - MOST_HEAT_RATE_GAIN) * np.maximum.accumulate(flow)
    return Curve(
        hours,
        load,
        typical,
        best_band=int(np.where(is_held, typical, np.inf).argmin()),
        best_level=float(stretches[best]),
        best_days=(days[is_trusted][best], days[is_trusted][best + BEST_DAYS - 1]),
        days=days,
        levels=levels,
    )


def curve_rows(year: Year, curve: Curve) -> Columns:
    shown = np.flatnonzero((curve.hours >= FEWEST_BAND_HOURS) | (np.arange(len(curve.hours)) == curve.best_band))
    return {
        "ts": year.ts,
        "variable": year.bands.fuel,
        "gross_load_mw": curve.load[shown],
        "operating_time_hours": curve.hours[shown],
        "typical_per_mwh": curve.typical[shown],
        "best_per_mwh": curve.typical[shown] * curve.best_level,
        "is_best_load": shown == curve.best_band,
        "best_from_ts": curve.best_days[0].astype("datetime64[us]"),
        "best_to_ts": curve.best_days[1].astype("datetime64[us]"),
    }


def excesses(year: Year, curve: Curve | None, variable: str, states: ControlStates | None) -> dict[str, Floats]:
    """For each row, by cause. Each cause is taken from what the one before leaves, so no tonne counts twice."""
    bands, amount = year.bands, year.bands.measured[variable]
    base = bands.measured[bands.fuel] if bands.fuel else bands.output
    is_idle = states.idle_on(bands.day) if states else np.zeros(len(amount), bool)
    is_known = year.is_reference & (amount > 0) & (base > 0)
    is_on = is_known & ~is_idle & ~year.rows_in_alerts({variable}, falls_only=True)
    found, left = {}, amount
    if (is_known & is_idle).any() and len(np.unique(bands.day[is_on])) >= CONTROLLED_DAYS:
        rates = year.rates(is_on, amount, base)
        controlled = np.clip(base * rates[year.band], (1 - MOST_REMOVAL) * amount, amount)
        left = np.where(is_known & is_idle, controlled, amount)
        found["controls_idle"] = amount - left
    elif is_known.any():
        rates = year.rates(is_known, amount, base)
    else:
        return {}
    if curve:
        is_steady, best = year.is_reference & (bands.generation > 0), curve.typical * curve.best_level * rates
        at_best_level = left * curve.best_level / carried(curve.days, curve.levels, bands.day)
        # A pollutant's rate can be higher at the most efficient load, and part load then costs none of it.
        at_best_load = at_best_level * best[curve.best_band] / best[year.band]
        found["heat_rate"] = np.where(is_steady, left - at_best_level, 0)
        found["part_load"] = np.where(is_steady, at_best_level - at_best_load, 0)
        found["starts"] = np.where(bands.is_steady, 0, amount - bands.generation.clip(0) * best[curve.best_band])
    return found


def avoidable_rows(unit: Sequence[tuple[Year, Curve | None]], states: Mapping[str, ControlStates]) -> Iterator[Columns]:
    """By month. Gains and losses of one cause offset one another within a month, and never between months."""
    bands = unit[0][0].bands
    months, month = np.unique(bands.day.astype("datetime64[M]"), return_inverse=True)
    for variable in (name for name in bands.measured if name != HEAT):
        causes: dict[str, Floats] = {}
        for year, curve in unit:
            for cause, excess in excesses(year, curve, variable, states.get(variable)).items():
                causes.setdefault(cause, np.full(len(month), np.nan))[year.rows] = excess[year.rows]
        measured = np.bincount(month, np.nan_to_num(bands.measured[variable])) * to_tonnes(variable)
        for cause, excess in causes.items():
            shown = (np.bincount(month, ~np.isnan(excess)) > 0) & (measured > 0)
            tonnes = np.nan_to_num(excess) * to_tonnes(variable)
            avoidable = np.bincount(month, tonnes).clip(0, measured)
            is_doubtful = unit[0][0].rows_in_alerts(
                {variable} if cause == "controls_idle" else {variable, CO2, HEAT}, False
            )
            yield {
                "ts": months[shown].astype("datetime64[us]"),
                "variable": variable,
                "cause": cause,
                "avoidable_tonnes": avoidable[shown],
                "doubtful_tonnes": np.bincount(month, tonnes * is_doubtful).clip(0, avoidable)[shown],
                "measured_tonnes": measured[shown],
            }
