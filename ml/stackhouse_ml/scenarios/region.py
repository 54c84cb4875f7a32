"""One region's paths: the product of its Kaya factors, each on its trend or as a scenario's rates set it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stackhouse_ml.forecaster import Forecaster
from stackhouse_ml.forecasters.regional.changes import years_of
from stackhouse_ml.scenarios.drivers import COAL_EFFECT, Driver, effects
from stackhouse_ml.scenarios.errors import Errors
from stackhouse_ml.scenarios.kaya import COAL_SHARE, ENERGY, Factor, Identity
from stackhouse_ml.scenarios.moves import NEGLIGIBLE, PERSISTENCE, Lever, Move, Schedule, moves_of, periods, schedule
from stackhouse_ml.scenarios.paths import Paths
from stackhouse_ml.scenarios.spec import Departure, Rate, Scenarios
from stackhouse_ml.scenarios.trends import RecentGrowth, default_trends
from stackhouse_ml.series import Floats, Mask, Rows, Series, Steps
from stackhouse_ml.tables import Columns

LARGEST_LOG_CHANGE = 100  # keeps absurd rates finite
Schedules = dict[str, Schedule]  # by slot


@dataclass(frozen=True)
class Outcome:
    paths: Paths
    levers: dict[str, Floats]  # each one's stated path
    schedules: Schedules


class Region:
    """`past` ends with the region's last measured target, from which every path starts."""

    def __init__(
        self,
        past: Series,
        identity: Identity,
        wholes: Mapping[str, float | None],
        spec: Scenarios,
        champion: Forecaster | None = None,
    ) -> None:
        self.past, self.identity, self.champion, self.holds = past, identity, champion, spec.other_drivers == "hold"
        index, factors = pd.Index(years_of(past)), identity.factors
        self.years = np.arange(index[-1] + 1, spec.end_year + 1)
        measured = past.inputs | {identity.quantities[-1]: past.target}
        logs = {name: np.log(np.where(measured[name] > 0, measured[name], np.nan)) for name in identity.quantities}
        self.trends = default_trends(factors, list(logs.values()), len(self.years))

        self.levers: dict[str, Lever] = {}
        growth = np.cumsum([trend.steps[0] for trend in self.trends])
        for factor, own in zip(factors, growth, strict=True):
            values = pd.Series(_carried_on(measured[factor.quantity], own), index)
            self.levers[factor.quantity] = Lever(values)
            if factor.per:
                self.levers[factor.name] = Lever(values / self.levers[factor.per].history)
        self.others = {
            name: Driver.of(name, pd.Series(measured[name], index), wholes[name], self.years)
            for name in identity.others
        }
        self.levers |= {name: driver.lever for name, driver in self.others.items()}
        self.effects = {
            factor.name: self._effects(factor, logs)
            for factor in factors
            if factor.role == ENERGY or factor is factors[-1]
        }
        volatility = RecentGrowth.of(logs[factors[-1].quantity]).volatility
        self.errors = Errors.draw(past.entity, self.trends, volatility, len(self.others), len(self.years), spec)

    @property
    def history(self) -> pd.DataFrame:
        """The quantities of the identity, by year."""
        history = {name: self.levers[name].history for name in self.identity.quantities[:-1]}
        return pd.DataFrame(history | {self.identity.quantities[-1]: pd.Series(self.past.target, years_of(self.past))})

    def schedules(self, rates: Sequence[Rate]) -> Schedules:
        moves: dict[str, list[Move]] = {self.identity.slot(name): [] for name in self.levers}
        for rate in rates:
            moves[self.identity.slot(rate.driver)] += self.moves(rate)
        return {slot: schedule(own, self.years) for slot, own in moves.items()}

    def is_named_by(self, rate: Rate) -> bool:
        return rate.regions is None or self.past.entity in rate.regions

    def moves(self, rate: Rate) -> list[Move]:
        return list(moves_of(rate, self.levers[rate.driver], self.past.entity)) if self.is_named_by(rate) else []

    def run(self, schedules: Schedules) -> Outcome:
        values = self._walk(schedules, self.errors, self.errors.passing.shape[1])
        target = self.identity.quantities[-1]
        if self.champion:
            known = np.column_stack(
                [values[name][:, 0] for name in self.past.inputs] or [np.empty((len(self.years), 0))]
            )
            values[target] *= self._predict(self.champion, known)[:, None] / values[target][:, :1]
        # Copies, or the rows that are kept would keep every draw in memory.
        stated = {name: path[:, 0].copy() for name, path in values.items()}
        values[target] = values[target] * np.exp(self.errors.passing)
        return Outcome(self._paths(values), stated | self.identity.ratios(stated), schedules)

    def at_rates(self, schedules: Schedules, lever: str, percents: Floats) -> Paths:
        """A stated path for each of `percents`, with `lever` changing by it in every year."""
        errors = Errors.none(len(self.trends), len(self.others), len(self.years))
        return self._paths(self._walk(self.steady(schedules, lever, percents), errors, len(percents)))

    def steady(self, schedules: Schedules, lever: str, percent: Floats | float) -> Schedules:
        rate = Rate(driver=lever, percent=0)
        return schedules | {self.identity.slot(lever): [Move(rate, "rate", rate.years, percent)] * len(self.years)}

    def is_extrapolated(self, outcome: Outcome) -> Mask:
        outside = np.zeros(len(self.years), dtype=bool)
        for name, seen in self.past.inputs.items():
            outside |= (outcome.levers[name] < np.nanmin(seen)) | (outcome.levers[name] > np.nanmax(seen))
        return outside

    def assumptions(self, outcome: Outcome) -> list[Columns]:
        """Rows of `scenario_drivers`. The target is among them only where it is the one factor."""
        factors, rows = self.identity.factors, []
        pers = {factor.name: factor.per for factor in factors}
        for name in dict.fromkeys([*pers, *self.past.inputs]):
            slot = self.identity.slot(name)
            default = "identity" if name != slot else "hold" if self.holds else "trend"
            rules = [
                default if not move else move.rule if move.rate.driver == name else "identity"
                for move in outcome.schedules[slot]
            ]
            if self.champion and name == factors[-1].name:
                rules = ["champion"] * len(rules)
            values = outcome.levers[name]
            is_zero = abs(values) < NEGLIGIBLE * self.levers[name].start
            row: Columns = {"variable": name, "per": pers.get(name), "value": np.where(is_zero, 0.0, values)}
            for factor in factors if name in self.others and not self.champion else ():
                if factor.name in self.effects:
                    column = "carbon_effect" if factor is factors[-1] else "energy_effect"
                    row[column] = self._effect(factor, name, outcome.schedules)[0]
            rows.append(row | {"ts": starts_of(self.years), "rule": np.array(rules, object)})
        return rows

    def _walk(self, schedules: Schedules, errors: Errors, width: int) -> dict[str, Floats]:
        """Years by draws, for each quantity and each other driver."""
        values, changes, count = {}, {}, len(self.trends)
        for (name, driver), deviations in zip(self.others.items(), errors.rates[count:], strict=True):
            path = driver.walk(schedules[name], deviations, self.holds)
            values[name], changes[name] = path[1:], driver.changes(path)

        below = np.zeros((len(self.years), width))  # the log changes of the quantity before
        for index, factor in enumerate(self.identity.factors):
            moves = schedules[factor.name]
            on_trend = np.array([[isinstance(move.rate, Departure) if move else not self.holds] for move in moves])
            steps = below + on_trend * (self.trends[index].steps[:, None] + errors.steps[index])
            for name, deviations in zip(changes, errors.effects, strict=True) if factor.name in self.effects else ():
                # A factor's trend already holds what the other drivers do on theirs.
                departure = changes[name] - on_trend * self.others[name].trend_changes
                if departure.any():
                    effect, error = self._effect(factor, name, schedules)
                    steps += (effect + error * deviations) / 100 * departure
            self._apply(factor, moves, steps, below, errors.rates[index])
            values[factor.quantity] = self.levers[factor.quantity].start * _exp(steps.cumsum(axis=0))
            below = steps
        return values

    def _apply(self, factor: Factor, moves: Schedule, steps: Floats, below: Floats, deviations: Floats) -> None:
        """Changes `steps`, the log changes of the factor's quantity, in the years that have a rate."""
        for move, rows in periods(moves):
            if move and isinstance(move.rate, Departure):
                left = (PERSISTENCE if move.rate.fades else 1) ** np.arange(rows.start + 1, rows.stop + 1)
                steps[rows] += np.log1p(np.asarray(move.percent) / 100) * left[:, None]
            elif move:
                lever, is_ratio = self.levers[move.rate.driver], move.rate.driver != factor.quantity
                value = lever.start * _exp((steps[: rows.start] - is_ratio * below[: rows.start]).sum(axis=0))
                path = np.log(move.walk(lever, value, self.years[rows], deviations))
                steps[rows] = np.diff(path, axis=0, prepend=np.log(value)[None]) + is_ratio * below[rows]

    def _effects(self, factor: Factor, logs: Mapping[str, Floats]) -> dict[str, tuple[float, float]]:
        coal = COAL_EFFECT if factor.role != ENERGY else 0.0
        is_coal = [
            name == self.identity.roles.get(COAL_SHARE) and own.lever.ceiling < np.inf
            for name, own in self.others.items()
        ]
        histories, per = [self.past.inputs[name] for name in self.others], logs[factor.per] if factor.per else None
        found = effects(
            list(self.others.values()), histories, logs[factor.quantity], per, np.where(is_coal, coal, np.nan)
        )
        return dict(zip(self.others, zip(*found, strict=True), strict=True))

    def _effect(self, factor: Factor, driver: str, schedules: Schedules) -> tuple[float, float]:
        """An effect that a rate states is all on the last factor."""
        stated = [move.rate.effect for move in schedules[driver] if move and move.rate.effect is not None]
        if stated:
            return stated[-1] * (factor is self.identity.factors[-1]), 0.0
        return self.effects[factor.name][driver]

    def _paths(self, values: Mapping[str, Floats]) -> Paths:
        return Paths(self.years, {name: values[name] for name in self.identity.quantities})

    def _predict(self, champion: Forecaster, drivers: Floats) -> Floats:
        past, rows = self.past, pd.RangeIndex(len(self.past) + len(drivers))
        longer = replace(
            past,
            ts=np.append(past.ts, starts_of(self.years)),
            target=np.append(past.target, np.full(len(drivers), np.nan)),
            running=np.ones(len(rows)),
            known=past.known.reindex(rows),
            ahead=past.ahead.reindex(rows),
            past=past.past.reindex(rows),
        ).with_known(pd.DataFrame(np.vstack([past.known, drivers]), columns=past.known.columns))
        cutoff = np.full(len(drivers), len(past))
        return champion.predict(longer, Steps(np.arange(len(past), len(rows)), cutoff, cutoff)).predicted.clip(min=0)


def starts_of(years: Rows) -> np.ndarray:
    return (years - 1970).astype("datetime64[Y]").astype("datetime64[us]")


def _carried_on(values: Floats, growth: float) -> Floats:
    """The positive values, and after the last of them its growth."""
    values = np.where(values > 0, values, np.nan)
    last = np.flatnonzero(values > 0)[-1]
    values[last:] = values[last] * np.exp(growth * np.arange(len(values) - last))
    return values


def _exp(logs: Floats) -> Floats:
    return np.exp(logs.clip(-LARGEST_LOG_CHANGE, LARGEST_LOG_CHANGE))
