"""Climate Watch's historical emissions: a row for each country, sector and gas, with years across, in Mt CO2e."""

from functools import partial

from stackhouse.ingest.inventories import LAND_USE, TONNES_PER_MT, TOTAL, rows_by_gas, with_years, year_cells
from stackhouse.ingest.layout import Layout
from stackhouse.ingest.raw import Rows
from stackhouse.ingest.sheets import header_key
from stackhouse.ingest.tables import Table

KEYS = {"Country": "region", "Data source": "source", "Sector": "sector", "Gas": "gas", "Unit": "unit"}
GASES = {"co2": "co2", "ch4": "ch4", "n2o": "n2o", "fgas": "f_gases", "allghg": "ghg"}
SECTORS = {
    r"(?i)^total excluding LU(LU)?CF$": TOTAL,
    r"(?i)^land[- ]use(, land[- ]use)? change and forestry$": LAND_USE,
}
# The total with land use repeats other rows, and international transport belongs to no country.
LEFT_OUT = r"(?i)total including|bunker"
ENERGY = ["Electricity/Heat", "Manufacturing/Construction", "Transportation", "Building"]
ENERGY += ["Other Fuel Combustion", "Fugitive Emissions"]


def read(table: Table) -> Rows:
    cells = year_cells(table)
    for label, known in {"source": ["climatewatch", "cait"], "unit": ["mtco2e"], "gas": list(GASES)}.items():
        if others := [text for text in cells[label].unique() if header_key(text) not in known]:
            raise table.sheet.error(
                f"has {others[0]!r} under {table.header_of(label)!r}. Only Climate Watch's own series, in MtCO2e, are"
                " read without settings. Describe the file under `sources:`, and choose its rows with `where:`."
            )
    is_left_out = cells["sector"].str.contains(LEFT_OUT)
    if is_left_out.all():
        raise table.sheet.error("has no sector of the national total. Download 'Total excluding LUCF', or its sectors.")
    cells = cells[~is_left_out]
    gases, sectors = cells["gas"].map(header_key).map(GASES), cells["sector"].replace(SECTORS, regex=True)
    cells = cells.assign(gas=gases, sector=sectors, value=cells["value"] * TONNES_PER_MT)
    return rows_by_gas(table, "climate_watch", cells, dict.fromkeys(ENERGY, "Energy"))


LAYOUTS = [Layout("climate_watch", partial(with_years, names=KEYS | {"ISO": "code"}, required=KEYS.values()), read)]
