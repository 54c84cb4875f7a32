"""How the plant sections write and rank masses."""

import pandas as pd

from stackhouse.report.words import number

# Lists of the largest cases, where a fleet would have thousands.
LONGEST = 20
NEGLIGIBLE_SHARE = 1e-4


def tonnes(value: float, is_signed: bool = False) -> str | None:
    """Always in tonnes, so that the rows of a column compare at a glance."""
    return None if pd.isna(value) else f"{'+' if is_signed and value > 0 else ''}{number(value + 0.0)} t"


def ranked(query: str, variable: str, mass: str, within: str = "true") -> str:
    """Adds a `place` to order the rows by, among those that agree in `within`. What has no mass has no place.

    Tonnes of two gases do not compare, so the pollutants take turns: the largest of each, then the second of each.
    A mass that is a negligible part of its pollutant's total waits until the others have had their turns.
    """
    return f"""
    select listed.*,
        rank() over (partition by {variable}, {within} order by round(abs({mass}), 6) desc)
        + (abs({mass}) < {NEGLIGIBLE_SHARE} * coalesce(total, 0))::int * count(*) over () as place
    from ({query}) as listed
    left join (
        select pollutant as gas, sum(best_estimate_tonnes) as total
        from emission_ledger where chosen(unit_id) group by all
    ) on gas = split_part({variable}, '_', 1)
    """
