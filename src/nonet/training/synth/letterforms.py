"""Schoolbook ways to write each digit, for the forms that the scanned sets have few of."""

import numpy as np

from nonet.arrays import Array
from nonet.training.synth.dice import Dice
from nonet.training.synth.glyphs import Glyph, stroked_path

# Each pair of figures is a point (x, y) on a ten by ten pad, y down. A curve runs through the
# points of a word; a space lifts the pen or turns a corner.
FORMS = {
    1: ["5059", "3350 5059", "1560 6069", "3250 5059 2989", "3250 5059 1999", "3070 5059 2979",
        "5059 3979", "2370 7059"],
    2: ["224071734619 1989", "2240717419 1989", "224072754828172748 4889", "1170 7019 1989",
        "2240626529 29486988"],
    3: ["2150716344 4475775918", "2070 7034 3475775918", "22406144 4466785929",
        "20607234 34767839"],
    4: ["401626 2686 6369", "6016 1696 6069", "20242575 7079", "30152686 6259", "5015 1585 5459",
        "2015 1585 7069", "6007 0797 6069", "7017 1796 7079"],
    5: ["3080 3024 245476784918", "3024 2464774928 3181", "8030 3034 3465774919",
        "80402344765828", "3025 2564775929 4090"],
    6: ["6032163968765536", "7041252859775527", "4024274978755438", "50242849776646",
        "7150232869764526"],
    7: ["1080 8039", "1080 8049 2585", "1310 1080 8049", "11305180 8049 3575", "0080 8069",
        "1210 1080 8039 2575"],
    8: ["715021346759274471", "502133636150 542639686554", "6030236659283570",
        "704022457759284581", "504233546250 5436497754"],
    9: ["715021346471 7179", "715021245471 7176593918", "7140133472 7249", "614022346361 616879",
        "7150223471 71775928"],
}  # fmt: skip


def _curve(points: Array) -> Array:
    """A smooth line through the points, by the four-point subdivision scheme."""
    for _ in range(3):
        ends = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
        middles = (9 * (ends[1:-2] + ends[2:-1]) - ends[:-3] - ends[3:]) / 16
        points = np.insert(points, np.arange(1, len(points)), middles, axis=0)
    return points


def letterform(digit: int, dice: Dice) -> Glyph:
    """One of the digit's forms, with every point a little off."""
    slips = dice.normal(10, 10, 2) * dice.uniform(0.15, 0.42)
    strokes = []
    for word in dice.choice(FORMS[digit]).split():
        points = np.array(list(word), int).reshape(-1, 2)
        gaps = 0.12 * dice.normal(*points.shape)
        strokes.append(_curve(points + slips[points[:, 0], points[:, 1]] + gaps))
    return stroked_path(strokes)
