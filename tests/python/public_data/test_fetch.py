"""Downloads, against the local server of conftest.py."""

import pytest

from stackhouse.errors import UserError
from stackhouse.fetch import fetch


def test_campd_comes_as_one_file_for_each_year_and_state(server, tmp_path):
    files = fetch("campd", tmp_path / "data", [2023], ["NY", "ny", "VT"], daily=True)

    assert [file.name for file in files] == [
        "emissions-daily-2023-ny.csv",
        "emissions-daily-2023-vt.csv",
        "facility-2023.csv",
    ]
    assert server.paths[0] == "/easey/bulk-files/emissions/daily/state/emissions-daily-2023-ny.csv"
    assert all(file.read_bytes() == server.body for file in files)


def test_a_recent_year_is_cut_from_the_quarters_that_exist(server, tmp_path):
    quarter = 'State,Facility Name,Date\nNY,"Mill, Old",{0}\nVT,Dam,{0}\n'
    server.files = {f"emissions-hourly-2026-q{number}.csv": quarter.format(number).encode() for number in (1, 2)}

    (file,) = fetch("campd", tmp_path / "data", [2026], ["NY"])

    assert file.name == "emissions-hourly-2026-ny.csv"
    assert file.read_text() == 'State,Facility Name,Date\nNY,"Mill, Old",1\nNY,"Mill, Old",2\n'
    with pytest.raises(UserError, match="no hourly data for NY in 2027"):
        fetch("campd", tmp_path / "data", [2027], ["NY"])


def test_the_world_bank_comes_as_one_zip_for_each_indicator(server, tmp_path):
    files = fetch("wdi", tmp_path / "data")

    assert [file.name for file in files] == [
        "API_EN.GHG.CO2.MT.CE.AR5.zip",
        "API_NY.GDP.MKTP.CD.zip",
        "API_SP.POP.TOTL.zip",
    ]
    assert server.paths[-1] == "/v2/en/indicator/SP.POP.TOTL?downloadformat=csv"


def test_a_busy_server_and_a_cut_transfer_are_tried_again(server, tmp_path):
    server.faults = [503, "cut", 429]

    (file,) = fetch("owid", tmp_path / "data")

    assert file.read_bytes() == server.body
    assert len(server.paths) == 4


@pytest.mark.parametrize(("faults", "cause"), [(["cut"] * 5, "broken"), ([404], "404"), (["page"], "web page")])
def test_a_failure_leaves_the_earlier_copy_and_nothing_else(server, tmp_path, faults, cause):
    (file,) = fetch("owid", tmp_path / "data")
    server.faults = list(faults)

    with pytest.raises(UserError, match=cause):
        fetch("owid", tmp_path / "data")

    assert len(server.paths) == 1 + len(faults)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [file]
    assert file.read_bytes() == server.body


def test_a_failed_first_download_leaves_the_workspace_a_demo(server, tmp_path):
    server.faults = [404]

    with pytest.raises(UserError):
        fetch("turbine", tmp_path / "data")

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("dataset", "years", "states", "cause"),
    [
        ("campd", [], ["NY"], "Name both"),
        ("campd", [23], ["NY"], "starts in 1995"),
        ("campd", [2023], ["New York"], "two-letter"),
        ("owid", [2023], [], "for campd"),
    ],
)
def test_wrong_options_are_refused_before_any_request(server, tmp_path, dataset, years, states, cause):
    with pytest.raises(UserError, match=cause):
        fetch(dataset, tmp_path / "data", years, states)

    assert server.paths == []
