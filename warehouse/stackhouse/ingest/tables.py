"""A sheet's rows under its header, read in batches with declared types."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stackhouse.ingest.dates import DateReader, Stamps, mistyped_years
from stackhouse.ingest.findings import ROW_SET_ASIDE, VALUE_SET_ASIDE, Findings
from stackhouse.ingest.numbers import decimal_marks, is_text, to_numbers, to_year, without_notation_keys
from stackhouse.ingest.sheets import Sheet, header_key, tidy
from stackhouse.settings.sources import POSITION
from stackhouse.variables import describe


@dataclass(eq=False)
class Table:
    sheet: Sheet
    header_row: int
    positions: dict[str, int]
    factors: dict[str, float] = field(default_factory=dict)  # from a known layout's units to the variables' own
    usual_date_order: str | None = None  # for dates that fit either order
    has_notation_keys: bool = False
    _date_readers: dict[str, DateReader] = field(default_factory=dict)

    @classmethod
    def find(
        cls,
        sheet: Sheet,
        names: Mapping[str, str],
        required: Collection[str],
        is_header: Callable[[list[str]], bool] = any,
        factors: Mapping[str, float] | None = None,
    ) -> Self | None:
        """The table under the first row that has every `required` name. `names` maps headers to names, best first."""
        named = [wanted for wanted in required if not POSITION.fullmatch(wanted)]
        keys = [{header_key(header) for header, name in names.items() if name == wanted} for wanted in named]
        for number, (row, present) in enumerate(zip(sheet.head, sheet.head_keys, strict=True), start=1):
            is_found = all(present & spellings for spellings in keys) and is_header(row)
            if is_found and (positions := _positions(sheet, row, names)).keys() >= set(required):
                return cls(sheet, number, positions, dict(factors or {}))
        return None

    def __contains__(self, name: str) -> bool:
        return name in self.positions

    @property
    def header(self) -> list[str]:
        return self.sheet.head[self.header_row - 1]

    def header_of(self, name: str) -> str:
        return self.header[self.positions[name]] or name

    @property
    def variables(self) -> list[str]:
        return [name for name in self.factors if name in self]

    def batches(self, quietly: bool = False) -> Iterator["Batch"]:
        """Every row that has something in one of the named columns. A look ahead goes `quietly`, with no findings."""
        positions, findings = sorted(set(self.positions.values())), Findings() if quietly else self.sheet.findings
        for rows, columns in self.sheet.blocks(self.header_row, positions, findings):
            batch = Batch(self, rows, {name: columns[positions.index(at)] for name, at in self.positions.items()})
            if all(column.null_count for column in columns):
                batch = batch.where(np.any([column.is_valid() for column in columns], axis=0))
            if len(batch):
                yield batch

    def date_reader(self, name: str) -> DateReader:
        def whole_column() -> Iterator[pa.Array]:
            return (batch.cells[name] for batch in self.batches(quietly=True))

        return self._date_readers.setdefault(name, DateReader(self.sheet, whole_column, self.usual_date_order))

    def decimal(self, name: str, cells: pa.Array) -> str:
        """The decimal mark to read `cells` with."""
        if self.sheet.options.decimal or not is_text(cells):
            return self.sheet.options.decimal or "."
        # Points are decimals unless something hints at a language in which they are not.
        has_hint = self.sheet.delimiter == ";" or self._has_decimal_comma or b"," in bytes(cells.buffers()[2] or b"")
        shown, ambiguous = decimal_marks(cells) if has_hint else (set(), None)
        if not ambiguous:
            return "."
        if len(marks := shown or self._decimal_marks) != 1:
            raise self.sheet.error(
                f"has numbers such as {ambiguous!r} under {self.header_of(name)!r}, which may be thousands or decimals."
                ' Set `decimal:` to "." or "," for it under `sources:`.'
            )
        return next(iter(marks))

    @cached_property
    def _has_decimal_comma(self) -> bool:
        rows = self.sheet.head[self.header_row :]
        cells = [row[at] for row in rows for at in self.positions.values() if at < len(row) and "," in row[at]]
        return bool(cells) and "," in decimal_marks(pa.array(cells))[0]

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The decimal marks that the first unambiguous numbers have, in any column."""
        texts = (filter(is_text, batch.cells.values()) for batch in self.batches(quietly=True))
        shown = ({mark for cells in columns for mark in decimal_marks(cells)[0]} for columns in texts)
        return next(filter(None, shown), set())


@dataclass(frozen=True)
class Batch:
    """A column that the sheet lacks reads as all blank."""

    table: Table
    source_row: np.ndarray
    cells: dict[str, pa.Array]
    keys: dict[str, pa.Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.source_row)

    def text(self, name: str, clean: Callable[[str], str | None] = lambda text: text or None) -> pa.Array:
        """Tidied text, null where blank. `clean` runs once for each distinct value, the empty one included."""
        if name not in self.cells:
            return pa.nulls(len(self), pa.string())
        coded = self.cells[name].cast(pa.string()).dictionary_encode(null_encoding="encode")
        values = [clean(tidy(value or "")) for value in coded.dictionary.to_pylist()]
        return pa.array(values, pa.string()).take(coded.indices)

    def number(self, name: str, unit: str | None = None) -> np.ndarray:
        """NaN where blank. A cell that is not a number is NaN too, and is reported. `unit` may follow a number."""
        cells = self.cells[name] if name in self.cells else pa.nulls(len(self))
        if unit and is_text(cells) and pc.any(pc.ends_with(cells, unit)).as_py():
            cells = pc.replace_substring_regex(cells, rf"\s*\Q{unit}\E$", "")
        if self.table.has_notation_keys and is_text(cells):
            cells = without_notation_keys(cells)
        values, unreadable = to_numbers(cells, self.table.decimal(name, cells))
        self.report(unreadable, name, "unreadable_number", "is not a number", VALUE_SET_ASIDE)
        return values * self.table.factors[name] if name in self.table.factors else values

    def reading(self, name: str, hours: float | np.ndarray = 1) -> np.ndarray:
        """The numbers of a variable, without those that are outside its range for so many `hours`."""
        values = self.number(name)
        is_implausible = describe(name).is_implausible(values, hours)
        self.report(is_implausible, name, "impossible_value", "is outside its possible range", VALUE_SET_ASIDE)
        return np.where(is_implausible, np.nan, values)

    def years(self, name: str) -> np.ndarray:
        """NaN where the cell is not a year."""
        years = to_numbers(self.text(name, lambda text: str(to_year(text) or text)))[0]
        return np.where((years % 1 == 0) & (years >= 1000) & (years <= 2200), years, np.nan)

    def stamps(self, name: str) -> Stamps:
        return self.table.date_reader(name).read(self.cells[name])

    def where(self, keep: np.ndarray) -> "Batch":
        if keep.all():
            return self
        mask = pa.array(keep)
        return Batch(self.table, self.source_row[keep], {name: each.filter(mask) for name, each in self.cells.items()})

    def usable(self, /, **keys: np.ndarray | pa.Array) -> np.ndarray:
        """Which rows have every key, each given under the name of its column. The others are reported as set aside."""
        keep = np.ones(len(self), bool)
        for name, values in keys.items():
            absent = np.asarray(values.is_null()) if isinstance(values, pa.Array) else np.isnan(values)
            self.report(absent & keep, name, "unreadable_key", "does not say which row this is", ROW_SET_ASIDE)
            keep &= ~absent
        return keep

    def having(self, /, **keys: np.ndarray | pa.Array) -> "Batch":
        return self.where(self.usable(**keys))

    def about(self, entities: pa.Array, times: np.ndarray | None = None) -> "Batch":
        """The same rows, whose findings then say which unit and time they concern."""
        return replace(self, keys={"entity": entities} | ({} if times is None else {"ts": pa.array(times)}))

    def has_plausible_year(self, name: str, times: np.ndarray, entities: pa.Array) -> np.ndarray:
        """Which rows do not have a mistyped year. The others are reported as set aside."""
        is_mistyped = mistyped_years(times, entities.dictionary_encode().indices.fill_null(-1).to_numpy())
        problem = "is years from the rows around it, and looks mistyped"
        self.about(entities).report(is_mistyped, name, "stray_year", problem, ROW_SET_ASIDE)
        return ~is_mistyped

    def report(self, which: np.ndarray, name: str, kind: str, problem: str, action: str) -> None:
        def words(index: int) -> str:
            cell = str(self.cells[name][at[index]].as_py() or "")
            return f"{cell[:80]!r} under {self.table.header_of(name)!r} {problem}"

        if len(at := np.flatnonzero(which)):
            keys = pa.table(self.keys).take(at).to_pandas() if self.keys else None
            self.table.sheet.findings.add(kind, words, action, self.source_row[at], keys)


def _positions(sheet: Sheet, row: list[str], names: Mapping[str, str]) -> dict[str, int]:
    """Exact spellings win, so that `UNITID` is told from the `UNIT_ID` beside it."""
    numbers = {name: int(nth[1]) for header, name in names.items() if (nth := POSITION.fullmatch(header))}
    positions = {name: number - 1 for name, number in numbers.items() if number <= len(row)}
    for same in (lambda text: tidy(text).casefold(), header_key):
        free: dict[str, list[int]] = {}
        for at in set(range(len(row))) - set(positions.values()):
            free.setdefault(same(row[at]), []).append(at)
        for header, name in names.items():
            if name not in positions and (found := free.get(same(header))):
                if len(found) > 1:
                    raise sheet.error(f"has {len(found)} columns named {header!r}. Rename or remove all but one.")
                positions[name] = found[0]
    return positions
