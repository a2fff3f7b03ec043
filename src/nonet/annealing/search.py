"""Cool, reheat and cool again, until a run ends in a solution or the time is up."""

import math
from time import perf_counter
from typing import NamedTuple

import numpy as np

from nonet.annealing import outlook
from nonet.annealing.floats import LANES
from nonet.annealing.furnace import AGE, BORN, CLASHES, IDLE, RUN, Furnace
from nonet.annealing.settings import Order, Settings
from nonet.arrays import Array
from nonet.puzzle import Grid

STRIDE = 240  # the most sweeps between looks at the clock: about a millisecond


class Moment(NamedTuple):
    """A state, by where to find it again."""

    run: int
    born: int  # the furnace's sweep at which the run began
    age: int


class Outcome(NamedTuple):
    best: Grid
    moment: Moment
    runs: int
    sweeps: int  # of all the runs together


def search(givens: Grid, settings: Settings) -> Outcome:
    furnace, tuning = Furnace(givens, settings), settings.tuning
    books, most_runs = furnace.books, settings.runs or math.inf
    judge = outlook.Judge(settings.network)
    judges = settings.network in outlook.WEIGHTS and not settings.patient
    ages = [outlook.reading_age(tuning.sweeps)] * judges + [tuning.sweeps]  # at which to step in

    # Lanes share an order of updates, so an order that depends on the state allows only one.
    free = np.arange(1 if tuning.order is Order.CHANGED else LANES)
    runs, sweeps, deadline = 0, 0, None
    while True:
        books.runs[free] = IDLE
        fresh = free[: int(min(len(free), most_runs - runs))]
        furnace.heat(fresh, runs)
        runs += len(fresh)
        busy = (books.runs != IDLE).nonzero()[0]
        if not len(busy):
            break
        start, births = furnace.sweep, set(books.born[busy].tolist())
        due = min(born + age for born in births for age in ages if born + age > start)
        furnace.cool(min(due - start, STRIDE))
        sweeps += len(busy) * (furnace.sweep - start)
        deadline = deadline or perf_counter() + settings.seconds  # compiling is not counted
        if books.best[CLASHES] == 0 or perf_counter() >= deadline:
            break
        age = furnace.sweep - books.born[busy]
        free = busy[age == tuning.sweeps]
        if judges and runs < most_runs:
            free = np.union1d(free, _hopeless(furnace, judge, busy[age == ages[0]]))
    best = Grid.of(furnace.rounded(books.best_activity).astype(np.uint8).tobytes())
    return Outcome(best, Moment(*books.best[[RUN, BORN, AGE]].tolist()), runs, sweeps)


def _hopeless(furnace: Furnace, judge: outlook.Judge, lanes: Array) -> Array:
    if not len(lanes):
        return lanes
    state = furnace.state
    trace = furnace.measure(state.activity[:, lanes].T, state.temperature[0, lanes])
    hopeless: Array = lanes[judge.hopeless(trace)]
    return hopeless
