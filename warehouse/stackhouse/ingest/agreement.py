"""Checks across files: a variable that is in two units of measure, and a series that jumps a thousandfold."""

import numpy as np
import pandas as pd
import pyarrow as pa

from stackhouse.errors import UserError
from stackhouse.variables import catalogue, describe
from stackhouse.variables.units import to_unit

MIN_JUMP = 200  # a series that changes this many times from one file to the next gets a finding


def agreed_variables(columns: pa.Table) -> pd.DataFrame:
    """The catalogue: the seed, and what the files and settings say of the user's own variables."""
    variables = {name: vars(variable) for name, variable in catalogue().items()}
    first: dict[tuple[str | None, str], dict[str, str]] = {}
    problems = {}
    # Plant files come last, so that their roll-up wins. Only their totals depend on it.
    for row in sorted(columns.to_pylist(), key=lambda row: row["dataset"] is None):
        name, other = row["variable"], first.setdefault((row["dataset"], row["variable"]), row)
        if row["roll_up"] != other["roll_up"] or not _are_same_unit(row["unit"], other["unit"]):
            problems[name] = (
                f"{name} is a {_described(other)}, but a {_described(row)}. Give each its own `name:`, or both one"
                " that ends in a unit, such as _tonnes, and the same `roll_up:`."
            )
        if name not in catalogue():
            variables[name] = vars(describe(name)) | {"unit": row["unit"] or other["unit"], "roll_up": row["roll_up"]}
    if problems:
        raise UserError("\n".join(problems.values()))
    return pd.DataFrame(variables.values())


def jumps_of_scale(sizes: pd.DataFrame) -> pd.DataFrame:
    """A finding for each jump. One that can only be a change of unit is refused, since either file may be wrong."""
    sizes = sizes.sort_values(["start", "file_order"])
    earlier = sizes.groupby(["entry", "entity", "variable"])[["file", "last_size"]].shift()
    steps = sizes.assign(other=earlier["file"], digits=np.log10(sizes["first_size"] / earlier["last_size"]).abs())
    steps = steps.dropna(subset="digits").assign(is_jump=lambda rows: rows["digits"] >= np.log10(MIN_JUMP))
    # In an outage, all of an entity's variables fall together. A change of unit hits one variable of most entities.
    is_alone = steps.groupby(["file", "entity"])["is_jump"].transform(lambda own: len(own) == 1 or not own.all())
    is_thousands = steps["is_jump"] & (((steps["digits"] + 1.5) % 3 - 1.5).abs() < 0.15) & is_alone
    is_shared = is_thousands.groupby([steps["file"], steps["variable"]]).transform("mean") > 0.5
    jumps = steps[steps["is_jump"]]
    if refusals := [
        f"data/{row.file} and data/{row.other} differ about {1000 ** round(row.digits / 3):,}-fold in {row.variable}"
        f" of {row.entity}, as if in different units. Give each an entry under `sources:`, with its own `unit:`."
        for row in steps[is_thousands & is_shared].drop_duplicates(["file", "variable"]).itertuples()
    ]:
        raise UserError("\n".join(refusals))
    problems = [f"{row.variable} differs {10**row.digits:,.0f}-fold from {row.other}" for row in jumps.itertuples()]
    return jumps[["file", "entity"]].assign(kind="scale_jump", problem=problems, action="kept as reported")


def _described(column: dict[str, str]) -> str:
    return f"{column['roll_up']} of {column['unit'] or 'plain numbers'} in data/{column['file']}"


def _are_same_unit(one: str | None, other: str | None) -> bool:
    return not one or not other or one == other or (to_unit(one) is not None and to_unit(one) == to_unit(other))
