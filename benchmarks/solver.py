"""Time the exact solvers against tdoku and the Sudoku packages on PyPI, checking every answer.

    NONET_DATA=... python benchmarks/solver.py path/to/libtdoku.so [PART ...] [--avx2]

docs/solver.md gives the method and the figures.
"""

import argparse
import ctypes
import os
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numba
import numpy as np

import nonet
from nonet.generator import generate
from nonet.puzzle import HOUSES, PEERS, Grid, is_solution

AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+lzcnt,+popcnt"}
BATCH_SIZES = {
    "easy": 100_000,
    "17-clue": 49_158,
    "top1465": 14_650,
    "hardest": 9_753,
    "hardest-1106": 3_750,
    "many-solutions": 50_000,
}
ROUNDS = 3
random = np.random.default_rng(0)


class Tdoku:
    def __init__(self, library):
        word = ctypes.c_size_t
        self._solve_text = ctypes.CDLL(library).TdokuSolverDpllTriadSimd
        self._guesses = ctypes.byref(word())
        solve_at = ctypes.CFUNCTYPE(word, word, word, ctypes.c_uint32, word, word)(
            ctypes.cast(self._solve_text, ctypes.c_void_p).value
        )

        @numba.njit
        def count(lines):
            """A compiled loop, and no solutions kept: tdoku at its fastest."""
            counts = np.empty(len(lines) + 1, np.int64)
            guesses = counts.ctypes.data + 8 * len(lines)
            for i in range(len(lines)):
                counts[i] = solve_at(lines.ctypes.data + 82 * i, 2, 0, 0, guesses)
            return counts[:-1]

        self.count = count

    @staticmethod
    def lines(puzzles):
        characters = np.frombuffer(b".123456789", np.uint8)[puzzles]
        return np.ascontiguousarray(np.pad(characters, ((0, 0), (0, 1))))

    def count_one(self, text):
        """tdoku keeps no solution when it checks uniqueness, so this does less than nonet."""
        return self._solve_text(text.encode(), 2, 0, None, self._guesses)


def load(name, size):
    """`size` puzzles of a set, each with its lines, bands and digits shuffled."""
    lines = Path(os.environ["NONET_DATA"], "puzzles", f"{name}.txt").read_text().split()
    puzzles = np.array([list(Grid(line).digits) for line in lines], np.uint8)
    puzzles = puzzles[np.resize(random.permutation(len(puzzles)), size)]

    def line_order():
        bands, within = (
            random.random((size, 3, 1)).argsort(1),
            random.random((size, 3, 3)).argsort(),
        )
        return (3 * bands + within).reshape(size, 9)

    cells = (9 * line_order()[:, :, None] + line_order()[:, None, :]).reshape(size, 81)
    labels = np.pad(random.random((size, 9)).argsort() + 1, ((0, 0), (1, 0))).astype(np.uint8)
    return np.take_along_axis(labels, np.take_along_axis(puzzles, cells, 1), 1)


def as_text(puzzles):
    return [str(Grid.of(puzzle)) for puzzle in puzzles]


def require(condition, what):
    if not condition:
        sys.exit(f"wrong answer: {what}")


def verify(puzzles, batch, counts):
    require(np.array_equal(batch.counts, counts), "counts differ from tdoku's")
    require(not batch.solutions[counts != 1].any(), "a solution where the count is not 1")
    givens, solutions = puzzles[counts == 1], batch.solutions[counts == 1]
    require(((givens == 0) | (givens == solutions)).all(), "a given was changed")
    for house in HOUSES:
        require((np.sort(solutions[:, house.cells]) == range(1, 10)).all(), house.name)


def race(size, *contestants, rounds=ROUNDS):
    """Run each in turn. Returns their best microseconds per puzzle, and their answers."""
    best, answers = [float("inf")] * len(contestants), [None] * len(contestants)
    for _ in range(rounds):
        for i, contestant in enumerate(contestants):
            start = time.perf_counter()
            answer = contestant()
            best[i] = min(best[i], (time.perf_counter() - start) / size * 1e6)
            answers[i] = answer
    return best, answers


def row(name, *figures):
    cells = (f"{x:,.0f}" if x >= 1000 else f"{x:.3g}" for x in figures)
    print(f"{name:<28}", *(f"{cell:>10}" for cell in cells), flush=True)


def batches(tdoku):
    """solve_many(threads=1): tdoku us, nonet us, times faster"""

    def compare(name, puzzles):
        lines = tdoku.lines(puzzles)
        (theirs, ours), (counts, batch) = race(
            len(puzzles), lambda: tdoku.count(lines), lambda: nonet.solve_many(puzzles, threads=1)
        )
        verify(puzzles, batch, counts)
        row(name, theirs, ours, theirs / ours)

    for name, size in BATCH_SIZES.items():
        compare(name, load(name, size))


def cores(tdoku):
    """solve_many: one thread us, two threads us, times faster"""

    def compare(name, puzzles, repeats):
        counts = np.tile(tdoku.count(tdoku.lines(puzzles)), repeats)
        puzzles = np.tile(puzzles, (repeats, 1))
        (one, two), (_, batch) = race(
            len(puzzles),
            lambda: nonet.solve_many(puzzles, threads=1),
            lambda: nonet.solve_many(puzzles, threads=2),
            rounds=5,
        )
        verify(puzzles, batch, counts)
        row(name, one, two, one / two)

    for name, repeats in {"easy": 20, "17-clue": 10, "hardest": 3}.items():
        compare(name, load(name, BATCH_SIZES[name]), repeats)


def calls(tdoku):
    """nonet.solve(str): tdoku through ctypes us, nonet us, times faster"""

    def compare(name, texts):
        def call_each(solve):
            for text in texts:
                solve(text)

        (theirs, ours), _ = race(
            len(texts), lambda: call_each(tdoku.count_one), lambda: call_each(nonet.solve)
        )
        for text in texts:
            require(is_solution(nonet.solve(text).solution, text), text)
            require(tdoku.count_one(text) == 1, text)
        row(name, theirs, ours, theirs / ours)

    for name, size in {"easy": 10_000, "hardest": 2_000, "hardest-1106": 1_500}.items():
        compare(name, as_text(load(name, size)))


def lib_sudoku(text):
    import lib_sudoku

    return Grid.of(lib_sudoku.solve(list(Grid(text).digits)))


def py_sudoku(text):
    from sudoku import Sudoku

    board = Sudoku(3, board=Grid(text).rows).solve().board
    return Grid.of(digit for line in board for digit in line)


def dlxsudoku(text):
    from dlxsudoku import Sudoku

    puzzle = Sudoku(text.replace(".", "0"))
    puzzle.solve()
    return puzzle.to_oneliner()


def peers(_tdoku):
    """One call a puzzle: easy us, hardest-1106 us. Only nonet is asked to prove uniqueness"""
    solvers = {
        "nonet": lambda text: nonet.solve(text).solution,
        "nonet, dancing links": lambda text: Grid.of(
            nonet.solve_many([text], method="dlx").solutions[0]
        ),
    }
    for name, module, solve in [
        ("lib-sudoku", "lib_sudoku", lib_sudoku),
        ("py-sudoku", "sudoku", py_sudoku),
        ("dlxsudoku", "dlxsudoku", dlxsudoku),
    ]:
        if find_spec(module):
            solvers[name] = solve
        else:
            print(f"{name} is not installed")

    def mean_time(solve, texts):
        (micros,), (solutions,) = race(len(texts), lambda: list(map(solve, texts)), rounds=1)
        require(all(map(is_solution, solutions, texts, strict=True)), solve)
        return micros

    easy, hardest = as_text(load("easy", 200)), as_text(load("hardest-1106", 20))
    for name, solve in solvers.items():
        solve(easy[0])
        row(name, mean_time(solve, easy), mean_time(solve, hardest))


def links(tdoku):
    """solve_many(method="dlx", threads=1): us"""

    def measure(name, puzzles):
        (micros,), (batch,) = race(
            len(puzzles), lambda: nonet.solve_many(puzzles, threads=1, method="dlx"), rounds=2
        )
        verify(puzzles, batch, tdoku.count(tdoku.lines(puzzles)))
        row(name, micros)

    for name in ("easy", "hardest", "hardest-1106"):
        measure(name, load(name, 375))


def sparse_grids(size):
    """Up to 30 random givens that do not clash."""
    grids, each = np.zeros((size, 81), np.uint8), np.arange(size)
    neighbours, attempts = (
        np.array([sorted(cells) for cells in PEERS]),
        random.integers(41, size=size),
    )
    for attempt in range(40):
        cells, digits = random.integers(81, size=size), random.integers(1, 10, size=size)
        fits = (grids[each[:, None], neighbours[cells]] != digits[:, None]).all(axis=1)
        fits &= (attempt < attempts) & (np.count_nonzero(grids, axis=1) < 30)
        grids[each[fits], cells[fits]] = digits[fits]
    return grids


def sparse(tdoku):
    """100,000 random sparse grids, one call each: median us, slowest us"""
    grids = sparse_grids(100_000)
    verify(grids, nonet.solve_many(grids), tdoku.count(tdoku.lines(grids)))
    # The better of two runs, so that the slowest is a grid and not an interruption.
    times = [race(1, lambda one=grid[None]: nonet.solve_many(one), rounds=2)[0] for grid in grids]
    row("sparse", np.median(times), np.max(times))


def counts(_tdoku):
    """counts.txt: puzzles, right by lanes, right by dancing links"""
    lines = Path(os.environ["NONET_DATA"], "puzzles", "counts.txt").read_text().split()
    texts, expected = zip(*(line.split(":")[:2] for line in lines), strict=True)
    found = [nonet.solve_many(texts, limit=10**6, method=m).counts for m in ("lanes", "dlx")]
    row("counts", len(texts), *(found == np.array(expected, int)).sum(axis=1))


def generator(_tdoku):
    """generate(10,000, threads=1): us, mean givens"""
    (micros,), (puzzles,) = race(10_000, lambda: generate(10_000, seed=0, threads=1), rounds=2)
    row("no symmetry", micros, np.mean([len(puzzle.filled) for puzzle in puzzles]))


def main():
    parts = {
        part.__name__: part
        for part in (batches, cores, calls, sparse, counts, links, peers, generator)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tdoku", help="tdoku, built as a shared library")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument(
        "--avx2", action="store_true", help="hold nonet to AVX2; build tdoku to match"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    if "NONET_DATA" not in os.environ:
        parser.error("set NONET_DATA to the folder that holds puzzles/")
    if options.avx2 and not AVX2.items() <= os.environ.items():  # Numba reads these at import
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | AVX2)

    tdoku = Tdoku(options.tdoku)
    nonet.solve_many(["." * 81])
    for name in options.parts or parts:
        print(f"\n{parts[name].__doc__}")
        parts[name](tdoku)


if __name__ == "__main__":
    main()
