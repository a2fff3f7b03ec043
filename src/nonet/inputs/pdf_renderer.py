"""A program that renders PDF pages. `pdf.py` runs it, and can kill it.

A PDF is itself a program, which may take any time and memory, and PDFium is not thread-safe.
Requests and replies are pickles on the standard streams. It imports little, to start quickly.
"""

import pickle
import re
import sys
from contextlib import suppress

import pypdfium2

LONG_SIDE = 2400  # pixels, whatever the page's size: 200 dpi on A4, enough for small answer grids
SMALLEST, LARGEST = 10, 20_000  # points along a page's longer side; the standard allows 14,400
MEMORY = 3 << 30

_PAGE = re.compile(rb"(?<!\d)(\d{1,7}) 0 obj(?:(?!obj).){0,2000}?/Type\s*/Page\b", re.DOTALL)


def load(content: bytes) -> tuple[pypdfium2.PdfDocument, bool]:
    """The document, and whether it is whole."""
    try:
        return pypdfium2.PdfDocument(content), content.rfind(b"%%EOF") > content.rfind(b"endobj")
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise ValueError("the PDF needs a password: save a copy without one") from None
    try:
        return pypdfium2.PdfDocument(content + _index_of(content)), False
    except pypdfium2.PdfiumError:
        raise ValueError("the PDF is damaged or cut short") from None


def _index_of(content: bytes) -> bytes:
    """A PDF's index is at its end, so a cut loses it. This one lists the pages that are left."""
    numbers = list(dict.fromkeys(_PAGE.findall(content)))
    return (
        b"\nendstream\nendobj\n"
        b"999998 0 obj <</Type/Pages/Count %d/Kids[%s]>> endobj\n"
        b"999999 0 obj <</Type/Catalog/Pages 999998 0 R>> endobj\n"
        b"trailer <</Root 999999 0 R>>\n"
    ) % (len(numbers), b" ".join(b"%s 0 R" % number for number in numbers))


def render(document: pypdfium2.PdfDocument, number: int) -> tuple[int, int, pickle.PickleBuffer]:
    """Height, width and RGB bytes."""
    try:
        page = document[number]
    except pypdfium2.PdfiumError:
        raise ValueError("this page of the PDF is damaged") from None
    width, height = page.get_size()
    if not SMALLEST <= max(width, height) <= LARGEST:
        raise ValueError(
            f"the page has an absurd size: {width / 72:,.1f} by {height / 72:,.1f} inches"
        )
    bitmap = page.render(
        LONG_SIDE / max(width, height),
        rev_byteorder=True,
        force_bitmap_format=pypdfium2.raw.FPDFBitmap_BGR,
    )
    page.close()
    return bitmap.height, bitmap.width, pickle.PickleBuffer(bitmap.buffer)


def serve() -> None:
    """Bytes open a document, a number renders a page of it, and None forgets it."""
    document = None
    while True:
        request = pickle.load(sys.stdin.buffer)
        reply: object = None
        try:
            if isinstance(request, int):
                reply = render(document, request)
            elif request is None:
                document = None
            else:
                document, whole = load(request)
                reply = len(document), whole
        except ValueError as error:
            reply = error
        pickle.dump(reply, sys.stdout.buffer, protocol=5)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # not every system can cap memory
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    serve()
