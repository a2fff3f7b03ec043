"""What every command that takes puzzles shares: its options, its inputs, and where results go."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from nonet.cli import arguments
from nonet.cli.arguments import blaming, is_same_file, needing
from nonet.cli.printing import Printer
from nonet.cli.progress import Watcher
from nonet.inputs import batch
from nonet.inputs.options import Options, parse_pages
from nonet.inputs.records import Earlier, Table, WholeLines, json_line, json_lines
from nonet.inputs.sources import Source, VideoFile
from nonet.puzzle import Variant
from nonet.render.shapes import Marks
from nonet.result import Result

type Shown = Callable[[Result], Result]
RECORD_FILES = (".jsonl", ".csv")


@dataclass
class Job:
    inputs: arguments.Inputs
    json: arguments.Json = False
    output: arguments.Output = None
    cells: arguments.Cells = None
    givens: arguments.Givens = None
    variant: arguments.Rules = Variant.CLASSIC
    pages: Annotated[
        str | None, typer.Option(metavar="3-10", help="Only these pages of each document.")
    ] = None
    resume: Annotated[
        bool, typer.Option("--resume", help="Continue an interrupted run into -o FILE.jsonl.")
    ] = False
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read pictures on this Dask cluster.")
    ] = None
    jobs: arguments.Jobs = None

    def __post_init__(self) -> None:
        self.printer = Printer()
        self._suffix = self.output.suffix.lower() if self.output else ""
        with blaming("--pages"):
            pages = () if self.pages is None else parse_pages(self.pages)
        known = arguments.knowledge(self.variant, self.cells, self.givens)
        self.options = Options(known, jobs=self.jobs, pages=pages)
        self._earlier = self._earlier_records()
        self._watcher = Watcher(self.inputs, results_hidden=self.records_to_file)

    @property
    def records_to_file(self) -> bool:
        return self._suffix in RECORD_FILES

    @property
    def only_new_json(self) -> bool:
        return self._suffix == ".jsonl" and not self.resume if self.output else self.json

    def answers(self) -> Iterator[batch.Answer]:
        sources = self._watcher.sources(arguments.sources(self.inputs))
        if self.output and self.records_to_file:  # which may lie in a folder of inputs
            sources = (source for source in sources if not is_same_file(self.output, source.name))
        if self._earlier:
            sources = self._earlier.unfinished(sources)
        with ExitStack() as stack:
            options, executor = self.options, None
            if self.scheduler:
                from nonet.inputs.executors import cluster

                with needing("cluster"):
                    executor, threads = stack.enter_context(cluster(self.scheduler))
                options = replace(options, jobs=self.jobs or threads)
            yield from self._watcher.answers(batch.answer_all(sources, options, executor))

    def results(self, shown: Shown = lambda r: r, marks: Marks | None = None) -> Iterator[Result]:
        """Each result as the command shows it. With `-o`, they are drawn too, by `marks`."""
        if self.output and not self.records_to_file:
            return self._drawn(self.output, shown, marks)
        results = batch.results(self.answers())
        return map(shown, self._earlier.unrecorded(results) if self._earlier else results)

    def report(
        self, results: Iterable[Result], show: Callable[[Result], None], table: bool = False
    ) -> NoReturn:
        """Write records if they were asked for, or else `show` each result; then exit."""
        if not (self.json or table or self.records_to_file):
            for result in results:
                show(result)
            self.finish()
        table = self._suffix == ".csv" or (table and not self.json and not self.records_to_file)
        self.write_records(results, Table() if table else json_line)

    def write_records(
        self, answers: Iterable[batch.Answer], line_of: Callable[[Result], str] = json_line
    ) -> NoReturn:
        """Runs are written only as JSON."""
        with ExitStack() as stack:
            lines = self._lines(stack)
            stack.callback(lines.flush)
            for answer in answers:
                if isinstance(answer, Result):
                    lines.write(line_of(answer), at_once=answer.line is None)
                    self.printer.note(answer, quietly=not self.printer.names_unsolved)
                else:
                    lines.write(json_lines(answer), at_once=False)
                    self.printer.note_run(answer)
        self.finish()

    def finish(self) -> NoReturn:
        sys.stdout.flush()  # here a closed pipe or a full disk is still reported cleanly
        if self._watcher.has_folder or self.records_to_file:
            self.printer.summary(self._watcher.seconds)
        raise typer.Exit(self.printer.exit_status)

    def only_source(self, output: Path, suffixes: Iterable[str]) -> Source:
        """The one input that `-o` draws."""
        if self._suffix not in suffixes:
            endings = " ".join([*suffixes, *RECORD_FILES])
            raise typer.BadParameter(f"end its name in one of {endings}", param_hint="-o")
        source, *others = islice(arguments.sources(self.inputs), 2)
        arguments.refuse_overwriting(output, [source.name or "", self.givens or ""])
        if others:
            raise typer.BadParameter("it draws one input, not a batch", param_hint="-o")
        return source

    def _drawn(self, output: Path, shown: Shown, marks: Marks | None) -> Iterator[Result]:
        from nonet.inputs import drawing
        from nonet.render.board import annotations

        source = self.only_source(output, drawing.PICTURES + drawing.VIDEOS)
        if isinstance(source, VideoFile) != (self._suffix in drawing.VIDEOS):
            wanted = "end its name in .mp4" if isinstance(source, VideoFile) else "not a video"
            raise typer.BadParameter(f"it must be of the input's kind: {wanted}", param_hint="-o")
        with blaming("-o"), needing("video"):
            yield from drawing.draw(source, self.options, output, shown, marks or annotations)

    def _earlier_records(self) -> Earlier | None:
        if self.output and not self.output.parent.is_dir():
            raise typer.BadParameter(f"there is no folder {self.output.parent}", param_hint="-o")
        if self.resume and self._suffix != ".jsonl":
            raise typer.BadParameter("name the records with -o FILE.jsonl", param_hint="--resume")
        if not (self.output and self.records_to_file):
            return None
        arguments.refuse_overwriting(self.output, [*self.inputs, self.givens or ""])
        if self.resume:
            with blaming("--resume"):
                earlier = Earlier(self.output)
            self.printer.tally(earlier.statuses)
            self.printer.mistaken = earlier.mistaken
            return earlier
        if self.output.is_file() and self.output.stat().st_size:
            advice = "pass --resume, or " * (self._suffix == ".jsonl") + "choose another name"
            raise typer.BadParameter(f"{self.output} exists: {advice}", param_hint="-o")
        return None

    def _lines(self, stack: ExitStack) -> WholeLines:
        if not (self.output and self.records_to_file):
            return WholeLines(getattr(sys.stdout.buffer, "raw", sys.stdout.buffer))
        file = stack.enter_context(self.output.open("ab", buffering=0))
        if self._earlier:
            file.truncate(self._earlier.length)
        return WholeLines(file)


def takes_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command, whose first parameter is a `Job`, all of a job's options beside its own."""
    first, *shared = inspect.signature(Job).parameters.values()
    _, *own = inspect.signature(command).parameters.values()
    parameters = [first, *own, *shared]

    @wraps(command)
    def with_job(**values: Any) -> None:
        command(Job(**{p.name: values.pop(p.name) for p in (first, *shared)}), **values)

    with_job.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_job.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_job
