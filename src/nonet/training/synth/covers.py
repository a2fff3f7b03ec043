"""Things that hide cells: fingers, pens, blots and glare."""

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.training.synth.board import MARGIN, PITCH, SIDE
from nonet.training.synth.canvas import wash
from nonet.training.synth.dice import Dice


def cover(image: Array, dice: Dice) -> tuple[Array, Array]:
    """A board with something over it, and (81,) how much of each cell's middle is hidden."""
    mask = np.zeros((SIDE, SIDE), np.uint8)
    tip = np.array([dice.uniform(MARGIN, SIDE - MARGIN) for _ in "xy"])
    thing = dice.weighted({"finger": 4, "glare": 3, "object": 2, "blots": 5})
    if thing == "finger":
        base = tip + SIDE * dice.normal(2)
        cv2.line(
            mask, tip.astype(int).tolist(), base.astype(int).tolist(), (255,), dice.randint(40, 110)
        )
        colour = np.array([1, dice.uniform(0.62, 0.85), dice.uniform(0.5, 0.72)])
        colour *= dice.uniform(80, 245)
    elif thing == "blots":
        for cell in dice.sample(range(81), dice.randint(3, 14)):
            centre = MARGIN + PITCH * (np.array(divmod(cell, 9)) + 0.5 + 0.17 * dice.normal(2))
            axes = [round(PITCH * dice.uniform(0.25, 0.65)) for _ in "xy"]
            cv2.ellipse(
                mask, centre.astype(int).tolist(), axes, dice.uniform(0, 180), 0, 360, (255,), -1
            )
        colour = dice.choice([dice.grey(0, 60), dice.grey(235, 255), dice.colour(0, 255)])
    else:
        axes = [dice.randint(24, 75), dice.randint(24, 75)]
        cv2.ellipse(mask, tip.astype(int).tolist(), axes, dice.uniform(0, 180), 0, 360, (255,), -1)
        colour = np.full(3, 255) if thing == "glare" else dice.grey(0, 255, 35)
    softness = dice.randint(15, 45) if thing == "glare" else dice.randint(1, 9)
    alpha = cv2.blur(mask, (softness, softness)) / np.float32(255)
    image, colour = image.copy(), colour.astype(np.float32)
    wash(image, alpha, colour)
    if thing != "glare" and dice.chance(0.7):
        wash(image, alpha * dice.clouds(SIDE, 14) * np.float32(0.25), colour * 0.4)
    cells = alpha[MARGIN:-MARGIN, MARGIN:-MARGIN].reshape(9, PITCH, 9, PITCH)
    middle = slice(PITCH // 4, -PITCH // 4)
    return image, (cells[:, middle, :, middle] > 0.85).mean((1, 3)).ravel()
