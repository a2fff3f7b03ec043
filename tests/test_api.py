import numpy as np
import pytest
from PIL import Image

import nonet
from nonet.coach.check import fewest_removals

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"


def with_digits(line, **cells):
    digits = list(line)
    for name, digit in cells.items():
        digits[9 * int(name[1]) + int(name[3]) - 10] = str(digit)
    return nonet.Grid("".join(digits))


@pytest.mark.parametrize(
    "puzzle",
    [
        PUZZLE,
        PUZZLE.replace(".", "0") + "\r\n",
        nonet.Grid(PUZZLE).rows,
        np.array(nonet.Grid(PUZZLE).rows),
        "https://sudokuexchange.com/play/?s=5NlQ19j9mGca3OIN1bWGk2m41TjS79",
    ],
)
def test_solve_takes_any_form(puzzle):
    result = nonet.solve(puzzle)
    assert (str(result.status), str(result.solution)) == ("solved", SOLUTION)
    assert result.export("line") == PUZZLE


@pytest.mark.parametrize("data", ["", PUZZLE[:80], f"{PUZZLE}\n{PUZZLE}", [[10] * 9] * 9, __file__])
def test_bad_data_is_a_result(data):
    result = nonet.solve(data)
    assert (result.status, result.solution) == ("error", None)
    assert result.message


@pytest.mark.parametrize(
    ("function", "misuse", "error"),
    [
        (nonet.solve, None, TypeError),
        (nonet.solve, np.zeros((9, 9)), TypeError),
        (nonet.solve, [[1, 2], [3, 4]], ValueError),
        (nonet.scan, 7, TypeError),
        (nonet.scan, np.zeros((5, 5, 3)), ValueError),
    ],
)
def test_misuse_raises(function, misuse, error):
    with pytest.raises(error):
        function(misuse)


def test_scan_takes_a_path_bytes_an_image_or_an_array(newspaper):
    image = Image.open(newspaper.path)
    for source in (
        newspaper.path,
        str(newspaper.path),
        newspaper.path.read_bytes(),
        image,
        np.asarray(image),
    ):
        assert [result.solution for result in nonet.scan(source)] == [newspaper.solution]


def test_scan_reports_a_missing_file(tmp_path):
    (result,) = nonet.scan(tmp_path / "gone.jpg")
    assert (result.status, result.message) == ("error", "no such file or directory")


def test_check_names_mistakes_and_keeps_the_solution_back(in_progress):
    result = nonet.check(in_progress.path)
    assert (list(result.mistakes), result.solution) == (in_progress.mistakes, None)
    assert result.remaining == in_progress.digits.count(".")


def test_check_one_cell_says_nothing_of_the_others():
    board = with_digits(PUZZLE, r1c3=1, r1c4=2, r1c6=8)
    assert nonet.check(board, givens=PUZZLE).mistakes == ("r1c3", "r1c4")
    assert nonet.check(board, givens=PUZZLE, cell="r1c4").mistakes == ("r1c4",)
    assert nonet.check(board, givens=PUZZLE, cell="r1c6").mistakes == ()


def test_check_refuses_the_givens_of_another_puzzle():
    result = nonet.check(with_digits(PUZZLE, r1c1=1), givens=PUZZLE)
    assert (result.status, result.message[-7:]) == ("error", "at r1c1")


def test_check_names_the_fewest_cells_when_all_look_like_givens():
    result = nonet.check(with_digits(SOLUTION, r2c2=1, r8c8=4))
    assert result.status == "no_solution"
    assert "removing r2c2 and r8c8 restores one" in result.message


def test_fewest_removals_lists_every_choice_for_a_slip_that_clashes_with_nothing():
    board = with_digits(PUZZLE, r1c3=1)
    expected = [
        {c}
        for c in board.filled
        if nonet.solve(board[:c] + "." + board[c + 1 :]).status != "no_solution"
    ]
    assert {2} in expected
    assert fewest_removals(board) == expected


def test_fewest_removals_gives_up_on_nonsense():
    assert fewest_removals(nonet.Grid("1" * 81)) == []
