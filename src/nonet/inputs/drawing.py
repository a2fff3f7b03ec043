"""Results drawn onto the picture that they came from, and saved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from nonet.files import replacing
from nonet.inputs.batch import answer_all, results
from nonet.inputs.documents import load_page
from nonet.inputs.options import Options
from nonet.inputs.sources import PictureFile, Source, VideoFile
from nonet.render.board import annotations, board
from nonet.render.overlay import Overlay
from nonet.render.raster import raster
from nonet.render.shapes import Marks
from nonet.result import Result
from nonet.vision.picture import Picture

PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".gif")
VIDEOS = (".mp4", ".m4v", ".mov")


def draw(
    source: Source, options: Options, output: Path, shown: Callable[[Result], Result], marks: Marks
) -> Iterator[Result]:
    """The results of one video, picture, page or puzzle, which are also drawn into `output`."""
    if isinstance(source, VideoFile):
        from nonet.inputs.video_drawing import draw_video

        yield from draw_video(source, options, output, shown, marks)
        return
    found: list[Result] = []
    for result in results(answer_all([source], options)):
        if found and (result.page != found[0].page or not isinstance(source, PictureFile)):
            advice = ": choose one with --pages" if result.page else ""
            raise ValueError(f"it draws one page or one puzzle, and here are more{advice}")
        found.append(shown(result))
    yield from found
    if found[0].givens:
        picture = (
            load_page(source.content, found[0].page) if isinstance(source, PictureFile) else None
        )
        save(drawn(picture, found, marks), output)


def drawn(
    picture: Picture | None, results: Sequence[Result], marks: Marks = annotations
) -> Image.Image:
    """Without a picture, the first result on a clean board."""
    if picture is None:
        result = results[0]
        position = replace(result.position, marks={}) if result.solution else result.position
        return Image.fromarray(raster([*board(position), *marks(result)]))
    image = picture.image()
    for result in results:
        if result.lattice:
            Overlay(marks(result)).paint_image(image, result.lattice)
    return image


def save(image: Image.Image, path: Path) -> None:
    lossless = path.suffix.lower().startswith(".tif")  # TIFF refuses a quality
    with replacing(path) as partial:
        try:
            image.save(partial, quality=None if lossless else 90, compress_level=3)
        except ValueError as error:  # WebP and JPEG have limits on their size
            raise OSError(error) from error
