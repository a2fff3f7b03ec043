"""The last resort: assume a candidate, and use other techniques until the board breaks.

Those techniques include this one, so there is always a step.
"""

import numpy as np

from nonet.coach.board import Board, Candidate, all_options, candidates, dead_ends, place
from nonet.coach.finding import Finding, Node, needed
from nonet.coach.ladder import LADDER, SINGLES, Rung, easiest, first_rung
from nonet.coach.tape import TENTH, new_tape, play
from nonet.coach.techniques import forcing, singles
from nonet.coach.techniques.chains import cost_of
from nonet.puzzle import Grid

WITH_PATTERNS, NESTED = "Forcing Net", "Nested Forcing Net"
_RATINGS = {WITH_PATTERNS: 90, NESTED: 95}
_MOST_COMPARED = {WITH_PATTERNS: 8, NESTED: 2}  # proofs, of which the shortest is given

_ALL_SINGLES = singles.HIDDEN | singles.NAKED
_PATTERNS = [
    rung
    for rung in LADDER
    if rung.techniques[0] in ("Pointing", "Naked Pair", "X-Wing", "Hidden Pair")
]
_INNER = (
    Rung(SINGLES, singles.singles, (_ALL_SINGLES,), rates=True),
    *_PATTERNS,
    Rung(("Contradiction Chain",), forcing.forcing_chains, (forcing.REFUTING,), rates=True),
)


def refutation(board: Board, solution: Grid | None) -> Finding:
    """The solution only saves trying true candidates. It is None on a board that has none."""
    true = {9 * cell + digit - 1 for cell, digit in enumerate(solution.digits if solution else ())}
    left = {false: _left_after(board, false) for false in candidates(board) if false not in true}
    trials = sorted(left, key=left.__getitem__)
    technique = NESTED if left[trials[0]] else WITH_PATTERNS
    trials = [false for false in trials if technique == NESTED or not left[false]]
    trials = trials[: _MOST_COMPARED[technique] if solution else 1]
    return min((_refute(board, false, technique) for false in trials), key=lambda f: f.cost)


def _left_after(board: Board, assumed: Candidate) -> int:
    """How many candidates singles and simple patterns leave; 0 if they break the board."""
    board, tape, tally = board.copy(), new_tape(), np.zeros(len(SINGLES), np.int64)
    place(board, assumed)
    while True:
        singles.play_singles(board, tape, _ALL_SINGLES, tally)
        if dead_ends(board):
            return 0
        if not first_rung(board, tape, _PATTERNS):
            return int(np.bitwise_count(board[:81]).sum())
        play(board, tape)


def _refute(board: Board, assumed: Candidate, technique: str) -> Finding:
    path = [Finding("", board, 0, placed=[assumed])]
    while not (broken := dead_ends(supposed := path[-1].after())):
        path.append(easiest(supposed, _INNER) or refutation(supposed, None))
    proofs = {goal: needed(path[1:], set(all_options(goal))) for goal in broken}
    goal, proof = min(proofs.items(), key=lambda item: len(item[1]))
    claims: list[Node] = [(2 * true + 1, []) for step in (path[0], *proof) for true in step.placed]
    return Finding(
        technique,
        board,
        cost_of(_RATINGS[technique], 2 + sum(map(_size, proof))),
        removed=[assumed],
        bases=[choice for step in proof for choice in step.bases + step.goals],
        goals=[goal],
        nodes=claims,
        inner=[step for step in proof if step.technique not in SINGLES],
    )


def _size(step: Finding) -> int:
    """In nodes: a chain's own, or else a claim for each choice and a removal that led to it."""
    return step.cost % TENTH or 2 * len(step.bases + step.goals)
