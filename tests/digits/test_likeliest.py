import runpy
import subprocess
import sys
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from nonet.likeliest import SearchLimitError, likeliest

EXAMPLE = Path(__file__).parents[2] / "examples/receipt.py"
receipt = SimpleNamespace(**runpy.run_path(str(EXAMPLE)))


@pytest.mark.parametrize("seed", range(30))
def test_it_agrees_with_trying_everything(seed):
    table = np.random.default_rng(seed).dirichlet([0.5] * 4, 5)
    table[seed % 5, table[seed % 5].argmin()] = 0
    chances = {it: table[range(5), it].prod() for it in product(range(4), repeat=5)}
    passing = {it: chance for it, chance in chances.items() if sum(it) % 7 == 3}
    reading = likeliest(table, lambda symbols: sum(symbols) % 7 == 3, min_odds=0)
    assert reading.symbols == max(passing, key=passing.get)
    assert reading.odds == pytest.approx(max(passing.values()) / max(chances.values()))
    assert reading.confidence == pytest.approx(max(passing.values()) / sum(passing.values()), 0.01)

    tried = []
    assert likeliest(table, tried.append, min_odds=0) is None
    assert tried == sorted(filter(chances.get, chances), key=chances.get, reverse=True)


def test_a_clear_symbol_is_not_overruled():
    table = [[0.999999, 0.000001], [0.6, 0.4]]
    assert likeliest(table, lambda symbols: symbols[0] == 1) is None
    assert likeliest(table, lambda symbols: symbols[1] == 1).changed == (1,)


def test_giving_up_is_not_a_verdict():
    with pytest.raises(SearchLimitError):
        likeliest(np.ones((50, 10)), lambda _: False, limit=100)


@pytest.mark.parametrize("table", [[0.5, 0.5], [[0, 0]], [[np.nan, 1]], [[-1, 2]]])
def test_what_is_no_table_of_probabilities(table):
    with pytest.raises(ValueError, match="expected"):
        likeliest(table, any)


def rows_of(*amounts):
    return [[np.eye(10)[int(digit)] + 1e-7 for digit in str(amount)] for amount in amounts]


def test_the_sum_repairs_a_doubtful_digit_but_never_a_clear_one():
    rows = rows_of(175, 230, 365)
    assert receipt.settle(rows) == ([175, 230, 365], [175, 230, 365], "does not add up")
    rows[0][1][3] = 0.1
    assert receipt.settle(rows) == ([175, 230, 365], [135, 230, 365], "repaired")
    rows[2][0][4], rows[2][1][0] = 0.3, 0.3  # or the total is 405
    assert receipt.settle(rows).verdict == "unsure"


@pytest.mark.parametrize(("total", "verdict"), [(10_574, "adds up"), (10_514, "does not add up")])
def test_the_example_reads_a_picture(samples, tmp_path, total, verdict):
    page = receipt.write([9_876, 698, total], samples, np.random.default_rng(0))
    cv2.imwrite(str(path := tmp_path / "receipt.jpg"), cv2.resize(page, None, fx=1.7, fy=1.7))
    done = subprocess.run([sys.executable, EXAMPLE, path], capture_output=True, text=True)
    assert done.stdout.split(maxsplit=3) == ["98.76", "6.98", f"{total / 100}", f"{verdict}\n"]
    assert done.returncode == (verdict != "adds up")
