import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nonet.generator import generate
from nonet.puzzle import EMPTY, Grid, Variant, is_solution
from nonet.solver import solve_many


@pytest.fixture(scope="module")
def puzzle():
    return generate(seed=0)[0]


@pytest.mark.parametrize("blank", "0.Xx*_- ")
def test_blanks(puzzle, blank):
    [count], [solution] = solve_many([puzzle.replace(".", blank)])
    assert count == 1
    assert is_solution(Grid.of(solution), puzzle)


def test_malformed_strings_cost_only_themselves(puzzle):
    short = puzzle[1:]
    lines = [short, puzzle + ".", "", "?" + short, "\u0663" + short, "\5" + short, puzzle + "\r\n"]
    batch = solve_many(iter(lines))
    assert batch.counts.tolist() == [-1] * 6 + [1]
    assert not batch.solutions[:6].any()


@pytest.mark.parametrize("number", [-1, 10, 256, 257])
def test_wide_integers_do_not_wrap(puzzle, number):
    puzzles = np.array([list(puzzle.digits)] * 2)
    puzzles[0, 80] = number
    assert solve_many(puzzles).counts.tolist() == [-1, 1]


def test_any_layout_is_read_and_left_alone(puzzle):
    puzzles = np.array([list(puzzle.digits), [0] * 81] * 2, np.uint8)
    for form in (puzzles, np.asfortranarray(puzzles), puzzles.tolist(), puzzles.astype(np.int8)):
        assert solve_many(form).counts.tolist() == [1, 2, 1, 2]
    assert solve_many(puzzles[::-2]).counts.tolist() == [2, 2]
    assert solve_many(np.array([puzzle])).counts.tolist() == [1]
    assert puzzles.flags.writeable
    assert Grid.of(puzzles[0]) == puzzle


@pytest.mark.parametrize("method", ["lanes", "dlx"])
def test_no_puzzles(method):
    counts, solutions = solve_many([], method=method)
    assert (counts.shape, solutions.shape) == ((0,), (0, 81))


@pytest.mark.parametrize(
    ("puzzles", "options", "error"),
    [
        (EMPTY, {}, TypeError),
        (None, {}, TypeError),
        ([EMPTY, None], {}, TypeError),
        (np.zeros((1, 81)), {}, TypeError),
        (np.zeros(81, np.uint8), {}, ValueError),
        (np.zeros((1, 80), np.uint8), {}, ValueError),
        ([EMPTY], {"limit": 0}, ValueError),
        ([EMPTY], {"limit": 2.5}, TypeError),
        ([EMPTY], {"threads": 0}, ValueError),
        ([EMPTY], {"method": "magic"}, ValueError),
        ([EMPTY], {"variant": "killer"}, ValueError),
    ],
)
def test_misuse_raises(puzzles, options, error):
    with pytest.raises(error):
        solve_many(puzzles, **options)


def test_a_limit_beyond_64_bits(puzzle):
    assert solve_many([puzzle], limit=10**30).counts.tolist() == [1]


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_more_puzzles_than_a_lane_can_number(threads):
    texts = [*generate(99, seed=1), "1" * 81, "?"]
    expected, batch = solve_many(texts), solve_many(texts * 700, threads=threads)
    assert np.array_equal(batch.counts, np.tile(expected.counts, 700))
    assert np.array_equal(batch.solutions, np.tile(expected.solutions, (700, 1)))


def test_callers_on_several_threads():
    batches = [generate(300, seed=seed) for seed in range(8)] * 4
    with ThreadPoolExecutor(4) as pool:
        for texts, batch in zip(batches, pool.map(solve_many, batches), strict=True):
            assert all(map(is_solution, map(Grid.of, batch.solutions), texts, strict=True))


@pytest.mark.parametrize("variant", [Variant.DIAGONAL, Variant.WINDOKU])
def test_variants_keep_their_houses(variant):
    assert solve_many([EMPTY], variant=variant).counts.tolist() == [2]
    [solution] = solve_many([EMPTY], variant=variant, limit=1).solutions
    assert is_solution(Grid.of(solution), EMPTY, variant)
    classic = solve_many(generate(20, seed=2)).solutions
    assert not solve_many(classic, variant=variant).counts.any()


ENDLESS_COUNT = """
import signal, sys, threading
from nonet.solver import solve_many
signal.signal(signal.SIGINT, signal.default_int_handler)
method, size = sys.argv[1], int(sys.argv[2])
solve_many(["." * 81], method=method)
try:
    threading.Timer(0.2, print, ["searching"], {"flush": True}).start()
    solve_many(["." * 81] * size, limit=10**18, threads=2, method=method)
except KeyboardInterrupt:
    print(solve_many(["." * 81], method=method).counts[0])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize(("method", "size"), [("lanes", 1), ("lanes", 1000), ("dlx", 100)])
def test_ctrl_c_stops_every_thread_and_leaves_the_solver_usable(method, size):
    command = [sys.executable, "-c", ENDLESS_COUNT, method, str(size)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "searching\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "2\n"
        finally:
            process.kill()
    assert process.returncode == 0


def test_a_call_loads_only_its_own_solver(python):
    script = (
        "import sys, nonet.solver as solver; print('numba' in sys.modules);"
        "solver.solve_many(['.' * 81]); print('nonet.solver.dancing_links' in sys.modules)"
    )
    assert python("-c", script).stdout.split() == ["False", "False"]
