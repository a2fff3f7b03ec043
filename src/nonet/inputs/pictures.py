"""Results for pictures. Importing this loads OpenCV and ONNX Runtime."""

from collections.abc import Callable

from nonet.inputs.options import Options
from nonet.known import OtherPuzzleError
from nonet.result import Result, Status
from nonet.vision.picture import Picture, PictureError, limit_threads
from nonet.vision.reader import read_picture


def answer_picture(
    load: Callable[[], Picture], source: str | None, options: Options
) -> list[Result]:
    try:
        results = read_picture(load(), options.known)
    except (PictureError, OtherPuzzleError) as error:
        results = [Result(Status.ERROR, message=str(error))]
    for index, result in enumerate(results, 1):
        result.source, result.index = source, index
    return list(map(options.counted, results))


def answer_picture_file(content: bytes, source: str | None, options: Options) -> list[Result]:
    if options.jobs:
        limit_threads()
    return answer_picture(lambda: Picture.from_bytes(content), source, options)
