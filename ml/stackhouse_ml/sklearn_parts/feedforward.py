"""The sigmoid network as a regressor: plain, and started by a particle swarm."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from stackhouse_ml.series import Floats
from stackhouse_ml.sklearn_parts.sigmoid_network import (
    initial_weights,
    levenberg_marquardt,
    loss,
    outputs,
    particle_swarm,
)
from stackhouse_ml.splits import sample_rows

SEED_NEIGHBOURS = 200  # the rows that each particle is adapted to
SEED_NOISE = 0.01  # the standard deviation of the noise that is added to a particle's weights


@dataclass(eq=False, repr=False)
class FeedforwardNetwork(RegressorMixin, BaseEstimator):
    """One sigmoid layer, trained by Levenberg-Marquardt."""

    hidden: PositiveInt = 30
    epochs: PositiveInt = 22
    decay: NonNegativeFloat = 1e-4
    random_state: int | None = None

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=float, y_numeric=True)
        self.scaler_ = StandardScaler().fit(X)
        self.centre_, self.scale_ = float(y.mean()), float(y.std()) or 1.0
        self.tables_: dict[str, pd.DataFrame] = {}
        self._train(self._inputs(X), (y - self.centre_) / self.scale_, np.random.default_rng(self.random_state))
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        return (
            self._outputs(self._inputs(validate_data(self, X, dtype=float, reset=False))) * self.scale_ + self.centre_
        )

    def _inputs(self, X: Floats) -> Floats:
        return np.column_stack([self.scaler_.transform(X), np.ones(len(X))])

    def _outputs(self, X: Floats) -> Floats:
        return outputs(self.weights_, X)

    def _train(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        path = levenberg_marquardt(self._start(X, y, rng), X, y, self.epochs, self.decay)
        self.weights_ = self._record("training", path, X, y)

    def _start(self, X: Floats, y: Floats, rng: np.random.Generator) -> Floats:
        return initial_weights(X.shape[1], self.hidden, rng)

    def _record(self, curve: str, path: list[Floats], X: Floats, y: Floats) -> Floats:
        """Adds a training curve with the error of each set of weights in `path`, and returns the last set."""
        errors = [self.scale_ * np.sqrt(loss(weights, X, y, 0.0)) for weights in path]
        rows = pd.DataFrame({"curve": curve, "iteration": range(len(path)), "rmse": errors})
        self.tables_["training_curves"] = pd.concat([self.tables_.get("training_curves"), rows], ignore_index=True)
        return path[-1]


@dataclass(eq=False, repr=False)
class SwarmNetwork(FeedforwardNetwork):
    """The same network, started by a swarm and corrected by the residuals of its `neighbours` nearest rows.

    The particles are a briefly trained network, each adapted to the neighbourhood of one random row. Their cost is
    taken on `swarm_rows` training rows. With no `particles`, or no `neighbours`, that step is left out.
    """

    seed_epochs: NonNegativeInt = 5
    particles: NonNegativeInt = 20
    iterations: PositiveInt = 30
    swarm_rows: PositiveInt = 1500
    neighbours: NonNegativeInt = 10

    def _start(self, X: Floats, y: Floats, rng: np.random.Generator) -> Floats:
        path = levenberg_marquardt(super()._start(X, y, rng), X, y, self.seed_epochs, self.decay)
        seed = self._record("seeding", path, X, y)
        if not self.particles:
            return seed
        anchors = X[rng.integers(len(X), size=self.particles)]
        nearby = NearestNeighbors(n_neighbors=min(SEED_NEIGHBOURS, len(X))).fit(X).kneighbors(anchors)[1]
        positions = np.array([levenberg_marquardt(seed, X[rows], y[rows], 1, self.decay)[-1] for rows in nearby])
        positions += rng.normal(0, SEED_NOISE, positions.shape)
        positions[0] = seed

        sample = sample_rows(len(X), self.swarm_rows, self.random_state)
        X, y = X[sample], y[sample]
        return self._record(
            "swarm", particle_swarm(lambda each: loss(each, X, y, self.decay), positions, self.iterations, rng), X, y
        )

    def _train(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        super()._train(X, y, rng)
        if self.neighbours:
            self.residuals_ = KNeighborsRegressor(min(self.neighbours, len(X))).fit(X, y - super()._outputs(X))

    def _outputs(self, X: Floats) -> Floats:
        return super()._outputs(X) + (self.residuals_.predict(X) if self.neighbours else 0.0)
