"""Regions' paths, peaks and targets under each scenario, and what-ifs for units."""

import json
import math
from collections.abc import Iterator
from functools import partial

import pandas as pd

from stackhouse.region_names import Aliases
from stackhouse.report.page import Block, Choice, Section, Table, Text
from stackhouse.report.sections.scenarios import assumptions, paths, targets, what_ifs
from stackhouse.report.sections.scenarios.simulated import Simulated, title_of, with_labels
from stackhouse.report.source import Source
from stackhouse.report.study import Study, studies
from stackhouse.report.words import count, listing
from stackhouse_ml.scenarios.spec import TOTAL, Scenarios

MOST_NAMED = 6
SETTINGS = "select max(settings) as settings from runs where is_current"
STUDIES = """
select study from scenario_paths where chosen(entity)
union select study from scenario_notes
where if(entity is null, is_skipped and getvariable('entity') is null, chosen(entity))
"""
RANKED = """
select entity from scenario_paths where study = $study and chosen(entity)
group by entity, is_total order by is_total desc, arg_min(p50, (ts, scenario)) desc, entity
"""
# A note about the whole study, such as an unused driver, is only in the overview.
NOTES = """
select entity, is_skipped, message, list(scenario order by scenario) filter (scenario is not null) as scenarios
from scenario_notes
where study = $study and if(entity is null, scenario is not null or getvariable('entity') is null, chosen(entity))
group by all order by all nulls first
"""


def blocks(source: Source) -> Iterator[Block]:
    wanted = set(source.frame(STUDIES).study)
    if not wanted:
        return
    settings = source.rows(SETTINGS)[0].settings
    settings = json.loads(settings) if isinstance(settings, str) else {}
    spec, aliases = Scenarios.model_validate(settings.get("scenarios", {})), settings.get("aliases", {})
    found = [study for study in studies(source) if study.row.study in wanted]
    # Of the regional studies, the one with the most levers is open.
    found.sort(key=lambda study: len(json.loads(study.row.known)) if study.grain == "year" else math.inf, reverse=True)
    for position, study in enumerate(found):
        if study.grain == "year":
            is_folded = any(earlier.grain == "year" for earlier in found[:position])
            yield Choice(study.name, partial(_regional, study, spec, aliases), is_folded)
        else:
            yield Choice(study.name, partial(_plants, study, spec))


def _plants(study: Study, spec: Scenarios) -> Iterator[Block]:
    yield from what_ifs.blocks(study, spec)
    yield from _notes(study, study.source.frame(NOTES))


def _regional(study: Study, spec: Scenarios, aliases: Aliases) -> Iterator[Block]:
    simulated = Simulated(study, spec, aliases, list(study.source.frame(RANKED).entity))
    notes = study.source.frame(NOTES)
    if simulated.ranked:
        yield Text("A scenario is not a forecast. It shows what follows if the levers change as assumed.")
        on_total = (notes.entity == TOTAL) & notes.message.str.startswith("The total")
        yield from (Text(message, "notice") for message in notes.message[on_total])
        notes = notes[~on_total]
        yield from paths.blocks(simulated)
        yield from targets.blocks(simulated)
        yield from assumptions.blocks(simulated)
        yield from paths.every_region(simulated)
    yield from _notes(study, notes)


def _notes(study: Study, notes: pd.DataFrame) -> Iterator[Block]:
    """Each unit or region that has no path gets a row with the reason. Other notes are grouped by what they say."""
    notes = notes.assign(
        message=with_labels(notes.message, study),
        scenarios=[
            listing(map(title_of, names)) if pd.api.types.is_list_like(names) else "" for names in notes.scenarios
        ],
    )
    link = study.source.region if study.grain == "year" else study.source.unit
    skipped, others = notes[notes.is_skipped & notes.entity.notna()], notes[~notes.is_skipped | notes.entity.isna()]
    if study.source.kind in ("region", "unit"):
        for row in skipped.itertuples():
            yield Text(f"{link(row.entity)} has no path under {row.scenarios}. {row.message}", "notice")
    else:
        table = pd.DataFrame({study.noun.capitalize(): skipped.entity.map(link), "Why": skipped.message})
        title = f"{count(skipped.entity.nunique(), study.noun)} with no path"
        yield Section.of(title, [Table("The reason for each", table, "scenario_notes")], len(table) > MOST_NAMED)
    table = pd.DataFrame(
        {"Note": message, "Scenarios": scenarios or "All", "For": listing(map(link, own.dropna()), MOST_NAMED) or "All"}
        for (message, scenarios), own in others.groupby(["message", "scenarios"], sort=False).entity
    )
    yield Table("Notes on the simulation", table, "scenario_notes")
