import os
import time
from operator import call

import pytest

import nonet
from nonet import cores
from nonet.coach.ladder import LADDER
from nonet.coach.rating import level_of
from nonet.puzzle import Grid, Level, Position


@pytest.mark.parametrize(
    ("rating", "level"),
    [(0, "easy"), (1.2, "easy"), (1.5, "medium"), (2.5, "hard"), (4.8, "hard"), (5, "diabolical")],
)
def test_levels(rating, level):
    assert Level.of(rating) == level


def test_the_quick_level_is_the_ratings():
    puzzles = nonet.generate(400, seed=3)
    levels = [nonet.rate(puzzle).level for puzzle in puzzles]
    assert list(map(level_of, puzzles)) == levels
    for level in Level:
        wanted = [puzzle for puzzle, its in zip(puzzles, levels, strict=True) if its is level]
        assert wanted
        assert nonet.generate(len(wanted), level=level, seed=3) == wanted


def test_a_rating_is_of_the_givens_and_spoils_nothing(hard_puzzles):
    puzzle = hard_puzzles[0]
    ones = Grid("".join("1" if given == "." else "." for given in puzzle))
    rated = nonet.rate(Position(puzzle, ones))
    assert (rated.solution, rated.mistakes) == (None, ())
    assert rated.techniques == nonet.rate(puzzle).techniques


def test_techniques_that_sudoku_explainer_lacks_serve_only_hints(hard_puzzles, paths):
    rating = {name for rung in LADDER if rung.rates for name in rung.techniques}
    assert {name for puzzle in hard_puzzles for name in nonet.rate(puzzle).techniques} <= rating
    assert "W-Wing" in {step.technique for _, steps in paths for step in steps} - rating


def test_ratings_match_sudoku_explainers(data):
    lines = (data / "puzzles" / "rated.txt").read_text().splitlines()[1::15]
    pairs = [(float(r), nonet.rate(puzzle).rating) for puzzle, r in map(str.split, lines)]
    assert sum(Level.of(a) is Level.of(b) for a, b in pairs) >= 0.99 * len(pairs)
    assert sum(a == b for a, b in pairs) >= 0.85 * len(pairs)


def test_work_moves_to_other_processes_and_stays_in_order(monkeypatch):
    monkeypatch.setattr(cores, "WORTH_IT", 1e-9)
    monkeypatch.setattr(cores, "TRIFLE", 0)
    assert list(cores.spread(abs, range(0, -2000, -1), jobs=2)) == list(range(2000))
    asks = [time.process_time] * 50 + [os.getpid]
    assert list(cores.spread(call, asks, jobs=2))[-1] != os.getpid()
    assert list(cores.spread(call, asks, jobs=1))[-1] == os.getpid()
