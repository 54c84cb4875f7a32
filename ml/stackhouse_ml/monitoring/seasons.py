"""Tells the shifts that a unit makes in the ordinary course of its year."""

from collections.abc import Sequence

import numpy as np

from stackhouse_ml.monitoring.bands import DAY, Event
from stackhouse_ml.monitoring.channels import Channel
from stackhouse_ml.monitoring.drift import FEWEST_REFERENCE_DAYS, Episode

YEAR = 365 * DAY
NEAR, FAR = 10 * DAY, 45 * DAY  # last year's shift is measured between these, either side of the date
SEASON_SLACK = 14 * DAY
# The US ozone season is May to September. Controls go on and off in the weeks around its ends.
OZONE_SEASON_OPENS, OZONE_SEASON_CLOSES = (4, 5), (9, 10)
# The states that have had a trading programme for NOx in that season: the OTC's, the SIP Call's, CAIR's or CSAPR's.
OZONE_SEASON_STATES = frozenset(
    "AL AR CT DC DE FL GA IA IL IN KS KY LA MA MD MI MO MS NC NH NJ NY OH OK PA RI SC TN TX VA WI WV".split()  # noqa: SIM905
)
MIDSUMMER = (6, 7, 8)
MOST_REMOVAL = 0.95  # of NOx, by an SCR


def happened_last_year(channel: Channel, episode: Episode) -> bool:
    date = channel.day[episode.first] - YEAR
    before, after = channel.between(date - FAR, date - NEAR), channel.between(date + NEAR, date + FAR)
    if min(len(before), len(after)) < FEWEST_REFERENCE_DAYS:
        return False
    return bool(2 / 3 < np.median(channel.shifts_from(before, after)) / episode.step < 3 / 2)


def follows_control_season(channel: Channel, episode: Episode, events: Sequence[Event]) -> bool:
    """A fall as a season opens, or a rise as it closes. The unit may have been off on the day."""
    earliest, latest = channel.day[episode.first - 1] - SEASON_SLACK, channel.day[episode.first] + SEASON_SLACK
    turns = (event.ts if episode.step < 0 else event.end_ts for event in events if event.kind == "control_season")
    return any(turn is not None and earliest <= turn <= latest for turn in turns)


def follows_ozone_season(channel: Channel, episode: Episode) -> bool:
    """For NOx. The move must be to a level that the unit has held before, or a fall in the first summer seen."""
    before, after = channel.day[[episode.first - 1, episode.first]].astype("datetime64[M]").astype(int)
    months = np.arange(before, after + 1) % 12 + 1
    if not np.isin(months, OZONE_SEASON_OPENS if episode.step < 0 else OZONE_SEASON_CLOSES).any():
        return False
    return was_held_before(channel, episode) or (
        np.log(1 - MOST_REMOVAL) < episode.step < 0 and not _has_seen_a_summer(channel, episode)
    )


def _has_seen_a_summer(channel: Channel, episode: Episode) -> bool:
    months = channel.day[: episode.first].astype("datetime64[M]").astype(int) % 12 + 1
    return bool(np.isin(months, MIDSUMMER).sum() >= 2 * FEWEST_REFERENCE_DAYS)


def was_held_before(channel: Channel, episode: Episode, days: int = 2 * FEWEST_REFERENCE_DAYS) -> bool:
    earlier = channel.shifts_from(episode.reference, np.arange(episode.first))
    return bool((earlier / episode.step > 2 / 3).sum() >= days)
