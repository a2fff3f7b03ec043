"""Using the rules greedily."""

import numpy as np

from nonet.puzzle import CELLS, PEERS


def greedy_repair(probabilities: np.ndarray) -> np.ndarray:
    """A cell gives up its digit when a peer is surer of it, and takes its next choice."""
    left = probabilities.copy()
    while True:
        digits, sureness = left.argmax(1), left.max(1)
        losers = [
            cell
            for cell in CELLS
            if digits[cell]
            and any(digits[p] == digits[cell] and sureness[p] > sureness[cell] for p in PEERS[cell])
        ]
        if not losers:
            return digits
        loser = min(losers, key=lambda cell: sureness[cell])
        left[loser, digits[loser]] = -1
