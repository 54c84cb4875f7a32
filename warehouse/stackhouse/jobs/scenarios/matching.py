"""Which studies a scenario, a target or a what-if applies to."""

from collections.abc import Callable, Sequence

from stackhouse.driver_roles import roles_of
from stackhouse.errors import UserError
from stackhouse.jobs.studies.plan import PlannedStudy
from stackhouse_ml.scenarios.kaya import Identity
from stackhouse_ml.scenarios.results import note
from stackhouse_ml.scenarios.spec import Pathway, Target, WhatIf
from stackhouse_ml.study import Study
from stackhouse_ml.tables import Results


def identity_of(study: Study) -> Identity:
    return Identity.of(study.target, study.known, roles_of([study.target, *study.known]))


def studies_for(
    case: Pathway | Target | WhatIf, variables: Sequence[str], studies: Sequence[PlannedStudy], results: Results
) -> list[PlannedStudy]:
    """The study that it names, or else each one that has all of `variables`. The others get a note."""
    kind, noun = ("plant", "input") if isinstance(case, WhatIf) else ("regional", "lever")
    named = [planned for planned in studies if case.study in (None, planned.study.name)]
    if not named:
        wanted = f"the {kind} study '{case.study}'" if case.study else f"a {kind} study"
        names = ", ".join(planned.study.name for planned in studies) or "none"
        raise UserError(f"scenarios: '{case.name}' needs {wanted}. The {kind} studies are: {names}")

    def lacking(study: Study) -> list[str]:
        has: Callable[[str], object] = study.known.__contains__ if kind == "plant" else identity_of(study).lever
        return [name for name in variables if not has(name)]

    missing = {own.study.name: lacking(own.study) for own in named}
    if all(missing.values()):
        closest = min(named, key=lambda planned: len(missing[planned.study.name])).study
        offered = closest.known if kind == "plant" else identity_of(closest).levers
        raise UserError(
            f"scenarios: '{case.name}' names {missing[closest.name][0]}, which is no {noun} of the study "
            f"'{closest.name}'. Its {noun}s are: {', '.join(offered) or 'none'}. Correct the name, or add it to "
            "the study's `known`"
        )
    for study, absent in missing.items():
        if absent and isinstance(case, Target):
            message = f"The target '{case.name}' is not checked in {study}, which has no lever called {absent[0]}."
            note(results, message, is_skipped=False, study=study)
        elif absent:
            note(results, f"The study has no {noun} called {absent[0]}.", study=study, scenario=case.name)
    return [planned for planned in named if not missing[planned.study.name]]
