"""The one cache: folders of Parquet tables, each named by a hash of everything that it was made from."""

import hashlib
import json
import shutil
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from stackhouse.workspace import Workspace

CHECKSUMS = "checksums.json"
ROW_GROUP_BYTES = 8 * 2**20

Tables = Iterable[tuple[str, pa.Table]]


def key_of(*inputs: object) -> str:
    """A hash of values whose repr says all about them."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Store:
    """One kind of entry. An entry appears whole or not at all, and one that is damaged counts as absent."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str, make: Callable[[], Tables]) -> Path:
        return self.find(key) or self.put(key, make())

    def find(self, key: str) -> Path | None:
        entry = self.folder / key
        try:
            is_whole = json.loads((entry / CHECKSUMS).read_bytes()) == _checksums(entry)
        except (OSError, ValueError):
            return None
        return entry if is_whole else None

    def put(self, key: str, tables: Tables) -> Path:
        """A table may come in several pieces."""
        entry, unfinished = self.folder / key, self.folder / f"{uuid4().hex}.unfinished"
        unfinished.mkdir(parents=True)
        try:
            _write(unfinished, tables)
            (unfinished / CHECKSUMS).write_text(json.dumps(_checksums(unfinished)))
            _remove(entry)
            return unfinished.rename(entry)
        finally:
            _remove(unfinished)

    def keep_only(self, entries: Collection[Path]) -> None:
        for path in set(self.folder.glob("*")) - set(entries):
            _remove(path)


def store_of(kind: str, workspace: Workspace | None = None) -> Store:
    return Store((workspace or Workspace.current()).store / kind)


def files_of(table: str, entries: Iterable[Path]) -> list[Path]:
    return [file for entry in entries if (file := entry / f"{table}.parquet").exists()]


def read(table: str, schema: pa.Schema, entries: Iterable[Path]) -> pa.Table:
    pieces = (pq.ParquetFile(file).read(schema.names, use_threads=False) for file in files_of(table, entries))
    return pa.concat_tables([schema.empty_table(), *pieces])


def _write(folder: Path, tables: Tables) -> None:
    writers: dict[str, pq.ParquetWriter] = {}
    waiting: dict[str, list[pa.Table]] = defaultdict(list)
    sizes: dict[str, int] = defaultdict(int)
    with ExitStack() as stack:
        for name, rows in tables:
            if name not in writers:
                text = [
                    field.name
                    for field in rows.schema
                    if field.type == pa.string() or pa.types.is_dictionary(field.type)
                ]
                writer = pq.ParquetWriter(
                    folder / f"{name}.parquet", rows.schema, use_dictionary=text, write_statistics=["variable", "ts"]
                )
                writers[name] = stack.enter_context(writer)
            waiting[name].append(rows)
            sizes[name] += rows.get_total_buffer_size()
            if sizes[name] >= ROW_GROUP_BYTES:
                writers[name].write_table(pa.concat_tables(waiting.pop(name)))
                sizes[name] = 0
        for name, pieces in waiting.items():
            writers[name].write_table(pa.concat_tables(pieces))


def _checksums(entry: Path) -> dict[str, int]:
    checksums = {}
    for file in entry.glob("*.parquet"):
        with file.open("rb") as stream:
            checksums[file.name] = 0
            while block := stream.read(2**20):
                checksums[file.name] = zlib.crc32(block, checksums[file.name])
    return checksums


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
