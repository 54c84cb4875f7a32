"""The words that people write in and around a unit of measure."""

import re

# Read in any letter case, so `mw` is a megawatt and `MPA` a megapascal. pint knows the names that are spelt in full.
_UNITS = """t kt Mt Gt MMT mg g kg Gg Tg Pg µg lb klb J kJ MJ GJ TJ PJ EJ Btu MMBtu TBtu therm Dth kcal Gcal Wh kWh
    MWh GWh TWh toe ktoe Mtoe tce Mtce W kW MW GW m3 Nm3 kNm3 Sm3 l kl ft3 scf kscf Mcf MMscf gal bbl s min h d yr bar
    mbar Pa hPa kPa MPa psi inHg mmHg % ppm ppb K °C °F mm cm m km rpm 吨"""
SYMBOLS = {symbol.lower(): symbol for symbol in _UNITS.split()} | {
    spelling: symbol
    for symbol, spellings in {
        "t": "tonne tonnes te",
        "kt": "ktonne ktonnes",
        "lb": "lbs",
        "µg": "ug μg",
        "l": "litre litres",
        "therm": "therms",
        "bbl": "barrel barrels",
        "MW": "mwe mwth",
        "MMscf": "mmcf",
        "s": "sec",
        "h": "hr hrs hour hours",
        "d": "day",
        "yr": "y a year annum",
        "%": "pct percent",
        "ppm": "ppmv ppmvd ppmd ppmvw",
        "scf": "dscf",
        "Sm3": "dscm",
        "°C": "c degc",
        "°F": "f degf",
    }.items()
    for spelling in spellings.split()
}
MAGNITUDES = {"千": 1e3, "万": 1e4, "亿": 1e8, "thousand": 1e3, "million": 1e6, "mio": 1e6, "billion": 1e9, "bn": 1e9}
# A ton is short, long or metric. MT is a tonne or a million, GT a gas turbine, and an M is a thousand or a million.
# The others look like a unit that they are not, such as a gauge pressure or an apparent power.
TONS = r"(?:[kmg]|mm|kilo|mega|giga|short|long|metric)?tons?"
AMBIGUOUS = re.compile(
    rf"(?i:{TONS}|m(lbs?|btu|scf|gal|bbl)|[km]m3|tp[hdy]|scf[hmd]|psi[ga]|barg|[km]var?)|MT|mt|GT|Mg|mT|ml|Ml|ML"
)
SUBSTANCES = {"co2", "co2e", "ghg", "co", "nox", "no2", "so2", "sox", "pm", "pm10", "dust", "ch4", "n2o", "nh3", "hg"}

# The substance or basis that a number refers to. Each is a unit in units.txt, and the first that matches counts.
MASS_BASES = {
    "CO2e": r"co2[ -]?(equivalents?|equiv|eq?)(?![a-z])\.?",
    "CO2": r"co2|carbon dioxide",
    "carbon": r"carbon|(?<=[tg%])(?-i: ?C)\b|(?<=tonnes )c\b",
}
HEAT_BASES = {
    "gross": r"\b(gross|hhv|gcv|higher heating value)\b|高位",
    "net": r"\b(net|lhv|ncv|lower heating value)\b|低位",
}
MOISTURE_BASES = {
    "as_received": r"\b(as[ -](received|fired)|ar|arb|wet)\b|收到基",
    "dry_ash_free": r"\b(dry,? ash[ -]free|c?daf|maf|dmmf|waf)\b|无灰基",
    "air_dried": r"\b(air[ -]dr(y|ied)|adb?|cad)\b|空气?干燥?基",
    "dry": r"\b(dry|db|d\.b|moisture[ -]free|wf|(?-i:Cd|TS|DM))\b\.?|干燥?基",
}
GAS_BASES = {"wet": r"\b(wet|ppmv?w|feucht)\b|湿基", "dry": r"\b(dry|ppmv?d|dsc[fm]|trocken)\b|干基|标干"}
GAS_VOLUMES = {"normal": r"nm[*^]*3", "standard": r"sm[*^]*3|sc[fm]|mcf", "plain": r"(m|ft)[*^]*3|\bl(it[er]+s?)?\b"}
# These say nothing about the unit.
REMARKS = (
    r"\b(of|in|basis|total|sum|avg|average|mean|max|actual|act|measured|calc|calculated|estimated|raw|corrected|final"
    r"|provisional|valid|validated|fossil|stack|cems|mass|rate|emissions?|hourly|daily|monthly|annual|coal|steam|fuel"
    r"|wt|vol)\b"
    r"|(?:" + "|".join(sorted(SUBSTANCES - {"co", "hg", "pm"})) + r")\b|\b(?:co|hg|pm)\b"
)
