"""The digit's ink alone, apart from paper, shadows, specks and the box that it was written in."""

import cv2
import numpy as np

from nonet.arrays import Array

FAINTEST = 12  # grey levels between ink and paper
SHADING = 24  # grey levels across the paper; with fewer it counts as evenly lit
SMALLEST = 5  # pixels; anything shorter is a speck
TRACE = 48  # of 255: where a stroke ends
SOFT = 0.04  # of a digit's size: with more blur than this, it is sharpened
BLURRED = 0.07  # and with more than this, a fifth of digits would still be misread
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
BOX_LINE = 0.1  # a box's lines lie within this share of its side from its edge
MOST_CROSSINGS = 4.2  # of strokes, by the average row or column; a curly 8 reaches 3.4

type Bounds = tuple[slice, slice]


class NoDigitError(ValueError):
    """A sound picture that does not show one digit."""

    def __init__(self, cause: str = "no digit") -> None:
        super().__init__(cause)


def find_ink(grey: Array) -> tuple[Array, Bounds]:
    """(height, width) uint8 -> its ink, from 0 to 255, and the rows and columns of the digit."""
    light = grey if _ink_is_light(grey) else 255 - grey
    paper = _paper(light)
    ink = _focused(_above_grain(cv2.subtract(light, paper)))
    strokes = (ink > TRACE).view(np.uint8)
    if inside := _inside_box(strokes):
        return find_ink(grey[inside])
    is_shaded = bool(np.ptp(paper) >= SHADING)
    bounds = _without_litter(strokes, is_shaded)
    _require_one_digit(strokes[bounds], is_shaded)
    return ink, bounds


def _shrunk(pixels: Array, side: int) -> Array:
    """Every so many pixels: quicker than averaging, and the paper looks the same."""
    step = -(-max(pixels.shape) // side)
    return np.ascontiguousarray(pixels[::step, ::step])


def _grown(pixels: Array, like: Array) -> Array:
    return cv2.resize(pixels, like.shape[::-1])


def _ink_is_light(grey: Array) -> bool:
    """Ink is what stands out from its surroundings or, if too bold for that, from the corners."""
    sketch, reach = _shrunk(grey, 24), 8
    around = cv2.medianBlur(padded(sketch, reach, cv2.BORDER_REFLECT_101), 2 * reach + 1)
    around = _grown(around[reach:-reach, reach:-reach], grey)
    lighter, darker = int(cv2.subtract(grey, around).max()), int(cv2.subtract(around, grey).max())
    is_bold = sketch.std() > 0.44 * np.ptp(sketch)  # two tones, in about equal parts
    if not is_bold and max(lighter, darker) > 1.6 * min(lighter, darker):
        return lighter > darker
    corners = grey[[0, 0, -1, -1], [0, -1, 0, -1]].mean()
    return bool(2 * corners < int(grey.min()) + int(grey.max()))


def padded(pixels: Array, reach: int, border: int = cv2.BORDER_CONSTANT) -> Array:
    return cv2.copyMakeBorder(pixels, reach, reach, reach, reach, border)


def _paper(light: Array) -> Array:
    """The picture wiped clean by a brush too broad to fit in any stroke. Shadows stay."""
    sketch = _shrunk(light, 128)
    reach = max(sketch.shape) // 4 + 1
    brush = np.ones((2 * reach + 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(sketch, cv2.MORPH_OPEN, brush)
    if np.ptp(paper) < SHADING:
        return _grown(paper, light)
    # Carrying the edges outward follows shading right up to them, but keeps strokes along them.
    wider = cv2.morphologyEx(padded(sketch, reach, cv2.BORDER_REPLICATE), cv2.MORPH_OPEN, brush)
    wider = wider[reach:-reach, reach:-reach]
    has_edge_strokes = (wider - paper).max() > max(0.6 * (sketch - paper).max(), 3 * FAINTEST)
    return _grown(paper if has_edge_strokes else wider, light)


def _above_grain(ink: Array) -> Array:
    levels = np.sort(_shrunk(ink, 48), axis=None, kind="stable")
    low, paper, high = (int(levels[int(share * len(levels))]) for share in (0.033, 0.25, 0.45))
    # About one standard deviation. Bold ink widens one estimate, and a camera's halo the other.
    grain: float = min(paper - low, 3 * (high - paper))
    if grain > 1 and min(ink.shape) > 64:
        ink, grain = cv2.GaussianBlur(ink, (5, 5), 1), grain / 2
    if (peak := int(ink.max())) < paper + max(FAINTEST, 7 * grain):
        raise NoDigitError
    floor = paper + 2 * grain
    gain = 255 / (peak - floor)
    ink = cv2.addWeighted(ink, gain, ink, 0, -floor * gain)
    # Faint ink is still even along its stroke. Stains and print that shows through are mostly haze.
    if (peak - paper) * np.count_nonzero(ink > 127) < FAINTEST * np.count_nonzero(ink > TRACE):
        raise NoDigitError
    return ink


def _focused(ink: Array) -> Array:
    """Sharpened if it is out of focus, which fills loops and makes any digit a fat 1."""
    x, y, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
    around = ink[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
    steepest = int(cv2.morphologyEx(around, cv2.MORPH_GRADIENT, CROSS).max())
    spread = 200 / max(steepest, 1)  # pixels: the Gaussian that would give an edge that slope
    if spread < max(SOFT * max(width, height), 1.1):  # any picture's own pixels blur it that much
        return ink
    if spread > BLURRED * max(width, height):
        raise NoDigitError("no digit that is sharp enough to read")
    haze = cv2.GaussianBlur(ink, (0, 0), 0.5 * spread)
    sharp = cv2.addWeighted(ink, 9, haze, -8, -60, dtype=cv2.CV_32F)
    # Blur dims inner strokes the most, so the brightest are left to saturate.
    return np.asarray((sharp * (440 / sharp.max())).clip(0, 255), np.uint8)


def _inside_box(strokes: Array) -> Bounds | None:
    """What lies within four straight lines that enclose everything else."""
    x, y, width, height = cv2.boundingRect(strokes)
    if min(width, height) < 4 * SMALLEST:
        return None
    whole = strokes[y : y + height, x : x + width]
    down, across = round(BOX_LINE * height), round(BOX_LINE * width)
    sides = whole[:down], whole[::-1][:down], whole.T[:across], whole.T[::-1][:across]
    if any(side.max(0).mean() < 0.97 for side in sides):
        return None
    # A line ends where its strip stops being inked, on the whole; a digit may touch it.
    top, bottom, left, right = (np.flatnonzero(s.mean(1) > 0.2).max(initial=0) + 2 for s in sides)
    inside = whole[top:-bottom, left:-right]
    if min(inside.shape) < SMALLEST or 0 < inside[:, across:-across].any(1).mean() < 0.25:
        return None  # a calculator's 8
    if not inside.any() and width < 0.7 * height:
        return None  # and its 0
    return slice(y + top, y + height - bottom), slice(x + left, x + width - right)


def _pieces(strokes: Array) -> tuple[Array, Array, Array]:
    """For each connected piece: its first (x, y), the (x, y) past its last, and its area."""
    x, y, width, height = cv2.boundingRect(strokes)
    stats = cv2.connectedComponentsWithStats(strokes[y : y + height, x : x + width])[2][1:]
    starts = np.add(stats[:, :2], (x, y))
    return starts, starts + stats[:, 2:4], stats[:, 4]


def _without_litter(strokes: Array, is_shaded: bool) -> Bounds:
    """Around the large pieces of ink, and any crumbs close to them."""
    starts, ends, areas = _pieces(strokes)
    size, lengths = np.array(strokes.shape[::-1]), (ends - starts).max(1)
    large = (areas >= 0.15 * areas.max()) & (lengths >= SMALLEST)
    # What reaches in from the edge is a rule or a shadow, unless it is alone on clean paper.
    at_edge = ((starts == 0) | (ends == size)).any(1)
    central = ((starts < 0.6 * size) & (ends > 0.4 * size)).all(1)
    if (inner := large & (central | ~at_edge)).any() or is_shaded:
        large = inner
    if not large.any() or areas.max() < 0.12 * areas.sum():
        raise NoDigitError
    start, end = starts[large].min(0), ends[large].max(0)
    gaps, side = np.maximum(starts - end, start - ends).max(1), (end - start).max()
    close = (gaps < 0.15 * side) & (lengths < side) | (gaps < 0) & (lengths < 3 * side)
    crumbs = close & (areas > 0.02 * areas.max())
    kept = large | (crumbs & ~(at_edge & is_shaded))
    (left, top), (right, bottom) = starts[kept].min(0), ends[kept].max(0)
    return slice(top, bottom), slice(left, right)


def _require_one_digit(strokes: Array, is_shaded: bool) -> None:
    """A network names some digit for anything, so what plainly is none must stop here."""
    height, width = strokes.shape
    middle = strokes[height // 6 : height - height // 6, width // 6 : width - width // 6]
    fullest = 0.8 if is_shaded else 0.98  # in a photo, a page on a dark desk can pass for ink
    is_blot = width > 0.6 * height and cv2.countNonZero(middle) > fullest * middle.size
    if width > 3 * height or is_blot:
        raise NoDigitError
    if _crossings(strokes) > MOST_CROSSINGS:
        raise NoDigitError("no digit: the picture shows too much to be just one")
    if width > height:
        starts, ends, _ = _pieces(strokes)
        tall = ends[:, 1] - starts[:, 1] > 0.7 * height
        if tall.any() and starts[tall, 0].max() > ends[tall, 0].min():
            raise NoDigitError("several digits: give a picture of each")


def _crossings(strokes: Array) -> float:
    """Counted on a coarse copy, in which a grainy pencil line is whole."""
    coarse = cv2.resize(255 * strokes, (40, 40), interpolation=cv2.INTER_AREA)
    inked = np.pad(coarse > coarse.max() // 8, 1)
    return max(np.count_nonzero(np.diff(inked, axis=axis)) for axis in (0, 1)) / 80
