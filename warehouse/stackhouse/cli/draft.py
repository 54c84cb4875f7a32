"""Drafts the `sources:` entries for the files in `data/` that are in no known layout."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from stackhouse.cli.guess import Guess, guess
from stackhouse.errors import UserError
from stackhouse.ingest.files import Part, blaming, find_files, find_parts
from stackhouse.ingest.layout import recognise
from stackhouse.ingest.sheets import open_sheets
from stackhouse.settings.sources import TABLE_KEYS, ReadOptions
from stackhouse.workspace import Workspace

OPENING = """\
# Drafted from the first rows of each file that is in no known layout. Confirm every line, and replace each "?".
sources:
"""
DATE_IN_NAME = re.compile(r"(?:19|20)\d\d(?:[-_.]?\d\d){0,2}")
WINDOWS_TEXT = ReadOptions(encoding="cp1252")


def draft_settings(workspace: Workspace) -> str:
    """Commented YAML, or nothing when every file is in a known layout."""
    entries: dict[str, None] = {}
    notes = []
    for name, path in find_files(workspace.root / "data").items():
        try:
            for part in find_parts(name, path):
                entries |= dict.fromkeys(() if part.skipped_as else _entries(part))
        except UserError as error:
            notes.append(f"# {' '.join(str(error).split())}\n")
    return "".join(notes) + (OPENING + "\n".join(entries) if entries else "")


def _entries(part: Part) -> list[str]:
    with blaming(part.name):
        with suppress(UnicodeError):
            return _entries_with(part, ReadOptions())
        return _entries_with(part, WINDOWS_TEXT)


def _entries_with(part: Part, options: ReadOptions) -> list[str]:
    sheets = list(open_sheets(part, options))
    if any(recognise(view) for views in sheets for view in views):
        return [f"  - files: {_quoted(part.name)}\n{_encoding_line(options)}"] if options.encoding else []
    tried = {views[0].title: list(filter(None, map(guess, views))) for views in sheets}
    guesses = {title: max(own, key=lambda found: len(found.columns)) for title, own in tried.items() if own}
    if not guesses:
        raise UserError(f"data/{part.name} has no table with dates or years. Describe it, or list it under `ignore:`.")
    # Exports that differ only by the date in their name share an entry.
    pattern = DATE_IN_NAME.sub("*", part.name)
    stem = DATE_IN_NAME.sub("", PurePosixPath(part.file_name).stem).strip(" _-.") or "unit"
    entries = []
    for title, found in guesses.items():
        lines = [f"  - files: {_quoted(pattern)}\n", _encoding_line(options)]
        if title and len(guesses) > 1:
            lines.append(f"    sheet: {_quoted(title)}\n")
        lines += (f"    {line}\n" for line in _lines(found, title if title and len(guesses) > 1 else stem))
        entries.append("".join(lines))
    return entries


def _lines(found: Guess, default_entity: str) -> Iterator[str]:
    yield f"table: {found.table}  # or {', '.join(table for table in TABLE_KEYS if table != found.table)}"
    if found.entity:
        yield f"entity: {_quoted(found.entity if len(found.entity) > 1 else found.entity[0])}"
    elif found.table == "fuel_samples":
        yield "# entity: {value: B1}  # without it, a sample stands for every unit"
    else:
        yield f"entity: {{value: {_quoted(default_entity)}}}  # the unit or region; for weather, entities: [patterns]"
    yield f"time: {_quoted(found.time if len(found.time) > 1 else found.time[0])}"
    if found.date_order_is_open:
        yield "# date_order: day_first  # or month_first; the first rows fit both"
    if found.table == "unit_hours":
        yield "# timezone: Europe/Berlin  # set it if the file's clock has daylight saving"
        yield "# stamp: end  # set it if a time marks the end of its period"
        yield "# running: {column: Load, above: 5}  # without it or an operating time, the unit always runs"
    if found.table in ("fuel_use", "fuel_samples"):
        yield 'fuel: {value: "?"}  # such as lignite or natural gas, or the header of a column'
    for key in ("reported", "tag", "value"):
        if header := getattr(found, key):
            yield f"{key}: {_quoted(header)}"
    yield "columns:  # header: variable; add any that the first rows do not show"
    for header, column in found.columns.items():
        keys = ", ".join(f"{key}: {_quoted(value)}" for key, value in sorted(column.items()))
        remark = "  # the same figure stands in many rows, so it is not added up" * ("roll_up" in column)
        yield f"  {_quoted(header)}: {_quoted(column['name']) if column.keys() == {'name'} else f'{{{keys}}}'}{remark}"
    if found.concentrations and "flue_gas" in TABLE_KEYS[found.table]:
        yield "# flue_gas:  # for masses from concentration and flow, and for correction to a reference O2"
        yield f"#   concentrations: {json.dumps(found.concentrations, ensure_ascii=False)}"
        yield '#   flow: "?"  # its header'
        yield '#   wet: "?"  # the headers that are measured in wet gas, or []'


def _encoding_line(options: ReadOptions) -> str:
    return f"    encoding: {options.encoding}  # a guess: the file is not UTF-8\n" if options.encoding else ""


def _quoted(text: str | list[str]) -> str:
    """JSON is YAML too, and keeps every header text."""
    return re.sub(r'"(\{column: \d+\})"', r"\1", json.dumps(text, ensure_ascii=False))
