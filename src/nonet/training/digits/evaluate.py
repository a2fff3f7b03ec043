"""How well a digit network reads labelled digits, and where it goes wrong."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from nonet.arrays import Array
from nonet.digits.labelled import Labelled
from nonet.files import replacing
from nonet.training.metrics import accuracy, confusion, macro_f1


class Report:
    def __init__(self, digits: Labelled, probabilities: Array) -> None:
        self.digits, self.probabilities = digits, probabilities
        self.guesses = probabilities.argmax(1)
        self.counts = confusion(digits.labels, self.guesses)
        wrong = np.flatnonzero(self.guesses != digits.labels)
        # The worst mistake is the one that gave the right digit the least chance.
        self.wrong = wrong[np.argsort(probabilities[wrong, digits.labels[wrong]], kind="stable")]

    def record(self, worst: int) -> dict[str, Any]:
        return {
            "digits": len(self.digits),
            "mistakes": len(self.wrong),
            "accuracy": accuracy(self.counts),
            "macro_f1": macro_f1(self.counts),
            "confusion": self.counts.tolist(),
            "worst": [
                {
                    "name": str(self.digits.names[index]),
                    "label": int(self.digits.labels[index]),
                    "digit": int(self.guesses[index]),
                    "probability": round(float(self.probabilities[index].max()), 6),
                }
                for index in self.wrong[:worst]
            ],
        }

    def draw(self, folder: Path) -> Iterator[Path]:
        """Only this needs the train extra."""
        from nonet.training.plots import plot_confusion, plot_sheet

        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path := folder / "digits-confusion.png") as partial:
            plot_confusion(self.counts, list("0123456789"), partial)
        yield path
        pictures = [
            (
                np.dstack([255 - self.digits.frames[index]] * 3),
                f"{self.digits.labels[index]} read as {self.guesses[index]}, "
                f"{self.probabilities[index].max():.0%}",
            )
            for index in self.wrong
        ]
        with replacing(path := folder / "digits-mistakes.png") as partial:
            plot_sheet(pictures, partial)
        yield path
