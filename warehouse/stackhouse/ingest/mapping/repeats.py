"""Rows of one file that share a key. They are added up on request, and never overwrite each other unseen."""

import numpy as np
import pandas as pd

from stackhouse.ingest.mapping.extract import Extract
from stackhouse.ingest.mapping.mapped import MappedTable
from stackhouse.variables import OPERATING_TIME
from stackhouse.variables.units import to_unit

# A few rows that differ are corrections. More than this share of the keys means that the key lacks a column.
MAX_CORRECTED_SHARE = 0.2
ADDITIVE_LEVELS = ("[power]", "[mass]/[time]", "[volume]/[time]", "[mass]", "[volume]")


def one_row_each(mapped: MappedTable, rows: Extract, key: list[str]) -> Extract:
    """One row for each `key`, in its order."""
    source, findings = mapped.source, mapped.sheet.findings
    groups = rows.keys.groupby(key, observed=True, dropna=False).ngroup().to_numpy()
    if np.bincount(groups).max() == 1:
        order = slice(None) if (np.diff(groups) > 0).all() else np.argsort(groups)
        return Extract(rows.keys.iloc[order], rows.values.iloc[order], rows.measures)
    keys, values = rows.keys.groupby(groups).last(), rows.values.groupby(groups)
    is_log = source.table == "fuel_use" and all(measure.kind == "amount" for measure in rows.measures.values())
    if is_log and not source.combine:
        again = rows.keys[rows.values.assign(**{"": groups}).duplicated() & (rows.values > 0).any(axis=1)]
        problem = "an earlier row has the same time and amount; if it is the same delivery or meter, remove one"
        findings.add("repeated_row", problem, "both counted", again["source_row"].to_numpy(), again)
    if is_log or source.combine:
        if "running" in keys:
            keys["running"] = rows.keys["running"].groupby(groups).max()
        return Extract(keys, _combined(mapped, rows, values), rows.measures)

    differs = (values.max() > values.min()).any(axis=1).to_numpy()
    if differs.sum() > (0 if source.is_yearly else max(2, MAX_CORRECTED_SHARE * len(keys))):
        first = rows.keys[groups == differs.argmax()]
        raise mapped.sheet.error(
            f"has different values for one {'year' if source.is_yearly else 'time'} of {first['entity'].iloc[0]!r}, as"
            f" in rows {' and '.join(map(str, first['source_row'][:2]))}. Under `sources:`, add them up with"
            " `combine: sum`, choose among them with `where:`, or tell them apart with `entity: [Plant, Unit]`."
        )
    problem, later = "an earlier row has the same time and different values", keys[differs]
    findings.add("conflict", problem, "this row wins", later["source_row"].to_numpy(), later)
    return Extract(keys, values.last(), rows.measures)


def _combined(mapped: MappedTable, rows: Extract, values: pd.api.typing.DataFrameGroupBy) -> pd.DataFrame:
    combined = values.sum(min_count=1)
    if mapped.source.table not in ("fuel_use", "region_years", "sector_fuel_years"):
        combined = combined.mask(values.count().lt(values.size(), axis=0))  # a blank meter leaves the total unknown
    for header, measure in rows.measures.items():
        unit, is_many = to_unit(measure.variable.unit or ""), (values[header].count() > 2) & (combined[header] > 0)
        has_total = np.allclose(2 * values[header].max()[is_many], combined[header][is_many], rtol=0.005)
        if measure.variable.variable == OPERATING_TIME:
            combined[header] = values[header].max()
        elif measure.kind == "level" and unit is not None and not any(map(unit.check, ADDITIVE_LEVELS)):
            combined[header] = values[header].mean()  # temperatures and concentrations do not add up
        elif has_total and is_many.sum() > 1:
            raise mapped.sheet.error(f"has a total among the rows of {header!r} to add up. Leave it out with `where:`.")
    return combined
