"""What a user may choose, and what each network does by default."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from nonet.puzzle import Variant

MOST_SWEEPS = 10_000  # of one run, whose every state is kept when it is replayed
COLDEST, HOTTEST = 0.001, 100.0


class Network(StrEnum):
    DISCRETE = "discrete"
    FUZZY = "fuzzy"
    POTTS = "potts"
    IMPROVED = "improved"

    @property
    def has_spins(self) -> bool:
        """Whether a cell's neurons are updated together, so that they always sum to one."""
        return self in (Network.POTTS, Network.IMPROVED)


class Order(StrEnum):
    RANDOM = "random"
    CHANGED = "changed"  # first the cells whose neighbours changed most in the sweep before
    FIXED = "fixed"  # row by row


class Tuning(NamedTuple):
    """A network's constants. docs/annealing.md has the equations."""

    sweeps: int
    hot: float = 0.0  # the first temperature, as a share of the critical one
    cold: float = 0.0  # the last, as a share of the first
    order: Order = Order.RANDOM
    noise: float = 0.1  # how far a run's first state lies from even odds
    crispness: float = 0.0  # the weight of the term that favours 0 and 1
    step: float = 0.0  # of the multipliers
    restraint: float = 0.0  # how much a neuron holds itself down at once
    fatigue: float = 0.0  # and how much it does so after a long time on
    recovery: float = 0.0  # the share of fatigue that is renewed in a sweep


TUNINGS = {
    Network.DISCRETE: Tuning(sweeps=9),
    Network.FUZZY: Tuning(sweeps=150, hot=1.2, cold=0.2, crispness=0.1),
    Network.POTTS: Tuning(sweeps=150, hot=1.0, cold=0.3),
    Network.IMPROVED: Tuning(
        sweeps=450,
        hot=0.58,
        cold=0.7,
        order=Order.FIXED,
        noise=0.9,
        step=0.7,
        restraint=0.55,
        fatigue=1.1,
        recovery=0.013,
    ),
}


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the network."""

    network: Network = Network.IMPROVED
    order: Order | None = None
    seed: int = 0
    seconds: float = 1.0
    runs: int | None = None  # at most; otherwise as many as the time allows
    sweeps: int | None = None  # of one run
    hot: float | None = None
    cold: float | None = None
    crispness: float | None = None
    patient: bool = False  # let hopeless runs finish too
    variant: Variant = Variant.CLASSIC

    def __post_init__(self) -> None:
        for name, least, most in (
            ("seed", 0, 2**63 - 1),
            ("seconds", 0, math.inf),
            ("runs", 1, math.inf),
            ("sweeps", 1, MOST_SWEEPS),
            ("hot", COLDEST, HOTTEST),
            ("cold", COLDEST, HOTTEST),
            ("crispness", 0, 10),
        ):
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                bounds = f"at least {least}" if most == math.inf else f"from {least} to {most}"
                raise ValueError(f"{name} must be {bounds}, not {value}")
        if self.hot and self.cold and self.hot < self.cold:
            raise ValueError(f"cold must not be above hot, but {self.cold} is above {self.hot}")
        if self.network is Network.DISCRETE and (self.hot or self.cold):
            raise ValueError("the discrete network has no temperature: leave out hot and cold")
        if self.network is not Network.FUZZY and self.crispness is not None:
            raise ValueError("only the fuzzy network has a crispness")

    @property
    def tuning(self) -> Tuning:
        usual = TUNINGS[self.network]
        return usual._replace(
            sweeps=self.sweeps or usual.sweeps,
            order=self.order or usual.order,
            crispness=usual.crispness if self.crispness is None else self.crispness,
        )
