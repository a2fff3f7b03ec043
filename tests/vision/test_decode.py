"""The decoder's promises, on readings whose every probability the test chooses."""

from dataclasses import replace

import numpy as np
import pytest

from nonet import Grid, generate, solve, solve_many
from nonet.known import Known, OtherPuzzleError
from nonet.lattice import NODES, Lattice
from nonet.puzzle import EMPTY, Variant, cell_name, parse_cell
from nonet.vision.cells import Reading
from nonet.vision.decode import decode
from nonet.vision.views import HIDDEN

(GIVENS,) = generate(seed=5)  # no given can be spared
SOLUTION = solve(GIVENS).solution
FIRST = GIVENS.filled[0]
OPEN = [cell for cell in range(81) if GIVENS[cell] == "."]
ALL_ENTRIES = Grid.of(int(SOLUTION[cell]) * (cell in OPEN) for cell in range(81))


def put(grid, cell, digit):
    return Grid(grid[:cell] + str(digit) + grid[cell + 1 :])


def reading(givens=GIVENS, entries=EMPTY, cells=None, written=True):
    """Clear everywhere but in `cells`, which maps a cell to its classes' probabilities."""
    digits = np.maximum(list(givens.digits), list(entries.digits))
    content = np.eye(HIDDEN + 1)[digits] + 1e-7
    for cell, chances in (cells or {}).items():
        content[cell] = 1e-7
        content[cell, list(chances)] = list(chances.values())
    entered = np.where(np.array(list(entries.digits)) > 0, 1 - 1e-5, 1e-5)
    return Reading(Lattice(NODES), content, entered, entered * written, np.zeros(81))


def other_digits(cell, count):
    """Digits that, in place of that given, leave so many solutions."""
    others = [d for d in range(1, 10) if str(d) != GIVENS[cell]]
    counts = solve_many([put(GIVENS, cell, d) for d in others]).counts
    return [d for d, found in zip(others, counts, strict=True) if found == count]


def test_a_clear_puzzle_is_solved_without_remarks():
    result = decode(reading())
    assert (result.status, result.givens, result.solution) == ("solved", GIVENS, SOLUTION)
    assert result.uncertain == result.corrections == result.mistakes == ()


def test_rules_settle_a_doubtful_given():
    bad, good = other_digits(FIRST, 0)[0], int(GIVENS[FIRST])
    result = decode(reading(cells={FIRST: {bad: 0.8, good: 0.2}}))
    assert (result.status, result.givens) == ("solved", GIVENS)
    assert result.corrections == ((cell_name(FIRST), str(bad), str(good)),)
    assert result.uncertain == (cell_name(FIRST),)


def test_rules_bring_back_a_faint_given_that_uniqueness_needs():
    result = decode(reading(cells={FIRST: {0: 0.7, int(GIVENS[FIRST]): 0.3}}))
    assert (result.status, result.givens) == ("solved", GIVENS)


@pytest.mark.parametrize(("doubt", "status"), [(1e-3, "unsure"), (1e-6, "no_solution")])
def test_a_clear_misprint_is_never_repaired(doubt, status):
    bad = other_digits(FIRST, 0)[0]
    result = decode(reading(cells={FIRST: {bad: 1 - doubt, int(GIVENS[FIRST]): doubt}}))
    assert (result.status, result.solution) == (status, None)


def test_a_rival_is_found_behind_many_cheaper_solutions_that_are_no_puzzle():
    cell = next(cell for cell in GIVENS.filled if other_digits(cell, 1))
    hazy = {cell: {0: 0.991, **dict.fromkeys(range(1, 10), 0.001)} for cell in OPEN}
    fading = {cell: {0: 0.3, int(GIVENS[cell]): 0.04} for cell in GIVENS.filled[-2:]}
    torn = {cell: {other_digits(cell, 1)[0]: 0.9, int(GIVENS[cell]): 0.1}}
    assert decode(reading(cells=hazy | fading | torn)).status == "unsure"


def test_two_readings_with_one_solution_each_are_unsure_until_the_user_says():
    cell = next(cell for cell in GIVENS.filled if other_digits(cell, 1))
    torn = reading(cells={cell: {other_digits(cell, 1)[0]: 0.9, int(GIVENS[cell]): 0.1}})
    result = decode(torn)
    assert (result.status, result.solution) == ("unsure", None)
    assert f"--set {cell_name(cell)}=" in result.message
    assert decode(torn.knowing(Known(cells={cell: int(GIVENS[cell])}))).solution == SOLUTION


def test_a_missing_given_is_not_invented():
    assert decode(reading(put(GIVENS, FIRST, "."))).status == "many_solutions"


@pytest.mark.parametrize("entries", [EMPTY, ALL_ENTRIES])
def test_a_covered_given_is_unsure(entries):
    result = decode(reading(entries=entries, cells={FIRST: {HIDDEN: 1}}))
    assert (result.status, result.givens[FIRST]) == ("unsure", ".")
    assert cell_name(FIRST) in result.uncertain


def test_a_covered_cell_that_the_answer_does_not_need_is_only_uncertain():
    result = decode(reading(cells={OPEN[0]: {HIDDEN: 1}}))
    assert (result.solution, result.uncertain) == (SOLUTION, (cell_name(OPEN[0]),))


@pytest.mark.parametrize(
    ("doubt", "kept", "blamed"), [(0.2, False, False), (0.005, True, False), (1e-5, True, True)]
)
def test_a_wrong_entry_is_blamed_only_when_clear_and_never_passed_over(doubt, kept, blamed):
    cell, right = OPEN[3], int(SOLUTION[OPEN[3]])
    wrong = right % 9 + 1
    result = decode(reading(entries=ALL_ENTRIES, cells={cell: {wrong: 1 - doubt, right: doubt}}))
    assert result.solution == SOLUTION
    assert result.entries[cell] == str(wrong if kept else right)
    assert (result.mistakes if blamed else result.uncertain) == (cell_name(cell),)
    assert (result.uncertain if blamed else result.mistakes) == ()


@pytest.mark.parametrize(("misread", "blamed"), [(0, True), (3, False)])
def test_a_hand_that_is_misread_elsewhere_is_blamed_less_readily(misread, blamed):
    def looking_wrong(cell, doubt):
        return {int(SOLUTION[cell]) % 9 + 1: 1 - doubt, int(SOLUTION[cell]): doubt}

    cells = {cell: looking_wrong(cell, 0.2) for cell in OPEN[1 : 1 + misread]}
    cells[OPEN[0]] = looking_wrong(OPEN[0], 3e-4)
    result = decode(reading(entries=ALL_ENTRIES, cells=cells))
    assert result.mistakes == (cell_name(OPEN[0]),) * blamed
    assert (cell_name(OPEN[0]) in result.uncertain) != blamed


def test_a_puzzle_is_not_called_faulty_from_a_poor_picture():
    misprint = put(GIVENS, FIRST, other_digits(FIRST, 0)[0])
    murky = {cell: {0: 0.6, int(SOLUTION[cell]): 0.4} for cell in OPEN[:4]}
    assert decode(reading(misprint)).status == "no_solution"
    assert decode(reading(misprint, cells=murky)).status == "unsure"


def test_many_mistakes_do_not_outvote_the_givens():
    entries = Grid.of(digit and digit % 9 + 1 for digit in ALL_ENTRIES.digits)
    result = decode(reading(entries=entries))
    assert (result.solution, len(result.mistakes)) == (SOLUTION, len(OPEN))


def test_handwriting_does_not_make_an_ambiguous_puzzle_solved():
    assert decode(reading(put(GIVENS, FIRST, "."), ALL_ENTRIES)).status == "many_solutions"


def test_an_app_may_have_its_two_styles_the_other_way_round():
    few = Grid.of(int(SOLUTION[cell]) * (cell in OPEN[:6]) for cell in range(81))
    result = decode(reading(few, GIVENS, written=False))
    assert (result.status, result.givens, result.entries) == ("solved", GIVENS, few)


def test_known_givens_make_the_rest_entries():
    slip = put(SOLUTION, OPEN[0], int(SOLUTION[OPEN[0]]) % 9 + 1)
    assert decode(reading(slip)).status == "no_solution"
    assert decode(reading(slip).knowing(Known(givens=GIVENS))).mistakes == (cell_name(OPEN[0]),)
    with pytest.raises(OtherPuzzleError, match="differs"):
        reading(slip).knowing(Known(givens=generate(seed=6)[0]))


def test_a_diagonal_puzzle_is_named_and_then_solved():
    grid = np.zeros(81, np.uint8)
    for cell in range(81):
        for digit in range(1, 10):
            grid[cell] = digit
            if solve_many(grid[None], variant="diagonal", limit=1).counts[0]:
                break
    solution = Grid.of(grid)
    for cell in range(81):
        digit, grid[cell] = grid[cell], 0
        grid[cell] = digit * (solve_many(grid[None], variant="diagonal").counts[0] > 1)
    assert "--variant diagonal" in decode(reading(Grid.of(grid))).message
    assert decode(reading(Grid.of(grid)), Variant.DIAGONAL).solution == solution


def test_well_founded_doubt_never_gives_a_wrong_solution():
    """Six givens a board each have a rival digit, which often leads."""
    rng, solved = np.random.default_rng(0), 0
    for givens in generate(150, seed=1):
        cells = {}
        for cell in rng.choice(givens.filled, 6, replace=False):
            right, share = int(givens[cell]), rng.uniform(0.25, 0.99)
            cells[cell] = {right: share, (right + rng.integers(1, 10)) % 10: 1 - share}
        result = decode(reading(givens, cells=cells))
        assert result.solution in (None, solve(givens).solution)
        assert all(parse_cell(name) in cells for name in result.uncertain)
        solved += result.status == "solved"
    assert solved > 100


def test_nothing_is_repaired_under_a_lattice_that_may_have_slipped():
    doubtful = reading(cells={FIRST: {other_digits(FIRST, 0)[0]: 0.8, int(GIVENS[FIRST]): 0.2}})
    assert decode(replace(doubtful, steady=False)).status == "unsure"
    assert decode(replace(reading(), steady=False)).status == "solved"


def test_random_digits_have_no_solution_even_when_roles_are_in_doubt():
    digits = Grid.of(np.random.default_rng(0).integers(-5, 10, 81).clip(0))
    result = decode(replace(reading(digits), entered=np.full(81, 0.2)))
    assert (result.status, result.givens) == ("no_solution", digits)


@pytest.mark.parametrize(("symmetry", "taken_for_given"), [("rotational", False), ("none", True)])
def test_symmetric_givens_settle_a_doubtful_role(symmetry, taken_for_given):
    (givens,) = generate(seed=1, symmetry=symmetry)
    cell = givens.index(".")
    neat = reading(givens, put(EMPTY, cell, solve(givens).solution[cell]))
    neat.entered[cell] = 0.2
    assert (decode(neat).givens != givens) == taken_for_given


def test_a_misprint_is_not_excused_as_the_players_slip():
    misprint = reading(put(SOLUTION, 0, int(SOLUTION[0]) % 9 + 1))
    assert decode(replace(misprint, entered=np.full(81, 0.1))).status == "no_solution"


def test_a_printed_answer_with_some_digits_in_bold_is_all_givens():
    bold = put(GIVENS, FIRST, ".")
    answer = reading(bold, put(ALL_ENTRIES, FIRST, GIVENS[FIRST]), written=False)
    result = decode(replace(answer, entered=answer.entered.clip(max=0.999)))
    assert (result.status, result.givens) == ("solved", SOLUTION)
