"""The Global Carbon Budget's national fossil emissions: years down, countries across, in Mt of carbon."""

from stackhouse.ingest.inventories import TONNES_PER_MT
from stackhouse.ingest.layout import Layout
from stackhouse.ingest.numbers import to_year
from stackhouse.ingest.raw import REGION_VALUES, Rows
from stackhouse.ingest.sheets import Sheet
from stackhouse.ingest.tables import Table
from stackhouse.variables import CO2

CO2_PER_CARBON = 3.664  # as the workbook states it
# By a word of the sheet's first line, in the order in which they are looked for.
VARIABLES = {"transfers": "transferred_co2_tonnes", "consumption": "consumption_co2_tonnes", "territorial": CO2}


def find(sheet: Sheet) -> Table | None:
    """The names are just above the first year. Some editions have a row in capitals above that."""
    above = next((at for at, row in enumerate(sheet.head) if row and to_year(row[0])), 0)
    is_carbon = any("million tonnes of carbon" in cell for row in sheet.head[:above] for cell in row[:2])
    if not is_carbon or not _variable(sheet):
        return None
    return Table(sheet, above, {"year": 0} | {name: at for at, name in enumerate(sheet.head[above - 1]) if at and name})


def read(table: Table) -> Rows:
    for batch in table.batches():
        rows = batch.having(year=batch.years("year"))
        keys = {"source_row": rows.source_row, "dataset": "gcb", "year": rows.years("year")}
        for region in list(table.positions)[1:]:
            tonnes = rows.number(region) * CO2_PER_CARBON * TONNES_PER_MT
            yield REGION_VALUES, keys | {"region": region, "variable": _variable(table.sheet), "value": tonnes}


def _variable(sheet: Sheet) -> str | None:
    title = " ".join(sheet.head[0]).lower()
    return next((name for word, name in VARIABLES.items() if word in title), None)


LAYOUTS = [Layout("gcb", find, read)]
