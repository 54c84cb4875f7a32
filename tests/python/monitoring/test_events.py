from datetime import date, datetime

import pytest

from stackhouse.errors import UserError
from stackhouse.jobs.monitoring.events import list_events
from stackhouse.settings.events import EventBlock, EventSettings
from stackhouse.settings.exclusions import SpanBlock

UNITS = ["7/CT1", "8/1"]


def listed(*events):
    """Through JSON, as the settings reach a dbt model."""
    settings = EventSettings(events=[{"unit": "8/*", "date": date(2020, 3, 1)} | event for event in events])
    return list_events(EventSettings.model_validate_json(settings.model_dump_json()).events, UNITS).to_pylist()


def test_a_unit_that_does_not_exist_is_refused_by_key():
    with pytest.raises(UserError, match=r"events\[1\]\.unit: nothing matches '7/CT2'. Did you mean '7/CT1'"):
        listed({"unit": "7/CT2", "kind": "retrofit"})


def test_works_done_together_are_one_event():
    assert listed(*({"kind": "retrofit", "name": name} for name in ("SCR", "Burners", "SCR"))) == [
        {"unit_id": "8/1", "ts": datetime(2020, 3, 1), "kind": "retrofit", "name": "SCR, Burners", "end_ts": None}
    ]
    assert listed() == []


@pytest.mark.parametrize(
    ("ends", "expected"),
    [
        ([date(2020, 3, 1)], datetime(2020, 3, 2)),
        (["2020-03-09"], datetime(2020, 3, 10)),
        ([datetime(2020, 3, 9)], datetime(2020, 3, 9)),
        ([date(2020, 3, 9), date(2020, 3, 4)], datetime(2020, 3, 10)),
        ([date(2020, 3, 9), None], None),
    ],
)
def test_an_end_includes_its_day_and_the_latest_holds(ends, expected):
    assert [row["end_ts"] for row in listed(*({"kind": "outage", "end": end} for end in ends))] == [expected]


@pytest.mark.parametrize(
    ("kind", "end", "message"), [("retrofit", "2020-04-01", "as an outage"), ("outage", "2020-02-29", "not after")]
)
def test_an_end_that_makes_no_sense_is_refused(kind, end, message):
    with pytest.raises(ValueError, match=message):
        EventBlock(unit="8/1", date="2020-03-01", kind=kind, end=end)


@pytest.mark.parametrize(("end", "expected"), [(date(2020, 3, 1), datetime(2020, 3, 2)), ("9999-12-31", datetime.max)])
def test_an_exclusion_includes_its_last_day_too(end, expected):
    block = SpanBlock(**{"unit": "8/1", "variable": "nox_kg", "from": "2020-03-01", "to": end, "reason": "Leak"})
    assert SpanBlock.model_validate_json(block.model_dump_json(by_alias=True)).end == expected
