"""Lists the readings that screening finds suspect, and those that the settings exclude."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from stackhouse.errors import UserError
from stackhouse.jobs.readings.records import Facility, Periods, for_each_facility
from stackhouse.names import choices, match_names, unit_ids
from stackhouse.settings import Settings
from stackhouse.settings.exclusions import SpanBlock
from stackhouse.settings.sources import Source
from stackhouse.variables import GENERATION, LOAD, names_of
from stackhouse.workspace import SETTINGS_NAME
from stackhouse_ml.cache import Cache
from stackhouse_ml.readings.evidence import HOURS_TO_JUDGE
from stackhouse_ml.readings.record import BASES, Record
from stackhouse_ml.readings.screening import Screen
from stackhouse_ml.series import Mask
from stackhouse_ml.tables import NUMBER, TEXT, TIME, Columns, schema

VERDICTS = schema(
    unit_id=TEXT,
    grain=TEXT,
    ts=TIME,
    variable=TEXT,
    value=NUMBER,
    reason=TEXT,
    note=TEXT,
    basis_for_studies=TEXT,
    unmatched=TEXT,
)


def screen_readings(periods: Periods, keys: DuckDBPyRelation, settings: Settings) -> pa.Table:
    units, own = unit_ids(keys), defaultdict[str, dict[str, list[SpanBlock]]](lambda: {"exclude": [], "keep": []})
    readings = periods.long.select("variable").distinct().fetchall() if settings.exclude or settings.keep else []
    variables = {GENERATION, LOAD, *names_of("heat", "pollutant"), *(name for (name,) in readings)}
    for setting, blocks in (("exclude", settings.exclude), ("keep", settings.keep)):
        for position, block in enumerate(blocks, start=1):
            if block.variable not in variables:
                fix = choices(block.variable, variables)
                raise UserError(
                    f"{SETTINGS_NAME}: {setting}[{position}].variable: no unit has '{block.variable}'. {fix}"
                )
            for unit_id in match_names([block.unit], units, f"{setting}[{position}].unit"):
                own[unit_id][setting].append(block)

    derivations = list(_derivations(settings.sources))

    def work(facility: Facility, cache: Cache) -> Iterator[Columns]:
        for unit_id, loaded in facility.items():
            inputs = {name: inputs for name, inputs in derivations if {name, *inputs} <= loaded.values.keys()}
            record = replace(loaded, inputs=inputs)
            found = cache.get((record.key, own[unit_id]), partial(list[Columns], verdicts(record, **own[unit_id])))
            yield from (rows | {"unit_id": unit_id} for rows in found)

    return for_each_facility("screening", periods, keys, work, lambda unit: (own[unit], derivations), VERDICTS)


def _derivations(sources: Sequence[Source]) -> Iterator[tuple[str, list[str]]]:
    """Each variable that `flue_gas:` derives, with the variables that it comes from."""
    for source, gas in ((source, source.flue_gas) for source in sources if source.flue_gas):
        names = {header: GENERATION if name == LOAD else name for header, name in source.names.items()}
        for derived in gas.derived():
            conditions = (getattr(gas, key) for key in derived.change.needs)
            headers = [derived.header, derived.is_mass and gas.flow, *conditions]
            yield derived.variable, [names[header] for header in headers if header in names]


def verdicts(record: Record, exclude: Sequence[SpanBlock] = (), keep: Sequence[SpanBlock] = ()) -> Iterator[Columns]:
    """A study goes by what could be told at the time, so a row may have a basis for studies and no reason."""
    found: dict[str, list[tuple[Mask, str | None, str | None]]] = defaultdict(list)
    suspect_then, excluded, kept = (defaultdict[str, Mask](lambda: np.zeros(len(record), bool)) for _ in range(3))
    starts = record.starts()
    for blocks, masks in ((exclude, excluded), (keep, kept)):
        for block in blocks:
            variable = GENERATION if block.variable == LOAD else block.variable
            is_named = (starts + record.hours > np.datetime64(block.start)) & (starts < np.datetime64(block.end))
            if not (is_named := is_named & ~np.isnan(record.get(variable))).any():
                step = np.array([block.start], "datetime64[h]").astype(int) // record.hours
                yield {
                    "step": step,
                    "variable": block.variable,
                    "unmatched": "exclude" if masks is excluded else "keep",
                }
                continue
            masks[variable] |= is_named
            if masks is excluded:
                found[variable].append((is_named, "excluded", block.reason))

    # Readings under `keep` may be unlike the rest, so no other reading is compared with them.
    screened = record.without(excluded).without(kept)
    for variable, mask, note in [(name, mask, note) for name in found for mask, _, note in found[name]]:
        for derived, is_derived in record.derived_from(variable, mask, screened.values):
            found[derived].append((is_derived, "excluded", note))
            excluded[derived] |= is_derived
    screened = screened.without(excluded)
    for variable, reason, mask in Screen(screened, has_hindsight=True).verdicts():
        found[variable].append((mask, reason, None))
    if len(record) > record.periods(HOURS_TO_JUDGE):
        at_the_time = Screen(screened, has_hindsight=False)
        for variable, _, mask in at_the_time.verdicts():
            suspect_then[variable] |= mask
            excluded[variable] |= mask & at_the_time.is_out_of_range(variable)

    for variable in sorted({*found, *suspect_then}):
        reasons, notes = np.full((2, len(record)), None)
        for mask, why, note in found[variable]:
            reasons[mask], notes[mask] = why, note
        # An estimate may be an input, but never a target. Only its own channel may rule an input out.
        bases = np.where(suspect_then[variable], "estimated", np.take(BASES, record.bases[variable]))
        rows = np.flatnonzero(reasons.astype(bool) | suspect_then[variable])
        yield {
            "step": record.steps[rows],
            "variable": variable,
            "value": record.reported[variable][rows],
            "reason": reasons[rows],
            "note": notes[rows],
            "basis_for_studies": np.where(excluded[variable], "suspect", bases)[rows],
        }
