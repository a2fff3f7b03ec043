"""The pages of a PDF as pictures, rendered in other processes under a cap on time and memory."""

import atexit
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from nonet.vision.picture import Picture, PictureError

SECONDS = 15.0  # to open a document, or to render one page
MOST_FAILURES = 3  # pages that run out of time or memory, after which the rest are not tried
MOST_COPIED = 1 << 30  # bytes: each renderer holds the whole file, so a huge one gets few
PIPE_SIZE = 1 << 18  # a page is 12 MB, which the usual pipe takes longer to carry than to render


class _Renderer:
    def __init__(self) -> None:
        program = [sys.executable, "-P", str(Path(__file__).with_name("pdf_renderer.py"))]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            program, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, pipesize=PIPE_SIZE
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None  # never so in a fork, whose parent owns the pipes

    def ask(self, request: bytes | int | None) -> Any:
        process: Any = self._process
        timer = threading.Timer(SECONDS, process.kill)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(request, process.stdin, protocol=5)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            self.stop()
            raise PictureError(
                f"the PDF is too complex: it needs over {SECONDS:g} seconds or too much memory"
            ) from None
        except BaseException:  # an interruption leaves half a message in the pipe
            self.stop()
            raise
        finally:
            timer.cancel()
        if isinstance(reply, ValueError):
            raise PictureError(str(reply))
        return reply

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


_spare: list[_Renderer] = []  # starting one takes longer than rendering a page


@atexit.register
def _stop_spares() -> None:
    while _spare:
        _spare.pop().stop()


def _fresh_renderer() -> _Renderer:
    with suppress(IndexError):
        if (renderer := _spare.pop()).alive:
            return renderer
    return _Renderer()


class Pdf:
    """Several threads may ask for pages at once."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._idle: list[_Renderer] = []
        self._slots = threading.Semaphore(max(1, MOST_COPIED // len(content)))
        self._failures = 0
        self.count, self.whole = 0, True
        with self._renderer():
            pass

    def page(self, number: int) -> Picture:
        if self._failures >= MOST_FAILURES:
            raise PictureError("not tried, as earlier pages were too complex")
        with self._slots, self._renderer() as renderer:
            height, width, pixels = renderer.ask(number)
        return Picture.from_array(np.frombuffer(pixels, np.uint8).reshape(height, width, 3))

    def close(self) -> None:
        while self._idle:
            renderer = self._idle.pop()
            with suppress(PictureError):
                renderer.ask(None)
                _spare.append(renderer)

    @contextmanager
    def _renderer(self) -> Iterator[_Renderer]:
        try:
            renderer = self._idle.pop()
        except IndexError:
            renderer = _fresh_renderer()
            try:
                self.count, self.whole = renderer.ask(self._content)
            except PictureError:
                _spare.append(renderer)
                raise
        try:
            yield renderer
        finally:
            if renderer.alive:
                self._idle.append(renderer)
            else:
                self._failures += 1
