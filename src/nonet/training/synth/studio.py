"""One seeded source of synthetic boards and pages."""

import cv2

from nonet.arrays import Array
from nonet.training.synth.app import draw_app
from nonet.training.synth.board import Board, Content, random_content
from nonet.training.synth.dice import Dice, Pool
from nonet.training.synth.hands import Hands
from nonet.training.synth.page import Typesetter
from nonet.training.synth.paper import draw_paper

APP_SHARE = 0.28


class Studio:
    def __init__(self, hands: Hands, dice: Dice) -> None:
        self.hands, self.dice = hands, dice
        grey_boards = Pool(self._grey_board, dice, uses=3, size=200)
        self.page = Typesetter(grey_boards.draw, self.draw, hands.fonts, dice).page

    def draw(self, content: Content) -> Board:
        if self.dice.chance(APP_SHARE):
            return draw_app(content, self.hands.fonts, self.dice)
        return draw_paper(content, self.hands, self.dice)

    def board(self) -> Board:
        return self.draw(random_content(self.dice))

    def marked_board(self) -> Board:
        """A board where pencil marks fill most open cells."""
        return self.draw(random_content(self.dice, marked_share=0.9))

    def _grey_board(self) -> Array:
        return cv2.cvtColor(self.board().image, cv2.COLOR_RGB2GRAY)
