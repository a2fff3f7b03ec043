"""Exact cover in general: choose options so that each item is in exactly one of them."""

import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping

import numpy as np

from nonet.solver.dancing_links import DEPTH, EXHAUSTED, NODE, advance, choose, link


class ExactCover[Option: Hashable]:
    """A problem, given as each option's items. It can be searched any number of times.

    Every item that an option names must be covered once, and so must any others in `required`.
    Those in `optional` may be covered once or not at all; they never cause an option to be chosen.

    >>> problem = ExactCover({"A": [1, 2], "B": [2, 3], "C": [3]})
    >>> list(problem.solutions())
    [['A', 'C']]
    """

    def __init__(
        self,
        options: Mapping[Option, Iterable[Hashable]],
        *,
        required: Iterable[Hashable] = (),
        optional: Iterable[Hashable] = (),
    ) -> None:
        held = {option: list(items) for option, items in options.items()}
        for option, items in held.items():
            if not items or len(set(items)) < len(items):
                raise ValueError(f"option {option!r} must have at least one item, and none twice")
        spare, needed = dict.fromkeys(optional), dict.fromkeys(required)
        if both := spare.keys() & needed.keys():
            raise ValueError(f"item {both.pop()!r} cannot be both required and optional")
        needed |= {item: None for items in held.values() for item in items if item not in spare}
        number = {item: i for i, item in enumerate([*needed, *spare], 1)}

        self._items = len(number)
        numbered = [[number[item] for item in items] for items in held.values()]
        self._nodes = link(numbered, self._items, len(needed))
        owners = (option for option, items in held.items() for _ in items)
        self._option_at = dict(enumerate(owners, self._items + 1))
        self._node_of = {option: node for node, option in self._option_at.items()}

    def solutions(self, chosen: Iterable[Option] = ()) -> Iterator[list[Option]]:
        """Each cover that includes the `chosen` options, found as it is asked for."""
        search = Search(self, chosen)
        while not search.exhausted:
            if search.advance(1):
                yield search.cover

    def count(self, chosen: Iterable[Option] = (), *, limit: int = sys.maxsize) -> int:
        """How many covers include the `chosen` options, up to `limit`."""
        search = Search(self, chosen)
        while search.found < limit and not search.exhausted:
            search.advance(limit - search.found)
        return search.found


class Search[Option: Hashable]:
    """One search, on its own copy of the links."""

    def __init__(self, problem: ExactCover[Option], chosen: Iterable[Option]) -> None:
        self.found = 0
        self._problem, self._chosen = problem, list(dict.fromkeys(chosen))
        self._nodes = problem._nodes.view(np.uint32).copy().view(NODE)  # records copy slowly
        self._path = np.empty(problem._items, np.uint32)  # each step covers at least one item
        self._progress = np.zeros(2, np.int64)
        taken = np.array([problem._node_of[option] for option in self._chosen], np.uint32)
        self.exhausted = not choose(self._nodes, taken)

    def advance(self, wanted: int) -> bool:
        """Search for a few milliseconds. True if that found all of `wanted` more covers."""
        found = advance(self._nodes, self._path, self._progress, min(wanted, sys.maxsize))
        self.found += found
        self.exhausted = self._progress.item(DEPTH) == EXHAUSTED
        return found == wanted

    @property
    def cover(self) -> list[Option]:
        """The last cover found, just after `advance` has returned True."""
        path = self._path[: self._progress[DEPTH]].tolist()
        return [*self._chosen, *map(self._problem._option_at.__getitem__, path)]
