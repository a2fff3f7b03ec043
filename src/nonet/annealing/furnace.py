"""Sixteen runs on one puzzle, side by side: heating one, and cooling them all.

Nothing random is stored. A run's first state follows from the seed and the run's number, and a
sweep's order from the seed and the sweep's number, so any run can be replayed alone.
"""

from typing import NamedTuple

import numpy as np

from nonet.annealing.floats import LANES, load, rows, store
from nonet.annealing.settings import COLDEST, Network, Order, Settings
from nonet.annealing.trace import Trace, energy, entropy
from nonet.annealing.updates import (
    Rule,
    State,
    count_clashes,
    update_multipliers,
    update_neurons,
    update_spins,
)
from nonet.annealing.wiring import Wiring, critical_temperature, wire
from nonet.arrays import Array
from nonet.compiled import compiled_without_heap, subroutine
from nonet.puzzle import Grid

LOOK_EVERY = 6  # sweeps; rounding the state and counting its clashes costs most of a sweep
IDLE = -1
CLASHES, RUN, BORN, AGE = range(4)  # what is kept of the best state so far

_ONE_HOT = np.eye(10, dtype=np.float32)[:, 1:]
_ABOVE_BARRED = np.float32(1e-30)  # lifts a neuron that is off, and is lost on any other


class Books(NamedTuple):
    """What there is to know of the runs, besides their states."""

    runs: Array  # (LANES,) the number of each lane's run, or IDLE
    born: Array  # (LANES,) the sweep at which it began
    best: Array  # (4,)
    best_activity: Array  # (neurons,)
    order: Array  # of the spins or neurons, in this sweep
    before: Array  # (neurons,) the first lane's activity a sweep ago
    stir: Array  # (2, 729) room to add up change, by constraint and by spin


class Furnace:
    def __init__(self, givens: Grid, settings: Settings) -> None:
        self.givens, self.settings, self.sweep = givens, settings, 0
        self.wiring = wire(givens, settings.variant)
        self.rule = _rule(self.wiring, settings)
        neurons, constraints = len(self.wiring.places), len(self.wiring.held)
        self.state = State(*rows(1, neurons, neurons, constraints, constraints, 729))
        self.state.temperature.fill(1)  # so that idle lanes too hold numbers
        units = len(self.wiring.degrees) if self.rule.has_spins else neurons
        self.books = Books(
            runs=np.full(LANES, IDLE),
            born=np.zeros(LANES, int),
            best=np.full(4, 1 << 30),
            best_activity=np.zeros(neurons, np.float32),
            order=np.arange(units, dtype=np.uint32),
            before=np.zeros(neurons, np.float32),
            stir=np.zeros((2, 729)),
        )

    def heat(self, lanes: Array, first_run: int) -> None:
        """Start new runs, numbered on from `first_run`."""
        _heat(self.wiring, self.rule, self.state, self.books, lanes, first_run, self.sweep)

    def cool(self, sweeps: int) -> None:
        """Stop sooner if a run is seen to have no clash."""
        self.sweep = _cool(self.wiring, self.rule, self.state, self.books, self.sweep, sweeps)

    def boards(self, activity: Array) -> Array:
        """(..., neurons) as (..., 81, 9), with the givens in."""
        given = _ONE_HOT[self.givens.array].ravel()
        flat = np.empty((*activity.shape[:-1], 729), np.float32)
        flat[...] = given
        flat[..., self.wiring.places] = activity
        return flat.reshape(*activity.shape[:-1], 81, 9)

    def rounded(self, activity: Array) -> Array:
        """(..., 81): each cell's most active candidate, or the lowest of those that tie."""
        digits: Array = self.boards(activity + _ABOVE_BARRED).argmax(-1) + 1
        return digits

    def measure(self, activity: Array, temperature: Array) -> Trace:
        """Of (states, neurons)."""
        has_spins, variant = self.rule.has_spins, self.settings.variant
        boards, grids = self.boards(activity), _ONE_HOT[self.rounded(activity)]
        return Trace(
            temperature * (not self.rule.is_discrete),
            energy(boards, variant, has_spins),
            entropy(boards, has_spins),
            energy(grids, variant, has_spins).astype(int),
        )


def _rule(wiring: Wiring, settings: Settings) -> Rule:
    tuning, network = settings.tuning, settings.network
    hot = settings.hot or tuning.hot * critical_temperature(
        wiring, network.has_spins, float(tuning.crispness)
    )
    hot = max(hot, settings.cold or COLDEST)
    cold = settings.cold or max(tuning.cold * hot, COLDEST)
    return Rule(
        network.has_spins,
        network is Network.DISCRETE,
        tuning.order is not Order.FIXED,
        tuning.order is Order.CHANGED,
        settings.seed,
        float(hot),
        (cold / hot) ** (1 / tuning.sweeps),
        tuning.noise,
        float(tuning.crispness),
        tuning.step,
        tuning.restraint,
        tuning.fatigue,
        tuning.recovery,
    )


@compiled_without_heap
def _heat(
    wiring: Wiring, rule: Rule, state: State, books: Books, lanes: Array, run: int, sweep: int
) -> None:
    for lane in lanes:
        books.runs[lane], books.born[lane] = run, sweep
        state.temperature[0, lane] = rule.hot
        stream = _mixed(_mixed(rule.seed, 0), run)
        for constraint in range(len(wiring.held)):
            state.multipliers[constraint, lane] = 0
            state.pressure[constraint, lane] = wiring.held[constraint]
        for spin in range(len(wiring.degrees)):
            neurons, total = range(wiring.starts[spin], wiring.starts[spin + 1]), 0.0
            for neuron in neurons:
                total += 1 + rule.noise * (2 * _uniform(stream, neuron) - 1)
            for neuron in neurons:
                draw = _uniform(stream, neuron)
                activity = (1 + rule.noise * (2 * draw - 1)) / total
                if rule.is_discrete:
                    activity = draw * len(neurons) < 1
                state.activity[neuron, lane], state.weariness[neuron, lane] = activity, 0
                books.before[neuron] = activity
                for k in range(wiring.degrees[spin]):
                    state.pressure[wiring.constraints[neuron, k], lane] += activity
        run += 1


@compiled_without_heap
def _cool(wiring: Wiring, rule: Rule, state: State, books: Books, sweep: int, sweeps: int) -> int:
    end = sweep + sweeps
    while sweep < end:
        sweep += 1
        cooler = load(state.temperature, 0) * rule.cooling
        store(state.temperature, 0, max(cooler, COLDEST))
        if rule.shuffles:
            _shuffle(books.order, _mixed(_mixed(rule.seed, 1), sweep))
        if rule.follows_change:
            _put_stirred_first(wiring, rule, state, books)
        if rule.has_spins:
            update_spins(wiring, rule, state, books.order)
        else:
            update_neurons(wiring, rule, state, books.order)
        if rule.step:
            update_multipliers(rule, state)
        if sweep % LOOK_EVERY == 0 or sweep == end:
            _keep_best(wiring, state, books, sweep)
            if books.best[CLASHES] == 0:
                break
    return sweep


@subroutine
def _keep_best(wiring: Wiring, state: State, books: Books, sweep: int) -> None:
    """The fewest clashes, and of those the longest cooled."""
    best = books.best
    store(state.scratch, 0, count_clashes(wiring, state, state.scratch))
    for lane in range(LANES):
        clashes, age = int(state.scratch[0, lane]), sweep - books.born[lane]
        better = clashes < best[CLASHES] or (clashes == best[CLASHES] and age > best[AGE])
        if better and books.runs[lane] != IDLE:
            best[CLASHES], best[AGE] = clashes, age
            best[RUN], best[BORN] = books.runs[lane], books.born[lane]
            for neuron in range(len(wiring.places)):
                books.best_activity[neuron] = state.activity[neuron, lane]


@subroutine
def _shuffle(order: Array, stream: int) -> None:
    for unit in range(len(order)):
        other = int(_uniform(stream, unit) * (unit + 1))
        order[unit] = order[other]
        order[other] = unit


@subroutine
def _put_stirred_first(wiring: Wiring, rule: Rule, state: State, books: Books) -> None:
    """Sort the cells by how far their rivals moved in the last sweep, in the first lane's run."""
    stir, order = books.stir, books.order
    for i in range(stir.shape[1]):
        stir[0, i] = stir[1, i] = 0
    for neuron in range(len(wiring.places)):
        spin, change = wiring.spins[neuron], abs(state.activity[neuron, 0] - books.before[neuron])
        books.before[neuron] = state.activity[neuron, 0]
        for k in range(wiring.degrees[spin]):
            stir[0, wiring.constraints[neuron, k]] += change
            stir[1, spin] -= change  # a cell is not its own neighbour
    for neuron in range(len(wiring.places)):
        for k in range(wiring.degrees[wiring.spins[neuron]]):
            stir[1, wiring.spins[neuron]] += stir[0, wiring.constraints[neuron, k]]
    for unit in range(len(order)):
        stir[0, unit] = stir[1, np.uint32(unit) if rule.has_spins else wiring.spins[unit]]
    for placed in range(1, len(order)):  # by insertion, which needs no memory
        unit, i = order[placed], placed
        while i and stir[0, order[i - 1]] < stir[0, unit]:
            order[i] = order[i - 1]
            i -= 1
        order[i] = unit


@subroutine
def _mixed(stream: int, index: int) -> int:
    """An output of the SplitMix64 generator, which can be had for any index directly."""
    bits = np.uint64(stream) + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ bits >> np.uint64(31))  # type: ignore[return-value]


@subroutine
def _uniform(stream: int, index: int) -> float:
    return (_mixed(stream, index) & 0xFFFFFFFF) / 2**32
