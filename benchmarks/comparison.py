"""What each of the reader's choices buys against the classic methods. Prints Markdown rows.

python benchmarks/comparison.py grids
python benchmarks/comparison.py rules
python benchmarks/comparison.py tutorials            trains twelve small networks
python benchmarks/comparison.py ocr PATH/ocr_baseline.py
python benchmarks/comparison.py models [FOLDER...]   cell networks from `nonet train`
"""

import copy
import os
import runpy
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from classic import grids, repair

from nonet.lattice import Lattice
from nonet.training.digit_sets import mnist
from nonet.training.labels import Label, read_labels
from nonet.training.metrics import accuracy, confusion, macro_f1
from nonet.training.photos import labelled_lattice
from nonet.vision.cells import crops, read_cells
from nonet.vision.picture import Picture, limit_threads
from nonet.vision.reader import read_picture

DATA = Path(os.environ["NONET_DATA"])
GROUPS = {"printed": ("printed", "bent"), "filled": ("filled", "handwritten", "other-hands")}


class Case(NamedTuple):
    label: Label
    picture: Picture
    lattice: Lattice  # ours, of the grid that the reader puts first
    decoded: np.ndarray


Method = Callable[[Case], np.ndarray]  # gives 81 digits


@cache
def cases(group: str) -> list[Case]:
    labels = [
        label for name in GROUPS[group] for label in read_labels(DATA / "pictures/dev" / name)
    ]
    firsts = [(label, picture := label.picture(), read_picture(picture)[0]) for label in labels]
    return [Case(label, p, first.lattice, first.position.grid.array) for label, p, first in firsts]


def seen(case: Case, lattice: Lattice | None = None) -> np.ndarray:
    """(81, 10) from one look by our cell network, with no rules."""
    return read_cells(case.picture, lattice or case.lattice).content[:, :10]


def finding() -> Iterator[tuple[str, Method]]:
    def through(find: Callable[[np.ndarray], Lattice]) -> Method:
        def method(case: Case) -> np.ndarray:
            grey = case.picture.grey(0)
            zoom = 640 / max(grey.shape)
            small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            return seen(case, Lattice(find(small).nodes / zoom)).argmax(1)

        return method

    yield "largest contour", through(grids.by_contour)
    yield "contour and Hough lines", through(grids.by_contour_and_lines)
    yield "our lattice", lambda case: seen(case).argmax(1)


def rules() -> Iterator[tuple[str, Method]]:
    yield "not at all", lambda case: seen(case).argmax(1)
    yield "greedy repair", lambda case: repair.greedy_repair(seen(case))
    yield "our decoder", lambda case: case.decoded


def tutorials() -> Iterator[tuple[str, Method]]:
    import torch
    from classic import cells

    torch.manual_seed(0)
    folders = sorted((DATA / "pictures/train").iterdir())
    boards, digits = [], []
    for label in (label for folder in folders for label in read_labels(folder)):
        if lattice := labelled_lattice(picture := label.picture(), label):
            boards.append(crops(picture, lattice, cells.VIEW))
            digits.append(label.digits.array)
    samples = mnist(DATA / "digits", "train")
    scans = np.array([sample.shape * (sample.digit > 0) for sample in samples]) / 255  # 0 is blank
    scan_digits = np.array([sample.digit for sample in samples])

    for prepare in (cells.thresholded, cells.raw):
        photos = np.concatenate([prepare(board) for board in boards]), np.concatenate(digits)
        for make, epochs in ((cells.dense, 8), (cells.lenet, 2)):
            images = scans.round() if prepare is cells.thresholded else scans
            on_mnist = cells.fit(make(), images, scan_digits, epochs)
            for data, network in (
                ("MNIST only", on_mnist),
                ("photos only", cells.fit(make(), *photos, epochs)),
                ("MNIST, then photos", cells.fit(copy.deepcopy(on_mnist), *photos, epochs)),
            ):

                def method(case: Case, network=network, prepare=prepare) -> np.ndarray:
                    images = prepare(crops(case.picture, case.lattice, cells.VIEW))
                    return cells.probabilities(network, images).argmax(1)

                yield f"{make.__name__}, {prepare.__name__}, {data}", method


def ocr(script: str) -> Iterator[tuple[str, Method]]:
    """The baseline's recogniser, on the board as our lattice flattens it."""
    from nonet.lattice import blend

    baseline = runpy.run_path(script)
    recogniser, read = (
        baseline["RapidOCR"](params={"Global.log_level": "error"})._load_rec_model(),
        baseline["read"],
    )
    side = baseline["CELL"]

    def method(case: Case) -> np.ndarray:
        board = case.picture.flatten(case.lattice, blend((np.arange(9 * side) + 0.5) / side), side)
        read.__globals__["flatten"] = lambda _: board[..., ::-1].copy()
        return np.array([int(c) for c in read(str(case.label.path), recogniser).replace(".", "0")])

    yield "general OCR", method


def models(*folders: str) -> Iterator[tuple[str, Method]]:
    for folder in ("", *folders):
        os.environ["NONET_MODELS"] = folder
        yield folder or "shipped", lambda case: seen(case).argmax(1)


def main() -> None:
    limit_threads()
    parts = {"grids": finding, "rules": rules, "tutorials": tutorials, "ocr": ocr, "models": models}
    for name, method in parts[sys.argv[1]](*sys.argv[2:]):
        row = [name]
        for group in GROUPS:
            truth = np.array([case.label.digits.array for case in cases(group)])
            guess = np.array([method(case) for case in cases(group)])
            counts, boards = confusion(truth, guess), (truth == guess).all(1).mean()
            row += [f"{accuracy(counts):.2%}", f"{boards:.1%}", f"{macro_f1(counts):.4f}"]
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
