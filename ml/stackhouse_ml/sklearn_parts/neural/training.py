"""The training loop that the sequence networks share."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import chain, count, islice
from math import ceil
from typing import Protocol

import numpy as np
import pandas as pd
import torch

from stackhouse_ml.series import Floats

VALIDATION_SHARE, MAX_VALIDATION_ROWS = 0.1, 500
CHECKS = 15  # how often the validation error is measured in a full run
BLOCK_ROWS = 2048

torch.set_num_threads(1)  # entities run side by side, and sums must not depend on the number of cores


class TrainingSettings(Protocol):
    learning_rate: float
    epochs: int
    batches: int
    batch_size: int
    patience: int


@contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(np.random.default_rng(seed).integers(2**31))
        yield


def train(network: torch.nn.Module, X: Floats, y: Floats, settings: TrainingSettings) -> pd.DataFrame:
    """Leaves `network` with its best weights. Returns the training and validation RMSE, indexed by batches done."""
    held = min(ceil(len(X) * VALIDATION_SHARE), MAX_VALIDATION_ROWS)
    inputs, target = torch.tensor(X[:-held], dtype=torch.float32), torch.tensor(y[:-held], dtype=torch.float32)
    total = min(settings.batches, settings.epochs * ceil(len(inputs) / settings.batch_size))
    batches = chain.from_iterable(torch.randperm(len(inputs)).split(settings.batch_size) for _ in count())
    optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, total)

    errors, losses = {}, []
    best, best_error, checks_since = deepcopy(network.state_dict()), np.inf, 0
    for done, rows in enumerate(islice(batches, total), start=1):
        network.train()
        optimiser.zero_grad()
        loss = torch.nn.functional.mse_loss(network(inputs[rows]), target[rows])
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if done % ceil(total / CHECKS) and done < total:
            continue
        error = np.sqrt(np.mean((run(network, X[-held:]) - y[-held:]) ** 2))
        errors[done], losses = {"training": np.sqrt(np.mean(losses)), "validation": error}, []
        if error < best_error:
            best, best_error, checks_since = deepcopy(network.state_dict()), error, 0
        elif (checks_since := checks_since + 1) >= settings.patience:
            break
    network.load_state_dict(best)
    return pd.DataFrame.from_dict(errors, orient="index")


def run(network: torch.nn.Module, X: Floats) -> Floats:
    network.eval()
    with torch.no_grad():
        blocks = torch.tensor(X, dtype=torch.float32).split(BLOCK_ROWS)
        return torch.cat([network(block) for block in blocks]).numpy().astype(float)
