"""Finds the unit of measure that a file states, in a header, under it or in a title."""

import re
import unicodedata
from collections.abc import Sequence

from stackhouse.variables import Variable, describe
from stackhouse.variables.spellings import AMBIGUOUS, MASS_BASES, SYMBOLS, TONS
from stackhouse.variables.units import (
    BRACKETS,
    POWER_OF_TEN,
    REFERENCE,
    basis_in,
    conversion,
    is_amount,
    is_remark,
    resembles_a_unit,
    to_unit,
)

_TIME = r"(?:h|hr|hour|d|day|min|s|sec|y|yr|year|annum|month)"
_SCALE = rf"(?:(?:thousand|million|billion|mio\.?)s?(?: of)? |[千万亿]|{POWER_OF_TEN} ?)"
# Among other words a symbol must be in its own letter case, since TG and GG also name machines.
_SYMBOLS = "|".join(sorted({*SYMBOLS.values(), "MT", "lbs", "mmBtu"} - set("gsmlhdJKW"), key=len, reverse=True))
_UNIT = rf"(?:(?:metric |short |long )?(?:kilo|mega|giga)?ton(?:ne)?s?|(?-i:{_SYMBOLS}))"
_BASIS = rf"(?: ?(?:of )?(?:{MASS_BASES['CO2e']}|{MASS_BASES['CO2']}|carbon|(?-i:C)))"
_AMOUNT = rf"{_SCALE}*{_UNIT}{_BASIS}?(?:(?: per | ?/ ?)\w+)?"
_BARE_SCALE = r"(?:thousands|millions|billions)"
# A unit among other words. After a number it is part of a name, as in `500 MW unit`.
PHRASE = re.compile(rf"(?i)(?<![a-z\d'-])(?<!\b\d )(?<!\d\d )(?:{_AMOUNT}|(?<=in ){_BARE_SCALE}(?! of))(?![a-z\d])")
ALWAYS_A_UNIT = re.compile(rf"(?i){TONS}|mt|mt?co2e\w*|thousands?|millions?|\w+/\w+(/\w+)?")


def unit_in_file(name: str, header: str, below: Sequence[str], above: Sequence[str]) -> str | None:
    """The unit of the variable `name`, from its header and the cells below and above it.

    Text that only might be a unit is returned too, so that the column is refused and not read in a wrong unit.
    """
    variable, header = describe(name), unicodedata.normalize("NFC", header).replace("{", "(").replace("}", ")")
    texts = [text for text in [*(cell.strip("()[]") for cell in below), *BRACKETS.findall(header)] if text]
    found = [text for text in texts if _converts(text, variable)] + list(filter(resembles_a_unit, texts))
    if variable.unit:
        found += _in_words(BRACKETS.sub("", header), variable)
    if variable.adds_up:
        found += [text for text in texts if not is_remark(text)]
        parts = [part for cell in above for part in [*BRACKETS.findall(cell), *re.split(r"(?i):|：|,|\bin\b", cell)]]  # noqa: RUF001
        phrases = [phrase[0] for cell in above for phrase in PHRASE.finditer(cell.replace(", MT", ", Montana"))]
        found += [part.strip() for part in parts if is_amount(part) and _converts(part, variable)]
        found += [text for text in phrases if _is_amount_of(text, variable)]
    if found and basis_in(header, MASS_BASES) == "CO2e" and variable.kind == "pollutant":
        return found[0] if basis_in(found[0], MASS_BASES) == "CO2e" else f"{found[0]} CO2e"
    return next(iter(found), None)


def _in_words(header: str, variable: Variable) -> list[str]:
    """The unit at the end of a header, as in `CO2 in thousand tonnes`, or inside it, as in `kt of CO2`."""
    header = re.sub(rf"(?i)(?<=[_ ])(t|k?g|k?lbs?|n?m3)[_ ]({_TIME})$", r"\1/\2", header.strip())
    header = re.sub(r"(?i)^(co2e?|nox|so2) ?/|(?=[千万亿]?吨)(?<![千万亿])", r"\1 ", header.replace("_", " "))
    words = re.split(r"[\s,]+", re.sub(r"(?i)(temp\w*) ([FK])$", r"\1 (\2)", header).strip())
    # One letter is as likely to name a stack or a train.
    endings = [" ".join(words[at:]) for at in range(1, len(words)) if len(words[-1]) > 1 or words[-1] in "t%吨"]
    endings = [text for text in endings if REFERENCE.sub("", text).strip()]
    found = [
        text for text in endings if _converts(text, variable) or (variable.adds_up and ALWAYS_A_UNIT.fullmatch(text))
    ]
    if variable.adds_up:
        found += [phrase[0] for phrase in PHRASE.finditer(header) if _is_amount_of(phrase[0], variable)]
        found.sort(key=len, reverse=True)
    last = REFERENCE.sub("", header).strip().rpartition(" ")[2] if endings else ""
    is_symbol = (last in SYMBOLS or last in SYMBOLS.values()) and (len(last) > 1 or last == "%")
    is_other_kind = is_symbol and (unit := to_unit(last)) is not None and not unit.check("[time]")
    return found + [last] * bool(is_other_kind or (last != "GT" and AMBIGUOUS.fullmatch(last)))


def _is_amount_of(phrase: str, variable: Variable) -> bool:
    """Whether `phrase` is of the variable's kind, even if it is ambiguous or of another gas."""
    is_mass = _converts("t", variable) and re.search(r"(?i)tons?\b|\bmt\b|co2", phrase)
    return bool(is_mass or re.fullmatch(_BARE_SCALE, phrase.lower())) or _converts(phrase, variable)


def _converts(text: str, variable: Variable) -> bool:
    try:
        return variable.unit is not None and bool(conversion(text, variable))
    except ValueError:
        return False
