"""The command that solves by cooling."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nonet.annealing.settings import Network, Order, Settings
from nonet.cli.job import Job, takes_inputs
from nonet.cli.puzzles import Layout
from nonet.cores import spread
from nonet.inputs.batch import answer_all, results
from nonet.puzzle import EMPTY, Grid
from nonet.result import Result, Status

if TYPE_CHECKING:
    from nonet.annealing.annealed import Annealed


def _option(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Annealing", **more)


@takes_inputs
def anneal(
    job: Job,
    format: Annotated[
        Layout, typer.Option(help="Boards, a line a puzzle, or a table of records.")
    ] = Layout.BOARD,
    network: Annotated[Network, _option("A textbook one, or the improved.")] = Network.IMPROVED,
    seconds: Annotated[float, _option("Give up on a puzzle after this long.")] = 1.0,
    runs: Annotated[int | None, _option("Give up after this many runs.")] = None,
    seed: Annotated[int, _option("The same seed gives the same runs.")] = 0,
    order: Annotated[Order | None, _option("Of the updates within a sweep.")] = None,
    sweeps: Annotated[int | None, _option("The length of one run.")] = None,
    hot: Annotated[
        float | None, _option("The first temperature.", show_default="from the critical one")
    ] = None,
    cold: Annotated[float | None, _option("The last temperature.")] = None,
    crispness: Annotated[float | None, _option("How much fuzzy neurons favour 0 and 1.")] = None,
    patient: Annotated[
        bool, _option("Finish even the runs that look hopeless.", "--patient")
    ] = False,
) -> None:
    """Solve by mean-field annealing.

    -o FILE.png or .svg draws the curves of the run, and -o FILE.gif or .webp the cooling board.
    """
    try:
        settings = Settings(
            network, order, seed, seconds, runs, sweeps, hot, cold, crispness, patient, job.variant
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    from nonet.annealing.annealed import anneal_position

    annealed = partial(anneal_position, settings=settings)
    if job.output and not job.records_to_file:
        found = _drawn(job, job.output, annealed)
    else:
        found = spread(annealed, job.results(), job.jobs)
    show = job.printer.line if format is Layout.LINE else lambda result: _show(job, result)
    job.report(found, show, table=format is Layout.CSV)


def _drawn(job: Job, output: Path, annealed: Callable[[Result], Annealed]) -> Iterator[Annealed]:
    """Of a picture with several grids, the main one is drawn."""
    from nonet.render import cooling

    source = job.only_source(output, cooling.PICTURES + cooling.ANIMATIONS)
    readings: list[Result] = []
    for reading in results(answer_all([source], job.options)):
        if readings and not (reading.lattice and _place(reading) == _place(readings[0])):
            advice = ": choose one with --pages" if reading.page != readings[0].page else ""
            raise typer.BadParameter(f"it draws one puzzle, not several{advice}", param_hint="-o")
        readings.append(reading)
    main, *others = map(annealed, readings)
    yield from (main, *others)
    if main.moment:
        cooling.save(main.film(), output)


def _place(result: Result) -> tuple[int | None, float | None]:
    return result.page, result.time


def _show(job: Job, result: Any) -> None:
    """The player's entries are left off the board, since annealing cannot vouch for them."""
    if not result.state:
        job.printer.board(result)
        return
    sweeps, runs = result.sweeps, result.runs
    effort = f"{sweeps:,} sweep{'s' * (sweeps != 1)} in {runs:,} run{'s' * (runs != 1)}"
    if result.status is Status.SETTLED:
        remarks = [f"Settled after {effort}. Other solutions are not ruled out."]
    else:
        remarks = [f"Stuck after {effort}. The best state:", *_rows(result.state), *result.broken]
    job.printer.board(replace(result, entries=EMPTY), *remarks)


def _rows(grid: Grid) -> list[str]:
    return ["  " + " ".join(grid[i : i + 3] for i in range(r, r + 9, 3)) for r in range(0, 81, 9)]
