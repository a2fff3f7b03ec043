"""A progress bar on standard error, for long jobs whose results go elsewhere."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nonet.inputs.batch import Answer
from nonet.inputs.sources import Source, TextFile, files_in
from nonet.inputs.text import Run

PATIENCE = 0.5  # seconds before the bar appears


class Watcher:
    """Sees sources go in and answers come out. A text file's share done is its read position."""

    def __init__(self, inputs: list[str], results_hidden: bool = False) -> None:
        self._inputs = inputs
        self._folders = [Path(name) for name in inputs if os.path.isdir(name)]  # noqa: PTH112
        self._wanted = sys.stderr.isatty() and (results_hidden or not sys.stdout.isatty())
        self._started, self._opened = time.monotonic(), 0
        self._latest: Source | None = None

    @property
    def has_folder(self) -> bool:
        return bool(self._folders)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def sources(self, sources: Iterable[Source]) -> Iterator[Source]:
        for source in sources:
            self._opened, self._latest = self._opened + 1, source
            yield source

    def answers(self, answers: Iterator[Answer]) -> Iterator[Answer]:
        if not self._wanted:
            yield from answers
            return
        from rich.console import Console
        from rich.progress import Progress

        bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        task, puzzles = bar.add_task("", total=None), 0
        try:
            for answer in answers:
                puzzles += len(answer.block.lines) if isinstance(answer, Run) else 1
                bar.update(task, completed=self._done(), description=f"{puzzles:,} puzzles")
                if self.seconds > PATIENCE and not bar.live.is_started:
                    bar.update(task, total=self._total())
                    bar.start()
                yield answer
        finally:
            if bar.live.is_started:
                bar.stop()

    def _total(self) -> int | None:
        """None where the bar would stand still, as for one book."""
        total = len(self._inputs) - len(self._folders)
        with suppress(OSError):
            total += sum(1 for folder in self._folders for _ in files_in(folder))
        return total if total > 1 or isinstance(self._latest, TextFile) else None

    def _done(self) -> float:
        if isinstance(self._latest, TextFile) and self._latest.name:
            with suppress(OSError, ValueError, ZeroDivisionError):  # a pipe has no length
                size = Path(self._latest.name).stat().st_size
                return self._opened - 1 + self._latest.stream.tell() / size
        return self._opened - 1
