"""The finder: every pixel near the middle of a grid votes for that grid's four corners."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from nonet.arrays import Array
from nonet.lattice import SQUARE, mesh, project, quad_area
from nonet.training.layers import Hourglass, conv
from nonet.training.loop import Batch
from nonet.training.material import Material
from nonet.training.synth.camera import bend
from nonet.training.synth.dice import Dice
from nonet.training.synth.page import PAGE, Page
from nonet.training.tasks.page_shots import rimmed, shoot
from nonet.vision.views import FINDER_REACH, FINDER_SIDE, FINDER_STRIDE

BATCH = 12
POINTS = mesh(rimmed(np.arange(FINDER_STRIDE / 2, FINDER_SIDE, FINDER_STRIDE)))
SHAPES = ((256, 256), (256, 192), (192, 256), (192, 256), (256, 144), (144, 256), (120, 256))
SMALLEST = 24  # the side of a grid, in the finder's pixels


def network() -> nn.Module:
    stem = nn.Sequential(conv(1, 16, 4, kernel=6), conv(16, 32, 2))
    return Hourglass(stem, (32, 48, 64, 80), outputs=9)


def _framing(frame: Array, crowded: bool, dice: Dice) -> Array:
    """(4, 2): where the photographer puts the corners of the main grid."""
    close = dice.chance(0.3 if crowded else 0.5)
    side = frame.min() * dice.uniform(0.6, 1.05) if close else dice.scale(26, 0.7 * frame.min())
    angle = dice.gauss(0, 0.07) + dice.randrange(4) * math.pi / 2
    angle += dice.uniform(0, math.pi / 2) * dice.chance(0.3)
    corners = (SQUARE / 9 - 0.5) * [dice.scale(0.85, 1.18), 1]
    corners += dice.normal(4, 2) * dice.choice([0, 0.015, 0.03, 0.06])
    if dice.chance(0.2):  # seen from a low angle
        corners = corners / (1 + corners[:, 1:] * dice.within(0.5)) * [1, dice.uniform(0.55, 1)]
    cos, sin = math.cos(angle), math.sin(angle)
    corners = side * corners @ np.array([[cos, sin], [-sin, cos]])
    corners *= min(1, *(1.08 * frame / np.ptp(corners, axis=0)))
    room = np.maximum(frame - np.ptp(corners, axis=0), 0) / 2 + 0.04 * side
    return np.asarray(corners + FINDER_SIDE / 2 + room * dice.arrays.uniform(-1, 1, 2), np.float32)


def _example(page: Page, dice: Dice) -> Batch:
    """The picture, and per pixel: nearness to a middle, its weight, votes' weight, eight votes."""
    frame = np.array(dice.choice(SHAPES))
    to_page = cv2.getPerspectiveTransform(
        _framing(frame, len(page.grids) > 1, dice), page.focus.corners
    )
    where = project(POINTS, to_page)
    if dice.chance(0.5):
        where += bend(len(POINTS), dice.uniform(0, 0.025) * page.focus.width, dice)
    picture = np.zeros((FINDER_SIDE, FINDER_SIDE), np.float32)
    x, y = (FINDER_SIDE - frame) // 2
    framed = np.s_[y : FINDER_SIDE - y, x : FINDER_SIDE - x]
    picture[framed] = shoot(page, where, FINDER_SIDE, dice)[framed]

    where, points = where[1:-1, 1:-1], POINTS[1:-1, 1:-1]
    in_frame = (np.abs(points - FINDER_SIDE / 2) < frame / 2).all(2)
    visible = in_frame & (np.abs(where - PAGE / 2) < PAGE / 2).all(2)
    target = np.zeros((11, *in_frame.shape), np.float32)
    target[1] = 1
    for place in page.grids:
        off_centre = 2 * np.abs((where - place[:2]) / place[2:] - 0.5).max(2)  # 1 at the border
        corners = project(place.corners, np.linalg.inv(to_page))
        area, inside = abs(quad_area(corners)) + 1, off_centre < 1
        seen = (inside & visible).sum() * FINDER_STRIDE**2 / area
        if place is not page.focus and (seen < 0.75 or area < SMALLEST**2):
            target[1][inside] = 0  # too little of it to say
            continue
        if page.real:
            target[1][off_centre > 1.2] = 0.15
        target[0][inside] = np.minimum(1, 2.2 * (0.8 - off_centre[inside]).clip(0))
        voters = (off_centre < 0.55) & in_frame
        target[2][voters] = FINDER_REACH / area**0.5 / max(voters.sum(), 1)
        target[3:, voters] = (corners - points[voters][:, None]).reshape(-1, 8).T / FINDER_REACH
    return picture, target


def batches(material: Material) -> Iterator[Batch]:
    pages = material.mix(material.studio.page, material.real_pages, uses=45)
    while True:
        pictures, targets = zip(
            *(_example(pages(), material.dice) for _ in range(BATCH)), strict=True
        )
        yield np.stack(pictures), np.stack(targets)


def loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    voters = target[:, 2] > 0
    votes, truth = output[:, 1:].movedim(1, 3)[voters], target[:, 3:].movedim(1, 3)[voters]
    # Which corner comes first cannot be seen at this scale, so the best of the four orders counts.
    errors = torch.stack([(votes - truth.roll(2 * turn, 1)).abs().mean(1) for turn in range(4)])
    return {
        "middles": 5 * binary_cross_entropy_with_logits(output[:, 0], target[:, 0], target[:, 1]),
        "corners": 2 * errors.amin(0) @ target[:, 2][voters] / len(output),
    }
