"""Counts the rows of a sheet that were kept or set aside, and says why, for `source_files` and `data_issues`."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

LISTED_PER_KIND = 50
ROW_SET_ASIDE, VALUE_SET_ASIDE = "row set aside", "value set aside"


class Findings:
    """Lists the first findings of each kind and counts the rest, so that a bad file cannot flood the table."""

    def __init__(self) -> None:
        self._set_aside: set[int] = set()
        self._is_kept = np.zeros(0, bool)
        self._listed: list[dict[str, Any]] = []
        self._counts: Counter[tuple[str, str]] = Counter()

    def row_counts(self) -> tuple[int, int]:
        """The rows read, and those kept."""
        kept = int(self._is_kept.sum())
        return kept + sum(row >= len(self._is_kept) or not self._is_kept[row] for row in self._set_aside), kept

    def keep(self, rows: np.ndarray) -> None:
        if (missing := rows.max(initial=0) + 1 - len(self._is_kept)) > 0:
            self._is_kept = np.pad(self._is_kept, (0, max(missing, len(self._is_kept))))
        self._is_kept[rows] = True

    def add(
        self,
        kind: str,
        problem: str | Callable[[int], str],
        action: str,
        rows: np.ndarray | Sequence[Any] = (None,),
        keys: pd.DataFrame | None = None,
    ) -> None:
        """`problem` is the text, or a function from a position in `rows` to it. `keys` may have `entity` and `ts`."""
        for at, row in enumerate(rows[: max(0, LISTED_PER_KIND - self._counts[kind, action])]):
            text, where = problem if isinstance(problem, str) else problem(at), {} if keys is None else keys.iloc[at]
            place = {"source_row": row, "entity": where.get("entity") or None, "ts": where.get("ts")}
            self._listed.append(place | {"kind": kind, "problem": text, "action": action, "row_count": 1})
        self._counts[kind, action] += len(rows)
        if action == ROW_SET_ASIDE:
            self._set_aside.update(map(int, rows))

    def all(self) -> list[dict[str, Any]]:
        rest = "more findings of this kind, not listed one by one"
        return list({tuple(each.values()): each for each in self._listed}.values()) + [
            {"kind": kind, "problem": rest, "action": action, "row_count": count - LISTED_PER_KIND}
            for (kind, action), count in self._counts.items()
            if count > LISTED_PER_KIND
        ]
