"""What the board as a whole says about which digits are givens."""

from dataclasses import replace

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import FEWEST_GIVENS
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


def other_roles(reading: Reading) -> list[Array]:
    """Which of an app's two styles holds the givens is only a convention; handwriting is not."""
    seen = reading.digits > 0
    entries = seen & (reading.entered > 0.5)
    if reading.roles_known or not entries.any() or reading.written[entries].mean() > 0.5:
        return []
    too_few = (seen & ~entries).sum() < FEWEST_GIVENS
    return [1 - reading.entered] + [np.zeros(81)] * bool(too_few)
