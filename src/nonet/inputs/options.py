"""How to answer a batch of inputs."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from nonet.known import Known
from nonet.result import Result, Status
from nonet.solver import Method, solve_many


@dataclass(frozen=True)
class Options:
    known: Known = field(default_factory=Known)
    method: Method = Method.LANES
    count: int | None = None  # count solutions, up to so many
    jobs: int | None = None  # cores; None for all
    pages: tuple[range, ...] = ()  # of documents, from 1; all if none is named

    def pages_among(self, count: int) -> Sequence[int]:
        every = range(1, count + 1)
        return (
            sorted({n for span in self.pages for n in every[span.start - 1 : span.stop - 1]})
            if self.pages
            else every
        )

    def counted(self, result: Result) -> Result:
        if self.count and result.givens and result.status is not Status.UNSURE:
            batch = solve_many(
                [result.givens], limit=self.count, variant=self.known.variant, method=self.method
            )
            result.count = int(batch.counts[0])
        return result


def parse_pages(text: str) -> tuple[range, ...]:
    """From `3-10`, `7`, or `1,4,20-`."""
    spans = []
    for part in text.split(","):
        match = re.fullmatch(r"([0-9]{1,9})(?:([-\u2013])([0-9]{0,9}))?", part.replace(" ", ""))
        first, dash, last = match.groups() if match else ("0", None, None)
        span = range(int(first), int(last) + 1 if last else sys.maxsize if dash else int(first) + 1)
        if not span or not span.start:
            raise ValueError(f"{part!r} is not a page or a range: write 7, 3-10 or 1,4,20-")
        spans.append(span)
    return tuple(spans)
