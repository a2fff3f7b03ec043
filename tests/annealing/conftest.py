import pytest

import nonet


@pytest.fixture(scope="session")
def puzzles():
    return nonet.generate(40, seed=11, symmetry="rotational")


@pytest.fixture(scope="session")
def impossible(puzzles):
    """No solution, though no two givens clash."""
    for puzzle in puzzles:
        for digit in "123456789":
            changed = puzzle.replace(".", digit, 1)
            result = nonet.solve(changed)
            if result.status == "no_solution" and not nonet.puzzle.clashes(result.givens):
                return changed
    raise AssertionError
