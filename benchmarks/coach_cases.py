"""Which of HoDoKu's regression cases the coach's techniques find.

NONET_DATA=... python benchmarks/coach_cases.py
"""

import os
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from nonet.coach.board import Board, board_of, remove
from nonet.coach.finding import Finding
from nonet.coach.ladder import LADDER, Rung
from nonet.coach.techniques import chains
from nonet.puzzle import Grid

TURBOTS = "Skyscraper", "Two-String Kite", "Turbot Fish", "Grouped Turbot Fish"
OPEN_CHAINS = "X-Chain", "XY-Chain", "Alternating Inference Chain"
LOOPS = "X-Cycle", "XY-Cycle", "Continuous Loop"
# HoDoKu's code: its name, and ours where that differs.
TECHNIQUES = {
    "0000": ("Full House",),
    "0002": ("Hidden Single", "Hidden Single", "Full House"),
    "0003": ("Naked Single",),
    "0100": ("Pointing",),
    "0101": ("Claiming",),
    "0110": ("Locked Pair", "Naked Pair"),
    "0111": ("Locked Triple", "Naked Triple"),
    "0200": ("Naked Pair",),
    "0201": ("Naked Triple",),
    "0202": ("Naked Quad",),
    "0210": ("Hidden Pair",),
    "0211": ("Hidden Triple",),
    "0212": ("Hidden Quad",),
    "0300": ("X-Wing",),
    "0301": ("Swordfish",),
    "0302": ("Jellyfish",),
    "0310": ("Finned X-Wing",),
    "0311": ("Finned Swordfish",),
    "03111": ("Siamese Finned Swordfish", "Finned Swordfish"),
    "0312": ("Finned Jellyfish",),
    "03121": ("Siamese Finned Jellyfish", "Finned Jellyfish"),
    "0320": ("Sashimi X-Wing", "Finned X-Wing"),
    "0321": ("Sashimi Swordfish", "Finned Swordfish"),
    "03211": ("Siamese Sashimi Swordfish", "Finned Swordfish"),
    "0322": ("Sashimi Jellyfish", "Finned Jellyfish"),
    "03221": ("Siamese Sashimi Jellyfish", "Finned Jellyfish"),
    "0400": ("Skyscraper",),
    "0401": ("Two-String Kite",),
    "0402": ("Empty Rectangle", "Grouped Turbot Fish", "Turbot Fish"),
    "0403": ("Turbot Fish", *TURBOTS[:3]),
    "0404": ("Dual Two-String Kite", "Two-String Kite"),
    "0405": ("Dual Empty Rectangle", "Grouped Turbot Fish", "Turbot Fish"),
    "0600": ("Unique Rectangle Type 1",),
    "0601": ("Unique Rectangle Type 2",),
    "0602": ("Unique Rectangle Type 3",),
    "0603": ("Unique Rectangle Type 4",),
    "0604": ("Unique Rectangle Type 5", "Unique Rectangle Type 2"),
    "0605": ("Unique Rectangle Type 6",),
    "0606": ("Hidden Rectangle",),
    "0610": ("BUG+1", "BUG Type 1"),
    "0701": ("X-Chain", "X-Chain", "X-Cycle"),
    "0702": ("XY-Chain", "XY-Chain", "XY-Cycle"),
    "0703": ("Remote Pair", "XY-Chain", "XY-Cycle"),
    "0706": ("Continuous Nice Loop", *LOOPS),
    "0707": ("Discontinuous Nice Loop", *OPEN_CHAINS, *LOOPS),
    "0708": ("Alternating Inference Chain", *OPEN_CHAINS, *LOOPS),
    "0800": ("XY-Wing",),
    "0801": ("XYZ-Wing",),
    "0803": ("W-Wing",),
}


class Case(NamedTuple):
    code: str
    must_fail: bool
    board: Board
    removed: set[int]
    placed: set[int]


def cases(path: Path) -> list[Case]:
    def candidates(text: str) -> set[int]:
        return {81 * int(r) + 9 * int(c) + int(d) - 91 for d, r, c in text.split()}

    found = []
    for line in path.read_text(encoding="latin-1").splitlines():
        if line.startswith(":"):
            _, code, _, cells, gone, removed, placed, *_ = line.split(":")
            board = board_of(Grid(cells.replace("+", "")))
            for candidate in candidates(gone):
                remove(board, candidate)
            code, _, variant = code.partition("-")
            found.append(Case(code, variant == "x", board, candidates(removed), candidates(placed)))
    return found


def findings(case: Case) -> list[Finding]:
    theirs, *ours = TECHNIQUES[case.code]
    names = set(ours or [theirs])
    rungs: list[Rung] = [rung for rung in LADDER if names.intersection(rung.techniques)]
    if case.code.startswith("07"):
        rungs = [rung for rung in rungs if rung.family is chains.chains]
    return [f for rung in rungs for f in rung.findings(case.board) if f.technique in names]


def outcome(case: Case) -> str:
    found = findings(case)
    if case.must_fail:
        return "wrongly found" if found else "rightly not found"
    if any(case.removed <= f.struck() and case.placed <= {*f.placed} for f in found):
        return "one step"
    if case.removed and case.removed <= {removed for f in found for removed in f.removed}:
        return "several steps"
    return "missed"


def main() -> None:
    outcomes, others = defaultdict(Counter), 0
    for case in cases(Path(os.environ["NONET_DATA"], "puzzles", "hodoku-reglib.txt")):
        if case.code in TECHNIQUES:
            outcomes[TECHNIQUES[case.code][0]][outcome(case)] += 1
        else:
            others += 1
    for name, counts in [*outcomes.items(), ("all", sum(outcomes.values(), Counter()))]:
        print(f"{name:30}{counts.total():4}  ", ", ".join(f"{n} {k}" for k, n in counts.items()))
    print(f"{others} cases are of techniques that the coach lacks")


if __name__ == "__main__":
    main()
