"""The settings that say how to read `data/`."""

import re
from datetime import timedelta, timezone, tzinfo
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from stackhouse.settings.base import Block, Text, listed, require
from stackhouse.settings.flue_gas import FlueGas
from stackhouse.variables import OPERATING_TIME, catalogue, names_of
from stackhouse.variables.units import QUANTITY, name_for

ACROSS = "across"
MAIN_PLAN = "main"
DAY, WEEK = 86_400, 604_800
MONTH = 2_629_800  # an average one, in seconds
SECONDS = {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600, "d": DAY, "day": DAY}
SECONDS |= {"week": WEEK, "fortnight": 2 * WEEK}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
KEY_NAMES = {"unit_id", "entity", "region", "dataset", "ts", "ts_utc", "year", "is_running"}
POSITION = re.compile(r"\{column: ([1-9]\d{0,3})\}")

_CLOCK = {"timezone", "unit_timezone", "stamp", "interval", "between", "combine"}
_UNIT = _CLOCK | {"entities", "running", "min_coverage"}
# The keys that only some tables take.
TABLE_KEYS = {
    "unit_hours": _UNIT | {"flue_gas"},
    "unit_days": _UNIT | {"flue_gas"},
    "plans": _UNIT | {"plan"},
    "fuel_use": _CLOCK | {"fuel"},
    "fuel_samples": {"timezone", "unit_timezone", "fuel", "reported"},
    "region_years": {"dataset", "aggregates", "combine"},
    "sector_fuel_years": {"dataset", "aggregates", "sector", "fuel", "combine"},
}


def to_zone(name: str) -> tzinfo:
    if found := re.fullmatch(r"(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", name.upper()):
        return timezone(timedelta(hours=int(found[2]), minutes=int(found[3] or 0)) * int(f"{found[1]}1"))
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        for known in available_timezones():
            if known.lower() == name.lower():
                return ZoneInfo(known)
    raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Berlin, or an offset such as UTC+01:00")


def to_seconds(interval: str) -> int:
    found = re.fullmatch(r"([1-9]\d{0,4})? ?([a-z]+?)s?", interval.lower())
    if not found or found[2] not in SECONDS or (seconds := int(found[1] or 1) * SECONDS[found[2]]) > 31 * DAY:
        raise ValueError(f"{interval!r} is not an interval; use one such as 10s, 15min, 1h, 1d, week or month")
    return seconds


def _checked_zone(name: str) -> str:
    to_zone(name)
    return name


def _by_position(header: Any) -> Any:
    """`{column: 1}` stands in for a header, so it becomes the text that `POSITION` matches."""
    if isinstance(header, dict) and header.keys() == {"column"}:
        header = f"{{column: {header['column']}}}"
        require(POSITION.fullmatch(header), "give the column's number, counted from 1, as in {column: 1}")
    return header


def _bound(value: Any) -> Any:
    """A number in the file's unit, or a quantity such as `5 MW`, which is converted once that unit is known."""
    if isinstance(value, str) and not QUANTITY.fullmatch(value):
        return float(value)
    return value


Header = Annotated[Text, BeforeValidator(_by_position)]
Bound = Annotated[float | str | None, BeforeValidator(_bound)]
Texts = Annotated[list[Text], BeforeValidator(listed)]
Zone = Annotated[str, AfterValidator(_checked_zone)]


class Label(Block):
    """What a file has no column for: one `value` for all rows, or the name of the file or worksheet."""

    value: Text | None = None
    name_of: Literal["file", "sheet"] | None = None

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if (self.value is None) == (self.name_of is None):
            raise ValueError("give a column's header, {value: GT1} or {name_of: sheet}")
        return self


class Condition(Block):
    """A test on a column, or on a tag in a file of tags and values."""

    column: Text
    above: Bound = None
    below: Bound = None
    equals: Texts = []
    differs_from: Texts = []

    @field_validator("equals", "differs_from", mode="before")
    @classmethod
    def _flags_are_text(cls, values: Any) -> Any:
        return [str(value) if isinstance(value, bool) else value for value in listed(values)]

    @property
    def is_numeric(self) -> bool:
        return self.above is not None or self.below is not None

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if self.is_numeric + bool(self.equals) + bool(self.differs_from) != 1:
            raise ValueError("give `above:` or `below:` with a number, or one of `equals:` and `differs_from:`")
        return self


Conditions = Annotated[list[Condition], BeforeValidator(listed)]


class Column(Block):
    name: str
    unit: Text | None = None
    roll_up: Literal["sum", "mean"] | None = None
    multiply: float = 1.0
    counter: bool = False
    min: Bound = None
    max: Bound = None
    valid: Conditions = []
    optional: bool = False
    fuel: Text | None = None
    sector: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return value if isinstance(value, dict | cls) else {"name": value}

    @model_validator(mode="after")
    def _is_a_variable(self) -> Self:
        if not re.fullmatch(r"\w{1,100}", self.name) or self.name.lower() in KEY_NAMES:
            raise ValueError(f"{self.name!r} cannot name a variable; use letters, digits and _, as in flue_o2_pct")
        if self.name.lower() in catalogue() and self.name not in catalogue():
            raise ValueError(f"write {self.name!r} in lower case")
        if self.name in catalogue() and self.roll_up not in (None, catalogue()[self.name].roll_up):
            raise ValueError(f"{self.name} rolls up by its `unit:`, so remove `roll_up:`")
        require(self.multiply, "`multiply: 0` would erase the column; remove it")
        return self


class ReadOptions(Block):
    """The options for a file that could be read in more than one way."""

    sheet: Texts = []
    encoding: str | None = None
    delimiter: Annotated[str, Field(pattern=r"^[\t !#-/:-@\[-`{-~]$")] | None = None
    decimal: Literal[".", ","] | None = None
    time_format: Text | None = None
    date_order: Literal["day_first", "month_first", "year_first"] | None = None
    year: int | None = Field(default=None, ge=1900, lt=2200)
    fiscal_year_start: int | None = Field(default=None, ge=1, le=12)

    @field_validator("delimiter", mode="before")
    @classmethod
    def _tab_by_name(cls, delimiter: Any) -> Any:
        return "\t" if delimiter in ("tab", "\\t") else delimiter

    @field_validator("time_format")
    @classmethod
    def _is_a_time_format(cls, text: str | None) -> str | None:
        if text is not None:
            codes = re.findall("%(.?)", text)
            is_valid = codes and set(codes) <= set("YymdbBaAjHIMSfpzGVu") and len(set(codes)) == len(codes)
            require(is_valid, f'{text!r} is not a time format; use strftime\'s codes, as in "%d.%m.%Y %H:%M"')
        return text

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding; use a name such as utf-8, cp1251 or shift_jis") from None
        return name


class Source(ReadOptions):
    """With no `table`, an entry only sets options for files in a known layout."""

    files: Annotated[Texts, Field(min_length=1)]
    table: (
        Literal["unit_hours", "unit_days", "plans", "fuel_use", "fuel_samples", "region_years", "sector_fuel_years"]
        | None
    ) = None
    entity: Header | Label | Annotated[list[Header], Field(min_length=1)] | None = None
    entities: Texts = []
    time: Annotated[list[Header], BeforeValidator(listed), Field(max_length=2)] = []
    columns: dict[Text, Column] = {}
    tag: Text | None = None
    value: Text | None = None
    invalid: Annotated[list[float], BeforeValidator(listed)] = []
    valid: Conditions = []
    where: Conditions = []
    combine: Literal["sum"] | None = None

    timezone: Zone | None = None
    unit_timezone: Zone | None = None
    stamp: Literal["start", "end"] | None = None
    interval: str | None = None
    between: Literal["hold", "line"] | None = None
    running: Condition | None = None
    min_coverage: float | None = Field(default=None, gt=0, le=1)
    flue_gas: FlueGas | None = None

    plan: Text | Label | None = None
    fuel: Text | Label | None = None
    sector: Text | Label | None = None
    reported: Text | None = None
    dataset: Text | None = None
    aggregates: Texts = []

    @field_validator("columns", mode="before")
    @classmethod
    def _named_by_header(cls, columns: Any) -> Any:
        """A column with a unit and no name takes one from both."""
        for header, column in columns.items() if isinstance(columns, dict) else ():
            if isinstance(column, dict) and "unit" in column and "name" not in column:
                require(column["unit"] != "?", f'replace the "?" of {header!r} with its unit, such as ppm or kg/h')
                columns = columns | {header: column | {"name": name_for(str(header), str(column["unit"]))}}
        return columns

    @property
    def names(self) -> dict[str, str]:
        """The variable of each header."""
        return {header: column.name for header, column in self.columns.items()}

    @property
    def is_yearly(self) -> bool:
        return self.table in ("region_years", "sector_fuel_years")

    @property
    def has_years_across(self) -> bool:
        return self.is_yearly and self.time == [ACROSS]

    @model_validator(mode="after")
    def _has_only_its_tables_keys(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys() - {"files", "table", *ReadOptions.model_fields}
        if self.table is None:
            require(not given, f"add `table:`, which says what the file holds: one of {', '.join(TABLE_KEYS)}")
            return self
        for key in sorted(given & set().union(*TABLE_KEYS.values()) - TABLE_KEYS[self.table]):
            raise ValueError(f"`{key}:` does not apply to {self.table}; remove it")
        require(self.time, "add `time:`, the header of the column with the times or years")
        require(self.columns, "add `columns:`, which maps each header to a variable")
        require(not (self.entity and self.entities), "give `entity:` or, for a shared series, `entities:`; not both")
        require(
            self.entity or self.entities or self.table == "fuel_samples",
            "add `entity:`, the header of the column that names the unit or region, or {value: GT1}",
        )
        self._check_shape()
        self._check_time()
        self._check_variables()
        if self.flue_gas:
            fix = "`combine:` would average concentrations before they meet their flows; make each duct an `entity:`"
            require(not self.combine, fix)
            self.flue_gas.check(self.names)
        return self

    def _check_shape(self) -> None:
        if self.has_years_across:
            require(not self.value, "with `time: across` the years hold the values, so remove `value:`")
            require(self.tag or len(self.columns) == 1, "with `time: across`, add `tag:` or keep one of `columns:`")
        else:
            require(bool(self.tag) == bool(self.value), "a file of tags and values needs both `tag:` and `value:`")

    def _check_time(self) -> None:
        require(self.timezone or not self.unit_timezone, "add `timezone:`, the file's clock, beside `unit_timezone:`")
        require(len(self.time) == 1 or not self.is_yearly, "`time:` is the one column with the year, or `across`")
        if self.interval in MONTHS:
            require(self.table in ("unit_days", "fuel_use"), f"rows of a {self.interval} go in unit_days or fuel_use")
        elif self.interval:
            to_seconds(self.interval)

    def _check_variables(self) -> None:
        columns = self.columns.values()
        names = [(column.name, column.fuel, column.sector) for column in columns]
        for name in names:
            require(names.count(name) == 1, f"two columns are both {name[0]}; give each unit an entry of its own")
        if self.running:
            require(all(each.name != OPERATING_TIME for each in columns), f"give `running:` or {OPERATING_TIME}")
        for column in columns:
            for key in {"fuel", "sector"} - TABLE_KEYS[self.table or ""]:
                require(not getattr(column, key), f"`{key}:` does not apply to {self.table}; remove it")
            if self.table == "fuel_use":
                amounts = names_of("fuel_amount")
                require(column.name in amounts, f"a variable of fuel_use is one of {', '.join(amounts)}")
            if column.counter:
                require("interval" in TABLE_KEYS[self.table or ""], f"`counter:` does not apply to {self.table}")
            if self.table == "sector_fuel_years":
                require(column.name == "co2_tonnes", "the only variable of sector_fuel_years is co2_tonnes")
                require(self.sector or column.sector, "add `sector:`, a column's header or {value: Transport}")
            if self.table in ("fuel_use", "fuel_samples") and column.name != "electricity_mwh":
                require(self.fuel or column.fuel, "add `fuel:`, a column's header or {value: lignite}")


class SourceSettings(Block):
    sources: Annotated[list[Source], BeforeValidator(listed)] = []
    ignore: Texts = []
