"""A progress bar on standard error, for long jobs whose results go elsewhere."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nonet.inputs.batch import Answer
from nonet.inputs.sources import Source, TextFile
from nonet.inputs.text import Run

PATIENCE = 0.5  # seconds before the bar appears


class Watcher:
    """Sees sources go in and answers come out. A text file's share done is its read position."""

    def __init__(self, inputs: list[str]) -> None:
        self.inputs = inputs
        self.opened = 0
        self.latest: Source | None = None

    def sources(self, sources: Iterable[Source]) -> Iterator[Source]:
        for source in sources:
            self.opened, self.latest = self.opened + 1, source
            yield source

    def answers(self, answers: Iterator[Answer]) -> Iterator[Answer]:
        if sys.stdout.isatty() or not sys.stderr.isatty():
            yield from answers
            return
        from rich.console import Console
        from rich.progress import Progress

        bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        has_folder = any(len(name) < 256 and Path(name).is_dir() for name in self.inputs)
        task = bar.add_task("", total=None if has_folder else len(self.inputs))
        started, puzzles = time.monotonic(), 0
        try:
            for answer in answers:
                puzzles += len(answer.block.lines) if isinstance(answer, Run) else 1
                bar.update(task, completed=self._done(), description=f"{puzzles:,} puzzles")
                if time.monotonic() - started > PATIENCE:
                    bar.start()
                yield answer
        finally:
            if bar.live.is_started:
                bar.stop()

    def _done(self) -> float:
        if isinstance(self.latest, TextFile) and self.latest.name:
            with suppress(OSError, ValueError, ZeroDivisionError):  # a pipe has no length
                size = Path(self.latest.name).stat().st_size
                return self.opened - 1 + self.latest.stream.tell() / size
        return self.opened - 1
