"""One view of a CSV, JSON or Parquet file or a worksheet: rows of cells, numbered as a spreadsheet shows them."""

import csv
import fnmatch
import io
import json
import re
import unicodedata
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import islice
from statistics import mode
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from python_calamine import CalamineWorkbook

from stackhouse.errors import UserError
from stackhouse.ingest import sizes
from stackhouse.ingest.files import Part
from stackhouse.ingest.findings import ROW_SET_ASIDE, Findings
from stackhouse.settings.sources import ReadOptions

HEAD_ROWS = 60
BLOCK_BYTES = 4 * 2**20
BLOCK_ROWS = 65_536
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
DELIMITERS = "\t;|,"

# Row numbers, and the cells of the columns that were asked for.
Block = tuple[np.ndarray, list[pa.Array]]


@lru_cache(maxsize=2**14)
def tidy(cell: str) -> str:
    """A cell's text without padding, and with one spelling for each accent and space."""
    words = unicodedata.normalize("NFC", cell).replace("\0", "").replace("\ufeff", "").split()
    return re.sub(r'^"(.*)"$', r"\1", " ".join(words))


@lru_cache(maxsize=2**14)
def header_key(header: str) -> str:
    """A header without its letter case, spacing and punctuation, for comparing."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", header).casefold()) or header


@dataclass
class Sheet(ABC):
    part: Part
    options: ReadOptions
    title: str | None = None  # a worksheet's name
    delimiter: str = ""
    findings: Findings = field(default_factory=Findings)

    @property
    def name(self) -> str:
        """What `source_files` calls it: the path in data/, then any archive member and worksheet."""
        return self.part.name if self.title is None else f"{self.part.name}/{self.title}"

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, which is where a header is looked for. Row 1 is `head[0]`."""
        return self.first_rows(HEAD_ROWS)

    def first_rows(self, count: int) -> list[list[str]]:
        rows = [[tidy(cell) for cell in row] for row in islice(self._rows(), count)]
        if any(any(row[sizes.COLUMNS :]) for row in rows):
            raise self.error(f"has more than {sizes.COLUMNS:,} columns, which is the limit. Split it.")
        return rows

    @cached_property
    def head_keys(self) -> list[set[str]]:
        return [set(map(header_key, row)) for row in self.head]

    @property
    def widest_row(self) -> list[str]:
        return max(([cell for cell in row if cell] for row in self.head), key=len, default=[])

    def error(self, cause_and_fix: str) -> UserError:
        return UserError(f"data/{self.name} {cause_and_fix}")

    @abstractmethod
    def blocks(self, header_row: int, positions: Sequence[int], findings: Findings) -> Iterator[Block]:
        """Stream the rows below the header. Cells are text, or null when empty; only Parquet has other types."""

    @abstractmethod
    def _rows(self) -> Iterator[list[str]]: ...


class _LineEnds:
    """Counts the lines of a stream as it passes. More lines than rows means that some cell has several."""

    lines, _ends = 0, 0

    def __call__(self, block: pa.Buffer) -> pa.Buffer:
        codes = np.frombuffer(block, np.uint8)
        self._ends += int(np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r")))
        self.lines = self._ends + (codes[-1] not in b"\r\n") if len(codes) else self.lines
        return block


class TextSheet(Sheet):
    @cached_property
    def encoding(self) -> str:
        """UTF-8, or the UTF-16 of Excel's "Unicode text". Code pages are not guessed: that can garble names."""
        with self.part.open() as stream:
            return self.options.encoding or json.detect_encoding(stream.read(4)).removesuffix("-sig")

    def blocks(self, header_row: int, positions: Sequence[int], findings: Findings) -> Iterator[Block]:
        header = self.head[header_row - 1]
        width = max(*positions, *(at for at, cell in enumerate(header) if cell)) + 1
        usual = mode([len(row) for row in self.head[header_row - 1 :] if len(row) >= width] or [width])
        names, line_ends, last = [str(at) for at in range(usual)], _LineEnds(), 0
        others: dict[int, str] = {}  # Arrow takes only rows of one length, and a spreadsheet pads some with empty cells
        reading = pyarrow.csv.ReadOptions(use_threads=False, block_size=BLOCK_BYTES, column_names=names)
        reading.encoding = self.encoding
        parsing = pyarrow.csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True, ignore_empty_lines=False)
        parsing.invalid_row_handler = lambda row: others.update({row.number: row.text}) or "skip"
        as_text = pyarrow.csv.ConvertOptions(check_utf8=False, null_values=[""], strings_can_be_null=True)
        as_text.column_types, as_text.include_columns = dict.fromkeys(names, pa.string()), list(map(str, positions))
        with self.part.open() as stream:
            counted = pa.TransformInputStream(pa.PythonFile(stream, "r"), line_ends)
            for batch in pyarrow.csv.open_csv(counted, reading, parsing, as_text):
                rows = np.arange(1, len(batch) + len(others) + 1) + last
                rows = np.setdiff1d(rows, list(others), assume_unique=True)[: len(batch)]
                last, above = int(rows.max(initial=last)), np.searchsorted(rows, header_row, side="right")
                for cells in batch.columns:
                    bytes(cells.buffers()[2] or b"").decode()  # raises UnicodeError if this column is not UTF-8
                yield rows[above:], batch.slice(above).columns
        if line_ends.lines > max([last, *others]):
            self._refuse_swallowed_rows(width)

        padded = {}
        for number, text in others.items():
            cells = next(self._split([text]), [])
            if number > header_row and len(cells) >= width and not any(map(tidy, cells[len(header) :])):
                padded[number] = cells
            elif number > header_row and any(map(tidy, cells)):
                problem = f"{len(cells)} cells under a header of {width}: {text[:80]!r}"
                findings.add("ragged_row", problem, ROW_SET_ASIDE, [number])
        if padded:
            yield np.array(list(padded)), _columns(list(padded.values()), positions)

    def _refuse_swallowed_rows(self, width: int) -> None:
        """A stray quote, such as a ditto mark, makes one cell of all the rows up to the next."""
        for line in (line for row in self._rows() for cell in row for line in cell.splitlines()[1:]):
            if line.count(self.delimiter) >= width - 1 > 0 and re.search(r"\d", line):
                raise self.error(
                    f"has a quote that is never closed, or closed rows later, which hides the row {line[:80]!r}."
                    " Remove the stray quote, such as a ditto mark, above that row."
                )

    def _rows(self) -> Iterator[list[str]]:
        return self._split(self.lines())

    def _split(self, lines: Iterable[str]) -> Iterator[list[str]]:
        try:
            yield from csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.delimiter != " ")
        except csv.Error as error:
            raise self.error(f"is not a table ({error}). Look for a quote that is never closed.") from None

    def lines(self) -> Iterator[str]:
        with self.part.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, newline="")
            while line := text.readline(sizes.LINE_CHARACTERS):
                if len(line) == sizes.LINE_CHARACTERS:
                    raise self.error(f"has a line over the limit of {len(line):,} characters. Is it a table?")
                yield line.removeprefix("\ufeff")


@dataclass
class Grid(Sheet):
    """A worksheet, or the records of a JSON file. Both are read whole."""

    cells: list[list[Any]] = field(default_factory=list)

    def blocks(self, header_row: int, positions: Sequence[int], findings: Findings) -> Iterator[Block]:
        for start in range(header_row, len(self.cells), BLOCK_ROWS):
            rows = self.cells[start : start + BLOCK_ROWS]
            yield np.arange(start + 1, start + 1 + len(rows)), _columns(rows, positions)

    def _rows(self) -> Iterator[list[str]]:
        return ([_as_text(cell) for cell in row] for row in self.cells)


class ParquetSheet(Sheet):
    def blocks(self, header_row: int, positions: Sequence[int], findings: Findings) -> Iterator[Block]:
        with self.part.open() as stream:
            file, first = pq.ParquetFile(stream), 2
            names = [file.schema_arrow.names[at] for at in positions]
            for batch in file.iter_batches(BLOCK_ROWS * 4, columns=names, use_threads=False):
                columns = batch.select(names).columns
                plain = [each.dictionary_decode() if pa.types.is_dictionary(each.type) else each for each in columns]
                yield np.arange(first, first + len(batch)), plain
                first += len(batch)

    def _rows(self) -> Iterator[list[str]]:
        with self.part.open() as stream:
            file = pq.ParquetFile(stream)
            yield file.schema_arrow.names
            for batch in file.iter_batches(HEAD_ROWS, use_threads=False):
                for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield [_as_text(cell) for cell in row]


def open_sheets(part: Part, options: ReadOptions) -> Iterator[Sequence[Sheet]]:
    """The possible readings of each sheet. Text has one for each delimiter, and the caller picks it by its headers."""
    if part.size == 0:
        return
    if part.suffix in WORKBOOKS:
        with part.open() as stream:
            if zipfile.is_zipfile(stream):
                _check_workbook(part, zipfile.ZipFile(stream))
            stream.seek(0)
            workbook = CalamineWorkbook.from_filelike(stream)
        for title in workbook.sheet_names:
            cells = workbook.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            yield [Grid(part, options, title, cells=cells)]
    elif part.suffix in {".parquet", ".pq"}:
        yield [ParquetSheet(part, options)]
    elif part.suffix == ".json":
        yield [Grid(part, options, cells=_records(part))]
    else:
        head = "".join(islice(TextSheet(part, options).lines(), HEAD_ROWS))
        delimiters = options.delimiter or [delimiter for delimiter in DELIMITERS if delimiter in head] or ","
        yield [TextSheet(part, options, delimiter=delimiter) for delimiter in delimiters]


def _records(part: Part) -> list[list[Any]]:
    """A list of flat records, alone or under a key, as web APIs give them."""
    sizes.check_unpacked(part.name, part.size, part.size, sizes.WORKBOOK_BYTES)
    with part.open() as stream:
        document = json.load(stream)
    lists = [each for each in (document.values() if isinstance(document, dict) else [document]) if type(each) is list]
    records = [record for record in max(lists, key=len, default=[]) if isinstance(record, dict)]
    header = list({key: None for record in records for key in record})
    return [header, *([record.get(key) for key in header] for record in records)]


def _check_workbook(part: Part, archive: zipfile.ZipFile) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    sizes.check_unpacked(part.name, unpacked, part.size, sizes.WORKBOOK_BYTES)
    # One stray cell in a far corner makes a tiny file into a vast grid.
    for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
        if found := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', archive.open(name).read(4096)):
            width = sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(found[1])))
            if width * int(found[2]) > sizes.WORKSHEET_CELLS:
                raise UserError(
                    f"data/{part.name} has a sheet that reaches cell {(found[1] + found[2]).decode()}, past the"
                    f" limit of {sizes.WORKSHEET_CELLS:,} cells. Delete its unused rows and columns."
                )


def _columns(rows: list[list[Any]], positions: Sequence[int]) -> list[pa.Array]:
    return [pa.array([_as_text(row[at]) or None for row in rows], pa.string()) for at in positions]


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal keeps 1.234 from looking like thousands.
        return f"{text}0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if cell is None else str(cell)
