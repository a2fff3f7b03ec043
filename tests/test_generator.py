from hashlib import sha256
from itertools import islice

import numpy as np
import pytest

from nonet.generator import Symmetry, generate, puzzles
from nonet.puzzle import CELLS
from nonet.solver import solve_many

TRANSFORMS = {
    Symmetry.NONE: np.copy,
    Symmetry.ROTATIONAL: np.flip,
    Symmetry.QUARTER_TURN: np.rot90,
    Symmetry.MIRROR: np.fliplr,
    Symmetry.DIAGONAL: np.transpose,
}


@pytest.mark.parametrize("symmetry", Symmetry)
def test_puzzles_are_symmetric_and_unique_and_have_nothing_to_spare(symmetry):
    transform = TRANSFORMS[symmetry]
    for puzzle in generate(10, seed=1, symmetry=symmetry):
        grid = np.array(puzzle.rows)
        assert np.array_equal(grid > 0, transform(grid > 0))
        assert solve_many([puzzle], method="dlx").counts.tolist() == [1]
        for cell in puzzle.filled:
            spared = np.equal(CELLS, cell).reshape(9, 9)
            for _ in range(3):
                spared = spared | transform(spared)
            assert solve_many([(grid * ~spared).ravel()], method="dlx").counts.tolist() == [2]


def test_a_seed_always_gives_these_puzzles():
    """Users publish seeds: a change of machine or of version must not change their puzzles."""
    made = generate(200, seed=0) + generate(50, seed=0, symmetry="rotational")
    assert sha256("".join(made).encode()).hexdigest().startswith("701e60103bd5d2ea")


def test_a_longer_run_starts_the_same():
    stream = list(islice(puzzles(seed=2, threads=1), 600))
    assert len(set(stream)) == 600
    for n in (0, 1, 17, 600):
        assert generate(n, seed=2, threads=3) == stream[:n]


def test_other_seeds_and_no_seed_give_other_puzzles():
    assert len({generate(seed=seed)[0] for seed in (1, 2, None, None)}) == 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"n": -1}, "at least 0"), ({"seed": -1}, "non-negative"), ({"symmetry": "x"}, "Symmetry")],
)
def test_misuse_raises(options, cause):
    with pytest.raises(ValueError, match=cause):
        generate(**options)
