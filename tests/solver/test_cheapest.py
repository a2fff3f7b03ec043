import numpy as np
import pytest

from nonet import Grid, generate, solve, solve_many
from nonet.puzzle import is_solution
from nonet.solver.cheapest import cheapest


def forbidding(givens):
    digits = np.array(list(givens.digits))[:, None]
    return np.where((digits == 0) | (digits == np.arange(1, 10)), 0, np.inf)


@pytest.mark.parametrize("seed", range(5))
def test_it_finds_every_solution_in_the_window_and_no_other(seed):
    (puzzle,) = generate(seed=seed)
    trials = [Grid(puzzle[:cell] + "." + puzzle[cell + 1 :]) for cell in puzzle.filled]
    counts = solve_many(trials, limit=300).counts
    count, givens = max(pair for pair in zip(counts, trials, strict=True) if pair[0] < 300)
    everything = cheapest(forbidding(givens), 1)
    assert everything.complete
    assert len(set(map(Grid.of, everything.solutions))) == count
    assert all(is_solution(Grid.of(solution), givens) for solution in everything.solutions)

    prices = forbidding(givens) + np.random.default_rng(seed).random((81, 9))
    costs = np.sort(prices[np.arange(81), everything.solutions - 1].sum(1))
    assert cheapest(prices, 1.5).costs == pytest.approx(costs[costs <= costs[0] + 1.5])


def test_it_says_when_there_are_too_many_to_list():
    assert not cheapest(np.zeros((81, 9)), 1).complete


def test_it_pays_any_finite_price_but_no_infinite_one():
    (givens,) = generate(seed=0)
    solution = solve(givens).solution
    prices = forbidding(givens) + 5 * (forbidding(solution) == 0)
    assert list(map(Grid.of, cheapest(prices, 1).solutions)) == [solution]
    prices[0, int(solution[0]) - 1] = np.inf
    assert len(cheapest(prices, 1).costs) == 0
