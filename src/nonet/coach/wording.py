"""Why a step is true, in a sentence or two for each family of techniques."""

from collections.abc import Callable, Sequence

from nonet.coach import phrases
from nonet.coach.board import Candidate, house_of, options
from nonet.coach.finding import Claim, Finding
from nonet.coach.phrases import cell, cells, digit, digits, houses_of, listed, removal
from nonet.puzzle import PEERS, cell_name

MOST_SPELLED = 24  # claims of one branch; a longer one is told by its start and its end


def sentence(finding: Finding) -> str:
    explain = next(how for word, how in _BY_WORD.items() if word in finding.technique)
    text = explain(finding)
    return text if text[1:2].isdigit() else text[0].upper() + text[1:]  # a cell's name stays as is


def _held(finding: Finding) -> list[Candidate]:
    return [option for base in finding.bases for option in options(finding.board, base)]


def _so(finding: Finding) -> str:
    if finding.placed and not finding.removed:
        return phrases.claim(2 * finding.placed[0] + 1)
    if not finding.placed:
        return removal(finding.removed)
    return f"{removal(finding.removed)}. Then {_hidden_single(finding)[:-1]}"


def _full_house(finding: Finding) -> str:
    (placed,) = finding.placed
    house = houses_of(finding.goals)
    return f"{cell(placed)} is the last empty cell in {house}, so it is {digit(placed)}."


def _hidden_single(finding: Finding) -> str:
    (placed,) = finding.placed
    return f"the only place for {digit(placed)} in {houses_of(finding.goals)} is {cell(placed)}."


def _naked_single(finding: Finding) -> str:
    (placed,) = finding.placed
    return f"the only digit left for {cell(placed)} is {digit(placed)}."


def _intersection(finding: Finding) -> str:
    base, cover = houses_of(finding.bases), houses_of(finding.covers)
    return f"{base} has room for {digits(_held(finding))} only in {cover}, so {_so(finding)}."


def _naked_subset(finding: Finding) -> str:
    held, house = _held(finding), house_of(finding.covers[0]).name
    return (
        f"{cells(held)} hold only {digits(held)} between them, so no other cell in {house} can "
        f"have these digits: {_so(finding)}."
    )


def _hidden_subset(finding: Finding) -> str:
    held, house = _held(finding), house_of(finding.bases[0]).name
    return (
        f"{house} has room for {digits(held)} only in {cells(held)}, so these cells can hold "
        f"nothing else: {_so(finding)}."
    )


def _fish(finding: Finding) -> str:
    bases, covers = houses_of(finding.bases), houses_of(finding.covers)
    fish = digits(_held(finding))
    if not finding.either:
        return (
            f"{bases} have room for {fish} only in {covers}, which leaves no {fish} for "
            f"the rest of {covers}: {_so(finding)}."
        )
    return (
        f"either {fish} is in {cells(finding.either, 'or')}, or {bases} have their {fish}s in "
        f"{covers} and leave none for other cells there. Either way, {_so(finding)}."
    )


def _one_digit_chain(finding: Finding) -> str:
    if finding.placed:
        return _chain(finding)
    ends = [[claim >> 1 for claim in group] for group in finding.groups()]
    number = digit(ends[0][0])
    links: list[str] = []
    for head, tail in zip(ends[::2], ends[1::2], strict=True):
        link = next(b for b in finding.bases if {*head, *tail} == {*options(finding.board, b)})
        links.append(
            f"is not in {cells(head, 'or')}, {'so ' * bool(links)}{houses_of([link])} has it in "
            + cells(tail, "or")
        )
    return (
        f"if {number} {'; then it '.join(links)}. "
        f"So {number} is in {cells(ends[0] + ends[-1], 'or')}: {_so(finding)}."
    )


def _wing(finding: Finding) -> str:
    held, tip = _held(finding), finding.bases[-1]
    counted = f"{cells(held)} are {len(finding.bases)} cells with only {digits(held)} between them"
    if len({digit(candidate) for candidate in finding.either}) > 1:
        return f"{counted}, and no digit can come twice. So each comes once: {_so(finding)}."
    certain = digit(finding.either[0])
    (link,) = (digit(c) for c in options(finding.board, tip) if digit(c) != certain)
    body = [candidate for candidate in held if candidate // 9 != tip]
    if len(finding.bases) == 3:
        pivot = next((c // 9 for c in body if digit(c) == link), tip)
        other = next(base for base in finding.bases if base not in (tip, pivot))
        cases = [
            f"if it is {digit(c)}, {cell_name(tip if digit(c) == link else other)} is {certain}"
            for c in options(finding.board, pivot)
            if digit(c) != certain
        ]
        if tip in PEERS[pivot] and len(options(finding.board, other)) == 2:
            return (
                f"{cell_name(pivot)} is {digits(options(finding.board, pivot), 'or')}: "
                f"{'; '.join(cases)}. So {certain} is in {cells(finding.either, 'or')}: "
                f"{_so(finding)}."
            )
    return (
        f"if {cell_name(tip)} is not {certain}, it is {link}, which leaves {cells(body)} to share "
        f"{digits(c for c in body if digit(c) != link)}. So {certain} is in "
        f"{cells(finding.either, 'or')}: {_so(finding)}."
    )


def _w_wing(finding: Finding) -> str:
    bridge = finding.bases[-1]
    return (
        f"{cells(finding.either)} are each {digits(options(finding.board, finding.bases[0]), 'or')}"
        f". Were both {bridge % 9 + 1}, there would be {phrases.dead_end(bridge)}. So one of them "
        f"is {digit(finding.either[0])}: {_so(finding)}."
    )


def _deadly(finding: Finding) -> str:
    corners, board = finding.corners, finding.board
    pattern = {corner // 9 for corner in corners}
    extras = [c for at in sorted(pattern) for c in options(board, at) if c not in corners]
    if "BUG" in finding.technique:
        danger = (
            f"but for {listed(f'the {digit(c)} in {cell(c)}' for c in extras)}, every empty cell "
            "has two candidates and every digit two places in a house"
        )
        danger += ", which cannot give a single solution"
    else:
        danger = (
            f"if {cells(corners)} held only {digits(corners)}, these digits could swap and the "
            "puzzle would have two solutions"
        )
    if finding.technique.endswith("1"):
        roof = cell(finding.removed[0])
        reason = f"{roof} must be {digits(extras, 'or')}"
    elif finding.technique.endswith("2"):
        reason = f"{digits(extras)} must be in {cells(extras, 'or')}"
    elif finding.technique.endswith("3"):
        partners = finding.either
        reason = (
            f"{cells(extras, 'or')} must be {digits(extras, 'or')}, and that cell and "
            f"{cells(partners)} use up {digits(extras + partners)}"
        )
    else:
        locked = [base for base in finding.bases if base >= 81]
        where = cells(c for choice in locked for c in options(board, choice))
        return (
            f"{danger}. The {locked[0] % 9 + 1} of {houses_of(locked)} can only go in {where}, so "
            f"{listed((f'{digit(c)} in {cell(c)}' for c in finding.removed), 'or')} would force "
            f"just that: {_so(finding)}."
        )
    return f"{danger}. So {reason}: {_so(finding)}."


def _then(claims: Sequence[Claim]) -> str:
    said = [phrases.claim(claim) for claim in claims]
    if len(said) > MOST_SPELLED:
        return f"{', '.join(said[:3])}, and after {len(said) - 4} more digits {said[-1]}"
    return listed(said)


def _chain(finding: Finding) -> str:
    first, *rest = (claim for claim, _ in finding.nodes)
    chain = f"if {phrases.claim(first)}, then in turn {_then([c for c in rest if c & 1])}"
    if finding.placed:
        return f"{chain}. That contradicts the start, so {_so(finding)}."
    if finding.is_loop:
        return (
            f"{chain}. This closes a loop, so either all of that holds, or else "
            f"{_then([claim | 1 for claim in (first, *rest) if not claim & 1])}. "
            f"Either way, {_so(finding)}."
        )
    return f"{chain}. So {phrases.claim(first | 1)} or {phrases.claim(rest[-1])}: {_so(finding)}."


def _contradiction(finding: Finding) -> str:
    first, *rest = (claim for claim, _ in finding.nodes)
    emptied = options(finding.board, finding.goals[0])
    forced = [claim for claim in rest if claim & 1 and claim >> 1 not in emptied]
    chain = f"then in turn {_then(forced)}, which leaves" if forced else "that leaves"
    if finding.inner:
        count, used = len(finding.inner), listed(step.technique for step in finding.inner)
        chain = f"with {count} further step{'s' * (count > 1)} ({used}), {chain}"
    return (
        f"if {phrases.claim(first)}, {chain} {phrases.dead_end(finding.goals[0])}. "
        f"So {_so(finding)}."
    )


def _branches(finding: Finding) -> str:
    branches: list[list[Claim]] = []
    for claim, causes in finding.nodes:
        if not causes:
            branches.append([])
        branches[-1].append(claim)
    cases = []
    for first, *rest in branches:
        *before, last = rest or [first]
        digits_before = [claim for claim in before if claim & 1]
        way = f"in turn {_then(digits_before)}, so " if digits_before else ""
        cases += [f"If {phrases.claim(first)}, then {way}{phrases.claim(last)}."] * bool(rest)
    opening = ""
    if finding.goals:
        tried = options(finding.board, finding.goals[0])
        opening = f"{cell(tried[0])} is {digits(tried, 'or')}. "
        if finding.goals[0] >= 81:
            house = houses_of(finding.goals)
            opening = f"{house} has its {digits(tried)} in {cells(tried, 'or')}. "
    return f"{opening}{' '.join(cases)} All cases agree, so {_so(finding)}."


# The first word here that is part of a technique's name chooses its sentence.
_BY_WORD: dict[str, Callable[[Finding], str]] = {
    "Full House": _full_house,
    "Hidden Single": _hidden_single,
    "Naked Single": _naked_single,
    **dict.fromkeys(("Unique", "Rectangle", "BUG"), _deadly),
    **dict.fromkeys(("Pointing", "Claiming"), _intersection),
    "Naked": _naked_subset,
    "Hidden": _hidden_subset,
    **dict.fromkeys(("Skyscraper", "Kite", "Turbot", "X-Chain"), _one_digit_chain),
    **dict.fromkeys(("X-Wing", "fish"), _fish),
    "W-Wing": _w_wing,
    "Wing": _wing,
    **dict.fromkeys(("Nishio", "Contradiction", "Net"), _contradiction),
    "Forcing": _branches,
    "": _chain,
}
