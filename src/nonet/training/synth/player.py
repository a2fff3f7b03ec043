"""What a player adds to a paper board: entries, pencil marks and second thoughts."""

from dataclasses import replace

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.training.synth.board import Content, Ruling
from nonet.training.synth.canvas import Pen, fill, write
from nonet.training.synth.dice import Dice
from nonet.training.synth.hands import Hands

# Where marks go in a cell that is not written in rows: corners first, then edges.
SPOTS = ((-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (0, 1), (-1, 0), (1, 0), (0, 0))


def _random_pen(dice: Dice) -> Pen:
    blue = np.array([dice.uniform(10, 70), dice.uniform(20, 90), dice.uniform(110, 210)])
    match dice.weighted({"pencil": 4, "black": 3, "blue": 2.5, "other": 1}):
        case "pencil":
            pen = Pen(
                dice.grey(30, 110), opacity=dice.uniform(0.4, 1), grain=dice.triangular(0, 0.9, 0.1)
            )
        case "black":
            pen = Pen(dice.grey(0, 60), grain=dice.uniform(0, 0.2))
        case "blue":
            pen = Pen(blue, grain=dice.uniform(0, 0.3))
        case _:
            pen = Pen(dice.colour(dice.uniform(10, 50), dice.uniform(110, 220)) * [1, 0.7, 1])
    return replace(
        pen,
        width=dice.scale(1.0, 3.8) if pen.opacity > 0.6 else dice.scale(1.4, 3.5),
        spread=dice.uniform(-0.4, 0.9),
        aspect=dice.scale(0.72, 1.2),
        slant=dice.gauss(0.05, 0.11),
        shake=dice.uniform(0.1, 1.3),
    )


class Player:
    """One person's hand, pen and habits."""

    def __init__(self, canvas: Array, ruling: Ruling, hands: Hands, dice: Dice) -> None:
        self.canvas, self.ruling, self.dice = canvas, ruling, dice
        self.hand, self.pen = hands.writer(dice), _random_pen(dice)
        self.size = dice.weighted(
            {dice.uniform(0.45, 0.8): 6.2, dice.uniform(0.33, 0.48): 2.5, dice.uniform(0.8, 1): 1.3}
        )
        self.glinting = 0.35 * dice.chance(0.25)  # the share of digits whose graphite shines
        self.drift = dice.uniform(0.02, 0.08)  # of a cell, from its centre
        self.mark_size = min(dice.uniform(0.18, 0.4), 0.62 * self.size)
        self.mark_habit = dice.weighted({"rows": 6, "corners": 2, "keypad": 1.5, "middle": 1})

    def play(self, content: Content) -> None:
        dice, open_cells = self.dice, np.flatnonzero(content.givens == 0).tolist()
        rubbing, leaving, dithering = (
            dice.uniform(0, 0.5) * dice.chance(p) for p in (0.4, 0.3, 0.3)
        )
        for cell in open_cells:
            if dice.chance(rubbing):
                self._rub_out(cell)
            if content.marks[cell].any():
                self._mark(cell, (np.flatnonzero(content.marks[cell]) + 1).tolist(), self.pen)
            elif content.entries[cell] and dice.chance(leaving):
                self._leave_marks(cell)
            if not content.marks[cell].any() and dice.chance(dithering / 5):
                self._change_mind(cell, entered=content.entries[cell] > 0)
            if dice.chance(0.02):
                x, y = self._at(cell, dice.within(0.45), dice.within(0.45))
                dot = (x, y, x + dice.uniform(1, 4), y + dice.uniform(1, 4))
                fill(self.canvas, dot, self.pen.colour, dice.random())
        self.enter(content.entries)

    def enter(self, digits: Array) -> None:
        dice = self.dice
        for cell in np.flatnonzero(digits).tolist():
            x, y = dice.gauss(0, self.drift), dice.gauss(0, self.drift)
            digit, size = int(digits[cell]), self.size * dice.uniform(0.88, 1.12)
            if dice.chance(0.02):  # gone over twice
                self._write(cell, digit, x + dice.within(0.03), y, size, self.pen)
            pen = self.pen
            if dice.chance(self.glinting):
                pen = replace(pen, opacity=max(0.4, 0.55 * pen.opacity), grain=dice.uniform(0.6, 1))
            self._write(cell, digit, x, y, size, pen)

    def _at(self, cell: int, dx: float, dy: float) -> tuple[float, float]:
        x, y = self.ruling.centre(cell)
        return x + dx * self.ruling.pitch, y + dy * self.ruling.pitch

    def _write(self, cell: int, digit: int, dx: float, dy: float, size: float, pen: Pen) -> None:
        x, y = self._at(cell, dx, dy)
        write(self.canvas, self.hand(digit), x, y, size * self.ruling.pitch, pen, self.dice)

    def _mark(self, cell: int, digits: list[int], pen: Pen) -> None:
        dice, count = self.dice, len(digits)
        size = self.mark_size * dice.uniform(0.88, 1.12)
        pen = replace(pen, width=0.85 * pen.width, aspect=min(pen.aspect, 1))
        habit = "corners" if count == 1 and self.mark_habit == "middle" else self.mark_habit
        if habit in ("rows", "middle"):
            size *= dice.uniform(1, 1.35) if count == 2 else 1  # a pair is often written large
            across = min(count, dice.choice([3, 4])) if count < 7 else 5
            size = min(size, 1.22 / across, 0.8 / -(-count // across))
            step = size * dice.uniform(0.6, 0.85) * pen.aspect**0.5
            room = max(0, 0.45 - across * step / 2)
            left = dice.choice(
                [-room, -room, dice.within(room), room] if count > 1 else [-room, room]
            )
            top = size / 2 - dice.uniform(0.34, 0.46)
            if count <= across and habit == "middle":
                top = dice.within(0.12)
            elif count <= across and dice.chance(0.15):
                top = -top
            places = [
                (left + (i % across - (across - 1) / 2) * step, top + i // across * size * 1.1)
                for i in range(count)
            ]
            digits = dice.sample(digits, count) if dice.chance(0.3) else digits
        else:
            size = min(size, 0.28 if count > 4 or habit == "keypad" else 1)
            spots = [((d - 1) % 3 - 1, (d - 1) // 3 - 1) for d in digits]
            if habit == "corners":
                spots = dice.sample(SPOTS[: max(4, count)], count)
            places = [(x * (0.42 - size / 2.5), y * (0.43 - size / 2)) for x, y in spots]
        for digit, (x, y) in zip(digits, places, strict=True):
            self._write(cell, digit, x + dice.within(0.015), y + dice.within(0.03), size, pen)

    def _leave_marks(self, cell: int) -> None:
        """Marks that stayed in the corners when the cell was filled in."""
        for x, y in self.dice.sample(SPOTS[:5], self.dice.randint(1, 3)):
            size = min(self.mark_size, 0.26)
            self._write(cell, self.dice.randint(1, 9), 0.32 * x, 0.32 * y, size, self.pen)

    def _rub_out(self, cell: int) -> None:
        dice = self.dice
        faint = self.pen.opacity * dice.uniform(0.05, 0.22)
        ghost = replace(self.pen, opacity=faint, width=self.pen.width * dice.uniform(1, 1.8))
        if dice.chance(0.5):
            self._mark(cell, dice.sample(range(1, 10), dice.randint(1, 4)), ghost)
        else:
            self._write(cell, dice.randint(1, 9), dice.within(0.1), 0, self.size, ghost)
        if dice.chance(0.3):
            x, y = self._at(cell, dice.within(0.15), dice.within(0.15))
            for reach in (8, 11, 14, 17):
                smudge = (x - reach, y - reach, x + reach, y + reach)
                fill(self.canvas, smudge, self.pen.colour, faint / 5, rounding=reach)

    def _change_mind(self, cell: int, entered: bool) -> None:
        """A first try, left under a firmer digit or scribbled out."""
        dice = self.dice
        if entered and dice.chance(0.5):
            weaker = replace(self.pen, opacity=self.pen.opacity * 0.4, width=self.pen.width * 0.7)
            self._write(cell, dice.randint(1, 9), 0, 0, self.size * 0.9, weaker)
            return
        size = min(self.size, 0.36) if entered else self.size
        dx, dy = (0.28 * entered * side for side in dice.choice(SPOTS[:4]))
        self._write(cell, dice.randint(1, 9), dx, dy, size, self.pen)
        turns = dice.randint(6, 14)
        zigzag = np.column_stack([(-1) ** np.arange(turns) * 0.4, np.linspace(-0.5, 0.5, turns)])
        points = (zigzag + 0.1 * dice.normal(turns, 2)) * size * self.ruling.pitch
        points = points[:, :: dice.choice([1, -1])] + self._at(cell, dx, dy)
        colour = (self.pen.colour * self.pen.opacity + 220 * (1 - self.pen.opacity)).tolist()
        width = max(1, int(self.pen.width))
        cv2.polylines(self.canvas, [points.astype(np.int32)], False, colour, width, cv2.LINE_AA)
