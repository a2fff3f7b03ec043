"""What the board as a whole says about which digits are givens."""

from dataclasses import replace

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import FEWEST_GIVENS
from nonet.result import Status
from nonet.vision.cells import Reading
from nonet.vision.views import HIDDEN

MOST_UNMATCHED = 6  # cells; by chance there would be about 35


def with_symmetry(reading: Reading) -> Reading:
    """Most published givens match under a half turn. Where these do, partners vouch for roles."""
    given = (1 - reading.entered) * reading.content[:, 1:HIDDEN].sum(1)
    if reading.roles_known or ((given > 0.5) != (given[::-1] > 0.5)).sum() > MOST_UNMATCHED:
        return reading
    partner = given[::-1].clip(0.01, 0.99)
    partner[40] = 0.5  # the centre has none
    entered = reading.entered * (1 - partner)
    return replace(reading, entered=entered / (entered + (1 - reading.entered) * partner))


def other_roles(reading: Reading, status: Status) -> list[Array]:
    """Values of `entered` to try next: what two styles of type mean is only a convention."""
    seen = reading.digits > 0
    entries = seen & (reading.entered > 0.5)
    if reading.roles_known or not entries.any() or reading.written[entries].mean() > 0.5:
        return []
    all_given, swapped = np.zeros(81), 1 - reading.entered
    if seen.all() and status in (Status.MANY_SOLUTIONS, Status.UNSURE):  # a printed answer
        return [all_given]
    if status is Status.MANY_SOLUTIONS:
        return [swapped] + [all_given] * bool((seen & ~entries).sum() < FEWEST_GIVENS)
    return []
