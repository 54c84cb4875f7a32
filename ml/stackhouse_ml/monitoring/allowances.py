"""Projects a period's total for some units, from their days so far, their plans and their events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from stackhouse_ml.series import Floats, Mask, Rows
from stackhouse_ml.states import CONTROLLED_SHARE, STATE_DAYS, States, are_distinct, lasting, operating_days

# The weights and spreads were chosen with tests/benchmarks/allowances.py, on its development states.
YEAR_DAYS, MONTH_DAYS = 365, 30
FEWEST_DAYS = 14
PRESENT_DAYS = 7  # a state lasts for months, so a few unusual days must not count as one
RETURN_SHARE = 0.32  # of the output lost to stops, which a few months' record overstates for a unit that mostly runs
MOTHBALLED_DAYS, SILENT_MOTHBALLED_DAYS = 150, 45  # idle for so long, while reporting or before it stopped doing so
RESTART_CHANCE = 0.15  # that such a unit emits again in the period

# Dispatch changes in ways that a unit's past does not show, more so in seasons that the data has not reached.
LASTING_SHARE = 0.25  # of the variance between months, which does not average out
DISPATCH_SPREAD, UNSEEN_SEASON_SPREAD = 0.03, 0.25  # on the square-root scale, as shares of the highest day
LEAST_RATE_DRIFT, UNTRIED_RATE_DRIFT = 0.02, 0.1  # of the rate at which a plan is run
MEAN_STAY_DAYS = 365  # in one state of the controls, where no season says otherwise
UNSEEN_CONTROLS_CHANCE = 1 / 3  # that a unit runs controls in an allowance's season, when no reading or event says
SEASON_FIT = 0.9  # the share of operating days that must be in the state that a guessed season gives them

CHANCES = (np.arange(1000) + 0.5) / 1000
DEGREES_OF_FREEDOM = 5
# Other orders of the chances, evenly spread against the first and each other, so that no random draws are needed.
OF_RATE, OF_STATE, OF_SEASON = (np.argsort(np.argsort(np.arange(len(CHANCES)) * root**0.5 % 1)) for root in (2, 3, 5))


@dataclass(frozen=True)
class Unit:
    """One calendar serves all the units. The first three arrays end with the data, and the others with the period."""

    amounts: Floats
    known: Floats  # the share of the day's hours that the amount covers
    activity: Floats  # such as generation
    planned: Floats  # the same activity, and NaN where there is no plan
    is_stopped: Mask
    in_season: Mask
    is_season_guessed: bool = False
    has_controls: bool = False  # whether the rate can have states
    last_retrofit: int = 0
    has_fallen_silent: bool = False  # it has stopped reporting, and the rest of its facility has not

    def guessing(self, season: Mask) -> "Unit":
        return replace(self, in_season=season, is_season_guessed=True)

    def has_kept(self, season: Mask) -> bool:
        """Whether its rate has been clearly lower within `season` than outside it."""
        days, rates = self._rated
        inside = season[days]
        if min(inside.sum(), (~inside).sum()) < PRESENT_DAYS:
            return False
        low, high = np.median(rates[inside]), np.median(rates[~inside])
        is_low = lasting(rates) < np.sqrt(low * high)
        return bool(are_distinct(low, high) and np.mean(is_low == inside) >= SEASON_FIT)

    @cached_property
    def record(self) -> Rows:
        """The days of the last year that say how the unit runs."""
        days = np.arange(len(self.amounts))[-YEAR_DAYS:]
        days = days[self.known[days] > 0]
        return days if self.is_stopped[days].all() else days[~self.is_stopped[days]]

    @cached_property
    def is_mothballed(self) -> bool:
        emitted = self.amounts[self.known > 0] > 0
        days = SILENT_MOTHBALLED_DAYS if self.has_fallen_silent else MOTHBALLED_DAYS
        return len(emitted) >= days and not emitted[-days:].any()

    @cached_property
    def _rated(self) -> tuple[Rows, Floats]:
        """The operating days and their rates."""
        days = np.flatnonzero((self.known > 0.99) & (self.amounts > 0) & (self.activity > 0))
        days = days[operating_days(self.activity[days])]
        return days, self.amounts[days] / self.activity[days]

    def _states(self, is_in_season: bool) -> States | None:
        days, rates = self._rated
        since = days >= self.last_retrofit
        if since.any() and len(days) >= STATE_DAYS and (self.has_controls or self.last_retrofit):
            states = States.of(rates[since], self.in_season[days[since]], is_in_season, PRESENT_DAYS)
            return states if self.has_controls else States(states.expected, states.expected, states.expected)
        return None

    @cached_property
    def _present(self) -> States | None:
        days, _ = self._rated
        return self._states(self.in_season[days[-1]]) if len(days) else None

    @cached_property
    def past_states(self) -> Floats:
        """Each day's state, as a multiple of the present one."""
        if not self._present:
            return np.ones(len(self.amounts))
        (days, rates), present = self._rated, self._present.expected
        states = lasting(rates)
        is_other = (days < self.last_retrofit) | (self.in_season[days] != self.in_season[days[-1]])
        is_other |= are_distinct(states, present) & self.has_controls
        return np.interp(np.arange(len(self.amounts)), days, np.where(is_other, states / present, 1))

    @cached_property
    def steady(self) -> Floats:
        """The last year's days as they would have been in the present state, with the unknown hours as usual."""
        amounts = self.amounts / self.past_states
        usual = amounts[self.record].sum() / self.known[self.record].sum()
        return np.where(self.is_stopped[: len(amounts)], usual, amounts + (1 - self.known) * usual)[-YEAR_DAYS:]

    def usual_days(self, future: Rows) -> Floats:
        """What each day would emit with no plan and no stop, in the present state."""
        today, daily = len(self.amounts), self.steady[self.record - len(self.amounts)]
        ran = operating_days(daily)
        lost = (daily[ran].mean() - daily.mean()) * np.sqrt(ran.mean()) if ran.any() else 0
        level = daily.mean() + RETURN_SHARE * lost * min(3 * (1 - len(daily) / YEAR_DAYS), 1)
        year_before = np.pad(self.steady, (YEAR_DAYS - len(self.steady), 0))[(future - today) % YEAR_DAYS]
        has_year_before = np.isin(today - YEAR_DAYS + (future - today) % YEAR_DAYS, self.record)
        seasonal = np.where(has_year_before, (level + year_before) / 2, level)
        return seasonal + np.exp(-(future - today) / MONTH_DAYS) * (daily[-MONTH_DAYS:].mean() - level)

    def unseen_seasons(self, future: Rows) -> Floats:
        """Each day's state at its most extreme, where controls go on or off to an effect that no reading shows."""
        factors = np.ones(len(future))
        for season in np.unique(self.in_season[future]):
            if (states := self._states(season)) and states.is_unseen:
                factors[self.in_season[future] == season] = CONTROLLED_SHARE if season else 1 / CONTROLLED_SHARE
        return factors

    def future_states(self, future: Rows) -> Floats:
        """Rows of the lowest, the expected and the highest state of each day, as multiples of the present one."""
        states, today = np.ones((3, len(future))), len(self.amounts)
        if not self._present:
            return states
        for season in np.unique(self.in_season[future]):
            own = self._states(season)
            own = own if own and not own.is_unseen else self._present
            # What looked like a season may have been a lasting change.
            lowest = min(own.lowest, self._present.expected) if self.is_season_guessed else own.lowest
            states[:, self.in_season[future] == season] = [[lowest], [own.expected], [own.highest]]
        states /= self._present.expected
        # With no season given, the unit follows last year's, if it is now as it was a year ago.
        year_ago, first = today - YEAR_DAYS, self._rated[0][0]
        is_repeating = max(first - MONTH_DAYS, self.last_retrofit or year_ago) <= year_ago
        if is_repeating and self.past_states[max(year_ago, 0)] == 1 and not self.in_season[today - 1 :].any():
            states[1] = self.past_states[np.maximum(year_ago + (future - today) % YEAR_DAYS, 0)]
        return states

    @cached_property
    def rate(self) -> tuple[float, float]:
        """The recent amount per unit of activity in the present state, and the share by which it drifts."""
        (rated, _), amounts = self._rated, self.amounts / self.past_states
        if not len(rated):
            return np.nan, 0
        # Starts count, though their days are too slight to have a rate of their own.
        counted = (self.known > 0.99) & ~np.isnan(self.activity)
        edges = [len(amounts), *rated[-MONTH_DAYS::-MONTH_DAYS][:12]] if len(rated) >= MONTH_DAYS else [len(amounts), 0]
        spans = [np.flatnonzero(counted[start:end]) + start for end, start in pairwise(edges)]
        rates = np.array([amounts[days].sum() / self.activity[days].sum() for days in spans])
        drift = np.sqrt(np.mean(np.log(rates[1:] / rates[0]) ** 2)) if len(rates) > 1 else UNTRIED_RATE_DRIFT
        return rates[0], max(drift, LEAST_RATE_DRIFT)


@dataclass(frozen=True)
class Projection:
    to_date: float
    days_left: int
    unreported_days: float  # summed over units
    planned_days: int  # the same
    totals: Floats | None  # equally likely totals for the whole period, or None with too little to go on


def project(units: Sequence[Unit], period: range) -> Projection:
    """`period` counts days as the units' arrays do."""
    days, today = np.array(period), len(units[0].amounts)
    past, future = days[days < today], days[days >= today]
    to_date = float(sum(unit.amounts[past].sum() for unit in units))
    unreported = np.array([(1 - unit.known[past]) @ ~unit.is_stopped[past] for unit in units])
    is_open = (unreported > 0) | [not unit.is_stopped[future].all() for unit in units]
    units, unreported = list(compress(units, is_open)), unreported[is_open]
    totals = np.full(len(CHANCES), to_date)
    if not units:
        return Projection(to_date, len(future), 0.0, 0, totals)
    records = [unit.record for unit in units]
    record = np.unique(np.concatenate(records))
    if len(record) < FEWEST_DAYS or not all(map(len, records)):
        return Projection(to_date, len(future), unreported.sum(), 0, None)

    daily, planned_days = np.array([unit.steady[record - today] for unit in units]), 0
    if len(future):
        rest, planned_days = _rest(units, daily, future)
        totals += rest
    if unreported.any():
        totals += _unreported(units, daily, unreported, past)
    return Projection(to_date, len(future), unreported.sum(), planned_days, totals)


def _rest(units: Sequence[Unit], daily: Floats, future: Rows) -> tuple[Floats, int]:
    """What the days to come add at each of `CHANCES`, and how many unit-days of them have a plan."""
    usual = on_plan = drift = restarted = 0.0
    planned_days, shares, (falls, rises), unseen = 0, [], np.zeros((2, len(future))), np.zeros(len(CHANCES))
    for unit in units:
        lowest, state, highest = unit.future_states(future) * ~unit.is_stopped[future]
        planned = unit.planned[future] * unit.rate[0]
        has_plan = ~np.isnan(planned)
        amounts = np.where(has_plan, planned, np.maximum(unit.usual_days(future), 0))
        if unit.is_mothballed:
            restarted += amounts @ (state * ~has_plan)
            lowest, state, highest = lowest * has_plan, state * has_plan, highest * has_plan
        usual += amounts @ (state * ~has_plan)
        on_plan += amounts @ (state * has_plan)
        drift += amounts @ (state * has_plan) * unit.rate[1]
        planned_days += int(has_plan.sum())
        shares.append(np.mean(state * ~has_plan))
        falls += amounts * np.maximum(state - lowest, 0)
        rises += amounts * np.maximum(highest - state, 0)
        factors, chance = unit.unseen_seasons(future), UNSEEN_CONTROLS_CHANCE if unit.is_season_guessed else 1
        for factor in np.unique(factors[factors != 1]):
            unseen += amounts @ (state * (factors == factor)) * (factor ** np.interp(CHANCES, [0, chance], [1, 0]) - 1)

    totals = len(future) * _daily_rates(np.array(shares) @ daily, usual / len(future), len(future))
    if on_plan:
        totals += on_plan * np.exp(drift / on_plan * _surprises()[OF_RATE])
    if usual + on_plan > 0:
        totals *= 1 + unseen[OF_SEASON] / (usual + on_plan)
        # The units change state together, on a day that is not known, and stay in the new one.
        ahead = future - len(units[0].amounts)
        for changes, chances in [(rises, CHANCES), (-falls, 1 - CHANCES)]:
            from_day = np.append(np.cumsum(changes[::-1])[::-1], 0)
            change = from_day[ahead.searchsorted(-MEAN_STAY_DAYS * np.log(chances[OF_STATE]))]
            totals *= 1 + change / (usual + on_plan)
    return totals + restarted * np.interp(CHANCES, [1 - RESTART_CHANCE, 1], [0, 2]), planned_days


def _unreported(units: Sequence[Unit], daily: Floats, unreported: Floats, past: Rows) -> Floats:
    """What the unknown hours so far add at each of `CHANCES`."""
    days = unreported.max()
    shares = np.array([((1 - unit.known) * unit.past_states)[past] @ ~unit.is_stopped[past] for unit in units]) / days
    usual = (shares * [not unit.is_mothballed for unit in units]) @ daily
    # The unit may have been off on a day with no report, or not yet built, so low outcomes count no such day.
    return np.interp(CHANCES, [0.05, 0.5], [0, 1]) * days * _daily_rates(usual, usual.mean(), days)


def _daily_rates(daily: Floats, expected: float, days: float) -> Floats:
    """The mean over `days` unknown days at each of `CHANCES`.

    Square roots steady the spread between base load and peaking, and leave more room above a low rate than below it.
    """
    block = int(np.clip(days, 1, min(MONTH_DAYS, len(daily) // 2)))
    blocks = len(daily) // block
    means = daily[-blocks * block :].reshape(blocks, block).mean(axis=1)
    variance = np.sqrt(means).var(ddof=1) * (1 / blocks + min(block / days, 1) + LASTING_SHARE)
    surprise = DISPATCH_SPREAD + UNSEEN_SEASON_SPREAD * (1 - len(daily) / YEAR_DAYS) ** 2
    roots = np.sqrt(expected) + np.sqrt(variance + surprise**2 * daily.max()) * _surprises()
    return np.minimum(roots.clip(0) ** 2, max(daily.max(), expected))


def _surprises() -> Floats:
    from scipy.special import stdtrit

    return stdtrit(DEGREES_OF_FREEDOM, CHANCES)
