"""Finds the sectors of a user's inventory that are parts of others, so that they are not counted twice."""

import re

import numpy as np
import pandas as pd

CELL = ["region", "fuel", "year"]
# As in 1.A.3 Transport, 1A3b or CRF1A3.
CODE = re.compile(
    r"(?:CRF[ _]?)?(\d+(?:\.?[A-Z]|\.\d+|(?<=[A-Z])\d+|(?<=[\d.])[a-z]|\.|(?<=[a-z.])[ivx]+)*)(?=[\s:)_-]|$)"
)
# Fewer cells than this could add up by chance.
MIN_CELLS = 5
# Rounding, and small members that are blank, keep a published subtotal from being exact in every cell.
# So it must match to within TOLERANCE, in the share MIN_AGREEMENT of the cells.
TOLERANCE, MIN_AGREEMENT = 0.002, 0.8


def parent_sectors(rows: pd.DataFrame) -> pd.Series:
    """For each of `rows` (`region, sector, fuel, year, value`), the nearest enclosing sector that has a value."""
    wide = rows.pivot_table("value", CELL, "sector", aggfunc="sum")
    parents = _by_codes(list(wide.columns)) or _by_sums(wide)
    present = pd.MultiIndex.from_frame(rows[[*CELL, "sector"]])
    nearest = rows["sector"].map(parents).astype("str")
    while (is_absent := nearest.notna() & ~pd.MultiIndex.from_frame(rows[CELL].assign(at=nearest)).isin(present)).any():
        nearest = nearest.mask(is_absent, nearest.map(parents).astype("str"))
    return nearest


def _by_codes(sectors: list[str]) -> dict[str, str]:
    found = {sector: match[1] for sector in sectors if (match := CODE.match(sector))}
    codes = {sector: tuple(re.findall(r"\d+|[A-Z]|[a-z]+", code)) for sector, code in found.items()}
    by_code = {code: sector for sector, code in codes.items()}
    around = {
        sector: [by_code[code[:n]] for n in range(len(code)) if code[:n] in by_code] for sector, code in codes.items()
    }
    return {sector: outer[-1] for sector, outer in around.items() if outer}


def _by_sums(wide: pd.DataFrame) -> dict[str, str]:
    """Each sector's parent, found by which sectors add up to it. Small ones go first, so that subtotals can nest."""
    parents: dict[str, str] = {}
    for sector in wide.abs().sum().sort_values(kind="stable").index:
        cells = wide[wide[sector].abs() > 0].fillna(0)
        shares = cells.drop(columns=[sector, *parents]).div(cells[sector], axis=0)
        parents |= dict.fromkeys(_members(shares), sector)
    return parents


def _members(shares: pd.DataFrame) -> list[str]:
    """The columns that add up to one."""
    shares = shares.loc[:, (shares != 0).any() & ((shares <= 1 + TOLERANCE).mean() >= MIN_AGREEMENT)]
    if len(shares) < MIN_CELLS or shares.shape[1] < 2:
        return []
    from scipy.optimize import nnls

    weights = nnls(shares.clip(-2, 2).to_numpy(), np.ones(len(shares)), maxiter=100 * shares.shape[1])[0]
    members = shares.loc[:, weights > 0.5]
    adds_up = (members.sum(axis=1) - 1).abs() <= TOLERANCE
    # Sectors that grow in step, or are coarsely rounded, add up in many cells if they do in one. So shares must vary.
    mixes = (members[adds_up] / TOLERANCE).round().drop_duplicates()
    return list(members.columns) if adds_up.mean() >= MIN_AGREEMENT and len(mixes) >= MIN_CELLS else []
