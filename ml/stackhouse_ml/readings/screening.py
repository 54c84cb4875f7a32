"""Finds readings that cannot be right. A real rise in emissions must pass, so every rule errs towards keeping."""

import numpy as np

from stackhouse_ml.readings.evidence import GJ_PER_MWH, HOURS_TO_JUDGE, LIKELY, Evidence, Verdicts, spans
from stackhouse_ml.readings.frozen import frozen
from stackhouse_ml.readings.own_past import against_own_past
from stackhouse_ml.readings.record import CO2, HEAT, LOAD, LOADED, STEAM
from stackhouse_ml.series import Floats, Mask

# The least and most that any fuel gives per GJ.
PER_GJ = {CO2: LIKELY[CO2, HEAT], "nox_kg": (0.0005, 3), "so2_kg": (0, 20)}
LEAST_GJ = 10  # smaller hours are mostly rounding
# How far from its usual a rate at load may be. Controls change NOx tenfold, and a change of fuel sets SO2 no limit.
MOST_CHANGE = {HEAT: 3, CO2: 3, "nox_kg": 100}
FULL_SCALES = [999, 999.9, 9999, 9999.9, 99999, 999999, 9999999, 32767, 32768, 65535]
HOURS_ABATED = 720
MOST_BYPASSED = 0.7  # of the usual high in firing
LARGEST = 1e9
OUT_OF_RANGE = 10  # times a channel's usual high


class Screen(Evidence):
    """Without `has_hindsight`, each verdict uses only the periods up to its own, so a backtest may rely on it."""

    def verdicts(self) -> Verdicts:
        """Each reading gets one reason at most. Once it is suspect, it is not used to judge another."""
        if CO2 in self.values:
            self.set_aside(CO2, self._is_abated())
        rules = (
            self._too_high,
            self._against_physics,
            self._against_load,
            self._following_heat,
            self._short_heat,
            self._rates,
            lambda: against_own_past(self),
            self._frozen,
        )
        for rule in rules:
            for variable, reason, mask in rule():
                if not mask.any():
                    continue
                mask = mask & ~np.isnan(self.get(variable))
                if not self.has_hindsight:
                    mask[: self.record.periods(HOURS_TO_JUDGE, least=14)] = False
                if mask.any():
                    self.set_aside(variable, mask)
                    yield variable, reason, mask
                    for derived, rows in self.record.derived_from(variable, mask, self.values):
                        self.set_aside(derived, rows)
                        yield derived, "follows_input", rows

    def is_out_of_range(self, variable: str) -> Mask:
        """On the evidence of its own channel alone, which is all that may judge an input to a forecast."""
        values = self.record.values[variable]
        return self._is_saturated(values) | (values > OUT_OF_RANGE * self.highs.get(variable, np.inf))

    def _is_abated(self) -> Mask:
        """Capture or hydrogen cuts CO2 severalfold for months on end, with no fall in heat input. It is not judged."""
        witness = HEAT if HEAT in self.values else LOAD
        rate = self.get(CO2) / np.where(self.get(witness) > 0, self.get(witness), np.nan)
        fall = self.usual(rate, self.is_likely(CO2, witness), 0.9) / (rate + 1e-12)
        is_cut = (fall > MOST_CHANGE[CO2]) & (fall < 30) & (self.level(without=CO2) > LOADED)
        count = is_cut.sum() if self.has_hindsight else is_cut.cumsum()
        return is_cut & (count > self.record.periods(HOURS_ABATED)) & ~(self.level() > OUT_OF_RANGE / 3)

    def _is_saturated(self, values: Floats) -> Mask:
        is_code = np.isin(size := np.abs(values), FULL_SCALES)
        return is_code & (size > 2 * self.high(size, ~is_code)) if is_code.any() else is_code

    def _too_high(self) -> Verdicts:
        """A channel far above its usual high, when no other says that the unit worked so hard."""
        for name, values in self.record.values.items():
            yield name, "saturated", self._is_saturated(values)
        load, heat, co2 = (self.get(name) / self.highs[name] for name in (LOAD, HEAT, CO2))
        is_fuelled = [self.get(name) > LIKELY[name, LOAD][0] * self.get(LOAD) for name in (HEAT, CO2)]
        is_high = _is_above(load, np.fmax(heat, co2)) & ~np.any(is_fuelled, axis=0)
        yield from self._by_length(LOAD, is_high)
        for name, level, other in ((HEAT, heat, co2), (CO2, co2, heat)):
            # A boiler may burn much fuel for steam while it makes no power.
            is_plain = (load > LOADED) | (level > OUT_OF_RANGE) | np.isnan(load)
            is_plain &= ~self.is_likely(name, LOAD)
            yield from self._by_length(name, is_plain & _is_above(level, np.where(np.isnan(load), other, load)))

    def _against_physics(self) -> Verdicts:
        load, heat = self.get(LOAD), self.get(HEAT)
        heat_rate = heat / np.where(load > 0, load, np.nan)
        is_impossible = (heat_rate < GJ_PER_MWH) & (heat > 0) & self.is_full & (load * GJ_PER_MWH > LEAST_GJ)
        if is_impossible.any():
            # A steam turbine runs on while its gas turbine stops, so only heat that is short at load is at fault.
            high = self.high(load, ~is_impossible)
            is_usual_load = (load <= 1.2 * high) & self.is_loaded
            is_heat_short = is_usual_load & (heat_rate < 0.5 * self.usual(heat_rate, heat_rate > GJ_PER_MWH, 0.5))
            yield LOAD, "more_energy_out_than_in", is_impossible & ~(load <= 1.2 * high)
            yield HEAT, "more_energy_out_than_in", is_impossible & is_heat_short

    def _against_load(self) -> Verdicts:
        """Heat input and CO2 may come from one flow monitor, so load is the better witness of both."""
        load = self.get(LOAD)
        is_firing = (self.level(without=LOAD) > 2 * LOADED) & self.is_full
        is_dead = is_firing & (load < 0.02 * self.usual(load, is_firing & (load >= 0), 0.25))
        if (is_dead := is_dead & ~(self.get(STEAM) > 0)).any():
            yield from self._by_length(LOAD, is_dead & ~self._is_bypassed(is_dead))
        for name in (HEAT, CO2):
            if name not in self.values:
                continue
            rate = self.values[name] / np.where(self.is_loaded, load, np.nan)
            is_likely = self.is_likely(name, LOAD) & ~np.isnan(rate)
            low, usual, high = (self.usual(rate, is_likely, share) for share in (0.1, 0.5, 0.9))
            # A unit that also sells steam has no steady rate.
            most_rise = np.where(high < 1.5 * low, MOST_CHANGE[name], 30)
            is_far = (rate < low / MOST_CHANGE[name]) | (rate > high * most_rise)
            yield name, "zero_while_burning", (rate == 0) & (usual > 0)
            yield from self._by_length(name, is_far & (self.ramp < 0.5))

    def _is_bypassed(self, is_unloaded: Mask) -> Mask:
        """In a start or after a trip, a boiler fires at part load with its turbine bypassed.

        A load meter has failed if firing is near full, or went on unchanged as the load vanished.
        """
        record, level, is_bypassed = self.record, self.level(without=LOAD), np.zeros(len(is_unloaded), bool)
        # The period just before may be part one thing and part the other.
        level_before, was_loaded = (record.at(values, record.steps - 2) for values in (level, self.is_loaded))
        is_fault = (level > MOST_BYPASSED) | ((was_loaded > 0) & (level > 0.8 * level_before))
        for start, end in spans(is_unloaded):
            is_shown = np.logical_or.accumulate(is_fault[start:end])
            is_bypassed[start:end] = ~(is_shown[-1] if self.has_hindsight else is_shown)
        return is_bypassed

    def _short_heat(self) -> Verdicts:
        """Where CO2 is at an ordinary level and heat input cannot account for it, it is heat input that has failed."""
        level, is_short = self.get(CO2) / self.highs[CO2], self.get(CO2) > PER_GJ[CO2][1] * self.get(HEAT)
        yield from self._by_length(HEAT, is_short & self.is_full & (level > LOADED) & (level < 1.5))

    def _rates(self) -> Verdicts:
        """Each pollutant against the fuel burnt."""
        heat = self.get(HEAT)
        is_burning = (heat > LEAST_GJ * self.record.hours) & self.is_full
        yield CO2, "zero_while_burning", is_burning & (self.get(CO2) == 0) & (self.highs[CO2] > 0)
        # Without heat input, load gives the least and most that it can be.
        heats = [np.where(np.isnan(heat) & self.is_loaded, self.get(LOAD) * rate, heat) for rate in LIKELY[HEAT, LOAD]]
        for name in self.record.masses:
            (least, most), values = PER_GJ.get(name, (0, LARGEST)), self.values[name]
            is_too_much = values > most * heats[1]
            is_judged = is_burning | (np.isnan(heat) & (name != CO2))
            yield name, "more_than_any_fuel_gives", is_judged & is_too_much

            level = self.level(without=name)
            rate = self.values[name] / np.where((level > LOADED) & self.is_full, level, np.nan)
            usual = self.usual(rate, (rate > 0) & ~is_too_much & ~(values < least * heats[0]), 0.5)
            if (rate == 0).any():
                yield name, "zero_while_burning", (rate == 0) & self._cannot_be_zero(name, rate, usual, level)
            if (change := MOST_CHANGE.get(name)) and (name != CO2 or HEAT in self.values):
                is_far = (rate > usual * change) | ((rate < usual / change) & (rate > 0))
                yield from self._by_length(name, is_far & (~np.isnan(heat) | (name != CO2)))
            # A start, a trip or an upset gives a true spike.
            move = np.abs(level / (self.record.at(level, self.record.steps - 1) + 1e-9) - 1)
            yield name, "spike", ~(move > 0.2) & ~(level < LOADED) & self._is_spike(self.values[name])

    def _cannot_be_zero(self, name: str, rate: Floats, usual: Floats | float, level: Floats) -> Mask:
        """A clean stack may truly read zero. Then it often does or has read little, or its CO2 shows another fuel."""
        is_never_low = (self.usual(rate, rate > 0, 0.01) > 0.1 * usual) & (self.usual(rate, rate >= 0, 0.2) > 0)
        carbon = self.get(CO2) / np.where(rate >= 0, level, np.nan)
        is_other_fuel = np.abs(carbon / self.usual(carbon, (carbon > 0) & (rate > 0), 0.5) - 1) > 0.2
        is_beyond_rounding = usual * level > 20 * self.resolution(name)
        return is_never_low & is_beyond_rounding & (~is_other_fuel | (name in MOST_CHANGE))

    def _following_heat(self) -> Verdicts:
        """A fault in the flow monitor is in every mass that is worked out from it."""
        heat, load = self.record.get(HEAT), self.get(LOAD)
        is_faulty = ~np.isnan(heat) & np.isnan(self.get(HEAT)) & self.is_loaded
        for name in self.record.masses if is_faulty.any() else []:
            values = self.values[name]
            rates = [values / np.where(activity > 0, activity, np.nan) for activity in (heat, load)]
            by_heat, by_load = (rate / self.usual(rate, (rate > 0) & ~is_faulty, 0.5) + 1e-9 for rate in rates)
            is_shared = (np.abs(np.log(by_heat)) < np.abs(np.log(by_load))) | ((heat == 0) & (values == 0))
            yield name, "follows_heat_input", is_faulty & is_shared

    def _frozen(self) -> Verdicts:
        for name in (LOAD, HEAT, *self.record.masses, *self.record.sensors):
            yield name, "frozen", frozen(self, name)

    def _is_spike(self, values: Floats) -> Mask:
        sides = [self.record.at(values, self.record.steps + lag) for lag in ((-1, 1) if self.has_hindsight else (-1,))]
        is_lone = (values > 10 * np.maximum.reduce(sides)) & (np.minimum.reduce(sides) > 0)
        return is_lone & (values > 5 * self.usual(values, values > 0, 0.99)) if is_lone.any() else is_lone

    def _by_length(self, name: str, mask: Mask) -> Verdicts:
        if mask.any():
            lengths = np.diff(spans(mask)).ravel()
            is_lasting = np.zeros(len(mask), bool)
            is_lasting[mask] = np.repeat(lengths > 2, lengths)
            yield name, "zero_while_burning", mask & (self.get(name) == 0)
            yield name, "jump_of_scale", is_lasting
            yield name, "spike", mask


def _is_above(level: Floats, support: Floats) -> Mask:
    return level > np.where(np.isnan(support), OUT_OF_RANGE, 3 * np.maximum(support, 1))
