import random
import re
from itertools import combinations, product
from pathlib import Path

import pytest

from nonet.solver.exact_cover import ExactCover


def covers_by_brute_force(options, required, chosen):
    for size in range(len(options) + 1):
        for names in combinations(options, size):
            items = [item for name in names for item in options[name]]
            exact = len(items) == len(set(items)) and required <= set(items)
            wanted = all(name in chosen or required & options[name] for name in names)
            if exact and wanted and set(chosen) <= set(names):
                yield list(names)


def test_random_problems_against_brute_force():
    draw, solvable = random.Random(0), 0
    for _ in range(200):
        options = {name: set(draw.sample(range(7), draw.randint(1, 3))) for name in range(9)}
        required, chosen = set(range(draw.randint(0, 7))), draw.sample(range(9), draw.randint(0, 2))
        problem = ExactCover(options, required=required, optional=set(range(7)) - required)
        expected = sorted(covers_by_brute_force(options, required, chosen))
        assert sorted(map(sorted, problem.solutions(chosen))) == expected
        assert problem.count(chosen) == len(expected)
        solvable += bool(expected)
    assert 20 < solvable < 180


def queens(n):
    options = {
        (y, x): [("row", y), ("column", x), ("rising", y + x), ("falling", y - x)]
        for y, x in product(range(n), repeat=2)
    }
    return ExactCover(options, optional=[item for items in options.values() for item in items[2:]])


@pytest.mark.parametrize(("n", "placements"), [(1, 1), (3, 0), (8, 92), (11, 2680)])
def test_queens(n, placements):
    assert queens(n).count() == len(set(map(frozenset, queens(n).solutions()))) == placements


def test_a_limit_stops_the_count():
    assert queens(20).count(limit=5) == 5


def test_searches_of_one_problem_do_not_disturb_each_other():
    problem = queens(6)
    pairs = list(zip(problem.solutions(), problem.solutions(), strict=True))
    assert len(pairs) == 4
    assert all(a == b for a, b in pairs)


def test_nothing_has_one_cover():
    assert list(ExactCover({}).solutions()) == [[]]


@pytest.mark.parametrize("items", [[], [1, 1]])
def test_a_malformed_option_is_refused(items):
    with pytest.raises(ValueError, match="'a' must have"):
        ExactCover({"a": items})


def test_an_item_is_required_or_optional():
    with pytest.raises(ValueError, match="both required and optional"):
        ExactCover({"a": [1]}, required=[1], optional=[1])


def test_the_manual_solves_a_16_by_16():
    manual = (Path(__file__).parents[2] / "docs/solver.md").read_text()
    [example] = [
        code for code in re.findall(r"```python\n(.*?)```", manual, re.S) if "ExactCover" in code
    ]
    names = {}
    exec(example, names)

    puzzle, rows = "".join(names["puzzle"]), names["solution"]
    boxes = [
        "".join(row[x : x + 4] for row in rows[y : y + 4])
        for y, x in product(range(0, 16, 4), repeat=2)
    ]
    for house in [*rows, *zip(*rows, strict=True), *boxes]:
        assert sorted(house) == list("0123456789ABCDEF")
    assert all(given in (".", digit) for given, digit in zip(puzzle, "".join(rows), strict=True))
    assert names["problem"].count(names["givens"]) == 1
