"""Converts a sheet to the units of EPA's reports."""

import re

import pandas as pd

from stackhouse.export.sheets import AMOUNTS, MEASURE
from stackhouse.variables import Variable
from stackhouse.variables.units import conversion

# For each metric unit. Volume has two, since a column may hold both gas and oil.
IN_HEADERS = {"t": ["short tons"], "GJ": ["mmBtu"], "m3": ["scf", "gal"], "kg/MWh": ["lb/MWh"]}
IN_ROWS = {metric: first for metric, (first, *_) in IN_HEADERS.items()} | {
    "m3": "gal",
    "kg": "lb",
    "GJ/t": "mmBtu/short ton",
    "MJ/m3": "Btu/scf",
    "kg/GJ": "kg/mmBtu",
    "g/GJ": "g/mmBtu",
    "kg/m3": "lb/ft3",
}
# No gas holds this many MJ/m3, and no oil so few.
MIN_LIQUID_MJ_PER_M3 = 1000


def in_us_units(sheet: pd.DataFrame) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for header, values in (_rows_converted(sheet) if MEASURE in sheet else sheet).items():
        name, _, metric = str(header).removesuffix(")").rpartition(" (")
        if name and metric in IN_HEADERS:
            columns |= {f"{name} ({unit})": values / _size(unit, metric) for unit in IN_HEADERS[metric]}
        else:
            columns[header] = values
    return pd.DataFrame(columns)


def _rows_converted(sheet: pd.DataFrame) -> pd.DataFrame:
    amounts, metric = sheet.filter(AMOUNTS), sheet[MEASURE]
    is_liquid = (metric == "MJ/m3") & (amounts.max(axis=1) > MIN_LIQUID_MJ_PER_M3)
    units = metric.replace(IN_ROWS).mask(is_liquid, "Btu/gal")
    sizes = [_size(unit, own) if own in IN_ROWS else 1 for unit, own in zip(units, metric, strict=True)]
    return sheet.assign(
        **amounts.div(sizes, axis=0), **{MEASURE: units, "Variable": sheet["Variable"].map(_without_unit)}
    )


def _without_unit(variable: str) -> str:
    """`nox_kg` would mislead beside a figure in pounds."""
    return re.sub(r"_(per_)?(kg|g|tonnes?|m3|gj)(?=_|$)", "", re.sub(r"(net|gross)_[gm]j", r"\1_heat", variable))


def _size(unit: str, metric: str) -> float:
    return conversion(unit, Variable("amount", unit=metric), is_fuel=True).factor
