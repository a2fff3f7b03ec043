"""One deduction, as a technique found it, and which earlier ones it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from nonet.coach.board import Board, Candidate, Choice, all_options, options, place, remove, rivals
from nonet.coach.tape import CAUSE, CLOSE, DRAFT, HEADER, NODE, TAG, TENTH, Tape

Claim = int  # 2 * candidate, plus 1 if it is true
type Node = tuple[Claim, list[Claim]]  # with the claims that it follows from


@dataclass(slots=True)
class Finding:
    """The lists are the tape's tags, in their order."""

    technique: str
    board: Board  # before the step
    cost: int
    removed: list[Candidate] = field(default_factory=list)
    placed: list[Candidate] = field(default_factory=list)
    bases: list[Choice] = field(default_factory=list)
    covers: list[Choice] = field(default_factory=list)
    goals: list[Choice] = field(default_factory=list)
    either: list[Candidate] = field(default_factory=list)
    corners: list[Candidate] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    inner: list[Finding] = field(default_factory=list)  # other techniques, used on an assumption

    @property
    def rating(self) -> float:
        return self.cost // TENTH / 10

    @property
    def is_loop(self) -> bool:
        return self.technique.endswith(("Cycle", "Loop"))

    def groups(self) -> list[list[Claim]]:
        """Of an alternating chain: its claims, with those of one end of a link together."""
        claims = (claim for claim, _ in self.nodes)
        return [list(group) for _, group in groupby(claims, lambda claim: claim & 1)]

    def after(self) -> Board:
        board = self.board.copy()
        for candidate in self.removed:
            remove(board, candidate)
        for candidate in self.placed:
            place(board, candidate)
        return board

    def struck(self) -> set[Candidate]:
        """Every candidate that this step takes off the board as false."""
        return set(self.removed).union(*(rivals(self.board, true) for true in self.placed))

    def premises(self) -> set[Candidate]:
        """The candidates that the step needs to be gone, if they are."""
        based = {option for base in self.bases for option in all_options(base)}
        based.difference_update(*map(all_options, self.covers))
        return based.union(*map(all_options, self.goals))

    def pattern(self) -> list[Candidate]:
        held = [option for choice in self.bases for option in options(self.board, choice)]
        claimed = [claim >> 1 for claim, _ in self.nodes]
        return list(dict.fromkeys((claimed or held + self.corners) + self.placed))


def read_tape(tape: Tape, board: Board, techniques: Sequence[str]) -> Iterator[Finding]:
    """What a search kept, given the name of each of its variants."""
    entries = iter(tape[HEADER : tape[DRAFT]].tolist())
    lists: list[dict[int, None]] = [{} for _ in range(_NODE)]  # in order, with no repeats
    nodes: list[Node] = []
    for entry in entries:
        tag, value = divmod(entry, TAG)
        if tag == _CLOSE:
            yield Finding(techniques[value], board, next(entries), *map(list, lists), nodes)  # type: ignore[arg-type, call-arg]
            lists, nodes = [{} for _ in lists], []
        elif tag == _NODE:
            nodes.append((value, []))
        elif tag == _CAUSE:
            nodes[-1][1].append(value)
        else:
            lists[tag][value] = None


_NODE, _CAUSE, _CLOSE = (int(tag) // TAG for tag in (NODE, CAUSE, CLOSE))


def needed(findings: Sequence[Finding], wanted: set[Candidate]) -> list[Finding]:
    """Of a path, only the steps and the removals that it takes to be rid of these candidates."""
    kept = []
    for finding in reversed(findings):
        if used := finding.struck() & wanted:
            kept.append(finding if finding.placed else replace(finding, removed=sorted(used)))
            wanted = wanted | finding.premises()
    return kept[::-1]
