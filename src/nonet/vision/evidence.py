"""Many frames' readings of one grid, pooled into one."""

from dataclasses import replace

import numpy as np

from nonet.arrays import Array
from nonet.probability import softmax
from nonet.vision.cells import Reading
from nonet.vision.views import HIDDEN

MEMORY = 0.9  # what is left of the old evidence after a reading as good as it
USUAL = np.array([0.6] + [0.4 / 9] * 9)  # how often a cell of any puzzle holds each content
SAME_GRID = 12  # nats: how much likelier than not a reading must be to show this grid


class Evidence:
    """A weighted mean, never a sum: frames share their errors, so repeating one proves nothing."""

    def __init__(self, first: Reading) -> None:
        self.pooled = first
        self.readings = 0
        self.latest_is_best, self.is_changing, self._best = True, False, 0.0
        self._sums = np.zeros((81, HIDDEN + 3))  # log content, entered, written, marked
        self._weights = np.full((81, 1), 1e-30)
        self._hidden = np.ones(81)
        self.add(first)

    def add(self, reading: Reading) -> None:
        shown, quality = _shown(reading), _quality(reading)
        self.latest_is_best = quality > 1.1 * self._best
        self._best = quality if self.latest_is_best else self._best
        weights = ((1 - reading.content[:, HIDDEN]) ** 2 * quality)[:, None]
        kept = 1 - (1 - MEMORY) * np.minimum(1, weights / (self._weights * (1 - MEMORY)))
        rewritten = self._rewritten(reading) & (quality > 0.7 * self._best)
        kept[rewritten], self.is_changing = 0.3, bool(rewritten.any())
        seen = [np.log(shown.clip(1e-6)), reading.entered, reading.written, reading.marked]
        self._sums = kept * self._sums + weights * np.column_stack(seen)
        self._weights = kept * self._weights + weights
        self._hidden = np.minimum(self._hidden, reading.content[:, HIDDEN])
        self.readings += 1

        logs, entered, written, marked = np.split(self._sums / self._weights, [10, 11, 12], 1)
        content = np.column_stack([softmax(logs) * (1 - self._hidden[:, None]), self._hidden])
        self.pooled = replace(
            reading,
            content=content,
            entered=entered[:, 0],
            written=written[:, 0],
            marked=marked[:, 0],
        )

    def _rewritten(self, reading: Reading) -> Array:
        """The cells that the player seems to have filled or changed since. Givens never change."""
        old = self.pooled
        differs = (reading.digits != old.digits) & (reading.content[:, :HIDDEN].max(1) > 0.99)
        return np.asarray(differs & ((old.digits == 0) | (old.entered > 0.5)) & reading.steady)

    def matches(self, reading: Reading) -> bool:
        """Whether the reading is of this grid, though perhaps blurred or partly covered."""
        old, new = self.pooled.content, reading.content
        both_shown = (1 - old[:, HIDDEN]) * (1 - new[:, HIDDEN])
        odds = (old[:, :HIDDEN] * new[:, :HIDDEN] / USUAL).sum(1) + 1 - both_shown
        plainly_other = (old[:, 1:HIDDEN].max(1) > 0.99) & (new[:, 1:HIDDEN].max(1) > 0.99)
        plainly_other &= self.pooled.digits != reading.digits
        return bool(np.log(0.95 * odds + 0.05).sum() > SAME_GRID and plainly_other.sum() < 2)

    def is_confirmed_by(self, reading: Reading) -> bool:
        """Whether the digits themselves agree: two puzzles can share their pattern of blanks."""
        digits = reading.content[:, 1:HIDDEN]
        agreeing = (self.pooled.content[:, 1:HIDDEN] * digits).sum()
        return bool(agreeing > max(4, 0.35 * digits.sum()))


def _shown(reading: Reading) -> Array:
    """(81, 10): the content, supposing that nothing covers it."""
    content = reading.content[:, :HIDDEN] + 1e-9
    return np.asarray(content / content.sum(1, keepdims=True))


def _quality(reading: Reading) -> float:
    """Near 1 for a sharp frame. Blur shows as doubt in many cells, and as digits that vanish."""
    shown, visible = _shown(reading), 1 - reading.content[:, HIDDEN]
    digits = visible @ (1 - shown[:, 0])
    doubt = visible @ (1 - shown.max(1))
    return float((0.2 + 0.8 * reading.steady) / (1 + 30 * doubt / (digits + 1)) ** 2)
