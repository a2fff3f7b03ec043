"""The puzzles in a video file."""

import os
from collections.abc import Callable, Iterator
from threading import Event
from typing import BinaryIO

import cv2

from nonet.arrays import Array
from nonet.files import describe
from nonet.inputs.containers import is_cut_short
from nonet.inputs.options import Options
from nonet.inputs.sources import VideoFile
from nonet.inputs.work import failure
from nonet.result import Result
from nonet.vision.clip import Clip
from nonet.vision.picture import limit_threads

MOST_PIXELS = 8192 * 4608  # a frame
IDLE_STEP = 0.1  # seconds between the frames looked at, while there is nothing to work out
MOST_BAD_FRAMES = 30  # in a row, before the video is taken to have ended
CUT_SHORT = "the video is cut short"
DAMAGED = "the video is damaged, or its codec is not supported"


class VideoError(ValueError):
    """A file that cannot be read as a video, or no further."""


def answer_video(source: VideoFile, options: Options, unwanted: Event | None) -> list[Result]:
    """`unwanted` stops it early, as a thread cannot be interrupted."""
    clip = Clip(options.known)

    def watch(stream: BinaryIO) -> None:
        due = 0.0
        for time, decode in _frames(stream, options):
            if unwanted and unwanted.is_set():
                return
            if time >= due or not time:
                clip.update(decode(), time)
                due = time + (0 if clip.is_reading else 0.99 * IDLE_STEP)

    return watched(source, clip, watch, options)


def watched(
    source: VideoFile, clip: Clip, watch: Callable[[BinaryIO], None], options: Options
) -> list[Result]:
    """The results after `watch` has shown the clip its frames; then any damage, as an error."""
    if options.jobs:
        limit_threads()
    cut, damage = False, ""
    try:
        with source.open() as stream:
            cut = is_cut_short(stream)
            stream.seek(0)
            watch(stream)
    except (VideoError, OSError) as error:
        if not isinstance(error, VideoError) and clip.time is not None:
            raise
        damage = describe(error)
    damage = CUT_SHORT if cut else damage
    if damage and clip.time is not None:
        damage += f": it was read up to {clip.time:.1f} s"
    return [*map(options.counted, clip.results()), *(failure(damage) if damage else ())]


def check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise VideoError(f"the video's frames are {width} by {height}, larger than 8K: shrink it")


def _frames(stream: BinaryIO, options: Options) -> Iterator[tuple[float, Callable[[], Array]]]:
    """Each frame's time in seconds, and a function for its RGB pixels as displayed."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # the record names the fault
    # Given a name instead of a stream, FFmpeg could take it for an address or a pattern.
    settings = [cv2.CAP_PROP_N_THREADS, 1] if options.jobs else []
    capture = cv2.VideoCapture(stream, cv2.CAP_FFMPEG, settings)  # type: ignore[call-overload]
    try:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        check_size(
            *(
                round(capture.get(side))
                for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
            )
        )
        good = bad = lost = 0
        while bad < MOST_BAD_FRAMES:
            if not capture.grab():
                bad += 1
                continue
            good, lost, bad = good + 1, lost + bad, 0
            time = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield time, lambda: cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2RGB)
        if lost or not good:
            raise VideoError("some frames of the video are damaged" if good else DAMAGED)
    finally:
        capture.release()
