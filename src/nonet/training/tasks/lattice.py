"""The lattice network: in a roughly flattened view, each pixel tells its true grid coordinates.

It answers twice. A coarse shift says which cell the pixel is in; the phase, the cosine and sine
of the coordinates, says exactly where in that cell.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from nonet.arrays import Array
from nonet.lattice import SQUARE, mesh, project
from nonet.training.layers import Hourglass, conv
from nonet.training.loop import Batch
from nonet.training.material import Material
from nonet.training.synth.camera import bend
from nonet.training.synth.dice import Dice
from nonet.training.synth.page import PAGE, Page, Place
from nonet.training.tasks.page_shots import enlarge, rimmed, shoot
from nonet.vision.views import LATTICE_ANSWER, LATTICE_VIEW, POSES

BATCH = 12
POINTS = mesh(rimmed(LATTICE_ANSWER.ticks(4.5)))


def network() -> nn.Module:
    return Hourglass(nn.Sequential(conv(1, 32, 4, kernel=8), conv(32, 32)), (32, 48, 64, 80), 7)


def _rough_guess(dice: Dice) -> Array:
    """(4, 2) corners as the finder, or an earlier pass, might place them."""
    error = dice.scale(0.04, 0.6) if dice.chance(0.75) else dice.uniform(0.3, 0.8)
    stretch = (SQUARE / 4.5 - 1) * dice.normal(2)
    corners = SQUARE + error * (0.75 * dice.normal(4, 2) + 0.5 * (dice.normal(2) + stretch))
    if dice.chance(0.15):  # one side has taken in a title, or lost a row
        side = dice.randrange(4)
        corners[[side, side - 1], side % 2] += dice.within(1.6)
    if dice.chance(0.08):
        corners[:, dice.randrange(2)] += dice.choice([-1, 1])
    return np.asarray(corners)


def _wild_guess(page: Page, place: Place, dice: Dice) -> Array:
    """Corners that frame no grid: somewhere else, part of one, or several at once."""
    while True:
        zoom, shift = dice.choice(
            [(dice.scale(0.4, 1.3), 8), (dice.uniform(0.3, 0.68), 1.5), (2, 2)]
        )
        shape = np.full(2, zoom) if dice.chance(0.8) else np.array([zoom, 1])
        corners = (_rough_guess(dice) - 4.5) * shape + 4.5 + shift * dice.normal(2)
        on_page = corners / 9 * place[2:] + place[:2]
        if all(np.abs(on_page - grid.corners).max() > 0.3 * grid.width for grid in page.grids):
            return np.asarray(corners)


def _example(page: Page, dice: Dice) -> Batch:
    """The view, and per pixel: shift (2), cosines (2), sines (2), inside, and their weight."""
    place = dice.choice([page.focus, page.focus, *page.grids])
    if place.corners.min() < -8 or place.corners.max() > PAGE + 8:
        place = page.focus
    wild = dice.chance(0.08)
    guess = _wild_guess(page, place, dice) if wild else _rough_guess(dice)
    truth = project(POINTS, cv2.getPerspectiveTransform(SQUARE, guess.astype(np.float32)))
    truth = truth.clip(-20, 30) + bend(len(POINTS), dice.scale(0.015, 0.25), dice)
    if dice.chance(0.12):  # an earlier pass slipped by a cell along an edge or in a corner
        angle = dice.uniform(0, math.tau)
        outward = (POINTS - 4.5) @ np.array([math.cos(angle), math.sin(angle)], np.float32)
        slip = ((outward - dice.uniform(0, 3.5)) / dice.uniform(1.8, 3.5)).clip(0, 1)
        truth[..., dice.randrange(2)] += dice.choice([-1, 1]) * cv2.blur(slip, (3, 3))

    pose = 0 if wild else dice.choice([0, dice.randrange(POSES)])
    on_page = truth[..., ::-1] if pose & 4 else truth
    on_page = np.where([pose & 1, pose & 2], 9 - on_page, on_page) / 9 * place[2:] + place[:2]
    view = shoot(page, on_page, LATTICE_VIEW.side, dice)
    for _ in range(dice.choice([0, 0, 0, 1, 2, 4])):  # the picture ends here
        inward = 4.5 + dice.choice([-1, 1]) * (truth[..., dice.randrange(2)] - 4.5)
        inward += (POINTS - 4.5) @ (0.025 * dice.normal(2))
        view *= enlarge(inward, LATTICE_VIEW.side) > dice.uniform(-1.2, 0.5)

    truth = truth[1:-1, 1:-1]
    depth = 4.5 - np.abs(truth - 4.5).max(2, keepdims=True)
    shift, phase = truth - POINTS[1:-1, 1:-1], math.tau * truth
    parts = [shift, np.cos(phase), np.sin(phase), (3 * depth + 0.5).clip(0, 1), depth > -0.2]
    target = np.concatenate(parts, 2, dtype=np.float32).transpose(2, 0, 1)
    return view, target * bool(page.grids and not wild)


def batches(material: Material) -> Iterator[Batch]:
    pages = material.mix(material.studio.page, material.real_pages, uses=45)
    while True:
        views, targets = zip(*(_example(pages(), material.dice) for _ in range(BATCH)), strict=True)
        yield np.stack(views), np.stack(targets)


def loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    error, weight = output[:, :6] - target[:, :6], target[:, 7:] / (target[:, 7].sum() + 1)
    return {
        "shift": (error[:, :2].abs() * weight).sum() / 2,
        "phase": (error[:, 2:].square() * weight).sum() / 3,
        "inside": binary_cross_entropy_with_logits(output[:, 6], target[:, 6]),
    }
