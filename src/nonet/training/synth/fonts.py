"""The typefaces that boards and pages are set in."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nonet.arrays import Array
from nonet.training.synth.dice import Dice
from nonet.training.synth.glyphs import Glyph, filled_shape

# How often each family is used, by the start of its file names. Helvetica's kin lead, as in print.
PRINTED = {
    "NimbusSans-": 7, "LiberationSans-": 6, "NimbusSansNarrow": 1.5, "NimbusRoman": 1.5,
    "LiberationSerif": 1.5, "LiberationMono": 0.5, "NimbusMono": 0.5, "C059": 1, "P052": 1,
    "URWBookman": 0.7, "URWGothic": 1.5, "DejaVuSans": 2.5, "DejaVuSerif": 1, "PT": 2,
    "OldStandard": 0.7, "Roboto-": 3, "RobotoCondensed": 1, "RobotoSlab": 1, "Inter": 2.5,
    "OpenSans": 2.5, "Carlito": 1.5, "Gillius": 1.5, "LeagueSpartan": 1.2, "Quicksand": 1,
    "Dosis": 0.7, "BebasNeue": 0.5, "Vollkorn": 0.7, "EBGaramond": 0.5, "Lato": 1.5,
    "Comfortaa": 0.5, "ComicNeue": 0.8,
}  # fmt: skip
HAND_LIKE = ("BecauseWe", "Breip", "dkg", "Humor", "Delphine", "SteveHand", "Rufscript")
SLANTED = ("Ita", "Obli", "56F")
FOLDERS = (Path("/usr/share/fonts"), Path.home() / ".local/share/fonts")


@dataclass(frozen=True)
class Font:
    path: Path | None  # None is the face that Pillow brings with it

    def at(self, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
        return ImageFont.truetype(self.path, size) if self.path else ImageFont.load_default(size)

    def glyph(self, digit: int) -> Glyph:
        return _glyph(self, digit)

    def prose(self) -> Array:
        """(640, 640) light-on-dark lines of nonsense."""
        return _prose(self)


@cache
def _glyph(font: Font, digit: int) -> Glyph:
    canvas = Image.new("L", (128, 128))
    ImageDraw.Draw(canvas).text((64, 64), str(digit), 255, font.at(64), anchor="mm")
    return filled_shape(np.asarray(canvas))


@cache
def _prose(font: Font) -> Array:
    dice, canvas, face = Dice(0), Image.new("L", (640, 640)), font.at(20)
    for y in range(0, 640, 24):
        line = "".join(dice.choices("eeeaaiioouttnnssrrlhdcmpgbkSUDOKU123456789,.       ", k=80))
        ImageDraw.Draw(canvas).text((0, y), line, 255, face)
    return np.asarray(canvas)


class Fonts:
    """The known families that are installed."""

    def __init__(self) -> None:
        files = sorted(path for folder in FOLDERS for path in folder.rglob("*.[ot]tf"))
        files = [path for path in files if "Hairline" not in path.name]
        self.hand_like = [Font(path) for path in files if path.name.startswith(HAND_LIKE)]
        self.weights = {Font(None): 0.5}
        self.missing: list[str] = []
        for family, weight in PRINTED.items():
            faces = {
                Font(path): 0.08 if any(word in path.name for word in SLANTED) else 1
                for path in files
                if path.name.startswith(family)
            }
            self.weights |= {f: weight * share / sum(faces.values()) for f, share in faces.items()}
            self.missing += [] if faces else [family]

    def printed(self, dice: Dice) -> Font:
        return dice.weighted(self.weights)

    def any(self, dice: Dice) -> Font:
        if self.hand_like and dice.chance(0.05):
            return dice.choice(self.hand_like)
        return self.printed(dice)
