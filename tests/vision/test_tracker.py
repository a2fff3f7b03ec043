from itertools import islice

import numpy as np
import pytest

import nonet
from nonet.training.synth.footage import with_hand

PUZZLE, OTHER = nonet.generate(2, seed=11, symmetry="rotational")
SOLUTION = nonet.solve(PUZZLE).solution


def miss(result, frame):
    gaps = result.lattice.cell_centres() - frame.lattice.cell_centres()
    return np.linalg.norm(gaps, axis=1).max() / frame.lattice.pitch


def test_it_follows_closely_and_reads_seldom(filmed, monkeypatch):
    from nonet.vision import networks

    runs, run = [], networks.run
    monkeypatch.setattr(networks, "run", lambda name, batch: runs.append(name) or run(name, batch))
    tracker = nonet.Tracker()
    for frame in islice(filmed(PUZZLE), 70):
        result = tracker.update(frame.pixels)
        assert result.solution == SOLUTION
        assert miss(result, frame) < 0.1
    assert runs.count("finder") == 1
    assert runs.count("cells") < 8


def relabelled(puzzle):
    return nonet.Grid(puzzle.translate(str.maketrans("123456789", "234567891")))


def two_digits_swapped(puzzle):
    return nonet.Grid(puzzle.translate(str.maketrans("38", "83")))


@pytest.mark.parametrize("other", [OTHER, relabelled(PUZZLE), two_digits_swapped(PUZZLE)])
def test_another_puzzle_in_the_same_place_never_gets_the_old_answer(filmed, other):
    tracker = nonet.Tracker()
    for frame in islice(filmed(PUZZLE), 10):
        assert tracker.update(frame.pixels).solution == SOLUTION
    answers = [tracker.update(frame.pixels).solution for frame in islice(filmed(other), 10, 15)]
    assert SOLUTION not in answers
    assert answers[-1] == nonet.solve(other).solution


def test_a_passing_hand_changes_nothing(filmed):
    tracker, frames = nonet.Tracker(), filmed(PUZZLE)
    tracker.update(next(frames).pixels)
    for progress in np.linspace(0, 1, 25):
        result = tracker.update((frame := with_hand(next(frames), progress)).pixels)
        if result.solution:
            assert (result.solution, result.position.grid) == (SOLUTION, PUZZLE)
            assert miss(result, frame) < 0.3
    assert tracker.update(next(frames).pixels).solution == SOLUTION


def test_the_answer_goes_with_the_grid_and_returns_with_it(filmed):
    tracker, frames = nonet.Tracker(), filmed(PUZZLE)
    pixels = next(frames).pixels
    statuses = [tracker.update(frame).status for frame in (pixels, pixels * 0, pixels[::2, ::2])]
    assert statuses == ["solved", "no_grid", "solved"]


def test_frames_that_each_hide_some_givens_are_pooled(filmed):
    tracker, statuses = nonet.Tracker(), []
    for number, frame in enumerate(islice(filmed(PUZZLE), 9)):
        x, y = frame.lattice.cell_centres()[PUZZLE.filled[number % 3 :: 9]].T
        rows, columns = np.indices(frame.pixels.shape[:2])[..., None]
        covered = (np.hypot(columns - x, rows - y) < 0.45 * frame.lattice.pitch).any(2)
        frame.pixels[covered] = 205, 155, 125
        assert nonet.scan(frame.pixels)[0].status != "solved"
        statuses.append(tracker.update(frame.pixels).status)
    assert statuses[0] == "unsure"
    assert tracker.result.solution == SOLUTION


def test_what_the_player_writes_is_noticed(filmed):
    tracker, cell = nonet.Tracker(), PUZZLE.index(".")
    later = nonet.Grid(PUZZLE[:cell] + SOLUTION[cell] + PUZZLE[cell + 1 :])
    for frame in [*islice(filmed(PUZZLE), 40), *islice(filmed(later), 40, 85)]:
        assert tracker.update(frame.pixels).solution == SOLUTION
    assert tracker.result.position.grid == later
