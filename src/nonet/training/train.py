"""Train one of the reader's networks, and export it."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import torch

from nonet.training.checkpoint import Checkpoint, Run
from nonet.training.digit_sets import Split
from nonet.training.export import export
from nonet.training.feed import Feed, spare_cores
from nonet.training.labels import Label, read_labels
from nonet.training.loop import Batch, Progress, fit
from nonet.training.material import Material
from nonet.training.photos import flatten_photo
from nonet.training.synth.board import Board
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts
from nonet.training.synth.hands import SHARES, Hands
from nonet.training.synth.page import Page
from nonet.training.synth.studio import Studio
from nonet.training.tasks import TASKS

VALIDATION_BATCHES = 30


@dataclass
class Sources:
    digits: Path | None = None  # the folder of handwritten digit sets
    photos: Sequence[Path] = ()  # labelled folders
    labels: Path | None = None  # additions to their labels
    real_share: float = 0  # of examples, from those photos
    writers: Collection[str] = tuple(SHARES)

    @cached_property
    def labelled(self) -> list[Label]:
        return [label for folder in self.photos for label in read_labels(folder, self.labels)]

    @cached_property
    def flattened(self) -> list[tuple[Label, Board, Page]]:
        """The photos in which the labelled grid is found."""
        return [(label, *flat) for label in self.labelled if (flat := flatten_photo(label))]

    def remarks(self) -> Iterator[str]:
        """What will make the networks weaker than they could be."""
        if missing := Fonts().missing:
            yield f"training without these fonts, which are not installed: {', '.join(missing)}"
        if self.digits is None:
            yield "training without --digits: handwriting will be drawn from letterforms and fonts"
        if lost := len(self.labelled) - len(self.flattened):
            yield f"leaving out {lost} of {len(self.labelled)} photos: their grid was not found"

    def material(self, split: Split, seed: str) -> Material:
        studio = Studio(Hands(Fonts(), self.digits, split, self.writers), Dice(seed))
        boards = [board for label, board, _ in self.flattened if label.split == split]
        pages = [page for label, _, page in self.flattened if label.split == split]
        return Material(studio, boards, pages, self.real_share)

    def batches(self, name: str, split: Split, seed: str) -> Iterator[Batch]:
        return TASKS[name].batches(self.material(split, seed))


def train(
    name: str,
    sources: Sources,
    folder: Path,
    command: str,
    *,
    steps: int | None = None,
    rate: float | None = None,
    join: int = 1,
    seed: int = 0,
    start: Path | None = None,
) -> Iterator[Progress]:
    """Train into `folder`: on from its checkpoint if it has one, else from `start`'s or afresh."""
    task, path = TASKS[name], folder / f"{name}.safetensors"
    torch.manual_seed(seed)
    network, runs = task.network(), [Run(command, task.steps if steps is None else steps)]
    if path.exists() or start:
        checkpoint = Checkpoint.load(start / path.name if start and not path.exists() else path)
        network.load_state_dict(checkpoint.weights)
        runs = checkpoint.runs if path.exists() else checkpoint.runs + runs

    held_out = sources.batches(name, "validation", "validation")
    validation = list(islice(held_out, VALIDATION_BATCHES))
    if runs[-1].done < runs[-1].steps:
        make = partial(sources.batches, name, "train")
        batches = Feed(make, f"{seed} {len(runs)} {runs[-1].done}", join).made_by(spare_cores())
        yield from fit(network, task.loss, batches, validation, rate or task.rate, runs, path)
        network.load_state_dict(Checkpoint.load(path).weights)
    network.cpu().eval()
    notes = {"runs": json.dumps([asdict(run) for run in runs if run.done])}
    if task.calibrate:
        notes["temperature"] = f"{task.calibrate(network, validation):.3f}"
    inputs = [inputs for inputs, _ in validation]
    export(network, inputs, path.with_suffix(".onnx"), notes, task.shape)
