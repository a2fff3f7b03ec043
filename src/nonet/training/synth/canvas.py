"""Ink on a flat RGB canvas, with soft edges at any fraction of a pixel."""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit

from nonet.arrays import Array
from nonet.training.synth.dice import Dice
from nonet.training.synth.glyphs import FRAME, HEIGHT, STEPS, Glyph

_TOOTH = np.random.default_rng(0).random((128, 128), np.float32)  # of the paper, under a pencil
_STEADY = np.zeros(10, np.float32)


@dataclass
class Pen:
    """How glyphs are drawn: a printer's type, an app's text, a biro or a pencil."""

    colour: Array
    width: float = 1.5  # in pixels, of a line along a glyph's path
    spread: float = 0  # in pixels, added all round a solid glyph
    opacity: float = 1
    aspect: float = 1
    slant: float = 0
    grain: float = 0  # 0 to 1: how much of the paper's tooth shows through
    shake: float = 0  # 0 for print, about 1 for a hand


@njit(cache=True, fastmath=True)
def _blend(canvas: Array, x: int, y: int, colour: Array, alpha: float) -> None:
    for channel in range(3):
        old = np.float32(canvas[y, x, channel])
        canvas[y, x, channel] = old + alpha * (colour[channel] - old) + 0.5


@njit(cache=True, fastmath=True)
def _stamp(
    canvas: Array,
    field: Array,
    centre: tuple[float, float],
    inverse: tuple[float, float, float, float],
    height: float,
    radius: float,
    colour: Array,
    opacity: float,
    grain: float,
    wobble: Array,
) -> None:
    (cx, cy), (a, b, c, d), w = centre, inverse, wobble
    reach = 0.75 * height + radius + 2
    for y in range(max(0, int(cy - reach)), min(canvas.shape[0], int(cy + reach) + 1)):
        for x in range(max(0, int(cx - reach)), min(canvas.shape[1], int(cx + reach) + 1)):
            dx, dy = x + 0.5 - cx, y + 0.5 - cy
            s, t = a * dx + b * dy, c * dx + d * dy  # -1 to 1 from the digit's top to its foot
            u = s + w[0] * s * t + w[1] * (t * t - 0.4) + w[2] * t * (t * t - 0.7) + w[3] * s * s
            v = t + w[4] * s * t + w[5] * s * s + w[6] * (t * t - 1) + w[7] * s
            u, v = u * HEIGHT / 2 + (FRAME - 1) / 2, v * HEIGHT / 2 + (FRAME - 1) / 2
            if not (0 <= u < FRAME - 1 and 0 <= v < FRAME - 1):
                continue
            i, j = int(v), int(u)
            top = field[i, j] * (j + 1 - u) + field[i, j + 1] * (u - j)
            foot = field[i + 1, j] * (j + 1 - u) + field[i + 1, j + 1] * (u - j)
            distance = (top * (i + 1 - v) + foot * (v - i) - 128) / STEPS * height / HEIGHT
            cover = min(1, 0.5 + radius - distance)
            if cover > 0:
                pressure = min(1, max(0.4, 1 + 2 * (w[8] * s + w[9] * t)))
                tooth = 1 - grain * _TOOTH[y % 128, x % 128]
                _blend(canvas, x, y, colour, cover * opacity * pressure * tooth)


def write(
    canvas: Array, glyph: Glyph, x: float, y: float, height: float, pen: Pen, dice: Dice
) -> None:
    """Draw the glyph with its centre at (x, y)."""
    aspect, slant, turn, opacity, wobble = pen.aspect, pen.slant, 0.0, pen.opacity, _STEADY
    if pen.shake:
        aspect *= math.exp(dice.gauss(0, 0.1))
        slant, turn = slant + dice.gauss(0, 0.07), dice.gauss(0, 0.06)
        opacity *= dice.uniform(0.75, 1)
        wobble = dice.normal(10) * np.float32(0.07 * pen.shake)
    zoom = 2 / height
    inverse = (zoom / aspect, zoom * (slant + turn) / aspect, -zoom * turn, zoom)
    radius = pen.spread * height / 30 if glyph.solid else min(pen.width / 2, 0.09 * height)
    centre, colour = (float(x), float(y)), pen.colour.astype(np.float32)
    _stamp(
        canvas, glyph.field, centre, inverse, float(height), float(radius),
        colour, float(opacity), float(pen.grain), wobble,
    )  # fmt: skip


@njit(cache=True, fastmath=True)
def _fill(canvas: Array, box: Array, colour: Array, opacity: float, rounding: float) -> None:
    left, top, right, foot = box
    for y in range(max(0, int(top)), min(canvas.shape[0], int(foot) + 1)):
        down = max(0, min(y + 1, foot) - max(y, top))
        for x in range(max(0, int(left)), min(canvas.shape[1], int(right) + 1)):
            cover = down * max(0, min(x + 1, right) - max(x, left))
            if rounding:
                dx = max(left + rounding - x - 0.5, x + 0.5 + rounding - right, 0)
                dy = max(top + rounding - y - 0.5, y + 0.5 + rounding - foot, 0)
                cover = min(cover, max(0, rounding + 0.5 - math.sqrt(dx * dx + dy * dy)))
            _blend(canvas, x, y, colour, cover * opacity)


type Box = tuple[float, float, float, float]  # left, top, right, foot


def fill(canvas: Array, box: Box, colour: Array, opacity: float = 1, rounding: float = 0) -> None:
    sides = np.array(box, np.float32)
    _fill(canvas, sides, colour.astype(np.float32), float(opacity), float(rounding))


def outline(canvas: Array, box: Box, width: float, colour: Array, opacity: float = 1) -> None:
    left, top, right, foot = box
    half = width / 2
    for x in (left, right):
        fill(canvas, (x - half, top - half, x + half, foot + half), colour, opacity)
    for y in (top, foot):
        fill(canvas, (left + half, y - half, right - half, y + half), colour, opacity)


@njit(cache=True, fastmath=True)
def wash(canvas: Array, alpha: Array, colour: Array) -> None:
    """Lay a colour over the whole canvas, through an (h, w) mask of 0 to 1."""
    for y in range(canvas.shape[0]):
        for x in range(canvas.shape[1]):
            if alpha[y, x] > 0.004:
                _blend(canvas, x, y, colour, min(1, alpha[y, x]))


def brightness(colour: Array) -> float:
    return float(0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2])
