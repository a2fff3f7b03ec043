"""Hand-held video of a still scene, with the lattice of every frame known."""

import math
from collections.abc import Iterator
from itertools import count

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import Lattice, project
from nonet.training.synth.camera import smear
from nonet.training.synth.dice import Dice
from nonet.training.synth.scene import Scene

SKIN = (205, 155, 125)


def footage(
    scene: Scene,
    dice: Dice,
    size: tuple[int, int] = (1280, 720),
    sway: float = 1,
    shake: float = 0,
    noise: float = 3,
) -> Iterator[Scene]:
    """Frames without end. At `sway` 1 the grid moves up to a fifth of a cell between two.

    Each is also smeared over `shake` cells, in a direction of its own.
    """
    corners = scene.lattice.corners
    side = 0.68 * min(size)
    resting = (corners - corners.mean(0)) * side / (9 * scene.lattice.pitch) + np.array(size) / 2
    speeds = 0.05 + 0.2 * np.abs(dice.normal(3, 5, 2)).clip(0, 1)
    phases = math.tau * dice.normal(3, 5, 2)
    reach = sway * side / 9 * np.array([0.25, 0.06, 0.06, 0.06, 0.06])[:, None]
    blur = max(0.01, 0.4 * 9 * scene.lattice.pitch / side - 0.3)
    page = cv2.GaussianBlur(scene.pixels, (0, 0), blur)
    for number in count():
        moves = (reach * np.sin(speeds * number + phases)).sum(0)  # the whole, then each corner
        motion = cv2.getPerspectiveTransform(
            corners.astype(np.float32), (resting + moves[0] + moves[1:]).astype(np.float32)
        )
        pixels: Array = cv2.warpPerspective(page, motion, size, borderMode=cv2.BORDER_REPLICATE)
        if shake:
            pixels = smear(pixels, shake * side / 9, dice.uniform(0, math.pi))
        grain = np.empty(pixels.shape, np.int16)
        cv2.setRNGSeed(dice.getrandbits(31))
        cv2.randn(grain, np.zeros(3), np.full(3, noise))
        nodes = project(scene.lattice.nodes - 0.5, motion) + np.float32(0.5)
        yield Scene(cv2.add(pixels, grain, dtype=cv2.CV_8U), Lattice(nodes))


def with_hand(frame: Scene, progress: float) -> Scene:
    """A hand crossing from left to right, as `progress` goes from 0 to 1."""
    pitch, (x, y) = frame.lattice.pitch, frame.lattice.centre
    x += (progress - 0.5) * 16 * pitch
    pixels, palm = frame.pixels.copy(), (round(x), round(y + 3 * pitch))
    cv2.circle(pixels, palm, round(3 * pitch), SKIN, cv2.FILLED)
    for finger in (-2.4, -0.8, 0.8, 2.4):
        tip = round(x + finger * pitch), round(y - 3 * pitch)
        cv2.line(pixels, palm, tip, SKIN, round(1.2 * pitch))
    return Scene(pixels, frame.lattice)
