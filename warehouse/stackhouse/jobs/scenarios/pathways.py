"""Matches the scenarios and targets of the settings, or the default scenarios, to the regional studies."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import combinations

import pandas as pd

from stackhouse.errors import UserError
from stackhouse.jobs.scenarios.defaults import default_rates
from stackhouse.jobs.scenarios.matching import identity_of, studies_for
from stackhouse.jobs.scenarios.outside import OutsideData
from stackhouse.jobs.studies.plan import PlannedStudy
from stackhouse.names import listed
from stackhouse.region_names import find_region
from stackhouse_ml.scenarios.kaya import COAL_SHARE, CURRENT_PRICES, Identity
from stackhouse_ml.scenarios.question import Question
from stackhouse_ml.scenarios.results import note
from stackhouse_ml.scenarios.spec import TOTAL, Pathway, Rate, Scenarios, Target
from stackhouse_ml.tables import Results

DECOAL = "aggressive_decoal"


def questions_by_study(
    spec: Scenarios, studies: Sequence[PlannedStudy], defaults: pd.DataFrame, outside: OutsideData, results: Results
) -> dict[str, Question]:
    """`defaults` is the seed of default scenarios."""
    questions = {planned.study.name: Question(identity_of(planned.study)) for planned in studies}
    matcher = _Matcher(spec, studies, defaults, outside, results, questions)
    for pathway in spec.pathways or []:
        matcher.add_pathway(pathway)
    for name in matcher.default_names if spec.pathways is None and studies else []:
        matcher.add_pathway(Pathway(name=name))
    for target in spec.targets:
        matcher.add_target(target)
    for study, question in questions.items():
        if roleless := [name for name in question.identity.others if name not in question.identity.roles.values()]:
            message = f"Drivers with no role in {study}: {listed(roleless)}. They move a path only when given a rate."
            note(results, message, is_skipped=False, study=study)
    return questions


@dataclass(frozen=True)
class _Matcher:
    spec: Scenarios
    studies: Sequence[PlannedStudy]
    defaults: pd.DataFrame
    outside: OutsideData
    results: Results
    questions: dict[str, Question]

    @property
    def default_names(self) -> list[str]:
        return sorted(set(self.defaults["scenario"]))

    def add_pathway(self, pathway: Pathway) -> None:
        rates, base = pathway.rates or [], pathway.based_on or (pathway.name if pathway.rates is None else None)
        having = [own for own in self.studies if base in [None, *self.default_names, *self._pathways(own)]]
        if self.studies and not any(pathway.study in (None, own.study.name) for own in having) and base:
            fault = f"is based on '{base}', which is no earlier pathway" if pathway.based_on else "has no `rates`"
            if pathway.study is None or pathway.study in self.questions:
                fix = f"Give it rates, or name one of: {', '.join(self.default_names)}"
                raise UserError(f"scenarios: '{pathway.name}' {fault}. {fix}")
        matched = studies_for(pathway, [rate.driver for rate in rates], having or self.studies, self.results)
        regions = self._regions(pathway, [name for rate in rates for name in rate.regions or []], matched)
        for planned in matched:
            question = self.questions[planned.study.name]
            own = [self._rate(rate, planned, regions[planned.study.name]) for rate in rates]
            _check_overlaps(pathway, own, question.identity)
            question.pathways[pathway.name] = [*self._inherited(pathway, base, planned), *own]
        self.outside.check_regions(pathway, [rate for own in matched for rate in self._pathways(own)[pathway.name]])

    def add_target(self, target: Target) -> None:
        matched = studies_for(target, [name for name in (target.per, target.lever) if name], self.studies, self.results)
        regions = self._regions(target, [name for name in target.regions or [] if name != TOTAL], matched)
        for planned in matched:
            question, names = self.questions[planned.study.name], regions[planned.study.name] | {TOTAL: TOTAL}
            per, lever = (name and question.identity.lever(name) for name in (target.per, target.lever))
            if per and per not in (drivers := question.identity.quantities[:-1]):
                raise UserError(
                    f"scenarios: the target '{target.name}' is per {per}, but an intensity is per population, GDP or "
                    f"energy. The study '{planned.study.name}' has: {', '.join(drivers) or 'none of them'}"
                )
            if per and per != target.per and target.cut_percent is not None and CURRENT_PRICES.search(per):
                raise UserError(
                    f"scenarios: the target '{target.name}' is per {target.per}, which in the study "
                    f"'{planned.study.name}' is {per}, so inflation would count as a cut. Give the study GDP in "
                    f"constant prices, or write `per: {per}` if you mean that"
                )
            own = target.regions and [names.get(name, name) for name in target.regions]
            question.targets.append(target.model_copy(update={"per": per, "lever": lever, "regions": own}))

    def _pathways(self, planned: PlannedStudy) -> dict[str, list[Rate]]:
        return self.questions[planned.study.name].pathways

    def _inherited(self, pathway: Pathway, base: str | None, planned: PlannedStudy) -> list[Rate]:
        question = self.questions[planned.study.name]
        if base is None or base in question.pathways:
            return question.pathways.get(base or "", [])
        if base == DECOAL and COAL_SHARE not in question.identity.roles:
            message = "The study has no coal share, so the scenario leaves the fuel mix on its trend."
            note(self.results, message, is_skipped=False, study=planned.study.name, scenario=pathway.name)
        return default_rates(self.defaults, base, question.identity, self.spec)

    def _rate(self, rate: Rate, planned: PlannedStudy, names: dict[str, str]) -> Rate:
        driver = self.questions[planned.study.name].identity.lever(rate.driver)
        regions = rate.regions and [names.get(name, name) for name in rate.regions]
        own = rate.model_copy(update={"driver": driver, "regions": regions})
        return self.outside.loaded(own, planned.entities) if rate.path else own

    def _regions(
        self, case: Pathway | Target, names: Sequence[str], studies: Sequence[PlannedStudy]
    ) -> dict[str, dict[str, str]]:
        """For each study, its own spelling of those of `names` that it has."""
        found = {}
        for planned in studies:
            regions = {*planned.entities, *planned.skipped}
            spellings = {name: find_region(name, regions, self.outside.aliases) for name in set(names)}
            found[planned.study.name] = {name: region for name, region in spellings.items() if region}
        for name in (name for name in names if not any(name in own for own in found.values())):
            close = get_close_matches(name, {entity for planned in studies for entity in planned.entities}, cutoff=0)
            raise UserError(
                f"scenarios: '{case.name}' names '{name}', which is not one of the study's regions. "
                f"The closest are: {', '.join(close)}"
            )
        return found


def _check_overlaps(pathway: Pathway, rates: Sequence[Rate], identity: Identity) -> None:
    """Of two rates on one lever the later wins. Rates on a quantity and on its factor are more likely both meant."""
    for one, other in combinations(rates, 2):
        if (
            one.driver != other.driver
            and identity.slot(one.driver) == identity.slot(other.driver)
            and set(one.regions or [TOTAL]) & set(other.regions or [TOTAL])
            and max(one.years.start, other.years.start) < min(one.years.stop, other.years.stop)
        ):
            raise UserError(
                f"scenarios: '{pathway.name}' has rates on {one.driver} and on {other.driver} in the same years, but "
                "each follows from the other. Remove one, or part them with `from` and `to`"
            )
