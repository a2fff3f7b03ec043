"""Cells, digits and houses, as a player says them."""

from collections.abc import Iterable, Sequence

from nonet.coach.board import Candidate, Choice, house_of
from nonet.puzzle import House, cell_name


def listed(items: Iterable[object], last: str = "and") -> str:
    """As in "4, 5 and 7", with no repeats."""
    *others, final = dict.fromkeys(map(str, items))
    return f"{', '.join(others)} {last} {final}" if others else final


def digit(candidate: Candidate) -> int:
    return candidate % 9 + 1


def cell(candidate: Candidate) -> str:
    return cell_name(candidate // 9)


def digits(candidates: Iterable[Candidate], last: str = "and") -> str:
    return listed(sorted(map(digit, candidates)), last)


def cells(candidates: Iterable[Candidate], last: str = "and") -> str:
    return listed(map(cell, sorted(candidates)), last)


def houses(some: Sequence[House]) -> str:
    """As in "rows 2 and 6", or "row 2 and box 4"."""
    kinds, numbers = zip(*(house.name.split() for house in some), strict=True)
    if len(set(kinds)) > 1 or len(set(numbers)) == 1:
        return listed(house.name for house in some)
    return f"{'boxes' if kinds[0] == 'box' else kinds[0] + 's'} {listed(sorted(numbers))}"


def houses_of(choices: Iterable[Choice]) -> str:
    return houses([house_of(choice) for choice in choices])


def removal(candidates: Iterable[Candidate]) -> str:
    """As in "remove 3 and 5 from r1c2, and 7 from r4c2", grouped whichever way is shorter."""
    ordered = sorted(candidates)

    def grouped(by_digit: bool) -> str:
        rows: dict[int, list[Candidate]] = {}
        for candidate in ordered:
            rows.setdefault(digit(candidate) if by_digit else candidate // 9, []).append(candidate)
        groups: dict[str, list[Candidate]] = {}
        for _, row in sorted(rows.items()):
            groups.setdefault(cells(row) if by_digit else digits(row), []).extend(row)
        *others, final = (f"{digits(group)} from {cells(group)}" for group in groups.values())
        return f"remove {', '.join(others)}, and {final}" if others else f"remove {final}"

    return min(grouped(by_digit=True), grouped(by_digit=False), key=len)


def claim(number: int) -> str:
    return f"{cell(number >> 1)} is {'' if number & 1 else 'not '}{digit(number >> 1)}"


def dead_end(choice: Choice) -> str:
    if choice < 81:
        return f"no digit for {cell_name(choice)}"
    return f"no place for {choice % 9 + 1} in {house_of(choice).name}"
