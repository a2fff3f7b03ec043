"""The distinct puzzles of a whole clip."""

from dataclasses import dataclass, replace

from nonet.arrays import Array
from nonet.known import Known
from nonet.result import Result, Status
from nonet.vision.tracker import Tracker

GLIMPSE = 1.5  # seconds: an unsolved grid in view for less was only passed on the way


@dataclass
class _Appearance:
    result: Result
    seconds: float = 0


class Clip:
    def __init__(self, known: Known) -> None:
        self._tracker = Tracker(known=known)
        self._appearances: dict[int, _Appearance] = {}
        self.time: float | None = None

    @property
    def is_reading(self) -> bool:
        """Whether a grid is in view whose answer further frames might still bring."""
        return self._tracker.is_reading

    def update(self, frame: Array, time: float) -> Result:
        result, sighting = self._tracker.update(frame), self._tracker.sighting
        if sighting and result.givens:
            timed = replace(result, time=round(time, 3))
            seen = self._appearances.setdefault(sighting.number, _Appearance(timed))
            seen.seconds += time - (time if self.time is None else self.time)
            if replace(seen.result, time=None) != result:
                seen.result = timed
        self.time = time
        return result

    def results(self) -> list[Result]:
        """In order of appearance, each with the time and place at which it was read."""
        kept: list[Result] = []
        for seen in sorted(self._appearances.values(), key=_merit, reverse=True):
            matters = seen.result.solution or seen.seconds >= GLIMPSE or not kept
            if matters and not any(_same_puzzle(seen.result, other) for other in kept):
                kept.append(seen.result)
        order = {id(seen.result): number for number, seen in self._appearances.items()}
        return sorted(kept, key=lambda result: order[id(result)])


def _merit(seen: _Appearance) -> tuple[bool, float]:
    return seen.result.status is Status.SOLVED, seen.seconds


def _same_puzzle(a: Result, b: Result) -> bool:
    if a.solution and b.solution:  # a puzzle's printed answer is a grid of its own
        answers = ("." not in result.position.givens for result in (a, b))
        return a.solution == b.solution and len(set(answers)) == 1
    first, second = a.position.grid, b.position.grid
    shared = sum(first[cell] == second[cell] for cell in first.filled)
    return 2 * shared >= min(len(first.filled), len(second.filled))
