"""Records in a file, written whole, so that an interrupted run can be continued."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from nonet.formats import puzzle_lines
from nonet.inputs.sources import Source, TextFile
from nonet.inputs.text import Run
from nonet.result import Result, Status

CHUNK = 1 << 16
PLACES = ("source", "index", "page", "line", "time")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class WholeLines:
    """Writes to an unbuffered stream. If the disk fills up, any half line is taken back."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._pending = bytearray()

    def write(self, line: str, at_once: bool) -> None:
        self._pending += line.encode(errors="backslashreplace")
        if at_once or len(self._pending) > CHUNK:
            self.flush()

    def flush(self) -> None:
        lines, self._pending, done = self._pending, bytearray(), 0
        try:
            while done < len(lines):
                done += self._stream.write(memoryview(lines)[done:]) or 0
        except BaseException:
            with suppress(OSError):  # a pipe cannot be taken back
                if half := done - lines.rfind(b"\n", 0, done) - 1:
                    self._stream.truncate(self._stream.tell() - half)
            raise


def json_line(result: Result) -> str:
    return json.dumps(result.record()) + "\n"


def json_lines(run: Run) -> str:
    """The same as `json_line` of each, ten times as fast: solved puzzles differ in four fields."""
    counts, solutions = run.batch
    if not (solved := counts == 1).any():
        return "".join(map(json_line, run))
    slots = {"index": "%d", "givens": '"%s"', "solution": '"%s"', "line": "%d"}
    fields = (
        f'"{name}": {slots.get(name) or json.dumps(value).replace("%", "%%")}'
        for name, value in run.result(int(solved.argmax())).record().items()
    )
    template = "{" + ", ".join(fields) + "}\n"
    grids = (str(puzzle_lines(rows), "ascii").split() for rows in (run.block.puzzles, solutions))
    lines = [
        template % row for row in zip(count(run.first_index), *grids, run.block.lines.tolist())
    ]
    for row in (~solved).nonzero()[0].tolist():
        lines[row] = json_line(run.result(row))
    return "".join(lines)


class Table:
    """CSV with a header. Its cells stay text in a spreadsheet."""

    def __init__(self) -> None:
        self._columns: list[str] = []

    def __call__(self, result: Result) -> str:
        record, text = result.record(), io.StringIO()
        rows = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        if not self._columns:
            self._columns = list(dict.fromkeys([*PLACES, *record, "remaining", "count"]))
            rows.writerow(self._columns)
        rows.writerow(_cell(record.get(column)) for column in self._columns)
        return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = " ".join(value)
    elif isinstance(value, list | dict):
        value = json.dumps(value) if value else ""
    # A spreadsheet would run a formula, and round 81 digits to 15.
    if isinstance(value, str) and (value.lstrip(" ").startswith(FORMULA_STARTS) or _numeric(value)):
        return "'" + value
    return value


def _numeric(text: str) -> bool:
    return text.replace(".", "", 1).isdigit()


class Earlier:
    """What a JSON Lines file holds already. Its last source may have more to give."""

    def __init__(self, path: Path) -> None:
        self.statuses: Counter[Status] = Counter()
        self.mistaken = False
        self.length = 0  # of its whole lines
        self._finished: Counter[str | None] = Counter()
        self._last: tuple[str | None, int] | None = None
        with suppress(FileNotFoundError), path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n") and b'{"source"'.startswith(line.strip()[:9]):
                    break  # a crash cut it short
                try:
                    if not line.endswith(b"\n"):  # the next record would run on from it
                        raise ValueError
                    if line.strip():
                        self._note(json.loads(line))
                except ValueError, KeyError, TypeError, RecursionError:
                    raise ValueError(
                        f"line {number} of {path} is not one of nonet's records"
                    ) from None
                self.length += len(line)

    def _note(self, record: dict[str, Any]) -> None:
        self.statuses[Status(record["status"])] += 1
        self.mistaken |= bool(record["mistakes"])
        if self._last and record["index"] == 1:
            self._finished[self._last[0]] += 1
        self._last = record["source"], int(record["index"])

    def unfinished(self, sources: Iterable[Source]) -> Iterator[Source]:
        for source in sources:
            if not self._finished[source.name]:
                yield source
                continue
            self._finished[source.name] -= 1
            if isinstance(source, TextFile):
                source.stream.close()

    def unrecorded(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            if self._last is None or result.source != self._last[0] or result.index > self._last[1]:
                yield result
            elif result.index == self._last[1]:
                self._last = None
