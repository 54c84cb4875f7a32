"""A series, as it is kept between the reading of its file and the merging of all files."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa

from stackhouse.ingest.mapping.spans import HOUR
from stackhouse.ingest.raw import SERIES, SIZES, Rows
from stackhouse.settings.sources import DAY, Source
from stackhouse.variables import OPERATING_TIME

# The size of a series at either end of a file is the median of this many positive readings, at least and at most.
MIN_FOR_SIZE, MAX_FOR_SIZE = 6, 200
STEADY_ARRAYS = ("starts", "ends", "rows")  # these rise in equal steps, so their steps are run-length encoded
GAS_READING = "flue gas: "  # before a header, it names a series from which others are derived
_source = lru_cache(Source.model_validate_json)


@dataclass(frozen=True)
class Series:
    entry: str  # the source, as JSON
    grain: str
    starts: np.ndarray  # in seconds, as are `ends` and `utc_offset`
    ends: np.ndarray
    rows: np.ndarray
    values: np.ndarray
    is_off: np.ndarray
    unit_id: str = ""
    label: str = ""  # the plan or the fuel
    variable: str = OPERATING_TIME
    kind: str = "rate"  # a measure's, with rates per hour; or `entries`, the amounts of a log that have no length
    utc_offset: float | None = None
    is_open: bool = False  # the spans also depend on other files, and so far `starts` holds the rows' own times
    dial_step: float = 1.0  # one count of a meter, in the variable's unit
    is_estimate: bool = False
    file: str = ""
    file_order: str = ""

    def __getitem__(self, at: np.ndarray) -> "Series":
        return replace(self, **{name: getattr(self, name)[at] for name in (*STEADY_ARRAYS, "values", "is_off")})

    @property
    def source(self) -> Source:
        return _source(self.entry)

    @property
    def period(self) -> int:
        return HOUR if self.grain == "hour" else DAY

    @property
    def lengths(self) -> np.ndarray:
        return self.ends - self.starts


def stored(alike: list[Series]) -> Rows:
    columns = {name: [getattr(series, name) for series in alike] for name in SERIES.columns.names}
    columns |= {name: [_packed(each) for each in columns[name]] for name in STEADY_ARRAYS}
    yield SERIES, columns | {name: [each.tobytes() for each in columns[name]] for name in ("values", "is_off")}

    sizes = []
    for series in (series for series in alike if series.kind != "counter" and GAS_READING not in series.variable):
        rates = series.values / series.lengths if series.kind == "amount" and not series.is_open else series.values
        if len(rates := rates[(rates > 0) & ~series.is_off]) >= MIN_FOR_SIZE:
            ends = {"first_size": np.median(rates[:MAX_FOR_SIZE]), "last_size": np.median(rates[-MAX_FOR_SIZE:])}
            keys = {"entry": series.entry + series.label, "entity": series.unit_id, "variable": series.variable}
            sizes.append(keys | ends | {"start": float(series.starts[0])})
    if sizes:
        yield SIZES, SIZES.stack(sizes)


def restored(table: pa.Table) -> Iterator[Series]:
    for row in table.drop_columns("source_row").to_pylist():
        row |= {name: _unpacked(row[name]) for name in STEADY_ARRAYS}
        yield Series(**row | {"values": np.frombuffer(row["values"]), "is_off": np.frombuffer(row["is_off"], bool)})


def _packed(numbers: np.ndarray) -> bytes:
    steps = np.diff(numbers, prepend=0)
    firsts = np.flatnonzero(np.append(True, steps[1:] != steps[:-1]))
    return np.array([steps[firsts], np.diff(firsts, append=len(steps))]).tobytes()


def _unpacked(runs: bytes) -> np.ndarray:
    return np.repeat(*np.frombuffer(runs, np.int64).reshape(2, -1)).cumsum()
