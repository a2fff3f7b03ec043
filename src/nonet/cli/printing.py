"""Results on standard output, messages on standard error, and the exit status."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from nonet import formats
from nonet.inputs.batch import Answer
from nonet.inputs.text import Run
from nonet.puzzle import Position, parse_cell
from nonet.result import Result, Status

if TYPE_CHECKING:
    from rich.console import Console

EXIT_STATUS = {Status.SOLVED: 0, Status.SETTLED: 0, Status.ERROR: 2}  # any other is 1


@cache
def _console() -> Console:
    from rich.console import Console

    return Console(soft_wrap=True, markup=False, highlight=False, emoji=False)


def printable(text: str) -> str:
    """File names can hold line ends, terminal codes and bytes that are no text."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def title(result: Result) -> str:
    source = result.source or ""
    source = source if len(source) <= 80 else f"{source[:40]}...{source[-37:]}"
    if result.line and result.status is not Status.ERROR:  # an error names its own line
        return printable(f"{source}, line {result.line}")
    source += f", page {result.page}" * bool(result.page)
    source += "" if result.time is None else f", {result.time:.1f} s"
    return printable(source + f", grid {result.index}" * (result.index > 1 and not result.line))


def warn(result: Result, message: str) -> None:
    sys.stdout.flush()
    print(f"{title(result)}: {printable(message)}", file=sys.stderr)


class Printer:
    """Each method prints one answer and counts it towards the exit status."""

    def __init__(self, count_limit: int | None = None) -> None:
        self.statuses: Counter[Status] = Counter()
        self.mistaken = False
        self.mistakes_fail = False
        self.names_unsolved = False  # even beside their records
        self.count_limit = count_limit
        self.printed_board = False
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]

    @property
    def exit_status(self) -> int:
        least = int(self.mistaken and self.mistakes_fail)
        return max([least, *(EXIT_STATUS.get(status, 1) for status in +self.statuses)])

    def tally(self, statuses: Mapping[Status, int]) -> None:
        self.statuses.update(statuses)

    def summary(self, seconds: float) -> None:
        kinds = (f"{n:,} {s.replace('_', ' ')}" for s, n in (+self.statuses).most_common())
        total = self.statuses.total()
        print(
            f"{total:,} record{'s' * (total != 1)} in {seconds:.1f} s: {', '.join(kinds)}",
            file=sys.stderr,
        )

    def note(self, result: Result, quietly: bool = False) -> None:
        """Name whatever is not solved, or only errors."""
        self.statuses[result.status] += 1
        self.mistaken |= bool(result.mistakes)
        if result.status is Status.ERROR:
            warn(result, str(result.message))
        elif result.status not in EXIT_STATUS and not quietly:
            warn(result, f"{result.status.replace('_', ' ')}: {result.message}")

    def note_run(self, run: Run) -> None:
        kinds = Status.NO_SOLUTION, Status.SOLVED, Status.MANY_SOLUTIONS
        counts = np.bincount(run.batch.counts.clip(max=2), minlength=3).tolist()
        self.tally(dict(zip(kinds, counts, strict=True)))

    def record(self, result: Result, quietly: bool = True) -> None:
        print(json.dumps(result.record()), flush=result.line is None)
        self.note(result, quietly)

    def board(self, result: Result, *remarks: str) -> None:
        if result.givens:
            from rich.segment import Segments

            from nonet.render.terminal import board

            console = _console()
            print("\n" * self.printed_board + title(result))
            colour = console.color_system is not None and not console.no_color
            drawn = board(result, colour, ascii_only=console.options.ascii_only)
            if colour:
                console.print(Segments(drawn))
            else:  # ten times as fast, for a file of puzzles
                print("".join(segment.text for segment in drawn), end="")
            self.printed_board = True
            for remark in remarks:
                print(remark)
        self.note(result)

    def solution(self, result: Result) -> None:
        remarks = [f"Wrong entries, corrected above: {', '.join(result.mistakes)}"] * bool(
            result.mistakes
        )
        if result.count is not None:
            more = "At least " * (result.count == self.count_limit)
            remarks.append(f"{more}{result.count:,} solution{'s' * (result.count != 1)}")
        self.board(result, *remarks)

    def line(self, answer: Answer) -> None:
        if isinstance(answer, Result):
            print((answer.solution or answer.status) if answer.count is None else answer.count)
            self.note(answer, quietly=answer.line is not None)
            return
        counts, solutions = answer.batch
        if self.count_limit:
            print("\n".join(map(str, counts.clip(max=self.count_limit).tolist())))
        else:
            sys.stdout.flush()
            sys.stdout.buffer.write(formats.answer_lines(counts, solutions))
        self.note_run(answer)

    def verdict(self, result: Result, cell: str | None) -> None:
        self.board(result, *(_remarks(result, cell) if result.status is Status.SOLVED else ()))

    def export(self, answers: Iterable[Answer], format: formats.Format) -> None:
        sys.stdout.writelines(formats.write(self._positions(answers, format), format))

    def _positions(
        self, answers: Iterable[Answer], format: formats.Format
    ) -> Iterator[Position | formats.Block]:
        for answer in answers:
            if isinstance(answer, Run):
                for row in (answer.batch.counts != 1).nonzero()[0].tolist():
                    self.note(answer.result(row))
                self.tally({Status.SOLVED: int((answer.batch.counts == 1).sum())})
                yield answer.block
                continue
            self.note(answer)
            if answer.givens:
                if answer.uncertain and answer.status is Status.SOLVED:
                    warn(answer, f"look again at {', '.join(answer.uncertain)}")
                if lost := formats.dropped(answer.position, format):
                    warn(answer, f"{format} drops the {' and '.join(lost)}")
                yield answer.position


def _remarks(result: Result, cell: str | None) -> Iterator[str]:
    if cell is None:
        if result.mistakes:
            yield f"Wrong: {', '.join(result.mistakes)}"
        else:
            yield "No mistakes" + " in the cells that are clear" * bool(result.uncertain)
        if result.uncertain:
            yield f"Look again at: {', '.join(result.uncertain)}"
        yield f"Empty cells: {result.remaining}"
    elif result.mistakes or result.uncertain:
        yield f"{cell} " + ("is wrong" if result.mistakes else "cannot be read for sure")
    else:
        position, index = result.position, parse_cell(cell)
        filled = "a given" if position.givens[index] != "." else "right"
        yield f"{cell} is {'empty' if position.grid[index] == '.' else filled}"
