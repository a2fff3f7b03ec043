import pytest

import nonet


@pytest.fixture(scope="session")
def hard_puzzles():
    return nonet.generate(60, level="diabolical", seed=5)


@pytest.fixture(scope="session")
def paths(hard_puzzles):
    """Each puzzle's solution, with every step to it."""
    return [(nonet.solve(p).solution, nonet.hint(p, all=True).steps) for p in hard_puzzles]


@pytest.fixture(scope="session")
def monster():
    """Arto Inkala's puzzle of 2012, which no plain chain can start."""
    return "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
