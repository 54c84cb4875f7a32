"""What the layouts of published inventories share: years across, several gases, and sectors within sectors."""

from collections.abc import Callable, Collection, Mapping

import pandas as pd

from stackhouse.ingest.numbers import to_year
from stackhouse.ingest.raw import REGION_VALUES, SECTOR_VALUES, Rows
from stackhouse.ingest.sheets import Sheet
from stackhouse.ingest.tables import Batch, Table
from stackhouse.variables import CO2

TONNES_PER_MT = 1e6
ALL_FUELS = "All fuels"
# The national total, and land use, which by convention is no part of it.
TOTAL, LAND_USE = "Total", "Land use"


def with_years(sheet: Sheet, names: Mapping[str, str], required: Collection[str]) -> Table | None:
    """The table that has the `required` names, and a column for each year. Such a column is named by its year."""
    table = Table.find(sheet, names, required)
    years = {header: str(year) for header in table.header if (year := to_year(header))} if table else {}
    return Table.find(sheet, {**names, **years}, required) if years else None


def year_cells(table: Table, clean: Callable[[Batch], Batch] = lambda batch: batch) -> pd.DataFrame:
    """A row for each number under a year, with the text of the table's other columns."""
    labels = [name for name in table.positions if not name.isdigit()]
    wide = [rows for batch in table.batches() if len(rows := _wide(clean(batch), labels))]
    if not wide:
        raise table.sheet.error("has no number under its years. Download it again, or remove it.")
    cells = pd.concat(wide).melt(["source_row", *labels], var_name="year").dropna(subset="value")
    return cells.astype({"year": int, "value": float})


def inventory_rows(
    table: Table, dataset: str, cells: pd.DataFrame, gas: str = "co2", parents: Mapping[str, str] | None = None
) -> Rows:
    """`gas` fills `co2_tonnes`, by sector too. The total of each other gas is a variable of its own.

    `cells` has `source_row, region, code, gas, sector, year`, and `value` in tonnes of CO2 or its equivalent.
    `parents` names the sector that each subsector is a part of.
    """
    table.sheet.findings.keep(cells["source_row"].to_numpy())
    cells = cells.assign(dataset=dataset, parent=cells["sector"].map(dict(parents or {})).astype("str"))
    is_sector = ~cells["sector"].isin([TOTAL, LAND_USE])
    sectors = cells[is_sector & (cells["gas"] == gas)]
    yield SECTOR_VALUES, sectors.assign(fuel=ALL_FUELS, co2_tonnes=sectors["value"])

    totals = pd.concat([cells[~is_sector], _sums(cells[is_sector & (cells["gas"] != gas)])])
    totals = totals.drop_duplicates(["region", "gas", "sector", "year"])
    names = (totals["gas"] + "_co2e_tonnes").mask(totals["gas"] == "co2", CO2)
    names = names.mask(totals["gas"] == gas, CO2).mask(totals["sector"] == LAND_USE, "land_use_" + names)
    yield REGION_VALUES, totals.assign(variable=names)


def rows_by_gas(table: Table, publisher: str, cells: pd.DataFrame, parents: Mapping[str, str]) -> Rows:
    """A download that lacks CO2 becomes a separate dataset, so that no series mixes CO2 and CO2-equivalent."""
    gas = min(cells["gas"].unique(), key=lambda gas: (gas != "co2", gas != "ghg", gas))
    dataset = publisher if gas == "co2" else f"{publisher}_{gas}"
    if gas != "co2":
        action = f"co2_tonnes in the dataset {dataset} is CO2-equivalent"
        table.sheet.findings.add("co2_equivalent", "the file does not give CO2 apart from other gases", action)
    return inventory_rows(table, dataset, cells, gas, parents)


def _wide(batch: Batch, labels: list[str]) -> pd.DataFrame:
    """Rows with no numbers, such as the notes below a table, are left out without a finding."""
    years = pd.DataFrame({name: batch.number(name) for name in batch.cells if name.isdigit()})
    has_number = years.notna().any(axis=1).to_numpy()
    rows = batch.where(has_number)
    texts = {label: rows.text(label) for label in labels}
    is_usable = rows.usable(**{label: text for label, text in texts.items() if label != "code"})
    keys = pd.DataFrame({"source_row": rows.source_row} | {label: text.to_pandas() for label, text in texts.items()})
    return pd.concat([keys, years[has_number].reset_index(drop=True)], axis=1)[is_usable]


def _sums(sectors: pd.DataFrame) -> pd.DataFrame:
    """Totals, for where none is stated. A subsector counts only where its parent is absent."""
    keys = ["region", "gas", "year"]
    present = pd.MultiIndex.from_frame(sectors[[*keys, "sector"]])
    outermost = sectors[~pd.MultiIndex.from_frame(sectors[[*keys, "parent"]]).isin(present)].groupby(keys)
    return outermost.first().assign(value=outermost["value"].sum(), sector=TOTAL).reset_index()
