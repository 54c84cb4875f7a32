"""Finds the files in `data/`, and the files inside its archives."""

import gzip
import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from json import JSONDecodeError
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa
from pathspec import GitIgnoreSpec
from python_calamine import CalamineError

from stackhouse.errors import UserError
from stackhouse.ingest import sizes

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

NOT_DATA = {
    "a hidden, lock or system file": re.compile(r"(^|/)(\.|~\$|__macosx/|(thumbs\.db|desktop\.ini)$)"),
    "a document": re.compile(
        r"\.(md|rst|pdf|docx?|odt|rtf|pptx?|html?|png|jpe?g|svg|ipynb)$"
        r"|(^|/)(read_?me[^/.]*|licen[cs]e|notes)(\.txt)?$"
    ),
}
DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, CalamineError, pa.ArrowInvalid, JSONDecodeError)


@dataclass(frozen=True)
class Part:
    """A file, or a member of an archive."""

    name: str  # relative to data/; an archive counts as a folder
    open: Opener
    size: int
    skipped_as: str | None = None

    @property
    def file_name(self) -> str:
        return re.sub(r"(?i)\.gz$", "", PurePosixPath(self.name).name)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.file_name).suffix.lower()


def find_files(data: Path) -> dict[str, Path]:
    """Every file by its name, in sort order. A folder that several links lead to is read once."""
    files: dict[str, Path] = {}
    visited = set()
    for folder, folders, names in os.walk(data, followlinks=True, onerror=_refuse_folder):
        folders.sort()
        if (real := Path(folder).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        files |= {(path := Path(folder, name)).relative_to(data).as_posix(): path for name in names}
    return dict(sorted(files.items()))


def find_parts(name: str, path: Path, ignore: Sequence[str] = ()) -> list[Part]:
    with blaming(name):
        return list(_unpack(name, lambda: path.open("rb"), lambda: path.stat().st_size, ignore, depth=0))


def natural_order(name: str) -> str:
    """Text that sorts as people number files: `v10` after `v9`, and `jan (1).csv` after `jan.csv`."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), _folded(name))
    return re.sub(r"/|\.(?=[a-z])", "\x01", padded) + f"\x01{name}"


def matches(name: str, *patterns: str) -> bool:
    """Patterns read as in .gitignore, but in any letter case, and with only `*` and `?` as wildcards."""
    return any(_spec(pattern).match_file(_folded(name)) for pattern in patterns)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Turns a library's error about a file into a message that names the file and the fix."""
    try:
        yield
    except UnicodeError:
        raise UserError(
            f"data/{name} is not UTF-8 text. Save it as CSV UTF-8, or set `encoding:` for it under `sources:`"
            " (Excel's plain CSV is cp1252 in western Europe and the Americas, and gb18030 in China)."
        ) from None
    except DAMAGE as error:
        raise UserError(
            f"data/{name} is cut short or damaged ({error}). Download or export it again, or list it under `ignore:`."
        ) from None
    except (FileNotFoundError, PermissionError, NotImplementedError) as error:
        raise UserError(f"data/{name} cannot be opened ({error}). Replace it, or list it under `ignore:`.") from None


def _refuse_folder(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise UserError(f"{error.filename} cannot be listed ({error.strerror}). It must be a folder that you can read.")


@cache
def _spec(pattern: str) -> GitIgnoreSpec:
    pattern = _folded(pattern).replace("\\", "/").removeprefix("./")
    return GitIgnoreSpec.from_lines([re.sub(r"[#!\[\]]", r"\\\g<0>", pattern)])


def _folded(name: str) -> str:
    """macOS stores an accent in a file's name as a character of its own."""
    return unicodedata.normalize("NFC", name).casefold()


def _unpack(name: str, opener: Opener, size: Callable[[], int], ignore: Sequence[str], depth: int) -> Iterator[Part]:
    reasons = [reason for reason, pattern in NOT_DATA.items() if pattern.search(name.lower())]
    reasons += ["listed under ignore:"] * matches(name, *ignore)
    if reasons:
        yield Part(name, opener, 0, reasons[0])
    elif name.lower().endswith(".gz"):
        yield Part(name, partial(_open_gzip, name, opener, size()), size())
    elif name.lower().endswith(".zip"):
        with opener() as stream, zipfile.ZipFile(stream) as archive:
            members = [archive.getinfo(each) for each in sorted(set(archive.namelist())) if not each.endswith("/")]
        _check_archive(name, members, size(), depth)
        for member in members:
            inside = partial(_open_member, opener, member)
            yield from _unpack(f"{name}/{member.filename}", inside, partial(int, member.file_size), ignore, depth + 1)
    else:
        yield Part(name, opener, size())


def _check_archive(name: str, members: list[zipfile.ZipInfo], size: int, depth: int) -> None:
    sizes.check_unpacked(name, sum(member.file_size for member in members), size)
    if not members:
        raise UserError(f"data/{name} is an empty archive. Download it again, or remove it.")
    if len(members) > sizes.ARCHIVE_MEMBERS or depth >= sizes.ARCHIVE_DEPTH:
        raise UserError(
            f"data/{name} is past the limit of {sizes.ARCHIVE_MEMBERS:,} files in an archive, or of"
            f" {sizes.ARCHIVE_DEPTH} levels of archives. Unpack it into data/."
        )
    if any(member.flag_bits & 1 for member in members):
        raise UserError(f"data/{name} is protected by a password. Unpack it into data/.")


@contextmanager
def _open_member(opener: Opener, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with opener() as stream, zipfile.ZipFile(stream) as archive, archive.open(member) as inside:
        yield inside


class _LimitedGzip(gzip.GzipFile):
    """A gzip file does not state its unpacked size, so the limit is checked while reading."""

    check: Callable[[int], None]

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(partial(self.read, io.DEFAULT_BUFFER_SIZE), b""))
        self.check(self.tell())
        return super().read(size)


@contextmanager
def _open_gzip(name: str, opener: Opener, size: int) -> Iterator[Any]:
    with opener() as stream, _LimitedGzip(fileobj=stream, mode="rb") as inside:
        inside.check = partial(sizes.check_unpacked, name, packed=size)
        yield inside
