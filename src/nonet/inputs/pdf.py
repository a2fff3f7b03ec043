"""The pages of a PDF, as pictures."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import pypdfium2

from nonet.vision.picture import Picture, PictureError

LONG_SIDE = 2400  # pixels, whatever the page's size: 200 dpi on A4, enough for small answer grids

_PDFIUM = threading.Lock()  # it may not be called from two threads, even for different documents


@contextmanager
def _pdfium() -> Iterator[None]:
    try:
        with _PDFIUM:
            yield
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise PictureError(f"the PDF {'needs a password' if locked else 'is damaged'}") from error


@contextmanager
def pdf_pages(content: bytes) -> Iterator[list[Callable[[], Picture]]]:
    with _pdfium():
        document = pypdfium2.PdfDocument(content)
        count = len(document)
    try:
        yield [partial(_render, document, number) for number in range(count)]
    finally:
        with _pdfium():
            document.close()


def _render(document: pypdfium2.PdfDocument, number: int) -> Picture:
    with _pdfium():
        page = document[number]
        bitmap = page.render(LONG_SIDE / max(*page.get_size(), 1), rev_byteorder=True)
        pixels = bitmap.to_numpy()[..., :3].copy()
        # Left to the garbage collector, these would be closed outside the lock.
        bitmap.close()
        page.close()
    return Picture.from_array(pixels)
