"""Grey photographs of flat pages, as the finder and the lattice network see them."""

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.training.synth.camera import defocus, expose, shrink
from nonet.training.synth.dice import Dice
from nonet.training.synth.page import PAGE, Page
from nonet.vision.views import local_contrast


def rimmed(ticks: Array) -> Array:
    """Even ticks with one more at each end, which `enlarge` needs to interpolate to the edge."""
    step = ticks[1] - ticks[0]
    return np.concatenate([[ticks[0] - step], ticks, [ticks[-1] + step]])


def enlarge(coarse: Array, side: int) -> Array:
    zoom = side // (len(coarse) - 2)
    return np.ascontiguousarray(cv2.resize(coarse, None, fx=zoom, fy=zoom)[zoom:-zoom, zoom:-zoom])


def shoot(page: Page, where: Array, side: int, dice: Dice) -> Array:
    """(side, side): the page at `where`, a coarse, rimmed mesh of its pixel coordinates."""
    middle = len(where) // 2
    step = (
        np.linalg.norm(where[middle, middle] - where[middle, middle - 1]) * (len(where) - 2) / side
    )
    reduction = 2 ** int(np.clip(np.log2(step * 1.3 + 1e-3), 0, 3))
    source = shrink(page.image, PAGE // reduction)
    where = np.clip(where / reduction - 0.5, -PAGE, 2 * PAGE).astype(np.float32)
    x, y = enlarge(where[..., 0], side), enlarge(where[..., 1], side)
    beyond = dice.choice([float(source[1, len(source) // 2]), dice.uniform(20, 240)])
    shot = cv2.remap(source, x, y, cv2.INTER_LINEAR, borderValue=(beyond,))
    if dice.chance(0.25):  # a thumb, glare or a pen
        centre = dice.randrange(side), dice.randrange(side)
        axes = dice.randint(4, side // 5), dice.randint(3, side // 10)
        cv2.ellipse(shot, centre, axes, dice.uniform(0, 180), 0, 360, (dice.uniform(30, 280),), -1)
    if dice.chance(0.85):
        harshness = 0.6 if page.real else 1
        shot = expose(defocus(shot, 1.15 * harshness, dice), dice, harshness)
    return local_contrast(shot) * (-1 if dice.chance(0.04) else 1)
