"""The commands that hint and rate."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated

import typer

from nonet.cli.job import Job, takes_inputs
from nonet.cli.printing import title
from nonet.cores import spread
from nonet.puzzle import Variant
from nonet.render import steps
from nonet.result import Result, Status


@takes_inputs
def hint(
    job: Job,
    depth: Annotated[
        int, typer.Option(min=1, max=3, help="1 says where to look, 2 the technique, 3 the step.")
    ] = 3,
    all: Annotated[bool, typer.Option("--all", help="Every step to the solution.")] = False,
) -> None:
    """Give the next logical step from where the player is."""
    _require_classic(job)
    from nonet.coach import hints

    def show(result: Result) -> None:
        job.printer.board(result, *(result.remarks() if result.status is Status.SOLVED else ()))

    job.report(_answers(job, partial(hints.hint, depth=depth, whole_path=all)), show)


@takes_inputs
def rate(job: Job) -> None:
    """Say how hard the puzzle is, and which techniques it needs."""
    _require_classic(job)
    from nonet.coach import rating

    def show(result: Result) -> None:
        if result.status is Status.SOLVED:
            print(f"{title(result)}: {' '.join(result.remarks())}")
        job.printer.note(result)

    job.report(_answers(job, rating.rate), show)


def _require_classic(job: Job) -> None:
    if job.variant is not Variant.CLASSIC:
        raise typer.BadParameter("the coach knows only the classic rules", param_hint="--variant")


def _answers(job: Job, ask: Callable[[Result], Result]) -> Iterable[Result]:
    if job.output and not job.records_to_file:
        return job.results(ask, steps.shapes)
    return spread(ask, job.results(), job.jobs)
