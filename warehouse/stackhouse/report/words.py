"""Numbers, dates and variable names as a reader expects them."""

import math
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

import pandas as pd

from stackhouse.report.subject import Link
from stackhouse.variables import describe

CHEMICALS = {"co2": "CO₂", "nox": "NOx", "so2": "SO₂", "pm": "PM", "co": "CO", "o2": "O₂", "gdp": "GDP"}
CHEMICALS |= {"co2e": "CO₂e", "ch4": "CH₄", "n2o": "N₂O"}
# Each larger unit is a thousand of the one before it.
LADDERS = (["kg", "t", "kt", "Mt", "Gt"], ["MWh", "GWh", "TWh"], ["GJ", "TJ", "PJ", "EJ"])


def split_name(variable: str) -> tuple[str, str]:
    """`nox_kg` is NOx in kg. A name that ends in no known unit has an empty one."""
    unit = describe(variable).unit or ""
    words = variable.split("_")
    stem = "_".join(words[: -1 - unit.count("/") * (1 + ("per" in words[-3:]))]) if unit else variable
    unit = unit.replace("m3", "m³")
    return " ".join(CHEMICALS.get(word, word) for word in stem.split("_")), unit


def larger_unit(size: float, unit: str) -> tuple[float, str]:
    """A divisor, and the unit that goes with it, so that `size` has at most four digits."""
    larger = next((ladder[ladder.index(unit) + 1 :] for ladder in LADDERS if unit in ladder), [])
    divisor = 1.0
    while larger and abs(size) / divisor >= 10_000:
        divisor, unit = divisor * 1000, larger.pop(0)
    return divisor, unit


def unit_for(values: Iterable[float], unit: str) -> tuple[float, str]:
    """A divisor, and the unit that suits these values: 0.2 t is 200 kg, and 40,000,000 t is 40 Mt."""
    size = max((abs(value) for value in values if pd.notna(value)), default=0)
    return (0.001, "kg") if unit == "t" and 0 < size < 1 else larger_unit(size, unit)


def amount(value: float, unit: str) -> str:
    if pd.isna(value):
        return number(value)
    divisor, unit = larger_unit(value, unit)
    return quantity(value / divisor, unit)


def quantity(value: float, unit: str) -> str:
    """In the unit as given, so that figures beside one another compare at a glance."""
    return number(value) if pd.isna(value) else f"{number(value)} {unit}".strip()


def number(value: float, digits: int = 3) -> str:
    """At least that many significant digits."""
    if pd.isna(value):
        return "\N{EN DASH}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    return f"{value:,.{decimals}f}" if decimals <= 6 else f"{value:.1e}"


def percent(share: float) -> str:
    """Rounding never turns a small chance into none, or a large one into certainty."""
    if pd.isna(share):
        return number(share)
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def change(before: float | None, after: float) -> str | None:
    return f"{after / before - 1:+z,.1%}" if before and before > 0 else None


def day(ts: date) -> str:
    return f"{ts.day} {ts:%b %Y}"


def cell(value: Any) -> str:
    if pd.isna(value) or isinstance(value, float):
        return number(float("nan") if pd.isna(value) else value)
    if isinstance(value, datetime):
        return day(value)
    return str(value) if isinstance(value, str | Link) else f"{value:,}"


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def listing(items: Iterable[str | Link], most: int = 4) -> str:
    names = list(map(str, items))
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_unit(label: str, unit: str) -> str:
    return capital(f"{label} ({unit})" if unit else label)
