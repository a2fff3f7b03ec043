"""How compiled techniques report: on a tape of numbers, each a tag plus a candidate or a choice.

A technique notes a draft, entry by entry, and then offers it. The tape keeps either the easiest
draft so far, whose cost then lets the search skip dearer ones, or every draft.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet.coach.board import (
    BITS,
    CHOICES_OF,
    COUNT,
    FIRST,
    OPTIONS,
    Board,
    Choice,
    are_rivals,
    place,
    remove,
)
from nonet.compiled import compiled_without_heap, subroutine

type Tape = NDArray[np.int64]

# An int, for compiled code. Numba would compile a function anew for each plain one passed to it.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]

END, DRAFT, COST, VARIANT, KEEPS_ALL, HEADER = range(6)

TAG = 2048
(
    REMOVE,  # a candidate that is false
    PLACE,  # a candidate that is true
    BASE,  # a choice that the pattern needs to have no further options, outside any cover
    COVER,  # a choice that the bases use up
    GOAL,  # the choice that is left with one option or none, or whose options are tried in turn
    EITHER,  # one of some candidates that cannot all be false
    CORNER,  # a candidate of a pattern that would allow two solutions
    NODE,  # a chain's claim: 2 * candidate, plus 1 if it is true
    CAUSE,  # a claim that the last node follows from
    CLOSE,  # plus the variant; the cost follows, and ends the draft
) = (wide(TAG * tag) for tag in range(10))

TENTH = 1 << 20  # a cost is the rating in these, plus the number of a chain's nodes
UNBOUNDED = 1000 * TENTH


def new_tape(keeps_all: bool = False) -> Tape:
    tape = np.empty(1 << 22 if keeps_all else 1 << 13, np.int64)
    tape[:HEADER] = HEADER, HEADER, UNBOUNDED, 0, keeps_all
    return tape


@subroutine
def note(tape: Tape, entry: int) -> None:
    if tape[END] < len(tape):
        tape[tape[END]] = entry
        tape[END] += 1


@subroutine
def note_options(tape: Tape, tag: int, choice: Choice, mask: int) -> None:
    while mask:
        note(tape, tag + OPTIONS[choice, FIRST[mask]])
        mask &= mask - 1


@subroutine
def rule_out(board: Board, tape: Tape, start: int) -> None:
    """Note the removal of every rival of all the EITHER entries, which run from `start` on."""
    end, first = tape[END], tape[start] - EITHER
    for kind in range(4 if end > start else 0):
        choice = CHOICES_OF[first, kind]
        mask = board[choice]
        while mask:
            target, at = OPTIONS[choice, FIRST[mask]], start
            mask &= mask - 1
            while at < end and are_rivals(target, tape[at] - EITHER):
                at += 1
            if at == end:
                note(tape, REMOVE + target)


@subroutine
def note_single(board: Board, tape: Tape, kind: int) -> bool:
    """Whether the draft's removals leave one place in a house of this kind; if so, note it."""
    start, end = tape[DRAFT], tape[END]
    for at in range(start, end):
        if tape[at] < PLACE:
            choice = CHOICES_OF[tape[at], kind]
            left = board[choice]
            for other in range(start, end):
                if tape[other] < PLACE and CHOICES_OF[tape[other], kind] == choice:
                    left &= ~BITS[tape[other], kind]
            if COUNT[left] == 1:
                note(tape, GOAL + choice)
                note_options(tape, PLACE, choice, left)
                for other in range(start, end):  # the step claims only the removals that it uses
                    if tape[other] < PLACE and CHOICES_OF[tape[other], kind] != choice:
                        tape[other] = tape[at]
                return True
    tape[END] = start
    return False


@subroutine
def offer(tape: Tape, cost: int, variant: int) -> None:
    """Keep the draft if it removes or places something and nothing easier is known."""
    start, end = tape[DRAFT], tape[END]
    at = start
    while at < end and tape[at] >= BASE:
        at += 1
    if at == end or cost >= tape[COST] or end + 2 > len(tape):
        tape[END] = start
        return
    if not tape[KEEPS_ALL]:
        tape[COST], tape[VARIANT], tape[END] = cost, variant, HEADER
        for at in range(start, end):
            note(tape, tape[at])
    note(tape, CLOSE + variant)
    note(tape, cost)
    tape[DRAFT] = tape[END]


@compiled_without_heap
def play(board: Board, tape: Tape) -> None:
    """Make the easiest step on the board, and wipe the tape."""
    for at in range(HEADER, tape[DRAFT] - 2):
        if tape[at] < PLACE:
            remove(board, tape[at])
        elif tape[at] < BASE:
            place(board, tape[at] - PLACE)
    tape[END], tape[DRAFT], tape[COST] = HEADER, HEADER, UNBOUNDED
