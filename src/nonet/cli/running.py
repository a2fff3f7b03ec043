"""Superseded: use `cli.job.takes_inputs` and `Job`, as `cli/puzzles.py` does."""

import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from nonet.cli.arguments import (
    refuse_overwriting,
    sources,
)
from nonet.cli.progress import Watcher
from nonet.inputs.batch import Answer, answer_all, results
from nonet.inputs.options import Options
from nonet.inputs.sources import PictureFile
from nonet.result import Result

if TYPE_CHECKING:
    from nonet.render.shapes import Marks


def answers_to(inputs: list[str], options: Options) -> Iterator[Answer]:
    watcher = Watcher(inputs)
    return watcher.answers(answer_all(watcher.sources(sources(inputs)), options))


def drawn_into(
    inputs: list[str],
    givens: str | None,
    options: Options,
    output: Path,
    shown: Callable[[Result], Result] = lambda result: result,
    marks: "Marks | None" = None,
) -> Iterator[Result]:
    """The results of one picture or puzzle, which are then drawn into `output`."""
    from nonet.inputs import drawing
    from nonet.render.board import annotations
    from nonet.vision.picture import Picture

    one_only = typer.BadParameter(
        "it draws one picture or one puzzle, not a batch or a document", param_hint="-o"
    )
    if output.suffix.lower() not in drawing.PICTURES:
        raise typer.BadParameter(
            f"end its name in one of {' '.join(drawing.PICTURES)}", param_hint="-o"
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
        drawing.save(drawing.drawn(picture, found, marks or annotations), output)


def finish(exit_status: int) -> None:
    sys.stdout.flush()  # here a closed pipe or a full disk is still reported cleanly
    raise typer.Exit(int(exit_status))
