"""Real photos, flattened into the same boards and pages as the synthesiser makes."""

from itertools import chain

import numpy as np

from nonet.lattice import Lattice, blend
from nonet.puzzle import parse_cell
from nonet.training.labels import Label
from nonet.training.synth.board import PITCH, SIDE, UNKNOWN, Board
from nonet.training.synth.page import PAGE, Page, Place
from nonet.vision.cells import read_cells
from nonet.vision.fitting import fit, flat_lattice
from nonet.vision.locate import locate
from nonet.vision.picture import Picture
from nonet.vision.views import View

BOARD_VIEW = View(SIDE, SIDE / PITCH)
PAGE_VIEW = View(PAGE, 20)
SAME_GRID = 66  # cells that a reading must share with a label


def labelled_lattice(picture: Picture, label: Label) -> Lattice | None:
    """Corners do not show how a page bends, so the current networks fit the lines between."""
    if label.digits is None:
        return None
    if label.corners is not None:
        guess = flat_lattice(label.corners)
        found = fit(picture, guess)
        if found and np.abs(found.lattice.corners - label.corners).max() < 0.5 * guess.pitch:
            return found.lattice if found.convincing else guess
    for found in chain.from_iterable(locate(picture)):
        reading = read_cells(picture, found.lattice)
        if (reading.content.argmax(1) == label.digits.array).sum() >= SAME_GRID:
            return reading.lattice
    return None


def flatten_photo(label: Label) -> tuple[Board, Page] | None:
    picture = label.picture()
    if label.digits is None or (lattice := labelled_lattice(picture, label)) is None:
        return None
    digits = label.digits.array.astype(int)
    entered = np.full(81, UNKNOWN) if label.givens is None else 1 * (label.givens.array == 0)
    marks = np.zeros((81, 9), int)
    for name, held in (label.marks or {}).items():
        marks[parse_cell(name), np.array(held, int) - 1] = 1
    marked = marks.max(1)
    marked[[parse_cell(name) for name in label.marked]] = 1

    flat = picture.flatten(lattice, blend(BOARD_VIEW.ticks(4.5)), BOARD_VIEW.pitch)
    page = picture.flatten(lattice, blend(PAGE_VIEW.ticks(4.5)), PAGE_VIEW.pitch, grey=True)
    corner, side = PAGE / 2 - 4.5 * PAGE_VIEW.pitch, 9 * PAGE_VIEW.pitch
    place = Place(corner, corner, side, side)
    # Entries are taken to be handwritten, as the photos are of paper.
    board = Board(flat, digits, entered, entered, marked, marks, "photo")
    return board, Page(page, [place], place, real=True)
