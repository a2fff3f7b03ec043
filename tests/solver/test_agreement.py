"""The solvers against the verifier and against each other. test_widths.py repeats this file."""

import numpy as np
import pytest

from nonet.generator import generate
from nonet.puzzle import Grid, is_solution
from nonet.solver import solve_many

# Three digits share two cells of the bottom box; naive searches take minutes to notice.
HIDDEN_CONTRADICTION = (
    ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."
)


def as_array(texts):
    return np.array([list(Grid(text).digits) for text in texts], np.uint8)


def assert_sound(puzzles, batch):
    for puzzle, count, solution in zip(puzzles, *batch, strict=True):
        if count == 1:
            assert is_solution(Grid.of(solution), Grid.of(puzzle))
        else:
            assert not solution.any()


@pytest.fixture(scope="module")
def mixed():
    """Minimal puzzles, with up to two cells overwritten: none, one and many solutions."""
    random = np.random.default_rng(1)
    puzzles = as_array(generate(1500, seed=1))
    for puzzle in puzzles:
        for cell in random.choice(np.flatnonzero(puzzle), random.integers(3)):
            puzzle[cell] = random.choice([0, random.integers(1, 10)])
    return puzzles


@pytest.mark.parametrize("limit", [1, 2, 3, 40])
def test_lanes_and_links_count_alike(mixed, limit):
    lanes = solve_many(mixed, limit=limit)
    links = solve_many(mixed, limit=limit, method="dlx")
    assert {0, 1, limit} <= set(lanes.counts)
    assert np.array_equal(lanes.counts, links.counts)
    assert_sound(mixed, lanes)
    assert_sound(mixed, links)


def test_sparse_and_dense_noise():
    random = np.random.default_rng(2)
    keep = random.random((3000, 81)) < random.random((3000, 1)) ** 4
    grids = (random.integers(1, 10, (3000, 81)) * keep).astype(np.uint8)
    assert np.array_equal(solve_many(grids).counts, solve_many(grids, method="dlx").counts)


def test_every_batch_size_gives_the_same_answers(mixed):
    whole = solve_many(mixed[:70])
    for size in range(70):
        part = solve_many(mixed[:size])
        assert np.array_equal(part.counts, whole.counts[:size])
        assert np.array_equal(part.solutions, whole.solutions[:size])


@pytest.mark.parametrize("method", ["lanes", "dlx"])
def test_a_bad_byte_in_any_cell_costs_only_its_puzzle(method):
    puzzles = as_array(generate(1, seed=3) * 2 * 246)
    for i, byte in enumerate(range(10, 256)):
        puzzles[2 * i, i % 81] = byte
    batch = solve_many(puzzles, method=method)
    assert batch.counts.tolist() == [-1, 1] * 246
    assert_sound(puzzles, batch)


@pytest.mark.parametrize("method", ["lanes", "dlx"])
def test_full_grids_are_checked(method):
    full = solve_many(generate(1, seed=4)).solutions[0]
    swaps = np.tile(full, (81, 1))  # the first is left whole
    for cell, grid in enumerate(swaps):
        grid[[0, cell]] = grid[[cell, 0]]
    assert np.array_equal(solve_many(swaps, method=method).counts, full == full[0])


def test_a_hidden_contradiction():
    assert solve_many([HIDDEN_CONTRADICTION]).counts.tolist() == [0]


@pytest.mark.parametrize("method", ["lanes", "dlx"])
def test_a_count_is_exact_across_pauses(method):
    """Each solution has one of nine digits in a given cell, so the parts add up to the whole."""
    [puzzle] = as_array(generate(1, seed=5))
    for cell in np.flatnonzero(puzzle):
        puzzle[cell] = 0
        [whole] = solve_many([puzzle], limit=10**9).counts
        if whole > 300_000:
            break
    parts = np.tile(puzzle, (9, 1))
    parts[:, cell] = range(1, 10)
    assert solve_many(parts, limit=10**9, method=method).counts.sum() == whole


@pytest.mark.parametrize("method", ["lanes", "dlx"])
def test_published_counts(data, method):
    cases = [line.split(":") for line in (data / "puzzles/counts.txt").read_text().split()]
    batch = solve_many([case[0] for case in cases], limit=10**6, method=method)
    assert batch.counts.tolist() == [int(case[1]) for case in cases]
    assert [Grid.of(row) for row in batch.solutions if row.any()] == [
        case[2] for case in cases if case[1] == "1"
    ]


@pytest.mark.parametrize("name", ["easy", "17-clue", "top1465", "hardest-1106", "many-solutions"])
def test_published_puzzles(data, name):
    puzzles = as_array((data / f"puzzles/{name}.txt").read_text().split()[:1500])
    batch = solve_many(puzzles)
    assert set(batch.counts) == {2 if name == "many-solutions" else 1}
    assert_sound(puzzles, batch)
