"""Numbers and years as people write them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLANKS = {"", "-", "--", "\u2013", "\u2014", "..", "na", "n/a", "#n/a", "nan", "null", "none"}
# The notation keys of UNFCCC inventories. Not occurring (NO) and included elsewhere (IE) are zero. Not estimated (NE)
# and confidential (C) are unknown.
NOTATION_KEYS = r"(?i)^\s*(NO|IE|NA|NE|C)(\s*[,/;]\s*(NO|IE|NA|NE|C))*\s*$"
SPELLINGS = {
    mark: rf"^[-+]?((\d+|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?$"
    for mark, group in [(".", "[, '\u2019]"), (",", "[. '\u2019]")]
}
# A fiscal year is named after the year in which it starts. A footnote's mark may follow.
YEAR = re.compile(
    r"(?i)(?:[a-z]{1,2} ?)?(?P<year>(?:1[789]|2[01])\d\d)(?:\.0|年|년| \[yr\d{4}\])?"
    r"(?: ?[-/\u2013] ?(?P<next>(?:\d\d){1,2}))?(?: ?(?:[*†¹²³⁴-⁹⁰]+|\(?[epr]\)?|\(\w\)|\[\w\]))?"
)


def to_numbers(cells: pa.Array, decimal: str = ".") -> tuple[np.ndarray, np.ndarray]:
    """The values, with NaN where there is none, and which cells were neither blank nor a number.

    `decimal` matters only for cells that could be read either way, such as 1,234.
    """
    try:
        if decimal == "." or not is_text(cells):
            cells.drop_null()[:20].cast(pa.float64(), safe=False)  # a failed cast is slow, so a few cells go first
            values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
            return np.where(np.isinf(values), np.nan, values), np.isinf(values)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        pass
    coded = cells.cast(pa.string()).fill_null("").dictionary_encode()
    texts = _plain(coded.dictionary)
    first, second = (_read_with(texts, mark) for mark in sorted(SPELLINGS, key=lambda mark: mark != decimal))
    values, at = np.where(np.isnan(first), second, first), coded.indices.to_numpy()
    return values[at], (np.isnan(values) & ~np.asarray(pc.is_in(texts, pa.array(BLANKS))))[at]


def are_numbers(cells: list[str]) -> np.ndarray:
    return ~np.isnan(to_numbers(pa.array(cells, pa.string()))[0])


def decimal_marks(cells: pa.Array) -> tuple[set[str], str | None]:
    """The marks that some cell can only be read with, and a cell that reads differently with each."""
    distinct = cells.drop_null().unique()
    point, comma = (_read_with(_plain(distinct), mark) for mark in ".,")
    marks = {mark for mark, own in {".": point, ",": comma}.items() if (np.isnan(point + comma) > np.isnan(own)).any()}
    ambiguous = distinct.filter(pa.array(np.abs(point - comma) > 0))
    return marks, ambiguous[0].as_py() if len(ambiguous) else None


def without_notation_keys(cells: pa.Array) -> pa.Array:
    is_zero = pc.and_not(pc.match_substring_regex(cells, "(?i)NO|IE"), pc.match_substring_regex(cells, "(?i)NE|C"))
    return pc.if_else(pc.match_substring_regex(cells, NOTATION_KEYS), pc.if_else(is_zero, "0", ""), cells)


def to_year(text: str) -> int | None:
    """A span of several years, such as 2010-2020, is not one."""
    found = YEAR.fullmatch(text)
    is_one = found and (not found["next"] or str(int(found["year"]) + 1).endswith(found["next"]))
    return int(found["year"]) if found and is_one else None


def is_text(cells: pa.Array) -> bool:
    return pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)


def _plain(cells: pa.Array) -> pa.Array:
    # Normalising would make a footnote's raised 1 into a digit.
    texts = pc.utf8_normalize(pc.replace_substring_regex(cells, r"\p{No}", "?"), "NFKC")
    texts = pc.replace_substring(pc.utf8_lower(pc.utf8_trim(texts, ' "\t\r\n')), "\u2212", "-")
    return pc.replace_substring_regex(texts, r"^\((.+)\)$|^(.*\d)-$", r"-\1\2")


def _read_with(texts: pa.Array, mark: str) -> np.ndarray:
    fitting = pc.if_else(pc.match_substring_regex(texts, SPELLINGS[mark]), texts, None)
    digits = pc.replace_substring(pc.replace_substring_regex(fitting, rf"[^-+\de{mark}]", ""), mark, ".")
    values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isinf(values), np.nan, values)
