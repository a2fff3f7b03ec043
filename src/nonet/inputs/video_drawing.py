"""A video written again with its results drawn on. This needs the `video` extra."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np

from nonet.arrays import Array
from nonet.files import replacing
from nonet.inputs.options import Options
from nonet.inputs.sources import VideoFile
from nonet.inputs.video import DAMAGED, VideoError, check_size, watched
from nonet.render.overlay import Overlay
from nonet.render.shapes import Marks
from nonet.result import NO_GRID, Result, Status
from nonet.vision.clip import Clip

TICK = Fraction(1, 90_000)  # of a second, fine enough to keep any timing
BT709 = 1


def draw_video(
    source: VideoFile,
    options: Options,
    output: Path,
    shown: Callable[[Result], Result],
    marks: Marks,
) -> list[Result]:
    """The video's results. What can be read of a damaged video is still written."""
    clip = Clip(options.known)
    painter = _Painter(shown, marks)

    def paint(pixels: Array, time: float) -> None:
        painter.paint(pixels, clip.update(pixels, time))

    def watch(stream: BinaryIO) -> None:
        try:
            reader = av.open(stream, "r")
        except av.FFmpegError, OSError:
            raise VideoError(DAMAGED) from None
        with reader, replacing(output) as partial, partial.open("wb") as file:
            with av.open(file, "w", "mp4", container_options={"movflags": "faststart"}) as writer:
                intact = _Copier(reader, writer, paint, options.jobs).run()
            if clip.time is None:
                raise VideoError(DAMAGED)
        if not intact:
            raise VideoError("some frames of the video are damaged")

    results = watched(source, clip, watch, options) or [Result(Status.NO_GRID, message=NO_GRID)]
    return [shown(replace(r, source=source.name, index=n)) for n, r in enumerate(results, 1)]


class _Painter:
    """Draws a result's shapes again only when the result changes."""

    def __init__(self, shown: Callable[[Result], Result], marks: Marks) -> None:
        self._shown, self._marks = shown, marks
        self._result: Result | None = None
        self._overlay = Overlay([])

    def paint(self, pixels: Array, result: Result) -> None:
        if result.lattice and result.status is Status.SOLVED:
            if result != self._result:
                self._result, self._overlay = result, Overlay(self._marks(self._shown(result)))
            self._overlay.paint(pixels, result.lattice)


class _Copier:
    """H.264 in 8-bit 4:2:0 with AAC sound plays everywhere. Frames are stored upright."""

    def __init__(
        self, reader: Any, writer: Any, paint: Callable[[Array, float], None], jobs: int | None
    ) -> None:
        if not reader.streams.video or not reader.streams.video[0].codec_context:
            raise VideoError(DAMAGED)
        self._reader, self._writer, self._paint = reader, writer, paint
        self._seen = seen = reader.streams.video[0]
        decoder = seen.codec_context
        check_size(decoder.width, decoder.height)
        self._video = video = writer.add_stream(
            "libx264", seen.guessed_rate or 30, options={"crf": "20", "preset": "veryfast"}
        )
        self._encoder = encoder = video.codec_context
        video.time_base = encoder.time_base = TICK
        encoder.pix_fmt, encoder.colorspace = "yuv420p", BT709
        encoder.color_primaries, encoder.color_trc = decoder.color_primaries, decoder.color_trc
        decoder.thread_count = encoder.thread_count = 1 if jobs else 0
        encoder.thread_type = "FRAME"  # so that it works while the next frame is being drawn
        self._heard: Any = next((s for s in reader.streams.audio if s.codec_context), None)
        self._audio: Any = None
        if self._heard and self._heard.codec_context.name == "aac":
            self._audio = writer.add_stream_from_template(self._heard)
        elif self._heard:
            self._audio = writer.add_stream("aac", 48_000, layout="stereo")
        self._held: list[Any] = []  # sound that comes before the first frame tells the size
        self._last_tick: int | None = None

    def run(self) -> bool:
        """Whether every packet could be read."""
        intact = True
        packets = self._reader.demux([s for s in (self._seen, self._heard) if s])
        while True:
            try:
                packet = next(packets, None)
                frames = [] if packet is None or self._is_copied(packet) else packet.decode()
            except av.FFmpegError:
                intact = False
                continue
            if packet is None:
                break
            self._write(packet, frames)
        if self._last_tick is not None:
            self._mux(self._video.encode(None))
            if self._audio and self._heard.codec_context.name != "aac":
                self._mux(self._audio.encode(None))
        return intact

    def _is_copied(self, packet: Any) -> bool:
        return packet.stream is self._heard and self._heard.codec_context.name == "aac"

    def _write(self, packet: Any, frames: list[Any]) -> None:
        if not self._is_copied(packet):
            for frame in frames:
                is_picture = packet.stream is self._seen
                self._mux(self._encoded(frame) if is_picture else self._audio.encode(frame))
        elif packet.dts is not None:
            packet.stream = self._audio
            self._mux([packet])

    def _mux(self, packets: list[Any]) -> None:
        self._held += packets
        if self._last_tick is not None:
            self._writer.mux(self._held)
            self._held = []

    def _encoded(self, frame: Any) -> Any:
        upright = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
        height, width = (side - side % 2 for side in upright.shape[:2])  # as 4:2:0 needs
        pixels = np.ascontiguousarray(upright[:height, :width])
        tick = round((frame.time or 0) / TICK)
        if self._last_tick is None:
            self._encoder.width, self._encoder.height = width, height
            if aspect := self._seen.sample_aspect_ratio:
                turned = round(frame.rotation / 90) % 2
                self._encoder.sample_aspect_ratio = 1 / aspect if turned else aspect
        elif tick <= self._last_tick:
            tick = self._last_tick + round(1 / (TICK * self._encoder.framerate))
        self._last_tick = tick
        self._paint(pixels, float(tick * TICK))
        drawn = av.VideoFrame.from_numpy_buffer(pixels, "rgb24").reformat(
            self._encoder.width, self._encoder.height, "yuv420p", dst_colorspace="ITU709"
        )
        drawn.pts, drawn.time_base = tick, TICK
        return self._video.encode(drawn)
