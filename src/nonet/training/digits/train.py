"""Train a digit network, and save it as an ONNX file, a checkpoint and its learning curves."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from nonet.digits.labelled import Labelled
from nonet.digits.recogniser import FORMAT, KIND
from nonet.files import replacing
from nonet.training.checkpoint import Checkpoint, Run
from nonet.training.digits.distortion import distorted
from nonet.training.digits.networks import BEST, DESIGNS, Classifier
from nonet.training.export import export
from nonet.training.loop import Batch, fit
from nonet.training.metrics import best_temperature
from nonet.training.plots import plot_curves

HELD_OUT = 1 / 12  # 5,000 of MNIST's 60,000
SMOOTHING = 0.05  # of the labels; the temperature takes it out of the probabilities again
FEWEST_STEPS = 300  # by default, a small set gets as many epochs as make these
FINE_TUNING = 0.25  # of the usual rate
GENTLEST = 0.35  # of the full distortion
LONG_EPOCH = 400  # steps; such an epoch is also reported half-way
MOST_REPORTS = 50
ENOUGH_TO_CALIBRATE = 1000


@dataclass(frozen=True)
class Recipe:
    """None stands for the default: the network's own, or that of the model it starts from."""

    network: str | None = None
    hidden: Sequence[int] | None = None
    epochs: int | None = None
    batch_size: int = 128
    rate: float | None = None
    shuffle: bool = True
    scale: bool = True
    seed: int = 0
    start: Path | None = None  # a saved model to fine-tune


class Epoch(NamedTuple):
    number: float
    of: int
    training: dict[str, float]  # loss and accuracy, on distorted digits
    validation: dict[str, float]

    def __str__(self) -> str:
        scores = (
            f"{name} {figures['accuracy']:.2%}, loss {figures['loss']:.4f}"
            for name, figures in (("training", self.training), ("held out", self.validation))
        )
        return f"epoch {self.number:g} of {self.of}: {'; '.join(scores)}"


class Files(NamedTuple):
    model: Path
    checkpoint: Path
    curves: Path

    @classmethod
    def beside(cls, model: Path) -> Files:
        return cls(model, model.with_suffix(".safetensors"), model.with_suffix(".png"))


def split(digits: Labelled) -> tuple[Labelled, Labelled]:
    """Training digits in their given order, and validation digits: the same ones in every run."""
    if len(digits) < 2:
        raise ValueError("training takes at least two digits, since one is held out")
    places = np.random.default_rng(0).permutation(len(digits))
    held_out = places < math.ceil(HELD_OUT * len(digits))
    return digits[~held_out], digits[held_out]


def _loss(logits: Tensor, labels: Tensor) -> dict[str, Tensor]:
    return {
        "loss": cross_entropy(logits, labels.long(), label_smoothing=SMOOTHING),
        "accuracy": (logits.argmax(1) == labels).float().mean(),
    }


def _fresh(recipe: Recipe, training: Labelled) -> Classifier:
    design = str(recipe.network or BEST)
    network = Classifier(design, recipe.hidden or DESIGNS[design].hidden)
    if recipe.scale:
        mean, spread = cv2.meanStdDev(training.frames.reshape(len(training), -1))
        network.mean.fill_(mean.item())
        network.spread.fill_(spread.item() or 1)
    return network


def _restored(recipe: Recipe, start: Path) -> tuple[Classifier, list[Run]]:
    """With its own scaling, which its weights depend on."""
    if not (path := Files.beside(start).checkpoint).is_file():
        raise ValueError(f"fine-tuning needs the checkpoint {path}, which is not there")
    checkpoint = Checkpoint.load(path)
    if checkpoint.notes.get("network") not in DESIGNS:
        raise ValueError(f"{path} was not made by nonet digits train")
    network = Classifier(checkpoint.notes["network"], json.loads(checkpoint.notes["hidden"]))
    asked = recipe.network or network.design, list(recipe.hidden or network.hidden)
    if asked != (network.design, network.hidden) or not recipe.scale:
        raise ValueError(f"{path} fixes --network, --hidden and the scaling: leave them out")
    network.load_state_dict(checkpoint.weights)
    return network, checkpoint.runs


class Student:
    """A network, the digits that it is to learn, and those that it is checked on."""

    def __init__(self, recipe: Recipe, training: Labelled, validation: Labelled) -> None:
        self.recipe, self.training, self.validation = recipe, training, validation
        torch.manual_seed(recipe.seed)
        self.network, self.runs = (
            _restored(recipe, recipe.start) if recipe.start else (_fresh(recipe, training), [])
        )
        design = DESIGNS[self.network.design]
        self.rate = recipe.rate or design.rate * (FINE_TUNING if recipe.start else 1)
        self.steps_each = math.ceil(len(training) / recipe.batch_size)
        usual = max(design.epochs, math.ceil(FEWEST_STEPS / self.steps_each))
        self.epochs = usual if recipe.epochs is None else recipe.epochs
        self.history: list[Epoch] = []

    def _severity(self, epoch: float) -> float:
        """Distortion takes epochs to pay off, so a new network's first and any last are gentle."""
        rising = 1 if self.recipe.start else max(GENTLEST, (epoch - 0.5) / 2.5)
        return min(1, rising, GENTLEST + (self.epochs - epoch) / 8)

    def _batches(self, deadline: float) -> Iterator[Batch]:
        rng, order = np.random.default_rng(self.recipe.seed), np.arange(len(self.training))
        strongest = DESIGNS[self.network.design].distortion
        for epoch in range(self.epochs):
            if self.recipe.shuffle:
                rng.shuffle(order)
            for step, rows in enumerate(np.array_split(order, self.steps_each)):
                if time.monotonic() > deadline:
                    raise TimeoutError
                strength = strongest * self._severity(epoch + step / self.steps_each)
                yield distorted(self.training.frames[rows], strength), self.training.labels[rows]

    def _held_out(self) -> list[Batch]:
        parts = np.array_split(np.arange(len(self.validation)), len(self.validation) // 251 + 1)
        return [(self.validation.frames[rows], self.validation.labels[rows]) for rows in parts]

    def learn(self, path: Path, command: str = "", deadline: float = math.inf) -> Iterator[Epoch]:
        """Train, keeping the checkpoint at `path` up to date. Past the deadline, TimeoutError."""
        notes = {"network": self.network.design, "hidden": json.dumps(self.network.hidden)}
        if not self.epochs:
            Checkpoint(self.network.state_dict(), self.runs, notes).save(path)
            return
        self.runs.append(Run(command, self.epochs * self.steps_each))
        every = self.steps_each * math.ceil(self.epochs / MOST_REPORTS)
        if every == self.steps_each >= LONG_EPOCH and every % 2 == 0:
            every //= 2
        for progress in fit(
            self.network, _loss, self._batches(deadline), self._held_out(), self.rate, self.runs,
            path, every=every, notes=notes,
        ):  # fmt: skip
            number = progress.run.done / self.steps_each
            self.history.append(Epoch(number, self.epochs, progress.training, progress.validation))
            yield self.history[-1]
        self.network.load_state_dict(Checkpoint.load(path).weights)

    @torch.no_grad()
    def save(self, files: Files) -> None:
        """Calibrate the network and export it; draw its learning curves."""
        network, batches = self.network.cpu().eval(), [frames for frames, _ in self._held_out()]
        temperature = 1.0
        if len(self.validation) >= ENOUGH_TO_CALIBRATE:
            logits = torch.cat([network(torch.from_numpy(frames)) for frames in batches])
            temperature = best_temperature(logits.numpy(), self.validation.labels)
            for parameter in network.head[-1].parameters():
                parameter.div_(temperature)
        description = {
            "network": network.design,
            "hidden": network.hidden,
            "input": "(n, 28, 28) uint8, light on dark",
            "output": "(n, 10) logits",
            "scaling": {"mean": network.mean.item(), "spread": network.spread.item()},
            "temperature": round(temperature, 3),
            "runs": [asdict(run) for run in self.runs],
        }
        notes = {"kind": KIND, "format": FORMAT, "description": json.dumps(description)}
        typical = np.random.default_rng(0).choice(self.training.frames, (8, 64))
        export(network, list(typical), files.model, notes, (-1,))
        if self.history:
            numbers, _, training, validation = zip(*self.history, strict=True)
            curves = {"training, distorted": training, "validation": validation}
            with replacing(files.curves) as partial:
                plot_curves(numbers, curves, partial)
