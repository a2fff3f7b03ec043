"""From what was read to what annealing made of it."""

from dataclasses import dataclass, field
from typing import Any

from nonet.annealing.film import Film, replay
from nonet.annealing.search import Moment, search
from nonet.annealing.settings import Settings
from nonet.puzzle import Grid, clashes, is_solution
from nonet.result import Result, Status

UNTRUSTED = (Status.UNSURE, Status.NO_GRID, Status.ERROR)


@dataclass(slots=True)
class Annealed(Result):
    """`settled`, `stuck`, or else a reading that could not be trusted and was not annealed."""

    state: Grid | None = None  # the best that was seen, solution or not
    broken: tuple[str, ...] = ()  # its clashes
    energy: int | None = None  # its energy, which is their number
    sweeps: int = 0  # of all the runs together
    runs: int = 0
    settings: Settings = field(default_factory=Settings, repr=False)
    moment: Moment | None = field(default=None, repr=False)

    def film(self) -> Film:
        """Every state of the run that gave this result, with its trace."""
        if self.moment is None:
            raise ValueError(f"nothing was annealed: {self.message}")
        settled = self.status is Status.SETTLED
        return replay(self.position.givens, self.settings, self.moment, settled)

    def record(self) -> dict[str, Any]:
        return Result.record(self) | {
            "state": self.state,
            "broken": list(self.broken),
            "energy": self.energy,
            "sweeps": self.sweeps,
            "runs": self.runs,
        }


def anneal_position(reading: Result, settings: Settings) -> Annealed:
    """Anneal the givens. Whatever the exact solver said of them is dropped."""
    result = Annealed.extending(reading, solution=None, mistakes=(), count=None, settings=settings)
    if reading.status in UNTRUSTED:
        return result
    givens = reading.position.givens
    best, result.moment, result.runs, result.sweeps = search(givens, settings)
    if is_solution(best, givens, settings.variant):
        result.status, result.solution, result.message = Status.SETTLED, best, None
    else:
        result.status, result.broken = (
            Status.STUCK,
            tuple(map(str, clashes(best, settings.variant))),
        )
        result.message = _why_stuck(givens, result)
    result.state, result.energy = best, len(result.broken)
    return result


def _why_stuck(givens: Grid, result: Annealed) -> str:
    if among_givens := clashes(givens, result.settings.variant):
        return f"the givens clash: {among_givens[0]}"
    count = len(result.broken)
    return (
        f"the best state of {result.runs:,} run{'s' * (result.runs != 1)} has {count} "
        f"clash{'es' * (count != 1)}; there may be a solution all the same"
    )
