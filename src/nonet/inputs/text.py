"""Results for text, with long runs of plain puzzles kept as arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nonet.formats import Block, Found, Item, Unreadable
from nonet.inputs.options import Options
from nonet.known import OtherPuzzleError
from nonet.puzzle import EMPTY, Grid, Position
from nonet.result import Result, Status
from nonet.solver import Batch, solve_many, solve_position


@dataclass
class Run:
    """A block of puzzles and their answers."""

    block: Block
    batch: Batch
    source: str | None
    first_index: int
    options: Options

    def result(self, row: int) -> Result:
        givens = Grid.of(self.block.puzzles[row].tobytes())
        if self.batch.counts[row] == 1:
            result = Result(
                Status.SOLVED, givens, Grid.of(self.batch.solutions[row].tobytes()), EMPTY
            )
        else:
            result = solve_position(
                Position(givens), self.options.known.variant, self.options.method
            )
        result.source, result.index = self.source, self.first_index + row
        result.line = int(self.block.lines[row])
        if self.options.count:
            result.count = min(int(self.batch.counts[row]), self.options.count)
        return result

    def __iter__(self) -> Iterator[Result]:
        return map(self.result, range(len(self.block.lines)))


def answer_text(
    items: Iterable[Item], source: str | None, options: Options
) -> Iterator[Result | Run]:
    known, index = options.known, 1
    for item in items:
        if isinstance(item, Block) and not known.cells and known.givens is None:
            limit = max(2, options.count or 0)
            batch = solve_many(
                item.puzzles,
                threads=options.jobs,
                limit=limit,
                variant=known.variant,
                method=options.method,
            )
            yield Run(item, batch, source, index, options)
            index += len(item.lines)
            continue
        for single in item.unpack() if isinstance(item, Block) else [item]:
            result = answer_single(single, options)
            result.source, result.index, result.line = source, index, single.line
            yield options.counted(result)
            index += 1


def answer_single(item: Found | Unreadable, options: Options) -> Result:
    if isinstance(item, Unreadable):
        return Result(Status.ERROR, message=item.message)
    try:
        position = options.known.applied_to(item.position)
    except OtherPuzzleError as error:
        return Result(Status.ERROR, message=str(error))
    return solve_position(position, options.known.variant, options.method)
