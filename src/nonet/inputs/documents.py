"""Files of many pages: PDF and TIFF."""

from contextlib import closing
from typing import Protocol

from nonet.inputs.pdf import Pdf
from nonet.vision.picture import Picture, PictureError, Tiff


class Document(Protocol):
    count: int
    whole: bool  # or else it was cut short, and these are the pages that are left

    def page(self, number: int) -> Picture:
        """From 0."""

    def close(self) -> None: ...


def open_document(content: bytes) -> Document | None:
    """None for a single picture."""
    if content.startswith(b"%PDF-"):
        return Pdf(content)
    if content.startswith((b"II", b"MM")):
        tiff = Tiff(content)
        return tiff if tiff.count > 1 or not tiff.whole else None
    return None


def count_pages(content: bytes) -> int:
    if (document := open_document(content)) is None:
        return 1
    with closing(document):
        return document.count


def load_page(content: bytes, page: int | None = None) -> Picture:
    """The picture that a record with this `page` was read from, and that its corners lie in."""
    if (document := open_document(content)) is None:
        return Picture.from_bytes(content)
    with closing(document):
        if not 1 <= (page or 1) <= document.count:
            raise PictureError(f"there is no page {page}: the last is {document.count}")
        return document.page((page or 1) - 1)
