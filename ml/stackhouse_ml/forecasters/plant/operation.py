"""How a unit is being run, read from the known columns alone."""

from dataclasses import dataclass

import numpy as np

from stackhouse_ml.series import Aligned, Floats, Rows, Series
from stackhouse_ml.study import HOURS_PER_STEP, OPERATING_TIME, Study

LOAD, START_UP = "gross_load_mw", "is_first_running_step"
LOOK_BACK = 5  # earlier steps that trends and `cold` use
COOLING = 0.6 ** np.arange(LOOK_BACK)  # the weight in `cold` of each earlier step, the latest first


def input_names(study: Study) -> list[str]:
    return [name for name in study.known if name != OPERATING_TIME]


def transient_names(study: Study) -> list[str]:
    """The columns of `Operation.transients`."""
    return [*(f"{name}_ramp" for name in input_names(study)), START_UP]


@dataclass(frozen=True)
class Operation(Aligned):
    """Each array has a row for each of `rows`. The tables among them have a column for each of `input_names`."""

    rows: Rows
    share: Floats  # the share of the step in which the unit ran
    started: Floats  # 1 if the unit was off in the step before
    cold: Floats  # 1 after a long stop, fading to 0 over a few steps
    rates: Floats  # the inputs, with amounts scaled up to a step that ran throughout
    ramps: Floats  # change since the step before
    trends: Floats  # change against the few steps before that

    @classmethod
    def of(cls, series: Series, rows: Rows, study: Study) -> "Operation":
        names = input_names(study)
        recent = np.maximum(rows - np.arange(LOOK_BACK + 1)[:, None], 0)
        known, columns = series.known.to_numpy(float)[recent], list(series.inputs)
        share = np.ones(recent.shape)
        if study.off_is_known:
            share = known[..., columns.index(OPERATING_TIME)] / HOURS_PER_STEP[study.grain]
        rates = known[..., [columns.index(name) for name in names]]
        amounts = np.array([name in study.amounts for name in names], dtype=bool)
        rates[..., amounts] /= np.where(share > 0, share, 1)[..., None]
        # An earlier step that is missing counts as no change.
        changes = np.nan_to_num(rates[0] - rates[1:])
        cold = COOLING @ np.nan_to_num(1 - share[1:]) / COOLING.sum()
        return cls(rows, share[0], 1.0 * (share[1] == 0), cold, rates[0], changes[0], changes[1:].mean(axis=0))

    @property
    def transients(self) -> Floats:
        return np.column_stack([self.ramps, self.started])
