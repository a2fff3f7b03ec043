"""Search a network's width, learning rate and epochs, for as long as the user can wait."""

import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import optuna

from nonet.digits.labelled import Labelled
from nonet.training.digits.networks import BEST, DESIGNS
from nonet.training.digits.train import Recipe, Student

WIDTHS = (0.5, 1.0, 1.5, 2.0)  # as multiples of the usual
RATE_REACH = 8  # times the usual, either way
LONGEST_TRIAL = 0.2  # as a share of the budget, at the usual width


class Trial(NamedTuple):
    recipe: Recipe
    accuracy: float  # on the validation digits
    loss: float


def tune(
    base: Recipe, training: Labelled, validation: Labelled, deadline: float
) -> Iterator[Trial]:
    """Each trial that ends by the deadline, which is on the monotonic clock."""
    design = DESIGNS[base.network or BEST]
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(n_startup_trials=4, seed=base.seed)
    study = optuna.create_study(sampler=sampler)
    # One epoch of the usual network comes first, and shows how many there is time for.
    study.enqueue_trial({"width": 1.0, "rate": design.rate, "epochs": 1})
    most_epochs, budget = 1, deadline - time.monotonic()

    with tempfile.TemporaryDirectory() as folder:
        while (started := time.monotonic()) < deadline:
            trial = study.ask()
            width = trial.suggest_categorical("width", WIDTHS)
            rates = design.rate / RATE_REACH, design.rate * RATE_REACH
            recipe = replace(
                base,
                hidden=[math.ceil(width * usual) for usual in base.hidden or design.hidden],
                rate=float(f"{trial.suggest_float('rate', *rates, log=True):.2g}"),
                epochs=trial.suggest_int("epochs", 1, most_epochs, log=True),
            )
            student = Student(recipe, training, validation)
            try:
                *_, last = student.learn(Path(folder, "trial.safetensors"), deadline=deadline)
            except TimeoutError:
                return
            if not trial.number:
                affordable = LONGEST_TRIAL * budget / (time.monotonic() - started)
                most_epochs = max(2, min(int(affordable), 5 * design.epochs))
            # The loss tells close trials apart, where a few digits would decide the accuracy.
            study.tell(trial, last.validation["loss"])
            yield Trial(recipe, last.validation["accuracy"], last.validation["loss"])
