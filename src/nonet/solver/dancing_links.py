"""Knuth's Algorithm X on dancing links, as a search that can pause and go on.

Node 0 heads the list of required items that are still uncovered. Then comes a node for each item,
which heads the vertical list of its options, and then each option as a horizontal ring of nodes.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet.compiled import compiled_without_heap, subroutine

Nodes = Any  # an array of NODE; compiled code reads its fields as attributes

_FIELDS = ("up", "down", "left", "right", "item", "size", "failures")  # the last two are an item's
NODE = np.dtype([(field, np.uint32) for field in _FIELDS])  # unsigned: no test for a negative index
DEPTH, RETREATING = 0, 1  # the fields of a search's `progress`
EXHAUSTED = -1  # its depth at the end

_ROOT = 0
_TAKEN = 2**32 - 1  # the size of an item that `choose` has covered
_STEPS_PER_CALL = 50_000  # about 10 ms for a Sudoku


def link(options: Sequence[Sequence[int]], items: int, required: int) -> Nodes:
    """Link options of items that are numbered from 1, the `required` ones first."""
    item_of = [*range(items + 1), *(item for option in options for item in option)]
    columns: list[list[int]] = [[] for _ in range(items + 1)]
    for node, item in enumerate(item_of):
        columns[item].append(node)
    rows = [
        range(required + 1),
        *(range(item, item + 1) for item in range(required + 1, items + 1)),
    ]
    for option in options:
        rows.append(range(rows[-1].stop, rows[-1].stop + len(option)))

    nodes = np.zeros(len(item_of), NODE)
    nodes["item"] = item_of
    nodes["size"][: items + 1] = [len(column) - 1 for column in columns]
    for rings, forward, back in ((rows, "right", "left"), (columns, "down", "up")):
        here = [node for ring in rings for node in ring]
        following = [node for ring in rings for node in (*ring[1:], ring[0])]
        nodes[forward][here], nodes[back][following] = following, here
    return nodes


@compiled_without_heap
def choose(nodes: Nodes, options: NDArray[np.uint32]) -> bool:
    """Take the options that hold these nodes, for good. False if two of them share an item."""
    for option in options:
        node = option
        while True:
            item = nodes[node].item
            if nodes[item].size == _TAKEN:
                return False
            _cover(nodes, item)
            nodes[item].size = _TAKEN
            node = nodes[node].right
            if node == option:
                break
    return True


@compiled_without_heap
def advance(
    nodes: Nodes, path: NDArray[np.uint32], progress: NDArray[np.int64], wanted: int
) -> int:
    """Search until `wanted` more covers are found, or for a while. Returns how many were.

    If all were, `path[: progress[DEPTH]]` holds a node of each option in the last one.
    """
    depth, retreating, found = progress[DEPTH], progress[RETREATING] != 0, 0
    for _ in range(_STEPS_PER_CALL):
        if retreating:
            depth -= 1
            if depth == EXHAUSTED:
                break
            node = path[depth]
            _uncover_rest(nodes, node)
        elif nodes[_ROOT].right == _ROOT:
            found += 1
            retreating = True
            if found == wanted:
                break
            continue
        else:
            node = _tightest_item(nodes)
            _cover(nodes, node)

        item, option = nodes[node].item, nodes[node].down
        retreating = option == item
        if retreating:
            _uncover(nodes, item)
        else:
            _cover_rest(nodes, option)
            path[depth] = option
            depth += 1
    progress[DEPTH], progress[RETREATING] = depth, retreating
    return found


@subroutine
def _tightest_item(nodes: Nodes) -> Any:
    """An item with no choice, or else the one with the fewest options for each time it has failed.

    By options alone, a search can meet the same dead end under every one of many unrelated choices.
    """
    best = item = nodes[_ROOT].right
    size, weight = 1, 0
    while item != _ROOT:
        head = nodes[item]
        if head.size <= 1:
            head.failures += head.size == 0
            return item
        if head.size * weight < size * (head.failures + 1):
            best, size, weight = item, head.size, head.failures + 1
        item = head.right
    return best


@subroutine
def _cover(nodes: Nodes, item: int) -> None:
    """Unlink the item, and each of its options from every other item."""
    head = nodes[item]
    nodes[head.left].right, nodes[head.right].left = head.right, head.left
    option = head.down
    while option != item:
        other = nodes[option].right
        while other != option:
            node = nodes[other]
            nodes[node.up].down, nodes[node.down].up = node.down, node.up
            nodes[node.item].size -= 1
            other = node.right
        option = nodes[option].down


@subroutine
def _uncover(nodes: Nodes, item: int) -> None:
    """Undo `_cover`, in reverse: an unlinked node still knows its neighbours."""
    head = nodes[item]
    option = head.up
    while option != item:
        other = nodes[option].left
        while other != option:
            node = nodes[other]
            nodes[node.up].down = nodes[node.down].up = other
            nodes[node.item].size += 1
            other = node.left
        option = nodes[option].up
    nodes[head.left].right = nodes[head.right].left = item


@subroutine
def _cover_rest(nodes: Nodes, option: int) -> None:
    other = nodes[option].right
    while other != option:
        _cover(nodes, nodes[other].item)
        other = nodes[other].right


@subroutine
def _uncover_rest(nodes: Nodes, option: int) -> None:
    other = nodes[option].left
    while other != option:
        _uncover(nodes, nodes[other].item)
        other = nodes[other].left
