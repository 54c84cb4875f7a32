"""The tutorials' files: the demo's simulated data, in the shapes that each kind of user brings."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from stackhouse.demo import station
from stackhouse.demo.instruments import measure
from stackhouse.demo.parts import fuel, plant, regions
from stackhouse.errors import UserError
from stackhouse.workspace import Workspace

YEAR_START = "2024-01-01"
# Each of the station's units stands for a plant of its own.
PLANTS = {"1": ("99001", "Harrow Creek"), "CC1": ("99002", "Alder Flats"), "GT1": ("99003", "Stony Ford")}
COUNTRIES = ["Atlantis", "Avalon", "Camelot", "El Dorado"]

Files = dict[str, str]  # the text of each, by its path in the workspace


def write_sample(workspace: Workspace, tutorial: str) -> str:
    """Returns what to tell the user."""
    if workspace.history.exists() or any(workspace.root.glob("data/*")):
        raise UserError(f"{workspace.root} has data or results already. Simulated files need an empty folder.")
    with TemporaryDirectory() as scratch:
        files = {"plant": _plant, "fleet": _fleet, "policy": _policy}[tutorial](Path(scratch))
    for name, text in files.items():
        (workspace.root / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace.root / name).write_text(text, encoding="utf-8", newline="")
    return "\n".join(["Every number in these files is simulated:", *(f"  {name}" for name in files)])


def _plant(scratch: Path) -> Files:
    """The coal unit alone, as boiler B1. Its historian shows `Bad` wherever EPA's files would have a substitute."""
    truth = station.simulate()
    hours = measure(truth).query("unit_id == @station.COAL.unit_id and ts >= @YEAR_START")
    co2 = hours["co2_tonnes"].mask(hours["co2_tonnes_is_substitute"]).map("{:.1f}".format).replace("nan", "Bad")
    load = (hours["gross_load_mw"] * hours["operating_time_hours"]).round(1)
    historian = pd.DataFrame({"Time": hours["ts"].dt.strftime("%d/%m/%Y %H:%M"), "Load": load, "CO2": co2})

    fuel.write(scratch)
    log = pd.read_csv(scratch / fuel.LOG).query("Date >= @YEAR_START")
    lab = pd.read_csv(scratch / fuel.LAB)
    plan = truth.query("unit_id == @station.COAL.unit_id and ts >= @station.END").assign(unit_id="B1")
    return {
        "data/historian.csv": "Simulated historian export\nTime,Load,CO2\n,MW,t/h\n" + _csv(historian, header=False),
        "data/coal-log.csv": _csv(log[["Date", "Coal burnt"]].rename(columns={"Coal burnt": "Coal (t)"})),
        "data/lab.csv": _csv(lab.rename(columns={"Carbon": "Carbon (%)", "Net calorific value": "NCV (MJ/kg)"})),
        "data/plan.csv": _csv(plan[["unit_id", "ts", *plant.DISPATCH]]),
    }


def _fleet(scratch: Path) -> Files:
    """The last day is kept outside `data/`, for the reader to add."""
    plant.write(scratch)
    hours = pd.read_csv(scratch / "emissions-hourly.csv", dtype=str).query("Date >= @YEAR_START")
    hours[["Facility ID", "Facility Name"]] = [PLANTS[unit] for unit in hours["Unit ID"]]
    is_new = hours["Date"] == (last_day := hours["Date"].max())
    return {
        "data/emissions-hourly-2024.csv": _csv(hours[~is_new]),
        f"incoming/emissions-hourly-{last_day}.csv": _csv(hours[is_new]),
    }


def _policy(scratch: Path) -> Files:
    """The two publishers disagree on the layout, and on one country's name."""
    regions.write(scratch)
    panel = pd.read_csv(scratch / "regions.csv").query("region in @COUNTRIES")
    inventory = panel.pivot(index="region", columns="year", values="co2_tonnes") / 1e6
    inventory.loc["Total"] = inventory.sum()
    statistics = {
        "Country": panel["region"].replace("Camelot", "Kingdom of Camelot"),
        "Year": panel["year"],
        "Population": panel["population"].round().astype(int),
        "Real GDP": (panel["gdp"] / 1e6).round().astype("Int64"),
        "Energy (PJ)": (panel["energy_gj"] / 1e6).round(1),
    }
    return {
        "data/inventory.csv": _csv(inventory.round(2).reset_index(names="Country")),
        "data/statistics.csv": _csv(pd.DataFrame(statistics)),
    }


def _csv(rows: pd.DataFrame, header: bool = True) -> str:
    return rows.to_csv(index=False, header=header, lineterminator="\n")
