"""Derives a stack's masses and corrected concentrations, instant by instant and before anything is averaged."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from stackhouse.ingest.mapping.rollup import Layer, Overlay, Pieces, cuts_of
from stackhouse.ingest.mapping.spans import HOUR, SLACK
from stackhouse.ingest.mapping.stored import Series
from stackhouse.settings.flue_gas import Derived
from stackhouse.variables import describe
from stackhouse.variables.gases import CONDITIONS

Problem = tuple[str, str, str, np.ndarray]  # a finding's kind, its text, its action and its rows
UNKNOWN = "left unknown"


class Derivation:
    """One unit's readings by header, from all the files of an entry, cut into the same pieces of time."""

    def __init__(self, layers: dict[str, list[Layer]]) -> None:
        every = [layer for own in layers.values() for layer in own]
        self._layers, self._source, self._cuts = layers, every[0][0].source, cuts_of(every)
        self._pieces = {header: Overlay(own, self._cuts).pieces() for header, own in layers.items()}
        assert self._source.flue_gas
        self._gas = self._source.flue_gas

    def series(self) -> Iterator[tuple[Series, list[Problem]]]:
        conditions = {key: self._condition(key) for key in CONDITIONS if getattr(self._gas, key)}
        for derived in self._gas.derived():
            if derived.header in self._layers and (self._gas.flow in self._layers or not derived.is_mass):
                yield from self._of_variable(derived, conditions)

    def _of_variable(
        self, derived: Derived, conditions: dict[str, np.ndarray]
    ) -> Iterator[tuple[Series, list[Problem]]]:
        headers = [derived.header, *([self._gas.flow] if derived.is_mass and self._gas.flow else [])]
        terms = [self._pieces[header] for header in headers]
        measured = np.prod([term.value for term in terms], axis=0)
        values = measured * derived.change.factor(conditions) * derived.scale
        is_off = np.any([term.is_off for term in terms], axis=0)
        is_read = np.isfinite(measured + sum(conditions[key] for key in derived.change.needs)) & ~is_off
        is_impossible = describe(derived.variable).is_implausible(values)
        name = derived.variable
        findings = {
            ("o2_near_air", f"O2 is too near that of air to give {name}", UNKNOWN): is_read & np.isnan(values),
            ("impossible_value", f"{name} comes out beyond its possible range", UNKNOWN): is_read & is_impossible,
        }
        values[is_impossible] = np.nan
        # A stack that is off emits nothing, and the air in it says nothing of the unit's concentration.
        values[is_off] = np.nan_to_num(values[is_off]) if derived.is_mass else np.nan

        # A product of averages over hours on and off, or at high and low load, is not the average of the products.
        is_coarse = np.any([term.row_seconds > HOUR * SLACK for term in terms], axis=0)
        is_estimate = is_coarse & (derived.is_mass or bool(derived.change.needs))
        if derived.is_mass:
            problem = (
                f"{name} is a product of means over more than an hour. It is right only if the concentration is"
                " the mean of the running time, and the flow that of the whole row. Use hourly rows if you have them"
            )
            findings["long_means", problem, "kept, as estimated"] = is_coarse & (values > 0)
        origins, origin, rows = self._origins(headers, terms)
        starts, ends, kind = self._cuts[:-1], self._cuts[1:], "rate" if derived.is_mass else "level"
        groups = pd.DataFrame({"origin": origin, "is_estimate": is_estimate}).groupby(["origin", "is_estimate"])
        for (number, estimated), at in groups.indices.items():
            if number >= 0:
                arrays = {
                    "starts": starts,
                    "ends": ends,
                    "rows": rows,
                    "values": values,
                    "is_off": is_off & derived.is_mass,
                }
                labels = {"variable": derived.variable, "kind": kind, "is_open": False, "is_estimate": estimated}
                problems = [
                    (*words, np.unique(rows[at][found[at]])) for words, found in findings.items() if found[at].any()
                ]
                yield replace(origins[number], **arrays, **labels)[at], problems

    def _origins(self, headers: list[str], terms: list[Pieces]) -> tuple[list[Series], np.ndarray, np.ndarray]:
        """The series and row that each piece is attributed to: the concentration's, and otherwise the flow's."""
        origins: list[Series] = []
        origin, rows = np.full((2, len(self._cuts) - 1), -1)
        for header, term in zip(headers, terms, strict=True):
            is_new = (origin < 0) & (term.layer >= 0)
            origin[is_new], rows[is_new] = term.layer[is_new] + len(origins), term.row[is_new]
            origins += [series for series, _ in self._layers[header]]
        return origins, origin, rows

    def _condition(self, key: str) -> np.ndarray:
        if (header := getattr(self._gas, key)) in self._pieces:
            return self._pieces[header].value
        return np.full(len(self._cuts) - 1, np.nan if header in self._source.columns else self._gas.fixed_value(key))
