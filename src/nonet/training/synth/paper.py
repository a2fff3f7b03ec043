"""Boards as newspapers and books print them."""

from dataclasses import replace

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.training.synth.board import SIDE, Board, Content, Ruling, blank
from nonet.training.synth.canvas import Pen, brightness, wash, write
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Font
from nonet.training.synth.hands import Hands
from nonet.training.synth.player import Player


def draw_paper(content: Content, hands: Hands, dice: Dice) -> Board:
    paper = (
        dice.grey(195, 252, 6) if dice.chance(0.88) else dice.colour(dice.uniform(150, 220), 250)
    )
    ink = dice.grey(0, 70) if dice.chance(0.85) else dice.colour(20, dice.uniform(110, 200))
    ink *= min(1, 115 / (brightness(ink) + 1))
    font, canvas = hands.fonts.any(dice), blank(paper)
    thin = dice.scale(0.6, 2.8)
    thick = thin if dice.chance(0.08) else min(max(thin * dice.uniform(1.4, 3.5), 1.5), 7)
    ruling = Ruling(content, dice, thin, thick)
    by_hand = dice.chance(0.05)  # copied out from somewhere else
    ruling.jog(dice.uniform(0, 2.2) if by_hand else dice.uniform(0, 0.6))
    height = ruling.pitch * (
        dice.uniform(0.42, 0.8) if dice.chance(0.85) else dice.uniform(0.3, 0.45)
    )

    _shade(canvas, content, ruling, paper, dice)
    if dice.chance(0.4):
        _show_through(canvas, ruling, font, height, ink, dice)
    line_colour = dice.choice([ink, ink, ink, ink, dice.grey(40, 150), dice.colour(40, 190)])
    edge = thick * dice.weighted({1: 7, dice.uniform(0.3, 2): 2.7, 0: 0.3})
    ruling.draw(canvas, line_colour, dice.choice([1, dice.uniform(0.15, 1)]), edge)

    player = Player(canvas, ruling, hands, dice)
    if by_hand:
        copyist = player if dice.chance(0.7) else Player(canvas, ruling, hands, dice)
        copyist.enter(content.givens)
        told_apart = np.abs(copyist.pen.colour - player.pen.colour).max() > 50
    else:
        pen = Pen(ink, spread=dice.uniform(-0.15, 0.45), aspect=dice.scale(0.82, 1.2))
        pen.grain = dice.choice([0, 0, dice.uniform(0, 0.4)])
        _print(canvas, content, ruling, font, height, pen, dice)
        told_apart = True
    player.play(content)
    return content.labelled(canvas, "paper", bool(told_apart), (content.entries > 0) | by_hand)


def _print(
    canvas: Array, content: Content, ruling: Ruling, font: Font, height: float, pen: Pen, dice: Dice
) -> None:
    dx, dy = dice.within(0.04) * ruling.pitch, dice.within(0.07) * ruling.pitch
    # Printed answers often set the puzzle's own digits in bold. All of them count as givens.
    bold_share = 0.35 * (content.givens.all() and dice.chance(0.4))
    bold = replace(pen, spread=pen.spread + 0.8)
    for cell in np.flatnonzero(content.givens).tolist():
        x, y = ruling.centre(cell)
        glyph = font.glyph(int(content.givens[cell]))
        write(canvas, glyph, x + dx, y + dy, height, bold if dice.chance(bold_share) else pen, dice)


def _shade(canvas: Array, content: Content, ruling: Ruling, paper: Array, dice: Dice) -> None:
    rows, columns, _ = ruling.houses()
    patterns = (
        (0.18, ruling.chequered()),
        (0.05, content.givens > 0),
        (0.08, dice.arrays.random(len(rows)) < dice.uniform(0.03, 0.3)),
        (0.03, (rows == columns) | (rows + columns == ruling.size - 1)),
    )
    for probability, cells in patterns:
        if dice.chance(probability):
            pastel = dice.colour(dice.uniform(120, 220), 250)
            ruling.shade(canvas, cells, dice.choice([pastel, paper * dice.uniform(0.55, 0.93)]))
    if dice.chance(0.3):  # fibres, halftone, creases
        texture = dice.clouds(SIDE, dice.choice([12, 40, 160]), dice.choice([12, 40, 160]))
        wash(canvas, texture * np.float32(dice.uniform(0.02, 0.1)), paper * 0.2)


def _show_through(
    canvas: Array, ruling: Ruling, font: Font, height: float, ink: Array, dice: Dice
) -> None:
    """The back of the page, mirrored, or the next page, the right way round."""
    if dice.chance(0.35):
        side = dice.randint(150, 600)
        other = cv2.resize(font.prose()[:side, :side], (SIDE, SIDE))
    else:
        page, white = blank(np.zeros(3)), np.full(3, 255)
        ruling.draw(page, white, 0.5, ruling.thick)
        for cell in dice.sample(range(ruling.size**2), ruling.size**2 * 2 // 5):
            glyph = font.glyph(dice.randint(1, 9))
            write(page, glyph, *ruling.centre(cell), height, Pen(white), dice)
        reach = dice.choice([4, 24])
        other = np.roll(page[..., 0], dice.arrays.integers(-reach, reach, 2), (0, 1))
    mirrored = dice.chance(0.65)
    other = cv2.GaussianBlur(
        cv2.flip(other, 1) if mirrored else other, (7, 7), dice.uniform(0.8, 2)
    )
    wash(canvas, other * np.float32(dice.uniform(0.03, 0.22 if mirrored else 0.13) / 255), ink)
