"""Colour photographs of flat boards, cut into cells as an imperfect lattice would cut them."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.training.synth.board import MARGIN, PITCH, SIDE, Board
from nonet.training.synth.camera import compress, defocus, expose, shrink
from nonet.training.synth.dice import Dice
from nonet.vision.views import View


def shoot(board: Board, dice: Dice, coarsest: float) -> Array:
    """A square picture of the board, with cells no smaller than `coarsest` pixels."""
    image, real = board.image, board.medium == "photo"
    if dice.chance(0.12):  # the picture ends at the border, or just inside it
        cut = MARGIN + dice.randint(-6, 8)
        top, foot, left, right = (cut * dice.chance(0.6) for _ in range(4))
        kept = image[top : SIDE - foot, left : SIDE - right]
        image = cv2.copyMakeBorder(kept, top, foot, left, right, cv2.BORDER_REPLICATE)
    coarsest *= 1.4 if real else 1
    pitch = (
        dice.uniform(min(30, coarsest + 10), PITCH)
        if dice.chance(0.62)
        else dice.scale(coarsest, 36)
    )
    image = shrink(image, round(SIDE * pitch / PITCH))
    if board.medium == "app" and dice.chance(0.65):  # a screenshot
        return compress(image, dice) if dice.chance(0.4) else image
    harshness = 0.55 if real else dice.choice([0.6, 1])
    blur = (
        (0.6 if real else 1)
        * pitch
        * dice.choice([0.02, 0.03, 0.04, 0.06])
        * (11 / coarsest) ** 0.5
    )
    image = expose(defocus(image, blur, dice), dice, harshness)
    if real and dice.chance(0.3):  # few real inks and papers, so shuffle their colours
        image = cv2.transform(image, dice.arrays.permutation(np.eye(3)))
    return compress(image, dice) if dice.chance(0.5) else image


def cut(image: Array, cells: Array, view: View, dice: Dice) -> Array:
    """(cells, side, side, 3) crops that share one error of the lattice, and have one each."""
    zoom, count, slack = len(image) / SIDE, len(cells), dice.scale(0.01, 0.055)
    shape = np.eye(2) + 0.035 * (dice.normal(1, 2, 2) + 0.7 * dice.normal(count, 2, 2))
    shape *= zoom * PITCH / view.pitch * np.exp(0.03 * dice.normal(1))
    centres = np.stack([cells % 9, cells // 9], 1) + 0.5 + slack * dice.normal(count, 2)
    centres = zoom * (MARGIN + PITCH * (centres + 0.015 * dice.normal(2))) - 0.5
    matrices = np.dstack([shape, centres - shape.sum(2) * (view.side - 1) / 2])
    crops = np.empty((count, view.side, view.side, 3), np.uint8)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for crop, matrix in zip(crops, matrices, strict=True):
        cv2.warpAffine(image, matrix, crop.shape[:2], crop, flags, cv2.BORDER_REPLICATE)
    return crops


def shuffled[T](make: Callable[[], list[T]], size: int, dice: Dice) -> Iterator[list[T]]:
    """Batches of `size`, mixed so that the things of one call of `make` seldom meet."""
    waiting: list[T] = []
    while True:
        while len(waiting) < 12 * size:
            waiting += make()
        dice.shuffle(waiting)
        yield [waiting.pop() for _ in range(size)]
