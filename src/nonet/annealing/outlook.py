"""An early sign of how a run will end, read from its trace a third of the way through."""

import numpy as np

from nonet.annealing.settings import Network
from nonet.annealing.trace import Trace
from nonet.arrays import Array

POOR = 0.1  # a chance

# Logistic regressions on `features`, as `benchmarks/anneal.py fit` prints them. The discrete
# network stops moving too soon for a sign, and the improved one gives none: it is as likely to
# find the solution after wandering long as at first.
WEIGHTS = {
    Network.FUZZY: (15.05, -6.72, 5.06, -0.88, 4.6),
    Network.POTTS: (24.66, -23.09, 20.54, 1.32, -5.78),
}


def reading_age(sweeps: int) -> int:
    """When the sign is read, in a run of so many sweeps."""
    return -(-sweeps // 3)


def features(trace: Trace) -> Array:
    """(states, 5)"""
    logs = [np.log(trace.temperature), *map(np.log1p, trace[1:])]
    return np.stack([*logs, np.ones(len(trace.broken))], -1)


def chances(network: Network, trace: Trace) -> Array:
    """That each of these states, a third of the way through its run, leads to a solution."""
    log_odds = features(trace) @ WEIGHTS[network]
    return np.where(trace.broken == 0, 1, (1 + np.tanh(log_odds / 2)) / 2)


class Judge:
    """Gives up on a run whose chance is poor, and also below the mean for its puzzle.

    On a hard puzzle every chance is poor, and the better ones should still be played out.
    """

    def __init__(self, network: Network) -> None:
        self.network, self.total, self.seen = network, 0.0, 0

    def hopeless(self, trace: Trace) -> Array:
        chance = chances(self.network, trace)
        self.total, self.seen = self.total + chance.sum(), self.seen + len(chance)
        return chance < min(POOR, self.total / self.seen)
