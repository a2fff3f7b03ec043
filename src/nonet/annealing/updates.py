"""The update rules of the networks. Every line acts on sixteen independent runs at once."""

from typing import NamedTuple

from nonet.annealing.floats import Floats, exp, load, splat, store
from nonet.annealing.wiring import Wiring
from nonet.arrays import Array
from nonet.compiled import subroutine

FAINTEST = -30.0  # the least log-odds: smaller numbers would turn denormal, and so slow


class Rule(NamedTuple):
    """The settings and the tuning, as compiled code takes them."""

    has_spins: bool
    is_discrete: bool
    shuffles: bool
    follows_change: bool
    seed: int
    hot: float
    cooling: float  # the temperature's factor from one sweep to the next
    noise: float
    crispness: float
    step: float
    restraint: float
    fatigue: float
    recovery: float


class State(NamedTuple):
    """Each array has a column for each run."""

    temperature: Array  # one row
    activity: Array  # of each neuron, from 0 to 1
    weariness: Array  # its recent mean
    multipliers: Array  # of each constraint
    pressure: Array  # on each constraint: its total activity, and its multiplier
    scratch: Array


@subroutine
def update_spins(wiring: Wiring, rule: Rule, state: State, order: Array) -> None:
    """Give each cell in turn the Boltzmann distribution over its candidates."""
    coldness, weights = 1 / load(state.temperature, 0), state.scratch
    for spin in order:
        first, last, degree = wiring.starts[spin], wiring.starts[spin + 1], wiring.degrees[spin]
        strongest = splat(-1e30)
        for neuron in range(first, last):
            activity, weariness = load(state.activity, neuron), load(state.weariness, neuron)
            store(state.weariness, neuron, weariness + rule.recovery * (activity - weariness))
            field = (degree - rule.restraint) * activity - rule.fatigue * weariness
            field -= _pressure_on(wiring, state, neuron, degree)
            store(weights, neuron - first, field)
            strongest = max(strongest, field)
        partition = splat(0)
        for i in range(last - first):
            weight = exp(max((load(weights, i) - strongest) * coldness, FAINTEST))
            store(weights, i, weight)
            partition += weight
        scale = 1 / partition
        for neuron in range(first, last):
            _set(wiring, state, neuron, degree, load(weights, neuron - first) * scale)


@subroutine
def update_multipliers(rule: Rule, state: State) -> None:
    """Make a digit dearer in a house that holds too much of it, and cheaper where it is scarce."""
    for constraint in range(len(state.pressure)):
        pressure, multiplier = load(state.pressure, constraint), load(state.multipliers, constraint)
        rise = rule.step * (pressure - multiplier - 1)
        store(state.multipliers, constraint, multiplier + rise)
        store(state.pressure, constraint, pressure + rise)


@subroutine
def update_neurons(wiring: Wiring, rule: Rule, state: State, order: Array) -> None:
    """Set each neuron in turn by the energy that it saves by being on."""
    coldness = 1 / load(state.temperature, 0)
    for neuron in order:
        spin, activity = wiring.spins[neuron], load(state.activity, neuron)
        degree = wiring.degrees[spin]
        rivals = _pressure_on(wiring, state, neuron, degree) - (degree + 1) * activity
        for other in range(wiring.starts[spin], wiring.starts[spin + 1]):
            rivals += load(state.activity, other)
        field = (degree + 1) / 2 - rivals
        if rule.is_discrete:
            activity = max(field > 0, activity - (field < 0))  # a tie changes nothing
        else:
            log_odds = (field + rule.crispness * (2 * activity - 1)) * coldness
            activity = 1 / (1 + exp(min(max(0 - log_odds, FAINTEST), -FAINTEST)))
        _set(wiring, state, neuron, degree, activity)


@subroutine
def count_clashes(wiring: Wiring, state: State, counts: Array) -> Floats:
    """How many pairs would clash if each cell took its most active digit, or the lowest of them."""
    for constraint in range(len(wiring.held)):
        store(counts, constraint, wiring.held[constraint])
    clashes = splat(0)
    for spin in range(len(wiring.degrees)):
        neurons = range(wiring.starts[spin], wiring.starts[spin + 1])
        most, undecided = splat(0), splat(1)
        for neuron in neurons:
            most = max(most, load(state.activity, neuron))
        for neuron in neurons:
            chosen = max(undecided - (load(state.activity, neuron) < most), 0)
            undecided -= chosen
            for k in range(wiring.degrees[spin]):
                constraint = wiring.constraints[neuron, k]
                clashes += chosen * load(counts, constraint)
                store(counts, constraint, load(counts, constraint) + chosen)
    return clashes


@subroutine
def _pressure_on(wiring: Wiring, state: State, neuron: int, degree: int) -> Floats:
    pressure = splat(0)
    for k in range(degree):
        pressure += load(state.pressure, wiring.constraints[neuron, k])
    return pressure


@subroutine
def _set(wiring: Wiring, state: State, neuron: int, degree: int, activity: Floats) -> None:
    change = activity - load(state.activity, neuron)
    store(state.activity, neuron, activity)
    for k in range(degree):
        constraint = wiring.constraints[neuron, k]
        store(state.pressure, constraint, load(state.pressure, constraint) + change)
