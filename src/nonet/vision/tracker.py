"""A Sudoku in a moving picture: found once, followed cheaply, and read until it is certain."""

from dataclasses import dataclass, replace

from nonet.arrays import Array
from nonet.known import Known, OtherPuzzleError
from nonet.lattice import Lattice
from nonet.puzzle import Variant
from nonet.result import NO_GRID, Result, Status
from nonet.vision.blas import one_blas_thread
from nonet.vision.cells import Reading, read_cells
from nonet.vision.decode import decode, unsure
from nonet.vision.evidence import Evidence
from nonet.vision.fitting import fit
from nonet.vision.flow import Anchor
from nonet.vision.locate import locate
from nonet.vision.picture import Picture
from nonet.vision.reader import MOST_HIDDEN, completed, is_sudoku, prominence
from nonet.vision.views import HIDDEN

REFRESH = 30  # frames between readings of a grid that has its answer and looks the same
PATIENCE = 20  # readings after which a grid with no answer is read only now and then
WIDE_SEARCH = 12  # frames between searches for small grids, while none is in view
AGREEING = 3  # verdicts in a row that make an answer from unclear frames
REMEMBERED = 12  # grids


@dataclass(eq=False)
class Sighting:
    """One grid, over all the frames that showed it."""

    number: int  # of the frame that first showed it
    evidence: Evidence
    result: Result
    trusted: bool = False
    candidate: Result | None = None  # the latest verdict, which has stood `streak` times
    streak: int = 0


class Tracker:
    """Give it each frame in turn. An answer is shown only on frames known to hold its puzzle."""

    def __init__(self, variant: Variant | str = "classic", *, known: Known | None = None) -> None:
        self._known = known or Known(Variant(variant))
        self._sightings: list[Sighting] = []  # the latest last
        self._anchor: Anchor | None = None
        self._velocity: Array | float = 0
        self._unread = self._frames = 0
        self._confirmed = False
        self.sighting: Sighting | None = None
        self.lattice: Lattice | None = None

    @one_blas_thread()
    def update(self, frame: Array | Picture) -> Result:
        """The result for the puzzle in this RGB frame, with the lattice where it now lies."""
        picture = frame if isinstance(frame, Picture) else Picture.from_array(frame)
        before, guess = self.lattice, None
        if before and self._anchor:
            guess = Lattice(before.nodes + self._velocity)
            self.lattice = self._anchor.follow(picture, guess)
        if not self._looks_settled(picture):
            self._read(picture, self.lattice or guess)
        self._velocity = _velocity(before, self.lattice)
        self._frames, self._unread = self._frames + 1, self._unread + 1
        return self.result

    @property
    def result(self) -> Result:
        if self.sighting is None or self.sighting.result.status is Status.NO_GRID:
            return Result(Status.NO_GRID, message=NO_GRID)
        if self.sighting.trusted and not self._confirmed:
            return Result(Status.NO_GRID, message="the grid is too blurred or covered to recognise")
        return replace(self.sighting.result, lattice=self.lattice)

    @property
    def is_reading(self) -> bool:
        """Whether the grid in view is new enough for each frame to add to what is known of it."""
        seen = self.sighting
        if seen is None or seen.evidence.readings >= PATIENCE:
            return bool(seen and seen.trusted and seen.evidence.is_changing)
        unsettled = seen.streak < AGREEING or seen.evidence.is_changing
        return unsettled or not seen.trusted or bool(seen.result.uncertain)

    def _looks_settled(self, picture: Picture) -> bool:
        """Whether the networks could add nothing to this frame."""
        if not (self.sighting and self.lattice and self._anchor):
            return False
        answered = self.sighting.trusted and self._confirmed and self.sighting.streak >= AGREEING
        wait = 1 if self.is_reading else REFRESH if answered else 3
        return self._unread < wait and not self._anchor.has_changed(picture, self.lattice)

    def _read(self, picture: Picture, near: Lattice | None) -> None:
        followed, reading = self.lattice, None
        # A grid at the edge may be only the neighbour of one that has since come into view.
        aside = near and self._frames % 5 == 0 and not near.contains(picture.centre)
        if near and not aside:
            reading = _read_near(picture, near)
        if reading is None and followed and self.sighting and self.sighting.trusted and not aside:
            reading = replace(read_cells(picture, followed), steady=False)  # a hand hides its lines
            reading = reading if self.sighting.evidence.matches(reading) else None
        reading = reading or _search(picture, widely=self._frames % WIDE_SEARCH == 0)
        if reading is None:
            self.sighting = self.lattice = self._anchor = None
            return
        earlier, self.sighting = self.sighting, self._recognise(reading)
        self._judge(picture, self.sighting)
        self._confirmed = self.sighting.evidence.is_confirmed_by(reading)
        self.lattice, self._unread = _steadied(followed, reading), 0
        covered = reading.content[:, HIDDEN].sum() > MOST_HIDDEN and self.sighting is earlier
        if self._anchor and (reading.lattice is followed or covered):
            self._confirmed &= reading.lattice is followed  # lines under a hand are only guessed
            self._anchor.accept(picture, self.lattice)
        else:
            self._anchor = Anchor(picture, self.lattice)

    def _recognise(self, reading: Reading) -> Sighting:
        for sighting in reversed(self._sightings):
            if sighting.evidence.matches(reading):
                sighting.evidence.add(reading)
                self._sightings.remove(sighting)
                break
        else:
            sighting = Sighting(self._frames, Evidence(reading), Result(Status.NO_GRID))
            if len(self._sightings) == REMEMBERED:
                self._sightings.remove(min(self._sightings, key=lambda old: old.trusted))
        self._sightings.append(sighting)
        return sighting

    def _judge(self, picture: Picture, sighting: Sighting) -> None:
        """Hundreds of frames are hundreds of chances for a fluke, so a verdict must stand."""
        pooled, result = sighting.evidence.pooled, sighting.result
        unchanged = sighting.trusted and result.position.grid.digits == bytes(
            pooled.digits.tolist()
        )
        sharper = sighting.evidence.latest_is_best
        if unchanged and not (result.uncertain or sharper):
            sighting.streak = AGREEING
            return
        if not is_sudoku(pooled, convincing=True):
            return
        try:
            verdict = decode(pooled.knowing(self._known), self._known.variant)
        except OtherPuzzleError as error:
            sighting.result = replace(unsure(pooled), message=str(error))
            return
        stands = _gist(sighting.candidate) == _gist(verdict)
        sighting.candidate, sighting.streak = verdict, sighting.streak * stands + 1
        is_plain = pooled.is_clear and pooled.steady and not sighting.trusted
        if verdict.status is Status.UNSURE or not (is_plain or sighting.streak >= AGREEING):
            if not sighting.trusted:
                sighting.result = verdict if verdict.status is Status.UNSURE else unsure(pooled)
        elif verdict.status is Status.SOLVED or result.status is not Status.SOLVED:
            if unchanged and not sharper:  # pencil marks come from the best frame
                sighting.result = replace(verdict, marks=result.marks, confidence=result.confidence)
            else:
                sighting.result = completed(verdict, picture, pooled, self._known)
            sighting.trusted = True


def _gist(verdict: Result | None) -> object:
    return verdict and (verdict.status, verdict.solution or verdict.givens, verdict.mistakes)


def _read_near(picture: Picture, guess: Lattice) -> Reading | None:
    found = fit(picture, guess)
    if found is None or not (found.convincing and found.steady):
        return None
    return read_cells(picture, found.lattice)


def _search(picture: Picture, widely: bool) -> Reading | None:
    """The main grid. Its digits need not be legible yet: later frames may make them so."""
    for fits in locate(picture, widely):
        readings = [
            replace(read_cells(picture, found.lattice), steady=found.steady)
            for found in fits
            if found.score > 0.6
        ]
        if readings := [reading for reading in readings if (reading.digits > 0).sum() >= 8]:
            return max(readings, key=lambda reading: prominence(picture, reading))
    return None


def _steadied(followed: Lattice | None, reading: Reading) -> Lattice:
    """Where the flow and the network agree, move over gradually, so the overlay never jumps."""
    if followed is None:
        return reading.lattice
    gap = reading.lattice.nodes - followed.nodes
    return Lattice(followed.nodes + gap * (0.4 if abs(gap).max() < 0.15 * followed.pitch else 1))


def _velocity(before: Lattice | None, after: Lattice | None) -> Array | float:
    if before is None or after is None:
        return 0
    moves = after.nodes - before.nodes
    is_one_grid = moves.std((0, 1)).max() < after.pitch / 2
    return moves.mean((0, 1)) if is_one_grid else 0
