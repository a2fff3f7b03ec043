"""How hard a puzzle is: its hardest step, when the easiest is always taken."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nonet.coach.board import Board, board_of, is_full
from nonet.coach.check import trusted
from nonet.coach.ladder import LADDER, SINGLES, Rung, first_rung
from nonet.coach.nested import refutation
from nonet.coach.tape import COST, TENTH, VARIANT, new_tape, play
from nonet.coach.techniques import singles
from nonet.puzzle import Grid, Level
from nonet.result import Result

_RUNGS = [rung for rung in LADDER[1:] if rung.rates]  # hidden singles are played in bulk
_NAMES = [rung.techniques[0] for rung in _RUNGS]
_RUNGS_WITHIN = {
    Level.EASY: [],
    Level.MEDIUM: _RUNGS[: _NAMES.index("Direct Hidden Triple")],
    **dict.fromkeys((Level.HARD, Level.DIABOLICAL), _RUNGS[: _NAMES.index("Naked Quad")]),
}

type Use = tuple[float, str]  # a step's rating and technique


@dataclass(slots=True)
class Rating(Result):
    """Of the givens alone. Unless the status is `solved` there is no rating."""

    rating: float | None = None
    level: Level | None = None
    techniques: Mapping[str, int] = field(default_factory=dict)  # uses of each, easiest first

    def record(self) -> dict[str, Any]:
        more = {"rating": self.rating, "level": self.level, "techniques": dict(self.techniques)}
        return Result.record(self) | more

    def remarks(self) -> list[str]:
        needs = ", ".join(f"{name} x{count}" for name, count in self.techniques.items())
        rated = f"{self.rating} {self.level} ({needs or 'nothing is left to do'})"
        return [rated] * (self.level is not None) + Result.remarks(self)


def rate(result: Result) -> Rating:
    result = trusted(result)
    if not result.solution:
        return Rating.extending(result)
    rating, techniques = measure(result.position.givens, result.solution)
    return Rating.extending(
        result,
        solution=None,
        mistakes=(),
        rating=rating,
        level=Level.of(rating),
        techniques=techniques,
    )


def measure(givens: Grid, solution: Grid) -> tuple[float, dict[str, int]]:
    """The rating of a puzzle with one solution, and how often each technique is used."""
    board, uses = board_of(givens), Counter[Use]()
    while True:
        for use, count in _play(board, _RUNGS):
            uses[use] += count
        if is_full(board):
            break
        finding = refutation(board, solution)
        uses[finding.rating, finding.technique] += 1
        board = finding.after()
    techniques = Counter[str]()
    for (_, name), count in sorted(uses.items()):
        techniques[name] += count
    return max(uses, default=(0.0, ""))[0], dict(techniques)


def level_of(givens: Grid, ceiling: Level = Level.DIABOLICAL) -> Level:
    """Far quicker than a rating. Of a puzzle above the ceiling, it tells only that it is above."""
    board, hardest, limit = board_of(givens), 0.0, min(ceiling.limit, Level.HARD.limit)
    for (rating, _), _ in _play(board, _RUNGS_WITHIN[ceiling]):
        hardest = max(hardest, rating)
        if hardest >= limit:
            return Level.of(hardest)
    return Level.of(hardest if is_full(board) else limit)


def _play(board: Board, rungs: Sequence[Rung]) -> Iterator[tuple[Use, int]]:
    """Take the easiest step until these rungs have none, and tell each with its count."""
    tape, tally = new_tape(), np.zeros(len(SINGLES), np.int64)
    while not singles.play_singles(board, tape, singles.HIDDEN, tally):
        if not (rung := first_rung(board, tape, rungs)):
            break
        yield (int(tape[COST]) // TENTH / 10, rung.techniques[tape[VARIANT]]), 1
        play(board, tape)
    for tenths, name, count in zip(singles.RATINGS, SINGLES, tally.tolist(), strict=True):
        if count:
            yield (tenths / 10, name), count
