"""The evidence for the decoder's thresholds, from validation data alone.

    python benchmarks/thresholds.py PLOT.png

For each threshold, in nats: how many right entries per 10,000 the network prefers another digit to
by that much (they would be kept as seen, or blamed), and how many slips it would be that sure of.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from synthetic import boards

from nonet.lattice import Lattice
from nonet.training.labels import Label, read_labels
from nonet.training.photos import labelled_lattice
from nonet.training.plots import plot_reliability
from nonet.vision.cells import read_cells, read_closely
from nonet.vision.picture import Picture, limit_threads

THRESHOLDS = (3, 4, 5, 6, 7, 8)
Case = tuple[Picture, Lattice, Label]


def photos() -> Iterator[Case]:
    for folder in sorted(Path(os.environ["NONET_DATA"], "pictures/train").iterdir()):
        for label in read_labels(folder, Path(__file__).parents[1] / "labels"):
            if label.split == "validation":
                yield (picture := label.picture()), labelled_lattice(picture, label), label


def made_up(kind: str) -> Iterator[Case]:
    for scene, label in boards(kind, "validation", 200):
        yield Picture.from_array(scene.pixels), scene.lattice, label


def main() -> None:
    limit_threads()
    curves = {}
    print(f"| validation set | entries | {' | '.join(map(str, THRESHOLDS))} |")
    for name, cases in (("photos", photos()), *((k, made_up(k)) for k in ("writers", "messy"))):
        seen, truth, entered = [], [], []
        for picture, lattice, label in cases:
            seen.append(read_closely(picture, read_cells(picture, lattice)).content[:, :10])
            truth.append(label.digits.array)
            entered.append(truth[-1] != (label.givens or label.digits).array)
        seen, truth, entered = map(np.concatenate, (seen, truth, entered))
        curves[name] = seen.max(1), seen.argmax(1) == truth

        logs, right = np.log(seen[entered, 1:]), truth[entered, None] - 1
        leads = np.take_along_axis(logs, right, 1) - logs  # over each digit that it might have been
        leads = leads[right != np.arange(9)].reshape(-1, 8)
        row = [
            f"{1e4 * (leads.min(1) < -t).mean():.0f}; {(leads > t).mean():.1%}" for t in THRESHOLDS
        ]
        print(f"| {name} | {len(leads):,} | {' | '.join(row)} |")
    plot_reliability(curves, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
