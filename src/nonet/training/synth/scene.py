"""Whole photographs of real puzzles, with everything about them known."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import NODES, SQUARE, Lattice, mesh, project
from nonet.puzzle import CELLS, PEERS, Grid, Position
from nonet.training.synth.board import MARGIN, PITCH, SIDE, Content
from nonet.training.synth.camera import bend, compress, defocus, expose
from nonet.training.synth.canvas import wash
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts

SURROUND = 200  # pixels of page on every side of the board


class Scene(NamedTuple):
    pixels: Array  # (height, width, 3) uint8
    lattice: Lattice


def play(givens: Grid, solution: Grid, progress: float, marking: float, dice: Dice) -> Position:
    """The puzzle with about that share of its cells filled in, and of the rest marked."""
    entries = Grid.of(
        int(solution[cell]) * (givens[cell] == "." and dice.chance(progress)) for cell in CELLS
    )
    grid, marks = Position(givens, entries).grid, {}
    for cell in CELLS:
        candidates = tuple(d for d in range(1, 10) if all(grid[p] != str(d) for p in PEERS[cell]))
        if grid[cell] == "." and 1 < len(candidates) < 4 and dice.chance(marking):
            marks[cell] = candidates
    return Position(givens, entries, marks)


def content_of(position: Position) -> Content:
    marks = np.array([[d in position.marks.get(cell, ()) for d in range(1, 10)] for cell in CELLS])
    return Content(position.givens.array.astype(int), position.entries.array.astype(int), marks)


def _in_print(board: Array, fonts: Fonts, dice: Dice) -> Array:
    """The board among columns of text."""
    paper, side = board[2, 2], SIDE + 2 * SURROUND
    page = np.full((side, side, 3), paper, np.uint8)
    text = np.tile(fonts.printed(dice).prose()[:624], (2, 2))[:side, :side] / np.float32(255)
    gap = slice(SURROUND - 10, 10 - SURROUND)
    text[gap, gap] = 0
    wash(page, text, np.full(3, 40 if paper.mean() > 120 else 220, np.float32))
    page[SURROUND:-SURROUND, SURROUND:-SURROUND] = board
    return page


def photograph(board: Array, fonts: Fonts, dice: Dice, harshness: float, side: int = 720) -> Scene:
    """At harshness 0 a careful photo; at 1, any angle, a small grid, a bent page and bad light."""
    angle = dice.gauss(0, 0.04) + dice.uniform(0, math.tau) * dice.chance(harshness / 2)
    cos, sin = math.cos(angle), math.sin(angle)
    corners = SQUARE / 9 - 0.5 + dice.normal(4, 2) * (0.015 + 0.04 * harshness)
    corners = corners @ np.array([[cos, sin], [-sin, cos]])
    corners *= side * dice.uniform(0.8 - 0.5 * harshness, 0.88) / np.abs(2 * corners).max()
    to_grid = cv2.getPerspectiveTransform((corners + side / 2).astype(np.float32), SQUARE)
    shifts = bend(48, dice.uniform(0.03, 0.05 + 0.25 * harshness), dice)
    shifts = cv2.resize(shifts, (side, side), interpolation=cv2.INTER_CUBIC)
    x, y = cv2.split(
        (project(mesh(np.arange(side) + 0.5), to_grid) + shifts) * PITCH + (SURROUND + MARGIN - 0.5)
    )

    nodes = flat = project(NODES, np.linalg.inv(to_grid))
    for _ in range(30):  # find the pixels that the bend brought the crossings to
        columns, rows = nodes.astype(int).clip(0, side - 1).transpose(2, 0, 1)
        nodes = project(NODES - shifts[rows, columns], np.linalg.inv(to_grid))
    pitch = Lattice(flat).pitch
    page = cv2.GaussianBlur(_in_print(board, fonts, dice), (0, 0), 0.35 * PITCH / pitch)
    table = dice.colour(40, 120).tolist()
    pixels = cv2.remap(page, x, y, cv2.INTER_LINEAR, borderValue=table)
    pixels = defocus(pixels, pitch * (0.015 + 0.025 * harshness), dice)
    return Scene(compress(expose(pixels, dice, 0.4 + 0.5 * harshness), dice), Lattice(nodes))
