"""The share of fully measured backtest totals above zero that lie inside their 90% interval.

python tests/benchmarks/totals.py DATA
"""

import harness
import pandas as pd
from accuracy import build_cases
from cases import CASES

BUILDS = [["co2_hourly", "nox_hourly", "co2_no_plan", "co2_daily"], ["nox_seasonal"]]
COVERAGE = """
    select study, level || ' ' || period || 's' as total,
        printf('%.0f%% of %d', 100 * avg((actual between lower_bound and upper_bound)::int), count(*)) as covered
    from prediction_totals
    where kind = 'backtest' and actual > 0 and not (level = 'fleet' and period = 'month')
    group by all"""


def main():
    arguments, frames = harness.parser(__doc__).parse_args(), []
    for names in BUILDS:
        with harness.published(build_cases(names, arguments.data, arguments.work)) as database:
            frames.append(database.sql(COVERAGE).df())
    table = pd.concat(frames).pivot(index="study", columns="total", values="covered")
    harness.print_table(table.rename(lambda name: CASES[name].title).reset_index(names="Case"))


if __name__ == "__main__":
    harness.run(main)
