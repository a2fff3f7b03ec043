import re

import pytest

from nonet.generator import generate
from nonet.puzzle import CELLS, EMPTY, Grid, Position, Variant, cell_name, is_solution, parse_cell
from nonet.result import Status
from nonet.solver import solve_line, solve_many, solve_position

CELL_NAME = r"r\dc\d"
METHODS = pytest.mark.parametrize("method", ["lanes", "dlx"])


def edited(grid, changes):
    return Grid("".join(changes.get(cell, grid[cell]) for cell in CELLS))


def named(message):
    return [parse_cell(name) for name in re.findall(CELL_NAME, message)]


def count(grid, **options):
    return solve_many([grid], **options).counts[0]


def misprinted(puzzle):
    """The puzzle with one more given, which is wrong but clashes with nothing."""
    for cell in CELLS:
        for digit in "123456789" if puzzle[cell] == "." else "":
            wrong = edited(puzzle, {cell: digit})
            if "cannot all hold" in (solve_position(Position(wrong)).message or ""):
                return wrong
    raise AssertionError("every wrong digit clashes")


@METHODS
def test_mistakes_are_the_entries_that_differ(method):
    [puzzle] = generate(seed=0)
    solution = solve_position(Position(puzzle)).solution
    right, wrong, marked = [cell for cell in CELLS if puzzle[cell] == "."][:3]
    entries = edited(EMPTY, {right: solution[right], wrong: str(int(solution[wrong]) % 9 + 1)})
    position = Position(puzzle, entries, {marked: (1, 2)})

    result = solve_position(position, method=method)
    assert (result.status, result.message) == (Status.SOLVED, None)
    assert is_solution(result.solution, puzzle)
    assert result.mistakes == (cell_name(wrong),)
    assert result.position == position


@METHODS
def test_a_clash_is_named_once(method):
    result = solve_position(Position(edited(EMPTY, {75: "8", 77: "8"})), method=method)
    assert (result.status, result.solution) == (Status.NO_SOLUTION, None)
    assert result.message == "two 8s in row 9: r9c4, r9c6"


def test_many_clashes_are_cut_short():
    assert solve_position(Position(Grid("1" * 81))).message.endswith("r1c4 and 807 more")


def test_a_variant_has_its_own_clashes():
    result = solve_position(Position(edited(EMPTY, {0: "5", 80: "5"})), Variant.DIAGONAL)
    assert result.message == "two 5s in the falling diagonal: r1c1, r9c9"


@METHODS
@pytest.mark.parametrize("seed", range(4))
def test_the_named_givens_conflict_and_each_is_needed(seed, method):
    givens = misprinted(generate(seed=seed)[0])
    result = solve_position(Position(givens), method=method)
    assert result.status is Status.NO_SOLUTION
    conflict = edited(EMPTY, {cell: givens[cell] for cell in named(result.message)})
    assert count(conflict) == 0
    assert all(count(edited(conflict, {cell: "."})) for cell in conflict.filled)


@METHODS
@pytest.mark.parametrize("seed", range(4))
def test_the_named_cells_go_either_way_and_no_digit_is_told(seed, method):
    [puzzle] = generate(seed=seed)
    givens = edited(puzzle, {puzzle.filled[0]: "."})
    result = solve_position(Position(givens), method=method)
    assert (result.status, result.solution) == (Status.MANY_SOLUTIONS, None)
    assert len(named(result.message)) >= 4
    for cell in named(result.message):
        assert sum(count(edited(givens, {cell: digit}), limit=1) for digit in "123456789") > 1
    assert not re.search(r"\d", re.sub(rf"{CELL_NAME}|and \d+ more", "", result.message))
    assert "--variant" not in result.message


@pytest.mark.parametrize("variant", [Variant.DIAGONAL, Variant.WINDOKU])
def test_a_variant_puzzle_is_recognised(variant):
    givens = solution = Grid.of(solve_many([EMPTY], limit=1, variant=variant).solutions[0])
    for cell in CELLS:
        if count(fewer := edited(givens, {cell: "."}), variant=variant) == 1:
            givens = fewer

    as_classic = solve_position(Position(givens))
    assert as_classic.status is Status.MANY_SOLUTIONS
    assert as_classic.message.endswith(f"exactly one solution with --variant {variant}")
    assert solve_position(Position(givens), variant).solution == solution


def test_a_malformed_grid_is_an_error():
    assert solve_position(Position(Grid("123"))).status is Status.ERROR


@pytest.mark.parametrize("blank", ".0")
def test_a_line_gives_the_same_result(blank):
    puzzles = generate(20, seed=1)
    for givens in [*puzzles, EMPTY, Grid("1" * 81), misprinted(puzzles[0]), puzzles[0]]:
        result = solve_line(givens.replace(".", blank))
        assert result == solve_position(Position(givens))
        assert type(result.givens) is Grid
        assert result.solution is None or type(result.solution) is Grid


@pytest.mark.parametrize("tail", ["", "..", " ", "-", "\n", "\0", "\u00e9", "\ud800"])
def test_other_text_is_left_for_the_format_readers(tail):
    assert solve_line("." * 80 + tail) is None
