"""Dates and times as people write them: tables of formats for `strptime`, and the choice of day or month first."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stackhouse.errors import UserError
from stackhouse.ingest.numbers import is_text, to_year
from stackhouse.ingest.sheets import Sheet
from stackhouse.settings.sources import MONTH, WEEK

# A date's words are first joined by single spaces, with a month's name cut to three letters.
ORDERS = {"day_first": ["%d %m %Y", "%d %m %y"], "month_first": ["%m %d %Y", "%m %d %y"], "year_first": ["%y %m %d"]}
DAYS = ["%Y %m %d", "%Y %b %d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %d %y"]
MONTHS = ["%Y %m", "%m %Y", "%Y %b", "%b %Y", "%Y m %m"]
DIGITS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
CLOCKS = ["%H:%M:%S", "%H:%M", "%H", "%H.0", "%H:%M:%S.%f", "%I:%M:%S%p", "%I:%M%p", "%I%p", "%I:%M:%S.%f%p"]
STAMP = (
    r"(?i)^[\s\x22]*(?P<day>.*?)(?:(?:^|[T\s,]+)(?P<clock>\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[AP]M)?)"
    r"\s*(?P<offset>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?[\s\x22]*$"
)
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class Stamps:
    clock: np.ndarray  # as written; NaT where unreadable
    offset: np.ndarray  # from UTC; NaT where none is written
    length: np.ndarray  # in seconds, of a week, month, quarter or year that is named, and otherwise 0


class DateReader:
    """Reads one column, whose dates must agree on the order of day and month."""

    def __init__(self, sheet: Sheet, whole_column: Callable[[], Iterable[pa.Array]], usual_order: str | None) -> None:
        self._sheet, self._whole_column, self._usual_order = sheet, whole_column, usual_order
        self._orders = list(ORDERS)

    def read(self, cells: pa.Array) -> Stamps:
        if self._sheet.options.time_format and not pa.types.is_temporal(cells.type):
            return self._read_as(self._sheet.options.time_format, cells)
        # ISO 8601 times need none of the work below. A failed cast is slow, so one cell is tried first.
        with suppress(pa.ArrowInvalid):
            if is_text(cells) and cells.drop_null()[:1].cast(pa.timestamp("us")):
                cells = cells.cast(pa.timestamp("us"))
        if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
            zone = getattr(cells.type, "tz", None)
            return _stamps(cells.cast(pa.timestamp("us", zone), safe=False).to_numpy(zero_copy_only=False), bool(zone))
        coded = cells.cast(pa.string()).fill_null("").dictionary_encode()
        day, clock, offset = _split(coded.dictionary)
        days, at = day.dictionary_encode(), coded.indices.to_numpy()
        dates, lengths = zip(*self._dates(days.dictionary.to_pylist(), any(clock.unique().to_pylist())), strict=True)
        times_of_day = _each(clock, lambda text: to_time_of_day(text or "0"))
        starts = np.array(dates, "datetime64[us]")[days.indices] + times_of_day
        return Stamps(starts[at], _each(offset, _to_offset)[at], np.array(lengths)[days.indices][at])

    def _read_as(self, time_format: str, cells: pa.Array) -> Stamps:
        texts, has_zone = cells.cast(pa.string()).to_pandas().str.strip(), "%z" in time_format
        if (year := self._sheet.options.year) and not re.search("%[YyG]", time_format):
            texts, time_format = texts + f" {year}", f"{time_format} %Y"
        times = pd.to_datetime(texts, format=time_format, errors="coerce", utc=has_zone)
        if self._sheet.title and not has_zone:  # a worksheet's own dates do not have the format that it shows
            times = times.fillna(pd.to_datetime(texts, format="ISO8601", errors="coerce"))
        months = 0 if re.search("%[djV]", time_format) else 1 if re.search("%[mbB]", time_format) else 12
        return _stamps(times.dt.tz_localize(None).to_numpy("datetime64[us]"), has_zone, months * MONTH)

    def _dates(self, days: list[str], has_clock: bool) -> list[tuple[datetime | None, int]]:
        options, order = self._sheet.options, self._sheet.options.date_order or self._order(days)
        dates = {text: to_dates(text, options.year).get(order) for text in days}
        found = [(date, 0) if date else to_period(text, options.fiscal_year_start) for text, date in dates.items()]
        unread = [text for text, (date, _) in zip(days, found, strict=True) if not date]
        # Alone, 2011-12 is a month. Beside 2009-10 and 2010-11, it is a year.
        fiscal = [text for text in days if len(text) > 6 and to_year(text) and not options.fiscal_year_start]
        if set(fiscal) & set(unread) or 1 < len(fiscal) == len(days) - len(unread):
            raise self._refusal(fiscal[0], "that name a fiscal year", "fiscal_year_start:` to its first month")
        # 2000 was a leap year, so every day and month fits it.
        yearless = [text for text in unread if not options.year and to_dates(text, 2000)]
        if len(yearless) <= len(days) - len(unread):
            return found
        # A spreadsheet shows January 2024 as Jan-24. Days of a month would repeat its name.
        months = [_parse(_words(text), ["%b %y"]) if re.fullmatch(r"\D+\d\d", text) else None for text in yearless]
        if has_clock or not all(months) or (np.diff([month.month for month in months if month]) == 0).any():
            raise self._refusal(yearless[0], "with no year", "year:` or `time_format:`")
        return [(dict(zip(yearless, months, strict=True)).get(text), MONTH) for text in days]

    def _order(self, days: list[str]) -> str:
        """The order of day and month. The rest of the column is read only if these days fit more than one order."""
        if self._narrow(days):
            for cells in takewhile(lambda _: len(self._orders) > 1, self._whole_column()):
                self._narrow(_split(cells.cast(pa.string()).fill_null("").unique())[0].unique().to_pylist())
            if self._usual_order in self._orders:
                self._orders = [self._usual_order]
            elif ambiguous := self._narrow(days):
                orders = " or ".join(self._orders)
                raise self._refusal(ambiguous, "that read more than one way", f"date_order:` to {orders}")
        return self._orders[0]

    def _narrow(self, days: list[str]) -> str | None:
        """Drop the orders that some date rules out. Returns a date on which the others still disagree."""
        readings = {text: found for text in days if (found := to_dates(text, self._sheet.options.year))}
        for text, found in readings.items():
            if not (left := [order for order in self._orders if order in found]):
                raise self._sheet.error(
                    f"mixes orders of day and month: {text!r} is not {self._orders[0]} like the dates above it."
                    " Export it again with one spelling of dates."
                )
            self._orders = left
        return next((text for text, found in readings.items() if len({found[o] for o in self._orders}) > 1), None)

    def _refusal(self, text: str, problem: str, setting: str) -> UserError:
        return self._sheet.error(f"has dates such as {text!r} {problem}. Set `{setting} for it under `sources:`.")


@lru_cache(maxsize=2**16)
def to_dates(text: str, year: int | None = None) -> dict[str, datetime]:
    """The day that `text` means under each order that makes it one. `year` stands in where it has none."""
    words = _words(text)
    date: datetime | None
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        date = SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    elif (digits := re.fullmatch(r"(\d{8,14})( 0)?", words)) and len(digits[1]) in DIGITS:
        date = _parse(digits[1], [DIGITS[len(digits[1])]])
    else:
        words += f" {year}" if year and re.fullmatch(r"\w{1,3} \w{1,3}", words) else ""
        date = _parse(words, DAYS)
    # Only dashes are commonly written after a short year.
    orders = {order: formats for order, formats in ORDERS.items() if date or order != "year_first" or "-" in text}
    return {order: found for order, formats in orders.items() if (found := date or _parse(words, formats))}


def to_period(text: str, fiscal_year_start: int | None = None) -> tuple[datetime | None, int]:
    """The start of a week, month, quarter or year that `text` names, and its length in seconds."""
    words = _words(text)
    if fiscal_year_start and (year := to_year(text)) and (text.isdigit() or re.search(r"\d\D\d", text)):
        return datetime(year, fiscal_year_start, 1), 12 * MONTH
    if quarter := re.fullmatch(r"(\d{4}) q ([1-4])", re.sub(r"(q \d) (\d{4})", r"\2 \1", words)):
        years, month = divmod(3 * int(quarter[2]) - 4 + (fiscal_year_start or 1), 12)
        return _parse(f"{int(quarter[1]) + years} {month + 1}", MONTHS), 3 * MONTH
    if words.isdigit() and len(words) in (4, 6):
        return _parse(words, [DIGITS[len(words)]]), 12 * MONTH if len(words) == 4 else MONTH
    return (start, MONTH) if (start := _parse(words, MONTHS)) else (_parse(f"{words} 1", ["%G w %V %u"]), WEEK)


@lru_cache(maxsize=2**17)
def to_time_of_day(text: str) -> timedelta | None:
    """`13:30`, `1:30 PM`, `24:00`, a whole hour, or a spreadsheet's fraction of a day."""
    text = unicodedata.normalize("NFKC", text).replace(" ", "").replace(",", ".")
    if re.fullmatch(r"0\.\d*[1-9]\d*|24([:.]0+)*", text):
        return timedelta(seconds=round(float(text) * 86_400) if text[0] == "0" else 86_400)
    time = _parse(re.sub(r"(?<=\.\d{6})\d+|(?<=\.0)0+$", "", text), CLOCKS)
    return timedelta(seconds=round((time - datetime(1900, 1, 1)).total_seconds())) if time else None


def to_times_of_day(cells: pa.Array) -> np.ndarray:
    return _each(cells.cast(pa.string()).fill_null(""), to_time_of_day)


def mistyped_years(times: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """Which rows have a mistyped year: with another year, they would fit between the rows around them."""
    is_mistyped, at = np.zeros(len(times), bool), np.flatnonzero(~np.isnat(times))
    at = at[np.argsort(entities[at], kind="stable")]
    days, is_new = times[at].astype("datetime64[D]").astype(int), np.diff(entities[at], prepend=-2) != 0
    is_jump = (np.abs(np.diff(days, prepend=0)) > 300) & ~is_new
    if not is_jump.any():
        return is_mistyped
    number = (is_jump | is_new).cumsum() - 1
    runs = pd.Series(days).groupby(number).agg(["first", "last", "size", "nunique"])
    span = (runs["last"] - runs["first"]).abs()
    runs = runs.assign(entity=entities[at][is_jump | is_new], pace=span / (runs["nunique"] - 1))
    before, after = (runs.groupby("entity").shift(by) for by in (1, -1))
    # At either end of a file only a single row can count as mistyped, and the others' spacing stands in for the gap.
    lone_step = before["pace"].fillna(after["pace"]).where(runs["size"] == 1)
    step = (after["first"] - before["last"]).abs().fillna(lone_step)
    away = (runs["first"] - before["last"].fillna(after["first"])).abs()
    fits_neighbours = (((away + 182) % 365.25 - 182).abs() <= step + 2) | (away > 5 * 365)
    is_mistyped_run = fits_neighbours & (span <= step) & (step <= (62 if runs["nunique"].sum() >= 5 else 0))
    is_mistyped[at] = is_mistyped_run.to_numpy()[number] & (is_mistyped_run.sum() <= max(1, runs["nunique"].sum() / 50))
    return is_mistyped


def _stamps(clock: np.ndarray, is_utc: bool, length: int = 0) -> Stamps:
    is_plausible = (clock >= np.datetime64("1900-01-01T00:00:01")) & (clock < np.datetime64("2200"))
    seconds = np.where(is_plausible, (clock + np.timedelta64(500, "ms")).astype("datetime64[s]"), np.datetime64("NaT"))
    offset = np.full(len(clock), np.timedelta64(0 if is_utc else "NaT", "us"))
    return Stamps(seconds.astype("datetime64[us]"), offset, np.full(len(clock), length))


def _words(text: str) -> str:
    words = re.findall(r"\d+|[a-z]+", unicodedata.normalize("NFKC", text).lower())
    is_filler = re.compile("mon|tue|wed|thu|fri|sat|sun|st$|nd|rd|th$").match
    return " ".join(word if word.isdigit() else word[:3] for word in words if not is_filler(word))


def _parse(text: str, formats: list[str]) -> datetime | None:
    # strptime is slow once it has met more than five formats, so those that cannot fit are not tried.
    ruled_out = ["%b"] * (not re.search("[a-z]", text)) + ["%y" if re.search(r"\d{4}", text) else "%Y"]
    for each in (each for each in formats if not any(code in each for code in ruled_out)):
        with suppress(ValueError):
            return date if 1900 <= (date := datetime.strptime(text, each)).year < 2200 else None
    return None


def _to_offset(text: str) -> timedelta | None:
    digits = re.sub(r"\D", "", text).ljust(4, "0")
    return timedelta(hours=int(digits[:2]), minutes=int(digits[2:])) * (-1 if "-" in text else 1) if text else None


def _split(cells: pa.Array) -> list[pa.Array]:
    """Splits times into day, clock and offset. Each has few distinct values, even in a year of minutes."""
    if pc.all(pc.match_substring_regex(cells, r"^[\d./-]+ \d\d?:\d\d(:\d\d)?$")).as_py():  # far quicker to split
        halves = pc.split_pattern(cells, " ")
        return [pc.list_element(halves, 0), pc.list_element(halves, 1), pa.repeat("", len(cells))]
    return [part.fill_null("") for part in pc.extract_regex(cells, STAMP).flatten()]


def _each(cells: pa.Array, read: Callable[[str], timedelta | None]) -> np.ndarray:
    coded = cells.dictionary_encode()
    return np.array([read(text) for text in coded.dictionary.to_pylist()], "timedelta64[us]")[coded.indices.to_numpy()]
