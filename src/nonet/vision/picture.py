"""A picture at whatever resolution each step needs, from any file that a camera or an app saves."""

import io
import math
import threading
from collections.abc import Callable

import cv2
import numpy as np
import pi_heif
from PIL import AvifImagePlugin, ExifTags, Image, ImageOps, UnidentifiedImageError

from nonet.arrays import Array
from nonet.lattice import Lattice

MAX_PIXELS = 260_000_000  # phones reach 200 million
TOO_LARGE = f"the picture has over {MAX_PIXELS // 10**6} megapixels: shrink it"
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
FIRST_LOOK = 1500  # a larger JPEG is decoded at a fraction of its size, unless a grid proves small


pi_heif.register_heif_opener()
if Image.MAX_IMAGE_PIXELS:  # Pillow refuses twice this, and has no limit per call
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


class PictureError(ValueError):
    """A file that cannot be read as a picture."""


def limit_threads() -> None:
    """Keep OpenCV and the decoders to the calling thread, from now on and for the whole process."""
    cv2.setNumThreads(0)
    pi_heif.options.DECODE_THREADS = AvifImagePlugin.DEFAULT_MAX_THREADS = 1


def _open(content: bytes) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
    except Image.DecompressionBombError:
        raise PictureError(TOO_LARGE) from None
    except UnidentifiedImageError:
        raise PictureError("not a picture, or its header is damaged") from None
    return _within_limit(image)


def _within_limit(image: Image.Image) -> Image.Image:
    if image.width * image.height > MAX_PIXELS:
        raise PictureError(TOO_LARGE)
    return image


def _rgb(image: Image.Image) -> Image.Image:
    """As a viewer would show it."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep greys instead of scaling them
        grey = cv2.normalize(np.asarray(image, np.float32), np.empty(0), 0, 255, cv2.NORM_MINMAX)
        image = Image.fromarray(grey.astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            drawn = cv2.mean(np.asarray(image.convert("L")), np.asarray(image.getchannel("A")))[0]
            backdrop = Image.new("RGBA", image.size, "black" if drawn > 235 else "white")
            image = Image.alpha_composite(backdrop, image)
    return image if image.mode == "RGB" else image.convert("RGB")


def _halve(pixels: Array) -> Array:
    height, width = (max(1, side // 2) for side in pixels.shape[:2])
    return cv2.resize(
        pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA
    )


class Picture:
    """RGB pixels as displayed. Level n has one pixel for each 2**n by 2**n of them."""

    def __init__(
        self, size: tuple[int, int], pixels: Array, level: int, decode: Callable[[int], Image.Image]
    ) -> None:
        """`pixels` are those of `level`; `decode` gives a new image of any finer level, or of 0."""
        self.width, self.height = size
        self._decode = decode
        self._colour = {level: pixels}
        self._grey: dict[int, Array] = {}

    @classmethod
    def from_array(cls, pixels: Array) -> Picture:
        if pixels.dtype != np.uint8 or pixels.shape[2:] not in ((), (3,), (4,)) or pixels.ndim < 2:
            raise ValueError(
                f"expected (height, width, 3) uint8, not {pixels.shape} {pixels.dtype}"
            )
        if not pixels.size:
            raise PictureError("the picture has no pixels")
        is_rgb = pixels.shape[2:] == (3,)
        rgb = np.ascontiguousarray(pixels if is_rgb else _rgb(Image.fromarray(pixels)))
        return cls((rgb.shape[1], rgb.shape[0]), rgb, 0, lambda _: Image.fromarray(rgb))

    @classmethod
    def from_image(cls, image: Image.Image) -> Picture:
        return cls.from_array(_decoded(lambda: np.asarray(_rgb(ImageOps.exif_transpose(image)))))

    @classmethod
    def from_bytes(cls, content: bytes) -> Picture:
        image = _decoded(lambda: _open(content))
        level = min(3, int(math.log2(max(max(image.size) / FIRST_LOOK, 1))))
        if image.format not in ("JPEG", "MPO") or min(image.size) < 64:
            level = 0

        def shown(draft: Image.Image, level: int) -> Image.Image:
            if level:
                draft.draft("RGB", (draft.width >> level, draft.height >> level))
            ImageOps.exif_transpose(draft, in_place=True)
            draft.load()
            return _rgb(draft)

        def decode(level: int) -> Image.Image:
            return _decoded(lambda: shown(_open(content), level))

        if not level:
            return cls.from_array(np.asarray(_decoded(lambda: shown(image, 0))))
        size = image.size
        if image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
            size = size[::-1]
        return cls(size, np.asarray(decode(level)), level, decode)

    @property
    def centre(self) -> Array:
        return np.array([self.width / 2, self.height / 2])

    def colour(self, level: int = 0) -> Array:
        if level not in self._colour:
            finer = level > min(self._colour)
            pixels = _halve(self.colour(level - 1)) if finer else self._decode(level)
            self._colour[level] = np.asarray(pixels)
        return self._colour[level]

    def image(self) -> Image.Image:
        """A new one at full size, to draw on."""
        image = self._decode(0)
        image.info.clear()  # a result is passed round, and a photo's place and time should not be
        return image

    def grey(self, level: int) -> Array:
        if level not in self._grey:
            if level > min(self._colour):
                self._grey[level] = _halve(self.grey(level - 1))
            else:
                self._grey[level] = cv2.cvtColor(self.colour(level), cv2.COLOR_RGB2GRAY)
        return self._grey[level]

    def shows(self, x: Array, y: Array) -> Array:
        return (x > 0) & (x < self.width) & (y > 0) & (y < self.height)

    def shows_around(self, points: Array, reach: float) -> Array:
        """For each of (n, 2) points, whether it is more than `reach` from every edge."""
        x, y = points.T
        return np.asarray(self.shows(x - reach, y - reach) & self.shows(x + reach, y + reach))

    def flatten(
        self,
        lattice: Lattice,
        weights: Array | tuple[Array, Array],
        pitch: float,
        grey: bool = False,
    ) -> Array:
        """The picture at the lattice's points, which lie about `pitch` to a cell.

        Weights across and down, each (patches, side, 10), give those patches one below another.
        """
        level = level_for(lattice.pitch / pitch)
        nodes = lattice.nodes / np.float32(2**level) - np.float32(0.5)
        across, down = weights if isinstance(weights, tuple) else (weights, weights)
        x, y = (
            (down @ axis @ across.mT).reshape(-1, across.shape[-2])
            for axis in nodes.transpose(2, 0, 1).copy()
        )
        pixels = self.grey(level) if grey else self.colour(level)
        # OpenCV cannot remap from over 32,767 pixels a side, so take only the part in use.
        reach = 32_000 // 2
        left, top = np.maximum(lattice.centre / 2**level - reach, 0).astype(int).tolist()
        if left or top or max(pixels.shape) > 2 * reach:
            pixels, x, y = pixels[top : top + 2 * reach, left : left + 2 * reach], x - left, y - top
        return cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


class Tiff:
    """The one kind of picture whose frames are pages; in other files they repeat one scene."""

    def __init__(self, content: bytes) -> None:
        self._image = _decoded(lambda: _open(content))
        self._lock = threading.Lock()
        self.count, self.whole = 1, True
        try:
            while True:
                self._image.seek(self.count)
                self.count += 1
        except Exception as error:  # each fault in the chain of pages fails in its own way
            self.whole = isinstance(error, EOFError)
        self._image = _open(content)

    def page(self, number: int) -> Picture:
        with self._lock:
            _decoded(lambda: self._image.seek(number))
            return Picture.from_image(_within_limit(self._image))

    def close(self) -> None:
        self._image.close()


def level_for(step: float) -> int:
    """The level to sample every `step` pixels from: fine enough, yet with little aliasing."""
    return int(math.log2(max(1.25 * step, 1)))


def _decoded[T](decode: Callable[[], T]) -> T:
    try:
        return decode()
    except PictureError:
        raise
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise PictureError(f"the picture is damaged or cut short ({error})") from error
