"""One run played again alone, with every state kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nonet.annealing import outlook
from nonet.annealing.furnace import Furnace
from nonet.annealing.search import Moment
from nonet.annealing.settings import Settings
from nonet.annealing.trace import Trace, membership
from nonet.arrays import Array
from nonet.puzzle import Grid, Variant

QUENCH_SWEEPS, QUENCH = 18, 0.9  # after a solution, to show it freeze
SURE = 0.9  # an activity


@dataclass(frozen=True)
class Film:
    """A frame for the first state of a run, and one after each sweep."""

    givens: Grid
    variant: Variant
    candidates: Array  # (81, 9): whether no given rules the digit out; false in a given's cell
    boards: Array  # (frames, 81, 9): the activities
    digits: Array  # (frames, 81): each cell's most active digit
    trace: Trace
    reported: int  # the frame that the result holds
    outlook: float | None  # the early sign, if the network has one and the run got that far

    def clashing(self, frames: int | slice = slice(None)) -> Array:
        """(..., 81): whether a peer's most active digit is the cell's own."""
        chosen = (self.digits[frames][..., None] == np.arange(1, 10)) & (self.boards[frames] > 0)
        clashing: Array = (chosen & self._among_peers(chosen)).any(-1)
        return clashing

    def pencilled(self) -> tuple[Array, Array]:
        """The digits that the network is sure of, and the candidates that a person would then
        write in the other cells. Both are (frames, 81, 9).
        """
        on = self.boards > SURE
        sure = on & (on.sum(-1, keepdims=True) == 1)
        return sure, self.candidates & ~self._among_peers(sure) & ~sure.any(-1, keepdims=True)

    def _among_peers(self, held: Array) -> Array:
        houses = membership(self.variant)
        among: Array = (houses.T @ houses * (1 - np.eye(81, dtype=np.float32))) @ held > 0
        return among

    def curves(self) -> dict[str, Any]:
        """The trace as plain lists."""
        return {
            name: (values if name == "broken" else values.astype(float).round(4)).tolist()
            for name, values in self.trace._asdict().items()
        }


def replay(givens: Grid, settings: Settings, moment: Moment, settled: bool) -> Film:
    """A stuck run is played to the end of its schedule."""
    furnace, sweeps = Furnace(givens, settings), settings.tuning.sweeps
    furnace.sweep = moment.born
    furnace.heat(np.arange(1), moment.run)
    quenches = settled and not furnace.rule.is_discrete
    frames = 1 + (moment.age if settled else sweeps) + QUENCH_SWEEPS * quenches
    activity = np.empty((frames, len(furnace.wiring.places)), np.float32)
    temperature = np.empty(frames, np.float32)
    for age in range(frames):
        activity[age], temperature[age] = (
            furnace.state.activity.T[0],
            furnace.state.temperature[0, 0],
        )
        if quenches and age == moment.age:
            furnace.rule = furnace.rule._replace(cooling=QUENCH)
        furnace.cool(1)
    trace = furnace.measure(activity, temperature)
    if settled and (spoiled := trace.broken[moment.age :] > 0).any():  # a quench is too abrupt
        frames = moment.age + int(spoiled.argmax())

    chance, early = None, outlook.reading_age(sweeps)
    if settings.network in outlook.WEIGHTS and (early <= moment.age or not settled):
        chance = float(outlook.chances(settings.network, trace)[early])
    candidates = np.isin(np.arange(729), furnace.wiring.places).reshape(81, 9)
    return Film(
        givens,
        settings.variant,
        candidates,
        furnace.boards(activity[:frames]),
        furnace.rounded(activity[:frames]),
        Trace(*(values[:frames] for values in trace)),
        moment.age,
        chance,
    )
