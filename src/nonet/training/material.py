"""What a network learns from: a studio for synthetic pictures, and perhaps real photos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nonet.training.synth.board import Board
from nonet.training.synth.dice import Dice, Pool
from nonet.training.synth.page import Page
from nonet.training.synth.studio import Studio


@dataclass
class Material:
    studio: Studio
    real_boards: Sequence[Board]
    real_pages: Sequence[Page]
    real_share: float

    @property
    def dice(self) -> Dice:
        return self.studio.dice

    def mix[T](self, make: Callable[[], T], real: Sequence[T], uses: float) -> Callable[[], T]:
        """A source that draws on the real things at their share, and otherwise on made ones."""
        pool, dice = Pool(make, self.dice, uses, size=800), self.dice
        return lambda: dice.choice(real) if real and dice.chance(self.real_share) else pool.draw()
