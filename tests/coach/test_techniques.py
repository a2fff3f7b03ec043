import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import nonet
from nonet.coach.board import MADE, board_of, candidates, grid_of, options, place, remove
from nonet.coach.hints import path
from nonet.coach.ladder import LADDER
from nonet.coach.tape import TENTH
from nonet.coach.techniques.chains import cost_of
from nonet.coach.techniques.forcing import forcing_chains
from nonet.coach.wording import sentence
from nonet.puzzle import parse_cell


def truth(solution):
    return {9 * cell + digit - 1 for cell, digit in enumerate(solution.digits)}


def test_no_instance_of_any_technique_contradicts_the_solution(hard_puzzles):
    """Also out of turn, and with false candidates struck at random, as no path would leave them."""
    random, seen = np.random.default_rng(0), set()
    for puzzle in hard_puzzles:
        solution = nonet.solve(puzzle).solution
        true = truth(solution)
        stuck = [step.board for step in path(board_of(puzzle), solution) if step.rating > 4]
        for board in stuck[-1:] * 2:
            for rung in LADDER:
                if rung.family is forcing_chains and puzzle not in hard_puzzles[:1]:
                    continue  # they have instances by the thousand
                for number, finding in enumerate(rung.findings(board)):
                    assert true.isdisjoint(finding.removed), finding
                    assert true.issuperset(finding.placed), finding
                    seen.add(finding.technique)
                    if number > 2000:
                        break
            for candidate in set(candidates(board)) - true:
                if random.random() < 0.15:
                    remove(board, candidate)
    assert len(seen) >= 45


def test_a_step_needs_nothing_but_its_premises(hard_puzzles):
    """Put every other candidate back, and the step still holds: hints leave the rest unsaid."""
    checked = set()
    for puzzle in hard_puzzles:
        for step in path(board_of(puzzle), nonet.solve(puzzle).solution):
            if step.rating < 2.5 or step.corners:  # uniqueness is no consequence of the rules
                continue
            board = board_of(grid_of(step.board))
            for gone in step.premises() - set(candidates(step.board)):
                remove(board, gone)
            for false in step.removed:
                assert is_refuted(board, false, {*step.bases, *step.goals}), step
            checked.add(step.technique)
    assert len(checked) >= 20


def is_refuted(board, assumed, choices):
    """Whether, with this candidate, there is no way to make all of these choices."""
    board = board.copy()
    place(board, assumed)
    still_open = {choice for choice in choices if not board[MADE + choice]}
    if not still_open:
        return False
    tightest = min(still_open, key=lambda choice: len(options(board, choice)))
    return all(is_refuted(board, option, still_open) for option in options(board, tightest))


@pytest.mark.parametrize(
    ("nodes", "tenths"),
    [(4, 0), (6, 0), (7, 1), (8, 1), (10, 2), (11, 3), (18, 4), (27, 6), (51, 8)],
)
def test_longer_chains_rate_higher(nodes, tenths):
    assert cost_of(70, nodes) // TENTH == 70 + tenths


def test_there_is_always_a_step(monster):
    solution, grid = nonet.solve(monster).solution, list(monster)
    steps = nonet.hint(monster, all=True).steps
    for step in steps:
        assert all(solution[parse_cell(cell)] != str(digit) for cell, digit in step.eliminations)
        for cell, digit in step.placements:
            grid[parse_cell(cell)] = str(digit)
    assert "".join(grid) == solution
    assert "Nested Forcing Net" in {step.technique for step in steps}


def test_hodoku_cases_are_found_and_can_be_told(data):
    library = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "coach_cases.py"))
    cases = library["cases"](data / "puzzles" / "hodoku-reglib.txt")
    ours = [case for case in cases if case.code in library["TECHNIQUES"]]
    outcomes = Counter(map(library["outcome"], ours))
    assert set(outcomes) == {"one step", "several steps", "rightly not found"}
    for case in ours:
        assert all(sentence(finding).endswith(".") for finding in library["findings"](case)[:3])
