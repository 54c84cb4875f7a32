"""Downloads public data into a workspace."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from stackhouse.errors import UserError
from stackhouse.progress import track

ADDRESSES = {
    "campd": "https://api.epa.gov/easey/bulk-files",
    "turbine": "https://archive.ics.uci.edu/static/public/551/gas+turbine+co+and+nox+emission+data+set.zip",
    "owid": "https://owid-public.owid.io/data/co2/owid-co2-data.csv",
    "edgar": "https://edgar.jrc.ec.europa.eu/booklet/EDGAR_2024_GHG_booklet_2024.xlsx",
    "wdi": "https://api.worldbank.org/v2/en/indicator",
}
WDI_INDICATORS = ["EN.GHG.CO2.MT.CE.AR5", "NY.GDP.MKTP.CD", "SP.POP.TOTL"]  # CO2, GDP and population
FIRST_CAMPD_YEAR = 1995

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
TIMEOUT_SECONDS = 60
MEGABYTE = 1_000_000


class NotPublishedError(UserError):
    """The server has no such file."""


def fetch(
    dataset: str, data: Path, years: Sequence[int] = (), states: Sequence[str] = (), daily: bool = False
) -> list[Path]:
    """Download a dataset's files into `data/<dataset>/`, replacing earlier copies: publishers reissue old years."""
    _check_options(dataset, years, states, daily)
    data.parent.mkdir(parents=True, exist_ok=True)
    files = []
    # A file grows outside `data/`, so that a build never meets half of it, even after a kill.
    with TemporaryDirectory(prefix=".download-", dir=data.parent) as folder:
        for file in _download_all(dataset, Path(folder), years, states, daily):
            (data / dataset).mkdir(parents=True, exist_ok=True)
            files.append(file.replace(data / dataset / file.name))
    return files


def _download_all(
    dataset: str, folder: Path, years: Sequence[int], states: Sequence[str], daily: bool
) -> Iterator[Path]:
    if dataset == "campd":
        for year in sorted(set(years)):
            yield from _campd(folder, "daily" if daily else "hourly", year, sorted({state.lower() for state in states}))
    elif dataset == "wdi":
        for indicator in WDI_INDICATORS:
            yield _save(f"{ADDRESSES['wdi']}/{indicator}?downloadformat=csv", folder, f"API_{indicator}.zip")
    else:
        yield _save(ADDRESSES[dataset], folder)


def _check_options(dataset: str, years: Sequence[int], states: Sequence[str], daily: bool) -> None:
    if dataset != "campd" and (years or states or daily):
        raise UserError(f"{dataset} comes whole. --year, --state and --daily are for campd.")
    if dataset == "campd" and not (years and states):
        raise UserError("campd comes by year and state. Name both, as in: --year 2023 --state NY")
    if years and min(years) < FIRST_CAMPD_YEAR:
        raise UserError(f"--year {min(years)}: CAMPD starts in {FIRST_CAMPD_YEAR}.")
    for state in states:
        if not re.fullmatch("[A-Za-z]{2}", state):
            raise UserError(f"--state {state}: give a two-letter code, such as NY.")


def _campd(folder: Path, grain: str, year: int, states: list[str]) -> Iterator[Path]:
    """A year has state files only once all its quarters are in. Until then they are cut from the national quarters."""
    address, stem = f"{ADDRESSES['campd']}/emissions/{grain}", f"emissions-{grain}-{year}"
    recent = {}
    for state in states:
        try:
            yield _save(f"{address}/state/{stem}-{state}.csv", folder)
        except NotPublishedError:
            recent[state.upper()] = folder / f"{stem}-{state}.csv"
    for quarter in range(1, 5) if recent else ():
        try:
            national = _save(f"{address}/quarter/{stem}-q{quarter}.csv", folder)
        except NotPublishedError:
            break
        for state, file in recent.items():
            _append_state(national, state, file)
        national.unlink()
    for state, file in recent.items():
        if not file.exists():
            raise UserError(f"EPA has no {grain} data for {state} in {year}. A quarter appears a month after its end.")
        yield file
    with suppress(NotPublishedError):
        yield _save(f"{ADDRESSES['campd']}/facility/facility-{year}.csv", folder)


def _append_state(national: Path, state: str, file: Path) -> None:
    with national.open(encoding="utf-8-sig", newline="") as source:
        rows = csv.reader(source)
        if "State" not in (header := next(rows, [])):
            raise UserError(f"EPA's {national.name} has no column State. Download it in a browser, into data/.")
        at = header.index("State")
        own = (row for row in rows if row[at : at + 1] == [state])
        if first := next(own, None):
            with file.open("a", encoding="utf-8", newline="") as output:
                writer = csv.writer(output)
                writer.writerows([first] if output.tell() else [header, first])
                writer.writerows(own)


def _save(address: str, folder: Path, name: str = "") -> Path:
    file = folder / (name or address.rpartition("/")[2].replace("+", "-"))
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS),
        reraise=True,
    )
    try:
        retrying(_download, address, file)
    except OSError as error:  # which the errors of `requests` are too
        # A store that hides its listing answers 403 for a file that it lacks.
        is_absent = getattr(getattr(error, "response", None), "status_code", None) in (403, 404)
        kind = NotPublishedError if is_absent else UserError
        raise kind(f"Could not download {address}: {error}. {file.name} was not changed.") from None
    return file


def _download(address: str, file: Path) -> None:
    with requests.get(address, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise UserError(f"{address} gave a web page, not data. The address may have moved, or a proxy answered.")
        megabytes = math.ceil(int(response.headers.get("Content-Length", 0)) / MEGABYTE)
        with file.open("wb") as output:
            output.writelines(track(response.iter_content(MEGABYTE), megabytes, f"{file.name}, MB"))


def _may_pass(error: BaseException) -> bool:
    """Whether the same request could succeed later."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code == 429 or error.response.status_code >= 500
    return isinstance(error, requests.RequestException)
