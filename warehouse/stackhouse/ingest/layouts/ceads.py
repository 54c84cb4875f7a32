"""CEADs' CO2 inventories of China and its provinces: a sheet for each region and year, sectors down, fuels across."""

import re
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from stackhouse.ingest.inventories import TONNES_PER_MT
from stackhouse.ingest.layout import Layout
from stackhouse.ingest.raw import SECTOR_VALUES, Rows
from stackhouse.ingest.sheets import Sheet, header_key
from stackhouse.ingest.tables import Batch, Table

# A total above this is China's: no province has reached half of it, and the nation has always been above it.
NATIONAL_TONNES = 2000 * TONNES_PER_MT
TITLE = re.compile(r"(\D*?)[\s_-]*((?:19|20)\d\d)")


def find(sheet: Sheet) -> Table | None:
    """The unit row tells these sheets from the energy inventories, which have the same labels."""
    in_mt = {at for row in sheet.head for at, cell in enumerate(row) if header_key(cell) == "mtco2"}
    if not _region_and_year(sheet) or not in_mt:
        return None
    for number, row in enumerate(sheet.head, start=1):
        keys = list(map(header_key, row))
        if {"rawcoal", "coke"} <= set(keys) and (first := keys.index("rawcoal")) and first - 1 not in in_mt:
            # Heat and power that a sector buys are counted where they are made.
            fuels = {row[at]: at for at in range(first, len(row)) if keys[at] and not keys[at].startswith("scope2")}
            return Table(sheet, number, {"sector": first - 1} | fuels)
    return None


def read(table: Table) -> Rows:
    sheet, named = table.sheet, _region_and_year(table.sheet)
    assert named
    cells = pd.concat(map(_cells, table.batches())).dropna()
    is_total_row, is_total_column = (cells[label].str.contains("(?i)total") for label in ("sector", "fuel"))
    members = cells[~is_total_row & ~is_total_column]
    total = members["co2_tonnes"].sum()

    for stated in cells[is_total_row & is_total_column].itertuples():
        if not np.isclose(stated.co2_tonnes, total, rtol=1e-3):
            problem = f"the stated total is {stated.co2_tonnes:,.0f} t, but its members add up to {total:,.0f} t"
            sheet.findings.add("total_differs", problem, "sum of the members used", [stated.source_row])

    region, year = named
    is_national = not region and (total > NATIONAL_TONNES or re.search("(?i)china|national", sheet.part.file_name))
    region = "China" if is_national else region or PurePosixPath(sheet.part.file_name).stem
    keys = {"dataset": "ceads_national" if is_national else "ceads_provinces", "region": region, "year": year}
    yield SECTOR_VALUES, members.assign(**keys)


def _region_and_year(sheet: Sheet) -> tuple[str, int] | None:
    found = TITLE.fullmatch((sheet.title or PurePosixPath(sheet.part.file_name).stem).strip())
    return (found[1], int(found[2])) if found else None


def _cells(batch: Batch) -> pd.DataFrame:
    sectors = batch.text("sector", lambda label: None if header_key(label) in ("", "unit") else label)
    batch, keys = batch.where(np.asarray(sectors.is_valid())), ["source_row", "sector"]
    fuels = {fuel: batch.number(fuel) * TONNES_PER_MT for fuel in batch.cells if fuel != "sector"}
    wide = pd.DataFrame({"source_row": batch.source_row, "sector": batch.text("sector").to_pylist(), **fuels})
    return wide.melt(keys, var_name="fuel", value_name="co2_tonnes")


LAYOUTS = [Layout("ceads", find, read)]
