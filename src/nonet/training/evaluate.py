"""Score the reader on labelled pictures."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import CELLS, EMPTY, Grid, cell_name
from nonet.result import Result, Status
from nonet.training.labels import Label, read_labels
from nonet.training.metrics import accuracy, confusion, macro_f1
from nonet.training.plots import plot_confusion, plot_sheet
from nonet.vision.cells import crops
from nonet.vision.picture import Picture
from nonet.vision.reader import read_picture
from nonet.vision.views import CELL_VIEW


class Misread(NamedTuple):
    crop: Array
    caption: str


def _likeness(result: Result, truth: Grid) -> float:
    pairs = [pair for pair in zip(result.position.grid, truth, strict=True) if pair != (".", ".")]
    return sum(a == b for a, b in pairs) / max(len(pairs), 1)


@dataclass
class Report:
    pictures: int = 0
    exact: int = 0  # every cell as labelled, or no grid where there is none
    solved: int = 0
    wrong: int = 0  # solved, with a solution that is not the puzzle's
    roles: int = 0  # givens as labelled
    uncertain: int = 0
    mistakes: int = 0
    caught: int = 0
    hidden: int = 0  # mistakes on a solved board that are not even uncertain
    blamed: int = 0  # right entries called mistakes
    cells: Array = field(default_factory=lambda: np.zeros((10, 10), int))
    misreads: list[Misread] = field(default_factory=list)

    def add(self, picture: Picture, label: Label) -> Result | None:
        """Read and score a picture. Returns the grid most like the label, if any is."""
        grids = [result for result in read_picture(picture) if result.givens]
        truth = label.digits
        same = [grid for grid in grids if truth and _likeness(grid, truth) >= 0.5]
        answers = {grid.solution for grid in same or grids if grid.status is Status.SOLVED}
        self.pictures += 1
        self.wrong += bool(answers - {label.solution})
        if truth is None:
            self.exact += not grids
            return None
        result = max(same, key=lambda grid: _likeness(grid, truth), default=None)
        read = result.position.grid if result else EMPTY
        self.exact += read == truth
        self.cells += confusion(truth.array, read.array)
        self.mistakes += len(label.mistakes)
        if result and result.lattice:
            self._add_verdict(result, label)
            cells = crops(picture, result.lattice, CELL_VIEW)
            self.misreads += [
                Misread(
                    cells[c].copy(),
                    f"{label.path.stem[-14:]}\n{cell_name(c)}: {truth[c]} as {read[c]}",
                )
                for c in CELLS
                if read[c] != truth[c]
            ]
        return result

    def _add_verdict(self, result: Result, label: Label) -> None:
        planted, reported = set(label.mistakes), set(result.mistakes)
        self.roles += result.givens == label.givens
        self.uncertain += len(result.uncertain)
        self.blamed += len(reported - planted)
        self.caught += len(reported & planted)
        if result.status is Status.SOLVED:
            self.solved += 1
            self.hidden += len(planted - reported - set(result.uncertain))

    def figures(self) -> dict[str, float]:
        return {
            "pictures": self.pictures,
            "cell accuracy": round(accuracy(self.cells), 5),
            "board accuracy": round(self.exact / max(self.pictures, 1), 5),
            "macro-F1": round(macro_f1(self.cells), 5),
            "solved": self.solved,
            "wrong answers": self.wrong,
            "uncertain cells per picture": round(self.uncertain / max(self.pictures, 1), 2),
            "labelled mistakes": self.mistakes,
            "mistakes caught": self.caught,
            "mistakes passed over": self.hidden,
            "right entries blamed": self.blamed,
        }

    def draw(self, folder: Path, name: str) -> list[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / f"{name}-confusion.png", folder / f"{name}-misread.png"]
        plot_confusion(self.cells, ["empty", *"123456789"], paths[0])
        plot_sheet(self.misreads, paths[1])
        return paths


def evaluate_folder(folder: Path) -> Report:
    report = Report()
    for label in read_labels(folder):
        report.add(label.picture(), label)
    return report
