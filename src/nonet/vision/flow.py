"""Following a grid from frame to frame by its looks alone, far faster than any network."""

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import Lattice, blend, mesh, project
from nonet.puzzle import FEWEST_GIVENS
from nonet.vision.picture import Picture
from nonet.vision.views import View, local_contrast

VIEW = View(132, 11)  # the grid, and a cell all round
WEIGHTS = blend(VIEW.ticks(4.5))
LANDMARKS = mesh(np.linspace(0.5, 8.5, 5)).reshape(-1, 2)
IN_VIEW = (LANDMARKS + 1) * np.float32(VIEW.pitch) - np.float32(0.5)
FEWEST_LANDMARKS = 10
SLACK = 0.06  # cells by which a landmark may stray from the motion of the whole page
UNLIKE = 0.25  # of a cell's looks: 0 is the same and 1 is unrelated


class Anchor:
    """A grid as it looked in one frame. Later frames are matched to this, so nothing drifts."""

    def __init__(self, picture: Picture, lattice: Lattice) -> None:
        self._lattice, self._landmarks = lattice, lattice.points(LANDMARKS)
        looks = _looks(picture, lattice)
        self._bytes, self._cells = _as_bytes(looks), _insides(looks)

    def follow(self, picture: Picture, guess: Lattice) -> Lattice | None:
        """The lattice in this frame, if it is within about half a cell of the guess."""
        view = _as_bytes(_looks(picture, guess))
        moved, status, _ = cv2.calcOpticalFlowPyrLK(
            self._bytes, view, IN_VIEW, IN_VIEW.copy(), winSize=(16, 16), maxLevel=1
        )
        found = np.flatnonzero(status)
        if len(found) < FEWEST_LANDMARKS:
            return None
        pixels = guess.points((moved[found] + 0.5) / VIEW.pitch - 1)
        motion, agree = cv2.findHomography(
            self._landmarks[found], pixels, cv2.RANSAC, SLACK * guess.pitch, maxIters=40
        )
        if motion is None or agree.sum() < FEWEST_LANDMARKS:
            return None
        return Lattice(project(self._lattice.nodes, motion))

    def has_changed(self, picture: Picture, lattice: Lattice) -> bool:
        """Whether any cell's looks have. Blur alters all digits alike; a new digit stands out."""
        cells = _insides(_looks(picture, lattice))
        ink = np.square(self._cells).sum(1) + np.square(cells).sum(1)
        digits = np.argsort(ink)[-FEWEST_GIVENS:]
        unlike = np.square(cells - self._cells).sum(1) / (ink + 0.2 * ink[digits[8]] + 1e-6)
        return bool(unlike.max() > min(UNLIKE, 0.02 + 4 * np.sort(unlike[digits])[8]))

    def accept(self, picture: Picture, lattice: Lattice) -> None:
        """Take this frame's changes as seen, but go on following the grid as it first looked."""
        self._cells = _insides(_looks(picture, lattice))


def _looks(picture: Picture, lattice: Lattice) -> Array:
    return local_contrast(picture.flatten(lattice, WEIGHTS, VIEW.pitch, grey=True))


def _as_bytes(looks: Array) -> Array:
    return cv2.convertScaleAbs(looks.clip(-3, 3), alpha=40, beta=128)


def _insides(looks: Array) -> Array:
    """(81, 64): each cell without its lines."""
    looks = cv2.GaussianBlur(looks, (3, 3), 0)  # or sampling alone would change sharp digits
    cells = looks.reshape(11, 12, 11, 12)[1:-1, 2:-2, 1:-1, 2:-2].swapaxes(1, 2).reshape(81, -1)
    return np.asarray(cells - cells.mean(1, keepdims=True))
