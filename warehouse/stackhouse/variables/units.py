"""Units of measure: reads them as people write them, and leaves the arithmetic to pint."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import RLock
from typing import Any

from stackhouse.variables import AMOUNTS, LEVELS, Variable, describe, is_emission, names_of
from stackhouse.variables.spellings import (
    AMBIGUOUS,
    HEAT_BASES,
    MAGNITUDES,
    MASS_BASES,
    MOISTURE_BASES,
    REMARKS,
    SYMBOLS,
)

BRACKETS = re.compile(r"[(\[\uff08]([^()\[\]]+)[)\]\uff09]")
POWER_OF_TEN = r"(?:[x×*] ?)?(?:10(?:\^|\*\*)(?P<power>\d\d?)|(?:1|')?(?P<zeros>(?:[, ]?000)+|0{4,12})s?(?!\d))"  # noqa: RUF001
TERM = re.compile(rf"{POWER_OF_TEN}|(?P<word>[千万亿%]|°?[^\W\d]+3?)(?P<inverse>\^?-1)?|(?P<other>[^\s.,·*()])")
QUANTITY = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?+) ?([^\d\s.,].*)")
REFERENCE = re.compile(r"(?i)(@|\b(at|bei|ref\w*|corrected to)\b|\b[\d.]+ ?% ?O2).*")
_LOCK = RLock()  # files are read on several threads, and units of two registries do not mix


@dataclass(frozen=True)
class Conversion:
    """Takes a file's numbers to a variable's unit or, for a rate, to that unit in each `per_hours`."""

    factor: float = 1.0
    shift: float = 0.0
    per_hours: float | None = None  # 24 for t/d

    def __call__(self, values: Any) -> Any:
        return values * self.factor + self.shift


def to_unit(text: str) -> Any:
    """One of the unit as a pint quantity, or None if any part of `text` is not understood."""
    with _LOCK:
        return _parsed(_bare(text))


def resembles_a_unit(text: str) -> bool:
    """Whether `text` looks like a unit, even an unknown one: `kg/Std` and `tons` do, and `Stack C` does not."""
    bare = _bare(text)
    words = [word for word in re.findall(r"[千万亿吨%]|[^\W_]+", bare) if len(word) > 1 or word not in "ABCDFGJKLMSWY"]
    units = [unit for word in words if (unit := to_unit(word)) is not None]
    is_time = to_unit(bare) is not None and len(bare) > 1
    return is_time or "/" in bare or any(map(AMBIGUOUS.fullmatch, words)) or any(not u.check("[time]") for u in units)


def is_remark(text: str) -> bool:
    """Whether `text` is a label or a note, and not one word that could be a unit in another language."""
    is_one_word = re.fullmatch(r"[^\W\d]{2,}\.?|[^\x00-\x7f]|[^\x00-\x7f]+\.? [^\x00-\x7f]", text)
    return not resembles_a_unit(text) and not (is_one_word and _bare(text))


def is_amount(text: str) -> bool:
    unit = to_unit(text)
    return unit is not None and any(map(unit.check, ("[mass]", "[energy]", "[volume]")))


def basis_in(text: str, bases: dict[str, str]) -> str | None:
    plain = unicodedata.normalize("NFKC", text).replace("_", " ")
    return next((name for name, pattern in bases.items() if re.search(pattern, plain, re.IGNORECASE)), None)


@lru_cache(maxsize=2**12)
def conversion(text: str, variable: Variable, is_fuel: bool = False) -> Conversion:
    """The conversion from the unit in `text` to `variable`'s. Raises ValueError with the cause."""
    own = variable.unit or ""
    given, wanted = to_unit(text), to_unit(own)
    if given is None and not variable.adds_up and not re.search(POWER_OF_TEN, text):
        given = to_unit(text.partition(" ")[0])  # a level's unit may be followed by any remark
    if given is None or wanted is None:
        raise ValueError(
            f"{text!r} is not a known unit, or is ambiguous. Use a unit such as {own or 'kg/h'}"
            + (", short tons or Mt" if wanted is not None and wanted.check("[mass]") else "")
        )
    if not is_fuel and "m3" in {*dict(given.unit_items()), *dict(wanted.unit_items())}:
        # Only fuel accounting fixes a reference temperature. Elsewhere, a plain m3 is at the plant's own.
        given, wanted = _at_own_reference(given), _at_own_reference(wanted)

    factor = _basis_factor(text, variable)
    if given.dimensionality == wanted.dimensionality:
        zero = _registry().Quantity(0, given.units)
        step = (given - zero).m_as((wanted - wanted).units)  # of a temperature, the size of a degree
        return Conversion(_exact(step * factor), _exact(zero.m_as(wanted.units)))
    if variable.adds_up and not given.check("[temperature]") and (given / wanted).check("1/[time]"):
        times = [_registry().Quantity(1, name) for name, power in given.unit_items() if power == -1]
        per_hours = next((time.m_as("h") for time in times if time.check("[time]")), 1.0)
        return Conversion(_exact((given / wanted).m_as("1/h") * per_hours * factor), per_hours=per_hours)
    raise ValueError(f"{text!r} cannot be converted to the {own} of {variable.variable}. Change `unit:` or `name:`")


def check_heat_basis(text: str, variable: Variable) -> None:
    """Raises ValueError if one of `text` and the variable's name says gross heat, and the other net."""
    given, wanted = basis_in(text, HEAT_BASES), basis_in(variable.variable, HEAT_BASES)
    if given and wanted and not variable.has_column and not _registry()(given).is_compatible_with(wanted):
        raise ValueError(f"{text!r} is {given} heat, and {variable.variable} is {wanted}. Use the {given} variable")


def to_quantity(value: Any, variable: Variable, is_fuel: bool = False, hours: float | None = None) -> Any:
    """A setting such as `0.15 lb/mmBtu`, in the variable's unit. A rate is allowed if it lasts some `hours`."""
    found = QUANTITY.fullmatch(value) if isinstance(value, str) else None
    if not found:
        return value
    if variable.unit is None:
        raise ValueError(f"the unit of {variable.variable} is not known, so give a plain number in place of {value!r}")
    convert = conversion(found[2], variable, is_fuel)
    if convert.per_hours and not hours:
        raise ValueError(f"{found[2]!r} is a rate. Give an amount, in a unit such as {variable.unit}")
    return convert(float(found[1])) * (hours / convert.per_hours if hours and convert.per_hours else 1)


def name_for(header: str, unit: str | None) -> str:
    """A variable's name from its header. It is a pollutant's own, or else ends in the file's unit if a name can."""
    words = re.findall(r"[^\W_]+", BRACKETS.sub("", unicodedata.normalize("NFKC", header)).lower()) or ["value"]
    for name in names_of("pollutant") if unit and len(words) == 1 else ():
        with suppress(ValueError):
            if name.startswith(f"{words[0]}_") and conversion(unit, describe(name)):
                return name
    if unit and to_unit(unit) is not None:
        plain = re.sub(r"^t\b", "tonnes", _bare(unit).lower()).replace("%", "pct").replace("/", " per ")
        ending = re.findall(r"[^\W_]+", plain)
        if describe("_".join(words + ending)).unit and (len(ending) > 1 or ending[0] in AMOUNTS | LEVELS):
            words += [] if words[-len(ending) :] == ending else ending
    return "_".join(words)[-100:]


def _basis_factor(text: str, variable: Variable) -> float:
    check_heat_basis(text, variable)
    given, wanted = basis_in(text, MASS_BASES), basis_in(variable.variable.replace("ghg", "co2e"), MASS_BASES)
    is_anything = not wanted and variable.kind == "reading" and not is_emission(variable.variable)
    if not given or given == wanted or is_anything:
        return 1.0
    if not wanted or not _registry()(given).is_compatible_with(wanted):
        raise ValueError(
            f"{text!r} is in {given}, which {variable.variable} is not. Give it a `name:` such as co2e_tonnes or,"
            f" if it holds that one gas alone, a plain `unit:` such as {variable.unit}"
        )
    return _registry()(given).m_as(wanted)


def _at_own_reference(unit: Any) -> Any:
    for name, power in unit.unit_items():
        if name in ("Nm3", "Sm3", "kiloNm3"):
            unit = unit * _registry()(f"m3 / {name[-3:]}") ** power
    return unit


def _exact(factor: float) -> float:
    """Rounding keeps exact ratios, such as kW to MW, exact."""
    return float(f"{factor:.14g}")


@lru_cache(maxsize=2**12)
def _bare(text: str) -> str:
    """`text` without the words that are not part of the unit."""
    text = unicodedata.normalize("NFKC", re.sub(r"10(?=[¹²³⁴-⁹])", "10^", text)).replace("\u2212", "-")
    text = re.sub(r"(?i)\b(deg(rees?)?\.?|°) ?(?=[CF]\b)|° ", "°", REFERENCE.sub("", text.replace("_", " ")))
    for pattern in [*MASS_BASES.values(), *HEAT_BASES.values(), *MOISTURE_BASES.values(), REMARKS]:
        text = re.sub(pattern, " ", text, flags=re.IGNORECASE)
    text = re.sub(r"(?i)\b(excl|incl|without)\w*\.? [\w ]+$", "", text)
    text = re.sub(r"(?i)\b(metric|short|long) ton(ne)?s?\b", lambda found: f"{found[1].lower()}_ton", text)
    return re.sub(r"(?i)\bper\b", "/", re.sub(r"(?<=[mt])(\^|\*\*)3", "3", text)).strip(" ,")


@lru_cache(maxsize=2**12)
def _parsed(text: str) -> Any:
    terms = []
    for place, side in enumerate(text.split("/")):
        found = list(TERM.finditer(side))
        if not found or any(term["other"] for term in found):
            return None
        terms += [(_term(term), -1 if bool(place) != bool(term["inverse"]) else 1) for term in found]
    if any(value is None for value, _ in terms):
        return None
    # A temperature has a zero of its own, so pint does no arithmetic on it.
    if len(terms) == 1 or any(value.check("[temperature]") for value, _ in terms):
        return terms[0][0] if len(terms) == 1 else None
    unit = _registry().Quantity(1)
    for value, power in terms:
        unit = unit * value**power
    return unit


def _term(term: re.Match[str]) -> Any:
    registry, word = _registry(), term["word"]
    if not word:
        return registry.Quantity(10.0 ** (int(term["power"] or 0) or term["zeros"].count("0")))
    singular = word.lower().removesuffix("s")
    if singular in MAGNITUDES:
        return registry.Quantity(MAGNITUDES[singular])
    if AMBIGUOUS.fullmatch(word):
        return None
    if word.lower() in SYMBOLS:
        return registry.Quantity(1, SYMBOLS[word.lower()].replace("%", "percent").replace("°", "deg"))
    # pint would also read `act` as an attocarat.
    is_in_full = len(singular) > 3 and any(
        not prefix or singular.startswith(prefix) for prefix, _, _ in registry.parse_unit_name(singular)
    )
    return registry.Quantity(1, singular) if is_in_full else None


def _registry() -> Any:
    with _LOCK:
        return _loaded_registry()


@cache
def _loaded_registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(on_redefinition="ignore")
    registry.load_definitions(Path(__file__).with_name("units.txt"))
    return registry
