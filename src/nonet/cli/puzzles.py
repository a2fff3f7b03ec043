"""The commands that take or make puzzles."""

import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from nonet import formats
from nonet.cli.arguments import (
    Cells,
    Givens,
    Inputs,
    Jobs,
    Json,
    Output,
    Rules,
    blaming,
    knowledge,
    refuse_overwriting,
    sources,
)
from nonet.cli.printing import Printer
from nonet.cli.progress import Watcher
from nonet.coach import check as coach
from nonet.inputs.batch import Answer, answer_all, results
from nonet.inputs.options import Options
from nonet.inputs.sources import PictureFile
from nonet.puzzle import Position, Symmetry, Variant, parse_cell
from nonet.result import Result
from nonet.solver import Method


class Layout(StrEnum):
    BOARD = "board"
    LINE = "line"


def solve(
    inputs: Inputs,
    json: Json = False,
    format: Annotated[Layout, typer.Option(help="Boards, or a line a puzzle.")] = Layout.BOARD,
    output: Output = None,
    cells: Cells = None,
    givens: Givens = None,
    variant: Rules = Variant.CLASSIC,
    method: Annotated[Method, typer.Option(help="The solver for text puzzles.")] = Method.LANES,
    count: Annotated[
        int | None, typer.Option(min=1, help="Count solutions, up to this many.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Print the solution."""
    options, printer = (
        Options(knowledge(variant, cells, givens), method, count, jobs),
        Printer(count),
    )
    answers = _drawing(inputs, givens, options, output) if output else _answers(inputs, options)
    if format is Layout.LINE and not json:
        for answer in answers:
            printer.line(answer)
    else:
        for result in results(answers):
            (printer.record if json else printer.solution)(result)
    _finish(printer.exit_status)


def read(
    inputs: Inputs,
    json: Json = False,
    format: Annotated[formats.Format | None, typer.Option(help="Export in this form.")] = None,
    cells: Cells = None,
    givens: Givens = None,
    variant: Rules = Variant.CLASSIC,
    jobs: Jobs = None,
) -> None:
    """Print the position, with no spoiler."""
    answers, printer = (
        _answers(inputs, Options(knowledge(variant, cells, givens), jobs=jobs)),
        Printer(),
    )
    if format and not json:
        printer.export(answers, format)
    else:
        for result in map(Result.unspoiled, results(answers)):
            printer.record(result, quietly=False) if json else printer.board(result)
    _finish(printer.exit_status)


def check(
    inputs: Inputs,
    json: Json = False,
    cell: Annotated[str | None, typer.Option(metavar="r4c5", help="Ask about one cell.")] = None,
    output: Output = None,
    cells: Cells = None,
    givens: Givens = None,
    variant: Rules = Variant.CLASSIC,
    jobs: Jobs = None,
) -> None:
    """Say which entries are wrong, without revealing a digit."""
    with blaming("--cell"):
        asked = None if cell is None else parse_cell(cell)

    def checked(result: Result) -> Result:
        return coach.check(result, variant, asked)

    options, printer = Options(knowledge(variant, cells, givens), jobs=jobs), Printer()
    if output:
        verdicts = _drawing(inputs, givens, options, output, checked)
    else:
        verdicts = map(checked, results(_answers(inputs, options)))
    mistaken = False
    for result in verdicts:
        printer.record(result) if json else printer.verdict(result, cell)
        mistaken |= bool(result.mistakes)
    _finish(max(printer.exit_status, mistaken))


def generate(
    n: Annotated[int, typer.Option("-n", min=0, help="How many.")] = 1,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same puzzles on every machine.")
    ] = None,
    symmetry: Annotated[Symmetry, typer.Option(help="Of the givens.")] = Symmetry.NONE,
    format: Annotated[
        formats.Format, typer.Option(help="Write them in this form.")
    ] = formats.Format.LINE,
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Make new puzzles, each with exactly one solution."""
    from nonet.generator import puzzles
    from nonet.solver import solve_position

    positions = map(Position, islice(puzzles(seed=seed, symmetry=symmetry, threads=jobs), n))
    if json:
        printer = Printer()
        for index, result in enumerate(map(solve_position, positions), 1):
            result.index = index
            printer.record(result)
    else:
        sys.stdout.writelines(formats.write(positions, format))
    _finish(0)


def _answers(inputs: list[str], options: Options) -> Iterator[Answer]:
    watcher = Watcher(inputs)
    return watcher.answers(answer_all(watcher.sources(sources(inputs)), options))


def _drawing(
    inputs: list[str],
    givens: str | None,
    options: Options,
    output: Path,
    shown: Callable[[Result], Result] = lambda result: result,
) -> Iterator[Result]:
    """The results of one picture or puzzle, which are then drawn into `output`."""
    from nonet.inputs import drawing
    from nonet.vision.picture import Picture

    one_only = typer.BadParameter(
        "it draws one picture or one puzzle, not a batch or a document", param_hint="-o"
    )
    if output.suffix.lower() not in drawing.WRITABLE:
        raise typer.BadParameter(
            f"end its name in one of {' '.join(drawing.WRITABLE)}", param_hint="-o"
        )
    if not output.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {output.parent}", param_hint="-o")
    source, *others = islice(sources(inputs), 2)
    refuse_overwriting(output, [source.name or "", givens or ""])
    if others:
        raise one_only
    is_picture = isinstance(source, PictureFile)
    found = list(
        map(shown, islice(results(answer_all([source], options)), None if is_picture else 2))
    )
    if found[-1].page or (len(found) > 1 and not is_picture):
        raise one_only
    yield from found
    if found[0].givens:
        picture = Picture.from_bytes(source.content) if isinstance(source, PictureFile) else None
        drawing.save(drawing.drawn(picture, found), output)


def _finish(exit_status: int) -> None:
    sys.stdout.flush()  # here a closed pipe or a full disk is still reported cleanly
    raise typer.Exit(int(exit_status))
