"""Each network against its equations, worked out here the slow way."""

import numba
import numpy as np
import pytest

import nonet
from nonet.annealing import floats
from nonet.annealing.furnace import Furnace
from nonet.annealing.settings import Network, Order, Settings
from nonet.annealing.trace import energy, entropy
from nonet.annealing.updates import update_neurons, update_spins
from nonet.puzzle import EMPTY, HOUSES, PEERS, Grid, Variant, clashes

ALL_LANES = np.arange(floats.LANES)


@numba.njit
def update(wiring, rule, state, unit):
    if rule.has_spins:
        update_spins(wiring, rule, state, unit)
    else:
        update_neurons(wiring, rule, state, unit)


def single_updates(furnace, count):
    """A unit at random, and the boards of all lanes before and after its update."""
    furnace.heat(ALL_LANES, 0)
    units = np.random.default_rng(0).choice(furnace.books.order, count)
    for unit in units:
        before = furnace.boards(furnace.state.activity.T).astype(float)
        update(furnace.wiring, furnace.rule, furnace.state, np.array([unit]))
        yield unit, before, furnace.boards(furnace.state.activity.T).astype(float)


@pytest.mark.parametrize("variant", Variant)
def test_a_discrete_update_never_raises_the_energy(puzzles, variant):
    for puzzle in [*puzzles[:3], EMPTY]:
        furnace = Furnace(puzzle, Settings(Network.DISCRETE, variant=variant))
        falls = 0
        for _, before, after in single_updates(furnace, 400):
            change = energy(after, variant, False) - energy(before, variant, False)
            assert np.isin(after, (0, 1)).all()
            assert (change <= 0).all()
            assert np.array_equal(change < 0, (before != after).any((1, 2)))
            falls += (change < 0).sum()
        assert falls > 100


@pytest.mark.parametrize("variant", Variant)
def test_a_potts_update_is_the_boltzmann_distribution_of_the_energy(puzzles, variant):
    furnace = Furnace(puzzles[0], Settings(Network.POTTS, hot=0.4, variant=variant))
    places, starts = furnace.wiring.places, furnace.wiring.starts
    for spin, before, after in single_updates(furnace, 100):
        cells, digits = np.divmod(places[starts[spin] : starts[spin + 1]], 9)
        trials = np.repeat(before[:1], len(digits), 0)
        trials[:, cells[0]] = np.eye(9)[digits]
        weights = np.exp(-energy(trials, variant, True) / 0.4)
        assert after[0, cells[0], digits] == pytest.approx(weights / weights.sum(), rel=1e-3)


def test_a_fuzzy_update_is_the_sigmoid_of_the_energy_and_the_crispness(puzzles):
    furnace = Furnace(puzzles[0], Settings(Network.FUZZY, hot=0.7, crispness=0.3))
    for neuron, before, after in single_updates(furnace, 200):
        place = divmod(furnace.wiring.places[neuron], 9)
        trials = np.repeat(before[:1], 2, 0)
        trials[:, place[0], place[1]] = 0, 1
        off, on = energy(trials, Variant.CLASSIC, False)
        field = off - on + 0.3 * (2 * before[0][place] - 1)
        assert after[0][place] == pytest.approx(1 / (1 + np.exp(-field / 0.7)), rel=1e-3)


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize("network", Network)
def test_givens_never_move_and_spins_sum_to_one(puzzles, impossible, network, order):
    for seed, puzzle in enumerate([*puzzles[:4], impossible, "55" + "." * 79]):
        film = nonet.anneal(puzzle, network=network, order=order, seed=seed, runs=2).film()
        for cell in Grid(puzzle).filled:
            digit = int(puzzle[cell]) - 1
            assert (film.boards[:, cell] == np.eye(9)[digit]).all()
        assert ((film.boards >= 0) & (film.boards <= 1)).all()
        if network.has_spins:
            assert np.abs(film.boards.sum(-1) - 1).max() < 1e-5


@pytest.mark.parametrize(("hot", "cold"), [(100, 100), (100, 0.001), (0.001, 0.001)])
@pytest.mark.parametrize("network", ["fuzzy", "potts", "improved"])
def test_extreme_temperatures_give_numbers(impossible, network, hot, cold):
    film = nonet.anneal(impossible, network=network, hot=hot, cold=cold, runs=40).film()
    assert np.isfinite(film.trace).all()
    assert film.trace.temperature[[0, -1]] == pytest.approx([hot, cold], rel=1e-3)


def test_the_only_logic_is_to_take_givens_from_their_peers(puzzles):
    for puzzle in puzzles[:5]:
        expected = [
            [puzzle[cell] == "." and all(puzzle[p] != d for p in PEERS[cell]) for d in "123456789"]
            for cell in range(81)
        ]
        assert nonet.anneal(puzzle).film().candidates.tolist() == expected


def test_the_energy_of_a_full_grid_is_its_clashes_and_its_entropy_is_nil():
    for digits in np.random.default_rng(0).integers(1, 10, (5, 81)):
        board = np.eye(9)[digits - 1]
        for has_spins in (True, False):
            assert energy(board, Variant.CLASSIC, has_spins) == len(clashes(Grid.of(digits)))
            assert entropy(board, has_spins) == 0
    assert entropy(np.full((81, 9), 1 / 9), True) == pytest.approx(81 * np.log2(9))
    assert entropy(np.full((81, 9), 1 / 2), False) == pytest.approx(729)


def test_potts_starts_near_the_critical_temperature(puzzles):
    for puzzle in [*puzzles[:8], EMPTY]:
        furnace = Furnace(puzzle, Settings(Network.POTTS))
        cells, digits = np.divmod(furnace.wiring.places, 9)
        within = np.array([np.isin(cells, house.cells) for house in HOUSES], float)
        same_cell = cells[:, None] == cells
        coupling = within.T @ within * (digits[:, None] == digits) * ~same_cell
        share = 1 / same_cell.sum(1)
        covariance = np.diag(share) - same_cell * share**2
        critical = np.linalg.eigvals(-covariance @ coupling).real.max()
        assert 0.88 * critical < furnace.rule.hot < 1.001 * critical


def test_orders(puzzles):
    def orders(order):
        furnace = Furnace(puzzles[0], Settings(Network.POTTS, order))
        furnace.heat(np.arange(1), 0)
        cells = furnace.wiring.places[furnace.wiring.starts[:-1]] // 9
        for _ in range(2):
            before = furnace.boards(furnace.state.activity[:, 0])
            furnace.cool(1)
            assert sorted(furnace.books.order) == list(range(len(cells)))
            change = np.abs(furnace.boards(furnace.state.activity[:, 0]) - before)
            yield cells[furnace.books.order].tolist(), change

    (first, _), (second, _) = orders(Order.FIXED)
    assert first == second == sorted(first)
    (first, _), (second, _) = orders(Order.RANDOM)
    assert sorted(first) != first != second
    (_, change), (second, _) = orders(Order.CHANGED)
    stirred = [
        sum(
            change[peer, change[cell] > 0].sum()
            for house in HOUSES
            if cell in house.cells
            for peer in set(house.cells) - {cell}
        )
        for cell in second
        if change[cell].any()
    ]
    assert len(stirred) > 40
    assert (np.diff(stirred) < 1e-5).all()


def test_exp():
    @numba.njit
    def exponentiate(rows):
        for row in range(len(rows)):
            floats.store(rows, row, floats.exp(floats.load(rows, row)))

    (rows,) = floats.rows(500)
    rows.flat = np.linspace(-80, 80, rows.size)
    expected = np.exp(rows.astype(float))
    exponentiate(rows)
    assert np.abs(rows / expected - 1).max() < 1 / 5000
