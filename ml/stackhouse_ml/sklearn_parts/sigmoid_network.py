"""A network with one sigmoid layer, as a flat vector of weights, trained by Levenberg-Marquardt or a swarm.

`X` carries a last column of ones. The weights are the hidden layer's, row by row, then the output's, then its bias.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

from stackhouse_ml.series import Floats

FIRST_DAMPING, MIN_DAMPING, MAX_DAMPING = 1e-2, 1e-9, 1e6
TOLERANCE = 1e-4  # the share of the loss that an epoch must remove for training to go on
BLOCK_ROWS = 4096
INERTIA, ACCELERATION = 0.729, 1.494  # Clerc's constriction values, under which a swarm settles


def initial_weights(inputs: int, hidden: int, rng: np.random.Generator) -> Floats:
    return np.concatenate([rng.normal(0, inputs**-0.5, inputs * hidden), rng.normal(0, hidden**-0.5, hidden + 1)])


def outputs(weights: Floats, X: Floats) -> Floats:
    """For one vector of weights, or for a row of outputs from each row of a matrix of them."""
    first, second, bias = _layers(weights, X.shape[1])
    return (expit(X @ first) @ second[..., None])[..., 0] + bias


def jacobian(weights: Floats, X: Floats) -> Floats:
    first, second, _ = _layers(weights, X.shape[1])
    active = expit(X @ first)
    slopes = X[:, :, None] * (active * (1 - active) * second)[:, None, :]
    return np.column_stack([slopes.reshape(len(X), -1), active, np.ones(len(X))])


def loss(weights: Floats, X: Floats, y: Floats, decay: float) -> Floats:
    return np.mean((outputs(weights, X) - y) ** 2, axis=-1) + decay * np.sum(weights**2, axis=-1)


def levenberg_marquardt(weights: Floats, X: Floats, y: Floats, epochs: int, decay: float) -> list[Floats]:
    """The weights at the start and after each epoch."""
    path, damping, current = [weights], FIRST_DAMPING, loss(weights, X, y, decay)
    identity = np.eye(len(weights))
    for _ in range(epochs):
        curvature, descent = decay * identity, -decay * weights
        for start in range(0, len(X), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            slopes = jacobian(weights, X[block])
            curvature += slopes.T @ slopes / len(X)
            descent += slopes.T @ (y[block] - outputs(weights, X[block])) / len(X)
        while True:
            proposed = weights + cho_solve(cho_factor(curvature + damping * identity), descent)
            if (reached := loss(proposed, X, y, decay)) < current:
                break
            if (damping := damping * 10) > MAX_DAMPING:
                return path
        path.append(weights := proposed)
        if reached > current * (1 - TOLERANCE):
            break
        current, damping = reached, max(damping / 10, MIN_DAMPING)
    return path


def _layers(weights: Floats, inputs: int) -> tuple[Floats, Floats, Floats]:
    hidden = (weights.shape[-1] - 1) // (inputs + 1)
    first = weights[..., : inputs * hidden].reshape(*weights.shape[:-1], inputs, hidden)
    return first, weights[..., inputs * hidden : -1], weights[..., -1:]


def particle_swarm(
    cost: Callable[[Floats], Floats], positions: Floats, iterations: int, rng: np.random.Generator
) -> list[Floats]:
    """The swarm's best position at the start and after each iteration. `cost` takes a row for each particle."""
    velocities = np.zeros_like(positions)
    bests, best_costs = positions.copy(), cost(positions)
    path = [bests[best_costs.argmin()].copy()]
    for _ in range(iterations):
        own, shared = ACCELERATION * rng.random((2, *positions.shape))
        velocities = INERTIA * velocities + own * (bests - positions) + shared * (path[-1] - positions)
        positions = positions + velocities
        costs = cost(positions)
        improved = costs < best_costs
        bests[improved], best_costs[improved] = positions[improved], costs[improved]
        path.append(bests[best_costs.argmin()].copy())
    return path
