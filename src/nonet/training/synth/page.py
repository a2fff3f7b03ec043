"""Flat pages: grids among text, pictures, crosswords, keypads and other look-alikes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import SQUARE
from nonet.training.synth.board import MARGIN, PITCH, SIDE, Board, Content, random_content
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts

PAGE = 640
OTHER_SUDOKUS = ((6, (3, 2)), (6, (2, 3)), (4, (2, 2)), (8, (4, 2)), (12, (4, 3)), (16, (4, 4)))


class Place(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def corners(self) -> Array:
        return np.asarray(SQUARE / 9 * self[2:] + self[:2], np.float32)

    def grown(self, by: float) -> Place:
        return Place(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def overlaps(self, other: Place) -> bool:
        return (
            -other.width < other.left - self.left < self.width
            and -other.height < other.top - self.top < self.height
        )


@dataclass
class Page:
    image: Array  # (PAGE, PAGE) uint8
    grids: list[Place]
    focus: Place  # the first grid, or on a page without any, the thing most like one
    real: bool = False  # a photo, which may show other grids than those listed


def _paste(page: Array, patch: Array, place: Place) -> None:
    """Stretch a patch over a place, which may hang off the page."""
    left, top, width, height = map(round, place)
    if min(width, height) < 1:
        return
    patch = cv2.resize(patch, (width, height), interpolation=cv2.INTER_AREA)
    visible = page[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if visible.size:
        visible[:] = patch[max(-top, 0) :, max(-left, 0) :][: len(visible), : visible.shape[1]]


class Typesetter:
    """Lays out pages around boards from `boards`; `draw` makes a board of other content."""

    def __init__(
        self,
        boards: Callable[[], Array],
        draw: Callable[[Content], Board],
        fonts: Fonts,
        dice: Dice,
    ) -> None:
        self.boards, self.draw, self.dice = boards, draw, dice
        self.fonts = [fonts.printed(dice) for _ in range(12)]

    def page(self) -> Page:
        dice, board = self.dice, self.boards()
        paper = int(board[2, 2])
        image = np.full((PAGE, PAGE), paper, np.uint8)
        for _ in range(dice.choice([0, 3, 8, 14])):
            sides = dice.randint(50, 380), dice.randint(25, 320)
            corner = dice.randint(-40, PAGE - 60), dice.randint(-40, PAGE - 60)
            self._clutter(image, Place(*corner, *sides), paper)
        places = self._arrange()
        pitch = places[0].width / 9
        for place in places:
            _paste(image, np.full((1, 1), paper, np.uint8), place.grown(dice.scale(0.1, 2) * pitch))
        self._crowd(image, places[0], board, paper)
        if dice.chance(0.45):
            self._lay_on_table(image, places)
        if dice.chance(0.16):
            return Page(image, [], self._decoy(image, places[0], paper))
        rim = dice.choice([3, 3, 6, 12])
        for place in reversed(places):
            flat = board if place is places[0] else self.boards()
            flat = flat[MARGIN - rim : SIDE - MARGIN + rim, MARGIN - rim : SIDE - MARGIN + rim]
            _paste(image, flat, place.grown(round(rim * place.width / (9 * PITCH))))
        return Page(image, places, places[0])

    def _arrange(self) -> list[Place]:
        """One grid near the middle, perhaps with equals in rows or small answers beside it."""
        dice = self.dice
        layout = dice.weighted({"alone": 4.5, "rows": 3, "answers": 2.5})
        width = round(dice.scale(120, 240) if layout == "rows" else dice.scale(140, 380))
        height = round(width * (dice.scale(0.82, 1.22) if dice.chance(0.3) else 1))
        left, top = ((PAGE - side) // 2 + dice.randint(-40, 40) for side in (width, height))
        places = [Place(left, top, width, height)]
        gap = round(width / 9 * dice.choice([0, dice.uniform(0, 0.5), dice.uniform(0.3, 2)]))
        if layout == "rows":
            across, down = (dice.choice([(0,), (0, 1), (-1, 0), (-1, 0, 1)]) for _ in "xy")
            others = [
                Place(left + i * (width + gap), top + j * (height + gap), width, height)
                for i in across
                for j in down
            ]
        else:
            side = round(width * dice.uniform(0.3, 0.65))
            count = dice.randint(1, 3) * (layout == "answers")
            others = [self._beside(places[0], side, side, gap + 3) for _ in range(count)]
        for other in others:
            if not any(other.overlaps(place) for place in places):
                places.append(other)
        return places

    def _beside(self, place: Place, width: int, height: int, gap: int) -> Place:
        x = place.left + round(self.dice.random() * (place.width - width))
        y = place.top + round(self.dice.random() * (place.height - height))
        corners = [
            (x, place.top - gap - height),
            (x, place.top + place.height + gap),
            (place.left - gap - width, y),
            (place.left + place.width + gap, y),
        ]
        return Place(*self.dice.choice(corners), width, height)

    def _crowd(self, image: Array, place: Place, board: Array, paper: int) -> None:
        """Titles, crosswords and frames that touch the grid, and keypads that look like rows."""
        dice, pitch = self.dice, place.width / 9
        for _ in range(dice.choice([0, 0, 1, 2])):
            width, height = (round(place.width * dice.uniform(0.1, 1)) for _ in "xy")
            gap = round(pitch * dice.choice([0, dice.uniform(0, 0.7)]))
            self._clutter(image, self._beside(place, width, height, gap), paper)
        if dice.chance(0.2):
            rows, gap = dice.randint(1, 2), round(pitch * dice.uniform(0.2, 1.2))
            keys = self.boards() if dice.chance(0.5) else board
            top = dice.choice([place.top + place.height + gap, place.top - gap - rows * pitch])
            strip = keys[MARGIN - 2 : MARGIN + rows * PITCH + 2, MARGIN - 2 : 2 - MARGIN]
            _paste(image, strip, Place(place.left, top, place.width, rows * pitch))
        if dice.chance(0.2):
            frame = tuple(map(round, place.grown(pitch * dice.uniform(0.15, 1.2))))
            cv2.rectangle(image, frame, (dice.uniform(0, 140),), dice.randint(1, 8))

    def _lay_on_table(self, image: Array, places: list[Place]) -> None:
        dice, table = self.dice, self._picture()
        sheet = np.zeros((PAGE, PAGE), np.uint8)
        for place in places:
            for _ in range(2):
                margin = dice.scale(0.15, 5) * place.width / 9
                around = place.grown(margin)._replace(left=place.left - dice.uniform(3, 2 * margin))
                _paste(sheet, np.ones((1, 1), np.uint8), around)
        np.copyto(image, cv2.resize(table, (PAGE, PAGE)), where=sheet == 0)

    def _decoy(self, image: Array, place: Place, paper: int) -> Place:
        """Draw something that is ruled but is no 9x9 Sudoku; return its most tempting part."""
        dice = self.dice
        if dice.chance(0.35):
            size, box = dice.choice(OTHER_SUDOKUS)
            flat = self.draw(random_content(dice, size, box)).image[MARGIN - 3 :, MARGIN - 3 :]
            patch = cv2.cvtColor(flat[: 3 - MARGIN, : 3 - MARGIN], cv2.COLOR_RGB2GRAY)
        else:
            size = dice.choice([7, 8, 9, 10, 11, 12, 13, 13, 15, 15, 20])
            patch = self._ruled(size, size, paper)
        if size > 9:
            place = place.grown(min(place.width * (size / 9 - 1) / 2, 110))
        _paste(image, patch, place)
        if size <= 9 and dice.chance(0.6):
            return place
        across, down = place.width / size, place.height / size
        spare = sorted([0, size - 9])
        i, j = (dice.choice([*spare, dice.randint(*spare)]) for _ in "xy")
        return Place(place.left + i * across, place.top + j * down, 9 * across, 9 * down)

    def _clutter(self, image: Array, place: Place, paper: int) -> None:
        dice = self.dice
        match dice.weighted({"text": 5, "picture": 2, "ruled": 3}):
            case "text":
                zoom = dice.scale(0.4, 1.5) if dice.chance(0.75) else dice.uniform(2, 4)
                prose = dice.choice(self.fonts).prose()
                ink = prose[: int(place.height / zoom) + 2, : int(place.width / zoom) + 2]
                ground, colour = (paper, self._ink(paper))[:: -1 if dice.chance(0.15) else 1]
                patch = cv2.addWeighted(ink, (colour - ground) / 255, ink, 0, ground)
            case "picture":
                patch = self._picture()
            case _:
                across = dice.choice([3, 3, 4, 5, 6, 7, 12, 13, 15, 17])
                down = min(max(1, round(across * place.height / place.width)), 24)
                patch = self._ruled(across, down, paper)
        _paste(image, patch, place)

    def _ink(self, paper: int) -> int:
        return self.dice.randint(0, 90) if paper > 120 else self.dice.randint(160, 255)

    def _picture(self) -> Array:
        """Blobs, grain or stripes, with soft or hard edges."""
        dice = self.dice
        blobs = dice.clouds(256, dice.choice([3, 8, 25, 90]), dice.choice([3, 8, 25, 90]))
        blobs = np.clip(blobs * dice.choice([1, 1, 10]), -1.5, 1.5) * dice.uniform(0, 50)
        grain = 5 * dice.clouds(256, 60)
        return np.asarray(cv2.convertScaleAbs(blobs + dice.uniform(20, 220) + grain))

    def _ruled(self, across: int, down: int, paper: int) -> Array:
        """A crossword, a chessboard, a table or squared paper."""
        dice, ink, pitch = self.dice, self._ink(paper), self.dice.randint(16, 32)
        kinds = {"crossword": 5, "chess": 1.2, "table": 1.5, "squares": 1.5}
        kind = dice.weighted(kinds if across != 9 else {"crossword": 3, "chess": 1})
        rows, columns = np.indices((down, across))
        black = np.zeros((down, across), bool)
        if kind == "chess":
            black = (rows + columns) % 2 == 0
        elif kind == "crossword":
            black = dice.arrays.random((down, across)) < dice.uniform(0.14, 0.28)
            black |= (rows * columns % 2 == 1) & dice.chance(0.4)
        patch = np.where(black, ink, paper).astype(np.uint8).repeat(pitch, 0).repeat(pitch, 1)
        if kind == "table" or (kind == "crossword" and dice.chance(0.3)):
            prose = cv2.resize(dice.choice(self.fonts).prose()[: 24 * down], patch.shape[::-1])
            patch[prose > 120] = ink
        line = dice.randint(1, 3)
        patch = np.pad(patch, (0, line))
        for offset in range(line):
            patch[offset::pitch] = patch[:, offset::pitch] = ink
        return patch
