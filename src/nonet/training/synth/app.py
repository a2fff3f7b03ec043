"""Boards as apps and websites show them."""

from dataclasses import replace

import numpy as np

from nonet.arrays import Array
from nonet.training.synth.board import SIDE, Board, Content, Ruling, blank
from nonet.training.synth.canvas import Pen, brightness, fill, outline, wash, write
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Font, Fonts

LEGIBLE = 45  # the least difference in brightness between a digit and its cell


class Theme:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.dark = dice, dice.chance(0.3)
        if self.dark:
            plain, tinted = dice.grey(0, 65, 6), dice.colour(10, dice.uniform(40, 120))
            self.ink = dice.grey(130, 270, 4)
        else:
            plain, tinted = dice.grey(235, 275, 4), dice.colour(dice.uniform(110, 220), 240)
            self.ink = dice.grey(-20, 90, 8)
        self.ground = plain if dice.chance(0.8) else tinted

    def accent(self) -> Array:
        """A strong colour for text or lines; most apps choose blue."""
        dice = self.dice
        colour = dice.colour(*((70, 255) if self.dark else (dice.uniform(0, 70), 200)))
        return np.sort(colour) if dice.chance(0.5) else colour * dice.uniform(0.7, 1)

    def highlight(self) -> Array:
        dice = self.dice
        if self.dark:
            return dice.choice([dice.colour(20, dice.uniform(60, 140)), self.ground + 30])
        pastel = dice.colour(dice.uniform(150, 230), 252)
        return dice.choice([pastel, self.ground * dice.uniform(0.72, 0.94)])


def draw_app(content: Content, fonts: Fonts, dice: Dice) -> Board:
    theme, font = Theme(dice), fonts.any(dice)
    canvas, tiled = blank(theme.ground), dice.chance(0.22)
    thin = dice.uniform(1.5, 9) if tiled else dice.scale(0.6, 2.5)
    thick = thin + dice.uniform(0, 9) if tiled else thin * dice.uniform(1, 3.5)
    ruling = Ruling(content, dice, thin, thick)

    # What sets the player's digits apart, if anything does.
    cue = dice.weighted({"colour": 6, "weight": 1, "ground": 1.2, "grey": 0.6, "none": 1})
    given_pen = Pen(theme.ink, spread=dice.uniform(-0.2, 0.4), aspect=dice.scale(0.88, 1.15))
    entry_pen, entry_font = replace(given_pen), font
    if cue == "colour" or (cue == "ground" and dice.chance(0.4)):
        entry_pen.colour = theme.accent()
        entry_font = font if dice.chance(0.8) else fonts.any(dice)
        given_pen.spread += dice.choice([0, 0, 0.5])
    elif cue == "weight":
        given_pen.spread += dice.uniform(0.6, 1.1)
    elif cue == "grey":
        entry_pen.colour = theme.ink + (theme.ground - theme.ink) * dice.uniform(0.35, 0.55)
    elif dice.chance(0.35):
        given_pen.colour = entry_pen.colour = theme.accent()

    _paint_ground(canvas, content, ruling, theme, tiled, shade_givens=cue == "ground")
    height = (ruling.pitch - thin) * dice.uniform(0.42, 0.8)
    dx, dy = dice.within(0.03) * ruling.pitch, dice.within(0.06) * ruling.pitch
    red = replace(entry_pen, colour=np.array([235, dice.uniform(20, 90), dice.uniform(20, 100)]))
    errors = 0.1 * (cue != "none" and dice.chance(0.3))
    for cell in np.flatnonzero(content.givens + content.entries).tolist():
        x, y = ruling.centre(cell)
        if content.givens[cell]:
            glyph, pen = font.glyph(int(content.givens[cell])), given_pen
        else:
            glyph = entry_font.glyph(int(content.entries[cell]))
            pen = red if dice.chance(errors) else entry_pen
        write(canvas, glyph, x + dx, y + dy, height, _legible(pen, canvas, x, y), dice)

    grey = theme.ink + (theme.ground - theme.ink) * dice.uniform(0, 0.5)
    mark_pen = replace(entry_pen, colour=dice.choice([grey, grey, entry_pen.colour]))
    _draw_marks(canvas, content, ruling, entry_font, min(0.58 * height, 15), mark_pen, dice)
    return content.labelled(
        canvas, "app", told_apart=cue != "none", written=np.zeros_like(content.givens)
    )


def _legible(pen: Pen, canvas: Array, x: float, y: float) -> Pen:
    ground = brightness(canvas[int(y), int(x)])
    if abs(ground - brightness(pen.colour)) > LEGIBLE:
        return pen
    return replace(pen, colour=0.3 * pen.colour + 0.7 * 255 * (ground < 140))


def _paint_ground(
    canvas: Array, content: Content, ruling: Ruling, theme: Theme, tiled: bool, shade_givens: bool
) -> None:
    dice, cells = theme.dice, ruling.size**2
    rows, columns, boxes = ruling.houses()
    if dice.chance(0.25):
        ruling.shade(canvas, ruling.chequered(), theme.highlight())
    if shade_givens or (not content.entries.any() and dice.chance(0.2)):
        rounding = dice.choice([0, 0, 0, 6, ruling.pitch / 2 - 3])
        shade = theme.ground + 35 if theme.dark else theme.ground * dice.uniform(0.72, 0.9)
        ruling.shade(canvas, content.givens > 0, shade, rounding)
    chosen, digits = dice.randrange(cells), content.givens + content.entries
    if dice.chance(0.45):
        seen = (rows == rows[chosen]) | (columns == columns[chosen])
        seen |= (boxes == boxes[chosen]) & dice.chance(0.7)
        colour = theme.highlight()
        for cell in np.flatnonzero(seen).tolist():
            fill(canvas, ruling.cell(cell), colour, 0.6 if shade_givens else 1)
    if dice.chance(0.6):
        same = (digits == digits[chosen]) & (digits > 0) & dice.chance(0.6)
        same[chosen] = True
        colour = dice.choice([theme.highlight(), dice.colour(dice.uniform(0, 90), 240)])
        ruling.shade(canvas, same, colour, dice.choice([0, 0, 0, ruling.pitch / 2 - 3]))
    if dice.chance(0.2):  # wood, parchment, a photograph
        for _ in range(2):
            texture = dice.clouds(
                SIDE, dice.choice([4, 12, 50, 130]), dice.choice([4, 12, 50, 130])
            )
            strength = np.float32(dice.uniform(0.03, 0.14))
            wash(canvas, (texture + 1) * strength, dice.colour(40, 170))

    line = dice.choice([theme.ink, theme.ink, theme.accent(), dice.grey(70, 190)])
    if tiled:
        gutter = dice.choice([line, dice.grey(0, 255), theme.highlight()])
        if abs(brightness(gutter) - brightness(theme.ground)) < 15:
            gutter = line
        ruling.draw(canvas, gutter, 1, dice.uniform(ruling.thin, 30))
        if dice.chance(0.4):  # bevels
            relief = dice.grey(0, 255)
            for cell in range(cells):
                outline(canvas, ruling.cell(cell, ruling.thin / 2 + 1), 1.5, relief, 0.4)
    else:
        edge = ruling.thick * dice.weighted({1: 6, 0: 2, dice.uniform(0.3, 3): 2})
        gap = dice.uniform(3, 9) * dice.chance(0.12)
        ruling.draw(canvas, line, dice.choice([dice.uniform(0.1, 0.5)] * 2 + [1]), edge, gap)
    if dice.chance(0.3):  # a cursor
        outline(canvas, ruling.cell(chosen, 2), dice.uniform(1.5, 5), dice.colour(20, 240))


def _draw_marks(
    canvas: Array, content: Content, ruling: Ruling, font: Font, most: float, pen: Pen, dice: Dice
) -> None:
    layout = dice.weighted({"keypad": 6, "centred": 1.5, "corners": 1, "rows": 1})
    room = ruling.pitch - ruling.thin
    size, reach = min(most, room * dice.uniform(0.15, 0.29)), room * dice.uniform(0.25, 0.33)
    lit, lit_colour = dice.randint(1, 9) * dice.chance(0.2), dice.colour(60, 240)
    for cell in np.flatnonzero(content.marks.any(1)).tolist():
        x, y = ruling.centre(cell)
        digits = (np.flatnonzero(content.marks[cell]) + 1).tolist()
        height, cell_pen = size, _legible(pen, canvas, x, y)
        if layout == "centred" and len(digits) < 7:
            height = min(size, 1.15 * room / len(digits))
            step = 0.75 * height / reach
            places = [((i - (len(digits) - 1) / 2) * step, 0.0) for i in range(len(digits))]
        elif layout == "corners" and len(digits) < 5:
            places = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
        else:
            slots = range(9) if layout == "rows" else [digit - 1 for digit in digits]
            places = [(slot % 3 - 1, slot // 3 - 1) for slot in slots]
        for digit, (across, down) in zip(digits, places, strict=False):
            mx, my = x + across * reach, y + down * reach
            if digit == lit:
                fill(canvas, (mx - 6, my - 7, mx + 6, my + 7), lit_colour, 0.45, rounding=3)
            write(canvas, font.glyph(digit), mx, my, height, cell_pen, dice)
