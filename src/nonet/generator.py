"""New puzzles with exactly one solution, from which no given can be spared.

A seed gives the same puzzles on every machine: randomness is PCG64's raw output, which NumPy
keeps stable, and the solver is asked only for counts, which do not depend on its lane width.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nonet.compiled import compiled_without_heap
from nonet.puzzle import CELLS, Grid, Level, Symmetry
from nonet.solver import solve_many

_FIRST_BATCH, _LARGEST_BATCH = 16, 2048


def generate(
    n: int = 1,
    *,
    level: Level | str | None = None,
    seed: int | None = None,
    symmetry: Symmetry | str = Symmetry.NONE,
    threads: int | None = None,
) -> list[Grid]:
    """The first `n` of `puzzles`."""
    if n < 0:
        raise ValueError(f"n must be at least 0, not {n}")
    return list(islice(puzzles(level=level, seed=seed, symmetry=symmetry, threads=threads), n))


def puzzles(
    *,
    level: Level | str | None = None,
    seed: int | None = None,
    symmetry: Symmetry | str = Symmetry.NONE,
    threads: int | None = None,
) -> Iterator[Grid]:
    """Puzzles without end. With a symmetry, givens are spared only together with their images."""
    stream = _stream(np.random.PCG64(seed), _orbits(Symmetry(symmetry)), threads)
    if level is None:
        return stream
    from nonet.coach.rating import level_of

    wanted = Level(level)
    return (puzzle for puzzle in stream if level_of(puzzle, ceiling=wanted) is wanted)


def _stream(
    random: np.random.PCG64, orbits: NDArray[np.intp], threads: int | None
) -> Iterator[Grid]:
    size = _FIRST_BATCH
    while True:
        # One row of keys a puzzle, so that the size of a batch changes nothing.
        keys = random.random_raw((size, 729 + len(orbits)))
        preferences = keys[:, :729].reshape(size, 81, 9).argsort(kind="stable") + 1
        grids = np.zeros((size, 81), np.uint8)
        _fill(grids, preferences, np.zeros(27, np.int64), np.zeros(81, np.int64))
        _dig(grids, orbits[keys[:, 729:].argsort(kind="stable")], threads)
        yield from (Grid.of(grid.tobytes()) for grid in grids)
        size = min(2 * size, _LARGEST_BATCH)


def _orbits(symmetry: Symmetry) -> NDArray[np.intp]:
    """(orbits, 4): the cells that are given or empty together, repeated to fill the row."""
    images = [list(CELLS)]
    for _ in range(3):
        images.append([symmetry.image(cell) for cell in images[-1]])
    return np.array([orbit for orbit in zip(*images, strict=True) if orbit[0] == min(orbit)])


@compiled_without_heap
def _fill(
    grids: NDArray[np.uint8],
    preferences: NDArray[np.intp],
    used: NDArray[np.int64],
    tried: NDArray[np.int64],
) -> None:
    """Complete each empty grid by backtracking, with each cell's digits in its preferred order."""
    for i in range(len(grids)):
        for house in range(27):
            used[house] = 0
        cell = tried[0] = 0
        while cell < 81:
            row, column, box = cell // 9, 9 + cell % 9, 18 + cell // 27 * 3 + cell % 9 // 3
            taken, digit = used[row] | used[column] | used[box], 0
            while not digit and tried[cell] < 9:
                wish = preferences[i, cell, tried[cell]]
                digit = 0 if taken >> wish & 1 else wish
                tried[cell] += 1
            change = (1 << grids[i, cell] ^ 1 << digit) & ~1
            for house in (row, column, box):
                used[house] ^= change
            grids[i, cell] = digit
            cell += 1 if digit else -1
            if digit and cell < 81:
                tried[cell] = 0


def _dig(grids: NDArray[np.uint8], turns: NDArray[np.intp], threads: int | None) -> None:
    """Empty each grid's orbits in its own order, (n, orbits, 4), where one solution remains."""
    each = np.arange(len(grids))[:, None]
    for cells in turns.swapaxes(0, 1):
        digits = grids[each, cells]
        grids[each, cells] = 0
        needed = solve_many(grids, threads=threads).counts > 1
        grids[each, cells] = digits * needed[:, None]
