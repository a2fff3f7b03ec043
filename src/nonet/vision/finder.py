"""Rough corners for whatever looks like a grid."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import quad_area
from nonet.probability import sigmoid
from nonet.vision import networks
from nonet.vision.picture import Picture, level_for
from nonet.vision.views import FINDER_REACH, FINDER_SIDE, FINDER_STRIDE, local_contrast

VOTING = 0.3  # how sure a pixel must be that it is in the middle of a grid
MOST_GRIDS = 30
TURNS = (np.arange(4)[:, None] + np.arange(4)) % 4  # the four cyclic orders of four corners


class Window(NamedTuple):
    """A part of the picture, and how many of the finder's pixels its longer side fills."""

    left: int
    top: int
    width: int
    height: int
    side: int = FINDER_SIDE


def tiles(picture: Picture, share: float) -> list[Window]:
    """Windows whose side is that share of the picture's longer one, overlapping by half."""
    side = max(1, round(share * max(picture.width, picture.height)))

    def starts(length: int) -> list[int]:
        spare = max(0, length - side)
        return list(np.linspace(0, spare, 1 + round(2 * spare / side + 0.3)).astype(int))

    size = min(side, picture.width), min(side, picture.height)
    return [Window(*at, *size) for at in product(starts(picture.width), starts(picture.height))]


def find(picture: Picture, window: Window) -> Iterator[Array]:
    """(4, 2) corners, clockwise from the top left, for each likely grid; the surest first."""
    step = max(window.width, window.height) / window.side
    level = level_for(step / 1.25)
    left, top, width, height = (side >> level for side in window[:4])
    grey = picture.grey(level)[top : top + height + 1, left : left + width + 1]
    size = np.maximum(np.round(np.array(window[2:4]) / step), 1).astype(int)
    x, y = margin = (FINDER_SIDE - size) // 2
    view = np.zeros((1, FINDER_SIDE, FINDER_SIDE), np.float32)
    if grey.size:
        view[0, y : y + size[1], x : x + size[0]] = local_contrast(cv2.resize(grey, tuple(size)))
    for corners in _tally(networks.run("finder", view)[0]):
        yield _from_top_left((corners - margin) * step + window[:2])


def _tally(answer: Array) -> Iterator[Array]:
    """Average the votes that agree on a centre, which tells touching grids apart."""
    sureness = sigmoid(answer[0])
    rows, columns = np.nonzero(sureness > VOTING)
    voters = (np.stack([columns, rows], 1) + 0.5) * FINDER_STRIDE
    votes = answer[1:, rows, columns].T.reshape(-1, 4, 2) * FINDER_REACH + voters[:, None]
    centres, weights = votes.mean(1), sureness[rows, columns] ** 4
    for _ in range(MOST_GRIDS):
        if not weights.any():
            return
        leader = weights.argmax()
        side = abs(quad_area(votes[leader])) ** 0.5 + FINDER_STRIDE
        apart = np.abs(centres - centres[leader]).max(1) / side
        agree = apart < 0.1
        orders = votes[agree][:, TURNS]
        nearest = np.abs(orders - votes[leader]).sum((2, 3)).argmin(1)
        aligned = orders[np.arange(len(orders)), nearest]
        yield np.tensordot(weights[agree] / weights[agree].sum(), aligned, 1)
        weights[apart < 0.4] = 0


def _from_top_left(corners: Array) -> Array:
    corners = corners if quad_area(corners) > 0 else corners[::-1]
    edges = corners[TURNS[1]] - corners
    heading = np.abs(np.arctan2(edges[:, 1], edges[:, 0]))
    return np.asarray(corners[TURNS[heading.argmin()]], np.float32)
