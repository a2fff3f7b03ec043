"""What the networks see in each cell, before the rules have any say."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from nonet.arrays import Array
from nonet.known import Known, OtherPuzzleError
from nonet.lattice import Lattice, blend
from nonet.probability import sigmoid, softmax
from nonet.puzzle import Cell, Grid
from nonet.vision import networks
from nonet.vision.picture import Picture
from nonet.vision.views import CELL_OUTPUTS, CELL_VIEW, HIDDEN, MARKS_VIEW, View, upright

type Glance = tuple[float, float, float]  # zoom, and shifts across and down in cells
STRAIGHT = (1, 0, 0)
ALL = np.arange(81)
# Further looks at a doubtful board.
GLANCES = ((1.08, 0.03, 0.03), (0.93, -0.03, 0.03), (1.04, -0.03, -0.03), (0.97, 0.03, -0.03))
IN_FRAME = 0.22  # cells: with less than this much picture around its centre, a cell is hidden
IMPOSSIBLE = 1e-3  # a cell this unlikely to show a supplied given shows another puzzle


@dataclass(frozen=True, eq=False)
class Reading:
    """Probabilities for the 81 cells of an upright grid."""

    lattice: Lattice
    content: Array  # (81, 11): empty, the nine digits, hidden
    entered: Array  # (81,) that its digit, if any, is the player's
    written: Array  # (81,) that its digit, if any, is handwritten
    marked: Array  # (81,) that it has pencil marks, if it has no digit
    steady: bool = True  # the lattice was sure of every cell
    roles_known: bool = False  # `entered` is the user's word

    @property
    def digits(self) -> Array:
        """(81,) the network's first choices, 0 for empty or hidden."""
        return np.asarray(self.content.argmax(1) % HIDDEN)

    @property
    def is_clear(self) -> bool:
        """Whether a second look is unlikely to change any digit, or any digit's role."""
        role_doubt = np.minimum(self.entered, 1 - self.entered) * (1 - self.content[:, 0])
        return bool(self.content.max(1).min() > 0.97 and role_doubt.max() < 0.2)

    def confidence_in(self, grid: Grid) -> tuple[float, ...]:
        """The probability, before the rules, that each cell shows what `grid` holds."""
        return tuple(self.content[ALL, grid.array].tolist())

    def knowing(self, known: Known) -> Reading:
        """With what the user knows in place of what the network guessed."""
        content, entered = self.content.copy(), self.entered.copy()
        for cell, digit in known.cells.items():
            if not self.digits[cell]:  # nothing was seen to tell its role by
                entered[cell] = 0.3
            content[cell] = np.eye(HIDDEN + 1)[digit]
        if known.givens is not None:
            cells = known.givens.filled
            digits = [int(known.givens[cell]) for cell in cells]
            possible = content[cells, digits] + content[cells, 0] + content[cells, HIDDEN]
            if differing := np.array(cells)[possible < IMPOSSIBLE].tolist():
                raise OtherPuzzleError(differing)
            entered[:] = 1
            content[cells], entered[cells] = np.eye(HIDDEN + 1)[digits], 0
        return replace(self, content=content, entered=entered, roles_known=known.givens is not None)


def crops(
    picture: Picture, lattice: Lattice, view: View, glance: Glance = STRAIGHT, cells: Array = ALL
) -> Array:
    """(cells, side, side, 3) raw pixels."""
    across, down = _weights(view, glance)
    strip = picture.flatten(lattice, (across[cells % 9], down[cells // 9]), view.pitch)
    return strip.reshape(-1, view.side, view.side, 3)


@cache
def _weights(view: View, glance: Glance) -> list[Array]:
    zoom, *shifts = glance
    ticks = (np.arange(9)[:, None] + 0.5 + view.ticks() / zoom).ravel()
    return [blend(ticks + shift).reshape(9, view.side, 10) for shift in shifts]


def _look(picture: Picture, lattice: Lattice, glance: Glance = STRAIGHT) -> Array:
    return np.asarray(networks.run("cells", crops(picture, lattice, CELL_VIEW, glance)[None])[0])


def _split(logits: Array) -> list[Array]:
    return np.split(logits, np.cumsum(CELL_OUTPUTS)[:-1], axis=-1)


def _reading(picture: Picture, lattice: Lattice, logits: Array) -> Reading:
    content, entered, written, marked, _ = _split(logits)
    content = softmax(content)
    cut_off = ~picture.shows_around(lattice.cell_centres(), IN_FRAME * lattice.pitch)
    content[cut_off] = np.eye(HIDDEN + 1)[HIDDEN]
    return Reading(
        lattice, content, sigmoid(entered[:, 0]), sigmoid(written[:, 0]), sigmoid(marked[:, 0])
    )


def read_cells(picture: Picture, lattice: Lattice) -> Reading:
    """Read the grid the way up that its digits vote for."""
    tried = []
    for _ in range(3):
        logits = _look(picture, lattice)
        votes = softmax(_split(logits)[-1]).mean(0)
        tried.append((votes[0], lattice, logits))
        if votes[0] > 0.9:
            break
        pose = 1 + int(votes[1:].argmax())
        lattice = Lattice(np.ascontiguousarray(upright(lattice.nodes, pose)))
    _, lattice, logits = max(tried, key=lambda attempt: float(attempt[0]))
    return _reading(picture, lattice, logits)


def read_closely(picture: Picture, first: Reading) -> Reading:
    """Read the grid several times more, framed a little differently each time."""
    looks = [_look(picture, first.lattice, glance) for glance in GLANCES]
    return replace(_reading(picture, first.lattice, np.mean(looks, axis=0)), steady=first.steady)


def read_marks(picture: Picture, lattice: Lattice, cells: Array) -> dict[Cell, tuple[int, ...]]:
    """The pencil marks of those cells that turn out to have any."""
    if not len(cells):
        return {}

    def look(cells: Array, glance: Glance) -> Array:
        return networks.run("marks", crops(picture, lattice, MARKS_VIEW, glance, cells))

    logits = look(cells, STRAIGHT)
    if (doubtful := np.abs(logits).min(1) < 3).any():
        again = [look(cells[doubtful], glance) for glance in GLANCES]
        logits[doubtful] = np.mean([logits[doubtful], *again], axis=0)
    marks = {
        int(c): tuple((np.flatnonzero(row > 0) + 1).tolist())
        for c, row in zip(cells, logits, strict=True)
    }
    return {cell: held for cell, held in marks.items() if held}
