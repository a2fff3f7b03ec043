"""Writers: where the shapes of handwritten digits come from."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from nonet.training.digit_sets import SETS, Sample, Split
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts
from nonet.training.synth.glyphs import Glyph, filled_shape, stroked_path, traced_path
from nonet.training.synth.letterforms import letterform

type Hand = Callable[[int], Glyph]  # writes a digit

SHARES = {
    "mnist": 4,
    "swiss": 2.2,
    "pendigits": 1.8,
    "bhmsds": 0.6,
    "letterforms": 1.6,
    "fonts": 0.2,
}


class Hands:
    """A crowd of writers. Without a folder of digit sets, only letterforms and fonts write."""

    def __init__(
        self,
        fonts: Fonts,
        folder: Path | None = None,
        split: Split = "train",
        sources: Collection[str] = SHARES,
    ) -> None:
        self.fonts = fonts
        self.samples: list[Sample] = []
        self.writers: dict[str, list[dict[int, list[int]]]] = {}  # digit -> indices of samples
        for name, load in SETS.items():
            if folder and name in sources:
                self._add(name, load(folder, split))
        drawn = ["letterforms"] + ["fonts"] * bool(fonts.hand_like)
        self.shares = {s: SHARES[s] for s in sources if self.writers.get(s) or s in drawn}
        if not self.shares or set(sources) - SHARES.keys():
            raise ValueError(f"writers come from {', '.join(SHARES)}; the first four need --digits")
        self._glyph = cache(self._make_glyph)

    def _add(self, name: str, samples: list[Sample]) -> None:
        writers: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for index, sample in enumerate(samples, len(self.samples)):
            writers[sample.writer][sample.digit].append(index)
        self.samples += samples
        self.writers[name] = [digits for digits in writers.values() if len(digits) == 10]

    def _make_glyph(self, index: int, solid: bool) -> Glyph:
        shape = self.samples[index].shape
        if isinstance(shape, list):
            return stroked_path(shape)
        return filled_shape(shape) if solid else traced_path(shape)

    def writer(self, dice: Dice) -> Hand:
        source = dice.weighted(self.shares)
        if source == "fonts":
            return dice.choice(self.fonts.hand_like).glyph
        if source == "letterforms":
            habits = cache(lambda digit, _: letterform(digit, dice))
            return lambda digit: habits(digit, dice.chance(0.5))
        samples = dice.choice(self.writers[source])
        solid = source in ("mnist", "bhmsds") and dice.chance(0.5)
        return lambda digit: self._glyph(dice.choice(samples[digit]), solid)
