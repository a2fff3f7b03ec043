"""Digits unlike MNIST's: European writers, doodles with any pen, schoolbook forms and print."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.digits.framing import frame
from nonet.digits.ink import NoDigitError
from nonet.digits.labelled import Labelled
from nonet.training.digit_sets import Sample, bhmsds, pendigits, swiss
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts
from nonet.training.synth.glyphs import STEPS, Glyph, traced_path
from nonet.training.synth.letterforms import letterform

CANVAS = 280
HELD_OUT_PENS = ("train-28", "train-29", "train-30")  # pendigits has no validation writers


def doodle(strokes: Sequence[Array], dice: Dice) -> Array:
    """(280, 280) dark on light: the strokes at a random size and place, with a random pen."""
    points = np.concatenate(strokes)
    side = dice.uniform(0.15, 0.8) * CANVAS
    pen = max(1, round(side * dice.scale(0.01, 0.18)))
    zoom = side / max(np.ptp(points, axis=0).max(), 1)
    room = CANVAS - pen - zoom * np.ptp(points, axis=0)
    corner = pen / 2 + room * dice.arrays.random(2) - zoom * points.min(0)
    lines = [np.round(16 * (corner + zoom * stroke)).astype(np.int32) for stroke in strokes]
    canvas = np.full((CANVAS, CANVAS), 255, np.uint8)
    return cv2.polylines(canvas, lines, False, (0,), pen, cv2.LINE_AA, shift=4)


def _inked(glyph: Glyph, dice: Dice) -> Array:
    reach = dice.uniform(-0.5, 1) if glyph.solid else dice.uniform(1, 4)
    distance = (glyph.field.astype(np.float32) - 128) / STEPS
    return np.asarray(255 * (reach + 0.5 - distance).clip(0, 1), np.uint8)


def _slanted(sample: Sample, dice: Dice) -> Sample:
    """Leaning and narrowed. Bars stay level, so a 7's is still unlike the flag of a 1."""
    lean = np.array([[dice.scale(0.75, 1.25), 0], [-dice.uniform(-0.2, 0.6), 1]])
    return sample._replace(shape=[stroke @ lean for stroke in sample.shape])


def _framed(samples: Sequence[Sample], dice: Dice) -> Iterator[tuple[Array, int, str]]:
    for digit, writer, shape in samples:
        with suppress(NoDigitError):
            yield frame(doodle(shape, dice) if isinstance(shape, list) else shape), digit, writer


def _drawn(dice: Dice) -> Iterator[Sample]:
    fonts = Fonts()
    # MNIST has almost no 1 with a flag, and plenty of 7s that are much like one.
    for digit in [*range(10), 1, 1, 1, 1, 1] * 200:
        yield Sample(digit, "", _inked(fonts.any(dice).glyph(digit), dice))
        if digit:
            yield Sample(digit, "", _inked(letterform(digit, dice), dice))


def _rewritten(digits: Labelled, dice: Dice) -> Iterator[Sample]:
    """Some of the main set, traced or enlarged, so that a pen's look does not imply Europe's 1."""
    for index in dice.choices(range(len(digits)), k=3000):
        ink = digits.frames[index]
        traced = dice.chance(0.5)
        ink = _inked(traced_path(ink), dice) if traced else cv2.resize(ink, (84, 84))
        yield Sample(int(digits.labels[index]), "", ink)


def with_other_hands(
    training: Labelled, validation: Labelled, folder: Path
) -> tuple[Labelled, Labelled]:
    """Both, with digits added from the folder of digit sets. No writer is in both."""
    dice, pens = Dice("other hands"), pendigits(folder, "train")
    more = [pen for pen in pens if pen.writer not in HELD_OUT_PENS]
    more += [_slanted(pen, dice) for pen in more]
    more += dice.sample(swiss(folder, "train"), 4500)
    more += dice.sample(bhmsds(folder, "train"), 1000)
    more += [*_drawn(dice), *_rewritten(training, dice)]
    held_out = [pen for pen in pens if pen.writer in HELD_OUT_PENS] + swiss(folder, "validation")
    return (
        training + Labelled.of(_framed(more, dice)),
        validation + Labelled.of(_framed(held_out, dice)),
    )
