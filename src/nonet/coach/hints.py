"""The next logical step from a player's position.

Every candidate comes from the digits on the board and from the coach's own steps. The player's
marks only tell which of those steps need not be said.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from nonet.coach.board import BOX, Board, Candidate, board_of, is_full, marks_of
from nonet.coach.check import trusted
from nonet.coach.finding import Finding, needed
from nonet.coach.ladder import LADDER, SINGLES, easiest
from nonet.coach.nested import refutation
from nonet.coach.step import ALL, DEPTHS, Step, mistake, told, veiled
from nonet.coach.tape import TENTH
from nonet.coach.techniques.singles import IN_BOX, IN_LINE, RATINGS
from nonet.puzzle import CELLS, Cell, Grid, cell_names
from nonet.result import Result, Status

type Marks = Mapping[Cell, tuple[int, ...]]


@dataclass(slots=True)
class Hint(Result):
    """There are no steps unless the status is `solved`, nor once the board is complete."""

    steps: tuple[Step, ...] = ()

    def record(self) -> dict[str, Any]:
        return Result.record(self) | {"steps": [step.record() for step in self.steps]}

    def remarks(self) -> list[str]:
        many = len(self.steps) > 1
        said = [f"{number}. " * many + str(step) for number, step in enumerate(self.steps, 1)]
        complete = ["The puzzle is complete."] * (self.status is Status.SOLVED)
        return (said or complete) + Result.remarks(self)


def hint(result: Result, depth: int = ALL, whole_path: bool = False) -> Hint:
    if depth not in DEPTHS:
        raise ValueError(f"depth is 1, 2 or 3, not {depth!r}")
    result = trusted(result)
    if not (solution := result.solution):
        return Hint.extending(result)
    position = result.position
    differing = cell_names(c for c in position.entries.filled if position.entries[c] != solution[c])
    wrong = tuple(c for c in differing if c in result.mistakes or c not in result.uncertain)
    steps = [mistake(wrong, position)] if wrong else []
    if whole_path or not steps:
        # An entry that differs from the solution is a mistake or a misreading, and proves nothing.
        right = (a if a == b else "." for a, b in zip(position.grid, solution, strict=True))
        board = board_of(Grid("".join(right)))
        findings = (_whole_path if whole_path else _next_steps)(board, solution, position.marks)
        if depth < ALL and not whole_path:
            findings = findings[:1]
        steps += [
            told(finding, position.givens) if depth == ALL else veiled(finding, position, depth)
            for finding in findings
        ]
    return Hint.extending(result, solution=None, mistakes=wrong, steps=tuple(steps))


def path(board: Board, solution: Grid) -> Iterator[Finding]:
    """The easiest step, again and again, until the board is full."""
    while not is_full(board):
        finding = easiest(board, LADDER) or refutation(board, solution)
        yield finding
        board = finding.after()


def _whole_path(board: Board, solution: Grid, marks: Marks) -> list[Finding]:
    marks = marks if _is_fully_marked(board, marks) else {}
    return [news for finding in path(board, solution) if (news := _news(finding, marks))]


def _next_steps(board: Board, solution: Grid, marks: Marks) -> list[Finding]:
    """With every cell marked, the first step that is news. Else a digit, and what it needs."""
    fully_marked = _is_fully_marked(board, marks)
    before: list[Finding] = []
    for finding in path(board, solution):
        if fully_marked and (news := _news(finding, marks)):
            return [news]
        if finding.placed:
            # A few marks may be mere reminders. Only a list that lacks nothing says what is gone.
            left = marks_of(finding.board) if marks else {}
            lists = {c: held for c, held in marks.items() if {*left.get(c, ())} <= {*held}}
            steps = _replayed(board, [*needed(before, finding.premises()), finding])
            return [news for step in steps if (news := _news(step, lists))]
        before.append(finding)
    return []


def _is_fully_marked(board: Board, marks: Marks) -> bool:
    return bool(marks) and all(marks.get(cell) for cell in CELLS if board[cell])


def _news(finding: Finding, marks: Marks) -> Finding | None:
    """The step without the removals that the player has made; None if that is all of it."""

    def is_marked(candidate: Candidate) -> bool:
        held = marks.get(candidate // 9)
        return not held or candidate % 9 + 1 in held

    removed = list(filter(is_marked, finding.removed))
    if not finding.placed:
        return replace(finding, removed=removed) if removed else None
    if finding.removed and not removed:  # of a direct technique, only its single is left
        cost = RATINGS[IN_BOX if finding.goals[0] // 81 == BOX else IN_LINE] * TENTH
        board = replace(finding, placed=[]).after()
        return Finding(SINGLES[IN_BOX], board, cost, placed=finding.placed, goals=finding.goals)
    return finding


def _replayed(board: Board, findings: list[Finding]) -> Iterator[Finding]:
    """Each on the board that the others leave, which still holds the candidates not mentioned."""
    for finding in findings:
        finding = replace(finding, board=board)
        yield finding
        board = finding.after()
