"""Decides how each sheet of a file is read, and reads it."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

import pandas as pd

from stackhouse.errors import UserError
from stackhouse.ingest.files import Part, blaming, natural_order
from stackhouse.ingest.findings import ROW_SET_ASIDE
from stackhouse.ingest.layout import recognise
from stackhouse.ingest.mapping import read_mapped
from stackhouse.ingest.mapping.mapped import MappedTable, not_found
from stackhouse.ingest.numbers import are_numbers
from stackhouse.ingest.raw import COLUMNS, FILES, FINDINGS, Rows
from stackhouse.ingest.sheets import Sheet, open_sheets
from stackhouse.ingest.tables import Table
from stackhouse.settings.sources import ReadOptions, Source
from stackhouse.store import Tables
from stackhouse.variables import describe


def read_part(part: Part, entries: Sequence[Source]) -> Tables:
    """The raw tables of a file. `entries` are those of `sources:` that match it."""
    if part.skipped_as:
        yield from _skipped(part.name, part.skipped_as)
        return
    with blaming(part.name):
        sheets, unread, unused = [], [], [entry for entry in entries if entry.table]
        for views in open_sheets(part, _options(entries)):
            sheets.append(max(views, key=lambda view: len(view.widest_row)))
            own = [entry for entry in entries if _is_for(entry, views[0])]
            for sheet in views:
                sheet.options = _options(own)
                if tables := [mapped for entry in own if entry.table and (mapped := MappedTable.find(sheet, entry))]:
                    unused = [entry for entry in unused if all(entry is not mapped.source for mapped in tables)]
                    yield from _typed(sheet, "source", _mapped_rows(tables, [each for each in own if not each.table]))
                    break
                if (own or not entries) and (known := recognise(sheet)):
                    # A broad pattern may catch files in known layouts too.
                    unused, (layout, table) = [], known
                    if layout.read:
                        yield from _typed(sheet, layout.name, layout.read(table), table)
                    else:
                        yield from _skipped(sheet.name, f"not data ({layout.name})")
                    break
            else:
                unread.append(sheets[-1])
        if unread and not entries and _is_prose(unread[0]):
            yield from _skipped(part.name, "a document")
            return
        if unused or len(unread) == len(sheets):
            raise _unreadable_error(part, sheets, unused)
        for sheet in unread:
            yield from _skipped(sheet.name, "no layout or entry fits this sheet, and others in its workbook were read")


def _is_prose(sheet: Sheet) -> bool:
    cells = [cell for row in sheet.head for cell in row if cell]
    return sheet.part.suffix == ".txt" and bool(cells) and are_numbers(cells).mean() < 0.05


def _is_for(entry: Source, sheet: Sheet) -> bool:
    titles = [pattern.strip().casefold() for pattern in entry.sheet or ["*"]]
    return sheet.title is None or any(fnmatchcase(sheet.title.strip().casefold(), title) for title in titles)


def _options(entries: Sequence[Source]) -> ReadOptions:
    """The entries' options, merged. Where two set the same one, the later entry wins."""
    given = [entry.model_dump(include=set(ReadOptions.model_fields), exclude_defaults=True) for entry in entries]
    return ReadOptions(**{key: value for options in given for key, value in options.items()})


def _mapped_rows(tables: list[MappedTable], option_entries: list[Source]) -> Rows:
    if problems := [problem for mapped in tables for problem in mapped.problems()]:
        raise UserError("\n".join(problems))
    for mapped in tables:
        mapped.sheet.options = _options([*option_entries, mapped.source])
        yield from read_mapped(mapped)


def _typed(sheet: Sheet, layout: str, rows: Rows, known: Table | None = None) -> Tables:
    """Gives `rows` their declared types, and adds the sheet's row counts and findings.

    `known` is the table of a known layout, whose rows are counted and whose columns are described here.
    """
    findings, file = sheet.findings, {"file": sheet.name, "file_order": natural_order(sheet.name)}
    headers: dict[tuple[str | None, str], str | None] = {}
    for table, columns in rows:
        known = None if table is COLUMNS else known
        if typed := table.arrow(columns, **file):
            yield table.name, typed
        if typed and known:
            findings.keep(typed["source_row"].drop_null().to_numpy())
            is_long, dataset = "variable" in typed.column_names, typed.slice(0, 1).to_pylist()[0].get("dataset")
            names = typed["variable"].unique().to_pylist() if is_long else {*typed.column_names} & {*known.variables}
            headers |= {(dataset, name): known.header_of(name) if name in known else None for name in names}
    for (dataset, name), header in sorted(headers.items(), key=str):
        yield COLUMNS.name, COLUMNS.arrow(vars(describe(name)) | {"dataset": dataset, "header": header}, **file)

    read, kept = findings.row_counts()
    if read and not kept:
        first = next(each for each in findings.all() if each["action"] == ROW_SET_ASIDE)
        raise sheet.error("has no row that can be read. Row {source_row}: {problem}. Correct the file.".format(**first))
    if not kept:
        findings.add("no_rows", "no row of data was found below the header", "nothing loaded")
    yield FILES.name, FILES.arrow({"layout": layout, "status": "read", "rows_read": read, "rows_kept": kept}, **file)
    if found := findings.all():
        yield FINDINGS.name, FINDINGS.arrow(pd.DataFrame(found, dtype=object), **file)


def _skipped(name: str, reason: str) -> Tables:
    yield FILES.name, FILES.arrow({"file": name, "status": "skipped", "reason": reason, "rows_read": 0, "rows_kept": 0})


def _unreadable_error(part: Part, sheets: Sequence[Sheet], unused: list[Source]) -> UserError:
    header = max((sheet.widest_row for sheet in sheets), key=len, default=[])
    if not header:
        return UserError(f"data/{part.name} is empty. Export it again, or remove it.")
    if unused and (own := [sheet for sheet in sheets if _is_for(unused[0], sheet)]):
        return not_found(max(own, key=lambda sheet: len(sheet.widest_row)), unused[0])
    if unused:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        return UserError(f"data/{part.name} has no sheet {unused[0].sheet[0]!r}. Set `sheet:` to one of {titles}.")
    shown = ", ".join(repr(cell[:40]) for cell in header[:8]) + (", ..." if len(header) > 8 else "")
    return UserError(
        f"data/{part.name} is in no known layout: its columns are {shown}. Describe it in an entry under `sources:`"
        " whose `files:` matches it (`stackhouse init` drafts one), or list it under `ignore:`."
    )
