"""A lever's yearly change, period by period. A mean over periods with different rates would describe none of them."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import pandas as pd

SET_BY_A_RATE = ("rate", "reach", "path")
LEAST_TURN = 0.1  # in percent a year: a smaller jump in a lever that follows others starts no period
MOST_PERIODS = 6


def turning_years(values: pd.Series, rules: pd.Series) -> set[int]:
    """The years in which a lever takes another rule or another rate. `values` starts a year before `rules`."""
    steps, percents = values.diff(), _percents(values)
    goes_on = steps.shift().isna() | _is_close(steps, steps.shift()) | _is_close(percents, percents.shift())
    is_turn = (rules != rules.shift()) | (rules.isin(SET_BY_A_RATE) & ~goes_on[rules.index])
    return set(rules.index[1:][is_turn.iloc[1:]])


def in_periods(values: pd.Series, own_turns: Collection[int], all_turns: Collection[int], unit: str) -> str:
    """Such as "2021 to 2030: +2.0%; 2031 to 2060: -1.5%". Other levers' turns count where they move this one."""
    first, end, jumps = values.index[1], values.index[-1] + 1, _percents(values).diff().abs()
    turns = sorted({*own_turns, *(year for year in all_turns if jumps[year] > LEAST_TURN)})
    if len(turns) >= MOST_PERIODS:  # a path from a file can turn every year
        turns = [year for year in range(first + 1, end) if year % 10 == 1]
    phrases = []
    for start, stop in pairwise([first, *turns, end]):
        years = str(start) if stop - start == 1 else f"{start} to {stop - 1}"
        phrases.append(f"{years}: {_change(values.loc[start - 1 : stop - 1].dropna(), unit)}")
    return "; ".join(phrases)


def points_of(unit: str) -> str:
    """The unit of a plain difference, to go after its number."""
    return " percentage points" if unit == "%" else f" {unit}".rstrip()


def _change(values: pd.Series, unit: str) -> str:
    steps, percents = values.diff().iloc[1:], _percents(values).iloc[1:]
    if steps.empty:
        return "not known"
    if not steps.any():
        return "none"
    in_percent = percents.notna().all() and (_is_steady(percents) or not (_is_steady(steps) or unit in ("%", "°C")))
    changes, suffix = (percents, "%") if in_percent else (steps, points_of(unit))

    def written(change: float) -> str:
        if in_percent:
            return f"{change:+z,.1f}%"
        return (f"{change:+,.0f}" if abs(change) >= 100 else f"{change:+.2g}") + suffix

    first, last, low, high = map(written, (changes.iloc[0], changes.iloc[-1], changes.min(), changes.max()))
    if low == high:
        return first
    return f"{first} at first, {last} by the end" if {first, last} == {low, high} else f"between {low} and {high}"


def _percents(values: pd.Series) -> pd.Series:
    return 100 * values.diff() / values.shift().where(values.shift() > 0)


def _is_close(one: pd.Series, other: pd.Series | float) -> pd.Series:
    return pd.Series(np.isclose(one, other, rtol=1e-6, atol=0), one.index)


def _is_steady(changes: pd.Series) -> bool:
    return bool(_is_close(changes, changes.iloc[0]).all())
